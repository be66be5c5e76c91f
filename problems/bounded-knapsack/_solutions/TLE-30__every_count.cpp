// Tries every number of copies at every capacity.
#include <bits/stdc++.h>
using namespace std;
int f[40001];
int main() {
  int n, capacity;
  scanf("%d %d", &n, &capacity);
  while (n--) {
    int value, weight, copies;
    scanf("%d %d %d", &value, &weight, &copies);
    for (int c = capacity; c > 0; c--)
      for (int k = 1; k <= copies; k++)
        if (k * weight <= c) f[c] = max(f[c], f[c - k * weight] + k * value);
  }
  printf("%d\n", f[capacity]);
}
