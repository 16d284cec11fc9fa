/* A global register variable keeps its value through calls, loops and register pressure. */
#define OPAQUE __attribute__((noipa))
#define CHECK(condition) ((condition) ? (void)0 : __builtin_abort())

register long *top __asm__("r15");
register unsigned char steps __asm__("rbx");
register double scale __asm__("xmm9");
register char *stack __asm__("rsp");

static OPAQUE void push(long value) { *top++ = value, steps++; }
static long pop(void) { return steps += 2, *--top; }
static OPAQUE double scaled(double x) { return x * scale; }

/* It would like every register that a call keeps. */
static OPAQUE long crowded(volatile long *p) {
    long a = p[0], b = p[1], c = p[2], d = p[3], e = p[4], f = p[5], g = p[6];
    for (int i = 0; i < 3; i++) push(a += b), push(c ^= d), e += f * g;
    return a + b + c + d + e + f + g;
}

static OPAQUE long skip_by_asm(void) {
    long seen;
    __asm__("addq $8, %0; movq %0, %1" : "+r"(top), "=r"(seen), "+r"(stack));
    __asm__("subq %%r15, %0; addq %1, %0" : "+r"(seen) : "r"(top));
    return seen;
}

int main(void) {
    long *outer_top = top, outer_rbx, values[16];
    __asm__ volatile("movq %%rbx, %0" : "=m"(outer_rbx));
    top = values, steps = 254, scale = 1.5;
    CHECK(crowded((long[]){1, 2, 3, 4, 5, 6, 7}) == 164 && top == values + 6 && steps == 4);
    CHECK(pop() == 7 && pop() == 7 && pop() == 3 && steps == 10);
    CHECK(skip_by_asm() == (long)(values + 4) && top == values + 4);
    scale *= 2;
    CHECK(scaled(2) == 6 && (unsigned long)((char *)values - stack) < 1024);
    top = outer_top;
    __asm__ volatile("movq %0, %%rbx" : : "m"(outer_rbx));
}
