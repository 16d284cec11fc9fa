//! Program points and ranges of them.

use smallvec::SmallVec;

/// The number of a block's label or of an insn, in layout order. Debug insns have none.
pub type Step = u32;

/// Each step has three points:
///
/// - *before*: operands are fetched into the fixed and tied registers that the insn wants;
/// - *during*: the insn reads its other operands, and clobbers what it clobbers;
/// - *after*: its results appear.
pub type Point = u32;

pub const POINTS_PER_STEP: u32 = 3;

#[inline]
pub fn before(step: Step) -> Point {
    step * POINTS_PER_STEP
}

#[inline]
pub fn during(step: Step) -> Point {
    before(step) + 1
}

#[inline]
pub fn after(step: Step) -> Point {
    before(step) + 2
}

#[inline]
pub fn step_of(point: Point) -> Step {
    point / POINTS_PER_STEP
}

/// The points from `from` up to but not including `to`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range {
    pub from: Point,
    pub to: Point,
}

/// Disjoint ranges, in ascending order.
pub type Ranges = SmallVec<[Range; 2]>;

impl Range {
    pub fn of_step(step: Step) -> Self {
        Self { from: before(step), to: before(step + 1) }
    }

    #[inline]
    pub fn indices(self) -> std::ops::Range<usize> {
        self.from as usize..self.to as usize
    }

    /// The common points; `from >= to` if there are none.
    #[inline]
    pub fn clip(self, to: Range) -> Range {
        Range { from: self.from.max(to.from), to: self.to.min(to.to) }
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.from >= self.to
    }
}

/// Adds a range that starts no earlier than the last one does.
#[inline]
pub fn append(ranges: &mut Ranges, range: Range) {
    match ranges.last_mut() {
        Some(last) if last.to >= range.from => last.to = last.to.max(range.to),
        _ => ranges.push(range),
    }
}

pub fn length(ranges: &[Range]) -> u32 {
    ranges.iter().map(|range| range.to - range.from).sum()
}

pub fn covers(ranges: &[Range], point: Point) -> bool {
    let index = ranges.partition_point(|range| range.to <= point);
    ranges.get(index).is_some_and(|range| range.from <= point)
}

/// Takes time in proportion to the shorter list.
pub fn overlap(a: &[Range], b: &[Range]) -> bool {
    let (short, mut long) = if a.len() < b.len() { (a, b) } else { (b, a) };
    short.iter().any(|range| {
        long = &long[long.partition_point(|other| other.to <= range.from)..];
        long.first().is_some_and(|other| other.from < range.to)
    })
}

pub fn intersect(ranges: &[Range], mut others: &[Range]) -> Ranges {
    let mut common = Ranges::new();
    for &range in ranges {
        others = &others[others.partition_point(|other| other.to <= range.from)..];
        let meeting = others.iter().take_while(|other| other.from < range.to);
        meeting.for_each(|&other| append(&mut common, range.clip(other)));
    }
    common
}

/// So many ranges are added faster one at a time than by a merge.
const FEW: usize = 4;

fn insert(ranges: &mut Ranges, range: Range) {
    let at = ranges.partition_point(|it| it.from < range.from);
    let joins_previous = at > 0 && ranges[at - 1].to == range.from;
    let joins_next = ranges.get(at).is_some_and(|next| next.from == range.to);
    match (joins_previous, joins_next) {
        (true, true) => ranges[at - 1].to = ranges.remove(at).to,
        (true, false) => ranges[at - 1].to = range.to,
        (false, true) => ranges[at].from = range.from,
        (false, false) => ranges.insert(at, range),
    }
}

/// Adds ranges that overlap none of those present.
pub fn unite(ranges: &mut Ranges, more: &[Range]) {
    let Some(first) = more.first() else { return };
    if more.len() <= FEW && ranges.len() > FEW {
        return more.iter().for_each(|&range| insert(ranges, range));
    }
    let untouched = ranges.partition_point(|range| range.from < first.from);
    let displaced: SmallVec<[Range; 8]> = ranges.drain(untouched..).collect();
    let mut displaced = displaced.iter().copied().peekable();
    for &range in more {
        while let Some(earlier) = displaced.next_if(|it| it.from < range.from) {
            append(ranges, earlier);
        }
        append(ranges, range);
    }
    displaced.for_each(|range| append(ranges, range));
}

/// The points of `ranges` that are not in `part`, each of whose ranges lies inside one of them.
pub fn subtract(ranges: &[Range], part: &[Range]) -> Ranges {
    let mut rest = Ranges::new();
    let mut part = part.iter().peekable();
    for &Range { mut from, to } in ranges {
        while let Some(hole) = part.next_if(|hole| hole.from < to) {
            if from < hole.from {
                rest.push(Range { from, to: hole.from });
            }
            from = hole.to;
        }
        if from < to {
            rest.push(Range { from, to });
        }
    }
    rest
}
