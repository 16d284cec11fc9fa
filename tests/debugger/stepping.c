volatile int sink;

__attribute__((noipa)) int triple(int n)
{
    int result = n * 3;
    sink = result;
    return result;
}

__attribute__((noipa)) double halve(double x)
{
    return x / 2;
}

int main(void)
{
    int total = triple(4); /* start */
    for (int i = 0; i < sink; i += 6)
        total += triple(total) & 1; /* loop */
    sink = halve(total);
    return 0;
}

// (gdb) break @start
// (gdb) run
// Breakpoint 1, main () at a.c:17
// (gdb) step
// triple (n=
// 4) at a.c:5
// (gdb) next
// sink = result;
// (gdb) print result
// = 12
// (gdb) finish
// Value returned is $2 = 12
// (gdb) break @loop
// (gdb) continue
// (gdb) print i
// = 0
// (gdb) continue
// (gdb) info locals
// i = 6
// total = 12
// (gdb) delete
// (gdb) break halve
// (gdb) continue
// halve (x=12) at a.c:12
// (gdb) finish
// = 6
