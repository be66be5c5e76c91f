// Tries every set of herbs that fits.
#include <bits/stdc++.h>
using namespace std;
int t, m, cost[100], value[100];
int best(int i, int left) {
  if (i == m) return 0;
  int skip = best(i + 1, left);
  return cost[i] > left ? skip : max(skip, value[i] + best(i + 1, left - cost[i]));
}
int main() {
  scanf("%d %d", &t, &m);
  for (int i = 0; i < m; i++) scanf("%d %d", &cost[i], &value[i]);
  printf("%d\n", best(0, t));
}
