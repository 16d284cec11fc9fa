/* A parameter has a location wherever it came from, even if the function never reads it. */

struct pair { long a; double b; };
struct large { long words[4]; };

volatile int sink;

__attribute__((noipa)) void assigns(char a, float b, short c, double d, int e, float f, long g, double h)
{
    sink = 1; /* few */
    a = 1, b = 2, c = 3, d = 4, e = 5, f = 6, g = 7, h = 8;
    sink = 2; /* few assigned */
}

__attribute__((noipa)) void overflows(char a, float b, short c, double d, int e, float f, long g, double h,
    struct pair in_registers, struct large in_memory, long double extended, long i, char j, short k,
    double l, double m, double n, float o, double p, struct pair on_stack)
{
    sink = 1; /* many */
    j = 1, k = 2, o = 3, p = 4, extended = 5, on_stack.a = 6, in_memory.words[1] = 7;
    sink = 2; /* many assigned */
}

int main(void)
{
    assigns('x', 1.5f, -3, 2.5, 4, 3.5f, 5, 4.5);
    overflows('y', 1.5f, -3, 2.5, 4, 3.5f, 5, 4.5, (struct pair){ 6, 5.5 }, (struct large){ { 7, 8, 9, 10 } },
        6.5L, 11, 'z', -12, 7.5, 8.5, 9.5, 10.5f, 11.5, (struct pair){ 13, 12.5 });
}

// (gdb) break @few
// (gdb) break @few assigned
// (gdb) break @many
// (gdb) break @many assigned
// (gdb) run
// (gdb) info args
// a = 120 'x'
// b = 1.5
// c = -3
// d = 2.5
// e = 4
// f = 3.5
// g = 5
// h = 4.5
// (gdb) continue
// (gdb) printf "%d %g %d %g %d %g %ld %g\n", a, b, c, d, e, f, g, h
// 1 2 3 4 5 6 7 8
// (gdb) continue
// (gdb) info args
// a = 121 'y'
// h = 4.5
// in_registers = {a = 6, b = 5.5}
// in_memory = {words = {7, 8, 9, 10}}
// extended = 6.5
// i = 11
// j = 122 'z'
// k = -12
// n = 9.5
// o = 10.5
// p = 11.5
// on_stack = {a = 13, b = 12.5}
// (gdb) continue
// (gdb) info args
// in_memory = {words = {7, 7, 9, 10}}
// extended = 5
// j = 1 '
// k = 2
// o = 3
// p = 4
// on_stack = {a = 6, b = 12.5}
