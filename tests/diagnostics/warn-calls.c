// flags: -Wall -Wextra -Wformat-y2k -Wformat-signedness -Wsuggest-attribute=format
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
__attribute__((nonnull(2))) int second(int *, int *);
__attribute__((sentinel)) void list(const char *, ...);
void copy(int *restrict, const int *restrict), compare(const int *restrict, const int *restrict);
int numbers[8];

int null(int *p) { return second(p, NULL); } // warning:27: argument 2 null where non-null expected
int of_library(void) { return strlen(0); } // warning:31: argument 1 null where non-null expected
int may_be_null(int *p) { return second(NULL, p) + sizeof second(p, NULL); }
int second(int *a, int *b) { return !a || !b; } // warning:43: 'nonnull' argument 'b' compared to NULL
void unended(void) { list("a", "b"); } // warning:22: missing sentinel in function call
void ended(void) { list("a", "b", NULL); }
void aliased(int *p) { copy(p, p); } // warning:29: passing argument 1 to 'restrict'-qualified parameter aliases with argument 2
void apart(int *p) { copy(p, p + 1); compare(p, p); }
void by_type(struct tm *t) { memset(t, 0, sizeof (struct tm *)); } // warning:43: argument to 'sizeof' in 'memset' call is the same pointer type 'struct tm *' as the destination; expected 'struct tm' or an explicit length
void transposed(int *p, int n) { memset(p, n, 0); } // warning:34: 'memset' used with constant zero length parameter; this could be due to transposed parameters
void by_length(void) { memset(numbers, 0, 8); } // warning:24: 'memset' used with length equal to number of elements without multiplication by element size
void by_size(struct tm *t) { memset(numbers, 0, sizeof numbers); memset(t, 0, sizeof *t); }
int of_unsigned(unsigned n) { return abs(n); } // warning:38: taking the absolute value of unsigned type 'unsigned int' has no effect
int of_double(double d) { return abs(d); } // warning:34: using integer absolute value function 'abs' when argument is of floating-point type 'double'
double suitable(short s, long l, float f) { return abs(s) + labs(l) + fabs(f); }
void *caller(void) { return __builtin_return_address(1); } // warning:29: calling '__builtin_return_address' with a nonzero argument is unsafe
void *own(void) { return __builtin_return_address(0); }
int released(int *p) { return __atomic_load_n(p, __ATOMIC_RELEASE); } // warning:31: invalid memory model for '__atomic_load_n'
int acquired(int *p) { return __atomic_load_n(p, __ATOMIC_ACQUIRE); }

void with_nul(void) { printf("a\0b"); } // warning:30: embedded '\0' in format
void idle_flag(const char *s) { printf("%+s", s); } // warning:40: '+' flag used with '%s' format
void numbered(int n) { printf("%2$s %1$d", n, n); } // warning:47: format '%2$s' expects argument of type 'char *', but argument 3 has type 'int'
void constant(const int *p) { sscanf("1", "%d", p); } // warning:49: writing into constant object (argument 3)
void signedness(int n) { printf("%u", n); } // warning:39: format '%u' expects argument of type 'unsigned int', but argument 2 has type 'int'
void fine(unsigned char c, const char *s) { printf("%u %-+5d %#x %.2s", c, c, c, s); printf("%2$s %1$d", c, s); }
void short_year(char *s, struct tm *t) { strftime(s, 9, "%y", t); } // warning:57: '%y' yields only last 2 digits of year
void unknown(char *s, struct tm *t) { strftime(s, 9, "%Y %-d %q", t); } // warning:54: unknown conversion '%q' in format
void forwards(const char *format, va_list list) { vprintf(format, list); } // warning:51: function 'forwards' might be a candidate for 'gnu_printf' format attribute
__attribute__((format(printf, 1, 0))) void declares(const char *format, va_list list) { vprintf(format, list); }
