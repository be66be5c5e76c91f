// Never improves the end of a shorter subsequence.
#include <bits/stdc++.h>
using namespace std;
int place[100001], least[100000];
int main() {
  int n, x, length = 0;
  scanf("%d", &n);
  for (int i = 0; i < n; i++) scanf("%d", &x), place[x] = i;
  for (int i = 0; i < n; i++) {
    scanf("%d", &x);
    if (length == 0 || place[x] > least[length - 1]) least[length++] = place[x];
  }
  printf("%d\n", length);
}
