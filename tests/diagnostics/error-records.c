int n;
struct twice { int a; }; // note:8: originally defined here
struct twice { int a; }; // error:8: redefinition of 'struct twice'
union twice *wrong_kind; // error:7: 'twice' defined as wrong kind of tag
struct duplicate { int a; struct { int a; }; }; // error:40: duplicate member 'a'
struct method { int f(void); }; // error:21: field 'f' declared as a function
struct nothing { void v; }; // error:23: variable or field 'v' declared void
struct itself { struct itself inner; }; // error:31: field 'inner' has incomplete type
struct stored { static int a; }; // error:17: expected specifier-qualifier-list before 'static'
struct variable_width { int a : n; }; // error:29: bit-field 'a' width not an integer constant
struct real_bits { float a : 1; }; // error:26: bit-field 'a' has invalid type
struct negative_width { int a : -1; }; // error:29: negative width in bit-field 'a'
struct zero_width { int a : 0; }; // error:25: zero width for bit-field 'a'
struct wide { int a : 33; }; // error:19: width of 'a' exceeds its type
struct aligned_bits { _Alignas(4) int a : 1; }; // error:39: alignment specified for bit-field 'a'
struct early { int rest[]; int a; }; // error:20: flexible array member not at end of struct
struct alone { int rest[]; }; // error:20: flexible array member in a struct with no named members
union flexible { int a; int rest[]; }; // error:29: flexible array member in union
enum empty {}; // error:13: empty enum is invalid
enum variable { V = n }; // error:17: enumerator value for 'V' is not an integer constant
enum overflow { LAST = 0x7fffffffffffffff, BEYOND }; // error:44: overflow in enumeration values
enum again { A }; // note:6: originally defined here
enum again { B }; // error:6: redeclaration of 'enum again'
