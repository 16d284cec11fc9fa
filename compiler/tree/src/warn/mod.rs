//! Warnings about valid code that is probably wrong. The parser or the checker calls each `warn_of_`
//! method at the construct that it names.
//!
//! Projects build with `-Werror`, so in doubt a warning stays silent: code that gcc passes must
//! pass here.

/// Formats the message only if the warning is wanted.
macro_rules! lint {
    ($lints:expr, $warning:ident, $span:expr, $($message:tt)+) => {{
        match $lints.wants(Warning::$warning) {
            true => $lints.warn(Warning::$warning, $span, format!($($message)+)),
            false => $lints.takes_notes.set(false),
        }
    }};
}

mod call;
mod cast;
mod comparison;
mod condition;
mod conversion;
mod declaration;
mod expression;
mod fallthrough;
mod flow;
mod format;
mod indentation;
mod initializer;
mod jump;
mod parameters;
mod pointer;
mod range;
mod record;
mod sequence;
mod statement;
mod switch;
mod unused;
mod written;

use std::cell::{Cell, RefCell};
use std::ops::{Deref, Range};

use gimlet_base::{Diagnostic, Fix};
pub(crate) use indentation::Guarded;
pub(crate) use initializer::{Braces, Initialized};

use crate::prelude::*;

/// A view of the checker that cannot change it, so no warning flag can change the code.
pub(crate) struct Lints<'c, 'a, 'source> {
    checker: &'c Checker<'a, 'source>,
    found: RefCell<Vec<Diagnostic>>,
    /// Whether the last warning was wanted, so that notes and fixes may follow it.
    takes_notes: Cell<bool>,
}

impl<'a, 'source> Deref for Lints<'_, 'a, 'source> {
    type Target = Checker<'a, 'source>;

    fn deref(&self) -> &Self::Target {
        self.checker
    }
}

impl Checker<'_, '_> {
    /// Looks for warnings that a flag must ask for. Without any such flag it costs one test.
    #[inline(always)]
    pub fn lint(&mut self, look: impl FnOnce(&Lints)) {
        if self.is_thorough() {
            self.lint_always(look);
        }
    }

    /// Lets lints look at the unit so far, and reports what they find.
    #[inline]
    pub fn lint_always<R>(&mut self, look: impl FnOnce(&Lints) -> R) -> R {
        let lints =
            Lints { checker: self, found: RefCell::default(), takes_notes: Cell::default() };
        let result = look(&lints);
        let found = lints.found.into_inner();
        if !found.is_empty() {
            self.report(found);
        }
        result
    }

    #[cold]
    fn report(&mut self, found: Vec<Diagnostic>) {
        found.into_iter().for_each(|it| self.pp.diagnostics.push(it));
    }
}

impl Lints<'_, '_, '_> {
    #[cold]
    fn warn(&self, warning: Warning, span: Span, message: impl Into<String>) {
        self.found.borrow_mut().push(Diagnostic::warning(warning, span, message));
        self.takes_notes.set(true);
    }

    fn amend(&self, change: impl FnOnce(&mut Diagnostic)) {
        self.found.borrow_mut().last_mut().filter(|_| self.takes_notes.get()).map(change);
    }

    /// Adds a note to the last warning.
    fn annotate(&self, span: Span, message: impl Into<String>) {
        self.amend(|last| last.notes.push((span, message.into())));
    }

    /// Adds to the last warning a way to mend it.
    fn offer(&self, fix: Fix) {
        self.amend(|last| last.fixes.push(fix));
    }

    /// A warning's level at `span`: 0 if it is off there.
    fn level(&self, warning: Warning, span: Span) -> u8 {
        self.pp.diagnostics.setting(warning, span).level
    }

    /// Looks over a finished function, which ends at `brace`. Its nodes are those in `exprs` and `stmts`.
    pub fn warn_of_function(
        &self,
        id: FunctionId,
        brace: Span,
        exprs: Range<usize>,
        stmts: Range<usize>,
    ) {
        let function = &self.unit[id];
        if self.pp.sources.is_system(function.span) || self.may_lack_code() {
            return;
        }
        let (exprs, stmts) = (&self.unit.exprs.raw[exprs], &self.unit.stmts.raw[stmts]);
        self.warn_of_parameters(id);
        // The nodes of a nested function are among those of its parent.
        if function.parent.is_none() {
            self.warn_of_unused_locals(id);
            self.warn_of_unread_locals(id, exprs, stmts);
            self.warn_of_trampolines(id);
            if self.wants(Warning::SequencePoint) {
                self.warn_of_unsequenced(stmts);
            }
            if self.wants(Warning::DuplicatedCond) {
                self.warn_of_repeated_conditions(stmts);
            }
        }
        if self.wants(Warning::JumpMissesInit) {
            self.warn_of_missed_initializers(function.body);
        }
        self.warn_of_flow(id, brace, exprs, stmts);
    }
}
