/* Functions that call setjmp are optimised, and their variables survive the jump back. */
#include <setjmp.h>
#include <stdlib.h>

#define CHECK(condition) ((condition) ? (void)0 : abort())
#define OPAQUE __attribute__((noipa))

static jmp_buf escape;

OPAQUE static int same(int value) { return value; }
OPAQUE static void fail_if(int condition) {
    if (condition) longjmp(escape, 1);
}

/* `kept` is a copy of a value that the next iteration computes anew. */
OPAQUE static int copy_of_a_loop_value(void) {
    int kept = 0;
    for (int i = same(3);; i++) {
        int square = i * i;
        if (i == 3) {
            kept = square;
            if (setjmp(escape)) return kept;
        }
        fail_if(square > 40);
    }
}

/* On the straight path `a` is dead once `b` is made from it. */
OPAQUE static long many_values(long a) {
    long v1 = same(1), v2 = same(2), v3 = same(3), v4 = same(4), v5 = same(5), v6 = same(6), v7 = same(7);
    if (setjmp(escape)) return a + v1 + v2 + v3 + v4 + v5 + v6 + v7;
    long b = a + 1, w1 = v1 * 3, w2 = v2 * 3, w3 = v3 * 3, w4 = v4 * 3, w5 = v5 * 3, w6 = v6 * 3, w7 = v7 * 3;
    fail_if(same(1));
    return b + w1 + w2 + w3 + w4 + w5 + w6 + w7;
}

/* C leaves these open after the jump. As at -O0, they have their latest values. */
OPAQUE static double changed_afterwards(int steps) {
    struct { int count; } record = {0};
    double sum = 0;
    if (setjmp(escape)) return sum + record.count + steps;
    for (;; steps--) {
        sum += 0.5, record.count++;
        fail_if(steps == 1);
    }
}

OPAQUE static int last_call_needs_the_frame(void) {
    static int passes;
    if (setjmp(escape)) return ++passes;
    fail_if(1);
    return same(0);
}

OPAQUE static void leave(void **buffer) { __builtin_longjmp(buffer, 1); }

OPAQUE static int built_in(int a) {
    void *buffer[5];
    int b = same(a) * 2;
    if (__builtin_setjmp(buffer)) return a + b;
    leave(buffer);
    return 0;
}

OPAQUE static int first(const char *bytes) { return bytes[0]; }
static int from_aligned(int byte) { _Alignas(32) char bytes[32] = {byte}; return first(bytes); }

OPAQUE static int with_a_variable_array(int length) {
    void *buffer[5];
    char bytes[length];
    bytes[0] = from_aligned(6);
    if (__builtin_setjmp(buffer)) return first(bytes);
    leave(buffer);
    return 0;
}

int main(void) {
    CHECK(with_a_variable_array(9) == 6);
    CHECK(copy_of_a_loop_value() == 9);
    CHECK(many_values(100) == 128);
    CHECK(changed_afterwards(4) == 7);
    CHECK(last_call_needs_the_frame() == 1);
    CHECK(built_in(5) == 15);
}
