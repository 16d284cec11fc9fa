//! Compiles one C file, here or on a service.

use gimlet_compiler::{Compilation, Dependency, Stage};

use crate::failure::{Failure, Result};
use crate::unit::Job;
use crate::{host, reports};

pub struct Compiled {
    pub ok: bool,
    /// It failed, but `as` may make an object of its assembly text.
    pub needs_another_assembler: bool,
    /// As they are to be shown.
    pub diagnostics: String,
    /// The object, the assembly or the preprocessed text.
    pub product: Vec<u8>,
    pub dependencies: Vec<Dependency>,
}

pub fn compile(job: &Job) -> Result<Compiled> {
    #[cfg(feature = "remote")]
    if !job.options.is_gimple
        && let Some(compilation) = crate::remote::compile(job)?
    {
        return deliver(job, compilation);
    }
    let compilation = gimlet_compiler::compile(&job.request());
    deliver(job, compilation.map_err(Failure::about(job.source.name()))?)
}

fn deliver(job: &Job, compilation: Compilation) -> Result<Compiled> {
    reports::deliver(job.invocation, job.source, &compilation)?;
    let needs_another_assembler = compilation.needs_another_assembler();
    if let Some((file, bytes)) =
        job.options.debug_format.split_file.as_ref().zip(compilation.split_debug_info)
    {
        host::write(file, &bytes)?;
    }
    let Compilation {
        ok,
        diagnostics,
        dependencies,
        object,
        assembly,
        gimple,
        mut preprocessed,
        ..
    } = compilation;
    let mut assembly = assembly.map(|assembly| assembly.text.into_bytes());
    for (text, extension, is_on_the_way) in [
        (&mut preprocessed, "i", job.wanted.last_stage > Stage::Preprocess),
        (&mut assembly, "s", job.wanted.object),
    ] {
        if let Some(file) = job.invocation.kept_file(job.source, extension)
            && let Some(text) = text.take_if(|_| is_on_the_way)
        {
            host::write(&file, &text)?;
        }
    }
    Ok(Compiled {
        ok,
        needs_another_assembler,
        diagnostics: crate::diagnostics::show(job.invocation, &diagnostics),
        product: object
            .or(assembly)
            .or(gimple.map(String::into_bytes))
            .or(preprocessed)
            .unwrap_or_default(),
        dependencies,
    })
}
