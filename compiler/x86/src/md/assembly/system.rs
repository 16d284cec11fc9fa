//! The instructions of kernels and hypervisors, and those on the registers of the system.

use super::{asm, bare};
use crate::Mode::*;
use crate::md::row::*;

/// An instruction on a table or a block in memory.
const fn on_memory(mnemonic: &'static str, form: &str) -> Row {
    asm(mnemonic, NO_MODE, "p", form)
}

/// One that reads a selector, or another 16 bits.
const fn on_word(mnemonic: &'static str, form: &str) -> Row {
    asm(mnemonic, only(HI), "rm", form)
}

/// One that stores 16 bits: to memory, or extended to a register.
const fn store_word(mnemonic: &'static str, to_register: &str, to_memory: &str) -> Row {
    let modes = only(HI).union(only(SI));
    row(mnemonic, modes, "rm").asm(mnemonic, to_register).asm_in(only(HI), mnemonic, to_memory)
}

pub(super) const ROWS: &[Row] = &[
    asm("mov*", only(HI).union(only(SI)), "r, S", "Rr 8C"),
    asm("mov*", only(DI), "r, S", "Rr 8C ="),
    asm("mov*", only(HI), "m, S", "mr 8C ="),
    asm("mov*", HI_SI_DI, "S, r", "rR 8E ="),
    asm("mov*", only(HI), "S, m", "rm 8E ="),
    asm("mov*", only(DI), "r, C", "Rr 0F 20 ="),
    asm("mov*", only(DI), "C, r", "rR 0F 22 ="),
    asm("mov*", only(DI), "r, D", "Rr 0F 21 ="),
    asm("mov*", only(DI), "D, r", "rR 0F 23 ="),
    asm("push*", only(DI), "F", "c 0F A0 ="),
    asm("push*", only(DI), "G", "c 0F A8 ="),
    asm("pop*", only(DI), "F", "c 0F A1 ="),
    asm("pop*", only(DI), "G", "c 0F A9 ="),
    asm("lcall*", only(SI), "p", "m FF /3"),
    asm("ljmp*", only(SI), "p", "m FF /5"),
    on_memory("sgdt", "m 0F 01 /0"),
    on_memory("sidt", "m 0F 01 /1"),
    on_memory("lgdt", "m 0F 01 /2"),
    on_memory("lidt", "m 0F 01 /3"),
    on_memory("invlpg", "m 0F 01 /7"),
    store_word("sldt", "R 0F 00 /0", "m 0F 00 /0 ="),
    store_word("str", "R 0F 00 /1", "m 0F 00 /1 ="),
    store_word("smsw", "R 0F 01 /4", "m 0F 01 /4 ="),
    asm("sldt", only(DI), "r", "R 0F 00 /0 ="),
    asm("str", only(DI), "r", "R 0F 00 /1 ="),
    on_word("lldt", "m 0F 00 /2 ="),
    on_word("ltr", "m 0F 00 /3 ="),
    on_word("verr", "m 0F 00 /4 ="),
    on_word("verw", "m 0F 00 /5 ="),
    on_word("lmsw", "m 0F 01 /6 ="),
    asm("lar", HI_SI_DI, "r, rm:HI", "rm 0F 02"),
    asm("lsl", HI_SI_DI, "r, rm:HI", "rm 0F 03"),
    asm("lar", SI_DI, "r, r", "rm 0F 02"),
    asm("lsl", SI_DI, "r, r", "rm 0F 03"),
    asm("invpcid", NO_MODE, "r:DI, p", "rm 66 0F 38 82"),
    asm("invept", NO_MODE, "r:DI, p", "rm 66 0F 38 80"),
    asm("invvpid", NO_MODE, "r:DI, p", "rm 66 0F 38 81"),
    on_memory("xsaves", "m 0F C7 /5"),
    on_memory("xrstors", "m 0F C7 /3"),
    on_memory("xsaves64", "m 0F C7 /5 W"),
    on_memory("xrstors64", "m 0F C7 /3 W"),
    // Those with a `q` come first, as the others would take it for a suffix that says nothing.
    bare("iretq", ". CF W"),
    bare("lretq|retfq", ". CB W"),
    bare("sysretq", ". 0F 07 W"),
    bare("sysexitq", ". 0F 35 W"),
    bare("iretl|iretd", ". CF"),
    bare("lretl|retfd", ". CB"),
    bare("sysretl|sysretd", ". 0F 07"),
    bare("sysexitl|sysexitd", ". 0F 35"),
    bare("sysenter", ". 0F 34"),
    bare("swapgs", ". 0F 01 F8"),
    bare("clts", ". 0F 06"),
    bare("invd", ". 0F 08"),
    bare("wbinvd", ". 0F 09"),
    bare("wbnoinvd", ". F3 0F 09"),
    bare("clac", ". 0F 01 CA"),
    bare("stac", ". 0F 01 CB"),
    bare("rdpkru", ". 0F 01 EE"),
    bare("wrpkru", ". 0F 01 EF"),
    bare("serialize", ". 0F 01 E8"),
    bare("int1", ". F1"),
    bare("endbr32", ". F3 0F 1E FB"),
    asm("ud1", SI_DI, "r, rm", "rm 0F B9"),
    asm("rdpid", only(DI), "r", "R F3 0F C7 /7 ="),
    bare("monitorx", ". 0F 01 FA"),
    bare("mwaitx", ". 0F 01 FB"),
    asm("tpause", only(SI), "r", "R 66 0F AE /6"),
    asm("umwait", only(SI), "r", "R F2 0F AE /6"),
    asm("umonitor", only(DI), "r", "R F3 0F AE /6 ="),
    bare("vmcall", ". 0F 01 C1"),
    bare("vmmcall", ". 0F 01 D9"),
    bare("vmlaunch", ". 0F 01 C2"),
    bare("vmresume", ". 0F 01 C3"),
    bare("vmxoff", ". 0F 01 C4"),
    on_memory("vmxon", "m F3 0F C7 /6"),
    on_memory("vmclear", "m 66 0F C7 /6"),
    on_memory("vmptrld", "m 0F C7 /6"),
    on_memory("vmptrst", "m 0F C7 /7"),
    asm("vmread", only(DI), "rm, r", "mr 0F 78 ="),
    asm("vmwrite", only(DI), "r, rm", "rm 0F 79 ="),
    bare("clgi", ". 0F 01 DD"),
    bare("stgi", ". 0F 01 DC"),
];
