/* Each program computes a result twice: in variables that compete for registers, and in memory. */
#define OPAQUE __attribute__((noinline))
#define CHECK(condition) ((condition) ? (void)0 : __builtin_abort())

#define EACH_OF_20(f) \
    f(0) f(1) f(2) f(3) f(4) f(5) f(6) f(7) f(8) f(9) \
    f(10) f(11) f(12) f(13) f(14) f(15) f(16) f(17) f(18) f(19)

/* Overwrites every register that a call may. */
static OPAQUE void scramble(void) {
    __asm__ volatile("movq $-1, %%rax; movq %%rax, %%rcx; movq %%rax, %%rdx; movq %%rax, %%rsi\n"
                     "movq %%rax, %%rdi; movq %%rax, %%r8; movq %%rax, %%r9; movq %%rax, %%r10\n"
                     "movq %%rax, %%r11; pcmpeqd %%xmm0, %%xmm0; pcmpeqd %%xmm1, %%xmm1\n"
                     "pcmpeqd %%xmm2, %%xmm2; pcmpeqd %%xmm7, %%xmm7; pcmpeqd %%xmm15, %%xmm15"
                     ::: "rax", "rcx", "rdx", "rsi", "rdi", "r8", "r9", "r10", "r11",
                         "xmm0", "xmm1", "xmm2", "xmm7", "xmm15", "memory");
}
