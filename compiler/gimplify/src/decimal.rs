//! The decimal floating types. GIMPLE holds their bits in the binary float of the same size, and only
//! copies those or changes their sign. libgcc does the rest, always in `_Decimal128`: that has over twice
//! the digits of the others, so rounding its result again gives what rounding once would.

use gimlet_base::Runtime::{self, *};
use gimlet_gimple::{BinaryOp, Comparison, Ty, ValueId};
use gimlet_tree::DecimalKind::{self, *};
use gimlet_tree::{self as tree, CompareOp, FloatKind, IntKind, Type};

use crate::gimplifier::Gimplifier;

const QUAD: Type = Type::float(FloatKind::Float128);

fn carrier(kind: DecimalKind) -> Type {
    [Type::FLOAT, Type::DOUBLE, QUAD][kind as usize]
}

impl Gimplifier<'_> {
    #[inline]
    pub fn is_decimal(&self, ty: Type) -> bool {
        self.types.decimal_kind(ty).is_some()
    }

    fn through(&mut self, function: Runtime, value: ValueId, result: Type) -> ValueId {
        self.runtime_call(function, &[value], result).scalar()
    }

    fn widen_decimal(&mut self, value: ValueId, from: DecimalKind) -> ValueId {
        match from {
            Decimal32 => self.through(__bid_extendsdtd2, value, QUAD),
            Decimal64 => self.through(__bid_extendddtd2, value, QUAD),
            Decimal128 => value,
        }
    }

    fn narrow_decimal(&mut self, value: ValueId, to: DecimalKind) -> ValueId {
        match to {
            Decimal32 => self.through(__bid_trunctdsd2, value, carrier(to)),
            Decimal64 => self.through(__bid_trunctddd2, value, carrier(to)),
            Decimal128 => value,
        }
    }

    pub fn decimal_binary(
        &mut self,
        op: tree::BinaryOp,
        kind: DecimalKind,
        operands: [ValueId; 2],
    ) -> ValueId {
        let function = match op {
            tree::BinaryOp::Add => __bid_addtd3,
            tree::BinaryOp::Subtract => __bid_subtd3,
            tree::BinaryOp::Multiply => __bid_multd3,
            _ => __bid_divtd3,
        };
        let operands = operands.map(|it| self.widen_decimal(it, kind));
        let result = self.runtime_call(function, &operands, QUAD).scalar();
        self.narrow_decimal(result, kind)
    }

    /// Gives an `int`.
    pub fn decimal_compare(
        &mut self,
        op: CompareOp,
        kind: DecimalKind,
        operands: [ValueId; 2],
    ) -> ValueId {
        let [a, b] = operands.map(|it| self.widen_decimal(it, kind));
        let (function, operands, with_zero) = match op {
            CompareOp::Equal => (__bid_eqtd2, [a, b], Comparison::Eq),
            CompareOp::NotEqual => (__bid_eqtd2, [a, b], Comparison::Ne),
            CompareOp::Less => (__bid_lttd2, [a, b], Comparison::Lt),
            CompareOp::Greater => (__bid_lttd2, [b, a], Comparison::Lt),
            CompareOp::LessEqual => (__bid_letd2, [a, b], Comparison::Le),
            CompareOp::GreaterEqual => (__bid_letd2, [b, a], Comparison::Le),
            CompareOp::Unordered => (__bid_unordtd2, [a, b], Comparison::Ne),
            CompareOp::LessGreater => {
                let [less, greater] = [[a, b], [b, a]]
                    .map(|it| self.decimal_compare(CompareOp::Less, Decimal128, it));
                return self.emit().binary(BinaryOp::Or, less, greater);
            }
        };
        let (order, zero) =
            (self.runtime_call(function, &operands, Type::LONG).scalar(), self.long(0));
        self.emit().compare(with_zero, order, zero, Ty::I32)
    }

    /// Between two real types, of which one or both are decimal.
    pub fn convert_decimal(&mut self, value: ValueId, from: Type, to: Type) -> ValueId {
        let wide = match (self.types.decimal_kind(from), self.types.decimal_kind(to)) {
            (source, target) if source == target => return value,
            (Some(kind), _) => self.widen_decimal(value, kind),
            (_, Some(kind)) if self.types.float_kind(from).is_some() => {
                let exact = self.convert_scalar(value, from, QUAD);
                let function = [__bid_trunctfsd, __bid_trunctfdd, __bid_extendtftd][kind as usize];
                return self.through(function, exact, carrier(kind));
            }
            _ => {
                let long = self.convert_scalar(value, from, Type::LONG);
                self.through(
                    if self.types.is_signed(from) { __bid_floatditd } else { __bid_floatunsditd },
                    long,
                    QUAD,
                )
            }
        };
        if let Some(kind) = self.types.decimal_kind(to) {
            return self.narrow_decimal(wide, kind);
        }
        let (function, result) = match self.scalar_type(to) {
            _ if self.types.int_kind(to) == Some(IntKind::Bool) => {
                let zero = self.zero_like(wide);
                let is_nonzero =
                    self.decimal_compare(CompareOp::NotEqual, Decimal128, [wide, zero]);
                return self.convert_scalar(is_nonzero, Type::INT, to);
            }
            Ty::F32 => (__bid_trunctdsf, to),
            Ty::F64 => (__bid_trunctddf, to),
            Ty::F80 => (__bid_trunctdxf, to),
            Ty::F128 => (__bid_trunctdtf, to),
            _ if self.types.is_signed(to) => (__bid_fixtddi, Type::LONG),
            _ => (__bid_fixunstddi, Type::SIZE),
        };
        let value = self.through(function, wide, result);
        self.convert_scalar(value, result, to)
    }
}
