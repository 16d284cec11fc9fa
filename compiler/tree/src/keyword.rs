//! Keywords, which the preprocessor hands over as plain identifiers.

use gimlet_base::Options;
use gimlet_base::options::Standard;

use crate::FloatKind;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Keyword {
    Void,
    Bool,
    Char,
    Short,
    Int,
    Long,
    Int128,
    BitInt,
    Float,
    Double,
    Float16,
    Float32,
    Float32x,
    Float64,
    Float64x,
    Float128,
    Decimal32,
    Decimal64,
    Decimal128,
    /// A type of gcc's that Gimlet lacks.
    UnsupportedType,
    Signed,
    Unsigned,
    Complex,
    Struct,
    Union,
    Enum,
    Typeof,
    TypeofUnqualified,
    AutoType,
    Const,
    Volatile,
    Restrict,
    SegFs,
    SegGs,
    Atomic,
    Attribute,
    Alignas,

    Typedef,
    Extern,
    Static,
    Auto,
    Register,
    ThreadLocal,
    Constexpr,
    Inline,
    Noreturn,

    StaticAssert,
    Extension,
    Label,
    Asm,
    If,
    Else,
    Switch,
    Case,
    Default,
    While,
    Do,
    For,
    Goto,
    Continue,
    Break,
    Return,
    Sizeof,
    Alignof,
    Real,
    Imaginary,
    Generic,
    True,
    False,
    Nullptr,
    FunctionName,
    /// Not a keyword.
    #[default]
    None,
}

use Keyword::*;

const ALWAYS: &[(&str, Keyword)] = &[
    ("void", Void),
    ("_Bool", Bool),
    ("char", Char),
    ("short", Short),
    ("int", Int),
    ("long", Long),
    ("__int128 __int128__", Int128),
    ("_BitInt", BitInt),
    ("float", Float),
    ("double", Double),
    ("_Float16", Float16),
    ("_Float32", Float32),
    ("_Float32x", Float32x),
    ("_Float64", Float64),
    ("_Float64x", Float64x),
    ("_Float128", Float128),
    ("_Decimal32", Decimal32),
    ("_Decimal64", Decimal64),
    ("_Decimal128", Decimal128),
    ("_Float128x _Imaginary", UnsupportedType),
    ("signed __signed __signed__", Signed),
    ("unsigned", Unsigned),
    ("_Complex __complex __complex__", Complex),
    ("struct", Struct),
    ("union", Union),
    ("enum", Enum),
    ("__typeof __typeof__", Typeof),
    ("__typeof_unqual __typeof_unqual__", TypeofUnqualified),
    ("__auto_type", AutoType),
    ("const __const __const__", Const),
    ("volatile __volatile __volatile__", Volatile),
    ("__restrict __restrict__", Restrict),
    ("__seg_fs", SegFs),
    ("__seg_gs", SegGs),
    ("_Atomic", Atomic),
    ("__attribute __attribute__", Attribute),
    ("_Alignas", Alignas),
    ("typedef", Typedef),
    ("extern", Extern),
    ("static", Static),
    ("auto", Auto),
    ("register", Register),
    ("_Thread_local __thread", ThreadLocal),
    ("__inline __inline__", Inline),
    ("_Noreturn", Noreturn),
    ("_Static_assert", StaticAssert),
    ("__extension__", Extension),
    ("__label__", Label),
    ("__asm __asm__", Asm),
    ("if", If),
    ("else", Else),
    ("switch", Switch),
    ("case", Case),
    ("default", Default),
    ("while", While),
    ("do", Do),
    ("for", For),
    ("goto", Goto),
    ("continue", Continue),
    ("break", Break),
    ("return", Return),
    ("sizeof", Sizeof),
    ("_Alignof __alignof __alignof__", Alignof),
    ("__real __real__", Real),
    ("__imag __imag__", Imaginary),
    ("_Generic", Generic),
    ("__func__ __FUNCTION__ __PRETTY_FUNCTION__", FunctionName),
];

const C23: &[(&str, Keyword)] = &[
    ("bool", Bool),
    ("true", True),
    ("false", False),
    ("nullptr", Nullptr),
    ("constexpr", Constexpr),
    ("static_assert", StaticAssert),
    ("alignas", Alignas),
    ("alignof", Alignof),
    ("thread_local", ThreadLocal),
    ("typeof_unqual", TypeofUnqualified),
];

impl Keyword {
    /// Calls `define` with each keyword of the dialect that the options select.
    pub(crate) fn for_each(options: &Options, mut define: impl FnMut(&'static str, Keyword)) {
        let (is_gnu, standard) = (!options.strict && !options.no_gnu_keywords, options.standard);
        let groups: [(bool, &[(&str, Keyword)]); 6] = [
            (true, ALWAYS),
            (is_gnu, &[("asm", Asm)]),
            (is_gnu || standard >= Standard::C99, &[("inline", Inline)]),
            (standard >= Standard::C99, &[("restrict", Restrict)]),
            (is_gnu || standard >= Standard::C23, &[("typeof", Typeof)]),
            (standard >= Standard::C23, C23),
        ];
        for &(spellings, keyword) in groups.iter().filter(|group| group.0).flat_map(|group| group.1)
        {
            spellings.split_ascii_whitespace().for_each(|spelling| define(spelling, keyword));
        }
    }

    /// A word that makes up an arithmetic type or `void`, alone or with others.
    #[inline]
    #[rustfmt::skip]
    pub(crate) fn is_type_word(self) -> bool {
        matches!(
            self,
            Void | Bool | Char | Short | Int | Long | Int128 | Signed | Unsigned | Float | Double
                | Float16 | Float32 | Float32x | Float64 | Float64x | Float128 | Complex | UnsupportedType
                | Decimal32 | Decimal64 | Decimal128
        )
    }

    #[inline]
    pub(crate) fn begins_tag(self) -> bool {
        matches!(self, Struct | Union | Enum)
    }

    #[inline]
    pub(crate) fn is_qualifier(self) -> bool {
        matches!(self, Const | Volatile | Restrict | SegFs | SegGs | Atomic)
    }

    #[inline]
    pub(crate) fn begins_type_name(self) -> bool {
        self.is_type_word()
            || self.begins_tag()
            || self.is_qualifier()
            || matches!(self, BitInt | Typeof | TypeofUnqualified | AutoType | Attribute | Alignas)
    }

    #[inline]
    pub(crate) fn begins_declaration(self) -> bool {
        self.begins_type_name()
            || matches!(self, Typedef | Extern | Static | Auto | Register | ThreadLocal | Constexpr)
            || matches!(self, Inline | Noreturn)
    }

    /// The `_FloatN` type that it names.
    pub(crate) fn interchange_float(self) -> Option<FloatKind> {
        Some(match self {
            Float16 => FloatKind::Float16,
            Float32 => FloatKind::Float32,
            Float32x => FloatKind::Float32x,
            Float64 => FloatKind::Float64,
            Float64x => FloatKind::Float64x,
            Float128 => FloatKind::Float128,
            _ => return Option::None,
        })
    }
}
