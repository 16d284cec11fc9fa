/* SSE2, without the intrinsics that work in MMX registers. */
#ifndef _EMMINTRIN_H_INCLUDED
#define _EMMINTRIN_H_INCLUDED

#include <xmmintrin.h>

typedef double __m128d __attribute__((__vector_size__(16), __may_alias__));
typedef double __m128d_u __attribute__((__vector_size__(16), __may_alias__, __aligned__(1)));
typedef long long __m128i __attribute__((__vector_size__(16), __may_alias__));
typedef long long __m128i_u __attribute__((__vector_size__(16), __may_alias__, __aligned__(1)));
typedef double __v2df __attribute__((__vector_size__(16)));
typedef long long __v2di __attribute__((__vector_size__(16)));
typedef unsigned long long __v2du __attribute__((__vector_size__(16)));
typedef short __v8hi __attribute__((__vector_size__(16)));
typedef unsigned short __v8hu __attribute__((__vector_size__(16)));
typedef char __v16qi __attribute__((__vector_size__(16)));
typedef signed char __v16qs __attribute__((__vector_size__(16)));
typedef unsigned char __v16qu __attribute__((__vector_size__(16)));

__FLOATING_INTRINSICS(__m128d, double, d)

__BINARY(_mm_sqrt_sd, __m128d, "sqrtsd")
__INTRINSIC double _mm_cvtsd_f64(__m128d __a) { return __a[0]; }
__INTRINSIC __m128d _mm_setr_pd(double __a, double __b) { return (__m128d){__a, __b}; }
__INTRINSIC __m128d _mm_set_pd(double __b, double __a) { return (__m128d){__a, __b}; }
__INTRINSIC __m128d _mm_set1_pd(double __a) { return (__m128d){__a, __a}; }
__INTRINSIC __m128d _mm_load1_pd(const double *__from) { return _mm_set1_pd(*__from); }
__INTRINSIC __m128d _mm_loadr_pd(const double *__from) { return (__m128d){__from[1], __from[0]}; }
__INTRINSIC __m128d _mm_loadl_pd(__m128d __a, const double *__from) { return (__m128d){*__from, __a[1]}; }
__INTRINSIC __m128d _mm_loadh_pd(__m128d __a, const double *__from) { return (__m128d){__a[0], *__from}; }
__INTRINSIC void _mm_storel_pd(double *__to, __m128d __a) { *__to = __a[0]; }
__INTRINSIC void _mm_storeh_pd(double *__to, __m128d __a) { *__to = __a[1]; }
__INTRINSIC void _mm_store1_pd(double *__to, __m128d __a) { _mm_store_pd(__to, _mm_set1_pd(__a[0])); }
__INTRINSIC void _mm_storer_pd(double *__to, __m128d __a) { _mm_store_pd(__to, _mm_set_pd(__a[0], __a[1])); }

#define _MM_SHUFFLE2(b, a) ((b) << 1 | (a))
#define _mm_shuffle_pd(a, b, lanes) __WITH_IMMEDIATE("shufpd", __m128d, a, "x", (__m128d)(b), lanes)

/* Conversions. */
__INTRINSIC __m128d _mm_castps_pd(__m128 __a) { return (__m128d)__a; }
__INTRINSIC __m128i _mm_castps_si128(__m128 __a) { return (__m128i)__a; }
__INTRINSIC __m128 _mm_castpd_ps(__m128d __a) { return (__m128)__a; }
__INTRINSIC __m128i _mm_castpd_si128(__m128d __a) { return (__m128i)__a; }
__INTRINSIC __m128 _mm_castsi128_ps(__m128i __a) { return (__m128)__a; }
__INTRINSIC __m128d _mm_castsi128_pd(__m128i __a) { return (__m128d)__a; }
__UNARY(_mm_cvtepi32_ps, __m128, "=x", __m128i, "cvtdq2ps")
__UNARY(_mm_cvtepi32_pd, __m128d, "=x", __m128i, "cvtdq2pd")
__UNARY(_mm_cvtps_epi32, __m128i, "=x", __m128, "cvtps2dq")
__UNARY(_mm_cvttps_epi32, __m128i, "=x", __m128, "cvttps2dq")
__UNARY(_mm_cvtpd_epi32, __m128i, "=x", __m128d, "cvtpd2dq")
__UNARY(_mm_cvttpd_epi32, __m128i, "=x", __m128d, "cvttpd2dq")
__UNARY(_mm_cvtps_pd, __m128d, "=x", __m128, "cvtps2pd")
__UNARY(_mm_cvtpd_ps, __m128, "=x", __m128d, "cvtpd2ps")
__INTRINSIC __m128 _mm_cvtsd_ss(__m128 __a, __m128d __b) { return _mm_move_ss(__a, (__m128){(float)__b[0]}); }
__INTRINSIC __m128d _mm_cvtss_sd(__m128d __a, __m128 __b) { return (__m128d){__b[0], __a[1]}; }
__INTRINSIC int _mm_cvtsi128_si32(__m128i __a) { return ((__v4si)__a)[0]; }
__INTRINSIC long long _mm_cvtsi128_si64(__m128i __a) { return __a[0]; }
__INTRINSIC __m128i _mm_cvtsi32_si128(int __value) { return (__m128i)(__v4si){__value}; }
__INTRINSIC __m128i _mm_cvtsi64_si128(long long __value) { return (__m128i){__value}; }
__INTRINSIC __m128i _mm_move_epi64(__m128i __a) { return (__m128i){__a[0]}; }
__INTRINSIC __m64 _mm_movepi64_pi64(__m128i __a) { return (__m64)__a[0]; }
__INTRINSIC __m128i _mm_movpi64_epi64(__m64 __a) { return (__m128i){(long long)__a}; }

/* Integer arithmetic. */
__BY_OPERATOR(_mm_add_epi8, __m128i, __v16qu, +)
__BY_OPERATOR(_mm_add_epi16, __m128i, __v8hu, +)
__BY_OPERATOR(_mm_add_epi32, __m128i, __v4su, +)
__BY_OPERATOR(_mm_add_epi64, __m128i, __v2du, +)
__BY_OPERATOR(_mm_sub_epi8, __m128i, __v16qu, -)
__BY_OPERATOR(_mm_sub_epi16, __m128i, __v8hu, -)
__BY_OPERATOR(_mm_sub_epi32, __m128i, __v4su, -)
__BY_OPERATOR(_mm_sub_epi64, __m128i, __v2du, -)
__BY_OPERATOR(_mm_mullo_epi16, __m128i, __v8hu, *)
__BY_OPERATOR(_mm_and_si128, __m128i, __v2du, &)
__BY_OPERATOR(_mm_or_si128, __m128i, __v2du, |)
__BY_OPERATOR(_mm_xor_si128, __m128i, __v2du, ^)
__BY_OPERATOR(_mm_cmpeq_epi8, __m128i, __v16qs, ==)
__BY_OPERATOR(_mm_cmpeq_epi16, __m128i, __v8hi, ==)
__BY_OPERATOR(_mm_cmpeq_epi32, __m128i, __v4si, ==)
__BY_OPERATOR(_mm_cmpgt_epi8, __m128i, __v16qs, >)
__BY_OPERATOR(_mm_cmpgt_epi16, __m128i, __v8hi, >)
__BY_OPERATOR(_mm_cmpgt_epi32, __m128i, __v4si, >)
__BY_OPERATOR(_mm_cmplt_epi8, __m128i, __v16qs, <)
__BY_OPERATOR(_mm_cmplt_epi16, __m128i, __v8hi, <)
__BY_OPERATOR(_mm_cmplt_epi32, __m128i, __v4si, <)
__BINARY(_mm_andnot_si128, __m128i, "pandn")
__BINARY(_mm_adds_epi8, __m128i, "paddsb")
__BINARY(_mm_adds_epu8, __m128i, "paddusb")
__BINARY(_mm_adds_epi16, __m128i, "paddsw")
__BINARY(_mm_adds_epu16, __m128i, "paddusw")
__BINARY(_mm_subs_epi8, __m128i, "psubsb")
__BINARY(_mm_subs_epu8, __m128i, "psubusb")
__BINARY(_mm_subs_epi16, __m128i, "psubsw")
__BINARY(_mm_subs_epu16, __m128i, "psubusw")
__BINARY(_mm_avg_epu8, __m128i, "pavgb")
__BINARY(_mm_avg_epu16, __m128i, "pavgw")
__BINARY(_mm_madd_epi16, __m128i, "pmaddwd")
__BINARY(_mm_max_epi16, __m128i, "pmaxsw")
__BINARY(_mm_max_epu8, __m128i, "pmaxub")
__BINARY(_mm_min_epi16, __m128i, "pminsw")
__BINARY(_mm_min_epu8, __m128i, "pminub")
__BINARY(_mm_mulhi_epi16, __m128i, "pmulhw")
__BINARY(_mm_mulhi_epu16, __m128i, "pmulhuw")
__BINARY(_mm_mul_epu32, __m128i, "pmuludq")
__BINARY(_mm_sad_epu8, __m128i, "psadbw")

/* Shifts. A count past a lane's width empties the lane, or fills it with its sign. */
#define __SHIFT(kind, width, lanes, operator, too_far, mnemonic) \
    __BINARY(_mm_##kind##_epi##width, __m128i, mnemonic) \
    __INTRINSIC __m128i _mm_##kind##i_epi##width(__m128i __a, int __count) { \
        return (__m128i)((unsigned)__count < width ? (lanes)__a operator __count : too_far); \
    }
__SHIFT(sll, 16, __v8hu, <<, (__v8hu){0}, "psllw")
__SHIFT(sll, 32, __v4su, <<, (__v4su){0}, "pslld")
__SHIFT(sll, 64, __v2du, <<, (__v2du){0}, "psllq")
__SHIFT(srl, 16, __v8hu, >>, (__v8hu){0}, "psrlw")
__SHIFT(srl, 32, __v4su, >>, (__v4su){0}, "psrld")
__SHIFT(srl, 64, __v2du, >>, (__v2du){0}, "psrlq")
__SHIFT(sra, 16, __v8hi, >>, (__v8hi)__a >> 15, "psraw")
__SHIFT(sra, 32, __v4si, >>, (__v4si)__a >> 31, "psrad")

#define __SHIFT_BYTES(mnemonic, a, count) __extension__({ \
    __m128i __vector = (a); \
    __asm__(mnemonic __TWO_OPERANDS : "+x"(__vector) : "i"((count) & 255)); \
    __vector; })
#define _mm_slli_si128(a, count) __SHIFT_BYTES("pslldq", a, count)
#define _mm_srli_si128(a, count) __SHIFT_BYTES("psrldq", a, count)

/* Moving lanes. */
__BINARY(_mm_packs_epi16, __m128i, "packsswb")
__BINARY(_mm_packs_epi32, __m128i, "packssdw")
__BINARY(_mm_packus_epi16, __m128i, "packuswb")
__BINARY(_mm_unpacklo_epi8, __m128i, "punpcklbw")
__BINARY(_mm_unpacklo_epi16, __m128i, "punpcklwd")
__BINARY(_mm_unpacklo_epi32, __m128i, "punpckldq")
__BINARY(_mm_unpacklo_epi64, __m128i, "punpcklqdq")
__BINARY(_mm_unpackhi_epi8, __m128i, "punpckhbw")
__BINARY(_mm_unpackhi_epi16, __m128i, "punpckhwd")
__BINARY(_mm_unpackhi_epi32, __m128i, "punpckhdq")
__BINARY(_mm_unpackhi_epi64, __m128i, "punpckhqdq")
__UNARY(_mm_movemask_epi8, int, "=r", __m128i, "pmovmskb")

#define __SHUFFLE(mnemonic, a, lanes) __extension__({ \
    __m128i __shuffled; \
    __asm__(mnemonic __THREE_OPERANDS : "=x"(__shuffled) : "x"((__m128i)(a)), "i"((lanes) & 255)); \
    __shuffled; })
#define _mm_shuffle_epi32(a, lanes) __SHUFFLE("pshufd", a, lanes)
#define _mm_shufflelo_epi16(a, lanes) __SHUFFLE("pshuflw", a, lanes)
#define _mm_shufflehi_epi16(a, lanes) __SHUFFLE("pshufhw", a, lanes)
#define _mm_extract_epi16(a, lane) ((int)((__v8hu)(__m128i)(a))[(lane) & 7])
#define _mm_insert_epi16(a, value, lane) __WITH_IMMEDIATE("pinsrw", __m128i, a, "r", (int)(value), lane)

/* Making integer vectors. */
__INTRINSIC __m128i _mm_setzero_si128(void) { return (__m128i){0}; }
__INTRINSIC __m128i _mm_undefined_si128(void) { return (__m128i){0}; }
__INTRINSIC __m128i _mm_set_epi8(char __p, char __o, char __n, char __m, char __l, char __k,
        char __j, char __i, char __h, char __g, char __f, char __e, char __d, char __c, char __b,
        char __a) {
    return (__m128i)(__v16qi){__a, __b, __c, __d, __e, __f, __g, __h, __i, __j, __k, __l, __m, __n,
        __o, __p};
}
__INTRINSIC __m128i _mm_setr_epi8(char __a, char __b, char __c, char __d, char __e, char __f,
        char __g, char __h, char __i, char __j, char __k, char __l, char __m, char __n, char __o,
        char __p) {
    return (__m128i)(__v16qi){__a, __b, __c, __d, __e, __f, __g, __h, __i, __j, __k, __l, __m, __n,
        __o, __p};
}
__INTRINSIC __m128i _mm_set1_epi8(char __a) { return (__m128i)((__v16qi){0} + __a); }
__INTRINSIC __m128i _mm_set_epi16(short __h, short __g, short __f, short __e, short __d, short __c,
        short __b, short __a) {
    return (__m128i)(__v8hi){__a, __b, __c, __d, __e, __f, __g, __h};
}
__INTRINSIC __m128i _mm_setr_epi16(short __a, short __b, short __c, short __d, short __e, short __f,
        short __g, short __h) {
    return (__m128i)(__v8hi){__a, __b, __c, __d, __e, __f, __g, __h};
}
__INTRINSIC __m128i _mm_set1_epi16(short __a) { return (__m128i)((__v8hi){0} + __a); }
__INTRINSIC __m128i _mm_set_epi32(int __d, int __c, int __b, int __a) {
    return (__m128i)(__v4si){__a, __b, __c, __d};
}
__INTRINSIC __m128i _mm_setr_epi32(int __a, int __b, int __c, int __d) {
    return (__m128i)(__v4si){__a, __b, __c, __d};
}
__INTRINSIC __m128i _mm_set1_epi32(int __a) { return (__m128i)((__v4si){0} + __a); }
__INTRINSIC __m128i _mm_set_epi64x(long long __b, long long __a) {
    return (__m128i)(__v2di){__a, __b};
}
__INTRINSIC __m128i _mm_set1_epi64x(long long __a) { return (__m128i)((__v2di){0} + __a); }
__INTRINSIC __m128i _mm_set_epi64(__m64 __b, __m64 __a) { return (__m128i){(long long)__a, (long long)__b}; }
__INTRINSIC __m128i _mm_setr_epi64(__m64 __a, __m64 __b) { return _mm_set_epi64(__b, __a); }
__INTRINSIC __m128i _mm_set1_epi64(__m64 __a) { return _mm_set_epi64(__a, __a); }

/* Memory. */
#define __PARTIAL_ACCESS(width, lane, lanes) \
    typedef lane __unaligned##width __attribute__((__may_alias__, __aligned__(1))); \
    __INTRINSIC __m128i _mm_loadu_si##width(const void *__from) { \
        return (__m128i)(lanes){*(const __unaligned##width *)__from}; \
    } \
    __INTRINSIC void _mm_storeu_si##width(void *__to, __m128i __a) { \
        *(__unaligned##width *)__to = ((lanes)__a)[0]; \
    }
__PARTIAL_ACCESS(16, short, __v8hi)
__PARTIAL_ACCESS(32, int, __v4si)
__PARTIAL_ACCESS(64, long long, __v2di)
__INTRINSIC __m128i _mm_load_si128(const __m128i *__from) { return *__from; }
__INTRINSIC __m128i _mm_loadu_si128(const __m128i_u *__from) { return *__from; }
__INTRINSIC __m128i _mm_loadl_epi64(const __m128i_u *__from) { return _mm_loadu_si64(__from); }
__INTRINSIC void _mm_store_si128(__m128i *__to, __m128i __a) { *__to = __a; }
__INTRINSIC void _mm_storeu_si128(__m128i_u *__to, __m128i __a) { *__to = __a; }
__INTRINSIC void _mm_storel_epi64(__m128i_u *__to, __m128i __a) { _mm_storeu_si64(__to, __a); }
__INTRINSIC void _mm_stream_si128(__m128i *__to, __m128i __a) {
    __asm__ __volatile__("movntdq" __TWO_OPERANDS : "=m"(*__to) : "x"(__a));
}
__INTRINSIC void _mm_stream_si32(int *__to, int __value) {
    __asm__ __volatile__("movnti" __TWO_OPERANDS : "=m"(*__to) : "r"(__value));
}
__INTRINSIC void _mm_stream_si64(long long *__to, long long __value) {
    __asm__ __volatile__("movnti" __TWO_OPERANDS : "=m"(*__to) : "r"(__value));
}
__INTRINSIC void _mm_maskmoveu_si128(__m128i __a, __m128i __mask, char *__to) {
    __asm__ __volatile__("maskmovdqu" __TWO_OPERANDS : : "x"(__a), "x"(__mask), "D"(__to) : "memory");
}
__INTRINSIC void _mm_clflush(const void *__address) {
    __asm__ __volatile__("clflush %0" : : "m"(*(const char *)__address) : "memory");
}
__INTRINSIC void _mm_lfence(void) { __asm__ __volatile__("lfence" : : : "memory"); }
__INTRINSIC void _mm_mfence(void) { __asm__ __volatile__("mfence" : : : "memory"); }

#define _mm_bslli_si128 _mm_slli_si128
#define _mm_bsrli_si128 _mm_srli_si128
#define _mm_set_pd1 _mm_set1_pd
#define _mm_load_pd1 _mm_load1_pd
#define _mm_store_pd1 _mm_store1_pd
#define _mm_cvtsd_si64x _mm_cvtsd_si64
#define _mm_cvttsd_si64x _mm_cvttsd_si64
#define _mm_cvtsi64x_sd _mm_cvtsi64_sd
#define _mm_cvtsi64x_si128 _mm_cvtsi64_si128
#define _mm_cvtsi128_si64x _mm_cvtsi128_si64

#endif
