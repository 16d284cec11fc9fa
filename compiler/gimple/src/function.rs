//! A function: its signature, its frame, and the tables that its statements live in.

use gimlet_base::location::Scope;
use gimlet_base::options::FloatEnvironment;
use gimlet_base::target::{Features, RegisterNumbers};
use gimlet_base::{FxHashMap, IndexVec, ScopeId, Scopes, Span, SymbolId, define_id, index_vec};
use smallvec::SmallVec;

use crate::uses::{OperandId, OperandLink};
use crate::{
    Asm, AsmId, Bind, BindId, Block, BlockId, Call, CallId, Case, Constant, Edge, EdgeId, Passing,
    Statement, StatementId, SwitchId, Ty, Value, ValueId, Variable, VariableId, VectorId,
};

define_id! { pub struct SlotId; }

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Form {
    /// All statements are in the entry block, with labels and gotos.
    Sequence,
    Cfg,
    Ssa,
}

/// Memory in the frame. One that no statement or parameter names takes no space.
#[derive(Clone, Copy, Debug, Hash)]
pub struct Slot {
    pub size: u64,
    pub align: u32,
    /// The variable that lives here throughout.
    pub variable: Option<VariableId>,
    /// Known only under a stack protector.
    pub contents: Contents,
    /// The line that declares its variable, or 0. Known only under the address sanitizer.
    pub line: u32,
}

impl Slot {
    /// One that holds no variable.
    pub fn new(size: u64, align: u32) -> Slot {
        Slot { size, align, variable: None, contents: Contents::default(), line: 0 }
    }
}

impl Slot {
    /// The size from which a slot's lifetime is marked, so that it can share its place.
    pub const WORTH_SHARING: u64 = 32;
}

/// What a slot holds that can be overrun.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Contents {
    #[default]
    NoArray,
    /// It is or holds an array, of none of the kinds below.
    Array,
    /// An array of characters that is smaller than a buffer.
    SmallCharacters,
    /// A record with a buffer in it.
    BufferInRecord,
    /// An array of at least `ssp-buffer-size` characters.
    Buffer,
}

impl Contents {
    /// The higher it is, the nearer the slot lies to the canary.
    pub fn risk(self) -> u8 {
        match self {
            Contents::NoArray => 0,
            Contents::Array => 1,
            Contents::SmallCharacters => 2,
            Contents::BufferInRecord => 3,
            Contents::Buffer => 4,
        }
    }
}

#[derive(Clone, Copy, Debug, Hash)]
pub struct Parameter {
    /// A name with no definition. For [`Passing::Memory`], the address of a slot whose home is
    /// among the incoming arguments.
    pub value: ValueId,
    pub passing: Passing,
    /// The variable that it is, or is a part of.
    pub variable: Option<VariableId>,
    /// A `restrict` pointer.
    pub restrict: bool,
    /// From the `access` attribute.
    pub extent: Option<Extent>,
}

/// How many bytes a parameter points to: the value of another, times the size of an element.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Extent {
    /// An index into the function's parameters.
    pub count: u8,
    pub element_size: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Traits {
    pub variadic: bool,
    /// It takes its arguments as [`Call::is_microsoft`] says, and keeps more registers for its caller.
    pub is_microsoft: bool,
    /// It calls `setjmp` or holds a `SetJump`, so control re-enters it along edges that the CFG
    /// lacks. In SSA form only memory carries values past those calls. It is not inlined.
    pub reentered: bool,
    /// It has a computed goto or takes the address of its frame, so it cannot be inlined.
    pub pinned: bool,
    /// It takes the address of one of its labels.
    pub exposes_labels: bool,
    /// A function that does so has been inlined into it.
    pub has_inlined_labels: bool,
    /// It builds a trampoline for a nested function on the stack.
    pub executes_stack: bool,
    /// It may hold an `ObjectSize` or a `Subobject`.
    pub measures_objects: bool,
    /// It may hold a `Requires`.
    pub lacks_features: bool,
    /// It may hold a `Check`, a `Poison` or an `Unpoison`.
    pub has_checks: bool,
    /// What its floating-point operations must respect.
    pub float_environment: FloatEnvironment,
    /// What its code may ask of the processor.
    pub features: Features,
    /// The registers that hold the unit's global register variables.
    pub fixed_registers: RegisterNumbers,
}

/// Statements, blocks and values are only ever added, so an id keeps its meaning from pass to
/// pass. Indexing by a statement, block or edge id reads it; changes go through methods, which
/// keep the use lists and the PHIs in step.
#[derive(Clone)]
pub struct Function {
    pub symbol: SymbolId,
    /// Its name in the definition.
    pub span: Span,
    /// Its closing brace.
    pub end: Span,
    pub form: Form,
    pub traits: Traits,
    pub parameters: Vec<Parameter>,
    pub returns: SmallVec<[Ty; 2]>,
    pub slots: IndexVec<SlotId, Slot>,
    pub variables: IndexVec<VariableId, Variable>,
    pub scopes: Scopes,
    pub calls: IndexVec<CallId, Call>,
    pub asms: IndexVec<AsmId, Asm>,
    pub switches: IndexVec<SwitchId, Vec<Case>>,
    /// Entries never change, so copies of a statement may share one.
    pub binds: IndexVec<BindId, Bind>,

    pub(crate) blocks: IndexVec<BlockId, Block>,
    pub(crate) edges: IndexVec<EdgeId, Edge>,
    pub(crate) statements: IndexVec<StatementId, Statement>,
    pub(crate) operands: IndexVec<OperandId, ValueId>,
    pub(crate) links: IndexVec<OperandId, OperandLink>,
    pub(crate) values: IndexVec<ValueId, Value>,
    pub(crate) types: IndexVec<ValueId, Ty>,
    pub(crate) constants: FxHashMap<(Ty, Value), ValueId>,
    pub(crate) vectors: IndexVec<VectorId, Constant>,
    pub(crate) vector_ids: FxHashMap<Constant, VectorId>,
    pub(crate) has_vectors: bool,
    pub(crate) label_count: usize,
    pub(crate) revision: u64,
}

impl Function {
    /// An empty sequence.
    pub fn new(symbol: SymbolId, span: Span) -> Function {
        Function {
            symbol,
            span,
            end: span,
            form: Form::Sequence,
            traits: Traits::default(),
            parameters: Vec::new(),
            returns: SmallVec::new(),
            slots: IndexVec::new(),
            variables: IndexVec::new(),
            scopes: index_vec![Scope { parent: None, inlined: None }],
            calls: IndexVec::new(),
            asms: IndexVec::new(),
            switches: IndexVec::new(),
            binds: IndexVec::new(),
            blocks: index_vec![Block::default(); 2],
            edges: IndexVec::new(),
            statements: IndexVec::new(),
            operands: IndexVec::new(),
            links: IndexVec::new(),
            values: IndexVec::new(),
            types: IndexVec::new(),
            constants: FxHashMap::default(),
            vectors: IndexVec::new(),
            vector_ids: FxHashMap::default(),
            has_vectors: false,
            label_count: 0,
            revision: 0,
        }
    }

    /// Makes room for about this many more statements.
    pub fn reserve(&mut self, statements: usize) {
        self.statements.reserve(statements);
        self.operands.reserve(statements * 2);
        self.links.reserve(statements * 2);
        self.values.reserve(statements);
        self.types.reserve(statements);
    }

    /// Gives up the spare room in its large tables, before a long wait.
    pub fn trim(&mut self) {
        // A copy, since the allocator shrinks in place what is more than half full.
        fn trim<T: Clone>(table: &mut Vec<T>) {
            if table.capacity() > table.len() + table.len() / 8 {
                *table = table.clone();
            }
        }
        trim(&mut self.statements.raw);
        trim(&mut self.operands.raw);
        trim(&mut self.links.raw);
        trim(&mut self.values.raw);
        trim(&mut self.blocks.raw);
        trim(&mut self.edges.raw);
        trim(&mut self.calls.raw);
    }

    pub fn new_scope(&mut self, parent: ScopeId) -> ScopeId {
        self.scopes.push(Scope { parent: Some(parent), inlined: None })
    }

    /// A number that changes whenever the shape of the CFG does, so that an analysis can tell
    /// whether it is still true.
    pub fn cfg_revision(&self) -> u64 {
        self.revision
    }

    /// The symbols that the code names, with repeats. Debug binds keep nothing alive.
    pub fn references(&self) -> Vec<SymbolId> {
        let mut symbols = Vec::with_capacity(self.calls.len() * 2);
        for statement in self.blocks().flat_map(|block| self.statements(block)) {
            match self[statement].op {
                op if op.is_debug() => continue,
                crate::Op::ThreadAddress(symbol) => symbols.push(symbol),
                _ => {}
            }
            for &operand in self.operands(statement) {
                if let Value::Symbol(symbol, _) = self.values[operand] {
                    symbols.push(symbol);
                }
            }
        }
        symbols
    }
}

macro_rules! index_by {
    ($($id:ty => $table:ident: $entry:ty),*) => {$(
        impl std::ops::Index<$id> for Function {
            type Output = $entry;

            #[inline]
            fn index(&self, id: $id) -> &$entry {
                &self.$table[id]
            }
        }

        impl std::ops::IndexMut<$id> for Function {
            #[inline]
            fn index_mut(&mut self, id: $id) -> &mut $entry {
                &mut self.$table[id]
            }
        }
    )*};
}

index_by!(BlockId => blocks: Block, EdgeId => edges: Edge, StatementId => statements: Statement);
