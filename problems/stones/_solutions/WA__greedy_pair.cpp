// Always merges the smallest, or the largest, pair of neighbours.
#include <bits/stdc++.h>
using namespace std;
int n, pile[100];
int play(int sign) {
  int a[100], total = 0;
  copy(pile, pile + n, a);
  for (int m = n; m > 1; m--) {
    int at = 0;
    for (int i = 1; i < m; i++)
      if (sign * (a[i] + a[(i + 1) % m]) > sign * (a[at] + a[(at + 1) % m])) at = i;
    total += a[(at + 1) % m] += a[at];
    copy(a + at + 1, a + m, a + at);
  }
  return total;
}
int main() {
  scanf("%d", &n);
  for (int i = 0; i < n; i++) scanf("%d", &pile[i]);
  printf("%d\n%d\n", play(-1), play(1));
}
