//! Values that outlive the compilation that made them.

use gimlet_base::{DeclId, FxHashMap, Name, Span, SymbolId};
use gimlet_gimple::{FieldId, Link, Linked};

use super::anchors::Anchors;
use super::digest::Digest;

/// A value whose links count from their anchors, and so stay the same when other code is edited.
#[derive(Hash)]
pub struct Portable<T> {
    value: T,
    keys: Vec<Digest>,
    /// For each link in turn, which of `keys` is its anchor's.
    anchors: Vec<u32>,
}

impl<T: Linked + Clone> Portable<T> {
    pub fn new(mut value: T, unit: &Anchors) -> Self {
        let (mut keys, mut anchors) = (Vec::new(), Vec::new());
        let mut indices = FxHashMap::default();
        let mut finder = unit.finder();
        each_real_link(&mut value, |link| {
            let anchor = finder.anchor_of(&link);
            anchors.push(*indices.entry(anchor.key).or_insert_with(|| {
                keys.push(anchor.key);
                keys.len() as u32 - 1
            }));
            shift(link, anchor.number.wrapping_neg());
        });
        anchors.shrink_to_fit();
        Self { value, keys, anchors }
    }

    /// The value in the numbering of this unit, unless that lacks one of its anchors.
    pub fn restore(&self, unit: &Anchors) -> Option<T> {
        let numbers: Vec<u32> =
            self.keys.iter().map(|&key| unit.number(key)).collect::<Option<_>>()?;
        let mut anchors = self.anchors.iter();
        let mut value = self.value.clone();
        each_real_link(&mut value, |link| {
            shift(link, numbers[*anchors.next().expect("the links are the same") as usize]);
        });
        Some(value)
    }
}

fn each_real_link(value: &mut impl Linked, mut visit: impl FnMut(Link)) {
    value.each_link(&mut |link| match link {
        Link::Span(span) if span.is_none() => {}
        link => visit(link),
    });
}

#[inline]
fn shift(link: Link, by: u32) {
    let shifted = |index: usize| (index as u32).wrapping_add(by) as usize;
    match link {
        Link::Symbol(id) => *id = SymbolId::new(shifted(id.index())),
        Link::Decl(id) => *id = DeclId::new(shifted(id.index())),
        Link::Field(id) => *id = FieldId::new(shifted(id.index())),
        Link::Name(id) => *id = Name::new(shifted(id.index())),
        Link::Span(span) => {
            *span = Span { start: span.start.wrapping_add(by), end: span.end.wrapping_add(by) }
        }
    }
}
