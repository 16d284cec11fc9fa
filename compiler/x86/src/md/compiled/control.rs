//! Jumps, calls, the stack, atomics and block operations. Those with no operand to size are in `VOID`.

use crate::Mode::*;
use crate::Reg;
use crate::md::FlagsEffect::*;
use crate::md::row::*;

const STACK: &[Reg] = &[Reg::RSP];

rows! {
    after super::integer::END;

    /// To a label; or as a tail call, to a symbol, a register or memory.
    JMP = row("jump", NO_MODE, "rml:DI").rtl(rtl!(set (pc) 0)).volatile().asm("jmp", "j E9 | m FF /4");
    /// Condition, target.
    JCC = row("jcc", NO_MODE, "k, l").rtl(rtl!(set (pc) (if_then_else 0 1 (pc)))).reads_flags().volatile()
        .asm("j?", "j 0F 80");
    CALL = row("call", NO_MODE, "rml:DI").rtl(rtl!(call (mem:QI 0) [0])).flags(Clobbered).volatile()
        .asm("call", "j E8 | m FF /2");
    RET = row("simple_return", NO_MODE, "").rtl(rtl!(simple_return)).volatile().asm("ret", ". C3");
    UD2 = row("trap", NO_MODE, "").rtl(rtl!(trap_if [1] [6])).volatile().asm("ud2", ". 0F 0B");
    INT3 = row("breakpoint", NO_MODE, "").volatile().asm("int3", ". CC");
    NOP = row("nop", NO_MODE, "").volatile().asm("nop", ". 90");
    ENDBR64 = row("nop_endbr", NO_MODE, "").volatile().asm("endbr64", ". F3 0F 1E FA");
    /// A prefix: the indirect call or jump that follows may land anywhere.
    NOTRACK = row("notrack", NO_MODE, "").volatile().asm("notrack", ". 3E");
    PAUSE = row("pause", NO_MODE, "").volatile().asm("pause", ". F3 90");

    PUSH = row("push<mode>", only(DI), "rme").rtl(rtl!(set (mem (pre_dec RSP)) 0)).volatile().implicit(STACK, STACK)
        .asm("push*", "o 50 = | b 6A = | z 68 = | m FF /6 =");
    POP = row("pop<mode>", only(DI), "=rm").rtl(rtl!(set 0 (mem (post_inc RSP)))).volatile().implicit(STACK, STACK)
        .asm("pop*", "o 58 = | m 8F /0 =");
    LEAVE = row("leave", NO_MODE, "").rtl(rtl!(parallel (set RSP (plus:DI RBP [8])) (set RBP (mem:DI RBP))))
        .volatile().implicit(&[Reg::RBP], &[Reg::RSP, Reg::RBP]).asm("leave", ". C9");

    /// `x@tlsgd(%rip)` and `__tls_get_addr@PLT`. It is a call, with the address of `x` for its result in `rax`.
    /// The linker knows the pair of instructions by its padding.
    TLS_GLOBAL_DYNAMIC = row("tls_global_dynamic", NO_MODE, "p, l").flags(Clobbered).volatile()
        .after(patterns::TLS_ARGUMENT).asm(".value\t0x6666; rex64 call", "-j 66 66 E8 W");
    /// The first half of [`TLS_GLOBAL_DYNAMIC`].
    TLS_ARGUMENT = row("tls_argument", NO_MODE, "p").asm("data16 leaq\t$, %rdi|data16 lea\trdi, $", "m 66 8D /7 W");

    /// Memory, its old value, the new one. Locked without a prefix.
    ATOMIC_EXCHANGE = row("atomic_exchange<mode>", INTEGERS, "+m, =r, 1").volatile().asm("xchg*", "mr 87w");
    /// Memory, its old value, the addend.
    ATOMIC_FETCH_ADD = row("atomic_fetch_add<mode>", INTEGERS, "+m, =r, 1").flags(Clobbered).volatile()
        .asm("lock xadd*", "mr F0 0F C1w");
    /// Memory, its old value, the value expected, the new one. Sets the zero flag if it stored.
    ATOMIC_COMPARE_AND_SWAP = row("atomic_compare_and_swap<mode>", INTEGERS, "+m, =a, 1, r").flags(Clobbered).volatile()
        .asm("lock cmpxchg*", "m-r F0 0F B1w");
    /// Expects `rdx:rax`, stores `rcx:rbx`, and leaves the old value in `rdx:rax`.
    ATOMIC_COMPARE_AND_SWAP_TI = row("atomic_compare_and_swapti", only(TI), "+m").flags(Clobbered).volatile()
        .implicit(&[Reg::RAX, Reg::RDX, Reg::RBX, Reg::RCX], &[Reg::RAX, Reg::RDX])
        .asm("lock cmpxchg16b", "m F0 0F C7 /1 W");
    ATOMIC_ADD = row("atomic_add<mode>", INTEGERS, "+m, re").flags(Arithmetic).volatile()
        .asm("lock add*", "mr F0 01w | mb F0 83 /0 | mz F0 81w /0");
    ATOMIC_SUB = row("atomic_sub<mode>", INTEGERS, "+m, re").flags(Arithmetic).volatile()
        .asm("lock sub*", "mr F0 29w | mb F0 83 /5 | mz F0 81w /5");
    ATOMIC_AND = row("atomic_and<mode>", INTEGERS, "+m, re").flags(Logical).volatile()
        .asm("lock and*", "mr F0 21w | mb F0 83 /4 | mz F0 81w /4");
    ATOMIC_OR = row("atomic_or<mode>", INTEGERS, "+m, re").flags(Logical).volatile()
        .asm("lock or*", "mr F0 09w | mb F0 83 /1 | mz F0 81w /1");
    ATOMIC_XOR = row("atomic_xor<mode>", INTEGERS, "+m, re").flags(Logical).volatile()
        .asm("lock xor*", "mr F0 31w | mb F0 83 /6 | mz F0 81w /6");
    MFENCE = row("mfence", NO_MODE, "").volatile().asm("mfence", ". 0F AE F0");

    /// Copies `rcx` units of the mode from `rsi` to `rdi`.
    REP_MOVS = row("rep_mov<mode>", INTEGERS, "").volatile()
        .implicit(&[Reg::RDI, Reg::RSI, Reg::RCX], &[Reg::RDI, Reg::RSI, Reg::RCX]).asm("rep movs^", ". F3 A5w");
    /// Stores `rax` in `rcx` units at `rdi`.
    REP_STOS = row("rep_stos<mode>", INTEGERS, "").volatile()
        .implicit(&[Reg::RDI, Reg::RAX, Reg::RCX], &[Reg::RDI, Reg::RCX]).asm("rep stos^", ". F3 ABw");
    PREFETCH_NTA = row("prefetchnta", NO_MODE, "p").volatile().asm("prefetchnta", "m 0F 18 /0");
    PREFETCH_T0 = row("prefetcht0", NO_MODE, "p").volatile().asm("prefetcht0", "m 0F 18 /1");
    PREFETCH_T1 = row("prefetcht1", NO_MODE, "p").volatile().asm("prefetcht1", "m 0F 18 /2");
    PREFETCH_T2 = row("prefetcht2", NO_MODE, "p").volatile().asm("prefetcht2", "m 0F 18 /3");
}
