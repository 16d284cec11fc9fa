//! The value of an expression that must be constant.
//!
//! Building the tree has already folded what has literal operands. What is left for here involves addresses,
//! complex numbers, vectors, or reading a constant object, which gcc allows in static initializers.

use gimlet_base::options::FloatEnvironment;
use gimlet_base::symbol::SymbolKind;

use super::scalar::{AT_TRANSLATION, Scalar};
use crate::builtin::builtin_value;
use crate::prelude::*;

/// The parts of a complex number, or the lanes of a vector.
pub(super) type Components = SmallVec<[Scalar; 2]>;

#[derive(Clone, Copy)]
pub(super) struct Evaluator<'a, 'pp, 'source> {
    pub checker: &'a Checker<'pp, 'source>,
    pub unit: &'a Unit,
    /// Any `const` object may be read, not only a `constexpr` one.
    pub reads_const: bool,
    /// What the expression's code could observe, if it has code.
    pub environment: FloatEnvironment,
}

impl<'pp, 'source> Checker<'pp, 'source> {
    pub(super) fn evaluator(&self, reads_const: bool) -> Evaluator<'_, 'pp, 'source> {
        Evaluator { checker: self, unit: &self.unit, reads_const, environment: AT_TRANSLATION }
    }

    /// For an expression that is to run, and need not be constant.
    pub(super) fn optional_evaluator(&self) -> Evaluator<'_, 'pp, 'source> {
        Evaluator { environment: self.float_environment(), ..self.evaluator(false) }
    }

    /// What the code that is being parsed may observe of floating point.
    pub fn float_environment(&self) -> FloatEnvironment {
        let Some(function) = self.body.function else { return AT_TRANSLATION };
        let own = &self.symbols[self.unit[function].symbol].attributes.options;
        own.as_ref().map_or(self.pp.options.float_environment, |own| own.float_environment)
    }

    /// The value of an integer expression, where one is required.
    #[inline]
    pub fn fold_integer(&self, expr: ExprId) -> Option<i128> {
        if self.class(expr) != Class::Integer {
            return None;
        }
        self.unit.int_value(expr).or_else(|| self.evaluator(false).integer(expr))
    }

    /// The value of an integer expression that reads only `const` objects.
    pub fn known_integer(&self, expr: ExprId) -> Option<i128> {
        self.evaluator(true).integer(expr)
    }

    /// Like `known_integer`, for any scalar.
    pub fn known_scalar(&self, expr: ExprId) -> Option<Scalar> {
        self.evaluator(true).scalar(expr)
    }

    /// The value of a scalar that needs no object but `constexpr` ones.
    pub fn fold_scalar(&self, expr: ExprId) -> Option<Scalar> {
        self.evaluator(false).scalar(expr)
    }
}

impl Evaluator<'_, '_, '_> {
    pub fn integer(self, expr: ExprId) -> Option<i128> {
        if let Scalar::Int(value) = self.scalar(expr)? { Some(value) } else { None }
    }

    pub fn scalar(self, id: ExprId) -> Option<Scalar> {
        use ExprKind::*;
        let (Expr { kind, ty, .. }, types) = (self.unit[id], &self.unit.types);
        let truth = |holds: bool| Scalar::Int(holds.into());
        match kind {
            _ if types.long_int(ty).is_some() => {
                self.exact_integer(id)?.try_into().ok().map(Scalar::Int)
            }
            Int(_) | WideInt(_) | Float(_) => self.checker.literal(id),
            Local(decl) if self.reads_const => self.scalar(*self.checker.const_locals.get(&decl)?),
            Global(..) | Deref(_) | Index(..) | Member(..) | CompoundLiteral(..) | BitCast(_) => {
                self.load(id)
            }
            Real(operand) => self.components(operand).map(|parts| parts[0]),
            Imaginary(operand) => self.components(operand).map(|parts| parts[1]),
            Lane(vector, index) => {
                self.components(vector)?.get(usize::try_from(self.integer(index)?).ok()?).copied()
            }
            AddressOf(lvalue) | Decay(lvalue) => self.address(lvalue),
            LabelAddress(label) => {
                Some(Scalar::Address { symbol: self.unit[label].symbol?, offset: 0, minus: None })
            }
            Convert(operand) => self.conversion(operand, ty),
            Unary(op, operand) => types.operate_unary(op, ty, self.scalar(operand)?),
            Binary(op, a, b) => {
                let (a, b) = (self.scalar(a)?, self.scalar(b)?);
                self.linkable(self.operate(op, ty, a, b).or_else(|| unchanged_address(op, a, b))?)
            }
            Compare(op, a, b) => self.comparison(op, a, b).map(truth),
            PointerOffset(op, pointer, index) => self.offset(op, pointer, index),
            PointerDifference(a, b) => {
                let bytes = self.linkable(types.operate(
                    BinaryOp::Subtract,
                    ty,
                    self.scalar(a)?,
                    self.scalar(b)?,
                )?)?;
                match self.stride(a)? {
                    1 => Some(bytes),
                    stride => types.operate(BinaryOp::Divide, ty, bytes, Scalar::Int(stride)),
                }
            }
            And(a, b) => Some(truth(self.integer(a)? != 0 && self.integer(b)? != 0)),
            Or(a, b) => Some(truth(self.integer(a)? != 0 || self.integer(b)? != 0)),
            Conditional(..) => self.scalar(self.chosen_arm(id)?),
            Builtin(crate::Builtin::IsConstant, arguments) => {
                Some(truth(self.integer(self.unit[arguments][0]).is_some()))
            }
            Builtin(crate::Builtin::Expect, arguments) => self.scalar(self.unit[arguments][0]),
            Builtin(builtin, arguments) => {
                let (&first, rest) = self.unit[arguments].split_first()?;
                let (kind, value) = (types.int_kind(self.unit[first].ty), self.scalar(first)?);
                let second = rest.first().and_then(|&it| self.scalar(it));
                types.convert(builtin_value(builtin, value, second, kind)?, ty, ty)
            }
            Call(callee, arguments) => self.call(callee, &self.unit[arguments], ty).map(|it| it[0]),
            _ => None,
        }
    }

    pub fn operate(self, op: BinaryOp, ty: Type, a: Scalar, b: Scalar) -> Option<Scalar> {
        self.unit.types.operate_in(self.environment, op, ty, a, b)
    }

    pub fn chosen_arm(self, id: ExprId) -> Option<ExprId> {
        let ExprKind::Conditional(condition, then, otherwise) = self.unit[id].kind else {
            return None;
        };
        Some(if self.integer(condition)? != 0 { then } else { otherwise })
    }

    /// Only two labels have a constant distance.
    fn linkable(self, value: Scalar) -> Option<Scalar> {
        let Scalar::Address { symbol, minus: Some(minus), .. } = value else { return Some(value) };
        let (a, b) = (self.checker.symbols[symbol].kind, self.checker.symbols[minus].kind);
        (a == b && matches!(a, SymbolKind::Label { .. })).then_some(value)
    }

    fn is_never_null(self, value: Scalar) -> bool {
        let is_weak = |decl: DeclId| self.unit[decl].flags.has(DeclFlags::WEAK);
        let Scalar::Address { symbol, minus: None, .. } = value else { return false };
        let symbol = &self.checker.symbols[symbol];
        let may_lie_at_zero = self.checker.pp.options.keep_null_checks && !symbol.is_defined();
        !symbol.decl.is_some_and(is_weak) && !may_lie_at_zero
    }

    fn conversion(self, operand: ExprId, to: Type) -> Option<Scalar> {
        let (types, from) = (&self.unit.types, self.unit[operand].ty);
        if types.long_int(from).is_some() {
            return self.shortened(operand, to);
        } else if types.class(from) == Class::Complex {
            let (parts, from) = (self.components(operand)?, types.element(from)?);
            let [real, imaginary] =
                [parts[0], parts[1]].map(|part| types.convert_in(self.environment, part, from, to));
            return if types.is_bool(to) {
                types.operate(BinaryOp::BitOr, to, real?, imaginary?)
            } else {
                real
            };
        }
        let value = self.scalar(operand)?;
        if types.is_bool(to) && self.is_never_null(value) {
            Some(Scalar::Int(1))
        } else {
            types.convert_in(self.environment, value, from, to)
        }
    }

    pub fn comparison(self, op: CompareOp, a: ExprId, b: ExprId) -> Option<bool> {
        let (types, ty) = (&self.unit.types, self.unit[a].ty);
        if types.long_int(ty).is_some() {
            return Some(op.holds(Some(self.exact_integer(a)?.cmp(&self.exact_integer(b)?))));
        } else if let Some(part) = types.element(ty) {
            let (a, b) = (self.components(a)?, self.components(b)?);
            let is_equal = |index: usize| types.compare(CompareOp::Equal, part, a[index], b[index]);
            return Some((is_equal(0)? && is_equal(1)?) == (op == CompareOp::Equal));
        }
        match (self.scalar(a)?, self.scalar(b)?, op) {
            (address, Scalar::Int(0), CompareOp::Equal | CompareOp::NotEqual)
            | (Scalar::Int(0), address, CompareOp::Equal | CompareOp::NotEqual)
                if self.is_never_null(address) =>
            {
                Some(op == CompareOp::NotEqual)
            }
            (
                a @ Scalar::Address { symbol: x, offset: 0, .. },
                b @ Scalar::Address { symbol: y, offset: 0, .. },
                CompareOp::Equal | CompareOp::NotEqual,
            ) if x != y && self.is_never_null(a) && self.is_never_null(b) => {
                Some(op == CompareOp::NotEqual)
            }
            (a, b, _) => types.compare(op, ty, a, b),
        }
    }

    fn stride(self, pointer: ExprId) -> Option<i128> {
        let types = &self.unit.types;
        types.fixed_size(types.pointee(self.unit[pointer].ty)?).map(i128::from)
    }

    fn offset(self, op: BinaryOp, pointer: ExprId, index: ExprId) -> Option<Scalar> {
        let base = self.scalar(pointer)?;
        let bytes = match (self.scalar(index)?, self.stride(pointer)?) {
            (Scalar::Int(index), stride) => Scalar::Int(index.wrapping_mul(stride)),
            (address, 1) => address,
            _ => return None,
        };
        self.unit.types.operate(op, Type::SIZE, base, bytes)
    }

    pub fn address(self, lvalue: ExprId) -> Option<Scalar> {
        let types = &self.unit.types;
        let past = |base: ExprId, bytes: u64| {
            types.operate(BinaryOp::Add, Type::SIZE, self.address(base)?, Scalar::Int(bytes.into()))
        };
        let size = || types.fixed_size(self.unit[lvalue].ty);
        match self.unit[lvalue].kind {
            ExprKind::Global(_, Some(decl)) if self.needs_trampoline(decl) => None,
            ExprKind::Global(symbol, _) | ExprKind::String(symbol)
                if !self.checker.symbols[symbol].thread_local =>
            {
                Some(Scalar::Address { symbol, offset: 0, minus: None })
            }
            ExprKind::Deref(pointer) => self.scalar(pointer),
            ExprKind::Index(pointer, index) => self.offset(BinaryOp::Add, pointer, index),
            ExprKind::Member(record, field) if self.unit[field].variable_offset.is_none() => {
                past(record, self.unit[field].offset)
            }
            ExprKind::Real(complex) => self.address(complex),
            ExprKind::Imaginary(complex) => past(complex, size()?),
            ExprKind::Lane(vector, index) => {
                past(vector, (self.integer(index)? as u64).wrapping_mul(size()?))
            }
            _ => None,
        }
    }

    fn needs_trampoline(self, decl: DeclId) -> bool {
        let is_chained = |it: &Function| it.decl == decl && it.needs_static_chain;
        self.unit[decl].flags.has(DeclFlags::NESTED) && self.unit.functions.iter().any(is_chained)
    }

    /// The value of a complex number or a vector.
    pub fn components(self, id: ExprId) -> Option<Components> {
        use ExprKind::*;
        let (Expr { kind, ty, .. }, types) = (self.unit[id], &self.unit.types);
        let Some(part) = types.element(ty) else {
            // A real operand of a complex operator.
            return Some([self.scalar(id)?, types.convert(Scalar::Int(0), Type::INT, ty)?].into());
        };
        match kind {
            Complex(real, imaginary) => Some([self.scalar(real)?, self.scalar(imaginary)?].into()),
            Splat(value) => {
                Some(Components::from_elem(self.scalar(value)?, types.lanes(ty)? as usize))
            }
            Convert(operand) => {
                let from = types.element(self.unit[operand].ty).unwrap_or(self.unit[operand].ty);
                self.components(operand)?
                    .into_iter()
                    .map(|value| types.convert_in(self.environment, value, from, part))
                    .collect()
            }
            Unary(UnaryOp::Conjugate, operand) => {
                let parts = self.components(operand)?;
                Some([parts[0], types.operate_unary(UnaryOp::Negate, part, parts[1])?].into())
            }
            Unary(op, operand) => self
                .components(operand)?
                .into_iter()
                .map(|value| types.operate_unary(op, part, value))
                .collect(),
            Binary(op, a, b) if types.class(ty) == Class::Complex => {
                self.complex_operation(op, part, a, b)
            }
            Binary(op, a, b) => {
                self.lanes(a, b)?.map(|(a, b)| self.operate(op, part, a, b)).collect()
            }
            Compare(op, a, b) => {
                let lane = types.element(self.unit[a].ty)?;
                self.lanes(a, b)?
                    .map(|(a, b)| Some(Scalar::Int(-i128::from(types.compare(op, lane, a, b)?))))
                    .collect()
            }
            Conditional(..) => self.components(self.chosen_arm(id)?),
            Call(callee, arguments) => self.call(callee, &self.unit[arguments], ty),
            Global(..) | Deref(_) | Index(..) | Member(..) | CompoundLiteral(..) | BitCast(_) => {
                self.load_components(id)
            }
            _ => None,
        }
    }

    fn lanes(self, a: ExprId, b: ExprId) -> Option<impl Iterator<Item = (Scalar, Scalar)>> {
        Some(self.components(a)?.into_iter().zip(self.components(b)?))
    }
}

/// The address that an operator leaves as it is: `(long) &x | TAG`, where the tag is 0.
fn unchanged_address(op: BinaryOp, a: Scalar, b: Scalar) -> Option<Scalar> {
    use BinaryOp::*;
    let (address, number) = match (a, b, op) {
        (Scalar::Address { .. }, Scalar::Int(number), _) => (a, number),
        (Scalar::Int(number), Scalar::Address { .. }, Multiply | BitAnd | BitOr | BitXor) => {
            (b, number)
        }
        _ => return None,
    };
    let is_neutral = match op {
        BitOr | BitXor | ShiftLeft | ShiftRight => number == 0,
        Multiply | Divide => number == 1,
        BitAnd => number as i64 == -1,
        Add | Subtract | Remainder => false,
    };
    is_neutral.then_some(address)
}
