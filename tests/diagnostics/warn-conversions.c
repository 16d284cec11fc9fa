// flags: -Wall -Wpointer-arith
#include <stdarg.h>
void takes(int *);
int strlen(int); // warning:5: conflicting types for built-in function 'strlen'

int *faults(int i, long *l, const int *c, unsigned *u, void *v) {
    int *p = l; // warning:14: initialization of 'int *' from incompatible pointer type
    p = c; // warning:7: assignment discards 'const' qualifier from pointer target
    p = u; // warning:7: pointer targets in assignment to 'int *' from 'unsigned int
    p = i; // warning:7: assignment to 'int *' from 'int' makes pointer from integer
    i = p; // warning:7: assignment to 'int' from 'int *' makes integer from pointer
    takes(l); // warning:11: passing argument 1 of 'takes' from incompatible pointer type // note:11: expected 'int *' but argument is of type 'long int *'
    p = (int *)i; // warning:9: cast to pointer from integer of different size
    i = (int)p; // warning:9: cast from pointer to integer of different size
    i = (enum { ZERO })p;
    i = p == l; // warning:11: comparison of distinct pointer types lacks a cast
    i = p == 1; // warning:11: comparison between pointer and integer
    p = i ? p : l; // warning:15: pointer type mismatch in conditional expression
    v = v + 1; // warning:11: pointer of type 'void *' used in arithmetic
    undeclared(strlen(1)); // warning:5: implicit declaration of function 'undeclared'
    return l; // warning:12: returning 'long int *' from a function with incompatible
}

void last(int first, int second, ...) { va_list list; va_start(list, first); va_end(list); } // warning:55: second parameter of 'va_start' not last named argument
int no_value(void) { return; } // warning:22: 'return' with no value, in function returning non-void
void has_value(void) { return 1; } // warning:31: 'return' with a value, in function returning void
_Noreturn void returns(void) { return; } // warning:32: function declared 'noreturn' has a 'return' statement
