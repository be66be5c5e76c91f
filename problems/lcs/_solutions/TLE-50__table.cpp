// Fills the table for two general sequences, two rows at a time.
#include <bits/stdc++.h>
using namespace std;
int p[100001], q[100001], f[2][100001];
int main() {
  int n;
  scanf("%d", &n);
  for (int i = 1; i <= n; i++) scanf("%d", &p[i]);
  for (int i = 1; i <= n; i++) scanf("%d", &q[i]);
  for (int i = 1; i <= n; i++) {
    int *row = f[i % 2], *above = f[1 - i % 2];
    for (int j = 1; j <= n; j++) row[j] = p[i] == q[j] ? above[j - 1] + 1 : max(above[j], row[j - 1]);
  }
  printf("%d\n", f[n % 2][n]);
}
