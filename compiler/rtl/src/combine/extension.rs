//! Finds extensions and masks that clear only bits which are clear already, also around loops.
//!
//! ```text
//! loop(i):  j = zero_extend(i)          loop(i):  x = mem[p + i]
//!           x = mem[p + j]         =>             goto loop(i >> 1)
//!           goto loop(i >> 1)
//! ```

use gimlet_x86::{self as x86, Mode, Operand, Reg, pat};
use smallvec::SmallVec;

use crate::{BlockId, Cfg, Function, Kind};

/// How many definitions one question may look at.
const MOST_STEPS: usize = 32;

#[derive(Clone, Copy)]
enum Definition<'a> {
    Unknown,
    Insn(&'a x86::Insn),
    Parameter(BlockId, usize),
}

/// Makes the users of each needless extension read its input, which leaves it dead.
pub fn bypass_needless(function: &mut Function) {
    let (replacements, widened) = find(function);
    if replacements.is_empty() {
        return;
    }
    let mut sources: Vec<Option<Reg>> = vec![None; function.pseudos.len()];
    for (result, input) in replacements {
        sources[index(result)] = Some(input);
    }
    let rename = |reg: &mut Reg| {
        while let Some(source) = reg.pseudo_index().and_then(|it| sources[it]) {
            *reg = source;
        }
    };
    let rename_operand = |operand: &mut Operand| {
        if let Operand::Reg(reg) = operand {
            rename(reg);
        }
    };
    for position in 0..function.layout.len() {
        let block = &mut function.blocks[function.layout[position]];
        for insn in &mut block.insns {
            match &mut insn.kind {
                Kind::Bind(bind) => bind.operands.iter_mut().for_each(rename_operand),
                _ => insn.each_reg_mut(|reg, role| {
                    if role.reads() {
                        rename(reg)
                    }
                }),
            }
        }
        block.succs.iter_mut().flat_map(|edge| &mut edge.args).for_each(rename_operand);
    }
    // The allocator must now keep their upper halves.
    widened.into_iter().for_each(|reg| function.pseudos[index(reg)] = Mode::DI);
}

fn index(pseudo: Reg) -> usize {
    pseudo.pseudo_index().expect("only pseudos have definitions")
}

/// The input of an insn that changes nothing if that input fits in so many bits.
fn as_extension(insn: &x86::Insn) -> Option<(Reg, u32)> {
    let bits = match insn.pattern {
        pat::ZERO_EXTEND_QI | pat::ZERO_EXTEND_HI | pat::ZERO_EXTEND_SI => {
            insn.operand_mode(1).bits()
        }
        pat::SIGN_EXTEND_QI | pat::SIGN_EXTEND_HI | pat::SIGN_EXTEND_SI => {
            insn.operand_mode(1).bits() - 1
        }
        pat::AND => insn[2].imm().filter(|&mask| mask > 0 && mask & (mask + 1) == 0)?.count_ones(),
        _ => return None,
    };
    insn[0].reg().filter(|it| it.is_pseudo()).and(insn[1].reg()).map(|input| (input, bits))
}

/// Each result with the input that equals it; and the pseudos whose upper halves that relies on.
fn find(function: &Function) -> (Vec<(Reg, Reg)>, Vec<Reg>) {
    let mut definitions = vec![Definition::Unknown; function.pseudos.len()];
    let mut candidates = Vec::new();
    for (id, block) in function.ordered_blocks() {
        for (position, &param) in block.params.iter().enumerate() {
            definitions[index(param)] = Definition::Parameter(id, position);
        }
        for insn in block.insns.iter().filter_map(|it| it.machine()) {
            if let Some(result) = insn.operands().first().and_then(Operand::reg)
                && result.is_pseudo()
                && insn.pattern.constraints()[0].role.writes()
            {
                definitions[index(result)] = Definition::Insn(insn);
                candidates.extend(as_extension(insn).map(|(input, bits)| (result, input, bits)));
            }
        }
    }
    let (mut replacements, mut widened) = (Vec::new(), Vec::new());
    if !candidates.is_empty() {
        let cfg = Cfg::new(function);
        for (result, input, bits) in candidates {
            let mut search =
                Search { function, cfg: &cfg, definitions: &definitions, asked: SmallVec::new() };
            if search.is_below(input, bits) {
                replacements.push((result, input));
                widened.extend(search.asked.iter().map(|&(reg, _)| reg));
            }
        }
    }
    (replacements, widened)
}

struct Search<'a> {
    function: &'a Function,
    cfg: &'a Cfg<'a>,
    definitions: &'a [Definition<'a>],
    /// The questions so far. One "no" ends the search, so a repeated question is answered "yes".
    asked: SmallVec<[(Reg, u32); MOST_STEPS]>,
}

impl Search<'_> {
    /// Whether the whole register is below two to the `bits`.
    fn is_below(&mut self, reg: Reg, bits: u32) -> bool {
        let Some(definition) = reg.pseudo_index().map(|it| self.definitions[it]) else {
            return false;
        };
        if self.asked.contains(&(reg, bits)) {
            return true;
        }
        if self.asked.len() == MOST_STEPS {
            return false;
        }
        self.asked.push((reg, bits));
        match definition {
            Definition::Unknown => false,
            Definition::Insn(insn) => self.result_fits(insn, bits),
            Definition::Parameter(block, position) => {
                let (function, preds) = (self.function, self.cfg.preds(block));
                let edges = preds.iter().flat_map(|&pred| &function.blocks[pred].succs);
                let mut arguments =
                    edges.filter(|edge| edge.to == block).map(|edge| &edge.args[position]);
                preds.len() <= MOST_STEPS && arguments.all(|it| self.fits(it, bits))
            }
        }
    }

    fn fits(&mut self, operand: &Operand, bits: u32) -> bool {
        match *operand {
            Operand::Reg(reg) => self.is_below(reg, bits),
            Operand::Imm(value) => value >= 0 && value >> bits == 0,
            _ => false,
        }
    }

    fn result_fits(&mut self, insn: &x86::Insn, bits: u32) -> bool {
        let is_narrow = insn.mode == Mode::SI && bits >= 32;
        let mut input = |index: usize, bits: u32| self.fits(&insn[index], bits.min(63));
        match (insn.pattern, insn.operands().last().and_then(Operand::imm)) {
            _ if !matches!(insn.mode, Mode::SI | Mode::DI) => false,
            (pat::ZERO_EXTEND_QI | pat::ZERO_EXTEND_HI | pat::ZERO_EXTEND_SI, _) => {
                insn.operand_mode(1).bits() <= bits
            }
            (pat::MOV, Some(_)) => input(1, bits),
            (pat::MOV, None) => is_narrow && insn.loads(),
            // These may leave their destination as it was.
            (pat::BSF | pat::BSR | pat::TZCNT, _) => false,
            _ if is_narrow => true,
            (pat::AND, Some(mask)) => mask >= 0 && mask >> bits == 0,
            (pat::SHR, Some(count)) => {
                bits + count as u32 >= insn.mode.bits() || input(1, bits + count as u32)
            }
            (pat::SHL, Some(count)) => {
                bits.checked_sub(count as u32).is_some_and(|bits| input(1, bits))
            }
            (pat::ADD, _) => bits > 0 && input(1, bits - 1) && input(2, bits - 1),
            (pat::AND, None) => input(1, bits),
            (pat::OR | pat::XOR | pat::CMOV, _) => input(1, bits) && input(2, bits),
            _ => false,
        }
    }
}
