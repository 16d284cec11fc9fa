//! What the preprocessor notes for the object file: `#ident`, and under `-g3` each change of a macro.

use gimlet_base::Span;
use gimlet_base::debug::MacroEvent;

use crate::ahead::News;
use crate::define::Fault;
use crate::directive::Directive;
use crate::{Preprocessor, Token};

#[derive(Clone, Default)]
pub(crate) struct History {
    pub macros: Vec<MacroEvent>,
    pub idents: Vec<(String, Span)>,
}

impl Preprocessor<'_> {
    /// The text of each `#ident` so far.
    pub fn idents(&self) -> &[(String, Span)] {
        &self.history.idents
    }

    pub(crate) fn ident(&mut self, name: Token) -> Result<(), Fault> {
        let string = self.next_expanded();
        let text = self.string_text(string);
        let text = text.ok_or_else(|| (name.span, "invalid #ident directive".into()))?;
        self.expect_line_end(Directive::Ident);
        self.print_directive(name.span, &format!("#ident {}", self.show(string)));
        if !self.options.preprocessor.ignores_ident {
            self.tell(|| News::Ident(text.clone(), string.span));
            self.history.idents.push((text, string.span));
        }
        Ok(())
    }

    #[inline]
    fn records_macros(&self) -> bool {
        self.options.debug_format.has_macros && self.options.debug_info
    }

    fn line_of(&self, span: Span) -> u32 {
        self.sources.position(span.start).map_or(0, |place| place.line)
    }

    /// Notes the `#define` or `#undef` just run.
    #[inline]
    pub(crate) fn record_definition(&mut self, name: Token) {
        if self.records_macros() {
            let line = if self.is_in_definitions() { 0 } else { self.line_of(name.span) };
            let event = match self.macros.lookup(name.name()) {
                Some(id) => {
                    let text = String::from_utf8_lossy(&self.definition_text(id)).into_owned();
                    MacroEvent::Define { line, text }
                }
                None => MacroEvent::Undefine { line, name: self.show(name) },
            };
            self.history.macros.push(event);
        }
    }

    /// Notes that the header just opened begins.
    pub(crate) fn record_entry(&mut self, included_at: Span) {
        if let Some(file) = self.file.id.filter(|_| self.records_macros()) {
            let (line, name) = (self.line_of(included_at), self.sources.files[file].name.clone());
            self.history.macros.push(MacroEvent::EnterFile { line, name });
        }
    }

    pub(crate) fn record_exit(&mut self) {
        if self.records_macros() {
            self.history.macros.push(MacroEvent::LeaveFile);
        }
    }
}
