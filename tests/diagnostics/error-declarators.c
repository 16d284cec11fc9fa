struct incomplete;
int n;
int returns_array(void)[2]; // error:5: 'returns_array' declared as function returning an array
int returns_function(void)(void); // error:5: 'returns_function' declared as function returning a function
int functions[2](void); // error:5: declaration of 'functions' as array of functions
void voids[2]; // error:6: declaration of 'voids' as array of voids
struct incomplete incompletes[2]; // error:19: array type has incomplete element type 'struct incomplete'
int negative[-1]; // error:5: size of array 'negative' is negative
int fractional[1.5]; // error:5: size of array 'fractional' has non-integer type
int variable[n]; // error:5: variably modified 'variable' at file scope
int huge[1ul << 62]; // error:5: size of array 'huge' is too large
int qualified[const 2]; // error:5: static or type qualifiers in non-parameter array declarator
int star[*]; // error:10: '[*]' not allowed in other than function prototype scope // error:5: variably modified 'star' at file scope
int only_dots(...); // error:15: ISO C requires a named argument before '...'
int void_and_more(void, int); // error:19: 'void' must be the only parameter
int qualified_void(const void); // error:20: 'void' as only parameter may not be qualified
int static_parameter(static int a); // error:33: storage class specified for parameter 'a'
int twice(int a, int a); // error:22: redefinition of parameter 'a' // note:15: previous declaration of 'a' with type 'int'
int initialized(void) = 0; // error:5: function 'initialized' is initialized like a variable
typedef int name = 0; // error:13: typedef 'name' is initialized like a variable
struct incomplete never_completed; // error:19: storage size of 'never_completed' isn't known
struct incomplete result(void) {} // error:19: return type is an incomplete type
void by_value(struct incomplete it) {} // error:33: parameter 1 ('it') has incomplete type
void star_in_definition(int a[*]) {} // error:6: '[*]' not allowed in other than function prototype scope
void stranger(a) int a, b; {} // error:25: declaration for parameter 'b' but no such parameter
void counted(int);
void counted(a, b) int a, b; {} // error:6: number of arguments doesn't match prototype
void typed(int);
void typed(a) char *a; {} // error:21: argument 'a' doesn't match prototype
void f(int length) {
    int unsized[]; // error:9: array size missing in 'unsized'
    extern int linked[length]; // error:16: object with variably modified type must have no linkage
    static int lasting[length]; // error:16: storage size of 'lasting' isn't constant
}
_Static_assert(1 > 2, "order"); // error:1: static assertion failed: "order"
_Static_assert(n, "variable"); // error:16: expression in static assertion is not an integer constant
