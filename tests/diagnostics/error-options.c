// flags: -Wall
__attribute__((optimize("O3", "unroll-loops,no-tree-vectorize", 2, "-Os"))) void tuned(void);
__attribute__((target("avx2,arch=haswell", "no-avx512f"), hot, nonnull)) void wider(void);
__attribute__((optimize("no-such-pass"))) void a(void); // warning:25: bad option '-fno-such-pass' to 'optimize'
__attribute__((optimize("PIC"))) void b(void); // warning:25: bad option '-fPIC' to 'optimize'
__attribute__((optimize("openmp"))) void c(void); // error:25: unsupported option '-fopenmp' in 'optimize'
__attribute__((target("neon"))) void d(void); // error:23: unknown option 'neon' in 'target'
__attribute__((target("arch=armv8-a"))) void e(void); // error:23: unknown option 'arch=armv8-a' in 'target'
__attribute__((target("long-double-64"))) void f(void); // error:23: unsupported option 'long-double-64'
__attribute__((zero_call_used_regs("some"))) void g(void); // error:36: unrecognized 'zero_call_used_regs' attribute argument 'some'
__attribute__((nocf_check)) void h(void); // warning:16: 'nocf_check' attribute ignored without
__attribute__((stdcall)) void i(void); // warning:16: 'stdcall' attribute directive ignored
__attribute__((alloc_size(0))) void *j(int); // warning:27: 'alloc_size' attribute argument does not refer
__attribute__((format(prinft, 1, 2))) void k(char *, ...); // warning:23: 'prinft' is an unrecognized format
__thread int l __attribute__((tls_model("fast"))); // error:41: unrecognized 'tls_model' attribute argument 'fast'
int m __attribute__((tls_model("local-exec"))); // warning:5: 'tls_model' attribute ignored
#pragma GCC target("sve") // error:20: unknown option 'sve' in 'target'
#pragma GCC diagnostic ignored "-Wsuch" // warning:1: unknown option '-Wsuch'
#pragma STDC FENV_ACCESS ON // warning:1: ignoring '#pragma STDC FENV_ACCESS'
int n(unsigned *r) { return _rdrand32_step(r); } // error:29: implicit declaration of function '_rdrand32_step', an intrinsic
int o(void) { return _mm512_movepi8_mask(); } // error:22: implicit declaration of function '_mm512_movepi8_mask', an intrinsic
int p(void) { return _rotate(); } // warning:22: implicit declaration of function '_rotate'
