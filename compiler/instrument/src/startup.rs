//! Adds functions to a module: the constructors and destructors that call a run-time library.

use gimlet_base::options::Sanitizers;
use gimlet_base::symbol::{Definition, Linkage, SymbolKind};
use gimlet_base::target::Features;
use gimlet_base::{FxHashMap, IndexVec, Location, Options, Span, Symbol, SymbolId, Symbols};
use gimlet_gimple::call_graph::{CallGraph, Reference};
use gimlet_gimple::{
    BlockId, Bodies, Builder, Function, FunctionId, Module, Op, Outline, Position, Value,
};

use crate::code::Calls;

/// When a function runs. The priorities up to 100 are the implementation's.
#[derive(Clone, Copy)]
pub enum Moment {
    Start(u16),
    Exit(u16),
}

pub struct Additions {
    features: Features,
    functions: Vec<Function>,
    /// Bodies of the module's own functions that have been made early.
    pub lowered: FxHashMap<FunctionId, Function>,
}

impl Additions {
    pub fn new(options: &Options) -> Self {
        let features = options.target.features();
        Self { features, functions: Vec::new(), lowered: FxHashMap::default() }
    }

    /// Adds a function that makes these calls, whose arguments are addresses or sizes.
    pub fn run_at(
        &mut self,
        moment: Moment,
        name: &str,
        symbols: &mut Symbols,
        calls: &[(&str, &[Value])],
    ) {
        let mut symbol = Symbol::new(name.into(), SymbolKind::Function, Linkage::Internal);
        symbol.definition = Definition::Code;
        let attributes = &mut symbol.attributes;
        (attributes.no_sanitize, attributes.no_profile) = (Sanitizers::MEMORY, true);
        match moment {
            Moment::Start(priority) => attributes.constructor = Some(priority),
            Moment::Exit(priority) => attributes.destructor = Some(priority),
        }
        let mut function = Function::new(symbols.add(symbol), Span::NONE);
        function.traits.features = self.features;
        let mut code = Builder::new(&mut function, Position::Last(BlockId::ENTRY), Location::NONE);
        for &(callee, arguments) in calls {
            let intern = |&it: &Value| code.function.constant(gimlet_gimple::Ty::I64, it);
            let arguments: Vec<_> = arguments.iter().map(intern).collect();
            code.call_support(symbols, callee, &arguments);
        }
        code.effect(Op::Return, &[]);
        self.functions.push(function);
    }

    /// Brings the call graph up to date too, with any data that has been added.
    pub fn add_to(self, module: &mut Module) {
        let mut references = std::mem::take(&mut module.graph.references);
        references.resize(module.symbols.count(), Vec::new());
        let mut made = self.lowered;
        for function in self.functions {
            let named = function.references().into_iter();
            references[function.symbol] =
                named.map(|to| Reference { to, span: Span::NONE, is_call: false }).collect();
            made.insert(
                module.functions.push(Outline { symbol: function.symbol, weight: 0 }),
                function,
            );
        }
        module.graph = CallGraph::new(&module.symbols, references);
        let none = Box::new(IndexVec::<FunctionId, Function>::new());
        let others = std::mem::replace(&mut module.bodies, none);
        module.bodies = Box::new(Extended { made, others });
    }
}

struct Extended<'a> {
    made: FxHashMap<FunctionId, Function>,
    others: Box<dyn Bodies + 'a>,
}

impl Bodies for Extended<'_> {
    fn make(&self, module: &Module, function: FunctionId) -> Function {
        self.made.get(&function).cloned().unwrap_or_else(|| self.others.make(module, function))
    }
}

/// The address of a symbol, as an argument.
pub fn address(symbol: SymbolId) -> Value {
    Value::Symbol(symbol, 0)
}
