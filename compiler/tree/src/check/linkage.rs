//! Symbols: what declarations say about them, and what is settled only at the end of the unit.

use gimlet_base::symbol::{
    CallDiagnostic, Data, Definition, Inlining, Linkage, Purity, Symbol, SymbolKind,
};
use gimlet_base::{FxHashMap, Runtime};

use super::clones::Version;
use super::declaration::Declared;
use super::specifiers::Storage;
use crate::builtin::catalog::is_fortified;
use crate::prelude::*;
use crate::syntax::attribute::{Attributes, Holder, Marks};

#[derive(Clone, Default)]
pub(crate) struct Linker {
    /// Every declaration with linkage.
    pub entities: Vec<DeclId>,
    pub nested: Vec<DeclId>,
    /// The symbols of library functions, where no declaration in force has them.
    pub library: FxHashMap<Name, SymbolId>,
    /// The symbol and type of each function that has been called without a declaration's help.
    pub undeclared: FxHashMap<Name, (SymbolId, Type)>,
    /// Symbols whose name may also be another's.
    pub renamed: Vec<SymbolId>,
    aliases: Vec<(SymbolId, Name, Span)>,
    /// The arguments of `symver`.
    pub versions: Vec<(SymbolId, Name, Span)>,
    pub cloned: Vec<(SymbolId, Vec<Version>)>,
    /// Whether a wide vector has been passed without AVX; and returned.
    pub changed_abi: [bool; 2],
    next_number: u32,
}

impl Checker<'_, '_> {
    /// A symbol for something without linkage, named as by gcc: `counter.3`.
    pub fn local_symbol(&mut self, name: Name, kind: SymbolKind) -> SymbolId {
        let name = format!("{}.{}", self.name(name), self.linker.next_number);
        self.linker.next_number += 1;
        self.symbols.add(Symbol::new(name, kind, Linkage::Internal))
    }

    /// A symbol that the object file need not name.
    pub fn anonymous_symbol(&mut self, prefix: &str, kind: SymbolKind, span: Span) -> SymbolId {
        let name = format!("{prefix}{}", self.linker.next_number);
        self.linker.next_number += 1;
        self.symbols.add(Symbol { span, ..Symbol::new(name, kind, Linkage::Internal) })
    }

    pub fn anonymous_object(
        &mut self,
        ty: Type,
        data: Data,
        is_constant: bool,
        span: Span,
    ) -> SymbolId {
        let id = match is_constant {
            true => self.anonymous_symbol(".LC", SymbolKind::Literal, span),
            false => self.anonymous_symbol("__compound_literal.", SymbolKind::Variable, span),
        };
        let symbol = &mut self.symbols[id];
        symbol.size = self.unit.types.fixed_size(ty).unwrap_or(0).max(data.bytes.len() as u64);
        symbol.align = self.unit.types.align(ty) as u32;
        symbol.read_only = is_constant || ty.is_const() && !ty.is_volatile();
        symbol.definition = Definition::Data(data);
        id
    }

    /// The symbol for an external function that is declared for the first time.
    pub fn external_function(&mut self, name: Name) -> SymbolId {
        let text = &self.pp.names[name];
        let runtime = || Runtime::named(text).map(|it| self.symbols.runtime(it));
        let known = self.linker.library.get(&name).copied().or_else(runtime);
        known.unwrap_or_else(|| {
            self.symbols.add(Symbol::new(text.to_owned(), SymbolKind::Function, Linkage::External))
        })
    }

    /// Gives a GNU `extern inline` definition a symbol of its own. Such a definition wraps the library's
    /// function, and `__builtin_memcpy` within `memcpy` must not mean the wrapper again.
    pub fn part_from_library(&mut self, decl: DeclId, library: SymbolId) -> SymbolId {
        let Some(name) = self.unit[decl].name.filter(|&name| self.is_library_name(name)) else {
            return library;
        };
        let own = self.symbols.add(self.symbols[library].clone());
        self.symbols[own].attributes.library = false;
        self.linker.library.insert(name, library);
        self.linker.renamed.push(library);
        self.unit.decls[decl].kind = DeclKind::Function(own);
        own
    }

    /// Adds what one declaration says to what is known of the symbol.
    pub fn apply_to_symbol(&mut self, it: &Declared, decl: DeclId, id: SymbolId) {
        let (specifiers, attributes) = (it.specifiers, &it.attributes);
        let (is_inline, is_extern) = (specifiers.is_inline, specifiers.storage == Storage::Extern);
        let (declared, symbol) = (&mut self.unit.decls[decl], &mut self.symbols[id]);
        if !declared.flags.has(DeclFlags::DEFINED) {
            (declared.span, symbol.span, symbol.decl) = (it.span, it.span, Some(decl));
        }
        let flags = &mut declared.flags;
        flags.remove(DeclFlags::IMPLICIT);
        flags.set_if(DeclFlags::DEFINED, it.is_definition);
        flags.set_if(
            DeclFlags::PROTOTYPED,
            !it.is_definition
                && self.unit.types.signature(it.ty).is_some_and(|it| it.has_prototype),
        );
        flags.set_if(DeclFlags::INLINE, is_inline);
        flags
            .set_if(DeclFlags::C99_EXTERNAL, self.scopes.depth() == 0 && (!is_inline || is_extern));
        flags
            .set_if(DeclFlags::GNU_EXTERNAL, if is_inline { !is_extern } else { it.is_definition });
        symbol.thread_local |= specifiers.is_thread_local;
        symbol.align = symbol.align.max(specifiers.align).max(attributes.aligned);
        flags.set_if(DeclFlags::ALIGNED, specifiers.align.max(attributes.aligned) != 0);
        if is_inline && symbol.attributes.inlining == Inlining::Unspecified {
            symbol.attributes.inlining = Inlining::Hinted;
        }
        let by_pragma = self
            .pragmas
            .visibility
            .last()
            .copied()
            .filter(|_| !flags.has(DeclFlags::HAS_VISIBILITY));
        if let Some(visibility) =
            attributes.visibility.or(by_pragma).filter(|_| symbol.linkage != Linkage::Internal)
        {
            symbol.visibility = visibility;
            *flags |= DeclFlags::HAS_VISIBILITY;
        }
        if let Some(target) =
            attributes.target.or(self.pragmas.target.filter(|_| symbol.attributes.target.is_none()))
        {
            symbol.attributes.target = Some(target.features());
        }
        if it.is_definition && symbol.kind == SymbolKind::Function {
            symbol.attributes.options = symbol.attributes.options.or(self.pragmas.optimize);
            let signature = self.unit.types.signature(declared.ty);
            symbol.attributes.untracked = signature.is_some_and(|it| it.attributes.untracked);
        }
        if let Some(name) = it.asm_name {
            self.rename(id, name);
        }
        self.written.attach(Holder::Decl(decl), attributes);
        if attributes.marks != Marks::NONE {
            self.apply_symbol_attributes(it, decl, id);
        }
    }

    fn rename(&mut self, id: SymbolId, name: Name) {
        self.symbols[id].name = self.name(name).to_owned();
        self.linker.renamed.push(id);
    }

    fn apply_symbol_attributes(&mut self, it: &Declared, decl: DeclId, id: SymbolId) {
        let Attributes { marks, section, alias, .. } = it.attributes;
        self.record_remarks(decl, &it.attributes);
        self.linker.versions.extend(it.attributes.versions.map(|versions| (id, versions, it.span)));
        if let Some(words) = it.attributes.clones {
            let versions = self.versions(words, it.span);
            self.linker.cloned.retain(|it| it.0 != id);
            self.linker.cloned.push((id, versions));
        }
        let flags = &mut self.unit.decls[decl].flags;
        flags.set_if(DeclFlags::GNU_INLINE, marks.has(Marks::GNU_INLINE));
        flags.set_if(DeclFlags::WEAK, marks.has(Marks::WEAK));
        flags.set_if(DeclFlags::COMMON, marks.has(Marks::COMMON));
        flags.set_if(DeclFlags::NO_COMMON, marks.has(Marks::NO_COMMON));
        let is_for_others = it.attributes.is_externally_visible || it.attributes.versions.is_some();
        flags.set_if(DeclFlags::EXTERNALLY_VISIBLE, is_for_others);
        let symbol = &mut self.symbols[id];
        symbol.used |= marks.has(Marks::USED);
        symbol.retained |= marks.has(Marks::RETAIN);
        symbol.tls_model = it.attributes.tls_model.or(symbol.tls_model);
        if symbol.kind == SymbolKind::Function {
            apply_function_attributes(symbol, &it.attributes);
            symbol.is_indirect |= it.attributes.is_indirect;
            if let Some((message, is_error)) = it.attributes.call_diagnostic {
                let message = self.pp.names[message].to_owned();
                symbol.call_diagnostic = Some(Box::new(CallDiagnostic { is_error, message }));
            }
        }
        if it.attributes.tls_model.is_some() && !symbol.thread_local {
            let message = "'tls_model' attribute ignored on what is not thread-local";
            self.pp.diagnostics.warning(Warning::Attributes, it.span, message);
        }
        let is_internal = symbol.linkage == Linkage::Internal;
        if let Some(section) = section.map(|section| &self.pp.names[section])
            && symbol.section.replace(section.to_owned()).is_some_and(|earlier| earlier != section)
        {
            error!(
                self,
                it.span,
                "section of '{}' conflicts with previous declaration",
                self.name(it.name)
            );
        }
        if marks.has(Marks::WEAK) && is_internal {
            error!(self, it.span, "weak declaration of '{}' must be public", self.name(it.name));
        }
        match alias {
            None => {}
            Some(_) if self.unit[decl].flags.has(DeclFlags::DEFINED) => {
                error!(
                    self,
                    it.span,
                    "'{}' defined both normally and as 'alias' attribute",
                    self.name(it.name)
                );
            }
            Some(target) => {
                self.unit.decls[decl].flags |= DeclFlags::DEFINED;
                if marks.has(Marks::WEAK_REFERENCE) {
                    self.rename(id, target);
                    self.symbols[id].linkage = Linkage::Weak;
                } else {
                    self.linker.aliases.push((id, target, it.span));
                }
            }
        }
    }

    fn has_gnu_inline_rules(&self, flags: DeclFlags) -> bool {
        flags.has(DeclFlags::GNU_INLINE) || self.pp.options.gnu89_inline
    }

    /// Whether the function has a body that serves only for inlining.
    fn is_inline_only(&self, decl: DeclId) -> bool {
        let Decl { kind: DeclKind::Function(symbol), flags, .. } = self.unit[decl] else {
            return false;
        };
        let external = if self.has_gnu_inline_rules(flags) {
            DeclFlags::GNU_EXTERNAL
        } else {
            DeclFlags::C99_EXTERNAL
        };
        let symbol = &self.symbols[symbol];
        flags.has(DeclFlags::INLINE)
            && !flags.has(external)
            && symbol.linkage != Linkage::Internal
            && matches!(symbol.definition, Definition::Code)
            && symbol.name != "main"
    }

    pub fn is_gnu_inline_only(&self, decl: DeclId) -> bool {
        self.has_gnu_inline_rules(self.unit[decl].flags) && self.is_inline_only(decl)
    }

    pub fn finish_symbols(&mut self) {
        self.apply_symbol_pragmas();
        let entities = std::mem::take(&mut self.linker.entities);
        for &decl in &entities {
            self.finish_static(decl);
        }
        self.resolve_aliases();
        for &decl in &entities {
            self.finish_linkage(decl);
        }
        for decl in std::mem::take(&mut self.linker.nested) {
            if !self.unit[decl].flags.has(DeclFlags::DEFINED) {
                error!(
                    self,
                    self.unit[decl].span,
                    "nested function '{}' declared but never defined",
                    self.decl_name(decl)
                );
            }
        }
        self.merge_namesakes();
        self.make_clones();
        self.keep_idents();
        self.name_versions();
    }

    fn apply_symbol_pragmas(&mut self) {
        for (old, new) in std::mem::take(&mut self.pragmas.renames) {
            if let Some(symbol) =
                self.scopes.get(old).linked.and_then(|decl| self.unit.symbol(decl))
            {
                self.rename(symbol, new);
            }
        }
        for (name, target, span) in std::mem::take(&mut self.pragmas.weak) {
            let like = target.and_then(|target| self.scopes.get(target).linked);
            let decl = self.scopes.get(name).linked;
            let Some(decl) =
                decl.or_else(|| Some(self.new_linked(name, span, self.unit[like?].ty, false).0))
            else {
                continue;
            };
            self.unit.decls[decl].flags |= DeclFlags::WEAK;
            self.linker.aliases.extend(
                self.unit.symbol(decl).zip(target).map(|(symbol, target)| (symbol, target, span)),
            );
        }
    }

    /// Gives a static variable its size and alignment, and a tentative definition its zeros.
    pub fn finish_static(&mut self, decl: DeclId) {
        let Decl { kind: DeclKind::Static(id), mut ty, flags, span, name } = self.unit[decl] else {
            return;
        };
        if flags.has(DeclFlags::TENTATIVE) && !flags.has(DeclFlags::DEFINED) {
            if let TypeKind::Array { element, length: Length::Unknown } = self.unit.types.kind(ty)
                && flags.has(DeclFlags::AT_FILE_SCOPE)
            {
                warning!(
                    self,
                    Always,
                    span,
                    "array '{}' assumed to have one element",
                    self.name_or_anonymous(name)
                );
                ty = self.unit.types.array_of(element, Length::Fixed(1));
                self.unit.decls[decl].ty = ty;
            }
            self.require_storage_size(decl);
            let symbol = &mut self.symbols[id];
            symbol.definition = Definition::Data(Data::default());
            let asks_common = flags.has(DeclFlags::COMMON)
                || self.pp.options.common && !flags.has(DeclFlags::NO_COMMON);
            if asks_common
                && symbol.linkage == Linkage::External
                && symbol.section.is_none()
                && !symbol.thread_local
            {
                symbol.linkage = Linkage::Common;
            }
        }
        self.lint(|lints| lints.warn_of_variable(decl, Init::None));
        let is_array = self.class_of(ty) == Class::Array;
        let symbol = &mut self.symbols[id];
        // Only a definition says how long a flexible array is.
        if symbol.is_defined() || !self.unit.types.has_flexible_array(ty) {
            symbol.size = symbol.size.max(self.unit.types.fixed_size(ty).unwrap_or(0));
        }
        if let Definition::Data(data) = &mut symbol.definition
            && self.pp.options.keeps_zeros_in_data
            && flags.has(DeclFlags::DEFINED)
        {
            // Only what has no initializer then has no bytes.
            data.bytes.resize(data.bytes.len().max(symbol.size.min(1) as usize), 0);
        }
        // The linker would put a common one among the small data.
        if symbol.linkage == Linkage::Common && self.pp.options.machine.is_large_data(symbol) {
            symbol.linkage = Linkage::Weak;
        }
        symbol.read_only = ty.is_const() && !ty.is_volatile();
        symbol.scalar = self.unit.types.class(ty).is_scalar();
        let is_aligned = self.unit[decl].flags.has(DeclFlags::ALIGNED);
        // The ABI lets other units assume that a large array is aligned for vectors.
        if is_array && symbol.size >= 16 && symbol.is_defined() && !is_aligned {
            symbol.align = 16;
        }
        // A table that the linker gathers in a section may ask for less than its type has, to leave no gaps.
        if !is_aligned || symbol.section.is_none() {
            symbol.align = symbol.align.max(self.unit.types.align(ty) as u32);
        }
    }

    fn finish_linkage(&mut self, decl: DeclId) {
        let (Some(id), flags) = (self.unit.symbol(decl), self.unit[decl].flags) else { return };
        if self.is_inline_only(decl) {
            self.symbols[id].definition = Definition::InlineOnly;
        }
        if self.symbols[id].linkage == Linkage::Internal {
            self.check_static_use(decl, id);
            self.keep_if_unreferenced(decl, id);
        } else if self.pp.options.is_whole_program {
            self.make_private(decl, id);
        }
        let symbol = &mut self.symbols[id];
        let is_defined = symbol.is_defined();
        symbol.attributes.library &= !is_defined || is_fortified(&symbol.name);
        symbol.linkage = match symbol.linkage {
            Linkage::Internal if is_defined => return,
            _ if flags.has(DeclFlags::WEAK) => Linkage::Weak,
            Linkage::Internal => Linkage::External,
            linkage => linkage,
        };
        if is_defined && !flags.has(DeclFlags::HAS_VISIBILITY) {
            symbol.visibility = self.pp.options.visibility;
        }
    }

    fn resolve_aliases(&mut self) {
        let aliases = std::mem::take(&mut self.linker.aliases);
        if aliases.is_empty() {
            return;
        }
        for &(id, ..) in &aliases {
            self.symbols[id].definition = Definition::Alias(id);
        }
        let defined = self.symbols.iter().filter(|(_, symbol)| symbol.is_defined());
        let by_name: FxHashMap<&str, SymbolId> =
            defined.map(|(id, symbol)| (symbol.name.as_str(), id)).collect();
        let targets: FxHashMap<SymbolId, SymbolId> = aliases
            .iter()
            .filter_map(|&(id, target, _)| Some((id, *by_name.get(self.name(target))?)))
            .collect();
        for &(id, target, span) in &aliases {
            let chain = std::iter::successors(targets.get(&id), |&link| targets.get(link));
            let last = chain.take(aliases.len() + 1).last().copied();
            let name = &self.symbols[id].name;
            match last {
                None => error!(
                    self,
                    span,
                    "'{name}' aliased to undefined symbol '{}'",
                    self.name(target)
                ),
                Some(last) if targets.contains_key(&last) => {
                    error!(self, span, "'{name}' is part of an alias cycle")
                }
                Some(last) if self.symbols[last].kind != self.symbols[id].kind => {
                    error!(
                        self,
                        span, "'{name}' alias between function and variable is not supported"
                    );
                }
                Some(last) => {
                    let mut links =
                        std::iter::successors(Some(id), |link| targets.get(link).copied());
                    self.symbols[id].is_indirect = links.any(|it| self.symbols[it].is_indirect);
                    self.symbols[id].definition = Definition::Alias(last);
                    self.lint_always(|lints| {
                        lints.warn_of_alias(&lints.symbols[id], &lints.symbols[last], span)
                    });
                    if let Some(target) = self.symbols[last].decl {
                        self.unit.decls[target].flags |= DeclFlags::USED;
                    }
                }
            }
        }
    }

    /// Where `asm("name")` gave a declaration the name of something that the unit defines, makes every use of
    /// the declaration a use of the definition.
    fn merge_namesakes(&mut self) {
        let mut contested: FxHashMap<&str, Option<SymbolId>> =
            self.linker.renamed.iter().map(|&id| (self.symbols[id].name.as_str(), None)).collect();
        if contested.is_empty() {
            return;
        }
        for (id, symbol) in self.symbols.iter().filter(|(_, symbol)| symbol.is_defined()) {
            if contested
                .get_mut(symbol.name.as_str())
                .is_some_and(|owner| owner.replace(id).is_some())
            {
                self.pp
                    .diagnostics
                    .error(symbol.span, format!("symbol '{}' is already defined", symbol.name));
            }
        }
        contested.retain(|_, owner| owner.is_some());
        if contested.is_empty() {
            return;
        }
        let resolve = |(id, symbol): (SymbolId, &Symbol)| {
            contested.get(symbol.name.as_str()).copied().flatten().unwrap_or(id)
        };
        let owners: Vec<SymbolId> = self.symbols.iter().map(resolve).collect();
        for expr in &mut self.unit.exprs {
            if let ExprKind::Global(symbol, _) = &mut expr.kind {
                *symbol = owners[symbol.index()];
            }
        }
        self.unit.references.iter_mut().for_each(|it| it.symbol = owners[it.symbol.index()]);
        for id in (0..owners.len()).map(SymbolId::new) {
            if let Definition::Data(data) = &mut self.symbols[id].definition {
                data.relocations.iter_mut().for_each(|it| it.symbol = owners[it.symbol.index()]);
            }
        }
    }

    /// `decl` is a function or variable with internal linkage, and the unit has ended.
    fn check_static_use(&mut self, decl: DeclId, id: SymbolId) {
        let Decl { kind, flags, span, .. } = self.unit[decl];
        if self.may_lack_code() {
            return;
        }
        let is_missing = matches!(kind, DeclKind::Function(_)) && !self.symbols[id].is_defined();
        if is_missing && flags.has(DeclFlags::EVALUATED) {
            return pedwarn!(
                self,
                Always,
                span,
                "'{}' used but never defined",
                self.decl_name(decl)
            );
        }
        self.lint(|lints| lints.warn_of_unused_static(decl, id));
    }
}

fn apply_function_attributes(symbol: &mut Symbol, attributes: &Attributes) {
    let (marks, it) = (attributes.marks, &mut symbol.attributes);
    it.no_return |= marks.has(Marks::NO_RETURN);
    it.returns_twice |= marks.has(Marks::RETURNS_TWICE);
    it.malloc |= marks.has(Marks::MALLOC);
    it.cold |= marks.has(Marks::COLD);
    it.opaque |= marks.has(Marks::NO_IPA);
    it.options = attributes.optimize.or(it.options);
    it.no_sanitize.set(attributes.no_sanitize, true);
    it.no_profile |= attributes.no_profile;
    it.no_instrument |= attributes.no_instrument;
    it.naked |= marks.has(Marks::NAKED);
    it.realigns_stack |= attributes.realigns_stack;
    it.flatten |= marks.has(Marks::FLATTEN);
    it.branch_thunks = attributes.branch_thunks.or(it.branch_thunks);
    it.return_thunks = attributes.return_thunks.or(it.return_thunks);
    it.no_plt |= marks.has(Marks::NO_PLT);
    it.zeroed_registers = attributes.zeroed_registers.or(it.zeroed_registers);
    if marks.has(Marks::STACK_PROTECT | Marks::NO_STACK_PROTECTOR) {
        it.stack_protect = it.stack_protect.or(Some(marks.has(Marks::STACK_PROTECT)));
    }
    it.constructor = attributes.constructor.or(it.constructor);
    it.destructor = attributes.destructor.or(it.destructor);
    if marks.has(Marks::CONST | Marks::PURE) {
        it.purity =
            it.purity.min(if marks.has(Marks::CONST) { Purity::Const } else { Purity::Pure });
    }
    if marks.has(Marks::NO_INLINE) {
        it.inlining = Inlining::Never;
    } else if marks.has(Marks::ALWAYS_INLINE) && it.inlining != Inlining::Never {
        it.inlining = Inlining::Always;
    }
}
