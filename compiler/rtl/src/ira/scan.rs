//! Numbers the insns and reads their constraints.
//!
//! The accesses of a step are its uses, then its definitions, each in the order of
//! [`Insn::each_reg`], then the arguments of its edges. Reload finds them again by that order.

use gimlet_base::index_vec;
use gimlet_x86::{self as x86, Mem, Mode, Operand, Reg, RegSet, Role, pat};

use super::program::{
    Access, AccessId, BlockData, BlockIndex, Cost, ENTRY_FREQUENCY, EdgeCopy, EdgeData, EdgeId,
    Need, PieceId, Program, StepData,
};
use super::range::{Point, Range, Step, after, before, during};
use super::remat::Remat;
use crate::{Asm, Binding, Block, Call, Function, Insn, Kind};

/// Even code that never runs takes space.
const LEAST_FREQUENCY: Cost = 8;
const GREATEST_FREQUENCY: f32 = 1e7;

/// The program, and the pseudos that some insn sets to a rematerialisable value.
pub fn scan(function: &Function) -> (Program, Vec<(PieceId, Remat)>) {
    let mut scanner = Scanner {
        function,
        program: Program::default(),
        step: 0,
        position: 0,
        frequency: 0,
        remats: Vec::new(),
        writes_arguments: false,
    };
    let size: usize = function.ordered_blocks().map(|(_, block)| block.insns.len() + 1).sum();
    scanner.program.steps.reserve(size);
    scanner.program.accesses.reserve(size * 2);
    scanner.number_blocks();
    let mut args = Vec::new();
    for (index, (_, block)) in function.ordered_blocks().enumerate() {
        scanner.block(BlockIndex::new(index), block, &mut args);
    }
    scanner.pair_arguments(args);
    if scanner.writes_arguments {
        scanner.remats.retain(|(_, it)| it.memory().is_none_or(|mem| mem.base != Some(Reg::ARGP)));
    }
    (scanner.program, scanner.remats)
}

/// The mode in which a pseudo is moved: whole 32-bit registers are the cheapest to write.
#[inline]
pub fn move_mode(mode: Mode) -> Mode {
    mode.promoted()
}

/// The inputs that may change places. Those of a conditional move may if its condition is inverted.
#[inline]
pub fn commutative_pair(insn: &x86::Insn) -> Option<(usize, usize)> {
    let pair =
        if insn.pattern == pat::CMOV { Some((1, 2)) } else { insn.pattern.commutative_pair() };
    pair.filter(|&(first, _)| insn.constraints()[first].fixed.is_none())
}

/// The source and the destination, if `insn` copies one pseudo to another.
#[inline]
pub fn as_copy(insn: &x86::Insn) -> Option<(Reg, Reg)> {
    match insn.as_move()? {
        (&Operand::Reg(to), &Operand::Reg(from)) if to.is_pseudo() && from.is_pseudo() => {
            Some((from, to))
        }
        _ => None,
    }
}

fn scaled(frequency: f32) -> Cost {
    (frequency.min(GREATEST_FREQUENCY) * ENTRY_FREQUENCY as f32) as Cost + LEAST_FREQUENCY
}

/// An edge's argument: the edge, the position of the parameter, and the access if it is a pseudo.
type Argument = (EdgeId, usize, Option<AccessId>);

struct Scanner<'a> {
    function: &'a Function,
    program: Program,
    step: Step,
    position: u32,
    frequency: Cost,
    remats: Vec<(PieceId, Remat)>,
    /// Whether the incoming arguments on the stack may change.
    writes_arguments: bool,
}

impl Scanner<'_> {
    fn number_blocks(&mut self) {
        let Program { blocks, block_indices, edges, preds, .. } = &mut self.program;
        *block_indices = index_vec![BlockIndex::new(0); self.function.blocks.len()];
        for (index, &block) in self.function.layout.iter().enumerate() {
            block_indices[block] = BlockIndex::new(index);
        }
        let pred_counts = self.function.pred_counts();
        let mut first_pred = 0;
        blocks.reserve(self.function.layout.len());
        for (id, block) in self.function.ordered_blocks() {
            let only_jumps = matches!(block.terminator().kind, Kind::Jump);
            blocks.push(BlockData {
                id,
                label: 0,
                last: 0,
                frequency: scaled(block.frequency),
                only_jumps,
                first_edge: edges.len() as u32,
                edge_count: block.succs.len() as u32,
                first_pred,
                pred_count: 0,
            });
            first_pred += pred_counts[id.index()];
            edges.extend(block.succs.iter().map(|edge| EdgeData {
                from: block_indices[id],
                to: block_indices[edge.to],
                frequency: scaled(block.frequency * edge.probability),
                is_critical: !only_jumps && pred_counts[edge.to.index()] > 1,
            }));
        }
        preds.resize(edges.len(), EdgeId::new(0));
        for (id, edge) in edges.iter_enumerated() {
            let target = &mut blocks[edge.to];
            preds[(target.first_pred + target.pred_count) as usize] = id;
            target.pred_count += 1;
        }
    }

    fn block(&mut self, index: BlockIndex, block: &Block, args: &mut Vec<Argument>) {
        self.frequency = self.program.blocks[index].frequency;
        self.begin_step(index, None);
        self.program.blocks[index].label = self.step;
        for &param in &block.params {
            self.add(param, before(self.step), true, Need::Anywhere);
        }
        for insn in &block.insns {
            if !insn.is_debug() {
                self.begin_step(index, Some(insn));
                self.insn(insn);
            }
            self.position += 1;
        }
        self.program.blocks[index].last = self.step;
        for (id, edge) in self.program.blocks[index].edges().zip(&block.succs) {
            self.frequency = self.program.edges[id].frequency;
            for (position, arg) in edge.args.iter().enumerate() {
                self.note_address(arg);
                let point = after(self.step);
                let access = arg.reg().and_then(|reg| self.add(reg, point, false, Need::Anywhere));
                args.push((id, position, access));
            }
        }
    }

    fn pair_arguments(&mut self, args: Vec<Argument>) {
        let Program { blocks, edges, steps, accesses, edge_copies, .. } = &mut self.program;
        edge_copies.extend(args.into_iter().map(|(edge, position, arg)| {
            let label = blocks[edges[edge].to].label;
            let param = AccessId::new(steps[label as usize].first_access as usize + position);
            if let Some(arg) = arg {
                accesses[arg].partner = Some(param);
            }
            EdgeCopy { edge, param, arg }
        }));
        edge_copies.sort_unstable_by_key(|copy| (copy.param, copy.edge));
    }

    #[inline]
    fn begin_step(&mut self, index: BlockIndex, insn: Option<&Insn>) {
        self.step = self.program.steps.len() as Step;
        let first_access = self.program.accesses.len() as u32;
        let (insn, position) = (insn.map(|it| it.id), self.position);
        self.program.steps.push(StepData { block: index, insn, position, first_access });
    }

    /// Records an access, if the register is a pseudo.
    #[inline]
    fn add(&mut self, reg: Reg, point: Point, is_def: bool, need: Need) -> Option<AccessId> {
        let pseudo = PieceId::new(reg.pseudo_index()?);
        let frequency = self.frequency;
        let access =
            Access { pseudo, point, frequency, is_def, need, size: 0, fixed: None, partner: None };
        Some(self.program.accesses.push(access))
    }

    /// An operand that is moved to `fixed` before the insn, or from there after it.
    fn add_fixed(&mut self, value: &Operand, is_def: bool, fixed: Reg) {
        let point = if is_def { after(self.step) } else { before(self.step) };
        self.note_address(value);
        if let Some(id) = value.reg().and_then(|reg| self.add(reg, point, is_def, Need::Anywhere)) {
            self.program.accesses[id].fixed = Some(fixed);
        }
    }

    #[inline]
    fn add_address(&mut self, mem: &Mem, point: Point) {
        for reg in mem.regs() {
            self.add(reg, point, false, Need::Register);
        }
    }

    /// For an operand that does more with its address than load from it.
    #[inline]
    fn note_address(&mut self, operand: &Operand) {
        self.writes_arguments |= operand.mem().is_some_and(|mem| mem.base == Some(Reg::ARGP));
    }

    fn reserve(&mut self, from: Point, last: Point, regs: RegSet) {
        if !regs.is_empty() {
            self.program.reserved.push((Range { from, to: last + 1 }, regs));
        }
    }

    fn pair(&mut self, source: Option<AccessId>, result: Option<AccessId>) {
        if let Some((source, result)) = source.zip(result) {
            self.program.accesses[source].partner = Some(result);
            self.program.accesses[result].partner.get_or_insert(source);
        }
    }

    fn insn(&mut self, insn: &Insn) {
        if matches!(insn.kind, Kind::Call(_) | Kind::Asm(_))
            && insn.statement.is_some_and(|it| self.function.frame.reentries.contains(it))
        {
            self.program.reentries.push(self.step);
        }
        match &insn.kind {
            Kind::Machine(insn) => match as_copy(insn) {
                Some((from, to)) => self.copy(from, to),
                None => self.machine(insn),
            },
            Kind::Entry(params) => {
                self.bindings(params, true);
                self.reserve(0, during(self.step), params.iter().map(|it| it.reg).collect());
            }
            Kind::Return(values) => self.bindings(values, false),
            Kind::Call(call) => self.call(call, call.leaves_function()),
            Kind::TailCall(call) => self.call(call, true),
            Kind::Asm(asm) | Kind::AsmGoto(asm) => self.asm(asm),
            Kind::Switch(target, _) | Kind::ComputedJump(target) => {
                self.target(target, during(self.step), Need::Register);
            }
            _ => {}
        }
    }

    fn copy(&mut self, from: Reg, to: Reg) {
        let source = self.add(from, during(self.step), false, Need::Anywhere);
        let result = self.add(to, after(self.step), true, Need::Anywhere);
        self.pair(source, result);
        self.program.copies.extend(source);
    }

    fn bindings(&mut self, bindings: &[Binding], is_def: bool) {
        for binding in bindings {
            self.add_fixed(&binding.value, is_def, binding.reg);
        }
    }

    fn target(&mut self, target: &Operand, point: Point, need: Need) {
        match target {
            Operand::Reg(reg) => _ = self.add(*reg, point, false, need),
            Operand::Mem(mem) => self.add_address(mem, point),
            _ => {}
        }
    }

    fn call(&mut self, call: &Call, leaves_function: bool) {
        for operand in call.insn.operands() {
            if leaves_function {
                // Reload moves a target out of the arguments' way.
                self.target(operand, before(self.step), Need::Anywhere);
            } else {
                self.note_address(operand);
                self.target(operand, during(self.step), Need::Register);
            }
        }
        self.bindings(&call.args, false);
        self.bindings(&call.results, true);
        let bound: RegSet = call.args.iter().chain(&call.results).map(|it| it.reg).collect();
        self.reserve(during(self.step), during(self.step), call.clobbers | bound);
        let earlier = self.program.calls.last().map_or(0, |&(_, total)| total);
        self.program.calls.push((self.step, earlier + self.frequency));
    }

    fn asm(&mut self, asm: &Asm) {
        let step = self.step;
        let mut taken = asm.clobbers;
        let mut tied = Vec::new();
        for operand in &asm.operands {
            let output = operand.tied_to.map(|index| &asm.operands[index as usize]);
            let fixed = operand.fixed.or(output.and_then(|it| it.fixed)).filter(|it| it.is_hard());
            taken = fixed.map_or(taken, |reg| taken.with(reg));
            self.note_address(&operand.value);
            match (&operand.value, fixed, operand.tied_to) {
                (Operand::Mem(mem), ..) => self.add_address(mem, during(step)),
                _ if operand.role.writes() => {}
                (value, Some(fixed), _) => self.add_fixed(value, false, fixed),
                (&Operand::Reg(reg), None, Some(output)) => {
                    tied.push((
                        output as usize,
                        self.add(reg, before(step), false, Need::Anywhere),
                    ));
                }
                (value, ..) => self.target(value, during(step), Need::Register),
            }
        }
        let mut last_taken = during(step);
        for (index, output) in asm.operands.iter().enumerate().filter(|(_, it)| it.role.writes()) {
            let Some(reg) = output.value.reg().filter(|reg| reg.is_pseudo()) else { continue };
            if let Some(fixed) = output.fixed {
                self.add_fixed(&output.value, true, fixed);
                continue;
            }
            let is_tied = asm.operands.iter().any(|it| it.tied_to == Some(index as u8));
            let is_early = is_tied || output.role == Role::EarlyDef;
            let point = if is_early { during(step) } else { after(step) };
            let result = self.add(reg, point, true, Need::Register);
            self.pair(tied.iter().find(|it| it.0 == index).and_then(|it| it.1), result);
            last_taken = last_taken.max(point);
        }
        self.reserve(during(step), last_taken, taken);
    }

    fn machine(&mut self, insn: &x86::Insn) {
        let shape = Shape::of(insn);
        let mut sources = [None; 2];
        for (index, (operand, constraint)) in insn.constrained().enumerate() {
            match *operand {
                Operand::Mem(ref mem) => {
                    if constraint.address || constraint.role.writes() {
                        self.note_address(operand);
                    }
                    for reg in mem.regs() {
                        self.add(reg, shape.read_point(reg, self.step), false, Need::Register);
                    }
                }
                Operand::Reg(reg) if constraint.role == Role::Use => match constraint.fixed {
                    Some(fixed) => self.add_fixed(operand, false, fixed),
                    None => {
                        let access = self.input(insn, index, reg, &shape);
                        if constraint.tied_to.is_some() {
                            sources[0] = access;
                        } else if shape.commuting == Some(index) {
                            sources[1] = access;
                        }
                    }
                },
                _ => {}
            }
        }
        for (index, (operand, constraint)) in insn.constrained().enumerate() {
            let (&Operand::Reg(reg), true) = (operand, constraint.role.writes()) else { continue };
            if let Some(fixed) = constraint.fixed {
                self.add_fixed(operand, true, fixed);
            } else if let Some(result) = self.output(insn, index, reg, &shape) {
                for source in sources.into_iter().flatten() {
                    self.pair(Some(source), Some(result));
                    self.program.ties.push(source);
                }
                let pseudo = self.program.accesses[result].pseudo;
                self.remats.extend(Remat::of_insn(insn).map(|remat| (pseudo, remat)));
            }
        }
        self.reserve(during(self.step), during(self.step), shape.fixed);
    }

    fn input(
        &mut self,
        insn: &x86::Insn,
        index: usize,
        reg: Reg,
        shape: &Shape,
    ) -> Option<AccessId> {
        let constraints = insn.constraints();
        let is_tied = constraints[index].tied_to.is_some();
        let size = insn.operand_mode(index).size();
        let fold_if = |takes_memory: bool| {
            let fits = size <= move_mode(self.function.mode_of(reg)).size();
            if takes_memory && fits && !shape.has_memory { Need::Foldable } else { Need::Register }
        };
        let (point, need) = match shape.commuting {
            Some(second) if is_tied || second == index => {
                (before(self.step), fold_if(constraints[second].memory))
            }
            _ if is_tied => (before(self.step), Need::Anywhere),
            _ => {
                let takes_memory = constraints[index].memory || insn.pattern == pat::TEST_ZERO;
                (shape.read_point(reg, self.step), fold_if(takes_memory))
            }
        };
        let id = self.add(reg, point, false, need)?;
        self.program.accesses[id].size = size as u8;
        Some(id)
    }

    fn output(
        &mut self,
        insn: &x86::Insn,
        index: usize,
        reg: Reg,
        shape: &Shape,
    ) -> Option<AccessId> {
        let constraint = &insn.constraints()[index];
        let is_wide_constant = insn[1].imm().is_some_and(|value| i32::try_from(value).is_err());
        let need = match constraint.memory && !shape.has_memory && !is_wide_constant {
            true if shape.tied_source.is_some() => Need::Updatable,
            true => Need::Foldable,
            false => Need::Register,
        };
        let is_early = shape.tied_source.is_some() || constraint.role == Role::EarlyDef;
        let point = if is_early { during(self.step) } else { after(self.step) };
        let id = self.add(reg, point, true, need)?;
        self.program.accesses[id].size = insn.operand_mode(index).size() as u8;
        Some(id)
    }
}

/// What the operands of a machine insn have to do with each other.
struct Shape {
    has_memory: bool,
    fixed: RegSet,
    /// The input that is tied to a result in a register of the allocator's choice.
    tied_source: Option<Reg>,
    /// The position of a register that may change places with the tied source.
    commuting: Option<usize>,
}

impl Shape {
    #[inline]
    fn of(insn: &x86::Insn) -> Self {
        let mut shape =
            Self { has_memory: false, fixed: RegSet::EMPTY, tied_source: None, commuting: None };
        for (operand, constraint) in insn.constrained() {
            match (operand, constraint.fixed) {
                (Operand::Mem(_), _) => shape.has_memory = true,
                (Operand::Reg(_), Some(fixed)) => shape.fixed.insert(fixed),
                (&Operand::Reg(reg), None) if constraint.tied_to.is_some() => {
                    shape.tied_source = Some(reg);
                }
                _ => {}
            }
        }
        if shape.tied_source.is_some() {
            let second = commutative_pair(insn).map(|(_, second)| second);
            shape.commuting = second.filter(|&second| insn[second].reg().is_some());
        }
        shape
    }

    /// An ordinary input must outlast the move into a tied result, unless it is what is moved.
    #[inline]
    fn read_point(&self, reg: Reg, step: Step) -> Point {
        if self.tied_source == Some(reg) && self.fixed.is_empty() {
            before(step)
        } else {
            during(step)
        }
    }
}

/// Gives `d = a - d` and its kind a copy of `d` to read, as the move of `a` would overwrite it.
pub fn separate_tied_results(function: &mut Function) {
    for index in 0..function.layout.len() {
        let block = function.layout[index];
        let mut position = 0;
        while let Some(insn) = function.blocks[block].insns.get(position) {
            if let Some((mut machine, result)) = insn.machine().and_then(overwritten_input) {
                let (location, statement) = (insn.location, insn.statement);
                let mode = function.mode_of(result);
                let saved = function.new_pseudo(mode);
                machine.each_reg_mut(|reg, role| {
                    if *reg == result && role == Role::Use {
                        *reg = saved;
                    }
                });
                let copy =
                    function.new_insn(x86::Insn::mov(mode, saved, result), location, statement);
                function.blocks[block].insns[position].kind = machine.into();
                function.blocks[block].insns.insert(position, copy);
            }
            position += 1;
        }
    }
}

#[inline]
fn overwritten_input(insn: &x86::Insn) -> Option<(x86::Insn, Reg)> {
    let (source, constraint) = insn.constrained().find(|(_, it)| it.tied_to.is_some())?;
    let result = insn[constraint.tied_to? as usize].reg().filter(|reg| reg.is_pseudo())?;
    let mut reads_result = false;
    insn.each_reg(|reg, role| reads_result |= reg == result && role == Role::Use);
    (reads_result && source.reg() != Some(result)).then_some((*insn, result))
}
