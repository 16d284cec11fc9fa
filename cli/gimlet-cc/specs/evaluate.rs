//! The words that a spec gives for a command line.

use gimlet_compiler::options::Spec;
use gimlet_link::Toolchain;

use super::file::{Specs, USUAL};
use crate::failure::{Failure, Result};

/// Ends specs that name each other in a ring.
const STEP_LIMIT: usize = 1000;

type Evaluated<T = ()> = std::result::Result<T, String>;

pub struct Evaluator<'a> {
    pub specs: &'a Specs,
    pub toolchain: &'a Toolchain,
    /// The command line. `%<flag` removes from it.
    pub words: Vec<String>,
}

#[derive(Default)]
struct Output {
    words: Vec<String>,
    word: String,
    /// `%s`: the word names a file among the start-up files.
    is_file: bool,
    steps: usize,
}

impl Evaluator<'_> {
    pub fn part(&mut self, name: &str) -> Result<Spec> {
        let mut before = (self.evaluate(self.specs.text(name), 0))
            .map_err(|cause| Failure::new(format_args!("in the spec '{name}': {cause}")))?;
        let is_usual = |word: &String| word.starts_with(USUAL);
        let usual = before.iter().position(is_usual);
        let mut after = before.split_off(usual.unwrap_or(before.len()));
        after.retain(|word| !is_usual(word));
        Ok(Spec { before, drops_usual: usual.is_none(), after })
    }

    fn evaluate(&mut self, text: &str, steps: usize) -> Evaluated<Vec<String>> {
        let mut out = Output { steps, ..Output::default() };
        self.write(text, "", &mut out)?;
        self.end_word(&mut out);
        Ok(out.words)
    }

    /// `matched` is what `%*` stands for.
    fn write(&mut self, text: &str, matched: &str, out: &mut Output) -> Evaluated {
        out.steps += 1;
        if out.steps > STEP_LIMIT {
            return Err("it does not end".into());
        }
        let mut characters = text.chars();
        while let Some(character) = characters.next() {
            match character {
                ' ' | '\t' => self.end_word(out),
                USUAL => {
                    self.end_word(out);
                    out.words.push(USUAL.into());
                }
                '\\' => out.word.extend(characters.next()),
                '%' => characters = self.escape(characters.as_str(), matched, out)?.chars(),
                _ => out.word.push(character),
            }
        }
        Ok(())
    }

    /// Runs what follows a `%`, and gives the text after it.
    fn escape<'t>(&mut self, text: &'t str, matched: &str, out: &mut Output) -> Evaluated<&'t str> {
        let mut characters = text.chars();
        let (letter, mut rest) = (characters.next().unwrap_or(' '), characters.as_str());
        match letter {
            '%' => out.word.push('%'),
            '*' => out.word.push_str(matched),
            's' => out.is_file = true,
            'O' => out.word.push_str(".o"),
            'D' => {
                out.words.extend(self.toolchain.library_folders.iter().map(|it| format!("-L{it}")))
            }
            'e' => return Err(rest.into()),
            '<' => {
                let name;
                (name, rest) = rest.split_once(' ').unwrap_or((rest, ""));
                self.words.retain(|word| tail_of(word, name).is_none());
            }
            '(' => {
                let name;
                (name, rest) = bracketed(rest, ['(', ')'])?;
                self.write(self.specs.text(name), "", out)?;
            }
            '{' => {
                let choices;
                (choices, rest) = bracketed(rest, ['{', '}'])?;
                self.choose(choices, out)?;
            }
            ':' => {
                let (name, after) = rest.split_once('(').ok_or("a function lacks its '('")?;
                let arguments;
                (arguments, rest) = bracketed(after, ['(', ')'])?;
                let arguments = self.evaluate(arguments, out.steps)?;
                out.word += &call(name, &arguments)?;
            }
            _ => return Err(format!("'%{letter}' is not supported")),
        }
        Ok(rest)
    }

    /// `%{a|!b:text;c*:text;:text}` gives the first text whose test holds; `%{a*&b}` those flags.
    fn choose(&mut self, mut choices: &str, out: &mut Output) -> Evaluated {
        if !choices.contains(':') {
            self.end_word(out);
            let is_named =
                |word: &&String| choices.split('&').any(|it| tail_of(word, it).is_some());
            out.words.extend(self.words.iter().filter(is_named).cloned());
            return Ok(());
        }
        while let Some((tests, rest)) = choices.split_once(':') {
            if tests.contains('%') || tests.trim_start_matches([' ', '!']).starts_with(['.', ',']) {
                return Err(format!("the test '{tests}' is not supported"));
            }
            let end = outermost(rest, ['{', '}'], ';').unwrap_or(rest.len());
            let mut tails: Vec<String> =
                tests.split('|').flat_map(|it| self.test(it.trim())).collect();
            let text = rest[..end].trim();
            if !text.contains("%*") {
                tails.truncate(1);
            }
            for (index, tail) in tails.iter().enumerate() {
                if index > 0 {
                    self.end_word(out);
                }
                self.write(text, tail, out)?;
            }
            choices = if tails.is_empty() { rest.get(end + 1..).unwrap_or("") } else { "" };
        }
        Ok(())
    }

    /// For each time that the test holds, what its `*` matches.
    fn test(&self, test: &str) -> Vec<String> {
        match test.strip_prefix('!') {
            _ if test.is_empty() => vec![String::new()],
            Some(opposite) => Vec::from_iter(self.test(opposite).is_empty().then(String::new)),
            None => {
                let found = self.words.iter().enumerate();
                let found = found.filter_map(|(index, word)| Some((index, tail_of(word, test)?)));
                found.filter(|it| self.is_in_force(it.0)).map(|it| it.1.into()).collect()
            }
        }
    }

    /// Whether no later word takes this flag back.
    fn is_in_force(&self, index: usize) -> bool {
        let (kind, name) = self.words[index].split_at_checked(2).unwrap_or_default();
        let opposite =
            name.strip_prefix("no-").map_or(format!("{kind}no-{name}"), |it| format!("{kind}{it}"));
        !self.words[index + 1..]
            .iter()
            .any(|later| *later == opposite || kind == "-O" && later.starts_with(kind))
    }

    fn end_word(&self, out: &mut Output) {
        let (word, is_file) = (std::mem::take(&mut out.word), std::mem::take(&mut out.is_file));
        match &*word {
            "" => {}
            "include" if is_file => out.words.push(gimlet_cpp::BUILTIN_HEADER_FOLDER.into()),
            _ if is_file && !word.starts_with('/') => {
                out.words.push(self.toolchain.file(&word).unwrap_or(word))
            }
            _ => out.words.push(word),
        }
    }
}

/// What the `*` at the end of `pattern` matches, if `word` is such a flag.
fn tail_of<'w>(word: &'w str, pattern: &str) -> Option<&'w str> {
    let name = word.strip_prefix('-')?;
    match pattern.strip_suffix('*') {
        Some(start) => name.strip_prefix(start),
        None => (name == pattern || name.strip_prefix('-') == Some(pattern)).then_some(""),
    }
}

/// Where `wanted` first stands outside any further brackets.
fn outermost(text: &str, [open, close]: [char; 2], wanted: char) -> Option<usize> {
    let (mut depth, mut characters) = (0, text.char_indices());
    while let Some((index, character)) = characters.next() {
        match character {
            '\\' => _ = characters.next(),
            _ if character == wanted && depth == 0 => return Some(index),
            _ => depth += i32::from(character == open) - i32::from(character == close),
        }
    }
    None
}

/// The text up to the bracket that closes the one just passed, and that after it.
fn bracketed(text: &str, brackets: [char; 2]) -> Evaluated<(&str, &str)> {
    let end = outermost(text, brackets, brackets[1])
        .ok_or(format!("a '{}' is not closed", brackets[0]))?;
    Ok((&text[..end], &text[end + 1..]))
}

fn call(function: &str, arguments: &[String]) -> Evaluated<String> {
    let exists = |path: &str| path.starts_with('/') && std::fs::exists(path).unwrap_or(false);
    Ok(match (function, arguments) {
        ("if-exists" | "if-exists-else", [path, ..]) if exists(path) => path.clone(),
        ("if-exists", [_]) | ("find-plugindir", []) => String::new(),
        ("if-exists-else", [_, other]) => other.clone(),
        ("getenv", [name, suffix]) => {
            std::env::var(name).map_err(|_| format!("the environment has no '{name}'"))? + suffix
        }
        _ => {
            return Err(format!("the function '{function}' is not supported with these arguments"));
        }
    })
}
