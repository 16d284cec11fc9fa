//! Types, layouts and calling conventions that must agree with another compiler's.

use super::Folder;

/// `source` has a half for `CALLEE` and one without. Each is built by us and the other by `peer`.
fn agrees_with(peer: &str, flags: &str, source: &str) {
    let folder = Folder::with(&[("a.c", source)]);
    let build = |cc: &str, half: &str| format!("{cc} -w {flags} -D{half} -c a.c -o {half}.o");
    let run = |caller: &str, callee: &str| {
        let (caller, callee) = (build(caller, "CALLER"), build(callee, "CALLEE"));
        folder.run(&format!("{caller}; {callee}; cc CALLER.o CALLEE.o; ./a.out"))
    };
    let expected = run(peer, peer);
    assert!(!expected.is_empty());
    for own in ["cc -O0 -fchecking", "cc -O2 -fchecking"] {
        assert_eq!(run(own, peer), expected, "called by {own}");
        assert_eq!(run(peer, own), expected, "calling {own}");
    }
}

#[test]
fn microsoft_calls() {
    agrees_with("gcc -O2", "", include_str!("conventions/microsoft.c"));
}

#[test]
fn half_floats() {
    agrees_with("gcc -O2", "", include_str!("conventions/half.c"));
}

#[test]
fn microsoft_bit_fields() {
    let mut seed = 1u32;
    let mut below = |limit: u32| {
        seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (seed >> 16) % limit
    };
    let mut source = "#include <stdio.h>\n#include <string.h>\nint main(void) {\n".to_owned();
    for _ in 0..150 {
        let (mut members, mut stores) = ("char first;".to_owned(), String::new());
        for number in 0..=below(5) {
            let kind = below(4);
            let (ty, bits) = (["char", "short", "int", "long"][kind as usize], 8 << kind);
            match below(6) {
                0 => members += &format!("{ty} : {};", below(2) * below(bits)),
                choice => {
                    let width =
                        if choice == 1 { String::new() } else { format!(": {}", 1 + below(bits)) };
                    members += &format!("{ty} m{number} {width};");
                    stores += &format!("it.m{number} = 1;");
                }
            }
        }
        let kind =
            ["union", "struct __attribute__((packed))", "struct", "struct"][below(4) as usize];
        source += &format!(
            "{{ {kind} __attribute__((ms_struct)) {{ {members} }} it; memset(&it, 0, sizeof it); {stores}\n\
             printf(\"{kind} {members} %zu \", _Alignof(it));\n\
             for (int i = 0; i < sizeof it; i++) printf(\"%02hhx\", i[(char *) &it]); puts(\"\"); }}\n"
        );
    }
    let folder = Folder::with(&[("a.c", &(source + "}"))]);
    folder.run("gcc -w a.c; ./a.out >theirs; cc -w a.c; ./a.out | diff theirs -");
}

#[test]
fn a_function_can_realign_the_stack() {
    let source = r#"
        __attribute__((noipa)) long misalignment(void) { return (long) __builtin_frame_address(0) % 16; }
        ATTRIBUTE long entered(void) { return misalignment(); }
        __asm__(".globl main\nmain: call entered\nret");"#;
    let folder = Folder::with(&[("a.c", source)]);
    let status = |flags| folder.run(&format!("cc -O2 {flags} a.c; ./a.out && echo 0 || echo $?"));
    assert_eq!(status("-DATTRIBUTE="), "8\n");
    assert_eq!(status("-DATTRIBUTE= -mstackrealign"), "0\n");
    assert_eq!(status("'-DATTRIBUTE=__attribute__((force_align_arg_pointer))'"), "0\n");
}

#[test]
fn symbols_take_versions() {
    let source = "__attribute__((symver(\"f@V1\"))) int old(void) { return 1; }\n\
        __attribute__((symver(\"f@@V2\"), symver(\"g@V1\"))) int new(void) { return 2; }";
    let folder = Folder::with(&[
        ("a.c", source),
        ("map", "V1 { global: f; g; }; V2 { global: f; local: *; } V1;"),
    ]);
    let script = "cc -O2 -fPIC -shared a.c -Wl,--version-script=map; nm -Dj --defined-only a.out | grep @ | LC_ALL=C sort";
    assert_eq!(folder.run(script), "f@@V2\nf@V1\ng@V1\n");
    let unversioned = "echo '__attribute__((symver(\"f@\"))) void first(void) {}' | cc -c -xc - -o b.o; nm -j b.o";
    assert_eq!(folder.run(unversioned), "f@\nfirst\n");
    folder.refuses(
        "echo '__attribute__((symver(\"f@V\"))) void f(void);' | cc -c -xc -",
        "defined in the unit",
    );
}

#[test]
fn signed_overflow_can_trap() {
    let source = "int main(int n, char **words) { T most = (T) (~(unsigned __int128) 0 >> (129 - 8 * sizeof (T)));\n\
        volatile T x = most - 2 + n; x = OPERATION; }";
    let folder = Folder::with(&[("a.c", source)]);
    for ty in ["int", "long", "__int128"] {
        for operation in ["x + 1", "-x - 2", "(x / 2 + n - 1) * 2", "-(-x - 1)"] {
            let script = format!(
                "cc -O2 -ftrapv -DT={ty} '-DOPERATION={operation}' a.c; ./a.out; ./a.out more || echo $?"
            );
            assert_eq!(folder.run(&script), "134\n", "{ty}: {operation}");
        }
    }
}

#[test]
fn flags_change_the_language() {
    let folder = Folder::with(&[]);
    for (flag, source) in [
        ("-fpack-struct", "_Static_assert(sizeof (struct { char a; long b; }) == 9);"),
        ("-fpack-struct=2", "_Static_assert(sizeof (struct { char a; long b; }) == 10);"),
        ("-mms-bitfields", "_Static_assert(sizeof (struct { char a : 1; int b : 1; }) == 8);"),
        ("-fsingle-precision-constant", "_Static_assert(sizeof 1.5 == 4);"),
        ("-fno-asm", "int asm, typeof;"),
        ("-finput-charset=latin1", "_Static_assert(sizeof \"\\351\" == 3);"),
        (
            "-flax-vector-conversions",
            "int [[gnu::vector_size(16)]] a; void f(void) { long [[gnu::vector_size(16)]] b = a; }",
        ),
    ] {
        folder.run(&format!("printf '{source}' >a.c; cc {flag} -c a.c; ! cc -c a.c"));
    }
}

#[test]
fn returns_share_their_cleanups() {
    let guards = (0..50).map(|n| {
        format!("__attribute__((cleanup(release))) int v{n} = get(); if (v{n}) return {n};\n")
    });
    let source = format!(
        "int get(void); void release(int *); int f(void) {{ {} return 0; }}",
        String::from_iter(guards)
    );
    assert_eq!(
        Folder::with(&[("a.c", &source)]).run("cc -S -o - a.c | grep -c 'call.*release'"),
        "50\n"
    );
}
