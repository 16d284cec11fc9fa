//! Making expression nodes, and asking simple things of them. Nothing here reports an error.

use gimlet_base::Float;

use crate::constant::scalar::Scalar;
use crate::prelude::*;

/// Expressions to evaluate in order, for their effects.
pub(crate) type Steps = SmallVec<[ExprId; 4]>;

impl Checker<'_, '_> {
    #[inline]
    pub fn node(&mut self, kind: ExprKind, ty: Type, span: Span) -> ExprId {
        self.unit.exprs.push(Expr { kind, ty, span, flags: ExprFlags::NONE })
    }

    #[inline]
    pub fn ty(&self, expr: ExprId) -> Type {
        self.unit[expr].ty
    }

    #[inline]
    pub fn span(&self, expr: ExprId) -> Span {
        self.unit[expr].span
    }

    /// The span that covers both expressions.
    #[inline]
    pub fn spanning(&self, first: ExprId, last: ExprId) -> Span {
        join(self.span(first), self.span(last))
    }

    #[inline]
    pub fn class(&self, expr: ExprId) -> Class {
        self.class_of(self.ty(expr))
    }

    #[inline]
    pub fn class_of(&self, ty: Type) -> Class {
        self.unit.types.class(ty)
    }

    #[inline]
    pub fn is_error(&self, expr: ExprId) -> bool {
        self.ty(expr).bare() == Type::ERROR
    }

    pub fn error_expr(&mut self, span: Span) -> ExprId {
        self.node(ExprKind::Error, Type::ERROR, span)
    }

    pub fn flagged(&mut self, expr: ExprId, flags: ExprFlags) -> ExprId {
        self.unit.exprs[expr].flags |= flags;
        expr
    }

    /// An integer or pointer constant, wrapped to its type.
    pub fn int(&mut self, value: i128, ty: Type, span: Span) -> ExprId {
        let types = &self.unit.types;
        let kind = match types.machine_int(ty).zip(types.wrap(ty, value)) {
            Some((kind, value)) if kind.size() == 16 => {
                ExprKind::WideInt(self.unit.wide_ints.push(value))
            }
            Some((_, value)) => ExprKind::Int(value as i64),
            None if types.long_int(ty).is_some() => {
                ExprKind::Convert(self.int(value, Type::int(IntKind::Int128), span))
            }
            None => return self.error_expr(span),
        };
        self.node(kind, ty, span)
    }

    pub fn float(&mut self, value: Float, ty: Type, span: Span) -> ExprId {
        let id = self.unit.floats.push(value);
        self.node(ExprKind::Float(id), ty, span)
    }

    /// The zero of a scalar type.
    pub fn zero(&mut self, ty: Type, span: Span) -> ExprId {
        match self.unit.types.kind(ty) {
            TypeKind::Float(kind) => self.float(Float::zero(kind.format()), ty, span),
            TypeKind::Decimal(kind) => {
                self.float(kind.nearest(Float::zero(kind.carrier())), ty, span)
            }
            TypeKind::Complex(part) => {
                let zero = self.zero(part, span);
                self.node(ExprKind::Complex(zero, zero), ty, span)
            }
            _ => self.int(0, ty, span),
        }
    }

    #[inline]
    pub fn is_literal(&self, expr: ExprId) -> bool {
        matches!(self.unit[expr].kind, ExprKind::Int(_) | ExprKind::WideInt(_) | ExprKind::Float(_))
    }

    #[inline]
    pub fn literal(&self, expr: ExprId) -> Option<Scalar> {
        match self.unit[expr].kind {
            ExprKind::Float(id) => Some(Scalar::Float(self.unit[id])),
            _ => self.unit.int_value(expr).map(Scalar::Int),
        }
    }

    /// The literal that stands for an operation on `operands`. An address makes none.
    pub fn folded(
        &mut self,
        value: Scalar,
        ty: Type,
        operands: &[ExprId],
        span: Span,
    ) -> Option<ExprId> {
        let literal = match value {
            Scalar::Int(value) => self.int(value, ty, span),
            Scalar::Float(value) => self.float(value, ty, span),
            Scalar::Address { .. } => return None,
        };
        let is_pure = operands.iter().all(|&operand| self.is_pure_constant(operand));
        Some(if is_pure { literal } else { self.flagged(literal, ExprFlags::IMPURE_CONSTANT) })
    }

    pub fn is_pure_constant(&self, expr: ExprId) -> bool {
        self.is_literal(expr) && !self.unit[expr].flags.has(ExprFlags::IMPURE_CONSTANT)
    }

    /// The expression as a literal, if evaluating it further gives one.
    pub fn simplified(&mut self, expr: ExprId) -> ExprId {
        let Expr { ty, span, .. } = self.unit[expr];
        self.fold_scalar(expr)
            .and_then(|value| self.folded(value, ty, &[expr], span))
            .unwrap_or(expr)
    }

    pub fn local(&mut self, decl: DeclId, span: Span) -> ExprId {
        self.node(ExprKind::Local(decl), self.unit[decl].ty, span)
    }

    /// A new hidden local.
    pub fn temporary(&mut self, ty: Type, span: Span) -> DeclId {
        self.new_decl(None, span, ty, DeclKind::Local(Local::default()))
    }

    /// A hidden local, and the assignment that gives it the value.
    pub fn save(&mut self, value: ExprId) -> (DeclId, ExprId) {
        let (ty, span) = (self.value_type(value), self.span(value));
        let local = self.temporary(ty, span);
        let target = self.local(local, span);
        (local, self.node(ExprKind::Assign(target, value), ty, span))
    }

    /// Evaluates a value as one of `steps`, and gives a variable that holds it.
    pub fn keep(&mut self, steps: &mut Steps, value: ExprId) -> ExprId {
        let (local, assignment) = self.save(value);
        steps.push(assignment);
        self.local(local, self.span(value))
    }

    /// `first, value`
    pub fn then(&mut self, first: ExprId, value: ExprId) -> ExprId {
        if self.is_literal(first) {
            return value;
        }
        let ty = self.value_type(value);
        let both = self.node(ExprKind::Comma(first, value), ty, self.span(value));
        self.flagged(both, ExprFlags::DELIBERATE)
    }

    pub fn sequence(&mut self, steps: &[ExprId], value: ExprId) -> ExprId {
        steps.iter().rfold(value, |rest, &step| self.then(step, rest))
    }

    /// An expression of type `void` that does nothing.
    pub fn nothing(&mut self, span: Span) -> ExprId {
        let zero = self.int(0, Type::INT, span);
        self.convert(zero, Type::VOID)
    }

    pub fn builtin(
        &mut self,
        builtin: Builtin,
        arguments: &[ExprId],
        ty: Type,
        span: Span,
    ) -> ExprId {
        let arguments = self.unit.expr_lists.add(arguments);
        self.node(ExprKind::Builtin(builtin, arguments), ty, span)
    }

    /// An operator on two values of one type.
    pub fn arithmetic(&mut self, op: BinaryOp, left: ExprId, right: ExprId) -> ExprId {
        let ty = self.value_type(left);
        self.combine(op, [left, right], ty)
    }

    pub fn arithmetic_with(&mut self, op: BinaryOp, left: ExprId, right: i128) -> ExprId {
        let ty = self.value_type(left);
        let right = self.int(right, ty, self.span(left));
        self.combine(op, [left, right], ty)
    }

    pub fn has_side_effects(&self, expr: ExprId) -> bool {
        use ExprKind::*;
        let mut found = match self.unit[expr].kind {
            Error | Assign(..) | Modify { .. } | Call(..) | Statements(..) => true,
            Builtin(builtin, _) => builtin.has_side_effects(),
            _ => self.ty(expr).is_volatile(),
        };
        self.unit.for_each_operand(expr, |operand| found = found || self.has_side_effects(operand));
        found
    }

    /// An expression that does what this one does, and whose value is of no use.
    pub fn effects_of(&mut self, expr: ExprId) -> ExprId {
        match self.has_side_effects(expr) {
            true => self.convert(expr, Type::VOID),
            false => self.int(0, Type::INT, self.span(expr)),
        }
    }

    #[inline]
    pub fn emit(&mut self, kind: StmtKind, span: Span) {
        let id = self.unit.stmts.push(Stmt { kind, span });
        self.statements.push(id);
    }

    /// Makes a block of the statements from `first` on.
    pub fn block_since(&mut self, first: usize, span: Span) -> StmtId {
        let list = self.unit.stmt_lists.add(&self.statements[first..]);
        self.statements.truncate(first);
        self.unit.stmts.push(Stmt { kind: StmtKind::Block(list), span })
    }
}
