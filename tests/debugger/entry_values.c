/* The callees keep no copy of their parameters, so gdb must ask each caller what it passed. */

volatile int sink;

__attribute__((noipa)) void stop(void)
{
    __asm__ volatile("xor %%edi, %%edi; xor %%esi, %%esi; xor %%edx, %%edx" : : : "rdi", "rsi", "rdx");
}

__attribute__((noipa)) void forgets(int constant, long kept, const char *text)
{
    int derived = constant + 1;
    stop();
    sink = 0;
}

__attribute__((noipa)) void passes_on(long kept)
{
    forgets(7, kept, "text");
    sink = 0;
}

int main(void)
{
    long kept = sink + 40;
    passes_on(kept + 2);
    return kept == 0;
}

// (gdb) break stop
// (gdb) run
// (gdb) up
// (gdb) info args
// constant = 7
// kept = 42
// "text"
// (gdb) print derived
// = 8
