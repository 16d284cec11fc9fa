// The parts of C89 to C17 that ordinary programs seldom reach.
#include <assert.h>
#include <complex.h>
#include <math.h>
#include <pthread.h>
#include <stdalign.h>
#include <stdatomic.h>
#include <stdint.h>
#include <string.h>
#include <uchar.h>
#include <wchar.h>

static double old_style(small, real, text) char small; float real; char *text; { return small + real + *text; }

static int trace(int n, int square[n][n]) { return square[0][0] + square[n - 1][n - 1] + sizeof *square; }

#define KIND(x) _Generic(x, int: 1, long double: 2, char *: 3, default: 4)

static _Atomic long total;
static _Thread_local int own = 7;

static void *work(void *unused) {
    for (int i = 0; i < 10000; i++) total += own;
    own = 0;
    return unused;
}

static int a, b, are_apart = &a != &b;
static double nan_lower = __builtin_nan("0x5"), nan_upper = __builtin_nan("0X5");

int main(void) {
    assert(old_style(1, 0.5f, "\2") == 3.5);
    int n = 3, square[n][n];
    square[0][0] = 10, square[2][2] = 20;
    assert(trace(n, square) == 42);
    assert(KIND('a') == 1 && KIND(1.0L) == 2 && KIND("") == 3 && KIND(1u) == 4);

    pthread_t threads[2];
    for (int i = 0; i < 2; i++) pthread_create(&threads[i], 0, work, 0);
    for (int i = 0; i < 2; i++) pthread_join(threads[i], 0);
    atomic_signal_fence(memory_order_seq_cst);
    assert(atomic_load(&total) == 140000 && own == 7);

    alignas(128) char aligned[3];
    assert((uintptr_t)aligned % 128 == 0);
    volatile double complex z = 1 + 2 * I;
    assert(z * z == -3 + 4 * I && cimag(z / I) == -1);
    assert(wcslen(L"é€") == 2 && sizeof u"😀" == 6 && U"😀"[0] == 0x1f600 && !strcmp(u8"\u00e9", "é"));
    assert(are_apart && !memcmp(&nan_lower, &nan_upper, sizeof(double)));
    volatile float half = -0.5f;
    assert(floor(half) == -1 && signbit(ceil(half)));

    // A selection statement is a scope, and so is each of its branches.
    struct shape { char bytes[1]; };
    if ((n = sizeof(struct shape { char bytes[2]; })))
        n += sizeof(struct shape { char bytes[4]; });
    assert(n + sizeof(struct shape) == 7);
}
