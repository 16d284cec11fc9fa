//! Marks where the scope of a variable begins and ends, for the address sanitizer.
//!
//! Each statement knows its scope, so the marks go wherever control passes from one to another.
//!
//! ```text
//!   { int x; p = &x; }      =>      .UNPOISON (&x);  p = &x;  .POISON (&x);
//! ```

use gimlet_base::options::Sanitizers;
use gimlet_base::symbol::Inlining;
use gimlet_base::{BitSet, DeclId, FxHashMap, ScopeId};
use gimlet_gimple::{BlockId, Builder, Intrinsic, Op, StatementId, Value, ValueId};
use smallvec::SmallVec;

use crate::gimplifier::Gimplifier;
use crate::lvalue::Lvalue;

/// Control leaves one scope for another, just before a statement. `None` is outside the function.
struct Passage {
    before: StatementId,
    from: Option<ScopeId>,
    to: Option<ScopeId>,
}

impl Gimplifier<'_> {
    /// Notes a local's new home, in the present scope.
    pub fn watch(&mut self, decl: DeclId, home: Lvalue) {
        let Lvalue::Memory(address) = home else { return };
        let Value::Slot(slot, _) = *self.function.value(address.base) else { return };
        if self.is_register_local(decl) || self.has_variable_size(self.unit[decl].ty) {
            return;
        }
        let position = self.sources.position(self.unit[decl].span.start);
        self.function.slots[slot].line = position.map_or(0, |it| it.line);
        let scope = self.location.scope;
        // The outermost scope matters only once the function is inlined.
        let may_be_inlined = self.is_optimizing()
            || self.symbols[self.function.symbol].attributes.inlining == Inlining::Always;
        if self.options.sanitize.scopes
            && self.unit.local(decl).is_some_and(|it| it.address_taken && !it.is_parameter)
            && (scope != ScopeId::FUNCTION || may_be_inlined)
        {
            self.checks.watched.push((scope, address.base));
        }
    }

    pub(super) fn mark_scopes(&mut self) {
        if self.checks.watched.is_empty() || !self.sanitizes(Sanitizers::ADDRESS) {
            return;
        }
        let (passages, bypassed) = self.passages();
        let mut watched = FxHashMap::<_, Vec<ValueId>>::default();
        for &(scope, address) in self.checks.watched.iter().filter(|it| !bypassed.contains(it.0)) {
            watched.entry(scope).or_default().push(address);
        }
        self.function.traits.has_checks = true;
        for Passage { before, from, to } in passages {
            let [left, entered] = self.differences(from, to);
            let mut code = Builder::before(&mut self.function, before);
            code.location.span = gimlet_base::Span::NONE;
            for (scopes, mark) in [(left, Intrinsic::Poison), (entered, Intrinsic::Unpoison)] {
                for &address in scopes.iter().filter_map(|it| watched.get(it)).flatten() {
                    code.effect(Op::Intrinsic(mark), &[address]);
                }
            }
        }
    }

    /// Also the scopes that a jump with several targets can enter, which leaves no place for a mark.
    fn passages(&self) -> (Vec<Passage>, BitSet<ScopeId>) {
        let function = &self.function;
        let scope = |it: StatementId| Some(function[it].location.scope);
        let labels =
            function.code(BlockId::ENTRY).filter(|&it| matches!(function[it].op, Op::Label(_)));
        let labels: FxHashMap<_, _> =
            labels.map(|it| (function.operand(it, 0), scope(it))).collect();
        let (mut passages, mut bypassed) = (Vec::new(), BitSet::default());
        let (mut from, mut falls_through) = (None, true);
        for statement in function.code(BlockId::ENTRY) {
            let here = scope(statement);
            let mut pass = |from, to| {
                passages.extend((from != to).then_some(Passage { before: statement, from, to }))
            };
            if falls_through {
                pass(from, here);
            }
            (from, falls_through) = (here, !function.is_terminator(statement));
            match function[statement].op {
                _ if falls_through => {}
                Op::Return => pass(here, None),
                Op::Goto => pass(here, labels[&function.operand(statement, 0)]),
                _ => {
                    for &to in function.operands(statement).iter().filter_map(|it| labels.get(it)) {
                        self.differences(here, to)[1]
                            .iter()
                            .for_each(|&it| _ = bypassed.insert(it));
                    }
                }
            }
        }
        (passages, bypassed)
    }

    /// The scopes that are left on the way from one to another, and those that are entered.
    fn differences(
        &self,
        from: Option<ScopeId>,
        to: Option<ScopeId>,
    ) -> [SmallVec<[ScopeId; 4]>; 2] {
        let (mut ends, mut ways) = ([from, to], [SmallVec::new(), SmallVec::new()]);
        while ends[0] != ends[1] {
            // A scope comes after its parent.
            let side = usize::from(ends[1] > ends[0]);
            let deeper = ends[side].expect("the greater of two is a scope");
            ways[side].push(deeper);
            ends[side] = self.function.scopes[deeper].parent;
        }
        ways
    }
}
