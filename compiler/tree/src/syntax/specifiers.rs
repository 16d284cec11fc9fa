//! Declaration specifiers: the storage class, the qualifiers and the base type.

use super::attribute::{Attributes, Marks};
use crate::check::specifiers::{Specifiers, Storage, Words};
use crate::prelude::*;

impl Parser<'_, '_> {
    #[inline]
    fn at_typedef_name(&self) -> bool {
        self.cursor
            .token()
            .identifier()
            .is_some_and(|name| self.checker.scopes.get(name).is_typedef)
    }

    #[inline]
    pub fn at_type_name(&self) -> bool {
        self.cursor.keyword().begins_type_name() || self.at_typedef_name()
    }

    #[inline]
    pub fn at_specifiers(&self) -> bool {
        self.cursor.keyword().begins_declaration() || self.at_typedef_name()
    }

    /// Whether an undeclared name is used as a type, as in `size_t n`.
    pub fn at_unknown_type_name(&mut self) -> bool {
        self.cursor
            .identifier()
            .is_some_and(|name| self.checker.scopes.get(name).ordinary.is_none())
            && matches!(self.peek().kind, T::Identifier | T::Star)
    }

    /// Parses the specifiers that follow `attributes`. There may be none.
    pub fn specifiers(&mut self, attributes: Attributes) -> Parsed<Specifiers> {
        let mut it = Specifiers {
            ty: Type::INT,
            span: self.cursor.span(),
            storage: Storage::None,
            has_type: false,
            infers_type: false,
            has_tag: false,
            says_signed: false,
            is_thread_local: false,
            is_constexpr: false,
            is_inline: false,
            align: 0,
            attributes,
        };
        let mut words = Words::default();
        let mut qualifiers = Qualifiers::NONE;
        loop {
            let keyword = self.cursor.keyword();
            match keyword {
                Keyword::None if self.at(T::Identifier) => {
                    if !words.is_empty() || it.infers_type || !self.named_type(&mut words) {
                        break;
                    }
                }
                Keyword::Atomic if self.peek().kind == T::LeftParen => {
                    self.compound_type(&mut words, &mut it)?
                }
                keyword if keyword.is_qualifier() => {
                    let (span, qualifier) = (self.cursor.span(), self.qualifier());
                    if qualifiers.contains(qualifier) {
                        self.checker.lint(|lints| lints.warn_of_repeated_qualifier(it.span, span));
                    }
                    qualifiers |= qualifier
                }
                Keyword::Attribute => self.attributes(&mut it.attributes)?,
                Keyword::Alignas => it.align = it.align.max(self.nested(Self::alignas)?),
                Keyword::BitInt => self.nested(|parser| parser.bit_int_specifier(&mut words))?,
                keyword if keyword.is_type_word() => self.type_keyword(&mut words),
                Keyword::Struct
                | Keyword::Union
                | Keyword::Enum
                | Keyword::Typeof
                | Keyword::TypeofUnqualified => self.compound_type(&mut words, &mut it)?,
                keyword if keyword.begins_declaration() => {
                    if self.checker.wants(Warning::OldStyleDeclaration)
                        && !(words.is_empty() && qualifiers.is_empty())
                    {
                        let (span, word) = (self.cursor.span(), self.token_text());
                        warning!(
                            self.checker,
                            OldStyleDeclaration,
                            span,
                            "'{word}' is not at beginning of declaration"
                        );
                    }
                    self.storage_keyword(&mut it)
                }
                _ if self.at_standard_attributes() => self.attributes(&mut it.attributes)?,
                _ => break,
            }
        }
        self.checker.finish_specifiers(&mut it, &words, qualifiers);
        Ok(it)
    }

    /// Consumes the qualifier that the parser is at.
    pub fn qualifier(&mut self) -> Qualifiers {
        let keyword = self.cursor.keyword();
        self.advance();
        match keyword {
            Keyword::Const => Qualifiers::CONST,
            Keyword::Volatile => Qualifiers::VOLATILE,
            Keyword::Restrict => Qualifiers::RESTRICT,
            Keyword::SegFs => Qualifiers::SEG_FS,
            Keyword::SegGs => Qualifiers::SEG_GS,
            _ => Qualifiers::ATOMIC,
        }
    }

    /// Takes the identifier as the type, unless it is the declarator's.
    fn named_type(&mut self, words: &mut Words) -> bool {
        let (name, span) = (self.cursor.token().name(), self.cursor.span());
        let meanings = *self.checker.scopes.get(name);
        words.base = match meanings.ordinary {
            Some(decl) if meanings.is_typedef => {
                self.checker.note_use(decl, span);
                let Decl { ty, flags, .. } = self.checker.unit[decl];
                words.has_signed_base = flags.has(DeclFlags::SIGNED);
                Some(ty)
            }
            None if self.at_unknown_type_name() && !self.is_followed_by_trailer() => {
                self.unknown_type_name();
                Some(Type::ERROR)
            }
            _ => return false,
        };
        words.is_closed = true;
        self.advance();
        true
    }

    /// Whether the next token is a keyword that may follow a declarator.
    fn is_followed_by_trailer(&mut self) -> bool {
        let keyword = self.peek().identifier().map(|name| self.checker.scopes.meet(name).keyword);
        matches!(keyword, Some(Keyword::Attribute | Keyword::Asm))
    }

    #[cold]
    pub fn unknown_type_name(&mut self) {
        let (name, span) = (self.cursor.token().name(), self.cursor.span());
        let hint = self.checker.scopes.get(name).tag.map_or(String::new(), |ty| {
            format!("; use '{}' keyword to refer to the type", self.checker.tag_keyword(ty))
        });
        error!(self.checker, span, "unknown type name '{}'{hint}", self.checker.name(name));
        self.checker.suggest_header(name, span);
    }

    fn type_keyword(&mut self, words: &mut Words) {
        let (keyword, span) = (self.cursor.keyword(), self.cursor.span());
        let modifier = match keyword {
            Keyword::Short => Some(&mut words.is_short),
            Keyword::Signed => Some(&mut words.is_signed),
            Keyword::Unsigned => Some(&mut words.is_unsigned),
            Keyword::Complex => Some(&mut words.is_complex),
            _ => None,
        };
        if let Some(modifier) = modifier {
            if std::mem::replace(modifier, true) {
                error!(self.checker, span, "duplicate '{}'", self.token_text());
            }
        } else if keyword == Keyword::Long {
            match words.longs {
                2 => error!(self.checker, span, "'long long long' is too long"),
                _ => words.longs += 1,
            }
        } else {
            let base = self.keyword_type(keyword, span);
            self.checker.set_base(words, base, span);
        }
        self.advance();
    }

    fn keyword_type(&mut self, keyword: Keyword, span: Span) -> Type {
        match keyword {
            Keyword::Void => Type::VOID,
            Keyword::Bool => Type::BOOL,
            Keyword::Char => self.checker.char_type,
            Keyword::Int => Type::INT,
            Keyword::Float => Type::FLOAT,
            Keyword::Double => Type::DOUBLE,
            Keyword::Decimal32 => self.decimal_type(DecimalKind::Decimal32, span),
            Keyword::Decimal64 => self.decimal_type(DecimalKind::Decimal64, span),
            Keyword::Decimal128 => self.decimal_type(DecimalKind::Decimal128, span),
            Keyword::Int128 => {
                self.checker.pedantic(span, "ISO C does not support '__int128' types");
                Type::int(IntKind::Int128)
            }
            _ => keyword.interchange_float().map(Type::float).unwrap_or_else(|| {
                error!(self.checker, span, "the type '{}' is not supported", self.token_text());
                Type::ERROR
            }),
        }
    }

    pub fn decimal_type(&mut self, kind: DecimalKind, span: Span) -> Type {
        self.checker.pedantic_before(
            Standard::C23,
            span,
            "ISO C does not support decimal floating-point before C23",
        );
        self.checker.unit.types.intern(TypeKind::Decimal(kind))
    }

    /// `_BitInt (N)`. `unsigned` may still come, so 1 is not yet too few bits.
    fn bit_int_specifier(&mut self, words: &mut Words) -> Parsed<()> {
        let span = self.advance();
        self.checker.pedantic_before(
            Standard::C23,
            span,
            "ISO C does not support '_BitInt' before C23",
        );
        self.expect(T::LeftParen)?;
        let ty = match self.integer_constant("'_BitInt' argument")? {
            Some(width) if (1..=BitInt::WIDEST.into()).contains(&width) => {
                let it = BitInt { width: width as u32, is_signed: true };
                self.checker.unit.types.intern(TypeKind::BitInt(it))
            }
            Some(width) => {
                error!(
                    self.checker,
                    span,
                    "'_BitInt' argument '{width}' is not from 1 to {}",
                    BitInt::WIDEST
                );
                Type::ERROR
            }
            None => Type::ERROR,
        };
        self.checker.set_base(words, ty, span);
        self.expect(T::RightParen).map(drop)
    }

    /// A type specifier that is more than a word.
    fn compound_type(&mut self, words: &mut Words, it: &mut Specifiers) -> Parsed<()> {
        let (keyword, span) = (self.cursor.keyword(), self.cursor.span());
        let is_alone = words.is_empty() && it.storage == Storage::None && span == it.span;
        let ty = self.nested(|parser| match keyword {
            Keyword::Struct | Keyword::Union => parser.record_specifier(is_alone),
            Keyword::Enum => parser.enum_specifier(),
            Keyword::Atomic => parser.atomic_specifier(),
            _ => parser.typeof_specifier(),
        })?;
        it.has_tag = keyword.begins_tag();
        words.is_closed = true;
        self.checker.set_base(words, ty, span);
        Ok(())
    }

    fn storage_keyword(&mut self, it: &mut Specifiers) {
        let (keyword, span) = (self.cursor.keyword(), self.cursor.span());
        let storage = match keyword {
            Keyword::Typedef => Storage::Typedef,
            Keyword::Extern => Storage::Extern,
            Keyword::Static => Storage::Static,
            Keyword::Auto => Storage::Auto,
            Keyword::Register => Storage::Register,
            _ => Storage::None,
        };
        match keyword {
            Keyword::AutoType => it.infers_type = true,
            Keyword::ThreadLocal => it.is_thread_local = true,
            Keyword::Constexpr => it.is_constexpr = true,
            Keyword::Inline => it.is_inline = true,
            Keyword::Noreturn => it.attributes.marks |= Marks::NO_RETURN,
            _ if it.storage == Storage::None => it.storage = storage,
            _ if it.storage == storage => {
                error!(self.checker, span, "duplicate '{}'", self.token_text())
            }
            _ if self.checker.standard() >= Standard::C23
                && [it.storage, storage].contains(&Storage::Auto) =>
            {
                it.infers_type = true;
                it.storage = if storage == Storage::Auto { it.storage } else { storage };
            }
            _ => error!(self.checker, span, "multiple storage classes in declaration specifiers"),
        }
        self.advance();
    }

    fn atomic_specifier(&mut self) -> Parsed<Type> {
        let span = self.advance();
        self.expect(T::LeftParen)?;
        let ty = self.type_name()?;
        self.expect(T::RightParen)?;
        if !ty.qualifiers().is_empty() {
            error!(self.checker, span, "'_Atomic' applied to a qualified type");
        }
        Ok(self.checker.qualify(ty, Qualifiers::ATOMIC, span))
    }

    fn typeof_specifier(&mut self) -> Parsed<Type> {
        let strips = self.cursor.keyword() == Keyword::TypeofUnqualified;
        let span = self.advance();
        self.expect(T::LeftParen)?;
        let ty = if self.at_type_name() {
            self.type_name()?
        } else {
            let references = self.checker.references.len();
            let operand = self.without_evaluating(Self::expression)?;
            if self.checker.bit_field(operand).is_some() {
                error!(self.checker, span, "'typeof' applied to a bit-field");
            }
            if self.checker.unit.types.is_variably_modified(self.checker.ty(operand)) {
                let effects = self.checker.effects_of(operand);
                self.checker.pending_sizes.push(effects);
            } else {
                self.checker.references.truncate(references);
            }
            self.checker.apparent_type(operand)
        };
        self.expect(T::RightParen)?;
        Ok(if strips { self.checker.unit.types.unqualified(ty) } else { ty })
    }

    fn alignas(&mut self) -> Parsed<u32> {
        let span = self.advance();
        self.expect(T::LeftParen)?;
        let align = if self.at_type_name() {
            let ty = self.type_name()?;
            self.checker.require_size("_Alignof", ty, span);
            self.checker.unit.types.align(ty) as u32
        } else {
            self.alignment()?
        };
        self.expect(T::RightParen)?;
        Ok(align)
    }
}
