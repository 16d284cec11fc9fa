//! Where macros were used. Each token of a macro's body has the span of the whole use, and the
//! tokens of its arguments keep their own.

use std::collections::BTreeMap;

use crate::{FxHashMap, Span};

/// One use of a macro.
#[derive(Clone, Copy)]
pub struct Expansion {
    pub span: Span,
    /// The macro's name in its definition.
    pub definition: Span,
    pub is_system: bool,
}

/// The uses are indexed only when a diagnostic needs them.
#[derive(Clone, Default)]
pub(super) struct Expansions {
    recent: Vec<Expansion>,
    by_span: FxHashMap<Span, Expansion>,
    /// The end of each use that is in no other's arguments, by its start.
    outermost: BTreeMap<u32, u32>,
}

impl Expansions {
    /// Whether that is news. The macros within a macro's body all have one span.
    #[inline]
    pub fn record(&mut self, expansion: Expansion) -> bool {
        match self.recent.last_mut() {
            Some(last) if last.span == expansion.span => {
                expansion.is_system && !std::mem::replace(&mut last.is_system, true)
            }
            _ => {
                self.recent.push(expansion);
                true
            }
        }
    }

    /// The use that is exactly `span`.
    pub fn at(&mut self, span: Span) -> Option<Expansion> {
        self.index();
        self.by_span.get(&span).copied()
    }

    /// The outermost use that holds the byte at `offset`.
    pub fn around(&mut self, offset: u32) -> Option<Span> {
        self.index();
        self.find_around(offset)
    }

    fn find_around(&self, offset: u32) -> Option<Span> {
        let (&start, &end) = self.outermost.range(..=offset).next_back()?;
        (offset < end).then_some(Span { start, end })
    }

    fn index(&mut self) {
        for expansion in std::mem::take(&mut self.recent) {
            let Span { start, end } = expansion.span;
            self.by_span.entry(expansion.span).or_insert(expansion);
            if self.find_around(start).is_none_or(|outer| outer.start == start && outer.end < end) {
                self.outermost.extract_if(start..end.max(start), |_, _| true).for_each(drop);
                self.outermost.insert(start, end);
            }
        }
    }
}
