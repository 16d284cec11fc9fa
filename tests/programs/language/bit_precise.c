// flags: -std=gnu23
#include <stdarg.h>
#include <stdlib.h>
#define CHECK(x) do { if (!(x)) exit(__LINE__); } while (0)
#define HAS_TYPE(x, T) _Generic(x, T: 1, default: 0)

typedef _BitInt(7) small;
typedef unsigned _BitInt(100) medium;
typedef _BitInt(200) large;

struct fields { char c; medium x; _BitInt(70) b : 66; small d : 3; };
static_assert(sizeof(struct fields) == 40 && alignof(medium) == 8 && sizeof(_BitInt(129)) == 24 && sizeof(_BitInt(17)) == 4);
static_assert(HAS_TYPE(3wb, _BitInt(3)) && HAS_TYPE(3uwb, unsigned _BitInt(2)) && HAS_TYPE(-(small) 1, small));
static_assert(HAS_TYPE((small) 1 + 1, int) && HAS_TYPE((unsigned _BitInt(32)) 1 + 1, unsigned) && HAS_TYPE((large) 1 + 1ul, large));
static_assert((small) 100 == -28 && ((large) 1 << 150) / ((large) 1 << 148) == 4);

static const large big = 123456789012345678901234567890123456789012345678901234567wb;
static large negative = -123456789012345678901234567890123456789012345678901234567wb;

static large sum(int count, ...) {
    va_list rest;
    va_start(rest, count);
    large total = va_arg(rest, small);
    total += va_arg(rest, medium);
    return total + va_arg(rest, large);
}

int main(void) {
    volatile small s = 63;
    volatile medium m = -1;
    volatile large l = big, divisor = 98765432109876543210987654321wb;
    CHECK((small) (s + 1) == -64 && (unsigned _BitInt(3)) s == 7 && !(unsigned _BitInt(3)) (s + 1));
    CHECK(m + 1 == 0 && m >> 99 == 1 && m * m == 1 && ++m == 0 && --m > 0);
    CHECK(l + negative == 0 && -l == negative && ~l == negative - 1 && negative < 0 && l > divisor && l);
    CHECK(l / divisor == 1249999988609375000142382812wb && negative / divisor * divisor + negative % divisor == negative);
    CHECK(l << 3 >> 3 == l && negative >> 190 == -1 && (l & -l) == 1 && (l ^ l | 5) == 5);
    CHECK((double) l == 123456789012345678901234567890123456789012345678901234567.0 && (long double) negative == (long double) -big);
    volatile double power = -0x1.8p150;
    CHECK((large) power == (large) -3 << 149 && (int) l == (int) big && (bool) ((large) power));
    CHECK(sum(3, (small) -1, (medium) m, negative) == ((large) 1 << 100) - 2 - big);

    struct fields fields = { .b = -5, .d = 3 };
    CHECK(fields.b * fields.d == -15);
#ifndef __clang__
    _Atomic small counter = 63;
    counter++, counter *= 1;
    CHECK(counter == -64);
#endif
    switch (s) { case 63: return 0; }
    return 1;
}
