//! Function definitions, old-style and nested ones too.

use gimlet_base::symbol::Definition;

use super::attribute::Attributes;
use crate::check::declaration::Declared;
use crate::check::declarator::Parameters;
use crate::check::function::{Body, Start};
use crate::prelude::*;
use crate::scope::Binding;

impl Parser<'_, '_> {
    pub fn function_definition(
        &mut self,
        mut it: Declared,
        parameters: &Parameters,
        start: Start,
    ) -> Parsed<()> {
        (it.is_definition, it.is_old_style) = (true, !parameters.has_prototype);
        it.ty = self.checker.apply_type_attributes(it.ty, &it.attributes, it.span);
        if self.checker.class_of(it.ty) != Class::Function {
            return Err(Reported);
        }
        let was_declared = self.checker.scopes.get(it.name).linked.is_some();
        let decl = self.checker.declare_function(&it);
        self.checker.review_parameters(decl, parameters);
        self.checker.check_definition(&it, parameters, decl, was_declared);
        let Some(symbol) = self.checker.unit.symbol(decl) else { return Err(Reported) };
        self.checker.symbols[symbol].definition = Definition::Code;
        let id = self.checker.unit.functions.push(Function {
            symbol,
            decl,
            parameters: self.checker.declarators.parameters[parameters.decls.clone()].to_vec(),
            body: StmtId::new(0),
            span: it.specifiers.span,
            parent: self.checker.body.function,
            needs_static_chain: false,
            calls_setjmp: false,
            decls: start.decls..start.decls,
            labels: self.checker.unit.labels.len()..self.checker.unit.labels.len(),
            references: List::EMPTY,
        });
        let body = Body {
            function: Some(id),
            signature: self.checker.unit.types.signature(it.ty),
            ..Body::default()
        };
        let outer = std::mem::replace(&mut self.checker.body, body);
        if let Some(signature) = self.checker.body.signature {
            self.checker.warn_of_vector_abi(None, signature, it.span);
        }
        let outer_state = (
            std::mem::take(&mut self.checker.unevaluated),
            std::mem::take(&mut self.checker.declarators.open_lists),
        );
        let outcome = self.nested(|parser| parser.function_body(id, parameters, start));
        self.checker.finish_labels(id);
        if let Ok(body) = outcome {
            self.checker.finish_function(id, body, start, self.cursor.previous());
        }
        self.checker.body = outer;
        (self.checker.unevaluated, self.checker.declarators.open_lists) = outer_state;
        outcome.map(drop)
    }

    fn function_body(
        &mut self,
        id: FunctionId,
        parameters: &Parameters,
        start: Start,
    ) -> Parsed<StmtId> {
        let first = self.checker.statements.len();
        self.checker.scopes.open();
        for &(name, binding) in &self.checker.declarators.bindings[parameters.bindings.clone()] {
            match binding {
                Binding::Ordinary(decl) => self.checker.scopes.bind(name, decl, false),
                Binding::Tag(ty) => self.checker.scopes.bind_tag(name, ty),
            }
        }
        self.checker
            .pending_sizes
            .extend_from_slice(&self.checker.declarators.sizes[parameters.sizes.clone()]);
        if !parameters.has_prototype {
            self.old_style_declarations();
        }
        self.checker.check_parameters(id);
        if !parameters.has_prototype {
            self.checker.receive_promoted_parameters(id);
        }
        self.checker.emit_sizes(start.sizes);
        let open = self.expect(T::LeftBrace)?;
        self.block_items()?;
        let returns_int = self
            .checker
            .body
            .signature
            .is_some_and(|it| self.checker.unit.types.compatible(it.result, Type::INT));
        if returns_int && self.checker.is_main(self.checker.unit[id].decl) {
            let zero = self.checker.int(0, Type::INT, self.cursor.previous());
            self.checker.emit(StmtKind::Return(Some(zero)), self.cursor.previous());
        }
        self.checker.scopes.close();
        Ok(self.checker.block_since(first, self.since(open)))
    }

    fn old_style_declarations(&mut self) {
        while self.at_specifiers() || self.at_unknown_type_name() {
            let checkpoint = self.checkpoint();
            let outcome = self.old_style_declaration();
            self.recover(checkpoint, outcome);
        }
    }

    fn old_style_declaration(&mut self) -> Parsed<()> {
        let specifiers = self.specifiers(Attributes::default())?;
        while !self.eat(T::Semicolon) {
            let (it, flags) = self.parameter_declarator(&mut { specifiers })?;
            let Some(name) = it.name else { return Err(self.expected("identifier or '('")) };
            match self
                .checker
                .scopes
                .ordinary_here(name)
                .map(|decl| &mut self.checker.unit.decls[decl])
            {
                Some(parameter) if parameter.flags.has(DeclFlags::IMPLICIT) => {
                    (parameter.ty, parameter.span, parameter.flags) = (it.ty, it.span, flags);
                }
                Some(_) => error!(
                    self.checker,
                    it.span,
                    "redefinition of parameter '{}'",
                    self.checker.name(name)
                ),
                None => error!(
                    self.checker,
                    it.span,
                    "declaration for parameter '{}' but no such parameter",
                    self.checker.name(name)
                ),
            }
            if !self.eat(T::Comma) && !self.at(T::Semicolon) {
                return Err(self.expected("',' or ';'"));
            }
        }
        Ok(())
    }
}
