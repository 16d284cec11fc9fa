//! Turns a bind's expression into steps on 64-bit integers.
//!
//! The bits of a value above its type are undefined, so an operator that reads them extends first.

use gimlet_gimple::{self as gimple, BinaryOp, Comparison, Ty, UnaryOp};
use gimlet_x86::DebugOp::{self, Apply, Extend, Int};
use gimlet_x86::{Anchor, Code, DebugExpr, Mem, Operand, Reg, RegSet, Reloc, Segment, Whereabouts};
use smallvec::SmallVec;

use super::just;
use crate::{Bind, Frame, Function};

/// Some operators repeat an operand, so lengths can double at each step.
const LONGEST: usize = 96;

/// The address of a slot or a symbol.
pub fn address(frame: &Frame, mem: &Mem) -> Option<DebugExpr> {
    let offset = i64::from(mem.disp);
    match (mem.base?, mem.anchor) {
        _ if mem.index.is_some() || mem.segment != Segment::None => None,
        (Reg::RIP, Anchor::Symbol(symbol, Reloc::Direct)) => {
            Some(plus(just(DebugOp::Address(symbol)), offset))
        }
        (base, Anchor::None) if frame.pointers().contains(base) => {
            Some(just(match frame.offset_from_cfa(base) {
                Some(start) => DebugOp::Frame(i64::from(start) + offset),
                None => DebugOp::Reg(base, offset),
            }))
        }
        _ => None,
    }
}

/// The `size` bytes that are at these whereabouts, which are not an SSE register.
pub fn contents(whereabouts: Whereabouts, size: u32) -> DebugExpr {
    match whereabouts {
        Whereabouts::Register(reg) => just(DebugOp::Reg(reg, 0)),
        Whereabouts::Memory(address) => then(address, DebugOp::Load(size as u8)),
        Whereabouts::Value(value) => value,
    }
}

pub fn plus(mut value: DebugExpr, addend: i64) -> DebugExpr {
    match &mut value[..] {
        _ if addend == 0 => {}
        [DebugOp::Reg(_, offset) | DebugOp::Frame(offset) | Int(offset)] => {
            *offset = offset.wrapping_add(addend);
        }
        _ => value.extend([Int(addend), Apply(Code::Plus)]),
    }
    value
}

/// `None` if `find` has lost an operand, or DWARF lacks an operator.
pub fn compute(
    function: &Function,
    bind: &Bind,
    steps: &[gimple::DebugOp],
    find: impl Fn(&Operand) -> Option<Whereabouts>,
) -> Option<DebugExpr> {
    let mut stack = SmallVec::<[DebugExpr; 4]>::new();
    for &step in steps {
        let value = match step {
            gimple::DebugOp::Operand(index) => {
                let operand = &bind.operands[usize::from(index)];
                let size = operand.reg().map_or(8, |reg| function.mode_of(reg).size());
                match find(operand)? {
                    Whereabouts::Register(reg) if !RegSet::GENERAL.contains(reg) => return None,
                    whereabouts => contents(whereabouts, size.min(8)),
                }
            }
            gimple::DebugOp::Unary { op, from, .. } => unary(op, from, stack.pop()?)?,
            gimple::DebugOp::Binary(op, ty) => {
                let b = stack.pop()?;
                binary(op, ty, stack.pop()?, b)?
            }
            gimple::DebugOp::Compare(comparison, ty) => {
                let b = stack.pop()?;
                compare(comparison, ty, stack.pop()?, b)?
            }
        };
        stack.push(Some(value).filter(|it| it.len() <= LONGEST)?);
    }
    stack.pop()
}

fn unary(op: UnaryOp, ty: Ty, a: DebugExpr) -> Option<DebugExpr> {
    Some(match op {
        UnaryOp::Neg => then(a, Apply(Code::Neg)),
        UnaryOp::Not => then(a, Apply(Code::Not)),
        UnaryOp::Abs => then(extended(a, ty, true), Apply(Code::Abs)),
        UnaryOp::ZeroExtend => extended(a, ty, false),
        UnaryOp::SignExtend => extended(a, ty, true),
        UnaryOp::Truncate | UnaryOp::Bitcast => a,
        UnaryOp::ByteSwap => {
            let last = i64::from(ty.bits()) - 8;
            let byte = |from: i64| {
                let low = with(with(a.clone(), Code::Lshiftrt, from), Code::And, 0xff);
                with(low, Code::Ashift, last - from)
            };
            (0..=last).step_by(8).map(byte).reduce(|a, b| apply(a, Code::Ior, b))?
        }
        _ => return None,
    })
}

fn binary(op: BinaryOp, ty: Ty, a: DebugExpr, b: DebugExpr) -> Option<DebugExpr> {
    let (signed, unsigned) = (|it| extended(it, ty, true), |it| extended(it, ty, false));
    let count = |it| with(it, Code::And, i64::from(ty.bits()) - 1);
    let negated = |it| then(it, Apply(Code::Neg));
    let rotated = |a: DebugExpr, left, right| {
        let high = apply(a.clone(), Code::Ashift, count(left));
        apply(high, Code::Ior, apply(unsigned(a), Code::Lshiftrt, count(right)))
    };
    Some(match (op, &b[..]) {
        (BinaryOp::Add | BinaryOp::PointerPlus, &[Int(addend)]) => plus(a, addend),
        (BinaryOp::Add | BinaryOp::PointerPlus, _) => apply(a, Code::Plus, b),
        (BinaryOp::Sub, _) => apply(a, Code::Minus, b),
        (BinaryOp::Mul, _) => apply(a, Code::Mult, b),
        (BinaryOp::And, _) => apply(a, Code::And, b),
        (BinaryOp::Or, _) => apply(a, Code::Ior, b),
        (BinaryOp::Xor, _) => apply(a, Code::Xor, b),
        (BinaryOp::SignedDiv, _) => apply(signed(a), Code::Div, signed(b)),
        // DWARF divides only signed numbers, and takes the remainder only of unsigned ones.
        (BinaryOp::UnsignedDiv, _) if ty.bits() < 64 => apply(unsigned(a), Code::Div, unsigned(b)),
        (BinaryOp::UnsignedRem, _) => apply(unsigned(a), Code::Umod, unsigned(b)),
        (BinaryOp::SignedRem, _) => {
            let quotient = apply(signed(a.clone()), Code::Div, signed(b.clone()));
            apply(a, Code::Minus, apply(quotient, Code::Mult, b))
        }
        (BinaryOp::ShiftLeft, _) => apply(a, Code::Ashift, count(b)),
        (BinaryOp::LogicalShiftRight, _) => apply(unsigned(a), Code::Lshiftrt, count(b)),
        (BinaryOp::ArithmeticShiftRight, _) => apply(signed(a), Code::Ashiftrt, count(b)),
        (BinaryOp::RotateLeft, _) => rotated(a, b.clone(), negated(b)),
        (BinaryOp::RotateRight, _) => rotated(a, negated(b.clone()), b),
        _ => return None,
    })
}

fn compare(comparison: Comparison, ty: Ty, a: DebugExpr, b: DebugExpr) -> Option<DebugExpr> {
    use Comparison::*;
    let is_unsigned = matches!(comparison, Below | BelowEq | Above | AboveEq);
    // Flipping the sign bits turns the unsigned order into the signed one.
    let [a, b] = [a, b].map(|it| match (is_unsigned, ty) {
        (true, Ty::I64) => with(it, Code::Xor, i64::MIN),
        _ => extended(it, ty, !is_unsigned),
    });
    let holds = match comparison {
        Eq | Ne => apply(a, Code::Eq, b),
        Gt | Above | Le | BelowEq => apply(a, Code::Gt, b),
        Lt | Below | Ge | AboveEq => apply(b, Code::Gt, a),
        _ => return None,
    };
    let is_opposite = matches!(comparison, Ne | Le | BelowEq | Ge | AboveEq);
    Some(if is_opposite { with(holds, Code::Xor, 1) } else { holds })
}

fn extended(mut value: DebugExpr, ty: Ty, signed: bool) -> DebugExpr {
    match &mut value[..] {
        _ if ty.bits() >= 64 => {}
        [Int(bits)] if signed => *bits = ty.signed((*bits).into()) as i64,
        [Int(bits)] => *bits = ty.unsigned((*bits).into()) as i64,
        _ => value.push(Extend { bits: ty.bits() as u8, signed }),
    }
    value
}

fn then(mut value: DebugExpr, step: DebugOp) -> DebugExpr {
    value.push(step);
    value
}

fn apply(mut a: DebugExpr, code: Code, b: DebugExpr) -> DebugExpr {
    match (&a[..], code, &b[..]) {
        (&[Int(a)], Code::And, &[Int(b)]) => just(Int(a & b)),
        _ => {
            a.extend(b);
            then(a, Apply(code))
        }
    }
}

fn with(a: DebugExpr, code: Code, constant: i64) -> DebugExpr {
    apply(a, code, just(Int(constant)))
}
