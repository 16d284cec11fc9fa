// flags: -Wall -Wextra -Wswitch-enum -Wswitch-default -Wduplicated-cond -Wduplicated-branches -Wjump-misses-init -Wmissing-noreturn
#include <assert.h>
#include <stdlib.h>
#define TWO_STEPS step(); step()
#define ONE_STEP do { step(); step(); } while (0)
#define CASES case 1: step(); /* falls through */ case 2: step();
#define LIMIT 1
enum suit { CLUBS, HEARTS };
int step(void);

void falls(int n) {
    switch (n) {
    case 0: step(); // warning:13: this statement may fall through
    case 1: if (step()) break; // warning:13: this statement may fall through
    case 2: step(); while (step()) {} // warning:21: this statement may fall through
    case 3: step(); for (;;) { case 4: if (step()) break; } step(); // warning:13: this statement may fall through // warning:61: this statement may fall through
    default: step();
    }
}
void does_not_fall(int n) {
    switch (n) {
    case 0:
    case 1: step(); __attribute__((fallthrough));
    case 2: step(); /* fall through */
    case 3: if (step()) return; else break;
    case 4: exit(1);
    case 5: assert(0);
    case 6: { step(); break; }
    case 7: if (step()) { step(); __attribute__((fallthrough)); } else break;
    case 8: step();
    case 9: while (step()) {}
    default: break;
    }
    switch (n) { CASES default:; }
    switch (n) { case 0: step(); default: do { while (step()) {} } while (0); }
    switch (n) { case 0: if (step() && step()) step(); else break; default: step(); }
    switch (n) { default: if (step()) { if (step()) step(); case 1: step(); case 2: step(); } }
}
void no_default(int n) { switch (n) { case 0: step(); } } // warning:26: switch missing default case
void one_missing(enum suit s) { switch (s) { case CLUBS: default: step(); } } // warning:33: enumeration value 'HEARTS' not handled in switch
void foreign(enum suit s) { switch (s) { case CLUBS: case HEARTS: case 9: default: step(); } } // warning:67: case value '9' not in enumerated type 'enum suit'
void boolean(int n) { switch (n > 0) { case 2: default: step(); } } // warning:23: switch condition has boolean value
void two_ways(_Bool b) { switch (b) { case 1: default: step(); } }
void outside(unsigned char c) { switch (c) { case 255: case 256: default: step(); } } // warning:56: case label value exceeds maximum value for type
void before(int n) { switch (n) { step(); default: step(); } } // warning:35: statement will never be executed
void declared(int n) { switch (n) { int m; default: m = step(); exit(m); case 0:; } }

void indented(int n) {
    if (n) // warning:5: this 'if' clause does not guard...
        step();
        step();
    while (step()) n++; step(); // warning:5: this 'while' clause does not guard...
    for (; step(); n++); // warning:5: this 'for' clause does not guard...
        step();
}
void plainly_indented(int n) {
    if (n)
        step();
    step();
    if (n)
    step();
    step();
    if (n)
        step();
#if LIMIT
        step();
#endif
}
void guarded_macro(int n) { if (n) TWO_STEPS; } // warning:36: macro expands to multiple statements
void whole_macro(int n) { if (n) ONE_STEP; if (n) { TWO_STEPS; } }
void dangling(int a, int b) { if (a) if (b) step(); else exit(0); } // warning:31: suggest explicit braces to avoid ambiguous 'else'
void braced(int a, int b) { if (a) { if (b) step(); else exit(0); } }
void empty(void) { do ; while (step()); } // warning:23: suggest braces around empty body in a 'do' statement
int same_test(int n) { if (n > 1) return 1; else if (n) return 2; else if (n > 1) return 3; return 0; } // warning:76: duplicated 'if' condition
int may_change(int n) { if (n) return 1; else if (n++ < 0) return 2; else if (n) return 3; return 0; }
void same_branch(int n) { if (n) step(); else step(); } // warning:27: this condition has identical branches
int same_arm(int n) { return n ? n + 1 : n + 1; } // warning:40: this condition has identical branches
int configured(int n) { return n ? LIMIT : 1; }
int skips(int n) { if (n) goto end; int m = 1; n += m; end: return n; } // warning:27: jump skips variable initialization
int skips_a_block(int n) { if (n) goto end; { int m = 1; n += m; } end: return n; }
int forever(int n) { return n + forever(n - 1); } // warning:5: infinite recursion detected
int bottoms_out(int n) { return n ? n + bottoms_out(n - 1) : 0; }
void fail(void) { step(); exit(1); } // warning:6: function might be candidate for attribute 'noreturn'
_Noreturn void says_so(void) { exit(1); }
void overwrites(int n) { n = step(); } // warning:21: parameter 'n' set but not used
