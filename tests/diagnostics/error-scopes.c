struct tail { int count; int items[]; };
struct wrapped { struct tail tail; int after; } wrapped = { { 1, { 2 } } }; // error:66: initialization of flexible array member in a nested context
struct single { int only[2]; } single = { { 1, 2 }, { 3 } }; // error:53: extra brace group at end of initializer // warning:53: excess elements in struct initializer
char twice[2] = { "a", "b" }; // error:24: excess elements in 'char' array initializer
enum __attribute__((mode(QI))) wide { LARGE = 1000 }; // error:32: specified mode too small for enumerated values
unsigned long size = sizeof(_Alignas(8) int); // error:29: alignment specified for type name
int old(a) int a; { return a; } // note:5: previous definition of 'old' with type 'int()'
int old(int, int); // error:5: prototype for 'old' does not match the old-style definition
static int hidden; // note:12: previous declaration of 'hidden' with type 'int'
void declares(void) { extern long forgotten(); } // note:35: previous declaration of 'forgotten' with type 'long int()'
void uses(int n) {
    __label__ again, again; // error:22: duplicate label declaration 'again'
    forgotten(); // error:5: incompatible implicit declaration of function 'forgotten' // warning:5: implicit declaration of function 'forgotten'
    for (struct local { int i; } it = { 0 };;) {} // error:10: 'struct local' declared in 'for' loop initial declaration
    asm volatile volatile(""); // error:18: duplicate 'asm' qualifier 'volatile'
    int (*shaped(void))[n]; // error:11: non-nested function with variably modified type
    (void)(char[][n]){ "" }; // error:11: compound literal has variable size
    int nested(void) { return n; }
    static int (*escaped)(void) = nested; // error:35: initializer element is not constant
    int hidden;
    { extern int hidden; } // error:18: variable 'hidden' previously declared 'static' redeclared
}
struct __attribute__((scalar_storage_order("big-endian"))) wire { int word; long double real; } wire; // error:89: a big-endian member wider than 'double' is not supported
int *swapped = &wire.word; // error:16: cannot take address of scalar with reverse storage order
