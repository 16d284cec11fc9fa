//! What keeps frames small, and large or deep inputs cheap.

use super::Folder;

#[test]
fn locals_that_are_never_alive_together_share_the_stack() {
    let source = include_str!("../programs/optimizer/stack-sharing.c");
    let folder = Folder::with(&[("a.c", source)]);
    let buffers = |flags: &str, function: &str| {
        let script = format!("cc -c -fstack-usage {flags} a.c; grep :{function} a.su | cut -f2");
        folder.run(&script).trim().parse::<usize>().unwrap() / 256
    };
    assert_eq!(buffers("-O2", "one_at_a_time"), 1);
    assert_eq!(buffers("-O2", "nested"), 3);
    assert_eq!(buffers("-O2 -fstack-reuse=none", "one_at_a_time"), 4);
    assert_eq!(buffers("-O0", "one_at_a_time"), 4);
}

#[test]
fn a_function_that_calls_setjmp_is_optimised() {
    let source = "#include <setjmp.h>\n\
        int f(jmp_buf to) { if (setjmp(to)) return 1; int n = 0; for (int i = 0; i < 9; i++) n += 5; return n; }";
    Folder::with(&[("a.c", source)]).run("cc -O2 -S a.c -o - | grep -F '$45,'");
}

#[test]
fn a_long_chain_of_calls_is_inlined_in_stretches() {
    let link = |n| format!("static int f{}(int x) {{ return f{n}(x + 1); }}\n", n + 1);
    let chain: String = (0..100).map(link).collect();
    let source = format!(
        "static int f0(int x) {{ return x; }}\n{chain}int main(int n) {{ return f100(n) - 101; }}"
    );
    let folder = Folder::with(&[("a.c", &source)]);
    assert_eq!(folder.run("cc -w -O2 a.c; ./a.out; nm a.out | grep -c ' t f[0-9]'"), "5\n");
}

#[test]
fn a_large_embedded_file_fills_any_kind_of_array() {
    let source = "#include <string.h>\n\
        unsigned char bytes[] = { 7,\n#embed \"data\" suffix(, 9)\n};\n\
        struct { short first, wide[3000]; char rest[9000]; } parts = {\n#embed \"data\"\n};\n\
        _Bool truths[] = {\n#embed \"data\"\n};\n\
        int main(void) {\n\
            unsigned char local[] = {\n#embed \"data\"\n};\n\
            int size = sizeof local, wrong = sizeof bytes != size + 2 || bytes[size + 1] != 9;\n\
            for (int i = 1; i <= 3000; i++) wrong |= parts.wide[i - 1] != local[i] || truths[i] != 1;\n\
            return wrong || memcmp(bytes + 1, local, size) || memcmp(parts.rest, local + 3001, size - 3001);\n\
        }";
    let data: String = (0..1500).map(|n| format!("{n}é")).collect();
    Folder::with(&[("a.c", source), ("data", &data)]).run("cc a.c; ./a.out");
}
