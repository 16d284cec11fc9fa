//! The translation unit: what is declared before it starts, and its external declarations.

use super::attribute::Attributes;
use crate::prelude::*;

impl Parser<'_, '_> {
    pub fn external_declarations(&mut self) {
        while !self.at(T::Eof) {
            let checkpoint = self.checkpoint();
            let outcome = self.external_declaration();
            let is_stuck = outcome.is_err() && self.at(T::RightBrace);
            self.recover(checkpoint, outcome);
            if is_stuck {
                self.advance();
            }
            self.declarators.clear();
            self.statements.clear();
            self.references.clear();
            self.pending_sizes.clear();
            self.size_locals.clear();
        }
    }

    /// Ends the unit. Gives nothing if it has errors.
    pub fn finish(mut self) -> Option<(Unit, gimlet_base::Symbols)> {
        self.finish_symbols();
        (!self.pp.diagnostics.has_errors()).then_some((self.unit, self.symbols))
    }

    pub fn predeclare(&mut self) {
        let typedefs = [
            ("__builtin_va_list", self.va_list_type()),
            ("__int128_t", Type::int(IntKind::Int128)),
            ("__uint128_t", Type::int(IntKind::UnsignedInt128)),
            ("__float80", Type::LONG_DOUBLE),
            ("__float128", Type::float(FloatKind::Float128)),
        ];
        for (name, ty) in typedefs {
            let name = self.intern(name);
            let decl = self.new_decl(Some(name), Span::NONE, ty, DeclKind::Typedef);
            self.scopes.bind(name, decl, true);
        }
    }

    fn external_declaration(&mut self) -> Parsed<()> {
        match (self.token.kind, self.keyword) {
            (T::Semicolon, _) => {
                let span = self.advance();
                self.pedantic(span, "ISO C does not allow extra ';' outside of a function");
                Ok(())
            }
            (T::Pragma, _) => self.pragma(),
            (_, Keyword::Extension) => self.extension(Self::external_declaration),
            (_, Keyword::StaticAssert) => self.static_assertion(),
            (_, Keyword::Asm) => self.top_level_asm(),
            _ => self.declaration(Attributes::default()),
        }
    }

    /// Parses `__extension__` and what it applies to.
    pub fn extension<R>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<R>) -> Parsed<R> {
        self.advance();
        self.extensions += 1;
        let parsed = self.nested(parse)?;
        self.extensions -= 1;
        Ok(parsed)
    }

    pub fn static_assertion(&mut self) -> Parsed<()> {
        let span = self.advance();
        self.expect(T::LeftParen)?;
        let holds = self.integer_constant("expression in static assertion")?;
        let message = if self.eat(T::Comma) {
            format!(": \"{}\"", self.string_text()?)
        } else {
            String::new()
        };
        self.expect(T::RightParen)?;
        if holds == Some(0) {
            error!(self, span, "static assertion failed{message}");
        }
        self.expect(T::Semicolon).map(drop)
    }
}
