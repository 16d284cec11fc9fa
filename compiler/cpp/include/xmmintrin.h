/* SSE, without the intrinsics that work in MMX registers.
   An operation that C can express is written in C, so that the optimiser understands it. */
#ifndef _XMMINTRIN_H_INCLUDED
#define _XMMINTRIN_H_INCLUDED

#if __STDC_HOSTED__
#include <mm_malloc.h>
#endif

typedef int __m64 __attribute__((__vector_size__(8), __may_alias__));
typedef float __m128 __attribute__((__vector_size__(16), __may_alias__));
typedef float __m128_u __attribute__((__vector_size__(16), __may_alias__, __aligned__(1)));
typedef float __v4sf __attribute__((__vector_size__(16)));
typedef int __v4si __attribute__((__vector_size__(16)));
typedef unsigned __v4su __attribute__((__vector_size__(16)));

#define __INTRINSIC extern __inline __attribute__((__gnu_inline__, __always_inline__, __artificial__))

/* Operands, in AT&T's order and in Intel's. */
#define __TWO_OPERANDS " {%1, %0|%0, %1}"
#define __THREE_OPERANDS " {%2, %1, %0|%0, %1, %2}"

/* Each of these defines an intrinsic. */
#define __BY_OPERATOR(name, type, lanes, operator) \
    __INTRINSIC type name(type __a, type __b) { return (type)((lanes)__a operator (lanes)__b); }
#define __BINARY(name, type, mnemonic) \
    __INTRINSIC type name(type __a, type __b) { \
        __asm__(mnemonic __TWO_OPERANDS : "+x"(__a) : "x"(__b)); \
        return __a; \
    }
#define __UNARY(name, to, constraint, from, mnemonic) \
    __INTRINSIC to name(from __a) { \
        to __result; \
        __asm__(mnemonic __TWO_OPERANDS : constraint(__result) : "x"(__a)); \
        return __result; \
    }
#define __LOW_LANE_TEST(name, type, suffix, operator) \
    __INTRINSIC int _mm_comi##name##_s##suffix(type __a, type __b) { return __a[0] operator __b[0]; } \
    __INTRINSIC int _mm_ucomi##name##_s##suffix(type __a, type __b) { return __a[0] operator __b[0]; }
#define __PACKED_AND_LOW(name, type, suffix) \
    __BINARY(_mm_##name##_p##suffix, type, #name "p" #suffix) \
    __BINARY(_mm_##name##_s##suffix, type, #name "s" #suffix)
#define __SWAPPED(name, opposite, type, suffix) \
    __INTRINSIC type _mm_##name##_p##suffix(type __a, type __b) { \
        return _mm_##opposite##_p##suffix(__b, __a); \
    } \
    __INTRINSIC type _mm_##name##_s##suffix(type __a, type __b) { \
        return _mm_move_s##suffix(__a, _mm_##opposite##_s##suffix(__b, __a)); \
    }
#define __ARITHMETIC(name, type, suffix, operator) \
    __BY_OPERATOR(_mm_##name##_p##suffix, type, type, operator) \
    __BINARY(_mm_##name##_s##suffix, type, #name "s" #suffix)

/* What single and double precision have in common. */
#define __FLOATING_INTRINSICS(type, lane, suffix) \
    __ARITHMETIC(add, type, suffix, +) \
    __ARITHMETIC(sub, type, suffix, -) \
    __ARITHMETIC(mul, type, suffix, *) \
    __ARITHMETIC(div, type, suffix, /) \
    __PACKED_AND_LOW(min, type, suffix) \
    __PACKED_AND_LOW(max, type, suffix) \
    __UNARY(_mm_sqrt_p##suffix, type, "=x", type, "sqrtp" #suffix) \
    __BY_OPERATOR(_mm_and_p##suffix, type, __v4su, &) \
    __BY_OPERATOR(_mm_or_p##suffix, type, __v4su, |) \
    __BY_OPERATOR(_mm_xor_p##suffix, type, __v4su, ^) \
    __BINARY(_mm_andnot_p##suffix, type, "andnp" #suffix) \
    __BINARY(_mm_move_s##suffix, type, "movs" #suffix) \
    __BINARY(_mm_unpacklo_p##suffix, type, "unpcklp" #suffix) \
    __BINARY(_mm_unpackhi_p##suffix, type, "unpckhp" #suffix) \
    __PACKED_AND_LOW(cmpeq, type, suffix) \
    __PACKED_AND_LOW(cmplt, type, suffix) \
    __PACKED_AND_LOW(cmple, type, suffix) \
    __PACKED_AND_LOW(cmpneq, type, suffix) \
    __PACKED_AND_LOW(cmpnlt, type, suffix) \
    __PACKED_AND_LOW(cmpnle, type, suffix) \
    __PACKED_AND_LOW(cmpord, type, suffix) \
    __PACKED_AND_LOW(cmpunord, type, suffix) \
    __SWAPPED(cmpgt, cmplt, type, suffix) \
    __SWAPPED(cmpge, cmple, type, suffix) \
    __SWAPPED(cmpngt, cmpnlt, type, suffix) \
    __SWAPPED(cmpnge, cmpnle, type, suffix) \
    __LOW_LANE_TEST(eq, type, suffix, ==) \
    __LOW_LANE_TEST(neq, type, suffix, !=) \
    __LOW_LANE_TEST(lt, type, suffix, <) \
    __LOW_LANE_TEST(le, type, suffix, <=) \
    __LOW_LANE_TEST(gt, type, suffix, >) \
    __LOW_LANE_TEST(ge, type, suffix, >=) \
    __UNARY(_mm_movemask_p##suffix, int, "=r", type, "movmskp" #suffix) \
    __UNARY(_mm_cvts##suffix##_si32, int, "=r", type, "cvts" #suffix "2si") \
    __UNARY(_mm_cvts##suffix##_si64, long long, "=r", type, "cvts" #suffix "2si") \
    __UNARY(_mm_cvtts##suffix##_si32, int, "=r", type, "cvtts" #suffix "2si") \
    __UNARY(_mm_cvtts##suffix##_si64, long long, "=r", type, "cvtts" #suffix "2si") \
    __INTRINSIC type _mm_setzero_p##suffix(void) { return (type){0}; } \
    __INTRINSIC type _mm_undefined_p##suffix(void) { return (type){0}; } \
    __INTRINSIC type _mm_set_s##suffix(lane __value) { return (type){__value}; } \
    __INTRINSIC type _mm_cvtsi32_s##suffix(type __a, int __value) { \
        return _mm_move_s##suffix(__a, (type){(lane)__value}); \
    } \
    __INTRINSIC type _mm_cvtsi64_s##suffix(type __a, long long __value) { \
        return _mm_move_s##suffix(__a, (type){(lane)__value}); \
    } \
    __INTRINSIC type _mm_load_s##suffix(const lane *__from) { return (type){*__from}; } \
    __INTRINSIC type _mm_load_p##suffix(const lane *__from) { return *(const type *)__from; } \
    __INTRINSIC type _mm_loadu_p##suffix(const lane *__from) { return *(const type##_u *)__from; } \
    __INTRINSIC void _mm_store_s##suffix(lane *__to, type __a) { *__to = __a[0]; } \
    __INTRINSIC void _mm_store_p##suffix(lane *__to, type __a) { *(type *)__to = __a; } \
    __INTRINSIC void _mm_storeu_p##suffix(lane *__to, type __a) { *(type##_u *)__to = __a; } \
    __INTRINSIC void _mm_stream_p##suffix(lane *__to, type __a) { \
        __asm__ __volatile__("movntp" #suffix __TWO_OPERANDS : "=m"(*(type *)__to) : "x"(__a)); \
    }

/* An instruction's immediate must be a constant even at -O0, so its intrinsic is a macro. */
#define __WITH_IMMEDIATE(mnemonic, type, a, constraint, b, immediate) __extension__({ \
    type __vector = (a); \
    __asm__(mnemonic __THREE_OPERANDS : "+x"(__vector) : constraint(b), "i"((immediate) & 255)); \
    __vector; })

__FLOATING_INTRINSICS(__m128, float, s)

__UNARY(_mm_rcp_ps, __m128, "=x", __m128, "rcpps")
__UNARY(_mm_rsqrt_ps, __m128, "=x", __m128, "rsqrtps")
__BINARY(_mm_movehl_ps, __m128, "movhlps")
__BINARY(_mm_movelh_ps, __m128, "movlhps")

__INTRINSIC __m128 _mm_sqrt_ss(__m128 __a) { __asm__("sqrtss %0, %0" : "+x"(__a)); return __a; }
__INTRINSIC __m128 _mm_rcp_ss(__m128 __a) { __asm__("rcpss %0, %0" : "+x"(__a)); return __a; }
__INTRINSIC __m128 _mm_rsqrt_ss(__m128 __a) { __asm__("rsqrtss %0, %0" : "+x"(__a)); return __a; }
__INTRINSIC float _mm_cvtss_f32(__m128 __a) { return __a[0]; }

#define _MM_SHUFFLE(d, c, b, a) ((d) << 6 | (c) << 4 | (b) << 2 | (a))
#define _mm_shuffle_ps(a, b, lanes) __WITH_IMMEDIATE("shufps", __m128, a, "x", (__m128)(b), lanes)

#define _MM_TRANSPOSE4_PS(a, b, c, d) do { \
    __m128 __low_ab = _mm_unpacklo_ps(a, b), __low_cd = _mm_unpacklo_ps(c, d); \
    __m128 __high_ab = _mm_unpackhi_ps(a, b), __high_cd = _mm_unpackhi_ps(c, d); \
    (a) = _mm_movelh_ps(__low_ab, __low_cd); \
    (b) = _mm_movehl_ps(__low_cd, __low_ab); \
    (c) = _mm_movelh_ps(__high_ab, __high_cd); \
    (d) = _mm_movehl_ps(__high_cd, __high_ab); \
} while (0)

__INTRINSIC __m128 _mm_setr_ps(float __a, float __b, float __c, float __d) {
    return (__m128){__a, __b, __c, __d};
}
__INTRINSIC __m128 _mm_set_ps(float __d, float __c, float __b, float __a) {
    return (__m128){__a, __b, __c, __d};
}
__INTRINSIC __m128 _mm_set1_ps(float __a) { return (__m128){__a, __a, __a, __a}; }
__INTRINSIC __m128 _mm_load1_ps(const float *__from) { return _mm_set1_ps(*__from); }
__INTRINSIC __m128 _mm_loadr_ps(const float *__from) {
    return _mm_set_ps(__from[0], __from[1], __from[2], __from[3]);
}
__INTRINSIC void _mm_store1_ps(float *__to, __m128 __a) { _mm_storeu_ps(__to, _mm_set1_ps(__a[0])); }
__INTRINSIC void _mm_storer_ps(float *__to, __m128 __a) {
    _mm_store_ps(__to, _mm_shuffle_ps(__a, __a, _MM_SHUFFLE(0, 1, 2, 3)));
}
__INTRINSIC __m128 _mm_loadl_pi(__m128 __a, const __m64 *__from) {
    __asm__("movlps" __TWO_OPERANDS : "+x"(__a) : "m"(*__from));
    return __a;
}
__INTRINSIC __m128 _mm_loadh_pi(__m128 __a, const __m64 *__from) {
    __asm__("movhps" __TWO_OPERANDS : "+x"(__a) : "m"(*__from));
    return __a;
}
__INTRINSIC void _mm_storel_pi(__m64 *__to, __m128 __a) {
    __asm__("movlps" __TWO_OPERANDS : "=m"(*__to) : "x"(__a));
}
__INTRINSIC void _mm_storeh_pi(__m64 *__to, __m128 __a) {
    __asm__("movhps" __TWO_OPERANDS : "=m"(*__to) : "x"(__a));
}

#define _mm_set_ps1 _mm_set1_ps
#define _mm_load_ps1 _mm_load1_ps
#define _mm_store_ps1 _mm_store1_ps
#define _mm_cvt_si2ss _mm_cvtsi32_ss
#define _mm_cvt_ss2si _mm_cvtss_si32
#define _mm_cvtt_ss2si _mm_cvttss_si32
#define _mm_cvtsi64x_ss _mm_cvtsi64_ss
#define _mm_cvtss_si64x _mm_cvtss_si64
#define _mm_cvttss_si64x _mm_cvttss_si64

enum _mm_hint { _MM_HINT_NTA, _MM_HINT_T2, _MM_HINT_T1, _MM_HINT_T0, _MM_HINT_ET1 = 6, _MM_HINT_ET0 };
#define _mm_prefetch(address, hint) __builtin_prefetch((address), (hint) >> 2, (hint) & 3)

__INTRINSIC void _mm_sfence(void) { __asm__ __volatile__("sfence" : : : "memory"); }
__INTRINSIC void _mm_pause(void) { __asm__ __volatile__("pause" : : : "memory"); }

__INTRINSIC unsigned _mm_getcsr(void) {
    unsigned __csr;
    __asm__ __volatile__("stmxcsr %0" : "=m"(__csr));
    return __csr;
}
__INTRINSIC void _mm_setcsr(unsigned __csr) { __asm__ __volatile__("ldmxcsr %0" : : "m"(__csr)); }

#define _MM_EXCEPT_INVALID 0x0001
#define _MM_EXCEPT_DENORM 0x0002
#define _MM_EXCEPT_DIV_ZERO 0x0004
#define _MM_EXCEPT_OVERFLOW 0x0008
#define _MM_EXCEPT_UNDERFLOW 0x0010
#define _MM_EXCEPT_INEXACT 0x0020
#define _MM_EXCEPT_MASK 0x003f
#define _MM_MASK_INVALID 0x0080
#define _MM_MASK_DENORM 0x0100
#define _MM_MASK_DIV_ZERO 0x0200
#define _MM_MASK_OVERFLOW 0x0400
#define _MM_MASK_UNDERFLOW 0x0800
#define _MM_MASK_INEXACT 0x1000
#define _MM_MASK_MASK 0x1f80
#define _MM_ROUND_NEAREST 0x0000
#define _MM_ROUND_DOWN 0x2000
#define _MM_ROUND_UP 0x4000
#define _MM_ROUND_TOWARD_ZERO 0x6000
#define _MM_ROUND_MASK 0x6000
#define _MM_FLUSH_ZERO_OFF 0x0000
#define _MM_FLUSH_ZERO_ON 0x8000
#define _MM_FLUSH_ZERO_MASK 0x8000

#define _MM_GET_EXCEPTION_STATE() (_mm_getcsr() & _MM_EXCEPT_MASK)
#define _MM_SET_EXCEPTION_STATE(bits) _mm_setcsr((_mm_getcsr() & ~_MM_EXCEPT_MASK) | (bits))
#define _MM_GET_EXCEPTION_MASK() (_mm_getcsr() & _MM_MASK_MASK)
#define _MM_SET_EXCEPTION_MASK(bits) _mm_setcsr((_mm_getcsr() & ~_MM_MASK_MASK) | (bits))
#define _MM_GET_ROUNDING_MODE() (_mm_getcsr() & _MM_ROUND_MASK)
#define _MM_SET_ROUNDING_MODE(bits) _mm_setcsr((_mm_getcsr() & ~_MM_ROUND_MASK) | (bits))
#define _MM_GET_FLUSH_ZERO_MODE() (_mm_getcsr() & _MM_FLUSH_ZERO_MASK)
#define _MM_SET_FLUSH_ZERO_MODE(bits) _mm_setcsr((_mm_getcsr() & ~_MM_FLUSH_ZERO_MASK) | (bits))

/* As with gcc, this header brings in SSE2 too. */
#include <emmintrin.h>

#endif
