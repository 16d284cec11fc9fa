//! The state of one function's lowering, and the small helpers that every part of it uses.

use gimlet_base::options::Sanitizers;
use std::borrow::Cow;

use gimlet_base::target::{STACK_POINTER, register_number};
use gimlet_base::{
    BitSet, DeclId, FxHashMap, Interner, Level, Location, Options, SourceMap, Span, SymbolId,
    Symbols,
};
use gimlet_gimple::{
    BlockId, Builder, Comparison, Function, Intrinsic, Op, Position, Slot, StatementId, Ty, ValueId,
};
use gimlet_tree::{FunctionId, Size, StmtKind, Type, TypeKind, Types, Unit};

use crate::Program;
use crate::jump::Jumps;
use crate::lifetime::Lifetimes;
use crate::local::Home;
use crate::lvalue::Address;
use crate::nested::Nest;
use crate::sanitize::Checks;

/// Of source, as a rule.
const BYTES_PER_STATEMENT: usize = 8;

pub struct Gimplifier<'a> {
    pub unit: &'a Unit,
    pub types: &'a Types,
    pub symbols: &'a Symbols,
    pub names: &'a Interner,
    pub sources: &'a SourceMap,
    /// The function's own.
    pub options: Cow<'a, Options>,
    pub id: FunctionId,
    pub function: Function,
    /// That of the statements being made.
    pub location: Location,
    pub homes: FxHashMap<DeclId, Home>,
    /// The names that are homes of locals, and so may be assigned again.
    pub home_names: BitSet<ValueId>,
    pub jumps: Jumps,
    pub lifetimes: Lifetimes,
    pub nest: Nest,
    /// Where the caller wants a result that comes back in memory.
    pub result_address: Option<ValueId>,
    /// Those that are on in this function.
    pub sanitizers: Sanitizers,
    pub checks: Checks,
    /// See [`Gimplifier::place`].
    pub places_as_gcc: bool,
}

/// How GIMPLE holds a value of some C type.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Void,
    Scalar(Ty),
    Complex(Ty),
    Memory,
}

/// The value of an expression, in its [`Shape`].
#[derive(Clone, Copy)]
pub enum Rvalue {
    Void,
    Scalar(ValueId),
    Complex(ValueId, ValueId),
    Memory(Address),
}

impl Rvalue {
    pub fn scalar(self) -> ValueId {
        match self {
            Rvalue::Scalar(value) => value,
            _ => unreachable!("the tree has a scalar here"),
        }
    }
}

impl<'a> Gimplifier<'a> {
    pub fn new(
        program: Program<'a>,
        sources: &'a SourceMap,
        id: FunctionId,
        symbol: SymbolId,
    ) -> Self {
        let Program { unit, symbols, names, options } = program;
        let source = &unit[id];
        let mut function = Function::new(symbol, unit[source.decl].span);
        let end = unit[source.body].span.end;
        function.end = Span { start: end.saturating_sub(1), end };
        function.traits.reentered = source.calls_setjmp;
        function.traits.features = symbols[symbol].attributes.features(options);
        let registers = unit.global_registers.iter().filter_map(|it| register_number(&names[it.1]));
        function.traits.fixed_registers =
            registers.fold(0, |all, it| all | 1 << it) & !(1 << STACK_POINTER);
        let options = symbols[symbol].attributes.overrule(options);
        function.traits.float_environment = options.float_environment;
        let bytes = source.span.end.saturating_sub(source.span.start) as usize;
        function.reserve((bytes / BYTES_PER_STATEMENT).min(4096));
        Self {
            unit,
            types: &unit.types,
            symbols,
            names,
            sources,
            sanitizers: options.sanitize.enabled,
            checks: Checks::default(),
            places_as_gcc: options.reports_places(),
            options,
            id,
            location: Location { span: function.span, ..Location::NONE },
            function,
            homes: FxHashMap::default(),
            home_names: BitSet::default(),
            jumps: Jumps::default(),
            lifetimes: Lifetimes::default(),
            nest: Nest::default(),
            result_address: None,
        }
    }

    pub fn run(mut self) -> Function {
        self.open_nest();
        self.receive_parameters();
        self.await_nonlocal_gotos();
        let body = self.unit[self.id].body;
        match self.unit[body].kind {
            StmtKind::Block(list) => self.unit[list].iter().for_each(|&it| self.statement(it)),
            _ => self.statement(body),
        }
        self.finish_returns();
        self.dispatch_computed_gotos();
        self.finish_checks();
        self.function
    }

    /// Whether the optimiser will run, so that variables may live in names.
    pub fn is_optimizing(&self) -> bool {
        self.options.level > Level::O0
    }

    /// Whether to say, in debug statements, what the optimiser would otherwise obscure.
    pub fn tracks_variables(&self) -> bool {
        self.options.debug_info && self.is_optimizing()
    }

    pub fn mark_statement(&mut self) -> Option<StatementId> {
        self.tracks_variables().then(|| self.emit().effect(Op::DebugMarker, &[]))
    }

    /// Appends to the sequence.
    #[inline]
    pub fn emit(&mut self) -> Builder<'_> {
        Builder::new(&mut self.function, Position::Last(BlockId::ENTRY), self.location)
    }

    /// Runs `lower` with the statements that it makes attributed to `span`.
    #[inline]
    pub fn at<T>(&mut self, span: Span, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.location.span;
        if !span.is_none() {
            self.location.span = span;
        }
        let result = lower(self);
        self.location.span = outer;
        result
    }

    pub fn shape(&self, ty: Type) -> Shape {
        match self.types.kind(ty) {
            TypeKind::Void | TypeKind::Error => Shape::Void,
            TypeKind::Complex(part) => Shape::Complex(self.scalar_type(part)),
            TypeKind::Vector { element, lanes } => {
                Ty::vector(self.scalar_type(element), lanes.into())
                    .map_or(Shape::Memory, Shape::Scalar)
            }
            TypeKind::Array { .. } | TypeKind::Record(_) | TypeKind::Function(_) => Shape::Memory,
            TypeKind::BitInt(it) if it.container().is_none() => Shape::Memory,
            _ => Shape::Scalar(self.scalar_type(ty)),
        }
    }

    /// The GIMPLE type of an integer, floating or pointer type.
    pub fn scalar_type(&self, ty: Type) -> Ty {
        match (self.types.int_kind(ty), self.types.carrier(ty)) {
            (Some(int), _) => Ty::int_of_size(int.size()).expect("an integer's size"),
            (_, Some(format)) => Ty::of_format(format),
            _ => Ty::POINTER,
        }
    }

    /// `sizeof`, which may be known only at run time.
    pub fn size_of(&mut self, ty: Type) -> ValueId {
        match self.types.size(ty) {
            Some(Size::Variable(local)) => self.read_hidden(local),
            Some(Size::Fixed(size)) => self.long(size as i64),
            None => self.long(0),
        }
    }

    pub fn long(&mut self, value: i64) -> ValueId {
        self.function.int(Ty::I64, value.into())
    }

    pub fn new_slot(&mut self, size: u64, align: u64) -> Address {
        let slot = Slot::new(size, align as u32);
        let slot = self.function.slots.push(slot);
        Address::of(self.function.slot_address(slot, 0))
    }

    /// Fresh memory for a value of this type.
    pub fn temporary(&mut self, ty: Type) -> Address {
        let align = self.types.align(ty);
        match self.types.size(ty) {
            Some(Size::Variable(_)) => {
                let size = self.size_of(ty);
                Address::of(self.allocate(size, align))
            }
            _ => {
                let address = self.new_slot(self.types.fixed_size(ty).unwrap_or(0), align);
                self.note_contents(address, ty);
                address
            }
        }
    }

    /// Takes `size` bytes from the stack.
    pub fn allocate(&mut self, size: ValueId, align: u64) -> ValueId {
        let alloca = Intrinsic::Alloca { align: align.max(16) as u32 };
        let address = self.emit().value(Op::Intrinsic(alloca), &[size], Ty::POINTER);
        self.note_stack_pointer();
        address
    }

    pub fn copy(&mut self, to: ValueId, value: ValueId) {
        self.emit().statement(Op::Copy, &[value], to.into());
    }

    /// `a comparison b ? choices[0] : choices[1]`
    pub fn select(
        &mut self,
        comparison: Comparison,
        [a, b]: [ValueId; 2],
        choices: [ValueId; 2],
    ) -> ValueId {
        let ty = self.function.ty(choices[0]);
        self.emit().value(Op::Select(comparison), &[a, b, choices[0], choices[1]], ty)
    }

    /// The zero of a value's type.
    pub fn zero_like(&mut self, value: ValueId) -> ValueId {
        self.function.zero(self.function.ty(value))
    }
}
