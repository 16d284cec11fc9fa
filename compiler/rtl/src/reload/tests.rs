//! Seeded random functions, allocated and then checked.

use gimlet_base::{Level, Location, Options, Span, SymbolId};
use gimlet_x86::{self as x86, Cond, Mem, Mode, Operand, Reg, RegSet, Role, insn, pat};
use smallvec::smallvec;

use super::check::{Original, check};
use crate::{Asm, AsmOperand, Binding, BlockId, Call, Edge, Function, Kind, Stage};

const MODES: [Mode; 3] = [Mode::DI, Mode::SI, Mode::DF];
const ARGUMENTS: [Reg; 6] = [Reg::RDI, Reg::RSI, Reg::RDX, Reg::RCX, Reg::R8, Reg::R9];

struct Generator {
    seed: u64,
    function: Function,
    block: BlockId,
    /// With an `asm`, the function is not for the allocator of `-O0`.
    has_asm: bool,
    /// The pseudos that may be read here.
    known: Vec<Reg>,
}

impl Generator {
    fn below(&mut self, bound: usize) -> usize {
        self.seed = self.seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.seed >> 33) as usize % bound
    }

    fn emit(&mut self, kind: impl Into<Kind>) {
        let insn = self.function.new_insn(kind, Location::NONE, None);
        self.function.blocks[self.block].insns.push(insn);
    }

    /// An old pseudo; recent ones are likelier.
    fn read(&mut self, mode: Mode) -> Reg {
        loop {
            let reach = if self.below(2) == 0 { self.known.len().min(6) } else { self.known.len() };
            let age = self.below(reach);
            let reg = self.known[self.known.len() - 1 - age];
            if self.function.mode_of(reg) == mode {
                return reg;
            }
        }
    }

    fn fresh(&mut self, mode: Mode) -> Reg {
        let reg = self.function.new_pseudo(mode);
        self.known.push(reg);
        reg
    }

    fn argument(&mut self, mode: Mode) -> Operand {
        match self.below(12) {
            0 => Operand::Imm(self.below(3) as i64),
            1 if mode != Mode::SI => Operand::Imm(1 << 40),
            _ => self.read(mode).into(),
        }
    }

    fn statement(&mut self) {
        let mode = MODES[self.below(2)];
        let (a, b, c) = (self.read(mode), self.read(mode), self.read(Mode::SI));
        let (x, y) = (self.read(Mode::DF), self.read(Mode::DF));
        let memory = Mem::indexed(self.read(Mode::DI), self.read(Mode::DI), 4, 8);
        let insn = match self.below(18) {
            0 | 1 => insn!(pat::ADD, mode, self.fresh(mode), a, b),
            2 => insn!(pat::SUB, mode, self.fresh(mode), a, b),
            3 => insn!(pat::SHL, mode, self.fresh(mode), a, c),
            4 => insn!(pat::DIVMOD, mode, self.fresh(mode), self.fresh(mode), a, b),
            5 => insn!(pat::CMOV, mode, self.fresh(mode), a, b, Cond::Equal),
            6 => insn!(pat::XOR, mode, self.fresh(mode), a, memory),
            7 => x86::Insn::mov(mode, memory, a),
            8 => x86::Insn::mov(mode, self.fresh(mode), a),
            9 => x86::Insn::mov(mode, self.fresh(mode), self.below(5) as i64 - 1),
            10 => insn!(pat::FADD, Mode::DF, self.fresh(Mode::DF), x, y),
            11 => insn!(pat::FDIV, Mode::DF, self.fresh(Mode::DF), x, y),
            12 => insn!(pat::TEST_ZERO, mode, a),
            // A second definition, which SSA form does not have but RTL allows.
            13 => insn!(pat::SUB, mode, b, a, b),
            14 if self.has_asm => return self.asm(mode),
            15 => return self.call(memory),
            16 => insn!(pat::ADD, mode, memory, memory, a),
            _ => insn!(pat::LEA, Mode::DI, self.fresh(Mode::DI), Mem::at(Reg::FRAME, 0)),
        };
        self.emit(insn);
    }

    fn call(&mut self, memory: Mem) {
        let target =
            if self.below(2) == 0 { memory.into() } else { Operand::from(self.read(Mode::DI)) };
        let general = ARGUMENTS[..self.below(7)].iter().map(|&reg| (reg, Mode::DI));
        let sse = (0..self.below(4) as u32).map(|index| (Reg::xmm(index), Mode::DF));
        let args =
            general.chain(sse).map(|(reg, mode)| Binding { reg, mode, value: self.argument(mode) });
        let args = args.collect();
        let result = Binding { reg: Reg::RAX, mode: Mode::DI, value: self.fresh(Mode::DI).into() };
        let (insn, clobbers) = (insn!(pat::CALL, Mode::VOID, target), RegSet::CALL_CLOBBERED);
        self.emit(Kind::Call(Box::new(Call {
            insn,
            args,
            results: smallvec![result],
            clobbers,
            tracking: Default::default(),
        })));
    }

    fn asm(&mut self, mode: Mode) {
        let operand = |reg: Reg, role, fixed, tied_to| AsmOperand {
            value: reg.into(),
            mode,
            role,
            fixed,
            tied_to,
        };
        let inputs = [(None, Some(0)), (Some(Reg::RBX), None), (None, None), (None, None)];
        let inputs =
            inputs.map(|(fixed, tied_to)| operand(self.read(mode), Role::Use, fixed, tied_to));
        let outputs = [(Role::Def, None), (Role::EarlyDef, None), (Role::Def, Some(Reg::RDX))];
        let outputs = outputs.map(|(role, fixed)| operand(self.fresh(mode), role, fixed, None));
        self.emit(Kind::Asm(Box::new(Asm {
            template: String::new(),
            is_basic: false,
            operands: outputs.into_iter().chain(inputs).collect(),
            first_label: 0,
            names: Vec::new(),
            clobbers: RegSet::of(&[Reg::RSI, Reg::R12]),
            is_volatile: true,
            clobbers_memory: false,
        })));
    }

    fn edge(&mut self, to: BlockId, probability: f32) -> Edge {
        let params = self.function.blocks[to].params.clone();
        let args: Vec<_> =
            params.into_iter().map(|it| self.argument(self.function.mode_of(it))).collect();
        Edge { sources: vec![Location::NONE; args.len()], to, probability, args }
    }

    fn end_block(&mut self, next: Option<BlockId>) {
        let Some(next) = next else {
            let value = self.read(Mode::DI).into();
            return self.emit(Kind::Return(vec![Binding { reg: Reg::RAX, mode: Mode::DI, value }]));
        };
        let other = BlockId::new(1 + self.below(self.function.blocks.len() - 1));
        let (kind, succs) = match self.below(3) {
            0 => (Kind::Jump, smallvec![self.edge(next, 1.0)]),
            _ => (
                Kind::Branch(Cond::Equal.into()),
                smallvec![self.edge(other, 0.3), self.edge(next, 0.7)],
            ),
        };
        self.function.blocks[self.block].succs = succs;
        self.emit(kind);
    }
}

/// Any graph of blocks, whose values come from the entry block and from their parameters.
fn random_function(seed: u64, has_asm: bool) -> Function {
    let function = Function::new(SymbolId::new(0), Span::NONE, Span::NONE);
    let mut it = Generator { seed, function, block: Function::ENTRY, has_asm, known: Vec::new() };
    let pressure = 1 + it.below(40);
    for _ in 0..1 + it.below(12) {
        let frequency = [0.01, 0.5, 1.0, 8.0, 100.0][it.below(5)];
        let block = it.function.new_block(frequency);
        for _ in 0..it.below(pressure) {
            let mode = MODES[it.below(3)];
            let param = it.function.new_pseudo(mode);
            it.function.blocks[block].params.push(param);
        }
        it.function.layout.push(block);
    }
    let params = [Reg::RDI, Reg::RSI, Reg::XMM0].into_iter().zip(MODES);
    let params =
        params.map(|(reg, mode)| Binding { reg, mode, value: it.fresh(mode).into() }).collect();
    it.emit(Kind::Entry(params));
    let (layout, mut global_count) = (it.function.layout.clone(), None);
    for (position, &block) in layout.iter().enumerate() {
        it.block = block;
        it.known.extend(&it.function.blocks[block].params);
        (0..it.below(pressure + 4)).for_each(|_| it.statement());
        it.end_block(layout.get(position + 1).copied());
        it.known.truncate(*global_count.get_or_insert(it.known.len()));
    }
    it.function.stage = Stage::Instantiated;
    it.function
}

fn options(level: Level) -> Options {
    Options { level, checking: true, ..Options::default() }
}

fn listing(function: &Function) -> String {
    let insns = function.ordered_blocks().flat_map(|(_, block)| &block.insns);
    insns.map(|insn| format!("{} {:?}\n", insn.id, insn.kind)).collect()
}

#[test]
fn random_functions_keep_their_values_and_meet_their_constraints() {
    for (seed, level) in (0..1500).flat_map(|seed| [(seed, Level::O0), (seed, Level::O2)]) {
        let mut function = random_function(seed, level == Level::O2);
        let allocation = crate::ira::run(&mut function, &options(level)).unwrap();
        assert_eq!(matches!(allocation, crate::Allocation::Local(_)), level == Level::O0);
        let before = listing(&function);
        if let Err(fault) = super::run(&mut function, allocation, &options(level)) {
            panic!("seed {seed} at {level:?}: {fault}\n{before}\n{}", listing(&function));
        }
        let insns = function.ordered_blocks().flat_map(|(_, block)| &block.insns);
        for insn in insns.filter_map(|insn| insn.machine()) {
            let mut framed = *insn;
            framed.each_reg_mut(|reg, _| *reg = if reg.is_virtual() { Reg::RSP } else { *reg });
            assert!(framed.is_strict(), "seed {seed} at {level:?}: {insn:?}");
        }
    }
}

#[test]
fn the_checker_notices_a_missing_move() {
    let (mut noticed, mut tried) = (0, 0);
    for seed in 0..200 {
        let mut function = random_function(seed, true);
        let allocation = crate::ira::allocate_globally(&mut function, &options(Level::O2)).unwrap();
        let (original, bound) = (Original::new(&function), function.insn_bound());
        super::reload(&mut function, &allocation, Default::default());
        let insns = &mut function.blocks[BlockId::new(1)].insns;
        if let Some(position) = insns.iter().position(|it| it.id.index() >= bound) {
            insns.remove(position);
            tried += 1;
            noticed += usize::from(check(&original, &function, &allocation).is_err());
        }
    }
    // A few moves bring a value that is never read, or one that is there already.
    assert!(tried > 100 && noticed * 10 > tried * 7, "{noticed} of {tried}");
}
