//! Emits a unit that may have `asm`. Where our assembler cannot follow that, another may: the text
//! is then written with the `asm` as it stands, and only an object is refused.

use std::cell::RefCell;
use std::io::ErrorKind;

use gimlet_base::{Diagnostic, Span, Text};
use gimlet_emit::{EmittedFunction, Emitter, Output};
use gimlet_x86::assembler::{Assembled, UnitAssembler};

use crate::{Compilation, Dependency, Request};

const TRY_ANOTHER: &str = "the system's assembler may accept this: ask for assembly text, and \
    assemble that";

impl Compilation {
    /// Whether the unit has no object only because of its `asm`, so that its assembly text can be had.
    pub fn needs_another_assembler(&self) -> bool {
        self.diagnostics.iter().flat_map(|it| &it.notes).any(|note| note.message == TRY_ANOTHER)
    }
}

/// `write` lays out and writes the unit, once its `asm` is assembled.
pub fn emit(
    request: &Request,
    emitter: &Emitter,
    (declarations, functions): (&[(String, Span)], &mut [EmittedFunction]),
    compilation: &mut Compilation,
    write: impl Fn(&Emitter, &[EmittedFunction], &Assembled) -> Result<Output, Diagnostic>,
) -> Result<Output, Diagnostic> {
    let has_asm = !declarations.is_empty() || functions.iter().any(EmittedFunction::is_waiting);
    if !has_asm {
        return write(emitter, functions, &Assembled::default());
    }
    let mut attempt = |emitter: &Emitter, assembler| {
        let top_level = emitter.assemble(assembler, declarations, functions)?;
        write(emitter, functions, &top_level)
    };
    let files = Files { request, tried: RefCell::default() };
    let read = |name: &str| files.find(name);
    let outcome = attempt(emitter, UnitAssembler::new(&read));
    for (path, text) in files.tried.take() {
        compilation
            .dependencies
            .extend(text.map(|_| Dependency { path: path.clone(), is_system: false }));
        compilation.lookups.read.push(path);
    }
    outcome.or_else(|mut fault| {
        let text = attempt(&Emitter { object: false, ..*emitter }, UnitAssembler::opaque())?;
        fault.notes.push((Span::NONE, TRY_ANOTHER.into()));
        if request.wanted.object { Err(fault) } else { Ok(text) }
    })
}

/// The files of `.incbin` and `.include`.
struct Files<'a> {
    request: &'a Request<'a>,
    /// Each path once, with what was there.
    tried: RefCell<Vec<(String, Option<Text>)>>,
}

impl Files<'_> {
    /// As `as` does for gcc, this looks in the working folder and then in those of `-I`.
    fn find(&self, name: &str) -> Result<Text, String> {
        let folders = self.request.options.preprocessor.include_folders.iter();
        let elsewhere = folders.filter(|_| !name.starts_with('/')).map(|it| format!("{it}/{name}"));
        for path in [name.to_owned()].into_iter().chain(elsewhere) {
            if let Some(text) = self.read(path)? {
                return Ok(text);
            }
        }
        Err(format!("file not found: {name}"))
    }

    fn read(&self, path: String) -> Result<Option<Text>, String> {
        use ErrorKind::{IsADirectory, NotADirectory, NotFound};
        if let Some((_, known)) = self.tried.borrow().iter().find(|it| it.0 == path) {
            return Ok(known.clone());
        }
        let text = match self.request.files.read(&path) {
            Err(error) if matches!(error.kind(), NotFound | NotADirectory | IsADirectory) => None,
            text => Some(text.map_err(|error| format!("{path}: {error}"))?),
        };
        self.tried.borrow_mut().push((path, text.clone()));
        Ok(text)
    }
}
