//! gcc's flags for one compilation, shared by `gimlet-cc` and the service.
//!
//! A flag that only tunes gcc is accepted. One that changes a program's meaning, or promises
//! protection, works or is refused.

mod code;
mod preprocessor;
#[cfg(test)]
mod tests;
mod warnings;

use std::fmt;

use gimlet_base::{Level, Options, Standard};

/// A word that cannot be honoured.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OptionError {
    pub flag: String,
    pub problem: Problem,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Problem {
    Unknown,
    /// gcc has it, and ignoring it would change what the program does.
    Unsupported,
    MissingValue,
    BadValue,
    /// It concerns files or linking, so only `gimlet-cc` takes it.
    DriverOnly,
}

impl fmt::Display for OptionError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let flag = &self.flag;
        match self.problem {
            Problem::Unknown => write!(out, "unrecognized command-line option '{flag}'"),
            Problem::Unsupported => write!(out, "unsupported command-line option '{flag}'"),
            Problem::MissingValue => write!(out, "missing argument to '{flag}'"),
            Problem::BadValue => write!(out, "invalid argument in option '{flag}'"),
            Problem::DriverOnly => write!(out, "'{flag}' is not an option for compiling one unit"),
        }
    }
}

impl std::error::Error for OptionError {}

/// Flags whose value is joined to them or is the next word.
const WITH_VALUE: [&str; 14] = [
    "-D",
    "-U",
    "-I",
    "-iquote",
    "-isystem",
    "-idirafter",
    "-isysroot",
    "-include",
    "-imacros",
    "--sysroot",
    "--param",
    "--std",
    "-o",
    "-x",
];

/// Whether the word after this one is its value.
pub fn takes_next_word(word: &str) -> bool {
    WITH_VALUE.contains(&word)
}

/// The options that `words` ask for. `-c`, `-S` and `-o FILE` are ignored.
pub fn parse(words: &[impl AsRef<str>]) -> Result<Options, OptionError> {
    let mut parser = Parser::default();
    let mut words = words.iter().map(AsRef::as_ref);
    while let Some(word) = words.next() {
        let fail = |flag: String| move |problem| OptionError { flag, problem };
        match WITH_VALUE.iter().find_map(|&flag| Some((flag, word.strip_prefix(flag)?))) {
            Some((flag, "")) => {
                let value = words.next().ok_or(Problem::MissingValue).map_err(fail(word.into()))?;
                parser.flag_with_value(flag, value).map_err(fail(format!("{flag} {value}")))?
            }
            Some((flag, value)) => {
                let value =
                    value.strip_prefix('=').filter(|_| flag.starts_with("--")).unwrap_or(value);
                parser.flag_with_value(flag, value).map_err(fail(word.into()))?
            }
            None => parser.flag(word).map_err(fail(word.into()))?,
        }
    }
    Ok(parser.finish())
}

type Outcome = Result<(), Problem>;

/// Holds what depends on other flags until all are known.
#[derive(Default)]
struct Parser {
    options: Options,
    gnu89_inline: Option<bool>,
}

impl Parser {
    fn flag_with_value(&mut self, flag: &str, value: &str) -> Outcome {
        match (flag, value) {
            ("-o" | "--param", _) | ("-x", "c" | "none") => Ok(()),
            ("-x", _) => Err(Problem::Unsupported),
            ("--std", _) => self.standard(value),
            _ => {
                self.preprocessor_value(flag, value.into());
                Ok(())
            }
        }
    }

    fn flag(&mut self, word: &str) -> Outcome {
        if self.preprocessor_flag(word) {
            return Ok(());
        }
        match word.split_at_checked(2).unwrap_or((word, "")) {
            _ if is_driver_only(word) => Err(Problem::DriverOnly),
            ("-c" | "-S", "") | ("-p", "ipe") => Ok(()),
            ("-O", level) => self.level(level),
            ("-g", kind) => self.debug_flag(kind),
            ("-f", name) => self.code_flag(name),
            ("-m", name) => self.machine_flag(name),
            ("-W", name) => self.warning_flag(name),
            _ => match word {
                "-w" => set(&mut self.options.warnings.silent, true),
                "-pedantic" | "--pedantic" => self.warning_flag("pedantic"),
                "-pedantic-errors" | "--pedantic-errors" => {
                    self.options.warnings.pedantic_errors = true;
                    self.warning_flag("pedantic")
                }
                "-ansi" | "--ansi" => self.standard("c89"),
                "-p" | "-pg" | "--coverage" | "-C" | "-CC" | "-traditional"
                | "-traditional-cpp" => Err(Problem::Unsupported),
                _ => self.standard(word.strip_prefix("-std=").ok_or(Problem::Unknown)?),
            },
        }
    }

    fn standard(&mut self, name: &str) -> Outcome {
        let year = ["gnu", "c", "iso9899:"].iter().find_map(|prefix| name.strip_prefix(prefix));
        self.options.strict = !name.starts_with("gnu");
        self.options.standard = match year.ok_or(Problem::BadValue)? {
            "89" | "90" | "1990" | "199409" => Standard::C89,
            "99" | "9x" | "1999" => Standard::C99,
            "11" | "1x" | "2011" => Standard::C11,
            "17" | "18" | "2017" | "2018" => Standard::C17,
            "23" | "2x" | "2024" => Standard::C23,
            _ => return Err(Problem::BadValue),
        };
        Ok(())
    }

    fn level(&mut self, level: &str) -> Outcome {
        self.options.optimize_size = matches!(level, "s" | "z");
        self.options.level = match level {
            "" | "g" => Level::O1,
            "s" | "z" | "fast" => Level::O2,
            _ => match number(level)? {
                0 => Level::O0,
                1 => Level::O1,
                _ => Level::O2,
            },
        };
        Ok(())
    }

    fn debug_flag(&mut self, kind: &str) -> Outcome {
        match kind.strip_prefix("gdb").unwrap_or(kind) {
            "0" => set(&mut self.options.debug_info, false),
            "" | "1" | "2" | "3" | "dwarf" | "dwarf-2" | "dwarf-3" | "dwarf-4" | "dwarf-5" => {
                set(&mut self.options.debug_info, true)
            }
            "split-dwarf" | "dwarf64" | "stabs" => Err(Problem::Unsupported),
            _ => match kind.trim_start_matches("no-") {
                "z"
                | "z=zlib"
                | "z=none"
                | "dwarf32"
                | "column-info"
                | "strict-dwarf"
                | "pubnames"
                | "gnu-pubnames"
                | "record-gcc-switches"
                | "split-dwarf" => Ok(()),
                _ => Err(Problem::Unknown),
            },
        }
    }

    fn finish(mut self) -> Options {
        let options = &mut self.options;
        options.gnu89_inline = self.gnu89_inline.unwrap_or(options.standard == Standard::C89);
        options.preprocessor.trigraphs |= options.strict && options.standard < Standard::C23;
        self.options
    }
}

fn is_driver_only(word: &str) -> bool {
    let prefixes = ["-l", "-L", "-M", "-Wl,", "-Wa,", "-Wp,", "-fdump-", "-print-", "-static"];
    !word.starts_with('-')
        || prefixes.iter().any(|prefix| word.starts_with(prefix))
        || matches!(word, "-E" | "-shared" | "-pie" | "-no-pie" | "-rdynamic" | "-fsyntax-only")
}

fn set<T>(field: &mut T, value: T) -> Outcome {
    *field = value;
    Ok(())
}

fn number(text: &str) -> Result<usize, Problem> {
    text.parse().map_err(|_| Problem::BadValue)
}

/// Whether `name` is in a list of words, in which a last `*` stands for any ending.
fn is_listed(list: &str, name: &str) -> bool {
    list.split_ascii_whitespace().any(|entry| match entry.strip_suffix('*') {
        Some(prefix) => name.starts_with(prefix),
        None => name == entry,
    })
}
