// flags: -Wall -Wpointer-arith
#include <stdarg.h>
void takes(int *);
int strlen(int);

int *faults(int i, long *l, const int *c, unsigned *u, void *v) {
    int *p = l;
    p = c;
    p = u;
    p = i;
    i = p;
    takes(l);
    p = (int *)i;
    i = (int)p;
    i = p == l;
    i = p == 1;
    p = i ? p : l;
    v = v + 1;
    undeclared(strlen(1));
    return l;
}

void last(int first, int second, ...) { va_list list; va_start(list, first); va_end(list); }
int no_value(void) { return; }
void has_value(void) { return 1; }
_Noreturn void returns(void) { return; }
