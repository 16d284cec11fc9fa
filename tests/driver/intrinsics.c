/* Prints what each intrinsic makes of the same inputs, to be compared with gcc's build. */
#include <cpuid.h>
#include <stdio.h>
#include <string.h>
#include <x86intrin.h>

static void show(const char *name, const void *value, size_t size) {
    printf("%s ", name);
    for (size_t at = 0; at < size; at++)
        printf("%02x", ((const unsigned char *)value)[at]);
    putchar('\n');
}

#define SHOW(call) { __auto_type value = call; show(#call, &value, sizeof value); }
#define STORE(name, type, ...) { \
    union { __m128i aligned; type first; } to = {{-1, -1}}; \
    _mm_##name(&to.first, __VA_ARGS__); \
    show(#name, &to, sizeof to); }
#define ONE(name) SHOW(_mm_##name(a))
#define TWO(name) SHOW(_mm_##name(a, b))
#define BOTH(name, x) TWO(name##_p##x) TWO(name##_s##x)
#define TESTS(name, x) BOTH(cmp##name, x) TWO(comi##name##_s##x) TWO(ucomi##name##_s##x)
#define FLOATING(x, lane) \
    BOTH(add, x) BOTH(sub, x) BOTH(mul, x) BOTH(div, x) BOTH(min, x) BOTH(max, x) \
    TESTS(eq, x) TESTS(neq, x) TESTS(lt, x) TESTS(le, x) TESTS(gt, x) TESTS(ge, x) \
    BOTH(cmpnlt, x) BOTH(cmpnle, x) BOTH(cmpngt, x) BOTH(cmpnge, x) BOTH(cmpord, x) BOTH(cmpunord, x) \
    TWO(and_p##x) TWO(andnot_p##x) TWO(or_p##x) TWO(xor_p##x) TWO(move_s##x) \
    TWO(unpacklo_p##x) TWO(unpackhi_p##x) SHOW(_mm_shuffle_p##x(a, b, 1)) \
    ONE(sqrt_p##x) ONE(movemask_p##x) ONE(cvtp##x##_epi32) ONE(cvttp##x##_epi32) ONE(castp##x##_si128) \
    ONE(cvts##x##_si32) ONE(cvts##x##_si64) ONE(cvtts##x##_si32) ONE(cvtts##x##_si64) \
    SHOW(_mm_cvtsi32_s##x(a, -7)) SHOW(_mm_cvtsi64_s##x(a, 1LL << 40)) \
    SHOW(_mm_set1_p##x(b[1])) SHOW(_mm_set_s##x(b[1])) SHOW(_mm_setzero_p##x()) \
    SHOW(_mm_load_p##x((lane *)&b)) SHOW(_mm_loadu_p##x((lane *)&b)) SHOW(_mm_loadr_p##x((lane *)&b)) \
    SHOW(_mm_load1_p##x((lane *)&b)) SHOW(_mm_load_s##x((lane *)&b)) \
    STORE(store_p##x, lane, a) STORE(storeu_p##x, lane, a) STORE(storer_p##x, lane, a) \
    STORE(store1_p##x, lane, a) STORE(store_s##x, lane, a) STORE(stream_p##x, lane, a)

__attribute__((noinline)) static void singles(__m128 a, __m128 b) {
    FLOATING(s, float)
    ONE(sqrt_ss) ONE(rcp_ps) ONE(rcp_ss) ONE(rsqrt_ps) ONE(rsqrt_ss) ONE(cvtss_f32) ONE(cvtps_pd)
    TWO(movehl_ps) TWO(movelh_ps) SHOW(_mm_set_ps(1, 2, 3, a[0])) SHOW(_mm_setr_ps(1, 2, 3, a[0]))
    SHOW(_mm_loadl_pi(a, (__m64 *)&b)) SHOW(_mm_loadh_pi(a, (__m64 *)&b))
    STORE(storel_pi, __m64, a) STORE(storeh_pi, __m64, a)
    __m128 rows[4] = {a, b, a + a, b + b};
    _MM_TRANSPOSE4_PS(rows[0], rows[1], rows[2], rows[3]);
    show("transpose", rows, sizeof rows);
}

__attribute__((noinline)) static void doubles(__m128d a, __m128d b) {
    FLOATING(d, double)
    TWO(sqrt_sd) ONE(cvtsd_f64) ONE(cvtpd_ps) SHOW(_mm_set_pd(1, a[0])) SHOW(_mm_setr_pd(1, a[0]))
    SHOW(_mm_cvtsd_ss(_mm_set1_ps(1), a)) SHOW(_mm_cvtss_sd(a, _mm_set1_ps(1)))
    SHOW(_mm_loadl_pd(a, (double *)&b)) SHOW(_mm_loadh_pd(a, (double *)&b))
    STORE(storel_pd, double, a) STORE(storeh_pd, double, a)
}

#define NARROW(name) TWO(name##8) TWO(name##16)
#define SIGNED(name) NARROW(name##_epi) TWO(name##_epi32)
#define WIDTHS(name) SIGNED(name) TWO(name##_epi64)
#define SHIFT(kind, width) \
    SHOW(_mm_##kind##_epi##width(a, _mm_cvtsi32_si128(n))) SHOW(_mm_##kind##i_epi##width(a, n)) \
    SHOW(_mm_##kind##i_epi##width(a, 5))

__attribute__((noinline)) static void integers(__m128i a, __m128i b, int n) {
    WIDTHS(add) WIDTHS(sub) WIDTHS(unpacklo) WIDTHS(unpackhi) SIGNED(cmpeq) SIGNED(cmpgt) SIGNED(cmplt)
    NARROW(adds_epi) NARROW(adds_epu) NARROW(subs_epi) NARROW(subs_epu) NARROW(avg_epu)
    TWO(madd_epi16) TWO(mulhi_epi16) TWO(mulhi_epu16) TWO(mullo_epi16) TWO(mul_epu32) TWO(sad_epu8)
    TWO(max_epi16) TWO(max_epu8) TWO(min_epi16) TWO(min_epu8)
    TWO(packs_epi16) TWO(packs_epi32) TWO(packus_epi16)
    TWO(and_si128) TWO(andnot_si128) TWO(or_si128) TWO(xor_si128)
    SHIFT(sll, 16) SHIFT(sll, 32) SHIFT(sll, 64) SHIFT(srl, 16) SHIFT(srl, 32) SHIFT(srl, 64)
    SHIFT(sra, 16) SHIFT(sra, 32) SHOW(_mm_slli_si128(_mm_srli_si128(a, 3), 5))
    SHOW(_mm_shuffle_epi32(_mm_shufflelo_epi16(_mm_shufflehi_epi16(a, 0x1b), 0xb1), 0x93))
    SHOW(_mm_extract_epi16(a, 7)) SHOW(_mm_insert_epi16(_mm_insert_epi16(a, n, 6), -1, 1))
    ONE(movemask_epi8) ONE(move_epi64) ONE(cvtepi32_ps) ONE(cvtepi32_pd) ONE(movepi64_pi64)
    ONE(cvtsi128_si32) ONE(cvtsi128_si64) SHOW(_mm_cvtsi64_si128(-n))
    SHOW(_mm_set1_epi8(-n)) SHOW(_mm_set1_epi16(-n)) SHOW(_mm_set1_epi32(-n)) SHOW(_mm_set1_epi64x(-n))
    SHOW(_mm_set_epi8(n, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, -n))
    SHOW(_mm_setr_epi16(n, 1, 2, 3, 4, 5, 6, -n)) SHOW(_mm_set_epi32(n, 1, 2, -n)) SHOW(_mm_set_epi64x(n, 1))
    __m128i pair[2] = {a, b};
    void *odd = (char *)pair + 3;
    SHOW(_mm_loadu_si128(odd)) SHOW(_mm_loadl_epi64(odd)) SHOW(_mm_loadu_si32(odd)) SHOW(_mm_loadu_si16(odd))
    STORE(storeu_si128, __m128i, a) STORE(storel_epi64, __m128i, a) STORE(storeu_si32, int, a)
    STORE(stream_si128, __m128i, a) STORE(stream_si32, int, n) STORE(stream_si64, long long, n)
    _mm_maskmoveu_si128(a, b, odd);
    _mm_sfence(), _mm_lfence(), _mm_mfence(), _mm_pause(), _mm_clflush(odd), _mm_prefetch(odd, _MM_HINT_T0);
    show("maskmove", pair, sizeof pair);
    unsigned long long sum;
    SHOW(_addcarry_u64(1, a[0], b[1], &sum)) SHOW(sum) SHOW(_subborrow_u64(1, a[0], b[1], &sum)) SHOW(sum)
    SHOW(_rotl(a[0], n & 31)) SHOW(_lrotr(a[0], n)) SHOW(_bit_scan_reverse(n)) SHOW(_bswap(n))
}

int main(void) {
    singles(_mm_setr_ps(2.5f, 7, 0.125f, 1e9f), _mm_setr_ps(-3, 7, 9.75f, 1));
    singles(_mm_setr_ps(1, 3.5f, 6, 8), _mm_setr_ps(1, 4, -6, 0.5f));
    doubles(_mm_setr_pd(3.5, 1e12), _mm_setr_pd(16, -2));
    doubles(_mm_setr_pd(9.75, 2), _mm_setr_pd(0.25, 2));
    __m128i a = _mm_set_epi64x(0x8001f00d7fff1234, 0xfedc80007f81ab55);
    __m128i b = _mm_set_epi64x(0x7f01f00d8000ffff, 0xfedc8000007f9001);
    integers(a, b, 3);
    integers(b, a, 40);
    _MM_SET_ROUNDING_MODE(_MM_ROUND_UP);
    SHOW(_MM_GET_ROUNDING_MODE())
    unsigned registers[4];
    SHOW(__get_cpuid(1, registers, registers + 1, registers + 2, registers + 3) && registers[3] & bit_SSE2)
    void *block = _mm_malloc(10, 256);
    SHOW((size_t)block % 256)
    _mm_free(block);
    return __rdtsc() == 0;
}
