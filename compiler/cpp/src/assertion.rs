//! GNU's assertions, which are older than its macros for the system.
//!
//! ```c
//! #assert colour(red)
//! #if #colour(red) && #system(unix)
//! ```

use gimlet_base::FxHashMap;

use crate::define::Fault;
use crate::directive::Directive;
use crate::{Preprocessor, TokenKind};

const PREDEFINED: [(&str, &[&str]); 3] =
    [("system", &["linux", "unix", "posix"]), ("cpu", &["x86_64"]), ("machine", &["x86_64"])];

type Answer = Vec<u8>;
/// The answers of each predicate that has been named.
pub(crate) type Assertions = FxHashMap<String, Vec<Answer>>;

impl Preprocessor<'_> {
    /// `#assert` or `#unassert`
    pub(crate) fn change_assertion(&mut self, directive: Directive) -> Result<(), Fault> {
        let span = self.file.here();
        let (answers, answer) = self.assertion()?;
        match (directive, answer) {
            (Directive::Assert, Some(answer)) => answers.push(answer),
            (Directive::Assert, None) => return Err((span, "missing '(' after predicate".into())),
            (_, answer) => answers.retain(|it| answer.as_ref().is_some_and(|answer| answer != it)),
        }
        self.expect_line_end(directive);
        Ok(())
    }

    /// What follows a `#` in a condition.
    pub(crate) fn test_assertion(&mut self) -> Result<bool, Fault> {
        let (answers, answer) = self.assertion()?;
        Ok(answer.map_or(!answers.is_empty(), |answer| answers.contains(&answer)))
    }

    /// Reads `predicate` or `predicate(answer)`. Gives the predicate's answers too.
    fn assertion(&mut self) -> Result<(&mut Vec<Answer>, Option<Answer>), Fault> {
        let predicate = self.next_unexpanded();
        if predicate.kind != TokenKind::Identifier {
            return Err((predicate.span, "predicate must be an identifier".into()));
        }
        let answer = self.take_left_parenthesis().then(|| self.answer()).transpose()?;
        let name = self.show(predicate);
        let has_system = !self.options.preprocessor.no_system_macros;
        let predefined = PREDEFINED.iter().filter(|it| it.0 == name && has_system);
        let predefined = predefined.flat_map(|it| it.1).map(|&it| it.into()).collect();
        Ok((self.macros.assertions.entry(name).or_insert(predefined), answer))
    }

    fn answer(&mut self) -> Result<Answer, Fault> {
        let mut words = Vec::new();
        loop {
            let word = self.next_unexpanded();
            let problem = match word.kind {
                TokenKind::RightParen if words.is_empty() => "predicate's answer is empty",
                TokenKind::RightParen => return Ok(self.spell_all(&words)),
                _ if word.is_end() => "missing ')' to complete answer",
                _ => {
                    words.push(word);
                    continue;
                }
            };
            return Err((word.span, problem.into()));
        }
    }
}
