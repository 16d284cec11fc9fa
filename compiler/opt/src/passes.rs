//! The passes: what each does, what it needs of a function, and how it leaves it.

use gimlet_base::Options;
use gimlet_base::options::Sanitizers;
use gimlet_gimple::Function;

use crate::{
    Context, branches, dce, divide, dse, finish, fre, inline, instrument, loops, merge,
    object_size, pre, relax, sink, slp, sra, ssa, tail, veclower,
};

/// What holds of a function between two passes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    /// A name may have several definitions.
    Cfg,
    Ssa,
    /// In SSA, with marks on calls that are true only while the code around them stays as it is.
    TailCallsMarked,
    Finished,
}

pub type Run = fn(&mut Function, &mut Context);

#[derive(Clone, Copy)]
pub struct Pass {
    pub name: &'static str,
    /// One sentence for people.
    pub summary: &'static str,
    /// It can run in any of these.
    pub needs: &'static [State],
    pub leaves: State,
    pub run: Run,
    /// For a pass that instruments the code: whether the flags ask for it.
    pub is_asked_for: Option<fn(&Options) -> bool>,
}

const fn over_ssa(name: &'static str, run: Run, summary: &'static str) -> Pass {
    Pass { name, summary, needs: &[State::Ssa], leaves: State::Ssa, run, is_asked_for: None }
}

pub const SSA: Pass = Pass {
    needs: &[State::Cfg],
    ..over_ssa("ssa", ssa::run, "Gives each name one definition, with PHIs where paths join.")
};

pub const INLINE: Pass = over_ssa(
    "inline",
    inline::run,
    "Replaces calls by the bodies of their callees, where that pays.",
);

/// What no list of passes can go without.
pub const INLINE_FORCED: Pass = over_ssa(
    "inline",
    inline::forced,
    "Replaces the calls of `always_inline` functions by their bodies.",
);

pub const OBJSZ: Pass = over_ssa(
    "objsz",
    object_size::early,
    "Answers `__builtin_object_size`: how much room a pointer has in its object or member.",
);

/// Once nothing more will be inlined.
pub const OBJSZ_LATE: Pass = Pass { run: object_size::late, ..OBJSZ };

pub const SRA: Pass =
    over_ssa("sra", sra::run, "Keeps the members of local aggregates in registers.");

pub const FRE: Pass = over_ssa(
    "fre",
    fre::early,
    "Simplifies statements, reuses earlier results and decides branches.",
);

/// Once nothing more will be inlined.
pub const FRE_LATE: Pass = Pass { run: fre::late, ..FRE };

/// Also with the rules whose results only the back end likes.
pub const FRE_LAST: Pass = Pass { run: fre::last, ..FRE };

pub const BSWAP: Pass = over_ssa(
    "bswap",
    merge::values,
    "Makes one load or byte swap of what is put together a byte at a time.",
);

pub const TAILR: Pass =
    over_ssa("tailr", tail::recursion, "Turns a function's last call of itself into a loop.");

pub const DSE: Pass = over_ssa("dse", dse::run, "Removes stores that nothing can read.");

pub const DCE: Pass = over_ssa("dce", dce::run, "Removes statements whose results nothing needs.");

pub const THREAD: Pass = over_ssa(
    "thread",
    branches::thread::run,
    "Skips a branch on the paths that already decide it.",
);

pub const IFCOMBINE: Pass = over_ssa(
    "ifcombine",
    branches::combine::run,
    "Makes one test of several that look at the same value.",
);

pub const SWITCHCONV: Pass = over_ssa(
    "switchconv",
    branches::table::run,
    "Computes the result of a switch that only chooses constants.",
);

pub const ROTATE: Pass = over_ssa(
    "rotate",
    loops::rotate::run,
    "Copies the test of a loop in front of it, so that it can test at the bottom.",
);

pub const UNROLL: Pass = over_ssa(
    "unroll",
    loops::unroll::run,
    "Replaces a loop that runs a few times by that many copies of its body.",
);

pub const VECLOWER: Pass = over_ssa(
    "veclower",
    veclower::run,
    "Splits the operations on vectors that the processor cannot do, into halves or lanes.",
);

pub const DIVIDE: Pass =
    over_ssa("divide", divide::run, "Divides by a constant with a multiplication and shifts.");

pub const LICM: Pass = over_ssa(
    "licm",
    loops::invariant::run,
    "Moves out of a loop what is the same in every iteration.",
);

pub const INTERCHANGE: Pass = over_ssa(
    "interchange",
    loops::interchange::run,
    "Exchanges two nested loops, so that the inner one steps through neighbouring elements.",
);

pub const UNSWITCH: Pass = over_ssa(
    "unswitch",
    loops::unswitch::run,
    "Copies a loop for each way of a branch that the loop does not change.",
);

pub const IDIOM: Pass = over_ssa(
    "idiom",
    loops::idiom::run,
    "Replaces the stores of a loop that fills or copies memory by `memset` or `memcpy`.",
);

pub const FINALS: Pass = over_ssa(
    "finals",
    loops::finals::run,
    "Replaces a loop that only counts by the values that its counters end with.",
);

pub const CARRY: Pass = over_ssa(
    "carry",
    loops::carry::run,
    "Keeps in a register what one iteration stores and the next one loads.",
);

pub const VECT: Pass = over_ssa(
    "vect",
    loops::vectorize::run,
    "Does several iterations of a loop at once, in the lanes of vectors.",
);

pub const IVOPTS: Pass = over_ssa(
    "ivopts",
    loops::reduce::run,
    "Steps addresses that were multiplied out, and drops counters that are no longer needed.",
);

pub const PARTUNROLL: Pass = over_ssa(
    "partunroll",
    loops::unroll_partly::run,
    "Does several iterations of a small loop between two tests.",
);

pub const PRE: Pass = over_ssa(
    "pre",
    pre::run,
    "Reuses at a join what some of the paths into it have loaded or computed already.",
);

pub const RELAX: Pass = over_ssa(
    "relax",
    relax::run,
    "Rewrites operations on floats as far as `-ffast-math` and its parts allow.",
);

pub const REASSOC: Pass = over_ssa(
    "reassoc",
    loops::reassociate::run,
    "Adds to an accumulator last, so that iterations wait less for each other.",
);

pub const SLP: Pass = over_ssa(
    "slp",
    slp::run,
    "Does the same computation for neighbouring elements once, on a vector.",
);

pub const WIDEN: Pass =
    over_ssa("widen", loops::widen::run, "Makes counters that index arrays as wide as pointers.");

pub const IFCVT: Pass = over_ssa(
    "ifcvt",
    branches::convert::run,
    "Computes both arms of a short conditional and selects the result.",
);

pub const STOREMERGE: Pass =
    over_ssa("storemerge", merge::stores::run, "Makes one store of several to neighbouring bytes.");

pub const SINK: Pass =
    over_ssa("sink", sink::run, "Moves a computation down to the branch that needs it.");

pub const PROFILE: Pass = Pass {
    needs: &[State::Cfg],
    leaves: State::Cfg,
    is_asked_for: Some(|it| it.coverage.is_on()),
    ..over_ssa(
        "profile",
        instrument::profile,
        "Counts how often control takes each edge, for gcov.",
    )
};
pub const LIFETIMES: Pass = Pass {
    is_asked_for: Some(|it| it.sanitize.has(Sanitizers::ADDRESS)),
    ..over_ssa(
        "lifetimes",
        instrument::lifetimes,
        "Stops watching the variables that cannot be used outside their scopes.",
    )
};
pub const ASAN: Pass = Pass {
    is_asked_for: Some(|it| it.sanitize.has(Sanitizers::ADDRESS)),
    ..over_ssa(
        "asan",
        instrument::address,
        "Checks each access against the shadow memory, and puts redzones around the locals.",
    )
};
pub const TSAN: Pass = Pass {
    is_asked_for: Some(|it| it.sanitize.has(Sanitizers::THREAD)),
    ..over_ssa(
        "tsan",
        instrument::thread,
        "Tells the race detector of each access that another thread could see.",
    )
};
pub const UBSAN: Pass = Pass {
    is_asked_for: Some(|it| it.sanitize.has(Sanitizers::ANY_UNDEFINED)),
    ..over_ssa(
        "ubsan",
        instrument::undefined,
        "Turns the checks for undefined behaviour that may still fail into branches and calls.",
    )
};
pub const TAILC: Pass = Pass {
    leaves: State::TailCallsMarked,
    ..over_ssa("tailc", tail::calls, "Marks the calls that can become jumps.")
};

pub const OPTIMIZED: Pass = Pass {
    needs: &[State::Ssa, State::TailCallsMarked],
    leaves: State::Finished,
    ..over_ssa("optimized", finish::run, "The final GIMPLE, as it is handed to the back end.")
};
