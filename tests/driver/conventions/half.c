#include <stdarg.h>
#include <stdio.h>

typedef _Float16 half;
typedef struct { half a, b, c; } triple;

half arithmetic(half a, half b, int n);
triple turn(triple it, half a, half b, half c, half d, half e, half f, half g, half h);
void list(int count, ...);
void classify(half x);

#ifdef CALLEE
static const half table[] = { 0.1, -65504, 1e-7f16, 2049 };
half arithmetic(half a, half b, int n) {
    half rounded = a * b;
    printf("%a %a %a %d ", (double) (a * b + a), (double) rounded, (double) -(half) (a / b), (int) b);
    rounded += n;
    rounded++;
    n *= a;
    return rounded + n + table[n & 3] + (half) (1.00048828125L + 0x1p-60L * n);
}
triple turn(triple it, half a, half b, half c, half d, half e, half f, half g, half h) {
    return (triple) { it.b + a, it.c + g, it.a + h };
}
void list(int count, ...) {
    va_list rest;
    va_start(rest, count);
    while (count--) printf("%g ", (double) va_arg(rest, half));
    va_end(rest);
}
void classify(half x) {
    printf("%d%d%d%d%d%d %g\n", !x, (_Bool) x, x < 1, __builtin_isnan(x), !!__builtin_isinf(x),
           !!__builtin_signbit(x), (double) __builtin_fabsf16(x));
}
#else
int main(void) {
    for (int n = 0; n < 4; n++) printf("%a\n", (double) arithmetic(1.001 + n, 3.337, n));
    triple it = turn((triple) { 1, 2, 3 }, 10, 0, 0, 0, 0, 0, 20, 30);
    printf("%g %g %g %zu\n", (double) it.a, (double) it.b, (double) it.c, sizeof (it.a * it.b));
    list(10, it.a, it.b, it.c, it.a, it.b, it.c, it.a, it.b, it.c, 0.5f16);
    half cases[] = { -0.0, 2, -__builtin_inff16(), __builtin_nanf16(""), __FLT16_DENORM_MIN__ };
    for (int n = 0; n < 5; n++) classify(cases[n]);
}
#endif
