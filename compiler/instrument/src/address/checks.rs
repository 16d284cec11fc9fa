//! Puts a test of the shadow before each access that could be wrong.
//!
//! An access needs none if it is plainly within a variable that is in scope, or if the same bytes
//! have passed a test on every path to it, with nothing since that could free or poison them.

use gimlet_base::graph::Graph;
use gimlet_base::options::{SanitizerOptions, Sanitizers};
use gimlet_base::{BitSet, FxHashMap, Runtime, Symbols};
use gimlet_gimple::{
    Access, BinaryOp, BlockId, Builder, Comparison, Dominators, Function, Intrinsic, Loops, Op,
    StatementId, Ty, ValueId,
};
use smallvec::SmallVec;

use super::{GRANULE, SHADOW_OFFSET};
use crate::access::{Area, areas};
use crate::code::{Calls, branch, divert, in_block};

/// A longer copy or fill is left to the library, which checks every byte.
const LONGEST_INLINE: u64 = 64;
/// No redzone is shorter, so an access that is probed at this distance cannot straddle one.
const PROBE_DISTANCE: u64 = 16;

pub fn insert(
    function: &mut Function,
    out_of_scope: &BitSet<StatementId>,
    symbols: &Symbols,
    options: &SanitizerOptions,
) {
    let recovers = options.recovering.has(Sanitizers::ADDRESS);
    let dominators = Dominators::new(function);
    let mut epochs = Epochs::new(function, &dominators);
    let mut passed = FxHashMap::<(ValueId, i64), (u64, Epoch, BlockId)>::default();
    let (mut checks, mut granules) = (Vec::new(), Granules::default());
    for &block in dominators.reverse_postorder() {
        epochs.enter(function, &dominators, block);
        granules.clear();
        for statement in function.code(block).collect::<SmallVec<[_; 16]>>() {
            let mut areas = areas(function, statement);
            areas.retain(|it| {
                let is_sure = it.slot(function).is_some() && !out_of_scope.contains(statement)
                    || it.is_in_symbol(function, symbols);
                !is_sure
                    && it.size != Some(0)
                    && if it.is_write { options.writes } else { options.reads }
            });
            let is_long = |it: &Area| it.size.is_none_or(|size| size > LONGEST_INLINE);
            if areas.iter().any(is_long) && leave_to_library(function, statement, symbols) {
                continue;
            }
            for area in areas {
                let size = area.size.expect("any other has gone to the library");
                let is_known =
                    passed.get(&(area.base, area.offset)).is_some_and(|&(most, epoch, at)| {
                        size <= most && epoch == epochs.now && dominators.dominates(at, block)
                    });
                if !is_known || recovers {
                    passed.insert((area.base, area.offset), (size, epochs.now, block));
                    checks.push(Check::new(function, statement, area, &mut granules));
                }
            }
            if may_poison(function[statement].op) {
                epochs.advance();
                granules.clear();
            }
        }
        epochs.leave(block);
    }
    for of_statement in checks.chunk_by(|a, b| a.statement == b.statement).rev() {
        of_statement.iter().for_each(|check| check.build(function, symbols, recovers));
    }
}

/// An atomic operation counts too: another thread may free memory once it has seen one.
fn may_poison(op: Op) -> bool {
    match op {
        Op::Intrinsic(it) => !matches!(it, Intrinsic::Check(_) | Intrinsic::Prefetch { .. }),
        _ => matches!(op, Op::Call(_) | Op::Asm(_)),
    }
}

/// Makes a call of a `MemCopy` or a `MemSet`. Gives whether it was one.
fn leave_to_library(function: &mut Function, statement: StatementId, symbols: &Symbols) -> bool {
    let (callee, &[to, mut from, size]) = (
        match function[statement].op {
            Op::MemCopy { may_overlap: true, .. } => Runtime::memmove,
            Op::MemCopy { .. } => Runtime::memcpy,
            Op::MemSet { .. } => Runtime::memset,
            _ => return false,
        },
        function.operands(statement),
    ) else {
        return false;
    };
    let mut code = Builder::before(function, statement);
    from = code.resize(from, code.function.ty(from).promoted(), false);
    code.call_symbol(symbols.runtime(callee), &[to, from, size]);
    function.remove(statement);
    true
}

/// A stretch of the code in which nothing is freed or poisoned.
type Epoch = u32;

struct Epochs {
    now: Epoch,
    latest: Epoch,
    at_end: Vec<Option<Epoch>>,
    /// The headers of the loops in which nothing is.
    calm_loops: BitSet<BlockId>,
}

impl Epochs {
    fn new(function: &Function, dominators: &Dominators) -> Self {
        let may_poison =
            |&block: &BlockId| function.code(block).any(|it| may_poison(function[it].op));
        let poisoning: BitSet<BlockId> = function.blocks().filter(may_poison).collect();
        let loops = Loops::new(function, dominators);
        let calm =
            loops.iter().filter(|(_, it)| !it.blocks.iter().any(|&it| poisoning.contains(it)));
        let calm_loops = calm.map(|(_, it)| it.header).collect();
        Self { now: 0, latest: 0, at_end: vec![None; function.block_bound()], calm_loops }
    }

    /// Blocks come in reverse postorder.
    fn enter(&mut self, function: &Function, dominators: &Dominators, block: BlockId) {
        let is_calm_latch =
            |from| self.calm_loops.contains(block) && dominators.dominates(block, from);
        let ways_in = function.predecessors(block).filter(|&from| !is_calm_latch(from));
        let common =
            ways_in.map(|from| self.at_end[from.index()]).reduce(|a, b| a.filter(|_| a == b));
        match common.flatten() {
            Some(epoch) => self.now = epoch,
            None => self.advance(),
        }
    }

    fn advance(&mut self) {
        self.latest += 1;
        self.now = self.latest;
    }

    fn leave(&mut self, block: BlockId) {
        self.at_end[block.index()] = Some(self.now);
    }
}

/// For a base and an offset, the number of the granule there. The members of a struct share one,
/// since each whole granule further on is one byte further in the shadow.
type Granules = FxHashMap<(ValueId, i64), ValueId>;

struct Check {
    statement: StatementId,
    area: Area,
    probes: SmallVec<[Probe; 2]>,
}

/// One look at the shadow, for some bytes that lie within a granule or fill two.
#[derive(Clone, Copy)]
struct Probe {
    /// From the base of the area.
    offset: i64,
    size: u64,
    granule: ValueId,
    shadow: Access,
}

impl Check {
    fn new(
        function: &mut Function,
        statement: StatementId,
        area: Area,
        granules: &mut Granules,
    ) -> Self {
        let mut code = Builder::before(function, statement);
        let mut probe = |distance: u64, size| {
            let offset = area.offset.wrapping_add(distance as i64);
            let further = i16::try_from(offset.div_euclid(GRANULE as i64)).unwrap_or(0);
            let start = offset - i64::from(further) * GRANULE as i64;
            let granule = *granules.entry((area.base, start)).or_insert_with(|| {
                let address = code.offset(area.base, start);
                code.binary_int(BinaryOp::LogicalShiftRight, address, GRANULE.ilog2().into())
            });
            Probe { offset, size, granule, shadow: Access::at(SHADOW_OFFSET + i32::from(further)) }
        };
        let probes = match (area.natural_size(), area.size.unwrap_or(1) - 1) {
            (Some(size), _) => [probe(0, size)].into_iter().collect(),
            (None, last) => {
                let inner = (0..last.min(LONGEST_INLINE)).step_by(PROBE_DISTANCE as usize);
                inner.chain([last]).map(|distance| probe(distance, 1)).collect()
            }
        };
        Check { statement, area, probes }
    }

    fn build(&self, function: &mut Function, symbols: &Symbols, recovers: bool) {
        let Check { statement, area, .. } = *self;
        let report = function.new_block();
        for &Probe { offset, size, granule, shadow } in &self.probes {
            let ty = if size > GRANULE { Ty::I16 } else { Ty::I8 };
            let mut code = Builder::before(function, statement);
            let is_marked = (Comparison::Ne, [code.load(ty, granule, shadow), code.int(ty, 0)]);
            if size >= GRANULE {
                divert(function, statement, is_marked, report);
                continue;
            }
            // The bytes may still be among the first ones of the granule, which are allowed.
            let partial = function.new_block();
            let rest = divert(function, statement, is_marked, partial);
            let mut code = in_block(function, partial, statement);
            let allowed = code.load(Ty::I8, granule, shadow);
            let low = code.resize(area.base, Ty::I8, false);
            let first =
                code.binary_int(BinaryOp::Add, low, offset.rem_euclid(GRANULE as i64).into());
            let first = code.binary_int(BinaryOp::And, first, (GRANULE - 1).into());
            let last = code.binary_int(BinaryOp::Add, first, (size - 1).into());
            branch(&mut code, (Comparison::Ge, [last, allowed]), [report, rest]);
        }
        let rest = function.block_of(statement);
        let mut code = in_block(function, report, statement);
        let verb = if area.is_write { "store" } else { "load" };
        let ending = if recovers { "_noabort" } else { "" };
        let address = code.offset(area.base, area.offset);
        match area.natural_size() {
            Some(size) => code.call_support(
                symbols,
                &format!("__asan_report_{verb}{size}{ending}"),
                &[address],
            ),
            None => {
                let size = code.long(area.size.unwrap_or(0));
                code.call_support(
                    symbols,
                    &format!("__asan_report_{verb}_n{ending}"),
                    &[address, size],
                );
            }
        }
        match recovers {
            true => _ = function.add_edge(report, rest),
            false => _ = code.effect(Op::Unreachable, &[]),
        }
    }
}
