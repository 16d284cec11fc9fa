// flags: -Wall -Wextra
#include <string.h>
enum color { RED, GREEN, BLUE };
struct big { long a, b; };
int table[256], ready(void);
__attribute__((weak)) int optional(void);
__attribute__((deprecated("use ready"))) int old(void);
#define IF_SET(p) if (p)

void faults(int a, int b, unsigned u, char c, char *s, enum color color, struct big *big, int row[4]) {
    if (a = b) ready();
    a = a || b && c;
    a = a & b == c;
    a = a | b & c;
    a = a + b << c;
    a = a < b < c;
    a = !a == b;
    if (ready) ready();
    a = s == "text";
    a = a < u;
    a = table[c];
    a = sizeof row;
    a = old();
    a = a / 0;
    a = a << 40;
    a = a >> -1;
    a = 2147483647 + 1;
    c = 300;
    a = 'ab';
    memset(big, 0, sizeof(big));
    if (a);
    switch (color) { case RED: case GREEN: break; }
}

int *escapes(void) { int local = 0; return &local; }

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
