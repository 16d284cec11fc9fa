//! Prints a function: its signature, its declarations and its blocks.

mod operand;
mod statement;
mod unit;

use gimlet_base::symbol::SymbolKind;
use gimlet_base::{Interner, SymbolId, Symbols};
pub use unit::Writer;

use super::Spelled;
use super::attributes::Attributed;
use super::spelling::symbol_name;
use crate::{
    BlockId, EdgeId, Form, Function, Parameter, Passing, Slot, StatementId, Traits, Value, ValueId,
};

#[derive(Clone, Copy)]
pub struct Printer<'a> {
    pub function: &'a Function,
    pub symbols: &'a Symbols,
    pub names: &'a Interner,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    /// It shows the debug statements.
    Dump,
    /// It says in which order each block has its predecessors, as that breaks ties in the passes.
    File,
}

fn joined(items: impl IntoIterator<Item = String>) -> String {
    items.into_iter().collect::<Vec<_>>().join(", ")
}

fn bracketed(attributes: Vec<String>) -> String {
    attributes.iter().flat_map(|it| [" [", it, "]"]).collect()
}

fn passed(argument: String, passing: Passing) -> String {
    match passing {
        Passing::Scalar => argument,
        Passing::Pair { align } => format!("{argument} [pair {align}]"),
        Passing::Memory { size, align } => format!("{argument} [memory {size} {align}]"),
        Passing::Chain => format!("{argument} [chain]"),
    }
}

impl Printer<'_> {
    pub fn whole_function(&self) -> String {
        self.definition(Purpose::Dump)
    }

    fn definition(&self, purpose: Purpose) -> String {
        let function = self.function;
        let is_shown = |&it: &StatementId| purpose == Purpose::Dump || !function[it].op.is_debug();
        let shown = |block| function.statements(block).filter(is_shown);
        let mut paragraphs = vec![self.declarations(function.blocks().flat_map(shown))];
        if function.form == Form::Sequence {
            paragraphs.push(shown(BlockId::ENTRY).map(|it| self.statement(it)).collect());
        } else {
            paragraphs.push(self.final_goto(BlockId::ENTRY).into_iter().collect());
            for block in function.blocks().filter(|&block| block > BlockId::EXIT) {
                let mut lines = vec![self.block_header(block, purpose)];
                lines.extend(shown(block).map(|it| self.statement(it)));
                lines.extend(self.final_goto(block));
                paragraphs.push(lines);
            }
        }
        let indented = |lines: &Vec<String>| -> String {
            lines.iter().flat_map(|it| it.lines()).flat_map(|line| ["  ", line, "\n"]).collect()
        };
        let body: Vec<_> = paragraphs.iter().filter(|it| !it.is_empty()).map(indented).collect();
        format!("{}\n{{\n{}}}\n", self.header(), body.join("\n"))
    }

    fn block_header(&self, block: BlockId, purpose: Purpose) -> String {
        let function = self.function;
        let mut header = format!("<bb {block}> :");
        if let Some(label) = function[block].label {
            header += &format!(" [label {}]", self.symbol(label));
        }
        let incoming = function.incoming(block);
        // PHIs list the predecessors anyway.
        if purpose == Purpose::File
            && function.phis(block).next().is_none()
            && !incoming.is_sorted_by_key(|&edge| (function[edge].from(), self.position(edge)))
        {
            header += &format!(" [from {}]", joined(incoming.iter().map(|&it| self.source(it))));
        }
        header
    }

    /// Which of its source's successors an edge is.
    fn position(&self, edge: EdgeId) -> usize {
        let siblings = self.function.outgoing(self.function[edge].from());
        siblings.iter().position(|&it| it == edge).expect("an edge is among its source's")
    }

    /// An edge, as its target names it: `3`, or `3.1` if block 3 has several edges to there.
    fn source(&self, edge: EdgeId) -> String {
        let (function, from) = (self.function, self.function[edge].from());
        let is_twin = |&it: &EdgeId| it != edge && function[it].to() == function[edge].to();
        match function.outgoing(from).iter().any(is_twin) {
            true => format!("{from}.{}", self.position(edge)),
            false => from.to_string(),
        }
    }

    /// The jump that ends a block with no terminator, unless its successor is printed next.
    fn final_goto(&self, block: BlockId) -> Option<String> {
        let function = self.function;
        let to = function[function.fallthrough(block)?].to();
        let later =
            (block.max(BlockId::EXIT).index() + 1..function.block_bound()).map(BlockId::new);
        let is_next = later.into_iter().find(|&it| function.has_block(it)) == Some(to);
        (!is_next).then(|| format!("goto <bb {to}>;"))
    }

    pub fn header(&self) -> String {
        let function = self.function;
        let parameters = function.parameters.iter().map(|&parameter| {
            let (ty, value) = (function.ty(parameter.value), self.value(parameter.value));
            let declared = format!("{} {}", ty.spelling(), value.trim_end_matches("(D)"));
            let usual = Parameter { restrict: false, extent: None, ..parameter };
            passed(declared, parameter.passing) + &bracketed(parameter.unusual(usual))
        });
        let parameters = joined(parameters.chain(function.traits.variadic.then(|| "...".into())));
        let returns = match function.returns[..] {
            [] => "void".into(),
            [only] => only.spelling().into(),
            _ => format!("({})", joined(function.returns.iter().map(|ty| ty.spelling().into()))),
        };
        format!("{returns} {} ({parameters})", self.symbol(function.symbol))
    }

    fn symbol(&self, symbol: SymbolId) -> String {
        symbol_name(&self.symbols[symbol].name)
    }

    /// The function's traits, and the slots and names that the statements mention.
    fn declarations(&self, statements: impl Iterator<Item = StatementId>) -> Vec<String> {
        let function = self.function;
        let parameters = || function.parameters.iter().map(|parameter| parameter.value);
        let mentioned = statements
            .flat_map(|it| function.results(it).chain(function.operands(it).iter().copied()));
        let (mut slots, mut names, mut owners) = (Vec::new(), Vec::<ValueId>::new(), Vec::new());
        for value in mentioned.chain(parameters()) {
            match *function.value(value) {
                Value::Slot(slot, _) => slots.push(slot),
                Value::Name(_) => names.push(value),
                Value::Symbol(symbol, _) => owners.extend(self.inlined_owner(symbol)),
                _ => {}
            }
        }
        names.retain(|&name| !parameters().any(|parameter| parameter == name));

        let mut lines = Vec::new();
        let traits = function.traits.unusual(Traits::default());
        lines.extend((!traits.is_empty()).then(|| format!("traits {};", traits.join(" "))));
        lines.extend(sorted(owners).map(|owner| format!("inlined {};", self.symbol(owner))));
        lines.extend(sorted(slots).map(|id| {
            let slot @ Slot { size, align, .. } = function.slots[id];
            let attributes = bracketed(slot.unusual(Slot::new(size, align)));
            format!("slot {}[{size}] align {align}{attributes};", self.slot(id))
        }));
        let declare = |name| format!("{} {};", function.ty(name).spelling(), self.value(name));
        lines.extend(sorted(names).map(declare));
        lines
    }

    /// If the symbol is a label of a function that was inlined into this one, that function.
    fn inlined_owner(&self, symbol: SymbolId) -> Option<SymbolId> {
        let SymbolKind::Label { function: owner } = self.symbols[symbol].kind else { return None };
        let mut inlined = self.function.scopes.iter().filter_map(|scope| scope.inlined);
        (self.function.traits.has_inlined_labels && inlined.any(|it| it.0 == owner))
            .then_some(owner)
    }
}

fn sorted<T: Ord>(mut items: Vec<T>) -> impl Iterator<Item = T> {
    items.sort_unstable();
    items.dedup();
    items.into_iter()
}
