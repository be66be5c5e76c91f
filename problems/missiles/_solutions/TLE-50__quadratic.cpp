// Looks at every earlier missile.
#include <bits/stdc++.h>
using namespace std;
int h[100001], falling[100000], rising[100000];
int main() {
  int longest = 0, systems = 0;
  for (int i = 0; scanf("%d", &h[i]) == 1; i++) {
    int down = 0, up = 0;
    for (int j = 0; j < i; j++) {
      int lower = h[j] < h[i];
      down = max(down, falling[j] * !lower), up = max(up, rising[j] * lower);
    }
    longest = max(longest, falling[i] = down + 1);
    systems = max(systems, rising[i] = up + 1);
  }
  printf("%d\n%d\n", longest, systems);
}
