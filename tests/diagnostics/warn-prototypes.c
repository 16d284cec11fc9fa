// flags: -Wall -Wextra -Wredundant-decls -Wnested-externs -Winit-self -Wshadow=local -Wshadow=compatible-local -Wtrampolines -Wunsuffixed-float-constants
#define CONSTANT const
int once(void), global;
int once(void); // warning:5: redundant redeclaration of 'once'
extern int later;
int later;
int once(void) { extern int elsewhere; return elsewhere; } // warning:29: nested extern declaration of 'elsewhere'
const int qualified(void); // warning:11: type qualifiers ignored on function return type
const int *to_qualified(void);
int static late; // warning:5: 'static' is not at beginning of declaration
inline static int early(void) { return late; }
const const int repeated; // warning:7: duplicate 'const' declaration specifier
const CONSTANT int by_macro;
int itself(void) { int n = n; return n; } // warning:24: 'n' is used uninitialized
int same_type(int n) { { int n = 1; global += n; } return n; } // warning:30: declaration of 'n' shadows a parameter
int other_type(int n) { { char *n = 0; global += !n; } return n; } // warning:33: declaration of 'n' shadows a parameter
int hides_global(int global) { return global; }
double bare = 1.5; // warning:15: unsuffixed floating constant
float marked = 1.5f;
void pinned(void) { register volatile int r __asm__("ebx") = 0; (void) r; } // warning:43: optimization may eliminate reads and/or writes to register variables
__attribute__((constructor(5))) void too_soon(void); // warning:28: constructor priorities from 0 to 100 are reserved for the implementation
__attribute__((constructor(101))) void in_time(void);
void run(int (*)(void));
void passes(int n) { int inner(void) { return n; } run(inner); } // warning:26: trampoline generated for nested function 'inner'
int calls(int n) { int inner(void) { return n; } return inner(); }
int main(long count, char **words) { return count + !words; } // warning:5: first argument of 'main' should be 'int'

int target(int n) { return n; }
double other_kind(double) __attribute__((alias("target"))); // warning:8: 'other_kind' alias between functions of incompatible types 'double(double)' and 'int(int)'
__attribute__((cold)) int rare(void) { return 0; }
int common(void) __attribute__((alias("rare"))); // warning:5: 'common' specifies less restrictive attribute than its target 'rare': 'cold'
__attribute__((cold)) int as_rare(void) __attribute__((alias("rare")));

#pragma GCC diagnostic ignored "-Wredundant-decls"
void bounded(int a[2]), open(int a[]), varying(int n, int a[n]);
void bounded(int a[4]); // warning:18: argument 1 of type 'int[4]' with mismatched bound
void bounded(int *a); // warning:19: argument 1 of type 'int *' declared as a pointer
void varying(int n, int *a); // warning:26: argument 2 of type 'int *' declared as a pointer
void bounded(int a[2]), open(int *a), varying(int n, int a[n]);
