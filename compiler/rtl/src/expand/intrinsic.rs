//! Built-in operations: the dynamic stack, atomics, `__builtin_setjmp`, and questions that no pass
//! could answer.

use gimlet_base::MemoryOrder;
use gimlet_gimple::{Intrinsic, StatementId, Ty, ValueId};
use gimlet_x86::{Mem, Mode, Mode::DI, Mode::VOID, Operand, Reg, RegSet, Role, insn, pat};
use smallvec::smallvec;

use super::Expander;
use super::value::register_mode;
use crate::{Asm, AsmOperand, Binding, Call, Kind};

/// Stores the place to resume in the buffer at `rax`, and leaves in `eax` whether it was resumed.
const SET_JUMP: &str = "{leaq 1f(%%rip), %%rcx|lea rcx, [rip+1f]}\n\
    \t{movq %%rcx, 8(%%rax)|mov [rax+8], rcx}\n\
    \t{xorl %%eax, %%eax|xor eax, eax}\n\
    \tjmp 2f\n\
    1:\tendbr64\n\
    \t{movl $1, %%eax|mov eax, 1}\n\
    2:";
/// Leaves in `rax` the shadow stack's pointer. Without a shadow stack `rdssp` does nothing.
const READ_SHADOW_STACK: &str = "{rdsspq %%rax|rdsspq rax}";
/// Pops the shadow stack down to where the buffer at `rax` says. `incssp` takes 255 words at most.
const UNWIND_SHADOW_STACK: &str = "{xorl %%edx, %%edx|xor edx, edx}\n\
    \t{rdsspq %%rdx|rdsspq rdx}\n\
    \t{movq 16(%%rax), %%rcx|mov rcx, [rax+16]}\n\
    \t{subq %%rdx, %%rcx|sub rcx, rdx}\n\
    \tje 2f\n\
    \t{shrq $3, %%rcx|shr rcx, 3}\n\
    1:\t{movl $255, %%edx|mov edx, 255}\n\
    \t{cmpq %%rdx, %%rcx|cmp rcx, rdx}\n\
    \t{cmovb %%rcx, %%rdx|cmovb rdx, rcx}\n\
    \t{incsspq %%rdx|incsspq rdx}\n\
    \t{subq %%rdx, %%rcx|sub rcx, rdx}\n\
    \tjne 1b\n\
    2:\t";
/// Lowers the stack pointer by `rax` bytes, touching each page on the way.
const PROBED_ALLOCA: &str = "1:\t{cmpq $4096, %%rax|cmp rax, 4096}\n\
    \tjb 2f\n\
    \t{subq $4096, %%rsp|sub rsp, 4096}\n\
    \t{orq $0, (%%rsp)|or QWORD PTR [rsp], 0}\n\
    \t{subq $4096, %%rax|sub rax, 4096}\n\
    \tjmp 1b\n\
    2:\t{subq %%rax, %%rsp|sub rsp, rax}\n\
    \t{orq $0, (%%rsp)|or QWORD PTR [rsp], 0}";

impl Expander<'_> {
    pub(super) fn expand_intrinsic(&mut self, statement: StatementId, intrinsic: Intrinsic) {
        use Intrinsic::*;
        match (intrinsic, self.gimple.operands(statement), self.gimple.result(statement)) {
            (LifeStart | LifeEnd, ..) => {}
            (Alloca { align }, &[bytes], Some(result)) => self.alloca(result, bytes, align),
            (StackSave, [], Some(result)) => emit!(self, pat::MOV, DI, self.dest(result), Reg::RSP),
            (StackRestore, &[saved], _) => {
                self.rtl.frame.is_dynamic = true;
                emit!(self, pat::MOV, DI, Reg::RSP, self.reg(saved));
            }
            (VaStart, &[list], _) => self.expand_va_start(list),
            (SaveArguments, [], Some(result)) => self.expand_save_arguments(result),
            (CleanupChain, [], Some(result)) => self.expand_cleanup_chain(result),
            (FrameAddress, [], Some(result)) => {
                self.rtl.frame.needs_pointer = true;
                emit!(self, pat::MOV, DI, self.dest(result), Reg::RBP);
            }
            (Prefetch { locality }, &[address], _) => {
                let patterns =
                    [pat::PREFETCH_NTA, pat::PREFETCH_T2, pat::PREFETCH_T1, pat::PREFETCH_T0];
                emit!(self, patterns[usize::from(locality.min(3))], VOID, self.address(address));
            }
            (Trap, ..) => emit!(self, pat::UD2, VOID),
            (SetJump, &[buffer], Some(result)) => self.set_jump(result, buffer),
            (LongJump, &[buffer], _) => self.long_jump(buffer),
            // Every load acquires, every store releases, and every locked insn is a full fence. All
            // that x86 reorders is a store with a later load, which only `SeqCst` forbids.
            (AtomicLoad(_), &[address], Some(result)) => {
                let memory = self.address(address).volatile();
                self.load(result, memory);
            }
            (AtomicStore(MemoryOrder::SeqCst), &[address, value], _) => {
                let (memory, mode) = (self.address(address).volatile(), self.mode(value));
                let old = self.temporary(register_mode(self.ty(value)));
                emit!(self, pat::ATOMIC_EXCHANGE, mode, memory, old, self.reg(value));
            }
            (AtomicStore(_), &[address, value], _) => {
                let memory = self.address(address).volatile();
                self.store(memory, value);
            }
            (AtomicExchange(_), &[address, value], Some(old)) => {
                let (memory, mode) = (self.address(address).volatile(), self.mode(old));
                emit!(self, pat::ATOMIC_EXCHANGE, mode, memory, self.dest(old), self.reg(value));
            }
            (AtomicFetchAdd(_), &[address, value], Some(old)) => {
                self.fetch_add(old, address, value)
            }
            (AtomicCompareExchange(_), &[address, expected, desired], Some(old)) => {
                self.compare_and_swap(old, address, [expected, desired])
            }
            (Fence(MemoryOrder::SeqCst), ..) => emit!(self, pat::MFENCE, VOID),
            (Fence(_) | SignalFence(_) | Line, ..) => {}
            (IsConstant, &[value], Some(result)) => {
                let is_constant =
                    self.gimple.as_int(value).is_some() || self.gimple.as_float(value).is_some();
                self.answer(result, is_constant.into());
            }
            (Machine(instruction), operands, result) => {
                self.expand_machine(instruction, operands, result)
            }
            (VarargCount, ..) => self.error("invalid use of '__builtin_va_arg_pack_len ()'"),
            _ => unreachable!("{intrinsic:?} has the wrong operands"),
        }
    }

    fn answer(&mut self, result: ValueId, value: i64) {
        if self.is_wanted(result) {
            emit!(self, pat::MOV, register_mode(self.ty(result)), self.dest(result), value);
        }
    }

    fn alloca(&mut self, result: ValueId, bytes: ValueId, align: u32) {
        self.rtl.frame.is_dynamic = true;
        let step = i64::from(self.rtl.frame.boundary());
        let align = i64::from(align).max(step);
        // The stack moves by multiples of its boundary, with room to align the block further.
        let padded = compute!(self, pat::ADD, DI, self.reg(bytes), align - 1);
        let size = compute!(self, pat::AND, DI, padded, -step);
        if self.options.stack_clash_protection {
            let rest = self.temporary(DI);
            self.fixed_sequence(PROBED_ALLOCA, size, Some(rest), RegSet::EMPTY);
        } else {
            emit!(self, pat::SUB, DI, Reg::RSP, Reg::RSP, size);
        }
        let dest = self.dest(result);
        if align == step {
            emit!(self, pat::LEA, DI, dest, Mem::at(Reg::VIRTUAL_STACK_DYNAMIC, 0));
        } else {
            let beyond = compute!(
                self,
                pat::LEA,
                DI,
                Mem::at(Reg::VIRTUAL_STACK_DYNAMIC, (align - step) as i32)
            );
            emit!(self, pat::AND, DI, dest, beyond, -align);
        }
    }

    fn set_jump(&mut self, result: ValueId, buffer: ValueId) {
        self.rtl.frame.needs_pointer = true;
        let (buffer, dest) = (self.reg(buffer), self.dest(result));
        self.mov(DI, Mem::at(buffer, 0), Reg::RBP);
        let protection = self.options.cf_protection;
        self.mov(DI, Mem::at(buffer, protection.saved_stack_pointer().into()), Reg::RSP);
        if protection.has_shadow_stack() {
            let (zero, pointer) = (compute!(self, pat::MOV, DI, 0), self.temporary(DI));
            self.fixed_sequence(READ_SHADOW_STACK, zero, Some(pointer), RegSet::EMPTY);
            self.mov(DI, Mem::at(buffer, 16), pointer);
        }
        let lost = (RegSet::GENERAL | RegSet::SSE) - RegSet::of(&[Reg::RAX, Reg::RSP, Reg::RBP]);
        self.fixed_sequence(SET_JUMP, buffer, Some(dest), lost);
    }

    fn long_jump(&mut self, buffer: ValueId) {
        let (buffer, protection) = (self.reg(buffer), self.options.cf_protection);
        let unwinding = if protection.has_shadow_stack() { UNWIND_SHADOW_STACK } else { "" };
        let saved = protection.saved_stack_pointer();
        let code = format!(
            "{unwinding}{{movq 8(%%rax), %%rcx|mov rcx, [rax+8]}}\n\
             \t{{movq (%%rax), %%rbp|mov rbp, [rax]}}\n\
             \t{{movq {saved}(%%rax), %%rsp|mov rsp, [rax+{saved}]}}\n\
             \t{{jmp *%%rcx|jmp rcx}}"
        );
        self.fixed_sequence(&code, buffer, None, RegSet::EMPTY);
    }

    /// Code with jumps of its own, which takes a value in `rax` and may leave one there.
    fn fixed_sequence(
        &mut self,
        template: &str,
        input: Reg,
        output: Option<Reg>,
        clobbers: RegSet,
    ) {
        let operand = |reg: Reg, role| {
            let mode = self.rtl.mode_of(reg);
            AsmOperand { value: reg.into(), mode, role, fixed: Some(Reg::RAX), tied_to: None }
        };
        let output = output.map(|output| operand(output, Role::Def));
        let operands: Vec<_> = output.into_iter().chain([operand(input, Role::Use)]).collect();
        self.emit(Kind::Asm(Box::new(Asm::fixed(template, operands, clobbers))));
    }

    fn fetch_add(&mut self, old: ValueId, address: ValueId, value: ValueId) {
        let (memory, mode) = (self.address(address).volatile(), self.mode(old));
        if self.is_wanted(old) {
            emit!(self, pat::ATOMIC_FETCH_ADD, mode, memory, self.dest(old), self.reg(value));
        } else {
            emit!(self, pat::ATOMIC_ADD, mode, memory, self.reg_or_imm(value, mode));
        }
    }

    fn compare_and_swap(&mut self, old: ValueId, address: ValueId, values: [ValueId; 2]) {
        if self.ty(old) != Ty::I128 {
            let memory = self.address(address).volatile();
            let [expected, desired] = values.map(|it| self.reg(it));
            return emit!(
                self,
                pat::ATOMIC_COMPARE_AND_SWAP,
                self.mode(old),
                memory,
                self.dest(old),
                expected,
                desired
            );
        }
        if self.rtl.frame.fixed.contains(Reg::RBX) {
            self.error("'cmpxchg16b' needs '%rbx', which is reserved");
        }
        let bind = |(reg, value): (Reg, Operand)| Binding { reg, mode: DI, value };
        let [expected, desired] = values.map(|it| self.halves(it));
        let inputs = [Reg::RAX, Reg::RDX, Reg::RBX, Reg::RCX]
            .into_iter()
            .zip(expected.into_iter().chain(desired));
        let [low, high] = self.dest_pair(old);
        let memory = Mem::at(self.reg(address), 0).volatile();
        self.emit(Kind::Call(Box::new(Call {
            insn: insn!(pat::ATOMIC_COMPARE_AND_SWAP_TI, Mode::TI, memory),
            args: inputs.map(bind).collect(),
            results: smallvec![bind((Reg::RAX, low.into())), bind((Reg::RDX, high.into()))],
            clobbers: RegSet::of(&[Reg::RAX, Reg::RDX, Reg::RBX, Reg::RCX]),
            tracking: Default::default(),
        })));
    }
}
