//! Inline assembly never stops a build: what Gimlet cannot assemble goes to `as`.

use crate::Folder;

/// `kmovq` is of AVX-512, and `.octa` is a directive that Gimlet lacks.
const FOREIGN: &str = r#"int puts(const char *); extern int absent __attribute__((weak));
    __asm__(".data; wide: .octa 7; .text");
    extern char wide;
    int main(int count, char **words) {
        if (count > 5) __asm__("kmovq %%k1, %%rax; .pushsection .data; .quad %c0; .popsection" : : "i"(&absent) : "rax", "k1");
        return puts("ran") < 0 || wide != 7;
    }"#;

/// Makes `as` leave a mark.
const SPY: &str =
    "mkdir spy; printf '#!/bin/sh\\necho \"$@\" >>used; exec as \"$@\"' >spy/as; chmod +x spy/as";

#[test]
fn unknown_text_goes_to_the_systems_assembler() {
    let folder = Folder::with(&[("a.c", FOREIGN)]);
    for flags in ["", "-O2 -g"] {
        assert_eq!(
            folder.run(&format!("cc {flags} -MMD a.c 2>&1; ./a.out; cat a.d")),
            "ran\na.o: a.c\n"
        );
    }
    assert!(folder.run("cc -S a.c -o -").contains("# 5 \"a.c\" 1\n\tkmovq %k1, %rax;"));
    folder.refuses("cc -c -fintegrated-as a.c", "a.c:2:5: error: unsupported directive '.octa'");
}

#[test]
fn a_fault_in_the_text_names_its_line_of_c() {
    let folder = Folder::with(&[
        ("a.c", "int n;\nvoid f(void) {\n__asm__(\"nonesuch\"); }"),
        ("b.c", "void f(int n) { __asm__(\"%c0\" : : \"r\"(n)); }"),
    ]);
    folder.refuses("cc -c a.c || (test ! -e a.o && exit 1)", "a.c:3: Error: no such instruction");
    folder.refuses("cc -S b.c", "b.c:1:17: error: the modifier '%c' does not suit");
}

#[test]
fn as_runs_only_where_it_is_needed_or_asked_for() {
    let source = "int main(void) { int n; __asm__(\".ifndef N; N = 1; .endif; mov $N, %0\" : \"=r\"(n)); return n; }";
    let folder = Folder::with(&[("a.c", source)]);
    folder.run(SPY);
    for (flags, outcome) in [
        ("-Wa,--noexecstack", "1 0\n"),
        ("-fno-integrated-as", "1 1\n"),
        ("-Wa,--defsym,N=5", "5 1\n"),
    ] {
        let script = format!(": >used; cc -Bspy {flags} a.c; ./a.out || echo $? $(wc -l <used)");
        assert_eq!(folder.run(&script), outcome, "{flags}");
    }
    folder.refuses("cc -fintegrated-as -Wa,-al a.c", "'-Wa,-al' is not supported with");
}

#[test]
fn included_files_are_found_and_listed() {
    let source = r#"__asm__(".data; .include \"m.s\"; text: both \"t.txt\"; .text");
        extern char text[]; int puts(const char *); int main(void) { puts(text); }"#;
    let macros = ".macro both file\r\n.incbin \"\\file\"\r\n.incbin \"\\file\", 1, 2\r\n.byte 0\r\n.endm\r\n";
    let folder = Folder::with(&[("a.c", source), ("t.txt", "abcd"), ("more/m.s", macros)]);
    let printed = folder.run("cc -fintegrated-as -MMD -Imore -c a.c; cc a.o; ./a.out; cat a.d");
    assert_eq!(printed, "abcdbc\na.o: a.c more/m.s t.txt\n");
    folder.refuses("cc -fintegrated-as -c a.c", "file not found: m.s");
}

/// What `<sys/sdt.h>` does: each function defines the group's symbol, unless an earlier one has.
#[test]
fn the_linker_keeps_one_of_each_group() {
    let header = r#"#define PROBE __asm__(".ifndef base; .pushsection .base, \"aG\", @progbits, base, comdat\n" \
        ".globl base; base: .quad base; .pushsection .beside, \"a?\"; .byte 1; .popsection; .popsection; .endif")"#;
    let folder = Folder::with(&[
        ("probe.h", header),
        ("a.c", "void f(void) { PROBE; } void g(void) { PROBE; }"),
        ("b.c", "int main(void) { PROBE; }"),
    ]);
    let script = "cc -fintegrated-as -no-pie -include probe.h a.c b.c; size -A a.out | awk '/base|beside/ { print $2 }'";
    assert_eq!(folder.run(script), "8\n1\n");
}

#[test]
fn a_version_goes_to_a_definition() {
    let source = "int old(void) { return 1; } __asm__(\".symver old, f@V1\");";
    let folder = Folder::with(&[("a.c", source), ("map", "V1 { global: f; local: *; };")]);
    let script =
        "cc -fintegrated-as -shared -Wl,--version-script,map a.c; nm -D --defined-only -j a.out";
    assert!(folder.run(script).contains("f@V1\n"));
}

#[test]
fn rbp_is_free_where_there_is_no_frame_pointer() {
    let source =
        "int main(void) { int n = 3; __asm__(\"xor %%ebp, %%ebp\" : : : \"rbp\"); return n - 3; }";
    let folder = Folder::with(&[("a.c", source)]);
    folder.run("cc -O0 -fomit-frame-pointer a.c; ./a.out");
    folder.refuses("cc -O0 a.c", "'%rbp' cannot be used in 'asm' here");
}

#[test]
fn memory_operands_have_their_size_in_intels_syntax() {
    let source = "int main(void) { char a[2] = {-1, 0}; __asm__(\"inc %0\" : \"+m\"(a[0])); return a[0] | a[1]; }";
    Folder::with(&[("a.c", source)]).run("cc -fintegrated-as -masm=intel a.c; ./a.out");
}
