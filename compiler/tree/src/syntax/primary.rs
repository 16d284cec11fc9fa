//! Names, `_Generic`, and the other expressions that have no operator.

use gimlet_cpp::Encoding;

use crate::prelude::*;

impl Parser<'_, '_> {
    pub fn identifier_expression(&mut self) -> Parsed<ExprId> {
        let meanings = self.checker.scopes.get(self.cursor.token().name());
        match meanings.ordinary {
            Some(_) if meanings.is_typedef => Err(self.expected("expression")),
            Some(decl) => {
                let span = self.advance();
                Ok(self.checker.use_of(decl, span))
            }
            None => self.unbound_name(),
        }
    }

    /// A built-in function, a call that declares a function, or a mistake.
    #[inline(never)]
    fn unbound_name(&mut self) -> Parsed<ExprId> {
        let (name, span) = (self.cursor.token().name(), self.advance());
        if let Some(expr) = self.builtin_expression(name, span)? {
            return Ok(expr);
        }
        if self.at(T::LeftParen) {
            let decl = self.checker.declare_implicitly(name, span);
            return Ok(self.checker.use_of(decl, span));
        }
        let place = if self.checker.body.function.is_some() {
            "(first use in this function)"
        } else {
            "here (not in a function)"
        };
        error!(self.checker, span, "'{}' undeclared {place}", self.checker.name(name));
        self.checker.suggest_header(name, span);
        let decl =
            self.checker.new_decl(Some(name), span, Type::ERROR, DeclKind::Local(Local::default()));
        self.checker.unit.decls[decl].flags |= DeclFlags::USED;
        self.checker.scopes.bind(name, decl, false);
        Ok(self.checker.error_expr(span))
    }

    pub fn keyword_expression(&mut self) -> Parsed<ExprId> {
        let (value, ty) = match self.cursor.keyword() {
            Keyword::Generic => return self.generic_selection(),
            Keyword::FunctionName => return Ok(self.function_name()),
            Keyword::True => (1, Type::BOOL),
            Keyword::False => (0, Type::BOOL),
            Keyword::Nullptr => (0, Type::NULLPTR),
            _ => return Err(self.expected("expression")),
        };
        let span = self.advance();
        Ok(self.checker.int(value, ty, span))
    }

    fn function_name(&mut self) -> ExprId {
        let span = self.advance();
        if self.checker.body.function.is_none() {
            pedwarn!(
                self.checker,
                Always,
                span,
                "'__func__' is not defined outside of function scope"
            );
        }
        let element = self.checker.unit.types.qualified(self.checker.char_type, Qualifiers::CONST);
        self.checker.string(self.checker.enclosing_function_name().into(), element, span)
    }

    pub fn character(&mut self) -> ExprId {
        let (value, encoding) = self.checker.pp.character_value(self.cursor.token());
        let ty = match encoding {
            Encoding::Narrow => Type::INT,
            Encoding::Utf8 => Type::int(IntKind::UnsignedChar),
            _ => self.checker.code_unit_type(encoding),
        };
        let span = self.advance();
        let constant = self.checker.int(value.into(), ty, span);
        self.checker.flagged(constant, ExprFlags::CHARACTER)
    }

    fn generic_selection(&mut self) -> Parsed<ExprId> {
        self.advance();
        self.expect(T::LeftParen)?;
        let selector = self.operand(true, |parser| {
            parser.assignment_expression().map(|expr| parser.checker.value(expr))
        })?;
        let selector_type = self.checker.value_type(selector);
        let mut seen = Vec::new();
        let (mut chosen, mut default) = (None, None);
        while self.eat(T::Comma) {
            let (span, references) = (self.cursor.span(), self.checker.references.len());
            let ty =
                if self.eat_keyword(Keyword::Default) { None } else { Some(self.type_name()?) };
            self.checker.check_association(ty, &seen, span);
            seen.push(ty);
            self.expect(T::Colon)?;
            let matches =
                ty.is_some_and(|ty| self.checker.unit.types.compatible(ty, selector_type));
            if ty.is_none() && chosen.is_none() {
                let expr = self.without_evaluating(Self::assignment_expression)?;
                default = Some((expr, self.checker.references.split_off(references)));
            } else {
                let expr = self.operand(!matches, Self::assignment_expression)?;
                chosen = chosen.or(matches.then_some(expr));
            }
        }
        if seen.is_empty() {
            return Err(self.expected("','"));
        }
        self.expect(T::RightParen)?;
        Ok(match (chosen, default) {
            _ if selector_type == Type::ERROR => selector,
            (Some(expr), _) => expr,
            (None, Some((expr, references))) => {
                self.checker.references.extend(references);
                expr
            }
            (None, None) => {
                let ty = self.checker.quote(selector_type);
                invalid!(
                    self.checker,
                    self.checker.span(selector),
                    "'_Generic' selector of type {ty} is not compatible with any association"
                )
            }
        })
    }
}
