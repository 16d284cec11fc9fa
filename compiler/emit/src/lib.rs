//! The last stage: finished functions and the symbol table to an ELF object and to assembly text.
//!
//! [`Emitter::function`] encodes one function, and runs on any thread. One with `asm` may wait for
//! [`Emitter::assemble`], which takes those in order. [`Emitter::unit`] then lays everything out
//! as an image, and writes that as ELF, as text, or as both. The two come from the same instructions.
//!
//! Internal to Gimlet: this interface may change in any release.

mod debug;
mod dwarf_writer;
mod eh_frame;
mod elf;
mod image;
mod sections;
#[cfg(test)]
mod tests;
mod text;

use gimlet_base::crew::Crew;
use gimlet_base::debug::Declarations;
use gimlet_base::{Diagnostic, Interner, Options, Scopes, SourceMap, Span, SymbolId, Symbols};
use gimlet_x86::assembler::{Assembled, UnitAssembler};
use gimlet_x86::encode::{Encoded, encode};
use gimlet_x86::{Function, Printer};

use debug::{Addressing, Description};
pub use debug::{LocatedVariable, Stretch};
use image::Image;
pub use text::{Assembly, Line, LineKind};

/// What emission reads, and what is wanted of it.
#[derive(Clone, Copy)]
pub struct Emitter<'a> {
    pub symbols: &'a Symbols,
    pub declarations: &'a Declarations,
    pub names: &'a Interner,
    pub sources: &'a SourceMap,
    pub options: &'a Options,
    pub text: bool,
    pub object: bool,
    /// [`EmittedFunction::variables`] will be read.
    pub keeps_variables: bool,
    pub crew: &'a Crew,
}

/// What goes into a unit.
#[derive(Clone, Copy)]
pub struct Contents<'a> {
    pub file_name: &'a str,
    /// What relative file names in the debug information are relative to.
    pub working_folder: &'a str,
    /// The variables, literals and aliases to define, in order. Any other symbol in it is passed over.
    pub live: &'a [SymbolId],
    pub functions: &'a [EmittedFunction],
    pub top_level_asm: &'a [(String, Span)],
    /// What [`Emitter::assemble`] made of that.
    pub assembled: &'a Assembled,
    /// Some function builds a trampoline on the stack.
    pub executable_stack: bool,
}

#[derive(Default)]
pub struct Output {
    pub object: Option<Vec<u8>>,
    /// The `.dwo` file.
    pub split_debug_info: Option<Vec<u8>>,
    pub assembly: Option<Assembly>,
}

/// An encoded function.
pub struct EmittedFunction {
    /// Its items are kept only if text is wanted, or if it is waiting.
    function: Function,
    /// It has `asm` that waits for [`Emitter::assemble`].
    is_waiting: bool,
    encoded: Encoded,
    /// Empty without `-g`.
    description: Description,
}

impl EmittedFunction {
    pub fn symbol(&self) -> SymbolId {
        self.function.symbol
    }

    pub fn is_waiting(&self) -> bool {
        self.is_waiting
    }

    /// What the scopes in its lines' origins refer to.
    pub fn scopes(&self) -> &Scopes {
        &self.function.scopes
    }

    /// Empty without `-g` and [`Emitter::keeps_variables`].
    pub fn variables(&self) -> &[LocatedVariable] {
        &self.description.variables
    }

    /// Its machine code, with zeros where other symbols' addresses go.
    pub fn code(&self) -> &[u8] {
        &self.encoded.code.bytes
    }
}

impl Emitter<'_> {
    pub fn function(&self, mut function: Function) -> EmittedFunction {
        let Some(mut encoded) = self.encode_alone(&function) else {
            let (encoded, description) = Default::default();
            return EmittedFunction { function, is_waiting: true, encoded, description };
        };
        let mut description = Description::default();
        if self.options.debug_info {
            description = Description::new(self, &mut function, &encoded);
        }
        if !self.text {
            (function.items, encoded.item_offsets) = Default::default();
        }
        EmittedFunction { function, is_waiting: false, encoded, description }
    }

    /// `None` if its `asm` must wait for its turn. For text it always does, as that may have to be
    /// written again for another assembler.
    fn encode_alone(&self, function: &Function) -> Option<Encoded> {
        if !function.has_asm() {
            return Some(encode(function));
        }
        (!self.text && function.stands_alone()).then_some(())?;
        let (section, _) = sections::for_function(&self.symbols[function.symbol], self.options);
        UnitAssembler::default().function(function, &self.printer(function.symbol), &section).ok()
    }

    /// Assembles the `asm` at file scope, and then encodes the functions that have any. It may be done again.
    pub fn assemble(
        &self,
        mut assembler: UnitAssembler,
        top_level_asm: &[(String, Span)],
        functions: &mut [EmittedFunction],
    ) -> Result<Assembled, Diagnostic> {
        let top_level = assembler.declarations(top_level_asm, self.options.syntax)?;
        for EmittedFunction { function, is_waiting, encoded, description } in functions {
            let symbol = &self.symbols[function.symbol];
            assembler.define(&symbol.name);
            if *is_waiting {
                let (section, _) = sections::for_function(symbol, self.options);
                *encoded =
                    assembler.function(function, &self.printer(function.symbol), &section)?;
                if self.options.debug_info {
                    *description = Description::new(self, &mut function.clone(), encoded);
                }
            }
        }
        Ok(top_level)
    }

    pub fn unit(&self, contents: &Contents) -> Result<Output, Diagnostic> {
        let mut image = Image::new(self, contents)?;
        let dwarf = |is_wanted: bool, addressing| {
            let write = || debug::write(self, contents, &image, addressing);
            (is_wanted && self.options.debug_info).then(write).transpose()
        };
        let for_text = dwarf(self.text, Addressing::Labels)?;
        let assembly = self.text.then(|| text::write(self, contents, &image, for_text.as_ref()));
        let for_object = dwarf(self.object, Addressing::Offsets)?;
        if self.object && self.options.wants_unwind_tables() {
            eh_frame::add(&mut image, self.symbols)?;
        }
        image.resolve()?;
        let mut split_debug_info = None;
        if let Some(mut dwarf) = for_object {
            split_debug_info = dwarf.split_file.take();
            dwarf.add_to(&mut image, self.symbols)?;
        }
        let object = self.object.then(|| elf::write(image, contents.file_name)).transpose()?;
        Ok(Output { object, split_debug_info, assembly })
    }

    fn printer(&self, function: SymbolId) -> Printer<'_> {
        Printer {
            symbols: self.symbols,
            function: &self.symbols[function].name,
            syntax: self.options.syntax,
        }
    }
}
