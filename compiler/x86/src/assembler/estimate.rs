//! Distances between labels that are needed before they are known.
//!
//! ```text
//! 1: nop
//! 2: .skip (4f - 3f) - (2b - 1b), 0x90
//! ```
//!
//! A label may come later, or lie beyond a jump whose length is still open. So the text is assembled with 0 for each
//! such distance, and then again with what that layout made of them, until a layout bears out what was assumed.

use gimlet_base::{Diagnostic, Span};

use super::Result;
use crate::Anchor;

/// Linux's alternatives take two or three.
const MAX_ATTEMPTS: usize = 16;

pub(super) struct Estimates {
    /// What the last layout made of the questions, in their order.
    answers: Vec<i64>,
    /// The end and the start of each distance.
    questions: Vec<[Anchor; 2]>,
    /// A fault that counts only if the estimates are right.
    pub fault: Option<String>,
}

/// What one reading of a text comes to.
pub(super) enum Attempt<T> {
    Settled(T),
    /// With better answers, and the text to blame if there is no end of those.
    Again(Vec<i64>, Span),
}

impl<T> Attempt<T> {
    pub fn map<U>(self, convert: impl FnOnce(T) -> U) -> Attempt<U> {
        match self {
            Attempt::Settled(result) => Attempt::Settled(convert(result)),
            Attempt::Again(answers, span) => Attempt::Again(answers, span),
        }
    }
}

pub(super) fn settle<T>(
    mut attempt: impl FnMut(Vec<i64>) -> Result<Attempt<T>, Diagnostic>,
) -> Result<T, Diagnostic> {
    let (mut answers, mut span) = (Vec::new(), Span::NONE);
    for _ in 0..MAX_ATTEMPTS {
        match attempt(answers)? {
            Attempt::Settled(result) => return Ok(result),
            Attempt::Again(better, at) => (answers, span) = (better, at),
        }
    }
    Err(Diagnostic::error(span, "the size of this 'asm' depends on itself"))
}

impl Estimates {
    pub fn new(answers: Vec<i64>) -> Estimates {
        Estimates { answers, questions: Vec::new(), fault: None }
    }

    pub fn distance(&mut self, end: Anchor, start: Anchor) -> i64 {
        self.questions.push([end, start]);
        self.answers.get(self.questions.len() - 1).copied().unwrap_or(0)
    }

    /// The true distances, unless they are those that were assumed.
    pub fn corrections(
        mut self,
        measure: impl Fn([Anchor; 2]) -> Option<i64>,
    ) -> Result<Option<Vec<i64>>> {
        let truths: Option<Vec<i64>> = self.questions.iter().map(|&it| measure(it)).collect();
        let truths = truths.ok_or("the distance between two labels in 'asm' is not a constant")?;
        self.answers.resize(truths.len(), 0);
        match truths == self.answers {
            true => self.fault.map_or(Ok(None), Err),
            false => Ok(Some(truths)),
        }
    }
}
