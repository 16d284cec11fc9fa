//! Locations and computations as DWARF expressions. A function gives `None` if DWARF has no
//! operator for some step.

use gimlet_base::SymbolId;
use gimlet_x86::{Code, DebugOp, Reg, Whereabouts};

use super::sections::{Referent, Section};
use super::{Stretch, older};
use crate::dwarf_writer::register;

/// This many registers and literals have an operation of their own.
const SHORT_FORMS: u8 = 32;

impl Section {
    pub fn location(&mut self, stretch: &Stretch, size: Option<u64>) -> Option<()> {
        let mut described = 0;
        for (piece, whereabouts) in &stretch.places {
            let Some(piece) = piece else { return self.whereabouts(whereabouts) };
            if described < piece.offset {
                self.operation_on(gimli::DW_OP_piece, (piece.offset - described).into());
            }
            self.whereabouts(whereabouts)?;
            self.operation_on(gimli::DW_OP_piece, piece.size.into());
            described = piece.offset + piece.size;
        }
        if let Some(rest @ 1..) = size.and_then(|size| size.checked_sub(described.into())) {
            self.operation_on(gimli::DW_OP_piece, rest);
        }
        Some(())
    }

    pub fn whereabouts(&mut self, whereabouts: &Whereabouts) -> Option<()> {
        match whereabouts {
            Whereabouts::Register(reg) => self.register(*reg),
            Whereabouts::Memory(address) => self.computation(address)?,
            Whereabouts::Value(value) => {
                self.computation(value)?;
                self.operation(gimli::DW_OP_stack_value);
            }
        }
        Some(())
    }

    pub fn static_location(&mut self, id: SymbolId, is_thread_local: bool) {
        self.operation(if is_thread_local { gimli::DW_OP_const8u } else { gimli::DW_OP_addr });
        self.field(Referent::Symbol(id));
        if is_thread_local {
            self.operation(gimli::DW_OP_form_tls_address);
        }
    }

    pub fn frame_base(&mut self) {
        self.operation(gimli::DW_OP_call_frame_cfa);
    }

    pub fn computation(&mut self, steps: &[DebugOp]) -> Option<()> {
        for &step in steps {
            match step {
                DebugOp::Int(value) => self.constant(value),
                DebugOp::Reg(reg, offset) => {
                    self.numbered([gimli::DW_OP_breg0, gimli::DW_OP_bregx], register(reg).0.into());
                    self.signed(offset);
                }
                DebugOp::Frame(offset) => {
                    self.operation(gimli::DW_OP_fbreg);
                    self.signed(offset);
                }
                DebugOp::Address(symbol) => self.static_location(symbol, false),
                DebugOp::EntryValue(reg) => {
                    // An argument's register has a short form, so the inner expression is one byte.
                    self.operation_on(older::entry_value(self.version), 1);
                    self.register(reg);
                }
                DebugOp::Load(8) => self.operation(gimli::DW_OP_deref),
                DebugOp::Load(size) => self.operation_on(gimli::DW_OP_deref_size, size.into()),
                DebugOp::Extend { bits, signed: false } => {
                    self.constant(((1u64 << bits) - 1) as i64);
                    self.operation(gimli::DW_OP_and);
                }
                DebugOp::Extend { bits, signed: true } => {
                    for shift in [gimli::DW_OP_shl, gimli::DW_OP_shra] {
                        self.constant(64 - i64::from(bits));
                        self.operation(shift);
                    }
                }
                DebugOp::Apply(code) => self.operation(operator(code)?),
            }
        }
        Some(())
    }

    pub fn register(&mut self, reg: Reg) {
        self.numbered([gimli::DW_OP_reg0, gimli::DW_OP_regx], register(reg).0.into());
    }

    fn constant(&mut self, value: i64) {
        if value < 0 {
            self.operation(gimli::DW_OP_consts);
            self.signed(value);
        } else {
            self.numbered([gimli::DW_OP_lit0, gimli::DW_OP_constu], value as u64);
        }
    }

    fn numbered(&mut self, [first_short, long]: [gimli::DwOp; 2], number: u64) {
        match u8::try_from(number) {
            Ok(number @ ..SHORT_FORMS) => self.bytes.push(first_short.0 + number),
            _ => self.operation_on(long, number),
        }
    }

    fn operation(&mut self, operation: gimli::DwOp) {
        self.bytes.push(operation.0);
    }

    pub fn operation_on(&mut self, operation: gimli::DwOp, operand: u64) {
        self.operation(operation);
        self.unsigned(operand);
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
