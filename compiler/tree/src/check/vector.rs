//! The type rules of GNU vectors.

use gimlet_base::symbol::Inlining;
use gimlet_base::target::Feature;

use super::operator::Operands;
use crate::constant::scalar::Scalar;
use crate::prelude::*;

impl Checker<'_, '_> {
    /// Brings two values, of which at least one is a vector, to one vector type.
    pub(super) fn vector_operands(
        &mut self,
        op: &str,
        needs_integers: bool,
        operands: [ExprId; 2],
        at: Span,
    ) -> Option<Operands> {
        let first = operands.into_iter().find(|&it| self.class(it) == Class::Vector)?;
        let ty = self.value_type(first);
        let lane = self.unit.types.element(ty)?;
        let fits = |operand: ExprId| match self.class(operand) {
            Class::Vector => self.have_like_lanes(ty, self.ty(operand)),
            Class::Float => self.class_of(lane) == Class::Float,
            class => class == Class::Integer,
        };
        if !operands.into_iter().all(fits)
            || needs_integers && self.class_of(lane) != Class::Integer
        {
            return self.invalid_operands(op, operands, at);
        }
        let is_count = |operand| matches!(op, "<<" | ">>") && operand == operands[1];
        let is_scalar =
            |&operand: &ExprId| self.class(operand) != Class::Vector && !is_count(operand);
        if let Some(scalar) =
            operands.into_iter().find(is_scalar).filter(|&it| !self.fits_lane(it, lane))
        {
            let (from, to) = (self.quote(self.ty(scalar)), self.quote(ty));
            error!(self, at, "conversion of scalar {from} to vector {to} involves truncation");
            return None;
        }
        Some((operands.map(|operand| self.as_vector(operand, ty)), ty))
    }

    /// Whether two vectors differ at most in the signedness of their lanes.
    fn have_like_lanes(&self, a: Type, b: Type) -> bool {
        let types = &self.unit.types;
        let shape = |ty| {
            (types.lanes(ty), types.fixed_size(ty), types.element(ty).map(|it| types.class(it)))
        };
        shape(a) == shape(b)
    }

    fn fits_lane(&self, scalar: ExprId, lane: Type) -> bool {
        let (types, from) = (&self.unit.types, self.ty(scalar));
        let (size, room) = (types.fixed_size(from), types.fixed_size(lane));
        match (self.literal(scalar), types.int_kind(lane)) {
            (Some(Scalar::Int(value)), Some(kind)) if size > room => [true, false]
                .into_iter()
                .filter_map(|signed| IntKind::of_size(kind.size(), signed))
                .any(|it| it.wrap(value) == value),
            (Some(value), None) => {
                let back =
                    types.convert(value, from, lane).and_then(|it| types.convert(it, lane, from));
                back.and_then(|back| types.compare(CompareOp::LessGreater, from, value, back))
                    == Some(false)
            }
            _ if types.class(from) != types.class(lane) => size < room,
            _ => size <= room,
        }
    }

    /// A scalar in every lane, or another vector's bytes.
    pub fn as_vector(&mut self, value: ExprId, ty: Type) -> ExprId {
        if self.class(value) == Class::Vector {
            return self.reinterpret(value, ty);
        }
        let lane = self.convert(value, self.unit.types.element(ty).unwrap_or(Type::ERROR));
        self.node(ExprKind::Splat(lane), ty, self.span(value))
    }

    /// The same bytes as another type of the same size.
    pub fn reinterpret(&mut self, value: ExprId, ty: Type) -> ExprId {
        match self.unit.types.kind(self.ty(value)) == self.unit.types.kind(ty) {
            true => value,
            false => self.node(ExprKind::BitCast(value), ty, self.span(value)),
        }
    }

    /// The vector of signed integers that comparing two vectors of type `ty` gives.
    pub fn mask_type(&mut self, ty: Type) -> Type {
        let types = &mut self.unit.types;
        let TypeKind::Vector { element, lanes } = types.kind(ty) else { return Type::ERROR };
        let kind = types.fixed_size(element).and_then(|size| IntKind::of_size(size, true));
        kind.map_or(Type::ERROR, |kind| {
            types.intern(TypeKind::Vector { element: Type::int(kind), lanes })
        })
    }

    /// Once for arguments and once for results. An inline function is most likely never called.
    pub fn warn_of_vector_abi(
        &mut self,
        function: Option<SymbolId>,
        signature: Signature,
        span: Span,
    ) {
        let types = &self.unit.types;
        let is_wide =
            |&ty: &Type| types.class(ty) == Class::Vector && types.fixed_size(ty) == Some(32);
        let found = [types[signature.parameters].iter().any(is_wide), is_wide(&signature.result)];
        let Some(current) =
            self.body.function.filter(|_| found != [false; 2]).map(|it| self.unit[it].symbol)
        else {
            return;
        };
        let is_inline = |it: SymbolId| {
            matches!(self.symbols[it].attributes.inlining, Inlining::Hinted | Inlining::Always)
        };
        if self.symbols[current].attributes.features(self.pp.options).has(Feature::Avx)
            || is_inline(current)
            || function.is_some_and(is_inline)
        {
            return;
        }
        for (index, what) in ["argument", "return"].into_iter().enumerate() {
            if found[index] && !std::mem::replace(&mut self.linker.changed_abi[index], true) {
                warning!(
                    self,
                    Psabi,
                    span,
                    "AVX vector {what} without AVX enabled changes the ABI"
                );
            }
        }
    }

    /// Whether `-flax-vector-conversions` lets one vector type stand for the other.
    pub(super) fn are_laxly_alike(&self, a: Type, b: Type) -> bool {
        let types = &self.unit.types;
        let is_integer = |ty| types.element(ty).is_some_and(|it| types.class(it) == Class::Integer);
        self.pp.options.lax_vectors
            && is_integer(a)
            && is_integer(b)
            && types.size(a) == types.size(b)
    }

    /// Whether the vector comes from a comparison, and so converts to any other of its size.
    pub(super) fn is_mask(&self, mut vector: ExprId) -> bool {
        loop {
            vector = match self.unit[vector].kind {
                ExprKind::Unary(_, operand) | ExprKind::Binary(_, operand, _) => operand,
                ExprKind::Builtin(Builtin::Intrinsic { is_lax, .. }, _) => return is_lax,
                kind => return matches!(kind, ExprKind::Compare(..)),
            };
        }
    }
}
