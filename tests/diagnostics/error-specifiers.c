int char two_types; // error:5: two or more data types in declaration specifiers
long long long too_long; // error:11: 'long long long' is too long
signed unsigned both_signs; // error:1: both 'signed' and 'unsigned' in declaration specifiers
long short both_sizes; // error:1: both 'long' and 'short' in declaration specifiers
unsigned float unsigned_real; // error:1: both 'unsigned' and 'float' in declaration specifiers
short short repeated; // error:7: duplicate 'short'
static extern int two_classes; // error:8: multiple storage classes in declaration specifiers
restrict int not_a_pointer; // error:1: invalid use of 'restrict'
missing_type unknown; // error:1: unknown type name 'missing_type'
_Float128x extended; // error:1: the type '_Float128x' is not supported
_Atomic(const int) atomic_const; // error:1: '_Atomic' applied to a qualified type
typedef int row[2];
_Atomic row atomic_array; // error:1: '_Atomic'-qualified array type
auto int automatic; // error:10: file-scope declaration of 'automatic' specifies 'auto'
register int registered; // error:14: register name not specified for 'registered'
inline struct tag; // error:1: 'inline' in empty declaration
_Alignas(3) int odd_alignment; // error:10: requested alignment '3' is not a positive power of 2
_Alignas(1) int small_alignment; // error:17: '_Alignas' specifiers cannot reduce alignment of
typedef _Alignas(8) int aligned_name; // error:25: alignment specified for typedef 'aligned_name'
struct bits { int a : 1; } bits;
typeof(bits.a) of_bits; // error:1: 'typeof' applied to a bit-field
int size = sizeof(int static); // error:19: storage class or function specifier in type name
void f(void) {
    _Thread_local int automatic_thread; // error:23: function-scope 'automatic_thread' implicitly auto and
    _Alignas(8) register int aligned_register; // error:30: alignment specified for 'register' object 'aligned_register'
    __auto_type uninitialized; // error:17: '__auto_type' requires an initialized data declaration
    __auto_type from_bits = bits.a; // error:17: '__auto_type' used with a bit-field initializer
    static void inner(void); // error:17: invalid storage class for function 'inner'
    extern int initialized = 1; // error:16: 'initialized' has both 'extern' and initializer
}
