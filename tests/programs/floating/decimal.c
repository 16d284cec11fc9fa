#define __STDC_WANT_DEC_FP__
#include <float.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#define CHECK(x) do { if (!(x)) exit(__LINE__); } while (0)

/* The compiler and libgcc agree on every bit, and so on the exponent too. */
#define SAME(T, a, op, b) do { \
    static T folded = (T) (a) op (T) (b); \
    volatile T x = a, y = b; \
    T computed = x op y; \
    CHECK(memcmp(&folded, &computed, sizeof (T)) == 0); \
} while (0)

static _Decimal128 sum(int count, ...) {
    va_list list;
    va_start(list, count);
    _Decimal128 total = va_arg(list, _Decimal32);
    while (--count) total += va_arg(list, _Decimal64);
    va_end(list);
    return total;
}

int main(void) {
    SAME(_Decimal32, 9999999, +, 0.5df);
    SAME(_Decimal32, DEC32_MAX, *, 2);
    SAME(_Decimal64, 1.10dd, -, 0.1dd);
    SAME(_Decimal64, 6.00dd, /, -2);
    SAME(_Decimal64, DEC64_MIN, /, 3);
    SAME(_Decimal128, 2, /, 3);

    volatile _Decimal64 tenth = 0.1dd, zero = -0.00dd, infinite = __builtin_inf();
    CHECK(tenth * 3 == 0.3dd && tenth < 1 && tenth >= 0.10df && !zero && !(_Bool) zero);
    CHECK((double) tenth == 0.1 && (int) (tenth * -25) == -2 && (_Decimal32) (double) tenth == tenth);
    CHECK(__builtin_isinf(infinite) && __builtin_isnan(infinite - infinite) && __builtin_signbit(zero));
    tenth++;
    CHECK(sum(3, 1.5df, tenth, -tenth) == 1.5dl && tenth == 1.1dd);
}
