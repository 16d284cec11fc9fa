// flags: -O2 -Wall
#include <assert.h>
#include <stdlib.h>
int next(void);
void die(void);

int falls_off(int n) { if (n) return 1; } // warning:41: control reaches end of non-void function
int breaks_out(int n) { for (;;) if (n) break; } // warning:48: control reaches end of non-void function
int misses_a_case(int n) { switch (n) { case 0: return 1; } } // warning:61: control reaches end of non-void function
int never_set(void) { int x; return x; } // warning:37: 'x' is used uninitialized // note:27: 'x' was declared here
int counted(void) { int x; x++; return 0; } // warning:28: 'x' is used uninitialized // note:25: 'x' was declared here
int one_arm(int n) { int x; if (n) x = next(); return x; } // warning:55: 'x' may be used uninitialized // note:26: 'x' was declared here
int jumped_over(int n) { int x; if (n) goto out; x = next(); out: return x; } // warning:74: 'x' may be used uninitialized // note:30: 'x' was declared here
int short_circuit(int n) { int x; if (n || (x = next())) return x; return 0; } // warning:65: 'x' may be used uninitialized // note:32: 'x' was declared here
long distance(void) { struct { int a, b; } *p; return (char *)&p->b - (char *)p; }
void stored_through(void) { int *p; *p = 1; } // warning:38: 'p' is used uninitialized // note:34: 'p' was declared here
int never_set_in_arm(int n) { int x; return n ? x : 0; } // warning:49: 'x' may be used uninitialized
int past_the_end(void) { int row[4] = {0}; return row[4]; } // warning:51: array subscript 4 is above array bounds of 'int[4]'

int loops(void) { while (1) next(); }
int exits(int n) { if (n) return 1; exit(1); }
int asserts(int n) { if (n) return 1; assert(!"reached"); }
int unreachable(int n) { if (n) return 1; __builtin_unreachable(); }
int has_default(int n) { switch (n) { case 0: return 1; default: return 2; } }
int once(void) { do { return 1; } while (0); }
int related(int n) { int x; if (n) x = next(); next(); return n ? x : 0; }
int in_loop(int n) { int x; for (int i = 0; i < n; i++) x = next(); return x; }
int all_cases(int n) { int x; switch (n & 1) { case 0: x = 1; break; case 1: x = 2; } return x; }
int or_dies(int n) { int x; if (n) x = next(); else die(); return x; }
int expected(int n) { int x; if (__builtin_expect(!n || !(x = next()), 0)) return 0; return x; }
int by_asm(void) { int x; __asm__("xor %0, %0" : "=r"(x)); return x; }
int by_label(void) { int x; void *to = &&there; x = 1; goto *to; there: return x; }
int *one_past(void) { static int row[4]; int x; (void)x; return &row[4]; }
int main(void) {}
