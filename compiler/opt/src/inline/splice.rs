//! Copies a callee's body into the place of a call.

use gimlet_base::location::Scope;
use gimlet_base::{FxHashMap, IndexVec, Location, ScopeId, Span};
use gimlet_gimple::{
    Bind, BlockId, Builder, Call, CallId, EdgeId, Function, Intrinsic, Op, Passing, Position, Slot,
    SlotId, StatementId, Ty, Value, ValueId, Variable, VariableId,
};
use smallvec::SmallVec;

use super::specialize::{Specialization, source};

/// Gives the copied calls that have gained a constant callee or argument, or more features.
pub fn splice(
    caller: &mut Function,
    call: StatementId,
    body: &Specialization,
    marks_lifetimes: bool,
) -> Vec<StatementId> {
    let mut splicer = Splicer::new(caller, call, body);
    splicer.adopt_tables();
    let large_slots = if marks_lifetimes { &body.candidate.large_slots[..] } else { &[] };
    for &(slot, _) in large_slots.iter().filter(|(_, has_start)| !has_start) {
        splicer.mark(Intrinsic::LifeStart, slot);
    }
    splicer.pass_arguments();
    let saved = body.candidate.calls_alloca.then(|| {
        Builder::before(splicer.caller, call).value(
            Op::Intrinsic(Intrinsic::StackSave),
            &[],
            Ty::POINTER,
        )
    });
    let results =
        if splicer.is_straight() { splicer.copy_straight() } else { splicer.copy_graph() };
    large_slots.iter().for_each(|&(slot, _)| splicer.mark(Intrinsic::LifeEnd, slot));

    let Splicer { caller, improved_calls, .. } = splicer;
    if let Some(saved) = saved {
        Builder::before(caller, call).effect(Op::Intrinsic(Intrinsic::StackRestore), &[saved]);
    }
    for (old, new) in caller.results(call).zip(results) {
        caller.replace_uses(old, new);
    }
    caller.remove(call);
    let inlined = body.candidate.body.traits;
    caller.traits.measures_objects |= inlined.measures_objects;
    caller.traits.lacks_features |= inlined.lacks_features;
    caller.traits.has_checks |= inlined.has_checks;
    caller.traits.executes_stack |= inlined.executes_stack;
    caller.traits.float_environment =
        caller.traits.float_environment.union(inlined.float_environment);
    caller.traits.has_inlined_labels |= inlined.exposes_labels || inlined.has_inlined_labels;
    improved_calls
}

type Results = SmallVec<[ValueId; 2]>;

struct Splicer<'a> {
    caller: &'a mut Function,
    call: StatementId,
    callee: &'a Function,
    body: &'a Specialization<'a>,
    /// For each of the callee's values, the caller's.
    values: IndexVec<ValueId, Option<ValueId>>,
    /// Where the callee's entries start in the caller's tables.
    first_scope: usize,
    first_variable: usize,
    first_slot: usize,
    improved_calls: Vec<StatementId>,
}

impl<'a> Splicer<'a> {
    fn new(caller: &'a mut Function, call: StatementId, body: &'a Specialization<'a>) -> Self {
        let callee = &*body.candidate.body;
        Self {
            first_scope: caller.scopes.len(),
            first_variable: caller.variables.len(),
            first_slot: caller.slots.len(),
            values: IndexVec::from_vec(vec![None; callee.value_bound()]),
            improved_calls: Vec::new(),
            caller,
            call,
            callee,
            body,
        }
    }

    fn scope(&self, scope: ScopeId) -> ScopeId {
        ScopeId::new(self.first_scope + scope.index())
    }

    fn variable(&self, variable: VariableId) -> VariableId {
        VariableId::new(self.first_variable + variable.index())
    }

    fn location(&self, location: Location) -> Location {
        Location { scope: self.scope(location.scope), ..location }
    }

    #[inline]
    fn value(&mut self, value: ValueId) -> ValueId {
        let (ty, first_slot) = (self.callee.ty(value), self.first_slot);
        *self.values[value].get_or_insert_with(|| match *self.callee.value(value) {
            Value::Name(_) => self.caller.undefined(ty),
            Value::Slot(slot, at) => {
                self.caller.slot_address(SlotId::new(first_slot + slot.index()), at)
            }
            Value::Vector(_) => {
                self.caller.intern(self.callee.as_constant(value).expect("it is one"))
            }
            constant => self.caller.constant(ty, constant),
        })
    }

    fn adopt_tables(&mut self) {
        let site = self.caller[self.call].location;
        for scope in &self.callee.scopes {
            self.caller.scopes.push(match scope.parent {
                Some(parent) => Scope { parent: Some(self.scope(parent)), ..*scope },
                None => Scope {
                    parent: Some(site.scope),
                    inlined: Some((self.callee.symbol, site.span)),
                },
            });
        }
        for variable in &self.callee.variables {
            self.caller.variables.push(Variable { scope: self.scope(variable.scope), ..*variable });
        }
        for slot in &self.callee.slots {
            self.caller
                .slots
                .push(Slot { variable: slot.variable.map(|it| self.variable(it)), ..*slot });
        }
    }

    fn mark(&mut self, bound: Intrinsic, slot: SlotId) {
        let address = self.caller.slot_address(SlotId::new(self.first_slot + slot.index()), 0);
        Builder::before(self.caller, self.call).effect(Op::Intrinsic(bound), &[address]);
    }

    fn pass_arguments(&mut self) {
        for (index, parameter) in self.callee.parameters.iter().enumerate() {
            let argument = source(self.caller, self.caller.operand(self.call, index + 1));
            if let Passing::Memory { size, .. } = parameter.passing {
                let operands =
                    [self.value(parameter.value), argument, self.caller.int(Ty::I64, size.into())];
                let copy = Op::MemCopy { may_overlap: false, volatile: false };
                Builder::before(self.caller, self.call).effect(copy, &operands);
            } else {
                self.values[parameter.value] = Some(argument);
            }
        }
    }

    /// Whether one path leads through the body to a `Return`, so that it needs no blocks.
    fn is_straight(&self) -> bool {
        let is_single = |edges| self.body.live(edges).count() == 1;
        self.body.blocks.iter().all(|&block| {
            let is_asm_goto = self
                .callee
                .terminator(block)
                .is_some_and(|it| matches!(self.callee[it].op, Op::Asm(_)));
            is_single(self.callee.incoming(block))
                && is_single(self.callee.outgoing(block))
                && !is_asm_goto
        })
    }

    fn copy_straight(&mut self) -> Results {
        let (blocks, position) = (&self.body.blocks, Position::Before(self.call));
        blocks.iter().for_each(|&block| self.copy_block(block, position));
        self.returned(blocks[blocks.len() - 1]).0
    }

    /// Splits the call's block, and leaves the call at the start of the second half.
    fn copy_graph(&mut self) -> Results {
        let (before, after) =
            (self.caller.block_of(self.call), self.caller.split_block_after(self.call));
        self.caller.move_to(self.call, Position::First(after));
        self.caller.remove_edge(self.caller.outgoing(before)[0]);
        let mut blocks = FxHashMap::from_iter([(BlockId::ENTRY, before), (BlockId::EXIT, after)]);
        blocks.extend(self.body.blocks.iter().map(|&block| (block, self.caller.new_block())));

        let mut edges = Vec::new();
        for &block in [BlockId::ENTRY].iter().chain(&self.body.blocks) {
            for edge in self.body.live(self.callee.outgoing(block)) {
                let copy = self.caller.add_edge(blocks[&block], blocks[&self.callee[edge].to()]);
                self.caller[copy].location = self.location(self.callee[edge].location);
                edges.push((edge, copy));
            }
        }
        for &block in &self.body.blocks {
            self.copy_block(block, Position::Last(blocks[&block]));
        }
        let types = self.callee.returns.iter().rev();
        let results: Results = types.map(|&ty| self.caller.add_phi(after, ty).1).collect();
        edges.into_iter().for_each(|(edge, copy)| self.copy_phi_arguments(edge, copy));
        results.into_iter().rev().collect()
    }

    fn copy_phi_arguments(&mut self, edge: EdgeId, copy: EdgeId) {
        let callee = self.callee;
        let arguments: SmallVec<[(ValueId, Span); 8]> = if callee[edge].to() == BlockId::EXIT {
            let (values, span) = self.returned(callee[edge].from());
            values.into_iter().map(|value| (value, span)).collect()
        } else if self.only_edge_into(callee[edge].to()).is_some() {
            return;
        } else {
            let body = self.body;
            let kept =
                callee.phis(callee[edge].to()).filter(|&phi| constant_result(body, phi).is_none());
            kept.map(|phi| {
                (self.value(callee.phi_argument(phi, edge)), callee.phi_argument_span(phi, edge))
            })
            .collect()
        };
        self.caller.set_edge_arguments(copy, &arguments);
    }

    /// What the `Return` that ends a block gives. One with no value gives anything.
    fn returned(&mut self, block: BlockId) -> (Results, Span) {
        let callee = self.callee;
        let last = callee.last(block).expect("it returns");
        let value = |(index, &ty)| match callee.operands(last).get(index) {
            Some(&value) => self.value(value),
            None => self.caller.undefined(ty),
        };
        (callee.returns.iter().enumerate().map(value).collect(), callee[last].location.span)
    }

    fn only_edge_into(&self, block: BlockId) -> Option<EdgeId> {
        let mut edges = self.body.live(self.callee.incoming(block));
        edges.next().filter(|_| edges.next().is_none())
    }

    fn copy_block(&mut self, block: BlockId, position: Position) {
        let callee = self.callee;
        let only_edge = self.only_edge_into(block);
        let is_decided = self.body.live(callee.outgoing(block)).count() == 1;
        for statement in callee.statements(block) {
            let known = match callee[statement].op {
                Op::Return => continue,
                Op::Cond { .. } | Op::Switch(_) if is_decided => continue,
                _ if let Some((ty, value)) = constant_result(self.body, statement) => {
                    self.caller.int(ty, value)
                }
                Op::Phi if let Some(edge) = only_edge => {
                    self.value(callee.phi_argument(statement, edge))
                }
                Op::Intrinsic(Intrinsic::VarargCount) => {
                    self.caller.int(Ty::I32, self.body.vararg_count as i128)
                }
                _ => {
                    self.copy_statement(statement, position);
                    continue;
                }
            };
            self.values[callee.result(statement).expect("it has a value")] = Some(known);
        }
    }

    fn copy_statement(&mut self, statement: StatementId, position: Position) {
        let (callee, original) = (self.callee, self.callee[statement]);
        let mut operands = SmallVec::<[ValueId; 8]>::new();
        if let (Op::Phi, Position::Last(block)) = (original.op, position) {
            // Their real arguments may not have been copied yet.
            let undefined = self.caller.undefined(callee.ty(callee.operand(statement, 0)));
            operands.resize(self.caller.incoming(block).len(), undefined);
        } else {
            callee.operands(statement).iter().for_each(|&it| operands.push(self.value(it)));
        }
        let op = match original.op {
            Op::Call(call) => Op::Call(self.copy_call(call, &mut operands)),
            Op::Asm(asm) => Op::Asm(self.caller.asms.push(callee.asms[asm].clone())),
            Op::Switch(cases) => {
                Op::Switch(self.caller.switches.push(callee.switches[cases].clone()))
            }
            Op::DebugBind(bind) => {
                let variable = self.variable(callee.binds[bind].variable);
                Op::DebugBind(
                    self.caller.binds.push(Bind { variable, ..callee.binds[bind].clone() }),
                )
            }
            op => op,
        };
        let first_result = self.caller.value_bound();
        for old in callee.results(statement) {
            let variable = callee.name(old).and_then(|name| name.variable);
            let variable = variable.map(|it| self.variable(it));
            self.values[old] = Some(self.caller.new_name(callee.ty(old), variable));
        }
        let results = self.caller.values_since(first_result);
        let copy =
            self.caller.insert(position, op, &operands, results, self.location(original.location));
        self.caller[copy].no_signed_wrap = original.no_signed_wrap;
        let became_constant = |(&old, &new)| callee.is_name(old) && !self.caller.is_name(new);
        if matches!(op, Op::Call(_))
            && (callee.operands(statement).iter().zip(&operands).any(became_constant)
                || callee.traits.features != self.caller.traits.features)
        {
            self.improved_calls.push(copy);
        }
    }

    fn copy_call(&mut self, call: CallId, operands: &mut SmallVec<[ValueId; 8]>) -> CallId {
        let mut copy =
            Call { forwards_varargs: false, tail: false, ..self.callee.calls[call].clone() };
        if self.callee.calls[call].forwards_varargs {
            for (argument, passing) in self.variadic_arguments() {
                operands.push(argument);
                copy.passing.push(passing);
            }
        }
        self.caller.calls.push(copy)
    }

    fn variadic_arguments(&self) -> impl Iterator<Item = (ValueId, Passing)> {
        let Op::Call(call) = self.caller[self.call].op else { unreachable!("a site is a call") };
        let arguments = self.caller.operands(self.call)[1..].iter().copied();
        arguments
            .zip(self.caller.calls[call].passing.iter().copied())
            .skip(self.callee.parameters.len())
    }
}

fn constant_result(body: &Specialization, statement: StatementId) -> Option<(Ty, i128)> {
    let callee = &body.candidate.body;
    let result = callee.result(statement)?;
    Some((callee.ty(result), body.constant(result)?))
}
