//! Strings, ciphers, checksums, bits of general registers, and the processor's own state.

use gimlet_base::target::CType;
use gimlet_base::target::Feature::*;
use gimlet_base::target::Instruction::{self, *};
use gimlet_gimple::BinaryOp::{self, *};
use gimlet_gimple::Ty::*;
use gimlet_gimple::{Access, Slot, UnaryOp, ValueId};

use super::Call;
use super::row::Is::*;
use super::row::*;

const ENDED: &[Is] = &[C(INT), V, V, IMM];
const COUNTED: &[Is] = &[C(INT), V, C(INT), V, C(INT), IMM];
const WORDS: &str = "u32 u64";

const fn strings(stem: &'static str, signature: &'static [Is], lower: Lower) -> Row {
    row(stem, "", signature, lower).needs(Sse42).narrow()
}

#[rustfmt::skip]
pub const ROWS: &[Row] = &[
    strings("cmpistrm", BINARY_IMM, |c| c.and(0).machine(PCMPISTRM)),
    strings("cmpistri", ENDED, |c| c.and(0).machine_in(PCMPISTRI, I64)),
    strings("cmpistrz", ENDED, |c| c.and(1).machine_in(PCMPISTRI, I64)),
    strings("cmpistrc", ENDED, |c| c.and(2).machine_in(PCMPISTRI, I64)),
    strings("cmpistra", ENDED, |c| c.and(3).machine_in(PCMPISTRI, I64)),
    strings("cmpistrs", ENDED, |c| c.and(4).machine_in(PCMPISTRI, I64)),
    strings("cmpistro", ENDED, |c| c.and(5).machine_in(PCMPISTRI, I64)),
    strings("cmpestrm", &[V, V, C(INT), V, C(INT), IMM], |c| c.and(0).run(PCMPESTRM)),
    strings("cmpestri", COUNTED, |c| c.and(0).run(PCMPESTRI)),
    strings("cmpestrz", COUNTED, |c| c.and(1).run(PCMPESTRI)),
    strings("cmpestrc", COUNTED, |c| c.and(2).run(PCMPESTRI)),
    strings("cmpestra", COUNTED, |c| c.and(3).run(PCMPESTRI)),
    strings("cmpestrs", COUNTED, |c| c.and(4).run(PCMPESTRI)),
    strings("cmpestro", COUNTED, |c| c.and(5).run(PCMPESTRI)),

    row("aesenc", "si128", BINARY, |c| c.machine(AESENC)).needs(Aes),
    row("aesenclast", "si128", BINARY, |c| c.machine(AESENCLAST)).needs(Aes),
    row("aesdec", "si128", BINARY, |c| c.machine(AESDEC)).needs(Aes),
    row("aesdeclast", "si128", BINARY, |c| c.machine(AESDECLAST)).needs(Aes),
    row("aesimc", "si128", UNARY, |c| c.machine(AESIMC)).needs(Aes),
    row("aeskeygenassist", "si128", UNARY_IMM, |c| c.machine(AESKEYGENASSIST)).needs(Aes),
    row("clmulepi64", "si128", BINARY_IMM, |c| c.machine(PCLMULQDQ)).needs(Pclmul),
    row("sha1rnds4", "epu32", BINARY_IMM, |c| c.machine_in(SHA1RNDS4, I64)).needs(Sha).narrow(),
    row("sha1nexte", "epu32", BINARY, |c| c.machine_in(SHA1NEXTE, I64)).needs(Sha).narrow(),
    row("sha1msg1", "epu32", BINARY, |c| c.machine_in(SHA1MSG1, I64)).needs(Sha).narrow(),
    row("sha1msg2", "epu32", BINARY, |c| c.machine_in(SHA1MSG2, I64)).needs(Sha).narrow(),
    row("sha256rnds2", "epu32", TERNARY, |c| c.machine_in(SHA256RNDS2, I64)).needs(Sha).narrow(),
    row("sha256msg1", "epu32", BINARY, |c| c.machine_in(SHA256MSG1, I64)).needs(Sha).narrow(),
    row("sha256msg2", "epu32", BINARY, |c| c.machine_in(SHA256MSG2, I64)).needs(Sha).narrow(),
    row("crc32", "u8", &[C(UNSIGNED), C(UNSIGNED), Lane], |c| c.machine(CRC32B)).needs(Crc32).narrow(),
    row("crc32", "u16", &[C(UNSIGNED), C(UNSIGNED), Lane], |c| c.machine(CRC32W)).needs(Crc32).narrow(),
    row("crc32", WORDS, &[Lane; 3], |c| c.machine(CRC32)).needs(Crc32).narrow(),

    row("popcnt", "u32", &[C(INT), Lane], |c| c.apply(UnaryOp::PopCount, 0)).needs(Popcnt).narrow(),
    row("popcnt", "u64", &[C(LONG), Lane], |c| c.apply(UnaryOp::PopCount, 0)).needs(Popcnt).narrow(),
    row("lzcnt", "u16 u32 u64", &[Lane; 2], |c| c.machine(LZCNT)).needs(Lzcnt).scalar(),
    row("tzcnt", "u16 u32 u64", &[Lane; 2], |c| c.machine(TZCNT)).needs(Bmi).scalar(),
    row("andn", WORDS, &[Lane; 3], |c| { c.arguments[0] = c.apply_to(UnaryOp::Not, &[c.arguments[0]])?; c.binary(And) }).needs(Bmi).scalar(),
    row("blsi", WORDS, &[Lane; 2], |c| { let negated = c.apply(UnaryOp::Neg, 0)?; c.apply_to(And, &[c.arguments[0], negated]) }).needs(Bmi).scalar(),
    row("blsr", WORDS, &[Lane; 2], |c| c.with_predecessor(And)).needs(Bmi).scalar(),
    row("blsmsk", WORDS, &[Lane; 2], |c| c.with_predecessor(Xor)).needs(Bmi).scalar(),
    row("bextr2", WORDS, &[Lane; 3], |c| c.machine(BEXTR)).needs(Bmi).scalar(),
    row("bzhi", WORDS, &[Lane; 3], |c| c.low_bits()).needs(Bmi2).scalar(),
    row("pdep", WORDS, &[Lane; 3], |c| c.machine(PDEP)).needs(Bmi2).scalar(),
    row("pext", WORDS, &[Lane; 3], |c| c.machine(PEXT)).needs(Bmi2).scalar(),

    row("lfence", "", &[VOID], |c| c.run(LFENCE)).narrow(),
    row("sfence", "", &[VOID], |c| c.run(SFENCE)).narrow(),
    row("mfence", "", &[VOID], |c| c.run(MFENCE)).narrow(),
    row("pause", "", &[VOID], |c| c.run(PAUSE)).narrow(),
    row("clflush", "", &[VOID, reads(&CType::Void)], |c| c.run(CLFLUSH)).narrow(),
    row("getcsr", "", &[C(UNSIGNED)], |c| c.control_word(STMXCSR)).narrow(),
    row("setcsr", "", &[VOID, C(UNSIGNED)], |c| c.control_word(LDMXCSR)).narrow(),
    row("rdtsc", "", &[C(UNSIGNED_LONG)], |c| c.run(RDTSC)).scalar(),
];

impl Call<'_> {
    fn run(&mut self, instruction: Instruction) -> Option<ValueId> {
        self.effect(instruction, &self.arguments.clone(), self.result)
    }

    fn with_predecessor(&mut self, op: BinaryOp) -> Option<ValueId> {
        let before = self.code.binary_int(Add, self.arguments[0], -1);
        self.apply_to(op, &[self.arguments[0], before])
    }

    /// With a constant count it is a plain mask.
    fn low_bits(&mut self) -> Option<ValueId> {
        let Some(count) = self.code.function.as_int(self.arguments[1]) else {
            return self.machine(BZHI);
        };
        Some(self.code.binary_int(And, self.arguments[0], (1 << (count & 0xff).min(64)) - 1))
    }

    /// SSE's control word can only be moved to and from memory.
    fn control_word(&mut self, instruction: Instruction) -> Option<ValueId> {
        let slot = self.code.function.slots.push(Slot::new(4, 4));
        let address = self.code.function.slot_address(slot, 0);
        if let [word] = self.arguments[..] {
            self.code.store(address, Access::default(), word);
        }
        self.effect(instruction, &[address], None);
        self.result.map(|ty| self.code.load(ty, address, Access::default()))
    }
}
