// Treats a stored 0 as not yet computed, which is exponential on a triangle of zeros.
#include <bits/stdc++.h>
using namespace std;
int r, a[1001][1001], f[1001][1001];
int best(int i, int j) {
  if (i == r || f[i][j]) return f[i][j];
  return f[i][j] = a[i][j] + max(best(i + 1, j), best(i + 1, j + 1));
}
int main() {
  scanf("%d", &r);
  for (int i = 0; i < r; i++)
    for (int j = 0; j <= i; j++) scanf("%d", &a[i][j]);
  printf("%d\n", best(0, 0));
}
