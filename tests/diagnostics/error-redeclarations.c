int types; // note:5: previous declaration of 'types' with type 'int'
long types; // error:6: conflicting types for 'types'; have 'long int'
const int qualifiers; // note:11: previous declaration of 'qualifiers' with type 'const int'
int qualifiers; // error:5: conflicting type qualifiers for 'qualifiers'
int defined = 1; // note:5: previous definition of 'defined' with type 'int'
int defined = 2; // error:5: redefinition of 'defined'
void body(void) {} // note:6: previous definition of 'body' with type 'void(void)'
void body(void) {} // error:6: redefinition of 'body'
int kind; // note:5: previous declaration of 'kind' with type 'int'
typedef int kind; // error:13: 'kind' redeclared as different kind of symbol
int public; // note:5: previous declaration of 'public' with type 'int'
static int public; // error:12: static declaration of 'public' follows non-static
static int private; // note:12: previous declaration of 'private' with type 'int'
int private; // error:5: non-static declaration of 'private' follows static
_Thread_local int threads; // note:19: previous declaration of 'threads' with type 'int'
int threads; // error:5: non-thread-local declaration of 'threads' follows
enum { ONE, ONE }; // error:13: redeclaration of enumerator 'ONE' // note:8: previous declaration of 'ONE' with type 'int'
void f(int parameter) { // note:12: previous declaration of 'parameter' with type 'int'
    int parameter; // error:9: 'parameter' redeclared as different kind of symbol
    int local; // note:9: previous declaration of 'local' with type 'int'
    int local; // error:9: redeclaration of 'local' with no linkage
    extern int outer; // note:16: previous declaration of 'outer' with type 'int'
    int outer; // error:9: declaration of 'outer' with no linkage follows extern
    auto void nested(void); // error:15: nested function 'nested' declared but never defined
}
