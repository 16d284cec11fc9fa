// flags: -fexceptions
int a __attribute__((section)); // error:22: wrong number of arguments specified for 'section' attribute
int b __attribute__((visibility("secret"))); // error:22: attribute 'visibility' argument must be one of 'default',
int c __attribute__((mode(nonsense))); // error:5: unknown machine mode 'nonsense'
float d __attribute__((mode(SI))); // error:7: mode 'SI' applied to inappropriate type
int e __attribute__((vector_size(6))); // error:5: vector size not an integral multiple of component size
int f __attribute__((vector_size(12))); // error:5: number of vector components 3 not a power of two
_Bool g __attribute__((vector_size(16))); // error:7: invalid vector type for attribute 'vector_size'
static int h __attribute__((weak)); // error:12: weak declaration of 'h' must be public
int i __attribute__((section("one")));
int i __attribute__((section("two"))); // error:5: section of 'i' conflicts with previous declaration
void j(void) __attribute__((constructor(70000))); // error:41: constructor priorities must be integers from 0 to 65535
void k(void) __attribute__((alias("missing"))); // error:6: 'k' aliased to undefined symbol 'missing'
void l(void) __attribute__((alias("m"))); // error:6: 'l' is part of an alias cycle
void m(void) __attribute__((alias("l"))); // error:6: 'm' is part of an alias cycle
void n(void) __attribute__((interrupt)); // error:29: the 'interrupt' attribute is not supported
int gone __attribute__((unavailable("since 2.0"))); // note:5: declared here
long double release(int *);
int o(void) {
    int unwound __attribute__((cleanup(release))); // error:9: under -fexceptions, a cleanup with 'ms_abi' or with a large result
    int p __attribute__((cleanup(a))); // error:34: cleanup argument not a function
    int q __attribute__((section("local"))); // error:9: section attribute cannot be specified for local variables
    return gone; // error:12: 'gone' is unavailable: since 2.0
}
__attribute__((symver("plain"))) void r(void) {} // error:23: 'symver' attribute argument must have format
int s __attribute__((ms_abi)); // warning:5: 'ms_abi' attribute only applies to function types
__attribute__((ms_abi)) void t(int n, ...) { __builtin_va_list l; __builtin_va_start(l, n); } // error:67: '__builtin_va_start' used in a function of the other
int u = __builtin_has_attribute(u, fast); // error:36: unknown attribute 'fast'
_Complex _Float16 v; // error:1: a complex '_Float16' is not supported
