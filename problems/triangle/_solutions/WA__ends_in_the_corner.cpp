// Works from the top down, and reads the answer in the last entry alone.
#include <bits/stdc++.h>
using namespace std;
int r, a[1001][1001];
int main() {
  scanf("%d", &r);
  for (int i = 0; i < r; i++)
    for (int j = 0; j <= i; j++) scanf("%d", &a[i][j]);
  for (int i = 1; i < r; i++)
    for (int j = 0; j <= i; j++) a[i][j] += max(a[i - 1][j], j ? a[i - 1][j - 1] : 0);
  printf("%d\n", a[r - 1][r - 1]);
}
