/* Frames of every shape keep their slots aligned and apart, and can be unwound. */
#include <assert.h>
#include <execinfo.h>
#include <stdint.h>
#include <string.h>

#define OPAQUE __attribute__((noipa))

static int depth_of_main;

static OPAQUE int depth(void) {
    void *addresses[32];
    return backtrace(addresses, 32);
}

/* Uses the stack, so anything wrongly left under the caller's stack pointer is lost. */
static OPAQUE void fill(void *block, int byte, size_t size, size_t align) {
    volatile char own[256];
    for (int i = 0; i < 256; i++) own[i] = 0;
    assert((uintptr_t)block % align == 0 && (uintptr_t)__builtin_frame_address(0) % 16 == 0);
    assert(depth() == depth_of_main + 2);
    memset(block, byte, size);
}

static OPAQUE long sum(long a, long b, long c, long d, long e, long f, long g, long h) {
    return a + b + c + d + e + f + g + h;
}

static OPAQUE int leaf(int n) {
    volatile int inside[20], beyond[100];
    for (int i = 0; i < 20; i++) inside[i] = i;
    for (int i = 0; i < 100; i++) beyond[i] = -i;
    return inside[n] + beyond[5 * n];
}

static OPAQUE long aligned(long a, long b, long c, long d, long e, long f, long on_stack) {
    _Alignas(128) char block[130];
    fill(block, 3, sizeof block, 128);
    return sum(a, b, c, d, e, f, block[129], on_stack) + a + b;
}

static OPAQUE long dynamic(int n) {
    long total = 0;
    for (int i = 1; i <= n; i++) {
        char block[i * 9];
        fill(block, i, sizeof block, 1);
        total += sum(0, 0, 0, 0, 0, 0, -1, 1) + block[0] + block[i * 9 - 1];
    }
    return total;
}

static OPAQUE long aligned_and_dynamic(long a, long b, long c, long d, long e, long f, long n) {
    _Alignas(64) char fixed[64];
    fill(fixed, 1, sizeof fixed, 64);
    char *block = __builtin_alloca(n);
    fill(block, 2, n, 16);
    return sum(a, b, c, d, e, f, fixed[63], block[n - 1]) + block[0] + a + f + n;
}

static OPAQUE int large(int n) {
    char block[100000];
    if (n == 0) return 0;
    fill(block, n, sizeof block, 1);
    return block[0] + block[99999];
}

int main(void) {
    depth_of_main = depth();
    assert(leaf(19) == 19 - 95);
    assert(aligned(1, 2, 3, 4, 5, 6, 7) == 34);
    assert(dynamic(10) == 110);
    assert(aligned_and_dynamic(1, 2, 3, 4, 5, 6, 30000) == 30033);
    assert(large(0) == 0 && large(4) == 8);
    return 0;
}
