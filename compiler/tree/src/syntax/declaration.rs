//! Declarations of variables, functions and typedefs, in any scope.

use gimlet_base::symbol::Definition;

use super::attribute::Attributes;
use crate::check::declaration::Declared;
use crate::check::declarator::{DeclaratorContext, Parameters};
use crate::check::specifiers::{Specifiers, Storage};
use crate::prelude::*;

impl Parser<'_, '_> {
    pub fn declaration(&mut self, attributes: Attributes) -> Parsed<()> {
        let sizes = self.checker.pending_sizes.len();
        let specifiers = self.specifiers(attributes)?;
        self.checker.emit_sizes(sizes);
        if self.eat(T::Semicolon) {
            self.checker.check_empty_declaration(&specifiers);
            return Ok(());
        }
        let mut is_first = true;
        loop {
            if self.init_declarator(&specifiers, is_first)? || self.eat(T::Semicolon) {
                return Ok(());
            }
            if !self.eat(T::Comma) {
                return Err(self.expected("',' or ';'"));
            }
            is_first = false;
        }
    }

    /// Gives whether it turned out to be a function definition.
    fn init_declarator(&mut self, specifiers: &Specifiers, is_first: bool) -> Parsed<bool> {
        let start = self.checker.start();
        let mut attributes = specifiers.attributes;
        self.attributes(&mut attributes)?;
        let declarator =
            self.declarator(specifiers.ty, DeclaratorContext::Declaration, &mut attributes)?;
        let (Some(name), span, ty) = (declarator.name, declarator.span, declarator.ty) else {
            return Err(Reported);
        };
        let mut it = Declared {
            name,
            span,
            ty,
            specifiers,
            attributes,
            asm_name: None,
            is_definition: false,
            is_old_style: false,
        };
        if let Some(parameters) = &declarator.parameters {
            let has_old_style_declarations = !parameters.has_prototype
                && self.cursor.keyword() != Keyword::Attribute
                && self.at_specifiers();
            if is_first && (self.at(T::LeftBrace) || has_old_style_declarations) {
                self.function_definition(it, parameters, start)?;
                return Ok(true);
            }
            if !parameters.has_prototype && !parameters.decls.is_empty() {
                pedwarn!(
                    self.checker,
                    Always,
                    span,
                    "parameter names (without types) in function declaration"
                );
            }
        }
        it.asm_name = self.asm_name()?;
        self.attributes(&mut it.attributes)?;
        if !matches!(self.cursor.kind(), T::Equal | T::Comma | T::Semicolon) {
            return Err(self.expected("'=', ',', ';', 'asm' or '__attribute__'"));
        }
        self.checker.check_implicit_int(specifiers, &declarator);
        it.ty = self.checker.apply_type_attributes(ty, &it.attributes, span);
        it.is_definition = self.eat(T::Equal);
        self.checker.emit_sizes(start.sizes);
        self.declare(it, declarator.parameters.as_ref()).map(|()| false)
    }

    fn asm_name(&mut self) -> Parsed<Option<Name>> {
        if !self.eat_keyword(Keyword::Asm) {
            return Ok(None);
        }
        self.expect(T::LeftParen)?;
        let text = self.string_text()?;
        self.expect(T::RightParen)?;
        Ok(Some(self.checker.intern(text.trim_start_matches('*'))))
    }

    fn declare(&mut self, mut it: Declared, parameters: Option<&Parameters>) -> Parsed<()> {
        self.checker.check_variably_modified(&mut it);
        let what = if it.specifiers.storage == Storage::Typedef {
            if it.specifiers.is_constexpr {
                error!(self.checker, it.span, "'constexpr' used with 'typedef'");
            }
            self.checker.declare_typedef(&it);
            "typedef"
        } else if self.checker.class_of(it.ty) == Class::Function {
            let decl = self.checker.declare_function(&it);
            parameters.into_iter().for_each(|it| self.checker.review_parameters(decl, it));
            "function"
        } else {
            return self.variable(it);
        };
        if it.specifiers.align != 0 {
            error!(
                self.checker,
                it.span,
                "alignment specified for {what} '{}'",
                self.checker.name(it.name)
            );
        }
        if it.is_definition {
            error!(
                self.checker,
                it.span,
                "{what} '{}' is initialized like a variable",
                self.checker.name(it.name)
            );
            return Err(Reported);
        }
        Ok(())
    }

    fn variable(&mut self, mut it: Declared) -> Parsed<()> {
        let (specifiers, sizes) = (it.specifiers, self.checker.pending_sizes.len());
        let value =
            if specifiers.infers_type { Some(self.inferring_initializer(&mut it)?) } else { None };
        if let (Storage::Register, 0, Some(register)) =
            (specifiers.storage, self.checker.scopes.depth(), it.asm_name)
        {
            return self.checker.declare_global_register(it, register);
        }
        self.checker.check_variable(&mut it);
        self.checker.has_constexpr |= specifiers.is_constexpr;
        if self.checker.scopes.depth() == 0 || specifiers.storage == Storage::Extern {
            let decl = self.checker.declare_linked(&it);
            if self.checker.scopes.depth() > 0 {
                self.checker.list_declaration(decl);
            }
            return self.static_variable(&it, decl, value);
        }
        if specifiers.storage == Storage::Static || specifiers.is_constexpr {
            let decl = self.checker.declare_static_local(&it);
            self.static_variable(&it, decl, value)?;
            self.checker.finish_static(decl);
            return Ok(());
        }
        let decl = self.checker.declare_local(&it);
        let (ty, init) = if it.is_definition {
            self.automatic_initializer(it.ty, value)?
        } else {
            (it.ty, Init::None)
        };
        self.checker.unit.decls[decl].ty = ty;
        self.checker.require_storage_size(decl);
        self.checker.emit_sizes(sizes);
        self.checker.emit(StmtKind::Declare(decl, init), self.since(it.span));
        self.checker.finish_local(&it, decl, init);
        self.checker.lint(|lints| lints.warn_of_variable(decl, init));
        Ok(())
    }

    /// Parses the initializer that gives a variable its type.
    fn inferring_initializer(&mut self, it: &mut Declared) -> Parsed<ExprId> {
        if !it.is_definition || it.ty.bare() != Type::INT {
            let needs = if it.is_definition {
                "a plain identifier as declarator"
            } else {
                "an initialized data declaration"
            };
            error!(self.checker, it.span, "'__auto_type' requires {needs}");
            return Err(Reported);
        }
        let value = self.assignment_expression()?;
        if self.checker.bit_field(value).is_some() {
            error!(self.checker, it.span, "'__auto_type' used with a bit-field initializer");
        }
        let value = self.checker.value(value);
        let ty = match self.checker.bit_width(value) {
            Some(_) => self.checker.apparent_type(value).bare(),
            None => self.checker.value_type(value),
        };
        it.ty = self.checker.unit.types.qualified(ty, it.ty.qualifiers());
        if self.checker.unit.types.is_variably_modified(ty) {
            self.checker.open_barrier(Some(it.name), it.span);
        }
        Ok(value)
    }

    /// Parses the initializer, if any, of a variable with static storage.
    fn static_variable(
        &mut self,
        it: &Declared,
        decl: DeclId,
        value: Option<ExprId>,
    ) -> Parsed<()> {
        if !it.is_definition {
            self.checker.unit.decls[decl]
                .flags
                .set_if(DeclFlags::TENTATIVE, it.specifiers.storage != Storage::Extern);
            return Ok(());
        }
        let ty = if it.ty == Type::ERROR { it.ty } else { self.checker.unit[decl].ty };
        let (ty, data, size) = self.static_initializer(ty, value, it.specifiers.is_constexpr)?;
        let declared = &mut self.checker.unit.decls[decl];
        declared.ty = ty;
        declared.flags.set_if(DeclFlags::CONSTEXPR, it.specifiers.is_constexpr);
        if let DeclKind::Static(symbol) = declared.kind {
            let symbol = &mut self.checker.symbols[symbol];
            (symbol.definition, symbol.size) = (Definition::Data(data), size);
            symbol.read_only = ty.is_const() && !ty.is_volatile();
        }
        Ok(())
    }
}
