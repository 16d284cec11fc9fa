//! Warnings about declarations: those that hide or repeat another, and those that should have come
//! earlier.

use gimlet_base::Fix;
use gimlet_base::symbol::{Linkage, Purity, Symbol};

use crate::check::declaration::Declared;
use crate::check::specifiers::Storage;
use crate::prelude::*;

impl Lints<'_, '_, '_> {
    /// `name` is about to be bound. Parameters wait until they prove to be a definition's.
    pub fn warn_of_shadowing(&self, name: Name, span: Span, ty: Type) {
        use Warning::{Shadow, ShadowCompatibleLocal, ShadowLocal};
        let is_wanted =
            [Shadow, ShadowLocal, ShadowCompatibleLocal].iter().any(|&it| self.wants(it));
        let Some(hidden) = self.scopes.get(name).ordinary.filter(|_| is_wanted) else { return };
        let Decl { kind, flags, span: declared, .. } = self.unit[hidden];
        let what = match kind {
            _ if self.declarators.open_lists > 0 => return,
            _ if declared.is_none() || self.pp.sources.is_system(declared) => return,
            DeclKind::Function(_) if self.unit.types.signature(ty).is_none() => return,
            DeclKind::Local(local) if local.is_parameter => "a parameter",
            DeclKind::Local(_) => "a previous local",
            DeclKind::Static(_) if !flags.has(DeclFlags::AT_FILE_SCOPE) => "a previous local",
            _ => "a global declaration",
        };
        let message = format!("declaration of '{}' shadows {what}", self.name(name));
        let warning = match () {
            _ if self.wants(Shadow) || what == "a global declaration" => Shadow,
            _ if self.wants(ShadowCompatibleLocal)
                && self.unit.types.compatible(ty, self.unit[hidden].ty) =>
            {
                ShadowCompatibleLocal
            }
            _ => ShadowLocal,
        };
        self.warn(warning, span, message);
        self.annotate(declared, "shadowed declaration is here");
    }

    pub(super) fn warn_of_parameters(&self, id: FunctionId) {
        for index in 0..self.unit[id].parameters.len() {
            let parameter = self.unit[self.unit[id].parameters[index]];
            let Decl { name: Some(name), span, .. } = parameter else { continue };
            self.warn_of_shadowing(name, span, parameter.ty);
            if parameter.is_unused() {
                lint!(self, UnusedParameter, span, "unused parameter '{}'", self.name(name));
            }
        }
    }

    /// A function or a variable with linkage is about to be declared, perhaps after an `earlier` time.
    pub fn warn_of_linked(&self, it: &Declared, earlier: Option<DeclId>) {
        let name = self.name(it.name);
        if self.scopes.depth() > 0 {
            lint!(self, NestedExterns, it.span, "nested extern declaration of '{name}'");
        }
        let Some(Decl { span, flags, kind, .. }) = earlier.map(|it| self.unit[it]) else { return };
        let is_first_definition = match kind {
            DeclKind::Function(_) => it.is_definition,
            _ => {
                it.is_definition
                    || it.specifiers.storage != Storage::Extern
                        && !flags.has(DeclFlags::TENTATIVE | DeclFlags::DEFINED)
            }
        };
        if !is_first_definition
            && !flags.has(DeclFlags::IMPLICIT)
            && self.scopes.get(it.name).ordinary == earlier
        {
            lint!(self, RedundantDecls, it.span, "redundant redeclaration of '{name}'");
            self.annotate(span, format!("previous declaration of '{name}'"));
        }
    }

    /// A variable has been declared, and its initializer has been read.
    pub fn warn_of_variable(&self, decl: DeclId, init: Init) {
        let (Decl { ty, span, .. }, name) = (self.unit[decl], self.decl_name(decl));
        if self.wants(Warning::LargerThan)
            && let Some(limit) = self.pp.diagnostics.setting(Warning::LargerThan, span).limit
            && let Some(size) = self.unit.types.fixed_size(ty).filter(|&size| size > limit)
        {
            lint!(
                self,
                LargerThan,
                span,
                "size of '{name}' {size} bytes exceeds maximum object size {limit}"
            );
        }
        if ty.is_volatile() && self.unit.local(decl).is_some_and(|it| it.register.is_some()) {
            lint!(
                self,
                VolatileRegisterVar,
                span,
                "optimization may eliminate reads and/or writes to register variables"
            );
        }
        if matches!(init, Init::Value(value) if self.unit.named(value) == Some(decl))
            && self.wants(Warning::Uninitialized)
        {
            lint!(self, InitSelf, span, "'{name}' is used uninitialized");
        }
    }

    /// The qualifier at `span` has come before among the same specifiers.
    pub fn warn_of_repeated_qualifier(&self, first: Span, span: Span) {
        if !(first.start..=span.start).any(|start| self.is_from_macro(Span { start, ..span })) {
            lint!(
                self,
                DuplicateDeclSpecifier,
                span,
                "duplicate '{}' declaration specifier",
                self.text(span)
            );
            self.offer(Fix::new("remove it").replace(span, ""));
        }
    }

    /// The list of parameters between the parentheses `open` and `close` is empty.
    pub fn warn_of_empty_parameters(&self, open: Span, close: Span) {
        lint!(self, StrictPrototypes, open, "function declaration isn't a prototype");
        self.offer(Fix::new("say 'void'").insert(close.start, "void"));
    }

    /// The function `alias` has been made another name of `target`.
    pub fn warn_of_alias(&self, alias: &Symbol, target: &Symbol, span: Span) {
        let types = &self.unit.types;
        let Some((own, original)) =
            alias.decl.zip(target.decl).map(|it| (self.unit[it.0].ty, self.unit[it.1].ty))
        else {
            return;
        };
        let (name, a, b) = (&alias.name, &alias.attributes, &target.attributes);
        let Some((x, y)) =
            types.signature(own).zip(types.signature(original)).filter(|_| !alias.is_indirect)
        else {
            return;
        };
        let lacks = [
            ("cold", b.cold && !a.cold),
            ("const", b.purity == Purity::Const && a.purity != Purity::Const),
            ("malloc", b.malloc && !a.malloc),
            ("noreturn", b.no_return && !a.no_return),
            ("pure", b.purity == Purity::Pure && a.purity > Purity::Pure),
        ];
        if !self.is_called_alike(x, y) {
            let (own, original) = (self.quote(own), self.quote(original));
            lint!(
                self,
                AttributeAlias,
                span,
                "'{name}' alias between functions of incompatible types {own} and {original}"
            );
        } else if let Some((attribute, _)) = lacks.iter().find(|it| it.1 && !b.library) {
            lint!(
                self,
                MissingAttributes,
                span,
                "'{name}' specifies less restrictive attribute than its target '{}': '{attribute}'",
                target.name
            );
        }
    }

    /// Looks at the functions that are nested in a finished one.
    pub(super) fn warn_of_trampolines(&self, id: FunctionId) {
        let family = &self.unit.functions.raw[id.index()..];
        for nested in
            family.iter().filter(|it| it.needs_static_chain && self.wants(Warning::Trampolines))
        {
            let mut references = family.iter().flat_map(|it| &self.unit[it.references]);
            if references.any(|it| it.symbol == nested.symbol && !it.is_call) {
                let (span, name) = (self.unit[nested.decl].span, self.decl_name(nested.decl));
                lint!(self, Trampolines, span, "trampoline generated for nested function '{name}'");
            }
        }
    }

    /// A function is being defined.
    pub fn warn_of_definition(&self, decl: DeclId) {
        let (types, Decl { ty, span, .. }) = (&self.unit.types, self.unit[decl]);
        let Some(signature) = types.signature(ty) else { return };
        if types.class(signature.result) == Class::Record {
            lint!(self, AggregateReturn, span, "function returns an aggregate");
        }
        let is_strings = |ty| {
            types
                .pointee(ty)
                .and_then(|it| types.pointee(it))
                .is_some_and(|it| types.compatible_unqualified(it, self.char_type))
        };
        let fault = match types[signature.parameters] {
            _ if !self.is_main(decl) => return,
            [count, ..] if !types.compatible(count, Type::INT) => {
                "first argument of 'main' should be 'int'"
            }
            [_, strings, ..] if !is_strings(strings) => {
                "second argument of 'main' should be 'char **'"
            }
            [_] | [_, _, _, _, ..] => "'main' takes only zero or two arguments",
            _ => return,
        };
        lint!(self, Main, span, "{fault}");
    }

    pub fn warn_of_old_style(&self, function: DeclId, span: Span) {
        if !self.unit[function].flags.has(DeclFlags::PROTOTYPED) {
            lint!(self, StrictPrototypes, span, "function declaration isn't a prototype");
        }
        lint!(self, OldStyleDefinition, span, "old-style function definition");
    }

    /// `decl` has the name of a library function, but not its way of passing values.
    pub fn warn_of_library_mismatch(&self, decl: DeclId) {
        let Decl { ty, span, .. } = self.unit[decl];
        // Strict C leaves many of those names to the program.
        if !self.pp.options.strict
            && self.unit.types.signature(ty).is_some_and(|it| it.has_prototype)
        {
            lint!(
                self,
                BuiltinDeclarationMismatch,
                span,
                "conflicting types for built-in function '{}'",
                self.decl_name(decl)
            );
        }
    }

    /// `decl` is a function that is being defined.
    pub fn warn_of_missing_declaration(&self, decl: DeclId, was_declared: bool) {
        let Decl { kind: DeclKind::Function(symbol), span, flags, .. } = self.unit[decl] else {
            return;
        };
        if self.symbols[symbol].linkage == Linkage::Internal
            || flags.has(DeclFlags::INLINE)
            || self.is_main(decl)
        {
            return;
        }
        if self.wants(Warning::MissingPrototypes) && !flags.has(DeclFlags::PROTOTYPED) {
            lint!(
                self,
                MissingPrototypes,
                span,
                "no previous prototype for '{}'",
                self.decl_name(decl)
            );
        } else if !was_declared {
            lint!(
                self,
                MissingDeclarations,
                span,
                "no previous declaration for '{}'",
                self.decl_name(decl)
            );
        }
    }
}
