//! The lvalues that are not in ordinary memory: global register variables, and what `__seg_fs` and
//! `__seg_gs` qualify. Each access is an `asm` statement, so no pass has to know of them.
//!
//! ```text
//! register long top asm ("r15");       _1 = __asm__ __volatile__ ("" : "=r" register "r15" : : );
//! int __seg_gs *count;           =>    _2 = __asm__ ("mov %1, %0" : "=r" : "m" register "gs" <int> [count] : );
//! top + *count
//! ```

use gimlet_base::target::{STACK_POINTER, register_number};
use gimlet_base::{Name, SymbolId};
use gimlet_gimple::{Asm, AsmOperand, BinaryOp, Comparison, Intrinsic, Op, Ty, ValueId};
use gimlet_tree::{Qualifiers, Type};

use crate::gimplifier::{Gimplifier, Rvalue};
use crate::lvalue::Address;

const MOVE: &str = "mov{%z0 %1, %0| %0, %1}";
/// A longer block is copied by a loop.
const LONGEST_UNROLLED: u64 = 64;

/// The segment register that objects of a type are reached through.
pub fn segment_of(ty: Type) -> Option<&'static str> {
    match ty.address_space() {
        Qualifiers::NONE => None,
        Qualifiers::SEG_FS => Some("fs"),
        _ => Some("gs"),
    }
}

fn in_register(constraint: &str, register: Option<&str>) -> AsmOperand {
    let register = register.map(Into::into);
    AsmOperand { constraint: constraint.into(), in_memory: false, pointee: None, register }
}

fn in_segment(constraint: &str, address: Address, ty: Ty) -> AsmOperand {
    AsmOperand { in_memory: true, pointee: Some(ty), ..in_register(constraint, address.segment) }
}

fn asm(
    template: &str,
    volatile: bool,
    output: Option<AsmOperand>,
    input: Option<AsmOperand>,
) -> Asm {
    let (outputs, inputs) = (Vec::from_iter(output), Vec::from_iter(input));
    Asm {
        template: template.into(),
        is_basic: false,
        volatile,
        outputs,
        inputs,
        clobbers: Vec::new(),
        labels: 0,
    }
}

impl Gimplifier<'_> {
    /// The register that a global variable lives in.
    pub fn global_register(&self, symbol: SymbolId) -> Option<Name> {
        self.unit.global_registers.iter().find(|it| it.0 == symbol).map(|it| it.1)
    }

    pub fn read_register(&mut self, register: Name, ty: Type) -> Rvalue {
        let name = &self.names[register];
        if register_number(name) == Some(STACK_POINTER) {
            let now = self.emit().value(Op::Intrinsic(Intrinsic::StackSave), &[], Ty::POINTER);
            return self.convert(Rvalue::Scalar(now), Type::SIZE, ty);
        }
        let id = self.function.asms.push(asm("", true, Some(in_register("=r", Some(name))), None));
        let ty = self.scalar_type(ty);
        Rvalue::Scalar(self.emit().value(Op::Asm(id), &[], ty))
    }

    pub fn write_register(&mut self, register: Name, ty: Type, value: Rvalue) {
        let name = &self.names[register];
        if register_number(name) == Some(STACK_POINTER) {
            let pointer = self.convert(value, ty, Type::SIZE).scalar();
            self.emit().effect(Op::Intrinsic(Intrinsic::StackRestore), &[pointer]);
        } else {
            let id =
                self.function.asms.push(asm("", true, None, Some(in_register("r", Some(name)))));
            self.emit().effect(Op::Asm(id), &[value.scalar()]);
        }
    }

    pub fn load_from_segment(&mut self, address: Address, ty: Ty) -> ValueId {
        if !ty.is_word() {
            let (copy, size) = (self.new_slot(ty.size(), ty.size()), self.long(ty.size() as i64));
            self.copy_across_segments(copy, address, size);
            return self.load(copy, ty);
        }
        let (to, from) = (in_register("=r", None), in_segment("m", address, ty));
        let id = self.function.asms.push(asm(MOVE, address.volatile, Some(to), Some(from)));
        let pointer = self.pointer(address);
        self.emit().value(Op::Asm(id), &[pointer], ty)
    }

    pub fn store_in_segment(&mut self, address: Address, value: ValueId) {
        let ty = self.function.ty(value);
        if !ty.is_word() {
            let (copy, size) = (self.new_slot(ty.size(), ty.size()), self.long(ty.size() as i64));
            self.store(copy, value);
            return self.copy_across_segments(address, copy, size);
        }
        let (to, from) = (in_segment("=m", address, ty), in_register("re", None));
        let id = self.function.asms.push(asm(MOVE, address.volatile, Some(to), Some(from)));
        let pointer = self.pointer(address);
        self.emit().effect(Op::Asm(id), &[pointer, value]);
    }

    pub fn copy_across_segments(&mut self, mut to: Address, mut from: Address, size: ValueId) {
        (to.big_endian, from.big_endian) = (false, false);
        let known = self.function.as_int(size).map(|it| it as u64);
        let Some(size) = known.filter(|&it| it <= LONGEST_UNROLLED) else {
            return self.copy_in_loop(to, from, size);
        };
        let mut done = 0;
        while done < size {
            let ty = Ty::int_of_size(1 << (size - done).min(8).ilog2()).expect("a word's size");
            let piece = self.load(from.plus(done), ty);
            self.store(to.plus(done), piece);
            done += ty.size();
        }
    }

    fn copy_in_loop(&mut self, to: Address, from: Address, size: ValueId) {
        let (index, [test, body, end]) = (self.function.new_name(Ty::I64, None), self.new_labels());
        let [zero, one] = [0, 1].map(|it| self.long(it));
        self.copy(index, zero);
        self.define(test);
        self.jump_if(Comparison::Ne, [index, size], [body, end], None);
        self.define(body);
        let [to, from] = [to, from].map(|it| self.displaced(it, index));
        let byte = self.load(from, Ty::I8);
        self.store(to, byte);
        let next = self.emit().binary(BinaryOp::Add, index, one);
        self.copy(index, next);
        self.jump(test);
        self.define(end);
    }
}
