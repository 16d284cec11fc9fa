//! How each argument and result travels, and the callee's side of that: parameters and `return`.

use gimlet_base::options::Sanitizers;
use gimlet_base::symbol::{Definition, Inlining};
use gimlet_base::target::Feature;
use gimlet_base::{DeclId, SymbolId};
use gimlet_gimple::{Parameter, Passing, Ty, ValueId, VariableId};
use gimlet_tree::{ExprId, Qualifiers, Type};
use smallvec::{SmallVec, smallvec};

use crate::abi::{Pieces, Registers};
use crate::gimplifier::{Gimplifier, Rvalue, Shape};
use crate::lvalue::{Address, Lvalue};

pub enum Transport {
    /// As itself, widened to an `int` if narrower.
    Scalar(Ty),
    Pieces(Pieces),
    /// An argument: copied onto the stack.
    Stack {
        size: u64,
        align: u32,
    },
    /// By its address: a result in memory, an argument of variable size, or a large one under `ms_abi`.
    Reference,
}

impl Gimplifier<'_> {
    pub fn argument_transport(&self, ty: Type, registers: &mut Registers) -> Transport {
        if registers.are_microsoft {
            return self.microsoft_argument(ty);
        }
        if let Some(scalar) = self.as_itself(ty, *registers) {
            registers.take([scalar]);
            return Transport::Scalar(scalar);
        }
        let Some(size) = self.types.fixed_size(ty) else {
            registers.take([Ty::POINTER]);
            return Transport::Reference;
        };
        match self.wide_piece(ty, *registers).or_else(|| self.argument_pieces(ty)) {
            Some(pieces) if registers.take(pieces.iter().map(|it| it.ty)) => {
                Transport::Pieces(pieces)
            }
            _ if self.is_empty(ty) => Transport::Pieces(Pieces::new()),
            _ => Transport::Stack { size, align: self.stack_align(ty) as u32 },
        }
    }

    pub fn result_transport(&self, ty: Type, registers: Registers) -> Transport {
        match self.as_itself(ty, registers) {
            _ if registers.are_microsoft => self.microsoft_result(ty),
            Some(scalar) => Transport::Scalar(scalar),
            None if self.shape(ty) == Shape::Void => Transport::Pieces(Pieces::new()),
            None => {
                let pieces = self.wide_piece(ty, registers).or_else(|| self.result_pieces(ty));
                pieces.map_or(Transport::Reference, Transport::Pieces)
            }
        }
    }

    /// A vector that does not fill its register travels as an aggregate does.
    fn as_itself(&self, ty: Type, registers: Registers) -> Option<Ty> {
        let Shape::Scalar(it) = self.shape(ty) else { return None };
        let fills = !it.is_vector() || it.size() == 16 || (it.size() == 32 && registers.are_wide);
        (fills && !self.travels_in_pieces(ty)).then_some(it)
    }

    /// Whether a scalar travels as an aggregate does, and so needs a home in memory.
    pub fn travels_in_pieces(&self, ty: Type) -> bool {
        self.is_half(ty) || self.types.bit_int(ty).is_some_and(|it| it.width > 64)
    }

    /// The registers of a call of `callee` from here, before any is taken. A function that is
    /// compiled with this one is called in the way that it expects.
    pub fn registers_for(&self, callee: Option<SymbolId>) -> Registers {
        let own = self.function.traits.features;
        let features = match callee.map(|it| &self.symbols[it]) {
            Some(it) if it.attributes.inlining == Inlining::Always => {
                it.attributes.features(&self.options)
            }
            Some(it) if matches!(it.definition, Definition::Code) && own.has(Feature::Avx) => {
                it.attributes.features(&self.options)
            }
            _ => own,
        };
        Registers { are_wide: features.has(Feature::Avx), ..Registers::default() }
    }

    fn own_registers(&self) -> Registers {
        Registers { are_microsoft: self.function.traits.is_microsoft, ..self.registers_for(None) }
    }

    /// How the piece at `index` is passed.
    pub fn piece_passing(&self, ty: Type, pieces: &Pieces, index: usize) -> Passing {
        match (index, pieces.len()) {
            (0, 2) => Passing::Pair { align: self.stack_align(ty) as u32 },
            _ => Passing::Scalar,
        }
    }

    fn result_type(&self) -> Type {
        let signature = self.types.signature(self.unit[self.unit[self.id].decl].ty);
        signature.expect("a function has a signature").result
    }

    pub fn receive_parameters(&mut self) {
        let source = &self.unit[self.id];
        let signature = self.types.signature(self.unit[source.decl].ty);
        self.function.traits.variadic = signature.is_some_and(|it| it.is_variadic);
        self.function.traits.is_microsoft = signature.is_some_and(|it| it.attributes.is_microsoft);
        let mut registers = self.own_registers();
        let result = self.result_transport(self.result_type(), registers);
        self.function.returns = result.types();
        if let Transport::Reference = result {
            registers.take([Ty::POINTER]);
            self.result_address = Some(self.parameter(Ty::POINTER, Passing::Scalar, None));
        }
        let mut positions = SmallVec::<[usize; 8]>::new();
        for &decl in &source.parameters {
            positions.push(self.function.parameters.len());
            let transport = self.argument_transport(self.unit[decl].ty, &mut registers);
            self.receive(decl, transport);
        }
        self.note_extents(signature.map(|it| it.attributes).unwrap_or_default(), &positions);
        if source.needs_static_chain {
            let chain = self.parameter(Ty::POINTER, Passing::Chain, None);
            self.keep_chain(chain);
            self.describe_inherited();
        }
    }

    fn parameter(&mut self, ty: Ty, passing: Passing, variable: Option<VariableId>) -> ValueId {
        let value = self.function.new_name(ty, variable);
        self.add_parameter(value, passing, variable);
        value
    }

    fn add_parameter(&mut self, value: ValueId, passing: Passing, variable: Option<VariableId>) {
        let declared = variable.map(|it| self.unit[self.function.variables[it].decl].ty);
        let restrict = declared.is_some_and(|ty| ty.qualifiers().contains(Qualifiers::RESTRICT));
        self.function.parameters.push(Parameter {
            value,
            passing,
            variable,
            restrict,
            extent: None,
        });
    }

    fn receive(&mut self, decl: DeclId, transport: Transport) {
        let (ty, home) = (self.unit[decl].ty, self.home(decl));
        self.describe_if_captured(decl, false);
        match (transport, home.lvalue) {
            (Transport::Scalar(scalar), Lvalue::Name(name)) if !scalar.is_narrow() => {
                self.add_parameter(name, Passing::Scalar, home.variable);
                self.bind_name(name);
            }
            (Transport::Scalar(scalar), lvalue) => {
                let incoming = self.parameter(scalar.promoted(), Passing::Scalar, home.variable);
                let value = self.emit().resize(incoming, scalar, false);
                self.write(lvalue, ty, Rvalue::Scalar(value));
            }
            (Transport::Pieces(pieces), Lvalue::Memory(address)) => {
                for (index, &piece) in pieces.iter().enumerate() {
                    let passing = self.piece_passing(ty, &pieces, index);
                    let incoming = self.parameter(piece.ty, passing, home.variable);
                    self.store_piece(address, piece, incoming);
                }
            }
            (Transport::Stack { size, align }, Lvalue::Memory(address)) => {
                // Among the arguments it would have no redzones.
                let is_watched = self.sanitizes(Sanitizers::ADDRESS)
                    && self.unit.local(decl).is_some_and(|it| it.address_taken);
                let stays = self.homes.contains_key(&decl)
                    && self.unit.align(decl) <= align.into()
                    && !is_watched;
                let incoming = if stays { address } else { self.new_slot(size, align.into()) };
                self.add_parameter(incoming.base, Passing::Memory { size, align }, home.variable);
                if !stays {
                    self.write(home.lvalue, ty, Rvalue::Memory(incoming));
                }
            }
            (_, lvalue) => {
                let incoming = self.parameter(Ty::POINTER, Passing::Scalar, home.variable);
                if self.has_variable_size(ty) {
                    self.write(lvalue, Type::VOID_POINTER, Rvalue::Scalar(incoming));
                } else {
                    let value = self.read(Lvalue::Memory(Address::of(incoming).punned()), ty);
                    self.write(lvalue, ty, value);
                }
            }
        }
    }

    pub fn return_statement(&mut self, value: Option<ExprId>) {
        let ty = self.result_type();
        let results: SmallVec<[ValueId; 2]> = match (value, self.result_address) {
            (None, address) => address.into_iter().collect(),
            (Some(value), Some(address)) => {
                self.initialize(Lvalue::Memory(Address::of(address).punned()), value);
                smallvec![address]
            }
            (Some(value), None) => {
                match (self.value(value), self.result_transport(ty, self.own_registers())) {
                    (Rvalue::Void, _) => SmallVec::new(),
                    (value, Transport::Pieces(pieces)) => {
                        let address = self.in_memory(value, ty);
                        pieces.iter().map(|&piece| self.load_piece(address, piece)).collect()
                    }
                    (value, _) => smallvec![value.scalar()],
                }
            }
        };
        if self.sanitizes(Sanitizers::RETURNS_NONNULL) {
            self.check_result(&results);
        }
        if self.symbols[self.function.symbol].attributes.no_return {
            self.report_arrival();
        }
        self.count_line();
        self.leave_function(&results);
    }
}

impl Transport {
    /// The types in which a result comes back.
    pub fn types(&self) -> SmallVec<[Ty; 2]> {
        match self {
            Transport::Scalar(scalar) => smallvec![*scalar],
            Transport::Pieces(pieces) => pieces.iter().map(|piece| piece.ty).collect(),
            _ => smallvec![Ty::POINTER],
        }
    }
}
