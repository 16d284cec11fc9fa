// Bit-fields keep their neighbours, even where packing spreads one over nine bytes.
#include <assert.h>

struct __attribute__((packed)) Tight { unsigned a : 3; long b : 63; int c : 11; _Bool d : 1; };
struct Loose { char before; int small : 5; unsigned wide : 19; char after; };
struct Tight tight = {5, -2, -1000, 1};

int main(void) {
    assert(tight.a == 5 && tight.b == -2 && tight.c == -1000 && tight.d);
    tight.b = 0x2123456789abcdef;
    assert(tight.a == 5 && tight.b == 0x2123456789abcdef && tight.c == -1000);
    assert((tight.a += 4) == 1 && tight.c-- == -1000 && tight.c == -1001);
    struct Loose loose = {1, 15, 0x7ffff, 2};
    assert(++loose.small == -16 && (loose.wide = -2) == 0x7fffe);
    assert(loose.before == 1 && loose.after == 2);
}
