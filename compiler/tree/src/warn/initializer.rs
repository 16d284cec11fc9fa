//! Initializers that leave out braces or members, or that give a value twice.

use std::collections::BTreeMap;
use std::ops::Range;

use gimlet_base::Fix;

use crate::check::hints::{Promise, Subject};
use crate::check::initializer::Step;
use crate::prelude::*;

/// What has been seen between one pair of braces.
#[derive(Default)]
pub(crate) struct Braces {
    pub count: usize,
    /// For an array, the number of elements that they ask for.
    pub length: u64,
    /// Some element is not the constant 0.
    pub has_value: bool,
    pub has_designator: bool,
    /// The braces that were left out so far, each with its place.
    missing: Vec<(u32, &'static str)>,
    /// How many of those are open.
    open: usize,
    /// Where the last element ended.
    end: u32,
}

impl Braces {
    /// The element at `span` is `depth` levels further in than braces led. The last element was in
    /// the first `kept` of those too.
    pub fn note_element(&mut self, span: Span, kept: usize, depth: usize) {
        self.close(kept);
        self.missing.extend((kept..depth).map(|_| (span.start, "{")));
        (self.open, self.end) = (depth, span.end);
    }

    fn close(&mut self, kept: usize) {
        self.missing
            .extend((kept..self.open).filter(|_| !self.has_designator).map(|_| (self.end, "}")));
        self.open = self.open.min(kept);
    }

    /// `{ 0 }` is the way to clear an object of any type.
    pub fn is_zero(&self) -> bool {
        self.count <= 1 && !self.has_value
    }
}

/// The bits of an object that have been given a value: the end of each run, by its start.
#[derive(Default)]
pub(crate) struct Initialized(BTreeMap<u128, u128>);

impl Initialized {
    /// Forgets the values in `bits`. Gives whether there were any.
    pub fn remove(&mut self, bits: Range<u128>) -> bool {
        let mut found = false;
        while let Some((&start, &end)) =
            self.0.range(..bits.end).next_back().filter(|it| *it.1 > bits.start && !bits.is_empty())
        {
            self.0.remove(&start);
            self.0.extend(
                [(start, bits.start), (bits.end, end)].into_iter().filter(|it| it.0 < it.1),
            );
            found = true;
        }
        found
    }

    pub fn insert(&mut self, bits: Range<u128>) {
        self.remove(bits.clone());
        match self.0.range_mut(..bits.start).next_back() {
            _ if bits.is_empty() => {}
            Some((_, end)) if *end == bits.start => *end = bits.end,
            _ => drop(self.0.insert(bits.start, bits.end)),
        }
    }
}

impl Lints<'_, '_, '_> {
    /// The braces at `span` have been read, and have left the path as it is. Gives whether it warned
    /// of missing braces, which it does only if it `may`.
    pub fn warn_of_braces(&self, mut braces: Braces, path: &[Step], span: Span, may: bool) -> bool {
        if braces.is_zero() {
            return false;
        }
        let types = &self.unit.types;
        for (index, step) in path.iter().enumerate().rev().filter(|_| !braces.has_designator) {
            // Each step but the last is still in the member that it points to.
            let mut rest = (step.next + u64::from(index + 1 < path.len())..step.end)
                .map(|it| types[FieldId::new(it as usize)]);
            if types.record(step.object.ty).is_some_and(|it| !it.is_union)
                && let Some(field) = rest.find(|it| it.name.is_some() || it.bits.is_none())
                && types.fixed_size(field.ty) > Some(0)
            {
                let (name, ty) =
                    (self.name_or_anonymous(field.name), self.quote(step.object.ty.bare()));
                lint!(
                    self,
                    MissingFieldInitializers,
                    span,
                    "missing initializer for field '{name}' of {ty}"
                );
                self.annotate(field.span, format!("'{name}' declared here"));
            }
        }
        braces.close(0);
        if !may || braces.missing.is_empty() {
            return false;
        }
        lint!(self, MissingBraces, span, "missing braces around initializer");
        if !braces.has_designator {
            self.offer(
                braces
                    .missing
                    .iter()
                    .fold(Fix::new("add the braces"), |fix, it| fix.insert(it.0, it.1)),
            );
        }
        true
    }

    /// A member of an object of type `ty` gets the value at `span` by its position.
    pub fn warn_of_position(&self, ty: Type, span: Span) {
        if let TypeKind::Record(id) = self.unit.types.kind(ty)
            && self.hints.has(Subject::Record(id), Promise::DesignatedInit)
        {
            lint!(
                self,
                DesignatedInit,
                span,
                "positional initialization of field in 'struct' declared with 'designated_init' attribute"
            );
        }
    }
}
