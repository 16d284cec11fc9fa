/* An operation gives the same result however its operands reach it: in registers, in memory, in
   place, or as constants. Volatile copies keep the reference from sharing any shortcut. */
#include <assert.h>

static const unsigned long samples[] = {
    0, 1, 2, 7, 0x7f, 0x80, 0xff, 0x100, 0x7fff, 0x8000, 0xffff, 0x7fffffff, 0x80000000,
    0xffffffff, 0x100000000, 0x123456789abcdef0, 0x7fffffffffffffff, 0x8000000000000000, -2, -1,
};
enum { COUNT = sizeof samples / sizeof *samples };

#define WITH(op, constant)                                                            \
    {                                                                                 \
        volatile __typeof__(constant) hidden = constant;                              \
        volatile __typeof__(x op constant) wanted = x op hidden;                      \
        *cell = x, fence();                                                           \
        assert((unsigned long)(*cell op constant) == (unsigned long)wanted);          \
        fence();                                                                      \
        assert(!(*cell op constant) == !wanted);                                      \
        fence(), *cell = *cell op constant, fence();                                  \
        assert(*cell == (__typeof__(x))wanted && cell[1] == 0x55);                    \
    }
#define WITH_EACH(op) WITH(op, 1) WITH(op, 0x80) WITH(op, 0xffu) WITH(op, 0x300) WITH(op, 0xffff) \
    WITH(op, -3) WITH(op, 0xffffffffL) WITH(op, 0x10000000000) WITH(op, ~0x8000000000UL)

#define CHECK(name, type)                                                             \
    static __attribute__((noipa)) void name(type x, type *cell) {                     \
        WITH_EACH(&) WITH_EACH(|) WITH_EACH(^) WITH_EACH(<) WITH_EACH(>=) WITH_EACH(==) \
        WITH(+, 200u) WITH(-, 0x80000000u) WITH(-, 0x80000000UL) WITH(>>, 1) WITH(>>, 7) \
        WITH(*, 3UL) WITH(*, 11UL) WITH(*, 24UL) WITH(*, 31UL) WITH(*, 45UL) WITH(*, 1000UL) \
        WITH(/, 3) WITH(/, 8) WITH(/, -7) WITH(%, 10) WITH(%, 16) WITH(%, 0x10000000001) \
    }

static inline void fence(void) { __asm__ volatile("" ::: "memory"); }

CHECK(signed_bytes, signed char)
CHECK(bytes, unsigned char)
CHECK(shorts, short)
CHECK(halves, unsigned short)
CHECK(ints, int)
CHECK(words, unsigned)
CHECK(longs, unsigned long)

int main(void) {
    for (int i = 0; i < COUNT; i++) {
        signed_bytes(samples[i], (signed char[]){0, 0x55});
        bytes(samples[i], (unsigned char[]){0, 0x55});
        shorts(samples[i], (short[]){0, 0x55});
        halves(samples[i], (unsigned short[]){0, 0x55});
        ints(samples[i], (int[]){0, 0x55});
        words(samples[i], (unsigned[]){0, 0x55});
        longs(samples[i], (unsigned long[]){0, 0x55});
    }
    return 0;
}
