/* Variables that are merged from hundreds of names, some of which overlap and must stay apart. */
#include "check.h"

#define STEP(n)                                                                                    \
    if (odd(x + (n)))                                                                              \
        x += odd(y) + (n);                                                                         \
    else if ((n) % 16 == 0) {                                                                      \
        unsigned old = x;                                                                          \
        x = y + odd(x);                                                                            \
        y = old;                                                                                   \
    }
#define TIMES_5(step, n) step(5 * (n)) step(5 * (n) + 1) step(5 * (n) + 2) step(5 * (n) + 3) step(5 * (n) + 4)
#define TIMES_4(step, n) step(4 * (n)) step(4 * (n) + 1) step(4 * (n) + 2) step(4 * (n) + 3)
#define TIMES_8(step, n) step(8 * (n)) step(8 * (n) + 1) step(8 * (n) + 2) step(8 * (n) + 3) \
    step(8 * (n) + 4) step(8 * (n) + 5) step(8 * (n) + 6) step(8 * (n) + 7)
#define STEPS_5(n) TIMES_5(STEP, n)
#define STEPS_20(n) TIMES_4(STEPS_5, n)
#define STEPS_160(n) TIMES_8(STEPS_20, n)

static OPAQUE unsigned odd(unsigned x) { return x & 1; }

static OPAQUE unsigned written_out(unsigned x, unsigned y) {
    STEPS_160(0) STEPS_160(1) STEPS_160(2) STEPS_160(3) STEPS_160(4)
    return x * 31 + y;
}

static OPAQUE unsigned in_a_loop(unsigned x, unsigned y) {
    for (int n = 0; n < 800; n++)
        STEP(n)
    return x * 31 + y;
}

int main(void) {
    for (unsigned seed = 0; seed < 20; seed++)
        CHECK(written_out(seed, seed * seed) == in_a_loop(seed, seed * seed));
}
