// What the loop passes must not assume.
#include <assert.h>
#include <limits.h>
#include <stdarg.h>
#include <string.h>

#define OPAQUE __attribute__((noipa))

OPAQUE int guarded_load(const int *p, int n) { int sum = 0; for (int i = 0; i < n; i++) sum += *p; return sum; }
OPAQUE int guarded_division(int a, int b, int n) { int sum = 0; while (n--) if (b) sum += a / b; return sum; }
OPAQUE void accumulate(int *sum, const int *terms, int n) { for (int i = 0; i < n; i++) *sum += terms[i]; }
OPAQUE int wrapping_index(const char *text) { int sum = 0; for (unsigned char i = 254; i != 2; i++) sum += text[i]; return sum; }
OPAQUE int last_index(int from) { int i = from; while (i < INT_MAX) i++; return i; }
OPAQUE int early_exit(const int *p) { for (int i = 0; i < 4; i++) if (p[i]) return i; return -1; }

// The counter is widened, and then meets a narrow constant where the paths join.
OPAQUE int after(const char *const *names, const char *name) {
    int i = -1;
    if (name)
        for (i = 0; i < 3; i++)
            if (!strcmp(name, names[i])) break;
    return i + 1;
}

OPAQUE long total(int count, ...) {
    va_list terms;
    va_start(terms, count);
    long sum = 0;
    while (count--) sum += va_arg(terms, long);
    va_end(terms);
    return sum;
}

int main(void) {
    int terms[4] = { 1, 2, 3 };
    char text[256] = { [254] = 1, [255] = 2, [0] = 4, [1] = 8, [2] = 16 };
    const char *names[] = { "a", "b", "c" };
    assert(guarded_load(0, 0) == 0 && guarded_division(1, 0, 3) == 0);
    accumulate(&terms[1], terms, 3);
    assert(terms[1] == 9 && wrapping_index(text) == 15 && last_index(INT_MAX - 3) == INT_MAX);
    assert(early_exit((int[]){ 0, 0, 1, 1 }) == 2 && early_exit((int[4]){ 0 }) == -1);
    assert(after(names, 0) == 0 && after(names, "b") == 2);
    assert(total(7, 1L, 2L, 3L, 4L, 5L, 6L, 7L) == 28);
}
