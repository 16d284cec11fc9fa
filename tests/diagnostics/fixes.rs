//! Applies the fixes that the compiler offers, and compiles the result.

use std::process::Command;

/// Faulty code, and what its fixes make of it.
#[rustfmt::skip]
const MENDS: &[(&str, &str)] = &[
    ("int f(int a) { return a & 4 == 0; }", "int f(int a) { return a & (4 == 0); }"),
    ("int f(int a, int b) { return a && b || a; }", "int f(int a, int b) { return (a && b) || a; }"),
    ("void f(int a) { while (a = a / 2) {} }", "void f(int a) { while ((a = a / 2)) {} }"),
    ("int f(int a) { return !a == 5; }", "int f(int a) { return !(a == 5); }"),
    ("int f(int a) { return !a & 4; }", "int f(int a) { return !(a & 4); }"),
    ("int f(_Bool a) { return ~a; }", "int f(_Bool a) { return !a; }"),
    ("void f(int a) { if (a); }", "void f(int a) { if (a){} }"),
    ("void f(int *a) { if (a) if (*a) ++*a; else --*a; }", "void f(int *a) { if (a) { if (*a) ++*a; else --*a; } }"),
    ("void f(int *a) { switch (*a) { case 0: ++*a; default: --*a; } }", "void f(int *a) { switch (*a) { case 0: ++*a; break; default: --*a; } }"),
    ("void f(int *a) { switch (*a) {\n case 0:\n   ++*a;\n case 1: --*a; } }", "void f(int *a) { switch (*a) {\n case 0:\n   ++*a;\n   break;\n case 1: --*a; } }"),
    ("int a[2][2] = { 1, 2, 3 };", "int a[2][2] = { {1, 2}, {3} };"),
    ("const const int a;", "const  int a;"),
    ("int f();", "int f(void);"),
    ("int a = 1\n;int f(void) { return a\n}", "int a = 1\n;int f(void) { return a;\n}"),
    ("struct s { int m; }; int f(struct s *p) { return p.m; }", "struct s { int m; }; int f(struct s *p) { return p->m; }"),
    ("#include <stddef.h>\nint f(void) { return puts(\"\"); }", "#include <stddef.h>\n#include <stdio.h>\nint f(void) { return puts(\"\"); }"),
    ("#include <stdio.h>\nvoid f(size_t n) { printf(\"%%\\t%4d\", n); }", "#include <stdio.h>\nvoid f(size_t n) { printf(\"%%\\t%4zu\", n); }"),
    ("#include <stdio.h>\nvoid f(double *d) { (void) !scanf(\"%f\", d); }", "#include <stdio.h>\nvoid f(double *d) { (void) !scanf(\"%lf\", d); }"),
    ("#include <stdio.h>\nvoid f(char *s) { printf(s); }", "#include <stdio.h>\nvoid f(char *s) { printf(\"%s\", s); }"),
    ("#include <stdlib.h>\nlong f(long n) { return abs(n); }", "#include <stdlib.h>\nlong f(long n) { return labs(n); }"),
    ("#include <string.h>\nvoid f(int *p) { memset(p, 0, sizeof(p)); }", "#include <string.h>\nvoid f(int *p) { memset(p, 0, sizeof(*p)); }"),
    ("#include <string.h>\nvoid f(int *p, int n) { memset(p, n, 0); }", "#include <string.h>\nvoid f(int *p, int n) { memset(p, 0, n); }"),
    ("#include <unistd.h>\nvoid f(char *s) { execl(s, s, 0); }", "#include <unistd.h>\nvoid f(char *s) { execl(s, s, (char *) 0); }"),
];

/// Faulty code that must be offered no fix.
const LEFT_ALONE: &[&str] = &[
    "#define ODD(a) a & 1 == 1\nint f(int a) { return ODD(a); }",
    "#define TWICE(a) (a) + (a)\nint f(int a) { return TWICE(a & 1 == 1); }",
    "#line 9 \"grammar.y\"\nint f(int a) { return a & 1 == 1; }",
];

/// What the compiler says of a source, and the source with the fixes made.
fn mended(source: &str) -> (String, String) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.c"), source).unwrap();
    let mut compiler = Command::new(env!("CARGO_BIN_EXE_gimlet-cc"));
    compiler.current_dir(&folder).env_remove("GIMLET_URL");
    let flags = "-fsyntax-only -Wall -Wextra -Wformat-security -Wstrict-prototypes -fdiagnostics-parseable-fixits";
    let said =
        String::from_utf8(compiler.args(flags.split(' ')).arg("a.c").output().unwrap().stderr)
            .unwrap();
    let offset = |place: &str| {
        let (line, column) = place.split_once(':').unwrap();
        let before = source.split_inclusive('\n').take(line.parse::<usize>().unwrap() - 1);
        before.map(str::len).sum::<usize>() + column.parse::<usize>().unwrap() - 1
    };
    let mut text = source.to_owned();
    for edit in said.lines().rev().filter_map(|line| line.strip_prefix("fix-it:\"a.c\":{")) {
        let (range, new) = edit.split_once("}:").unwrap();
        let (start, end) = range.split_once('-').unwrap();
        text.replace_range(
            offset(start)..offset(end),
            &serde_json::from_str::<String>(new).unwrap(),
        );
    }
    (said, text)
}

#[test]
fn a_fix_gives_code_without_the_fault() {
    for &(faulty, right) in MENDS {
        let (said, text) = mended(faulty);
        assert_eq!(text, right, "{said}");
        assert_eq!(mended(right).0, "");
    }
}

#[test]
fn no_fix_is_offered_in_a_macro_or_in_generated_code() {
    for source in LEFT_ALONE {
        let (said, _) = mended(source);
        assert!(said.contains("[-Wparentheses]") && !said.contains("fix-it:"), "{said}");
    }
}
