int types;
long types;
const int qualifiers;
int qualifiers;
int defined = 1;
int defined = 2;
void body(void) {}
void body(void) {}
int kind;
typedef int kind;
int public;
static int public;
static int private;
int private;
_Thread_local int threads;
int threads;
enum { ONE, ONE };
void f(int parameter) {
    int parameter;
    int local;
    int local;
    extern int outer;
    int outer;
    auto void nested(void);
}
