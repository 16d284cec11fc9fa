//! What the code may assume of its surroundings, where those are not an ordinary process's: where
//! symbols lie, how the stack is aligned, and which registers are spoken for.

use crate::symbol::{Symbol, SymbolKind};
use crate::target::RegisterNumbers;

/// How far code and data may be from each other, and from address 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum CodeModel {
    /// All of it is within 2 GiB.
    #[default]
    Small,
    /// All of it is in the last 2 GiB of the address space.
    Kernel,
    /// Large variables may be anywhere.
    Medium,
    /// Anything may be anywhere.
    Large,
}

impl CodeModel {
    const NAMES: [(CodeModel, &str); 4] = [
        (CodeModel::Small, "small"),
        (CodeModel::Kernel, "kernel"),
        (CodeModel::Medium, "medium"),
        (CodeModel::Large, "large"),
    ];

    pub fn named(name: &str) -> Option<CodeModel> {
        Self::NAMES.iter().find(|it| it.1 == name).map(|it| it.0)
    }

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize].1
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MachineOptions {
    /// `-mcmodel=`
    pub code_model: CodeModel,
    /// `-mlarge-data-threshold=`: in the medium model, a variable of more bytes than this is large.
    pub large_data_threshold: u64,
    /// `-mpreferred-stack-boundary=`, in bytes: what the stack pointer is a multiple of at a call.
    pub stack_boundary: u32,
    /// `-ffixed-REG`
    pub fixed_registers: RegisterNumbers,
    /// `-mskip-rax-setup`
    pub skips_rax_setup: bool,
    /// `-mno-fp-ret-in-387`
    pub no_x87_results: bool,
    /// `-mindirect-branch=thunk-extern`
    pub branch_thunks: bool,
    /// `-mindirect-branch-register`
    pub branches_by_register: bool,
    /// `-mindirect-branch-cs-prefix`
    pub pads_thunk_calls: bool,
    /// `-mfunction-return=thunk-extern`
    pub return_thunks: bool,
    /// `-mharden-sls=`: a trap follows each return, and each indirect jump.
    pub traps_after_returns: bool,
    pub traps_after_jumps: bool,
}

impl Default for MachineOptions {
    fn default() -> Self {
        Self {
            code_model: CodeModel::Small,
            large_data_threshold: 65536,
            stack_boundary: 16,
            fixed_registers: 0,
            skips_rax_setup: false,
            no_x87_results: false,
            branch_thunks: false,
            branches_by_register: false,
            pads_thunk_calls: false,
            return_thunks: false,
            traps_after_returns: false,
            traps_after_jumps: false,
        }
    }
}

impl MachineOptions {
    /// Whether an entry is a label's address, in 64 bits, and not its distance from the table.
    pub fn has_absolute_jump_tables(&self) -> bool {
        self.code_model == CodeModel::Kernel
    }

    /// Whether the medium model keeps a variable apart, where no 32-bit displacement reaches it. A
    /// declaration of unknown size may be of such a one.
    pub fn is_large_data(&self, symbol: &Symbol) -> bool {
        let is_large = || {
            symbol.size > self.large_data_threshold || (symbol.size == 0 && !symbol.is_defined())
        };
        self.code_model == CodeModel::Medium
            && matches!(symbol.kind, SymbolKind::Variable | SymbolKind::Literal)
            && !symbol.thread_local
            && match &symbol.section {
                Some(name) => matches!(name.as_str(), ".ldata" | ".lbss" | ".lrodata"),
                None => is_large(),
            }
    }
}
