//! GIMPLE: three-address statements over signless scalars and vectors, in a control-flow graph, in SSA form.
//!
//! A [`Module`] holds a unit's symbols, data and functions.
//!
//! A [`Function`] passes through three [`Form`]s. It starts as one sequence with labels and gotos;
//! [`build_cfg`] cuts that into blocks; the `ssa` pass then gives each name one definition. In all
//! three, every name knows its uses.
//!
//! Aggregates are never values. They live in memory: in a [`Slot`] of the frame, or at a symbol.
//!
//! Internal to Gimlet: this interface may change in any release.

mod block;
mod build_cfg;
mod builder;
pub mod call_graph;
mod constant;
mod debug;
mod edit;
pub mod evaluate;
mod function;
mod link;
mod module;
mod op;
mod operator;
mod statement;
pub mod text;
mod ty;
mod uses;
mod value;
mod vector;
mod verify;

pub use block::{Block, BlockId, Edge, EdgeId, EdgeKind};
pub use build_cfg::build_cfg;
pub use builder::{Builder, Position};
pub use constant::Constant;
pub use debug::{Bind, BindId, DebugOp, Piece, Variable, VariableId};
pub use evaluate::{Outcome, evaluate};
pub use function::{Contents, Extent, Form, Function, Parameter, Slot, SlotId, Traits};
pub use link::{Link, Linked};
pub use module::{Bodies, FunctionId, Module, Outline};
pub use op::{
    Access, AliasClass, AllocatedSize, Asm, AsmId, AsmOperand, Call, CallId, Case, FieldId,
    Intrinsic, Op, Passing, SwitchId, Trigger,
};
pub use operator::{BinaryOp, Comparison, UnaryOp};
pub use statement::{Statement, StatementId, Values};
pub use ty::Ty;
pub use uses::Use;
pub use value::{LabelId, Name, Value, ValueId, VectorId};
pub use vector::{Picks, VectorOperation};
pub use verify::{Fault, verify};

pub type Dominators = gimlet_base::graph::Dominators<BlockId>;
pub type Loops = gimlet_base::graph::Loops<BlockId>;
