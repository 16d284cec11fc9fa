//! Address modes to expressions, and back.

use super::{Expr, Node, Rtx};
use crate::{Anchor, Code, Mem, Mode, Reg, Reloc};

impl Rtx {
    /// The address of `mem` as a sum in `mode`: `(plus (plus (mult index scale) base) displacement)`.
    pub fn address(&mut self, mem: &Mem, mode: Mode) -> Expr {
        let index = mem.index.map(|index| {
            let index = self.add(Node::Reg(index, mode));
            if mem.scale == 1 {
                return index;
            }
            let scale = self.add(Node::Int(mem.scale.into()));
            self.apply(Code::Mult, mode, &[index, scale])
        });
        let base =
            mem.base.filter(|&base| base != Reg::RIP).map(|base| self.add(Node::Reg(base, mode)));
        let displacement = match (mem.anchor, mem.disp) {
            (Anchor::None, 0) => None,
            (Anchor::None, disp) => Some(self.add(Node::Int(disp.into()))),
            (anchor, disp) => Some(self.add(Node::Address(anchor, disp))),
        };
        let terms = [index, base, displacement].into_iter().flatten();
        terms
            .reduce(|sum, term| self.apply(Code::Plus, mode, &[sum, term]))
            .unwrap_or_else(|| self.add(Node::Int(0)))
    }

    /// The position-independent address mode that computes `expr`, all of whose parts must be in `mode`.
    pub fn decompose_address(&self, expr: Expr, mode: Mode) -> Option<Mem> {
        let mut sum = Sum { terms: [None; 2], constant: 0, anchor: Anchor::None };
        sum.add(self, expr, 1, mode)?;
        let disp = i32::try_from(mode.sign_extend(sum.constant)).ok()?;
        let (base, index, scale) = match sum.terms {
            [None, _] => (None, None, 1),
            [Some((reg, 1)), None] => (Some(reg), None, 1),
            [Some((reg, scale @ (2 | 3 | 5 | 9))), None] => (Some(reg), Some(reg), scale - 1),
            [Some((reg, scale)), None] => (None, Some(reg), scale),
            [Some((index, 1)), Some((base, 1))] if index != Reg::RSP && !index.is_virtual() => {
                (Some(base), Some(index), 1)
            }
            [Some((base, 1)), Some((index, scale))] | [Some((index, scale)), Some((base, 1))] => {
                (Some(base), Some(index), scale)
            }
            _ => return None,
        };
        let mut mem = Mem {
            base,
            index,
            scale: u8::try_from(scale).ok()?,
            disp,
            anchor: sum.anchor,
            ..Mem::ZERO
        };
        if sum.anchor != Anchor::None && !matches!(sum.anchor.reloc(), Reloc::TpOff | Reloc::DtpOff)
        {
            // The code model promises only that symbols, and so the bytes near them, are within 2 GiB.
            if sum.terms[0].is_some() || disp.unsigned_abs() >= 1 << 24 {
                return None;
            }
            mem.base = Some(Reg::RIP);
        }
        mem.is_legitimate().then_some(mem)
    }
}

/// Two scaled registers, a constant and an anchor.
struct Sum {
    terms: [Option<(Reg, i64)>; 2],
    constant: i64,
    anchor: Anchor,
}

impl Sum {
    fn add(&mut self, rtx: &Rtx, expr: Expr, factor: i64, mode: Mode) -> Option<()> {
        match rtx[expr] {
            Node::Int(value) => {
                self.constant = self.constant.wrapping_add(value.wrapping_mul(factor))
            }
            Node::Address(anchor, offset) if factor == 1 && self.anchor == Anchor::None => {
                (self.anchor, self.constant) = (anchor, self.constant.wrapping_add(offset.into()));
            }
            Node::Reg(reg, own) if own == mode => {
                let term = self
                    .terms
                    .iter_mut()
                    .find(|term| term.is_none_or(|(known, _)| known == reg))?;
                let (_, scale) = term.get_or_insert((reg, 0));
                *scale = scale.checked_add(factor)?;
            }
            Node::Apply(code, own, arguments) if own == mode => {
                let &[left, right] = &*arguments else { return None };
                match (code, rtx[right]) {
                    (Code::Plus, _) => {
                        self.add(rtx, left, factor, mode)?;
                        self.add(rtx, right, factor, mode)?;
                    }
                    (Code::Minus, Node::Int(_)) => {
                        self.add(rtx, left, factor, mode)?;
                        self.add(rtx, right, -factor, mode)?;
                    }
                    (Code::Mult, Node::Int(scale @ 1..=9)) => {
                        self.add(rtx, left, factor.checked_mul(scale)?, mode)?
                    }
                    (Code::Ashift, Node::Int(count @ 0..=3)) => {
                        self.add(rtx, left, factor.checked_mul(1 << count)?, mode)?
                    }
                    _ => return None,
                }
            }
            _ => return None,
        }
        Some(())
    }
}
