// Correct: the best last height for each length, found by binary search.
#include <bits/stdc++.h>
using namespace std;
int falling[100000], rising[100000];
int main() {
  int longest = 0, systems = 0, h;
  while (scanf("%d", &h) == 1) {
    int i = upper_bound(falling, falling + longest, h, greater<int>()) - falling;
    falling[i] = h, longest = max(longest, i + 1);
    int j = lower_bound(rising, rising + systems, h) - rising;
    rising[j] = h, systems = max(systems, j + 1);
  }
  printf("%d\n%d\n", longest, systems);
}
