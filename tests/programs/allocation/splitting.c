/* Values that are busy in one loop and idle in another, with calls on the rare paths. A 32-bit
   value that is used as an index must come back from its slot with its upper half clear. */
#include "check.h"

static volatile unsigned input[20], rare = 13;
static unsigned char table[256];

#define DECLARE(i) unsigned v##i = input[i]; double d##i = v##i & 255;
#define EVEN(i) if (i % 2 == 0) v##i = v##i * 3 + table[v##i % 251], d##i += 0.5;
#define ODD(i) if (i % 2 == 1) v##i = (v##i ^ 0x80000000) - step, d##i -= 0.25;
#define VERIFY(i) CHECK(v##i + (1ul << 32) == expected(i) + (1ul << 32)); \
    CHECK(d##i == (int)(input[i] & 255) + (i % 2 ? -10 : 20));

static OPAQUE unsigned expected(int i) {
    unsigned value = input[i];
    for (unsigned step = 0; step < 40; step++)
        value = i % 2 ? (value ^ 0x80000000) - step : value * 3 + table[value % 251];
    return value;
}

int main(void) {
    for (int i = 0; i < 256; i++) table[i] = i * 7, input[i % 20] = -i * 99991;
    EACH_OF_20(DECLARE)
    for (unsigned step = 0; step < 40; step++) {
        EACH_OF_20(EVEN)
        if (__builtin_expect(step == rare, 0)) scramble();
    }
    scramble();
    for (unsigned step = 0; step < 40; step++) {
        if (step % rare == 0) scramble();
        EACH_OF_20(ODD)
    }
    EACH_OF_20(VERIFY)
}
