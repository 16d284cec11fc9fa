#include <stdlib.h>
#include <string.h>

static char order[32];
static void note(char *letter) { strncat(order, letter, 1); *letter = 0; }
#define NOTED __attribute__((cleanup(note))) char

struct pair { long a; double b; };

static struct pair returns(int n) {
    NOTED a = 'a';
    if (n == 0) return (struct pair) { a, 0.5 };
    {
        NOTED b = 'b';
        if (n == 1) return (struct pair) { b, 1.5 };
        if (n == 2) return (struct pair) { a + b, 2.5 };
    }
    NOTED c = 'c';
    return (struct pair) { c, 3.5 };
}

static void jumps(void) {
    for (int i = 0; i < 5; i++) {
        NOTED a = '0' + i;
        if (i == 0) continue;
        char variable[i];
        NOTED b = variable[0] = 'b';
        if (i == 1) continue;
        if (i == 2) goto next;
        if (i == 3) break;
        if (i == 4) break;
    next:;
    }
}

static void expect(int holds, const char *expected) {
    if (!holds || strcmp(order, expected)) abort();
    order[0] = 0;
}

int main(void) {
    expect(returns(0).a == 'a', "a");
    expect(returns(1).b == 1.5, "ba");
    expect(returns(2).a == 'a' + 'b', "ba");
    expect(returns(3).a == 'c', "bca");
    jumps();
    expect(1, "0b1b2b3");
}
