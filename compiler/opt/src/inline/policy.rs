//! Which calls are worth inlining. Sizes are in instructions.
//!
//! Nothing here counts across the unit, so a function's code depends only on what it calls.

use gimlet_base::Level;
use gimlet_base::symbol::{Inlining, Symbol};
use gimlet_gimple::Function;

use super::Site;
use super::candidate::{Candidate, frame_bytes};
use super::specialize::Specialization;
use crate::Unit;
use crate::analysis::cost::{function_size, statement_size};

/// How often a call is likely to run.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Heat {
    Cold,
    Plain,
    InLoop,
}

/// The largest function that moves into its only caller, which makes the program no larger.
const CALLED_ONCE: usize = 600;
/// A caller may grow to this size, or to twice its own.
const LARGE_FUNCTION: usize = 3000;
/// A caller's frame may grow to this many bytes, or to ten times its own.
const LARGE_FRAME: u64 = 512;

pub fn is_forced(callee: &Symbol) -> bool {
    callee.attributes.inlining == Inlining::Always
}

/// By how much the caller may grow for this call.
fn allowed_growth(unit: Unit, site: Site, caller: &Symbol) -> usize {
    let callee = &unit.symbols[site.callee];
    let is_only_use =
        unit.usage[site.callee].is_called_once && callee.is_defined() && !callee.is_entry_point();
    let is_hinted = callee.attributes.inlining == Inlining::Hinted;
    let is_frugal = unit.options.optimize_size || site.heat == Heat::Cold;
    match site.heat {
        _ if callee.attributes.cold || callee.attributes.no_return => 0,
        _ if is_only_use => CALLED_ONCE,
        // A kernel frees such a section, and refuses to link a wrapper that calls into it from outside.
        _ if is_frugal && is_hinted && caller.section.is_some() => 70,
        _ if unit.options.optimize_size => 0,
        Heat::Cold => 0,
        _ if unit.options.level < Level::O2 && !is_hinted => 4,
        Heat::Plain if is_hinted => 70,
        Heat::InLoop if is_hinted => 160,
        Heat::Plain => 14,
        Heat::InLoop => 40,
    }
}

/// What a caller may still take in.
pub struct Budget {
    size: usize,
    frame_bytes: u64,
}

impl Budget {
    pub fn new(caller: &Function) -> Budget {
        let (size, frame) = (function_size(caller), frame_bytes(caller));
        Budget {
            size: LARGE_FUNCTION.saturating_sub(size).max(size),
            frame_bytes: frame.saturating_mul(9).max(LARGE_FRAME),
        }
    }

    /// The body as it would be at this site, if it is worth its size there.
    pub fn grant<'a>(
        &mut self,
        caller: &Function,
        unit: Unit,
        site: Site,
        candidate: &'a Candidate,
    ) -> Option<Specialization<'a>> {
        let within =
            |limit| Specialization::new(candidate, caller, site.call, limit, unit.options.level);
        if is_forced(&unit.symbols[site.callee]) || unit.symbols[caller.symbol].attributes.flatten {
            return within(usize::MAX);
        }
        let frame_left = self.frame_bytes.checked_sub(candidate.frame_bytes)?;
        let call_size = statement_size(caller, site.call) + 1;
        let body = within(
            call_size + allowed_growth(unit, site, &unit.symbols[caller.symbol]).min(self.size),
        )?;
        self.size -= body.size.saturating_sub(call_size);
        self.frame_bytes = frame_left;
        Some(body)
    }
}
