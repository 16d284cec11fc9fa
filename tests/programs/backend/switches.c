/* Each way of lowering a switch agrees with plain comparisons, at and around every bound. */
#include <assert.h>
#include <limits.h>

#define AS_CASE(low, high, result) case low ... high: return result;
#define AS_IF(low, high, result) if (x >= low && x <= high) return result;
#define AS_PROBES(low, high, result) low, high,

#define CHECK(type, CASES)                                                               \
    static __attribute__((noipa)) int switch_##CASES(type x) {                           \
        switch (x) { CASES(AS_CASE) }                                                    \
        return -1;                                                                       \
    }                                                                                    \
    static __attribute__((noipa)) int if_##CASES(type x) { CASES(AS_IF) return -1; }     \
    static void check_##CASES(void) {                                                    \
        static const type probes[] = {CASES(AS_PROBES) 0};                               \
        for (unsigned i = 0; i < sizeof probes / sizeof *probes; i++)                    \
            for (long step = -70; step <= 70; step++) {                                  \
                type near = (unsigned long)probes[i] + step, far = near ^ 1L << 32;      \
                assert(switch_##CASES(near) == if_##CASES(near));                        \
                assert(switch_##CASES(far) == if_##CASES(far));                          \
            }                                                                            \
    }

#define DENSE(X) X(-3, -3, 1) X(-2, -1, 2) X(1, 1, 3) X(2, 2, 4) X(3, 5, 5) X(7, 7, 6) X(9, 9, 7)
#define BITS(X) X(9, 10, 1) X(13, 13, 1) X(32, 32, 1) X(44, 44, 1) X(63, 63, 1)
#define BYTES(X) X(0, 0, 1) X(1, 1, 2) X(2, 2, 3) X(3, 3, 4) X(4, 127, 5) X(200, 255, 6)
#define SPARSE(X) X(INT_MIN, INT_MIN, 1) X(-1000, -10, 2) DENSE(X) X(5000, 5000, 8) X(INT_MAX, INT_MAX, 9)
#define HIGH(X) X(0u, 0u, 1) X(0x7ffffffeu, 0x80000001u, 2) X(0xfffffff0u, 0xfffffff0u, 3) \
    X(0xfffffff1u, 0xfffffff1u, 4) X(0xfffffff3u, 0xfffffff3u, 5) X(0xffffffffu, 0xffffffffu, 6)
#define LONGS(X) X(LONG_MIN, LONG_MIN + 2, 8) DENSE(X) X(1L << 40, 1L << 41, 9) X(LONG_MAX, LONG_MAX, 10)

CHECK(int, DENSE)
CHECK(short, BITS)
CHECK(unsigned char, BYTES)
CHECK(int, SPARSE)
CHECK(unsigned, HIGH)
CHECK(long, LONGS)

static __attribute__((noipa)) int interpret(const unsigned char *code) {
    static void *const steps[] = {&&stop, &&add, &&twice, &&skip};
    int value = 0;
    goto *steps[*code++];
add:
    value += *code++;
    goto *steps[*code++];
twice:
    value *= 2;
skip:
    goto *steps[*code++];
stop:
    return value;
}

int main(void) {
    check_DENSE(), check_BITS(), check_BYTES(), check_SPARSE(), check_HIGH(), check_LONGS();
    assert(interpret((const unsigned char[]){1, 5, 3, 2, 1, 1, 2, 0}) == 22);
    return 0;
}
