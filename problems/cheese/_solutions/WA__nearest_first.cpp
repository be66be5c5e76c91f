// Always runs to the nearest piece.
#include <bits/stdc++.h>
using namespace std;
int n;
double x[16], y[16], d[16][16];
bool eaten[15];
int main() {
  scanf("%d", &n);
  for (int i = 0; i < n; i++) scanf("%lf %lf", &x[i], &y[i]);
  for (int i = 0; i <= n; i++)  // the origin is point n
    for (int j = 0; j <= n; j++) d[i][j] = hypot(x[i] - x[j], y[i] - y[j]);
  double total = 0;
  for (int step = 0, at = n; step < n; step++) {
    int to = -1;
    for (int i = 0; i < n; i++)
      if (!eaten[i] && (to < 0 || d[at][i] < d[at][to])) to = i;
    total += d[at][to], eaten[to] = true, at = to;
  }
  printf("%.2f\n", total);
}
