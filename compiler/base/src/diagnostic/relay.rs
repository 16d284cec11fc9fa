//! Carries what a preprocessor reports over to the diagnostics of a parser on another thread.

use super::{Diagnostic, Diagnostics, Expansion, WarningFlag};
use crate::Span;

/// One call of a method of [`Diagnostics`].
#[derive(Clone)]
pub enum Report {
    Push(Box<Diagnostic>),
    Note(Span, Box<str>),
    Expansion(Expansion),
    Resume { offset: u32, is_system: bool },
    PushSettings,
    PopSettings { offset: u32 },
    ChangeSettings { offset: u32, flag: Box<WarningFlag> },
}

impl Diagnostics {
    /// From now on, each call is kept as a report too.
    pub fn keep_reports(&mut self) {
        self.keeps_reports = true;
    }

    /// Those since the last time, if there are any.
    #[inline]
    pub fn take_reports(&mut self) -> Option<impl Iterator<Item = Report>> {
        (!self.reports.is_empty()).then(|| self.reports.drain(..))
    }

    pub fn replay(&mut self, report: Report) {
        match report {
            Report::Push(diagnostic) => self.push(*diagnostic),
            Report::Note(span, message) => self.note(span, message),
            Report::Expansion(expansion) => self.record_expansion(expansion),
            Report::Resume { offset, is_system } => self.resume_at(offset, is_system),
            Report::PushSettings => self.push_settings(),
            Report::PopSettings { offset } => self.pop_settings(offset),
            Report::ChangeSettings { offset, flag } => self.change_settings(offset, &flag),
        }
    }

    #[inline]
    pub(super) fn report(&mut self, report: impl FnOnce() -> Report) {
        if self.keeps_reports {
            self.reports.push(report());
        }
    }
}
