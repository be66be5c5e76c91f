// Maps positions to values, not values to positions.
#include <bits/stdc++.h>
using namespace std;
int place[100001], least[100000];
int main() {
  int n, x, length = 0;
  scanf("%d", &n);
  for (int i = 1; i <= n; i++) scanf("%d", &place[i]);
  for (int i = 0; i < n; i++) {
    scanf("%d", &x);
    int k = lower_bound(least, least + length, place[x]) - least;
    least[k] = place[x], length = max(length, k + 1);
  }
  printf("%d\n", length);
}
