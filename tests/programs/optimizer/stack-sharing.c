/* Locals keep their contents while others share the stack around them. */
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) ((condition) ? (void)0 : abort())
#define OPAQUE __attribute__((noipa))

OPAQUE static void fill(char *buffer, int byte) { memset(buffer, byte, 256); }
OPAQUE static void expect(const char *buffer, int byte) { CHECK(buffer[0] == byte && buffer[255] == byte); }

static inline __attribute__((always_inline)) void use_own(int byte) {
    char own[256];
    fill(own, byte), expect(own, byte);
}

OPAQUE static void one_at_a_time(int count) {
    for (int i = 0; i < count; i++) {
        switch (i % 3) {
        case 0: { char a[256]; fill(a, 1), expect(a, 1); break; }
        case 1: { char b[256]; fill(b, 2), expect(b, 2); continue; }
        default: use_own(3);
        }
        use_own(4);
    }
}

OPAQUE static void nested(int count) {
    for (int i = 0; i < count; i++) {
        char outer[256];
        fill(outer, 5);
        { char inner[256]; fill(inner, 6), use_own(7), expect(inner, 6); }
        expect(outer, 5);
    }
}

/* The address of `first` is the same in each iteration, so it is computed once. */
OPAQUE static void hoisted_address(int count, long offset) {
    for (int i = 0; i < count; i++) {
        char second[256];
        fill(second, 8);
        { char first[300]; fill(first + offset, 9), expect(first + offset, 9); }
        expect(second, 8);
    }
}

OPAQUE static void entered_by_a_jump(int skips) {
    {
        char outer[256];
        fill(outer, 10);
        if (skips) goto inside;
        { char inner[256]; inside: fill(inner, 11), expect(outer, 10); }
    }
}

int main(void) {
    one_at_a_time(6), nested(2), hoisted_address(3, 8), entered_by_a_jump(1);
}
