// flags: -std=c90 -pedantic -Wextra
#define ALL(...) __VA_ARGS__ // warning:13: anonymous variadic macros were introduced in C99
#define TEN "0123456789"
#define HUNDRED TEN TEN TEN TEN TEN TEN TEN TEN TEN TEN
#define FIVE_HUNDRED HUNDRED HUNDRED HUNDRED HUNDRED HUNDRED
long long wide; // warning:1: ISO C90 does not support 'long long'
__extension__ long long excused;
const char *lengthy = FIVE_HUNDRED TEN; // warning:23: string length '510' is greater than the length '509' ISO C compilers are required to support
const char *just_fits = FIVE_HUNDRED "012345678";
int untyped(n) { return n; } // warning:13: type of 'n' defaults to 'int'
int typed(n) int n; { return n; }
