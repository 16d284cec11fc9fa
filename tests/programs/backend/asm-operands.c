/* Operands in unusual places, and text that leans on the assembler: macros, tables and padding. */
#include <assert.h>
#include <string.h>

#define OPAQUE __attribute__((noipa))

typedef short four_shorts __attribute__((vector_size(8)));

__asm__(".macro add_times count:req, from, to\n .rept \\count\n add \\from, \\to\n .endr\n .endm\n"
        ".set tables_so_far, 0");

static OPAQUE long multiply_add(long sum, long x) {
    __asm__("add_times 3, %1, to=%0" : "+&r"(sum) : "r"(x));
    return sum;
}

/* As in a kernel: an instruction is padded to the length of what may replace it, and a table says where. */
struct patch { int place; unsigned char room, length, number, unused; };
extern const struct patch __start_patches[], __stop_patches[];
#define PATCHABLE(old, new) \
    __asm__ volatile("1: " old "\n2: .skip -((5f - 4f) > (2b - 1b)) * ((5f - 4f) - (2b - 1b)), 0x90\n3:\n" \
                     ".pushsection replacements, \"ax\"\n4: " new "\n5: .popsection\n" \
                     ".set tables_so_far, tables_so_far + 1\n" \
                     ".pushsection patches, \"a\"\n.balign 4\n6: .long 1b - .\n" \
                     ".byte 3b - 1b, 5b - 4b, tables_so_far\n.org 6b + 8\n.popsection")

static OPAQUE void grows(void) { PATCHABLE("jmp 3f", "jmp abort"); }
static OPAQUE void stays(void) { PATCHABLE("lfence", "nop"); }

static OPAQUE int is_zero(int x) {
    __asm__("test %0, %0; jz 1f; xor %0, %0\n2:\n.subsection 1\n1: inc %0; jmp 2b\n.previous" : "+r"(x));
    return x;
}

static OPAQUE four_shorts saturated_sum(four_shorts a, four_shorts b, int *low) {
    __asm__("pxor %%mm0, %%mm0; paddsw %2, %0; movq %0, %1" : "+y"(a), "=y"(*low) : "y"(b) : "mm0");
    __asm__ volatile("emms");
    return a;
}

static OPAQUE unsigned __int128 doubled_product(unsigned long a, unsigned long b) {
    unsigned __int128 product;
    __asm__("mulq %2" : "=A"(product) : "a"(a), "r"(b));
    __asm__("add %%rax, %%rax; adc %%rdx, %%rdx" : "+A"(product));
    return product;
}

static OPAQUE int sign_of(int x) {
    int is_negative;
    __asm__ goto("test %1, %1; jz %l[zero]" : "=@ccs"(is_negative) : "r"(x) : : zero);
    return is_negative ? -1 : 1;
zero:
    return 0;
}

/* At most two registers are left, so the inputs must be in memory. */
static OPAQUE long crowded_sum(long a, long b, long c) {
    long sum;
    __asm__("movq %1, %0; addq %2, %0; addq %3, %0" : "=&r"(sum) : "rm"(a), "g"(b), "rm"(c)
            : "rbx", "rcx", "rdx", "rsi", "rdi", "r8", "r9", "r10", "r11", "r12", "r13", "r14", "r15");
    return sum;
}

int main(void) {
    assert(sign_of(-5) == -1 && sign_of(0) == 0 && sign_of(5) == 1 && crowded_sum(1, 2, 4) == 7);
    assert(multiply_add(1, 5) == 16 && is_zero(0) && !is_zero(9));

    grows(), stays();
    const struct patch *patch = __start_patches;
    assert(__stop_patches - patch == 2 && patch[0].number == 1 && patch[1].number == 2);
    assert(patch[0].room == 5 && patch[0].length == 5 && patch[1].room == 3 && patch[1].length == 1);
    assert(memcmp((char *)patch + patch->place, "\xeb\x03\x90\x90\x90", 5) == 0);

    int low;
    four_shorts sum = saturated_sum((four_shorts){1, 32000, 3, 4}, (four_shorts){1, 32000, 1, 1}, &low);
    assert(low == 0x7fff0002 && sum[1] == 32767 && sum[3] == 5);
    assert(doubled_product(3ul << 62, 5) == (unsigned __int128)30 << 62);

    struct { unsigned char narrow, next; long wide; } counts = {255, 0, 0xffffffff};
    __asm__("inc%z0 %0; inc%z1 %1" : "+m"(counts.narrow), "+m"(counts.wide));
    assert(counts.narrow == 0 && counts.next == 0 && counts.wide == 1l << 32);
}
