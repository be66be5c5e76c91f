// Correct: the longest increasing subsequence of the positions in p.
#include <bits/stdc++.h>
using namespace std;
int place[100001], least[100000];
int main() {
  int n, x, length = 0;
  scanf("%d", &n);
  for (int i = 0; i < n; i++) scanf("%d", &x), place[x] = i;
  for (int i = 0; i < n; i++) {
    scanf("%d", &x);
    int k = lower_bound(least, least + length, place[x]) - least;
    least[k] = place[x], length = max(length, k + 1);
  }
  printf("%d\n", length);
}
