//! The `asm` of one unit, read in the order of the object, as what one defines a later one may use.

use std::rc::Rc;

use gimlet_base::options::Syntax;
use gimlet_base::{Diagnostic, FxHashMap, FxHashSet, Span, Text};

use super::estimate::settle;
use super::macros::Macro;
use super::{AsmDefinition, Assembled, Assembler, Host, Result, SectionSpec};
use crate::encode::{Encoded, lay_out};
use crate::{Function, Printer};

/// Reads the file that an `.incbin` or an `.include` names, or says why not.
pub type FileReader<'a> = &'a dyn Fn(&str) -> Result<Text>;

/// What the texts so far have left for those to come.
#[derive(Default)]
pub struct UnitAssembler<'a> {
    pub(super) read_file: Option<FileReader<'a>>,
    /// The text is for another assembler, and is not looked into.
    pub(super) is_opaque: bool,
    pub(super) macros: FxHashMap<String, Rc<Macro>>,
    pub(super) macro_state: MacroState,
    pub(super) constants: FxHashMap<String, i64>,
    pub(super) defined: FxHashSet<String>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct MacroState {
    /// `.altmacro` is in force.
    pub is_alternate: bool,
    /// How many have been expanded, which is what `\@` gives.
    pub expansions: usize,
}

/// What a text adds to its [`UnitAssembler`], besides its symbols.
pub(super) struct Legacy {
    /// `None` for one that was purged.
    pub macros: FxHashMap<String, Option<Rc<Macro>>>,
    pub macro_state: MacroState,
}

impl<'a> UnitAssembler<'a> {
    pub fn new(read_file: FileReader<'a>) -> Self {
        Self { read_file: Some(read_file), ..Self::default() }
    }

    /// One that only fills in the operands of each statement. The offsets in its code mean nothing but an order.
    pub fn opaque() -> Self {
        Self { is_opaque: true, ..Self::default() }
    }

    /// Assembles the unit's `asm` declarations, as one text.
    pub fn declarations(
        &mut self,
        texts: &[(String, Span)],
        syntax: Syntax,
    ) -> Result<Assembled, Diagnostic> {
        let (assembled, legacy) = settle(|answers| {
            let mut assembler = Assembler::new(self, None, answers);
            assembler.switch_section(SectionSpec::named(".text"));
            for (text, span) in texts {
                assembler.syntax = syntax;
                assembler.run(text.clone(), *span).map_err(|it| Diagnostic::error(*span, it))?;
            }
            assembler.finish(None)
        })?;
        self.inherit(&assembled, legacy);
        Ok(assembled)
    }

    /// Encodes a function that has `asm` statements, and will be placed in `section`.
    pub fn function(
        &mut self,
        function: &Function,
        printer: &Printer,
        section: &str,
    ) -> Result<Encoded, Diagnostic> {
        let (encoded, assembled, legacy) = settle(|answers| {
            let mut assembler =
                Assembler::new(self, Some(Host { printer, section, function }), answers);
            let (encoded, layout) = lay_out(function, Some(&mut assembler))?;
            let attempt = assembler.finish(Some((&encoded, &layout)))?;
            Ok(attempt.map(|(assembled, legacy)| (encoded, assembled, legacy)))
        })?;
        self.inherit(&assembled, legacy);
        Ok(Encoded { assembled: Some(Box::new(assembled)), ..encoded })
    }

    /// Tells `.ifdef` of a symbol that the compiler defines from here on.
    pub fn define(&mut self, name: &str) {
        self.defined.insert(name.into());
    }

    fn inherit(&mut self, assembled: &Assembled, legacy: Legacy) {
        self.macro_state = legacy.macro_state;
        for (name, definition) in legacy.macros {
            match definition {
                Some(definition) => self.macros.insert(name, definition),
                None => self.macros.remove(&name),
            };
        }
        for symbol in &assembled.symbols {
            match (&symbol.name, symbol.definition) {
                (None, _) | (_, AsmDefinition::Elsewhere) => {}
                (Some(name), AsmDefinition::Constant(value)) => {
                    self.constants.insert(name.clone(), value);
                }
                (Some(name), _) => self.define(name),
            }
        }
    }
}
