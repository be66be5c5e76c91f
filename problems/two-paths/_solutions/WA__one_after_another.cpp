// Takes the best walk, and then the best of what is left.
#include <bits/stdc++.h>
using namespace std;
int n, a[10][10], f[10][10];
int walk() {
  for (int i = 1; i <= n; i++)
    for (int j = 1; j <= n; j++) f[i][j] = a[i][j] + max(f[i - 1][j], f[i][j - 1]);
  for (int i = n, j = n; i && j;) {
    a[i][j] = 0;
    if (j == 1 || (i > 1 && f[i - 1][j] > f[i][j - 1])) i--;
    else j--;
  }
  return f[n][n];
}
int main() {
  scanf("%d", &n);
  for (int r, c, value; scanf("%d %d %d", &r, &c, &value) == 3 && r;) a[r][c] = value;
  int first = walk();
  printf("%d\n", first + walk());
}
