use std::collections::{BTreeMap, BTreeSet};

use super::Content;

wire! {
    /// One translation unit, and what is wanted of it.
    #[derive(Default)]
    #[serde(deny_unknown_fields)]
    #[cfg_attr(feature = "schema", schema(example = json!({
        "source": "static int sq(int x) { return x * x; } int sum(int n) { int s = 0; while (n) s += sq(n--); return s; }",
        "options": ["-O2", "-g"],
        "outputs": ["asm", "object", "passes", "remarks", "stack_usage", "timings", "sarif", "dependencies"],
        "dumps": ["tree", "callgraph", "gimple", "ssa", "expand", "ira", "final", "debug"],
    })))]
    pub struct Request {
        pub source: Content,
        /// The source's file name. The default is `main.c`. With `.gimple` at its end, the source
        /// is GIMPLE.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub name: Option<String>,
        /// Further files by name, for `#include` and `#embed`. The names, absolute ones too, are in
        /// the request's own file system, never the host's.
        #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
        pub files: BTreeMap<String, Content>,
        #[serde(default)]
        pub options: Flags,
        /// The default is `["asm"]`.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub outputs: Option<Vec<Output>>,
        /// The passes to dump, by name.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub dumps: Vec<String>,
        /// Narrows the dumps to these functions. An unknown name matches nothing.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub functions: Option<Vec<String>>,
        /// `false` hides the service's system headers, for a client that sends its own. A file is
        /// then found only by the very path that the preprocessor forms, `..` and all.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub header_root: Option<bool>,
        /// The paths that were tried and lead to no file. With this field the request claims to
        /// describe all that the unit looks at: a path that it leaves out makes it `incomplete`, and
        /// `/v1/manifest` remembers it. It implies `"header_root": false`.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[cfg_attr(feature = "schema", schema(value_type = Option<Vec<String>>))]
        pub absent: Option<BTreeSet<String>>,
        /// Which paths lead to one thing, for `#pragma once` and the search path: all the names of a
        /// file or folder have one number, and `null` is a missing folder. Other paths are compared
        /// by their text.
        #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
        pub identities: BTreeMap<String, Option<i32>>,
        /// The working folder that debug information and coverage name. The default is `.`.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub folder: Option<String>,
        /// The time for `__DATE__` and `__TIME__`, in seconds since 1970, read as UTC. The default
        /// is the present.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[cfg_attr(feature = "schema", schema(value_type = Option<i64>, minimum = 0, maximum = 253402300799_i64))]
        pub clock: Option<Seconds>,
    }

    /// One unit, and how to run its program.
    #[derive(Default)]
    #[serde(deny_unknown_fields)]
    #[cfg_attr(feature = "schema", schema(as = RunRequest, example = json!({
        "source": "int puts(const char *); int main(int argc, char **argv) { while (--argc) puts(argv[argc]); }",
        "options": ["-O2"], "outputs": [], "args": ["a", "b"], "after": "each", "profile": true, "trace": 3,
    })))]
    pub struct Execution {
        /// The names of further units among `files`. They get the same options, and are linked in.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub link: Vec<String>,
        /// The program's arguments, after its name.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub args: Vec<String>,
        #[serde(default, skip_serializing_if = "String::is_empty")]
        pub stdin: String,
        #[serde(default)]
        pub engine: Engine,
        /// The pass over GIMPLE after which to interpret. The default is `cfg`, before any
        /// optimisation. `each` runs the program after every pass, and compares the runs.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub after: Option<String>,
        /// Asks the interpreter for counts by block, edge and line.
        #[serde(default)]
        pub profile: bool,
        /// Asks the interpreter for this many of the first steps. The limit `max-trace` bounds it.
        #[serde(default)]
        pub trace: u32,
    }

    /// What runs a program. `/v1/info` lists those that the service allows.
    #[derive(Copy, Default, Eq)]
    #[serde(rename_all = "snake_case")]
    pub enum Engine {
        #[default]
        Interpreter,
        Native,
    }

    /// Units to compile concurrently.
    #[derive(Default)]
    #[serde(deny_unknown_fields)]
    pub struct Batch {
        pub units: Vec<Request>,
        /// Files that every unit sees, unless it has one of the same name.
        #[serde(default)]
        pub files: BTreeMap<String, Content>,
        /// Flags that go before each unit's own.
        #[serde(default)]
        pub options: Flags,
    }

    /// gcc's flags, as a list or as one shell-quoted string. The default level is `-O0`.
    #[serde(untagged, expecting = "flags must be a list of strings or one string")]
    pub enum Flags {
        #[cfg_attr(feature = "schema", schema(example = json!(["-O2", "-g"])))]
        List(Vec<String>),
        Line(String),
    }

    /// A part of the answer that is there only on request.
    #[derive(Copy, Eq, PartialOrd, Ord)]
    #[serde(rename_all = "snake_case")]
    pub enum Output {
        Asm,
        Object,
        Preprocessed,
        Passes,
        Remarks,
        StackUsage,
        Timings,
        Sarif,
        Dependencies,
        Gimple,
    }

    /// A state to keep under a short link.
    #[serde(deny_unknown_fields)]
    pub struct NewLink {
        /// Any JSON object. The service does not look inside, and each number keeps its digits.
        #[cfg_attr(feature = "schema", schema(value_type = Object))]
        pub state: serde_json::Map<String, serde_json::Value>,
    }
}

/// A time from 1970 to the end of 9999, as `SOURCE_DATE_EPOCH` may be.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(try_from = "i64")]
pub struct Seconds(pub i64);

impl TryFrom<i64> for Seconds {
    type Error = &'static str;

    fn try_from(seconds: i64) -> Result<Self, Self::Error> {
        let is_valid = (0..=253_402_300_799).contains(&seconds);
        is_valid.then_some(Self(seconds)).ok_or("the clock must be from 0 to 253402300799")
    }
}

impl Default for Flags {
    fn default() -> Self {
        Self::List(Vec::new())
    }
}
