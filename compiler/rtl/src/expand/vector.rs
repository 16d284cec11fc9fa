//! Vectors of 16 bytes, with the instructions of SSE2.

use gimlet_gimple::{BinaryOp, Ty, ValueId};
use gimlet_x86::Mode::{self, SI, V2DI, V4SI, V8HI};
use gimlet_x86::{Code, Operand, Reg, optab, pat};

use super::Expander;
use super::statement::rtx_code;
use super::value::mode_of;

/// The selector of `pshufd` that takes these 32-bit lanes, lowest first.
fn shuffle(lanes: [u8; 4]) -> i64 {
    lanes.iter().rev().fold(0, |selector, &lane| selector << 2 | i64::from(lane))
}

/// The integer vector whose lanes have this many bytes.
fn lanes_of_size(bytes: u64) -> Mode {
    mode_of(Ty::int_of_size(bytes).and_then(Ty::vector_of).expect("a lane has at most 8 bytes"))
}

impl Expander<'_> {
    pub(super) fn vector_binary(&mut self, op: BinaryOp, result: ValueId, a: ValueId, b: ValueId) {
        let (dest, mode) = (self.dest(result), self.mode(result));
        let Some(pattern) = optab(rtx_code(op), mode) else {
            return self.multiply_v4si(dest, a, b);
        };
        let (a, b) = if op.is_commutative() { self.commuted(a, b) } else { (a, b) };
        let second = match self.int(b) {
            Some(count) if op.is_shift() => Operand::Imm(count & 0xff),
            None if op.is_shift() => compute!(self, pat::MOVD_TO_SSE, V2DI, self.reg(b)).into(),
            _ => self.reg_or_mem(b),
        };
        emit!(self, pattern, mode, dest, self.reg(a), second);
    }

    /// SSE2 multiplies only the even lanes, so the odd ones take a second turn.
    fn multiply_v4si(&mut self, dest: Reg, a: ValueId, b: ValueId) {
        let even = [a, b].map(|it| self.reg(it));
        let odd = even.map(|it| compute!(self, pat::PSHUFD, V4SI, it, shuffle([1, 1, 3, 3])));
        let [even, odd] = [even, odd].map(|[a, b]| {
            let products = compute!(self, pat::PMULUDQ, V2DI, a, b);
            compute!(self, pat::PSHUFD, V4SI, products, shuffle([0, 2, 0, 0]))
        });
        emit!(self, pat::PUNPCKL, V4SI, dest, even, odd);
    }

    pub(super) fn vector_not(&mut self, result: ValueId, a: ValueId) {
        let mode = self.mode(result);
        let pattern = optab(Code::Xor, mode).expect("every vector has bitwise operators");
        emit!(
            self,
            pattern,
            mode,
            self.dest(result),
            self.reg(a),
            self.sse_constant(mode, u128::MAX)
        );
    }

    /// A vector whose lowest lane is the scalar.
    fn low_lane(&mut self, scalar: ValueId) -> Reg {
        let input = self.reg(scalar);
        match self.ty(scalar) {
            Ty::F32 | Ty::F64 => {
                // The copy gives the scalar a pseudo that is spilled whole.
                let vector = self.temporary(V4SI);
                self.mov(self.mode(scalar), vector, input);
                vector
            }
            Ty::I64 => compute!(self, pat::MOVQ_TO_SSE, V2DI, input),
            _ => compute!(self, pat::MOVD_TO_SSE, V4SI, input),
        }
    }

    pub(super) fn splat(&mut self, result: ValueId, scalar: ValueId) {
        let dest = self.dest(result);
        self.splat_into(dest, scalar);
    }

    pub(super) fn splat_into(&mut self, dest: Reg, scalar: ValueId) {
        let (mut vector, mut size) = (self.low_lane(scalar), self.ty(scalar).size());
        while size < 4 {
            vector = compute!(self, pat::PUNPCKL, lanes_of_size(size), vector, vector);
            size *= 2;
        }
        let lanes = if size == 4 { [0; 4] } else { [0, 1, 0, 1] };
        emit!(self, pat::PSHUFD, V4SI, dest, vector, shuffle(lanes));
    }

    /// Interleaves neighbours, in lanes that double in size.
    pub(super) fn build_vector(&mut self, result: ValueId, lanes: &[ValueId]) {
        let mut size = self.ty(lanes[0]).size();
        let mut parts: Vec<Reg> = lanes.iter().map(|&lane| self.low_lane(lane)).collect();
        while parts.len() > 2 {
            let join =
                |pair: &[Reg]| compute!(self, pat::PUNPCKL, lanes_of_size(size), pair[0], pair[1]);
            parts = parts.chunks(2).map(join).collect();
            size *= 2;
        }
        emit!(self, pat::PUNPCKL, V2DI, self.dest(result), parts[0], parts[1]);
    }

    pub(super) fn extract_lane(&mut self, result: ValueId, vector: ValueId, lane: u8) {
        let (ty, dest, input) = (self.ty(result), self.dest(result), self.reg(vector));
        let lanes = match ty {
            Ty::I8 if lane % 2 == 1 => {
                let word = compute!(self, pat::PEXTRW, SI, input, i64::from(lane / 2));
                return emit!(self, pat::SHR, SI, dest, word, 8);
            }
            Ty::I8 => return emit!(self, pat::PEXTRW, SI, dest, input, i64::from(lane / 2)),
            Ty::I16 => return emit!(self, pat::PEXTRW, SI, dest, input, i64::from(lane)),
            Ty::I32 | Ty::F32 => [lane; 4],
            _ => [2, 3, 2, 3],
        };
        let lowest = if lane == 0 {
            input
        } else {
            compute!(self, pat::PSHUFD, V8HI, input, shuffle(lanes))
        };
        if ty.is_float() {
            self.mov(mode_of(ty), dest, lowest)
        } else {
            self.cross_over(dest, mode_of(ty), lowest)
        }
    }
}
