// flags: -Wall -Wextra
#include <string.h>
enum color { RED, GREEN, BLUE };
struct big { long a, b; };
int table[256], ready(void);
__attribute__((weak)) int optional(void);
__attribute__((deprecated("use ready"))) int old(void); // note:46: declared here
#define IF_SET(p) if (p)

void faults(int a, int b, unsigned u, char c, char *s, enum color color, struct big *big, int row[4]) {
    if (a = b) ready(); // warning:9: suggest parentheses around assignment used as truth value
    a = a || b && c; // warning:16: suggest parentheses around '&&' within '||'
    a = a & b == c; // warning:15: suggest parentheses around comparison in operand of '&'
    a = a | b & c; // warning:15: suggest parentheses around arithmetic in operand of '|'
    a = a + b << c; // warning:11: suggest parentheses around '+' inside '<<'
    a = a < b < c; // warning:11: comparisons like 'X<=Y<=Z' do not have their mathematical
    a = !a == b; // warning:12: logical not is only applied to the left hand side of
    if (ready) ready(); // warning:9: the address of 'ready' will always evaluate as 'true'
    a = s == "text"; // warning:11: comparison with string literal results in unspecified
    a = a < u; // warning:11: comparison of integer expressions of different signedness:
    a = table[c]; // warning:15: array subscript has type 'char'
    a = sizeof row; // warning:16: 'sizeof' on array function parameter 'row' will return size
    a = old(); // warning:9: 'old' is deprecated: use ready
    a = a / 0; // warning:11: division by zero
    a = a << 40; // warning:11: left shift count >= width of type
    a = a >> -1; // warning:11: right shift count is negative
    a = 2147483647 + 1; // warning:20: integer overflow in expression of type 'int' results in
    c = 300; // warning:9: overflow in conversion from 'int' to 'char' changes value
    a = 'ab'; // warning:9: multi-character character constant
    memset(big, 0, sizeof(big)); // warning:20: argument to 'sizeof' in 'memset' call is the same
    if (a); // warning:11: suggest braces around empty body in an 'if' statement
    switch (color) { case RED: case GREEN: break; } // warning:5: enumeration value 'BLUE' not handled in switch
}

int *escapes(void) { int local = 0; return &local; } // warning:44: function returns address of local variable

void silent(int a, int b, unsigned u, unsigned char byte, char *s, enum color color) {
    if ((a = b)) ready();
    a = (a && b) || (a & b) == 1 || !a == !b;
    a = byte < u || (a & 7) < u || 4 < u || a == 3u || a < (long)u;
    a = table[byte] + (s == 0);
    if (optional) optional();
    IF_SET(table) ready();
    if (a); else ready();
    switch (color) { case RED ... BLUE: break; }
}
