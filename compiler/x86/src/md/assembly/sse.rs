//! The rest of SSE and SSE2. With a `v` in front, each is AVX's.

use super::{asm, sse};
use crate::Mode::*;
use crate::ModeSet;
use crate::md::row::*;

const XMM_FLOATS: ModeSet = FLOAT_VECTORS.narrow();

pub(super) const ROWS: &[Row] = &[
    asm("mova#", FLOAT_VECTORS, "xm, xm", "rm # 0F 28 | mr # 0F 29"),
    asm("movupd", PD, "xm, xm", "rm 66 0F 10 | mr 66 0F 11"),
    asm("movdqa", PD, "xm, xm", "rm 66 0F 6F | mr 66 0F 7F"),
    asm("movdqu", PD, "xm, xm", "rm F3 0F 6F | mr F3 0F 7F"),
    sse("movd", "x, r:DI", "rm 66 0F 6E W").without_twin(),
    sse("movd", "r:DI, x", "mr 66 0F 7E W").without_twin(),
    asm("movl#", XMM_FLOATS, "=x, 0, m:DF", "rm # 0F 12"),
    asm("movl#", XMM_FLOATS, "m:DF, x", "mr # 0F 13"),
    asm("movh#", XMM_FLOATS, "=x, 0, m:DF", "rm # 0F 16"),
    asm("movh#", XMM_FLOATS, "m:DF, x", "mr # 0F 17"),
    asm("movmsk#", FLOAT_VECTORS, "r:DI, x", "rm # 0F 50"),
    asm("pmovmskb", B, "r:DI, x", "rm 66 0F D7"),
    sse("pinsrw", "=x, 0, m:HI, N", "rmi 66 0F C4"),
    asm("andpd", PD, "=x, 0, xm", "rm 66 0F 54"),
    asm("andnpd", PD, "=x, 0, xm", "rm 66 0F 55"),
    asm("orpd", PD, "=x, 0, xm", "rm 66 0F 56"),
    asm("xorpd", PD, "=x, 0, xm", "rm 66 0F 57"),
    asm("cvtpd2ps", only(V2DF), "x, m", "rm 66 0F 5A").without_twin(),
    asm("cvttpd2dq", only(V2DF), "x, m", "rm 66 0F E6").without_twin(),
    asm("cvtpd2dq", only(V2DF), "x, m", "rm F2 0F E6").without_twin(),
    // With AVX these take their upper lanes from any register.
    asm("sqrt#", SF_DF, "=x, 0, xm", "rm # 0F 51"),
    asm("rsqrtss", only(SF), "=x, 0, xm", "rm F3 0F 52"),
    asm("rcpss", only(SF), "=x, 0, xm", "rm F3 0F 53"),
    asm("cvtss2sd", only(SF), "=x, 0, xm", "rm F3 0F 5A"),
    asm("cvtsd2ss", only(DF), "=x, 0, xm", "rm F2 0F 5A"),
    asm("cvtsi2#l|cvtsi2#", SF_DF, "=x, 0, rm:SI", "rm # 0F 2A"),
    asm("cvtsi2ssq|cvtsi2ss", only(SF), "=x, 0, rm:DI", "rm F3 0F 2A W"),
    asm("cvtsi2sdq|cvtsi2sd", only(DF), "=x, 0, rm:DI", "rm F2 0F 2A W"),
];
