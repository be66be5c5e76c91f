// Tests every number of the range.
#include <bits/stdc++.h>
using namespace std;
int main() {
  int a, b, total = 0;
  scanf("%d %d", &a, &b);
  for (int x = a; x <= b; x++) {
    bool windy = true;
    for (int rest = x; rest >= 10; rest /= 10) windy &= abs(rest % 10 - rest / 10 % 10) >= 2;
    total += windy;
  }
  printf("%d\n", total);
}
