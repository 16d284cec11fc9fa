//! GNU vectors. One that GIMPLE has a type for is a value. Any other is in memory, and is worked on
//! in the largest parts that are.

use gimlet_gimple::{BinaryOp, Op, Ty, UnaryOp, ValueId};
use gimlet_tree::{self as tree, CompareOp, ExprId, Type, TypeKind};

use crate::gimplifier::{Gimplifier, Rvalue, Shape};
use crate::lvalue::{Address, Lvalue};

impl Gimplifier<'_> {
    fn lane_layout(&self, vector: Type) -> (Type, u64) {
        match self.types.kind(vector) {
            TypeKind::Vector { element, lanes } => (element, lanes.into()),
            _ => unreachable!("the tree has a vector here"),
        }
    }

    fn lane_type(&self, vector: Type) -> Ty {
        self.scalar_type(self.lane_layout(vector).0)
    }

    /// How many lanes of a vector can be worked on at once, if they pass through all these types.
    fn lanes_in_part(&self, vector: Type, lanes: &[Ty]) -> u64 {
        let most = |lane: &Ty| Ty::vector(*lane, Ty::LARGEST / lane.size()).map_or(1, Ty::lanes);
        lanes.iter().map(most).fold(self.lane_layout(vector).1, u64::min)
    }

    pub fn cut(&mut self, vector: Rvalue, ty: Type, lanes: u64) -> Vec<ValueId> {
        let (lane, count) = (self.lane_type(ty), self.lane_layout(ty).1);
        let read = |first: u64| match vector {
            Rvalue::Memory(address) => self
                .load(address.plus(first * lane.size()), Ty::vector(lane, lanes).unwrap_or(lane)),
            // The count of a shift.
            Rvalue::Scalar(scalar) if !self.function.ty(scalar).is_vector() => scalar,
            _ => self.emit().slice(vector.scalar(), first, lanes),
        };
        (0..count).step_by(lanes as usize).map(read).collect()
    }

    fn assemble(&mut self, parts: &[ValueId], ty: Type) -> Rvalue {
        match (self.shape(ty), parts) {
            (Shape::Scalar(_), &[whole]) => return Rvalue::Scalar(whole),
            (Shape::Scalar(vector), _) if vector.lanes() == parts.len() as u64 => {
                return Rvalue::Scalar(self.emit().folded(Op::BuildVector, parts, vector));
            }
            _ => {}
        }
        let address = self.temporary(ty).punned();
        for (index, &part) in (0..).zip(parts) {
            self.store(address.plus(index * self.function.ty(part).size()), part);
        }
        self.read(Lvalue::Memory(address), ty)
    }

    /// Makes a `result` of what `compute` gives for the corresponding parts of the operands.
    fn by_parts<const N: usize>(
        &mut self,
        (operands, ty): ([Rvalue; N], Type),
        result: Type,
        mut compute: impl FnMut(&mut Self, [ValueId; N]) -> ValueId,
    ) -> Rvalue {
        let (from, to) = (self.lane_type(ty), self.lane_type(result));
        // A narrow integer becomes a float by way of an `int`, and the reverse.
        let between = if from.is_int() == to.is_int() { from } else { Ty::I32 };
        let lanes = self.lanes_in_part(ty, &[from, between, to]);
        let parts = operands.map(|it| self.cut(it, ty, lanes));
        let results =
            (0..parts[0].len()).map(|index| compute(self, parts.each_ref().map(|it| it[index])));
        let results: Vec<_> = results.collect();
        self.assemble(&results, result)
    }

    pub fn splat(&mut self, operand: ExprId, ty: Type) -> Rvalue {
        let (lane, lanes) = (self.scalar(operand), self.lanes_in_part(ty, &[self.lane_type(ty)]));
        let part = Ty::vector(self.lane_type(ty), lanes)
            .map_or(lane, |part| self.emit().splat(lane, part));
        self.assemble(&vec![part; (self.lane_layout(ty).1 / lanes) as usize], ty)
    }

    pub fn bit_cast(&mut self, operand: ExprId, to: Type) -> Rvalue {
        match (self.value(operand), self.shape(to)) {
            (Rvalue::Scalar(value), Shape::Scalar(to)) => {
                Rvalue::Scalar(self.emit().bitcast(value, to))
            }
            (value, _) => {
                let address = self.in_memory(value, self.unit[operand].ty);
                self.read(Lvalue::Memory(address.punned()), to)
            }
        }
    }

    pub fn vector_unary(&mut self, op: tree::UnaryOp, ty: Type, operand: Rvalue) -> Rvalue {
        self.by_parts(([operand], ty), ty, |this, [it]| {
            this.scalar_unary(op, it, this.function.ty(it))
        })
    }

    pub fn vector_binary(&mut self, op: tree::BinaryOp, ty: Type, a: Rvalue, b: Rvalue) -> Rvalue {
        let element = self.lane_layout(ty).0;
        self.by_parts(([a, b], ty), ty, |this, [a, b]| {
            let b = if this.operator(op, element).is_shift() { this.only_count(b) } else { b };
            this.scalar_binary(op, element, a, b)
        })
    }

    /// The one count by which every lane is shifted, if the source gave only one.
    fn only_count(&mut self, counts: ValueId) -> ValueId {
        match self.function.computation(counts) {
            Some((Op::Unary(UnaryOp::Splat), &[lane])) if !self.home_names.contains(counts) => lane,
            _ => {
                let lane = self.function.as_constant(counts).and_then(|it| it.uniform());
                lane.map_or(counts, |lane| self.function.intern(lane))
            }
        }
    }

    pub fn vector_compare(
        &mut self,
        op: CompareOp,
        ty: Type,
        operands: [Rvalue; 2],
        result: Type,
    ) -> Rvalue {
        let comparison = self.comparison(op, self.lane_layout(ty).0);
        self.by_parts((operands, ty), result, |this, [a, b]| {
            let mask = this.function.ty(a).as_integers();
            if mask.is_vector() {
                return this.emit().value(comparison.into(), &[a, b], mask);
            }
            let holds = this.emit().compare(comparison, a, b, Ty::I8);
            let holds = this.emit().resize(holds, mask, false);
            this.negate(holds)
        })
    }

    pub fn convert_vector(&mut self, operand: ExprId, to: Type) -> Rvalue {
        let (value, from) = (self.value(operand), self.unit[operand].ty);
        let (source, target) = (self.lane_layout(from).0, self.lane_layout(to).0);
        self.by_parts(([value], from), to, |this, [part]| this.convert_scalar(part, source, target))
    }

    /// `__builtin_shufflevector`
    pub fn pick_lanes(&mut self, sources: [ExprId; 2], picks: &[ExprId], ty: Type) -> Rvalue {
        let picks =
            picks.iter().map(|&it| self.unit.int_value(it).expect("a pick is constant") as u64);
        let (picks, values): (Vec<_>, _) = (picks.collect(), sources.map(|it| self.value(it)));
        if let ([Rvalue::Scalar(a), Rvalue::Scalar(b)], Shape::Scalar(_)) = (values, self.shape(ty))
            && self.function.ty(a) == self.function.ty(b)
        {
            return Rvalue::Scalar(self.emit().shuffle([a, b], picks));
        }
        let lanes =
            [0, 1].map(|index| self.cut(values[index], self.unit[sources[index]].ty, 1)).concat();
        self.assemble(&picks.iter().map(|&it| lanes[it as usize]).collect::<Vec<_>>(), ty)
    }

    /// `__builtin_shuffle`
    pub fn shuffle(&mut self, sources: &[ExprId], mask: ExprId, ty: Type) -> Rvalue {
        if let Shape::Scalar(vector) = self.shape(ty) {
            let sources: Vec<_> = sources.iter().map(|&it| self.scalar(it)).collect();
            let operands = [sources[0], sources[sources.len() - 1], self.scalar(mask)];
            return Rvalue::Scalar(self.emit().value(Op::Shuffle, &operands, vector));
        }
        let (lane, count) = (self.lane_type(ty), self.lane_layout(ty).1);
        let total = count * sources.len() as u64;
        let table = self.new_slot(total * lane.size(), 16).punned();
        for (&source, index) in sources.iter().zip(0..) {
            self.initialize(Lvalue::Memory(table.plus(index * count * lane.size())), source);
        }
        let picks = self.value(mask);
        let picks = self.cut(picks, self.unit[mask].ty, 1).into_iter();
        let read = |pick| {
            let pick = self.emit().resize(pick, Ty::I64, false);
            let pick = self.emit().binary_int(BinaryOp::And, pick, (total - 1).into());
            let bytes = self.emit().binary_int(BinaryOp::Mul, pick, lane.size().into());
            let address = self.emit().binary(BinaryOp::PointerPlus, table.base, bytes);
            self.load(Address::of(address), lane)
        };
        let lanes: Vec<_> = picks.map(read).collect();
        self.assemble(&lanes, ty)
    }
}
