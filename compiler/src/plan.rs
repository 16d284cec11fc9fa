//! Which passes a compilation runs: those of its level, or those that `-fpasses=` lists.

use gimlet_base::options::PassSwitches;
use gimlet_base::{Level, Options, Pass, Symbols};
use gimlet_gimple::Form;
use gimlet_opt::passes::{self, State};
use gimlet_opt::pipeline::{self, EARLY, Position};

use crate::catalog::{CFG, GIMPLE};

/// One run of a pass.
pub struct Planned<Run> {
    /// Unique in the plan.
    pub name: String,
    pub summary: &'static str,
    /// It runs on functions of at least this level.
    pub level: Level,
    pub run: Run,
}

pub struct Plan {
    /// The step that the functions have been through when they arrive.
    pub start: String,
    pub early: Vec<Planned<passes::Run>>,
    pub late: Vec<Planned<passes::Run>>,
    pub before_allocation: Vec<Planned<gimlet_rtl::Run>>,
    pub after_allocation: Vec<Planned<gimlet_rtl::Run>>,
    /// A list was given, whose passes run at any level.
    pub is_listed: bool,
}

/// Why a list of passes cannot run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ListFault {
    /// Of the pass that is at fault, from 0.
    pub index: usize,
    pub reason: &'static str,
}

impl Plan {
    /// For functions that come from C.
    pub fn new(options: &Options) -> Plan {
        Plan::resumed(options, GIMPLE.name)
    }

    /// With the passes of any function that `optimize` has raised above the unit's level.
    pub fn for_symbols(symbols: &Symbols, options: &Options, start: &str) -> Plan {
        let own = symbols.iter().filter_map(|(_, it)| it.attributes.options);
        let (level, switches) = own
            .fold((options.level, options.switches), |(level, switches), it| {
                (level.max(it.level), switches.union(it.switches))
            });
        match (level, switches) == (options.level, options.switches) {
            true => Plan::resumed(options, start),
            false => Plan::resumed(&Options { level, switches, ..options.clone() }, start),
        }
    }

    /// For functions that have been through `start`, for which [`form_after`] has an answer.
    pub fn resumed(options: &Options, start: &str) -> Plan {
        let done = pipeline::index_of(start).map_or(0, |index| index + 1);
        let (mut positions, early) = match &options.passes {
            Some(names) => instrumented(listed(names, done), done),
            None => {
                // The last pass can run again, and then there is always a dump of that name.
                let done = done.min(pipeline::positions().count() - 1);
                (
                    pipeline::positions().skip(done).copied().collect(),
                    EARLY.len().saturating_sub(done),
                )
            }
        };
        let is_listed = options.passes.is_some();
        let is_enabled = |name: &str, level: Level, is_listed: bool| {
            let is_disabled =
                options.disabled_passes.iter().any(|it| it == name || it == family(name));
            let is_wanted = is_listed || is_due(name, level, options.level, options.switches);
            level == Level::O0 || (is_wanted && !is_disabled)
        };
        let mut earlier = Vec::new();
        let mut plan = |positions: Vec<Position>| {
            let enabled = positions.into_iter().filter(|it| {
                it.pass.is_asked_for.is_none_or(|is_asked_for| is_asked_for(options))
                    && is_enabled(it.name, it.level, is_listed)
            });
            let planned = enabled.map(|Position { name, level, pass }| {
                earlier.push(name);
                let name = match earlier.iter().filter(|&&it| it == name).count() {
                    1 => name.into(),
                    count => format!("{name}.{count}"),
                };
                Planned { name, summary: pass.summary, level, run: pass.run }
            });
            planned.collect()
        };
        let late = positions.split_off(early);
        let over_rtl = |passes: &[Pass<gimlet_rtl::Run>]| {
            let enabled = passes.iter().filter(|it| is_enabled(it.name, it.level, false));
            let plan = |&Pass { name, summary, level, run }| Planned {
                name: name.into(),
                summary,
                level,
                run,
            };
            enabled.map(plan).collect()
        };
        Plan {
            start: start.into(),
            early: plan(positions),
            late: plan(late),
            before_allocation: over_rtl(gimlet_rtl::BEFORE_ALLOCATION),
            after_allocation: over_rtl(gimlet_rtl::AFTER_ALLOCATION),
            is_listed,
        }
    }

    pub fn builds_cfg(&self) -> bool {
        self.start == GIMPLE.name
    }

    pub fn is_early(&self, step: &str) -> bool {
        self.early.iter().any(|it| it.name == step)
    }

    /// The steps that leave GIMPLE, in order.
    pub fn gimple_steps(&self) -> impl Iterator<Item = &str> {
        let cfg = self.builds_cfg().then_some(CFG.name);
        let passes = self.early.iter().chain(&self.late).map(|it| it.name.as_str());
        [GIMPLE.name].into_iter().chain(cfg).chain(passes)
    }

    /// The step after which the functions are as they would be after the one that is named, if any.
    pub fn find<'a>(&'a self, name: &str) -> Option<&'a str> {
        let steps = || self.gimple_steps();
        let found = steps().find(|&it| it == name).or(steps().find(|&it| family(it) == name));
        found.or((name == self.start).then_some(GIMPLE.name))
    }

    /// The pass that a file, written after `step`, names as the one to go on from.
    pub fn resumes_after<'a>(&'a self, step: &'a str) -> &'a str {
        let mut later = self.early.iter().skip_while(|it| it.name != step).skip(1);
        match step {
            _ if step == GIMPLE.name => &self.start,
            _ if step == passes::PROFILE.name => step,
            _ if later.any(|it| it.name == passes::INLINE.name) => passes::SSA.name,
            _ => step.split('.').next().unwrap_or(step),
        }
    }
}

/// Whether an optional pass, which runs from the level `least` on, runs with these options.
pub fn is_due(pass: &str, least: Level, level: Level, switches: PassSwitches) -> bool {
    switches.of(family(pass)).map_or(least <= level, |is_on| is_on && level > Level::O0)
}

/// `dce` for `dce2` and for `dce.2`.
pub fn family(name: &str) -> &str {
    name.trim_end_matches(|it: char| it.is_ascii_digit() || it == '.')
}

/// The form in which a step leaves a function, if that is GIMPLE.
pub fn form_after(step: &str) -> Option<Form> {
    match step {
        _ if step == GIMPLE.name => Some(Form::Sequence),
        _ if step == CFG.name || step == passes::PROFILE.name => Some(Form::Cfg),
        _ => pipeline::index_of(step).map(|_| Form::Ssa),
    }
}

/// The position that a name in a list stands for, under that name.
fn named(name: &str) -> Option<Position> {
    let found = *pipeline::positions().nth(pipeline::index_of(name)?)?;
    let name = if name == found.name { found.name } else { found.pass.name };
    Some(Position { name, level: found.level.min(Level::O1), ..found })
}

/// Whether each pass of a list would get a function in a state that it can work on.
pub fn check_list(names: &[String]) -> Result<(), ListFault> {
    let mut state = State::Cfg;
    for (index, name) in names.iter().enumerate() {
        let fault = |reason| Err(ListFault { index, reason });
        let Some(Position { pass, .. }) = named(name) else {
            return fault(
                "is not a pass that can be listed; -O3 -fdump-passes shows those, from 'ssa' to 'optimized'",
            );
        };
        state = match state {
            _ if pass.needs.contains(&state) => pass.leaves,
            State::Cfg => pass.leaves,
            State::Ssa => return fault("must come first, as all other passes need SSA form"),
            State::TailCallsMarked => {
                return fault("cannot follow 'tailc', whose marks it could make untrue");
            }
            State::Finished => return fault("cannot follow 'optimized', which is the last pass"),
        };
    }
    Ok(())
}

/// A checked list with the required passes that are not among the first `done`, and how many of
/// them all run in the early round.
fn listed(names: &[String], done: usize) -> (Vec<Position>, usize) {
    let required =
        |pass: &'static passes::Pass| Position { name: pass.name, level: Level::O0, pass };
    let is_ahead = |pass: &passes::Pass| pipeline::index_of(pass.name).is_some_and(|it| it >= done);
    let is = |position: &Position, pass: &passes::Pass| position.pass.name == pass.name;
    let mut positions: Vec<_> = names.iter().filter_map(|name| named(name)).collect();
    positions.retain(|it| !is(it, &passes::SSA) && !is(it, &passes::OPTIMIZED));
    if is_ahead(&passes::INLINE) && !positions.iter().any(|it| is(it, &passes::INLINE)) {
        positions.insert(0, required(&passes::INLINE_FORCED));
    }
    if is_ahead(&passes::SSA) {
        positions.insert(0, required(&passes::SSA));
    }
    // Only the early round has the callees' bodies.
    let inlining = positions.iter().rposition(|it| is(it, &passes::INLINE)).map_or(0, |it| it + 1);
    let is_early = |it: &&Position| pipeline::index_of(it.name) < Some(EARLY.len());
    let early = inlining + positions[inlining..].iter().take_while(is_early).count();
    positions.push(required(&passes::OPTIMIZED));
    (positions, early)
}

/// Adds to a list, once each, the instrumenting passes that are not among the first `done`.
fn instrumented(
    (mut positions, early): (Vec<Position>, usize),
    done: usize,
) -> (Vec<Position>, usize) {
    let is_required = |it: &Position| it.pass.is_asked_for.is_some() && it.level == Level::O0;
    let early = positions[..early].iter().filter(|it| !is_required(it)).count();
    positions.retain(|it| !is_required(it));
    let (first, last): (Vec<_>, Vec<_>) = (pipeline::positions().skip(done).copied())
        .filter(is_required)
        .partition(|it| it.pass.leaves == State::Cfg);
    let end = positions.iter().take_while(|it| it.pass.leaves == State::Ssa).count();
    ([&first, &positions[..end], &last, &positions[end..]].concat(), early + first.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn list(text: &str) -> Vec<String> {
        text.split(',').map(String::from).collect()
    }

    /// The two rounds, with a bar between them.
    fn rounds(passes: Option<&str>, level: Level, start: &str) -> String {
        let options = Options { level, passes: passes.map(list), ..Options::default() };
        let Plan { early, late, .. } = Plan::resumed(&options, start);
        let names =
            |round: Vec<Planned<_>>| round.into_iter().map(|it| it.name).collect::<Vec<_>>();
        [names(early), vec!["|".into()], names(late)].concat().join(" ")
    }

    #[test]
    fn a_list_gets_the_required_passes_and_unique_names() {
        let planned = |passes, start| rounds(Some(passes), Level::O0, start);
        assert_eq!(planned("fre,licm,fre", "gimple"), "ssa inline fre | licm fre.2 optimized");
        assert_eq!(planned("licm,inline,dce", "cfg"), "ssa licm inline dce | optimized");
        assert_eq!(planned("ssa,fre3,optimized", "ssa"), "inline | fre3 optimized");
        assert_eq!(planned("dce", "optimized"), "dce | optimized");
    }

    #[test]
    fn a_file_goes_on_from_its_pass() {
        assert_eq!(rounds(None, Level::O0, "ssa"), "inline | optimized");
        assert_eq!(rounds(None, Level::O1, "dce2"), "| sink optimized");
        assert_eq!(rounds(None, Level::O2, "optimized"), "| optimized");
    }

    #[test]
    fn a_list_that_cannot_run_names_the_pass_at_fault() {
        let at_fault = |text| check_list(&list(text)).err().map(|fault| fault.index);
        assert_eq!(at_fault("ssa,dce,tailc,optimized"), None);
        assert_eq!(at_fault("dce,ssa"), Some(1));
        assert_eq!(at_fault("fre,tailc,dce"), Some(2));
        assert_eq!(at_fault("optimized,optimized"), Some(1));
        assert_eq!(at_fault("dce,combine"), Some(1));
    }
}
