// Correct: both walks advance together.
#include <bits/stdc++.h>
using namespace std;
int n, a[10][10], f[10][10][10][10];
int main() {
  scanf("%d", &n);
  for (int r, c, value; scanf("%d %d %d", &r, &c, &value) == 3 && r;) a[r][c] = value;
  for (int i = 1; i <= n; i++)
    for (int j = 1; j <= n; j++)
      for (int k = 1; k <= n; k++) {
        int l = i + j - k;
        if (l < 1 || l > n) continue;
        int before = max(max(f[i - 1][j][k - 1][l], f[i - 1][j][k][l - 1]), max(f[i][j - 1][k - 1][l], f[i][j - 1][k][l - 1]));
        f[i][j][k][l] = before + a[i][j] + (i == k ? 0 : a[k][l]);
      }
  printf("%d\n", f[n][n][n][n]);
}
