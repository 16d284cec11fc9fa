//! The flags that kernels and firmware are built with.

use crate::{Folder, functions_with};

const KERNEL: &str = "-O2 -fchecking -fno-pie -mcmodel=kernel";

/// Integer code for which the compiler would choose SSE registers.
const WOULD_USE_SSE: &str = "#include <stdarg.h>
    struct block { long words[9]; };
    void copy(struct block *to, struct block *from) { *to = *from; }
    void clear(struct block *it) { *it = (struct block){0}; }
    void pair(long *p) { p[0] = 0, p[1] = 0; }
    void add(int *restrict a, int *restrict b) { for (int i = 0; i < 64; i++) a[i] += b[i]; }
    long sum(int n, ...) { va_list list; va_start(list, n); long s = 0; while (n--) s += va_arg(list, long); return s; }
    int main(void) {
        struct block a = {{1, [8] = 2}}, b;
        copy(&b, &a), clear(&a);
        return sum(7, a.words[8], b.words[8], 1l, 1l, 1l, 1l, 1l) != 7;
    }";

#[test]
fn code_keeps_off_the_units_that_it_lacks() {
    assert!(functions_with("xmm", "-O3", WOULD_USE_SSE).starts_with("copy clear pair add sum"));
    let folder = Folder::with(&[("a.c", WOULD_USE_SSE)]);
    for flags in ["-O0 -mno-sse", "-O3 -mgeneral-regs-only -fzero-call-used-regs=all"] {
        folder.run(&format!(
            "cc -fchecking {flags} a.c; ./a.out; cc -S {flags} a.c; ! grep -E 'xmm|fldz' a.s"
        ));
    }
    assert_eq!(functions_with("xmm", "-O3 -mno-sse2", WOULD_USE_SSE), "sum");
    let macros = |flags| {
        folder.run(&format!("cc -dM -E {flags} a.c | grep -Eo '__(MMX|SSE[23]?)__' | sort | xargs"))
    };
    assert_eq!(macros("-march=core2 -mno-sse2 -mno-mmx"), "__SSE__\n");
    assert_eq!(macros("-mgeneral-regs-only -msse3"), "__SSE2__ __SSE3__ __SSE__\n");
}

#[test]
fn floating_point_needs_its_unit() {
    let source =
        "double half(void) { return 0.5; }\nlong double twice(long double x) { return x + x; }";
    let own = "__attribute__((target(\"sse2\"))) double f(double x) { return x * x; }\n\
        __attribute__((target(\"general-regs-only\"))) void g(long *p) { p[0] = p[1] = 0; }";
    let folder = Folder::with(&[("a.c", source), ("own.c", own)]);
    folder.refuses(
        "cc -O2 -c -mno-sse a.c",
        "a.c:1:21: error: floating point or a vector cannot be used with '-mno-sse'",
    );
    folder.refuses("cc -c -mno-80387 a.c", "'long double' cannot be used with '-mno-80387'");
    folder.refuses("cc -c -mno-fp-ret-in-387 a.c", "cannot be returned with '-mno-fp-ret-in-387'");
    folder.run("cc -mno-sse -emit-gimple own.c; cc -c own.gimple");
    assert_eq!(functions_with("xmm", "-O2", own), "f");
    let call = "void log(const char *, ...) __asm__(\"say\"); void f(void) { log(\"\"); }";
    assert_eq!(functions_with("%eax", "-w -O2 -mno-sse", call), "f");
    assert_eq!(functions_with("%eax", "-w -O2 -mno-sse -mskip-rax-setup", call), "");
}

#[test]
fn a_kernel_uses_the_addresses_that_it_is_linked_for() {
    let source = "extern char text[], absent __attribute__((weak)); void g(char *); int n;
        char *start(void) { return text; } void pass(void) { g(&absent); }
        void guarded(void) { char a[64]; g(a); }
        int choose(int x) { switch (x) { case 0: g(0); case 1: n++; case 2: g(text); case 3: n *= 3; case 4: g(0); } return n; }
        long own(void) { long x; __asm__(\"movq %%gs:%P1, %0\" : \"=r\"(x) : \"p\"(&n)); return x; }";
    let flags = format!("{KERNEL} -fstack-protector");
    for (mark, functions) in [
        ("movq\t$text, ", "start choose"),
        ("movq\t$absent, ", "pass"),
        ("%gs:40", "guarded"),
        ("jmp\t*.LJ0.choose(,", "choose"),
        ("%gs:n,", "own"),
        ("GOT", ""),
    ] {
        assert_eq!(functions_with(mark, &flags, source), functions, "{mark}");
    }
    Folder::with(&[("a.c", source)])
        .refuses("cc -c -mcmodel=kernel a.c", "'-mcmodel=kernel' needs '-fno-pie'");
}

/// Touches data, constants, a jump table and the C library.
const TRAVELLER: &str = "#include <stdio.h>
    char first[SIZE], second[SIZE]; static int small = 1; extern char elsewhere[];
    static double weight(int n) { switch (n) { case 0: small++; case 1: small *= 2; case 2: small += 3; case 3: small ^= 1; case 4: return small * 1.5; } return 0; }
    int main(int count, char **words) {
        first[SIZE - 1] = 1, second[SIZE - count] = 2, elsewhere[count] = 3;
        printf(\"%d %g\", first[SIZE - count] + second[SIZE - 1] + elsewhere[1], weight(count));
    }";

#[test]
fn each_code_model_reaches_what_it_promises() {
    let folder = Folder::with(&[("a.c", TRAVELLER), ("b.c", "char elsewhere[SIZE];")]);
    let far = "-Wl,--section-start=.bss=0x200000000,--section-start=.rodata=0x100000000";
    for flags in [
        "-mcmodel=medium -DSIZE=1200000000 -O2 -fcommon",
        "-mcmodel=medium -DSIZE=1200000000 -fno-pie -no-pie -fno-integrated-as",
        "-mcmodel=large -DSIZE=1200000000 -O2 -fPIC",
        "-mcmodel=large -DSIZE=9 -O2 -masm=intel -fno-integrated-as",
        "-mcmodel=large -DSIZE=1200000000 -fno-pie -no-pie",
        "-mcmodel=kernel -DSIZE=9 -O2 -fno-pie -no-pie",
    ] {
        assert_eq!(
            folder.run(&format!("cc -fchecking {flags} a.c b.c; ./a.out")),
            "6 6",
            "{flags}"
        );
    }
    let bare = "int n; static void leave(long status) { __asm__(\"syscall\" : : \"a\"(60), \"D\"(status)); }
        void _start(void) { n += \"abc\"[n + 1]; leave(n * 0.5 != 49); }";
    Folder::with(&[("a.c", bare)])
        .run(&format!("cc -mcmodel=large -fno-pie -fno-asynchronous-unwind-tables -static -nostdlib {far} a.c; ./a.out"));
}

#[test]
fn a_word_boundary_is_kept_and_made_up_for() {
    let source = "#define OPAQUE __attribute__((noipa))
        OPAQUE int is_off(void *p) { return (long)p % 16; }
        OPAQUE int leaf(void) { return 0; } OPAQUE int plain(void) { return leaf() + 1; }
        OPAQUE int aligned(int n) { _Alignas(16) char a[16]; return is_off(a) | is_off(__builtin_alloca(n)); }
        OPAQUE int spills(void) {
            typedef int v __attribute__((vector_size(16))); v a = {leaf(), 1}, b = {leaf(), 2};
            __asm__(\"\" : \"+x\"(a), \"+x\"(b)); leaf(); return (a + b)[0];
        }
        OPAQUE int both(void) { return aligned(3) | spills(); }
        int main(void) { return both() | aligned(9) | spills(); }";
    let flags = "-O2 -fchecking -mpreferred-stack-boundary=3";
    Folder::with(&[("a.c", source)]).run(&format!("cc {flags} a.c; ./a.out"));
    assert_eq!(functions_with("andq\t$-16, %rsp", flags, source), "aligned spills");
    assert!(functions_with("%rsp", "-O2", source).contains("plain"));
    assert!(!functions_with("%rsp", flags, source).contains("plain"));
}

#[test]
fn a_fixed_register_is_left_alone() {
    let source = "int g(int); int f(int a, int b) { return g(a) + g(b) + a * b; }";
    assert_eq!(functions_with("bx", "-O2", source), "f");
    assert_eq!(functions_with("bx", "-O2 -fchecking -ffixed-rbx", source), "");
    Folder::with(&[("a.c", source)]).refuses("cc -c -ffixed-nowhere a.c", "invalid argument");
}

#[test]
fn indirect_branches_and_returns_go_through_thunks() {
    let source = "struct ops { void (*run)(void); }; void call(struct ops *it) { it->run(); it->run(); }
        __attribute__((indirect_branch(\"keep\"), function_return(\"keep\"))) int kept(int (*f)(void)) { return f() + 1; }
        int leaf(void) { return 1; }";
    let flags =
        format!("{KERNEL} -g -mindirect-branch=thunk-extern -mfunction-return=thunk-extern");
    assert_eq!(functions_with("call __x86_indirect_thunk_r11", &flags, source), "call");
    assert_eq!(functions_with("jmp __x86_indirect_thunk_r", &flags, source), "call");
    assert_eq!(functions_with("jmp __x86_return_thunk", &flags, source), "leaf");
    assert_eq!(functions_with("\t*%r", &flags, source), "kept");
    assert_eq!(
        functions_with("cs; call", &format!("{flags} -mindirect-branch-cs-prefix"), source),
        "call"
    );
    assert_eq!(functions_with("call\t*%r11", "-O2 -mindirect-branch-register", source), "call");
    assert_eq!(functions_with("ret\n\tint3", "-O2 -mharden-sls=return", source), "kept leaf");
    assert_eq!(functions_with("int3", "-O2 -mharden-sls=indirect-jmp", source), "call");
}

#[test]
fn what_linux_counts_on_of_gcc_holds() {
    let source = "enum mode { ON }; void *pass(enum mode it, _Bool b) { return b ? (void *)it : (void *)b; }
        void early(int, int, int, int, int);
        static inline void wrapper(int a) { early(a, 1, 2, 3, 4); }
        __attribute__((section(\".init.text\"), cold)) void start(int a) { wrapper(a); wrapper(a + 1); }
        int kind(int c) { return __builtin_isdigit(c) + __builtin_isascii(c) + __builtin_toascii(c); }
        _Static_assert(__builtin_isdigit('9') && !__builtin_isdigit(':') && !__builtin_isdigit('/'), \"\");
        _Static_assert(__builtin_isascii(127) && !__builtin_isascii(-1) && __builtin_toascii(200) == 72, \"\");";
    assert_eq!(functions_with("\tcall", "-Os -Werror", source), "start");
    assert_eq!(functions_with("early", "-Os", source), "start");
    let script = Folder::with(&[("a.S", "#define D .\n.data..percpu D.D\n")]).run("cc -E -P a.S");
    assert_eq!(script.trim(), ".data..percpu .. .");
}

#[test]
fn a_short_wchar_is_utf16() {
    let source = "#include <stddef.h>\nwchar_t text[] = L\"a\" \"\\U0001F600\";\n\
        int main(void) { return sizeof text != 8 || text[1] != 0xd83d || L'\\xffff' < 0 || __WCHAR_MAX__ != 65535; }";
    Folder::with(&[("a.c", source)]).run("cc -fshort-wchar -Werror a.c; ./a.out");
}

#[test]
fn narrow_code_is_assembled_but_not_compiled() {
    let source = "#if defined __i386__ && !defined __x86_64__\npusha\n#endif\n";
    let folder = Folder::with(&[("a.S", source), ("b.c", "")]);
    let flags = "-m16 -march=i386 -mregparm=3 -mpreferred-stack-boundary=2";
    let listing = folder.run(&format!("cc {flags} -c a.S; objdump -d a.o"));
    assert!(listing.contains("elf32-i386") && listing.contains("pusha"), "{listing}");
    folder.refuses("cc -m32 -c a.S b.c", "unsupported command-line option '-m32'");
    folder.refuses("cc -m32 a.S", "unsupported command-line option '-m32'");
    folder.refuses("cc -march=i386 -c a.S", "'-march=i386'");
    folder.run("cc -m32 -m64 -c b.c");
}
