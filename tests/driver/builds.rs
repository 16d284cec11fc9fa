//! What build systems and distributions ask of the driver beyond compiling and linking.

use super::{Folder, HELLO};

#[test]
fn specs_files_change_the_command_line() {
    let hardened = "# A comment\n*self_spec:\n+ %{!static:%{!pie:-fno-PIE -no-pie}} %<Werror\n\n\
        %rename cc1 old_cc1\n\n*cc1:\n%(old_cc1) %{O*:-DLEVEL=%*;:-DLEVEL=9} %{fpic|fPIC:-DSHARED}\n\n\
        *link:\n+ --defsym=%:getenv(NAME =1)\n";
    let source =
        "#warning seen\n#ifdef SHARED\n#error\n#endif\nint main(void) { return LEVEL - 2; }";
    let folder = Folder::with(&[("h.specs", hardened), ("a.c", source), ("bad", "*linker:\nx\n")]);
    let script = "NAME=marked cc -specs=h.specs -Werror -O2 -fpic -fno-pic a.c; ./a.out; \
        readelf -h a.out | grep -o EXEC; nm -j a.out | grep marked";
    assert_eq!(folder.run(script), "EXEC\nmarked\n");
    assert!(folder.run("cc -specs h.specs -E -P a.c").contains("return 9 - 2"));
    folder.refuses("cc --specs h.specs a.c", "the environment has no 'NAME'");
    folder.refuses("cc -specs bad a.c", "the spec 'linker' cannot be changed");
    folder.refuses("printf '*cpp:\\n%%(cpp)' >ring; cc -specs ring a.c", "does not end");
}

#[test]
fn specs_files_choose_another_c_library() {
    let specs = "*cc1:\n-nostdinc -isystem own -isystem include%s\n\n*startfile:\nstart.o\n\n\
        *endfile:\n\n\n*lib:\n\n\n*libgcc:\nlibgcc.a%s %:if-exists(/no/such.a)\n\n*link:\n-static\n";
    let start =
        "int main(void); void _start(void) { __asm__(\"syscall\" :: \"a\"(60), \"D\"(main())); }";
    let folder = Folder::with(&[
        ("libc.specs", specs),
        ("own/stdio.h", "#include <stddef.h>\n#define OWN sizeof (size_t)"),
        ("start.c", start),
        ("a.c", "#include <stdio.h>\nint main(void) { return OWN - 8; }"),
    ]);
    let script = "cc -c start.c; cc -no-pie -specs libc.specs a.c; ./a.out; nm -u a.out";
    assert_eq!(folder.run(script), "");
}

#[test]
fn keeps_the_files_between_the_stages() {
    let folder = Folder::with(&[("s/a.c", HELLO), ("o/keep", "")]);
    assert_eq!(folder.run("cc -save-temps s/a.c -o o/p; ls o"), "keep\np\np-a.i\np-a.o\np-a.s\n");
    assert_eq!(folder.run("cc -save-temps=cwd -c s/a.c -o o/x.o; ls x.*"), "x.i\nx.s\n");
    assert_eq!(folder.run("cc x.i; ./a.out; cc x.s; ./a.out"), "hello\nhello\n");
}

#[test]
fn a_precompiled_header_stands_for_its_source() {
    let folder = Folder::with(&[
        ("src/common.h", "#define ANSWER 0"),
        ("src/bad.h", "int x = ;"),
        ("out/keep", ""),
        ("a.c", "int main(void) { return ANSWER; }"),
    ]);
    folder.run("cc src/common.h; test -f src/common.h.gch; test ! -f a.out");
    folder.run("cc -x c-header -MD -c src/common.h -o out/common.h.gch; grep src/common.h out/*.d");
    folder.run("cc -Winvalid-pch -Iout -include common.h a.c; ./a.out");
    folder.refuses("cc -c src/bad.h", "expected expression");
}

#[test]
fn finds_headers_under_prefixes() {
    let folder =
        Folder::with(&[("root/inc/a.h", "a"), ("p/b/b.h", "#include <a.h>"), ("a.h", "near")]);
    let run = |flags| folder.run(&format!("echo '#include \"b.h\"' | cc -E -P {flags} - 2>&1"));
    assert_eq!(run("-isysroot root -I=/inc -iprefix p/ -iwithprefix b"), "a\n");
    assert_eq!(
        run("-H --sysroot root -isystem '$SYSROOT/inc' -iprefix p/ -iwithprefixbefore b"),
        ". p/b/b.h\n.. root/inc/a.h\na\n"
    );
    assert_eq!(folder.run("echo '#include \"a.h\"' >c.c; cc -E -P -Iroot/inc -I- c.c"), "a\n");
    folder.run("echo '#include <quadmath.h>' | cc -fsyntax-only -nostdinc -iwithprefix include -isystem /usr/include -isystem /usr/include/x86_64-linux-gnu -");
}

#[test]
fn warns_of_flags_for_other_languages() {
    let folder = Folder::with(&[("a.c", HELLO)]);
    let said = folder
        .run("cc -fno-rtti -std=c++17 -Wreorder -ffree-form -frelease -static-libstdc++ a.c 2>&1");
    assert_eq!(said.matches("warning: command-line option").count(), 5, "{said}");
    folder.refuses("cc -Werror -fno-rtti a.c", "'-fno-rtti' is valid for C++ but not for C");
}

#[test]
fn preprocesses_with_the_lines_and_comments_of_gcc() {
    let source = "/* a\n b */ int x; // c\n#define M(a) a /* in */ + 1 // z\n#include <s.h>\n\
        int y = M(2 /* arg */) + NOTHING;\n#ident \"v1\"\nR\"(\n)\" __LINE__\n";
    let folder =
        Folder::with(&[("a.c", source), ("sys/s.h", "#define NOTHING (0)\n"), ("f.h", "int f;\n")]);
    for flags in ["", "-C", "-CC", "-g -dI"] {
        let words = |cc| {
            let text =
                folder.run(&format!("{cc} -E -nostdinc -isystem sys -include f.h {flags} a.c"));
            let lines =
                text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "));
            let mut lines: Vec<_> = lines.filter(|line| !line.is_empty()).collect();
            lines.retain(|line| !(flags.contains("-dI") && line == "# 4 \"a.c\""));
            lines
        };
        assert_eq!(words("cc"), words("gcc"), "{flags}");
    }
}

#[test]
fn keeps_what_tools_look_for() {
    let source = "#ident \"release 7\"\nstatic const char rcsid[] = \"$Id$\"; static volatile const int patched = 1;\n\
        static void spare(void) {} static inline void helper(void) {} int zero = 0;\n\
        int f(void) { static int inner = 2; return 0; }";
    let folder = Folder::with(&[("a.c", source)]);
    let kept =
        |flags| folder.run(&format!("cc {flags} -c a.c; echo $(nm a.o | cut -c18- | cut -d. -f1)"));
    assert_eq!(kept("-O0"), "T f d inner d patched r rcsid t spare B zero\n");
    assert_eq!(kept("-O2 -fno-zero-initialized-in-bss"), "T f d patched D zero\n");
    assert_eq!(
        kept("-O2 -fkeep-inline-functions -fkeep-static-functions"),
        "T f t helper d patched t spare B zero\n"
    );
    folder.run(
        "readelf -p .comment a.o | grep 'release 7'; cc -fno-ident -c a.c; ! grep 'release 7' a.o",
    );
}

const DEBUGGED: &str = "#include <errno.h>\n#define TWICE(x) ((x) * 2)\n\
    struct pair { char a; int b : 5; } global = { 1, 9 }; _Thread_local int own = 6; volatile int sink;\n\
    __attribute__((noipa)) void stop(int n) { sink = n; }\n\
    static inline void inner(int k) { if (sink) stop(k); stop(k + 1); }\n\
    __attribute__((noipa, section(\".text.far\"))) int work(int n) { int m = n * 3; inner(m); stop(m); return n; }\n\
    int main(void) { return work(7); }\n";

#[test]
fn each_form_of_debug_information_serves_gdb() {
    let folder = Folder::with(&[("a.c", DEBUGGED)]);
    let session = "gdb -batch -nx -ex 'b stop' -ex r -ex up -ex 'p k' -ex up -ex 'p n' -ex 'p global' \
        -ex 'p TWICE(EDOM)' -ex 'p own' a.out 2>&1 | grep -o '^\\$.*\\|a.c:[0-9]*$' | xargs";
    let seen = "a.c:4 a.c:5 $1 = 21 a.c:6 $2 = 7 $3 = {a = 1 \\001, b = 9} $4 = 66 $5 = 6\n";
    for (flags, version) in
        [("", 5), ("-gdwarf-4", 4), ("-gdwarf-3", 3), ("-gdwarf-2", 2), ("-gsplit-dwarf", 5)]
    {
        for build in ["-c a.c", "-S a.c; cc -c a.s"] {
            let dump = folder.run(&format!(
                "cc -O2 -g3 {flags} {build}; cc a.o; readelf -wN -wiloRm a.out 2>&1"
            ));
            assert!(
                !dump.contains("Warning") && !dump.contains("Error"),
                "{flags} {build}: {dump}"
            );
            let header = dump.lines().find(|line| line.contains("Version:")).unwrap();
            assert!(header.ends_with(&format!(" {version}")), "{flags}: {header}");
            assert_eq!(folder.run(session), seen, "{flags} {build}");
        }
    }
    folder.run("cc -g -gsplit-dwarf -c a.c; grep -q pair a.dwo; ! grep -q pair a.o");
}
