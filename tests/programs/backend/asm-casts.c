/* An operand that must be an object may stand in casts that change none of its bits. */
#include <assert.h>

typedef unsigned long word;

#define ADD_WIDE(high, low, addend) \
    __asm__("addq %2, %1\n\tadcq $0, %0" : "+r"((word)(high)), "+&r"((word)(low)) : "rme"((word)(addend)) : "cc")

int main(void) {
    word limbs[2] = {-1ul, 4};
    ADD_WIDE(limbs[1], limbs[0], 3);
    assert(limbs[1] == 5 && limbs[0] == 2);

    long high = -1;
    volatile long low = -1;
    ADD_WIDE(high, low, 1);
    assert(high == 0 && low == 0);

    char *text = "ab";
    __asm__("incq %0" : "+m"((long)(void *)text) : : "cc");
    assert(*text == 'b');

    int seven = 7, copy;
    __asm__("movl %1, %0" : "=r"((unsigned)copy) : "m"((unsigned)seven));
    assert(copy == 7);

    double half = 0.5;
    __asm__("addsd %0, %0" : "+x"((double)half));
    assert(half == 1);
}
