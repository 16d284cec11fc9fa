//! The order in which the passes run, and the reasons for it.
//!
//! Each function goes through [`EARLY`] after its callees, and then publishes a summary for its
//! callers. Those that are still needed go on through [`LATE`].

use gimlet_base::Level::{self, O0, O1, O2, O3};

use crate::passes::*;

/// One run of a pass.
#[derive(Clone, Copy)]
pub struct Position {
    /// The pass's own, with a number if the pass runs more than once.
    pub name: &'static str,
    /// The lowest level at which it runs. What runs at `-O0` cannot be left out.
    pub level: Level,
    pub pass: &'static Pass,
}

const fn at(name: &'static str, level: Level, pass: &'static Pass) -> Position {
    Position { name, level, pass }
}

/// From the CFG to a body that is fit to be inlined.
pub static EARLY: &[Position] = &[
    at("profile", O0, &PROFILE),
    at("ssa", O0, &SSA),
    at("inline", O0, &INLINE),
    at("objsz1", O1, &OBJSZ),
    at("lifetimes1", O1, &LIFETIMES),
    at("sra1", O1, &SRA),
    at("fre1", O1, &FRE),
    at("bswap", O1, &BSWAP),
    at("tailr", O2, &TAILR),
    at("dse1", O1, &DSE),
    at("dce1", O1, &DCE),
];

/// From there to the GIMPLE that is expanded into RTL.
pub static LATE: &[Position] = &[
    at("objsz2", O1, &OBJSZ_LATE),
    at("thread1", O1, &THREAD),
    at("ifcombine", O1, &IFCOMBINE),
    at("switchconv", O1, &SWITCHCONV),
    at("rotate", O1, &ROTATE),
    at("unroll", O1, &UNROLL),
    at("fre2", O1, &FRE_LATE),
    at("lifetimes2", O1, &LIFETIMES),
    at("sra2", O1, &SRA),
    at("tsan", O0, &TSAN),
    at("thread2", O2, &THREAD),
    at("veclower", O1, &VECLOWER),
    at("divide", O1, &DIVIDE),
    at("relax", O1, &RELAX),
    at("interchange", O3, &INTERCHANGE),
    at("licm", O1, &LICM),
    at("unswitch", O3, &UNSWITCH),
    at("ifcvt", O1, &IFCVT),
    at("idiom", O2, &IDIOM),
    at("finals", O2, &FINALS),
    at("carry", O2, &CARRY),
    at("vect", O2, &VECT),
    at("widen", O1, &WIDEN),
    at("ivopts", O2, &IVOPTS),
    at("partunroll", O3, &PARTUNROLL),
    at("pre", O3, &PRE),
    at("fre3", O1, &FRE_LAST),
    at("dse2", O1, &DSE),
    at("reassoc", O2, &REASSOC),
    at("slp", O2, &SLP),
    at("storemerge", O2, &STOREMERGE),
    at("dce2", O1, &DCE),
    at("sink", O1, &SINK),
    at("asan", O0, &ASAN),
    at("ubsan", O0, &UBSAN),
    at("tailc", O2, &TAILC),
    at("optimized", O0, &OPTIMIZED),
];

pub fn positions() -> impl Iterator<Item = &'static Position> {
    EARLY.iter().chain(LATE)
}

/// The index among [`positions`] of a name like `dce2`. A pass's own name means its first run.
pub fn index_of(name: &str) -> Option<usize> {
    positions().position(|it| it.name == name || it.pass.name == name)
}

/// Each of these runs before the other, for this reason. Any other order gives right code too, as
/// long as each pass gets what it [needs](Pass::needs); it only gives worse code.
#[rustfmt::skip]
pub const ORDER: &[(&str, &str, &str)] = &[
    ("inline", "objsz1", "a fortified wrapper asks about an object that only its caller sees"),
    ("objsz1", "sra1", "the marks on members' addresses would keep an aggregate from being split"),
    ("fre1", "objsz2", "a pointer that went through memory has been traced to its object"),
    ("objsz2", "fre2", "a check that is sure to pass, or has no bound, can go"),
    ("inline", "sra1", "an aggregate whose address went to a callee can be split once that is inlined"),
    ("sra1", "fre1", "values that were in memory are now names, which every rule can see"),
    ("fre1", "bswap", "bytes are recognised as neighbours once their addresses share a base"),
    ("fre1", "tailr", "a call is seen to be last once the copies of its result are gone"),
    ("fre1", "dse1", "a store is dead once the loads of it have been replaced"),
    ("dse1", "dce1", "what computed a dead store's value is dead too"),
    ("dce1", "thread1", "a block with less in it is cheaper to copy"),
    ("thread1", "ifcombine", "threading turns `a || b` into the chain of tests that is combined"),
    ("ifcombine", "switchconv", "a chain of tests that has become a switch can become a table"),
    ("rotate", "unroll", "the trip count is read from a test at the bottom"),
    ("unroll", "fre2", "in each copy of the body the counter is a constant"),
    ("fre2", "sra2", "an array whose indices have become constants can be split"),
    ("fre2", "thread2", "the tests that `rotate` copied may be decided by now"),
    ("fre2", "divide", "the rules know more of a division than of the product that replaces it"),
    ("sra2", "veclower", "vectors are whole for as long as that helps to keep them out of memory"),
    ("veclower", "divide", "a lane that is divided by a constant gets a product too"),
    ("veclower", "fre3", "halves that were joined only to be split again fold away"),
    ("rotate", "licm", "what runs in every iteration of a rotated loop may be hoisted, even if it can trap"),
    ("divide", "licm", "the multiplier of a division is loaded once, outside the loop"),
    ("rotate", "widen", "a counter is widened together with the test at the bottom"),
    ("relax", "licm", "the reciprocal of a divisor is computed once, outside the loop"),
    ("fre3", "reassoc", "the copies of an unrolled body have become one chain"),
    ("interchange", "licm", "what has moved out of the inner loop would stand between the two"),
    ("licm", "unswitch", "a test is seen not to change once its operands are outside the loop"),
    ("unswitch", "idiom", "each copy may be a plain fill or copy"),
    ("idiom", "finals", "a loop whose stores have gone only counts"),
    ("idiom", "vect", "the library's block operations are faster still"),
    ("carry", "vect", "a value that is carried in a register needs no load that straddles two stores"),
    ("ifcvt", "vect", "a minimum or a maximum is recognised as a selection"),
    ("divide", "vect", "vectors can be multiplied, but not divided"),
    ("vect", "widen", "the trip count rests on a narrow counter that cannot overflow"),
    ("widen", "ivopts", "a wide counter serves as an index for nothing"),
    ("ivopts", "partunroll", "the copies share their counters"),
    ("partunroll", "fre3", "the steps of the copies fold into their addresses"),
    ("vect", "pre", "a value that is carried from one iteration to the next has no vector form"),
    ("pre", "fre3", "a copy on an edge may have constant operands, and two PHIs may be the same"),
    ("dse2", "slp", "a dead store must not become a lane"),
    ("slp", "storemerge", "what is too small for a vector can still become one integer"),
    ("thread2", "ifcvt", "a selection has no branch left to thread"),
    ("ifcvt", "fre3", "selections are simplified, to a minimum or an absolute value for one"),
    ("widen", "fre3", "the extensions of a widened counter fold away"),
    ("dse2", "storemerge", "a dead store must not be merged into a live one"),
    ("storemerge", "dce2", "the shifts that took a value apart for its stores are now dead"),
    ("dce2", "sink", "a dead use would keep a computation from moving"),
    ("licm", "sink", "`sink` moves nothing into a loop, so it has the last word"),
    ("profile", "inline", "a function's counts belong to its own lines"),
    ("lifetimes1", "sra1", "the marks on a variable's scope would keep it in memory"),
    ("lifetimes2", "sra2", "a variable that was reached through a pointer is now seen to be in scope"),
    ("tsan", "licm", "a load that is done ahead of its condition would seem to race"),
    ("sink", "asan", "only the accesses that are left need a check"),
    ("asan", "ubsan", "a check that is still one statement ends no block, and frees no memory"),
];

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_order_follows_its_reasons() {
        for (first, second, reason) in ORDER {
            let [a, b] = [first, second].map(|name| positions().position(|it| it.name == *name));
            assert!(a.is_some() && a < b, "{first} must run before {second}: {reason}");
        }
    }

    #[test]
    fn each_optional_pass_has_a_reason_for_its_position() {
        for Position { name, level, pass } in positions() {
            let is_fixed = *level == O0 || pass.leaves != State::Ssa;
            assert!(is_fixed || ORDER.iter().any(|it| it.0 == *name || it.1 == *name), "{name}");
            assert_eq!(name.trim_end_matches(|it: char| it.is_ascii_digit()), pass.name);
        }
    }

    #[test]
    fn each_pass_gets_what_it_needs_at_every_level() {
        for level in [O0, O1, O2, O3] {
            let last = positions().filter(|it| it.level <= level).fold(State::Cfg, |state, it| {
                assert!(it.pass.needs.contains(&state), "{}", it.name);
                it.pass.leaves
            });
            assert_eq!(last, State::Finished);
        }
    }
}
