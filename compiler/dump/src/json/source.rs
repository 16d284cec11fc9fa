wire! {
    /// A stretch of source text. Lines and columns count from 1, columns in bytes, and the end is
    /// exclusive. Code from a macro has the span of the macro's use.
    pub struct Span {
        pub file: String,
        pub line: u32,
        pub column: u32,
        pub end_line: u32,
        pub end_column: u32,
        /// For inlined code, the function that it was written in.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub inlined_from: Option<String>,
        /// For inlined code, the call that it replaced, which may itself have been inlined.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[cfg_attr(feature = "schema", schema(no_recursion))]
        pub inlined_at: Option<Box<Span>>,
    }

    /// An error or a warning about the program.
    pub struct Diagnostic {
        /// `error`, `warning` or `note`.
        pub severity: String,
        pub message: String,
        pub span: Option<Span>,
        /// The flag that controls it, such as `-Wunused-variable`.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub option: Option<String>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub notes: Vec<DiagnosticNote>,
        /// Ways to mend it, the likeliest first.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub fixes: Vec<Fix>,
        /// The diagnostic and its notes as the command line prints them.
        pub rendered: String,
    }

    /// A change to the source that answers a diagnostic.
    pub struct Fix {
        /// What it does, such as `add parentheses`.
        pub title: String,
        /// To be made together. They are in the order of the source, and do not overlap.
        pub edits: Vec<Edit>,
    }

    /// New text for a span, which is empty for an insertion.
    pub struct Edit {
        pub span: Span,
        pub text: String,
    }

    /// A further place that explains a diagnostic, such as an earlier declaration.
    pub struct DiagnosticNote {
        pub message: String,
        pub span: Option<Span>,
    }
}
