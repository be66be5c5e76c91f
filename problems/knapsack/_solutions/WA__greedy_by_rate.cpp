// Takes herbs in order of value per minute.
#include <bits/stdc++.h>
using namespace std;
pair<int, int> herb[100];
int main() {
  int t, m, total = 0;
  scanf("%d %d", &t, &m);
  for (int i = 0; i < m; i++) scanf("%d %d", &herb[i].first, &herb[i].second);
  sort(herb, herb + m, [](auto a, auto b) { return a.second * b.first > b.second * a.first; });
  for (int i = 0; i < m; i++)
    if (herb[i].first <= t) t -= herb[i].first, total += herb[i].second;
  printf("%d\n", total);
}
