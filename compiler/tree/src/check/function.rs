//! A function definition: its parameters, and what it needs of the functions around it.

use super::declaration::Declared;
use super::declarator::Parameters;
use super::jump::{Jumps, OpenSwitch};
use crate::prelude::*;

/// What the checker knows of the function that it is in.
#[derive(Default)]
pub(crate) struct Body {
    /// `None` at file scope.
    pub function: Option<FunctionId>,
    pub signature: Option<Signature>,
    pub in_loop: bool,
    /// In a loop or a switch.
    pub can_break: bool,
    pub switch: Option<OpenSwitch>,
    /// The innermost guard in scope.
    pub guard: Option<DeclId>,
    pub jumps: Jumps,
    pub calls_setjmp: bool,
    /// Some call of the library is wrong on its face, if it can be reached.
    pub has_suspect_call: bool,
    /// The scope depth of the innermost statement expression, whose last statement has a use.
    pub value_scope: Option<u32>,
}

/// How long the checker's lists were at the start of a declarator.
#[derive(Clone, Copy)]
pub(crate) struct Start {
    pub sizes: usize,
    size_locals: usize,
    pub decls: usize,
    exprs: usize,
    stmts: usize,
    references: usize,
}

impl Checker<'_, '_> {
    pub fn start(&self) -> Start {
        Start {
            sizes: self.pending_sizes.len(),
            size_locals: self.size_locals.len(),
            decls: self.unit.decls.len(),
            exprs: self.unit.exprs.len(),
            stmts: self.unit.stmts.len(),
            references: self.references.len(),
        }
    }

    pub fn check_definition(
        &mut self,
        it: &Declared,
        parameters: &Parameters,
        decl: DeclId,
        was_declared: bool,
    ) {
        let result =
            self.unit.types.signature(it.ty).map_or(Type::ERROR, |signature| signature.result);
        if self.unit.types.size(result).is_none() {
            error!(self, it.span, "return type is an incomplete type");
        }
        if parameters.has_star {
            error!(self, it.span, "'[*]' not allowed in other than function prototype scope");
        }
        if !it.specifiers.has_type {
            pedwarn!(self, ImplicitInt, it.span, "return type defaults to 'int'");
        }
        if it.is_old_style {
            self.lint(|lints| lints.warn_of_old_style(decl, it.span));
        }
        self.lint(|lints| lints.warn_of_missing_declaration(decl, was_declared));
        self.lint(|lints| lints.warn_of_definition(decl));
        if self.is_main(decl) && !self.unit.types.compatible(result, Type::INT) {
            pedwarn!(self, Main, it.span, "return type of 'main' is not 'int'");
        }
    }

    pub fn is_main(&self, decl: DeclId) -> bool {
        self.decl_name(decl) == "main"
            && !self.pp.options.freestanding
            && !self.unit[decl].flags.has(DeclFlags::NESTED)
    }

    pub fn check_parameters(&mut self, id: FunctionId) {
        for index in 0..self.unit[id].parameters.len() {
            let decl = self.unit[id].parameters[index];
            let Decl { name, span, ty, flags, .. } = self.unit[decl];
            if !self.unit.types.is_complete(ty) {
                error!(
                    self,
                    span,
                    "parameter {} ('{}') has incomplete type",
                    index + 1,
                    self.decl_name(decl)
                );
                self.unit.decls[decl].ty = Type::ERROR;
            } else if flags.has(DeclFlags::IMPLICIT) && self.standard() == Standard::C89 {
                warning!(
                    self,
                    MissingParameterType,
                    span,
                    "type of '{}' defaults to 'int'",
                    self.decl_name(decl)
                );
            } else if flags.has(DeclFlags::IMPLICIT) {
                pedwarn!(
                    self,
                    ImplicitInt,
                    span,
                    "type of '{}' defaults to 'int'",
                    self.decl_name(decl)
                );
            } else if name.is_none() {
                self.pedantic_before(Standard::C23, span, "ISO C does not support omitting parameter names in function definitions before C2X");
            }
        }
    }

    /// Callers of an old-style definition pass promoted arguments, unless a prototype says otherwise.
    pub fn receive_promoted_parameters(&mut self, id: FunctionId) {
        let Decl { ty, span, .. } = self.unit[self.unit[id].decl];
        let count = self.unit[id].parameters.len();
        let mut prototype =
            self.unit.types.signature(ty).filter(|it| it.has_prototype).map(|it| it.parameters);
        if prototype.take_if(|types| types.len() != count).is_some() {
            error!(self, span, "number of arguments doesn't match prototype");
        }
        for index in 0..count {
            let decl = self.unit[id].parameters[index];
            let (types, Decl { ty: declared, span, .. }) = (&self.unit.types, self.unit[decl]);
            let promoted = types.promoted_argument(declared);
            let passed = prototype.map_or(promoted, |list| types[list][index]);
            if types.compatible_unqualified(passed, declared) {
                continue;
            } else if !types.compatible_unqualified(passed, promoted) {
                error!(self, span, "argument '{}' doesn't match prototype", self.decl_name(decl));
                continue;
            }
            let named = std::mem::replace(
                &mut self.unit.decls[decl].kind,
                DeclKind::Local(Local::default()),
            );
            let hidden = self.new_decl(None, span, passed, named);
            self.unit.functions[id].parameters[index] = hidden;
            let value = self.local(hidden, span);
            let value = self.convert(value, declared);
            self.emit(StmtKind::Declare(decl, Init::Value(value)), span);
        }
    }

    pub fn finish_function(&mut self, id: FunctionId, body: StmtId, start: Start, brace: Span) {
        let needs_static_chain =
            self.unit[id].parent.is_some() && self.capture_outer_frames(id, start);
        let function = &mut self.unit.functions[id];
        function.body = body;
        function.span = join(function.span, brace);
        function.needs_static_chain = needs_static_chain;
        function.calls_setjmp = self.body.calls_setjmp;
        function.decls.end = self.unit.decls.len();
        function.labels.end = self.unit.labels.len();
        function.references = self.unit.references.add(&self.references[start.references..]);
        self.references.truncate(start.references);
        let (exprs, stmts) =
            (start.exprs..self.unit.exprs.len(), start.stmts..self.unit.stmts.len());
        if self.is_thorough() || self.body.has_suspect_call {
            self.lint_always(|lints| lints.warn_of_function(id, brace, exprs, stmts));
        }
    }

    /// Marks the outer locals that a nested function uses, and gives whether it needs any outer frame.
    fn capture_outer_frames(&mut self, id: FunctionId, start: Start) -> bool {
        let unit = &self.unit;
        let is_outer = |decl: DeclId| decl.index() < start.decls;
        // Any type may bring an outer size with it, without naming it.
        let mut captured = self.size_locals[..start.size_locals].to_vec();
        let mut needs_frame = false;
        for expr in &unit.exprs.raw[start.exprs..] {
            match expr.kind {
                ExprKind::Local(decl) if is_outer(decl) => captured.push(decl),
                ExprKind::Global(_, Some(decl)) if decl != unit[id].decl && is_outer(decl) => {
                    let is_free = |it: &Function| {
                        it.decl == decl && !it.decls.is_empty() && !it.needs_static_chain
                    };
                    needs_frame = needs_frame
                        || unit[decl].flags.has(DeclFlags::NESTED)
                            && !unit.functions.iter().rev().any(is_free);
                }
                _ => {}
            }
        }
        let leaves =
            |stmt: &Stmt| matches!(stmt.kind, StmtKind::Goto(label) if unit[label].function < id);
        needs_frame |= !captured.is_empty() || unit.stmts.raw[start.stmts..].iter().any(leaves);
        for decl in captured {
            if let DeclKind::Local(local) = &mut self.unit.decls[decl].kind {
                local.is_captured = true;
            }
        }
        needs_frame
    }

    /// It is given by default, and belongs to `-Wreturn-type` once a flag has named that.
    pub fn warn_of_mismatched_return(&mut self, span: Span, message: &str) {
        let mut flags = self.pp.options.warnings.flags.iter();
        let is_named = flags.any(|it| matches!(it.warning, Warning::All | Warning::ReturnType));
        let warning = if is_named { Warning::ReturnType } else { Warning::Always };
        self.pp.diagnostics.pedwarn(warning, span, message);
    }
}
