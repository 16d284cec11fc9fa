//! Each sanitizer reports the faults that gcc's reports, and leaves a right program alone.

use crate::{Folder, functions_with};

const PRELUDE: &str = "#include <alloca.h>\n#include <limits.h>\n#include <setjmp.h>\n\
    #include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n\
    #include <sanitizer/asan_interface.h>\n\
    __attribute__((noipa)) void *hide(void *p) { return p; }\n\
    __attribute__((nonnull(2))) static void second(void *a, void *b) {}\n\
    __attribute__((returns_nonnull)) static void *same(void *p) { return p; }\n\
    __attribute__((noipa)) void *own_local(void) { int x; return hide(&x); }\n\
    __attribute__((noipa)) void leap(jmp_buf to) { char b[99]; hide(b); longjmp(to, 1); }\n\
    __attribute__((noipa)) void fill(void) { char b[999]; memset(hide(b), 1, sizeof b); }\n\
    __attribute__((always_inline)) static inline void keep(int **p) { int x[2]; *p = &x[1]; }\n\
    struct pair { int a, b; }; struct wide { char c[40]; }; struct tail { int n, last[1]; };\n\
    int global[3]; volatile long sink;\n";

/// Statements, in which `one` is 1, and a part of their report. With none, they must run in silence.
type Cases = &'static [(&'static str, &'static str)];

#[rustfmt::skip]
const UNDEFINED: Cases = &[
    ("sink = INT_MAX + one;", "signed integer overflow: 1 + 2147483647 cannot be represented in type 'int'"),
    ("sink = INT_MAX + 1;", "signed integer overflow: 2147483647 + 1"),
    ("long n = LONG_MIN; n -= one;", "-9223372036854775808 - 1 cannot be represented in type 'long int'"),
    ("int n = 65536 * one; sink = n * n;", "65536 * 65536"),
    ("__int128 n = (__int128)one << 126; sink = n + n;", "in type '__int128'"),
    ("int n = INT_MIN * one; sink = -n;", "negation of -2147483648"),
    ("int n = INT_MIN * one; sink = n / -one;", "division of -2147483648 by -1"),
    ("sink = 5 % (one - 1);", "division by zero"),
    ("sink = one << (one + 31);", "shift exponent 32 is too large for 32-bit type 'int'"),
    ("sink = -one << 1;", "left shift of negative value -1"),
    ("sink = (one + 1) << 30;", "left shift of 2 by 30 places"),
    ("sink = global[one + 2];", "index 3 out of bounds for type 'int [3]'"),
    ("char b[one - 1]; hide(b);", "variable length array bound evaluates to non-positive value 0"),
    ("sink = *(int *)hide(0);", "load of null pointer of type 'int'"),
    ("((struct pair *)hide(0))->b = 1;", "member access within null pointer of type 'struct pair'"),
    ("*(int *)hide((char *)global + 1) = 1;", "store to misaligned address"),
    ("char *p = hide((void *)-1); hide(p + 2 * one);", "pointer index expression with base"),
    ("char c = 2; sink = *(_Bool *)hide(&c);", "load of value 2, which is not a valid value for type '_Bool'"),
    ("second(&one, hide(0));", "null pointer passed as argument 2"),
    ("same(hide(0));", "null pointer returned from function"),
    ("sink = __builtin_ctz(one - 1);", "passing zero to ctz()"),
    ("if (one) __builtin_unreachable();", "execution reached an unreachable program point"),
    ("sink = 1.0 / (one - 1);", "division by zero"),
    ("sink = (char)(128.0 * one);", "128 is outside the range of representable values of type 'char'"),
    ("sink = UINT_MAX + one; sink = (char)(127.9 * one); sink = (unsigned)one << 31; hide(&global[one + 2]);", ""),
    ("struct tail *t = calloc(1, 99); sink = t->last[one]; second(0, t); sink = sizeof(int[one - 1]);", ""),
    ("struct { int n, rest[one - 1]; } s; hide(&s);", ""),
];

#[rustfmt::skip]
const ADDRESS: Cases = &[
    ("char *p = hide(malloc(5)); p[5] = 1;", "heap-buffer-overflow"),
    ("int *p = hide(malloc(7)); sink = p[0]; sink = p[1];", "READ of size 4"),
    ("long *p = hide(malloc(8)); sink = p[0]; free(hide(p)); sink = p[0];", "heap-use-after-free"),
    ("struct wide *p = hide(malloc(39)), w = {0}; *p = w;", "0 bytes to the right of 39-byte region"),
    ("char *p = hide(malloc(99)); memcpy(p, p + 1, 50);", "memcpy-param-overlap"),
    ("int first[3], other[3]; hide(other); first[one + 2] = 1; hide(first);", "'first' (line"),
    ("char b[4]; sink = ((char *)hide(b))[-1];", "stack-buffer-underflow"),
    ("char b[one + 4]; ((char *)hide(b))[5] = 1;", "dynamic-stack-buffer-overflow"),
    ("char *p = hide(alloca(one)); p[-1] = 1;", "dynamic-stack-buffer-overflow"),
    ("sink = global[one + 2];", "global variable 'global'"),
    ("sink = ((char *)hide(\"abc\"))[4];", "global-buffer-overflow"),
    ("char *p; { char b[9]; p = &b[0]; } sink = p[8];", "stack-use-after-scope"),
    ("int *p; for (;;) { int b[99]; p = hide(b); break; } sink = *p;", "stack-use-after-scope"),
    ("int *p; { p = hide((int[]){1, 2}); } sink = *p;", "stack-use-after-scope"),
    ("int *p; keep(&p); *(volatile int *)p = 1;", "stack-use-after-scope"),
    ("sink = *(int *)own_local();", "stack-use-after-return"),
    ("char *p = hide(malloc(16)); ASAN_POISON_MEMORY_REGION(p, 16); sink = *p;", "use-after-poison"),
    ("for (int i = 0; i < 9; i++) hide(malloc(8));", "detected memory leaks"),
    ("jmp_buf to; if (!setjmp(to)) leap(to); fill();", ""),
    ("for (int i = 1; i < 9; i++) { char v[i * 9]; int x; *(int *)hide(&x) = *(char *)hide(v) = 0; } fill();", ""),
    ("int n = 0; { again:; int x; *(int *)hide(&x) = 1; } if (!n++) goto again;", ""),
    ("int *p = (int[]){1}; do { if (one) { hide(p); } } while (!*(int *)hide((int[]){1})); sink = *p;", ""),
    ("switch (one) { int x; case 1: *(int *)hide(&x) = 1; }", ""),
];

/// The program runs the case whose number it is given. The first is on the line after the prelude.
fn program(cases: Cases) -> Folder {
    let (mut source, mut table) = (PRELUDE.to_owned(), String::new());
    for (index, (code, _)) in cases.iter().enumerate() {
        source += &format!("void f{index}(int one) {{ {code} }}\n");
        table += &format!("f{index}, ");
    }
    source += &format!(
        "void (*all[])(int) = {{{table}}};\n\
        int main(int argc, char **argv) {{ all[atoi(argv[1])](argc - 1); }}"
    );
    Folder::with(&[("a.c", &source)])
}

fn check(cases: Cases, flags: &str) {
    let folder = program(cases);
    for level in ["-O0", "-O2 -g"] {
        folder.run(&format!("cc -w -fchecking {level} {flags} a.c"));
        for (index, (code, report)) in cases.iter().enumerate() {
            let returns = u8::from(report.ends_with("return"));
            let settings = format!("symbolize=0:detect_stack_use_after_return={returns}");
            let output = folder.shell(&format!("ASAN_OPTIONS={settings} ./a.out {index}"));
            let said = String::from_utf8_lossy(&output.stderr);
            let is_silent = said.is_empty() && output.status.success();
            assert!(
                said.contains(report) && is_silent == report.is_empty(),
                "{level}: {code}\n{said}"
            );
        }
    }
}

#[test]
fn undefined_behaviour_is_reported() {
    check(UNDEFINED, "-fsanitize=undefined,float-divide-by-zero,float-cast-overflow");
}

#[test]
fn bad_addresses_are_reported() {
    check(ADDRESS, "-fsanitize=address");
}

#[test]
fn the_rarer_checks_report_when_asked() {
    let source = "#include <stdlib.h>\nstruct tail { int n, last[1]; } *volatile tail; volatile long sink;
        _Noreturn void leave(void) {}
        int main(int n, char **v) {
            int *small = malloc(3);
            tail = malloc(99), sink = tail->last[n], sink = *small, sink = (char *)tail - (char *)small;
            leave();
        }";
    let said = Folder::with(&[("a.c", source)]).run(
        "cc -w -O2 -fsanitize=undefined,bounds-strict,address,pointer-subtract -fsanitize-recover=address a.c
        ! ASAN_OPTIONS=symbolize=0:halt_on_error=0:detect_invalid_pointer_pairs=1 ./a.out 2>&1",
    );
    for report in [
        "index 1 out of",
        "insufficient space",
        "heap-buffer-overflow",
        "invalid-pointer-pair",
        "unreachable",
    ] {
        assert!(said.contains(report), "{report}\n{said}");
    }
}

#[test]
fn a_report_names_its_operator_and_may_end_the_program() {
    let source = "#include <stdio.h>\n#define ID(x) x\nint main(int n, char **v) {\n\
        int a = n   + 2147483647;\nint b = ID(\nn << 32);\nreturn puts(\"end\") < 0; }";
    let folder = Folder::with(&[("a.c", source)]);
    let run = |flags| {
        let script = format!("cc -w -O2 -fsanitize=undefined {flags} a.c; ./a.out 2>&1 || echo $?");
        let printed = folder.run(&script);
        let lines = printed.lines().filter(|it| !it.contains("Illegal"));
        lines.filter_map(|it| it.split(": ").next()).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(run("-static-libubsan"), "a.c:4:13 a.c:5:9 end");
    assert_eq!(run("-fno-sanitize-recover=all"), "a.c:4:13 1");
    assert_eq!(run("-fno-sanitize-recover=shift"), "a.c:4:13 a.c:5:9 1");
    assert_eq!(run("-fwrapv -fno-sanitize=shift"), "end");
    assert_eq!(run("-fsanitize-trap=shift"), "a.c:4:13 132");
    assert_eq!(run("-fsanitize-undefined-trap-on-error"), "132");
    folder.run("! readelf -d a.out | grep ubsan");
}

#[test]
fn attributes_exempt_a_function_even_if_it_is_small() {
    let source = r#"int plain(int *p) { return *p + 1; }
        __attribute__((no_sanitize_address)) int no_address(int *p) { return *p + 1; }
        __attribute__((no_sanitize("undefined", "thread"))) int no_others(int *p) { return *p + 1; }
        __attribute__((no_sanitize("all"))) static int nothing(int *p) { return *p + 1; }
        int caller(int *p) { return nothing(p); }"#;
    for (flag, mark, checked) in [
        ("address", "__asan_report", "plain no_others"),
        ("thread", "__tsan_read", "plain no_address"),
        ("undefined", "__ubsan_handle", "plain no_address"),
    ] {
        assert_eq!(functions_with(mark, &format!("-O2 -fsanitize={flag}"), source), checked);
    }
}

#[test]
fn checks_are_inline_and_only_where_they_can_fail() {
    let source = "int table[8];
        int sum(int a, int b) { return a + b; }
        int narrow(short a, char b) { return a * b + table[a & 7]; }
        long load(long *p) { return *p; }
        int local(void) { int a[2] = {1, 2}, *p = a; return p[0] + table[1]; }";
    let with = |mark, flag| functions_with(mark, &format!("-O2 -fsanitize={flag}"), source);
    assert_eq!(with("\tjo\t", "undefined"), "sum narrow local");
    assert_eq!(with("out_of_bounds", "undefined"), "");
    assert_eq!(with("cmpb\t$0, 2147450880(", "address"), "narrow load");
}

#[test]
fn races_are_reported_unless_atomics_order_them() {
    let source = "#include <pthread.h>\nint data, flag;
        void *work(void *p) { data = 1; __atomic_store_n(&flag, 1, RELEASE); return p; }
        int main(void) {
            pthread_t t; pthread_create(&t, 0, work, 0);
            while (!__atomic_load_n(&flag, __ATOMIC_ACQUIRE)) {}
            data++; pthread_join(t, 0); return data - 2;
        }";
    let folder = Folder::with(&[("a.c", source)]);
    // The library cannot cope with all the addresses that a newer kernel may choose.
    let script =
        |order| format!("cc -O2 -g -fsanitize=thread -DRELEASE={order} a.c; setarch -R ./a.out");
    folder.run(&script("__ATOMIC_RELEASE"));
    let said = String::from_utf8(folder.shell(&script("__ATOMIC_RELAXED")).stderr).unwrap();
    assert!(
        said.contains("data race") && said.contains("#0 work ") && said.contains("a.c:3"),
        "{said}"
    );
}

#[test]
fn each_library_is_linked_in_each_way() {
    let library = "int shared[2]; int get(int i) { return shared[i]; }";
    let program = "#include <stdlib.h>\nint get(int); void *volatile p;\n\
        int main(int n, char **v) { for (int i = 0; i < 9; i++) p = malloc(1); return get(n); }";
    let folder = Folder::with(&[("l.c", library), ("m.c", program)]);
    folder.run("cc -fsanitize=address -fPIC -shared l.c -o libl.so");
    folder.refuses("cc -fsanitize=address m.c ./libl.so; ./a.out 2", "global variable 'shared'");
    folder.refuses(
        "cc -fsanitize=address -static-libasan m.c l.c; ./a.out 2",
        "global variable 'shared'",
    );
    folder.run("! readelf -d a.out | grep asan");
    folder.run("cc -fsanitize=leak m.c l.c; ./a.out 2>&1 | grep 'LeakSanitizer: detected'");
    folder.refuses("cc -fsanitize=address -static m.c l.c", "cannot specify '-static'");
    folder.refuses("cc -fsanitize=address,thread m.c", "incompatible with '-fsanitize=thread'");
    folder.refuses("cc -fsanitize=memory m.c", "-fsanitize=memory");
    let macros = |flag| folder.run(&format!("cc -fsanitize={flag} -dM -E l.c | grep SANITIZE"));
    assert_eq!(macros("address"), "#define __SANITIZE_ADDRESS__ 1\n");
    assert_eq!(macros("thread"), "#define __SANITIZE_THREAD__ 1\n");
}

#[test]
fn the_code_is_the_same_by_way_of_text_and_with_debug_information() {
    for (cases, flag, pass) in [
        (UNDEFINED, "-fsanitize=undefined", "ubsan"),
        (ADDRESS, "-fsanitize=address,undefined", "asan"),
        (ADDRESS, "-fsanitize=thread", "tsan"),
        (ADDRESS, "-fprofile-arcs -fprofile-data=/a.gcda", "profile"),
    ] {
        program(cases).run(&format!(
            "compile() {{ cc -w -O2 -fchecking {flag} \"$@\"; }}
            code() {{ compile -c \"$@\" -o a.o; objcopy -O binary -j .text a.o /dev/stdout | cksum; }}
            direct=$(code a.c)
            test \"$direct\" = \"$(code -g a.c)\"
            for pass in gimple {pass}; do
                compile -emit-gimple=$pass a.c
                test \"$direct\" = \"$(code a.gimple)\"
            done"
        ));
    }
}
