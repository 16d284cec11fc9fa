void f(int n, const int constant) {
    register int r asm("nowhere");
    asm("" : "r"(n));
    asm("" : : "=r"(n));
    asm("" : "=r"(1));
    asm("" : "=r"(constant));
    asm("" : : "m"(n + 1));
    asm("" : : "1"(n));
    asm("" : : : "nowhere");
    asm("" : : [a] "r"(n), [a] "r"(n));
    asm("%[missing]" : : "r"(n));
    asm("%1" : : "r"(n));
    asm(L"nop");
}
