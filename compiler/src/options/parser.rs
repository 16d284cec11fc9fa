//! Reads words by the table of flags.

use gimlet_base::Standard;

use super::row::{Action, Form, NO_EFFECT, Outcome, Row, Scope, TAKEN, is_listed, without_no};
use super::table::{FAMILIES, SECTIONS};
use super::{Invocation, Language, OptionError, Problem, foreign};

/// Reads `words` for the driver, or with `Scope::Unit` for a request. Returns the flags that had no
/// effect.
pub fn read(
    invocation: &mut Invocation,
    words: &[impl AsRef<str>],
    reader: Scope,
) -> Result<Vec<String>, OptionError> {
    let mut unread: Vec<_> = words.iter().rev().map(|word| word.as_ref().to_owned()).collect();
    // As in gcc, the level only sets defaults, so any other flag beats it, wherever that stands.
    if last_level(&unread) == Some("fast") {
        unread.push("-ffast-math".into());
    }
    let mut parser = Parser { invocation, is_request: reader == Scope::Unit, unread };
    let mut without_effect = Vec::new();
    while let Some(mut flag) = parser.unread.pop() {
        match parser.take(&mut flag) {
            Ok(true) => {}
            Ok(false) | Err(Problem::Unknown | Problem::BadValue)
                if let Some(language) = foreign::language_of(&flag) =>
            {
                parser.invocation.compiler_words.push(flag.clone());
                parser.invocation.options.warnings.foreign_flags.push((flag, language));
            }
            Ok(false) => without_effect.push(flag),
            Err(problem) => return Err(OptionError { flag, problem }),
        }
    }
    // For gcc the program is then all the objects of a link, which Gimlet never sees together.
    if invocation.options.is_whole_program && asks_for_lto(&without_effect) {
        invocation.options.is_whole_program = false;
        invocation.compiler_words.push("-fno-whole-program".into());
    }
    settle(invocation);
    invocation.check_machine()?;
    invocation.settle_instrumentation()?;
    Ok(without_effect)
}

/// What follows the last `-O`, among words that are last first.
fn last_level(words: &[String]) -> Option<&str> {
    let is_for_a_tool =
        |at: usize| words.get(at + 1).is_some_and(|it| it == "-Xlinker" || it == "-Xassembler");
    let mut own = words.iter().enumerate().filter(|&(at, _)| !is_for_a_tool(at));
    own.find_map(|(_, word)| word.strip_prefix("-O").or(word.strip_prefix("--optimize=")))
}

fn asks_for_lto(flags: &[String]) -> bool {
    let mut names = flags.iter().filter_map(|flag| flag.split('=').next());
    names.rfind(|&name| name == "-flto" || name == "-fno-lto") == Some("-flto")
}

/// Decides what depends on several flags, in whatever order they came.
fn settle(invocation: &mut Invocation) {
    let options = &mut invocation.options;
    options.gnu89_inline = invocation.gnu89_inline.unwrap_or(options.standard == Standard::C89);
    options.float_environment.rounds_products = !invocation.contracts.unwrap_or(!options.strict);
    options.stack_clash_protection |= invocation.checks_stack;
    options.preprocessor.trigraphs |= options.strict && options.standard < Standard::C23;
}

struct Parser<'a> {
    invocation: &'a mut Invocation,
    is_request: bool,
    /// Last first.
    unread: Vec<String>,
}

impl Parser<'_> {
    /// If the next word is its value, that is added to `written`.
    fn take(&mut self, written: &mut String) -> Outcome {
        let word = written.clone();
        if word == "--" && self.invocation.interpret.is_some() {
            self.invocation.program_arguments = self.unread.drain(..).rev().collect();
            return TAKEN;
        }
        if word == "-" || !word.starts_with('-') {
            return match self.is_request {
                true => Err(Problem::DriverOnly),
                false => self.invocation.add_file(word),
            };
        }
        let Some(found) = find(&word) else {
            let short = shortened(&word).filter(|it| find(it).is_some() || is_known(it));
            return match short {
                Some(short) => self.read_next(vec![short]),
                None => judge_by_family(&word),
            };
        };
        let next = found.takes_next().then(|| self.next_value()).transpose()?;
        written.extend(next.iter().flat_map(|next| [" ", next]));
        let spelling = std::iter::once(&word).chain(&next).cloned();
        self.act(&found, next.as_deref().unwrap_or(found.joined), spelling)
    }

    /// In `-Xpreprocessor -include -Xpreprocessor a.h`, the value is the last word.
    fn next_value(&mut self) -> Result<String, Problem> {
        self.unread.pop_if(|word| word == "-Xpreprocessor");
        self.unread.pop().ok_or(Problem::MissingValue)
    }

    fn act(
        &mut self,
        found: &Found,
        value: &str,
        spelling: impl Iterator<Item = String>,
    ) -> Outcome {
        let Found { row, scope, is_on, .. } = *found;
        if !row.values.is_empty() && !is_listed(row.values, value) {
            return Err(Problem::BadValue);
        }
        if self.is_request && scope == Scope::Driver {
            return Err(Problem::DriverOnly);
        }
        let invocation = &mut *self.invocation;
        match row.action {
            Action::Flag(act) => act(invocation),
            Action::Switch(act) => act(invocation, is_on),
            Action::Text(act) => act(invocation, value.into()),
            Action::Checked(act) if !act(invocation, value)? => return NO_EFFECT,
            Action::Checked(_) => {}
            Action::Words(expand) => return self.read_next(expand(value)),
            Action::Alias(original) if row.form == Form::Bare || original.ends_with('=') => {
                return self.read_next(vec![format!("{original}{value}")]);
            }
            Action::Alias(original) => return self.read_next(vec![original.into(), value.into()]),
        }
        match scope {
            Scope::Unit => invocation.compiler_words.extend(spelling),
            _ if !self.is_request => {}
            _ if invocation.language.is_some_and(|it| it != Language::C) => {
                return Err(Problem::Unsupported);
            }
            _ => return NO_EFFECT,
        }
        TAKEN
    }

    fn read_next(&mut self, words: Vec<String>) -> Outcome {
        self.unread.extend(words.into_iter().rev());
        TAKEN
    }
}

struct Found<'a> {
    row: &'static Row,
    scope: Scope,
    /// What follows the row's name in the word.
    joined: &'a str,
    is_bare: bool,
    is_on: bool,
}

impl Found<'_> {
    fn takes_next(&self) -> bool {
        self.is_bare && matches!(self.row.form, Form::JoinedOrNext | Form::Next)
    }
}

fn rows() -> impl Iterator<Item = (&'static Row, Scope)> {
    SECTIONS.iter().flat_map(|section| section.rows.iter().map(|row| (row, section.scope)))
}

/// As in gcc, the longest name that fits wins.
fn find(word: &str) -> Option<Found<'_>> {
    if let Some(positive) = without_no(word)
        && let Some((row, scope)) = rows().find(|(row, _)| row.name == positive)
        && let Action::Switch(_) = row.action
    {
        return Some(Found { row, scope, joined: "", is_bare: true, is_on: false });
    }
    let fitting = rows().filter_map(|(row, scope)| {
        let rest = word.strip_prefix(row.name)?;
        let joined = match row.form {
            Form::Bare | Form::Next => rest.is_empty().then_some(rest)?,
            Form::Joined => (!rest.is_empty()).then_some(rest)?,
            Form::JoinedOrNext if word.starts_with("--") && !rest.is_empty() => {
                rest.strip_prefix('=')?
            }
            Form::JoinedOrNext | Form::MaybeJoined => rest,
        };
        Some(Found { row, scope, joined, is_bare: rest.is_empty(), is_on: true })
    });
    fitting.max_by_key(|found| found.row.name.len())
}

/// gcc's long names for whole classes of flags: `--warn-all`, `--machine-avx`, `--no-builtin`.
fn shortened(word: &str) -> Option<String> {
    const PREFIXES: [(&str, &str); 7] = [
        ("--warn-", "-W"),
        ("--machine-", "-m"),
        ("--machine=", "-m"),
        ("--debug=", "-g"),
        ("--optimize=", "-O"),
        ("--dump=", "-d"),
        ("--", "-f"),
    ];
    PREFIXES.iter().find_map(|(long, short)| Some(format!("{short}{}", word.strip_prefix(long)?)))
}

fn is_known(word: &str) -> bool {
    judge_by_family(word) != Err(Problem::Unknown) || foreign::language_of(word).is_some()
}

/// Judges a flag that has no row.
fn judge_by_family(word: &str) -> Outcome {
    let positive = without_no(word);
    let (name, is_on) = (positive.as_deref().unwrap_or(word), positive.is_none());
    let family = FAMILIES.iter().find(|family| {
        name.strip_prefix(family.prefix).is_some_and(|rest| is_listed(family.names, rest))
    });
    match family {
        Some(family) if family.accepts.allows(is_on) => NO_EFFECT,
        Some(_) => Err(Problem::Unsupported),
        None => Err(fault_in(word)),
    }
}

/// Tells a known flag with a wrong value from an unknown one.
fn fault_in(word: &str) -> Problem {
    let Some((name, value)) = word.split_once('=') else { return Problem::Unknown };
    let has_name = |entry: &str, name| entry.split_once('=').is_some_and(|it| it.0 == name);
    let is_known = rows().any(|(row, _)| has_name(row.name, name))
        || FAMILIES.iter().any(|family| {
            let rest = name.strip_prefix(family.prefix);
            rest.is_some_and(|rest| family.names.split(' ').any(|entry| has_name(entry, rest)))
        });
    match is_known {
        true if value.is_empty() => Problem::MissingValue,
        true => Problem::BadValue,
        false => Problem::Unknown,
    }
}
