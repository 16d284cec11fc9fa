/* A loop that rotates more values than there are registers: its back edge is one long cycle
   through registers and spill slots. */
#include "check.h"

#define DECLARE(i) TYPE v##i = start + i;
#define VERIFY(i) CHECK(v##i == (TYPE)(start + (i + turns) % 20));
#define ROTATE(name) \
    static OPAQUE void name(int start, int turns) { \
        EACH_OF_20(DECLARE) \
        for (int turn = 0; turn < turns; turn++) { \
            TYPE first = v0; \
            v0 = v1, v1 = v2, v2 = v3, v3 = v4, v4 = v5, v5 = v6, v6 = v7, v7 = v8, v8 = v9; \
            v9 = v10, v10 = v11, v11 = v12, v12 = v13, v13 = v14, v14 = v15, v15 = v16; \
            v16 = v17, v17 = v18, v18 = v19, v19 = first; \
            if (turn == 17) scramble(); \
        } \
        EACH_OF_20(VERIFY) \
    }

#define TYPE long
ROTATE(longs)
#undef TYPE
#define TYPE short
ROTATE(shorts)
#undef TYPE
#define TYPE double
ROTATE(doubles)
#undef TYPE
#define TYPE float
ROTATE(floats)

int main(void) {
    for (volatile int turns = 0; turns < 45; turns += 4) {
        longs(turns - 7, turns);
        shorts(turns - 7, turns);
        doubles(turns, turns);
        floats(turns, turns);
    }
}
