// Tries every order, and gives one up once it is longer than the best.
#include <bits/stdc++.h>
using namespace std;
int n;
double x[16], y[16], d[16][16], best = 1e18;
void run(int at, int eaten, double length) {
  if (length > best) return;
  if (eaten == (1 << n) - 1) best = length;
  for (int i = 0; i < n; i++)
    if (!(eaten >> i & 1)) run(i, eaten | 1 << i, length + d[at][i]);
}
int main() {
  scanf("%d", &n);
  for (int i = 0; i < n; i++) scanf("%lf %lf", &x[i], &y[i]);
  for (int i = 0; i <= n; i++)  // the origin is point n
    for (int j = 0; j <= n; j++) d[i][j] = hypot(x[i] - x[j], y[i] - y[j]);
  run(n, 0, 0);
  printf("%.2f\n", best);
}
