//! Operators, by precedence climbing.

use crate::check::hints::Origin;
use crate::prelude::*;

/// How tightly a binary operator binds, or 0 for any other token.
#[inline]
fn precedence(kind: T) -> u8 {
    match kind {
        T::Star | T::Slash | T::Percent => 10,
        T::Plus | T::Minus => 9,
        T::ShiftLeft | T::ShiftRight => 8,
        T::Less | T::Greater | T::LessEqual | T::GreaterEqual => 7,
        T::EqualEqual | T::BangEqual => 6,
        T::Amp => 5,
        T::Caret => 4,
        T::Pipe => 3,
        T::AmpAmp => 2,
        T::PipePipe => 1,
        _ => 0,
    }
}

/// The operator that a token applies, with or without assigning.
fn binary_operator(kind: T) -> Option<BinaryOp> {
    Some(match kind {
        T::Plus | T::PlusEqual | T::PlusPlus => BinaryOp::Add,
        T::Minus | T::MinusEqual | T::MinusMinus => BinaryOp::Subtract,
        T::Star | T::StarEqual => BinaryOp::Multiply,
        T::Slash | T::SlashEqual => BinaryOp::Divide,
        T::Percent | T::PercentEqual => BinaryOp::Remainder,
        T::ShiftLeft | T::ShiftLeftEqual => BinaryOp::ShiftLeft,
        T::ShiftRight | T::ShiftRightEqual => BinaryOp::ShiftRight,
        T::Amp | T::AmpEqual => BinaryOp::BitAnd,
        T::Pipe | T::PipeEqual => BinaryOp::BitOr,
        T::Caret | T::CaretEqual => BinaryOp::BitXor,
        _ => return None,
    })
}

fn comparison(kind: T) -> CompareOp {
    match kind {
        T::Less => CompareOp::Less,
        T::LessEqual => CompareOp::LessEqual,
        T::Greater => CompareOp::Greater,
        T::GreaterEqual => CompareOp::GreaterEqual,
        T::EqualEqual => CompareOp::Equal,
        _ => CompareOp::NotEqual,
    }
}

impl Parser<'_, '_> {
    pub fn expression(&mut self) -> Parsed<ExprId> {
        let mut left = self.assignment_expression()?;
        while self.eat(T::Comma) {
            self.descend(1)?;
            let right = self.assignment_expression()?;
            left = self.checker.comma(left, right);
        }
        Ok(left)
    }

    pub fn assignment_expression(&mut self) -> Parsed<ExprId> {
        let target = self.conditional_expression()?;
        let kind = self.cursor.kind();
        if !(T::Equal as u8..=T::ShiftRightEqual as u8).contains(&(kind as u8)) {
            return Ok(target);
        }
        let at = self.advance();
        let value = self.nested(Self::assignment_expression)?;
        Ok(match binary_operator(kind) {
            Some(op) => {
                let result = self.checker.compound_assignment(op, target, value, at);
                self.checker.lint(|lints| lints.warn_of_operator(op, [target, value], result, at));
                result
            }
            None => self.checker.assignment(target, value, at),
        })
    }

    #[inline]
    pub fn conditional_expression(&mut self) -> Parsed<ExprId> {
        let mut expr = self.cast_expression()?;
        if precedence(self.cursor.kind()) > 0 {
            expr = self.binary_operators(expr, None)?;
        }
        if self.at(T::Question) {
            self.nested(|parser| parser.conditional_arms(expr))
        } else {
            Ok(expr)
        }
    }

    /// An integer constant expression, or `None` after saying that `what` is not one.
    pub fn integer_constant(&mut self, what: &str) -> Parsed<Option<i128>> {
        let expr = self.nested(Self::conditional_expression)?;
        let expr = self.checker.value(expr);
        let value = self.checker.fold_integer(expr);
        if value.is_none() && !self.checker.is_error(expr) {
            error!(self.checker, self.checker.span(expr), "{what} is not an integer constant");
        }
        Ok(value)
    }

    /// Parses an operand about whose evaluation there is no need to warn.
    pub fn without_evaluating<R>(
        &mut self,
        parse: impl FnOnce(&mut Self) -> Parsed<R>,
    ) -> Parsed<R> {
        self.checker.unevaluated += 1;
        let parsed = self.nested(parse)?;
        self.checker.unevaluated -= 1;
        Ok(parsed)
    }

    /// Parses an operand that, if it `is_dropped`, will be left out of the tree.
    #[inline]
    pub fn operand(
        &mut self,
        is_dropped: bool,
        parse: impl FnOnce(&mut Self) -> Parsed<ExprId>,
    ) -> Parsed<ExprId> {
        if !is_dropped {
            return parse(self);
        }
        let references = self.checker.references.len();
        let expr = self.without_evaluating(parse)?;
        self.checker.references.truncate(references);
        Ok(expr)
    }

    #[inline(never)]
    fn conditional_arms(&mut self, first: ExprId) -> Parsed<ExprId> {
        self.advance();
        let (test, reused) = if self.at(T::Colon) {
            self.checker.reuse_condition(first, self.cursor.span())
        } else {
            (first, None)
        };
        let condition = self.checker.condition(test);
        let known = self.checker.unit.int_value(condition).map(|value| value != 0);
        let then = match reused {
            Some(value) => value,
            None => self.operand(known == Some(false), Self::expression)?,
        };
        let colon = self.expect(T::Colon)?;
        let otherwise = self.operand(known == Some(true), Self::conditional_expression)?;
        let choice = self.checker.conditional(condition, then, otherwise, colon);
        self.checker.lint(|lints| lints.warn_of_choice([then, otherwise], choice, colon));
        Ok(choice)
    }

    /// Applies to `left` the operators that bind more tightly than the `outer` one, whose operand this is.
    fn binary_operators(&mut self, mut left: ExprId, outer: Option<T>) -> Parsed<ExprId> {
        let (floor, mut last) = (outer.map_or(0, precedence), None);
        while precedence(self.cursor.kind()) > floor {
            let (kind, at) = (self.cursor.kind(), self.advance());
            if let Some(inner) = last.replace((kind, at)) {
                self.checker.lint(|lints| lints.warn_of_precedence(kind, inner, left));
            }
            let level = precedence(kind);
            let right_operand = |parser: &mut Self| {
                let right = parser.cast_expression()?;
                if precedence(parser.cursor.kind()) > level {
                    parser.binary_operators(right, Some(kind))
                } else {
                    Ok(right)
                }
            };
            self.descend(1)?;
            left = if matches!(kind, T::AmpAmp | T::PipePipe) {
                let (test, is_or) = (self.checker.condition(left), kind == T::PipePipe);
                let decides =
                    self.checker.unit.int_value(test).is_some_and(|value| (value != 0) == is_or);
                let right = self.operand(decides, right_operand)?;
                self.checker.lint(|lints| lints.warn_of_logical(is_or, [left, right], at));
                self.checker.logical(is_or, test, right)
            } else {
                let (right, op) = (right_operand(self)?, binary_operator(kind));
                let result = match op {
                    Some(op) => self.checker.binary(op, left, right, at),
                    None => self.checker.comparison(comparison(kind), left, right, at),
                };
                self.checker.lint(|lints| match op {
                    Some(op) => lints.warn_of_operator(op, [left, right], result, at),
                    None => lints.warn_of_comparison(comparison(kind), [left, right], result, at),
                });
                result
            };
        }
        if let Some((outer, inner)) = outer.zip(last) {
            self.checker.lint(|lints| lints.warn_of_precedence(outer, inner, left));
        }
        Ok(left)
    }

    /// A cast, or a unary expression.
    pub fn cast_expression(&mut self) -> Parsed<ExprId> {
        let operand = match self.cursor.kind() {
            T::Identifier if self.cursor.keyword() == Keyword::None => {
                self.identifier_expression()?
            }
            T::Number => self.number(),
            T::LeftParen => self.nested(Self::after_parenthesis)?,
            T::String => self.string_literal(),
            T::Character => self.character(),
            _ => return self.nested(Self::unary_expression),
        };
        self.postfix_operators(operand)
    }

    /// A cast, a compound literal, a statement expression, or an expression in parentheses.
    fn after_parenthesis(&mut self) -> Parsed<ExprId> {
        let open = self.advance();
        if self.at_specifiers() { self.cast_or_literal(open) } else { self.parenthesized(open) }
    }

    #[inline(never)]
    fn cast_or_literal(&mut self, open: Span) -> Parsed<ExprId> {
        let sizes = self.checker.pending_sizes.len();
        let ty = self.type_name()?;
        self.expect(T::RightParen)?;
        if self.at(T::LeftBrace) {
            return self.compound_literal(ty, open, sizes);
        }
        let operand = self.cast_expression()?;
        let cast = self.checker.cast(operand, ty, self.since(open));
        self.checker.flagged(cast, ExprFlags::CAST);
        self.checker.lint(|lints| lints.warn_of_cast(operand, cast));
        Ok(self.checker.after_sizes(sizes, cast))
    }

    fn parenthesized(&mut self, open: Span) -> Parsed<ExprId> {
        let expr = if self.at(T::LeftBrace) {
            self.statement_expression(open)?
        } else {
            self.expression()?
        };
        let close = self.expect(T::RightParen)?;
        let node = &mut self.checker.unit.exprs[expr];
        node.flags |= ExprFlags::PARENTHESIZED;
        // Parentheses from a macro's body are at the macro's use; its argument is a more exact place.
        if open != close {
            node.span = join(open, close);
        }
        Ok(expr)
    }

    #[inline(never)]
    fn unary_expression(&mut self) -> Parsed<ExprId> {
        let (kind, keyword) = (self.cursor.kind(), self.cursor.keyword());
        match (kind, keyword) {
            (
                T::Star
                | T::Amp
                | T::Bang
                | T::Minus
                | T::Plus
                | T::Tilde
                | T::PlusPlus
                | T::MinusMinus,
                _,
            ) => {}
            (_, Keyword::Real | Keyword::Imaginary) => {}
            (T::AmpAmp, _) => return self.label_address(),
            (_, Keyword::Sizeof | Keyword::Alignof) => return self.size_query(),
            (_, Keyword::Extension) => return self.extension(Self::cast_expression),
            _ => {
                let operand = self.keyword_expression()?;
                return self.postfix_operators(operand);
            }
        }
        let at = self.advance();
        let operand = self.cast_expression()?;
        let span = self.since(at);
        self.checker.lint(|lints| lints.warn_of_unary(kind, operand, at));
        Ok(match kind {
            T::Star => self.checker.dereference(operand, span),
            T::Amp => self.checker.address_of(operand, span),
            T::Bang => self.checker.not(operand, span),
            T::Minus => self.checker.unary(Some(UnaryOp::Negate), operand, span),
            T::Plus => self.checker.unary(None, operand, span),
            T::Tilde => self.checker.unary(Some(UnaryOp::Complement), operand, span),
            T::PlusPlus => self.checker.increment(BinaryOp::Add, false, operand, at),
            T::MinusMinus => self.checker.increment(BinaryOp::Subtract, false, operand, at),
            _ => self.checker.complex_part(keyword == Keyword::Real, operand, span),
        })
    }

    /// `sizeof` or `_Alignof`.
    fn size_query(&mut self) -> Parsed<ExprId> {
        let is_size = self.cursor.keyword() == Keyword::Sizeof;
        let (start, sizes, references) =
            (self.advance(), self.checker.pending_sizes.len(), self.checker.references.len());
        let operand_span = self.cursor.span();
        let (ty, operand) = self.without_evaluating(|parser| parser.size_operand(sizes))?;
        let (span, operator) = (self.since(start), if is_size { "sizeof" } else { "__alignof__" });
        if let Some(operand) = operand {
            if matches!(self.checker.unit[operand].kind, ExprKind::Member(..))
                && self.checker.bit_field(operand).is_some()
            {
                error!(self.checker, operand_span, "'{operator}' applied to a bit-field");
            } else if is_size {
                self.checker
                    .lint_always(|lints| lints.warn_of_array_parameter_size(operand, operand_span));
            }
        }
        let is_object_alignment = !is_size && operand.is_some();
        let size = if is_object_alignment {
            Some(Size::Fixed(0))
        } else {
            self.checker.require_size(operator, ty, operand_span)
        };
        let value = match size {
            Some(Size::Variable(local)) if is_size => {
                let mut value = self.checker.local(local, span);
                value = self.checker.rvalue(value);
                if let Some(effects) = operand.map(|operand| self.checker.effects_of(operand)) {
                    value = self.checker.then(effects, value);
                }
                return Ok(self.checker.after_sizes(sizes, value));
            }
            Some(Size::Fixed(size)) if is_size => Some(size),
            Some(_) => Some(operand.map_or(self.checker.unit.types.align(ty), |operand| {
                self.checker.alignment_of(operand)
            })),
            None => None,
        };
        self.checker.pending_sizes.truncate(sizes);
        self.checker.references.truncate(references);
        Ok(match value {
            Some(value) if is_size && self.checker.is_thorough() => {
                let size = self.checker.int(value.into(), Type::SIZE, span);
                self.checker.with_origin(size, Origin::Size(ty, operand))
            }
            Some(value) => self.checker.int(value.into(), Type::SIZE, span),
            None => self.checker.error_expr(span),
        })
    }

    fn size_operand(&mut self, sizes: usize) -> Parsed<(Type, Option<ExprId>)> {
        if !self.at(T::LeftParen) {
            return self
                .cast_expression()
                .map(|operand| (self.checker.apparent_type(operand), Some(operand)));
        }
        let open = self.advance();
        let operand = if self.at_type_name() {
            let ty = self.type_name()?;
            self.expect(T::RightParen)?;
            if !self.at(T::LeftBrace) {
                return Ok((ty, None));
            }
            self.compound_literal(ty, open, sizes)?
        } else {
            self.parenthesized(open)?
        };
        self.postfix_operators(operand)
            .map(|operand| (self.checker.apparent_type(operand), Some(operand)))
    }

    #[inline]
    fn postfix_operators(&mut self, mut operand: ExprId) -> Parsed<ExprId> {
        while matches!(
            self.cursor.kind(),
            T::LeftParen | T::LeftBracket | T::Dot | T::Arrow | T::PlusPlus | T::MinusMinus
        ) {
            operand = self.postfix_operator(operand)?;
        }
        Ok(operand)
    }

    #[inline(never)]
    fn postfix_operator(&mut self, operand: ExprId) -> Parsed<ExprId> {
        self.descend(1)?;
        let (kind, at) = (self.cursor.kind(), self.advance());
        Ok(match kind {
            T::Dot | T::Arrow => {
                let (name, end) = self.identifier()?;
                self.checker.member_access(operand, name, kind == T::Arrow, [at, end])
            }
            T::LeftParen => {
                let callee = self.checker.callee(operand);
                let mut arguments = self.arguments()?;
                self.checker.call(callee, &mut arguments, self.since(self.checker.span(callee)))
            }
            T::LeftBracket => {
                let index = self.nested(Self::expression)?;
                let end = self.expect(T::RightBracket)?;
                self.checker.subscript(operand, index, [at, end])
            }
            _ => {
                self.checker.lint(|lints| lints.warn_of_unary(kind, operand, at));
                let op = if kind == T::PlusPlus { BinaryOp::Add } else { BinaryOp::Subtract };
                self.checker.increment(op, true, operand, at)
            }
        })
    }

    /// Parses a call's arguments, after its `(`.
    pub fn arguments(&mut self) -> Parsed<SmallVec<[ExprId; 8]>> {
        let mut arguments = SmallVec::new();
        let mut is_more = !self.at(T::RightParen);
        while is_more {
            arguments.push(self.nested(Self::assignment_expression)?);
            is_more = self.eat(T::Comma);
        }
        self.expect(T::RightParen)?;
        Ok(arguments)
    }
}
