//! The table of flags for people: `--help`, the manual and the API's list.

use gimlet_base::diagnostic::WarningValue;
use gimlet_base::{Warning, target};

use super::row::{Action, Family, Row, Scope, Section, with_no};
use super::table::{FAMILIES, SECTIONS};
use super::warnings;

/// One way to write a flag.
pub struct Entry {
    /// With its value, if it takes one: `-I <dir>`.
    pub usage: String,
    pub meaning: String,
    /// The title of its part of the manual.
    pub section: &'static str,
    pub effect: Effect,
    /// The values that it takes, if there is a list of them.
    pub values: Vec<&'static str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    On(Scope),
    None,
    Refused,
}

impl Entry {
    /// What is typed before the value.
    pub fn name(&self) -> &str {
        self.usage.split([' ', '<', '[']).next().unwrap_or_default()
    }

    fn new(usage: String, meaning: String, section: &'static str, effect: Effect) -> Self {
        Self { usage, meaning, section, effect, values: Vec::new() }
    }
}

/// Every flag, in the order of the manual.
pub fn entries() -> Vec<Entry> {
    let mut entries = Vec::new();
    for section in SECTIONS {
        entries.extend(section.rows.iter().flat_map(|row| of_row(row, section)));
        if section.title == WARNINGS {
            entries.extend(of_warnings());
        }
    }
    entries.extend(FAMILIES.iter().flat_map(of_family));
    entries
}

const WARNINGS: &str = "Warnings";
const NO_EFFECT: &str = "No effect";
const REFUSED: &str = "Refused";

fn meaning(row: &Row) -> String {
    match row.action {
        Action::Alias(original) => format!("Is `{original}`."),
        _ => row.meaning.into(),
    }
}

fn of_row(row: &Row, section: &Section) -> impl Iterator<Item = Entry> {
    let entry =
        |usage, meaning| Entry::new(usage, meaning, section.title, Effect::On(section.scope));
    let values = match row.name {
        // Features may follow a processor, so its row cannot list all that it takes.
        "-march=" => target::processor_names().collect(),
        _ => row.values.split_ascii_whitespace().collect(),
    };
    let opposite = matches!(row.action, Action::Switch(_)).then(|| {
        entry(with_no(row.name), format!("Turns off `{}`. With that: {}", row.name, row.meaning))
    });
    std::iter::once(Entry { values, ..entry(row.usage.into(), meaning(row)) }).chain(opposite)
}

/// The warnings and groups that have a flag.
fn named_warnings() -> impl Iterator<Item = Warning> {
    Warning::ALL.iter().copied().filter(|warning| !warning.name().is_empty())
}

/// A warning's flag with its value, if it takes one.
fn usage_with_value(warning: Warning) -> Option<String> {
    let value = match warning.value() {
        WarningValue::None => return None,
        WarningValue::Level { most, .. } => format!("<0-{most}>"),
        WarningValue::Word { words, .. } => format!("<{}>", words.join("|").trim_matches('|')),
        WarningValue::Bytes => "<bytes>".into(),
    };
    Some(format!("-W{}={value}", warning.name()))
}

fn of_warnings() -> impl Iterator<Item = Entry> {
    let given = named_warnings().flat_map(|warning| {
        let usages =
            std::iter::once(format!("-W{}", warning.name())).chain(usage_with_value(warning));
        usages.map(move |it| {
            Entry::new(it, warning.summary().into(), WARNINGS, Effect::On(Scope::Unit))
        })
    });
    given.chain(warnings::NEVER_GIVEN.split(' ').map(|name| {
        let meaning = "Gimlet never gives this warning.".into();
        Entry::new(format!("-W{name}"), meaning, WARNINGS, Effect::None)
    }))
}

/// `docs/warnings.md`, from its list on.
#[cfg(test)]
pub fn warnings_manual() -> String {
    let cause = |cause: &&str| {
        let (conditions, level) = cause.split_once(':').unwrap_or((cause, ""));
        let conditions = conditions.split('+').map(|it| match it {
            "default" => it.into(),
            "c90" => "C90".into(),
            "c99" => "C99 or later".into(),
            _ => format!("`-W{it}`"),
        });
        let level = if level.is_empty() { String::new() } else { format!(" (level {level})") };
        conditions.collect::<Vec<_>>().join(" with ") + &level
    };
    let mut text = String::from("| Flag | Also on by | Reports |\n|---|---|---|\n");
    for warning in named_warnings() {
        let usage = usage_with_value(warning).unwrap_or(format!("-W{}", warning.name()));
        let causes = warning.causes().iter().map(cause).collect::<Vec<_>>().join(", ");
        let [usage, summary] = [&usage, warning.summary()].map(|it| it.replace('|', "\\|"));
        text += &format!("| `{usage}` | {causes} | {summary} |\n");
    }
    let others = warnings::NEVER_GIVEN.replace(' ', "`, `");
    text + &format!("\nThese of gcc's are accepted, but never given: `{others}`.\n")
}

/// The flags of a family, each with whether it is accepted.
fn members(family: &Family) -> impl Iterator<Item = (String, bool)> {
    family.names.split(' ').flat_map(|name| {
        let positive = format!("{}{name}", family.prefix);
        let has_negative = family.prefix != "-" && !name.contains('=');
        let negative = has_negative.then(|| (with_no(&positive), family.accepts.allows(false)));
        std::iter::once((positive, family.accepts.allows(true))).chain(negative)
    })
}

fn of_family(family: &Family) -> impl Iterator<Item = Entry> {
    members(family).flat_map(move |(usage, is_accepted)| {
        let (section, effect) =
            if is_accepted { (NO_EFFECT, Effect::None) } else { (REFUSED, Effect::Refused) };
        let spellings = match usage.split_once('=') {
            Some((name, values)) => values.split('|').map(|it| format!("{name}={it}")).collect(),
            None => vec![usage],
        };
        spellings.into_iter().map(move |it| Entry::new(it, family.meaning.into(), section, effect))
    })
}

/// The accepted flags that `is_shown` selects, laid out as gcc's `--help` is, since scripts read it.
pub fn help(is_shown: impl Fn(&Entry) -> bool) -> String {
    let mut text = String::new();
    let entries: Vec<_> =
        entries().into_iter().filter(|it| it.effect != Effect::Refused && is_shown(it)).collect();
    for section in entries.chunk_by(|a, b| a.section == b.section) {
        text += &format!("\n{}:\n", section[0].section);
        for Entry { usage, meaning, .. } in section {
            text += &format!("  {usage:<27} {}\n", meaning.replace('`', ""));
        }
    }
    text
}

/// `docs/flags.md`, from its first section on.
#[cfg(test)]
pub fn manual() -> String {
    use super::row::Accepts;

    fn code(names: impl Iterator<Item = String>) -> String {
        names.map(|name| format!("`{}`", name.replace('|', "\\|"))).collect::<Vec<_>>().join(", ")
    }
    let mut text = String::new();
    for section in SECTIONS {
        let in_a_request = match section.scope {
            Scope::Unit => "",
            Scope::Build => "In a request these have no effect.\n\n",
            Scope::Driver => "A request refuses these.\n\n",
        };
        text += &format!("## {}\n\n{in_a_request}| Flag | Meaning |\n|---|---|\n", section.title);
        let is_alias_of = |other: &Row, row: &Row| {
            matches!(other.action, Action::Alias(original) if original == row.name)
                && !matches!(row.action, Action::Alias(_))
        };
        let rows = || section.rows.iter();
        for row in rows().filter(|alias| !rows().any(|row| is_alias_of(alias, row))) {
            let usage = match row.action {
                Action::Switch(_) => with_no(row.name).replacen("no-", "[no-]", 1),
                _ => row.usage.into(),
            };
            let aliases = rows().filter(|other| is_alias_of(other, row)).map(|it| it.name.into());
            let values = match row.values {
                "" => String::new(),
                list => format!(" One of {}.", code(list.split(' ').map(String::from))),
            };
            let names = code(std::iter::once(usage).chain(aliases));
            text += &format!("| {names} | {}{values} |\n", meaning(row));
        }
        text += "\n";
        if section.title == WARNINGS {
            text += "[Warnings](warnings.md) lists them all.\n\n";
        }
    }
    text += "## Flags that set nothing\n\n| Why | Accepted, with no effect | Refused | Names |\n";
    text += "|---|---|---|---|\n";
    for Family { prefix, names, accepts, meaning } in FAMILIES {
        let (on, off) = (format!("`{prefix}NAME`"), format!("`{prefix}no-NAME`"));
        let (accepted, refused) = match accepts {
            Accepts::Both => (format!("{on}, {off}"), String::new()),
            Accepts::On if *prefix == "-" => (on, String::new()),
            Accepts::On => (on, off),
            Accepts::Off => (off, on),
            Accepts::Neither => (String::new(), on),
        };
        let names = code(names.split(' ').map(String::from));
        text += &format!("| {meaning} | {accepted} | {refused} | {names} |\n");
    }
    text
}
