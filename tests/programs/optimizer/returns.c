// Every kind of result, through a function's one shared return.
#include <assert.h>

struct pair { long count; double mean; };
struct large { long words[5]; };

__attribute__((noipa)) struct pair pair(int n) { if (n) return (struct pair){ 1, 2 }; return (struct pair){ 3, 4 }; }
__attribute__((noipa)) struct large large(int n) { if (n) return (struct large){ { 5 } }; return (struct large){ { 6 } }; }
__attribute__((noipa)) long double extended(int n) { if (n) return 7; else return 8; }
__attribute__((noipa)) __int128 wide(int n) { while (n--) if (n == 2) return (__int128)1 << 70; return 9; }
__attribute__((noipa)) int falls_off(int n) { if (n) return 10; }
__attribute__((noipa)) long sum(long n) { if (n == 0) return 0; return n + sum(n - 1); }

int main(void) {
    assert(pair(1).mean == 2 && pair(0).count == 3 && large(1).words[0] == 5 && large(0).words[0] == 6);
    assert(extended(1) == 7 && extended(0) == 8 && wide(5) >> 70 == 1 && wide(1) == 9);
    falls_off(0);
    assert(falls_off(1) == 10 && sum(1000) == 500500);
}
