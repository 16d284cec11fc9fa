//! A session must give the bytes of a cold compilation, whatever it has seen before.

use std::fmt::Write;
use std::io;
use std::sync::Arc;

use crate::{Compilation, FileSystem, Request, Session, Wanted, options, threads};

/// The one header, `unit.h`.
struct Header(Arc<[u8]>);

impl FileSystem for Header {
    fn read(&self, path: &str) -> io::Result<Arc<[u8]>> {
        if path == "unit.h" { Ok(self.0.clone()) } else { Err(io::ErrorKind::NotFound.into()) }
    }
}

fn everything() -> Wanted {
    Wanted { object: true, assembly_lines: true, ..Wanted::default() }
}

/// Compiles in the session, checks the result against a cold one, and returns it.
#[track_caller]
fn compile(
    session: &mut Session,
    header: &str,
    source: &str,
    flags: &str,
    wanted: &Wanted,
) -> Compilation {
    let options = options::parse(&flags.split(' ').map(String::from).collect::<Vec<_>>()).unwrap();
    let (header, source) = (Arc::from(header.as_bytes()), Arc::from(source.as_bytes()));
    let files = Header(header);
    let request = Request {
        name: "unit.c",
        source,
        options: &options,
        files: &files,
        folder: "/",
        wanted,
        threads: Some(2),
    };
    let warm = threads::with_deep_stack(|| session.compile(&request)).unwrap().unwrap();
    if request.source.len().is_multiple_of(2) {
        session.prepare();
    }
    let cold = crate::compile(&request).unwrap();
    let shown = |it: &Compilation| {
        format!("{:#?}", (&it.diagnostics, &it.dependencies, &it.assembly, &it.dumps))
    };
    let (ours, theirs) = (shown(&warm), shown(&cold));
    let difference = ours.lines().zip(theirs.lines()).find(|(a, b)| a != b);
    let [header, source] = [&files.0, &request.source].map(|text| String::from_utf8_lossy(text));
    assert!(
        ours == theirs && warm.object == cold.object && warm.coverage_notes == cold.coverage_notes,
        "{flags}: {difference:?}\n{header}\n{source}"
    );
    warm
}

/// How many functions were compiled, and how many reused.
fn counts(compilation: &Compilation) -> (usize, usize) {
    assert!(compilation.ok, "{:?}", compilation.diagnostics);
    compilation.timings.iter().find_map(|it| it.compiled.zip(it.reused)).unwrap()
}

const CHAIN: &str = "
    #define STEP 1
    struct pair { int first, second; };
    int puts(const char *);
    static int leaf(int x) { return x + STEP; }
    __attribute__((noinline)) int middle(int x) { return leaf(x) * leaf(x + 2); }
    int upper(int x) { return middle(x) + 3; }
    int top(int x) { return puts(\"top\") + upper(x); }
    int second(struct pair *pair) { static int calls; return pair->second + calls++; }
";

#[test]
fn an_edit_recompiles_only_what_depends_on_it() {
    for flags in ["-O2", "-O2 -g"] {
        for (old, new, compiled) in [
            ("#define", "/* A comment moves every line. */\n\n#define", 0),
            ("int puts", "struct other { int first; } other; char *text = \"text\"; int puts", 0),
            ("STEP 1", "STEP 2", 2),
            ("+ 3", "+ 4", 2),
            ("\"top\"", "\"pot\"", 1),
            ("int first,", "int zeroth, first,", 1),
        ] {
            let mut session = Session::new(1 << 24);
            assert_eq!(counts(&compile(&mut session, "", CHAIN, flags, &everything())), (5, 0));
            let edited =
                compile(&mut session, "", &CHAIN.replacen(old, new, 1), flags, &everything());
            assert_eq!(counts(&edited), (compiled, 5 - compiled), "{flags}: {new}");
        }
    }
}

#[test]
fn data_that_a_pass_created_comes_back_with_its_function() {
    const TABLES: &str = "
        #define PICK(k, last) switch (k) { case 0: return 1 << 20; case 1: return 5; case 2: return last; }
        int first(int k) { PICK(k, 70) return 0; }
        static inline int shared(int k) { PICK(k, 80) return 0; }
        int second(int k) { return shared(k) + 1; }
        int third(int k) { return shared(k) + 2; }
    ";
    // With the list, the table is made before inlining, and so is named by other functions.
    for (flags, tables) in [("-O2 -g", 3), ("-O2 -fpasses=fre,dce,switchconv,inline", 1)] {
        for (old, new, compiled) in [("70", "71", 1), ("+ 2", "+ 3", 1), ("80", "81", 3)] {
            let mut session = Session::new(1 << 24);
            compile(&mut session, "", TABLES, flags, &everything());
            let edited = compile(&mut session, "", &TABLES.replace(old, new), flags, &everything());
            assert_eq!(counts(&edited), (compiled, 4 - compiled), "{flags}: {new}");
            let text = edited.assembly.unwrap().text;
            assert!(
                text.lines().filter(|it| it.starts_with(".Ltable")).count() >= tables,
                "{text}"
            );
        }
    }
}

#[test]
fn instrumented_functions_are_reused_with_their_tables() {
    for flags in ["-O2 -fsanitize=address,undefined", "-O2 -g -fsanitize=thread", "-O2 --coverage"]
    {
        for (old, new, compiled) in [("#define", "\n\n#define", 0), ("+ 3", "+ 4", 2)] {
            let mut session = Session::new(1 << 24);
            compile(&mut session, "", CHAIN, flags, &everything());
            let edited =
                compile(&mut session, "", &CHAIN.replacen(old, new, 1), flags, &everything());
            // A constructor and a destructor name the unit's table, which has lines in it.
            assert!((compiled..=compiled + 2).contains(&counts(&edited).0), "{flags}: {new}");
        }
    }
}

#[test]
fn a_session_keeps_no_more_than_its_bound() {
    let mut session = Session::new(100);
    compile(&mut session, "", CHAIN, "-O2", &everything());
    assert_eq!(counts(&compile(&mut session, "", CHAIN, "-O2", &everything())), (5, 0));
}

#[test]
fn a_dump_of_one_function_is_its_part_of_the_whole_and_spares_the_others() {
    for (function, dump, compiled) in [
        ("top", "cfg", 1),
        ("middle", "inline", 2),
        ("middle", "final", 2),
        ("second", "ira", 1),
        ("leaf", "final", 5),
    ] {
        let narrow = Wanted {
            dumps: vec![dump.into()],
            functions: Some(vec![function.into()]),
            ..Wanted::default()
        };
        let alone = compile(&mut Session::new(1 << 24), "", CHAIN, "-O2", &narrow);
        let whole = compile(
            &mut Session::new(1 << 24),
            "",
            CHAIN,
            "-O2",
            &Wanted { object: true, ..narrow },
        );
        assert_eq!(alone.dumps[0].1.text(), whole.dumps[0].1.text());
        assert_eq!(counts(&alone), (compiled, 0), "{function} {dump}");
    }
}

#[test]
fn the_lines_at_the_top_mean_the_same_when_they_are_kept() {
    let mut session = Session::new(1 << 24);
    let headers = [
        "static int n = 1;",
        "static int n = 2;\n#pragma GCC diagnostic ignored \"-Wunused-variable\"",
        "static int n = __COUNTER__, unused; int tentative[];\n#pragma pack(1)",
        "#warning each time\nstatic int n;",
        "static int n;\nstatic",
    ];
    let tops = [
        "#include \"unit.h\"\n",
        "\u{feff}/* a\r\n comment */\r\n#include \"unit.h\"\r\n",
        "#line 70\n#if 1\n#include \"unit.h\"\n#endif\n",
        "#include \"unit.h\" \\\n\n#define TWO \\\n 2\n",
    ];
    let rests = [
        "int f(void) { int idle; return n + __LINE__ + __COUNTER__; }",
        "struct { char c; int i; } s; int g(void) { return sizeof s + n; }",
        "#define f() 1\nint n(void);",
        "",
    ];
    for top in tops {
        for header in headers {
            for rest in rests {
                compile(
                    &mut session,
                    header,
                    &format!("{top}{rest}"),
                    "-O1 -g -Wall",
                    &everything(),
                );
            }
        }
    }
}

/// A program as a list of choices, so that an edit is a change to one of them.
struct Choices {
    values: Vec<u64>,
    next: usize,
}

impl Choices {
    fn below(&mut self, bound: usize) -> usize {
        self.next += 1;
        self.values[self.next - 1] as usize % bound
    }

    fn among(&mut self, texts: &[&'static str]) -> &'static str {
        texts[self.below(texts.len())]
    }
}

const FUNCTIONS: usize = 8;

#[rustfmt::skip]
const STATEMENTS: &[&str] = &[
    "", "\n\n", "x += F(p, x);", "x ^= F(p, N);", "if (x > N) return F(p, x - 1);", "x += SCALE(x);",
    "for (int i = 0; i < x; i++) p->a += F(p->next, i);", "p->a = N; p->b = x; x += p->a;",
    "{ int seen = total; F(p, 0); x += seen + total; }", "total += x;", "x += sizeof *p + LIMIT;",
    "x += note(\"text N\");", "{ static int calls; x += calls++; }", "x += table[N] + table[x & 3];",
    "x += hooks[N & 1](p, x);", "*cells[N & 1] += x;", "x += words[N & 1][1];", "hook = F;",
    "{ struct node copy = *p; copy.b = N; x += copy.a + copy.b; }", "x += (number)(x * 1.5);",
    "switch (x) { case 0: x = 7; break; case 1: x = F(p, 2); break; case 2: case 3: total = N; case 5: x++; }",
    "{ __label__ one, two; static void *to[] = { &&one, &&two }; goto *to[x & 1]; one: x += N; two:; }",
    "asm(\"addl %1, %0\" : \"+r\"(x) : \"m\"(table[N]));", "own += x;", "if (x == N) fail();",
];

fn header(choose: &mut Choices) -> String {
    let number = choose.among(&["int", "long", "short", "unsigned char", "double"]);
    let members = choose.among(&[
        "int a, b;",
        "int b, a;",
        "long a; number b;",
        "char pad; int a : 5, b;",
        "union { int a, b; };",
    ]);
    let other =
        choose.among(&["", "struct other { int a; struct other *next; };", "extern int spare;"]);
    let scale = choose.among(&["(v) * 3", "(v) / 7", "(v) + total"]);
    let (limit, fail) =
        (choose.below(9), choose.among(&["", "_Noreturn", "__attribute__((cold))"]));
    let note =
        choose.among(&["", "__attribute__((pure))", "__attribute__((visibility(\"hidden\")))"]);
    format!(
        "typedef {number} number; {other}\nstruct node {{ {members} struct node *next; }};\n\
         #define SCALE(v) ({scale})\nenum {{ LIMIT = {limit} }};\n\
         {fail} void fail(void); {note} int note(const char *);\n"
    )
}

fn source(choose: &mut Choices) -> String {
    let mut text = String::from("#include \"unit.h\"\n");
    for index in 0..FUNCTIONS {
        let kind = choose.among(&[
            "",
            "static",
            "static",
            "static inline",
            "__attribute__((noinline))",
            "__attribute__((weak))",
        ]);
        writeln!(text, "{kind} int f{index}(struct node *p, int x);").unwrap();
    }
    let [total, table] = [(); 2].map(|()| choose.among(&["", "static"]));
    let (is_const, own) =
        (choose.among(&["const", "const", ""]), choose.among(&["", "_Thread_local"]));
    let cells = choose.among(&["&left, &right", "&right, &left", "&left, &left"]);
    let [first, second, value] = [(); 3].map(|()| choose.below(FUNCTIONS));
    writeln!(
        text,
        "{total} int total; {own} int own; static int left, right; int (*hook)(struct node *, int);\n\
         {table} {is_const} int table[4] = {{ 1, {value}, 3 }}; static int *const cells[] = {{ {cells} }};\n\
         static int (*const hooks[])(struct node *, int) = {{ f{first}, f{second} }};\n\
         static const char *const words[] = {{ \"w{first}\", \"w{value}\" }};"
    )
    .unwrap();
    let start = choose.below(2) * 3;
    for index in (0..FUNCTIONS).map(|index| (start + index) % FUNCTIONS) {
        writeln!(text, "int f{index}(struct node *p, int x) {{").unwrap();
        for _ in 0..1 + index / 2 {
            let statement = choose.among(STATEMENTS);
            let (callee, number) = (choose.below((index + 2).min(FUNCTIONS)), choose.below(4));
            writeln!(
                text,
                "  {}",
                statement.replace('F', &format!("f{callee}")).replace('N', &number.to_string())
            )
            .unwrap();
        }
        text += "  return x;\n}\n";
    }
    text + "int entry(struct node *p) { return f7(p, 1) + f6(p, 2) + f5(p, total); }\n"
}

/// `GIMLET_EDIT_SEEDS=1000` makes it a long search.
#[test]
fn random_edits_give_the_bytes_of_a_cold_compilation() {
    let seeds = std::env::var("GIMLET_EDIT_SEEDS").map_or(8, |count| count.parse().unwrap());
    let (mut compiled, mut reused) = (0, 0);
    for seed in 0..seeds {
        let mut state: u64 = seed;
        let mut random = || {
            state = state
                .wrapping_mul(6_364_136_223_846_793_005)
                .wrapping_add(1_442_695_040_888_963_407);
            state >> 33
        };
        let flags = match seed % 8 {
            4 => "-O2 -g -fsanitize=address,undefined",
            5 => "-O2 --coverage -fsanitize=thread",
            _ => ["-O2", "-O2 -g", "-O1 -fPIC -g", "-Os -fno-pie"][seed as usize % 4],
        };
        let mut choices = Choices { values: (0..100).map(|_| random()).collect(), next: 0 };
        let mut session = Session::new(1 << 24);
        for _ in 0..40 {
            let (header, source) = (header(&mut choices), source(&mut choices));
            let counts = counts(&compile(&mut session, &header, &source, flags, &everything()));
            (compiled, reused) = (compiled + counts.0, reused + counts.1);
            let edited = random() as usize % std::mem::take(&mut choices.next);
            choices.values[edited] = random();
        }
    }
    assert!(reused > compiled, "{compiled} compiled, {reused} reused");
}
