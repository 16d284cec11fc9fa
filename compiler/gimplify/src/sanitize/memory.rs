//! The checks of pointers, of indices, and of what is read through them.

use gimlet_base::Span;
use gimlet_base::options::Sanitizers;
use gimlet_gimple::{BinaryOp, Call, Intrinsic, Op, Passing, Trigger, Ty, Value, ValueId};
use gimlet_tree::{CallAttributes, CompareOp, ExprId, ExprKind, IntKind, Length, Type, TypeKind};
use smallvec::smallvec;

use super::{COMPARED_POINTERS, Detail, Handler, SUBTRACTED_POINTERS, Site};
use crate::gimplifier::{Gimplifier, Rvalue};
use crate::lvalue::{Address, Lvalue};

/// What a pointer is followed for, by libubsan's numbers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Load = 0,
    Store = 1,
    Member = 3,
}

impl Gimplifier<'_> {
    /// `pointer + bytes`
    pub(super) fn checked_offset(&mut self, pointer: ValueId, bytes: ValueId) -> ValueId {
        let constant = self.function.as_int(bytes);
        let sum = match constant {
            Some(bytes) => self.emit().offset(pointer, bytes as i64),
            None => self.emit().binary(BinaryOp::PointerPlus, pointer, bytes),
        };
        if constant != Some(0) && !self.options.wrapv_pointer {
            let trigger = if constant > Some(0) { Trigger::Carries } else { Trigger::Wraps };
            let site = &mut Site::new(Handler::PointerOverflow, &[], &[pointer, sum]);
            self.check(Sanitizers::POINTER_OVERFLOW, trigger, [pointer, bytes], site);
        }
        sum
    }

    /// The address of `element`, which is `whole[index]` for a pointer or a vector, and that starts at `start`.
    pub fn checked_element(
        &mut self,
        element: ExprId,
        start: Address,
        [whole, index]: [ExprId; 2],
    ) -> Address {
        let written = self.unconverted(index);
        let (value, ty) = (self.scalar(written), self.unit[written].ty);
        let index = self.convert_scalar(value, ty, Type::LONG);
        let array = match self.unit[whole].kind {
            ExprKind::Decay(array) => array,
            _ => whole,
        };
        let length = self.length_of(array).filter(|_| self.sanitizes(Sanitizers::BOUNDS));
        if let Some(length) = length {
            // The address just past the end may be taken.
            let trigger = if self.checks.addressed == Some(element) {
                Trigger::Above
            } else {
                Trigger::AboveEq
            };
            let site = &mut Site::new(
                Handler::Index,
                &[self.unit[array].ty, ty].map(Detail::Type),
                &[value],
            );
            self.check(Sanitizers::BOUNDS, trigger, [index, length], site);
        }
        let bytes = self.scaled(index, self.unit[element].ty);
        match self.function.as_int(bytes) {
            Some(bytes) if bytes >= 0 || length.is_some() => start.plus(bytes as u64),
            _ if length.is_some() => self.displaced(start, bytes),
            _ => {
                let (first, mut address) = (self.pointer(start), start);
                (address.base, address.offset) = (self.checked_offset(first, bytes), 0);
                address
            }
        }
    }

    /// The number of elements of an array or a vector, if an index must stay below that.
    fn length_of(&mut self, array: ExprId) -> Option<ValueId> {
        match self.types.kind(self.unit[array].ty) {
            TypeKind::Vector { lanes, .. } => Some(self.long(lanes.into())),
            _ if !self.sanitizes(Sanitizers::TRAILING_BOUNDS) && self.may_be_longer(array) => None,
            TypeKind::Array { length: Length::Fixed(length @ 1..), .. } => {
                Some(self.long(length as i64))
            }
            TypeKind::Array { length: Length::Variable(local), .. } => {
                Some(self.read_hidden(local))
            }
            _ => None,
        }
    }

    /// Programs allocate more room for an array that ends a record, whatever its declared length.
    fn may_be_longer(&self, array: ExprId) -> bool {
        let mut part = array;
        while let ExprKind::Member(whole, field) = self.unit[part].kind {
            let record = self.types.record(self.unit[whole].ty).expect("it has members");
            if record.fields().next_back() != Some(field) {
                return false;
            }
            part = whole;
        }
        part != array && self.is_behind_pointer(self.outermost(part))
    }

    /// The object that an lvalue is a member, an element or a part of, or else itself.
    fn outermost(&self, mut lvalue: ExprId) -> ExprId {
        use ExprKind::*;
        loop {
            lvalue = match self.unit[lvalue].kind {
                Member(whole, _) | Lane(whole, _) | Real(whole) | Imaginary(whole) => whole,
                Index(start, _) | Deref(start) if let Decay(array) = self.unit[start].kind => array,
                _ => return lvalue,
            };
        }
    }

    /// Whether it is `*p` or `p[i]`, where `p` is no array.
    fn is_behind_pointer(&self, lvalue: ExprId) -> bool {
        let is_array = |it: ExprId| matches!(self.unit[it].kind, ExprKind::Decay(_));
        matches!(self.unit[lvalue].kind, ExprKind::Index(start, _) | ExprKind::Deref(start) if !is_array(start))
    }

    /// Before an object at this address is used: it must not be null, and must suit its type.
    pub fn check_pointer(&mut self, object: ExprId, address: Address, purpose: Purpose) {
        // Programs write `&((T *) 0)->member` for `offsetof`.
        let is_offset =
            self.checks.addressed.is_some() && self.function.as_int(address.base).is_some();
        if !self.sanitizes(Sanitizers::NULL | Sanitizers::ALIGNMENT)
            || !self.is_behind_pointer(object)
            || is_offset
        {
            return;
        }
        let (ty, pointer) = (self.unit[object].ty, self.pointer(address));
        let align = if self.sanitizes(Sanitizers::ALIGNMENT) { self.types.align(ty) } else { 1 };
        let site = &mut Self::access_site(ty, align, purpose, pointer);
        let [zero, low_bits] = [0, align as i64 - 1].map(|it| self.long(it));
        if align > 1 {
            self.check(Sanitizers::ALIGNMENT, Trigger::SharesBits, [pointer, low_bits], site);
        }
        self.check(Sanitizers::NULL, Trigger::Eq, [pointer, zero], site);
    }

    fn access_site(ty: Type, align: u64, purpose: Purpose, pointer: ValueId) -> Site {
        let details =
            [Detail::Pointee(ty), Detail::Byte(align.ilog2() as u8), Detail::Byte(purpose as u8)];
        Site::new(Handler::Access, &details, &[pointer])
    }

    /// Before `expr`, which is at `lvalue`, is read or written.
    #[inline]
    pub fn check_access(&mut self, expr: ExprId, lvalue: Lvalue, purpose: Purpose) {
        if self.sanitizes(Sanitizers::ANY_UNDEFINED)
            && let Lvalue::Memory(address) = lvalue
            && !matches!(
                self.types.kind(self.unit[expr].ty),
                TypeKind::Void | TypeKind::Function(_)
            )
        {
            self.at(self.place(expr), |this| {
                let addressed = this.checks.addressed.take();
                this.check_pointer(expr, address, purpose);
                this.checks.addressed = addressed;
                this.check_room(this.unit[expr].ty, address, purpose);
            });
        }
    }

    /// An access must end within its object, where the optimiser can tell which that is.
    fn check_room(&mut self, ty: Type, address: Address, purpose: Purpose) {
        let size = self.types.fixed_size(ty).filter(|_| self.sanitizes(Sanitizers::OBJECT_SIZE));
        let Some(size @ 1..) = size.filter(|_| self.is_optimizing()) else { return };
        let (mut object, mut steps) = (address.base, Vec::new());
        while !self.home_names.contains(object) {
            match self.function.computation(object) {
                Some((Op::Binary(BinaryOp::PointerPlus), &[inner, step])) => {
                    object = inner;
                    steps.push(step);
                }
                Some((Op::Load(_), _)) => return,
                _ => break,
            }
        }
        let end = address.offset.wrapping_add(size as i64);
        let is_within =
            |at: i64, room: u64| steps.is_empty() && at.wrapping_add(end) <= room as i64;
        match *self.function.value(object) {
            Value::Slot(slot, at) if is_within(at, self.function.slots[slot].size) => return,
            Value::Symbol(symbol, at) if is_within(at, self.symbols[symbol].size) => return,
            _ => self.function.traits.measures_objects = true,
        }
        let (end, pointer) = (self.long(end), self.pointer(address));
        let end =
            steps.into_iter().fold(end, |sum, step| self.emit().binary(BinaryOp::Add, step, sum));
        let measure = Op::Intrinsic(Intrinsic::ObjectSize { kind: 0, dynamic: false });
        let room = self.emit().value(measure, &[object], Ty::I64);
        let site = &mut Self::access_site(ty, 1, purpose, pointer);
        self.check(Sanitizers::OBJECT_SIZE, Trigger::Overruns, [end, room], site);
    }

    /// `read`, with the checks that are on.
    #[inline(always)]
    pub fn checked_read(&mut self, expr: ExprId, lvalue: Lvalue) -> Rvalue {
        match self.sanitizes(Sanitizers::ANY_UNDEFINED) {
            true => self.check_and_read(expr, lvalue),
            false => self.read(lvalue, self.unit[expr].ty),
        }
    }

    #[inline(never)]
    fn check_and_read(&mut self, expr: ExprId, lvalue: Lvalue) -> Rvalue {
        self.check_access(expr, lvalue, Purpose::Load);
        let ty = self.unit[expr].ty;
        let value = self.read(lvalue, ty);
        if self.sanitizes(Sanitizers::BOOL)
            && self.types.int_kind(ty) == Some(IntKind::Bool)
            && matches!(lvalue, Lvalue::Memory(_))
            && !self.is_register(expr)
        {
            let (value, one) = (value.scalar(), self.function.int(Ty::I8, 1));
            let site = &mut Site::new(Handler::InvalidValue, &[Detail::Type(ty)], &[value]);
            self.check(Sanitizers::BOOL, Trigger::Above, [value, one], site);
        }
        value
    }

    /// For the attribute `nonnull`.
    pub fn check_arguments(
        &mut self,
        callee: ExprId,
        attributes: CallAttributes,
        arguments: &[ExprId],
        values: &[Rvalue],
    ) {
        let declared = match self.unit[callee].kind {
            ExprKind::Global(_, Some(decl)) => self.unit[decl].span,
            _ => Span::NONE,
        };
        for (index, (&argument, value)) in arguments.iter().zip(values).enumerate() {
            if attributes.is_non_null(index) && self.types.pointee(self.unit[argument].ty).is_some()
            {
                let details = [Detail::Place(declared), Detail::Number(index as u32 + 1)];
                let (zero, site) =
                    (self.long(0), &mut Site::new(Handler::NullArgument, &details, &[]));
                self.check(
                    Sanitizers::NONNULL_ATTRIBUTE,
                    Trigger::Eq,
                    [value.scalar(), zero],
                    site,
                );
            }
        }
    }

    /// For the attribute `returns_nonnull`.
    pub fn check_result(&mut self, results: &[ValueId]) {
        let declared = self.unit[self.unit[self.id].decl];
        if let (Some(signature), &[result]) = (self.types.signature(declared.ty), results)
            && signature.attributes.returns_non_null
            && self.types.pointee(signature.result).is_some()
        {
            let site = &mut Site::new(Handler::NullResult, &[Detail::Place(declared.span)], &[]);
            let zero = self.long(0);
            self.check(Sanitizers::RETURNS_NONNULL, Trigger::Eq, [result, zero], site);
        }
    }

    /// Only pointers into one object may be ordered or, if there is no `comparison`, subtracted.
    #[inline]
    pub fn check_pointer_pair(
        &mut self,
        comparison: Option<CompareOp>,
        ty: Type,
        pair: [ValueId; 2],
    ) {
        let (sanitizer, name) = match comparison {
            Some(CompareOp::Equal | CompareOp::NotEqual) => return,
            Some(_) => (Sanitizers::POINTER_COMPARE, COMPARED_POINTERS),
            None => (Sanitizers::POINTER_SUBTRACT, SUBTRACTED_POINTERS),
        };
        if self.sanitizes(sanitizer) && self.types.pointee(ty).is_some() {
            let call = self
                .function
                .calls
                .push(Call { passing: smallvec![Passing::Scalar; 2], ..Call::default() });
            let operands = [self.support_function(name), pair[0], pair[1]];
            self.emit().effect(Op::Call(call), &operands);
        }
    }
}
