// Goes on along the limit after its own prefix has stopped being windy.
#include <bits/stdc++.h>
using namespace std;
int f[11][10];
int below(int limit) {
  int digit[11], n = 0, total = 0;
  for (; limit; limit /= 10) digit[++n] = limit % 10;
  for (int length = 1; length < n; length++)
    for (int d = 1; d <= 9; d++) total += f[length][d];
  for (int i = n, last = -2; i >= 1; last = digit[i--]) {
    for (int d = i == n; d < digit[i]; d++)
      if (abs(d - last) >= 2) total += f[i][d];
  }
  return total;
}
int main() {
  for (int d = 0; d <= 9; d++) f[1][d] = 1;
  for (int length = 2; length <= 10; length++)
    for (int d = 0; d <= 9; d++)
      for (int e = 0; e <= 9; e++)
        if (abs(d - e) >= 2) f[length][d] += f[length - 1][e];
  int a, b;
  scanf("%d %d", &a, &b);
  printf("%d\n", below(b + 1) - below(a));
}
