/* Calls whose arguments are a permutation of the caller's own, and whose target is in the way. */
#include "check.h"

typedef long Target(long, long, long, long, long, long, double, double, double);

static OPAQUE long digits(long a, long b, long c, long d, long e, long f, double x, double y, double z) {
    return ((((((((a * 10 + b) * 10 + c) * 10 + d) * 10 + e) * 10 + f) * 10 + x) * 10 + y) * 10) + z;
}

OPAQUE long reversed(long a, long b, long c, long d, long e, long f, double x, double y, double z) {
    return digits(f, e, d, c, b, a, y, z, x);
}

OPAQUE long through_pointer(Target *target, long a, long b, double x, double y) {
    return target(b, a, b, 7, a, 0, y, x, 1.0);
}

OPAQUE long through_table(Target **table, long index, long a, double x) {
    return table[index](a, a, index, index, a, 9, x, 0.0, x) + 1;
}

/* The target lives across a call, and then must survive the epilogue. */
OPAQUE long after_a_call(Target *target, long a, double x) {
    scramble();
    return target(a, 2, 3, 4, 5, a, x, x, x);
}

int main(void) {
    Target *table[] = {reversed, digits};
    volatile long one = 1;
    CHECK(reversed(one, 2, 3, 4, 5, 6, 7, 8, 9) == 654321897);
    CHECK(through_pointer(table[one], one, 2, 3, 4) == 212710431);
    CHECK(through_table(table, one, 5, 3) == 551159304);
    CHECK(after_a_call(table[one], 8, 6) == 823458666);
}
