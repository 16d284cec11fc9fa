//! Spill slots. Webs whose live ranges do not overlap share one.

use super::assign::Allocator;
use super::piece::{Home, State};
use super::range::{self, Ranges};
use super::transfers::Segment;
use crate::Frame;

/// A web tries to share only the slots that were made or shared last, this many.
const SLOTS_TRIED: usize = 32;

struct Slot {
    offset: i32,
    size: u32,
    taken: Ranges,
}

pub fn assign(allocator: &mut Allocator, segments: &[Segment], frame: &mut Frame) {
    let mut slots: Vec<Slot> = Vec::new();
    for piece in allocator.pieces.iter().filter(|piece| piece.state == State::AtHome) {
        let web = &mut allocator.webs[piece.web];
        if web.home != Home::None {
            continue;
        }
        let mut life = piece.ranges.clone();
        if web.is_split {
            life.clear();
            for segment in super::segments_of(segments, piece.web) {
                range::append(&mut life, segment.range);
            }
        }
        let size = web.mode.size().max(8);
        if life.is_empty() || allocator.program.is_reentered_in(&life) {
            web.home = Home::Slot(frame.allocate_spill(size));
            continue;
        }
        let fits = |slot: &Slot| slot.size == size && !range::overlap(&slot.taken, &life);
        let mut slot = match slots.iter().rev().take(SLOTS_TRIED).position(fits) {
            Some(age) => slots.remove(slots.len() - 1 - age),
            None => Slot { offset: frame.allocate_spill(size), size, taken: Ranges::new() },
        };
        range::unite(&mut slot.taken, &life);
        web.home = Home::Slot(slot.offset);
        slots.push(slot);
    }
}
