//! Small edits and questions that many passes share.

use gimlet_base::Span;

use crate::{Bind, BlockId, EdgeId, Function, Op, StatementId, ValueId};

impl Function {
    /// Makes a parameter's name mean its incoming value again, once its assignments are renamed.
    pub fn forget_definition(&mut self, value: ValueId) {
        if let Some(name) = self.name_mut(value) {
            name.definition = None;
        }
    }

    /// Makes a bind say that its variable's value is lost.
    pub fn reset_bind(&mut self, statement: StatementId) {
        if let Op::DebugBind(bind) = self[statement].op {
            let lost = self.binds.push(Bind { expression: Default::default(), ..self.binds[bind] });
            self.rewrite(statement, Op::DebugBind(lost), &[]);
        }
    }

    /// Deletes a statement whose one result is known to equal `value`.
    pub fn replace_statement(&mut self, statement: StatementId, value: ValueId) {
        let result = self.result(statement).expect("the statement has a result");
        if self.name(value).is_some_and(|name| name.variable.is_none() && name.definition.is_some())
        {
            self.set_variable(value, self.name(result).and_then(|name| name.variable));
        }
        self.replace_uses(result, value);
        self.remove(statement);
    }

    /// The block that defines a value. Constants and parameters exist from the entry on.
    #[inline]
    pub fn home(&self, value: ValueId) -> BlockId {
        self.definition(value).map_or(BlockId::ENTRY, |statement| self.block_of(statement))
    }

    /// The one edge into a block that has exactly one.
    #[inline]
    pub fn only_incoming(&self, block: BlockId) -> Option<EdgeId> {
        if let [only] = *self.incoming(block) { Some(only) } else { None }
    }

    /// The edge by which a block with no terminator goes on.
    #[inline]
    pub fn fallthrough(&self, block: BlockId) -> Option<EdgeId> {
        self.outgoing(block).first().copied().filter(|_| self.terminator(block).is_none())
    }

    /// What `value`, as seen at the start of an edge's target, is at the end of its source.
    #[inline]
    pub fn value_along(&self, value: ValueId, edge: EdgeId) -> ValueId {
        match self.definition(value) {
            Some(phi) if self[phi].op.is_phi() && self.block_of(phi) == self[edge].to() => {
                self.phi_argument(phi, edge)
            }
            _ => value,
        }
    }

    /// The arguments of the PHIs that an edge leads to, in their order.
    pub fn edge_arguments(&self, edge: EdgeId) -> impl Iterator<Item = (ValueId, Span)> {
        let argument = move |phi| (self.phi_argument(phi, edge), self.phi_argument_span(phi, edge));
        self.phis(self[edge].to()).map(argument)
    }

    /// The reverse of [`Function::edge_arguments`].
    pub fn set_edge_arguments(&mut self, edge: EdgeId, arguments: &[(ValueId, Span)]) {
        let mut arguments = arguments.iter();
        self.for_each_phi(self[edge].to(), |function, phi| {
            let &(value, span) = arguments.next().expect("one argument for each PHI");
            function.set_phi_argument(phi, edge, value, span);
        });
    }

    /// The edge that a switch takes for this index.
    pub fn case_edge(&self, switch: StatementId, index: i64) -> EdgeId {
        let Op::Switch(table) = self[switch].op else { unreachable!("not a switch") };
        let cases = &self.switches[table];
        let case = cases.get(cases.partition_point(|case| case.high < index));
        let successor = case.filter(|case| case.low <= index).map_or(0, |case| case.successor);
        self.outgoing(self.block_of(switch))[successor as usize]
    }
}
