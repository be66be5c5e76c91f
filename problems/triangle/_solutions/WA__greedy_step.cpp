// Always steps to the greater of the two entries below.
#include <bits/stdc++.h>
using namespace std;
int r, a[1001][1001];
int main() {
  scanf("%d", &r);
  for (int i = 0; i < r; i++)
    for (int j = 0; j <= i; j++) scanf("%d", &a[i][j]);
  int total = a[0][0];
  for (int i = 1, j = 0; i < r; i++) {
    j += a[i][j + 1] > a[i][j];
    total += a[i][j];
  }
  printf("%d\n", total);
}
