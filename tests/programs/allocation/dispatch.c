/* An interpreter with computed goto, whose handlers want its state in different places. */
#include "check.h"

#define DECLARE(i) long v##i = i;
#define ADD(i) v##i += *code + i;
#define SUM(i) + v##i * (i + 1)

static OPAQUE long interpret(const unsigned char *code) {
    static void *const handlers[] = {&&stop, &&add, &&call, &&swap, &&divide};
    EACH_OF_20(DECLARE)
    double scale = 1;
    goto *handlers[*code++];
add:
    EACH_OF_20(ADD)
    goto *handlers[*code++];
call:
    scramble();
    scale *= 2;
    goto *handlers[*code++];
swap: {
    long old = v0;
    v0 = v19, v19 = old;
    goto *handlers[*code++];
}
divide:
    v3 = v19 / v1;
    goto *handlers[*code++];
stop:
    return scale * (0 EACH_OF_20(SUM));
}

static long expected(const unsigned char *code) {
    volatile long v[20], sum = 0, scale = 1, old;
    for (int i = 0; i < 20; i++) v[i] = i;
    for (; *code; code++) {
        for (int i = 0; i < 20 && *code == 1; i++) v[i] += code[1] + i;
        if (*code == 2) scale *= 2;
        if (*code == 3) old = v[0], v[0] = v[19], v[19] = old;
        if (*code == 4) v[3] = v[19] / v[1];
    }
    for (int i = 0; i < 20; i++) sum += v[i] * (i + 1);
    return scale * sum;
}

int main(void) {
    static const unsigned char code[] = {1, 2, 4, 3, 1, 1, 2, 2, 3, 4, 1, 3, 0};
    for (const unsigned char *start = code; *start; start++) CHECK(interpret(start) == expected(start));
}
