//! Carries variables and their binds over. Binds get their operands last, when it is known which
//! names have pseudos, so that `-g` cannot make anything wanted.

use gimlet_gimple::{self as gimple, BindId, DebugOp, Op, Piece, UnaryOp, Value, ValueId};
use gimlet_x86::{Mode, Operand};
use smallvec::{SmallVec, smallvec};

use super::Expander;
use super::value::{high_of, is_pair, register_mode};
use crate::{Bind, Kind};

/// How many definitions that made no code a bind may compute again.
const DEEPEST_SALVAGE: u8 = 4;

impl Expander<'_> {
    /// Emits a bind with no operands yet; for a value in a pair, one for each half.
    pub(super) fn expand_bind(&mut self, id: BindId, operands: &[ValueId]) {
        let whole = &self.gimple.binds[id];
        let start = whole.piece.map_or(0, |piece| piece.offset);
        let pieces: SmallVec<[Option<Piece>; 2]> = match operands {
            &[value] if is_pair(self.ty(value)) => {
                [0, 8].map(|offset| Some(Piece { offset: start + offset, size: 8 })).into()
            }
            _ => smallvec![whole.piece],
        };
        for piece in pieces {
            let bind = gimple::Bind { variable: whole.variable, piece, expression: smallvec![] };
            self.emit(Kind::Bind(Box::new(Bind {
                bind,
                operands: smallvec![],
                derivation: smallvec![],
            })));
        }
    }

    pub(super) fn describe_variables(&mut self) {
        let gimple = self.gimple;
        self.rtl.scopes = gimple.scopes.clone();
        self.rtl.variables = gimple.variables.clone();
        let homes = gimple.slots.iter_enumerated();
        self.rtl.variable_slots =
            homes.filter_map(|(id, slot)| slot.variable.zip(self.slots.placed(id))).collect();
        let named = self.pseudos.iter().enumerate().filter_map(|(index, pseudo)| {
            Some(((*pseudo)?, gimple.name(ValueId::new(index))?.variable?))
        });
        self.rtl.variable_pseudos = named.collect();
        if gimple.binds.is_empty() {
            return;
        }
        let mut blocks = std::mem::take(&mut self.rtl.blocks);
        for insn in blocks.iter_mut().flat_map(|block| &mut block.insns) {
            if let (Kind::Bind(bind), Some(statement)) = (&mut insn.kind, insn.statement)
                && let Op::DebugBind(id) = gimple[statement].op
            {
                let (source, operands) = (&gimple.binds[id], gimple.operands(statement));
                if self.complete(bind, source, operands).is_some() {
                    self.add_derivation(bind, source, operands);
                } else {
                    bind.bind.expression.clear();
                    bind.operands.clear();
                }
            }
        }
        self.rtl.blocks = blocks;
    }

    /// `None` if the value is lost.
    fn complete(&self, bind: &mut Bind, source: &gimple::Bind, operands: &[ValueId]) -> Option<()> {
        let start = |bind: &gimple::Bind| bind.piece.map_or(0, |piece| piece.offset);
        let is_high_half = start(&bind.bind) != start(source);
        for &step in &source.expression {
            match step {
                DebugOp::Operand(index) => {
                    self.push_value(bind, operands[index as usize], is_high_half, DEEPEST_SALVAGE)?
                }
                _ => bind.bind.expression.push(step),
            }
        }
        Some(())
    }

    fn add_derivation(&self, bind: &mut Bind, source: &gimple::Bind, operands: &[ValueId]) {
        let (&[DebugOp::Operand(_)], &[value]) = (&source.expression[..], operands) else { return };
        let count = bind.operands.len();
        if self.gimple.definition(value).is_some()
            && self.derive(bind, value, DEEPEST_SALVAGE).is_none()
        {
            bind.derivation.clear();
            bind.operands.truncate(count);
        }
    }

    fn derive(&self, bind: &mut Bind, value: ValueId, depth: u8) -> Option<()> {
        let Some((op, inputs)) = self.gimple.computation(value) else {
            bind.derivation.push(DebugOp::Operand(u8::try_from(bind.operands.len()).ok()?));
            bind.operands.push(self.debug_operand(value, false)?);
            return Some(());
        };
        let step = DebugOp::of(op, self.ty(*inputs.first()?), self.ty(value))?;
        inputs.iter().try_for_each(|&input| self.derive(bind, input, depth.checked_sub(1)?))?;
        bind.derivation.push(step);
        Some(())
    }

    fn push_value(
        &self,
        bind: &mut Bind,
        value: ValueId,
        is_high_half: bool,
        depth: u8,
    ) -> Option<()> {
        if let Some(operand) = self.debug_operand(value, is_high_half) {
            bind.bind.expression.push(DebugOp::Operand(u8::try_from(bind.operands.len()).ok()?));
            bind.operands.push(operand);
            return Some(());
        }
        let (op, inputs) = self.gimple.computation(value)?;
        let (from, to) = (self.ty(*inputs.first()?), self.ty(value));
        // An extension that needs no insn is in its operand's pseudo, if that is wide enough.
        let is_in_source = self.same_register(value).is_some_and(|source| {
            let pseudo = self.pseudos[source.index()];
            op != Op::Unary(UnaryOp::ZeroExtend)
                || pseudo.is_some_and(|it| {
                    register_mode(to) == Mode::SI || self.rtl.mode_of(it) == Mode::DI
                })
        });
        let step = if is_in_source { None } else { Some(DebugOp::of(op, from, to)?) };
        for &input in inputs {
            self.push_value(bind, input, is_high_half, depth.checked_sub(1)?)?;
        }
        bind.bind.expression.extend(step);
        Some(())
    }

    fn debug_operand(&self, value: ValueId, is_high_half: bool) -> Option<Operand> {
        let ty = self.ty(value);
        match *self.gimple.value(value) {
            Value::Name(_) => {
                let low = self.pseudos[value.index()]?;
                Some(if is_high_half { high_of(low) } else { low }.into())
            }
            Value::Int(_) | Value::Float(_) if ty.size() <= 8 || is_pair(ty) => {
                Some(Operand::Imm((self.bits(value)? >> if is_high_half { 64 } else { 0 }) as i64))
            }
            // Naming a symbol of another unit would make the linker look for it.
            Value::Symbol(symbol, _) if !self.symbols[symbol].is_defined() => None,
            _ => self.constant_address(value).map(Operand::Mem),
        }
    }
}
