//! The directives that decide which statements are read, and how often: conditions and repetitions.

use super::macros::{split_arguments, substitute};
use super::scanner::{self, NESTING_LIMIT, Scanner};
use super::{AsmDefinition, Assembler, Result};

/// How a run of statements has ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Flow {
    Onward,
    /// At an `.exitm`.
    OutOfMacro,
}

fn opens_block(word: &str) -> bool {
    matches!(word, ".rept" | ".irp" | ".irpc" | ".macro") || word.starts_with(".if")
}

/// The word that a statement has after its labels.
fn keyword(statement: &str) -> (&str, Scanner<'_>) {
    let mut scanner = Scanner::new(statement);
    loop {
        let word = scanner.word();
        if word.is_empty() || !scanner.eat(":") {
            return (word, scanner);
        }
    }
}

/// The position of the statement that ends the block which `statements` are in, or with `at_else` its first part.
fn end_of_block(statements: &[String], at_else: bool) -> Result<usize> {
    let mut depth = 0;
    let end = statements.iter().position(|statement| {
        match (keyword(statement).0, depth) {
            (".else" | ".elseif", 0) => return at_else,
            (".endr" | ".endif" | ".endm", 0) => return true,
            (".endr" | ".endif" | ".endm", _) => depth -= 1,
            (word, _) => depth += usize::from(opens_block(word)),
        }
        false
    });
    end.ok_or_else(|| "no end".into())
}

impl Assembler<'_> {
    /// Reads a text: that of an `asm`, of a file, or of a macro's expansion.
    pub(super) fn read_text(&mut self, text: &str) -> Result<Flow> {
        self.block(&scanner::statements(text)?)
    }

    fn block(&mut self, statements: &[String]) -> Result<Flow> {
        if self.depth > NESTING_LIMIT {
            return Err(format!("blocks and macros are nested more than {NESTING_LIMIT} deep"));
        }
        self.depth += 1;
        let (mut rest, mut flow) = (statements, Flow::Onward);
        while let ([statement, later @ ..], Flow::Onward) = (rest, flow) {
            rest = later;
            flow = self.statement_or_block(statement, &mut rest).inspect_err(|_| {
                self.faulty_statement.get_or_insert_with(|| statement.clone());
            })?;
        }
        self.depth -= 1;
        Ok(flow)
    }

    /// If `statement` opens a block, that is taken from the front of `rest`.
    fn statement_or_block(&mut self, statement: &str, rest: &mut &[String]) -> Result<Flow> {
        let mut scanner = Scanner::new(statement);
        let word = self.labels(&mut scanner)?;
        if word == ".exitm" {
            return Ok(Flow::OutOfMacro);
        } else if !opens_block(word) {
            return self.operation(word, &mut scanner).map(|()| Flow::Onward);
        }
        let (inside, after) = rest.split_at(end_of_block(rest, false)? + 1);
        *rest = after;
        let (last, body) = inside.split_last().expect("it has its end");
        let flow = match word {
            ".macro" => self.define_macro(&mut scanner, body).map(|()| Flow::Onward),
            ".rept" => self.repeat(&mut scanner, body),
            ".irp" | ".irpc" => self.repeat_over(&mut scanner, body, word == ".irpc"),
            _ => self.conditional(word, scanner, inside),
        };
        match Scanner::new(last).word().starts_with(".end") {
            true => flow,
            false => Err(format!("unsupported label before '{}'", keyword(last).0)),
        }
    }

    fn repeat(&mut self, scanner: &mut Scanner, body: &[String]) -> Result<Flow> {
        let count = self.constant(scanner)?.max(0) as usize;
        self.charge(count.saturating_mul(1 + body.iter().map(String::len).sum::<usize>()))?;
        for _ in 0..count {
            if self.block(body)? == Flow::OutOfMacro {
                return Ok(Flow::OutOfMacro);
            }
        }
        Ok(Flow::Onward)
    }

    /// `name, value...`; or `name, text`, for each of its characters.
    fn repeat_over(
        &mut self,
        scanner: &mut Scanner,
        body: &[String],
        by_character: bool,
    ) -> Result<Flow> {
        let name = scanner.word();
        scanner.eat(",");
        let mut values: Vec<String> = match by_character {
            true => scanner.rest.trim_matches('"').chars().map(String::from).collect(),
            false => split_arguments(scanner.rest).into_iter().map(|it| it.1).collect(),
        };
        values.extend(values.is_empty().then(String::new));
        let body = body.join("\n");
        for value in values {
            let text = self.expanded(&body, &[(name, value.trim_matches('"'))])?;
            if self.read_text(&text)? == Flow::OutOfMacro {
                return Ok(Flow::OutOfMacro);
            }
        }
        Ok(Flow::Onward)
    }

    /// `body` with values in place of its parameters, and paid for.
    pub(super) fn expanded(&mut self, body: &str, values: &[(&str, &str)]) -> Result<String> {
        let longest = values.iter().map(|it| it.1.len()).max().unwrap_or(0);
        let uses = match self.macro_state.is_alternate {
            true => body.len(),
            false => body.matches('\\').count(),
        };
        self.charge(1 + body.len() + uses.saturating_mul(longest))?;
        Ok(substitute(body, values, self.macro_state))
    }

    /// `parts` are the statements after the `.if`, up to and with its `.endif`.
    fn conditional<'s>(
        &mut self,
        mut word: &'s str,
        mut scanner: Scanner<'s>,
        mut parts: &'s [String],
    ) -> Result<Flow> {
        while word != ".endif" {
            let (body, rest) = parts.split_at(end_of_block(parts, true)?);
            if self.holds(word, &mut scanner)? {
                return self.block(body);
            }
            ((word, scanner), parts) = (keyword(&rest[0]), &rest[1..]);
        }
        Ok(Flow::Onward)
    }

    fn holds(&mut self, word: &str, scanner: &mut Scanner) -> Result<bool> {
        let holds = match word {
            ".else" => true,
            ".if" | ".ifne" | ".elseif" => self.constant(scanner)? != 0,
            ".ifeq" => self.constant(scanner)? == 0,
            ".iflt" => self.constant(scanner)? < 0,
            ".ifle" => self.constant(scanner)? <= 0,
            ".ifgt" => self.constant(scanner)? > 0,
            ".ifge" => self.constant(scanner)? >= 0,
            ".ifb" | ".ifnb" => return Ok(scanner.rest.is_empty() == (word == ".ifb")),
            ".ifc" | ".ifnc" => {
                let (a, b) =
                    scanner.rest.split_once(',').ok_or("expected two texts and a comma")?;
                return Ok((a.trim() == b.trim()) == (word == ".ifc"));
            }
            ".ifeqs" | ".ifnes" => {
                let (a, (), b) = (scanner.string()?, scanner.expect(",")?, scanner.string()?);
                (a == b) == (word == ".ifeqs")
            }
            ".ifdef" | ".ifndef" | ".ifnotdef" => {
                self.is_defined(&scanner.name().ok_or("expected a name")?) == (word == ".ifdef")
            }
            _ => return Err(format!("unsupported directive '{word}'")),
        };
        scanner.finish().map(|()| holds)
    }

    pub(super) fn is_defined(&self, name: &str) -> bool {
        !matches!(self.names.definition_of(name), AsmDefinition::Elsewhere)
            || self.unit.defined.contains(name)
            || self.unit.constants.contains_key(name)
    }
}
