volatile int sink;

__attribute__((noipa)) void leaf(int value)
{
    sink = value;
}

static inline __attribute__((always_inline)) int inner(int x)
{
    int doubled = 2 * x;
    leaf(doubled);
    return doubled + x;
}

static inline __attribute__((always_inline)) int outer(int x, int y)
{
    int sum = inner(x + y);
    sink = sum; /* between */
    return (sum + inner(y)) * x;
}

int main(void)
{
    int seed = sink + 3;
    return outer(seed, 10) * seed == 1;
}

// (gdb) break leaf
// (gdb) run
// (gdb) backtrace
// leaf (value=
// 26) at a.c:5
// in inner (x=13) at a.c:11
// outer (x=3, y=10) at a.c:17
// main () at a.c:25
// (gdb) up
// (gdb) print doubled
// = 26
// (gdb) break @between
// (gdb) continue
// outer (x=3, y=10) at a.c:18
// (gdb) print sum
// = 39
// (gdb) continue
// (gdb) backtrace
// in inner (x=10) at a.c:11
// outer (x=3, y=10) at a.c:19
// main () at a.c:25
