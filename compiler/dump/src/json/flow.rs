wire! {
    /// A basic block's place in the control flow graph. Block 0 is the entry and 1 the exit.
    pub struct BlockLinks {
        pub id: u32,
        pub preds: Vec<u32>,
        pub succs: Vec<Edge>,
        /// Its immediate dominator; null for the entry and for unreachable blocks.
        pub idom: Option<u32>,
    }

    /// A way out of a block.
    pub struct Edge {
        pub to: u32,
        /// `fallthru`, `true`, `false`, `switch` or `abnormal`.
        pub kind: String,
        /// Whether its target dominates its source, so that it closes a loop.
        pub back: bool,
        /// The cases that take a `switch` edge, such as `1, 4 ... 7, default`.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub label: Option<String>,
    }

    /// A natural loop.
    pub struct Loop {
        pub header: u32,
        /// The block that jumps back to the header; null if several do.
        pub latch: Option<u32>,
        /// 1 for an outermost loop.
        pub depth: u32,
        /// The header of the loop around it.
        pub parent: Option<u32>,
        /// All of its blocks, those of inner loops too.
        pub blocks: Vec<u32>,
    }
}
