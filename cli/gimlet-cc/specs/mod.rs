//! `-specs`: files in gcc's language for building command lines.
//!
//! Distributions and C libraries use them to change a few named parts of those lines:
//!
//! ```text
//! *self_spec:
//! + %{!static:%{!shared:-pie}}
//! ```
//!
//! Gimlet's own command lines are not written in that language. So a part's first value is one
//! mark, which stands for whatever Gimlet does there, and a file can only add to it or drop it.

mod evaluate;
mod file;

use gimlet_compiler::options::{Goal, Invocation, LinkSpecs, Spec};
use gimlet_link::Toolchain;

use crate::failure::{Failure, Result};
use crate::host;
use evaluate::Evaluator;
use file::Specs;

/// The command line `words`, which gave `plain`, with what its specs files add.
pub fn apply(plain: &Invocation, mut words: Vec<String>) -> Result<Invocation> {
    let sysroot = &plain.options.preprocessor.sysroot;
    let toolchain = &Toolchain::find(&plain.link, sysroot, host::folders_in("LIBRARY_PATH"));
    let mut specs = Specs::default();
    for file in &plain.specs_files {
        specs.read(file, toolchain)?;
    }
    let program_arguments =
        words.split_off(words.iter().position(|it| it == "--").unwrap_or(words.len()));
    let mut evaluator = Evaluator { specs: &specs, toolchain, words };
    let own = evaluator.part("self_spec")?;
    evaluator.words.extend(own.before.into_iter().chain(own.after));

    // gcc's compiler gets the user's folders before those of `cc1`, but the user's other flags after.
    let (mut first, mut last) = (all_of(evaluator.part("cpp")?), Vec::new());
    let mut of_compiler = all_of(evaluator.part("cc1")?).into_iter();
    while let Some(word) = of_compiler.next() {
        match word == "-isystem" {
            true => last.extend([word].into_iter().chain(of_compiler.next())),
            false => first.push(word),
        }
    }
    let stage = if plain.goal == Goal::Preprocessed { "cpp_options" } else { "cc1_options" };
    for name in ["cpp_unique_options", stage] {
        let Spec { before, after, .. } = evaluator.part(name)?;
        first.extend(before);
        last.extend(after);
    }

    let mut invocation = Invocation::default();
    invocation.assembler_words = all_of(evaluator.part("asm")?);
    if plain.goal == Goal::Linked {
        invocation.link.specs = LinkSpecs {
            link: evaluator.part("link")?,
            link_libgcc: evaluator.part("link_libgcc")?,
            startfile: evaluator.part("startfile")?,
            libgcc: evaluator.part("libgcc")?,
            lib: evaluator.part("lib")?,
            endfile: evaluator.part("endfile")?,
        };
    }
    let words = [first, evaluator.words, last, program_arguments].concat();
    invocation.read(&words).map_err(Failure::new)?;
    Ok(invocation)
}

fn all_of(spec: Spec) -> Vec<String> {
    [spec.before, spec.after].concat()
}
