//! The arguments of the attributes that describe a function's parameters.

use super::plain;
use crate::prelude::*;

impl Parser<'_, '_> {
    /// The number of a parameter, from 1, as an index.
    pub(super) fn position(&mut self, attribute: &str) -> Parsed<Option<u8>> {
        let span = self.cursor.span();
        let operand = self.assignment_expression()?;
        let number = self.checker.fold_integer(operand);
        if number.is_none_or(|it| it < 1) {
            let message = "argument does not refer to a function parameter";
            warning!(self.checker, Attributes, span, "'{attribute}' attribute {message}");
        }
        Ok(number.and_then(|it| u8::try_from(it).ok()?.checked_sub(1)))
    }

    fn optional_position(&mut self, attribute: &str) -> Parsed<Option<u8>> {
        if self.eat(T::Comma) { self.position(attribute) } else { Ok(None) }
    }

    /// `format (printf, 1, 2)`
    pub(super) fn format_attribute(&mut self) -> Parsed<Option<Format>> {
        let (span, style) = (self.cursor.span(), self.word()?);
        self.expect(T::Comma)?;
        let string = self.position("format")?;
        self.expect(T::Comma)?;
        let first = self.integer_constant("'format' attribute argument")?;
        let first = first.and_then(|it| u8::try_from(it).ok()?.checked_sub(1));
        let name = plain(self.checker.name(style));
        let style = match name.strip_prefix("gnu_").unwrap_or(name) {
            "printf" => FormatStyle::Print,
            "scanf" => FormatStyle::Scan,
            "strftime" => FormatStyle::Time,
            "strfmon" => FormatStyle::Other,
            _ if name == "asm_fprintf" || name.starts_with("gcc_") => FormatStyle::Other,
            _ => {
                let name = name.to_owned();
                warning!(
                    self.checker,
                    Format,
                    span,
                    "'{name}' is an unrecognized format function type"
                );
                return Ok(None);
            }
        };
        Ok(string.map(|string| Format { style, string, first }))
    }

    /// `alloc_size (1)` or `alloc_size (1, 2)`
    pub(super) fn allocated_size_attribute(&mut self) -> Parsed<Option<(u8, Option<u8>)>> {
        let size = self.position("alloc_size")?;
        let count = self.optional_position("alloc_size")?;
        Ok(size.map(|size| (size, count)))
    }

    /// `nonnull (1, 3)`
    pub(super) fn non_null_attribute(&mut self, into: &mut CallAttributes) -> Parsed<()> {
        loop {
            let bit = self.position("nonnull")?.and_then(|it| 1u64.checked_shl(it.into()));
            into.non_null |= bit.unwrap_or(0);
            if !self.eat(T::Comma) {
                return Ok(());
            }
        }
    }

    /// `access (read_only, 1)` or `access (read_only, 1, 2)`
    pub(super) fn access_attribute(&mut self, into: &mut CallAttributes) -> Parsed<()> {
        let (span, mode) = (self.cursor.span(), self.word()?);
        if !matches!(
            plain(self.checker.name(mode)),
            "read_only" | "write_only" | "read_write" | "none"
        ) {
            error!(
                self.checker,
                span,
                "attribute 'access' has the invalid mode '{}'",
                self.checker.name(mode)
            );
        }
        self.expect(T::Comma)?;
        let pointer = self.position("access")?;
        let count = self.optional_position("access")?;
        if let Some(known) = pointer.and_then(|it| into.element_counts.get_mut(usize::from(it))) {
            *known = count.or(*known);
        }
        Ok(())
    }
}
