//! Links with the system's `ld`, run directly so that this works when `cc` is Gimlet.

use gimlet_compiler::options::Invocation;
use gimlet_link::Toolchain;

use crate::failure::{Failure, Result};
use crate::host;

pub fn toolchain(invocation: &Invocation) -> Toolchain {
    let sysroot = &invocation.options.preprocessor.sysroot;
    Toolchain::find(&invocation.link, sysroot, host::folders_in("LIBRARY_PATH"))
}

/// `inputs` are the objects, libraries and linker words, in order.
pub fn link(invocation: &Invocation, inputs: &[String]) -> Result<()> {
    let output = invocation.output.as_deref().unwrap_or("a.out");
    let command = toolchain(invocation).linker(&invocation.link, inputs, output);
    host::run(&mut command.map_err(Failure::new)?, invocation)
}
