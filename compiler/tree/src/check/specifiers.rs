//! The storage class and the type that a list of specifiers adds up to.

use crate::prelude::*;
use crate::syntax::attribute::Attributes;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Storage {
    None,
    Typedef,
    Extern,
    Static,
    Auto,
    Register,
}

#[derive(Clone, Copy)]
pub(crate) struct Specifiers {
    /// With its qualifiers. It is `int` if none was written.
    pub ty: Type,
    pub span: Span,
    pub storage: Storage,
    pub has_type: bool,
    /// `__auto_type`, or C23's `auto`: the initializer gives the type.
    pub infers_type: bool,
    /// The type was written with `struct`, `union` or `enum`.
    pub has_tag: bool,
    /// It was written with `signed`, here or in a typedef.
    pub says_signed: bool,
    pub is_thread_local: bool,
    pub is_constexpr: bool,
    pub is_inline: bool,
    /// From `_Alignas`, or 0.
    pub align: u32,
    pub attributes: Attributes,
}

/// The words of a type, which may come in any order.
#[derive(Default)]
pub(crate) struct Words {
    /// `int`, `double`, a typedef name, a struct and so on.
    pub base: Option<Type>,
    /// The base is more than a keyword, so nothing may modify it.
    pub is_closed: bool,
    pub is_short: bool,
    pub longs: u8,
    pub is_signed: bool,
    /// The base is a typedef that was written with `signed`.
    pub has_signed_base: bool,
    pub is_unsigned: bool,
    pub is_complex: bool,
}

impl Words {
    fn has_modifier(&self) -> bool {
        self.is_short || self.longs > 0 || self.is_signed || self.is_unsigned || self.is_complex
    }

    pub fn is_empty(&self) -> bool {
        self.base.is_none() && !self.has_modifier()
    }
}

impl Checker<'_, '_> {
    pub fn finish_specifiers(
        &mut self,
        it: &mut Specifiers,
        words: &Words,
        mut qualifiers: Qualifiers,
    ) {
        if it.storage == Storage::Auto && words.is_empty() && self.standard() >= Standard::C23 {
            (it.storage, it.infers_type) = (Storage::None, true);
        }
        if it.infers_type && !words.is_empty() {
            error!(self, it.span, "two or more data types in declaration specifiers");
        }
        if it.is_thread_local
            && !matches!(it.storage, Storage::None | Storage::Extern | Storage::Static)
        {
            error!(
                self,
                it.span,
                "'_Thread_local' used with a storage class other than 'extern' or 'static'"
            );
        }
        if it.is_constexpr {
            qualifiers |= Qualifiers::CONST;
        }
        it.has_type = !words.is_empty() || it.infers_type;
        it.says_signed = words.is_signed || words.has_signed_base;
        it.ty = match words.base {
            Some(ty) if !words.has_modifier() => ty,
            _ => self.modified_type(words, it.span),
        };
        if self.unit.types.bit_int(it.ty) == Some(BitInt { width: 1, is_signed: true }) {
            error!(self, it.span, "a signed '_BitInt' must have at least 2 bits");
            it.ty = Type::ERROR;
        }
        if !qualifiers.is_empty() {
            it.ty = self.qualify(it.ty, qualifiers, it.span);
        }
    }

    /// Adds qualifiers that were written, if the type can take them.
    pub fn qualify(&mut self, ty: Type, qualifiers: Qualifiers, span: Span) -> Type {
        let (types, class) = (&self.unit.types, self.class_of(ty));
        let is_object_pointer =
            |ty| types.pointee(ty).is_some_and(|it| types.class(it) != Class::Function);
        if class == Class::Error {
            return ty;
        } else if qualifiers.contains(Qualifiers::RESTRICT)
            && !is_object_pointer(types.innermost_element(ty))
        {
            error!(self, span, "invalid use of 'restrict'");
        } else if qualifiers.contains(Qualifiers::ATOMIC)
            && matches!(class, Class::Array | Class::Function)
        {
            let what = if class == Class::Array { "array" } else { "function" };
            error!(self, span, "'_Atomic'-qualified {what} type");
        } else if let Some(problem) = address_space_fault(ty.qualifiers() | qualifiers) {
            error!(self, span, "{problem}");
        } else if class == Class::Function {
            self.pedantic(span, "ISO C forbids qualified function types");
        } else {
            return self.unit.types.qualified(ty, qualifiers);
        }
        ty
    }

    pub fn set_base(&mut self, words: &mut Words, base: Type, span: Span) {
        if words.base.replace(base).is_some_and(|earlier| earlier != Type::ERROR) {
            error!(self, span, "two or more data types in declaration specifiers");
        }
    }

    /// The type that `unsigned`, `long` and their like make of the base.
    fn modified_type(&mut self, words: &Words, span: Span) -> Type {
        use IntKind::*;
        let has_sign = words.is_signed || words.is_unsigned;
        let is_only_complex = words.is_complex && !has_sign && !words.is_short && words.longs == 0;
        let base = words.base.unwrap_or(if is_only_complex { Type::DOUBLE } else { Type::INT });
        let integer =
            |kind: IntKind| Type::int(if words.is_unsigned { kind.to_unsigned() } else { kind });
        let real = match (self.unit.types.kind(base), words.is_short, words.longs) {
            (TypeKind::Error, ..) => return base,
            _ if words.is_closed || words.is_signed && words.is_unsigned => {
                return self.clashing_words(words, span);
            }
            (TypeKind::Int(Int), true, 0) => integer(Short),
            (TypeKind::Int(Int), false, longs) => {
                integer([Int, Long, LongLong][usize::from(longs)])
            }
            (TypeKind::Int(Char | CharAsUnsigned), false, 0) if has_sign => integer(SignedChar),
            (TypeKind::Int(kind @ (Char | CharAsUnsigned | Int128)), false, 0) => integer(kind),
            (TypeKind::BitInt(it), false, 0) if !words.is_complex => self
                .unit
                .types
                .intern(TypeKind::BitInt(BitInt { is_signed: !words.is_unsigned, ..it })),
            (TypeKind::Float(FloatKind::Double), false, 1) if !has_sign => Type::LONG_DOUBLE,
            (TypeKind::Float(FloatKind::Float16), ..) if words.is_complex => {
                error!(self, span, "a complex '_Float16' is not supported");
                return Type::ERROR;
            }
            (TypeKind::Float(_), false, 0) if !has_sign => base,
            _ => return self.clashing_words(words, span),
        };
        if words.longs == 2 && self.wants(Warning::LongLong) {
            self.warn_of_c99(Warning::LongLong, span, "ISO C90 does not support 'long long'");
        }
        if words.is_complex { self.unit.types.intern(TypeKind::Complex(real)) } else { real }
    }

    #[cold]
    fn clashing_words(&mut self, words: &Words, span: Span) -> Type {
        let modifiers = [
            (words.longs > 0, if words.longs == 2 { "long long" } else { "long" }),
            (words.is_short, "short"),
            (words.is_signed, "signed"),
            (words.is_unsigned, "unsigned"),
            (words.is_complex, "complex"),
        ];
        let first = modifiers.iter().find(|it| it.0).map_or("", |it| it.1);
        if words.is_closed {
            error!(self, span, "two or more data types in declaration specifiers");
        } else if words.is_signed && words.is_unsigned {
            error!(self, span, "both 'signed' and 'unsigned' in declaration specifiers");
        } else if words.is_short && words.longs > 0 {
            error!(self, span, "both 'long' and 'short' in declaration specifiers");
        } else {
            error!(
                self,
                span,
                "both '{first}' and {} in declaration specifiers",
                self.quote(words.base.unwrap_or(Type::INT))
            );
        }
        Type::ERROR
    }
}

fn address_space_fault(qualifiers: Qualifiers) -> Option<&'static str> {
    match [Qualifiers::SEG_FS, Qualifiers::SEG_GS].map(|it| qualifiers.contains(it)) {
        [true, true] => Some("incompatible address space qualifiers '__seg_fs' and '__seg_gs'"),
        [false, false] => None,
        _ => qualifiers
            .contains(Qualifiers::ATOMIC)
            .then_some("'_Atomic' in a named address space is not supported"),
    }
}
