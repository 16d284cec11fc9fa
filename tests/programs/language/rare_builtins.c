// flags: -fms-extensions
#include <stdlib.h>
#include <string.h>
#define CHECK(x) do { if (!(x)) exit(__LINE__); } while (0)

struct base { int id; };
typedef union { int whole; char first; } view;
struct derived { struct base; view; };

struct text { int length; char letters[]; };
union room { struct text text; char bytes[16]; } room = { { 3, "abc" } };
struct last { long before; struct text text; } last = { 1, { 2, "a longer text" } };

__attribute__((cold, aligned(64), section(".text.own"), noinline)) int original(void) { return 1; }
__attribute__((copy(original))) int twin(void) { return 2; }
struct __attribute__((packed)) tight { char a; int b; char name[4] __attribute__((nonstring)); } tight;
struct __attribute__((copy((struct tight *) 0))) also_tight { char a; long b; };
_Static_assert(sizeof(struct also_tight) == 9, "");
_Static_assert(__builtin_has_attribute(original, cold) && !__builtin_has_attribute(original, hot), "");
_Static_assert(__builtin_has_attribute(original, aligned(64)) && !__builtin_has_attribute(original, aligned(8)), "");
_Static_assert(__builtin_has_attribute(struct tight, packed) && __builtin_has_attribute(tight.name, nonstring), "");

struct padded { char a; int b : 3, : 2, c : 4; long double d; union { char e; short f; } g; };

static double many(int a, long b, int c, int d, int e, int f, int g, double h) { return a + b + c + d + e + f + g + h; }
static double forward(int a, long b, int c, int d, int e, int f, int g, double h) {
    __builtin_return(__builtin_apply((void (*)()) many, __builtin_apply_args(), 16));
}

__attribute__((noinline)) static char *frame(void) { __builtin_unwind_init(); return __builtin_dwarf_cfa(); }

int main(void) {
    struct derived derived = { .id = 4, .whole = 5 };
    CHECK(derived.id + derived.first == 9 && sizeof derived == 8);
    CHECK(!strcmp(room.text.letters, "abc") && !strcmp(last.text.letters, "a longer text"));
    CHECK((long) twin % 64 == 0);

    volatile int count = 2;
    struct padded dirty[count], clean;
    memset(dirty, -1, sizeof dirty);
    memset(&clean, 0, sizeof clean);
    clean.a = clean.b = clean.c = clean.g.f = -1;
    memset(&clean.d, -1, 10);
    __builtin_clear_padding(&dirty);
    CHECK(!memcmp(&dirty[0], &clean, sizeof clean) && !memcmp(&dirty[1], &clean, sizeof clean));

    CHECK(forward(1, 2, 3, 4, 5, 6, 7, 0.5) == 28.5);
    CHECK(__builtin_speculation_safe_value(count, 0) == 2 && __builtin_assoc_barrier(count + 0.5) == 2.5);
    CHECK(__builtin_lceil(count + 0.5) == 3 && __builtin_ifloorf(-count - 0.5f) == -3);
    CHECK(__real__ __builtin_cexpi(count - 2) == 1 && __builtin_towupper('a') == 'A');
    CHECK((long) frame() % 16 == 0);
}
