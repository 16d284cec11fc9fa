//! Binding names, and merging a declaration with an earlier one of the same thing.

use gimlet_base::symbol::{Definition, Linkage, Symbol, SymbolKind};

use super::declaration::Declared;
use super::specifiers::Storage;
use crate::prelude::*;
use crate::syntax::attribute::Marks;

impl Checker<'_, '_> {
    #[inline]
    pub fn new_decl(&mut self, name: Option<Name>, span: Span, ty: Type, kind: DeclKind) -> DeclId {
        self.unit.decls.push(Decl { name, span, ty, kind, flags: DeclFlags::NONE })
    }

    /// Binds a name that has no linkage, and so may be declared only once in its scope.
    pub fn bind_unlinked(&mut self, name: Name, decl: DeclId) {
        let Decl { span, kind, ty, .. } = self.unit[decl];
        if let Some(earlier) = self.scopes.ordinary_here(name) {
            self.redeclared(name, span, kind, earlier);
        } else {
            self.lint(|lints| lints.warn_of_shadowing(name, span, ty));
        }
        self.scopes.bind(name, decl, matches!(kind, DeclKind::Typedef));
    }

    #[cold]
    fn redeclared(&mut self, name: Name, span: Span, kind: DeclKind, earlier: DeclId) {
        use DeclKind::*;
        let (before, text) = (self.unit[earlier], self.name(name));
        match (before.kind, kind) {
            _ if before.ty == Type::ERROR || before.span.is_none() => return,
            (Enumerator(_), Enumerator(_)) => {
                error!(self, span, "redeclaration of enumerator '{text}'")
            }
            (Local(local), _) if local.is_parameter => {
                error!(self, span, "'{text}' redeclared as different kind of symbol")
            }
            (Local(_) | Static(_), Local(_) | Static(_))
                if self.scopes.get(name).linked == Some(earlier) =>
            {
                error!(
                    self,
                    span, "declaration of '{text}' with no linkage follows extern declaration"
                );
            }
            (Local(_) | Static(_), Local(_) | Static(_)) | (Function(_), Function(_)) => {
                if before.flags.has(DeclFlags::DEFINED)
                    && self.unit.decls.last().is_some_and(|it| it.flags.has(DeclFlags::DEFINED))
                {
                    error!(self, span, "redefinition of '{text}'");
                } else {
                    error!(self, span, "redeclaration of '{text}' with no linkage");
                }
            }
            _ => error!(self, span, "'{text}' redeclared as different kind of symbol"),
        }
        self.note_previous(earlier);
    }

    pub fn note_previous(&mut self, earlier: DeclId) {
        let Decl { span, ty, flags, .. } = self.unit[earlier];
        let what = match () {
            _ if flags.has(DeclFlags::IMPLICIT) => "implicit declaration",
            _ if flags.has(DeclFlags::DEFINED) => "definition",
            _ => "declaration",
        };
        self.note(
            span,
            format!(
                "previous {what} of '{}' with type {}",
                self.decl_name(earlier),
                self.quote(ty)
            ),
        );
    }

    pub fn conflicting_types(&mut self, it: &Declared, earlier: DeclId) {
        let name = self.name(it.name);
        if self.unit.types.compatible_unqualified(self.unit[earlier].ty, it.ty)
            && self.unit[earlier].ty.qualifiers() != it.ty.qualifiers()
        {
            error!(self, it.span, "conflicting type qualifiers for '{name}'");
        } else {
            error!(self, it.span, "conflicting types for '{name}'; have {}", self.quote(it.ty));
        }
        self.note_previous(earlier);
    }

    pub fn declare_function(&mut self, it: &Declared) -> DeclId {
        let (storage, in_block) = (it.specifiers.storage, self.scopes.depth() > 0);
        let is_nested = in_block && (it.is_definition || storage == Storage::Auto);
        let is_valid = match storage {
            Storage::None => true,
            Storage::Extern => !is_nested,
            Storage::Static => !in_block,
            Storage::Auto => in_block,
            Storage::Typedef | Storage::Register => false,
        };
        if !is_valid || it.specifiers.is_thread_local || it.specifiers.is_constexpr {
            error!(self, it.span, "invalid storage class for function '{}'", self.name(it.name));
        }
        if is_nested { self.declare_nested_function(it) } else { self.declare_linked(it) }
    }

    fn declare_nested_function(&mut self, it: &Declared) -> DeclId {
        self.pedantic(it.span, "ISO C forbids nested functions");
        let is_announcement =
            |flags: DeclFlags| flags.has(DeclFlags::NESTED) && !flags.has(DeclFlags::DEFINED);
        if let Some(earlier) = self
            .scopes
            .ordinary_here(it.name)
            .filter(|&decl| is_announcement(self.unit[decl].flags))
            && let DeclKind::Function(symbol) = self.unit[earlier].kind
        {
            self.merge_types(it, earlier);
            self.apply_to_symbol(it, earlier, symbol);
            return earlier;
        }
        let symbol = self.local_symbol(it.name, SymbolKind::Function);
        let decl = self.new_decl(Some(it.name), it.span, it.ty, DeclKind::Function(symbol));
        self.unit.decls[decl].flags |= DeclFlags::NESTED;
        self.apply_to_symbol(it, decl, symbol);
        self.bind_unlinked(it.name, decl);
        self.list_declaration(decl);
        self.linker.nested.push(decl);
        decl
    }

    /// Declares a function or a variable with linkage. All declarations of one share a `Decl`.
    pub fn declare_linked(&mut self, it: &Declared) -> DeclId {
        let is_function = self.class_of(it.ty) == Class::Function;
        let linked = self.scopes.get(it.name).linked;
        let same_kind = |decl: DeclId| match self.unit[decl].kind {
            DeclKind::Function(symbol) if is_function => Some((decl, symbol)),
            DeclKind::Static(symbol) if !is_function => Some((decl, symbol)),
            _ => None,
        };
        let earlier = linked.and_then(same_kind);
        self.lint(|lints| lints.warn_of_linked(it, earlier.map(|it| it.0)));
        let (decl, mut symbol) = earlier
            .unwrap_or_else(|| self.new_linked(it.name, it.span, it.ty, self.asks_internal(it)));
        let clash = self.scopes.ordinary_here(it.name).or(linked).filter(|&other| other != decl);
        if let Some(other) = clash.filter(|_| it.ty != Type::ERROR) {
            self.redeclared(it.name, it.span, self.unit[decl].kind, other);
        }
        if earlier.is_some() {
            symbol = self.merge_declarations(it, decl, symbol);
        }
        self.apply_to_symbol(it, decl, symbol);
        if self.scopes.depth() == 0 && !self.unit[decl].flags.has(DeclFlags::AT_FILE_SCOPE) {
            self.unit.decls[decl].flags |= DeclFlags::AT_FILE_SCOPE;
            self.unit.globals.push(decl);
        }
        self.scopes.bind(it.name, decl, false);
        decl
    }

    fn asks_internal(&self, it: &Declared) -> bool {
        it.specifiers.storage == Storage::Static || it.specifiers.is_constexpr
    }

    pub fn new_linked(
        &mut self,
        name: Name,
        span: Span,
        ty: Type,
        is_internal: bool,
    ) -> (DeclId, SymbolId) {
        let is_function = self.class_of(ty) == Class::Function;
        let symbol = if is_function && !is_internal {
            self.external_function(name)
        } else {
            let kind = if is_function { SymbolKind::Function } else { SymbolKind::Variable };
            let linkage = if is_internal { Linkage::Internal } else { Linkage::External };
            self.symbols.add(Symbol::new(self.name(name).to_owned(), kind, linkage))
        };
        let kind = if is_function { DeclKind::Function(symbol) } else { DeclKind::Static(symbol) };
        let decl = self.new_decl(Some(name), span, ty, kind);
        (self.symbols[symbol].decl, self.symbols[symbol].span) = (Some(decl), span);
        self.scopes.meet(name).linked = Some(decl);
        self.linker.entities.push(decl);
        (decl, symbol)
    }

    /// Gives the symbol that the declaration has from now on.
    fn merge_declarations(&mut self, it: &Declared, decl: DeclId, symbol: SymbolId) -> SymbolId {
        let flags = self.unit[decl].flags;
        let is_function = self.class_of(it.ty) == Class::Function;
        let is_internal = self.symbols[symbol].linkage == Linkage::Internal;
        let inherits_linkage = is_function || it.specifiers.storage == Storage::Extern;
        // GNU C lets a real definition replace one that served only for inlining.
        let is_replaceable = self.is_gnu_inline_only(decl)
            && !(it.specifiers.is_inline && it.specifiers.storage == Storage::Extern);
        if !self.merge_types(it, decl) || it.ty == Type::ERROR {
            return symbol;
        }
        let problem = match () {
            _ if it.is_definition && flags.has(DeclFlags::DEFINED) && !is_replaceable => {
                "redefinition of '%'"
            }
            _ if self.asks_internal(it) && !is_internal && !is_replaceable => {
                "static declaration of '%' follows non-static declaration"
            }
            _ if is_internal && !self.asks_internal(it) && !inherits_linkage => {
                "non-static declaration of '%' follows static declaration"
            }
            _ if is_internal && !is_function && self.scopes.get(it.name).ordinary != Some(decl) => {
                "variable '%' previously declared 'static' redeclared 'extern'"
            }
            _ if it.specifiers.is_thread_local == self.symbols[symbol].thread_local => "",
            _ if it.specifiers.is_thread_local => {
                "thread-local declaration of '%' follows non-thread-local declaration"
            }
            _ => "non-thread-local declaration of '%' follows thread-local declaration",
        };
        if !problem.is_empty() {
            error!(self, it.span, "{}", problem.replace('%', self.name(it.name)));
            self.note_previous(decl);
        } else if is_replaceable && (it.is_definition || self.asks_internal(it)) {
            self.discard_inline_body(decl, symbol);
            self.symbols[symbol].linkage =
                if self.asks_internal(it) { Linkage::Internal } else { Linkage::External };
        } else if it.is_definition
            && it.specifiers.storage == Storage::Extern
            && it.specifiers.is_inline
            && !is_internal
        {
            let is_gnu = self.pp.options.gnu89_inline || it.attributes.marks.has(Marks::GNU_INLINE);
            return if is_gnu { self.part_from_library(decl, symbol) } else { symbol };
        }
        symbol
    }

    fn discard_inline_body(&mut self, decl: DeclId, symbol: SymbolId) {
        let unused = self
            .symbols
            .add(Symbol { definition: Definition::InlineOnly, ..self.symbols[symbol].clone() });
        if let Some(function) =
            self.unit.functions.iter_mut().rfind(|function| function.symbol == symbol)
        {
            function.symbol = unused;
        }
        self.symbols[symbol].definition = Definition::Elsewhere;
        self.symbols[symbol].attributes.inlining = Default::default();
        self.unit.decls[decl]
            .flags
            .remove(DeclFlags::DEFINED | DeclFlags::INLINE | DeclFlags::GNU_INLINE);
    }

    /// Gives the declaration the composite type, or says that the types conflict.
    fn merge_types(&mut self, it: &Declared, decl: DeclId) -> bool {
        let Decl { ty: before, flags, .. } = self.unit[decl];
        if self.contradicts_old_style_definition(it.ty, decl) {
            error!(
                self,
                it.span,
                "prototype for '{}' does not match the old-style definition",
                self.name(it.name)
            );
            self.note_previous(decl);
            return false;
        }
        let types = &mut self.unit.types;
        let signatures = types
            .signature(before)
            .zip(types.signature(it.ty))
            .filter(|_| types.class(before) == Class::Function);
        let merged = match signatures {
            // The parameters of an old-style definition are compared once they have been declared.
            Some((old, new))
                if it.is_old_style
                    && old.has_prototype
                    && types.compatible(old.result, new.result) =>
            {
                before
            }
            _ if before == Type::ERROR => it.ty,
            _ if types.compatible(before, it.ty) && it.is_definition => {
                types.composite(it.ty, before)
            }
            _ if types.compatible(before, it.ty) => types.composite(before, it.ty),
            Some((old, new))
                if flags.has(DeclFlags::IMPLICIT)
                    && (types.is_void(new.result) || old.has_prototype) =>
            {
                warning!(
                    self,
                    Always,
                    it.span,
                    "conflicting types for '{}'; have {}",
                    self.name(it.name),
                    self.quote(it.ty)
                );
                self.note_previous(decl);
                it.ty
            }
            _ => {
                self.conflicting_types(it, decl);
                return false;
            }
        };
        self.unit.decls[decl].ty = merged;
        true
    }

    fn contradicts_old_style_definition(&self, ty: Type, decl: DeclId) -> bool {
        let (unit, types) = (&self.unit, &self.unit.types);
        let is_old_style = unit[decl].flags.has(DeclFlags::DEFINED)
            && types.signature(unit[decl].ty).is_some_and(|it| !it.has_prototype);
        let Some(prototype) = types.signature(ty).filter(|it| is_old_style && it.has_prototype)
        else {
            return false;
        };
        let wanted = &types[prototype.parameters];
        unit.functions.iter().rfind(|it| it.decl == decl).is_some_and(|it| {
            let agree = |(&given, &wanted): (&DeclId, &Type)| {
                types.compatible_unqualified(unit[given].ty, wanted)
            };
            it.parameters.len() != wanted.len() || !it.parameters.iter().zip(wanted).all(agree)
        })
    }

    /// Declares a function that is called without a declaration.
    pub fn declare_implicitly(&mut self, name: Name, span: Span) -> DeclId {
        if let Some(hidden) = self.scopes.get(name).linked
            && let (Decl { ty, flags, .. }, types) = (self.unit[hidden], &self.unit.types)
            && !flags.has(DeclFlags::IMPLICIT)
            && !self.is_library_name(name)
            && !(types.class(ty) == Class::Function
                && types.signature(ty).is_some_and(|it| types.compatible(it.result, Type::INT)))
        {
            error!(
                self,
                span,
                "incompatible implicit declaration of function '{}'",
                self.name(name)
            );
            self.note_previous(hidden);
        }
        let linked = self
            .scopes
            .get(name)
            .linked
            .filter(|&decl| matches!(self.unit[decl].kind, DeclKind::Function(_)));
        if !linked.is_some_and(|decl| self.unit[decl].flags.has(DeclFlags::IMPLICIT)) {
            let message = format!("implicit declaration of function '{}'", self.name(name));
            match self.standard() {
                _ if crate::builtin::is_intrinsic(self.name(name)) => {
                    error!(
                        self,
                        span,
                        "{message}, an intrinsic that Gimlet lacks or no included header defines"
                    )
                }
                Standard::C89 => {
                    self.pp.diagnostics.warning(Warning::ImplicitFunctionDeclaration, span, message)
                }
                _ => {
                    self.pp.diagnostics.pedwarn(Warning::ImplicitFunctionDeclaration, span, message)
                }
            }
            self.suggest_header(name, span);
        }
        let decl = linked.unwrap_or_else(|| {
            let ty = self
                .library_type(name)
                .unwrap_or_else(|| self.unit.types.function(Type::INT, &[], false, false));
            let (decl, _) = self.new_linked(name, span, ty, false);
            self.unit.decls[decl].flags |= DeclFlags::IMPLICIT;
            decl
        });
        self.scopes.bind(name, decl, false);
        decl
    }
}
