// Invites all the subordinates of anyone who stays away.
#include <bits/stdc++.h>
using namespace std;
int with[6001], without[6001], boss[6001], first[6001], sibling[6001];
void solve(int v) {
  for (int c = first[v]; c; c = sibling[c]) {
    solve(c);
    with[v] += without[c];
    without[v] += with[c];
  }
}
int main() {
  int n, root = 1;
  scanf("%d", &n);
  for (int v = 1; v <= n; v++) scanf("%d", &with[v]);
  for (int i = 1, v, b; i < n; i++) {
    scanf("%d %d", &v, &b);
    boss[v] = b, sibling[v] = first[b], first[b] = v;
  }
  while (boss[root]) root = boss[root];
  solve(root);
  printf("%d\n", max(with[root], without[root]));
}
