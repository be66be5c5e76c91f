// Handles each pair as it is read, as if subordinates always came first.
#include <bits/stdc++.h>
using namespace std;
int with[6001], without[6001];
int main() {
  int n, best = 0;
  scanf("%d", &n);
  for (int v = 1; v <= n; v++) scanf("%d", &with[v]);
  for (int i = 1, v, b; i < n; i++) {
    scanf("%d %d", &v, &b);
    with[b] += without[v];
    without[b] += max(with[v], without[v]);
  }
  for (int v = 1; v <= n; v++) best = max(best, max(with[v], without[v]));
  printf("%d\n", best);
}
