struct point { int x, bits : 2; } point;
void f(int n, double real, int *p) {
    __builtin_va_list list;
    __builtin_va_start(list, n);
    n = __builtin_va_arg(n, int);
    n = __builtin_offsetof(struct point, y);
    n = __builtin_offsetof(struct point, bits);
    n = __builtin_choose_expr(n, 1, 2);
    n = __builtin_clz();
    n = __builtin_isnan(n);
    n = __builtin_add_overflow(real, 1, p);
    n = __builtin_object_size(p, 4);
    p = __builtin_frame_address(n);
    n = __sync_fetch_and_add(n, 1);
    n = __atomic_load_n(&point, 0);
}
