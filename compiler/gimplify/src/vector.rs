//! GNU vectors. What SSE2 does in one instruction stays whole; all else goes lane by lane.

use gimlet_gimple::{BinaryOp, Op, Ty, UnaryOp, ValueId};
use gimlet_tree::{self as tree, CompareOp, ExprId, Type, TypeKind};

use crate::gimplifier::{Gimplifier, Rvalue, Shape};
use crate::place::{Address, Place};

impl Gimplifier<'_> {
    fn lane_layout(&self, vector: Type) -> (Type, u64) {
        match self.types.kind(vector) {
            TypeKind::Vector { element, lanes } => (element, lanes.into()),
            _ => unreachable!("the tree has a vector here"),
        }
    }

    fn lanes(&mut self, vector: Rvalue, ty: Type) -> Vec<ValueId> {
        let (element, count) = self.lane_layout(ty);
        let lane = self.scalar_type(element);
        let read = |index: u64| match vector {
            Rvalue::Memory(address) => self.load(address.plus(index * lane.size()), lane),
            Rvalue::Scalar(scalar) if !self.function.ty(scalar).is_vector() => scalar,
            _ => self.emit().value(Op::ExtractLane(index as u8), &[vector.scalar()], lane),
        };
        (0..count).map(read).collect()
    }

    fn assemble(&mut self, lanes: &[ValueId], ty: Type) -> Rvalue {
        if let Shape::Scalar(vector) = self.shape(ty) {
            return Rvalue::Scalar(self.emit().value(Op::BuildVector, lanes, vector));
        }
        let address = self.temporary(ty);
        for (index, &lane) in (0..).zip(lanes) {
            self.store(address.plus(index * self.function.ty(lane).size()), lane);
        }
        Rvalue::Memory(address)
    }

    fn map_lanes(
        &mut self,
        (vector, from): (Rvalue, Type),
        to: Type,
        mut map: impl FnMut(&mut Self, usize, ValueId) -> ValueId,
    ) -> Rvalue {
        let lanes = self.lanes(vector, from).into_iter().enumerate();
        let lanes: Vec<_> = lanes.map(|(index, lane)| map(self, index, lane)).collect();
        self.assemble(&lanes, to)
    }

    pub fn splat(&mut self, operand: ExprId, ty: Type) -> Rvalue {
        let lane = self.scalar(operand);
        match self.shape(ty) {
            Shape::Scalar(vector) => {
                Rvalue::Scalar(self.emit().unary(UnaryOp::Splat, lane, vector))
            }
            _ => self.assemble(&vec![lane; self.lane_layout(ty).1 as usize], ty),
        }
    }

    pub fn bit_cast(&mut self, operand: ExprId, to: Type) -> Rvalue {
        match (self.value(operand), self.shape(to)) {
            (Rvalue::Scalar(value), Shape::Scalar(to)) => {
                Rvalue::Scalar(self.emit().bitcast(value, to))
            }
            (value, _) => {
                let address = self.in_memory(value, self.unit[operand].ty);
                self.read(Place::Memory(address.punned()), to)
            }
        }
    }

    pub fn vector_unary(&mut self, op: tree::UnaryOp, ty: Type, operand: Rvalue) -> Rvalue {
        let lane = self.scalar_type(self.lane_layout(ty).0);
        match (operand, self.shape(ty)) {
            (Rvalue::Scalar(value), Shape::Scalar(vector)) if lane.is_int() => {
                let zero = self.function.zero(vector);
                Rvalue::Scalar(match op {
                    tree::UnaryOp::Negate => self.emit().binary(BinaryOp::Sub, zero, value),
                    _ => self.emit().unary(UnaryOp::Not, value, vector),
                })
            }
            _ => self.map_lanes((operand, ty), ty, |this, _, it| this.scalar_unary(op, it, lane)),
        }
    }

    pub fn vector_binary(&mut self, op: tree::BinaryOp, ty: Type, a: Rvalue, b: Rvalue) -> Rvalue {
        let element = self.lane_layout(ty).0;
        let operator = self.operator(op, element);
        if let (Rvalue::Scalar(a), Rvalue::Scalar(b)) = (a, b)
            && operator.works_on_vector(self.function.ty(a))
            && let Some(b) = if operator.is_shift() { self.uniform(b) } else { Some(b) }
        {
            return Rvalue::Scalar(self.scalar_binary(op, element, a, b));
        }
        let right = self.lanes(b, ty);
        self.map_lanes((a, ty), ty, |this, index, it| {
            this.scalar_binary(op, element, it, right[index])
        })
    }

    /// The one count by which every lane is shifted, if the source gave only one.
    fn uniform(&self, count: ValueId) -> Option<ValueId> {
        match self.function.computation(count) {
            _ if !self.function.ty(count).is_vector() => Some(count),
            Some((Op::Unary(UnaryOp::Splat), &[lane])) if !self.home_names.contains(count) => {
                Some(lane)
            }
            _ => None,
        }
    }

    pub fn vector_compare(
        &mut self,
        op: CompareOp,
        ty: Type,
        [a, b]: [Rvalue; 2],
        result: Type,
    ) -> Rvalue {
        let comparison = self.comparison(op, self.lane_layout(ty).0);
        let mask = self.scalar_type(self.lane_layout(result).0);
        let right = self.lanes(b, ty);
        self.map_lanes((a, ty), result, |this, index, lane| {
            let holds = this.emit().compare(comparison, lane, right[index], mask.min(Ty::I64));
            let holds = this.emit().resize(holds, mask, false);
            this.negate(holds)
        })
    }

    pub fn convert_vector(&mut self, operand: ExprId, to: Type) -> Rvalue {
        let (value, from) = (self.value(operand), self.unit[operand].ty);
        let (source, target) = (self.lane_layout(from).0, self.lane_layout(to).0);
        self.map_lanes((value, from), to, |this, _, lane| this.convert_scalar(lane, source, target))
    }

    /// Lays the sources end to end in memory, and picks lanes from there.
    pub fn shuffle(&mut self, sources: &[ExprId], mask: ExprId, ty: Type) -> Rvalue {
        let lane = self.scalar_type(self.lane_layout(ty).0);
        let count = |source: &ExprId| self.lane_layout(self.unit[*source].ty).1;
        let counts: Vec<u64> = sources.iter().map(count).collect();
        let total: u64 = counts.iter().sum();
        let table = self.new_slot(total * lane.size(), 16).punned();
        let mut next = table;
        for (&source, count) in sources.iter().zip(counts) {
            self.initialize(Place::Memory(next), source);
            next = next.plus(count * lane.size());
        }
        let (indices, total) = (self.value(mask), self.long(total as i64));
        self.map_lanes((indices, self.unit[mask].ty), ty, |this, _, index| {
            let index = this.emit().resize(index, Ty::I64, false);
            let index = this.emit().binary(BinaryOp::UnsignedRem, index, total);
            let bytes = this.emit().binary_int(BinaryOp::Mul, index, lane.size().into());
            let address = this.emit().binary(BinaryOp::PointerPlus, table.base, bytes);
            this.load(Address::of(address), lane)
        })
    }
}
