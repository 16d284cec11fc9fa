//! SSE2's packed integer instructions.

use crate::Mode::*;
use crate::ModeSet;
use crate::md::row::*;

const B: ModeSet = only(V16QI);
const W: ModeSet = only(V8HI);
const D: ModeSet = only(V4SI);
const Q: ModeSet = only(V2DI);
const B_W_D: ModeSet = B.union(W).union(D);
const W_D_Q: ModeSet = W.union(D).union(Q);

rows! {
    after super::floating::END;

    ALL_ONES = row("mov<mode>_ones", ModeSet::VECTORS, "=x").rtl(rtl!(set 0 [-1])).asm("pcmpeqd", "s 66 0F 76");

    PADD = row("add<mode>3", INTEGER_VECTORS, "=x, %0, xm").rtl(rtl!(set 0 (plus 1 2)))
        .asm_in(B, "paddb", "rm 66 0F FC").asm_in(W, "paddw", "rm 66 0F FD")
        .asm_in(D, "paddd", "rm 66 0F FE").asm_in(Q, "paddq", "rm 66 0F D4");
    PSUB = row("sub<mode>3", INTEGER_VECTORS, "=x, 0, xm").rtl(rtl!(set 0 (minus 1 2)))
        .asm_in(B, "psubb", "rm 66 0F F8").asm_in(W, "psubw", "rm 66 0F F9")
        .asm_in(D, "psubd", "rm 66 0F FA").asm_in(Q, "psubq", "rm 66 0F FB");
    PMULLW = row("mulv8hi3", W, "=x, %0, xm").rtl(rtl!(set 0 (mult 1 2))).asm("pmullw", "rm 66 0F D5");
    PMULHW = row("smulv8hi3_highpart", W, "=x, %0, xm").rtl(rtl!(set 0 (smul_highpart 1 2))).asm("pmulhw", "rm 66 0F E5");
    PMULHUW = row("umulv8hi3_highpart", W, "=x, %0, xm").rtl(rtl!(set 0 (umul_highpart 1 2))).asm("pmulhuw", "rm 66 0F E4");
    /// The 64-bit products of the even 32-bit lanes.
    PMULUDQ = row("vec_widen_umult_even_v4si", Q, "=x, %0, xm").asm("pmuludq", "rm 66 0F F4");
    PMINSW = row("sminv8hi3", W, "=x, %0, xm").rtl(rtl!(set 0 (smin 1 2))).asm("pminsw", "rm 66 0F EA");
    PMAXSW = row("smaxv8hi3", W, "=x, %0, xm").rtl(rtl!(set 0 (smax 1 2))).asm("pmaxsw", "rm 66 0F EE");
    PMINUB = row("uminv16qi3", B, "=x, %0, xm").rtl(rtl!(set 0 (umin 1 2))).asm("pminub", "rm 66 0F DA");
    PMAXUB = row("umaxv16qi3", B, "=x, %0, xm").rtl(rtl!(set 0 (umax 1 2))).asm("pmaxub", "rm 66 0F DE");

    PAND = row("and<mode>3", INTEGER_VECTORS, "=x, %0, xm").rtl(rtl!(set 0 (and 1 2))).asm("pand", "rm 66 0F DB");
    PANDN = row("andnot<mode>3", INTEGER_VECTORS, "=x, 0, xm").rtl(rtl!(set 0 (and (not 1) 2))).asm("pandn", "rm 66 0F DF");
    POR = row("ior<mode>3", INTEGER_VECTORS, "=x, %0, xm").rtl(rtl!(set 0 (ior 1 2))).asm("por", "rm 66 0F EB");
    PXOR = row("xor<mode>3", INTEGER_VECTORS, "=x, %0, xm").rtl(rtl!(set 0 (xor 1 2))).asm("pxor", "rm 66 0F EF");
    PCMPEQ = row("eq<mode>3", B_W_D, "=x, %0, xm").rtl(rtl!(set 0 (eq 1 2)))
        .asm_in(B, "pcmpeqb", "rm 66 0F 74").asm_in(W, "pcmpeqw", "rm 66 0F 75").asm_in(D, "pcmpeqd", "rm 66 0F 76");
    PCMPGT = row("gt<mode>3", B_W_D, "=x, 0, xm").rtl(rtl!(set 0 (gt 1 2)))
        .asm_in(B, "pcmpgtb", "rm 66 0F 64").asm_in(W, "pcmpgtw", "rm 66 0F 65").asm_in(D, "pcmpgtd", "rm 66 0F 66");

    /// Every lane by one count: a constant, or the low 64 bits of a vector.
    PSLL = row("ashl<mode>3", W_D_Q, "=x, 0, xmN:V2DI").rtl(rtl!(set 0 (ashift 1 2)))
        .asm_in(W, "psllw", "mi 66 0F 71 /6 | rm 66 0F F1").asm_in(D, "pslld", "mi 66 0F 72 /6 | rm 66 0F F2")
        .asm_in(Q, "psllq", "mi 66 0F 73 /6 | rm 66 0F F3");
    PSRL = row("lshr<mode>3", W_D_Q, "=x, 0, xmN:V2DI").rtl(rtl!(set 0 (lshiftrt 1 2)))
        .asm_in(W, "psrlw", "mi 66 0F 71 /2 | rm 66 0F D1").asm_in(D, "psrld", "mi 66 0F 72 /2 | rm 66 0F D2")
        .asm_in(Q, "psrlq", "mi 66 0F 73 /2 | rm 66 0F D3");
    PSRA = row("ashr<mode>3", W.union(D), "=x, 0, xmN:V2DI").rtl(rtl!(set 0 (ashiftrt 1 2)))
        .asm_in(W, "psraw", "mi 66 0F 71 /4 | rm 66 0F E1").asm_in(D, "psrad", "mi 66 0F 72 /4 | rm 66 0F E2");
    /// The whole register, by bytes.
    PSLLDQ = row("vec_shl_<mode>", ModeSet::VECTORS, "=x, 0, N").asm("pslldq", "mi 66 0F 73 /7");
    PSRLDQ = row("vec_shr_<mode>", ModeSet::VECTORS, "=x, 0, N").asm("psrldq", "mi 66 0F 73 /3");

    PSHUFD = row("pshufd_<mode>", ModeSet::VECTORS, "=x, xm, N").asm("pshufd", "rmi 66 0F 70");
    PSHUFLW = row("pshuflw_<mode>", INTEGER_VECTORS, "=x, xm, N").asm("pshuflw", "rmi F2 0F 70");
    PSHUFHW = row("pshufhw_<mode>", INTEGER_VECTORS, "=x, xm, N").asm("pshufhw", "rmi F3 0F 70");
    PUNPCKL = row("interleave_low<mode>", INTEGER_VECTORS, "=x, 0, xm")
        .asm_in(B, "punpcklbw", "rm 66 0F 60").asm_in(W, "punpcklwd", "rm 66 0F 61")
        .asm_in(D, "punpckldq", "rm 66 0F 62").asm_in(Q, "punpcklqdq", "rm 66 0F 6C");
    PUNPCKH = row("interleave_high<mode>", INTEGER_VECTORS, "=x, 0, xm")
        .asm_in(B, "punpckhbw", "rm 66 0F 68").asm_in(W, "punpckhwd", "rm 66 0F 69")
        .asm_in(D, "punpckhdq", "rm 66 0F 6A").asm_in(Q, "punpckhqdq", "rm 66 0F 6D");
    /// Narrows with signed saturation; the mode is the result's.
    PACKSS = row("pack_ssat_<mode>", B.union(W), "=x, 0, xm")
        .asm_in(B, "packsswb", "rm 66 0F 63").asm_in(W, "packssdw", "rm 66 0F 6B");
    PACKUSWB = row("pack_usat_v16qi", B, "=x, 0, xm").asm("packuswb", "rm 66 0F 67");
    /// Result, vector, value, lane.
    PINSRW = row("vec_setv8hi", W, "=x, 0, r:SI, N").asm("pinsrw", "rmi 66 0F C4");
    /// The lane, zero-extended.
    PEXTRW = row("vec_extractv8hi", only(SI), "=r, x:V8HI, N").asm("pextrw", "rmi 66 0F C5");
    PMOVMSKB = row("pmovmskb", only(SI), "=r, x:V2DI").asm("pmovmskb", "rm 66 0F D7");
}
