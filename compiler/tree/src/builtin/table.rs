//! Which built-in functions there are, and what handles each.

use gimlet_base::target::CpuTest;

use super::catalog::{self, float_variants};
use super::invocation::Handler::{self, *};
use super::signature::Sig;
use super::{Builtin, atomic};
use crate::prelude::*;

/// The C library has no function of `_Float16`, so only these have a name for it.
const HALF_FAMILIES: [&str; 6] = ["fabs", "copysign", "inf", "huge_val", "nan", "nans"];

/// The value of `__has_builtin(name)`.
pub(crate) fn has_builtin(name: &str) -> u32 {
    let library_name = name.strip_prefix("__builtin_").unwrap_or(name);
    (find(name).is_some() || catalog::find(library_name).is_some()).into()
}

/// The handler for a full name, and the floating type that the name's suffix selects.
pub(crate) fn find<'a, 'source>(name: &str) -> Option<(Handler<'a, 'source>, FloatKind)> {
    match name.strip_prefix("__builtin_") {
        Some(short) => find_short(short),
        None => atomic::handler(name).map(|handler| (handler, FloatKind::Double)),
    }
}

/// Like `find`, for a name without its `__builtin_`.
pub(super) fn find_short<'a, 'source>(name: &str) -> Option<(Handler<'a, 'source>, FloatKind)> {
    let plain = general(name).or_else(|| integer(name)).or_else(|| classification(name));
    let in_family = || {
        let half = name.strip_suffix("f16").filter(|it| HALF_FAMILIES.contains(it));
        let mut variants = float_variants(name).chain(half.map(|stem| (stem, FloatKind::Float16)));
        variants.find_map(|(stem, kind)| Some((family(stem)?, kind)))
    };
    plain.map(|handler| (handler, FloatKind::Double)).or_else(in_family)
}

fn general<'a, 'source>(name: &str) -> Option<Handler<'a, 'source>> {
    Some(match name {
        "offsetof" => Syntax(Parser::offset_of),
        "types_compatible_p" => Syntax(Parser::types_compatible),
        "choose_expr" => Syntax(Parser::choose_expression),
        "constant_p" => Syntax(Parser::is_constant),
        "classify_type" => Syntax(Parser::classify_type),
        "object_size" => Typed(sig!((ConstPtr, Int) -> Size), |checker, call| {
            checker.object_size(Builtin::ObjectSize, call)
        }),
        "dynamic_object_size" => Typed(sig!((ConstPtr, Int) -> Size), |checker, call| {
            checker.object_size(Builtin::DynamicObjectSize, call)
        }),
        "LINE" => Typed(sig!(() -> Int), Checker::line_number),
        "FILE" => Typed(sig!(() -> ConstStr), Checker::file_name),
        "FUNCTION" => Typed(sig!(() -> ConstStr), Checker::name_of_function),
        "strlen" => Typed(sig!((ConstStr) -> Size), Checker::string_length),
        "strcmp" => Typed(sig!((ConstStr, ConstStr) -> Int), Checker::string_order),

        "has_attribute" => Syntax(Parser::has_attribute),
        "clear_padding" => Generic(1..=1, Checker::clear_padding),
        "speculation_safe_value" => Generic(1..=2, Checker::after_barrier),
        "assoc_barrier" => Generic(1..=1, Checker::apart),
        "stack_save" => Lowered(sig!(() -> Ptr), Builtin::StackSave),
        "stack_restore" => Lowered(sig!((Ptr) -> Void), Builtin::StackRestore),
        "unwind_init" => Lowered(sig!(() -> Void), Builtin::SaveRegisters),
        "dwarf_cfa" => Typed(sig!(() -> Ptr), Checker::canonical_frame_address),
        "dwarf_sp_column" => {
            Typed(sig!(() -> UInt), |checker, call| checker.int(7, call.result, call.span))
        }
        "eh_return_data_regno" => Typed(sig!((Int) -> Int), Checker::exception_register),
        "extend_pointer" => Typed(sig!((Ptr) -> ULong), Checker::first_argument),
        "apply_args" => {
            Typed(sig!(() -> Ptr), |checker, call| checker.untyped(Builtin::ApplyArguments, call))
        }
        "apply" => Generic(3..=3, Checker::untyped_call),
        "return" => {
            Typed(sig!((Ptr) -> Void), |checker, call| checker.untyped(Builtin::Return, call))
        }

        "ms_va_start" => Generic(2..=2, Checker::microsoft_va_start),
        "ms_va_copy" => Generic(2..=2, Checker::microsoft_va_copy),
        "ms_va_end" => Typed(sig!((Str) -> Void), Checker::only_effects),
        "sysv_va_start" | "sysv_va_copy" | "sysv_va_end" => return general(&name["sysv_".len()..]),
        "va_start" => Generic(2..=2, Checker::va_start),
        "va_arg" => Syntax(Parser::va_arg),
        "va_copy" => Lowered(sig!((VaList, VaList) -> Void), Builtin::VaCopy),
        "va_end" => Typed(sig!((VaList) -> Void), Checker::only_effects),
        "va_arg_pack" => {
            Typed(sig!(() -> Int), |checker, call| checker.argument_pack(Builtin::VaArgPack, call))
        }
        "va_arg_pack_len" => Typed(sig!(() -> Int), |checker, call| {
            checker.argument_pack(Builtin::VaArgPackLength, call)
        }),

        "expect" => Typed(sig!((Long, Long) -> Long), Checker::expectation),
        "expect_with_probability" => {
            Typed(sig!((Long, Long, Double) -> Long), Checker::expectation)
        }
        "assume_aligned" => Typed(sig!((ConstPtr, Size, ...) -> Ptr), Checker::first_argument),
        "extract_return_addr" | "frob_return_addr" => {
            Typed(sig!((Ptr) -> Ptr), Checker::first_argument)
        }
        "__clear_cache" => Typed(sig!((Ptr, Ptr) -> Void), Checker::only_effects),
        "prefetch" => Typed(sig!((ConstPtr, ...) -> Void), Checker::prefetch),
        "trap" => Lowered(sig!(() -> Void), Builtin::Trap),
        "unreachable" => Lowered(sig!(() -> Void), Builtin::Unreachable),
        "alloca" => Typed(sig!((Size) -> Ptr), Checker::alloca),
        "alloca_with_align" => Typed(sig!((Size, Size) -> Ptr), Checker::alloca),
        "alloca_with_align_and_max" => Typed(sig!((Size, Size, Size) -> Ptr), Checker::alloca),
        "frame_address" => Typed(sig!((UInt) -> Ptr), |checker, call| {
            checker.frame_query(Builtin::FrameAddress, call)
        }),
        "return_address" => Typed(sig!((UInt) -> Ptr), |checker, call| {
            checker.frame_query(Builtin::ReturnAddress, call)
        }),
        "thread_pointer" => Typed(sig!(() -> Ptr), Checker::thread_pointer),
        "setjmp" => Typed(sig!((Ptr) -> Int), Checker::set_jump),
        "longjmp" => Typed(sig!((Ptr, Int) -> Void), Checker::long_jump),

        "cpu_init" => Typed(sig!(() -> Void), Checker::cpu_init),
        "cpu_supports" => Syntax(|parser, span| parser.cpu_test(span, CpuTest::supports)),
        "cpu_is" => Syntax(|parser, span| parser.cpu_test(span, CpuTest::is)),

        "shuffle" => Generic(2..=3, Checker::shuffle),
        "shufflevector" => Generic(3..=usize::MAX, Checker::shuffle_by_constants),
        "convertvector" => Syntax(Parser::convert_vector),
        _ => return None,
    })
}

fn integer<'a, 'source>(name: &str) -> Option<Handler<'a, 'source>> {
    let stem = name.trim_end_matches("imax").trim_end_matches('l');
    let by_length = |signatures: [&'static Sig; 3]| match &name[stem.len()..] {
        "" => Some(signatures[0]),
        "l" | "imax" => Some(signatures[1]),
        "ll" => Some(signatures[2]),
        _ => None,
    };
    let signed = by_length([sig!((Int) -> Int), sig!((Long) -> Int), sig!((LongLong) -> Int)]);
    let unsigned = by_length([sig!((UInt) -> Int), sig!((ULong) -> Int), sig!((ULongLong) -> Int)]);
    Some(match (name, stem) {
        ("abs", _) => Lowered(sig!((Int) -> Int), Builtin::Abs),
        ("isdigit", _) => Typed(sig!((Int) -> Int), |it, call| it.is_among(call, [b'0', 10])),
        ("isascii", _) => Typed(sig!((Int) -> Int), |it, call| it.is_among(call, [0, 128])),
        ("toascii", _) => Typed(sig!((Int) -> Int), Checker::low_seven_bits),
        ("labs" | "imaxabs", _) => Lowered(sig!((Long) -> Long), Builtin::Abs),
        ("llabs", _) => Lowered(sig!((LongLong) -> LongLong), Builtin::Abs),
        ("bswap16", _) => Lowered(sig!((UShort) -> UShort), Builtin::ByteSwap),
        ("bswap32", _) => Lowered(sig!((UInt) -> UInt), Builtin::ByteSwap),
        ("bswap64", _) => Lowered(sig!((ULong) -> ULong), Builtin::ByteSwap),
        ("bswap128", _) => Lowered(sig!((UInt128) -> UInt128), Builtin::ByteSwap),
        (_, "clz") => Lowered(unsigned?, Builtin::CountLeadingZeros),
        (_, "ctz") => Lowered(unsigned?, Builtin::CountTrailingZeros),
        (_, "popcount") => Lowered(unsigned?, Builtin::PopulationCount),
        (_, "parity") => Lowered(unsigned?, Builtin::Parity),
        (_, "clrsb") => Lowered(signed?, Builtin::CountRedundantSignBits),
        (_, "ffs") => Lowered(signed?, Builtin::FindFirstSet),
        _ => return overflow(name),
    })
}

/// `add_overflow`, `add_overflow_p`, `saddl_overflow` and so on.
fn overflow<'a, 'source>(name: &str) -> Option<Handler<'a, 'source>> {
    let (stem, rest) = name.split_once("_overflow")?;
    let (sign, after) = ["add", "sub", "mul"].into_iter().find_map(|op| stem.split_once(op))?;
    let signature = match (sign, after, rest) {
        ("", "", "") => return Some(Generic(3..=3, Checker::checked_arithmetic)),
        ("", "", "_p") => return Some(Generic(3..=3, Checker::would_overflow)),
        ("s", "", "") => sig!((Int, Int, PtrTo(&Int)) -> Bool),
        ("s", "l", "") => sig!((Long, Long, PtrTo(&Long)) -> Bool),
        ("s", "ll", "") => sig!((LongLong, LongLong, PtrTo(&LongLong)) -> Bool),
        ("u", "", "") => sig!((UInt, UInt, PtrTo(&UInt)) -> Bool),
        ("u", "l", "") => sig!((ULong, ULong, PtrTo(&ULong)) -> Bool),
        ("u", "ll", "") => sig!((ULongLong, ULongLong, PtrTo(&ULongLong)) -> Bool),
        _ => return None,
    };
    Some(Typed(signature, Checker::checked_arithmetic))
}

/// Those that take any floating type.
fn classification<'a, 'source>(name: &str) -> Option<Handler<'a, 'source>> {
    use CompareOp::*;
    Some(match name {
        "isnan" => Generic(1..=1, Checker::is_nan),
        "isinf" | "isinf_sign" => Generic(1..=1, Checker::infinity_sign),
        "isfinite" => Generic(1..=1, Checker::is_finite),
        "isnormal" => Generic(1..=1, Checker::is_normal),
        "signbit" => Generic(1..=1, Checker::sign_bit),
        "fpclassify" => Generic(6..=6, Checker::float_class),
        "isgreater" => Generic(2..=2, |checker, call| checker.quiet_comparison(Greater, call)),
        "isgreaterequal" => {
            Generic(2..=2, |checker, call| checker.quiet_comparison(GreaterEqual, call))
        }
        "isless" => Generic(2..=2, |checker, call| checker.quiet_comparison(Less, call)),
        "islessequal" => Generic(2..=2, |checker, call| checker.quiet_comparison(LessEqual, call)),
        "islessgreater" => {
            Generic(2..=2, |checker, call| checker.quiet_comparison(LessGreater, call))
        }
        "isunordered" => Generic(2..=2, |checker, call| checker.quiet_comparison(Unordered, call)),
        "complex" => Generic(2..=2, Checker::complex_from_parts),
        "tgmath" => Generic(3..=usize::MAX, Checker::type_generic_call),
        _ => return None,
    })
}

/// Those that have a name for each floating type.
fn family<'a, 'source>(stem: &str) -> Option<Handler<'a, 'source>> {
    Some(match stem {
        "fabs" => Lowered(sig!((Real) -> Real), Builtin::Abs),
        "copysign" => Lowered(sig!((Real, Real) -> Real), Builtin::CopySign),
        "inf" | "huge_val" => Typed(sig!(() -> Real), Checker::infinity),
        "nan" => Typed(sig!((ConstStr) -> Real), |checker, call| checker.not_a_number(false, call)),
        "nans" => Typed(sig!((ConstStr) -> Real), |checker, call| checker.not_a_number(true, call)),
        "isnan" => Typed(sig!((Real) -> Int), Checker::is_nan),
        "isinf" => Typed(sig!((Real) -> Int), Checker::infinity_sign),
        "finite" => Typed(sig!((Real) -> Int), Checker::is_finite),
        "signbit" => Typed(sig!((Real) -> Int), Checker::sign_bit),
        "powi" => Typed(sig!((Real, Int) -> Real), Checker::integer_power),
        "iceil" | "ifloor" | "irint" | "iround" => {
            Typed(sig!((Real) -> Int), Checker::rounded_to_integer)
        }
        "lceil" | "lfloor" => Typed(sig!((Real) -> Long), Checker::rounded_to_integer),
        "llceil" | "llfloor" => Typed(sig!((Real) -> LongLong), Checker::rounded_to_integer),
        "cexpi" => Typed(sig!((Real) -> Complex), Checker::on_unit_circle),
        "creal" => {
            Typed(sig!((Complex) -> Real), |checker, call| checker.part_of_complex(true, call))
        }
        "cimag" => {
            Typed(sig!((Complex) -> Real), |checker, call| checker.part_of_complex(false, call))
        }
        "conj" => Typed(sig!((Complex) -> Complex), |checker, call| {
            checker.unary(Some(UnaryOp::Complement), call.arguments[0], call.span)
        }),
        _ => return None,
    })
}
