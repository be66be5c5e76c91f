// Counts the placements one by one.
#include <bits/stdc++.h>
using namespace std;
int n, k;
bool king[11][11];
long long ways(int from, int left) {
  if (left == 0) return 1;
  long long total = 0;
  for (int square = from; square < n * n; square++) {
    int r = square / n + 1, c = square % n + 1;
    if (king[r][c - 1] || king[r - 1][c - 1] || king[r - 1][c] || king[r - 1][c + 1]) continue;
    king[r][c] = true;
    total += ways(square + 1, left - 1);
    king[r][c] = false;
  }
  return total;
}
int main() {
  scanf("%d %d", &n, &k);
  printf("%lld\n", ways(0, k));
}
