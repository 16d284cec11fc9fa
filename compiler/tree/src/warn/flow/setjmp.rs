//! A variable that `longjmp` may give an older value back, as it is kept in a register:
//!
//! ```c
//! int stage = 0;
//! if (setjmp (env)) return stage;
//! stage = 1;
//! work ();
//! ```

use gimlet_base::FxHashMap;

use crate::prelude::*;

impl Lints<'_, '_, '_> {
    pub(super) fn warn_of_clobbering(&self, exprs: &[Expr], stmts: &[Stmt]) {
        // Whether gcc warns is up to its register allocator, so `-Wextra` alone must let this pass.
        let is_due = self.wants(Warning::Clobbered) && self.is_named(Warning::Clobbered);
        let Some((head, handler)) =
            stmts.iter().filter(|_| is_due).find_map(|it| self.handler_of(it))
        else {
            return;
        };
        let is_in_handler = |span: Span| (handler.start..handler.end).contains(&span.start);
        let is_later = |span: Span| span.start >= head.end && !is_in_handler(span);
        let calls =
            exprs.iter().filter(|it| matches!(it.kind, ExprKind::Call(..)) && is_later(it.span));
        let last_call = calls.map(|it| it.span.start).max().unwrap_or(0);
        // For each variable: whether it is changed before a call, and whether the handler sets it.
        let mut changed = FxHashMap::<DeclId, (bool, bool)>::default();
        for expr in exprs {
            if let ExprKind::Assign(target, _) | ExprKind::Modify { target, .. } = expr.kind
                && let ExprKind::Local(decl) = self.unit[target].kind
            {
                let it = changed.entry(decl).or_default();
                *it = (
                    it.0 || is_later(expr.span) && expr.span.end <= last_call,
                    it.1 || is_in_handler(expr.span),
                );
            }
        }
        for expr in exprs.iter().filter(|it| is_in_handler(it.span)) {
            if let ExprKind::Local(decl) = expr.kind
                && changed.remove(&decl) == Some((true, false))
                && let Decl { kind: DeclKind::Local(local), ty, span, flags, .. } = self.unit[decl]
                && (local.is_parameter || flags.has(DeclFlags::DEFINED))
                && !local.address_taken
                && !local.is_captured
                && !ty.is_volatile()
                && self.class_of(ty).is_scalar()
            {
                let (what, name) = (
                    if local.is_parameter { "argument" } else { "variable" },
                    self.decl_name(decl),
                );
                lint!(
                    self,
                    Clobbered,
                    span,
                    "{what} '{name}' might be clobbered by 'longjmp' or 'vfork'"
                );
            }
        }
    }

    /// If the statement tests the result of `setjmp`: its head, and the branch that `longjmp` leads to.
    fn handler_of(&self, stmt: &Stmt) -> Option<(Span, Span)> {
        let StmtKind::If { condition, then, otherwise } = stmt.kind else { return None };
        let ExprKind::Compare(op, call, zero) = self.unit[condition].kind else { return None };
        let ExprKind::Call(callee, _) = self.unit[call].kind else { return None };
        let is_setjmp =
            self.library_name(callee)?.ends_with("setjmp") && self.unit.int_value(zero) == Some(0);
        let handler = if op == CompareOp::NotEqual {
            Some(then)
        } else {
            otherwise.filter(|_| op == CompareOp::Equal)
        };
        handler.filter(|_| is_setjmp).map(|it| (stmt.span, self.unit[it].span))
    }
}
