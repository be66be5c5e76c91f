// Correct: the shortest route for each set eaten and each last piece.
#include <bits/stdc++.h>
using namespace std;
int n;
double x[16], y[16], d[16][16], f[1 << 15][15];
int main() {
  scanf("%d", &n);
  for (int i = 0; i < n; i++) scanf("%lf %lf", &x[i], &y[i]);
  for (int i = 0; i <= n; i++)  // the origin is point n
    for (int j = 0; j <= n; j++) d[i][j] = hypot(x[i] - x[j], y[i] - y[j]);
  for (int set = 1; set < 1 << n; set++)
    for (int i = 0; i < n; i++) {
      if (!(set >> i & 1)) continue;
      int before = set ^ 1 << i;
      double best = before ? 1e18 : d[n][i];
      for (int j = 0; j < n; j++)
        if (before >> j & 1) best = min(best, f[before][j] + d[j][i]);
      f[set][i] = best;
    }
  double best = 1e18;
  for (int i = 0; i < n; i++) best = min(best, f[(1 << n) - 1][i]);
  printf("%.2f\n", best);
}
