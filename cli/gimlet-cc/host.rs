//! The machine that the driver runs on: its files, environment, clock and programs.

use std::fs::{self, File};
use std::io::{self, IsTerminal, Read, Write};
use std::os::unix::fs::MetadataExt;
use std::process::Command;
use std::sync::Arc;

use gimlet_base::options::{Clock, PrefixMap};
use gimlet_base::{FileSystem, Identity, Text};
use gimlet_compiler::options::Invocation;

use crate::failure::{Failure, Result};

const RESPONSE_FILE_LIMIT: usize = 2000;

pub struct HostFiles;

impl FileSystem for HostFiles {
    fn read(&self, path: &str) -> io::Result<Text> {
        let mut file = File::open(path)?;
        let metadata = file.metadata()?;
        if !metadata.is_file() || metadata.len() == 0 {
            return read_stream(file);
        }
        // Reading in place saves a copy and, for a large file, as many page faults.
        let mut text: Text = std::iter::repeat_n(0, metadata.len() as usize).collect();
        file.read_exact(Arc::make_mut(&mut text))?;
        Ok(text)
    }

    /// gcc knows a file by its text and the second in which it was last changed, so that a copy which
    /// keeps the time, as an installed header does, is the same file.
    fn identity(&self, path: &str) -> Option<Identity> {
        let metadata = fs::metadata(path).ok()?;
        Some(Identity::Number(match metadata.is_dir() {
            true => u128::from(metadata.dev()) << 64 | u128::from(metadata.ino()),
            false => metadata.mtime() as u128,
        }))
    }
}

/// The working folder as the shell names it, links and all, unless only its resolved name is mapped.
pub fn working_folder(map: &PrefixMap) -> String {
    let resolved = std::env::current_dir().unwrap_or_default().to_string_lossy().into_owned();
    let is_mapped = |path: &str| map.0.iter().any(|(old, _)| path.starts_with(old));
    let is_here = |path: &str| HostFiles.identity(path) == HostFiles.identity(".");
    match std::env::var("PWD") {
        Ok(named) if named == resolved || !named.starts_with('/') || !is_here(&named) => resolved,
        Ok(named) if is_mapped(&named) || !is_mapped(&resolved) => named,
        _ => resolved,
    }
}

fn read_stream(mut stream: impl Read) -> io::Result<Text> {
    let mut text = Vec::new();
    stream.read_to_end(&mut text)?;
    Ok(text.into())
}

/// Reads a file, or for `-` the standard input.
pub fn read(path: &str) -> Result<Text> {
    let text = if path == "-" { read_stream(io::stdin()) } else { HostFiles.read(path) };
    text.map_err(Failure::about(path))
}

/// Writes a file, or for `-` the standard output.
pub fn write(path: &str, bytes: &[u8]) -> Result<()> {
    if path == "-" {
        let mut out = io::stdout();
        return out.write_all(bytes).and_then(|()| out.flush()).map_err(Failure::about("<stdout>"));
    }
    fs::write(path, bytes).inspect_err(|_| discard(path)).map_err(Failure::about(path))
}

pub fn append(path: &str, bytes: &[u8]) -> Result<()> {
    let file = File::options().append(true).create(true).open(path);
    file.and_then(|mut file| file.write_all(bytes)).map_err(Failure::about(path))
}

/// Removes an output that is stale or partial, so that `make` does not trust it.
pub fn discard(path: &str) {
    if path != "-" && fs::symlink_metadata(path).is_ok_and(|metadata| metadata.is_file()) {
        fs::remove_file(path).ok();
    }
}

/// Writes to the standard error, where a failure cannot be reported.
pub fn say(text: &str) {
    io::stderr().write_all(text.as_bytes()).ok();
}

pub fn shows_color() -> bool {
    io::stderr().is_terminal()
        && std::env::var("TERM").is_ok_and(|terminal| terminal != "dumb")
        && std::env::var("GCC_COLORS").as_deref() != Ok("")
}

/// The command line, with each `@file` replaced by the words in it.
pub fn arguments() -> Result<Vec<String>> {
    let not_text = |word| Failure::new(format_args!("the argument {word:?} is not UTF-8"));
    let given = std::env::args_os().skip(1).rev().map(|word| word.into_string().map_err(not_text));
    let mut unread = given.collect::<Result<Vec<String>>>()?;
    let mut words = Vec::new();
    let mut files = 0;
    while let Some(word) = unread.pop() {
        if word == "--" {
            // The rest is for an interpreted program.
            words.extend([word].into_iter().chain(unread.drain(..).rev()));
            continue;
        }
        let Some(path) = word.strip_prefix('@').filter(|path| fs::exists(path).unwrap_or(true))
        else {
            words.push(word);
            continue;
        };
        files += 1;
        if files > RESPONSE_FILE_LIMIT {
            return Err(Failure::new(format_args!("{word}: too many response files")));
        }
        let text = fs::read_to_string(path).map_err(Failure::about(path))?;
        let listed = shlex::split(&text.trim_start_matches('\u{FEFF}').replace('\r', "\n"));
        unread.extend(
            listed.ok_or("a quote is not closed").map_err(Failure::about(path))?.into_iter().rev(),
        );
    }
    Ok(words)
}

/// An environment variable, unless it is empty.
pub fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

/// The folders that an environment variable lists.
pub fn folders_in(name: &str) -> Vec<String> {
    let list = variable(name).unwrap_or_default();
    list.split_terminator(':')
        .map(|folder| if folder.is_empty() { "." } else { folder }.into())
        .collect()
}

pub fn clock() -> Result<Clock> {
    const LAST_SECOND_OF_9999: i64 = 253_402_300_799;
    let Ok(epoch) = std::env::var("SOURCE_DATE_EPOCH") else {
        let now = chrono::Local::now();
        return Ok(Clock { seconds: now.timestamp(), utc_offset: now.offset().local_minus_utc() });
    };
    match epoch.parse() {
        Ok(seconds @ 0..=LAST_SECOND_OF_9999) => Ok(Clock { seconds, utc_offset: 0 }),
        _ => Err(Failure::new(format_args!(
            "SOURCE_DATE_EPOCH must be an integer from 0 to {LAST_SECOND_OF_9999}"
        ))),
    }
}

/// Runs a tool to its end. `-v` shows its command line, from which CMake learns the libraries.
pub fn run(command: &mut Command, invocation: &Invocation) -> Result<()> {
    let program = command.get_program().to_string_lossy().into_owned();
    if invocation.verbose || invocation.is_dry_run {
        let words: Vec<_> = command.get_args().map(|word| word.to_string_lossy()).collect();
        say(&format!(" {program} {}\n", words.join(" ")));
    }
    if invocation.is_dry_run {
        return Ok(());
    }
    let status = command.status().map_err(Failure::about(format_args!("cannot run {program}")))?;
    match status.code() {
        Some(0) => Ok(()),
        Some(code) => Err(Failure::new(format_args!("{program} returned {code} exit status"))),
        None => Err(Failure::new(format_args!("{program} was ended by {status}"))),
    }
}
