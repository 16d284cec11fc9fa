//! Constant folding, for every operator and type.

use gimlet_base::Float;
use gimlet_gimple::{BinaryOp, Function, Op, Ty, UnaryOp, Value, ValueId};
use smallvec::SmallVec;

use super::{Expr, Rewrite, Simplifier};
use crate::analysis::facts::Test;
use crate::bytes::{bits_of, constant_of_bits};

impl Simplifier<'_, '_> {
    /// Folds an operator whose operands are all constant, or moves a lone constant to the right.
    pub(super) fn fold(&mut self, expr: &Expr) -> Option<Rewrite> {
        let function = &mut *self.function;
        if expr.operands().iter().all(|&it| function.is_name(it)) {
            return None;
        }
        // An undefined operand may be any value, and zero folds best.
        if let Some(index) =
            expr.operands().iter().position(|&it| *function.value(it) == Value::Undefined)
        {
            let mut defined = *expr;
            defined.operands[index] = function.zero(function.ty(expr.operands[index]));
            return Some(defined.into());
        }
        match (expr.op, expr.operands()) {
            (Op::Unary(op), &[a]) => unary(function, op, a, expr.ty).map(Into::into),
            (Op::ExtractLane(lane), &[a]) => Some(lane_of(function, a, lane.into())?.into()),
            (Op::Binary(op), &[a, b]) => binary(function, op, a, b).map(Into::into).or_else(|| {
                let swapped =
                    Expr { operands: [b, a, expr.operands[2], expr.operands[3]], ..*expr };
                (op.is_commutative() && self.belongs_right(a, b)).then(|| swapped.into())
            }),
            _ => None,
        }
    }

    pub(super) fn fold_test(&self, Test { comparison, a, b }: Test) -> Option<bool> {
        let function = &*self.function;
        match (*function.value(a), *function.value(b)) {
            (Value::Int(a), Value::Int(b)) => Some(comparison.evaluate(a, b)),
            (_, Value::Float(_)) => {
                let b = function.as_float(b)?;
                let order = if b.is_nan() { None } else { function.as_float(a)?.compare(b) };
                Some(comparison.holds(order))
            }
            _ if function.ty(a) == Ty::POINTER => self.compare_addresses(comparison, a, b),
            _ => None,
        }
    }

    /// The vector of these lanes, if all are constant.
    pub fn fold_lanes(&mut self, lanes: &[ValueId], ty: Ty) -> Option<ValueId> {
        vector_of(self.function, lanes, ty)
    }
}

fn unary(function: &mut Function, op: UnaryOp, a: ValueId, to: Ty) -> Option<ValueId> {
    use UnaryOp::*;
    let (from, bits) = (function.ty(a), bits_of(function, a)?);
    let result = match (op, function.as_float(a)) {
        (Bitcast, _) => return Some(constant_of_bits(function, to, bits)),
        (Splat, _) => return vector_of(function, &[a; 16][..to.lanes() as usize], to),
        _ if from.is_vector() => {
            return by_lanes(function, to, |function, lane| {
                let a = lane_of(function, a, lane)?;
                unary(function, op, a, to.lane())
            });
        }
        (SignedToFloat, _) => Float::from_int(to.format()?, function.as_int(a)?, true),
        (UnsignedToFloat, _) => Float::from_int(to.format()?, bits as i128, false),
        (FloatToSigned | FloatToUnsigned, Some(a)) => {
            let (Ok(nearest) | Err(nearest)) = a.to_int(to.bits(), op == FloatToSigned);
            return Some(function.int(to, nearest));
        }
        (Neg, Some(a)) => -a,
        (Abs, Some(a)) => a.abs(),
        (FloatResize, Some(a)) => a.convert(to.format()?),
        (Sqrt, Some(a)) if !a.is_negative() && !a.is_nan() => match to {
            Ty::F32 => Float { bits: f32::from_bits(bits as u32).sqrt().to_bits().into(), ..a },
            _ => Float { bits: f64::from_bits(bits as u64).sqrt().to_bits().into(), ..a },
        },
        _ => return Some(function.int(to, op.evaluate(from, to, function.as_int(a)?)?)),
    };
    Some(function.float(result))
}

fn binary(function: &mut Function, op: BinaryOp, a: ValueId, b: ValueId) -> Option<ValueId> {
    use BinaryOp::*;
    let ty = function.ty(a);
    match (*function.value(a), *function.value(b), op) {
        (Value::Int(x), Value::Int(y), And | Or | Xor) => {
            Some(function.int(ty, ty.signed(op.evaluate(Ty::I128, x, y)?)))
        }
        // The machine clears or fills the lanes for a larger count, and the intrinsics rely on that.
        (_, Value::Int(count), _)
            if ty.is_vector() && op.is_shift() && count as u32 >= ty.lane().bits() =>
        {
            None
        }
        (Value::Int(_), Value::Int(_), _) if ty.is_vector() => {
            by_lanes(function, ty, |function, lane| {
                let (x, y) = (
                    lane_of(function, a, lane)?,
                    if op.is_shift() { b } else { lane_of(function, b, lane)? },
                );
                binary(function, op, x, y)
            })
        }
        (Value::Int(x), Value::Int(y), _) => Some(function.int(ty, op.evaluate(ty, x, y)?)),
        (Value::Float(_), Value::Float(_), _) => {
            let (x, y) = (function.as_float(a)?, function.as_float(b)?);
            let result = match op {
                Add => x + y,
                Sub => x - y,
                Mul => x * y,
                FloatDiv if !y.is_zero() => x / y,
                _ => return None,
            };
            // Which NaN an invalid operation gives is the machine's choice.
            (!result.is_nan() || x.is_nan() || y.is_nan()).then(|| function.float(result))
        }
        (_, Value::Int(offset), Add | PointerPlus) => function.offset_constant(a, offset as i64),
        (Value::Slot(x, at), Value::Slot(y, from), Sub) if x == y => {
            Some(function.int(ty, at.wrapping_sub(from).into()))
        }
        (Value::Symbol(x, at), Value::Symbol(y, from), Sub) if x == y => {
            Some(function.int(ty, at.wrapping_sub(from).into()))
        }
        _ => None,
    }
}

fn lane_of(function: &mut Function, vector: ValueId, index: u32) -> Option<ValueId> {
    let (lane, bits) = (function.ty(vector).lane(), bits_of(function, vector)?);
    Some(constant_of_bits(function, lane, bits >> (index * lane.bits())))
}

fn vector_of(function: &mut Function, lanes: &[ValueId], ty: Ty) -> Option<ValueId> {
    let bits = lanes
        .iter()
        .rev()
        .try_fold(0, |high, &it| Some(high << ty.lane().bits() | bits_of(function, it)?))?;
    Some(constant_of_bits(function, ty, bits))
}

fn by_lanes(
    function: &mut Function,
    ty: Ty,
    lane: impl Fn(&mut Function, u32) -> Option<ValueId>,
) -> Option<ValueId> {
    let lanes: SmallVec<[_; 16]> =
        (0..ty.lanes() as u32).map(|index| lane(function, index)).collect::<Option<_>>()?;
    vector_of(function, &lanes, ty)
}
