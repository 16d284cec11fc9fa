/* All the intrinsics that Gimlet has: SSE, SSE2, and those for the general registers. */
#ifndef _IMMINTRIN_H_INCLUDED
#define _IMMINTRIN_H_INCLUDED

#include <emmintrin.h>

__INTRINSIC unsigned long long __rdtsc(void) {
    unsigned __low, __high;
    __asm__ __volatile__("rdtsc" : "=a"(__low), "=d"(__high));
    return (unsigned long long)__high << 32 | __low;
}

__INTRINSIC unsigned long long __rdtscp(unsigned *__processor) {
    unsigned __low, __high;
    __asm__ __volatile__("rdtscp" : "=a"(__low), "=d"(__high), "=c"(*__processor));
    return (unsigned long long)__high << 32 | __low;
}

__INTRINSIC int _bit_scan_forward(int __value) { return __builtin_ctz(__value); }
__INTRINSIC int _bit_scan_reverse(int __value) { return 31 - __builtin_clz(__value); }
__INTRINSIC int _bswap(int __value) { return __builtin_bswap32(__value); }
__INTRINSIC long long _bswap64(long long __value) { return __builtin_bswap64(__value); }
__INTRINSIC int _popcnt32(unsigned __value) { return __builtin_popcount(__value); }
__INTRINSIC long long _popcnt64(unsigned long long __value) { return __builtin_popcountll(__value); }

#define __ROTATIONS(left, right, type, mask) \
    __INTRINSIC type left(type __value, int __count) { \
        return __value << (__count & mask) | __value >> (-__count & mask); \
    } \
    __INTRINSIC type right(type __value, int __count) { \
        return __value >> (__count & mask) | __value << (-__count & mask); \
    }
__ROTATIONS(__rolb, __rorb, unsigned char, 7)
__ROTATIONS(__rolw, __rorw, unsigned short, 15)
__ROTATIONS(__rold, __rord, unsigned, 31)
__ROTATIONS(__rolq, __rorq, unsigned long long, 63)

#define __WITH_CARRY(name, type, checked) \
    __INTRINSIC unsigned char name(unsigned char __carry, type __a, type __b, type *__result) { \
        unsigned char __first = checked(__a, __b, &__a); \
        return __first | checked(__a, (type)(__carry != 0), __result); \
    }
__WITH_CARRY(_addcarry_u32, unsigned, __builtin_add_overflow)
__WITH_CARRY(_addcarry_u64, unsigned long long, __builtin_add_overflow)
__WITH_CARRY(_subborrow_u32, unsigned, __builtin_sub_overflow)
__WITH_CARRY(_subborrow_u64, unsigned long long, __builtin_sub_overflow)

#define _rdtsc() __rdtsc()
#define _rotwl(value, count) __rolw(value, count)
#define _rotwr(value, count) __rorw(value, count)
#define _rotl(value, count) __rold(value, count)
#define _rotr(value, count) __rord(value, count)
#define _lrotl(value, count) __rolq(value, count)
#define _lrotr(value, count) __rorq(value, count)

#endif
