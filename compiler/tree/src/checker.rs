//! The checker's state: the unit so far, its scopes, and the function that is being defined.
//!
//! The checker sees no token. An error gives an expression or a declaration the type
//! [`Type::ERROR`], about which nothing more is said.

use gimlet_base::{FxHashMap, Severity, Symbols};
use gimlet_cpp::Preprocessor;

use crate::check::declarator::Declarators;
use crate::check::function::Body;
use crate::check::hints::Hints;
use crate::check::linkage::Linker;
use crate::check::remarks::Remarks;
use crate::prelude::*;
use crate::scope::Scopes;
use crate::syntax::attribute::Written;
use crate::syntax::pragma::Pragmas;

pub(crate) struct Checker<'a, 'source> {
    /// For its options, names, sources and diagnostics.
    pub pp: &'a mut Preprocessor<'source>,
    /// The spans of the tokens on either side of the parser, from which lints tell a macro's text.
    pub adjacent_tokens: [Span; 2],

    pub unit: Unit,
    pub symbols: Symbols,
    pub scopes: Scopes,
    pub linker: Linker,
    pub pragmas: Pragmas,
    pub declarators: Declarators,
    /// The function being defined.
    pub body: Body,
    /// The statements of the open blocks.
    pub statements: Vec<StmtId>,
    /// The references of the open functions.
    pub references: Vec<Reference>,
    /// Assignments to hidden size locals, waiting for the declaration or expression that will hold them.
    pub pending_sizes: Vec<ExprId>,
    /// The hidden size locals of the current external declaration.
    pub size_locals: Vec<DeclId>,
    /// For each member name of a record, the field that has it or the anonymous field that holds it.
    pub members: FxHashMap<(RecordId, Name), FieldId>,
    /// String literals, by a hash of their bytes.
    pub strings: FxHashMap<u64, SymbolId>,
    /// The values of `const` locals with constant initializers.
    pub const_locals: FxHashMap<DeclId, ExprId>,
    pub remarks: FxHashMap<DeclId, Remarks>,
    pub written: Written,
    pub hints: Hints,
    /// How many enclosing operands will not be evaluated.
    pub unevaluated: u32,
    /// How many enclosing `__extension__`s there are.
    pub extensions: u32,
    pub has_constexpr: bool,
    pub char_type: Type,
    pub va_list_tag: Type,
}

macro_rules! error {
    ($checker:expr, $span:expr, $($message:tt)+) => {{
        let (span, message) = ($span, format!($($message)+));
        $checker.pp.diagnostics.error(span, message)
    }};
}

/// Reports an error, and gives an erroneous expression.
macro_rules! invalid {
    ($checker:expr, $span:expr, $($message:tt)+) => {{
        let span = $span;
        error!($checker, span, $($message)+);
        $checker.error_expr(span)
    }};
}

macro_rules! report_if_enabled {
    ($method:ident, $checker:expr, $warning:ident, $span:expr, $($message:tt)+) => {{
        let warning = gimlet_base::diagnostic::Warning::$warning;
        let enabled = $checker.pp.diagnostics.enabled(warning);
        if enabled {
            let (span, message) = ($span, format!($($message)+));
            $checker.pp.diagnostics.$method(warning, span, message);
        }
    }};
}

macro_rules! warning {
    ($($argument:tt)+) => { report_if_enabled!(warning, $($argument)+) };
}

/// A warning about something that the standard forbids.
macro_rules! pedwarn {
    ($($argument:tt)+) => { report_if_enabled!(pedwarn, $($argument)+) };
}

impl<'a, 'source> Checker<'a, 'source> {
    pub fn new(pp: &'a mut Preprocessor<'source>) -> Self {
        let mut scopes = Scopes::default();
        Keyword::for_each(pp.options, |text, keyword| {
            scopes.meet(pp.names.intern(text)).keyword = keyword
        });
        let char_kind =
            if pp.options.unsigned_char { IntKind::CharAsUnsigned } else { IntKind::Char };
        let unit = Unit::with_room(pp.sources.files.first().map_or(0, |main| main.text.len()));
        Checker {
            pp,
            adjacent_tokens: [Span::NONE; 2],
            unit,
            symbols: Symbols::default(),
            scopes,
            linker: Linker::default(),
            pragmas: Pragmas::default(),
            declarators: Declarators::default(),
            body: Body::default(),
            statements: Vec::new(),
            references: Vec::new(),
            pending_sizes: Vec::new(),
            size_locals: Vec::new(),
            members: FxHashMap::default(),
            strings: FxHashMap::default(),
            const_locals: FxHashMap::default(),
            remarks: FxHashMap::default(),
            written: Written::default(),
            hints: Hints::default(),
            unevaluated: 0,
            extensions: 0,
            has_constexpr: false,
            char_type: Type::int(char_kind),
            va_list_tag: Type::ERROR,
        }
    }

    pub fn predeclare(&mut self) {
        let va_list = self.va_list_type();
        let typedefs = [
            ("__builtin_va_list", va_list),
            ("__builtin_sysv_va_list", va_list),
            ("__builtin_ms_va_list", self.unit.types.pointer_to(self.char_type)),
            ("__int128_t", Type::int(IntKind::Int128)),
            ("__uint128_t", Type::int(IntKind::UnsignedInt128)),
            ("__float80", Type::LONG_DOUBLE),
            ("__float128", Type::float(FloatKind::Float128)),
        ];
        for (name, ty) in typedefs {
            let name = self.intern(name);
            let decl = self.new_decl(Some(name), Span::NONE, ty, DeclKind::Typedef);
            self.scopes.bind(name, decl, true);
        }
    }

    /// Ends the unit. Gives nothing if it has errors.
    pub fn finish(mut self) -> Option<(Unit, gimlet_base::Symbols)> {
        self.finish_symbols();
        (!self.pp.diagnostics.has_errors()).then_some((self.unit, self.symbols))
    }

    #[inline]
    pub fn wants(&self, warning: Warning) -> bool {
        self.pp.diagnostics.enabled(warning)
    }

    /// Whether an error may have kept code out of the tree. `-Werror` loses none.
    pub fn may_lack_code(&self) -> bool {
        let diagnostics = &self.pp.diagnostics;
        diagnostics.has_errors()
            && diagnostics
                .list
                .iter()
                .any(|it| it.warning.is_none() && it.severity != Severity::Note)
    }

    pub fn standard(&self) -> Standard {
        self.pp.options.standard
    }

    /// Reports, under `-pedantic`, the use of an extension.
    #[inline]
    pub fn pedantic(&mut self, span: Span, message: &str) {
        if self.pp.diagnostics.enabled(Warning::Pedantic) && self.extensions == 0 {
            self.pp.diagnostics.pedwarn(Warning::Pedantic, span, message);
        }
    }

    /// Like `pedantic`, for what a later standard allows.
    #[inline]
    pub fn pedantic_before(&mut self, standard: Standard, span: Span, message: &str) {
        if self.standard() < standard {
            self.pedantic(span, message);
        }
    }

    /// Reports what C99 added, under a warning of its own, which `-pedantic` turns on for C90.
    pub fn warn_of_c99(&mut self, warning: Warning, span: Span, message: &str) {
        match self.standard() {
            _ if self.extensions > 0 => {}
            Standard::C89 if self.wants(Warning::Pedantic) => {
                self.pp.diagnostics.pedwarn(warning, span, message)
            }
            _ => self.pp.diagnostics.warning(warning, span, message),
        }
    }

    pub fn note(&mut self, span: Span, message: impl Into<String>) {
        self.pp.diagnostics.note(span, message);
    }

    pub fn name(&self, name: Name) -> &str {
        &self.pp.names[name]
    }

    pub fn name_or_anonymous(&self, name: Option<Name>) -> &str {
        name.map_or("<anonymous>", |name| self.name(name))
    }

    pub fn decl_name(&self, decl: DeclId) -> &str {
        self.name_or_anonymous(self.unit[decl].name)
    }

    /// Interns a name that the source need not contain.
    pub fn intern(&mut self, text: &str) -> Name {
        let name = self.pp.names.intern(text);
        self.scopes.meet(name);
        name
    }

    /// Like `quote`, but for a bit-field if there is a `width`: `'unsigned int:3'`.
    pub fn quote_bits(&self, ty: Type, width: Option<u8>) -> String {
        match width {
            Some(width) => {
                format!("'{}:{width}'", self.unit.types.display_resolved(ty.bare(), &self.pp.names))
            }
            None => self.quote(ty.bare()),
        }
    }

    /// A type for a message: `'size_t' {aka 'long unsigned int'}`.
    pub fn quote(&self, ty: Type) -> String {
        let written = self.unit.types.display(ty, &self.pp.names);
        let resolved = self.unit.types.display_resolved(ty, &self.pp.names);
        if written == resolved || resolved.contains("<anonymous>") {
            format!("'{written}'")
        } else {
            format!("'{written}' {{aka '{resolved}'}}")
        }
    }
}
