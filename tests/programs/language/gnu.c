// GNU extensions.
#include <assert.h>
#include <cpuid.h>
#include <stddef.h>

typedef int lanes __attribute__((vector_size(16)));
typedef union { int *restrict number; long *restrict wide; } either __attribute__((transparent_union));

#pragma pack(push, 2)
struct packed { char tag; long value; };
#pragma pack(pop)

static int started;
__attribute__((constructor)) static void start(void) { started = 1; }
__attribute__((section("counters"), used)) static int counter = 5;
extern int __start_counters[];
extern void missing(void) __attribute__((weak));
int first_of(either);
int first_of(int *restrict number) { return *number; }

static int classify(int c) {
    switch (c) {
    case 'a' ... 'z': return 1;
    case '0' ... '9': return 2;
    }
    return 0;
}

static int interpret(const char *code) {
    static void *const handlers[] = { &&stop, &&increment, &&twice };
    int value = 0;
    goto *handlers[(int)*code++];
increment: value++; goto *handlers[(int)*code++];
twice: value *= 2; goto *handlers[(int)*code++];
stop: return value;
}

static int is_odd(int n) {
    asm goto("testl $1, %0; jnz %l[odd]" : : "r"(n) : "cc" : odd);
    return 0;
odd:
    return 1;
}

int main(void) {
    assert(started && __start_counters[0] == 5 && !missing && first_of(&counter) == 5);
    assert(({ int t = classify('q'); t * 10 + classify('7'); }) == 12);
    assert(interpret("\1\2\1\2") == 6 && is_odd(3) && !is_odd(4));
    assert(sizeof(struct packed) == 10 && offsetof(struct packed, value) == 2);

    volatile unsigned __int128 big = (unsigned __int128)1 << 100;
    assert(big / 3 % 1000 == 125 && (big >> 99) == 2);
    volatile _Float128 third = 1.0f128 / 3;
    assert(third * 3 == 1 && third != (long double)third);

    lanes v = { 1, 2, 3, 4 }, w = __builtin_shuffle(v * v + 1, (lanes){ 3, 2, 1, 0 });
    assert(w[0] == 17 && (w > v)[3] == 0 && (w > v)[0] == -1);
    assert(__sync_fetch_and_add(&started, 2) == 1 && __atomic_exchange_n(&started, 0, __ATOMIC_SEQ_CST) == 3);
    unsigned a, b, c, d;
    assert(__get_cpuid(1, &a, &b, &c, &d) && d & bit_SSE2);
}
