// Correct: every stretch of the circle written out twice.
#include <bits/stdc++.h>
using namespace std;
int pile[200], sum[201], lo[200][200], hi[200][200];
int main() {
  int n;
  scanf("%d", &n);
  for (int i = 0; i < n; i++) scanf("%d", &pile[i]), pile[i + n] = pile[i];
  for (int i = 0; i < 2 * n; i++) sum[i + 1] = sum[i] + pile[i];
  for (int length = 2; length <= n; length++)
    for (int l = 0, r = length - 1; r < 2 * n; l++, r++) {
      int least = INT_MAX, most = 0;
      for (int k = l; k < r; k++) {
        least = min(least, lo[l][k] + lo[k + 1][r]);
        most = max(most, hi[l][k] + hi[k + 1][r]);
      }
      lo[l][r] = least + sum[r + 1] - sum[l], hi[l][r] = most + sum[r + 1] - sum[l];
    }
  int least = INT_MAX, most = 0;
  for (int l = 0; l < n; l++) least = min(least, lo[l][l + n - 1]), most = max(most, hi[l][l + n - 1]);
  printf("%d\n%d\n", least, most);
}
