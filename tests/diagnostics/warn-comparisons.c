// flags: -Wall -Wextra -Wfloat-equal -Wlogical-op
#include <stddef.h>
#include <sys/param.h>
#define SAME(a, b) ((a) == (b))
#define IS_SET(p) ((p) != NULL)
enum suit { CLUBS, HEARTS };
enum rank { ACE, KING };
struct card { int face; char name[8]; unsigned bits : 3; };
int left[2], right[2], next(void);
volatile int port;

int never_negative(unsigned n) { return n >= 0; } // warning:43: comparison of unsigned expression in '>= 0' is always true
int too_large(unsigned char c) { return c == 300; } // warning:43: comparison is always false due to limited range of data type
int bit_field(struct card *c) { return c->bits > 7; }
int within(unsigned char c, int n, enum suit s) { return c == 255 || n <= 2147483647 || s < 0; }
int two(_Bool b) { return b == 2; } // warning:29: comparison of constant '2' with boolean expression is always false
int chained(int a) { return (a > 1) >= 0; } // warning:37: comparison of constant '0' with boolean expression is always true
int one(_Bool b) { return b == 1; }
int itself(int a) { return a == a; } // warning:30: self-comparison always evaluates to true
int masked(int a) { return (a & 4) == 1; } // warning:36: bitwise comparison always evaluates to false
int may_differ(int a) { return SAME(a, a) + (port == port) + (next() == next()) + ((a & 5) == 1); }
int two_enums(enum suit s) { return s == KING; } // warning:39: comparison between 'enum suit' and 'enum rank'
enum suit other_enum(void) { return KING; } // warning:37: implicit conversion from 'enum rank' to 'enum suit'
enum suit one_enum(enum suit s) { return s == HEARTS || (int) s == KING ? CLUBS : (enum suit) KING; }
int two_arrays(void) { return left == right; } // warning:36: comparison between two arrays
int first_elements(void) { return &left[0] == &right[0]; }
int array_member(struct card *c) { return c->name == NULL; } // warning:51: the comparison will always evaluate as 'false' for the address of 'name' will never be NULL
int past(char *p) { return !(p + 1); } // warning:29: the sum '(p + 1)' will always evaluate as 'true'
int in_macro(struct card *c) { return IS_SET(c->name); }
int character(char *p) { return p == '\0'; } // warning:35: comparison between pointer and zero character constant
int pointed_to(char *p) { return p == 0 || *p == '\0'; }
int equal(double a, double b) { return a == b; } // warning:42: comparing floating-point with '==' or '!=' is unsafe
int nonzero(double a) { return !a; } // warning:33: comparing floating-point with '==' or '!=' is unsafe
int ordered(double a, double b) { return a <= b; }
unsigned mixed(int c, int a, unsigned b) { return c ? a : b; } // warning:55: operand of '?:' changes signedness from 'int' to 'unsigned int' due to unsignedness of other operand
unsigned least(int a, unsigned b) { return MIN(a, b); }
unsigned unmixed(int c, unsigned char a, unsigned b) { return c ? a : b; }
int complement(unsigned char a, unsigned char b) { return ~a == b; } // warning:62: comparison of promoted bitwise complement of an unsigned value with unsigned

int product(int a, int b) { return a * b ? 1 : 0; } // warning:36: '*' in boolean context, suggest '&&' instead
int shifted(int a, int b) { return !(a << b); } // warning:37: '<<' in boolean context, did you mean '<'?
int chosen(int a, int b) { return (a ? 2 : 3) && b; } // warning:35: '?:' using integer constants in boolean context, the expression will always evaluate to 'true'
int plain_truth(unsigned a, int b) { return (a << b) && (b ? 1 : 0) && a * b != 0; }
int flipped(_Bool b) { return ~b; } // warning:31: '~' on a boolean expression
void stepped(_Bool *b) { ++*b; } // warning:26: increment of a boolean expression
int as_number(_Bool b) { return ~(int) b; }
int negated_bits(int a) { return !a & 4; } // warning:37: suggest parentheses around operand of '!' or change '&' to '&&' or '!' to '~'
int negated_truth(int a, int b) { return (!a & !b) + ((!a) & 4); }
int omitted(int a, int b) { return a < b ?: 7; } // warning:43: the omitted middle operand in '?:' will always be 'true', suggest explicit middle operand
int with_constant(int a) { return a && 4; } // warning:37: logical 'and' applied to non-boolean constant
int twice(int a) { return a > 1 || a > 1; } // warning:33: logical 'or' of equal expressions
int exclusive(int a) { return a < 2 && a > 5; } // warning:37: logical 'and' of mutually exclusive tests is always false
int exhaustive(int a) { return a != 1 || a != 2; } // warning:39: logical 'or' of collectively exhaustive tests is always true
int sensible(int a) { return (a > 2 && a < 4) + (a < 2 || a > 2) + (a && 1) + (next() || next()); }

int negative(int n) { return -1 << n; } // warning:33: left shift of negative value
int overflowing(void) { return 3 << 31; } // warning:34: result of '3 << 31' requires 34 bits to represent, but 'int' only has 32 bits
int into_the_sign(int n) { return (1 << 31) + (~0u << n); }
int of_pointer(int *p) { return sizeof p / sizeof *p; } // warning:42: division 'sizeof (int *) / sizeof (int)' does not compute the number of array elements
int of_other(void) { return sizeof left / sizeof (short); } // warning:41: expression does not compute the number of elements in this array; element type is 'int', not 'short int'
int counts(int *p) { return sizeof left / sizeof *left + sizeof left / (sizeof (short)) + sizeof p / sizeof (char); }
int unordered(int i) { i = i++; return i; } // warning:24: operation on 'i' may be undefined
void subscript(int i) { left[i] = i++; } // warning:35: operation on 'i' may be undefined
int arguments(int (*f)(int, int), int i) { return f(i++, i); } // warning:53: operation on 'i' may be undefined
int sequenced(int (*f)(int), int i) { i = f(i++); i = (i++, i); return i++ && i++ ? i++ : i--; }

#define IS_HUGE(x) ((x) > 1000)
int huge_element(unsigned char *p) { return IS_HUGE(p[1]); }
int huge_variable(unsigned char c) { return IS_HUGE(c); } // warning:45: comparison is always false due to limited range
int both_negated(int n) { return !n == !0; }
