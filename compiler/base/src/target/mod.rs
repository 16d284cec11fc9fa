//! What the stages before RTL must know of the machine: the features that a function may use, the
//! names of the instructions that intrinsics stand for, and the code of a trampoline.

mod cpu_model;
mod features;
mod instruction;
mod processors;
mod prototype;
mod register;
mod trampoline;

pub use cpu_model::CpuTest;
pub use features::{Feature, Features, Selection, Unit};
pub use instruction::Instruction;
pub use processors::{host, processor, processor_names};
pub use prototype::{CType, IntrinsicFinder, IntrinsicId, Prototype};
pub use register::{FIRST_SSE_REGISTER, RegisterNumbers, STACK_POINTER, register_number};
pub use trampoline::{TrampolinePart, trampoline};
