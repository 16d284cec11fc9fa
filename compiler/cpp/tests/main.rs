//! Text in, tokens or diagnostics out.

use std::io;

use gimlet_base::crew::Crew;
use gimlet_base::diagnostic::{Renderer, WarningFlag};
use gimlet_base::options::Clock;
use gimlet_base::{FileSystem, Options, Standard, Text};
use gimlet_cpp::{Encoding, Features, Finished, Preprocessor, TokenKind};

type Files<'a> = &'a [(&'a str, &'a str)];

struct Memory<'a>(Files<'a>);

impl FileSystem for Memory<'_> {
    fn read(&self, path: &str) -> io::Result<Text> {
        let file = self.0.iter().find(|(name, _)| *name == path);
        file.map(|(_, text)| text.as_bytes().into()).ok_or(io::ErrorKind::NotFound.into())
    }
}

fn run<T>(
    source: impl AsRef<[u8]>,
    files: Files,
    options: &Options,
    read: impl FnOnce(&mut Preprocessor) -> T,
) -> (T, Finished) {
    open(source.as_ref(), files, options, |mut it| (read(&mut it), it.finish()))
}

/// The unit's tokens, which must be the same for a parser on another thread.
#[track_caller]
fn tokens(source: impl AsRef<[u8]>, files: Files, options: &Options) -> (String, Finished) {
    let (spelled, finished) = run(&source, files, options, spell_tokens);
    let crew = Crew::new(Some(2));
    let ahead = open(source.as_ref(), files, options, |it| it.read_ahead(&crew, spell_tokens));
    assert_eq!((&ahead.0, rendered(&ahead.1)), (&spelled, rendered(&finished)));
    (spelled, finished)
}

fn open<T>(
    source: &[u8],
    files: Files,
    options: &Options,
    work: impl FnOnce(Preprocessor) -> T,
) -> T {
    let features = Features {
        has_builtin: |name| (name == "__builtin_trap").into(),
        has_attribute: |name| (name == "packed").into(),
        has_c_attribute: |_| 0,
        read_flag: |_, _| gimlet_base::options::FlagVerdict::Accepted,
        find_intrinsic: |_| None,
    };
    work(Preprocessor::new("a.c", source.into(), options, &Memory(files), features))
}

fn spell_tokens(preprocessor: &mut Preprocessor) -> String {
    let mut words = Vec::new();
    loop {
        let token = preprocessor.next_token();
        words.push(match token.kind {
            TokenKind::Eof => return words.join(" "),
            TokenKind::Pragma => "<pragma".into(),
            TokenKind::PragmaEnd => ">".into(),
            _ => String::from_utf8_lossy(preprocessor.spelling(token)).into_owned(),
        });
    }
}

fn rendered(finished: &Finished) -> String {
    let renderer = Renderer { sources: &finished.sources, color: false };
    finished.diagnostics.list.iter().map(|diagnostic| renderer.render(diagnostic)).collect()
}

#[track_caller]
fn check_with(
    source: impl AsRef<[u8]>,
    files: Files,
    options: &Options,
    expected: &str,
) -> Finished {
    let (tokens, finished) = tokens(source, files, options);
    assert_eq!(rendered(&finished), "");
    assert_eq!(tokens, expected);
    finished
}

#[track_caller]
fn check(source: impl AsRef<[u8]>, expected: &str) {
    check_with(source, &[], &Options::default(), expected);
}

fn complaints(source: impl AsRef<[u8]>, files: Files, options: &Options) -> String {
    rendered(&tokens(source, files, options).1)
}

#[test]
fn cuts_tokens() {
    check(
        "a+++b<<=1e+3 0x1p-2.x ...L'\\''u8\"s\" <:%>",
        "a ++ + b <<= 1e+3 0x1p-2.x ... L'\\'' u8\"s\" <: %>",
    );
    check("a/**/b/*/*/c//d\\\ne\nf", "a b c f");
    check(
        "ab\\\nc +\\  \n= \"x\\\ny\" .\\\n.\\\n. ..\\\n. /\\\n* *\\\n/ 1\\\n2",
        "abc += \"xy\" ... ... 12",
    );
    check("#define caf\\u00e9 1\ncafé a$b", "1 a$b");
    let c23 = Options { standard: Standard::C23, ..Options::default() };
    check_with("#if 1'0 == 10 && true\n1'000 u8'a'\n#endif", &[], &c23, "1'000 u8'a'");
    let mut trigraphs = Options::default();
    trigraphs.preprocessor.trigraphs = true;
    check_with("??=define A ??(??/\n??)\nA", &[], &trigraphs, "[ ]");
}

#[test]
fn reads_files_as_editors_save_them() {
    check(b"\xEF\xBB\xBF#define A 1 \\\r\n 2\r\nA __LINE__\r#if 1\r__LINE__\r#endif", "1 2 3 5");
    for (source, cause) in [
        (&b"\xFF\xFEi\0n\0t\0"[..], "UTF-16"),
        (b"i\0n\0t\0", "UTF-16"),
        (b"\x7FELF\x02\x01\x01\0\0\0\0\0\0\0", "binary"),
        (b"#include <vector>\n#include <map>", "C++"),
    ] {
        let finished = run(source, &[], &Options::default(), spell_tokens).1;
        assert_eq!(finished.diagnostics.list.len(), 1);
        assert!(rendered(&finished).contains(cause), "{cause}");
    }
}

#[test]
fn rescans_without_recursing() {
    check("#define a a b\n#define b a\na b", "a a a b");
    check("#define f(x) x*g\n#define g(x) f(x)\nf(2)(9)", "2 * 9 * g");
    check("#define id(x) x\n#define me id(me\nme)", "me");
    check("#define E\n#define f() 1\n#define id(x) x\nf E () id(f E ()) f\n/**/\n()", "f ( ) 1 1");
    check("#define f(a, b) b a\nf((1, 2),\n#ifdef f\n3\n#endif\n) f(,)", "3 ( 1 , 2 )");
    check("#define twice(x) x x\ntwice(__COUNTER__) __COUNTER__", "0 0 1");
}

#[test]
fn stringifies_and_pastes() {
    let prelude = "#define s(...) #__VA_ARGS__\n#define x(...) s(__VA_ARGS__)\n#define c(a, b, d) a ## b ## d\n";
    for (source, expected) in [
        (r#"s( a  +b,"\n" '"' \t )"#, r#""a +b,\"\\n\" '\"' \t""#),
        ("c(1,,2) c(,,) c(<,<,=) c(L,,'a') c(a b,c d,e f)", "12 <<= L'a' a bc de f"),
        ("#define E\n#define p(a) [ a]\nx(a E+p() p(1)p( 2 ))", "\"a +[ ] [ 1][ 2]\""),
        ("#define h # ## #\nx(a h b)", "\"a ## b\""),
        ("#define w(a) L ## #a\nw(b)", "L\"b\""),
    ] {
        check(format!("{prelude}{source}"), expected);
    }
}

#[test]
fn takes_variable_arguments() {
    check(
        "#define f(a, rest...) g(a, ## rest)\nf(1) f(1,) f(1,2,3)",
        "g ( 1 ) g ( 1 , ) g ( 1 , 2 , 3 )",
    );
    check("#define f(...) (0, ##__VA_ARGS__)\nf() f(f())", "( 0 ) ( 0 , f ( ) )");
    check("#define E\n#define f(a, ...) a __VA_OPT__(,(a))\nf(1) f(2,E) f(3,4)", "1 2 3 , ( 3 )");
    check(
        "#define f(a, ...) a ## __VA_OPT__(b a) ## c #__VA_OPT__(a  a)\nf(x) f(x,1)",
        "xc \"\" xb xc \"x x\"",
    );
}

#[test]
fn evaluates_conditions() {
    for condition in [
        "-1 > 0u && -1 < 0 && (1 ? -1 : 0u) > 0 && 0xffffffffffffffff > 0",
        "1 + 2 * 3 == 7 && -7 / 2 == -3 && -7 % 2 == -1 && -8 >> 1 == -4 && 4 << -1 == 2",
        "1 || 1 / 0",
        "(0 ? 1 / 0 : 0 ? 1 : 2) == 2 && (1, 2) == 2",
        "'\\377' < 0 && L'\\377' == 255 && 0b11 == 03",
        "defined __GNUC__ && !defined(no) && !no && defined __has_include",
        "__has_include(<stddef.h>) && !__has_include(\"no//.h\")",
        "__has_builtin(__builtin_trap) && __has_attribute(gnu::packed) && !__has_attribute(no)",
    ] {
        check(format!("#if {condition}\nyes\n#else\nno\n#endif"), "yes");
    }
    check(
        "#if 0\nit's \"/*\"\n#if +\n#else\n#bad\n#endif\n/*\n#else */\n#elifndef A\n1\n#elif +\n#endif",
        "1",
    );
}

#[test]
fn joins_the_macros_in_a_header_name() {
    let mut options = Options::default();
    options.preprocessor.include_folders = vec!["inc".into()];
    let source =
        "#define FOLDER sub/\n#define FILE 4x.h\n#define NAME < FOLDER FILE >\n#include NAME";
    check_with(source, &[("inc/sub/4x.h", "found")], &options, "found");
}

#[test]
fn finds_headers() {
    let files = [
        ("near.h", "#ifndef NEAR\n#define NEAR\nnear\n#endif\n"),
        ("open.h", "#ifndef OPEN\n#define OPEN\n#endif\nopen"),
        ("one/x.h", "one\n#include_next <x.h>\n"),
        ("two/x.h", "#pragma once\n#include \"y.h\"\n#define LATE(a) a ## a"),
        ("two/y.h", "__FILE__ __INCLUDE_LEVEL__"),
    ];
    let mut options = Options::default();
    options.preprocessor.include_folders = vec!["one".into(), "one/".into()];
    options.preprocessor.system_folders = vec!["two".into()];
    let source = "#include \"near.h\"\n#include \"near.h\"\n#include \"open.h\"\n#include \"open.h\"\n\
        #define X <x.h>\n#include X\n#include X\n#include <stdbool.h>\nLATE(b) true\n#undef NEAR\n#include \"near.h\"";
    let finished =
        check_with(source, &files, &options, "near open open one \"two/y.h\" 3 one bb 1 near");
    let read: Vec<_> =
        finished.dependencies.iter().map(|it| (it.path.as_str(), it.is_system)).collect();
    assert_eq!(
        read,
        [
            ("near.h", false),
            ("open.h", false),
            ("one/x.h", false),
            ("two/x.h", true),
            ("two/y.h", true)
        ]
    );
}

#[test]
fn embeds_bytes() {
    let long = "x".repeat(3000);
    let files = [("ab", "AB"), ("none", ""), ("long", long.as_str())];
    let source = "#embed \"ab\" prefix(0,) suffix(,1)\n#embed \"ab\" limit(2 - 1)\n#embed \"none\" if_empty(e)\n\
        #if __has_embed(\"none\") == 2 && !__has_embed(\"ab\" a::b(1))\nok\n#endif";
    check_with(source, &files, &Options::default(), "0 , 65 , 66 , 1 65 e ok");
    check_with("#embed \"long\"", &files, &Options::default(), &["120"; 3000].join(" , "));
}

#[test]
fn runs_pragmas() {
    check(
        "#define A 1\n#pragma push_macro(\"A\")\n#undef A\nA _Pragma(\"pop_macro(\\\"A\\\")\") A",
        "A 1",
    );
    check(
        "#define id(x) x\n#pragma other\nid(a _Pragma(\"pack(id)\") b)",
        "a <pragma pack ( id ) > b",
    );
}

#[test]
fn tells_place_and_time() {
    let mut options = Options::default();
    options.preprocessor.clock = Clock { seconds: 951_868_799, utc_offset: 3600 };
    options.preprocessor.prefix_map.0.push(("/src".into(), ".".into()));
    let source = "#line 70 \"/src/b.c\"\n__LINE__ __FILE__ __FILE_NAME__ __BASE_FILE__";
    assert!(!check_with(source, &[], &options, "70 \"./b.c\" \"b.c\" \"a.c\"").read_clock);
    assert!(
        check_with("__DATE__ __TIME__", &[], &options, "\"Mar  1 2000\" \"00:59:59\"").read_clock
    );
}

#[test]
fn decodes_literals() {
    let source = b"'ab' '\\x80' u'\\u20ac' \"\\101\\e\xE9\\u00e9\" \"\xF0\x9F\x98\x80\"";
    run(source, &[], &Options::default(), |preprocessor| {
        let tokens: [_; 5] = std::array::from_fn(|_| preprocessor.next_token());
        assert_eq!(
            [0, 1, 2].map(|at| preprocessor.character_value(tokens[at]).0),
            [0x6162, -128, 0x20AC]
        );
        let mut units = Vec::new();
        preprocessor.append_string(tokens[3], Encoding::Narrow, &mut units);
        preprocessor.append_string(tokens[4], Encoding::Utf16, &mut units);
        assert_eq!(units, b"A\x1B\xE9\xC3\xA9\x3D\xD8\x00\xDE");
    });
}

#[test]
fn prints_as_gcc_does() {
    let source = "#define P +\n#include \"h.h\"\n  P+a P\n\n#pragma any P\n\n\n\n\n\n\n\n\nb _Pragma(\"x\") c";
    let (text, _) = run(source, &[("h.h", "h")], &Options::default(), |it| it.print("/"));
    let text = String::from_utf8(text).unwrap();
    let expected = "# 1 \"a.c\"\n\n# 1 \"h.h\" 1\nh\n# 3 \"a.c\" 2\n  + +a +\n\n#pragma any P\n\
        # 14 \"a.c\"\nb\n# 14 \"a.c\"\n#pragma x\n# 14 \"a.c\"\n               c\n";
    assert!(text.starts_with("# 0 \"a.c\"\n") && text.ends_with(expected), "{text}");

    let mut options = Options::default();
    options.preprocessor.print_macros_only = true;
    let definition = "#define f(a,...) #a a ## b __VA_OPT__(,) __VA_ARGS__\n";
    let (text, _) = run(definition, &[], &options, |it| it.print("/"));
    assert!(String::from_utf8(text).unwrap().contains(definition));
}

#[test]
fn names_each_fault_and_its_place() {
    for (source, expected) in [
        ("a @", "1:3: error: stray '@' in program"),
        ("\n \"abc", "2:2: error: missing terminating \" character"),
        ("/* a", "1:1: error: unterminated comment"),
        ("#bad", "1:2: error: invalid preprocessing directive #bad"),
        ("#error it's  so", "1:2: error: #error it's  so"),
        ("#warning hm", "1:2: warning: #warning hm [-Wcpp]"),
        ("#define", "1:8: error: no macro name given in #define directive"),
        ("#define defined", "1:9: error: \"defined\" cannot be used as a macro name"),
        ("#define f(a,a)", "1:13: error: duplicate macro parameter \"a\""),
        ("#define f(a", "1:12: error: expected ',' or ')' before end of line"),
        ("#define f(a) #b", "1:14: error: '#' is not followed by a macro parameter"),
        ("#define f a ##", "1:11: error: '##' cannot appear at either end of a macro expansion"),
        ("#define f(...) __VA_OPT__(", "1:27: error: unterminated __VA_OPT__"),
        ("#define A 1\n#define A 1\n#define A 2", "3:9: warning: \"A\" redefined"),
        ("#define f(a)\nf(1,2)", "2:6: error: macro \"f\" passed 2 arguments, but takes just 1"),
        ("#define f(a,b)\nf(1)", "2:4: error: macro \"f\" requires 2 arguments, but only 1 given"),
        ("#define f(a)\nf(", "2:1: error: unterminated argument list invoking macro \"f\""),
        (
            "#define f(a) a##+\nf(-)",
            "2:1: error: pasting \"-\" and \"+\" does not give a valid preprocessing token",
        ),
        ("#if 1", "1:2: error: unterminated #if"),
        ("#endif", "1:2: error: #endif without #if"),
        ("#if 0\n#else\n#else\n#endif", "3:2: error: #else after #else"),
        (
            "#if 0\n#endif A",
            "2:8: warning: extra tokens at end of #endif directive [-Wendif-labels]",
        ),
        ("#if\n#endif", "1:4: error: #if with no expression"),
        ("#if 1 / 0\n#endif", "1:7: error: division by zero in #if"),
        ("#if 1.0\n#endif", "1:5: error: floating constant in preprocessor expression"),
        ("#if f(1)\n#endif", "1:6: error: missing binary operator before token \"(\""),
        ("#if ''\n#endif", "1:5: error: empty character constant"),
        ("#line x", "1:7: error: \"x\" after #line is not a positive integer"),
        ("#include <no.h>\n@", "1:10: fatal error: no.h: No such file or directory"),
        ("#pragma GCC poison p\np", "2:1: error: attempt to use poisoned \"p\""),
        ("_Pragma(1)", "1:1: error: _Pragma takes a parenthesized string literal"),
    ] {
        let text = complaints(source, &[], &Options::default());
        assert_eq!(text.lines().next(), Some(format!("a.c:{expected}").as_str()));
    }
}

#[test]
fn shows_includes_and_expansions() {
    let text =
        complaints("#include \"h.h\"", &[("h.h", "#define AT @\n\tAT")], &Options::default());
    let expected = [
        "In file included from a.c:1:",
        "h.h:2:2: error: stray '@' in program",
        "    2 |         AT",
        "      |         ^~",
        "h.h:1:9: note: in expansion of macro 'AT'",
        "    1 | #define AT @",
        "      |         ^~",
    ];
    assert_eq!(text.lines().collect::<Vec<_>>(), expected);
}

#[test]
fn filters_warnings_by_place() {
    let mut options = Options::default();
    options.preprocessor.system_folders = vec!["sys".into()];
    options.warnings.flags.extend(WarningFlag::read("undef"));
    let source = "#include <s.h>\n#pragma GCC diagnostic push\n#pragma GCC diagnostic ignored \"-Wundef\"\n\
        #if A\n#endif\n#pragma GCC diagnostic error \"-Wundef\"\n#if B\n#endif\n#pragma GCC diagnostic pop\n#if C\n#endif";
    let text = complaints(source, &[("sys/s.h", "#if S\n#endif")], &options);
    let expected = [
        "a.c:7:5: error: \"B\" is not defined, evaluates to 0 [-Werror=undef]",
        "a.c:10:5: warning: \"C\" is not defined, evaluates to 0 [-Wundef]",
    ];
    assert_eq!(text.lines().filter(|line| line.starts_with("a.c")).collect::<Vec<_>>(), expected);
}

#[test]
fn stops_at_its_limits() {
    let doubling =
        format!("#define c(a) a##a\n#define d(a) c(a)\n{}x{}", "d(".repeat(40), ")".repeat(40));
    for (source, limit) in [
        (doubling, "tokens in a macro's expansion"),
        ("#include \"self.h\"".into(), "nesting of #include"),
        (format!("#if {}", "__has_builtin(".repeat(100)), "nesting of preprocessor operators"),
        (format!("#if {}", "(".repeat(2000)), "nesting of the expression"),
        ("@".repeat(200), "more errors than the limit"),
    ] {
        let text = complaints(source, &[("self.h", "#include \"self.h\"")], &Options::default());
        assert!(text.contains(limit), "{limit}");
    }
}

#[test]
fn the_leader_stops_when_the_parser_does() {
    let (source, crew) = ("word ".repeat(200_000), Crew::new(Some(2)));
    let first = |it: &mut Preprocessor| it.next_token().kind;
    let ahead = |it: Preprocessor| it.read_ahead(&crew, first).0;
    assert_eq!(open(source.as_bytes(), &[], &Options::default(), ahead), TokenKind::Identifier);
}
