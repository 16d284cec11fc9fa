//! Recognising the library's functions, and calling them without a declaration.

use gimlet_base::symbol::{Linkage, Purity, Symbol, SymbolKind};
use gimlet_base::{Fix, Level};

use super::catalog::{self, Known, Promise};
use super::signature::{Arg, Sig};
use super::table;
use crate::prelude::*;

impl Checker<'_, '_> {
    pub fn is_library_name(&self, name: Name) -> bool {
        catalog::find(self.name(name)).is_some()
    }

    /// What is known of a function, if the options let its plain name mean the library's.
    fn known_function(&self, name: Name) -> Option<Known> {
        let (options, name) = (self.pp.options, self.name(name));
        let is_disabled =
            options.no_builtin || options.disabled_builtins.iter().any(|it| it == name);
        let is_reserved =
            |known: &Known| !options.strict || !known.header.is_empty() || name.starts_with('_');
        catalog::find(name).filter(|known| !is_disabled && is_reserved(known))
    }

    /// The type that an implicit declaration gets. Only where `int f()` would do is it that.
    pub fn library_type(&mut self, name: Name) -> Option<Type> {
        let known = self.known_function(name)?;
        let Sig { result, is_variadic, .. } = *known.signature;
        let fits_int_function = result == Arg::Int && !is_variadic && !known.signature.is_family();
        (!fits_int_function).then(|| self.signature_type(known.signature, known.float))
    }

    /// At the first use of a function, takes in what is known of the library's one of that name.
    pub fn recognize_library_function(&mut self, decl: DeclId, symbol: SymbolId) {
        let Decl { name: Some(name), ty, flags, .. } = self.unit[decl] else { return };
        if self.symbols[symbol].linkage == Linkage::Internal {
            return;
        }
        let plain = self.name(name).trim_start_matches('_');
        if matches!(plain, "setjmp" | "sigsetjmp" | "savectx" | "vfork" | "getcontext") {
            self.symbols[symbol].attributes.returns_twice = true;
        }
        let is_own = flags.has(DeclFlags::DEFINED) && !catalog::is_fortified(self.name(name));
        let Some(known) = self.known_function(name).filter(|_| !is_own) else {
            return;
        };
        let expected = self.signature_type(known.signature, known.float);
        if self.passes_alike(ty, expected) {
            trust(&mut self.symbols[symbol], known.promise);
            let is_open_coded = table::find_short(self.name(name)).is_some();
            self.unit.decls[decl].flags.set_if(DeclFlags::FOLDABLE, is_open_coded);
        } else {
            self.lint_always(|lints| lints.warn_of_library_mismatch(decl));
        }
    }

    /// Whether calls through the two function types are made in the same way.
    fn passes_alike(&self, declared: Type, expected: Type) -> bool {
        let types = &self.unit.types;
        let Some((declared, expected)) = types.signature(declared).zip(types.signature(expected))
        else {
            return false;
        };
        let shape = |&ty: &Type| (types.class(ty), types.fixed_size(ty));
        let parameters = |it: Signature| types[it.parameters].iter().map(shape);
        shape(&declared.result) == shape(&expected.result)
            && !declared.attributes.is_microsoft
            && (!declared.has_prototype
                || declared.is_variadic == expected.is_variadic
                    && parameters(declared).eq(parameters(expected)))
    }

    /// The function that `__builtin_NAME` means, whatever the unit has declared.
    pub fn library_function(&mut self, name: &str, span: Span) -> Option<ExprId> {
        let (known, name) = (catalog::find(name)?, self.intern(name));
        let (symbol, ty) = self.linker.undeclared.get(&name).copied().unwrap_or_else(|| {
            let symbol = self.symbol_for_library(name, self.known_function(name).is_some());
            trust(&mut self.symbols[symbol], known.promise);
            let found = (symbol, self.signature_type(known.signature, known.float));
            *self.linker.undeclared.entry(name).or_insert(found)
        });
        self.references.push(Reference { symbol, span, is_call: false });
        Some(self.node(ExprKind::Global(symbol, None), ty, span))
    }

    /// If it `is_shared`, declarations of the name have the same symbol.
    fn symbol_for_library(&mut self, name: Name, is_shared: bool) -> SymbolId {
        let declared = self.scopes.get(name).linked.and_then(|decl| match self.unit[decl].kind {
            DeclKind::Function(symbol) if self.symbols[symbol].linkage != Linkage::Internal => {
                Some(symbol)
            }
            _ => None,
        });
        let symbol = match (self.linker.library.get(&name), declared) {
            _ if !is_shared => self.symbols.add(Symbol::new(
                self.name(name).into(),
                SymbolKind::Function,
                Linkage::External,
            )),
            (Some(&symbol), _) | (None, Some(symbol)) => return symbol,
            (None, None) => {
                let symbol = self.external_function(name);
                *self.linker.library.entry(name).or_insert(symbol)
            }
        };
        self.linker.renamed.push(symbol);
        symbol
    }

    pub(super) fn library_call(&mut self, name: &str, arguments: &[ExprId], span: Span) -> ExprId {
        let Some(function) = self.library_function(name, span) else {
            return invalid!(self, span, "the arguments of '__builtin_{name}' must be constants");
        };
        let callee = self.callee(function);
        self.call(callee, &mut SmallVec::<[ExprId; 4]>::from_slice(arguments), span)
    }

    /// A `float` rounds to the same integer as a `double`, so `floor (f)` can be `floorf (f)`.
    pub fn narrowed_rounding(
        &mut self,
        callee: ExprId,
        arguments: &[ExprId],
        span: Span,
    ) -> Option<ExprId> {
        let (ExprKind::Global(symbol, _), &[argument]) = (self.unit[callee].kind, arguments) else {
            return None;
        };
        let ExprKind::Convert(narrow) = self.unit[argument].kind else { return None };
        let symbol = Some(&self.symbols[symbol]).filter(|it| it.attributes.library)?;
        let is_rounding =
            matches!(&*symbol.name, "floor" | "ceil" | "trunc" | "round" | "rint" | "nearbyint");
        let is_float = self.unit.types.float_kind(self.ty(narrow)) == Some(FloatKind::Float);
        if !is_rounding || !is_float || self.pp.options.level == Level::O0 {
            return None;
        }
        let rounded = self.library_call(&format!("{}f", symbol.name), &[narrow], span);
        Some(self.convert(rounded, Type::DOUBLE))
    }

    /// Calls a function of the run-time support, which takes the arguments as they are.
    pub fn support_call(
        &mut self,
        name: &str,
        arguments: &[ExprId],
        result: Type,
        span: Span,
    ) -> ExprId {
        let parameters: SmallVec<[Type; 6]> =
            arguments.iter().map(|&it| self.value_type(it)).collect();
        let (name, ty) =
            (self.intern(name), self.unit.types.function(result, &parameters, false, true));
        let symbol = self.symbol_for_library(name, true);
        self.references.push(Reference { symbol, span, is_call: true });
        let (callee, arguments) = (
            self.node(ExprKind::Global(symbol, None), ty, span),
            self.unit.expr_lists.add(arguments),
        );
        self.node(ExprKind::Call(callee, arguments), result, span)
    }

    /// Adds to the last diagnostic the standard header that declares a name, if one does.
    pub fn suggest_header(&mut self, name: Name, span: Span) {
        if let Some(header) = catalog::header_of(self.name(name)) {
            let name = self.name(name);
            self.note(
                span,
                format!(
                    "'{name}' is declared in header '<{header}>'; did you forget to include it?"
                ),
            );
            let start = span.start - after_includes(self.pp.sources.around(span.start).0) as u32;
            let fix = Fix::new(format!("include <{header}>"));
            self.pp.diagnostics.fix(fix.insert(start, format!("#include <{header}>\n")));
        }
    }
}

/// How much of a text follows its last `#include` that no `#if` governs.
fn after_includes(text: &[u8]) -> usize {
    let (mut depth, mut read, mut end) = (0, 0, 0);
    for line in text.split_inclusive(|&byte| byte == b'\n').filter(|it| it.ends_with(b"\n")) {
        let directive = line.trim_ascii().strip_prefix(b"#").unwrap_or_default().trim_ascii();
        depth +=
            i32::from(directive.starts_with(b"if")) - i32::from(directive.starts_with(b"endif"));
        read += line.len();
        if depth == 0 && directive.starts_with(b"include") {
            end = read;
        }
    }
    text.len() - end
}

fn trust(symbol: &mut Symbol, promise: Promise) {
    let attributes = &mut symbol.attributes;
    attributes.library = true;
    match promise {
        Promise::Nothing => {}
        Promise::NoReturn => attributes.no_return = true,
        Promise::Const => attributes.purity = Purity::Const,
        Promise::Pure => attributes.purity = attributes.purity.min(Purity::Pure),
        Promise::Allocates => attributes.malloc = true,
    }
}
