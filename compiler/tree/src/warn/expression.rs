//! Expressions that do not mean what they seem to.

use gimlet_base::Fix;

use crate::prelude::*;

fn is_relation(operator: T) -> bool {
    matches!(operator, T::Less | T::LessEqual | T::Greater | T::GreaterEqual)
}

fn is_comparison(operator: T) -> bool {
    is_relation(operator) || matches!(operator, T::EqualEqual | T::BangEqual)
}

impl Lints<'_, '_, '_> {
    /// `operand` belongs to the binary operator `outer`, and applies `inner` without parentheses.
    pub fn warn_of_precedence(&self, outer: T, (inner, at): (T, Span), operand: ExprId) {
        use T::*;
        let around = match (outer, inner) {
            _ if is_relation(outer) && is_relation(inner) => {
                return lint!(
                    self,
                    Parentheses,
                    at,
                    "comparisons like 'X<=Y<=Z' do not have their mathematical meaning"
                );
            }
            (ShiftLeft | ShiftRight, Plus | Minus) => format!("'{}' inside", inner.text()),
            (PipePipe, AmpAmp) => "'&&' within".into(),
            (Amp | Caret | Pipe, Plus | Minus) | (Caret | Pipe, Amp) | (Pipe, Caret) => {
                "arithmetic in operand of".into()
            }
            (Amp | Caret | Pipe | EqualEqual | BangEqual, _) if is_comparison(inner) => {
                "comparison in operand of".into()
            }
            _ => return,
        };
        lint!(self, Parentheses, at, "suggest parentheses around {around} '{}'", outer.text());
        self.offer(Fix::parenthesize(self.span(operand)));
    }

    /// `result` has just been made of `left op right`, or of `left op= right`, which are as written.
    pub fn warn_of_operator(
        &self,
        op: BinaryOp,
        operands @ [left, right]: [ExprId; 2],
        result: ExprId,
        at: Span,
    ) {
        let computation = match self.unit[result].kind {
            ExprKind::Modify { computation, .. } => computation,
            _ => self.ty(result),
        };
        if !self.class_of(computation).is_arithmetic() {
            return;
        }
        if !matches!(op, BinaryOp::ShiftLeft | BinaryOp::ShiftRight) {
            self.warn_of_balancing(operands, computation, at);
        }
        match (op, self.unit[result].kind) {
            (_, ExprKind::Modify { value, .. }) => {
                self.warn_of_narrowed_result(op, [left, value], computation)
            }
            (BinaryOp::ShiftLeft, _)
                if self.unit.int_value(left).is_some_and(|it| it < 0)
                    && self.unevaluated == 0
                    && !self.pp.options.wrapv =>
            {
                lint!(self, ShiftNegativeValue, at, "left shift of negative value")
            }
            (BinaryOp::Divide, _) => drop(self.warn_of_element_count(left, right, at)),
            (BinaryOp::BitAnd | BinaryOp::BitOr, _) => {
                self.warn_of_negated_bits(op, left, right, at)
            }
            _ => {}
        }
    }

    /// `!flags & 4`
    fn warn_of_negated_bits(&self, op: BinaryOp, left: ExprId, right: ExprId, at: Span) {
        let span = self.span(left);
        if self.is_condition(left)
            && !self.has_flag(left, ExprFlags::PARENTHESIZED)
            && matches!(self.pp.sources.text(span), [b'!', next, ..] if *next != b'!')
            && self.operands_of(left).first().is_some_and(|&it| self.span(it).end == span.end)
            && !self.is_truth_value(right)
            && !matches!(self.unit.int_value(right), Some(0 | 1))
        {
            let op = op.spelling();
            lint!(
                self,
                Parentheses,
                at,
                "suggest parentheses around operand of '!' or change '{op}' to '{op}{op}' or '!' to '~'"
            );
            let operand = Span { start: span.start + 1, end: self.span(right).end };
            self.offer(Fix::new("negate the whole").surround(operand, "(", ")"));
        }
    }

    /// `sizeof a / sizeof *a`, where that is not the length of an array.
    fn warn_of_element_count(&self, whole: ExprId, part: ExprId, at: Span) -> Option<()> {
        let (types, (ty, operand), (element, _)) =
            (&self.unit.types, self.measured(whole)?, self.measured(part)?);
        let is_parameter = operand
            .and_then(|it| self.unit.named(it))
            .is_some_and(|it| self.unit[it].flags.has(DeclFlags::ARRAY_PARAMETER));
        match types.kind(ty) {
            _ if self.has_flag(whole, ExprFlags::PARENTHESIZED)
                || self.has_flag(part, ExprFlags::PARENTHESIZED) => {}
            TypeKind::Pointer(pointee)
                if types.compatible_unqualified(pointee, element) && !is_parameter =>
            {
                let [ty, element] = [ty, element].map(|it| types.display(it, &self.pp.names));
                lint!(
                    self,
                    SizeofPointerDiv,
                    at,
                    "division 'sizeof ({ty}) / sizeof ({element})' does not compute the number of array elements"
                );
            }
            TypeKind::Array { element: own, .. }
                if types.fixed_size(own) > Some(1)
                    && types.fixed_size(own) != types.fixed_size(element)
                    && [own, element].iter().all(|&it| types.class(it) != Class::Array) =>
            {
                let (own, element) = (self.quote(own), self.quote(element));
                lint!(
                    self,
                    SizeofArrayDiv,
                    at,
                    "expression does not compute the number of elements in this array; element type is {own}, not {element}"
                );
                self.offer(Fix::parenthesize(self.span(part)));
            }
            _ => {}
        }
        None
    }

    /// A signed constant is shifted left by a count that is within its width.
    pub fn warn_of_shifted_constant(&self, value: i128, count: i128, ty: Type, at: Span) {
        let Some(kind) = self.unit.types.int_kind(ty).filter(|_| !self.pp.options.wrapv) else {
            return;
        };
        let (needed, bits) =
            (i128::from(129 - value.max(!value).leading_zeros()) + count, i128::from(kind.bits()));
        let reaches_sign = value > 0 && needed == bits + 1;
        if needed > bits && (!reaches_sign || self.level(Warning::ShiftOverflow, at) > 1) {
            let ty = self.quote(ty);
            lint!(
                self,
                ShiftOverflow,
                at,
                "result of '{value} << {count}' requires {needed} bits to represent, but {ty} only has {bits} bits"
            );
        }
    }

    pub fn warn_of_subscript(&self, index: ExprId) {
        let is_char = self.unit.types.kind(self.ty(index)) == TypeKind::Int(IntKind::Char);
        if is_char && self.unit.int_value(index).is_none() {
            lint!(self, CharSubscripts, self.span(index), "array subscript has type 'char'");
        }
    }

    pub fn warn_of_array_parameter_size(&self, operand: ExprId, span: Span) {
        if let ExprKind::Local(decl) = self.unit[operand].kind
            && self.unit[decl].flags.has(DeclFlags::ARRAY_PARAMETER)
        {
            let (name, ty) = (self.decl_name(decl), self.quote(self.ty(operand)));
            lint!(
                self,
                SizeofArrayArgument,
                span,
                "'sizeof' on array function parameter '{name}' will return size of {ty}"
            );
        }
    }
}
