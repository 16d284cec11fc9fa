//! Replaces calls by the bodies of their callees.
//!
//! ```text
//!   static int twice (int x) { return x + x; }
//!
//!   y = twice (a);      =>      y = a + a;
//! ```
//!
//! Callees have been through the early passes already, so their own calls need another look only
//! if this caller's arguments tell something new about them. At `-O0` only `always_inline` counts.

mod candidate;
mod policy;
mod specialize;
mod splice;

use std::cmp::Reverse;

use gimlet_base::location::inline_chain;
use gimlet_base::options::Sanitizers;
use gimlet_base::pass::{InlineDecision, InlineFailure};
use gimlet_base::symbol::Definition;
use gimlet_base::{Diagnostic, Level, SymbolId};
use gimlet_gimple::{Function, StatementId};

pub use candidate::Candidate;
use policy::{Budget, Heat};
use specialize::Specialization;

use crate::Context;
use crate::analysis::cost::cold_blocks;
use crate::cleanup::clean_cfg;

/// A direct call.
#[derive(Clone, Copy)]
struct Site {
    call: StatementId,
    callee: SymbolId,
    heat: Heat,
}

/// Inlines only what `-O0` does, at any level.
pub fn forced(function: &mut Function, context: &mut Context) {
    let level = std::mem::replace(&mut context.level, Level::O0);
    run(function, context);
    context.level = level;
}

pub fn run(function: &mut Function, context: &mut Context) {
    let mut sites = promising_sites(function, context);
    if sites.is_empty() {
        return;
    }
    let (mut budget, revision) = (Budget::new(function), function.cfg_revision());
    let marks_lifetimes = context.level > Level::O0 && context.unit.options.reuses_stack();
    while !sites.is_empty() {
        let chosen = choose(function, context, &sites, &mut budget);
        sites.clear();
        function.reserve(chosen.iter().map(|(_, body)| body.size).sum());
        // From the end, so that splitting a block moves each statement once.
        for (site, body) in chosen.into_iter().rev() {
            let improved = splice::splice(function, site.call, &body, marks_lifetimes).into_iter();
            sites
                .extend(improved.filter_map(|call| {
                    Some(Site { call, callee: function.callee(call)?, ..site })
                }));
        }
    }
    match context.level {
        _ if revision == function.cfg_revision() => {}
        Level::O0 => _ = function.remove_unreachable_blocks(),
        _ => clean_cfg(function, context.unit),
    }
}

/// The calls whose callees can be inlined at all, in the order of the code.
fn promising_sites(function: &Function, context: &mut Context) -> Vec<Site> {
    let mut sites = Vec::new();
    if function.calls.is_empty() {
        return sites;
    }
    for call in function.blocks().flat_map(|block| function.code(block)) {
        let Some(callee) = function.callee(call) else { continue };
        let site = Site { call, callee, heat: Heat::Plain };
        match candidate_for(function, context, site) {
            Ok(_) => sites.push(site),
            Err(failure) => report(function, context, site, Some(failure)),
        }
    }
    if !sites.is_empty() && context.level > Level::O0 {
        let (loops, dominators) = (context.loops(function), context.dominators(function));
        let cold = cold_blocks(function, context.unit, &dominators);
        let is_cold = context.unit.symbols[function.symbol].attributes.cold;
        for site in &mut sites {
            site.heat = match function.block_of(site.call) {
                block if is_cold || cold.contains(block) => Heat::Cold,
                block if loops.depth(block) > 0 => Heat::InLoop,
                _ => Heat::Plain,
            };
        }
    }
    sites
}

fn candidate_for<'a>(
    function: &Function,
    context: &Context<'a>,
    site: Site,
) -> Result<&'a Candidate, InlineFailure> {
    let callee = &context.unit.symbols[site.callee];
    if !matches!(callee.definition, Definition::Code | Definition::InlineOnly) {
        return Err(InlineFailure::NoBody);
    }
    if context.level == Level::O0 && !policy::is_forced(callee) {
        return Err(InlineFailure::NotConsidered);
    }
    if let Some(refusal) = candidate::refusal(callee, context.unit.options) {
        return Err(refusal);
    }
    let exempt =
        |symbol: SymbolId| context.unit.symbols[symbol].attributes.no_sanitize & Sanitizers::MEMORY;
    if exempt(site.callee) != exempt(function.symbol) && !policy::is_forced(callee) {
        return Err(InlineFailure::NotInlinable("only one of the two is exempt from a sanitizer"));
    }
    // Only a callee in the same cycle of calls can be without a summary yet.
    let summary = (context.unit.summaries)(site.callee).ok_or(InlineFailure::Recursive)?;
    let candidate = summary.candidate.as_ref().map_err(|&failure| failure)?;
    let mut enclosing = inline_chain(&function.scopes, function[site.call].location.scope);
    let (offered, needed) = (function.traits.features, candidate.body.traits.features);
    match enclosing.any(|(inlined, _)| inlined == site.callee) {
        true => Err(InlineFailure::Recursive),
        false if !offered.includes(needed.extensions()) => Err(InlineFailure::NeedsFeatures),
        false if offered.lacks_more_than(needed) && !policy::is_forced(callee) => {
            Err(InlineFailure::NeedsFeatures)
        }
        // With `alloca` too, the frame would need a base register, which `__builtin_longjmp` loses.
        false
            if function.traits.reentered && !policy::is_forced(callee) && candidate.realigns() =>
        {
            Err(InlineFailure::NotInlinable("it would realign a frame that control can re-enter"))
        }
        false if !candidate.fits(function, site.call) => {
            Err(InlineFailure::NotInlinable("the call does not match its parameters"))
        }
        false => Ok(candidate),
    }
}

/// The sites to inline, in their given order. Hot and small ones have first claim on the budget.
fn choose<'a>(
    function: &Function,
    context: &mut Context<'a>,
    sites: &[Site],
    budget: &mut Budget,
) -> Vec<(Site, Specialization<'a>)> {
    let mut ranked = Vec::with_capacity(sites.len());
    for (index, &site) in sites.iter().enumerate() {
        match candidate_for(function, context, site) {
            Ok(candidate) => ranked.push((index, site, candidate)),
            Err(failure) => report(function, context, site, Some(failure)),
        }
    }
    ranked.sort_by_key(|&(_, site, candidate)| (Reverse(site.heat), candidate.size));
    let mut chosen = Vec::new();
    for (index, site, candidate) in ranked {
        let body = budget.grant(function, context.unit, site, candidate);
        report(function, context, site, body.is_none().then_some(InlineFailure::TooLarge));
        chosen.extend(body.map(|body| (index, site, body)));
    }
    chosen.sort_by_key(|chosen| chosen.0);
    chosen.into_iter().map(|(_, site, body)| (site, body)).collect()
}

fn report(function: &Function, context: &mut Context, site: Site, failure: Option<InlineFailure>) {
    let (location, callee) = (function[site.call].location, &context.unit.symbols[site.callee]);
    let name = &callee.name;
    // In a function that is itself always inlined, the call gets another chance.
    if failure == Some(InlineFailure::NeedsFeatures)
        && policy::is_forced(callee)
        && !policy::is_forced(&context.unit.symbols[function.symbol])
    {
        let message = format!(
            "inlining failed in call to 'always_inline' '{name}': target specific option mismatch"
        );
        context.report.errors.push(Diagnostic::error(location.span, message));
    }
    if !context.report.wants_remarks {
        return;
    }
    let is_own_call = inline_chain(&function.scopes, location.scope).next().is_none();
    if is_own_call {
        context.report.inlining.push(InlineDecision { callee: site.callee, location, failure });
    }
    let why_not = match failure {
        None => return context.report.remark(true, location, || format!("'{name}' inlined")),
        Some(InlineFailure::NoBody | InlineFailure::NotConsidered) => return,
        Some(InlineFailure::NotInlinable(obstacle)) => obstacle,
        Some(InlineFailure::Recursive) => "the call is recursive",
        Some(InlineFailure::TooLarge) => "it is too large",
        Some(InlineFailure::NeedsFeatures) => "it uses features that its caller lacks",
    };
    if is_own_call {
        context.report.remark(false, location, || format!("'{name}' not inlined: {why_not}"));
    }
}
