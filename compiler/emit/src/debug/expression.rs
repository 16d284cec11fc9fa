//! Locations and computations as DWARF expressions.

use gimlet_x86::{Code, DebugOp, Whereabouts};
use gimli::write::Expression;

use super::unit::Builder;
use super::{Referent, Stretch};
use crate::dwarf_writer::register;

impl Builder<'_> {
    /// `None` if it names a symbol that the object does not define.
    pub(super) fn location(&self, stretch: &Stretch, size: Option<u64>) -> Option<Expression> {
        let mut out = Expression::new();
        let mut described = 0;
        for (piece, whereabouts) in &stretch.places {
            let Some(piece) = piece else {
                return self.whereabouts(&mut out, whereabouts).map(|()| out);
            };
            if described < piece.offset {
                out.op_piece((piece.offset - described).into());
            }
            self.whereabouts(&mut out, whereabouts)?;
            out.op_piece(piece.size.into());
            described = piece.offset + piece.size;
        }
        if let Some(rest @ 1..) = size.and_then(|size| size.checked_sub(described.into())) {
            out.op_piece(rest);
        }
        Some(out)
    }

    fn whereabouts(&self, out: &mut Expression, whereabouts: &Whereabouts) -> Option<()> {
        match whereabouts {
            Whereabouts::Register(reg) => out.op_reg(register(*reg)),
            Whereabouts::Memory(address) => self.computation(out, address)?,
            Whereabouts::Value(value) => {
                self.computation(out, value)?;
                out.op(gimli::DW_OP_stack_value);
            }
        }
        Some(())
    }

    pub(super) fn computation(&self, out: &mut Expression, steps: &[DebugOp]) -> Option<()> {
        for &step in steps {
            match step {
                DebugOp::Int(value @ 0..) => out.op_constu(value as u64),
                DebugOp::Int(value) => out.op_consts(value),
                DebugOp::Reg(reg, offset) => out.op_breg(register(reg), offset),
                DebugOp::Frame(offset) => out.op_fbreg(offset),
                DebugOp::Address(symbol) if self.image.defines(symbol) => {
                    out.op_addr(Referent::Symbol(symbol).into())
                }
                DebugOp::Address(_) => return None,
                DebugOp::EntryValue(reg) => {
                    let mut place = Expression::new();
                    place.op_reg(register(reg));
                    out.op_entry_value(place);
                }
                DebugOp::Load(8) => out.op_deref(),
                DebugOp::Load(size) => out.op_deref_size(size),
                DebugOp::Extend { bits, signed: false } => {
                    out.op_constu((1 << bits) - 1);
                    out.op(gimli::DW_OP_and);
                }
                DebugOp::Extend { bits, signed: true } => {
                    for shift in [gimli::DW_OP_shl, gimli::DW_OP_shra] {
                        out.op_constu(64 - u64::from(bits));
                        out.op(shift);
                    }
                }
                DebugOp::Apply(code) => out.op(operator(code)?),
            }
        }
        Some(())
    }
}

fn operator(code: Code) -> Option<gimli::DwOp> {
    Some(match code {
        Code::Plus => gimli::DW_OP_plus,
        Code::Minus => gimli::DW_OP_minus,
        Code::Mult => gimli::DW_OP_mul,
        Code::Div => gimli::DW_OP_div,
        Code::Umod => gimli::DW_OP_mod,
        Code::Neg => gimli::DW_OP_neg,
        Code::Abs => gimli::DW_OP_abs,
        Code::And => gimli::DW_OP_and,
        Code::Ior => gimli::DW_OP_or,
        Code::Xor => gimli::DW_OP_xor,
        Code::Not => gimli::DW_OP_not,
        Code::Ashift => gimli::DW_OP_shl,
        Code::Ashiftrt => gimli::DW_OP_shra,
        Code::Lshiftrt => gimli::DW_OP_shr,
        Code::Eq => gimli::DW_OP_eq,
        Code::Gt => gimli::DW_OP_gt,
        _ => return None,
    })
}
