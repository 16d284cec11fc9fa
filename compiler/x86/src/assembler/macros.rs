//! Macros, as GNU `as` has them.
//!
//! ```text
//! .macro  pair name:req, size=8
//! \name\()_end = \name + \size         pair start    =>    start_end = start + 8
//! .endm
//! ```
//!
//! Under `.altmacro` a parameter needs no backslash, `%` before an argument puts its value in its place, and `<>`
//! quote one.

use std::rc::Rc;

use super::scanner::{Scanner, quoted_length};
use super::unit::MacroState;
use super::{Assembler, Result};
use crate::print::is_name_byte;

pub(super) struct Macro {
    parameters: Vec<Parameter>,
    body: String,
}

struct Parameter {
    name: String,
    default: String,
    is_required: bool,
    /// `:vararg`: it takes all the arguments that are left.
    takes_rest: bool,
}

impl Assembler<'_> {
    pub(super) fn find_macro(&self, word: &str) -> Option<Rc<Macro>> {
        if self.macros.is_empty() && self.unit.macros.is_empty() {
            return None;
        }
        let name = word.to_ascii_lowercase();
        self.macros.get(&name).cloned().unwrap_or_else(|| self.unit.macros.get(&name).cloned())
    }

    /// `name parameter[:req|:vararg][=default]...`
    pub(super) fn define_macro(&mut self, scanner: &mut Scanner, body: &[String]) -> Result<()> {
        let name = scanner.name().ok_or("expected a name")?;
        if self.find_macro(&name).is_some() {
            return Err(format!("the macro '{name}' is already defined"));
        }
        scanner.eat(",");
        let parameter = |(_, text): (usize, String)| {
            let (declared, default) = text.split_once('=').unwrap_or((&text, ""));
            let (name, kind) = declared.split_once(':').unwrap_or((declared, ""));
            let is_sound = matches!(kind, "" | "req" | "vararg") && name.bytes().all(is_name_byte);
            let parameter = is_sound.then(|| Parameter {
                name: name.into(),
                default: default.trim_matches('"').into(),
                is_required: kind == "req",
                takes_rest: kind == "vararg",
            });
            parameter.ok_or(format!("bad parameter '{text}'"))
        };
        let parameters = split_arguments(scanner.rest).into_iter().map(parameter);
        let definition =
            Macro { parameters: parameters.collect::<Result<_>>()?, body: body.join("\n") };
        self.macros.insert(name.to_ascii_lowercase(), Some(Rc::new(definition)));
        Ok(())
    }

    pub(super) fn purge_macro(&mut self, scanner: &mut Scanner) -> Result<()> {
        let name = scanner.name().ok_or("expected a name")?;
        self.macros.insert(name.to_ascii_lowercase(), None);
        Ok(())
    }

    pub(super) fn invoke(&mut self, definition: &Macro, arguments: &str) -> Result<()> {
        let parameters = &definition.parameters;
        let (mut values, mut unnamed) = (vec![String::new(); parameters.len()], 0..);
        for (start, argument) in split_arguments(arguments) {
            let named = argument.split_once('=').and_then(|(name, value)| {
                Some((parameters.iter().position(|it| it.name == name)?, value))
            });
            let (index, value) = named.unwrap_or_else(|| (unnamed.next().unwrap_or(0), &argument));
            if parameters.get(index).ok_or("too many arguments")?.takes_rest && named.is_none() {
                values[index] = arguments[start..].into();
                break;
            }
            values[index] = self.argument_value(value)?;
        }
        let mut pairs = Vec::new();
        for (Parameter { name, default, is_required, .. }, value) in parameters.iter().zip(&values)
        {
            if value.is_empty() && *is_required {
                return Err(format!("no value for the parameter '{name}'"));
            }
            pairs.push((name.as_str(), if value.is_empty() { default } else { value }.as_str()));
        }
        let text = self.expanded(&definition.body, &pairs)?;
        self.macro_state.expansions += 1;
        self.read_text(&text).map(drop)
    }

    fn argument_value(&mut self, text: &str) -> Result<String> {
        let within = |open, close| text.strip_prefix(open)?.strip_suffix(close);
        Ok(match (self.macro_state.is_alternate, text.strip_prefix('%')) {
            (true, Some(expression)) => self.constant(&mut Scanner::new(expression))?.to_string(),
            (true, None) => within('<', '>').unwrap_or(text).into(),
            (false, _) => within('"', '"').unwrap_or(text).into(),
        })
    }
}

/// Each argument, with where it starts. Commas part them, and so do spaces unless they are beside an operator.
pub(super) fn split_arguments(text: &str) -> Vec<(usize, String)> {
    let is_operand = |letter: char, others: &str| {
        !letter.is_ascii() || is_name_byte(letter as u8) || others.contains(letter)
    };
    let (mut arguments, mut current) = (Vec::new(), (0, String::new()));
    let (mut at, mut depth) = (0, 0usize);
    while let Some(letter) = text[at..].chars().next() {
        let rest = &text[at..];
        let length = match letter {
            '"' => quoted_length(rest).unwrap_or(rest.len()),
            '<' if current.1.is_empty() => rest.find('>').map_or(1, |end| end + 1),
            _ if letter.is_whitespace() => rest.len() - rest.trim_start().len(),
            _ => letter.len_utf8(),
        };
        at += length;
        let parts = || {
            current.1.ends_with(|it| is_operand(it, ")]\"'*%-"))
                && text[at..].starts_with(|it| is_operand(it, "([\"'*%-\\"))
        };
        match letter {
            _ if depth == 0 && (letter == ',' || letter.is_whitespace() && parts()) => {
                at = text.len() - text[at..].trim_start().len();
                arguments.push(std::mem::replace(&mut current, (at, String::new())));
                continue;
            }
            _ if depth == 0 && letter.is_whitespace() => continue,
            '(' | '[' => depth += 1,
            ')' | ']' => depth = depth.saturating_sub(1),
            _ => {}
        }
        current.1.push_str(&rest[..length]);
    }
    arguments.extend((!current.1.is_empty()).then_some(current));
    arguments
}

/// `body` with values in place of its parameters.
pub(super) fn substitute(body: &str, values: &[(&str, &str)], state: MacroState) -> String {
    let (mut text, mut rest) = (String::with_capacity(body.len()), body);
    while let Some(letter) = rest.chars().next() {
        let marked = rest.strip_prefix('\\');
        let after = marked.unwrap_or(rest);
        let word = &after[..after.bytes().take_while(|&it| is_name_byte(it)).count()];
        let value = values.iter().find(|it| it.0 == word && !word.is_empty());
        rest = match (marked, value) {
            (Some(after), _) if after.starts_with("()") => &after[2..],
            (Some(after), _) if after.starts_with('@') => {
                text.push_str(&state.expansions.to_string());
                &after[1..]
            }
            (_, Some((_, value))) if marked.is_some() || state.is_alternate => {
                text.push_str(value);
                &after[word.len()..]
            }
            _ => {
                let length = (rest.len() - after.len() + word.len()).max(letter.len_utf8());
                text.push_str(&rest[..length]);
                &rest[length..]
            }
        };
    }
    text
}
