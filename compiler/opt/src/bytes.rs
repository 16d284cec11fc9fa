//! Takes values apart and puts them together, as a store and a load of other sizes would.

use gimlet_gimple::{BinaryOp, Builder, Function, Op, Ty, Value, ValueId};
use smallvec::SmallVec;

pub fn int_like(ty: Ty) -> Ty {
    Ty::int_of_size(ty.size()).expect("every type has the size of an integer")
}

/// The constant of any type that has the low bits of `bits`.
pub fn constant_of_bits(function: &mut Function, ty: Ty, bits: u128) -> ValueId {
    match ty.format() {
        Some(format) => {
            function.constant(ty, Value::Float(bits & u128::MAX >> (128 - format.bits())))
        }
        None => function.int(ty, bits as i128),
    }
}

/// The bits of an integer, float or vector constant.
pub fn bits_of(function: &Function, constant: ValueId) -> Option<u128> {
    match *function.value(constant) {
        Value::Int(value) => Some(function.ty(constant).unsigned(value)),
        Value::Float(bits) => Some(bits),
        _ => None,
    }
}

/// The constant whose every byte is `byte`.
pub fn repeated(function: &mut Function, ty: Ty, byte: i128) -> ValueId {
    constant_of_bits(function, ty, u128::from_le_bytes([byte as u8; 16]))
}

/// The `ty` that begins `offset` bytes into `whole`. Neither type is `F80`, unless both are.
pub fn extract(builder: &mut Builder, whole: ValueId, offset: u64, ty: Ty) -> ValueId {
    let whole_ty = builder.function.ty(whole);
    if whole_ty.size() == ty.size() {
        return builder.bitcast(whole, ty);
    }
    if let Some(vector) = Ty::vector_of(ty)
        && whole_ty.is_vector()
        && offset.is_multiple_of(ty.size())
    {
        let lanes = builder.bitcast(whole, vector);
        return builder.value(Op::ExtractLane((offset / ty.size()) as u8), &[lanes], ty);
    }
    let bits = builder.bitcast(whole, int_like(whole_ty));
    let shifted = builder.binary_int(BinaryOp::LogicalShiftRight, bits, (offset * 8).into());
    let part = builder.resize(shifted, int_like(ty), false);
    builder.bitcast(part, ty)
}

/// The `ty` that consists of `parts`, lowest address first.
pub fn concatenate(builder: &mut Builder, parts: &[ValueId], ty: Ty) -> ValueId {
    let first = builder.function.ty(parts[0]);
    if parts.len() == 1 {
        return builder.bitcast(parts[0], ty);
    }
    if let Some(vector) = Ty::vector_of(first)
        && ty.is_vector()
        && parts.iter().all(|&part| builder.function.ty(part).size() == first.size())
    {
        let lanes: SmallVec<[_; 16]> = parts.iter().map(|&it| builder.bitcast(it, first)).collect();
        let whole = builder.value(Op::BuildVector, &lanes, vector);
        return builder.bitcast(whole, ty);
    }
    let (mut whole, mut position) = (builder.int(int_like(ty), 0), 0);
    for &part in parts {
        let part_ty = builder.function.ty(part);
        let bits = builder.bitcast(part, int_like(part_ty));
        let wide = builder.resize(bits, int_like(ty), false);
        let placed = builder.binary_int(BinaryOp::ShiftLeft, wide, position.into());
        whole = if position == 0 { placed } else { builder.binary(BinaryOp::Or, whole, placed) };
        position += part_ty.bits();
    }
    builder.bitcast(whole, ty)
}
