//! gcov reads our notes and counts, and says of each line what it says of gcc's.

use crate::Folder;

const PROGRAM: &str = r#"#include <stdio.h>
#include <stdlib.h>
#include "half.h"
#define BOTH(a, b) (void)(a), (void)(b)
static int sum(int n)
{
    int total = 0;
    for (int i = 0;
         i < n;
         i++) {
        if (i & 1)
            continue;
        total += half(i);
    }
    switch (n) {
    case 1:
    case 2:
        total++;
        break;
    default:
        return printf("%d\n",
                      total + 1);
    }
    if (n > 1 &&
        total > 0)
        goto out;
    BOTH(rand(),
         rand());
out:
    return total;
}
static void unused(void) { puts("never"); }
static inline void absent(void) { puts("nowhere"); }
static void finish(int n)
{
    if (n)
        exit(0);
}
int main(void)
{
    sum(1), sum(2), sum(5);
    finish(0);
    finish(1);
    puts("not reached");
}
"#;

fn program() -> Folder {
    Folder::with(&[
        ("src/a.c", PROGRAM),
        ("src/half.h", "static int half(int n)\n{\n    return n / 2;\n}\n"),
    ])
}

#[test]
fn lines_have_the_counts_of_gcc() {
    let folder = program();
    let counts = |cc: &str| {
        let build = format!("rm -f a.gc*; {cc} --coverage -c src/a.c; {cc} --coverage a.o");
        folder.run(&format!("{build}; ./a.out; ./a.out; gcov -t a.o 2>&1 | sort"))
    };
    let expected = counts("gcc");
    assert!(expected.contains("Runs:2") && expected.contains("  6:   12:  "), "{expected}");
    for cc in ["cc -fchecking", "cc -g -fprofile-update=atomic"] {
        assert_eq!(counts(cc), expected);
    }
    let is_run = |line: &&str| line.trim_start().starts_with(|it: char| it.is_ascii_digit());
    let optimized = counts("cc -fchecking -O2");
    assert!(optimized.lines().filter(is_run).eq(expected.lines().filter(is_run)), "{optimized}");
}

#[test]
fn files_are_named_as_by_gcc() {
    for (command, files) in [
        (
            "--coverage -c src/a.c -o src/b.o; cc --coverage src/b.o -o p",
            "./src/b.gcda ./src/b.gcno",
        ),
        ("--coverage src/a.c -o p", "./p-a.gcda ./p-a.gcno"),
        ("-ftest-coverage src/a.c -o p", "./p-a.gcno"),
        ("-fprofile-arcs -c src/a.c; cc a.o -lgcov -o p", "./a.gcda"),
    ] {
        let script =
            format!("cc {command}; (cd bin; ../p >/dev/null); find . -name '*.gc*' | sort | xargs");
        assert_eq!(program().run(&script).trim_end(), files);
    }
}

#[test]
fn a_child_counts_from_zero_and_a_function_can_be_exempt() {
    let source = "#include <gcov.h>\n#include <sys/wait.h>\n#include <unistd.h>\n\
        __attribute__((no_profile_instrument_function)) void exempt(void) {}\n\
        int main(void) {\nexempt();\nfork();\nwait(0);\n__gcov_dump();\n_exit(0);\n}\n";
    let printed =
        Folder::with(&[("a.c", source)]).run("cc --coverage a.c; ./a.out; gcov -t a.gcda");
    for line in ["-:    4:", " 1:    6:exempt", " 2:    8:wait"] {
        assert!(printed.contains(line), "{printed}");
    }
}
