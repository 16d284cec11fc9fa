use gimlet_base::options::{MacroOption, Pic};
use gimlet_base::{Diagnostics, Level, Options, Standard, Warning};

use super::{OptionError, Problem, parse};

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
    let line = "-funroll-loops -fno-tree-vectorize -march=native -mno-avx -pipe --param a=1 -Wcast-qual \
        -Wno-such-thing -fno-trapv -flto=auto";
    assert_eq!(parse_line(line), Ok(Options::default()));
}

#[test]
fn what_cannot_be_honoured_is_named() {
    for (flag, problem) in [
        ("-fsanitize=address", Problem::Unsupported),
        ("-ftrapv", Problem::Unsupported),
        ("-m32", Problem::Unsupported),
        ("-mno-sse", Problem::Unsupported),
        ("-x c++", Problem::Unsupported),
        ("-fnonsense", Problem::Unknown),
        ("-Werror=nonsense", Problem::Unknown),
        ("-std=c++17", Problem::BadValue),
        ("-Oé", Problem::BadValue),
        ("-I", Problem::MissingValue),
        ("-MD", Problem::DriverOnly),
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
}
