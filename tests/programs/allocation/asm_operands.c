/* Tied, early and fixed operands of asm, and the outputs of asm goto, with no register to spare. */
#include "check.h"

static volatile long input = 100;

#define DECLARE(i) long v##i = input + i;
#define VERIFY(i) CHECK(v##i == 100 + i);

static OPAQUE void crowded(void) {
    EACH_OF_20(DECLARE)
    long tied = v0, early, unread, in_rdx;
    __asm__("movq %4, %1; addq %5, %1; addq %6, %0; movq $0, %2; leaq (%7,%8), %3"
            : "+&r"(tied), "=&r"(early), "=&r"(unread), "=d"(in_rdx)
            : "r"(v1), "r"(v2), "rm"(v3), "b"(v4), "S"(v5)
            : "rcx", "r12", "r13");
    CHECK(tied == 203 && early == 203 && in_rdx == 209);
    __asm__("xchgq %0, %1" : "=a"(tied), "=c"(early) : "0"(v6), "1"(v7));
    CHECK(tied == 107 && early == 106);
    EACH_OF_20(VERIFY)
}

static OPAQUE long jumping(long jumps) {
    EACH_OF_20(DECLARE)
    long result;
    __asm__ goto("leaq 1(%1), %0; testq %1, %1; jnz %l[taken]" : "=&a"(result) : "r"(jumps) : : taken);
    scramble();
    result += 10;
taken:
    scramble();
    EACH_OF_20(VERIFY)
    return result;
}

int main(void) {
    crowded();
    CHECK(jumping(0) == 11);
    CHECK(jumping(5) == 6);
}
