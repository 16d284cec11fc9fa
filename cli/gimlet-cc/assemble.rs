//! Files of assembly language go to the system's assembler, and so does C whose `asm` needs it.

use std::process::Command;

use gimlet_compiler::options::Invocation;

use crate::failure::{Failure, Result};
use crate::host;

pub fn assemble(invocation: &Invocation, source: &str, object: &str) -> Result<()> {
    let mut command = Command::new(gimlet_link::program(&invocation.link, "as"));
    let size = if invocation.narrow_code.flag.is_some() { "--32" } else { "--64" };
    command.args([size, "-o", object]);
    let version = invocation.options.debug_format.version;
    command.args(invocation.options.debug_info.then(|| format!("--gdwarf-{version}")));
    let map = &invocation.options.debug_prefix_map;
    command.env("PWD", host::working_folder(map));
    for (old, new) in &map.0 {
        command.args(["--debug-prefix-map", &format!("{old}={new}")]);
    }
    for folder in &invocation.options.preprocessor.include_folders {
        command.args(["-I", folder]);
    }
    host::run(command.args(&invocation.assembler_words).arg(source), invocation)
}

/// Whether the flags ask that C's assembly text go to `as`, whatever is in it.
pub fn is_asked_for(invocation: &Invocation) -> Result<bool> {
    let is_harmless = |word: &&String| *word == "--noexecstack" || *word == "--64";
    let word = invocation.assembler_words.iter().find(|word| !is_harmless(word));
    match (invocation.integrated_assembler, word) {
        (Some(true), Some(word)) => {
            Err(Failure::new(format_args!("'-Wa,{word}' is not supported with '-fintegrated-as'")))
        }
        (choice, _) => Ok(choice == Some(false) || word.is_some()),
    }
}
