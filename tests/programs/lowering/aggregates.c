// Structs and unions through calls, returns, conditionals and va_arg.
#include <assert.h>
#include <stdarg.h>
#include <string.h>

#define OPAQUE __attribute__((noinline))
typedef struct { char a, b, c; } Three;
typedef struct { float x, y; int n; } Mixed;
typedef struct { double d; char tail[7]; } Fifteen;
typedef struct { long words[5]; } Large;
typedef struct { long double value; } Extended;
typedef struct { long only; } __attribute__((aligned(16))) Padded;

OPAQUE Three rotate(Three t) { return (Three){t.b, t.c, t.a}; }
OPAQUE Mixed scale(Mixed m) { m.x *= m.n; m.y *= m.n; return m; }
OPAQUE Large reverse(Large l) {
    Large r;
    for (int i = 0; i < 5; i++) r.words[i] = l.words[4 - i];
    return r;
}
OPAQUE Extended halve(Extended e) { return (Extended){e.value / 2}; }
OPAQUE long crowded(long a, long b, long c, long d, long e, long f, int g, Padded p, Mixed m) {
    return a + b + c + d + e + f + g + p.only + m.n;
}
OPAQUE double gather(int count, ...) {
    va_list list;
    va_start(list, count);
    double sum = 0;
    while (count--) {
        Mixed m = va_arg(list, Mixed);
        Fifteen f = va_arg(list, Fifteen);
        sum += m.x + m.y + m.n + f.d + f.tail[6] + va_arg(list, long double);
    }
    va_end(list);
    return sum;
}

int main(int argc, char **argv) {
    struct { Three t; char guard; } framed = {{1, 2, 3}, 9};
    framed.t = rotate(framed.t);
    assert(framed.t.a == 2 && framed.t.c == 1 && framed.guard == 9);
    Mixed m = scale((Mixed){1.5f, 2.5f, 2});
    assert(m.x == 3 && m.y == 5 && m.n == 2);
    Large l = {{1, 2, 3, 4, 5}};
    l = reverse(l);
    assert(l.words[0] == 5 && l.words[4] == 1);
    assert((argc ? reverse(l) : l).words[1] == 2);
    assert(halve((Extended){5}).value == 2.5L);
    assert(crowded(1, 2, 3, 4, 5, 6, 7, (Padded){8}, m) == 38);
    Fifteen f = {0.5, {[6] = 4}};
    assert(gather(4, m, f, 1.0L, m, f, 1.0L, m, f, 1.0L, m, f, 1.0L) == 62);
    char text[8] = "ab";
    assert(memcmp(text, "ab\0\0\0\0\0", 8) == 0);
}
