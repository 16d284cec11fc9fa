//! `gimlet-cc` as build systems use it: shell commands in a scratch folder, where `cc` is Gimlet.

mod assembly;
mod builds;
mod conventions;
mod coverage;
mod features;
mod flags;
mod hardening;
mod identity;
mod interpret;
mod kernels;
mod layers;
mod loops;
mod sanitizers;
mod scale;
mod threads;
mod warnings;

use std::fs;
use std::process::{Command, Output};

use tempfile::TempDir;

const HELLO: &str = "#include <stdio.h>\nint main(void) { puts(\"hello\"); }\n";

struct Folder(TempDir);

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in files {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        fs::create_dir(folder.path().join("bin")).unwrap();
        std::os::unix::fs::symlink(env!("CARGO_BIN_EXE_gimlet-cc"), folder.path().join("bin/cc"))
            .unwrap();
        Self(folder)
    }

    fn shell(&self, script: &str) -> Output {
        let path = format!("{}/bin:{}", self.0.path().display(), std::env::var("PATH").unwrap());
        let mut shell = Command::new("sh");
        shell.args(["-ec", script]).current_dir(&self.0).env("PATH", path).env_remove("GIMLET_URL");
        shell.output().unwrap()
    }

    /// What the script prints. It must succeed.
    #[track_caller]
    fn run(&self, script: &str) -> String {
        let output = self.shell(script);
        let printed = String::from_utf8_lossy(&output.stdout).into_owned();
        assert!(
            output.status.success(),
            "{script}\n{printed}{}",
            String::from_utf8_lossy(&output.stderr)
        );
        printed
    }

    #[track_caller]
    fn refuses(&self, script: &str, cause: &str) {
        let output = self.shell(script);
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(1) && said.contains(cause), "{script}\n{said}");
    }
}

/// The functions of a unit whose assembly text holds `mark`.
fn functions_with(mark: &str, flags: &str, source: &str) -> String {
    let text = Folder::with(&[("a.c", source)]).run(&format!("cc -S -o - {flags} a.c"));
    let functions = text.split("\t.type\t").skip(1).filter(|it| it.contains(mark));
    functions.filter_map(|it| Some(it.split_once(", @function")?.0)).collect::<Vec<_>>().join(" ")
}

#[test]
fn stops_at_each_stage() {
    let folder = Folder::with(&[("src/a.c", HELLO)]);
    assert_eq!(folder.run("cc -fsyntax-only src/a.c; ls"), "bin\nsrc\n");
    assert_eq!(
        folder.run("cc -E src/a.c -o a.i; cc -S a.i; cc -c a.s; cc a.o; ./a.out"),
        "hello\n"
    );
    assert_eq!(
        folder.run("cc -S -masm=intel -x c - -o - <src/a.c | cc -x assembler - -o b; ./b"),
        "hello\n"
    );
}

#[test]
fn links_each_kind_of_program() {
    let folder = Folder::with(&[("a.c", HELLO)]);
    for (flags, kind, is_dynamic) in [
        ("", "DYN", true),
        ("-fno-pie -no-pie", "EXEC", true),
        ("-static -pthread", "EXEC", false),
        ("-static-pie", "DYN", false),
    ] {
        let printed = folder.run(&format!("cc {flags} a.c; ./a.out; readelf -l a.out"));
        assert!(printed.starts_with(&format!("hello\n\nElf file type is {kind}")), "{printed}");
        assert_eq!(printed.contains("INTERP"), is_dynamic);
    }
}

#[test]
fn builds_shared_libraries() {
    let library = "int inner = 4; int host(void);\n\
        __attribute__((visibility(\"default\"))) int outer(void) { return inner + host(); }";
    let program =
        "int outer(void); int host(void) { return 3; } int main(void) { return outer() - 7; }";
    let folder = Folder::with(&[("l.c", library), ("m.c", program)]);
    folder.run("cc -fPIC -fvisibility=hidden -shared l.c -o libl.so; cc -rdynamic m.c -L. -ll -Wl,-rpath,. ; ./a.out");
    assert_eq!(folder.run("nm -D --defined-only -j libl.so"), "outer\n");
}

#[test]
fn preprocesses_assembly() {
    let source = "#define VALUE 42\n# it's a comment\n.globl f\nf: mov $VALUE, %eax\n ret\n";
    let folder = Folder::with(&[
        ("f.S", source),
        ("m.c", "int f(void); int main(void) { return f() - 42; }"),
    ]);
    folder.run("cc -Wa,--noexecstack f.S m.c; ./a.out");
}

#[test]
fn writes_dependencies() {
    let source = "#include <stddef.h>\n#include <errno.h>\n#include \"a b.h\"\n";
    let folder = Folder::with(&[("a.c", source), ("inc/a b.h", "")]);
    assert_eq!(folder.run("cc -MM -MP -I./inc a.c"), "a.o: a.c inc/a\\ b.h\ninc/a\\ b.h:\n");
    assert_eq!(folder.run("cc -MM -MG -MT x -MQ '$y' a.c"), "x $$y: a.c a\\ b.h\n");
    assert_eq!(
        folder.run("cc -MMD -Iinc -c a.c -o inc/x.o; cat inc/x.d"),
        "inc/x.o: a.c inc/a\\ b.h\n"
    );
    let rule = folder.run("cc -Wp,-MD,deps -Iinc -c a.c; cat deps");
    assert!(rule.contains("/usr/include/errno.h") && !rule.contains("stddef"), "{rule}");
}

#[test]
fn appends_dependencies_where_the_environment_asks() {
    let source = "#include <errno.h>\n#include \"a.h\"\n";
    let folder = Folder::with(&[("a.c", source), ("b.c", ""), ("a.h", "")]);
    let script = "DEPENDENCIES_OUTPUT=rules cc -c a.c -o x.o
        DEPENDENCIES_OUTPUT='rules one two' cc -c b.c
        DEPENDENCIES_OUTPUT=rules cc -MMD -c b.c; cat rules b.d";
    assert_eq!(folder.run(script), "a.o: a.c a.h\none two: b.c\nb.o: b.c\n");
    let rule = folder.run("SUNPRO_DEPENDENCIES=- cc -c a.c");
    assert!(rule.contains("/usr/include/errno.h") && !rule.contains("a.c"), "{rule}");
    folder.refuses("DEPENDENCIES_OUTPUT=none/rules cc -c a.c", "none/rules: No such file");
}

#[test]
fn takes_settings_from_files_and_the_environment() {
    let folder = Folder::with(&[
        ("flags", "\u{FEFF}-E -P\r\n'-DA=a b' @more\r\n"),
        ("more", "-include forced.h -imacros macros.h"),
        ("forced.h", "forced"),
        ("macros.h", "#define M m\nunseen"),
        ("path/p.h", "A M __DATE__ __FILE__"),
    ]);
    let script = "echo '#include <p.h>' | CPATH=path SOURCE_DATE_EPOCH=86400 cc @flags -ffile-prefix-map=path=x -";
    assert_eq!(folder.run(script), "forced\na b m \"Jan  2 1970\" \"x/p.h\"\n");
}

#[test]
fn answers_probes() {
    let folder = Folder::with(&[("a.c", HELLO)]);
    assert!(folder.run("cc --version").contains("Free Software Foundation"));
    assert_eq!(folder.run("cc -dumpmachine; cc -print-prog-name=ld"), "x86_64-linux-gnu\nld\n");
    assert!(folder.run("cc -print-search-dirs").contains("\nlibraries: =/"));
    assert!(folder.run("cc -O2 -dM -E - </dev/null").contains("#define __OPTIMIZE__ 1\n"));
    assert!(folder.run("cc -Wl,--version 2>&1").contains("GNU ld"));
    folder.run("test -f $(cc -print-libgcc-file-name); cc -v a.c 2>&1 | grep '^ ld .* -L/.* -lc '");
}

/// Perl's configuration records every one of them.
#[test]
fn predefines_what_gcc_does() {
    let script = "for it in cc gcc; do $it -O2 -dM -E - </dev/null; done | sort | uniq -u \
        | cut -d' ' -f2 | grep -v '^__STDC_EMBED_' | LC_ALL=C sort -u | xargs";
    assert_eq!(
        Folder::with(&[]).run(script),
        "__ATOMIC_HLE_ACQUIRE __ATOMIC_HLE_RELEASE __BITINT_MAXWIDTH__ __VERSION__ __gimlet__\n"
    );
}

#[test]
fn writes_dumps_and_reports() {
    let source = "static int one(void) { return 1; }\nint f(int a) { return a ? one() : a; }";
    let folder = Folder::with(&[("a.c", source)]);
    folder.run(
        "cc -O2 -c a.c -fdump-tree-ssa-details -fdump-rtl-all -fdump-ipa-cgraph -fstack-usage",
    );
    folder.run("grep PHI a.c.*t.ssa; grep '(set ' a.c.*r.expand; grep one a.c.*i.callgraph; grep ':f\t' a.su");
    folder.run("cc -O2 -c a.c -fopt-info 2>&1 | grep '^a.c:2:.* optimized: .*one'");
    folder.run("cc -c a.c -ftime-report 2>&1 | grep ' expand .* ms'");
    folder.refuses("cc -c a.c -fdump-tree-nothing", "'-fdump-tree-nothing' names no pass");
}

#[test]
fn fails_with_the_cause_and_loses_nothing() {
    let folder = Folder::with(&[
        ("a.c", HELLO),
        ("bad.c", "int x = y;"),
        ("bad.o", "stale"),
        ("loop", "@loop"),
    ]);
    for (script, cause) in [
        ("cc", "no input files"),
        ("cc none.c", "none.c: No such file"),
        ("cc a.cpp", "C++"),
        ("cc -fopenmp a.c", "unsupported command-line option '-fopenmp'"),
        ("cc a.c -o", "missing argument to '-o'"),
        ("cc -c a.c bad.c -o x.o", "multiple files"),
        ("cc a.c -o ./a.c", "same as output"),
        ("cc -c a.c -o none/a.o", "none/a.o: No such file"),
        ("cc a.c -lnone", "ld returned 1"),
        ("cc @loop", "too many response files"),
        ("cc -c bad.c -fdiagnostics-color", "\x1b[01;31merror:"),
        ("cc -c bad.c a.c", "bad.c:1:9: error:"),
    ] {
        folder.refuses(script, cause);
    }
    assert_eq!(folder.run("ls *.o; cat a.c"), format!("a.o\n{HELLO}"));
}

/// As `/dev/null` must be, when root compiles to it.
#[test]
fn keeps_an_output_that_is_no_plain_file() {
    let folder = Folder::with(&[("a.c", HELLO), ("bad.c", "int x = y;")]);
    folder.run("mkfifo pipe");
    for goal in ["-E -include none.h", "-S", "-c", "-c -fno-integrated-as", ""] {
        folder.refuses(&format!("cc {goal} bad.c -o pipe"), "error");
        folder.run("test -p pipe");
    }
    let script = "exec 3<>pipe; cc -c a.c -o pipe; test -p pipe; head -c 4 <&3";
    assert_eq!(folder.run(script), "\x7fELF");
}
