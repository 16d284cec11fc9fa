#include <stdio.h>
#define MS __attribute__((ms_abi))

typedef struct { char a, b, c; } odd;
typedef struct { float x, y; } word;
typedef struct { long a, b, c; } large;
typedef int vector __attribute__((vector_size(16)));

MS double mixed(char a, double b, word c, float d, odd e, short f, double g);
large MS in_memory(large a, long double b, vector c, int d);
MS __int128 wide(__int128 a);
word MS small(_Complex float a);
MS long double extended(long double a);
MS void list(const char *format, ...);
MS void busy(void);
int (MS *choose(int which))(int, int);

#ifdef CALLEE
MS double mixed(char a, double b, word c, float d, odd e, short f, double g) {
    return a + 2 * b + 3 * c.y + 4 * d + 5 * e.c + 6 * f + 7 * g;
}
large MS in_memory(large a, long double b, vector c, int d) { a.a += b + c[3] + d; return a; }
MS __int128 wide(__int128 a) { return a << 64 | 5; }
word MS small(_Complex float a) { return (word) { __imag__ a, __real__ a }; }
MS long double extended(long double a) { return a / 4; }
MS void list(const char *format, ...) {
    __builtin_ms_va_list first, rest;
    __builtin_ms_va_start(first, format);
    __builtin_ms_va_copy(rest, first);
    for (; *format; format++)
        printf("%g ", *format == 'd' ? __builtin_va_arg(rest, double) : __builtin_va_arg(rest, int));
    __builtin_ms_va_end(first);
}
MS void busy(void) {
    __asm__ volatile("xor %%esi, %%esi; xor %%edi, %%edi; pxor %%xmm6, %%xmm6; pxor %%xmm15, %%xmm15"
                     ::: "rsi", "rdi", "xmm6", "xmm15");
    fflush(stdout);
}
static MS int subtract(int a, int b) { return a - b; }
int (MS *choose(int which))(int, int) {
    static int (MS *table[2])(int, int) = { 0, subtract };
    return table[which];
}
#else
int main(int count, char **words) {
    large given = { 1, 2, 3 }, got = in_memory(given, 10, (vector) { 0, 0, 0, 100 }, 1000);
    printf("%g %ld %ld %ld\n", mixed(-1, 2, (word) { 0, 3 }, 4, (odd) { 0, 0, 5 }, -6, 7), given.a, got.a, got.c);
    printf("%d %g %Lg %d\n", (int) (wide(9) >> 64), small(1 + 2i).x, extended(3), choose(1)(7, 2));
    list("didid", 1.5, 2, 3.5, 4, 5.5);
    register long kept __asm__("rsi") = count + 6;
    register double also __asm__("xmm15") = count + 0.5;
    __asm__("" : "+r"(kept), "+x"(also));
    long a = kept;
    double b = also;
    busy();
    printf("%ld %g\n", a, b);
}
#endif
