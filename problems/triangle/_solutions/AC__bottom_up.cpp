// Correct: the best sum below each entry, from the last row up.
#include <bits/stdc++.h>
using namespace std;
int r, a[1001][1001];
int main() {
  scanf("%d", &r);
  for (int i = 0; i < r; i++)
    for (int j = 0; j <= i; j++) scanf("%d", &a[i][j]);
  for (int i = r - 2; i >= 0; i--)
    for (int j = 0; j <= i; j++) a[i][j] += max(a[i + 1][j], a[i + 1][j + 1]);
  printf("%d\n", a[0][0]);
}
