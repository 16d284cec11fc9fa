/* An address stays constant under an operator that leaves it as it is. */
#include <assert.h>

static int object;

#define ADDRESS ((unsigned long)&object)
static const unsigned long same[] = {
    ADDRESS | 0, 0 | ADDRESS, ADDRESS ^ 0, ADDRESS << 0, ADDRESS >> 0, ADDRESS * 1, 1 * ADDRESS, ADDRESS / 1,
    ADDRESS & ~0ul, ((ADDRESS + 4) | 0) - 4,
};

int main(void) {
    for (unsigned i = 0; i < sizeof same / sizeof *same; i++)
        assert(same[i] == ADDRESS);
}
