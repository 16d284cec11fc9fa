//! Follows constants and pointers through a function, to find accesses that are sure to go wrong.
//!
//! ```c
//! char *p = malloc (4);
//! memcpy (p, s, 8);    // writes past the end
//! if (x) free (p);
//! p[0] = 0;            // not reported: it is wrong on only some paths
//! ```
//!
//! It is one walk over the tree, in the order of execution. It knows only locals whose address is
//! never taken. Where paths join it keeps what all agree on, and at a loop or a label only the
//! variables that are assigned once.
//!
//! gcc says nothing of code that its optimiser removes. So nothing is reported under a test that
//! may be a constant in disguise, and a test that an optimiser might decide ends the trust in every
//! earlier assignment.

mod access;
mod allocation;
mod condition;
mod expression;
mod facts;
mod formatted;
mod library;
mod statement;

use facts::{Basis, Facts, Key, Object, Pointer, Value};
use gimlet_base::{FxHashMap, FxHashSet, Level};

use crate::prelude::*;

/// Deeper in a function than this, the walk gives up.
const MOST_DEPTH: u32 = 200;

/// Whether control can come to a point.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reach {
    Dead,
    /// A test on the way may be constant.
    Doubtful,
    Live,
}

/// A warning that something later may still withdraw.
struct Pending {
    warning: Warning,
    span: Span,
    message: String,
}

/// The innermost loop or `switch`.
#[derive(Clone, Copy)]
struct Exits {
    on_break: Reach,
    /// Whether a `continue` has been met.
    continues: bool,
    /// For a `switch`: how its head is reached, and the only case that it can choose.
    head: (Reach, Option<Option<LabelId>>),
}

/// A loop that counts from one constant to another.
struct Rounds {
    counter: DeclId,
    last: u128,
    /// The value of `Walker::branches` in its body.
    branches: u32,
    /// What goes wrong in its last round, if nothing leaves the loop before.
    faults: Vec<Span>,
}

struct Walker<'w, 'c, 'a, 'source> {
    lints: &'w Lints<'c, 'a, 'source>,
    unit: &'w Unit,
    facts: Facts,
    /// How often each local is given a value.
    assignments: FxHashMap<DeclId, u32>,
    /// The locals whose block has ended.
    ended: FxHashSet<DeclId>,
    /// How well each label is reached by the jumps so far.
    jumps: FxHashMap<LabelId, Reach>,
    reach: Reach,
    exits: Exits,
    rounds: Option<Rounds>,
    /// How many branches and loops enclose this point.
    branches: u32,
    depth: u32,
    has_given_up: bool,
    /// Counts the tests that an optimiser might decide.
    time: u32,
    /// Memory has been written, so what is read from it may be known.
    has_stored: bool,
    /// The variables that some test has looked at.
    tested: FxHashSet<DeclId>,
    /// For the hidden length of an array, the variable that it is a copy of.
    lengths: FxHashMap<DeclId, DeclId>,
    /// Due if the function returns before it does anything else.
    escape: Option<Pending>,
    /// Due unless a character is stored afterwards.
    unterminated: Vec<Pending>,
}

impl<'c, 'a, 'source> Lints<'c, 'a, 'source> {
    pub(super) fn wants_values(&self) -> bool {
        use Warning::*;
        let usual = [
            AggressiveLoopOptimizations,
            AllocSizeLargerThan,
            FreeNonheapObject,
            ReturnLocalAddr,
            StringopOverflow,
            StringopOverread,
        ];
        #[rustfmt::skip]
        let others = [
            AllocZero, AllocaLargerThan, ArrayBounds, DanglingPointer, FormatOverflow, FormatTruncation,
            MismatchedDealloc, NonnullCompare, NullDereference, Restrict, StrictAliasing, StringCompare,
            StringopTruncation, UseAfterFree, VlaLargerThan, ZeroLengthBounds,
        ];
        self.body.has_suspect_call
            || others.iter().any(|&it| self.wants(it))
            || usual.iter().any(|&it| self.wants(it) && self.is_named(it))
    }

    pub(super) fn is_named(&self, warning: Warning) -> bool {
        self.pp.diagnostics.setting(warning, self.adjacent_tokens[0]).is_named
    }

    /// Whether to give a warning that gcc gives only from some level of optimisation on. One that is
    /// asked for by name is given at any level.
    fn is_due(&self, warning: Warning, level: Level) -> bool {
        self.wants(warning) && (self.pp.options.level >= level || self.is_named(warning))
    }

    fn walker(&self) -> Walker<'_, 'c, 'a, 'source> {
        Walker {
            lints: self,
            unit: &self.unit,
            facts: Facts::default(),
            assignments: FxHashMap::default(),
            ended: FxHashSet::default(),
            jumps: FxHashMap::default(),
            reach: Reach::Live,
            exits: Exits { on_break: Reach::Dead, continues: false, head: (Reach::Live, None) },
            rounds: None,
            branches: 0,
            depth: 0,
            has_given_up: false,
            time: 0,
            has_stored: false,
            tested: FxHashSet::default(),
            lengths: FxHashMap::default(),
            escape: None,
            unterminated: Vec::new(),
        }
    }

    /// Whether a call of the library is wrong by its arguments alone. Without any flag, only a
    /// function with such a call is walked.
    #[inline]
    pub fn is_suspect(&self, callee: ExprId, call: ExprId) -> bool {
        matches!(self.unit[callee].kind, ExprKind::Global(symbol, _) if self.symbols[symbol].attributes.library)
            && self.has_wrong_arguments(call)
    }

    fn has_wrong_arguments(&self, call: ExprId) -> bool {
        let ExprKind::Call(_, arguments) = self.unit[call].kind else { return false };
        let kinds = || {
            self.unit[arguments].iter().map(|&it| self.unit[self.unit.without_conversions(it)].kind)
        };
        if !kinds().any(|it| {
            matches!(it, ExprKind::AddressOf(_) | ExprKind::Decay(_) | ExprKind::Int(..0))
        }) {
            return false;
        }
        // Looking only a little way into the arguments keeps calls within calls cheap.
        Walker { depth: MOST_DEPTH - 16, ..self.walker() }.value(call);
        !self.found.take().is_empty()
    }

    pub(super) fn warn_of_values(&self, id: FunctionId, exprs: &[Expr], stmts: &[Stmt]) {
        let (unit, mut walker) = (&self.unit, self.walker());
        let assigned = exprs.iter().filter_map(|expr| match expr.kind {
            ExprKind::Assign(target, _) | ExprKind::Modify { target, .. } => unit.named(target),
            _ => None,
        });
        let mut count = |decl| *walker.assignments.entry(decl).or_default() += 1;
        assigned.chain(unit[id].parameters.iter().copied()).for_each(&mut count);
        for stmt in stmts {
            match stmt.kind {
                StmtKind::Declare(decl, Init::Value(_) | Init::Parts(_)) => count(decl),
                StmtKind::Asm(id) => unit[id]
                    .outputs
                    .iter()
                    .filter_map(|it| unit.named(it.value))
                    .for_each(&mut count),
                _ => {}
            }
        }
        for &parameter in &unit[id].parameters {
            let is_pointer = self.class_of(unit[parameter].ty) == Class::Pointer;
            let argument = Value::Pointer(Pointer::to(Object::Argument(parameter), None));
            walker.assign(parameter, if is_pointer { argument } else { Value::Outside });
        }
        walker.statement(unit[id].body);
        walker.leave();
        for Pending { warning, span, message } in walker.unterminated {
            self.warn(warning, span, message);
        }
    }
}

impl Walker<'_, '_, '_, '_> {
    /// Whether a fault that rests on `basis` is sure to happen here.
    fn is_sure(&self, basis: Basis) -> bool {
        self.reach == Reach::Live
            && !self.has_given_up
            && basis.since >= self.time
            && !basis.is_last_round
    }

    /// Whether every use of a variable is in plain sight.
    fn is_tracked(&self, decl: DeclId) -> bool {
        let (ty, is_plain) =
            (self.unit[decl].ty, |it: &Local| !it.address_taken && !it.is_captured);
        self.unit.local(decl).is_some_and(is_plain)
            && !ty.is_volatile()
            && matches!(self.lints.class_of(ty), Class::Integer | Class::Pointer)
    }

    fn assign(&mut self, decl: DeclId, mut value: Value) {
        if let Value::Number(_, basis) | Value::Pointer(Pointer { basis, .. }) = &mut value {
            basis.since = basis.since.min(self.time);
        }
        self.rounds.take_if(|it| it.counter == decl);
        if self.is_tracked(decl) {
            self.facts.set(Key::Variable(decl), value, self.assignments.get(&decl) == Some(&1));
        }
    }

    /// Walks something that may nest, unless it is too deep.
    fn nested<R>(&mut self, otherwise: R, walk: impl FnOnce(&mut Self) -> R) -> R {
        self.has_given_up |= self.depth >= MOST_DEPTH;
        if self.has_given_up {
            return otherwise;
        }
        self.depth += 1;
        let result = walk(self);
        self.depth -= 1;
        result
    }

    /// The function returns here.
    fn leave(&mut self) {
        if let Some(Pending { warning, span, message }) =
            self.escape.take().filter(|_| self.is_sure(Basis::PLAIN))
        {
            self.lints.warn(warning, span, message);
        }
    }
}
