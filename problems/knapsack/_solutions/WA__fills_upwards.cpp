// Fills the row upwards, and so takes a herb many times.
#include <bits/stdc++.h>
using namespace std;
int f[1001];
int main() {
  int t, m;
  scanf("%d %d", &t, &m);
  while (m--) {
    int time, value;
    scanf("%d %d", &time, &value);
    for (int c = time; c <= t; c++) f[c] = max(f[c], f[c - time] + value);
  }
  printf("%d\n", f[t]);
}
