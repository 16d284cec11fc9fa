// flags: -fexceptions
int a __attribute__((section));
int b __attribute__((visibility("secret")));
int c __attribute__((mode(nonsense)));
float d __attribute__((mode(SI)));
int e __attribute__((vector_size(6)));
int f __attribute__((vector_size(12)));
_Bool g __attribute__((vector_size(16)));
static int h __attribute__((weak));
int i __attribute__((section("one")));
int i __attribute__((section("two")));
void j(void) __attribute__((constructor(70000)));
void k(void) __attribute__((alias("missing")));
void l(void) __attribute__((alias("m")));
void m(void) __attribute__((alias("l")));
void n(void) __attribute__((ms_abi));
int gone __attribute__((unavailable("since 2.0")));
void release(int *);
int o(void) {
    int unwound __attribute__((cleanup(release)));
    int p __attribute__((cleanup(a)));
    int q __attribute__((section("local")));
    return gone;
}
