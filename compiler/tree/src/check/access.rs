//! The operators that designate objects or take their addresses: `.`, `->`, `[]`, `*` and `&`.

use crate::prelude::*;

impl Checker<'_, '_> {
    /// The object or value that an expression is a member, a lane or a part of; or else itself.
    #[inline]
    pub fn whole_object(&self, mut expr: ExprId) -> ExprId {
        use ExprKind::*;
        while let Member(whole, _) | Lane(whole, _) | Real(whole) | Imaginary(whole) =
            self.unit[expr].kind
        {
            expr = whole;
        }
        expr
    }

    /// Whether the expression designates an object or a function.
    #[inline]
    pub fn is_lvalue(&self, expr: ExprId) -> bool {
        use ExprKind::*;
        let whole = self.unit[self.whole_object(expr)].kind;
        matches!(
            whole,
            Local(_) | Global(..) | String(_) | Deref(_) | Index(..) | CompoundLiteral(..)
        )
    }

    #[inline]
    pub fn bit_field(&self, expr: ExprId) -> Option<BitField> {
        if let ExprKind::Member(_, field) = self.unit[expr].kind {
            self.unit[field].bits
        } else {
            None
        }
    }

    pub fn points_into_segment(&self, pointer: ExprId) -> bool {
        self.unit.types.pointee(self.ty(pointer)).is_some_and(|it| !it.address_space().is_empty())
    }

    pub fn mark_address_taken(&mut self, lvalue: ExprId, span: Span) {
        let whole = self.unit[self.whole_object(lvalue)].kind;
        if let ExprKind::Index(start, _) = whole
            && let ExprKind::Decay(array) = self.unit[start].kind
        {
            return self.mark_address_taken(array, span);
        }
        let (ExprKind::Local(decl)
        | ExprKind::CompoundLiteral(decl, _)
        | ExprKind::Global(_, Some(decl))) = whole
        else {
            return;
        };
        if let DeclKind::Local(local) = &mut self.unit.decls[decl].kind {
            local.address_taken = true;
        }
        if self.unit[decl].flags.has(DeclFlags::REGISTER) {
            error!(self, span, "address of register variable '{}' requested", self.decl_name(decl));
        }
    }

    pub fn address_of(&mut self, operand: ExprId, span: Span) -> ExprId {
        if self.is_error(operand) {
            return operand;
        } else if !self.is_lvalue(operand) {
            return invalid!(self, span, "lvalue required as unary '&' operand");
        } else if let ExprKind::Member(_, field) = self.unit[operand].kind
            && let Field { bits: Some(_), name, .. } = self.unit[field]
        {
            let name = self.name_or_anonymous(name);
            return invalid!(self, span, "cannot take address of bit-field '{name}'");
        } else if self.unit.is_big_endian(operand) && self.class(operand).is_scalar() {
            return invalid!(
                self,
                span,
                "cannot take address of scalar with reverse storage order"
            );
        }
        self.mark_address_taken(operand, span);
        let pointer = self.unit.types.pointer_to(self.ty(operand));
        self.node(ExprKind::AddressOf(operand), pointer, span)
    }

    pub fn dereference(&mut self, operand: ExprId, span: Span) -> ExprId {
        let pointer = self.value(operand);
        match (self.unit.types.pointee(self.ty(pointer)), self.unit[pointer].kind) {
            (_, ExprKind::AddressOf(function)) if self.class(function) == Class::Function => {
                function
            }
            (Some(pointee), _) => self.node(ExprKind::Deref(pointer), pointee, span),
            _ if self.is_error(pointer) => pointer,
            _ => {
                let ty = self.quote(self.ty(pointer));
                invalid!(self, span, "invalid type argument of unary '*' (have {ty})")
            }
        }
    }

    /// `operand.name` or `operand->name`; the operator is `at`.
    pub fn member_access(
        &mut self,
        operand: ExprId,
        name: Name,
        is_arrow: bool,
        [at, end]: [Span; 2],
    ) -> ExprId {
        let span = join(self.span(operand), end);
        let mut object = operand;
        if is_arrow {
            let pointer = self.value(operand);
            object = match self.unit.types.pointee(self.ty(pointer)) {
                Some(pointee) => self.node(ExprKind::Deref(pointer), pointee, self.span(pointer)),
                None if self.is_error(pointer) => return pointer,
                None => {
                    let ty = self.quote(self.ty(pointer));
                    return invalid!(self, at, "invalid type argument of '->' (have {ty})");
                }
            };
        }
        loop {
            let Some(id) = self.find_member(self.ty(object), name) else {
                return self.no_such_member(object, name, is_arrow, at);
            };
            let Field { ty, name: found, .. } = self.unit[id];
            let inherited = self.ty(object).qualifiers().without(Qualifiers::ATOMIC);
            let ty = self.unit.types.qualified(ty, inherited);
            object = self.node(ExprKind::Member(object, id), ty, span);
            if found.is_some() {
                return object;
            }
        }
    }

    #[cold]
    fn no_such_member(&mut self, object: ExprId, name: Name, is_arrow: bool, at: Span) -> ExprId {
        let (types, ty, name) = (&self.unit.types, self.ty(object), self.name(name));
        let points_to_record = types.pointee(ty).is_some_and(|it| types.class(it) == Class::Record);
        match types.record(ty) {
            _ if self.is_error(object) => object,
            Some(record) if record.size.is_none() => {
                invalid!(self, at, "invalid use of undefined type {}", self.quote(ty))
            }
            Some(_) => invalid!(self, at, "{} has no member named '{name}'", self.quote(ty)),
            None if points_to_record && !is_arrow => {
                let text = String::from_utf8_lossy(self.pp.sources.text(self.span(object)));
                let error = invalid!(self, at, "'{text}' is a pointer; did you mean to use '->'?");
                self.pp.diagnostics.fix(gimlet_base::Fix::new("use '->'").replace(at, "->"));
                error
            }
            None => invalid!(
                self,
                at,
                "request for member '{name}' in something not a structure or union"
            ),
        }
    }

    /// `left[right]`; the brackets are `at` and `end`.
    pub fn subscript(&mut self, left: ExprId, right: ExprId, [at, end]: [Span; 2]) -> ExprId {
        let span = join(self.span(left), end);
        let is_base = |class| matches!(class, Class::Pointer | Class::Array);
        let (base, index) = match (self.class(left), self.class(right)) {
            (Class::Error, _) | (_, Class::Error) => return self.error_expr(span),
            (class, _) if is_base(class) || class == Class::Vector => (left, right),
            (_, class) if is_base(class) => (right, left),
            _ => {
                return invalid!(
                    self,
                    at,
                    "subscripted value is neither array nor pointer nor vector"
                );
            }
        };
        let index = self.value(index);
        if self.class(index) != Class::Integer {
            return invalid!(self, at, "array subscript is not an integer");
        }
        if base == left {
            self.lint(|lints| lints.warn_of_subscript(index));
        }
        let index = self.convert(index, Type::LONG);
        let pointer = match self.unit.types.kind(self.ty(base)) {
            TypeKind::Vector { element, .. } => {
                return self.part(ExprKind::Lane(base, index), base, element, span);
            }
            // Subscripting lets no address escape, so it may be applied to a `register` array.
            TypeKind::Array { .. } => self.decayed(base),
            _ => self.value(base),
        };
        match self.stepped_over(pointer, at) {
            Some(element) if self.class_of(element) == Class::Function => {
                invalid!(self, at, "subscripted value is pointer to function")
            }
            Some(element) => self.node(ExprKind::Index(pointer, index), element, span),
            None => self.error_expr(span),
        }
    }

    /// A lane of a vector or a part of a complex number, qualified as the whole is.
    fn part(&mut self, kind: ExprKind, whole: ExprId, ty: Type, span: Span) -> ExprId {
        let ty =
            self.unit.types.qualified(ty, self.ty(whole).qualifiers().without(Qualifiers::ATOMIC));
        self.node(kind, ty, span)
    }

    /// `__real__` or `__imag__`.
    pub fn complex_part(&mut self, is_real: bool, operand: ExprId, span: Span) -> ExprId {
        let kind = if is_real { ExprKind::Real(operand) } else { ExprKind::Imaginary(operand) };
        match self.unit.types.kind(self.ty(operand)) {
            TypeKind::Complex(part) => self.part(kind, operand, part, span),
            TypeKind::Error => operand,
            _ if !self.class(operand).is_real() => {
                invalid!(
                    self,
                    span,
                    "wrong type argument to {}",
                    if is_real { "__real" } else { "__imag" }
                )
            }
            _ if is_real => operand,
            _ => {
                let (effects, ty) = (self.effects_of(operand), self.value_type(operand));
                let zero = self.zero(ty, span);
                self.then(effects, zero)
            }
        }
    }

    /// `__alignof__` of an expression: what its declaration asks for counts too.
    pub fn alignment_of(&self, expr: ExprId) -> u64 {
        let natural = self.unit.types.align(self.ty(expr));
        match self.unit[expr].kind {
            ExprKind::Local(decl) => self.unit.align(decl),
            ExprKind::Global(symbol, Some(_)) => natural.max(self.symbols[symbol].align.into()),
            ExprKind::Member(_, field) => self.unit[field].align.into(),
            _ => natural,
        }
    }
}
