// Operations that gimplify spells out: checked arithmetic, complex numbers and odd vectors.
#include <assert.h>
#include <limits.h>

typedef short Four __attribute__((vector_size(8)));
typedef int Lanes __attribute__((vector_size(16)));
volatile long zero;

int main(void) {
    unsigned char byte; int word; unsigned long wide; __int128 huge;
    assert(__builtin_add_overflow(200 + zero, 56, &byte) && byte == 0);
    assert(!__builtin_sub_overflow(zero + 1ul, 2ul, &word) && word == -1);
    assert(__builtin_mul_overflow(zero - 1, 1u, &wide) && wide == ULONG_MAX);
    assert(!__builtin_mul_overflow(INT_MIN + (int)zero, 1, &word) && word == INT_MIN);
    assert(__builtin_mul_overflow(ULONG_MAX + zero, ULONG_MAX, &huge));
    assert(!__builtin_mul_overflow((__int128)(zero - 1) << 126, 2, &huge) && huge < 0);

    _Complex double z = __builtin_complex(3.0 + zero, 4.0);
    assert(z * ~z == 25 && __imag__(z / 2) == 2 && __real__(1 - z) == -2 && z / z == 1);

    Four four = {1, -2, 3, -4};
    four = (four * four + 1) >> 1;
    assert(four[1] == 2 && four[3] == 8 && (four > 2)[2] == -1);
    Lanes lanes = {10, 20, 30, 40};
    lanes = __builtin_shuffle(lanes / 10, lanes << 1, (Lanes){7, 0, 13, 2});
    assert(lanes[0] == 80 && lanes[1] == 1 && lanes[2] == 40 && lanes[3] == 3);

    struct { char bytes[24]; } items[9], *first = items + zero;
    assert(first - &items[7] == -7);
    switch (0x80000001u + (unsigned)zero) {
    case 0x7ffffff0u ... 0x80000010u: return 0;
    }
    return 1;
}
