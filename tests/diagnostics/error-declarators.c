struct incomplete;
int n;
int returns_array(void)[2];
int returns_function(void)(void);
int functions[2](void);
void voids[2];
struct incomplete incompletes[2];
int negative[-1];
int fractional[1.5];
int variable[n];
int huge[1ul << 62];
int qualified[const 2];
int star[*];
int only_dots(...);
int void_and_more(void, int);
int qualified_void(const void);
int static_parameter(static int a);
int twice(int a, int a);
int initialized(void) = 0;
typedef int name = 0;
struct incomplete never_completed;
struct incomplete result(void) {}
void by_value(struct incomplete it) {}
void star_in_definition(int a[*]) {}
void stranger(a) int a, b; {}
void counted(int);
void counted(a, b) int a, b; {}
void typed(int);
void typed(a) char *a; {}
void f(int length) {
    int unsized[];
    extern int linked[length];
    static int lasting[length];
}
_Static_assert(1 > 2, "order");
_Static_assert(n, "variable");
