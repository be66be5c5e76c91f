// Correct: bundles of 1, 2, 4, ... copies, and one of the rest.
#include <bits/stdc++.h>
using namespace std;
int f[40001];
int main() {
  int n, capacity;
  scanf("%d %d", &n, &capacity);
  while (n--) {
    int value, weight, copies;
    scanf("%d %d %d", &value, &weight, &copies);
    for (int size = 1; copies > 0; size *= 2) {
      int bundle = min(size, copies), w = bundle * weight, v = bundle * value;
      for (int c = capacity; c >= w; c--) f[c] = max(f[c], f[c - w] + v);
      copies -= bundle;
    }
  }
  printf("%d\n", f[capacity]);
}
