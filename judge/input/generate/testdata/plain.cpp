// What BenchmarkLarge does, as a competitor would write it with printf and scanf.
// Usage: plain array|tree N > FILE generates, and plain array|tree < FILE validates.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <random>
#include <vector>

static void generate(bool tree, int n) {
  std::mt19937_64 random(1);
  printf("%d\n", n);
  if (!tree) {
    for (int i = 1; i <= n; i++) printf("%d%c", int(random() % 1000000000) + 1, i < n ? ' ' : '\n');
    return;
  }
  std::vector<int> label(n);
  std::iota(label.begin(), label.end(), 1);
  std::shuffle(label.begin(), label.end(), random);
  std::vector<std::pair<int, int>> edges;
  for (int i = 1; i < n; i++) edges.emplace_back(label[i], label[random() % i]);
  std::shuffle(edges.begin(), edges.end(), random);
  for (auto [u, v] : edges) printf("%d %d\n", u, v);
}

static bool validate(bool tree) {
  int n, u, v;
  if (scanf("%d", &n) != 1) return false;
  if (!tree) {
    while (n--)
      if (scanf("%d", &u) != 1 || u < 1 || u > 1000000000) return false;
    return true;
  }
  std::vector<int> up(n + 1);
  std::iota(up.begin(), up.end(), 0);
  auto find = [&](int x) {
    while (up[x] != x) x = up[x] = up[up[x]];
    return x;
  };
  for (int i = 1; i < n; i++) {
    if (scanf("%d %d", &u, &v) != 2 || std::min(u, v) < 1 || std::max(u, v) > n) return false;
    if ((u = find(u)) == (v = find(v))) return false;
    up[u] = v;
  }
  return true;
}

int main(int argc, char **argv) {
  if (argc < 2) return 2;
  bool tree = argv[1][0] == 't';
  if (argc == 2) return !validate(tree);
  generate(tree, atoi(argv[2]));
}
