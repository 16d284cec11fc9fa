//! Conversion as if by assignment (C17 6.5.16.1).

use gimlet_base::float::Status;

use crate::prelude::*;

/// What a value is being converted for.
#[derive(Clone, Copy)]
pub(crate) enum Purpose {
    Assignment,
    Initialization,
    Return,
    /// The argument's number, from 1, and the name by which the function is called.
    Argument(usize, Option<Name>),
}

/// What is wrong with a conversion.
#[derive(Clone, Copy)]
enum Fault {
    Incompatible,
    IncompatiblePointer,
    PointerSign,
    Discards(Qualifiers),
    /// Under `-Wwrite-strings`, a string literal is `const`.
    ExposesLiteral,
    PointerFromInteger,
    IntegerFromPointer,
}

impl Checker<'_, '_> {
    /// Converts an expression to the type of what will hold it. Any complaint is made at `span`.
    pub fn convert_for(&mut self, purpose: Purpose, expr: ExprId, to: Type, span: Span) -> ExprId {
        let value = self.value(expr);
        if (self.hints.has_packed_members || self.is_thorough())
            && self.class_of(to) == Class::Pointer
        {
            self.review_pointer(purpose, value, to, span);
        }
        if self.ty(value).bare() == to.bare() && self.class(value) != Class::Void {
            return value;
        } else if to == Type::ERROR || self.lacks_value(value) {
            return self.error_expr(span);
        }
        let fault = self.conversion_fault(value, to);
        if let (Some(_), Purpose::Argument(..)) = (fault, purpose)
            && let Some(member) = self.transparent_member(value, to)
        {
            return self.union_of(to, member, value, span);
        }
        match fault {
            Some(Fault::Incompatible) => {
                self.complain(Fault::Incompatible, purpose, value, to, span);
                return self.error_expr(span);
            }
            Some(fault) => self.complain(fault, purpose, value, to, span),
            None if self.class_of(to) == Class::Vector => {
                let to = self.unit.types.unqualified(to);
                return self.reinterpret(value, to);
            }
            None if self.is_builtin_argument(purpose) => {
                self.warn_of_changed_constant(value, to, None)
            }
            None => self.review_number(value, to, None),
        }
        self.convert(value, to)
    }

    /// Like `convert_for`, where the value may be for a bit-field.
    #[inline]
    pub fn convert_to_store(
        &mut self,
        purpose: Purpose,
        expr: ExprId,
        (to, bits): (Type, Option<BitField>),
        span: Span,
    ) -> ExprId {
        let Some(bits) = bits.filter(|_| self.class(expr).is_arithmetic()) else {
            return self.convert_for(purpose, expr, to, span);
        };
        let value = self.value(expr);
        self.review_number(value, to, Some(bits.width));
        self.convert(value, to)
    }

    /// gcc's atomic operations and intrinsics convert their arguments by casts.
    fn is_builtin_argument(&self, purpose: Purpose) -> bool {
        let is_builtin = |name| {
            ["__atomic", "__sync", "__builtin_ia32", "_m"]
                .iter()
                .any(|it| self.name(name).starts_with(it))
        };
        self.is_thorough()
            && matches!(purpose, Purpose::Argument(_, Some(name)) if is_builtin(name))
    }

    #[inline]
    fn review_number(&mut self, value: ExprId, to: Type, width: Option<u8>) {
        self.warn_of_changed_constant(value, to, width);
        self.lint(|lints| lints.warn_of_assigned_number(value, to, width));
    }

    fn review_pointer(&mut self, purpose: Purpose, value: ExprId, to: Type, span: Span) {
        if self.hints.has_packed_members {
            self.lint_always(|lints| lints.warn_of_packed_address(value, to));
        }
        if self.lint_always(|lints| lints.exposes_literal(value, to)) {
            self.complain(Fault::ExposesLiteral, purpose, value, to, span);
        }
    }

    fn conversion_fault(&self, value: ExprId, to: Type) -> Option<Fault> {
        use Class::*;
        let (types, from) = (&self.unit.types, self.ty(value));
        match (types.class(from), types.class(to)) {
            (from, to) if from.is_arithmetic() && to.is_arithmetic() => None,
            (_, Pointer | NullPointer) if self.is_null_pointer(value) => None,
            (NullPointer, Pointer) => None,
            (Pointer | NullPointer, Integer) if types.is_bool(to) => None,
            (Pointer, Pointer) => self.pointer_fault(types.pointee(from)?, types.pointee(to)?),
            (Integer, Pointer) => Some(Fault::PointerFromInteger),
            (Pointer, Integer) => Some(Fault::IntegerFromPointer),
            (Vector, Vector) if self.are_laxly_alike(from, to) => None,
            (Vector, Vector) if self.is_mask(value) && types.size(from) == types.size(to) => None,
            _ => (!types.compatible_unqualified(from, to)).then_some(Fault::Incompatible),
        }
    }

    fn pointer_fault(&self, from: Type, to: Type) -> Option<Fault> {
        let types = &self.unit.types;
        let unsigned = |ty| types.int_kind(ty).map(IntKind::to_unsigned);
        let lost = from.qualifiers().without(to.qualifiers() | Qualifiers::ATOMIC);
        // Until C23, only the elements of an array are qualified.
        let is_array = types.class(from) == Class::Array && types.is_void(to);
        let lost =
            if is_array && self.standard() < Standard::C23 { Qualifiers::NONE } else { lost };
        let matches =
            types.is_void(from) || types.is_void(to) || types.compatible_targets(from, to);
        let differ_in_sign = unsigned(from).is_some() && unsigned(from) == unsigned(to);
        if from.address_space() != to.address_space() {
            Some(Fault::Incompatible)
        } else if !matches && (!differ_in_sign || from.is_atomic() != to.is_atomic()) {
            Some(Fault::IncompatiblePointer)
        } else if !lost.is_empty() {
            Some(Fault::Discards(lost))
        } else {
            (!matches).then_some(Fault::PointerSign)
        }
    }

    /// The member of a `transparent_union` that an argument is for.
    fn transparent_member(&self, value: ExprId, union: Type) -> Option<FieldId> {
        let types = &self.unit.types;
        let mut members = types.record(union).filter(|record| record.is_transparent)?.fields();
        members.find(|&id| match types.class(types[id].ty) {
            Class::Pointer => matches!(
                self.conversion_fault(value, types[id].ty),
                None | Some(Fault::Discards(_))
            ),
            _ => types.compatible_unqualified(types[id].ty, self.ty(value)),
        })
    }

    /// A constant may change its sign unremarked, but not lose other bits.
    #[inline]
    fn warn_of_changed_constant(&mut self, value: ExprId, to: Type, width: Option<u8>) {
        let types = &self.unit.types;
        if let ExprKind::Float(id) = self.unit[value].kind
            && types.decimal_kind(self.ty(value)).is_none()
            && let Some(kind) =
                types.int_kind(to).filter(|&it| it != IntKind::Bool && self.unevaluated == 0)
            && self.unit[id]
                .to_int(kind.bits(), kind.is_signed())
                .status
                .intersects(Status::INVALID)
            && !self.unit[id].is_nan()
        {
            let (from, to) = (self.quote(self.ty(value)), self.quote(to.bare()));
            return warning!(
                self,
                Overflow,
                self.span(value),
                "overflow in conversion from {from} to {to} changes value"
            );
        }
        let (Some(before), Some(kind)) = (self.unit.int_value(value), types.int_kind(to)) else {
            return;
        };
        if kind == IntKind::Bool || kind.size() == 16 || self.unevaluated > 0 {
            return;
        }
        let whole = types.bit_int(to).map_or(kind.bits(), |it| it.width);
        let bits = width.map_or(whole, |width| width.max(1).into());
        if before >> bits != 0 && before >> (bits - 1) != -1 && self.class(value) == Class::Integer
        {
            let kept = before << (128 - bits);
            let after =
                if kind.is_signed() { kept >> (128 - bits) } else { before & ((1 << bits) - 1) };
            let span = self.span(value);
            let what = match (types.is_signed(self.ty(value)), kind.is_signed()) {
                (_, true) => "overflow in conversion",
                (true, false) => "unsigned conversion",
                (false, false) => "conversion",
            };
            let (from, to) = (self.quote(self.ty(value)), self.quote_bits(to, width));
            warning!(
                self,
                Overflow,
                span,
                "{what} from {from} to {to} changes value from '{before}' to '{after}'"
            );
        }
    }

    #[cold]
    fn complain(&mut self, fault: Fault, purpose: Purpose, value: ExprId, to: Type, span: Span) {
        let (from, to) = (self.value_type(value), self.unit.types.unqualified(to));
        let is_array =
            self.unit.types.pointee(from).is_some_and(|it| self.class_of(it) == Class::Array);
        let (from, to) = (self.quote(from), self.quote(to));
        let argument = match purpose {
            Purpose::Argument(number, Some(name)) => {
                format!("argument {number} of '{}'", self.name(name))
            }
            Purpose::Argument(number, None) => format!("argument {number} of the call"),
            _ => String::new(),
        };
        let message = describe(fault, purpose, &argument, &from, &to);
        let diagnostics = &mut self.pp.diagnostics;
        match fault {
            Fault::Incompatible => diagnostics.error(span, message),
            Fault::IncompatiblePointer => {
                diagnostics.pedwarn(Warning::IncompatiblePointerTypes, span, message)
            }
            Fault::PointerSign => diagnostics.pedwarn(Warning::PointerSign, span, message),
            Fault::Discards(_) if is_array => {
                diagnostics.warning(Warning::DiscardedArrayQualifiers, span, message)
            }
            Fault::ExposesLiteral => diagnostics.warning(Warning::WriteStrings, span, message),
            Fault::Discards(_) => diagnostics.pedwarn(Warning::DiscardedQualifiers, span, message),
            _ => diagnostics.pedwarn(Warning::IntConversion, span, message),
        }
        if !argument.is_empty() {
            self.note(span, format!("expected {to} but argument is of type {from}"));
        }
    }
}

fn describe(fault: Fault, purpose: Purpose, argument: &str, from: &str, to: &str) -> String {
    use {Fault::*, Purpose::*};
    let (act, act_with_types) = match purpose {
        Assignment => ("assignment".into(), format!("assignment to {to} from {from}")),
        Initialization => ("initialization".into(), format!("initialization of {to} from {from}")),
        Return => {
            ("return".into(), format!("returning {from} from a function with return type {to}"))
        }
        Argument(..) => (format!("passing {argument}"), format!("passing {argument}")),
    };
    match (fault, purpose) {
        (Incompatible, Assignment) => {
            format!("incompatible types when assigning to type {to} from type {from}")
        }
        (Incompatible, Initialization) => {
            format!("incompatible types when initializing type {to} using type {from}")
        }
        (Incompatible, Return) => {
            format!("incompatible types when returning type {from} but {to} was expected")
        }
        (Incompatible, Argument(..)) => format!("incompatible type for {argument}"),
        (IncompatiblePointer, Assignment) => {
            format!("{act} to {to} from incompatible pointer type {from}")
        }
        (IncompatiblePointer, Initialization) => {
            format!("{act} of {to} from incompatible pointer type {from}")
        }
        (IncompatiblePointer, Return) => {
            format!("returning {from} from a function with incompatible return type {to}")
        }
        (IncompatiblePointer, Argument(..)) => format!("{act} from incompatible pointer type"),
        (PointerSign, _) => format!("pointer targets in {act_with_types} differ in signedness"),
        (PointerFromInteger, _) => {
            format!("{act_with_types} makes pointer from integer without a cast")
        }
        (IntegerFromPointer, _) => {
            format!("{act_with_types} makes integer from pointer without a cast")
        }
        (ExposesLiteral, _) => describe(Discards(Qualifiers::CONST), purpose, argument, from, to),
        (Discards(lost), _) => {
            let lost = lost.words().collect::<Vec<_>>().join(" ");
            format!("{act} discards '{lost}' qualifier from pointer target type")
        }
    }
}
