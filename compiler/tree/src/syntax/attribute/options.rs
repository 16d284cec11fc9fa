//! `optimize` and `target`, as attributes or pragmas. Their arguments are flags of the command line.

use gimlet_base::options::{FlagVerdict, FunctionOptions, Sanitizers};
use gimlet_base::target::Selection;

use super::Attributes;
use crate::prelude::*;

impl Parser<'_, '_> {
    /// Adds to the options so far. As in gcc, one that cannot be set here only gets a `warning`.
    pub fn optimize_arguments(
        &mut self,
        earlier: Option<FunctionOptions>,
        warning: Warning,
    ) -> Parsed<FunctionOptions> {
        let (unit, read_flag) = (self.checker.pp.options, self.checker.pp.features.read_flag);
        let mut own =
            earlier.or(self.checker.pragmas.optimize).unwrap_or(FunctionOptions::of(unit));
        for (word, span) in self.option_words()? {
            let flag = match word.as_bytes() {
                [b'-', ..] => word,
                [b'O', ..] => format!("-{word}"),
                [b'0'..=b'9', ..] | b"s" => format!("-O{word}"),
                _ => format!("-f{word}"),
            };
            let mut changed = own.over(unit);
            let verdict = read_flag(&mut changed, &flag);
            let wanted = FunctionOptions::of(&changed);
            match verdict {
                FlagVerdict::Accepted if wanted.over(unit) == changed => own = wanted,
                FlagVerdict::Unsupported => {
                    error!(self.checker, span, "unsupported option '{flag}' in 'optimize'")
                }
                _ => {
                    let message = format!("bad option '{flag}' to 'optimize'");
                    self.checker.pp.diagnostics.warning(warning, span, message);
                }
            }
        }
        Ok(own)
    }

    /// Adds to the features so far.
    pub fn target_arguments(&mut self, earlier: Option<Selection>) -> Parsed<Selection> {
        let mut target =
            earlier.or(self.checker.pragmas.target).unwrap_or(self.checker.pp.options.target);
        for (word, span) in self.option_words()? {
            target = self.checker.with_target(target, &word, span);
        }
        Ok(target)
    }

    pub(super) fn no_sanitize_arguments(&mut self, into: &mut Attributes) -> Parsed<()> {
        let is_enclosed = self.eat(T::LeftParen);
        let words = self.option_words()?;
        if is_enclosed {
            self.expect(T::RightParen)?;
        }
        for (word, span) in words {
            match (word.as_str(), Sanitizers::named(&word)) {
                ("undefined", _) => self.exempt(Sanitizers::ANY_UNDEFINED, into),
                (_, Some(these)) => self.exempt(these, into),
                ("kernel-address" | "hwaddress" | "kernel-hwaddress" | "shadow-call-stack", _) => {}
                _ => {
                    warning!(self.checker, Attributes, span, "'{word}' attribute directive ignored")
                }
            }
        }
        Ok(())
    }

    /// Only the sanitizers that are on are noted, since an exemption can stand in the way of inlining.
    pub(super) fn exempt(&self, these: Sanitizers, into: &mut Attributes) {
        into.no_sanitize.set(these & self.checker.pp.options.sanitize.enabled, true);
    }

    /// Strings and numbers, with commas between them and within the strings.
    pub(super) fn option_words(&mut self) -> Parsed<Vec<(String, Span)>> {
        let mut words = Vec::new();
        loop {
            let span = self.cursor.span();
            let text = match self.at(T::String) {
                true => self.string_text()?,
                false => self.integer_constant("optimization level")?.unwrap_or(2).to_string(),
            };
            let parts = text.split(',').map(str::trim).filter(|it| !it.is_empty());
            words.extend(parts.map(|word| (word.to_owned(), span)));
            if !self.eat(T::Comma) || self.at(T::PragmaEnd) {
                return Ok(words);
            }
        }
    }
}
