//! What the loop passes do at each level and under each flag, and what they say of it.

use super::{Folder, functions_with};

#[test]
fn each_loop_of_the_vectorisers_program_is_vectorised() {
    let source = include_str!("../programs/optimizer/vectorized.c");
    let named = |line: &'static str| Some(line.strip_prefix("LOOP(")?.split_once(',')?.0);
    let packed = functions_with("ymm", "-w -O3", source);
    let packed: Vec<_> = packed.split(' ').collect();
    let wanted = source.lines().filter_map(named).map(|it| format!("{it}_avx"));
    let missing: Vec<_> = wanted
        .chain(["masked".into(), "every_other".into()])
        .filter(|it| !packed.contains(&&it[..]))
        .collect();
    assert_eq!(missing, [""; 0]);
}

#[test]
fn levels_flags_and_attributes_choose_the_loops() {
    let source = "float a[64], b[64];\n\
        void cheap(void) { for (int i = 0; i < 64; i++) a[i] += b[i]; }\n\
        void checked(float *p, float *q, int n) { while (n--) p[n] += q[n]; }\n\
        float sum(void) { float sum = 0; for (int i = 0; i < 64; i++) sum += a[i]; return sum; }\n\
        __attribute__((optimize(\"tree-vectorize\"))) void asks(float *p, int n) { while (n--) p[n]++; }\n\
        __attribute__((optimize(\"no-tree-vectorize\"))) void refuses(void) { for (int i = 0; i < 64; i++) a[i]++; }\n";
    for (flags, vectorized) in [
        ("-O0 -ftree-vectorize", ""),
        ("-O1", "asks"),
        ("-O2", "cheap asks"),
        ("-Os", "asks"),
        ("-O2 -ftree-vectorize", "cheap checked asks"),
        ("-O3", "cheap checked asks"),
        ("-O3 -fvect-cost-model=very-cheap", "cheap"),
        ("-O3 -fno-tree-vectorize", "asks"),
        ("-O3 -fassociative-math", "cheap checked asks"),
        ("-Ofast", "cheap checked sum asks"),
    ] {
        assert_eq!(
            functions_with("addps", &format!("-Werror {flags}"), source),
            vectorized,
            "{flags}"
        );
    }
}

#[test]
fn memset_is_not_made_of_itself() {
    let body = "(char *p, int c, unsigned long n) { for (unsigned long i = 0; i < n; i++) p[i] = c; return p; }\n";
    let source = format!("void *clear{body} void *memset{body}");
    assert_eq!(functions_with("call\tmemset", "-w -O2", &source), "clear");
    assert_eq!(functions_with("call\tmemset", "-w -O2 -ffreestanding", &source), "");
}

#[test]
fn each_loop_that_stays_scalar_says_why() {
    let cases = [
        ("-O2", "p[i] += q[i];", "'q' and 'p' may overlap; 'restrict' would help"),
        ("-O2", "p[i]++;", "not known to be a multiple of 4; '-O3' would add a loop for the rest"),
        ("-O3", "p[index[i]]++;", "two iterations may touch the same element of 'p'"),
        ("-O3", "p[i] = sum = sum * 2 + 1;", "each iteration needs 'sum' from the one before"),
        ("-O3", "p[i + 1] = p[i] * q[i];", "needs an element of 'p' from the one before"),
        ("-O3", "sum += p[i];", "would change 'sum'; '-ffast-math' would allow that"),
        ("-O3", "if (p[i] < 0) break; else p[i]++;", "it can end in the middle"),
        ("-O3", "if (index[i]) p[i] = 1;", "'p' is written only under a condition"),
        ("-O3", "p[i] = __builtin_sqrtf(p[i]);", "'-fno-math-errno' would help"),
        ("-O3", "p[i] = other(i);", "it calls 'other', which is not inlined"),
        ("-O3", "p[9 * i] = i;", "it would not pay"),
        ("-O3", "for (int j = 0; j < i; j++) p[j]++;", "it has another loop inside"),
    ];
    for (level, body, reason) in cases {
        let source = format!(
            "float other(int);\nfloat f(float *p, float *q, int *index, int n) {{\n\
             float sum = 0; for (int i = 0; i < n; i++) {{ {body} }} return sum; }}\n"
        );
        let said = Folder::with(&[("a.c", &source)])
            .run(&format!("cc {level} -fopt-info-vec-missed -c a.c 2>&1"));
        assert!(said.contains("a.c:3:") && said.contains(reason), "{body}: {said}");
    }
}

#[test]
fn fast_math_defines_the_macros_that_gcc_does() {
    let folder = Folder::with(&[("a.c", "")]);
    for flags in [
        "-O2",
        "-Ofast",
        "-ffinite-math-only",
        "-funsafe-math-optimizations",
        "-ffast-math -fsigned-zeros",
    ] {
        let macros = |cc| {
            folder.run(&format!(
                "{cc} -w {flags} -dM -E a.c | grep 'MATH_[_EO]\\|IEC_559 \\|ZEROS' | sort"
            ))
        };
        assert_eq!(macros("cc"), macros("gcc"), "{flags}");
    }
}

#[test]
fn a_shuffle_leaves_a_constant_that_other_statements_share() {
    let source = "after optimized;\n\
        void f (long p)\n{\n  v4qi low, high;\n  <bb 2> :\n\
          low = .SHUFFLE ((v8qi) <1, 2, 3, 4, 5, 6, 7, 8>, (v8qi) <1, 2, 3, 4, 5, 6, 7, 8>, (v4qi) <0, 1, 2, 3>);\n\
          high = .SHUFFLE ((v8qi) <1, 2, 3, 4, 5, 6, 7, 8>, (v8qi) <1, 2, 3, 4, 5, 6, 7, 8>, (v4qi) <4, 5, 6, 7>);\n\
          MEM <v4qi> [p] = high; MEM <v4qi> [p + 4B] = low; return;\n}\n";
    let main =
        "int main(void) { char b[8]; f(b); return memcmp(b, \"\\5\\6\\7\\10\\1\\2\\3\\4\", 8); }";
    Folder::with(&[("f.gimple", source), ("m.c", main)])
        .run("cc -w -O2 -march=x86-64-v2 -fchecking f.gimple m.c; ./a.out");
}
