//! The macros that every unit starts with, as the text of two files.

use gimlet_base::options::{MacroOption, Pic, Sanitizers, StackProtector};
use gimlet_base::target::{Feature, Unit};
use gimlet_base::{Level, Options, Standard};

/// Those that no option changes.
const FIXED: &str = include_str!("predefined.h");

const WCHAR: [&str; 5] = [
    "__SIZEOF_WCHAR_T__ 4",
    "__WCHAR_TYPE__ int",
    "__WCHAR_MAX__ 0x7fffffff",
    "__WCHAR_WIDTH__ 32",
    "__WCHAR_MIN__ (-__WCHAR_MAX__ - 1)",
];
const SHORT_WCHAR: [&str; 5] = [
    "__SIZEOF_WCHAR_T__ 2",
    "__WCHAR_TYPE__ short unsigned int",
    "__WCHAR_MAX__ 0xffff",
    "__WCHAR_WIDTH__ 16",
    "__WCHAR_MIN__ 0",
];

pub(crate) fn predefined(options: &Options) -> String {
    let mut text = String::with_capacity(FIXED.len() + 1024);
    let mut define_if = |condition: bool, definitions: &[&str]| {
        for definition in definitions.iter().filter(|_| condition) {
            text.extend(["#define ", definition, "\n"]);
        }
    };
    let is_c = !options.preprocessor.assembly;
    let standard = |standard| is_c && options.standard == standard;
    define_if(true, &["__STDC__ 1"]);
    define_if(standard(Standard::C99), &["__STDC_VERSION__ 199901L"]);
    define_if(standard(Standard::C11), &["__STDC_VERSION__ 201112L"]);
    define_if(standard(Standard::C17), &["__STDC_VERSION__ 201710L"]);
    define_if(standard(Standard::C23), &["__STDC_VERSION__ 202311L"]);
    define_if(options.freestanding, &["__STDC_HOSTED__ 0"]);
    define_if(!options.freestanding, &["__STDC_HOSTED__ 1"]);
    define_if(!is_c, &["__ASSEMBLER__ 1"]);
    if options.preprocessor.no_system_macros {
        return text;
    }

    let (level, protector) = (options.level, options.stack_protector);
    define_if(true, &[concat!("__VERSION__ \"12.2.0 (Gimlet ", env!("CARGO_PKG_VERSION"), ")\"")]);
    define_if(options.strict, &["__STRICT_ANSI__ 1"]);
    define_if(!options.strict, &["linux 1", "unix 1"]);
    define_if(options.gnu89_inline, &["__GNUC_GNU_INLINE__ 1"]);
    define_if(!options.gnu89_inline, &["__GNUC_STDC_INLINE__ 1"]);
    define_if(level > Level::O0, &["__OPTIMIZE__ 1"]);
    define_if(options.optimize_size, &["__OPTIMIZE_SIZE__ 1"]);
    define_if(level == Level::O0 || options.no_inline, &["__NO_INLINE__ 1"]);
    define_if(options.pic != Pic::Off, &["__PIC__ 2", "__pic__ 2"]);
    define_if(options.pic == Pic::Executable, &["__PIE__ 2", "__pie__ 2"]);
    define_if(options.exceptions, &["__EXCEPTIONS 1"]);
    define_if(options.unsigned_char, &["__CHAR_UNSIGNED__ 1"]);
    let is_latin1 = options.preprocessor.has_latin1_literals;
    define_if(is_latin1, &["__GNUC_EXECUTION_CHARSET_NAME \"ISO-8859-1\""]);
    define_if(!is_latin1, &["__GNUC_EXECUTION_CHARSET_NAME \"UTF-8\""]);
    define_if(options.no_math_errno, &["__NO_MATH_ERRNO__ 1"]);
    let floats = options.float_environment;
    define_if(!floats.trapping_math, &["__NO_TRAPPING_MATH__ 1"]);
    define_if(floats.rounding_math, &["__ROUNDING_MATH__ 1"]);
    define_if(floats.signaling_nans, &["__SUPPORT_SNAN__ 1"]);
    define_if(floats.reassociates(), &["__ASSOCIATIVE_MATH__ 1"]);
    define_if(floats.reciprocal_math, &["__RECIPROCAL_MATH__ 1"]);
    define_if(floats.unsigned_zeros, &["__NO_SIGNED_ZEROS__ 1"]);
    define_if(true, &[&format!("__FINITE_MATH_ONLY__ {}", u8::from(floats.finite_math))]);
    let liberties =
        [floats.reassociates(), floats.reciprocal_math, floats.finite_math, floats.unsigned_zeros];
    define_if(options.no_math_errno && !liberties.contains(&false), &["__FAST_MATH__ 1"]);
    define_if(liberties.contains(&true), &["__GCC_IEC_559 0", "__GCC_IEC_559_COMPLEX 0"]);
    define_if(!liberties.contains(&true), &["__GCC_IEC_559 2", "__GCC_IEC_559_COMPLEX 2"]);
    let cet = options.cf_protection.bits();
    define_if(cet != 0, &[&format!("__CET__ {cet}")]);
    define_if(protector == StackProtector::Explicit, &["__SSP_EXPLICIT__ 4"]);
    define_if(protector == StackProtector::Basic, &["__SSP__ 1"]);
    define_if(protector == StackProtector::Strong, &["__SSP_STRONG__ 3"]);
    define_if(protector == StackProtector::All, &["__SSP_ALL__ 2"]);
    define_if(options.sanitize.has(Sanitizers::ADDRESS), &["__SANITIZE_ADDRESS__ 1"]);
    define_if(options.sanitize.has(Sanitizers::THREAD), &["__SANITIZE_THREAD__ 1"]);
    let features = options.target.features();
    features.iter().for_each(|it| define_if(true, &[&format!("{} 1", it.macro_name())]));
    define_if(!features.lacks(Unit::Mmx), &["__MMX__ 1"]);
    define_if(!features.lacks(Unit::Sse), &["__SSE__ 1", "__SSE_MATH__ 1"]);
    define_if(
        !features.lacks(Unit::Sse2),
        &["__SSE2__ 1", "__SSE2_MATH__ 1", "__MMX_WITH_SSE__ 1"],
    );
    define_if(features.lacks(Unit::X87), &["_SOFT_FLOAT 1"]);
    define_if(true, &[&format!("__code_model_{}__ 1", options.machine.code_model.name())]);
    define_if(true, if options.short_wchar { &SHORT_WCHAR } else { &WCHAR });
    define_if(features.has(Feature::Fma), &["__FP_FAST_FMA 1", "__FP_FAST_FMAF 1"]);
    define_if(
        true,
        &[&format!("__BIGGEST_ALIGNMENT__ {}", if features.has(Feature::Avx) { 32 } else { 16 })],
    );
    text + FIXED
}

/// `-D`, `-U` and `-A` as directives.
pub(crate) fn command_line(options: &Options) -> String {
    let mut text = String::new();
    for option in &options.preprocessor.macros {
        let directive = match option {
            MacroOption::Define(definition) => {
                let (name, body) = definition.split_once('=').unwrap_or((definition, "1"));
                format!("#define {name} {body}")
            }
            MacroOption::Undefine(name) => format!("#undef {name}"),
            MacroOption::Assert(text) => {
                let text = text.split_once('=').map_or(text.clone(), |(a, b)| format!("{a}({b})"));
                text.strip_prefix('-')
                    .map_or(format!("#assert {text}"), |it| format!("#unassert {it}"))
            }
        };
        // The comment keeps a last backslash from joining two options.
        let line = directive.split(['\n', '\r']).next().unwrap_or_default();
        text.extend([line, if line.trim_end().ends_with('\\') { "/**/\n" } else { "\n" }]);
    }
    text
}
