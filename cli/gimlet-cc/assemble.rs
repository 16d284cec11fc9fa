//! Files of assembly language go to the system's assembler.

use std::process::Command;

use gimlet_compiler::options::Invocation;

use crate::failure::Result;
use crate::host;

pub fn assemble(invocation: &Invocation, source: &str, object: &str) -> Result<()> {
    let mut command = Command::new(gimlet_link::program(&invocation.link, "as"));
    command.args(["--64", "-o", object]);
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
    host::run(command.args(&invocation.assembler_words).arg(source), invocation.verbose)
}
