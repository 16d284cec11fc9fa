// Gives a C library many arguments, and prints a digest of each function's answers, with errno and
// the floating-point exceptions. Two builds of one library must print the same.

#define _GNU_SOURCE
#include <complex.h>
#include <crypt.h>
#include <errno.h>
#include <fenv.h>
#include <fnmatch.h>
#include <iconv.h>
#include <locale.h>
#include <math.h>
#include <pthread.h>
#include <regex.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <wchar.h>
#include <wctype.h>

enum { TRIALS = 4000 };

static uint64_t state = 1, digest;

static uint64_t draw(void) {
    state ^= state << 13;
    state ^= state >> 7;
    state ^= state << 17;
    return state;
}

#define PICK(array) (array)[draw() % (sizeof(array) / sizeof *(array))]

static void note_bytes(const void *bytes, size_t size) {
    for (const unsigned char *byte = bytes; size--; byte++)
        digest = (digest ^ *byte) * 0x100000001b3;
}

static void note(long number) { note_bytes(&number, sizeof number); }
static void note_text(const char *text) { note_bytes(text, text ? strlen(text) : 0); }
static void note_place(const void *found, const char *base) { note(found ? (const char *)found - base : -1); }

// Which NaN an operation gives is the compiler's choice.
static void note_real(long double number) { number != number ? note(0) : note_bytes(&number, 10); }
static void note_complex(long double complex number) { note_real(creall(number)), note_real(cimagl(number)); }

static long double real(void) {
    static const long double edges[] = {0, 1, 0.5, 2, 1.5, 3, INFINITY, NAN, 0x1p-149, 0x1p-1074, 0x1p127, 0x1p1023};
    static const int widest_exponents[] = {2, 4, 10, 60, 140, 1060};
    int widest = PICK(widest_exponents), exponent = (int)(draw() % (2 * widest)) - widest;
    long double magnitude = draw() % 8 ? ldexpl(draw(), exponent - 64) : PICK(edges);
    return draw() % 3 ? magnitude : -magnitude;
}

static char *word(char *text, int longest, const char *letters) {
    int length = draw() % longest;
    for (int at = 0; at < length; at++)
        text[at] = letters[draw() % strlen(letters)];
    text[length] = 0;
    return text;
}

#define TRY(name, ...)                                            \
    do {                                                          \
        state = digest = 0x9e3779b97f4a7c15;                      \
        for (int trial = 0; trial < TRIALS; trial++) {            \
            errno = 0;                                            \
            __VA_ARGS__;                                          \
            note(errno);                                          \
        }                                                         \
        printf("%s %016llx\n", name, (unsigned long long)digest); \
    } while (0)

// C leaves it open whether a function raises "inexact", or "underflow" without need.
#define TRY_REAL(type, function, ...)                                  \
    TRY(#function, volatile type x = real(), y = real(), z = real();   \
        int n = (int)(draw() % 40) - 20; type part = 0;                \
        feclearexcept(FE_ALL_EXCEPT);                                  \
        type complex answer = function(__VA_ARGS__);                   \
        note(fetestexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW));   \
        note_complex(answer), note_real(part), note(n))
#define MATH(function, ...)                    \
    TRY_REAL(float, function##f, __VA_ARGS__); \
    TRY_REAL(double, function, __VA_ARGS__);   \
    TRY_REAL(long double, function##l, __VA_ARGS__)
#define COMPLEX(function) MATH(function, __builtin_complex(+x, +y))

static void mathematics(int rounding) {
    fesetround(rounding);
    MATH(acos, x); MATH(acosh, x); MATH(asin, x); MATH(asinh, x); MATH(atan, x); MATH(atanh, x);
    MATH(cbrt, x); MATH(ceil, x); MATH(cos, x); MATH(cosh, x); MATH(erf, x); MATH(erfc, x);
    MATH(exp, x); MATH(exp2, x); MATH(exp10, x); MATH(expm1, x); MATH(floor, x); MATH(ilogb, x);
    MATH(lgamma, x); MATH(llrint, x); MATH(llround, x); MATH(log, x); MATH(log10, x); MATH(log1p, x);
    MATH(log2, x); MATH(logb, x); MATH(nearbyint, x); MATH(rint, x); MATH(round, x); MATH(sin, x);
    MATH(sinh, x); MATH(sqrt, x); MATH(tan, x); MATH(tanh, x); MATH(tgamma, x); MATH(trunc, x);
    MATH(atan2, x, y); MATH(fdim, x, y); MATH(fmax, x, y); MATH(fmin, x, y); MATH(fmod, x, y);
    MATH(hypot, x, y); MATH(nextafter, x, y); MATH(pow, x, y); MATH(remainder, x, y);
    MATH(fma, x, y, z); MATH(frexp, x, &n); MATH(modf, x, &part); MATH(remquo, x, y, &n);
    MATH(scalbn, x, n * 70);
    TRY_REAL(double, jn, n, x); TRY_REAL(double, yn, n, x);
    TRY_REAL(float, jnf, n, x); TRY_REAL(float, ynf, n, x);
    COMPLEX(cabs); COMPLEX(cacos); COMPLEX(casinh); COMPLEX(catan); COMPLEX(ccosh); COMPLEX(cexp);
    COMPLEX(clog); COMPLEX(cproj); COMPLEX(csin); COMPLEX(csqrt); COMPLEX(ctanh);
    fesetround(FE_TONEAREST);
}

static void numbers_as_text(void) {
    static const char *const reals[] = {"%*.*Le", "%-*.*Lf", "%#*.*Lg", "%+0*.*La"};
    static const char *const integers[] = {"%*.*ld", "%#*.*lx", "%-*.*lo", "% *.*hhd", "%0*.*lu"};
    char text[1024], *end;
    int width, first, second;
    TRY("printf-real", width = draw() % 30, snprintf(text, sizeof text, PICK(reals), width, trial % 40, real());
        note_text(text), note_real(strtof(text, 0)), note_real(strtod(text, 0)), note_real(strtold(text, 0)));
    TRY("printf-integer", snprintf(text, sizeof text, PICK(integers), trial % 30, trial % 23, draw());
        note_text(text));
    TRY("strtod", note_real(strtod(word(text, 30, "0123456789012345.e-xp"), &end)), note_place(end, text));
    TRY("strtol", note(strtol(word(text, 30, "01234567890123az-"), &end, trial % 37)), note_place(end, text));
    TRY("sscanf", first = second = 0, note(sscanf(word(text, 20, "0123 x-a"), "%i %*[a-x]%3o", &first, &second));
        note(first), note(second));
}

static int by_byte(const void *left, const void *right) { return *(const char *)left - *(const char *)right; }

static void strings(void) {
    char text[400], other[40], copy[440];
    TRY("search", word(text, 400, "aab"), word(other, 12, "aab"), note_place(strstr(text, other), text);
        note_place(memmem(text, strlen(text), other, strlen(other)), text);
        note(strspn(text, other)), note(strcspn(text, other)));
    TRY("scan", char *from = word(text + trial % 16, 300, "abcdefghijklmnopqrstuvwxyz\xe9");
        note(strlen(from)), note_place(strchr(from, 'q'), text), note_place(strrchr(from, 0xe9), text);
        note_place(memchr(from, 'z', strlen(from)), text));
    TRY("compare", word(text, 6, "aA01"), word(other, 6, "aA01"), note(strcmp(text, other));
        note(strcasecmp(text, other)), note(strverscmp(text, other)), note(strncmp(text, other, 3)));
    TRY("copy", memset(copy, 1, sizeof copy), stpncpy(copy + trial % 8, word(text, 200, "abc"), trial % 150);
        strcpy(copy + 200 + trial % 9, text), memccpy(copy, text, 'c', 1), note_bytes(copy, sizeof copy));
    TRY("qsort", word(text, 400, "abcdefghijklm"), qsort(text, strlen(text), 1, by_byte), note_text(text));
    TRY("fnmatch", note(fnmatch(word(other, 7, "ab*?[]!/"), word(text, 5, "ab/"), trial % 8)));
    regex_t pattern;
    regmatch_t groups[3];
    TRY("regex", int error = regcomp(&pattern, word(other, 10, "aabb.*+?|()[]^$"), trial % 2 * REG_EXTENDED);
        note(error); if (error) continue;
        if (!regexec(&pattern, word(text, 20, "abc"), 3, groups, 0)) note_bytes(groups, sizeof groups);
        regfree(&pattern));
    static const char *const salts[] = {"ab", "$1$salt$", "$2a$04$0123456789012345678901", "$5$salt$", "$6$salt$"};
    TRY("crypt", if (trial < 20) note_text(crypt(word(text, 30, "abcdef"), salts[trial % 5])));
}

static void characters(void) {
    static const char *const encodings[] = {"UTF-16BE", "UTF-32LE", "KOI8-R", "CP1252", "UTF-8"};
    char text[40], converted[200];
    wchar_t wide[40];
    setlocale(LC_CTYPE, "C.UTF-8");
    TRY("wctype", wint_t c = draw() % 0x11000; note(towupper(c)), note(towlower(c)), note(iswalpha(c));
        note(iswpunct(c)), note(wcwidth(c)));
    TRY("mbstowcs", long length = mbstowcs(wide, word(text, 9, "aaa\xc3\xa9\xa9\xe2\x82\xf0"), 40);
        note(length); if (length > 0) note_bytes(wide, length * sizeof *wide));
    TRY("iconv", iconv_t converter = iconv_open("UTF-8", PICK(encodings));
        char *in = word(text, 40, "\x01\x30\x41\x88\xa4\xb0\xc8\xd8"), *out = converted;
        size_t left = strlen(in), room = sizeof converted;
        note(iconv(converter, &in, &left, &out, &room)), note_bytes(converted, out - converted);
        iconv_close(converter));
}

static void calendar(void) {
    static const char format[] = "%a %b %e %T %Y %j %U";
    char text[200];
    struct tm parts;
    setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3", 1);
    TRY("time", time_t moment = (int64_t)draw() >> (26 + trial % 8); localtime_r(&moment, &parts);
        strftime(text, sizeof text, "%c %G %V %z", &parts), note_text(text);
        strftime(text, sizeof text, format, &parts), note_place(strptime(text, format, &parts), text);
        parts.tm_mday += trial, note(mktime(&parts)));
}

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local unsigned char *blocks[64];

static void *allocate(void *total) {
    for (unsigned turn = 0; turn < 20000; turn++) {
        unsigned char **block = &blocks[turn * 7 % 64], kept = *block ? **block : 0;
        *block = realloc(*block, 1 + (turn * 2654435761u >> (14 + turn % 16)));
        pthread_mutex_lock(&lock);
        *(long *)total += turn < 64 || **block == kept;
        pthread_mutex_unlock(&lock);
        **block = turn;
    }
    return 0;
}

static void threads(void) {
    pthread_t workers[4];
    long total = 0;
    for (int at = 0; at < 4; at++)
        pthread_create(&workers[at], 0, allocate, &total);
    for (int at = 0; at < 4; at++)
        pthread_join(workers[at], 0);
    printf("threads %ld\n", total);
}

int main(void) {
    mathematics(FE_TONEAREST);
    mathematics(FE_UPWARD);
    numbers_as_text();
    strings();
    characters();
    calendar();
    threads();
}
