//! All that a command line asks for, as plain data. The driver carries it out.

use gimlet_base::Options;
use gimlet_base::options::Sanitizers;
use gimlet_dump::Remark;

use super::input::with_extension;
use super::row::{Outcome, TAKEN};
use super::{Input, Language, Problem, Source};
use crate::run::After;

/// Where to stop. Of several such flags, the earliest stage wins.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Goal {
    Preprocessed,
    Checked,
    Gimple,
    Assembly,
    Object,
    #[default]
    Linked,
}

#[derive(Default)]
pub struct Invocation {
    pub goal: Goal,
    pub inputs: Vec<Input>,
    pub output: Option<String>,
    pub options: Options,
    /// The words that took effect in `options`.
    pub compiler_words: Vec<String>,
    pub assembler_words: Vec<String>,
    /// `-f[no-]integrated-as`. Without either, `as` gets only what Gimlet cannot assemble.
    pub integrated_assembler: Option<bool>,
    pub narrow_code: super::machine::NarrowCode,
    pub link: LinkFlags,
    pub dependencies: DependencyFlags,
    pub reports: ReportFlags,
    pub query: Option<Query>,
    /// `--interpret`
    pub interpret: Option<After>,
    /// What follows `--`, for an interpreted program.
    pub program_arguments: Vec<String>,
    pub verbose: bool,
    /// `-###`: the commands are shown, and not run.
    pub is_dry_run: bool,
    /// `-H`
    pub lists_headers: bool,
    /// `-save-temps`
    pub temporaries: Option<Temporaries>,
    /// `-gsplit-dwarf`
    pub splits_debug_info: bool,
    /// `-specs`
    pub specs_files: Vec<String>,
    /// Whether a flag chose colours or none, rather than leave that to the terminal.
    pub is_color_chosen: bool,
    /// `-fdiagnostics-format=json`
    pub diagnostics_as_json: bool,
    /// The `-x` in force.
    pub(super) language: Option<Language>,
    /// `-f[no-]gnu89-inline`, which beats the edition's default.
    pub(super) gnu89_inline: Option<bool>,
    /// `-ffp-contract=`
    pub(super) contracts: Option<bool>,
    /// `-fstack-check`
    pub(super) checks_stack: bool,
    /// `-iprefix`
    pub(super) include_prefix: Option<String>,
}

/// Where the files between the stages are kept.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Temporaries {
    BesideOutput,
    InWorkingFolder,
}

/// What a specs file makes of one part of a command line. By default it changes nothing.
#[derive(Clone, Default)]
pub struct Spec {
    pub before: Vec<String>,
    pub drops_usual: bool,
    pub after: Vec<String>,
}

impl Spec {
    pub fn around(&self, usual: impl IntoIterator<Item: Into<String>>) -> Vec<String> {
        let usual = usual.into_iter().filter(|_| !self.drops_usual).map(Into::into);
        self.before.iter().cloned().chain(usual).chain(self.after.iter().cloned()).collect()
    }
}

/// The parts of the linker's command line, by gcc's names for them.
#[derive(Default)]
pub struct LinkSpecs {
    pub link: Spec,
    /// The `-L` flags for the system's folders.
    pub link_libgcc: Spec,
    pub startfile: Spec,
    pub libgcc: Spec,
    pub lib: Spec,
    pub endfile: Spec,
}

#[derive(Default)]
pub struct LinkFlags {
    pub shared: bool,
    pub is_static: bool,
    pub static_pie: bool,
    pub no_pie: bool,
    /// `-r`
    pub relocatable: bool,
    pub no_start_files: bool,
    pub no_default_libraries: bool,
    pub no_libc: bool,
    pub static_libgcc: bool,
    /// `-pthread`
    pub threads: bool,
    /// The sanitizers whose libraries the program needs.
    pub sanitizers: Sanitizers,
    /// Those whose libraries are to be linked statically.
    pub static_sanitizers: Sanitizers,
    /// The program needs libgcov.
    pub coverage: bool,
    /// `-pg`: the program writes `gmon.out`.
    pub profiles: bool,
    /// `-ffast-math`
    pub flushes_denormals: bool,
    /// `-mpc64`: the start-up file that sets the precision of the x87.
    pub precision_file: Option<&'static str>,
    /// `-B`
    pub tool_folders: Vec<String>,
    /// `-fuse-ld=`
    pub linker: Option<String>,
    /// Flags that go to the linker ahead of all inputs.
    pub leading: Vec<String>,
    pub specs: LinkSpecs,
}

#[derive(Default)]
pub struct DependencyFlags {
    pub is_wanted: bool,
    /// `-M`, `-MM`: the rule is the only output.
    pub replace_output: bool,
    /// `-MG`
    pub allow_missing: bool,
    pub omit_system: bool,
    pub omit_source: bool,
    /// The rule follows those that the file has.
    pub appends: bool,
    /// `-MP`
    pub phony_targets: bool,
    pub file: Option<String>,
    pub targets: Vec<String>,
}

#[derive(Default, PartialEq)]
pub struct ReportFlags {
    pub dumps: Vec<DumpFlag>,
    /// `-fopt-info`
    pub remarks: Option<RemarkFlag>,
    pub stack_usage: bool,
    pub times: bool,
}

/// `-fdump-STAGE-PASS[-DETAIL...][=FILE]`
#[derive(PartialEq)]
pub struct DumpFlag {
    pub word: String,
    pub is_rtl: bool,
    pub pass: String,
    pub file: Option<String>,
}

/// `-fopt-info[-KIND...][=FILE]`
#[derive(PartialEq)]
pub struct RemarkFlag {
    pub applied: bool,
    pub missed: bool,
    /// The passes whose remarks are wanted. If it is empty, all are.
    pub passes: Vec<&'static str>,
    pub file: String,
}

impl RemarkFlag {
    pub fn selects(&self, remark: &Remark) -> bool {
        let is_wanted =
            self.passes.is_empty() || self.passes.contains(&crate::plan::family(&remark.pass));
        is_wanted && if remark.kind == "missed" { self.missed } else { self.applied }
    }
}

/// A question to answer instead of compiling.
pub enum Query {
    Help,
    /// `--help=`: only these classes of flags.
    HelpOn(String),
    Version,
    MajorVersion,
    FullVersion,
    Target,
    Fixed(&'static str),
    Passes,
    Sysroot,
    SearchFolders,
    File(String),
    Program(String),
    ShowStats,
    ZeroStats,
}

impl Invocation {
    pub fn sources(&self) -> impl Iterator<Item = &Source> {
        self.inputs.iter().filter_map(|input| match input {
            Input::Source(source) => Some(source),
            _ => None,
        })
    }

    /// The name of a file that goes with the object, such as a dump.
    pub fn side_file(&self, source: &Source, extension: &str) -> String {
        match self.output.as_deref() {
            None | Some("-" | "/dev/null") => source.product(extension),
            Some(output) if self.goal == Goal::Linked && self.sources().nth(1).is_some() => {
                format!("{output}-{}", source.product(extension))
            }
            Some(output) => with_extension(output, extension),
        }
    }

    /// The name of a file that each source leaves on its way: `prog-a.i` for `a.c -o prog`.
    pub fn intermediate_file(&self, source: &Source, extension: &str) -> String {
        if self.goal != Goal::Linked {
            return self.side_file(source, extension);
        }
        let program = self.output.as_deref().filter(|&it| it != "/dev/null" && it != "a.out");
        let (program, own) = (program.unwrap_or("a"), source.product(extension));
        let name = format!("{program}.{extension}");
        let is_namesake = name.rsplit('/').next() == Some(&own) && self.sources().nth(1).is_none();
        if is_namesake { name } else { format!("{program}-{own}") }
    }

    /// The name under which `-save-temps` keeps such a file.
    pub fn kept_file(&self, source: &Source, extension: &str) -> Option<String> {
        let path = self.intermediate_file(source, extension);
        match self.temporaries? {
            Temporaries::BesideOutput => Some(path),
            Temporaries::InWorkingFolder => path.rsplit('/').next().map(String::from),
        }
    }

    pub(super) fn add_file(&mut self, path: String) -> Outcome {
        let language = match self.language {
            None if path == "-" => Some(Language::C),
            None => Language::of_file(&path)?,
            named => named,
        };
        self.inputs.push(match language {
            Some(language) => Input::Source(Source { path, language }),
            None => Input::File(path),
        });
        TAKEN
    }

    pub(super) fn choose_language(&mut self, name: &str) -> Outcome {
        self.language = Language::named(name)?;
        TAKEN
    }

    pub(super) fn interpret_after(&mut self, pass: &str) -> Outcome {
        self.interpret = Some(After::named(pass).ok_or(Problem::NotOverGimple)?);
        TAKEN
    }

    pub(super) fn stop_at(&mut self, goal: Goal) {
        self.goal = self.goal.min(goal);
    }

    /// The first question is the one answered: `-dumpfullversion -dumpversion` relies on it.
    pub(super) fn ask(&mut self, query: Query) {
        self.query.get_or_insert(query);
    }

    pub(super) fn pass_to_linker<'a>(&mut self, words: impl IntoIterator<Item = &'a str>) {
        self.inputs.extend(words.into_iter().map(|word| Input::LinkerWord(word.into())));
    }

    /// `-MD`, `-MMD`
    pub(super) fn write_dependencies(&mut self, omit_system: bool) {
        self.dependencies.is_wanted = true;
        self.dependencies.omit_system = omit_system;
    }

    /// `-M`, `-MM`
    pub(super) fn write_only_dependencies(&mut self, omit_system: bool) {
        self.write_dependencies(omit_system);
        self.dependencies.replace_output = true;
        self.stop_at(Goal::Preprocessed);
    }

    pub(super) fn dump(&mut self, stage: &str, rest: &str) {
        let (pass, file) =
            rest.split_once('=').map_or((rest, None), |(pass, file)| (pass, Some(file.into())));
        let pass = match (stage, pass) {
            ("ipa", "cgraph" | "inline" | "all") => "callgraph",
            ("tree", "original") => "tree",
            _ => pass,
        };
        let word = format!("-fdump-{stage}-{rest}");
        self.reports.dumps.push(DumpFlag { word, is_rtl: stage == "rtl", pass: pass.into(), file });
    }

    pub(super) fn report_remarks(&mut self, rest: &str) -> Outcome {
        const KINDS: [&str; 7] = ["", "all", "optimized", "missed", "note", "internals", "optall"];
        const GROUPS: [(&str, &str); 4] = [
            ("inline", "inline"),
            ("ipa", "inline"),
            (
                "loop",
                "rotate unroll interchange licm unswitch idiom finals carry vect widen ivopts partunroll reassoc",
            ),
            ("vec", "vect slp veclower"),
        ];
        let (kinds, file) = rest.split_once('=').unwrap_or((rest, "stderr"));
        if !kinds
            .split('-')
            .all(|kind| KINDS.contains(&kind) || GROUPS.iter().any(|it| it.0 == kind))
        {
            return Err(Problem::BadValue);
        }
        let has = |kind| kinds.split('-').any(|given| given == kind || given == "all");
        let (applied, missed) = (has("optimized") || !has("missed"), has("missed"));
        let groups = GROUPS.iter().filter(|group| kinds.split('-').any(|it| it == group.0));
        let passes = groups.flat_map(|it| it.1.split(' ')).collect();
        self.reports.remarks = Some(RemarkFlag { applied, missed, passes, file: file.into() });
        TAKEN
    }
}

/// The words of `-Wp,`. There, `-MD` takes the name of its file.
pub(super) fn preprocessor_words(list: &str) -> Vec<String> {
    let with_file = |word| [Some(word), matches!(word, "-MD" | "-MMD").then_some("-MF")];
    list.split(',').flat_map(with_file).flatten().map(String::from).collect()
}

/// A file's name as `make` reads it.
pub fn escape_for_make(path: &str) -> String {
    let path = path.strip_prefix("./").map_or(path, |rest| rest.trim_start_matches('/'));
    path.replace('$', "$$").replace('#', "\\#").replace(' ', "\\ ").replace('\t', "\\\t")
}
