use super::Span;

wire! {
    /// The unit's DWARF: its tree of entries, and where each variable lives.
    pub struct DebugDump {
        pub text: String,
        /// The compilation unit's entry; null without `-g`.
        pub unit: Option<DebugEntry>,
        pub functions: Vec<DebugFunction>,
    }

    /// A debugging information entry.
    pub struct DebugEntry {
        /// Its offset in `.debug_info`, by which other entries refer to it.
        pub offset: u32,
        /// Such as `DW_TAG_subprogram`.
        pub tag: String,
        pub attributes: Vec<DebugAttribute>,
        #[cfg_attr(feature = "schema", schema(no_recursion))]
        pub children: Vec<DebugEntry>,
    }

    /// One attribute of an entry.
    pub struct DebugAttribute {
        /// Such as `DW_AT_name`.
        pub name: String,
        pub value: String,
        /// The offset of the entry that it refers to.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub reference: Option<u32>,
    }

    /// The variables of one function, those of calls inlined into it too.
    pub struct DebugFunction {
        pub name: String,
        pub variables: Vec<DebugVariable>,
    }

    /// A parameter or local variable. It is optimised out wherever it has no location.
    pub struct DebugVariable {
        pub name: String,
        /// `parameter` or `local`.
        pub kind: String,
        /// Its name in its declaration.
        pub span: Option<Span>,
        pub locations: Vec<VariableLocation>,
    }

    /// Where a variable is during a stretch of code. The bounds are `offset`s of assembly lines,
    /// the end exclusive.
    pub struct VariableLocation {
        pub start: u32,
        pub end: u32,
        /// Such as `rdi`, `[CFA-20]` or `= 0`.
        pub text: String,
    }
}
