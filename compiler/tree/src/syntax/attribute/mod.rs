//! `__attribute__((...))` and `[[...]]`.

mod call;
mod catalog;
mod copy;
mod options;
mod promise;
mod written;

use catalog::{Kind, gnu_attribute, standard_attribute};
pub(crate) use catalog::{has_attribute, has_c_attribute, plain};
use gimlet_base::options::{CfProtection, FunctionOptions, Sanitizers, ZeroedRegisters};
use gimlet_base::symbol::{TlsModel, Visibility};
use gimlet_base::target::Selection;

pub(crate) use written::{Holder, Written};

use promise::Check;

use crate::check::hints::PromiseId;
use crate::flags::flag_set;
use crate::prelude::*;

flag_set! {
    /// The attributes that have no argument worth keeping.
    Marks(u32) {
        PACKED = 0,
        MAY_ALIAS = 1,
        TRANSPARENT_UNION = 2,
        WEAK = 3,
        WEAK_REFERENCE = 4,
        USED = 5,
        UNUSED = 6,
        COMMON = 7,
        NO_COMMON = 8,
        NO_RETURN = 9,
        RETURNS_TWICE = 10,
        CONST = 11,
        PURE = 12,
        MALLOC = 13,
        COLD = 14,
        ALWAYS_INLINE = 15,
        NO_INLINE = 16,
        NO_IPA = 17,
        GNU_INLINE = 18,
        DEPRECATED = 19,
        UNAVAILABLE = 20,
        MUST_USE = 21,
        FALLTHROUGH = 22,
        BIG_ENDIAN = 23,
        NAKED = 24,
        RETAIN = 25,
        FLATTEN = 26,
        NO_PLT = 27,
        STACK_PROTECT = 28,
        NO_STACK_PROTECTOR = 29,
        UNINITIALIZED = 30,
        /// One of the other fields of [`Attributes`] is set.
        HAS_ARGUMENTS = 31,
    }
}

/// All the attributes of one declaration or type.
#[derive(Clone, Copy, Default)]
pub(crate) struct Attributes {
    pub marks: Marks,
    /// In bytes, or 0; likewise `vector_size`.
    pub aligned: u32,
    pub vector_size: u32,
    pub mode: Option<Name>,
    pub section: Option<Name>,
    pub alias: Option<Name>,
    /// What to say about the use of something deprecated.
    pub message: Option<Name>,
    pub cleanup: Option<DeclId>,
    pub visibility: Option<Visibility>,
    pub constructor: Option<u16>,
    pub destructor: Option<u16>,
    /// Those that become part of a function's type.
    pub call: CallAttributes,
    /// What to say about a call that stays in the code, and whether that is an error.
    pub call_diagnostic: Option<(Name, bool)>,
    pub tls_model: Option<TlsModel>,
    pub zeroed_registers: Option<ZeroedRegisters>,
    pub branch_thunks: Option<bool>,
    pub return_thunks: Option<bool>,
    pub no_sanitize: Sanitizers,
    pub no_profile: bool,
    pub no_instrument: bool,
    pub is_externally_visible: bool,
    pub optimize: Option<FunctionOptions>,
    pub target: Option<Selection>,
    /// The words of `target_clones`, with commas between them.
    pub clones: Option<Name>,
    /// `alias` names the resolver of an `ifunc`.
    pub is_indirect: bool,
    /// `ms_struct`, or `gcc_struct`.
    pub microsoft_layout: Option<bool>,
    pub realigns_stack: bool,
    /// The arguments of `symver`, with commas between them.
    pub versions: Option<Name>,
    /// The last of them, as it was written.
    pub written: Option<written::WrittenId>,
    /// The end of a chain in [`Hints`](crate::check::hints::Hints).
    pub last_promise: Option<PromiseId>,
}

pub(crate) fn visibility_named(name: &str) -> Option<Visibility> {
    Some(match name {
        "default" => Visibility::Default,
        "protected" => Visibility::Protected,
        "hidden" => Visibility::Hidden,
        "internal" => Visibility::Internal,
        _ => return None,
    })
}

fn has_thunks(kind: &str) -> Option<bool> {
    matches!(kind, "keep" | "thunk-extern").then_some(kind != "keep")
}

/// The largest alignment that an ELF object can ask for.
const MAX_ALIGN: i128 = 1 << 28;
const DEFAULT_PRIORITY: u16 = u16::MAX;

impl Parser<'_, '_> {
    #[inline]
    pub fn at_standard_attributes(&mut self) -> bool {
        self.at(T::LeftBracket) && self.peek().kind == T::LeftBracket
    }

    /// Adds any attributes that come next, in either syntax.
    #[inline]
    pub fn attributes(&mut self, into: &mut Attributes) -> Parsed<()> {
        while self.cursor.keyword() == Keyword::Attribute || self.at_standard_attributes() {
            self.attribute_list(into)?;
        }
        Ok(())
    }

    fn attribute_list(&mut self, into: &mut Attributes) -> Parsed<()> {
        let is_gnu = self.eat_keyword(Keyword::Attribute);
        let (open, close) =
            if is_gnu { (T::LeftParen, T::RightParen) } else { (T::LeftBracket, T::RightBracket) };
        self.expect(open)?;
        self.expect(open)?;
        loop {
            if let Some(name) = self.cursor.token().identifier() {
                self.attribute(name, is_gnu, into)?;
            }
            if !self.eat(T::Comma) {
                break;
            }
        }
        self.expect(close)?;
        self.expect(close).map(drop)
    }

    fn attribute(&mut self, mut name: Name, is_gnu: bool, into: &mut Attributes) -> Parsed<()> {
        let span = self.advance();
        let kind = if is_gnu {
            gnu_attribute(self.checker.name(name))
        } else if self.eat(T::Colon) {
            self.expect(T::Colon)?;
            let is_gnu = plain(self.checker.name(name)) == "gnu";
            name = self.word()?;
            gnu_attribute(self.checker.name(name)).filter(|_| is_gnu)
        } else {
            standard_attribute(self.checker.name(name)).map(|(kind, _)| kind)
        };
        self.checker.written.add(name, into);
        let has_parentheses = self.eat(T::LeftParen);
        let has_arguments = has_parentheses && !self.at(T::RightParen);
        match kind {
            None | Some(Kind::Foreign) => warning!(
                self.checker,
                Attributes,
                span,
                "'{}' attribute directive ignored",
                plain(self.checker.name(name))
            ),
            Some(Kind::Unsupported) => {
                error!(
                    self.checker,
                    span,
                    "the '{}' attribute is not supported",
                    plain(self.checker.name(name))
                )
            }
            Some(Kind::Harmless) => {}
            // Only the sanitizer needs it in the function's type.
            Some(Kind::NonNull)
                if !self.checker.pp.options.sanitize.has(Sanitizers::NONNULL_ATTRIBUTE) =>
            {
                self.promise(Check::NonNull, has_arguments, into)?
            }
            Some(Kind::Promise(check)) => self.promise(check, has_arguments, into)?,
            Some(Kind::Mark(Marks::MALLOC)) if has_arguments => {
                self.promise(Check::Deallocator, true, into)?
            }
            Some(Kind::Mark(marks)) => into.marks |= marks,
            Some(kind) => {
                into.marks |= Marks::HAS_ARGUMENTS;
                if has_arguments {
                    self.attribute_arguments(kind, span, into)?;
                    return self.expect(T::RightParen).map(drop);
                }
                self.attribute_without_arguments(kind, name, span, into);
            }
        }
        if has_parentheses {
            self.skip_past(T::LeftParen, T::RightParen);
        }
        Ok(())
    }

    fn attribute_without_arguments(
        &mut self,
        kind: Kind,
        name: Name,
        span: Span,
        into: &mut Attributes,
    ) {
        match kind {
            Kind::Deprecation(marks) | Kind::Alias(marks @ Marks::WEAK_REFERENCE) => {
                into.marks |= marks
            }
            Kind::Aligned => into.aligned = into.aligned.max(16),
            Kind::Untracked if self.checker.pp.options.cf_protection == CfProtection::None => {
                warning!(
                    self.checker,
                    Attributes,
                    span,
                    "'nocf_check' attribute ignored without '-fcf-protection'"
                )
            }
            Kind::Untracked => into.call.untracked = true,
            Kind::IndirectReturn => into.call.returns_indirectly = true,
            Kind::MicrosoftCalls => into.call.is_microsoft = true,
            Kind::Layout { is_microsoft } => into.microsoft_layout = Some(is_microsoft),
            Kind::RealignStack => into.realigns_stack = true,
            Kind::NoSanitize(these) if these != Sanitizers::NONE => self.exempt(these, into),
            Kind::NoProfile => into.no_profile = true,
            Kind::NoInstrument => into.no_instrument = true,
            Kind::ExternallyVisible => into.is_externally_visible = true,
            Kind::NonNull => into.call.non_null = u64::MAX,
            Kind::ReturnsNonNull => into.call.returns_non_null = true,
            Kind::Constructor => into.constructor = Some(DEFAULT_PRIORITY),
            Kind::Destructor => into.destructor = Some(DEFAULT_PRIORITY),
            _ => error!(
                self.checker,
                span,
                "wrong number of arguments specified for '{}' attribute",
                plain(self.checker.name(name))
            ),
        }
    }

    fn attribute_arguments(&mut self, kind: Kind, span: Span, into: &mut Attributes) -> Parsed<()> {
        match kind {
            Kind::Deprecation(marks) => {
                (into.marks, into.message) = (into.marks | marks, Some(self.string_name()?))
            }
            Kind::Alias(marks) => {
                (into.marks, into.alias) = (into.marks | marks, Some(self.string_name()?))
            }
            Kind::Section => into.section = Some(self.string_name()?),
            Kind::Mode => into.mode = Some(self.word()?),
            Kind::Aligned => into.aligned = into.aligned.max(self.alignment()?),
            Kind::VectorSize => match self.integer_constant("'vector_size' attribute argument")? {
                Some(size @ 1..=MAX_ALIGN) => into.vector_size = size as u32,
                Some(size) => error!(
                    self.checker,
                    span, "'vector_size' attribute argument value '{size}' is out of range"
                ),
                None => {}
            },
            Kind::Cleanup => into.cleanup = self.cleanup_function()?,
            Kind::Visibility => {
                into.visibility = visibility_named(&self.string_text()?);
                if into.visibility.is_none() {
                    error!(
                        self.checker,
                        span,
                        "attribute 'visibility' argument must be one of 'default', 'hidden', 'protected', or 'internal'"
                    );
                }
            }
            Kind::Constructor => into.constructor = self.priority("constructor")?,
            Kind::Destructor => into.destructor = self.priority("destructor")?,
            Kind::Format => into.call.format = self.format_attribute()?,
            Kind::FormatArgument => into.call.format_argument = self.position("format_arg")?,
            Kind::AllocatedSize => into.call.allocated_size = self.allocated_size_attribute()?,
            Kind::Access => self.access_attribute(&mut into.call)?,
            Kind::CallDiagnostic { is_error } => {
                into.call_diagnostic = Some((self.string_name()?, is_error))
            }
            Kind::TlsModel => into.tls_model = self.choice_of("tls_model", TlsModel::named)?,
            Kind::ZeroedRegisters => {
                into.zeroed_registers =
                    self.choice_of("zero_call_used_regs", ZeroedRegisters::named)?
            }
            Kind::BranchThunks => {
                into.branch_thunks = self.choice_of("indirect_branch", has_thunks)?
            }
            Kind::ReturnThunks => {
                into.return_thunks = self.choice_of("function_return", has_thunks)?
            }
            Kind::StorageOrder => match self.string_text()?.as_str() {
                "big-endian" => into.marks |= Marks::BIG_ENDIAN,
                "little-endian" => {}
                _ => error!(
                    self.checker,
                    span,
                    "attribute 'scalar_storage_order' argument must be one of 'big-endian' or 'little-endian'"
                ),
            },
            Kind::Optimize => {
                into.optimize = Some(self.optimize_arguments(into.optimize, Warning::Attributes)?)
            }
            Kind::Target => into.target = Some(self.target_arguments(into.target)?),
            Kind::TargetClones => {
                let words: Vec<_> = self.option_words()?.into_iter().map(|it| it.0).collect();
                into.clones = Some(self.checker.intern(&words.join(",")));
            }
            Kind::Resolver => (into.is_indirect, into.alias) = (true, Some(self.string_name()?)),
            Kind::NoSanitize(Sanitizers::NONE) => self.no_sanitize_arguments(into)?,
            Kind::NonNull => self.non_null_attribute(&mut into.call)?,
            Kind::Version => loop {
                let version = self.symbol_version()?;
                let earlier =
                    into.versions.map_or(String::new(), |it| format!("{},", self.checker.name(it)));
                into.versions = Some(self.checker.intern(&(earlier + &version)));
                if !self.eat(T::Comma) {
                    break;
                }
            },
            Kind::Copy => self.copy_attribute(into)?,
            Kind::Untracked
            | Kind::IndirectReturn
            | Kind::MicrosoftCalls
            | Kind::Layout { .. }
            | Kind::NoSanitize(_)
            | Kind::NoProfile
            | Kind::NoInstrument
            | Kind::ExternallyVisible
            | Kind::ReturnsNonNull
            | Kind::RealignStack => return Err(self.expected("')'")),
            Kind::Mark(_)
            | Kind::Promise(_)
            | Kind::Harmless
            | Kind::Foreign
            | Kind::Unsupported => {}
        }
        Ok(())
    }

    /// `name@node`, or `name@@node` for the default. Without a node, it serves programs that ask for no version.
    fn symbol_version(&mut self) -> Parsed<String> {
        let (span, text) = (self.cursor.span(), self.string_text()?);
        let is_word = |it: &str| it.chars().all(|it| it.is_alphanumeric() || "_.$".contains(it));
        let parts =
            text.split_once('@').map(|(name, node)| [name, node.strip_prefix('@').unwrap_or(node)]);
        if !parts.is_some_and(|[name, node]| !name.is_empty() && is_word(name) && is_word(node)) {
            error!(
                self.checker,
                span, "'symver' attribute argument must have format 'name@nodename'"
            );
        }
        Ok(text)
    }

    /// A string that must name one of the values that an attribute takes.
    fn choice_of<V>(&mut self, attribute: &str, named: fn(&str) -> Option<V>) -> Parsed<Option<V>> {
        let (span, text) = (self.cursor.span(), self.string_text()?);
        let value = named(&text);
        if value.is_none() {
            error!(self.checker, span, "unrecognized '{attribute}' attribute argument '{text}'");
        }
        Ok(value)
    }

    /// An identifier or a keyword.
    pub fn word(&mut self) -> Parsed<Name> {
        let name = self.cursor.token().identifier().ok_or_else(|| self.expected("identifier"))?;
        self.advance();
        Ok(name)
    }

    fn string_name(&mut self) -> Parsed<Name> {
        let text = self.string_text()?;
        Ok(self.checker.intern(&text))
    }

    /// The argument of `aligned` or `_Alignas`; 0 asks for nothing.
    pub fn alignment(&mut self) -> Parsed<u32> {
        let span = self.cursor.span();
        match self.integer_constant("requested alignment")?.unwrap_or(0) {
            align if align < 0 || align.count_ones() > 1 => {
                error!(
                    self.checker,
                    span, "requested alignment '{align}' is not a positive power of 2"
                );
            }
            align if align > MAX_ALIGN => {
                error!(
                    self.checker,
                    span, "requested alignment '{align}' exceeds maximum {MAX_ALIGN}"
                )
            }
            align => return Ok(align as u32),
        }
        Ok(0)
    }

    fn cleanup_function(&mut self) -> Parsed<Option<DeclId>> {
        let (name, span) = self.identifier()?;
        let function = self
            .checker
            .scopes
            .get(name)
            .ordinary
            .filter(|&decl| matches!(self.checker.unit[decl].kind, DeclKind::Function(_)));
        if function.is_none() {
            error!(self.checker, span, "cleanup argument not a function");
        }
        Ok(function)
    }

    fn priority(&mut self, what: &str) -> Parsed<Option<u16>> {
        let span = self.cursor.span();
        let priority =
            self.integer_constant("priority")?.and_then(|value| u16::try_from(value).ok());
        if priority.is_none() {
            error!(
                self.checker,
                span, "{what} priorities must be integers from 0 to 65535 inclusive"
            );
        } else if priority <= Some(100) {
            let message = "priorities from 0 to 100 are reserved for the implementation";
            warning!(self.checker, PrioCtorDtor, span, "{what} {message}");
        }
        Ok(priority)
    }
}
