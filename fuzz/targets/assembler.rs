#![no_main]

use gimlet_base::Span;
use gimlet_base::options::Syntax;

libfuzzer_sys::fuzz_target!(|text: &str| {
    for syntax in [Syntax::Att, Syntax::Intel] {
        drop(gimlet_x86::assembler::assemble(&[(text.into(), Span::NONE)], syntax));
    }
});
