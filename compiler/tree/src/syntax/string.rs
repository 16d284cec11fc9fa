//! String literals.

use gimlet_cpp::{Encoding, Token};

use crate::prelude::*;

impl Parser<'_, '_> {
    /// Joins adjacent literals. The bytes have no terminator.
    fn concatenation(&mut self) -> (Vec<u8>, Encoding) {
        let mut tokens = SmallVec::<[Token; 4]>::new();
        let (mut encoding, mut length) = (Encoding::Narrow, 0);
        while self.at(T::String) {
            let spelling = self.checker.pp.spelling(self.cursor.token());
            length += spelling.len();
            match self.checker.pp.encoding(self.cursor.token()) {
                Encoding::Narrow => {}
                own if encoding == Encoding::Narrow || encoding == own => encoding = own,
                _ => error!(
                    self.checker,
                    self.cursor.span(),
                    "unsupported non-standard concatenation of string literals"
                ),
            }
            tokens.push(self.cursor.token());
            self.advance();
        }
        let mut bytes = Vec::with_capacity(length);
        tokens
            .into_iter()
            .for_each(|token| self.checker.pp.append_string(token, encoding, &mut bytes));
        (bytes, encoding)
    }

    pub fn string_literal(&mut self) -> ExprId {
        let start = self.cursor.span();
        let (bytes, encoding) = self.concatenation();
        let limit = if self.checker.standard() == Standard::C89 { 509 } else { 4095 };
        if bytes.len() > limit && encoding == Encoding::Narrow && self.checker.extensions == 0 {
            let message = "compilers are required to support";
            pedwarn!(
                self.checker,
                OverlengthStrings,
                start,
                "string length '{}' is greater than the length '{limit}' ISO C {message}",
                bytes.len()
            );
        }
        self.checker.string(bytes, self.checker.code_unit_type(encoding), self.since(start))
    }

    /// A string that is meant for the compiler: an attribute's argument, an `asm` template.
    pub fn string_text(&mut self) -> Parsed<String> {
        if !self.at(T::String) {
            return Err(self.expected("string literal"));
        }
        let (span, (bytes, encoding)) = (self.cursor.span(), self.concatenation());
        if self.checker.unit.types.fixed_size(self.checker.code_unit_type(encoding)) != Some(1) {
            error!(self.checker, span, "a wide string is invalid in this context");
        }
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }
}
