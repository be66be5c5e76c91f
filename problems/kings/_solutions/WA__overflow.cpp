// Counts in 32 bits.
#include <bits/stdc++.h>
using namespace std;
unsigned f[11][89][82];
int rows[89], total;
int main() {
  int n, k;
  scanf("%d %d", &n, &k);
  for (int row = 0; row < 1 << n; row++)
    if (!(row & row << 1)) rows[total++] = row;
  f[0][0][0] = 1;
  for (int i = 1; i <= n + 1; i++)
    for (int a = 0; a < total; a++) {
      int row = rows[a], kings = __builtin_popcount(row);
      for (int b = 0; b < total; b++)
        if (!(rows[b] & (row | row << 1 | row >> 1)))
          for (int c = kings; c <= k; c++) f[i][a][c] += f[i - 1][b][c - kings];
    }
  printf("%u\n", f[n + 1][0][k]);
}
