// Correct: the table over pairs of prefixes, two rows at a time.
#include <bits/stdc++.h>
using namespace std;
char a[2002], b[2002];
int f[2][2001];
int main() {
  scanf("%s %s", a + 1, b + 1);
  int n = strlen(a + 1), m = strlen(b + 1);
  for (int j = 0; j <= m; j++) f[0][j] = j;
  for (int i = 1; i <= n; i++) {
    int *row = f[i % 2], *above = f[1 - i % 2];
    row[0] = i;
    for (int j = 1; j <= m; j++) row[j] = min(min(above[j], row[j - 1]) + 1, above[j - 1] + (a[i] != b[j]));
  }
  printf("%d\n", f[n % 2][m]);
}
