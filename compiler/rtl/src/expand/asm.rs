//! Inline `asm`: chooses for each operand a register, memory or a constant that its constraint
//! allows, and moves values to and from there.

use gimlet_base::options::Pic;
use gimlet_base::target::Unit;
use gimlet_gimple::{self as gimple, AsmId, StatementId, Ty, Value, ValueId};
use gimlet_x86::{
    Anchor, Cond, Mem, Mode, Operand, Reg, RegClass, RegSet, Reloc, Role, Segment, pat,
};

use super::Expander;
use super::constraint::{Allowed, Clobbers, mmx_bit, register_named};
use super::value::{in_sse, is_pair, mode_of, register_mode};
use crate::{Asm, AsmOperand, Kind};

pub const IMPOSSIBLE: &str = "impossible constraint in 'asm'";

/// An operand as the source gives it.
pub struct Request<'a> {
    source: &'a gimple::AsmOperand,
    pub value: ValueId,
    pub is_output: bool,
    allowed: Allowed<'a>,
}

/// What must be done with an output once the `asm` has run.
pub enum Collect {
    Flag(ValueId, Cond),
    /// It is in a register of the other file than its name's.
    Cross(ValueId, Reg),
    /// It belongs in a pseudo, and is in an MMX register.
    Mmx(Reg, Reg),
}

/// The operands chosen so far.
#[derive(Default)]
pub struct Plan {
    operands: Vec<AsmOperand>,
    /// Those that the template cannot name.
    pub unnumbered: Vec<AsmOperand>,
    pub collect: Vec<Collect>,
    /// The registers that some operand or clobber names.
    pub taken: RegSet,
    pub taken_mmx: u8,
}

impl Plan {
    pub fn take_mmx(&mut self, reg: Reg) {
        self.taken_mmx |= mmx_bit(reg);
    }
}

impl<'a> Expander<'a> {
    pub(super) fn expand_asm(&mut self, statement: StatementId, id: AsmId) {
        let asm = &self.gimple.asms[id];
        if let Err(message) = self.try_asm(statement, asm) {
            self.error(message);
            if asm.labels > 0 {
                self.end_block(Kind::Unreachable, Default::default());
            }
        }
    }

    fn try_asm(&mut self, statement: StatementId, asm: &'a gimple::Asm) -> Result<(), String> {
        let (mut requests, clobbers) =
            (self.requests(statement, asm)?, Clobbers::parse(&asm.clobbers)?);
        let mut plan =
            Plan { taken: clobbers.registers, taken_mmx: clobbers.mmx, ..Plan::default() };
        for request in &requests {
            let named = request.source.register.as_deref().and_then(register_named);
            named.filter(|it| it.class() == Some(RegClass::Mmx)).inspect(|&it| plan.take_mmx(it));
            let only =
                request.allowed.choices.first().filter(|_| request.allowed.choices.len() == 1);
            if let Some(reg) =
                named.or(only).filter(|reg| reg.is_hard() && !request.source.in_memory)
            {
                let is_twice_written = request.is_output && plan.taken.contains(reg);
                if clobbers.registers.contains(reg) || is_twice_written {
                    return Err("'asm' operand has impossible constraints".into());
                }
                plan.taken.insert(reg);
            }
        }
        plan.taken |= self.rtl.frame.fixed;
        self.relieve_registers(&mut requests, plan.taken);
        for request in &requests {
            let operand = self.asm_operand(request, &mut plan)?;
            plan.operands.push(operand);
        }
        let left_on_x87 = self.push_x87_inputs(&requests, &mut plan, &clobbers)?;
        let x87_outputs = x87_operands(&requests, &plan, true);
        let node = Box::new(Asm {
            template: asm.template.clone(),
            is_basic: asm.is_basic,
            first_label: plan.operands.len() as u32,
            operands: [plan.operands, plan.unnumbered].concat(),
            names: Vec::new(),
            clobbers: clobbers.registers,
            is_volatile: asm.volatile
                || asm.outputs.is_empty()
                || asm.labels > 0
                || !x87_outputs.is_empty()
                || plan.taken_mmx != clobbers.mmx,
            clobbers_memory: clobbers.memory || asm.is_basic,
        });
        if asm.labels > 0 {
            if !plan.collect.is_empty() || !x87_outputs.is_empty() || left_on_x87 > 0 {
                return Err("this kind of operand is not supported in an 'asm goto'".into());
            }
            let edges = self.edges();
            self.end_block(Kind::AsmGoto(node), edges);
            return Ok(());
        }
        self.emit(Kind::Asm(node));
        plan.collect.into_iter().for_each(|it| self.collect_output(it));
        x87_outputs.into_iter().for_each(|index| self.x87_pop(requests[index].value));
        (0..left_on_x87).for_each(|_| emit!(self, pat::X87_POP, Mode::XF));
        Ok(())
    }

    /// The operands, under the first alternative that suits them all.
    fn requests(
        &self,
        statement: StatementId,
        asm: &'a gimple::Asm,
    ) -> Result<Vec<Request<'a>>, String> {
        let sources = || asm.outputs.iter().chain(&asm.inputs);
        let alternatives = sources().next().map_or(1, |it| it.constraint.split(',').count());
        for alternative in 0..alternatives {
            let mut results = self.gimple.results(statement);
            let mut operands = self.gimple.operands(statement).iter().copied();
            let mut requests = Vec::new();
            for (index, source) in sources().enumerate() {
                let is_output = index < asm.outputs.len();
                let value =
                    if is_output && !source.in_memory { results.next() } else { operands.next() };
                // The input that `+` implies has one alternative for all.
                let is_tie = source.constraint.bytes().all(|it| it.is_ascii_digit());
                let allowed =
                    Allowed::parse(&source.constraint, if is_tie { 0 } else { alternative })?;
                requests.push(Request {
                    source,
                    value: value.expect("each operand has a value"),
                    is_output,
                    allowed,
                });
            }
            if requests.iter().all(|request| self.is_possible(request)) {
                return Ok(requests);
            }
        }
        Err(IMPOSSIBLE.into())
    }

    /// If the general registers may not be enough, the inputs that can be in memory go there.
    fn relieve_registers(&self, requests: &mut [Request], taken: RegSet) {
        let free = RegSet::GENERAL - taken - RegSet::of(&[Reg::RSP, Reg::RBP]);
        let needs_one = |it: &&Request| match it.source.in_memory {
            true => self.constant_address(it.value).is_none(),
            false => it.allowed.general && self.asm_constant(it).is_none(),
        };
        if requests.iter().filter(needs_one).count() > free.len() {
            let inputs =
                requests.iter_mut().filter(|it| !it.is_output && it.source.register.is_none());
            inputs.for_each(|it| it.allowed.general &= !it.allowed.memory);
        }
    }

    fn is_possible(&self, request: &Request) -> bool {
        let allowed = &request.allowed;
        if request.source.in_memory {
            return allowed.memory || allowed.tied_to.is_some();
        }
        allowed.takes_register()
            || allowed.flag.is_some()
            || (!request.is_output && (allowed.tied_to.is_some() || allowed.memory))
            || self.asm_constant(request).is_some()
    }

    fn asm_constant(&self, request: &Request) -> Option<Operand> {
        let (ty, allowed) = (self.ty(request.value), &request.allowed);
        match *self.gimple.value(request.value) {
            Value::Int(value) if ty.is_word() => [value as i64, ty.unsigned(value) as i64]
                .into_iter()
                .find(|&value| allowed.takes_integer(value))
                .map(Operand::Imm),
            Value::Symbol(symbol, offset)
                if allowed.takes_symbol(self.options.pic == Pic::Off && !self.is_far(symbol)) =>
            {
                Some(Operand::Address(
                    Anchor::Symbol(symbol, Reloc::Direct),
                    offset.try_into().ok()?,
                ))
            }
            _ => None,
        }
    }

    fn asm_operand(&mut self, request: &Request, plan: &mut Plan) -> Result<AsmOperand, String> {
        let Request { source, value, is_output, allowed } = *request;
        let ty = self.ty(value);
        let role = match is_output {
            false => Role::Use,
            true if source.in_memory && source.constraint.contains('+') => Role::UseDef,
            true if !source.in_memory && allowed.is_early_clobber() => Role::EarlyDef,
            true => Role::Def,
        };
        let plain =
            |value: Operand, mode| AsmOperand { value, mode, role, fixed: None, tied_to: None };
        if source.in_memory {
            let segment = match source.register.as_deref() {
                None => Segment::None,
                Some("fs") => Segment::Fs,
                Some("gs") => Segment::Gs,
                Some(name) => return Err(format!("invalid segment '{}'", name.escape_debug())),
            };
            let is_whole = |ty: &Ty| !ty.is_vector() || ty.size() >= 16;
            let mode = source.pointee.filter(is_whole).map(mode_of);
            let memory = Mem { segment, ..self.address(value).volatile() };
            return Ok(plain(memory.into(), mode.unwrap_or(Mode::BLK)));
        }
        if let Some(cond) = allowed.flag {
            plan.collect.insert(0, Collect::Flag(value, cond));
            return Ok(AsmOperand { role: Role::Use, ..plain(Operand::Imm(0), Mode::CC) });
        }
        if let Some(constant) = self.asm_constant(request) {
            return Ok(plain(constant, mode_of(ty)));
        }
        let tied = match allowed.tied_to {
            Some(index) => {
                let output = plan
                    .operands
                    .get(index)
                    .filter(|it| it.role.writes() && it.value.reg().is_some());
                Some(*output.ok_or("matching constraint references invalid operand number")?)
            }
            None if !allowed.takes_register() => {
                let memory = self.allocate(ty.size(), ty.size() as u32);
                self.store(memory, value);
                return Ok(plain(memory.into(), mode_of(ty)));
            }
            None => None,
        };
        let tied_reg = tied.and_then(|it| it.value.reg());
        let named = tied_reg.or(source.register.as_deref().and_then(register_named));
        if let Some(reg) = self.register_in_place(request, named) {
            return Ok(plain(reg.into(), mode_of(ty)));
        }
        let wants_mmx = allowed.mmx && !allowed.general && !(allowed.sse && in_sse(ty));
        if named.map_or(wants_mmx, |it| it.class() == Some(RegClass::Mmx)) {
            if self.features.lacks(Unit::Mmx) {
                return Err(IMPOSSIBLE.into());
            }
            let (mmx, mode) = self.mmx_operand(request, named, plan)?;
            return Ok(plain(mmx.into(), mode));
        }
        let is_tied_to_pair =
            tied.is_some_and(|it| it.fixed == Some(Reg::RAX)) && !plan.unnumbered.is_empty();
        if ty == Ty::I128 && (allowed.takes_pair() || is_tied_to_pair) {
            return Ok(self.pair_operand(request, role, plan));
        }
        let on_x87 = allowed.x87.is_some()
            && !(allowed.sse && in_sse(ty))
            && ty.is_float()
            && ty != Ty::F128;
        if on_x87 || tied_reg.is_some_and(|reg| reg.class() == Some(RegClass::X87)) {
            // An input that may be anywhere gets its place once the others have theirs.
            let place = tied_reg
                .unwrap_or(Reg::st(allowed.x87.flatten().unwrap_or(if is_output { 0 } else { 7 })));
            return Ok(plain(place.into(), Mode::XF));
        }
        let (class, fixed) = match tied_reg {
            Some(output) if output.is_hard() => (output.class().ok_or(IMPOSSIBLE)?, tied_reg),
            Some(output) => (RegClass::of(self.rtl.mode_of(output)), tied.and_then(|it| it.fixed)),
            None => choose_register(request, in_sse(ty), &mut plan.taken)?,
        };
        if is_pair(ty) || (class == RegClass::General && ty.size() == 16) {
            return Err(
                "an operand of 16 bytes in general registers is not supported in 'asm'".into()
            );
        }
        let (pseudo, mode) = self.asm_register(request, class, plan);
        Ok(AsmOperand {
            fixed,
            tied_to: allowed.tied_to.map(|it| it as u8),
            ..plain(pseudo.into(), mode)
        })
    }

    /// A pseudo of this class for the operand, and the mode that the template sees it in.
    pub(super) fn asm_register(
        &mut self,
        request: &Request,
        class: RegClass,
        plan: &mut Plan,
    ) -> (Reg, Mode) {
        let (value, ty) = (request.value, self.ty(request.value));
        if in_sse(ty) == (class == RegClass::Sse) {
            return (
                if request.is_output { self.dest(value) } else { self.reg(value) },
                mode_of(ty),
            );
        }
        let mode = match (class, ty.size()) {
            (RegClass::Sse, 8) => Mode::DF,
            (RegClass::Sse, _) => Mode::SF,
            (_, 8) => Mode::DI,
            _ => Mode::SI,
        };
        let pseudo = self.temporary(mode);
        if request.is_output {
            plan.collect.push(Collect::Cross(value, pseudo));
        } else {
            let input = self.reg(value);
            self.cross_over(pseudo, mode, input);
        }
        (pseudo, mode)
    }

    fn collect_output(&mut self, output: Collect) {
        match output {
            Collect::Flag(name, cond) => {
                let dest = self.dest(name);
                self.store_flag(dest, cond.into());
            }
            Collect::Mmx(pseudo, mmx) => self.move_mmx(mmx, pseudo, Role::Def),
            Collect::Cross(name, pseudo) => {
                let dest = self.dest(name);
                self.cross_over(dest, register_mode(self.ty(name)), pseudo);
            }
        }
    }

    /// Loads the x87's inputs, and counts those that the `asm` will neither pop nor overwrite.
    fn push_x87_inputs(
        &mut self,
        requests: &[Request],
        plan: &mut Plan,
        clobbers: &Clobbers,
    ) -> Result<usize, String> {
        let inputs = x87_operands(requests, plan, false);
        let mut left = 0;
        for (depth, &index) in inputs.iter().enumerate().rev() {
            let place = Operand::Reg(Reg::st(depth as u32));
            if depth > 2
                || (plan.operands[index].value != place
                    && plan.operands[index].value != Reg::st(7).into())
            {
                return Err(IMPOSSIBLE.into());
            }
            plan.operands[index].value = place;
            self.x87_push(requests[index].value);
            left += usize::from(
                requests[index].allowed.tied_to.is_none() && clobbers.x87 >> depth & 1 == 0,
            );
        }
        Ok(left)
    }
}

/// The numbers of the outputs or inputs that are on the x87's stack, from its top down.
fn x87_operands(requests: &[Request], plan: &Plan, outputs: bool) -> Vec<usize> {
    let place = |index: usize| {
        plan.operands[index].value.reg().filter(|it| it.class() == Some(RegClass::X87))
    };
    let mut indices: Vec<usize> = (0..requests.len())
        .filter(|&it| requests[it].is_output == outputs && place(it).is_some())
        .collect();
    indices.sort_by_key(|&index| place(index));
    indices
}

/// The register file of an operand, and its register if the constraint is narrower than the file.
fn choose_register(
    request: &Request,
    prefers_sse: bool,
    taken: &mut RegSet,
) -> Result<(RegClass, Option<Reg>), String> {
    let allowed = &request.allowed;
    let fixed = match &request.source.register {
        Some(name) => register_named(name)
            .filter(|reg| reg.is_hard())
            .ok_or_else(|| format!("invalid register name '{}'", name.escape_debug()))?,
        None if allowed.sse && (prefers_sse || !allowed.general) => {
            return Ok((RegClass::Sse, None));
        }
        None if allowed.general || allowed.address => return Ok((RegClass::General, None)),
        None if allowed.choices.len() == 1 => allowed.choices.first().ok_or(IMPOSSIBLE)?,
        None => (allowed.choices - *taken).first().ok_or(IMPOSSIBLE)?,
    };
    taken.insert(fixed);
    Ok((fixed.class().ok_or(IMPOSSIBLE)?, Some(fixed)))
}
