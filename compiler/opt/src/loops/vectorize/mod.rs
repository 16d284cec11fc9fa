//! The loop vectoriser: does several iterations at once, one in each lane of a vector.
//!
//! ```text
//!                                        if (n >= 4 && a and b do not overlap)
//!   for (i = 0; i < n; i++)                for (; i < (n & -4); i += 4)
//!     a[i] = b[i] + 1;            =>         a[i..i+4] = b[i..i+4] + {1, 1, 1, 1};
//!                                        for (; i < n; i++) a[i] = b[i] + 1;
//! ```
//!
//! Each value of the loop becomes one vector, so the widest value decides how many lanes there are.
//! The original loop stays, for the remainder and for when a check fails.
//!
//! | Step | Finds or makes |
//! |---|---|
//! | [`body`] | what each value, access and PHI is, with [`layout`], [`reduction`] and [`width`] |
//! | [`schedule`] | an order of statements that keeps the dependences, and the checks at run time |
//! | [`stage`] | one vector loop, with [`emit`] and [`memory`] |
//! | [`cost`] | what a trial stage costs, beside the scalar loop |
//! | [`skeleton`] | the branches that lead through the stages |

mod body;
pub mod cost;
mod emit;
mod layout;
mod memory;
mod reduction;
mod refusal;
mod schedule;
mod skeleton;
mod stage;
mod width;

use gimlet_base::Level;
use gimlet_base::target::Feature;
use gimlet_gimple::Function;

use self::body::Body;
use self::refusal::Refusal;
use self::schedule::Schedule;
use self::stage::Pace;
use super::analysis::Evolutions;
use super::shape::{Shape, for_each_innermost, shapes};
use crate::analysis::alias::Oracle;
use crate::analysis::facts::Facts;
use crate::cleanup::clean_cfg;
use crate::{Context, Unit, veclower};

/// A vector loop that costs no more than this is unrolled, as its own branch would be a large part.
const SMALL_BODY: u64 = 12;

pub fn run(function: &mut Function, context: &mut Context) {
    let unit = context.unit;
    if (unit.options.optimize_size && !is_eager(unit)) || !has_vector_registers(function) {
        return;
    }
    let (mut analyses, mut studied) = (None, Vec::new());
    let loops = context.loops(function);
    let remarks: Vec<_> =
        shapes(&loops).map(|it| (it.header, it.is_innermost, it.location(function))).collect();
    let has_changed = for_each_innermost(function, context, |function, context, shape| {
        let location = shape.location(function);
        studied.push(shape.header);
        let outcome = refusal::obstacle(function, shape).map_or(Ok(()), Err).and_then(|()| {
            vectorize(function, unit, shape, &mut analyses, context.report.wants_remarks)
        });
        context.report.remark(outcome.is_ok(), location, || match &outcome {
            Ok(how) => how.clone(),
            Err(refusal) => refusal.explain(function, unit),
        });
        outcome.is_ok()
    });
    for (_, is_innermost, location) in remarks.into_iter().filter(|it| !studied.contains(&it.0)) {
        let refusal = if is_innermost { Refusal::Tangled } else { Refusal::Outer };
        context.report.remark(false, location, || refusal.explain(function, unit));
    }
    if has_changed {
        clean_cfg(function, unit);
        veclower::run(function, context);
    }
}

/// Whether the code may grow, by checks and a remainder.
fn is_eager(unit: Unit) -> bool {
    let is_asked_for = unit.options.level >= Level::O3 || unit.options.switches.vect == Some(true);
    unit.options.vectorizes_eagerly.unwrap_or(is_asked_for)
}

pub fn has_vector_registers(function: &Function) -> bool {
    !function.traits.features.lacks(gimlet_base::target::Unit::Sse2)
}

/// The bytes of the widest vectors that the function can compute with.
pub fn register_size(function: &Function) -> u64 {
    if function.traits.features.has(Feature::Avx) { 32 } else { 16 }
}

/// On success, says what was done.
fn vectorize<'a>(
    function: &mut Function,
    unit: Unit<'a>,
    shape: Shape,
    analyses: &mut Option<(Oracle<'a>, Facts<'a>)>,
    wants_reason: bool,
) -> Result<String, Refusal> {
    // At `-O2` this rules out most loops, though a dependence would be a better reason to give.
    if !wants_reason && !is_eager(unit) {
        let trip = Evolutions::new(function, shape).trip_count(function, unit);
        trip.and_then(|it| it.iterations.as_constant()).ok_or(Refusal::Uncounted)?;
    }
    let (oracle, facts) =
        analyses.get_or_insert_with(|| (Oracle::new(function, unit), Facts::new(function, unit)));
    let body = Body::study(function, unit, shape, oracle, facts)?;
    let widest = register_size(function) / body.width.bytes;
    let mut first_refusal = None;
    for lanes in std::iter::successors(Some(widest), |it| Some(it / 2)).take_while(|&it| it > 1) {
        match plan(function, unit, &body, oracle, lanes) {
            Ok((schedule, paces)) => {
                skeleton::build(function, &body, &schedule, &paces);
                let how = format!("loop vectorised, {lanes} iterations at a time");
                return Ok(match schedule.first_overlap {
                    Some(pair) => {
                        format!("{how}, {}", refusal::explain_check(function, unit, pair))
                    }
                    None => how,
                });
            }
            // A loop that is too short for wide vectors has a better reason against narrow ones.
            Err(refusal) if matches!(first_refusal, None | Some(Refusal::Short)) => {
                first_refusal = Some(refusal)
            }
            Err(_) => {}
        }
    }
    Err(first_refusal.unwrap_or(Refusal::Short))
}

/// The schedule for so many lanes, and the vector loops that follow one another.
fn plan(
    function: &mut Function,
    unit: Unit,
    body: &Body,
    oracle: &Oracle,
    lanes: u64,
) -> Result<(Schedule, Vec<Pace>), Refusal> {
    let count = body.count.as_constant().map(|it| it as u64);
    if count.is_some_and(|it| it < lanes) {
        return Err(Refusal::Short);
    }
    let schedule = Schedule::new(function, body, oracle, lanes)?;
    if !is_eager(unit) {
        if let Some(pair) = schedule.first_overlap {
            return Err(Refusal::MayOverlap(pair));
        } else if !schedule.checks.is_empty() || count.is_none_or(|it| it % lanes != 0) {
            return Err(Refusal::NeedsRemainder(lanes));
        }
    }
    let scalar = cost::of_scalar_iteration(function, body);
    let mut paying = |lanes: u64| {
        let vector = stage::trial_cost(function, unit, body, &schedule, lanes)? + schedule.stalls;
        let pays = cost::pays(vector, scalar * lanes);
        pays.then_some(vector).ok_or(Refusal::Unprofitable { vector, scalar: scalar * lanes })
    };
    let is_small = paying(lanes)? <= SMALL_BODY && is_eager(unit);
    let unrolls = is_small && count.is_none_or(|it| it % (2 * lanes) == 0 || it >= 8 * lanes);
    let main = Pace { lanes, copies: if unrolls { 2 } else { 1 } };
    // A second, narrower loop shortens the remainder.
    let short = Pace { lanes: (main.iterations() / 4).max(4).min(lanes), copies: 1 };
    let is_needed = short != main
        && short.lanes >= 4
        && count.is_none_or(|it| it % main.iterations() >= short.lanes);
    let second =
        (is_needed && (short.lanes == lanes || paying(short.lanes).is_ok())).then_some(short);
    Ok((schedule, [main].into_iter().chain(second).collect()))
}
