use super::Span;

wire! {
    /// A pass that ran.
    pub struct PassReport {
        /// The name to ask for its dump by. A pass that runs twice is numbered: `dce1`, `dce2`.
        pub name: String,
        /// The `ir` of its dump.
        pub ir: String,
        /// One sentence on what the pass does.
        pub summary: String,
        /// The functions that it changed, in source order.
        pub changed: Vec<String>,
        /// Its time, summed over all functions.
        pub microseconds: u64,
    }

    /// What a pass did at one place, or why it could not.
    pub struct Remark {
        pub pass: String,
        /// `optimized`, `missed` or `note`.
        pub kind: String,
        pub function: String,
        pub message: String,
        pub span: Option<Span>,
    }

    /// The size of a function's frame, return address included.
    pub struct StackUsage {
        pub function: String,
        pub bytes: u64,
        /// Whether `alloca` or a variable-length array adds to it at run time.
        pub dynamic: bool,
        pub span: Option<Span>,
    }

    /// The wall time of one stage of a compilation.
    pub struct Timing {
        pub stage: String,
        pub microseconds: u64,
        /// In the stage `functions`: how many went through some pass.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub compiled: Option<usize>,
        /// In that stage: how many were taken whole from an earlier compilation of the unit.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub reused: Option<usize>,
    }
}
