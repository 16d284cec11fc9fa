//! Sorts the command line into what the driver does itself and what it asks of the compiler.

use gimlet_base::Options;
use gimlet_compiler::options::{self, OptionError, Problem};

use crate::dependencies::DependencyFlags;
use crate::input::{Input, Language, Source};
use crate::link::LinkFlags;
use crate::query::Query;
use crate::reports::ReportFlags;
use crate::{Failure, Result, host};

/// Where to stop. Of several such flags, the earliest stage wins.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Goal {
    Preprocessed,
    Checked,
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
    /// The words that `options` was parsed from.
    pub compiler_words: Vec<String>,
    pub options: Options,
    pub assembler_words: Vec<String>,
    pub link: LinkFlags,
    pub dependencies: DependencyFlags,
    pub reports: ReportFlags,
    pub query: Option<Query>,
    pub verbose: bool,
}

/// The words still to be read, last first.
pub struct Words(Vec<String>);

impl Words {
    /// If `word` is `flag`, its value: the rest of the word, or else the next one.
    pub fn value_of(&mut self, flag: &str, word: &str) -> Result<Option<String>> {
        match word.strip_prefix(flag) {
            Some("") => self.value_after(flag).map(Some),
            joined => Ok(joined.map(String::from)),
        }
    }

    pub fn value_after(&mut self, flag: &str) -> Result<String> {
        let missing =
            || Failure::new(OptionError { flag: flag.into(), problem: Problem::MissingValue });
        self.0.pop().ok_or_else(missing)
    }

    /// Reads the words of `-Wp,` next. There, `-MD` takes the name of its file.
    fn insert_preprocessor_words(&mut self, list: &str) {
        for word in list.rsplit(',') {
            if matches!(word, "-MD" | "-MMD") {
                self.0.push("-MF".into());
            }
            self.0.push(word.into());
        }
    }
}

impl Invocation {
    pub fn parse(mut words: Vec<String>) -> Result<Self> {
        words.reverse();
        let mut words = Words(words);
        let mut invocation = Self::default();
        let mut language = None;
        while let Some(word) = words.0.pop() {
            if word == "-" || !word.starts_with('-') {
                invocation.add_file(word, language)?;
            } else if let Some(name) = words.value_of("-x", &word)? {
                language = Language::named(&name)?;
            } else if !invocation.driver_flag(&word, &mut words)? {
                let value = options::takes_next_word(&word).then(|| words.value_after(&word));
                invocation.compiler_words.push(word);
                invocation.compiler_words.extend(value.transpose()?);
            }
        }
        invocation.finish()
    }

    fn add_file(&mut self, path: String, language: Option<Language>) -> Result<()> {
        let language = match language {
            None if path == "-" => Some(Language::C),
            None => Language::of_file(&path)?,
            named => named,
        };
        self.inputs.push(match language {
            Some(language) => Input::Source(Source { path, language }),
            None => Input::File(path),
        });
        Ok(())
    }

    /// Returns whether the flag is the driver's alone.
    fn driver_flag(&mut self, word: &str, words: &mut Words) -> Result<bool> {
        match word {
            "-c" => self.goal = self.goal.min(Goal::Object),
            "-S" => self.goal = self.goal.min(Goal::Assembly),
            "-fsyntax-only" => self.goal = self.goal.min(Goal::Checked),
            "-E" => self.goal = Goal::Preprocessed,
            "-v" | "--verbose" => self.verbose = true,
            "-no-canonical-prefixes" | "-Xpreprocessor" => {}
            "-Xassembler" => self.assembler_words.push(words.value_after(word)?),
            _ if let Some(list) = word.strip_prefix("-Wa,") => {
                self.assembler_words.extend(list.split(',').map(String::from))
            }
            _ if let Some(list) = word.strip_prefix("-Wp,") => {
                words.insert_preprocessor_words(list)
            }
            _ if let Some(query) = Query::parse(word) => self.query = Some(query),
            _ if let Some(path) = words.value_of("-o", word)? => self.output = Some(path),
            _ => {
                return Ok(self.reports.flag(word)
                    || self.dependencies.flag(word, words)?
                    || self.link.flag(word, words, &mut self.inputs)?);
            }
        }
        Ok(true)
    }

    /// Adds what the environment asks for, and parses the compiler's words.
    fn finish(mut self) -> Result<Self> {
        let words = &mut self.compiler_words;
        for (variable, flag) in [("CPATH", "-I"), ("C_INCLUDE_PATH", "-isystem")] {
            words.extend(host::folders_in(variable).iter().map(|folder| format!("{flag}{folder}")));
        }
        let color = words.iter().rfind(|word| word.contains("diagnostics-color"));
        if color.is_none_or(|word| word.ends_with("=auto")) && host::shows_color() {
            words.push("-fdiagnostics-color=always".into());
        }
        self.options = options::parse(words).map_err(Failure::new)?;
        self.options.preprocessor.clock = host::clock()?;
        if self.dependencies.replace_output {
            self.goal = Goal::Preprocessed;
            self.options.preprocessor.allow_missing_headers = self.dependencies.allow_missing;
            self.options.warnings.silent = true;
        }
        Ok(self)
    }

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
            Some(output) => crate::input::with_extension(output, extension),
        }
    }
}
