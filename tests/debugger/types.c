#include <stdbool.h>
#include <stdint.h>

enum colour { RED = -1, GREEN, BLUE = 40 };
enum { ONLY_A_CONSTANT = 77 };
typedef struct node {
    struct node *next;
    const char *name;
    enum colour colour;
    int low : 3, : 2, high : 11;
    bool flag : 1;
    union {
        float real;
        uint8_t bytes[4];
    };
    short grid[2][3];
} node;
typedef int quad __attribute__((vector_size(16)));

node last = { 0, "last", BLUE, -2, 1000, true, { 1.0f }, { { 1, 2, 3 }, { 4, 5, 6 } } };
node first = { &last };
_Thread_local long per_thread = 99;
static const volatile unsigned char qualified[2] = { 8, 9 };
_Atomic int atomic = 5;
_Complex double complex_number = 1.5 + 2.0i;
long double extended = 0.25L;
unsigned __int128 wide = (unsigned __int128)1 << 100;
quad vector = { 1, 2, 3, 4 };
int (*callback)(const char *restrict, ...);
struct opaque *handle;

__attribute__((noipa)) void use(const volatile void *address) {}

__attribute__((noipa)) int arrays(int rows, int columns, int (*given)[columns])
{
    static int calls = 41;
    int table[rows][columns];
    for (int i = 0; i < rows * columns; i++)
        table[i / columns][i % columns] = i;
    calls++;
    use(table); /* filled */
    use(given);
    return calls + rows + columns + qualified[0];
}

int main(void)
{
    int given[1][3] = { { 7, 8, 9 } };
    return arrays(2, 3, given) == 0;
}

// (gdb) break @filled
// (gdb) run
// (gdb) print *first.next
// {next = 0x0, name = 0x
// "last", colour = BLUE, low = -2, high = 1000, flag = true, {real = 1, bytes = "\000\000\200?"}, grid = {{1, 2, 3}, {4, 5, 6}}}
// (gdb) whatis first
// type = node
// (gdb) print ONLY_A_CONSTANT + RED
// = 76
// (gdb) print per_thread
// = 99
// (gdb) whatis qualified
// type = const volatile unsigned char [2]
// (gdb) whatis atomic
// type = _Atomic int
// (gdb) print complex_number
// = 1.5 + 2i
// (gdb) print extended
// = 0.25
// (gdb) print/x wide
// = 0x10000000000000000000000000
// (gdb) print vector
// = {1, 2, 3, 4}
// (gdb) whatis callback
// type = int (*)(const char *, ...)
// (gdb) ptype handle
// <incomplete type>
// (gdb) print calls
// = 42
// (gdb) print table
// = {{0, 1, 2}, {3, 4, 5}}
// (gdb) print *given
// = {7, 8, 9}
