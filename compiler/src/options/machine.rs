//! The flags for kernels and their like that take more than one line to carry out.

use gimlet_base::options::{CodeModel, Pic};
use gimlet_base::target::{Unit, register_number};

use super::code::{number, set};
use super::row::{Outcome, TAKEN, is_listed};
use super::{Goal, Invocation, Language, OptionError, Problem};

/// The processors that have no 64-bit mode.
const NARROW_PROCESSORS: &str = "i386 i486 i586 i686 pentium pentium-mmx pentiumpro pentium2 \
    pentium3 pentium4";

/// What was asked of code with words of 16 or 32 bits. Gimlet compiles none, but a kernel's build
/// gives the driver some to assemble.
#[derive(Default)]
pub struct NarrowCode {
    /// `-m16` or `-m32`.
    pub flag: Option<&'static str>,
    /// A flag that means something only beside one of those, and what is wrong with it otherwise.
    companion: Option<(String, Problem)>,
}

impl Invocation {
    pub(super) fn units(&mut self, units: &[Unit], is_on: bool) {
        units.iter().for_each(|&unit| self.options.target.set_unit(unit, is_on));
    }

    pub(super) fn fix_register(&mut self, name: &str) -> Outcome {
        self.options.machine.fixed_registers |=
            1 << register_number(name).ok_or(Problem::BadValue)?;
        TAKEN
    }

    pub(super) fn stack_boundary(&mut self, power: &str) -> Outcome {
        match number(power)? {
            2 => self.for_narrow_code("-mpreferred-stack-boundary=2".into(), Problem::BadValue),
            power @ (3 | 4) => set(&mut self.options.machine.stack_boundary, 1 << power),
            5..=12 => Err(Problem::Unsupported),
            _ => Err(Problem::BadValue),
        }
    }

    pub(super) fn stop_speculation(&mut self, kind: String) {
        self.options.machine.traps_after_returns = matches!(kind.as_str(), "return" | "all");
        self.options.machine.traps_after_jumps = matches!(kind.as_str(), "indirect-jmp" | "all");
    }

    pub(super) fn narrow_processor(&mut self, name: &str) -> Outcome {
        match is_listed(NARROW_PROCESSORS, name) {
            true => self.for_narrow_code(format!("-march={name}"), Problem::BadValue),
            false => Err(Problem::BadValue),
        }
    }

    pub(super) fn for_narrow_code(&mut self, flag: String, otherwise: Problem) -> Outcome {
        set(&mut self.narrow_code.companion, Some((flag, otherwise)))
    }

    /// Finds a flag that the others, or the inputs, rule out.
    pub(super) fn check_machine(&self) -> Result<(), OptionError> {
        let NarrowCode { flag, companion } = &self.narrow_code;
        let is_assembly = |it: &super::Source| {
            matches!(it.language, Language::Assembly | Language::AssemblyWithMacros)
        };
        let only_assembles = || {
            self.goal != Goal::Linked
                && self.sources().next().is_some()
                && self.sources().all(is_assembly)
        };
        let (flag, problem) = match (flag, companion) {
            (Some(_), _) if only_assembles() => return Ok(()),
            (Some(flag), _) => (*flag, Problem::Unsupported),
            (None, Some((flag, problem))) => (flag.as_str(), *problem),
            _ if self.options.machine.code_model == CodeModel::Kernel
                && self.options.pic != Pic::Off =>
            {
                ("-mcmodel=kernel", Problem::Needs("-fno-pie"))
            }
            _ => return Ok(()),
        };
        Err(OptionError { flag: flag.into(), problem })
    }
}

/// Whether a kind of `-mindirect-branch` or `-mfunction-return` asks for thunks. Gimlet defines none itself.
pub fn has_thunks(kind: &str) -> Result<bool, Problem> {
    match kind {
        "keep" | "thunk-extern" => Ok(kind != "keep"),
        "thunk" | "thunk-inline" => Err(Problem::Unsupported),
        _ => Err(Problem::BadValue),
    }
}
