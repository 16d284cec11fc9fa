use super::Span;

wire! {
    /// The source's call graph and variable pool, marked with the inliner's final decisions.
    pub struct CallGraphDump {
        pub text: String,
        pub nodes: Vec<CallGraphNode>,
        pub edges: Vec<CallGraphEdge>,
        pub references: Vec<CallGraphReference>,
    }

    /// A function or a variable with static storage.
    pub struct CallGraphNode {
        /// Its symbol, unique in the unit.
        pub name: String,
        /// `function` or `variable`.
        pub kind: String,
        pub span: Option<Span>,
        /// Whether this unit has its body or its storage.
        pub defined: bool,
        /// Whether other units can name it.
        pub public: bool,
        /// Whether it is an entry point: public, marked `used`, or kept by `-O0`.
        pub needed: bool,
        /// Whether calls and references lead to it from an entry point.
        pub reachable: bool,
        pub address_taken: bool,
        /// Whether the object has it. A function inlined into all its callers is not emitted.
        pub emitted: bool,
    }

    /// One direct call in the source.
    pub struct CallGraphEdge {
        pub caller: String,
        pub callee: String,
        pub span: Option<Span>,
        /// Why the call was not inlined: `no body`, `not inlinable`, `recursive`, `too large` or
        /// `not considered`. Null when it was.
        pub inline_failed: Option<String>,
        /// With `not inlinable`, the reason in words, such as `it is declared noinline`.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub inline_obstacle: Option<String>,
    }

    /// A use of a symbol, other than a call, in a function's body or a variable's initializer.
    pub struct CallGraphReference {
        pub from: String,
        pub to: String,
    }
}
