//! Finds an object that one expression changes and uses again with no order between the two:
//! `i = i++`, `a[i] = i++`, `f (i++, i)`.

use crate::prelude::*;

/// An expression with more uses than this, or more levels, is not checked to its end.
const LIMIT: usize = 128;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Use {
    Read,
    Write,
    /// A write that a sequence point has completed.
    Completed,
}

/// The lvalues that an expression uses, operand after operand.
#[derive(Default)]
struct Uses {
    list: Vec<(ExprId, Use)>,
    has_write: bool,
    depth: usize,
    clash: Option<ExprId>,
}

impl Uses {
    fn complete_since(&mut self, start: usize) {
        self.list[start..]
            .iter_mut()
            .filter(|it| it.1 == Use::Write)
            .for_each(|it| it.1 = Use::Completed);
    }
}

impl Lints<'_, '_, '_> {
    pub(super) fn warn_of_unsequenced(&self, statements: &[Stmt]) {
        let mut uses = Uses::default();
        for stmt in statements {
            self.unit.for_each_expression(stmt, |expr| {
                self.gather_uses(expr, &mut uses);
                if let Some(span) = uses.clash.take().map(|place| self.span(place)) {
                    lint!(
                        self,
                        SequencePoint,
                        span,
                        "operation on '{}' may be undefined",
                        self.text(span)
                    );
                }
                uses.list.clear();
                uses.has_write = false;
            });
        }
    }

    fn gather_uses(&self, expr: ExprId, uses: &mut Uses) {
        use ExprKind::*;
        let start = uses.list.len();
        if start.max(uses.depth) > LIMIT {
            return;
        }
        uses.depth += 1;
        match self.unit[expr].kind {
            Local(_) | Global(..) | Deref(_) | Index(..) | Member(..) => {
                self.gather_address(expr, uses);
                uses.list.push((expr, Use::Read));
            }
            AddressOf(place) | Decay(place) => self.gather_address(place, uses),
            kind @ (Assign(target, value) | Modify { target, value, .. }) => {
                self.gather_address(target, uses);
                if let Modify { .. } = kind {
                    uses.list.push((target, Use::Read));
                }
                let middle = uses.list.len();
                self.gather_uses(value, uses);
                self.find_clash(uses, start, middle);
                if uses.list[start..]
                    .iter()
                    .any(|&(it, how)| how == Use::Write && self.is_same_object(it, target))
                {
                    uses.clash = Some(target);
                }
                uses.list.push((target, Use::Write));
                uses.has_write = true;
            }
            Comma(first, _) | And(first, _) | Or(first, _) | Conditional(first, ..) => {
                self.gather_uses(first, uses);
                uses.complete_since(start);
                self.operands_of(expr)[1..].iter().for_each(|&it| self.gather_uses(it, uses));
            }
            Statements(..) | Builtin(..) | CompoundLiteral(..) => {}
            kind => {
                self.gather_operands(expr, uses);
                if let Call(..) = kind {
                    uses.complete_since(start);
                }
            }
        }
        uses.depth -= 1;
    }

    /// The uses that finding an lvalue makes.
    fn gather_address(&self, place: ExprId, uses: &mut Uses) {
        self.gather_operands(self.whole_object(place), uses);
    }

    /// The uses of operands that have no order among them.
    fn gather_operands(&self, expr: ExprId, uses: &mut Uses) {
        let start = uses.list.len();
        self.unit.for_each_operand(expr, |operand| {
            let middle = uses.list.len();
            self.gather_uses(operand, uses);
            self.find_clash(uses, start, middle);
        });
    }

    /// Compares the uses from `start` to `middle` with those after.
    fn find_clash(&self, uses: &mut Uses, start: usize, middle: usize) {
        let (earlier, later) = (&uses.list[start..middle], &uses.list[middle..]);
        for (writers, others) in
            [(earlier, later), (later, earlier)].into_iter().filter(|_| uses.has_write)
        {
            let mut writes = writers.iter().filter(|it| it.1 != Use::Read).map(|it| it.0);
            let clash =
                writes.find(|&place| others.iter().any(|it| self.is_same_object(place, it.0)));
            uses.clash = uses.clash.or(clash);
        }
    }

    fn is_same_object(&self, a: ExprId, b: ExprId) -> bool {
        match self.unit.named(a) {
            Some(decl) => self.unit.named(b) == Some(decl) && self.unit[decl].name.is_some(),
            None => self.is_same(a, b),
        }
    }
}
