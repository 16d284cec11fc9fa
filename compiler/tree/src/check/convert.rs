//! The conversions that operators apply to their operands (C17 6.3).

use crate::prelude::*;

impl Checker<'_, '_> {
    /// The expression as a value: an array or a function becomes a pointer, and an atomic object
    /// is loaded. Any other lvalue stands for its own load.
    #[inline]
    pub fn value(&mut self, expr: ExprId) -> ExprId {
        let ty = self.ty(expr);
        let class = self.class_of(ty);
        if ty.qualifiers().is_empty() && (class.is_scalar() || class == Class::Vector) {
            return expr;
        }
        self.value_of_object(expr, ty)
    }

    fn value_of_object(&mut self, expr: ExprId, ty: Type) -> ExprId {
        let Expr { kind, span, .. } = self.unit[expr];
        match (self.class_of(ty), kind) {
            (Class::Array, _) => {
                self.mark_address_taken(expr, span);
                self.decayed(expr)
            }
            (Class::Function, ExprKind::Deref(pointer)) => self.rvalue(pointer),
            (Class::Function, _) => self.address_of(expr, span),
            (Class::Record, _) if self.unit.types.size(ty).is_none() => {
                invalid!(self, span, "invalid use of undefined type {}", self.quote(ty))
            }
            (Class::Void | Class::Error, _) => expr,
            _ if ty.is_atomic() && self.is_lvalue(expr) => self.read_atomic(expr),
            (class, _) if self.has_constexpr && ty.is_const() && class.is_scalar() => {
                let is_narrow = self.bit_field(expr).is_some_and(|bits| bits.width < 32);
                let ty = if is_narrow { Type::INT } else { self.value_type(expr) };
                self.fold_scalar(expr).and_then(|it| self.folded(it, ty, &[], span)).unwrap_or(expr)
            }
            _ => expr,
        }
    }

    pub fn decayed(&mut self, array: ExprId) -> ExprId {
        let element = self.unit.types.element(self.ty(array)).unwrap_or(Type::ERROR);
        let pointer = self.unit.types.pointer_to(element);
        self.node(ExprKind::Decay(array), pointer, self.span(array))
    }

    /// The type that a variable needs to hold the value.
    #[inline]
    pub fn value_type(&mut self, value: ExprId) -> Type {
        let (ty, types) = (self.ty(value), &mut self.unit.types);
        match types.kind(ty) {
            TypeKind::Int(kind) if types.precision(ty) != 0 => Type::int(kind),
            _ => types.unqualified(ty),
        }
    }

    /// The same value, as something that cannot be assigned to.
    pub fn rvalue(&mut self, value: ExprId) -> ExprId {
        if !self.is_lvalue(value) {
            return value;
        }
        let ty = self.value_type(value);
        self.node(ExprKind::Convert(value), ty, self.span(value))
    }

    /// Converts a value, without asking whether C allows that.
    #[inline]
    pub fn convert(&mut self, value: ExprId, to: Type) -> ExprId {
        if self.ty(value).bare() == to.bare() { value } else { self.change_type(value, to) }
    }

    fn change_type(&mut self, value: ExprId, to: Type) -> ExprId {
        let (Expr { ty: from, span, .. }, to) = (self.unit[value], self.unit.types.unqualified(to));
        let types = &self.unit.types;
        if self.is_error(value) || to == Type::ERROR {
            return self.error_expr(span);
        } else if types.kind(from) == types.kind(to) && types.precision(from) == types.precision(to)
        {
            return value;
        }
        let converted = self.conversion(value, to, span);
        self.within_precision(converted)
    }

    /// A new node, even where the type does not change: a literal if it can be, and never an lvalue.
    pub(super) fn conversion(&mut self, value: ExprId, to: Type, span: Span) -> ExprId {
        let value = match self.unit[value] {
            Expr { kind: ExprKind::Convert(exact), flags, .. }
                if flags.has(ExprFlags::EXCESS_PRECISION) =>
            {
                exact
            }
            _ => value,
        };
        let (types, both) = (&self.unit.types, [self.ty(value), to]);
        let is_wide =
            |&ty: &Type| types.class(ty) == Class::Integer && types.fixed_size(ty) > Some(8);
        if both.iter().any(|&ty| types.decimal_kind(ty).is_some()) && both.iter().any(is_wide) {
            return invalid!(
                self,
                span,
                "conversion between a decimal type and an integer of over 64 bits is not supported"
            );
        }
        let constant = self.literal(value).filter(|&it| !self.is_reported_conversion(it, to));
        let constant = constant.and_then(|literal| {
            self.unit.types.convert_in(self.float_environment(), literal, self.ty(value), to)
        });
        let literal = constant.and_then(|constant| self.folded(constant, to, &[value], span));
        literal.unwrap_or_else(|| self.node(ExprKind::Convert(value), to, span))
    }

    /// The type in which operators work on this one: `_Float16` has none of its own.
    #[inline]
    pub fn working_type(&self, ty: Type) -> Type {
        if self.unit.types.is_half(ty) { Type::FLOAT } else { ty }
    }

    /// An operator's result, in the type that C gives it.
    pub fn rounded_later(&mut self, result: ExprId, ty: Type) -> ExprId {
        let rounded = self.conversion(result, ty, self.span(result));
        self.flagged(rounded, ExprFlags::EXCESS_PRECISION)
    }

    /// As in gcc, arithmetic on an unsigned bit-field wider than `int` wraps at the field's width.
    #[inline]
    pub fn within_precision(&mut self, value: ExprId) -> ExprId {
        let Expr { ty, span, .. } = self.unit[value];
        let width = self.unit.types.precision(ty);
        if width == 0 || self.unit.types.is_signed(ty) {
            return value;
        }
        let mask = self.int((u128::MAX >> (128 - width)) as i128, ty, span);
        self.node(ExprKind::Binary(BinaryOp::BitAnd, value, mask), ty, span)
    }

    /// The width of the bit-field whose value this is, or in whose width it was computed.
    pub fn bit_width(&self, mut value: ExprId) -> Option<u8> {
        use ExprKind::*;
        loop {
            value = match self.unit[value].kind {
                Assign(inner, _) | Modify { target: inner, .. } => inner,
                Comma(_, inner) | Statements(_, Some(inner)) => inner,
                Member(_, field) => return self.unit[field].bits.map(|bits| bits.width),
                _ => return Some(self.unit.types.precision(self.ty(value))).filter(|&it| it != 0),
            };
        }
    }

    /// The type that `sizeof` and `typeof` see. As in gcc, the value of a bit-field has the
    /// smallest type that holds it, and one that is narrower than `int` promotes to `int`.
    pub fn apparent_type(&self, value: ExprId) -> Type {
        let ty = self.ty(value);
        let kind = self.unit.types.int_kind(ty).filter(|&kind| kind != IntKind::Bool);
        match kind.zip(self.bit_width(value)) {
            _ if self.unit.types.bit_int(ty).is_some() => ty,
            Some((kind, width)) if u32::from(width) < kind.bits() => {
                let size = width.div_ceil(8).next_power_of_two().into();
                let is_signed = kind.is_signed() || (17..32).contains(&width);
                IntKind::of_size(size, is_signed).map_or(ty, Type::int)
            }
            _ => ty,
        }
    }

    /// The type of a value after the integer promotions.
    #[inline]
    pub fn promoted_type(&mut self, value: ExprId) -> Type {
        let ty = self.ty(value);
        if ty == Type::INT {
            return ty;
        }
        let promotes =
            self.unit.types.int_kind(ty).filter(|_| self.unit.types.bit_int(ty).is_none());
        let Some(kind) = promotes else { return self.value_type(value) };
        match self.bit_width(value) {
            _ if kind.size() < 4 => Type::INT,
            Some(..32) => Type::INT,
            Some(32) if kind.is_signed() => Type::INT,
            Some(32) => Type::UNSIGNED,
            Some(width) if u32::from(width) < kind.bits() => {
                self.unit.types.with_precision(kind, width)
            }
            _ if matches!(self.unit.types.kind(ty), TypeKind::Enum(_)) => Type::int(kind),
            _ => self.unit.types.unqualified(ty),
        }
    }

    /// The value of an expression, after the integer promotions.
    pub fn promoted(&mut self, expr: ExprId) -> ExprId {
        let value = self.value(expr);
        let ty = self.promoted_type(value);
        self.convert(value, ty)
    }

    /// The type that the usual arithmetic conversions give to two arithmetic values.
    #[inline]
    pub fn common_type(&mut self, left: ExprId, right: ExprId) -> Type {
        let (a, b) = (self.promoted_type(left), self.promoted_type(right));
        if a == b {
            return a;
        }
        let types = &self.unit.types;
        let is_binary = |ty| types.decimal_kind(ty).is_none() && types.class(ty) != Class::Integer;
        if types.decimal_kind(a).or(types.decimal_kind(b)).is_some()
            && (is_binary(a) || is_binary(b))
        {
            let span = self.spanning(left, right);
            error!(self, span, "cannot mix operands of decimal floating and other floating types");
        }
        self.unit.types.common(a, b)
    }

    /// Whether the value is a null pointer constant.
    pub fn is_null_pointer(&self, value: ExprId) -> bool {
        match self.class(value) {
            Class::Integer => self.unit.int_value(value) == Some(0) && self.is_pure_constant(value),
            Class::NullPointer => self.is_literal(value),
            _ => self.unit[value].flags.has(ExprFlags::NULL_POINTER),
        }
    }

    /// Reports a `void` where a value is needed. Gives whether there is nothing more to say.
    pub fn lacks_value(&mut self, value: ExprId) -> bool {
        if self.class(value) == Class::Void {
            error!(self, self.span(value), "void value not ignored as it ought to be");
        }
        matches!(self.class(value), Class::Void | Class::Error)
    }
}
