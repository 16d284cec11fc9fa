use std::collections::{BTreeMap, BTreeSet};

use gimlet_dump::{Assembly, Diagnostic, Dump, PassReport, Remark, Run, StackUsage, Timing};

use super::{Binary, Engine, KnownFile, Problem};

wire! {
    /// The result of one compilation.
    pub struct Answer {
        /// A cache handle for `/v1/compilations/{id}`. After eviction or an upgrade it gives 404,
        /// and the client posts again.
        pub id: String,
        /// Whether the answer was there before the request came.
        pub cached: bool,
        #[serde(flatten)]
        pub products: Products,
    }

    /// What the compiler made.
    #[derive(Default)]
    pub struct Products {
        /// The flags that changed nothing, each as it was written: gcc's tuning, warnings that
        /// Gimlet never gives, and flags for the output's name, the link or dependency files.
        // The service adds to this list in the worker's JSON, so it must come first.
        #[serde(default)]
        pub options_without_effect: Vec<String>,
        /// `false` if the program has errors.
        pub ok: bool,
        pub diagnostics: Vec<Diagnostic>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub asm: Option<Assembly>,
        /// A relocatable x86-64 ELF file.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub object: Option<Binary>,
        /// Under `--coverage` or `-ftest-coverage`, the `.gcno` file that gcov reads.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub coverage_notes: Option<Binary>,
        /// What `-E` prints.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub preprocessed: Option<String>,
        /// The whole unit as `-emit-gimple` writes it. The option `-emit-gimple=PASS` chooses the
        /// pass after which it is written.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub gimple: Option<String>,
        /// The dumps that were asked for, by pass name.
        #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
        pub dumps: BTreeMap<String, Dump>,
        /// The passes that ran, in order.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub passes: Option<Vec<PassReport>>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub remarks: Option<Vec<Remark>>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub stack_usage: Option<Vec<StackUsage>>,
        /// The figures of `-ftime-report`, from the run that made this answer.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub timings: Option<Vec<Timing>>,
        /// The diagnostics as a SARIF 2.1.0 log.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[cfg_attr(feature = "schema", schema(value_type = Option<Object>))]
        pub sarif: Option<serde_json::Value>,
        /// The files that the unit included, in order of first use.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub dependencies: Option<Vec<Dependency>>,
        /// `true` if the result depends on `clock`.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        pub read_clock: bool,
        /// From `/v1/run`, if the program has no errors.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub run: Option<Run>,
    }

    /// A file that a unit included.
    pub struct Dependency {
        pub path: String,
        /// Whether it is a system header, which `-MMD` leaves out.
        pub system: bool,
    }

    /// What earlier compilations of one source, name and options looked at.
    pub struct Manifest {
        /// The latest first.
        pub inputs: Vec<Inputs>,
    }

    /// All that one compilation learnt of its file system, as the fields of its request.
    #[derive(Default)]
    pub struct Inputs {
        pub files: BTreeMap<String, KnownFile>,
        pub absent: BTreeSet<String>,
        pub identities: BTreeMap<String, Option<i32>>,
    }

    /// One line of a batch's answer.
    pub struct BatchLine {
        /// The unit's position in the request, from 0.
        pub index: usize,
        #[serde(flatten)]
        pub result: UnitResult,
    }

    /// An answer has `ok`; a problem has `type`.
    #[serde(untagged)]
    pub enum UnitResult {
        Answer(Box<Answer>),
        Problem(Problem),
    }

    /// The passes of one compilation.
    pub struct Passes {
        /// In the order that they ran.
        pub passes: Vec<PassReport>,
    }

    /// The service's version and limits.
    pub struct Info {
        pub version: String,
        /// A hash of the program and its system headers. Replicas with the same one share results.
        pub build: String,
        pub target: String,
        /// Each limit by the name that its problem gives: sizes in bytes, times in seconds.
        pub limits: BTreeMap<String, u64>,
        /// Those that `/v1/run` may ask for.
        #[serde(default)]
        pub engines: Vec<Engine>,
    }

    /// The flags that Gimlet knows.
    pub struct Options {
        /// In the order of the manual.
        pub options: Vec<OptionEntry>,
    }

    /// One way to write a flag.
    pub struct OptionEntry {
        /// What is typed before the value, such as `-I` or `-std=`.
        pub name: String,
        /// With its value, if it takes one: `-I <dir>`.
        pub usage: String,
        /// A sentence or two. Code is between backquotes.
        pub meaning: String,
        /// The title of its part of the manual.
        pub section: String,
        /// What a request does with it: `effective`, `no-effect` or `refused`.
        pub effect: String,
        /// The values that it takes, if there is a list of them.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub values: Vec<String>,
    }

    /// Where a state is kept.
    pub struct LinkAddress {
        pub id: String,
        /// The path that opens it in the page.
        pub url: String,
    }

    /// A short link's content, exactly as the store holds it.
    pub struct Link {
        /// The version of this envelope: 1.
        pub version: u32,
        /// `explorer`, or `compiler-explorer` for a link made through `/api/shortener`, whose
        /// state is `{"sessions": [...]}`.
        pub kind: String,
        #[cfg_attr(feature = "schema", schema(value_type = Object))]
        pub state: serde_json::Map<String, serde_json::Value>,
    }
}
