//! Declarations and values that nothing uses.

use gimlet_base::FxHashSet;
use gimlet_base::symbol::Linkage;

use crate::prelude::*;
use crate::syntax::attribute::Marks;

impl Decl {
    pub(super) fn is_unused(&self) -> bool {
        self.name.is_some() && !self.flags.has(DeclFlags::USED | DeclFlags::MAYBE_UNUSED)
    }
}

impl Lints<'_, '_, '_> {
    pub(super) fn warn_of_unused_locals(&self, id: FunctionId) {
        if !self.wants(Warning::UnusedVariable) && !self.wants(Warning::UnusedLocalTypedefs) {
            return;
        }
        // An old-style parameter of a narrow type is a variable that precedes the body.
        let body = self.unit[self.unit[id].body].span;
        for decl in self.unit[id].decls.clone().map(DeclId::new) {
            let it = self.unit[decl];
            if !it.is_unused() || it.span.start < body.start {
                continue;
            }
            let name = self.decl_name(decl);
            match it.kind {
                DeclKind::Local(Local { is_parameter: true, .. }) => {}
                DeclKind::Static(id) if self.symbols[id].linkage != Linkage::Internal => {}
                DeclKind::Local(_) | DeclKind::Static(_) => {
                    lint!(self, UnusedVariable, it.span, "unused variable '{name}'");
                }
                DeclKind::Typedef => {
                    lint!(
                        self,
                        UnusedLocalTypedefs,
                        it.span,
                        "typedef '{name}' locally defined but not used"
                    );
                }
                DeclKind::Function(_) | DeclKind::Enumerator(_) => {}
            }
        }
    }

    /// Finds the locals that are named only by statements that assign to them.
    pub(super) fn warn_of_unread_locals(&self, id: FunctionId, exprs: &[Expr], stmts: &[Stmt]) {
        if !self.wants(Warning::UnusedButSetVariable) && !self.wants(Warning::UnusedButSetParameter)
        {
            return;
        }
        let (unit, decls) = (&self.unit, self.unit[id].decls.clone());
        let slot = |decl: DeclId| decl.index().wrapping_sub(decls.start);
        let (mut mentions, mut stores) = (vec![0u32; decls.len()], vec![0u32; decls.len()]);
        let mut results = FxHashSet::default();
        for expr in exprs {
            if let ExprKind::Statements(_, Some(result)) = expr.kind {
                results.insert(result);
            }
            if let ExprKind::Local(decl) = expr.kind
                && let Some(count) = mentions.get_mut(slot(decl))
            {
                *count += 1;
            }
        }
        for stmt in stmts {
            if let StmtKind::Expr(expr) = stmt.kind
                && !results.contains(&expr)
                && let ExprKind::Assign(target, _) = unit[expr].kind
                && let Some(count) =
                    unit.enclosing_local(target).and_then(|it| stores.get_mut(slot(it)))
            {
                *count += 1;
            }
        }
        for (index, (mentions, stores)) in decls.zip(mentions.into_iter().zip(stores)) {
            let Decl { name, span, kind, flags, .. } = self.unit[DeclId::new(index)];
            if let (Some(name), DeclKind::Local(Local { is_parameter, .. })) = (name, kind)
                && stores > 0
                && stores == mentions
                && !flags.has(DeclFlags::MAYBE_UNUSED)
            {
                let name = self.name(name);
                match is_parameter {
                    true => lint!(
                        self,
                        UnusedButSetParameter,
                        span,
                        "parameter '{name}' set but not used"
                    ),
                    false => lint!(
                        self,
                        UnusedButSetVariable,
                        span,
                        "variable '{name}' set but not used"
                    ),
                }
            }
        }
    }

    /// `decl` is a function or variable with internal linkage, and the unit has ended.
    pub fn warn_of_unused_static(&self, decl: DeclId, id: SymbolId) {
        let (it, symbol, name) = (self.unit[decl], &self.symbols[id], self.decl_name(decl));
        let is_function = matches!(it.kind, DeclKind::Function(_));
        let is_excused =
            it.flags.has(DeclFlags::INLINE | DeclFlags::CONSTEXPR) || it.ty.is_volatile();
        if !it.is_unused() || symbol.is_entry_point() || is_excused {
            return;
        }
        let sources = &self.pp.sources;
        let in_header = || {
            sources
                .file_at(it.span.start)
                .is_some_and(|file| !sources.files[file].included_at.is_none())
        };
        let (warning, fault) = match is_function {
            true if symbol.is_defined() => (Warning::UnusedFunction, "defined but not used"),
            true => (Warning::UnusedFunction, "declared 'static' but never defined"),
            false if !it.ty.is_const() => (Warning::UnusedVariable, "defined but not used"),
            false if in_header() && self.level(Warning::UnusedConstVariable, it.span) < 2 => return,
            false => (Warning::UnusedConstVariable, "defined but not used"),
        };
        if self.wants(warning) {
            let message = format!("'{name}' {fault}");
            self.warn(warning, it.span, message);
        }
    }

    /// `expr` is a statement, or the left operand of a comma.
    pub fn warn_of_discarded(&self, expr: ExprId) {
        use ExprKind::*;
        let Expr { kind, ty, span, flags } = self.unit[expr];
        match kind {
            Assign(..)
            | Modify { .. }
            | Builtin(..)
            | Statements(..)
            | Conditional(..)
            | And(..)
            | Or(..) => {}
            _ if flags.has(ExprFlags::DELIBERATE) || self.unevaluated > 0 => {}
            _ if matches!(self.class_of(ty), Class::Void | Class::Error) => {}
            Comma(_, last) => self.warn_of_discarded(last),
            Call(callee, _) => {
                if let Some(decl) = self.unit.named(callee)
                    && self.remarks_on(decl).marks.has(Marks::MUST_USE)
                {
                    let name = self.decl_name(decl);
                    lint!(
                        self,
                        UnusedResult,
                        span,
                        "ignoring return value of '{name}' declared with attribute 'warn_unused_result'"
                    );
                }
            }
            _ if !self.wants(Warning::UnusedValue) || ty.is_volatile() || ty.is_atomic() => {}
            _ if self.pp.diagnostics.is_expansion(span) || self.is_in_macro() => {}
            Convert(operand) if self.has_side_effects(operand) => {}
            _ if self.pp.sources.text(self.adjacent_tokens[1]) == b";"
                && !self.has_side_effects(expr) =>
            {
                lint!(self, UnusedValue, span, "statement with no effect");
            }
            _ => lint!(self, UnusedValue, span, "value computed is not used"),
        }
    }
}
