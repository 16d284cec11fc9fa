//! Warnings about `if` and `return`.

use gimlet_base::{Fix, FxHashSet};

use crate::prelude::*;

/// How many earlier conditions of a chain of `else if` each one is compared with.
const REMEMBERED_CONDITIONS: usize = 64;

impl Lints<'_, '_, '_> {
    /// An `if` with its head at `span` has just been read. `bodies` are the spans of its branches.
    pub fn warn_of_if(&self, then: StmtId, bodies: (Span, Option<Span>), span: Span) {
        match bodies {
            (body, None) if self.wants(Warning::DanglingElse) && self.ends_with_else(then) => {
                lint!(
                    self,
                    DanglingElse,
                    span,
                    "suggest explicit braces to avoid ambiguous 'else'"
                );
                self.offer(Fix::new("add braces").surround(body, "{ ", " }"));
            }
            (a, Some(b))
                if self.wants(Warning::DuplicatedBranches)
                    && self.is_same_text(a, b)
                    && self.unit.flattened(then).all(|it| self.unit.children(it).is_empty())
                    && self
                        .unit
                        .flattened(then)
                        .any(|it| !matches!(self.unit[it].kind, StmtKind::Empty)) =>
            {
                lint!(self, DuplicatedBranches, span, "this condition has identical branches");
            }
            _ => {}
        }
    }

    /// Whether a statement is an `if` with an `else`, or a loop around one, without any braces.
    fn ends_with_else(&self, mut stmt: StmtId) -> bool {
        loop {
            let Stmt { kind, span } = self.unit[stmt];
            stmt = match kind {
                StmtKind::If { otherwise, .. } => return otherwise.is_some(),
                StmtKind::While { body, .. } => body,
                // A `for` is in a block with its first clause.
                StmtKind::Block(list)
                    if let [_, .., last] = self.unit[list]
                        && self.pp.sources.text(span).starts_with(b"for")
                        && !self.is_from_macro(span) =>
                {
                    last
                }
                _ => return false,
            }
        }
    }

    /// `statements` are all those of a function, each after those that it holds.
    pub(super) fn warn_of_repeated_conditions(&self, statements: &[Stmt]) {
        let mut seen = FxHashSet::default();
        for head in statements.iter().rev() {
            let (mut link, mut earlier) = (Some(head), Vec::new());
            while let Some(&Stmt { kind: StmtKind::If { condition, otherwise, .. }, .. }) = link
                && seen.insert(condition)
            {
                let mut recent = earlier.iter().rev().take(REMEMBERED_CONDITIONS);
                if self.has_side_effects(condition) {
                    earlier.clear();
                } else if let Some(&twin) = recent.find(|&&it| self.is_same(it, condition)) {
                    lint!(self, DuplicatedCond, self.span(condition), "duplicated 'if' condition");
                    self.annotate(self.span(twin), "previously used here");
                } else if !self.is_literal(condition) {
                    earlier.push(condition);
                }
                link = otherwise.map(|it| &self.unit[it]);
            }
        }
    }

    pub fn warn_of_returned_local(&self, value: ExprId, result: Type) {
        let unit = &self.unit;
        if let ExprKind::AddressOf(place) | ExprKind::Decay(place) =
            unit[unit.without_conversions(value)].kind
            && let Some(local) = unit.enclosing_local(place)
            && self.body.function.is_some_and(|id| local.index() >= unit[id].decls.start)
            && [result, unit[value].ty].iter().all(|&ty| self.class_of(ty) == Class::Pointer)
        {
            lint!(
                self,
                ReturnLocalAddr,
                self.span(value),
                "function returns address of local variable"
            );
        }
    }
}
