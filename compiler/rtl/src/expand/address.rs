//! Address modes: finds `base + index * scale + displacement` in a tree of sums, and reaches
//! symbols as position-independent code must.

use gimlet_base::options::{CodeModel, Pic};
use gimlet_base::symbol::{Linkage, SymbolKind, TlsModel};
use gimlet_base::{Runtime, SymbolId};
use gimlet_gimple::{Access, BinaryOp, Op, Use, Value, ValueId};
use gimlet_x86::{Anchor, Mem, MemAttrs, Mode, Operand, Reg, RegSet, Reloc, insn, pat};
use smallvec::smallvec;

use super::Expander;
use crate::{Binding, Call, Kind, Tracking};

/// The code model promises that symbols are in reach of `rip`, and so the bytes this near them.
const NEAR_SYMBOL: u64 = 1 << 24;
/// How many definitions deep the search for terms goes.
const DEPTH: u8 = 4;
/// With more uses than this, they are not looked at one by one.
const FEW_USES: usize = 12;

/// An address mode, over values that have no registers yet.
#[derive(Clone, Copy, Default)]
pub struct Sum {
    base: Option<ValueId>,
    index: Option<(ValueId, u8)>,
    displacement: i32,
    /// How many definitions it does the work of.
    pub absorbed: u8,
}

impl Sum {
    fn terms(self) -> u8 {
        u8::from(self.base.is_some()) + u8::from(self.index.is_some())
    }

    fn with_term(self, value: ValueId, scale: u8) -> Option<Sum> {
        match (self.base, self.index) {
            (None, _) if scale == 1 => Some(Sum { base: Some(value), ..self }),
            (_, None) => Some(Sum { index: Some((value, scale)), ..self }),
            _ => None,
        }
    }

    fn with_constant(self, value: i64, scale: i64) -> Option<Sum> {
        let displacement = value.checked_mul(scale)?.checked_add(self.displacement.into())?;
        // Half the range is left for the offsets of frame slots.
        (displacement.unsigned_abs() < 1 << 30)
            .then_some(Sum { displacement: displacement as i32, ..self })
    }
}

/// The limits of a search for terms.
#[derive(Clone, Copy)]
struct Search {
    scale: u8,
    /// How many terms the sum may have afterwards.
    room: u8,
    depth: u8,
    /// It is for a memory operand, which computes its address for nothing.
    is_free: bool,
}

impl Expander<'_> {
    /// The memory that a load or store reaches.
    pub(super) fn access(&mut self, base: ValueId, access: Access) -> Mem {
        let attrs = MemAttrs::new(access.class as u32, access.volatile);
        let memory = self.address(base);
        Mem { attrs, ..self.displaced(memory, access.offset.into()) }
    }

    /// The memory that a pointer points at.
    pub(super) fn address(&mut self, pointer: ValueId) -> Mem {
        if let Some(memory) = self.constant_address(pointer) {
            return memory;
        }
        let search = Search { scale: 1, room: 2, depth: DEPTH, is_free: true };
        let sum = self.gather(Sum::default(), pointer, search).expect("one term always fits");
        self.address_mode(sum)
    }

    /// `a op b` as the address of a `lea`.
    pub(super) fn as_sum(&self, op: BinaryOp, a: ValueId, b: ValueId) -> Option<Sum> {
        let search = Search { scale: 1, room: 2, depth: DEPTH, is_free: false };
        self.split(Sum::default(), op, a, b, search)
    }

    /// Adds `value * search.scale` to the sum.
    fn gather(&self, sum: Sum, value: ValueId, search: Search) -> Option<Sum> {
        let inside = match self.gimple.computation(value) {
            Some((Op::Binary(op), &[a, b]))
                if search.depth > 0 && self.is_worth_absorbing(value, op, b, search) =>
            {
                let sum = Sum { absorbed: sum.absorbed + 1, ..sum };
                self.split(sum, op, a, b, Search { depth: search.depth - 1, ..search })
            }
            Some(_) => None,
            None => self.int(value).and_then(|it| sum.with_constant(it, search.scale.into())),
        };
        inside.or_else(|| sum.with_term(value, search.scale).filter(|it| it.terms() <= search.room))
    }

    fn split(&self, sum: Sum, op: BinaryOp, a: ValueId, b: ValueId, search: Search) -> Option<Sum> {
        let scaled = |factor: i64| {
            let scale = search.scale * factor as u8;
            (scale <= 8).then(|| self.gather(sum, a, Search { scale, ..search }))?
        };
        match (op, self.int(b)) {
            (BinaryOp::Add | BinaryOp::PointerPlus, constant) => {
                let room = search.room.saturating_sub(constant.is_none().into());
                self.gather(self.gather(sum, a, Search { room, ..search })?, b, search)
            }
            (BinaryOp::Sub, Some(constant)) => {
                self.gather(sum.with_constant(constant, -i64::from(search.scale))?, a, search)
            }
            (BinaryOp::ShiftLeft, Some(count @ 0..=3)) => scaled(1 << count),
            (BinaryOp::Mul, Some(factor @ (1 | 2 | 4 | 8))) => scaled(factor),
            (BinaryOp::Mul, Some(factor @ (3 | 5 | 9)))
                if search.scale == 1 && search.room == 2 =>
            {
                sum.with_term(a, 1)?.with_term(a, factor as u8 - 1)
            }
            _ => None,
        }
    }

    /// Whether to do the work of `value = a op b` again. That pays if the definition then goes, and
    /// costs registers if it stays.
    fn is_worth_absorbing(&self, value: ValueId, op: BinaryOp, b: ValueId, search: Search) -> bool {
        use BinaryOp::*;
        let gimple = self.gimple;
        if !matches!(op, Add | PointerPlus | Sub | Mul | ShiftLeft) || self.is_wanted(value) {
            return false;
        }
        if self.sole_definition(value).is_some() {
            return true;
        }
        let has_few_uses = gimple.use_count(value) <= FEW_USES;
        let every_use = |holds: &dyn Fn(Op, Use) -> bool| {
            has_few_uses && gimple.uses(value).all(|it| holds(gimple[it.statement].op, it))
        };
        let home = gimple.block_of(gimple.definition(value).expect("it is computed"));
        match (op, self.int(b)) {
            _ if !search.is_free => false,
            (Add | PointerPlus | Sub, Some(_)) => !has_few_uses || every_use(&|op, _| !op.is_phi()),
            (Mul | ShiftLeft, _) => {
                self.estimate.frequency(home) >= self.estimate.frequency(self.block)
                    && every_use(&|op, _| matches!(op, Op::Binary(Add | PointerPlus)))
            }
            _ => {
                (home == self.block || gimple.use_count(value) <= 2)
                    && self.estimate.frequency(home) >= self.estimate.frequency(self.block)
                    && every_use(&|op, it| {
                        matches!(op, Op::Load(_) | Op::Store(_)) && it.index == 0
                    })
            }
        }
    }

    /// Finds registers for the terms of a sum.
    pub(super) fn address_mode(&mut self, sum: Sum) -> Mem {
        let (base, index) = match (sum.base, sum.index) {
            (Some(base), Some((index, 1))) if !self.gimple.is_name(index) => {
                (Some(index), Some((base, 1)))
            }
            // With no base, the displacement would take four bytes.
            (None, Some((index, 2))) => (Some(index), Some((index, 1))),
            terms => terms,
        };
        let (memory, offset) = match base.map(|base| (base, *self.gimple.value(base))) {
            None => (Mem::ZERO, 0),
            Some((_, Value::Slot(slot, offset))) => (self.slots.address(slot), offset),
            Some((_, Value::Symbol(symbol, offset))) if index.is_none() && self.is_near(symbol) => {
                (Mem::rip(Anchor::Symbol(symbol, Reloc::Direct), 0), offset)
            }
            Some((_, Value::Symbol(symbol, offset))) => {
                (Mem::at(self.symbol_in_reg(symbol, 0), 0), offset)
            }
            Some((base, _)) => (Mem::at(self.reg(base), 0), 0),
        };
        let memory = match index {
            Some((index, scale)) => Mem { index: Some(self.reg(index)), scale, ..memory },
            None => memory,
        };
        self.displaced(memory, offset.wrapping_add(sum.displacement.into()))
    }

    /// The memory `bytes` further on, however far that is.
    #[inline]
    pub(super) fn displaced(&mut self, memory: Mem, bytes: i64) -> Mem {
        near_offset(memory, bytes).unwrap_or_else(|| {
            let base = compute!(self, pat::LEA, Mode::DI, memory);
            let distance = self.integer_constant(Mode::DI, bytes);
            Mem { attrs: memory.attrs, ..Mem::indexed(base, distance, 1, 0) }
        })
    }

    /// A constant address that needs no register of its own.
    #[inline]
    pub(super) fn constant_address(&self, value: ValueId) -> Option<Mem> {
        match *self.gimple.value(value) {
            Value::Slot(slot, offset) => near_offset(self.slots.placed(slot)?, offset),
            Value::Symbol(symbol, offset) if self.is_near(symbol) => {
                near_offset(Mem::rip(Anchor::Symbol(symbol, Reloc::Direct), 0), offset)
            }
            _ => None,
        }
    }

    /// Whether `rip` reaches a symbol. The linker copies a library's variable into an executable.
    fn is_near(&self, id: SymbolId) -> bool {
        match self.options.machine.code_model {
            CodeModel::Small => {}
            // From the top of the address space it reaches 0 too, where a missing weak symbol is.
            CodeModel::Kernel => return true,
            _ if self.is_far(id) => return false,
            _ => {}
        }
        let symbol = &self.symbols[id];
        let is_copied = symbol.kind == SymbolKind::Variable
            && symbol.linkage != Linkage::Weak
            && !self.options.no_direct_extern_access;
        symbol.binds_locally(self.options.pic) || (is_copied && self.options.pic != Pic::Library)
    }

    pub(super) fn symbol_in_reg(&mut self, symbol: SymbolId, offset: i64) -> Reg {
        let at = |reloc| Mem::rip(Anchor::Symbol(symbol, reloc), 0);
        let start = if !self.is_near(symbol) {
            let far = self.is_far(symbol).then(|| self.far_address(symbol)).flatten();
            far.unwrap_or_else(|| self.invariant(pat::MOV, Mode::DI, Some(at(Reloc::Got).into())))
        } else if let Some(address) = near_offset(at(Reloc::Direct), offset) {
            return self.invariant(pat::LEA, Mode::DI, Some(address.into()));
        } else {
            compute!(self, pat::LEA, Mode::DI, at(Reloc::Direct))
        };
        if offset == 0 {
            return start;
        }
        let address = self.displaced(Mem::at(start, 0), offset);
        compute!(self, pat::LEA, Mode::DI, address)
    }

    /// The target of a direct call.
    pub(super) fn call_target(&mut self, symbol: SymbolId) -> Operand {
        if self.options.machine.code_model == CodeModel::Large {
            return self.symbol_in_reg(symbol, 0).into();
        }
        let is_local = self.symbols[symbol].binds_locally(self.options.pic);
        if (self.options.no_plt || self.symbols[symbol].attributes.no_plt) && !is_local {
            return Mem::rip(Anchor::Symbol(symbol, Reloc::Got), 0).into();
        }
        Operand::symbol(symbol, if is_local { Reloc::Direct } else { Reloc::Plt })
    }

    /// The model that was asked for, or a faster one that is sure to work. The general-dynamic
    /// sequence serves for local-dynamic too.
    fn tls_model(&self, symbol: SymbolId) -> TlsModel {
        let (symbol, pic) = (&self.symbols[symbol], self.options.pic);
        match symbol.tls_model.unwrap_or(self.options.tls_model) {
            TlsModel::LocalExec => TlsModel::LocalExec,
            TlsModel::InitialExec if pic == Pic::Library => TlsModel::InitialExec,
            _ if pic == Pic::Library => TlsModel::GlobalDynamic,
            _ if symbol.binds_locally(pic) => TlsModel::LocalExec,
            _ => TlsModel::InitialExec,
        }
    }

    pub(super) fn thread_address(&mut self, result: ValueId, symbol: SymbolId) {
        let (dest, at) = (self.dest(result), |reloc| Anchor::Symbol(symbol, reloc));
        let model = self.tls_model(symbol);
        if model == TlsModel::GlobalDynamic {
            let resolver =
                Operand::symbol(self.symbols.runtime(Runtime::__tls_get_addr), Reloc::Plt);
            let argument = Mem::rip(at(Reloc::TlsGd), 0);
            return self.emit(Kind::Call(Box::new(Call {
                insn: insn!(pat::TLS_GLOBAL_DYNAMIC, Mode::VOID, argument, resolver),
                args: smallvec![],
                results: smallvec![Binding { reg: Reg::RAX, mode: Mode::DI, value: dest.into() }],
                clobbers: RegSet::CALL_CLOBBERED,
                tracking: Tracking::default(),
            })));
        }
        if model == TlsModel::LocalExec {
            let thread = compute!(self, pat::MOV, Mode::DI, Mem::thread(0));
            let address = Mem { anchor: at(Reloc::TpOff), ..Mem::at(thread, 0) };
            emit!(self, pat::LEA, Mode::DI, dest, address);
        } else {
            let offset = compute!(self, pat::MOV, Mode::DI, Mem::rip(at(Reloc::GotTpOff), 0));
            emit!(self, pat::ADD, Mode::DI, dest, offset, Mem::thread(0));
        }
    }
}

/// The memory `bytes` further on, if the displacement holds that with room for what the linker or
/// the frame will add.
#[inline]
fn near_offset(memory: Mem, bytes: i64) -> Option<Mem> {
    let is_in_frame = memory.base.is_some_and(Reg::is_virtual);
    let limit = match memory.base {
        Some(Reg::RIP) => NEAR_SYMBOL,
        // Nothing will be added, but for the parts of one value.
        Some(_) if !is_in_frame && memory.anchor == Anchor::None => i32::MAX as u64 - 4096,
        _ => i32::MAX as u64 - NEAR_SYMBOL,
    };
    let moved = memory.offset(bytes)?;
    let leaves_frame = is_in_frame && i64::from(moved.disp) > NEAR_SYMBOL as i64;
    (u64::from(moved.disp.unsigned_abs()) < limit && !leaves_frame).then_some(moved)
}
