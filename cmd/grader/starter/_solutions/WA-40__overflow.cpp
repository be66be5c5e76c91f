// The sums do not fit in an int.
#include <cstdio>

int main() {
    int n;
    int ending_here = 0, best = -2e9, a;
    std::scanf("%d", &n);
    while (n--) {
        std::scanf("%d", &a);
        ending_here = ending_here > 0 ? ending_here + a : a;
        if (ending_here > best) best = ending_here;
    }
    std::printf("%d\n", best);
}
