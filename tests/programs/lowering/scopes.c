// Leaving scopes: cleanups, arrays of variable length, and jumps out of nested functions.
#include <assert.h>

static int trail;
static void note(int *digit) { trail = trail * 10 + *digit; }
#define NOTED __attribute__((cleanup(note))) int

static int leave(int how) {
    NOTED outer = 1;
    for (int i = 0; i < 2; i++) {
        NOTED inner = 2;
        if (how == 0) continue;
        if (how == 1) break;
        if (how == 2) goto out;
        return trail;
    }
    trail = trail * 10 + 3;
out:
    return trail;
}

static int apply(int (*function)(int), int value) { return function(value); }

static int search(int limit) {
    __label__ found;
    int steps = 0;
    int step(int value) {
        int twice(void) { return steps++, value * 2; }
        if (value > limit) goto found;
        return twice();
    }
    for (int value = 1;; value = apply(step, value)) {}
found:
    return steps;
}

static int interpret(const char *code) {
    static void *const table[] = {&&stop, &&add, &&twice};
    int value = 0;
    goto *table[*code++];
add: value++; goto *table[*code++];
twice: value *= 2; goto *table[*code++];
stop: return value;
}

int main(void) {
    const int trails[] = {2231, 231, 21, 21};
    for (int how = 0; how < 4; how++) {
        trail = 0;
        assert(leave(how) == trails[how] / 10 * (how < 3) && trail == trails[how]);
    }
    for (int round = 0; round < 100000; round++) {
        volatile char buffer[1000 + round % 7];
        buffer[sizeof buffer - 1] = 1;
    }
    assert(search(100) == 7 && interpret("\1\2\1\2") == 6);
}
