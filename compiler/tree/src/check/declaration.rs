//! What a declaration of a variable or a typedef must be, and what it adds to its scope.

use gimlet_base::symbol::SymbolKind;

use super::specifiers::{Specifiers, Storage};
use crate::prelude::*;
use crate::syntax::attribute::{Attributes, Holder, Marks};

/// One name that a declaration declares.
pub(crate) struct Declared<'a> {
    pub name: Name,
    pub span: Span,
    pub ty: Type,
    pub specifiers: &'a Specifiers,
    pub attributes: Attributes,
    /// From `asm("name")`: the name for the linker, or a register.
    pub asm_name: Option<Name>,
    /// A body or an initializer follows.
    pub is_definition: bool,
    /// It is a function definition without a prototype.
    pub is_old_style: bool,
}

impl Checker<'_, '_> {
    pub fn check_empty_declaration(&mut self, specifiers: &Specifiers) {
        let span = specifiers.span;
        if specifiers.is_inline {
            error!(self, span, "'inline' in empty declaration");
        } else if specifiers.is_constexpr {
            error!(self, span, "'constexpr' in empty declaration");
        } else if self.scopes.depth() == 0
            && matches!(specifiers.storage, Storage::Auto | Storage::Register)
        {
            error!(self, span, "storage class in file-scope empty declaration");
        } else if specifiers.has_type && !specifiers.has_tag && specifiers.ty != Type::ERROR {
            pedwarn!(self, Always, span, "useless type name in empty declaration");
        } else if specifiers.has_tag
            && self.unit.types.record(specifiers.ty).is_some_and(|it| it.tag.is_none())
        {
            pedwarn!(self, Always, span, "unnamed struct/union that defines no instances");
        } else if specifiers.storage != Storage::None {
            warning!(self, Always, span, "useless storage class specifier in empty declaration");
        }
    }

    pub fn check_variably_modified(&mut self, it: &mut Declared) {
        if self.size_locals.is_empty() || !self.unit.types.is_variably_modified(it.ty) {
            return;
        }
        if self.scopes.depth() == 0 {
            error!(self, it.span, "variably modified '{}' at file scope", self.name(it.name));
            it.ty = Type::ERROR;
        } else if self.class_of(it.ty) == Class::Function && it.specifiers.storage == Storage::None
        {
            error!(self, it.span, "non-nested function with variably modified type");
        } else if it.specifiers.storage == Storage::Extern {
            error!(self, it.span, "object with variably modified type must have no linkage");
            it.ty = Type::ERROR;
        } else {
            self.open_barrier(Some(it.name), it.span);
        }
    }

    pub fn declare_typedef(&mut self, it: &Declared) {
        let Declared { name, span, .. } = *it;
        let target = self.apply_typedef_attributes(it.ty, &it.attributes);
        if let Some(earlier) =
            self.scopes.ordinary_here(name).filter(|_| self.scopes.get(name).is_typedef)
        {
            let (types, before) = (&self.unit.types, self.unit[earlier].ty);
            if !types.compatible(before, target)
                || types.size(before) != types.size(target) && target != Type::ERROR
            {
                self.conflicting_types(it, earlier);
            } else if types.is_variably_modified(target) {
                error!(
                    self,
                    span,
                    "redefinition of typedef '{}' with variably modified type",
                    self.name(name)
                );
            }
            return;
        }
        self.written.attach(Holder::Typedef(span), &it.attributes);
        let ty = self.unit.types.named(Typedef { name, span, target });
        let decl = self.new_decl(Some(name), span, ty, DeclKind::Typedef);
        self.unit.decls[decl].flags.set_if(DeclFlags::SIGNED, it.specifiers.says_signed);
        self.bind_unlinked(name, decl);
        self.record_remarks(decl, &it.attributes);
        self.list_declaration(decl);
    }

    /// Records a declaration that needs no code in its scope, for the debugger.
    pub fn list_declaration(&mut self, decl: DeclId) {
        match self.scopes.depth() {
            0 => self.unit.globals.push(decl),
            _ => self.emit(StmtKind::Declare(decl, Init::None), self.unit[decl].span),
        }
    }

    pub fn check_variable(&mut self, it: &mut Declared) {
        let (Declared { span, ty, specifiers, .. }, at_file_scope) =
            (&*it, self.scopes.depth() == 0);
        let (span, ty, storage) = (*span, *ty, specifiers.storage);
        self.check_alignas(specifiers, ty, Some(it.name), span);
        if specifiers.is_inline {
            pedwarn!(self, Always, span, "variable '{}' declared 'inline'", self.name(it.name));
        }
        let (types, name) = (&self.unit.types, it.name);
        let problem = match storage {
            Storage::Auto if at_file_scope => "file-scope declaration of '%' specifies 'auto'",
            Storage::Register if at_file_scope => "register name not specified for '%'",
            Storage::Extern if it.is_definition && !at_file_scope => {
                "'%' has both 'extern' and initializer"
            }
            Storage::None if specifiers.is_thread_local && !at_file_scope => {
                "function-scope '%' implicitly auto and declared '_Thread_local'"
            }
            Storage::None | Storage::Auto | Storage::Register
                if !at_file_scope && !ty.address_space().is_empty() =>
            {
                "address space specified for auto variable '%'"
            }
            Storage::Static if types.has_variable_size(ty) => "storage size of '%' isn't constant",
            _ if specifiers.is_constexpr && !it.is_definition => {
                "'constexpr' requires an initialized data declaration"
            }
            Storage::Extern if specifiers.is_constexpr => "'constexpr' used with 'extern'",
            _ if specifiers.is_constexpr && specifiers.is_thread_local => {
                "'constexpr' used with '_Thread_local'"
            }
            _ if specifiers.is_constexpr && types.is_variably_modified(ty) => {
                "'constexpr' object '%' has variably modified type"
            }
            _ if specifiers.is_constexpr && types.bars_constexpr(ty) => {
                "invalid qualifiers for 'constexpr' object '%'"
            }
            _ if types.is_void(ty) && storage != Storage::Extern => {
                "variable or field '%' declared void"
            }
            _ if it.is_definition
                && !types.is_complete(ty)
                && !types.is_array_of_unknown_length(ty) =>
            {
                "variable '%' has initializer but incomplete type"
            }
            Storage::Extern if it.is_definition && !ty.is_const() => {
                return warning!(
                    self,
                    Always,
                    span,
                    "'{}' initialized and declared 'extern'",
                    self.name(name)
                );
            }
            _ => return,
        };
        error!(self, span, "{}", problem.replace('%', self.name(name)));
        it.ty = Type::ERROR;
    }

    pub fn check_alignas(
        &mut self,
        specifiers: &Specifiers,
        ty: Type,
        name: Option<Name>,
        span: Span,
    ) {
        if specifiers.align == 0 {
        } else if specifiers.storage == Storage::Register {
            error!(
                self,
                span,
                "alignment specified for 'register' object '{}'",
                self.name_or_anonymous(name)
            );
        } else if u64::from(specifiers.align) < self.unit.types.align(ty) {
            error!(
                self,
                span,
                "'_Alignas' specifiers cannot reduce alignment of '{}'",
                self.name_or_anonymous(name)
            );
        }
    }

    pub fn require_storage_size(&mut self, decl: DeclId) {
        let Decl { ty, span, .. } = self.unit[decl];
        if self.unit.types.is_array_of_unknown_length(ty) {
            error!(self, span, "array size missing in '{}'", self.decl_name(decl));
        } else if self.unit.types.size(ty).is_none() {
            error!(self, span, "storage size of '{}' isn't known", self.decl_name(decl));
        } else {
            return;
        }
        self.unit.decls[decl].ty = Type::ERROR;
    }

    pub fn declare_static_local(&mut self, it: &Declared) -> DeclId {
        let symbol = self.local_symbol(it.name, SymbolKind::Variable);
        let decl = self.new_decl(Some(it.name), it.span, it.ty, DeclKind::Static(symbol));
        self.bind_unlinked(it.name, decl);
        self.apply_to_symbol(it, decl, symbol);
        self.keep_static_local(decl, symbol);
        self.list_declaration(decl);
        decl
    }

    pub fn declare_local(&mut self, it: &Declared) -> DeclId {
        let is_register = it.specifiers.storage == Storage::Register;
        let align = it.specifiers.align.max(it.attributes.aligned);
        let local = Local {
            align,
            register: it.asm_name.filter(|_| is_register),
            stays_uninitialized: it.attributes.marks.has(Marks::UNINITIALIZED),
            ..Local::default()
        };
        let decl = self.new_decl(Some(it.name), it.span, it.ty, DeclKind::Local(local));
        self.unit.decls[decl].flags.set_if(DeclFlags::REGISTER, is_register);
        self.unit.decls[decl].flags.set_if(DeclFlags::DEFINED, it.is_definition);
        self.bind_unlinked(it.name, decl);
        self.written.attach(Holder::Decl(decl), &it.attributes);
        if it.attributes.marks != Marks::NONE {
            self.record_remarks(decl, &it.attributes);
            if it.attributes.section.is_some() {
                error!(self, it.span, "section attribute cannot be specified for local variables");
            }
        }
        if let Some(register) = local.register {
            self.check_register_variable(register, it);
        }
        decl
    }

    /// The landing pad calls a cleanup through a pointer, and in only one way.
    fn expose_to_unwinder(&mut self, cleanup: DeclId, span: Span) {
        let types = &self.unit.types;
        let is_unusual = |it: Signature| {
            it.attributes.is_microsoft
                || types.record(it.result).is_some()
                || types.fixed_size(it.result) > Some(8)
        };
        if types.signature(self.unit[cleanup].ty).is_some_and(is_unusual) {
            error!(
                self,
                span,
                "under -fexceptions, a cleanup with 'ms_abi' or with a large result is not supported"
            );
        }
        let symbol = self.unit.symbol(cleanup);
        self.references.extend(symbol.map(|symbol| Reference { symbol, span, is_call: false }));
    }

    /// Makes the local a guard if its scope must end with code, and remembers its value if that is constant.
    pub fn finish_local(&mut self, it: &Declared, decl: DeclId, init: Init) {
        let ty = self.unit[decl].ty;
        if let Init::Value(value) = init
            && ty.qualifiers() == Qualifiers::CONST
            && self.is_literal(value)
        {
            self.const_locals.insert(decl, value);
        }
        if self.unit[decl].ty.is_const() && self.wants(Warning::Format) {
            let is_constant = self.lint_always(|lints| lints.initializes_constant_text(init));
            self.unit.decls[decl].flags.set_if(DeclFlags::CONSTANT_TEXT, is_constant);
        }
        let cleanup = it.attributes.cleanup.map(|function| {
            if self.pp.options.exceptions {
                self.expose_to_unwinder(function, it.span);
            }
            self.note_use(decl, it.span);
            let (callee, variable) = (self.use_of(function, it.span), self.local(decl, it.span));
            let callee = self.callee(callee);
            let address = self.address_of(variable, it.span);
            self.call(callee, &mut [address], it.span)
        });
        if (cleanup.is_some() || self.unit.types.has_variable_size(ty))
            && let DeclKind::Local(local) = &mut self.unit.decls[decl].kind
        {
            (local.cleanup, local.outer_guard) = (cleanup, self.body.guard.replace(decl));
        }
    }
}
