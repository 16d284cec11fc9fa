//! Takes each input as far as the goal, then links.

use std::fs;
use std::os::unix::fs::MetadataExt;

use gimlet_compiler::options::{Goal, Input, Invocation, Language, Source};
use tempfile::TempDir;

use crate::assemble::{self, assemble};
use crate::compile::{Compiled, compile};
use crate::failure::{Failure, Result};
use crate::unit::Job;
use crate::{dependencies, host, link, query};

pub fn build(invocation: &Invocation) -> Result<()> {
    check_output(invocation)?;
    if invocation.verbose && invocation.sources().next().is_some() {
        host::say(&query::search_path(invocation));
    }
    let mut build = Build { invocation, scratch: None, scratch_files: 0 };
    let mut linker_inputs = Vec::new();
    let mut outcome = Ok(());
    for input in &invocation.inputs {
        match build.take(input) {
            Ok(word) => linker_inputs.extend(word),
            Err(failure) => {
                failure.report();
                outcome = Err(Failure::Reported);
            }
        }
    }
    outcome?;
    let links = invocation.goal == Goal::Linked && !linker_inputs.is_empty();
    if links { link::link(invocation, &linker_inputs) } else { Ok(()) }
}

fn check_output(invocation: &Invocation) -> Result<()> {
    let Some(output) = &invocation.output else { return Ok(()) };
    if !matches!(invocation.goal, Goal::Linked | Goal::Checked)
        && invocation.sources().nth(1).is_some()
    {
        return Err(Failure::new(
            "cannot specify '-o' with '-c', '-S' or '-E' with multiple files",
        ));
    }
    let identity = |path: &str| {
        let metadata = fs::metadata(path).ok().filter(fs::Metadata::is_file)?;
        Some((metadata.dev(), metadata.ino()))
    };
    let Some(existing) = identity(output) else { return Ok(()) };
    match invocation.sources().find(|source| identity(&source.path) == Some(existing)) {
        Some(Source { path, .. }) => {
            Err(Failure::new(format_args!("input file '{path}' is the same as output file")))
        }
        None => Ok(()),
    }
}

struct Build<'a> {
    invocation: &'a Invocation,
    scratch: Option<TempDir>,
    scratch_files: usize,
}

impl Build<'_> {
    /// Returns what stands for the input on the linker's command line.
    fn take(&mut self, input: &Input) -> Result<Option<String>> {
        match input {
            Input::LinkerWord(word) => Ok(Some(word.clone())),
            Input::File(path) => {
                if self.invocation.goal != Goal::Linked {
                    fs::metadata(path).map_err(Failure::about(path))?;
                    let cause = "linker input file unused because linking not done";
                    host::say(&format!("gimlet-cc: warning: {path}: {cause}\n"));
                }
                Ok(Some(path.clone()))
            }
            Input::Source(source) if self.invocation.is_dry_run => self.describe(source),
            Input::Source(source)
                if source.language == Language::Header && self.invocation.goal > Goal::Checked =>
            {
                self.precompile(source).map(|()| None)
            }
            Input::Source(source) => {
                let destination = self.destination(source)?;
                self.translate(source, &destination)?;
                Ok(Some(destination))
            }
        }
    }

    /// `-###`. Gimlet compiles in its own process, so the step is shown as a command that does only that.
    fn describe(&mut self, source: &Source) -> Result<Option<String>> {
        let invocation = self.invocation;
        let is_precompiled = source.language == Language::Header && invocation.goal > Goal::Checked;
        let destination = match is_precompiled {
            true => self.precompiled_file(source),
            false => self.destination(source)?,
        };
        let stop = match invocation.goal {
            Goal::Preprocessed => "-E",
            Goal::Checked => "-fsyntax-only",
            Goal::Gimple => "-emit-gimple",
            Goal::Assembly => "-S",
            Goal::Object | Goal::Linked => "-c",
        };
        let flags = invocation.compiler_words.iter().map(String::as_str);
        let words: Vec<_> = flags.chain([stop, &source.path, "-o", &destination]).collect();
        host::say(&format!(" gimlet-cc {}\n", words.join(" ")));
        Ok(Some(destination).filter(|_| !is_precompiled))
    }

    fn precompiled_file(&self, source: &Source) -> String {
        self.invocation.output.clone().unwrap_or_else(|| format!("{}.gch", source.path))
    }

    fn destination(&mut self, source: &Source) -> Result<String> {
        Ok(match (self.invocation.goal, &self.invocation.output) {
            (Goal::Linked, _) => self.intermediate_file(source, "o")?,
            (Goal::Checked, _) | (Goal::Preprocessed, None) => "-".into(),
            (_, Some(output)) => output.clone(),
            (Goal::Gimple, None) if source.language == Language::Gimple => "-".into(),
            (Goal::Gimple, None) => source.product("gimple"),
            (Goal::Assembly, None) => source.product("s"),
            (Goal::Object, None) => source.product("o"),
        })
    }

    fn intermediate_file(&mut self, source: &Source, extension: &str) -> Result<String> {
        if let Some(kept) = self.invocation.kept_file(source, extension) {
            return Ok(kept);
        }
        let folder = match self.scratch.take() {
            Some(folder) => folder,
            // As in gcc, a `TMPDIR` that cannot be used is passed over.
            None => TempDir::with_prefix("gimlet")
                .or_else(|_| TempDir::with_prefix_in("gimlet", "/tmp"))
                .map_err(Failure::about("temporary folder"))?,
        };
        self.scratch_files += 1;
        let folder = self.scratch.insert(folder).path().display();
        Ok(format!("{folder}/{}-{}", self.scratch_files, source.product(extension)))
    }

    /// Checks a header, and writes the file that stands for it.
    fn precompile(&self, source: &Source) -> Result<()> {
        let path = &source.path;
        let destination = self.precompiled_file(source);
        self.compile(source, Goal::Checked, "-").inspect_err(|_| host::discard(&destination))?;
        let absolute = std::path::absolute(path).map_err(Failure::about(path))?;
        host::write(
            &destination,
            gimlet_cpp::precompiled_header(&absolute.to_string_lossy()).as_bytes(),
        )
    }

    fn translate(&mut self, source: &Source, destination: &str) -> Result<()> {
        let invocation = self.invocation;
        let goal = invocation.goal;
        match source.language {
            Language::Assembly | Language::AssemblyWithMacros if goal == Goal::Gimple => {
                Err(Failure::new(format_args!("{}: assembly language has no GIMPLE", source.path)))
            }
            Language::Assembly if goal < Goal::Object => Ok(()),
            Language::Assembly => assemble(invocation, &source.path, destination),
            Language::AssemblyWithMacros if goal >= Goal::Object => {
                let text = self.intermediate_file(source, "s")?;
                self.compile(source, Goal::Preprocessed, &text)?;
                assemble(invocation, &text, destination)
            }
            Language::AssemblyWithMacros if goal == Goal::Checked => Ok(()),
            Language::AssemblyWithMacros => self.compile(
                source,
                Goal::Preprocessed,
                invocation.output.as_deref().unwrap_or("-"),
            ),
            _ if goal >= Goal::Object => self.make_object(source, destination),
            _ => self.compile(source, goal, destination),
        }
    }

    /// Of C or GIMPLE: directly, or else by way of `as`.
    fn make_object(&mut self, source: &Source, destination: &str) -> Result<()> {
        let invocation = self.invocation;
        if !assemble::is_asked_for(invocation)? {
            let compiled = compile(&Job::new(invocation, source, invocation.goal)?)?;
            if !compiled.needs_another_assembler || invocation.integrated_assembler.is_some() {
                return self.deliver(source, &compiled, destination);
            }
        }
        let text = self.intermediate_file(source, "s")?;
        if invocation.splits_debug_info && invocation.options.debug_info {
            host::say(
                "gimlet-cc: warning: 'as' cannot do '-gsplit-dwarf', so the object keeps it all\n",
            );
        }
        self.compile(source, Goal::Assembly, &text).inspect_err(|_| host::discard(destination))?;
        assemble(invocation, &text, destination)
    }

    fn compile(&self, source: &Source, goal: Goal, destination: &str) -> Result<()> {
        self.deliver(source, &compile(&Job::new(self.invocation, source, goal)?)?, destination)
    }

    fn deliver(&self, source: &Source, compiled: &Compiled, destination: &str) -> Result<()> {
        let invocation = self.invocation;
        host::say(&compiled.diagnostics);
        if !compiled.ok {
            // Scripts read what `-E` could make of a faulty file.
            match destination {
                "-" if !invocation.dependencies.replace_output => {
                    host::write("-", &compiled.product)?
                }
                _ => host::discard(destination),
            }
            return Err(Failure::Reported);
        }
        let rule = dependencies::deliver(invocation, source, &compiled.dependencies)?;
        host::write(
            destination,
            if invocation.dependencies.replace_output { &rule } else { &compiled.product },
        )
    }
}
