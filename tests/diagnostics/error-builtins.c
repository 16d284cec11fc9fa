struct point { int x, bits : 2; } point;
void f(int n, double real, int *p) {
    __builtin_va_list list;
    __builtin_va_start(list, n); // error:5: 'va_start' used in function with fixed arguments
    n = __builtin_va_arg(n, int); // error:9: first argument to 'va_arg' not of type 'va_list'
    n = __builtin_offsetof(struct point, y); // error:40: 'struct point' has no member named 'y'
    n = __builtin_offsetof(struct point, bits); // error:9: cannot take address of bit-field 'bits'
    n = __builtin_choose_expr(n, 1, 2); // error:31: first argument to '__builtin_choose_expr' is not an integer
    n = __builtin_clz(); // error:9: too few arguments to function '__builtin_clz'
    n = __builtin_isnan(n); // error:25: argument 1 of '__builtin_isnan' must be a floating value
    n = __builtin_add_overflow(real, 1, p); // error:32: argument 1 of '__builtin_add_overflow' must be an integer
    n = __builtin_object_size(p, 4); // error:34: argument 2 of '__builtin_object_size' must be a constant
    p = __builtin_frame_address(n); // error:33: argument 1 of '__builtin_frame_address' must be a constant
    n = __sync_fetch_and_add(n, 1); // error:30: argument 1 of '__sync_fetch_and_add' must be a pointer to
    n = __atomic_load_n(&point, 0); // error:25: argument 1 of '__atomic_load_n' must be a pointer to an
}
