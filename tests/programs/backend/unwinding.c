/* The stack can be unwound at every instruction: the trap flag stops the program after each. */
#define _GNU_SOURCE
#include <assert.h>
#include <execinfo.h>
#include <signal.h>
#include <ucontext.h>

#define OPAQUE __attribute__((noipa))

static void *volatile way_back;
static volatile int stepping, steps, lost, sink;

static void on_trap(int number, siginfo_t *info, void *context) {
    if (!stepping) {
        ((ucontext_t *)context)->uc_mcontext.gregs[REG_EFL] &= ~0x100;
        return;
    }
    void *addresses[32];
    int found = 0;
    for (int count = backtrace(addresses, 32); count--;) found |= addresses[count] == way_back;
    lost += !found;
    steps++;
}

static OPAQUE int touch(volatile char *block) { return block[0] = 1; }

static OPAQUE int saves(int a, int b, int c) {
    char block[40];
    if (a < 0) return b;
    if (touch(block) == b) return touch(block) + a;
    if (__builtin_expect(c == 9, 0)) sink = touch(block);
    return touch(block) + a + b + c;
}

static OPAQUE int jumps_on(int a) {
    int first = saves(a, 2, 9);
    return first > 20 ? saves(a, 1, first) : first;
}

static OPAQUE int moves_stack(int n) {
    _Alignas(64) char fixed[64];
    char block[n];
    return n > 50 ? touch(block) + touch(fixed) + n : 0;
}

static OPAQUE int large(void) {
    char block[40000];
    return touch(block) + 1;
}

static OPAQUE void step_through(void) {
    way_back = __builtin_return_address(0);
    stepping = 1;
    raise(SIGUSR1);
    for (int a = -1; a < 20; a += 10) sink = saves(a, 1, 0) + jumps_on(a) + moves_stack(a * 9 + 10);
    sink = large();
    stepping = 0;
}

static void start(int number, siginfo_t *info, void *context) {
    ((ucontext_t *)context)->uc_mcontext.gregs[REG_EFL] |= 0x100;
}

int main(void) {
    void *first_use_loads_the_unwinder[1];
    backtrace(first_use_loads_the_unwinder, 1);
    sigaction(SIGTRAP, &(struct sigaction){.sa_sigaction = on_trap, .sa_flags = SA_SIGINFO}, 0);
    sigaction(SIGUSR1, &(struct sigaction){.sa_sigaction = start, .sa_flags = SA_SIGINFO}, 0);
    step_through();
    assert(steps > 100 && lost == 0);
    return 0;
}
