//! Vectorises straight-line code: stores to neighbouring elements, and what computes their values
//! in the same way for each.
//!
//! ```text
//!   r->x = a->x + b->x;
//!   r->y = a->y + b->y;      =>      r->{x, y} = a->{x, y} + b->{x, y};
//! ```
//!
//! The vectors are built where the last of the stores is, and kept if they cost less than the
//! statements that they make needless.

use gimlet_base::FxHashMap;
use gimlet_gimple::{
    Access, BinaryOp, BlockId, Builder, Function, Op, StatementId, Ty, UnaryOp, ValueId,
};
use smallvec::SmallVec;

use crate::analysis::alias::{Base, Oracle};
use crate::loops::vectorize::{cost, has_vector_registers, register_size};
use crate::{Context, Unit};

/// How many statements a load or a store may move past.
const FARTHEST: usize = 256;
const DEEPEST: u32 = 10;

type Lanes = SmallVec<[ValueId; 8]>;

pub fn run(function: &mut Function, context: &mut Context) {
    if !has_vector_registers(function) {
        return;
    }
    let (unit, mut oracle) = (context.unit, None);
    for block in (2..function.block_bound()).map(BlockId::new) {
        for run in runs_of_stores(function, block) {
            let mut rest = &run[..];
            while rest.len() > 1 {
                let size = function.ty(function.operand(rest[0], 1)).size();
                let most = (rest.len() as u64).min(register_size(function) / size);
                // A few bytes are merged into an integer instead.
                let mut counts =
                    (1..=most.ilog2()).rev().map(|it| 1 << it).filter(|&it| it as u64 * size >= 8);
                let location = function[rest[0]].location;
                let count = counts
                    .find(|&it| vectorize(function, unit, &mut oracle, &rest[..it]).is_some());
                count.inspect(|it| {
                    context
                        .report
                        .remark(true, location, || format!("{it} stores done as one vector"))
                });
                rest = &rest[count.unwrap_or(1)..];
            }
        }
    }
}

/// What a plain load or store of a possible lane reaches.
fn place(function: &Function, statement: StatementId) -> Option<(Base, Ty, i64)> {
    let (access, value) = match function[statement].op {
        Op::Load(access) => (access, function.result(statement)?),
        Op::Store(access) => (access, function.operand(statement, 1)),
        _ => return None,
    };
    let ((base, offset), ty) =
        (Base::of(function, function.operand(statement, 0)), function.ty(value));
    (!access.volatile && Ty::vector(ty, 2).is_some()).then_some((
        base,
        ty,
        offset.checked_add(access.offset.into())?,
    ))
}

/// Each run goes to consecutive elements.
fn runs_of_stores(function: &Function, block: BlockId) -> Vec<Vec<StatementId>> {
    let stores = || function.code(block).filter(|&it| matches!(function[it].op, Op::Store(_)));
    if stores().nth(1).is_none() {
        return Vec::new();
    }
    let mut groups = FxHashMap::default();
    let keyed = stores().filter_map(|store| {
        let ((base, ty, offset), count) = (place(function, store)?, groups.len());
        Some((*groups.entry((base, ty)).or_insert(count), offset, ty, store))
    });
    let mut keyed: Vec<_> = keyed.collect();
    keyed.sort_by_key(|it| (it.0, it.1));
    let runs = keyed
        .chunk_by(|a, b| a.0 == b.0 && a.1.abs_diff(b.1) == a.2.size())
        .filter(|it| it.len() > 1);
    runs.map(|run| run.iter().map(|it| it.3).collect()).collect()
}

fn vectorize<'a>(
    function: &mut Function,
    unit: Unit<'a>,
    oracle: &mut Option<Oracle<'a>>,
    stores: &[StatementId],
) -> Option<()> {
    let values: Lanes = stores.iter().map(|&it| function.operand(it, 1)).collect();
    let kind =
        |&value: &ValueId| function.computation(value).map(|it| std::mem::discriminant(&it.0));
    let is_constant = |&value: &ValueId| function.as_constant(value).is_some();
    let is_alike = values
        .iter()
        .all(|it| kind(it) == kind(&values[0]) && is_constant(it) == is_constant(&values[0]));
    let is_wide = values.len() as u64 * function.ty(values[0]).size() >= 16;
    (is_alike && (is_wide || !is_constant(&values[0]))).then_some(())?;

    let follows = |first| {
        std::iter::successors(Some(first), |&it| function.next(it))
            .filter(|&it| !function[it].op.is_debug())
    };
    let last = follows(stores[0]).take(FARTHEST).filter(|it| stores.contains(it)).last()?;
    let precedes = std::iter::successors(Some(last), |&it| function.previous(it));
    let window: Vec<_> =
        precedes.filter(|&it| !function[it].op.is_debug()).take(FARTHEST).collect();
    let oracle = &*oracle.get_or_insert_with(|| Oracle::new(function, unit));
    let first_new = function.statement_bound();
    let mut packer = Packer {
        builder: Builder::before(function, last),
        oracle,
        stores,
        window,
        packed: Vec::new(),
    };
    stores.iter().all(|&it| packer.may_sink(unit, it)).then_some(())?;
    let vector = packer.pack(unit, &values, 0)?;
    let (base, access) = packer.lowest(stores[0]);
    packer.builder.store(base, access, vector);

    let saved = packer.savings();
    let built = (first_new..function.statement_bound()).map(StatementId::new);
    let is_native = |it| function.vector_operation(it).is_none_or(|it| unit.can_do(function, it));
    let spent: u64 = built.clone().map(|it| cost::of(function, unit, it)).sum();
    if !cost::pays(spent + u64::from(!function.is_name(vector)), saved)
        || !built.clone().all(is_native)
    {
        built.rev().for_each(|it| function.remove(it));
        return None;
    }
    stores.iter().for_each(|&it| unit.discard(function, it));
    Some(())
}

struct Packer<'p, 'a> {
    builder: Builder<'p>,
    oracle: &'p Oracle<'a>,
    stores: &'p [StatementId],
    /// The last store, and then the statements before it.
    window: Vec<StatementId>,
    /// The scalars whose work a vector does.
    packed: Vec<(Lanes, ValueId)>,
}

impl Packer<'_, '_> {
    /// Whether a load or a store can be made where the last store is.
    fn may_sink(&self, unit: Unit, access: StatementId) -> bool {
        let (function, oracle) = (&*self.builder.function, self.oracle);
        let Some(position) = self.window.iter().position(|&it| it == access) else { return false };
        let (read, written) =
            (oracle.read_by(function, access), oracle.written_by(function, access));
        self.window[..position].iter().filter(|it| !self.stores.contains(it)).all(|&other| {
            !unit.may_interrupt(function, other)
                && !read.or(written).is_some_and(|it| oracle.must_follow(function, other, &it))
                && !written.is_some_and(|it| oracle.may_read(function, other, &it))
        })
    }

    /// The vector that begins where a scalar access does. It spans several members.
    fn lowest(&self, statement: StatementId) -> (ValueId, Access) {
        let function = &*self.builder.function;
        let (Op::Load(access) | Op::Store(access)) = function[statement].op else { unreachable!() };
        (function.operand(statement, 0), Access::at(access.offset))
    }

    /// `None` if no register holds so many of them.
    fn pack(&mut self, unit: Unit, values: &Lanes, depth: u32) -> Option<ValueId> {
        let ty = Ty::vector(self.builder.function.ty(values[0]), values.len() as u64);
        let ty = ty.filter(|it| it.size() <= register_size(self.builder.function))?;
        if let Some(known) = self.packed.iter().find(|it| it.0 == *values) {
            return Some(known.1);
        } else if values.iter().all(|&it| it == values[0]) {
            return Some(self.builder.splat(values[0], ty));
        }
        let definitions = values
            .iter()
            .map(|&it| self.builder.function.definition(it).filter(|it| self.window.contains(it)));
        let vector = definitions.collect::<Option<Vec<_>>>().filter(|_| depth < DEEPEST).and_then(
            |statements| {
                self.load(unit, &statements, ty)
                    .or_else(|| self.operate(unit, &statements, ty, depth))
            },
        );
        self.packed.extend(vector.map(|it| (values.clone(), it)));
        Some(vector.unwrap_or_else(|| self.builder.folded(Op::BuildVector, values, ty)))
    }

    /// For loads that reach both ends of one vector, in any order.
    fn load(&mut self, unit: Unit, loads: &[StatementId], ty: Ty) -> Option<ValueId> {
        let places: Vec<_> =
            loads.iter().map(|&it| place(self.builder.function, it)).collect::<Option<_>>()?;
        let (first, (base, lane, start)) =
            loads.iter().zip(&places).map(|(&it, &place)| (it, place)).min_by_key(|it| it.1.2)?;
        let pick = |it: &(Base, Ty, i64)| {
            let bytes = it.2.abs_diff(start);
            (it.0 == base && bytes % lane.size() == 0).then_some(bytes / lane.size())
        };
        let picks: Vec<_> = places.iter().map(pick).collect::<Option<_>>()?;
        (picks.iter().max() == Some(&(ty.lanes() - 1))
            && loads.iter().all(|&it| self.may_sink(unit, it)))
        .then_some(())?;
        let (base, access) = self.lowest(first);
        let vector = self.builder.load(ty, base, access);
        Some(if picks.iter().copied().eq(0..ty.lanes()) {
            vector
        } else {
            self.builder.shuffle([vector; 2], picks)
        })
    }

    /// For statements with one operator.
    fn operate(
        &mut self,
        unit: Unit,
        statements: &[StatementId],
        ty: Ty,
        depth: u32,
    ) -> Option<ValueId> {
        let function = &*self.builder.function;
        let (op, model) = (function[statements[0]].op, function.operands(statements[0]).to_vec());
        let is_like = |&it: &StatementId| {
            function[it].op == op && function.ty(function.operand(it, 0)) == function.ty(model[0])
        };
        let is_lanewise = match op {
            Op::Binary(op) => op != BinaryOp::PointerPlus,
            Op::Unary(op) => op != UnaryOp::Bitcast,
            Op::Select(_) => function.ty(model[0]).size() == ty.lane().size(),
            _ => false,
        };
        // The rounding mode is the same at the last store only if no call comes between.
        let is_fixed = function.reads_rounding_mode(statements[0]);
        (is_lanewise && !is_fixed && statements.iter().all(is_like)).then_some(())?;
        let kind = |value| {
            function.computation(value).map(|it| {
                (
                    std::mem::discriminant(&it.0),
                    function.definition(value).and_then(|it| place(function, it)).map(|it| it.0),
                )
            })
        };
        let likeness = |a, b| u8::from(a == b) + u8::from(kind(a) == kind(b));
        let operand = |statement, index: usize| match (op, function.operands(statement)) {
            (Op::Binary(op), &[a, b])
                if op.is_commutative()
                    && likeness(b, model[0]) + likeness(a, model[1])
                        > likeness(a, model[0]) + likeness(b, model[1]) =>
            {
                [b, a][index]
            }
            (_, operands) => operands[index],
        };
        let columns: Vec<Lanes> = (0..model.len())
            .map(|index| statements.iter().map(|&it| operand(it, index)).collect())
            .collect();
        let mut inputs = Lanes::new();
        for (index, column) in columns.iter().enumerate() {
            inputs.push(match matches!(op, Op::Binary(op) if op.is_shift()) && index == 1 {
                true => column.iter().all(|&it| it == column[0]).then_some(column[0])?,
                false => self.pack(unit, column, depth + 1)?,
            });
        }
        Some(match inputs.get(1).and_then(|&it| cost::as_shift(self.builder.function, it)) {
            Some(count) if op == BinaryOp::Mul.into() => {
                self.builder.binary_int(BinaryOp::ShiftLeft, inputs[0], count.into())
            }
            _ => self.builder.value(op, &inputs, ty),
        })
    }

    /// The cost of the scalar statements that nothing else needs.
    fn savings(&self) -> u64 {
        let (function, mut dead) = (&*self.builder.function, self.stores.to_vec());
        for &statement in &self.window {
            let is_packed = |value: &ValueId| self.packed.iter().any(|it| it.0.contains(value));
            let result = function.result(statement).filter(is_packed);
            if result.is_some_and(|it| function.uses(it).all(|it| dead.contains(&it.statement))) {
                dead.push(statement);
            }
        }
        dead.into_iter().map(|it| cost::of_scalar(function, it)).sum()
    }
}
