//! A finished function: what `final` makes, and what the encoder, the printer and the debug information read.

use gimlet_base::{BitSet, IndexVec, Location, Scopes, SymbolId};

use crate::{Anchor, CallSite, ConstantId, Insn, Label, Mode, Operand, Reg, TableId, Variable};

#[derive(Clone, Debug)]
pub struct Function {
    pub symbol: SymbolId,
    /// Of the entry, in bytes. No [`Item::Align`] inside may ask for more.
    pub alignment: u32,
    /// In the order of their addresses.
    pub items: Vec<Item>,
    /// Every label is less than this.
    pub label_count: usize,
    pub constants: IndexVec<ConstantId, Constant>,
    /// Each entry is 32 bits, the distance from the start of the table to the label; in a kernel, its address.
    pub jump_tables: IndexVec<TableId, Vec<Label>>,
    /// The symbols of labels whose address is taken. Each must be here if anything names it.
    pub label_symbols: Vec<(SymbolId, Label)>,
    /// Where the unwinder enters when an exception passes through any of the code before it.
    pub landing_pad: Option<Label>,
    pub scopes: Scopes,
    /// Empty without `-g`. A variable that is nowhere is still listed.
    pub variables: Vec<Variable>,
    /// Every call of an optimised function, under `-g`.
    pub call_sites: Vec<CallSite>,
}

impl Function {
    pub fn new(symbol: SymbolId) -> Function {
        Function {
            symbol,
            alignment: 1,
            items: Vec::new(),
            label_count: 0,
            constants: IndexVec::new(),
            jump_tables: IndexVec::new(),
            label_symbols: Vec::new(),
            landing_pad: None,
            scopes: Scopes::new(),
            variables: Vec::new(),
            call_sites: Vec::new(),
        }
    }

    pub fn has_asm(&self) -> bool {
        self.items.iter().any(|item| matches!(item, Item::Asm(..)))
    }

    /// Whether its `asm` statements, if it has any, mean the same whatever others came before, and
    /// leave nothing to those after. Most are barriers with no text, or only align a loop.
    pub fn stands_alone(&self) -> bool {
        let aligns = |text: &str| {
            text.strip_prefix(".p2align ").is_some_and(|power| power.parse::<u8>().is_ok())
        };
        self.items.iter().all(|item| match item {
            Item::Asm(asm, _) => asm.template.trim().is_empty() || aligns(asm.template.trim()),
            _ => true,
        })
    }

    /// The labels that code or data refers to. Control only ever falls into the others.
    pub fn mentioned_labels(&self) -> BitSet<Label> {
        let mut labels = BitSet::new(self.label_count);
        let mut mention = |anchor| {
            if let Anchor::Label(label) = anchor {
                labels.insert(label);
            }
        };
        for item in &self.items {
            match item {
                Item::Insn(insn, _) => insn.operands().iter().for_each(|it| mention(it.anchor())),
                Item::Asm(asm, _) => {
                    asm.operands.iter().for_each(|it| mention(it.operand.anchor()))
                }
                _ => {}
            }
        }
        let named = self.label_symbols.iter().map(|(_, label)| label);
        let in_data = self.jump_tables.iter().flatten().chain(named).chain(&self.landing_pad);
        in_data.for_each(|&label| mention(Anchor::Label(label)));
        labels
    }
}

#[derive(Clone, Debug)]
pub enum Item {
    /// Must be [strict](Insn::is_strict). The encoder shortens jumps to labels.
    Insn(Insn, Origin),
    Asm(Box<InlineAsm>, Origin),
    Label(Label),
    /// Pads with no-ops to a multiple of `1 << log2`, unless that takes more than `max_skip` bytes.
    Align {
        log2: u8,
        max_skip: u8,
    },
    /// A change to the unwinding rules, which holds from here on.
    Cfi(Cfi),
    /// Where a breakpoint on the function goes: the frame is made and the parameters are home.
    PrologueEnd,
    /// A source statement begins here, whether or not it has code of its own. In a function with none of these,
    /// each change of line begins a statement.
    Statement(Location),
}

/// Where an instruction came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Origin {
    pub location: Location,
    /// The id of the GIMPLE statement.
    pub statement: Option<u32>,
    /// The id of the RTL insn.
    pub insn: u32,
}

/// Call frame information. On entry the canonical frame address, the CFA, is `rsp + 8`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cfi {
    DefCfa(Reg, i32),
    DefCfaRegister(Reg),
    DefCfaOffset(i32),
    /// The register's old value is saved at this offset from the CFA.
    Offset(Reg, i32),
    /// The register has its old value again.
    Restore(Reg),
    /// The next three come only from `asm`.
    AdjustCfaOffset(i32),
    /// As `Offset`, from the register that the CFA is based on.
    RelOffset(Reg, i32),
    Undefined(Reg),
    RememberState,
    RestoreState,
}

/// A read-only constant, aligned to its size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Constant {
    /// The low 16 bytes, and the high ones.
    pub bits: [u128; 2],
    /// 4, 8, 16 or 32 bytes.
    pub size: u8,
}

impl Constant {
    pub fn bytes(&self) -> Vec<u8> {
        self.bits.iter().flat_map(|half| half.to_le_bytes()).take(self.size.into()).collect()
    }
}

/// An `asm` statement whose operands have their places.
#[derive(Clone, Debug)]
pub struct InlineAsm {
    pub template: String,
    /// In a basic `asm`, `%` and braces are plain text.
    pub is_basic: bool,
    /// The function may use AVX, so `%v` is a `v`.
    pub has_avx: bool,
    /// As the template numbers them: outputs, inputs, then the labels of an `asm goto`.
    pub operands: Vec<AsmOperand>,
}

#[derive(Clone, Debug)]
pub struct AsmOperand {
    pub operand: Operand,
    pub mode: Mode,
    /// For `%[name]`.
    pub name: Option<String>,
}
