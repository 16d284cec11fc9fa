use super::Span;

wire! {
    /// The unit's assembly, whole and line by line.
    pub struct Assembly {
        pub text: String,
        pub lines: Vec<AssemblyLine>,
    }

    /// One line of assembly, and where it came from.
    pub struct AssemblyLine {
        pub text: String,
        /// `instruction`, `label`, `data`, `directive` or `comment`.
        pub kind: String,
        pub span: Option<Span>,
        /// The function that the line is part of.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub function: Option<String>,
        /// The id of its insn in that function's RTL dumps.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub insn: Option<u32>,
        /// The id of its statement in that function's GIMPLE dumps.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub statement: Option<u32>,
        /// An instruction's distance in bytes from the start of its function.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub offset: Option<u32>,
        /// An instruction's machine code in hexadecimal, such as `89f8`, before relocation.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub bytes: Option<String>,
    }
}
