//! What generated code may refer to although the source does not: parts of libc and of libgcc.

macro_rules! runtime {
    ($($name:ident)*) => {
        /// Each is spelt as the linker spells it, and has a [symbol](crate::Symbols::runtime) in
        /// every unit.
        #[allow(non_camel_case_types)]
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Runtime { $($name,)* }

        impl Runtime {
            pub const ALL: &[Runtime] = &[$(Runtime::$name),*];

            pub fn name(self) -> &'static str {
                match self { $(Runtime::$name => stringify!($name),)* }
            }

            pub fn named(name: &str) -> Option<Runtime> {
                match name { $(stringify!($name) => Some(Runtime::$name),)* _ => None }
            }
        }
    };
}

runtime! {
    memcpy memmove memset memcmp strlen puts putchar abort sqrt sqrtf sqrtl
    __stack_chk_fail __tls_get_addr

    __divti3 __udivti3 __modti3 __umodti3
    __floattisf __floattidf __floattixf __floattitf
    __floatuntisf __floatuntidf __floatuntixf __floatuntitf
    __fixsfti __fixdfti __fixxfti __fixtfti __fixunssfti __fixunsdfti __fixunsxfti __fixunstfti

    __addtf3 __subtf3 __multf3 __divtf3 __eqtf2 __netf2 __lttf2 __letf2 __gttf2 __getf2 __unordtf2
    __extendsftf2 __extenddftf2 __extendxftf2 __trunctfsf2 __trunctfdf2 __trunctfxf2
    __floatditf __floatunditf __fixtfsi __fixunstfsi __fixtfdi __fixunstfdi

    __extendhfsf2 __truncsfhf2 __truncdfhf2 __truncxfhf2 __trunctfhf2
    _Unwind_Resume __gcc_personality_v0 fputs fputc

    __bid_addtd3 __bid_subtd3 __bid_multd3 __bid_divtd3 __bid_eqtd2 __bid_lttd2 __bid_letd2 __bid_unordtd2
    __bid_extendsdtd2 __bid_extendddtd2 __bid_trunctdsd2 __bid_trunctddd2
    __bid_floatditd __bid_floatunsditd __bid_fixtddi __bid_fixunstddi
    __bid_trunctfsd __bid_trunctfdd __bid_extendtftd
    __bid_trunctdsf __bid_trunctddf __bid_trunctdxf __bid_trunctdtf

    __mulsc3 __muldc3 __mulxc3 __multc3 __divsc3 __divdc3 __divxc3 __divtc3

    __popcountdi2 __atomic_load __atomic_store __atomic_exchange __atomic_compare_exchange
    __cpu_indicator_init __cpu_model __cpu_features2
}
