#![no_main]

libfuzzer_sys::fuzz_target!(|source: &[u8]| {
    gimlet_fuzz::with_preprocessor(source, |preprocessor| drop(preprocessor.print("/")));
});
