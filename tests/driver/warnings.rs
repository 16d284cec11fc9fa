//! Warnings as a build sees them: as gates, and in each form of output.

use serde_json::{Value, json};

use crate::Folder;

const MASK: &str = "int f(int a)\n{\n\treturn a & 4 == 0;\n}\n";

#[test]
fn a_warning_that_is_made_an_error_stops_the_build() {
    for (name, source) in [
        (
            "implicit-fallthrough",
            "int x; void f(int a) { switch (a) { case 1: x++; case 2: x--; } }",
        ),
        ("nonnull", "__attribute__((nonnull)) void g(int *); void f(void) { g(0); }"),
        ("array-bounds", "int a[2]; int f(void) { int i = 2; return a[i]; }"),
        ("stringop-overflow", "void f(void) { char a[2], *p = a; __builtin_memset(p, 0, 3); }"),
        ("use-after-free", "int f(int *p) { __builtin_free(p); return *p; }"),
        ("conversion", "short f(int a) { return a; }"),
        ("frame-larger-than=64", "void g(int *); void f(void) { int a[99]; g(a); }"),
    ] {
        let folder = Folder::with(&[("a.c", source)]);
        let label = name.split('=').next().unwrap();
        for level in ["-O0", "-O2"] {
            folder.refuses(
                &format!("cc {level} -Werror={name} -c a.c"),
                &format!("[-Werror={label}"),
            );
            folder.run(&format!("cc {level} -Werror={name} -Wno-error={label} -c a.c"));
        }
    }
}

#[test]
fn a_gate_that_checks_nothing_says_so() {
    let folder = Folder::with(&[("a.c", "int x;")]);
    let said = folder.run("cc -Werror -Werror=inline -c a.c 2>&1");
    assert_eq!(said, "gimlet: note: '-Werror=inline' checks nothing: Gimlet lacks this warning\n");
    assert_eq!(folder.run("cc -Werror -Winline -Werror=odr -Wno-error=odr -c a.c 2>&1"), "");
}

#[test]
fn a_missing_folder_is_reported() {
    let said = Folder::with(&[("a.c", "int x;")])
        .run("cc -Wmissing-include-dirs -Ibin -Iabsent -c a.c 2>&1");
    assert_eq!(
        said,
        "gimlet: warning: absent: No such file or directory [-Wmissing-include-dirs]\n"
    );
}

#[test]
fn each_level_accepts_fewer_comments_for_a_fall_through() {
    let comments =
        ["on purpose", "we fall thru to the next", "Else, falls through - see below", "FALLTHRU"];
    let cases: String =
        comments.iter().enumerate().map(|(n, it)| format!("case {n}: x++; /* {it} */\n")).collect();
    let folder = Folder::with(&[(
        "a.c",
        &format!("int x; void f(void) {{ switch (x) {{ {cases} default: x--; }} }}"),
    )]);
    for level in 1..=5 {
        let said = folder.run(&format!("cc -Wimplicit-fallthrough={level} -fsyntax-only a.c 2>&1"));
        assert_eq!(said.matches("warning:").count(), level - 1, "{said}");
    }
}

#[test]
fn a_fix_is_shown_under_its_place() {
    let folder = Folder::with(&[("a.c", MASK), ("b.c", "int f(void)\n{ return puts(\"\"); }\n")]);
    let said = folder.run("cc -Wall -c a.c 2>&1");
    assert!(
        said.ends_with("      |                      ^~\n      |                    (     )\n"),
        "{said}"
    );
    let said = folder.run("cc -c b.c 2>&1");
    assert!(
        said.contains("b.c:1:1: note: include <stdio.h>\n")
            && said.ends_with("  +++ |+#include <stdio.h>\n"),
        "{said}"
    );
}

#[test]
fn a_new_line_is_shown_with_its_tabs_expanded() {
    let source =
        "void f(int n) {\n\tswitch (n) {\n\tcase 0:\n\t\tf(1);\n\tcase 1:\n\t\tf(2);\n\t}\n}\n";
    let said = Folder::with(&[("a.c", source)]).run("cc -Wextra -c a.c 2>&1");
    assert!(said.contains(&format!("  +++ |+{:16}break;\n", "")), "{said}");
}

#[test]
fn diagnostics_come_as_gccs_json() {
    let folder = Folder::with(&[("a.c", MASK)]);
    assert_eq!(folder.run("cc -fdiagnostics-format=json -c a.c 2>&1"), "[]\n");
    let said: Value =
        serde_json::from_str(&folder.run("cc -Wall -fdiagnostics-format=json -c a.c 2>&1"))
            .unwrap();
    let place =
        |column| json!({ "file": "a.c", "line": 3, "column": column, "byte-column": column });
    assert_eq!(
        (&said[0]["kind"], &said[0]["option"]),
        (&json!("warning"), &json!("-Wparentheses"))
    );
    assert_eq!(said[0]["locations"], json!([{ "caret": place(15), "finish": place(16) }]));
    assert_eq!(
        said[0]["fixits"][1],
        json!({ "start": place(19), "next": place(19), "string": ")" })
    );
}

#[test]
fn no_warning_flag_changes_the_code() {
    let program = include_str!("../diagnostics/warn-memory.c");
    let flags = "-Wall -Wextra -Wconversion -Wwrite-strings -Wnull-dereference";
    Folder::with(&[("a.c", program)]).run(&format!(
        "cc -O2 -g -w -c a.c -o a.o; cc -O2 -g {flags} -c a.c -o b.o 2>/dev/null; cmp a.o b.o"
    ));
}
