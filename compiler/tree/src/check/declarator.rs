//! The types that declarators derive, and the parameters that they declare.

use std::ops::Range;

use super::hints::Bound;
use super::specifiers::{Specifiers, Storage};
use crate::prelude::*;
use crate::scope::Binding;

/// What a declarator is part of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum DeclaratorContext {
    Declaration,
    Member,
    Parameter,
    TypeName,
}

pub(crate) enum Derivation {
    Pointer(Qualifiers),
    Array(Brackets),
    Function(Parameters),
    /// `ms_abi`, which changes how calls are made, and so must stay with the very function that it is on.
    MicrosoftCalls,
}

#[derive(Clone, Copy)]
pub(crate) struct Brackets {
    pub length: Option<ExprId>,
    /// `[*]`
    pub is_star: bool,
    pub is_static: bool,
    pub qualifiers: Qualifiers,
}

/// A parameter list, as ranges in [`Declarators`].
#[derive(Clone)]
pub(crate) struct Parameters {
    pub decls: Range<usize>,
    pub bindings: Range<usize>,
    pub sizes: Range<usize>,
    pub is_variadic: bool,
    /// False for an empty list and for a list of bare names.
    pub has_prototype: bool,
    pub has_star: bool,
}

/// What the declarators of one external declaration leave for a function definition to take up.
#[derive(Default)]
pub(crate) struct Declarators {
    pub derivations: Vec<Derivation>,
    pub parameters: Vec<DeclId>,
    /// Everything that a parameter list declared: it is in scope again in the function's body.
    pub bindings: Vec<(Name, Binding)>,
    /// The size computations of a parameter list.
    pub sizes: Vec<ExprId>,
    /// How many parameter lists are open.
    pub open_lists: u32,
    pub has_star: bool,
}

impl Declarators {
    pub fn clear(&mut self) {
        self.derivations.clear();
        self.parameters.clear();
        self.bindings.clear();
        self.sizes.clear();
    }
}

pub(crate) struct Declarator {
    pub context: DeclaratorContext,
    pub name: Option<Name>,
    /// Of the name, or of where it would be.
    pub span: Span,
    pub ty: Type,
    /// Set if the name is directly declared as a function.
    pub parameters: Option<Parameters>,
    /// For a parameter written as an array: the qualifiers in its brackets.
    pub pointer_qualifiers: Qualifiers,
    /// And what else stands in them.
    pub bound: Option<Bound>,
    /// An `ms_abi` waits for the next function.
    pub is_microsoft: bool,
}

impl Checker<'_, '_> {
    pub fn derive(&mut self, it: &mut Declarator, derivation: Derivation, is_parameter: bool) {
        let parameters = it.parameters.take();
        it.ty = match derivation {
            Derivation::MicrosoftCalls => {
                (it.parameters, it.is_microsoft) = (parameters, true);
                it.ty
            }
            Derivation::Pointer(Qualifiers::NONE) => self.unit.types.pointer_to(it.ty),
            Derivation::Pointer(qualifiers) => {
                let pointer = self.unit.types.pointer_to(it.ty);
                self.qualify(pointer, qualifiers, it.span)
            }
            Derivation::Array(brackets) => {
                if is_parameter {
                    it.pointer_qualifiers = brackets.qualifiers;
                } else if brackets.is_static || !brackets.qualifiers.is_empty() {
                    error!(
                        self,
                        it.span, "static or type qualifiers in non-parameter array declarator"
                    );
                }
                let ty = self.array_type(it, brackets);
                if is_parameter && let TypeKind::Array { length, .. } = self.unit.types.kind(ty) {
                    it.bound = Some(Bound { ty, length, is_static: brackets.is_static });
                }
                ty
            }
            Derivation::Function(parameters) => {
                let ty = self.function_type(it, &parameters);
                it.parameters = Some(parameters);
                ty
            }
        };
        if it.is_microsoft && self.unit.types.signature(it.ty).is_some() {
            let added = CallAttributes { is_microsoft: true, ..CallAttributes::default() };
            (it.ty, it.is_microsoft) = (self.unit.types.with_call_attributes(it.ty, added), false);
        }
    }

    fn function_type(&mut self, it: &Declarator, parameters: &Parameters) -> Type {
        if !it.ty.qualifiers().without(Qualifiers::ATOMIC).is_empty() {
            warning!(
                self,
                IgnoredQualifiers,
                it.span,
                "type qualifiers ignored on function return type"
            );
        }
        let result = match self.class_of(it.ty) {
            class @ (Class::Array | Class::Function) => {
                let what = if class == Class::Array { "an array" } else { "a function" };
                let name = it.name.map_or("type name", |name| self.name(name));
                error!(self, it.span, "'{name}' declared as function returning {what}");
                Type::ERROR
            }
            _ => self.unit.types.unqualified(it.ty),
        };
        let mut types = SmallVec::<[Type; 12]>::new();
        for &decl in self.declarators.parameters[parameters.decls.clone()]
            .iter()
            .filter(|_| parameters.has_prototype)
        {
            types.push(self.unit.types.unqualified(self.unit.decls[decl].ty));
        }
        self.unit.types.function(result, &types, parameters.is_variadic, parameters.has_prototype)
    }

    /// GNU C's `f(int n; int a[n], int n)`: those before the `;` only announce parameters that come later.
    pub fn forget_forward_parameters(&mut self, decls: &mut SmallVec<[DeclId; 12]>) {
        for decl in decls.drain(..) {
            self.unit.decls[decl].flags |= DeclFlags::TENTATIVE;
        }
    }

    pub fn check_void_parameters(&mut self, decls: &mut SmallVec<[DeclId; 12]>, is_variadic: bool) {
        let is_bare_void = |it: &Decl| it.name.is_none() && self.unit.types.is_void(it.ty);
        let Some(void) = decls.iter().map(|&decl| self.unit[decl]).find(is_bare_void) else {
            return;
        };
        if decls.len() > 1 || is_variadic {
            error!(self, void.span, "'void' must be the only parameter");
        } else if !void.ty.qualifiers().is_empty() || void.flags.has(DeclFlags::REGISTER) {
            error!(self, void.span, "'void' as only parameter may not be qualified");
        }
        decls.clear();
    }

    pub fn check_parameter_specifiers(&mut self, specifiers: &Specifiers, it: &Declarator) {
        let has_storage = !matches!(specifiers.storage, Storage::None | Storage::Register);
        let what = if has_storage || specifiers.is_thread_local || specifiers.is_constexpr {
            "storage class"
        } else if specifiers.align != 0 {
            "alignment"
        } else if specifiers.infers_type {
            "'__auto_type'"
        } else {
            return self.check_implicit_int(specifiers, it);
        };
        match it.name {
            Some(name) => {
                error!(self, it.span, "{what} specified for parameter '{}'", self.name(name))
            }
            None => error!(self, specifiers.span, "{what} specified for unnamed parameter"),
        }
    }

    pub fn check_implicit_int(&mut self, specifiers: &Specifiers, it: &Declarator) {
        match it.name {
            _ if specifiers.has_type => {}
            Some(name) => pedwarn!(
                self,
                ImplicitInt,
                it.span,
                "type defaults to 'int' in declaration of '{}'",
                self.name(name)
            ),
            None => {
                pedwarn!(self, ImplicitInt, specifiers.span, "type defaults to 'int' in type name")
            }
        }
    }

    pub fn declare_parameter(&mut self, name: Option<Name>, span: Span, ty: Type) -> DeclId {
        let earlier = name.and_then(|name| self.scopes.ordinary_here(name));
        if let Some(earlier) = earlier {
            if self.unit[earlier].flags.has(DeclFlags::TENTATIVE) {
                self.unit.decls[earlier].flags.remove(DeclFlags::TENTATIVE);
                return earlier;
            }
            error!(self, span, "redefinition of parameter '{}'", self.decl_name(earlier));
            self.note_previous(earlier);
        }
        let decl = self.new_decl(
            name,
            span,
            ty,
            DeclKind::Local(Local { is_parameter: true, ..Local::default() }),
        );
        if let Some(name) = name {
            self.scopes.bind(name, decl, false);
        }
        decl
    }
}
