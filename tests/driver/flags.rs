//! Flags, attributes and pragmas take effect, and probes get gcc's answers.

use crate::{Folder, functions_with};

#[test]
fn thread_local_variables_are_reached_by_their_model() {
    let source = "__thread int a, b __attribute__((tls_model(\"initial-exec\")));
        __thread int c __attribute__((tls_model(\"local-exec\"))), d __attribute__((tls_model(\"global-dynamic\")));
        int plain(void) { return a; } int initial(void) { return b; }
        int local(void) { return c; } int global(void) { return d; }";
    assert_eq!(functions_with("@tlsgd", "-fPIC", source), "plain global");
    assert_eq!(
        functions_with("@gottpoff", "-fPIC -ftls-model=initial-exec", source),
        "plain initial"
    );
    assert_eq!(functions_with("@tpoff", "-fPIC", source), "local");
    assert_eq!(functions_with("@tpoff", "", source), "plain initial local global");
}

#[test]
fn what_is_retained_survives_the_linker() {
    let source = "#define KEPT __attribute__((used, retain))
        KEPT static int kept_data = 1; KEPT static void kept_code(void) {}
        KEPT __attribute__((section(\"entries\"))) static const int kept_entry = 2;
        __attribute__((used)) static int lost_data = 3;
        int main(void) {}";
    let folder = Folder::with(&[("a.c", source)]);
    for build in ["cc -c -fdata-sections a.c", "cc -S -fdata-sections a.c; cc -c a.s"] {
        let script =
            format!("{build}; cc a.o -Wl,--gc-sections; nm -j a.out | grep -E 'kept|lost'");
        assert_eq!(folder.run(&script), "kept_code\nkept_data\nkept_entry\n");
    }
}

#[test]
fn optimize_sets_a_functions_own_flags() {
    let source = "int other(int);
        int plain(int n) { return other(n); }
        __attribute__((optimize(\"O2\"))) int raised(int n) { return other(n); }
        __attribute__((optimize(0))) int lowered(int n) { return other(n); }
        #pragma GCC push_options
        #pragma GCC optimize(\"O2\", \"no-optimize-sibling-calls,no-plt\")
        int by_pragma(int n) { return other(n); }
        #pragma GCC pop_options
        int after(int n) { return other(n); }";
    assert_eq!(functions_with("jmp\tother", "-O0 -g -fchecking", source), "raised");
    assert_eq!(functions_with("jmp\tother", "-O2", source), "plain raised after");
    assert_eq!(functions_with("other@GOTPCREL", "-O2", source), "by_pragma");
}

#[test]
fn calls_and_variables_are_reached_as_asked() {
    let source = "void near(void), far(void) __attribute__((noplt)); extern int outer;
        void a(void) { near(); } void b(void) { far(); } int c(void) { return outer; }";
    assert_eq!(functions_with("@GOTPCREL", "", source), "b");
    assert_eq!(functions_with("@GOTPCREL", "-fno-plt", source), "a b");
    assert_eq!(functions_with("@GOTPCREL", "-mno-direct-extern-access", source), "b c");
}

#[test]
fn flatten_inlines_what_is_too_large() {
    let source = format!(
        "void g(int); void large(int n) {{ {} }}
         void plain(int n) {{ large(n); }} __attribute__((flatten)) void flat(int n) {{ large(n); }}",
        "g(n);".repeat(40)
    );
    assert_eq!(functions_with("\tg@PLT", "-O2", &source), "large flat");
}

#[test]
fn objects_have_the_layout_that_was_asked_for() {
    let folder = Folder::with(&[("a.c", "void f(void) {} void g(void) {}")]);
    assert!(folder.run("cc -O2 -falign-functions=48 -c a.c; nm a.o").contains("040 T g"));
    assert!(folder.run("cc -O2 -fno-align-functions -c a.c; nm a.o").contains("001 T g"));
    let has_tables =
        |build: &str| folder.run(&format!("{build}; readelf -S a.o")).contains(".eh_frame");
    assert!(!has_tables("cc -fno-asynchronous-unwind-tables -c a.c"));
    assert!(!has_tables("cc -fno-asynchronous-unwind-tables -S a.c; cc -c a.s"));
    assert!(has_tables("cc -fno-asynchronous-unwind-tables -funwind-tables -c a.c"));
}

#[test]
fn line_markers_name_only_files_that_exist() {
    let folder = Folder::with(&[("a.c", "#include <stddef.h>\n#include <stdint.h>\nsize_t n;")]);
    let text = folder.run("cc -E a.c | tee a.i; cc -c -Wall -Werror a.i");
    let markers = text.lines().filter(|line| line.starts_with("# "));
    for name in markers.filter_map(|line| line.split('"').nth(1)) {
        let is_pseudo = matches!(name, "<built-in>" | "<command-line>");
        assert!(is_pseudo || folder.0.path().join(name).exists(), "{name}");
    }
}

#[test]
fn build_systems_find_what_they_look_for() {
    let folder = Folder::with(&[("a.c", "int n;")]);
    folder.run("cc -v 2>&1 | grep '^gcc version 12.*Gimlet'");
    folder.run("cc -v --help >help 2>&1; grep -e -fwrapv help; grep -e -fvisibility= help");
    folder.run("cc -march=x86-64 -march=native -c a.c");
    for processor in ["armv8-a+crc", "rv64gc", "no-such-cpu"] {
        folder.refuses(&format!("cc -march={processor} -c a.c"), processor);
    }
}

#[test]
fn gprof_gets_the_calls() {
    let source = "#define OWN __attribute__((noipa))
        OWN static double leaf(double x, long n) { return x + n; }
        int main(void) {
            double sum = 0;
            OWN void inner(double more) { sum = more; }
            for (int n = 0; n < 7; n++) inner(leaf(sum, n));
            return sum != 21;
        }";
    let folder = Folder::with(&[("a.c", source)]);
    for flags in
        ["-O0", "-O2 -g -fchecking -fcf-protection", "-static", "-masm=intel -fno-integrated-as"]
    {
        let graph =
            folder.run(&format!("rm -f gmon.out; cc -pg {flags} a.c; ./a.out; gprof -b -q"));
        let words = graph.split_whitespace().collect::<Vec<_>>().join(" ");
        assert!(words.contains(" 7/7 main [") && words.contains(" 7 leaf ["), "{graph}");
    }
}

#[test]
fn a_function_can_be_exempt_from_profiling() {
    let source = "void seen(void) {} __attribute__((no_instrument_function)) void unseen(void) {}";
    assert_eq!(functions_with("mcount", "-p", source), "seen");
}

#[test]
fn intel_syntax_gives_lea_no_segment() {
    let folder = Folder::with(&[(
        "a.c",
        "void *f(void) { void g(void *); g(__builtin_alloca(0)); return 0; }",
    )]);
    assert_eq!(
        folder.run("cc -O2 -masm=intel -S a.c; as a.s -o a.o 2>&1; grep -c 'lea.*\\[15]' a.s"),
        "1\n"
    );
}

#[test]
fn a_build_by_profile_goes_through() {
    let folder = Folder::with(&[("a.c", "int main(void) {}")]);
    folder.run("cc -fprofile-generate -c a.c; cc -fprofile-generate a.o; ./a.out; test -s a.gcda");
    folder.run("cc -fprofile-generate=$PWD/counts a.c; ./a.out; find counts | grep gcda");
    folder.run("cc -O2 -fprofile-use -fprofile-correction a.c; ./a.out");
    let said = folder.run("cc -emit-gimple a.c; cc -ftest-coverage -c a.gimple 2>&1");
    assert!(said.contains("'-ftest-coverage' writes its notes only when it compiles C"), "{said}");
}

#[test]
fn only_an_executable_sets_the_floating_point_units() {
    let source = "#include <stdio.h>
        volatile double tiny = 1e-308; volatile long double one = 1, last = 0x1p-60;
        int main(void) { volatile double less = tiny / 8; volatile long double more = one + last;
                         printf(\"%d%d\", less != 0, more != one); }";
    let folder = Folder::with(&[("a.c", source), ("l.c", "int unused;")]);
    folder.run("cc -c a.c; cc -shared -ffast-math -mpc64 l.c -o l.so");
    for (flags, kept) in [
        ("-Wl,--no-as-needed ./l.so", "11"),
        ("-ffast-math", "01"),
        ("-Ofast -Xlinker -O1", "01"),
        ("-Ofast -O2", "11"),
        ("-ffast-math -fno-fast-math", "11"),
        ("-mpc64", "10"),
    ] {
        assert_eq!(folder.run(&format!("cc a.o {flags}; ./a.out")), kept, "{flags}");
    }
}

#[test]
fn a_whole_program_exports_little() {
    let source = "int inner = 1; int helper(void) { return inner; }
        __attribute__((externally_visible)) int shown; __attribute__((used)) void for_asm(void) {}
        int abs(int n) { return n; } int main(void) { return helper() - 1; }";
    let folder = Folder::with(&[("a.c", source)]);
    let public =
        |flags| folder.run(&format!("cc -fwhole-program {flags} -c a.c; nm -gj a.o | xargs"));
    assert_eq!(public("-O2"), "abs for_asm main shown\n");
    assert_eq!(public("-O2 -flto=auto"), "abs for_asm helper inner main shown\n");
    folder.run("cc -fwhole-program -g a.c; ./a.out");
}

#[test]
fn plain_bit_fields_have_the_sign_that_was_asked_for() {
    let source = "#include <stdio.h>
        typedef int plain; typedef signed int with_sign; typedef with_sign again;
        struct { int a : 2; plain b : 2; const char c : 2; signed d : 2; again e : 2; int f; } s = { -1, -1, -1, -1, -1, -1 };
        int main(void) { printf(\"%d %d %d %d %d %d\", s.a, s.b, s.c, s.d, s.e, s.f); }";
    let folder = Folder::with(&[("a.c", source)]);
    assert_eq!(folder.run("cc -funsigned-bitfields a.c; ./a.out"), "3 3 3 -1 -1 -1");
    assert_eq!(
        folder.run("cc -funsigned-bitfields -fsigned-bitfields a.c; ./a.out"),
        "-1 -1 -1 -1 -1 -1"
    );
}

#[test]
fn plain_literals_have_the_encoding_that_was_asked_for() {
    let source = "#include <string.h>
        _Static_assert(sizeof u8\"é\" == 3 && L'é' == 0xe9 && (unsigned char)'é' == 0xe9, \"\");
        int main(void) { return strcmp(\"é\\u00e8\\xff\" __GNUC_EXECUTION_CHARSET_NAME, \"\\351\\350\\377ISO-8859-1\"); }";
    let folder = Folder::with(&[("a.c", source), ("b.c", "char *price = \"5 €\";")]);
    folder.run("cc -fexec-charset=ISO-8859-1 a.c; ./a.out");
    folder.refuses("cc -fexec-charset=latin1 -c b.c", "ISO-8859-1 has no '€'");
    folder.refuses("cc -fexec-charset=IBM1047 -c b.c", "unsupported");
}

#[test]
fn simd_pragmas_are_known_when_asked_for() {
    let source = "void f(int *a) {\n#pragma omp simd\nfor (int i = 0; i < 8; i++) a[i] = i; }";
    let folder = Folder::with(&[("a.c", source)]);
    folder.run("cc -Wall -Werror -fopenmp-simd -c a.c");
    folder.refuses("cc -Wall -Werror -c a.c", "ignoring '#pragma omp simd'");
}

#[test]
fn a_dry_run_shows_the_steps_and_takes_none() {
    let folder = Folder::with(&[("a.c", "not C")]);
    let steps = folder.run("cc '-###' -O2 a.c -lm 2>&1");
    assert!(
        steps.contains("\n gimlet-cc -O2 -c a.c -o ") && steps.contains("\n ld -o a.out "),
        "{steps}"
    );
    assert_eq!(folder.run("ls"), "a.c\nbin\n");
}

#[test]
fn headers_heed_the_guards_of_other_systems() {
    let source = "#define _WCHAR_T_DEFINED\ntypedef unsigned short wchar_t;
        #include <stdarg.h>\n#include <stddef.h>
        #ifndef _SIZE_T_DEFINED\ntypedef unsigned size_t;\n#endif
        #ifndef _VA_LIST_\ntypedef char *va_list;\n#endif";
    Folder::with(&[("a.c", source)]).run("cc -c a.c");
}

#[test]
fn a_missing_temporary_folder_is_passed_over() {
    Folder::with(&[("a.c", "int main(void) {}")]).run("TMPDIR=$PWD/none cc a.c; ./a.out");
}
