//! The types of built-in and library functions, in a form that a constant table can hold.

use crate::prelude::*;

/// The type of a parameter or of the result.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Arg {
    Void,
    Bool,
    UShort,
    Int,
    UInt,
    Long,
    ULong,
    LongLong,
    ULongLong,
    UInt128,
    Size,
    Float,
    Double,
    LongDouble,
    /// The floating type that the suffix of the function's name selects.
    Real,
    /// The complex type of [`Arg::Real`].
    Complex,
    VaList,
    /// `void *`
    Ptr,
    /// `const void *`
    ConstPtr,
    /// `char *`
    Str,
    /// `const char *`
    ConstStr,
    PtrTo(&'static Arg),
}

pub(crate) struct Sig {
    pub parameters: &'static [Arg],
    pub is_variadic: bool,
    pub result: Arg,
}

/// `sig!((ConstStr, ...) -> Int)` is `printf`'s.
macro_rules! sig {
    (($($parameter:ident,)* ...) -> $result:ident) => { sig!([$($parameter),*], true, $result) };
    (($($parameter:expr),*) -> $result:ident) => { sig!([$($parameter),*], false, $result) };
    ($parameters:expr, $is_variadic:literal, $result:ident) => {
        const {
            use $crate::builtin::signature::{Arg::*, Sig};
            &Sig { parameters: &$parameters, is_variadic: $is_variadic, result: $result }
        }
    };
}

impl Sig {
    /// Whether there is a function for each floating type: `sin`, `sinf`, `sinl` and so on.
    pub fn is_family(&self) -> bool {
        let varies = |it: &Arg| matches!(it, Arg::Real | Arg::Complex);
        varies(&self.result) || self.parameters.iter().any(varies)
    }
}

impl Checker<'_, '_> {
    /// `real` is what [`Arg::Real`] stands for.
    pub(super) fn signature_type(&mut self, signature: &Sig, real: FloatKind) -> Type {
        let result = self.argument_type(signature.result, real);
        let parameters: SmallVec<[Type; 8]> =
            signature.parameters.iter().map(|&it| self.argument_type(it, real)).collect();
        self.unit.types.function(result, &parameters, signature.is_variadic, true)
    }

    fn argument_type(&mut self, argument: Arg, real: FloatKind) -> Type {
        let pointee = match argument {
            Arg::Void => return Type::VOID,
            Arg::Bool => return Type::BOOL,
            Arg::UShort => return Type::int(IntKind::UnsignedShort),
            Arg::Int => return Type::INT,
            Arg::UInt => return Type::UNSIGNED,
            Arg::Long => return Type::LONG,
            Arg::ULong | Arg::Size => return Type::SIZE,
            Arg::LongLong => return Type::int(IntKind::LongLong),
            Arg::ULongLong => return Type::int(IntKind::UnsignedLongLong),
            Arg::UInt128 => return Type::int(IntKind::UnsignedInt128),
            Arg::Float => return Type::FLOAT,
            Arg::Double => return Type::DOUBLE,
            Arg::LongDouble => return Type::LONG_DOUBLE,
            Arg::Real => return Type::float(real),
            Arg::Complex => return self.unit.types.intern(TypeKind::Complex(Type::float(real))),
            Arg::VaList => self.va_list_tag,
            Arg::Ptr => Type::VOID,
            Arg::ConstPtr => self.unit.types.qualified(Type::VOID, Qualifiers::CONST),
            Arg::Str => self.char_type,
            Arg::ConstStr => self.unit.types.qualified(self.char_type, Qualifiers::CONST),
            Arg::PtrTo(&pointee) => self.argument_type(pointee, real),
        };
        self.unit.types.pointer_to(pointee)
    }
}
