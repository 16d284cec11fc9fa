//! The medium and the large code model: symbols that no 32-bit displacement may reach.
//!
//! ```text
//!                       not PIC             PIC
//! medium, large data    movabs $x, %rax     mov    x@GOTPCREL(%rip), %rax
//! large                 movabs $x, %rax     movabs $x@GOTOFF, %rax;  lea (%r15,%rax), %rax
//! ```
//!
//! There `r15` stands for a pseudo that the entry sets to the address of the global offset table.

use gimlet_base::SymbolId;
use gimlet_base::options::{CodeModel, Pic};
use gimlet_x86::Mode::DI;
use gimlet_x86::{Mem, Operand, Reg, RegSet, Reloc, Role, pat};

use super::Expander;
use crate::{Asm, AsmOperand, Kind};

const FIND_OFFSET_TABLE: &str = "1:\t{leaq 1b(%%rip), %0|lea %0, [rip+1b]}\n\
    \t{movabsq $_GLOBAL_OFFSET_TABLE_-1b, %1|movabs %1, OFFSET _GLOBAL_OFFSET_TABLE_-1b}\n\
    \t{addq %1, %0|add %0, %1}";

impl Expander<'_> {
    pub(super) fn is_far(&self, symbol: SymbolId) -> bool {
        let machine = &self.options.machine;
        machine.code_model == CodeModel::Large || machine.is_large_data(&self.symbols[symbol])
    }

    /// `None` if the global offset table is near, and holds the address.
    pub(super) fn far_address(&mut self, symbol: SymbolId) -> Option<Reg> {
        let constant = |this: &mut Self, reloc| {
            this.invariant(pat::MOV_FAR, DI, Some(Operand::symbol(symbol, reloc)))
        };
        let pic = self.options.pic;
        if pic == Pic::Off {
            return Some(constant(self, Reloc::Direct));
        } else if self.options.machine.code_model != CodeModel::Large {
            return None;
        }
        let table = self.offset_table.unwrap_or_else(|| self.temporary(DI));
        self.offset_table = Some(table);
        let (pattern, reloc) = match self.symbols[symbol].binds_locally(pic) {
            true => (pat::LEA, Reloc::GotOff),
            false => (pat::MOV, Reloc::GotSlot),
        };
        let offset = constant(self, reloc);
        Some(compute!(self, pattern, DI, Mem::indexed(table, offset, 1, 0)))
    }

    /// At the entry, which is expanded after all that may ask for it.
    pub(super) fn find_offset_table(&mut self) {
        let Some(table) = self.offset_table else { return };
        let output = |reg: Reg| AsmOperand {
            value: reg.into(),
            mode: DI,
            role: Role::Def,
            fixed: None,
            tied_to: None,
        };
        let operands = vec![output(table), output(self.temporary(DI))];
        self.emit(Kind::Asm(Box::new(Asm::fixed(FIND_OFFSET_TABLE, operands, RegSet::EMPTY))));
    }
}
