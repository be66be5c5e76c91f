// A solution's name begins with the verdict, and perhaps the score, that it should get.
#include <cstdio>

int main() {
    int n;
    long long ending_here = 0, best = -1e18, a;
    std::scanf("%d", &n);
    while (n--) {
        std::scanf("%lld", &a);
        ending_here = ending_here > 0 ? ending_here + a : a;
        if (ending_here > best) best = ending_here;
    }
    std::printf("%lld\n", best);
}
