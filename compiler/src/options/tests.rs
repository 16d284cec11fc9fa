use gimlet_base::options::{MacroOption, Pic};
use gimlet_base::{Diagnostics, Level, Options, Standard, Warning};

use super::{Effect, Invocation, OptionError, Problem, Scope, entries, listing, parse, parse_unit};

fn parse_line(line: &str) -> Result<Options, OptionError> {
    parse(&line.split(' ').collect::<Vec<_>>())
}

#[test]
fn the_last_flag_wins() {
    let options = parse_line("-O2 -Og -g -g0 -fPIC -fno-pic -std=gnu17 -ansi -c -o x.o").unwrap();
    assert_eq!((options.level, options.debug_info, options.pic), (Level::O1, false, Pic::Off));
    assert_eq!(options.standard, Standard::C89);
    assert!(options.strict && options.gnu89_inline && options.preprocessor.trigraphs);
}

#[test]
fn a_level_sets_only_the_default_of_fast_math() {
    assert_eq!(parse_line("-Ofast -g -O2"), parse_line("-g -O2"));
    assert_eq!(parse_line("-O2 -Ofast"), parse_line("-O3 -ffast-math"));
    assert_eq!(parse_line("-fsigned-zeros -Ofast"), parse_line("-Ofast -fsigned-zeros"));
}

#[test]
fn either_flag_has_the_stack_probed() {
    for line in
        ["-fstack-check", "-fstack-check=specific", "-fstack-clash-protection -fno-stack-check"]
    {
        assert!(parse_line(line).unwrap().stack_clash_protection, "{line}");
    }
    assert_eq!(parse_line("-fstack-check -fstack-check=no"), Ok(Options::default()));
}

#[test]
fn a_value_is_joined_or_apart() {
    let options = parse_line("-DA=1 -U A -Ia -I b --sysroot=/r").unwrap().preprocessor;
    assert_eq!(
        options.macros,
        [MacroOption::Define("A=1".into()), MacroOption::Undefine("A".into())]
    );
    assert_eq!(options.include_folders, ["a", "b"]);
    assert_eq!(options.sysroot, "/r");
}

#[test]
fn tuning_changes_nothing() {
    let line = "-fpeel-loops -fno-tree-pta -mtune=native -mno-avx512f -pipe -Winline -Wno-such-thing \
        --param=max-unroll-times=4 -fno-openmp -flto=auto -fdisable-tree-cunroll -Wstrict-overflow=2 \
        -fprofile-use=counts -mstringop-strategy=rep_byte -malign-loops=2 -mfpmath=sse,387 -Wimport -R/lib";
    let words: Vec<_> = line.split(' ').collect();
    let flags = parse_unit(&words).unwrap();
    assert_eq!(flags.options, Options::default());
    assert_eq!(flags.without_effect, words);
}

#[test]
fn what_cannot_be_honoured_is_named() {
    for (flag, problem) in [
        ("-fsanitize=kernel-address", Problem::Unsupported),
        ("-fsanitize=all", Problem::BadValue),
        ("-fopenmp", Problem::Unsupported),
        ("-m32", Problem::DriverOnly),
        ("-mpreferred-stack-boundary=5", Problem::Unsupported),
        ("-mindirect-branch=thunk", Problem::Unsupported),
        ("-mcmodel=kernel", Problem::Needs("-fno-pie")),
        ("-x c++", Problem::ForeignLanguage("another language")),
        ("-x assembler", Problem::Unsupported),
        ("-march=armv8-a+crc", Problem::BadValue),
        ("-march=i686", Problem::BadValue),
        ("-march=generic", Problem::BadValue),
        ("-march=", Problem::MissingValue),
        ("-mtune=cortex-a53", Problem::BadValue),
        ("-mno-outline-atomics", Problem::Unknown),
        ("-ftree-nonsense", Problem::Unknown),
        ("-flto=thin", Problem::BadValue),
        ("-fvisibility=secret", Problem::BadValue),
        ("--param nonsense=1", Problem::BadValue),
        ("-Warray-bounds-pointer-arithmetic", Problem::Unknown),
        ("-Wall=2", Problem::Unknown),
        ("-fdisable-nonsense", Problem::UnknownPass),
        ("-fdisable-tree-nonsense", Problem::UnknownPass),
        ("-fdisable-ssa", Problem::RequiredPass),
        ("-fnonsense", Problem::Unknown),
        ("-Werror=nonsense", Problem::Unknown),
        ("-std=c++18", Problem::BadValue),
        ("--nonsense", Problem::Unknown),
        ("-Oé", Problem::BadValue),
        ("-I", Problem::MissingValue),
        ("-E", Problem::DriverOnly),
        ("a.c", Problem::DriverOnly),
    ] {
        assert_eq!(parse_line(flag), Err(OptionError { flag: flag.into(), problem }));
    }
}

#[test]
fn a_named_warning_beats_its_group() {
    let enabled = |line, warning| Diagnostics::new(&parse_line(line).unwrap()).enabled(warning);
    assert!(enabled("-Wall", Warning::UnusedVariable));
    assert!(!enabled("-Wno-unused-variable -Wall", Warning::UnusedVariable));
    assert!(!enabled("-Wextra", Warning::UnusedParameter));
    assert!(enabled("-Wall -W", Warning::UnusedParameter));
    assert!(enabled("-Wformat=2", Warning::FormatSecurity));
    assert!(!enabled("-Wall -w", Warning::Format));
    assert!(enabled("-Wformat=2 -Wall", Warning::FormatSecurity));
    assert!(!enabled("-Wall -Wno-unused", Warning::UnusedLabel));
    assert!(!enabled("-Wno-parentheses -Wall", Warning::DanglingElse));
    assert!(!enabled("-Wextra -Wimplicit-fallthrough=0", Warning::ImplicitFallthrough));
    assert!(enabled("-Wmissing-noreturn", Warning::SuggestAttributeNoreturn));
    assert!(enabled("-std=c90 -pedantic", Warning::LongLong));
    assert!(!enabled("-std=c99 -pedantic", Warning::LongLong));
}

#[test]
fn a_warning_takes_its_level_or_its_limit() {
    let setting = |line, warning| {
        Diagnostics::new(&parse_line(line).unwrap()).setting(warning, gimlet_base::Span::NONE)
    };
    assert_eq!(setting("-Wextra", Warning::ImplicitFallthrough).level, 3);
    assert_eq!(setting("-Wimplicit-fallthrough=5 -Wextra", Warning::ImplicitFallthrough).level, 5);
    assert_eq!(setting("-Wcast-align=strict", Warning::CastAlign).level, 2);
    assert_eq!(setting("-Wlarger-than-30", Warning::LargerThan).limit, Some(30));
    assert_eq!(setting("-Wstack-usage=2KiB", Warning::StackUsage).limit, Some(2048));
    assert_eq!(setting("-Werror=stack-usage=2MB", Warning::StackUsage).limit, Some(2_000_000));
    for faulty in ["-Wimplicit-fallthrough=6", "-Wstack-usage=2x", "-Wundef=1", "-Wcast-align=x"] {
        assert!(parse_line(faulty).is_err(), "{faulty}");
    }
}

#[test]
fn a_request_passes_over_linking_and_dependency_files() {
    let words = "-O2 -lm -Wl,-z,now -static -MD -MF x.d -Wp,-DA,-MMD,y.d -L lib -o a.out";
    let flags = parse_unit(&words.split(' ').collect::<Vec<_>>()).unwrap();
    assert_eq!(Ok(flags.options), parse_line("-O2 -DA"));
    assert_eq!(
        flags.without_effect.join(";"),
        "-lm;-Wl,-z,now;-static;-MD;-MF x.d;-MMD;-MF y.d;-L lib;-o a.out"
    );
}

#[test]
fn long_names_mean_the_short_ones() {
    assert_eq!(
        parse_line("--include a.h --include=b.h --include-directory=c --define-macro D --std=c99"),
        parse_line("-include a.h -include b.h -Ic -DD -std=c99")
    );
    assert_eq!(
        parse_line("--warn-all --machine-avx --optimize=2 --debug=3 --no-builtin --PIC --comments"),
        parse_line("-Wall -mavx -O2 -g3 -fno-builtin -fPIC -C")
    );
}

#[test]
fn the_compiler_words_give_the_same_options() {
    let line = "-Ofast a.c --include=a.h -Xpreprocessor -DA -fpeel-loops -pthread -lm -I inc -c";
    let mut invocation = Invocation::default();
    invocation.read(&line.split(' ').collect::<Vec<_>>()).unwrap();
    let words = invocation.compiler_words.join(" ");
    assert_eq!(words, "-ffast-math -O3 -include a.h -DA -pthread -I inc");
    assert_eq!(parse_line(&words), Ok(invocation.options));
}

/// No row hides another, and none claims an effect that it lacks.
#[test]
fn each_listed_flag_does_what_the_list_says() {
    let entries = entries();
    let unit_flags = entries.iter().filter(|it| it.effect == Effect::On(Scope::Unit));
    let starts: Vec<_> =
        unit_flags.filter(|it| it.name() == it.usage).map(|it| &*it.usage).collect();
    for entry in entries.iter().filter(|entry| entry.name() == entry.usage) {
        let flag = &*entry.usage;
        assert_eq!(entries.iter().filter(|it| it.usage == flag).count(), 1, "{flag}");
        let problem = parse(&[flag]).err().map(|error| error.problem);
        match entry.effect {
            Effect::Refused => assert_eq!(problem, Some(Problem::Unsupported), "{flag}"),
            Effect::On(Scope::Driver) => assert_eq!(problem, Some(Problem::DriverOnly), "{flag}"),
            Effect::On(Scope::Build) | Effect::None => {
                let flags = parse_unit(&[flag]).unwrap();
                assert_eq!(flags.options, Options::default(), "{flag}");
                assert_eq!(flags.without_effect.len(), 1, "{flag}");
            }
            // A flag that asks for the default shows its effect after its opposite.
            Effect::On(Scope::Unit) => {
                assert_eq!(problem, None, "{flag}");
                let read = |words: &[&str]| parse_unit(words).map(|it| (it.options, it.reports));
                let changes = |&start: &&str| read(&[start]) != read(&[start, flag]);
                assert!(starts.iter().any(changes), "{flag} changes nothing");
            }
        }
    }
}

#[test]
fn the_manual_is_true_to_the_table() {
    for (page, start, generated) in [
        ("flags.md", "## ", listing::manual()),
        ("warnings.md", "| Flag | Also on by |", listing::warnings_manual()),
    ] {
        let path = format!("{}/../docs/{page}", env!("CARGO_MANIFEST_DIR"));
        let written = std::fs::read_to_string(&path).unwrap();
        let expected = format!("{}{generated}", written.split(start).next().unwrap());
        match std::env::var_os("UPDATE") {
            Some(_) => std::fs::write(path, expected).unwrap(),
            None => {
                assert!(written == expected, "run `UPDATE=1 cargo test -p gimlet-compiler manual`")
            }
        }
    }
}
