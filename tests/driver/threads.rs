//! Work is shared among threads, and nothing shows it.

use super::Folder;

/// Runs `script` after `a.c` has given the same object and messages on one thread and on two.
fn same_on_two_threads(source: &str, files: &[(&str, &str)], script: &str) -> String {
    let long = format!("{source}{}", "\n".repeat(2000));
    Folder::with(&[&[("a.c", &*long)], files].concat()).run(&format!(
        "for n in 1 2; do RAYON_NUM_THREADS=$n cc -O2 -g3 -Wall -Wextra -c a.c -o $n.o 2>$n.txt; done
         cmp 1.o 2.o; cmp 1.txt 2.txt; {script}"
    ))
}

#[test]
fn a_target_pragma_changes_the_macros_of_the_next_line() {
    let source = "#pragma GCC push_options\n#pragma GCC target(\"avx2\")\nint on = __AVX2__;\n\
        #pragma GCC pop_options\nint __AVX2__;\n";
    assert_eq!(same_on_two_threads(source, &[], "nm -j 2.o"), "__AVX2__\non\n");
}

#[test]
fn embedded_bytes_are_taken_in_bulk_or_one_by_one() {
    let source = "char bytes[] = {\n#embed \"data\"\n};\ndouble reals[] = {\n#embed \"data\"\n};\n\
        int main(void) {\n\
            for (int i = 0; i < 9000; i++) if (bytes[i] != 'a' + i % 3 || reals[i] != bytes[i]) return 1;\n\
            return sizeof bytes != 9000;\n\
        }";
    same_on_two_threads(source, &[("data", &"abc".repeat(3000))], "cc 2.o; ./a.out");
}

#[test]
fn the_parser_hears_of_lines_idents_and_comments_in_macros() {
    let source = "#include \"a.h\"\n#ident \"ours\"\n#line 700 \"b.y\"\n\
        _Static_assert(__builtin_LINE() == 700, \"\");\n\
        int f(int x) { switch (x) { case 1: x++; NEXT x++; case 3: x++; } return x; }";
    let header = "#define NEXT /* fall through */ case 2:\n";
    let script =
        "grep -c 'b.y:701.*may fall through' 2.txt; readelf -p .comment 2.o | grep -c ours";
    assert_eq!(same_on_two_threads(source, &[("a.h", header)], script), "1\n1\n");
}

#[test]
fn asm_that_is_encoded_out_of_turn_gives_the_same_object() {
    let source = "int f(int n) { while (n--) asm volatile (\".p2align 5\"); asm (\"\" : \"+r\" (n)); return n; }\n\
        void g(void) { asm (\".set power, 6\"); }\nvoid h(void) { asm (\"nop\"); asm (\".p2align power\"); }";
    // With the text wanted too, every function waits for its turn.
    same_on_two_threads(source, &[], "cc -O2 -g3 -c -save-temps a.c; cmp a.o 2.o");
}

#[test]
fn a_comment_excuses_no_label_that_was_checked_before_it() {
    let source = "#define NEXT /* fall through */ case 2:\n\
        #define BOTH int f(int x) { switch (x) { case 1: x++; case 2: x++; } return x; } int gap; \
            int g(int x) { switch (x) { case 1: x++; NEXT x++; } return x; }\nBOTH";
    assert_eq!(same_on_two_threads(source, &[], "grep -c 'may fall through' 2.txt"), "1\n");
}

#[test]
fn no_header_is_listed_after_a_fatal_error() {
    let source =
        format!("#include \"a.h\"\nint a = b, c = d, e;\n#include \"b.h\"{}", "\n".repeat(2000));
    let folder = Folder::with(&[("a.c", &source), ("a.h", ""), ("b.h", "")]);
    let script = "for n in 1 2; do RAYON_NUM_THREADS=$n cc -c -H -Wfatal-errors a.c 2>&1 | grep '^\\. '; done";
    assert_eq!(folder.run(script), ". a.h\n. a.h\n");
}
