//! Questions about how code was written, which many warnings share.

use std::borrow::Cow;
use std::mem::discriminant;

use gimlet_base::symbol::Linkage;

use crate::check::hints::{Origin, Promise, Subject};
use crate::prelude::*;

/// How many levels of an expression a warning looks into. A long chain of operators asks at each link.
pub(super) const DEPTH: u32 = 8;

impl Lints<'_, '_, '_> {
    pub(super) fn text(&self, span: Span) -> Cow<'_, str> {
        String::from_utf8_lossy(self.pp.sources.text(span))
    }

    /// Whether the parser is at the text of a macro, which is written for more uses than this one.
    pub(super) fn is_in_macro(&self) -> bool {
        self.adjacent_tokens.into_iter().any(|span| self.pp.diagnostics.is_expansion(span))
    }

    /// Whether `span` starts in a macro's body or in its arguments.
    pub(super) fn is_from_macro(&self, span: Span) -> bool {
        self.pp.diagnostics.macro_around(span.start).is_some()
    }

    /// Whether two stretches of source say the same, and use no macro.
    pub(super) fn is_same_text(&self, a: Span, b: Span) -> bool {
        let lines =
            |span| self.pp.sources.text(span).split(|&it| it == b'\n').map(<[u8]>::trim_ascii);
        let has_macro = |span: Span| {
            (span.start..span.end).any(|start| self.is_from_macro(Span { start, ..span }))
        };
        a != b && lines(a).eq(lines(b)) && !has_macro(a) && !has_macro(b)
    }

    /// An expression without the conversions that C's rules added.
    pub(super) fn as_written(&self, mut expr: ExprId) -> ExprId {
        while let Expr { kind: ExprKind::Convert(inner), flags, .. } = self.unit[expr]
            && !flags.has(ExprFlags::CAST | ExprFlags::DELIBERATE)
        {
            expr = inner;
        }
        expr
    }

    pub(super) fn has_flag(&self, expr: ExprId, flag: ExprFlags) -> bool {
        self.unit[expr].flags.has(flag)
    }

    /// Whether it is a `_Bool`, or the result of a test.
    pub(super) fn is_boolean(&self, expr: ExprId) -> bool {
        self.is_condition(self.as_written(expr))
    }

    /// Also counts casts of truth values, and `&`, `|`, `^` and `~` of them.
    pub(super) fn is_truth_value(&self, expr: ExprId) -> bool {
        let mut pending = SmallVec::<[ExprId; 4]>::from_slice(&[expr]);
        for _ in 0..4 * DEPTH {
            let Some(expr) = pending.pop().map(|it| self.unit.without_conversions(it)) else {
                break;
            };
            match self.unit[expr].kind {
                ExprKind::Binary(BinaryOp::BitAnd | BinaryOp::BitOr | BinaryOp::BitXor, a, b) => {
                    pending.extend([a, b])
                }
                ExprKind::Unary(UnaryOp::Complement, operand) => pending.push(operand),
                _ if self.is_condition(expr) => {}
                _ => return false,
            }
        }
        true
    }

    /// The enum that a value belongs to, though an enumerator's type is `int`.
    pub(super) fn enum_of(&self, expr: ExprId) -> Option<(EnumId, Type)> {
        let ty = match self.origin(expr) {
            Some(Origin::Enumerator(ty)) => ty,
            _ => self.ty(expr).bare(),
        };
        if let TypeKind::Enum(id) = self.unit.types.kind(ty) { Some((id, ty)) } else { None }
    }

    /// The type and the operand of a `sizeof`.
    pub(super) fn measured(&self, expr: ExprId) -> Option<(Type, Option<ExprId>)> {
        if let Origin::Size(ty, operand) = self.origin(expr)? { Some((ty, operand)) } else { None }
    }

    /// Whether two expressions are alike and have no effects, so that their values are equal.
    pub(super) fn is_same(&self, a: ExprId, b: ExprId) -> bool {
        self.is_same_within(DEPTH, a, b)
    }

    fn is_same_within(&self, depth: u32, a: ExprId, b: ExprId) -> bool {
        use ExprKind::*;
        let (x, y, types) = (self.unit[a], self.unit[b], &self.unit.types);
        let is_alike = match (x.kind, y.kind) {
            (Int(x), Int(y)) => x == y,
            (Float(x), Float(y)) => self.unit[x] == self.unit[y],
            (Local(x), Local(y)) => x == y,
            (Global(x, _), Global(y, _)) => x == y,
            (Member(_, x), Member(_, y)) => x == y,
            (Unary(x, _), Unary(y, _)) => x == y,
            (Compare(x, ..), Compare(y, ..)) => x == y,
            (Binary(x, ..), Binary(y, ..)) | (PointerOffset(x, ..), PointerOffset(y, ..)) => x == y,
            (Deref(_) | Index(..) | AddressOf(_) | Decay(_) | Convert(_) | And(..) | Or(..), _) => {
                discriminant(&x.kind) == discriminant(&y.kind)
            }
            _ => false,
        };
        if !is_alike
            || depth == 0
            || x.ty.is_volatile()
            || !types.compatible_unqualified(x.ty, y.ty)
        {
            return false;
        }
        let pairs = self.operands_of(a).into_iter().zip(self.operands_of(b));
        pairs.into_iter().all(|(a, b)| self.is_same_within(depth - 1, a, b))
    }

    pub(super) fn operands_of(&self, expr: ExprId) -> SmallVec<[ExprId; 4]> {
        let mut operands = SmallVec::new();
        self.unit.for_each_operand(expr, |operand| operands.push(operand));
        operands
    }

    /// The name of the function that `callee` is, if that may be the C library's.
    pub(super) fn library_name(&self, callee: ExprId) -> Option<&str> {
        let ExprKind::Global(symbol, decl) = self.unit[callee].kind else { return None };
        let Some(decl) = decl else { return Some(&self.symbols[symbol].name) };
        let is_external = self.symbols[symbol].linkage != Linkage::Internal;
        (is_external && !self.pp.options.no_builtin).then(|| self.decl_name(decl))
    }

    pub(super) fn call_attributes(&self, callee: ExprId) -> CallAttributes {
        self.unit.types.signature(self.ty(callee)).map(|it| it.attributes).unwrap_or_default()
    }

    /// Whether the variable or the member that `place` names, or its typedef, has made a promise.
    pub(super) fn is_promised(&self, place: ExprId, promise: Promise) -> bool {
        let own = match self.unit[place].kind {
            ExprKind::Member(_, field) => Some(Subject::Place(self.unit[field].span)),
            _ => self.unit.named(place).map(Subject::Decl),
        };
        let typedef = self.unit.types.typedef(self.ty(place)).map(|it| Subject::Place(it.span));
        own.into_iter().chain(typedef).any(|subject| self.hints.has(subject, promise))
    }

    /// Whether a declaration may have no address, as nothing need define it.
    pub(super) fn is_weak(&self, decl: DeclId) -> bool {
        self.unit[decl].flags.has(DeclFlags::WEAK)
            || self.unit.symbol(decl).is_some_and(|id| self.symbols[id].linkage == Linkage::Weak)
            || self.pragmas.weak.iter().any(|&(name, ..)| Some(name) == self.unit[decl].name)
    }
}

impl Unit {
    pub(super) fn without_conversions(&self, mut expr: ExprId) -> ExprId {
        while let ExprKind::Convert(inner) = self[expr].kind {
            expr = inner;
        }
        expr
    }

    /// The declaration that an expression names.
    pub(crate) fn named(&self, expr: ExprId) -> Option<DeclId> {
        match self[expr].kind {
            ExprKind::Local(decl) | ExprKind::Global(_, Some(decl)) => Some(decl),
            _ => None,
        }
    }

    /// The local that an lvalue is, or is a part of.
    pub(super) fn enclosing_local(&self, mut place: ExprId) -> Option<DeclId> {
        loop {
            place = match self[place].kind {
                ExprKind::Local(decl) => return Some(decl),
                ExprKind::Member(whole, _) => whole,
                ExprKind::Index(base, _) if let ExprKind::Decay(array) = self[base].kind => array,
                _ => return None,
            }
        }
    }

    /// Calls `visit` on each expression that a statement holds directly.
    pub(super) fn for_each_expression(&self, stmt: &Stmt, mut visit: impl FnMut(ExprId)) {
        use StmtKind::*;
        match stmt.kind {
            Expr(it) | Declare(_, Init::Value(it)) | Return(Some(it)) | ComputedGoto(it) => {
                visit(it)
            }
            If { condition, .. } | DoWhile { condition, .. } => visit(condition),
            While { condition, step, .. } => condition.into_iter().chain(step).for_each(visit),
            Switch(id) => visit(self[id].value),
            Declare(_, Init::Parts(id)) => {
                self[self[id].parts].iter().for_each(|it| visit(it.value))
            }
            Asm(id) => {
                self[id].outputs.iter().chain(&self[id].inputs).for_each(|it| visit(it.value))
            }
            _ => {}
        }
    }

    /// The statements that a statement holds directly.
    pub(super) fn children(&self, stmt: StmtId) -> SmallVec<[StmtId; 8]> {
        match self[stmt].kind {
            StmtKind::Block(list) => SmallVec::from_slice(&self[list]),
            StmtKind::If { then, otherwise, .. } => [then].into_iter().chain(otherwise).collect(),
            StmtKind::While { body, .. } | StmtKind::DoWhile { body, .. } => {
                SmallVec::from_slice(&[body])
            }
            StmtKind::Switch(id) => SmallVec::from_slice(&[self[id].body]),
            _ => SmallVec::new(),
        }
    }

    /// The statements of a block, with those of the blocks directly in it, in order.
    pub(super) fn flattened(&self, stmt: StmtId) -> impl Iterator<Item = StmtId> {
        let mut open = SmallVec::<[&[StmtId]; 4]>::new();
        let mut next = Some(stmt);
        std::iter::from_fn(move || {
            loop {
                match next.take() {
                    Some(stmt) if let StmtKind::Block(list) = self[stmt].kind => {
                        open.push(&self[list])
                    }
                    Some(stmt) => return Some(stmt),
                    None => match open.last_mut()?.split_off_first() {
                        Some(&stmt) => next = Some(stmt),
                        None => drop(open.pop()),
                    },
                }
            }
        })
    }
}
