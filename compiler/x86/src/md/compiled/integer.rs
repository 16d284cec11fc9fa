//! Moves, arithmetic and comparisons in the general registers.

use crate::Mode::*;
use crate::ModeSet;
use crate::md::FlagsEffect::*;
use crate::md::row::*;

rows! {
    after 0;

    MOV = row("mov<mode>", INTEGERS, "=rm, rmn").rtl(rtl!(set 0 1))
        .asm("mov*", "mr 89w | rm 8Bw")
        .asm_in(ModeSet::of(&[QI, HI, SI]), "mov*", "oz B8w")
        .asm("mov*", "mz C7w /0")
        .asm_in(only(DI), "movabs*", "oq B8");
    /// An address that may take all 64 bits.
    MOV_FAR = row("movdi_far", only(DI), "=r, n").asm("movabs*", "oq B8");
    /// Zero, in two bytes. In `SI` it clears the whole register.
    CLEAR = row("mov<mode>_xor", SI_DI, "=r").rtl(rtl!(set 0 [0])).flags(Clobbered).asm("xor*", "s 31");
    /// The recogniser falls back on this for any sum that is an address.
    LEA = row("lea<mode>", SI_DI, "=r, p").rtl(rtl!(set 0 1)).asm("lea*", "rm 8D");
    /// Two outputs, then their inputs.
    SWAP = row("swap<mode>", INTEGERS, "=r, =r, 0, 1").rtl(rtl!(parallel (set 0 3) (set 1 2))).asm("xchg*", "mr 87w");

    ZERO_EXTEND_QI = row("zero_extendqi<mode>2", HI_SI_DI, "=r, rm:QI").rtl(rtl!(set 0 (zero_extend 1)))
        .asm("movzb*|movzx", "rm 0F B6");
    ZERO_EXTEND_HI = row("zero_extendhi<mode>2", SI_DI, "=r, rm:HI").rtl(rtl!(set 0 (zero_extend 1)))
        .asm("movzw*|movzx", "rm 0F B7");
    /// A 32-bit move that must stay, even from a register to itself.
    ZERO_EXTEND_SI = row("zero_extendsidi2", only(DI), "=r, rm:SI").rtl(rtl!(set 0 (zero_extend 1)))
        .asm("movl|mov", "mr 89 L | rm 8B L");
    SIGN_EXTEND_QI = row("extendqi<mode>2", HI_SI_DI, "=r, rm:QI").rtl(rtl!(set 0 (sign_extend 1)))
        .asm("movsb*|movsx", "rm 0F BE");
    SIGN_EXTEND_HI = row("extendhi<mode>2", SI_DI, "=r, rm:HI").rtl(rtl!(set 0 (sign_extend 1)))
        .asm("movsw*|movsx", "rm 0F BF");
    SIGN_EXTEND_SI = row("extendsidi2", only(DI), "=r, rm:SI").rtl(rtl!(set 0 (sign_extend 1)))
        .asm("movslq|movsxd", "rm 63");

    ADD = row("add<mode>3", INTEGERS, "=rm, %0, rme").rtl(rtl!(set 0 (plus 1 2))).flags(Arithmetic)
        .asm("add*", "mr 01w | mb 83 /0 | rm 03w | az 05w | mz 81w /0");
    SUB = row("sub<mode>3", INTEGERS, "=rm, 0, rme").rtl(rtl!(set 0 (minus 1 2))).flags(Arithmetic)
        .asm("sub*", "mr 29w | mb 83 /5 | rm 2Bw | az 2Dw | mz 81w /5");
    ADC = row("add<mode>3_carry", INTEGERS, "=rm, %0, rme").rtl(rtl!(set 0 (plus (plus 1 2) (ltu FLAGS [0]))))
        .flags(Arithmetic).reads_flags()
        .asm("adc*", "mr 11w | mb 83 /2 | rm 13w | az 15w | mz 81w /2");
    SBB = row("sub<mode>3_carry", INTEGERS, "=rm, 0, rme").rtl(rtl!(set 0 (minus (minus 1 2) (ltu FLAGS [0]))))
        .flags(Arithmetic).reads_flags()
        .asm("sbb*", "mr 19w | mb 83 /3 | rm 1Bw | az 1Dw | mz 81w /3");
    /// All ones if the carry is set, else zero.
    CARRY_MASK = row("x86_mov<mode>cc_0_m1", SI_DI, "=r").rtl(rtl!(set 0 (neg (ltu FLAGS [0]))))
        .flags(Clobbered).reads_flags().asm("sbb*", "s 19");
    AND = row("and<mode>3", INTEGERS, "=rm, %0, rme").rtl(rtl!(set 0 (and 1 2))).flags(Logical)
        .asm("and*", "mr 21w | mb 83 /4 | rm 23w | az 25w | mz 81w /4");
    OR = row("ior<mode>3", INTEGERS, "=rm, %0, rme").rtl(rtl!(set 0 (ior 1 2))).flags(Logical)
        .asm("or*", "mr 09w | mb 83 /1 | rm 0Bw | az 0Dw | mz 81w /1");
    XOR = row("xor<mode>3", INTEGERS, "=rm, %0, rme").rtl(rtl!(set 0 (xor 1 2))).flags(Logical)
        .asm("xor*", "mr 31w | mb 83 /6 | rm 33w | az 35w | mz 81w /6");
    NEG = row("neg<mode>2", INTEGERS, "=rm, 0").rtl(rtl!(set 0 (neg 1))).flags(Arithmetic).asm("neg*", "m F7w /3");
    NOT = row("one_cmpl<mode>2", INTEGERS, "=rm, 0").rtl(rtl!(set 0 (not 1))).asm("not*", "m F7w /2");

    /// Sets the overflow flag on signed overflow.
    IMUL = row("mul<mode>3", HI_SI_DI, "=r, %0, rm").rtl(rtl!(set 0 (mult 1 2))).flags(Clobbered)
        .asm("imul*", "rm 0F AF");
    IMUL_IMM = row("mul<mode>3_imm", HI_SI_DI, "=r, rm, e").rtl(rtl!(set 0 (mult 1 2))).flags(Clobbered)
        .asm("imul*", "rmb 6B | rmz 69");
    /// Low half, high half, and the factors. Sets the overflow flag if the high half is needed.
    UMUL_WIDE = row("umul<mode>3_wide", HI_SI_DI, "=a, =d, %0, rm").flags(Clobbered)
        .rtl(rtl!(parallel (set 0 (mult 2 3)) (set 1 (umul_highpart 2 3)))).asm("mul*", "--m F7 /4");
    SMUL_WIDE = row("smul<mode>3_wide", HI_SI_DI, "=a, =d, %0, rm").flags(Clobbered)
        .rtl(rtl!(parallel (set 0 (mult 2 3)) (set 1 (smul_highpart 2 3)))).asm("imul*", "--m F7 /5");
    /// Quotient, remainder, dividend, divisor. It fills `rdx` itself.
    DIVMOD = row("divmod<mode>4", SI_DI, "=a, =&d, 0, rm").flags(Clobbered)
        .rtl(rtl!(parallel (set 0 (div 2 3)) (set 1 (r#mod 2 3))))
        .after(patterns::SIGN_FILL_DX).asm("idiv*", "--m F7 /7");
    UDIVMOD = row("udivmod<mode>4", SI_DI, "=a, =&d, 0, rm").flags(Clobbered)
        .rtl(rtl!(parallel (set 0 (udiv 2 3)) (set 1 (umod 2 3))))
        .after(patterns::CLEAR_DX).asm("div*", "--m F7 /6");
    /// The first half of [`DIVMOD`].
    SIGN_FILL_DX = row("sign_fill<mode>", HI_SI_DI, "")
        .asm_in(only(HI), "cwtd|cwd", ". 99").asm_in(only(SI), "cltd|cdq", ". 99").asm_in(only(DI), "cqto|cqo", ". 99");
    /// The first half of [`UDIVMOD`].
    CLEAR_DX = row("clear_dx", SI_DI, "").asm("xorl\t%edx, %edx|xor\tedx, edx", ". 31 D2 =");

    SHL = row("ashl<mode>3", INTEGERS, "=rm, 0, cN:QI").rtl(rtl!(set 0 (ashift 1 2))).flags(Clobbered)
        .asm("sal*", "m1 D1w /4 | mi C1w /4 | mc D3w /4");
    SHR = row("lshr<mode>3", INTEGERS, "=rm, 0, cN:QI").rtl(rtl!(set 0 (lshiftrt 1 2))).flags(Clobbered)
        .asm("shr*", "m1 D1w /5 | mi C1w /5 | mc D3w /5");
    SAR = row("ashr<mode>3", INTEGERS, "=rm, 0, cN:QI").rtl(rtl!(set 0 (ashiftrt 1 2))).flags(Clobbered)
        .asm("sar*", "m1 D1w /7 | mi C1w /7 | mc D3w /7");
    ROL = row("rotl<mode>3", INTEGERS, "=rm, 0, cN:QI").rtl(rtl!(set 0 (rotate 1 2))).flags(Clobbered)
        .asm("rol*", "m1 D1w /0 | mi C1w /0 | mc D3w /0");
    ROR = row("rotr<mode>3", INTEGERS, "=rm, 0, cN:QI").rtl(rtl!(set 0 (rotatert 1 2))).flags(Clobbered)
        .asm("ror*", "m1 D1w /1 | mi C1w /1 | mc D3w /1");
    /// Result, value, the word whose top bits are shifted in, count.
    SHLD = row("x86_shld<mode>", HI_SI_DI, "=rm, 0, r, cN:QI").flags(Clobbered).asm("shld*", "mri 0F A4 | mrc 0F A5");
    SHRD = row("x86_shrd<mode>", HI_SI_DI, "=rm, 0, r, cN:QI").flags(Clobbered).asm("shrd*", "mri 0F AC | mrc 0F AD");

    BSWAP = row("bswap<mode>2", SI_DI, "=r, 0").rtl(rtl!(set 0 (bswap 1))).asm("bswap", "o 0F C8");
    /// For an input of zero, sets the zero flag and leaves the result undefined.
    BSF = row("ctz<mode>2", HI_SI_DI, "=r, rm").rtl(rtl!(set 0 (ctz 1))).flags(Clobbered).asm("bsf*", "rm 0F BC");
    /// The position of the highest set bit; for zero, as [`BSF`].
    BSR = row("bsr<mode>", HI_SI_DI, "=r, rm").flags(Clobbered).asm("bsr*", "rm 0F BD");
    /// Runs as [`BSF`] on processors that lack it, so only the result for a nonzero input is certain.
    TZCNT = row("tzcnt<mode>", HI_SI_DI, "=r, rm").flags(Clobbered).asm("tzcnt*", "rm F3 0F BC");
    BTS = row("bts<mode>", SI_DI, "=r, 0, rN").rtl(rtl!(set 0 (ior 1 (ashift [1] 2)))).flags(Clobbered)
        .asm("bts*", "mr 0F AB | mi 0F BA /5");
    BTR = row("btr<mode>", SI_DI, "=r, 0, rN").rtl(rtl!(set 0 (and 1 (not (ashift [1] 2))))).flags(Clobbered)
        .asm("btr*", "mr 0F B3 | mi 0F BA /6");
    BTC = row("btc<mode>", SI_DI, "=r, 0, rN").rtl(rtl!(set 0 (xor 1 (ashift [1] 2)))).flags(Clobbered)
        .asm("btc*", "mr 0F BB | mi 0F BA /7");

    /// The flags of a comparison with zero, in fewer bytes than [`CMP`].
    TEST_ZERO = row("cmp<mode>_zero", INTEGERS, "r").rtl(rtl!(set FLAGS (compare:CC 0 [0]))).flags(Compared)
        .asm("test*", "s 85w");
    CMP = row("cmp<mode>", INTEGERS, "rm, rme").rtl(rtl!(set FLAGS (compare:CC 0 1))).flags(Compared)
        .asm("cmp*", "mr 39w | mb 83 /7 | rm 3Bw | az 3Dw | mz 81w /7");
    TEST = row("test<mode>", INTEGERS, "rm, re").rtl(rtl!(set FLAGS (compare:CC (and 0 1) [0]))).flags(Compared)
        .asm("test*", "mr 85w | az A9w | mz F7w /0");
    /// Copies a bit to the carry flag.
    BT = row("bt<mode>", SI_DI, "r, rN").rtl(rtl!(set FLAGS (zero_extract:CC 0 [1] 1))).flags(Compared)
        .asm("bt*", "mr 0F A3 | mi 0F BA /4");
    SETCC = row("setcc", only(QI), "=rm, k").rtl(rtl!(set 0 1)).reads_flags().asm("set?", "m 0F 90 /0");
    /// Result, the value otherwise, the value if the condition holds, condition. Memory is read either way.
    CMOV = row("mov<mode>cc", HI_SI_DI, "=r, 0, rm, k").rtl(rtl!(set 0 (if_then_else 3 2 1))).reads_flags()
        .asm("cmov?", "rm 0F 40");
}
