//! Lvalues: where they are, and how to read and write them.

use gimlet_base::options::Sanitizers;
use gimlet_base::{Name, SymbolId};
use gimlet_gimple::{Access, AliasClass, BinaryOp, BlockId, FieldId, Op, Ty, ValueId};
use gimlet_tree::{self as tree, BitField, ExprId, ExprKind, Type, TypeKind};

use crate::gimplifier::{Gimplifier, Rvalue, Shape};
use crate::machine::segment_of;
use crate::sanitize::Purpose;

#[derive(Clone, Copy)]
pub enum Lvalue {
    /// A local that lives in a name.
    Name(ValueId),
    Memory(Address),
    /// A bit-field, with the address of its access unit.
    Bits(Address, BitField),
    /// A global register variable, by the name of its register.
    Register(Name),
}

/// `base + offset`, and what the path to it tells about aliasing.
#[derive(Clone, Copy)]
pub struct Address {
    pub base: ValueId,
    pub offset: i64,
    /// The innermost struct member on the path.
    field: Option<FieldId>,
    /// The path leads through a union or a `may_alias` type, so the type proves nothing.
    punned: bool,
    pub volatile: bool,
    /// Numbers here have their highest byte first.
    pub big_endian: bool,
    /// The register, `fs` or `gs`, whose segment it counts from.
    pub segment: Option<&'static str>,
    /// The path leads through a member that is less aligned than its type.
    packed: bool,
    /// For an [`Access`].
    align: u8,
}

impl Address {
    pub fn of(base: ValueId) -> Address {
        Address {
            base,
            offset: 0,
            field: None,
            punned: false,
            volatile: false,
            big_endian: false,
            segment: None,
            packed: false,
            align: 0,
        }
    }

    pub fn in_space_of(self, ty: Type) -> Address {
        Address { segment: segment_of(ty), ..self }
    }

    pub fn plus(self, bytes: u64) -> Address {
        Address { offset: self.offset.wrapping_add(bytes as i64), ..self }
    }

    pub fn punned(self) -> Address {
        Address { punned: true, ..self }
    }

    fn holding(self, ty: Type) -> Address {
        Address { volatile: self.volatile || ty.is_volatile(), ..self }
    }
}

impl Gimplifier<'_> {
    /// Where an expression's value is. One that is no lvalue is put in a temporary.
    pub fn lvalue(&mut self, expr: ExprId) -> Lvalue {
        let node = self.unit[expr];
        let address = match node.kind {
            ExprKind::Local(decl) => return self.local(decl),
            ExprKind::Global(symbol, _) if let Some(register) = self.global_register(symbol) => {
                return Lvalue::Register(register);
            }
            ExprKind::Global(symbol, _) | ExprKind::String(symbol) => {
                self.global(symbol).in_space_of(node.ty)
            }
            ExprKind::Deref(pointer) => self.pointee(pointer),
            ExprKind::Index(pointer, index) => {
                let start = self.pointee(pointer);
                self.element_of(expr, start, [pointer, index])
            }
            ExprKind::Lane(vector, index) => {
                let start = Address { big_endian: false, ..self.address(vector).punned() };
                self.element_of(expr, start, [vector, index])
            }
            ExprKind::Member(record, field) => return self.member(expr, record, field),
            ExprKind::Real(complex) => self.address(complex),
            ExprKind::Imaginary(complex) => {
                self.address(complex).plus(self.scalar_type(node.ty).size())
            }
            ExprKind::CompoundLiteral(decl, initializer) => {
                let lvalue = self.local(decl);
                self.initialize_parts(lvalue, node.ty, initializer);
                return lvalue;
            }
            _ => {
                let value = self.value(expr);
                self.in_memory(value, node.ty)
            }
        };
        Lvalue::Memory(address.holding(node.ty))
    }

    pub fn address(&mut self, expr: ExprId) -> Address {
        match self.lvalue(expr) {
            Lvalue::Memory(address) | Lvalue::Bits(address, _) => address,
            lvalue => {
                let value = self.read(lvalue, self.unit[expr].ty);
                self.in_memory(value, self.unit[expr].ty)
            }
        }
    }

    pub fn pointer(&mut self, address: Address) -> ValueId {
        self.emit().offset(address.base, address.offset)
    }

    pub fn in_memory(&mut self, value: Rvalue, ty: Type) -> Address {
        if let Rvalue::Memory(address) = value {
            return address;
        }
        let temporary = self.temporary(ty).punned();
        self.write(Lvalue::Memory(temporary), ty, value);
        temporary
    }

    fn global(&mut self, symbol: SymbolId) -> Address {
        Address::of(match self.symbols[symbol].thread_local {
            true => self.emit().value(Op::ThreadAddress(symbol), &[], Ty::POINTER),
            false => self.function_pointer(symbol),
        })
    }

    fn pointee(&mut self, pointer: ExprId) -> Address {
        let pointee = self.types.pointee(self.unit[pointer].ty);
        let address = match self.unit[pointer].kind {
            ExprKind::Decay(array) => self.address(array),
            _ => Address::of(self.scalar(pointer)).in_space_of(pointee.unwrap_or(Type::VOID)),
        };
        if pointee.is_some_and(|it| self.types.may_alias(it)) { address.punned() } else { address }
    }

    /// The address of `element`, which is `whole[index]`.
    pub fn element_of(
        &mut self,
        element: ExprId,
        start: Address,
        [whole, index]: [ExprId; 2],
    ) -> Address {
        if self.sanitizes(Sanitizers::BOUNDS | Sanitizers::POINTER_OVERFLOW) {
            return self.at(self.place(element), |this| {
                this.checked_element(element, start, [whole, index])
            });
        }
        let index = self.scalar(index);
        let bytes = self.scaled(index, self.unit[element].ty);
        match self.function.as_int(bytes) {
            Some(bytes) => start.plus(bytes as u64),
            None => self.displaced(start, bytes),
        }
    }

    pub fn displaced(&mut self, start: Address, bytes: ValueId) -> Address {
        Address { base: self.emit().binary(BinaryOp::PointerPlus, start.base, bytes), ..start }
    }

    fn member(&mut self, member: ExprId, record: ExprId, id: tree::FieldId) -> Lvalue {
        let (field, start) = (self.unit[id], self.address(record));
        let mut address = start.plus(field.offset).holding(self.unit[member].ty);
        if self.sanitizes(Sanitizers::ALL) {
            self.at(self.place(member), |this| this.check_pointer(record, start, Purpose::Member));
            address.packed |= u64::from(field.align) < self.types.align(field.ty);
        }
        if let Some(local) = field.variable_offset {
            let bytes = self.read_hidden(local);
            address = self.displaced(address, bytes);
        }
        address.field = Some(FieldId::new(id.index()));
        let record = self.types.record(self.unit[record].ty).expect("it has members");
        address.punned |= record.is_union;
        address.big_endian = record.is_big_endian;
        field.bits.map_or(Lvalue::Memory(address), |bits| Lvalue::Bits(address, bits))
    }

    pub fn read(&mut self, lvalue: Lvalue, ty: Type) -> Rvalue {
        match (lvalue, self.shape(ty)) {
            (Lvalue::Name(name), _) => Rvalue::Scalar(name),
            (Lvalue::Register(register), _) => self.read_register(register, ty),
            (Lvalue::Bits(unit, bits), _) => {
                let (scalar, signed) = (self.scalar_type(ty), self.types.is_signed(ty));
                Rvalue::Scalar(self.load_bits(unit, bits, scalar, signed))
            }
            (_, Shape::Void) => Rvalue::Void,
            (Lvalue::Memory(address), Shape::Memory) if address.segment.is_some() => {
                let copy = self.temporary(ty).punned();
                self.write(Lvalue::Memory(copy), ty, Rvalue::Memory(address))
            }
            (Lvalue::Memory(address), Shape::Memory) => Rvalue::Memory(address),
            (Lvalue::Memory(address), Shape::Scalar(scalar)) => Rvalue::Scalar(self.load_as(
                self.aligned(address, ty),
                scalar,
                self.alias_class(ty),
            )),
            (Lvalue::Memory(address), Shape::Complex(part)) => {
                let real = self.load(address, part);
                Rvalue::Complex(real, self.load(address.plus(part.size()), part))
            }
        }
    }

    /// Stores a value, and gives what the lvalue then holds.
    pub fn write(&mut self, lvalue: Lvalue, ty: Type, value: Rvalue) -> Rvalue {
        match (lvalue, value) {
            (Lvalue::Name(name), _) => {
                self.assign_name(name, value.scalar());
                return Rvalue::Scalar(name);
            }
            (Lvalue::Bits(unit, bits), _) => {
                self.store_bits(unit, bits, value.scalar());
                let signed = self.types.is_signed(ty);
                return Rvalue::Scalar(self.low_bits(value.scalar(), bits.width.into(), signed));
            }
            (Lvalue::Register(register), _) => self.write_register(register, ty, value),
            (_, Rvalue::Void) => {}
            (Lvalue::Memory(address), Rvalue::Scalar(scalar)) => {
                self.store_as(self.aligned(address, ty), scalar, self.alias_class(ty));
            }
            (Lvalue::Memory(address), Rvalue::Complex(real, imaginary)) => {
                self.store(address, real);
                self.store(address.plus(self.function.ty(real).size()), imaginary);
            }
            (Lvalue::Memory(to), Rvalue::Memory(from)) => {
                let size = self.size_of(ty);
                self.copy_bytes(to, from, size);
                return Rvalue::Memory(if to.volatile || to.segment.is_some() { from } else { to });
            }
        }
        value
    }

    pub fn assign_name(&mut self, name: ValueId, value: ValueId) {
        // `x = a + b` reads better than `_1 = a + b; x = _1`, and is one statement fewer.
        let last = self.function.last(BlockId::ENTRY).filter(|&last| {
            self.function.results(last).eq([value])
                && self.function.use_count(value) == 0
                && !self.home_names.contains(value)
        });
        match last {
            Some(last) => self.function.set_results(last, name.into()),
            None => self.copy(name, value),
        }
        self.bind_name(name);
    }

    /// Tells the debugger that the variable which lives in `name` has a new value.
    pub fn bind_name(&mut self, name: ValueId) {
        if self.tracks_variables()
            && let Some(variable) = self.function.name(name).and_then(|name| name.variable)
        {
            self.emit().bind(variable, None, name);
        }
    }

    pub fn copy_bytes(&mut self, to: Address, from: Address, size: ValueId) {
        if to.segment.or(from.segment).is_some() {
            self.copy_across_segments(to, from, size);
        } else if self.function.as_int(size) != Some(0) {
            let op = Op::MemCopy { may_overlap: false, volatile: to.volatile || from.volatile };
            let operands = [self.pointer(to), self.pointer(from), size];
            self.emit().effect(op, &operands);
        }
    }

    pub fn clear_bytes(&mut self, to: Address, size: ValueId) {
        if self.function.as_int(size) != Some(0) {
            let operands = [self.pointer(to), self.function.zero(Ty::I8), size];
            self.emit().effect(Op::MemSet { volatile: to.volatile }, &operands);
        }
    }

    /// A load that may alias anything.
    pub fn load(&mut self, address: Address, ty: Ty) -> ValueId {
        self.load_as(address, ty, AliasClass::Any)
    }

    /// A store that may alias anything.
    pub fn store(&mut self, address: Address, value: ValueId) {
        self.store_as(address, value, AliasClass::Any);
    }

    fn load_as(&mut self, address: Address, ty: Ty, class: AliasClass) -> ValueId {
        let stored = match address.segment {
            Some(_) => self.load_from_segment(address, ty),
            None => {
                let (base, access) = self.access(address, class);
                self.emit().load(ty, base, access)
            }
        };
        self.reordered(stored, address, class)
    }

    fn store_as(&mut self, address: Address, value: ValueId, class: AliasClass) {
        if address.segment.is_some() {
            let value = self.reordered(value, address, class);
            return self.store_in_segment(address, value);
        }
        let (base, access) = self.access(address, class);
        let value = self.reordered(value, address, class);
        self.emit().store(base, access, value);
    }

    /// Converts between a value and the order in which `address` holds its bytes.
    fn reordered(&mut self, value: ValueId, address: Address, class: AliasClass) -> ValueId {
        let ty = self.function.ty(value);
        if !address.big_endian || class == AliasClass::Pointer || ty.is_vector() || ty == Ty::I8 {
            return value;
        }
        let bits =
            self.emit().bitcast(value, Ty::int_of_size(ty.size()).expect("an integer's size"));
        let swapped = self.swap_bytes(bits);
        self.emit().bitcast(swapped, ty)
    }

    fn access(&mut self, address: Address, class: AliasClass) -> (ValueId, Access) {
        let (base, offset) = match i32::try_from(address.offset) {
            Ok(offset) if offset.unsigned_abs() < 1 << 30 => (address.base, offset),
            _ => (self.pointer(address), 0),
        };
        let class = if address.punned || !self.trusts_types() { AliasClass::Any } else { class };
        // Like gcc, let character members alias everything: programs cast between structs that
        // begin with the same few bytes.
        let field = address.field.filter(|_| class != AliasClass::Any);
        (base, Access { offset, class, field, align: address.align, volatile: address.volatile })
    }

    /// A sanitizer checks an access more cheaply if it knows that it is aligned.
    #[inline]
    fn aligned(&self, address: Address, ty: Type) -> Address {
        match self.sanitizes(Sanitizers::MEMORY) && !address.packed {
            true => Address { align: self.types.align(ty).min(16) as u8, ..address },
            false => address,
        }
    }

    fn trusts_types(&self) -> bool {
        !self.options.no_strict_aliasing
    }

    fn alias_class(&self, ty: Type) -> AliasClass {
        if self.types.may_alias(ty) {
            return AliasClass::Any;
        }
        match (self.types.kind(ty), self.scalar_type(ty)) {
            (TypeKind::Vector { .. }, _) => AliasClass::Any,
            (TypeKind::Pointer(_) | TypeKind::NullPointer, _) => AliasClass::Pointer,
            (_, Ty::I16) => AliasClass::Short,
            (_, Ty::I32) => AliasClass::Int,
            (_, Ty::I64) => AliasClass::Long,
            (_, Ty::F32) => AliasClass::Float,
            (_, Ty::F64) => AliasClass::Double,
            _ => AliasClass::Any,
        }
    }
}
