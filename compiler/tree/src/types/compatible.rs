//! Compatible and composite types (C17 6.2.7).

use smallvec::SmallVec;

use super::*;

impl Types {
    #[inline]
    pub(crate) fn compatible(&self, a: Type, b: Type) -> bool {
        a == b || a.qualifiers() == b.qualifiers() && self.compatible_unqualified(a, b)
    }

    /// Like `compatible`, but for the outermost qualifiers, which include those of an array's elements.
    pub(crate) fn compatible_unqualified(&self, a: Type, b: Type) -> bool {
        use TypeKind::*;
        if a.bare() == b.bare() {
            return true;
        }
        match (self.kind(a), self.kind(b)) {
            (Error, _) | (_, Error) => true,
            (Pointer(a), Pointer(b)) => self.compatible(a, b),
            (Array { element: a, length: m }, Array { element: b, length: n }) => {
                !matches!((m, n), (Length::Fixed(m), Length::Fixed(n)) if m != n)
                    && self.compatible_unqualified(a, b)
            }
            (Function(a), Function(b)) => a == b || self.compatible_signatures(self[a], self[b]),
            (Enum(id), Int(kind)) | (Int(kind), Enum(id)) => {
                self[id].is_complete && self[id].underlying == kind
            }
            (a, b) => a == b,
        }
    }

    /// Whether pointers to the two types can stand for each other, qualifiers aside.
    pub(crate) fn compatible_targets(&self, a: Type, b: Type) -> bool {
        a.is_atomic() == b.is_atomic() && self.compatible_unqualified(a, b)
    }

    fn compatible_signatures(&self, a: Signature, b: Signature) -> bool {
        let survives_promotion = |it: Signature| {
            !it.is_variadic
                && self[it.parameters].iter().all(|&ty| self.promoted_argument(ty) == ty)
        };
        let mut pairs = self[a.parameters].iter().zip(&self[b.parameters]);
        self.compatible_unqualified(a.result, b.result)
            && a.attributes.is_microsoft == b.attributes.is_microsoft
            && match (a.has_prototype, b.has_prototype) {
                (true, true) => {
                    (a.is_variadic, a.parameters.len()) == (b.is_variadic, b.parameters.len())
                        && pairs.all(|(&a, &b)| self.compatible_parameters(a, b))
                }
                (true, false) => survives_promotion(a),
                (false, _) => survives_promotion(b),
            }
    }

    fn compatible_parameters(&self, a: Type, b: Type) -> bool {
        let stands_for = |union: Type, member: Type| {
            self.record(union).is_some_and(|record| {
                record.is_transparent
                    && record.fields().any(|id| self.compatible_unqualified(self[id].ty, member))
            })
        };
        self.compatible(a, b) || stands_for(a, b) || stands_for(b, a)
    }

    /// What two compatible types say together. Where `b` adds nothing, it is `a` itself.
    pub(crate) fn composite(&mut self, a: Type, b: Type) -> Type {
        use TypeKind::*;
        if a.bare() == b.bare() {
            return a;
        }
        match (self.kind(a), self.kind(b)) {
            (Pointer(x), Pointer(y)) => match self.composite(x, y) {
                pointee if pointee == x => a,
                pointee => self.pointer_to(pointee).with(a.qualifiers()),
            },
            (Array { element: x, length: m }, Array { element: y, length: n }) => {
                let element = self.composite(x, y);
                match (m, n) {
                    (Length::Unknown, Length::Variable(_))
                    | (Length::Unknown | Length::Variable(_), Length::Fixed(_)) => {
                        self.with_element(b, element)
                    }
                    _ if element == x => a,
                    _ => self.with_element(a, element),
                }
            }
            (Function(x), Function(y)) => {
                let attributes = self[x].attributes.or(self[y].attributes);
                let composite = self.composite_function(a, self[x], self[y]);
                self.with_call_attributes(composite, attributes)
            }
            _ => a,
        }
    }

    fn composite_function(&mut self, ty: Type, a: Signature, b: Signature) -> Type {
        let result = self.composite(a.result, b.result);
        if !a.has_prototype && b.has_prototype {
            return self.with_result(b, result);
        }
        let mut parameters = SmallVec::<[Type; 8]>::from_slice(&self[a.parameters]);
        for (index, parameter) in parameters.iter_mut().enumerate().take(b.parameters.len()) {
            *parameter = self.composite(*parameter, self[b.parameters][index]);
        }
        if result == a.result && parameters[..] == self[a.parameters] {
            return ty;
        }
        self.function(result, &parameters, a.is_variadic, a.has_prototype)
    }
}

impl Types {
    /// What the usual arithmetic conversions make of two promoted types.
    pub(crate) fn common(&mut self, a: Type, b: Type) -> Type {
        use TypeKind::*;
        match (self.kind(a), self.kind(b)) {
            (Complex(_), _) | (_, Complex(_)) => {
                let part = self.common(self.element(a).unwrap_or(a), self.element(b).unwrap_or(b));
                let part = match self.kind(part) {
                    Float(FloatKind::Float16) => Type::FLOAT,
                    BitInt(it) => Type::int(it.container().unwrap_or(IntKind::Int128)),
                    _ => part,
                };
                self.intern(Complex(part))
            }
            (Float(x), Float(y)) if x < y => b,
            (Decimal(x), Decimal(y)) if x < y => b,
            (Int(_) | BitInt(_), Float(_) | Decimal(_)) => b,
            (BitInt(_), Int(_) | BitInt(_)) | (Int(_), BitInt(_)) => self.common_with_bit_int(a, b),
            (Int(x), Int(y)) => {
                let width = |ty: Type, kind: IntKind| match self.precision(ty) {
                    0 => kind.bits(),
                    precision => precision.into(),
                };
                let ((wider, kind), other) =
                    match (width(a, x), x.rank()) >= (width(b, y), y.rank()) {
                        true => ((a, x), (b, y)),
                        false => ((b, y), (a, x)),
                    };
                match kind.is_signed() && !other.1.is_signed() && width(a, x) == width(b, y) {
                    true if x.rank() == y.rank() => other.0,
                    true => Type::int(kind.to_unsigned()),
                    false => wider,
                }
            }
            _ => a,
        }
    }
}
