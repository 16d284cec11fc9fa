/* Shifts, divisions and wide products insist on rax, rcx and rdx while all else is taken too. */
#include "check.h"

typedef unsigned long Word;

#define STEP(a, b, c) \
    a += b << (c & 31); \
    b ^= a / (c | 1) + a % (b | 1); \
    c -= (Word)((unsigned __int128)a * b >> 64) + (c >> (c & 7));
#define ROUND(v) \
    STEP(v(0), v(7), v(13)) STEP(v(1), v(8), v(14)) STEP(v(2), v(9), v(15)) \
    STEP(v(3), v(10), v(16)) STEP(v(4), v(11), v(17)) STEP(v(5), v(12), v(18)) \
    STEP(v(6), v(19), v(0)) STEP(v(13), v(1), v(9))

#define IN_MEMORY(i) memory[i]
#define IN_VARIABLE(i) v##i
#define DECLARE(i) Word v##i = memory[i] = seed * (2 * i + 1);
#define VERIFY(i) CHECK(v##i == memory[i]);

static volatile Word memory[20], seed = 0x9e3779b97f4a7c15;

int main(void) {
    EACH_OF_20(DECLARE)
    for (int round = 0; round < 50; round++) {
        ROUND(IN_VARIABLE)
    }
    for (int round = 0; round < 50; round++) {
        ROUND(IN_MEMORY)
    }
    EACH_OF_20(VERIFY)
}
