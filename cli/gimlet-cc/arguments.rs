//! The command line, with what the environment adds to it.

use gimlet_compiler::options::Invocation;

use crate::failure::{Failure, Result};
use crate::{dependencies, host, specs};

pub fn invocation() -> Result<Invocation> {
    let mut invocation = Invocation::default();
    let words = host::arguments()?;
    invocation.read(&words).map_err(Failure::new)?;
    if !invocation.specs_files.is_empty() {
        invocation = specs::apply(&invocation, words)?;
    }

    let mut implied = Vec::new();
    for (variable, flag) in [("CPATH", "-I"), ("C_INCLUDE_PATH", "-isystem")] {
        implied.extend(host::folders_in(variable).iter().map(|folder| format!("{flag}{folder}")));
    }
    if !invocation.is_color_chosen && host::shows_color() {
        implied.push("-fdiagnostics-color".into());
    }
    invocation.read(&implied).map_err(Failure::new)?;

    let Invocation { options, dependencies, .. } = &mut invocation;
    options.preprocessor.clock = host::clock()?;
    dependencies::read_environment(dependencies);
    if dependencies.replace_output {
        options.preprocessor.allow_missing_headers = dependencies.allow_missing;
        options.warnings.silent = true;
    }
    Ok(invocation)
}
