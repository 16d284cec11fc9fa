//! The assembler behind `asm`: text to bytes, by the same rows that compiled code is encoded from.
//!
//! It reads the part of GNU `as`'s language that C programs use, in either syntax. What it does not know is an error
//! that names it.

mod block;
mod data;
mod directive;
mod estimate;
mod expression;
mod instruction;
mod macros;
mod names;
mod operand;
mod scanner;
mod section;
mod template;
mod unit;

use std::rc::Rc;

use gimlet_base::options::Syntax;
use gimlet_base::{Diagnostic, FxHashMap, IndexVec, Span};

pub use names::{AsmDefinition, AsmSymbol, SymbolType};
pub use section::{SectionKind, SectionSpec};
pub use unit::{FileReader, UnitAssembler};

use crate::encode::{Buffer, Chunk, Encoded, Layout, Mark};
use crate::{Anchor, AsmName, Cfi, Function, InlineAsm, Printer, Reloc};
use estimate::{Attempt, Estimates};
use macros::Macro;
use names::Names;
use scanner::Scanner;
use unit::{Legacy, MacroState};

/// The most statements, and the most bytes, that macros, `.rept`, `.fill` and alignment may make of one function's text.
const EXPANSION_LIMIT: usize = 1 << 24;

type Result<T, E = String> = std::result::Result<T, E>;

/// What assembly text made, besides the code that went into a function.
#[derive(Clone, Debug, Default)]
pub struct Assembled {
    pub symbols: IndexVec<AsmName, AsmSymbol>,
    pub sections: Vec<(SectionSpec, Chunk)>,
    pub frames: Vec<AsmFrame>,
    /// The text of each statement, with its operands filled in.
    pub texts: Vec<String>,
    /// The first statement, for faults that show only when the object is laid out.
    pub span: Span,
    /// The texts were not read, so no offset in the function means anything but an order.
    pub is_opaque: bool,
}

/// From `.cfi_startproc` to `.cfi_endproc`.
#[derive(Clone, Debug)]
pub struct AsmFrame {
    /// An index into [`Assembled::sections`].
    pub section: usize,
    pub start: u32,
    pub len: u32,
    /// Offsets count from `start`.
    pub rules: Vec<(u32, Cfi)>,
}

/// Assembles texts that belong to no function, and read no file.
pub fn assemble(texts: &[(String, Span)], syntax: Syntax) -> Result<Assembled, Diagnostic> {
    UnitAssembler::default().declarations(texts, syntax)
}

/// Where bytes go: into the function, or into one of [`Assembler::sections`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Target {
    #[default]
    Function,
    Section(usize),
}

/// A `.cfi_startproc` region.
struct Frame {
    section: usize,
    start: Mark,
    end: Option<Mark>,
    rules: Vec<(Mark, Cfi)>,
}

/// The function that statements are in.
#[derive(Clone, Copy)]
struct Host<'a> {
    function: &'a Function,
    printer: &'a Printer<'a>,
    section: &'a str,
}

/// One reading of a function's `asm` statements, or of the unit's declarations.
pub(crate) struct Assembler<'a> {
    unit: &'a UnitAssembler<'a>,
    host: Option<Host<'a>>,
    syntax: Syntax,
    /// The function's code and unwinding rules, on loan while a statement is read.
    code: Buffer,
    frame_rules: Vec<(Mark, Cfi)>,
    sections: Vec<(SectionSpec, Buffer)>,
    current: Target,
    previous: Target,
    section_stack: Vec<(Target, Target)>,
    names: Names,
    /// What it has defined or purged, which hides the unit's.
    macros: FxHashMap<String, Option<Rc<Macro>>>,
    macro_state: MacroState,
    estimates: Estimates,
    frames: Vec<Frame>,
    texts: Vec<String>,
    span: Span,
    /// The innermost statement that an error arose in.
    faulty_statement: Option<String>,
    depth: usize,
    expansion: usize,
    bytes_from_files: usize,
}

impl<'a> Assembler<'a> {
    fn new(unit: &'a UnitAssembler<'a>, host: Option<Host<'a>>, answers: Vec<i64>) -> Self {
        Assembler {
            unit,
            host,
            syntax: Syntax::Att,
            code: Buffer::default(),
            frame_rules: Vec::new(),
            sections: Vec::new(),
            current: Target::Function,
            previous: Target::Function,
            section_stack: Vec::new(),
            names: Names::default(),
            macros: FxHashMap::default(),
            macro_state: unit.macro_state,
            estimates: Estimates::new(answers),
            frames: Vec::new(),
            texts: Vec::new(),
            span: Span::NONE,
            faulty_statement: None,
            depth: 0,
            expansion: 0,
            bytes_from_files: 0,
        }
    }

    /// Assembles one statement of the function into `code`.
    pub fn statement(
        &mut self,
        (asm, span): (&InlineAsm, Span),
        code: &mut Buffer,
        frame_rules: &mut Vec<(Mark, Cfi)>,
    ) -> Result<()> {
        let Host { function, printer, .. } = self.host.expect("a statement is in a function");
        let unique = function.symbol.index() * 10_000 + self.texts.len();
        let text = template::expand(asm, printer, unique)?;
        if self.unit.is_opaque {
            self.names.mention_operands(asm, printer);
            // The debug information must not take its start for its end.
            code.bytes(&[0]);
        }
        self.names.learn_operands(asm, printer);
        self.syntax = printer.syntax;
        (self.code, self.frame_rules) = (std::mem::take(code), std::mem::take(frame_rules));
        self.run(text, span)?;
        (*code, *frame_rules) =
            (std::mem::take(&mut self.code), std::mem::take(&mut self.frame_rules));
        if self.current != Target::Function {
            return Err(
                "'asm' must end in the section that it began in; use '.previous' or '.popsection'"
                    .into(),
            );
        }
        Ok(())
    }

    fn run(&mut self, text: String, span: Span) -> Result<()> {
        if self.span.is_none() {
            self.span = span;
        }
        if !self.unit.is_opaque {
            self.read_text(&text).map_err(|message| match &self.faulty_statement {
                Some(statement) => format!("{message} in 'asm' statement '{statement}'"),
                None => message,
            })?;
        }
        self.texts.push(text);
        Ok(())
    }

    /// Defines the labels that start a statement, and returns the word after them.
    fn labels<'s>(&mut self, scanner: &mut Scanner<'s>) -> Result<&'s str> {
        loop {
            let mut ahead = scanner.clone();
            let Some(name) = ahead.name().filter(|_| ahead.eat(":")) else {
                return Ok(scanner.word());
            };
            *scanner = ahead;
            let name = self.names.label(&name);
            self.define_here(name)?;
        }
    }

    fn operation<'s>(&mut self, word: &'s str, scanner: &mut Scanner<'s>) -> Result<()> {
        if word.is_empty() {
            return scanner.finish();
        }
        if scanner.eat("=") {
            let value = self.expression(scanner)?;
            self.assign(word, value)?;
        } else if let Some(definition) = self.find_macro(word) {
            self.invoke(&definition, std::mem::take(&mut scanner.rest))?;
        } else if word.starts_with('.') {
            self.directive(&word.to_ascii_lowercase(), scanner)?;
        } else {
            self.instruction(word, scanner)?;
        }
        scanner.finish()
    }

    fn buffer(&mut self) -> &mut Buffer {
        match self.current {
            Target::Function => &mut self.code,
            Target::Section(index) => &mut self.sections[index].1,
        }
    }

    fn define_here(&mut self, name: AsmName) -> Result<()> {
        let mark = self.buffer().mark();
        self.names.place(name, self.current, mark)
    }

    fn switch_section(&mut self, spec: SectionSpec) {
        let is_same = |known: &SectionSpec| known.name == spec.name && known.group == spec.group;
        let index = self.sections.iter().position(|it| is_same(&it.0)).unwrap_or_else(|| {
            self.sections.push((spec, Buffer::default()));
            self.sections.len() - 1
        });
        (self.previous, self.current) = (self.current, Target::Section(index));
    }

    /// Counts work that a short text can ask a great deal of.
    fn charge(&mut self, amount: usize) -> Result<()> {
        self.expansion = self.expansion.saturating_add(amount);
        if self.expansion > EXPANSION_LIMIT {
            return Err(format!("expansion past the limit of {EXPANSION_LIMIT} bytes"));
        }
        Ok(())
    }

    /// The position of a jump's target, if the text has put it in the function's own code.
    pub fn find_in_function(&self, target: Anchor) -> Option<Mark> {
        find(&self.names, target, Target::Function)
    }

    fn finish(
        self,
        function: Option<(&Encoded, &Layout)>,
    ) -> Result<Attempt<(Assembled, Legacy)>, Diagnostic> {
        let (mut sections, mut layouts) = (Vec::new(), Vec::new());
        for (index, (spec, buffer)) in self.sections.into_iter().enumerate() {
            let (chunk, layout) =
                buffer.finish(&|target| find(&self.names, target, Target::Section(index)));
            sections.push((spec, chunk));
            layouts.push(layout);
        }
        let frames = self.frames.iter().filter_map(|frame| {
            let start = layouts[frame.section].offset(frame.start);
            let since_start = |mark| layouts[frame.section].offset(mark) - start;
            let rules = frame.rules.iter().map(|&(mark, rule)| (since_start(mark), rule)).collect();
            Some(AsmFrame { section: frame.section, start, len: since_start(frame.end?), rules })
        });
        let frames = frames.collect();
        let locate = |target, mark| match target {
            Target::Function => (None, function.map_or(0, |(_, layout)| layout.offset(mark))),
            Target::Section(index) => (Some(index), layouts[index].offset(mark)),
        };
        let place = |anchor| match anchor {
            Anchor::Label(label) => Some((None, function?.0.label_offsets[label])),
            _ => self.names.position(anchor).map(|(target, mark)| locate(target, mark)),
        };
        let corrections = self.estimates.corrections(|[end, start]| {
            let (end, start) = (place(end)?, place(start)?);
            (end.0 == start.0).then(|| i64::from(end.1) - i64::from(start.1))
        });
        if let Some(answers) = corrections.map_err(|it| Diagnostic::error(self.span, it))? {
            return Ok(Attempt::Again(answers, self.span));
        }
        let symbols = self.names.finish(locate);
        let (texts, span, is_opaque) = (self.texts, self.span, self.unit.is_opaque);
        let assembled = Assembled { symbols, sections, frames, texts, span, is_opaque };
        let legacy = Legacy { macros: self.macros, macro_state: self.macro_state };
        Ok(Attempt::Settled((assembled, legacy)))
    }
}

fn find(names: &Names, target: Anchor, wanted: Target) -> Option<Mark> {
    let Anchor::Named(name, Reloc::Direct) = target else { return None };
    names.local_position(name).filter(|&(place, _)| place == wanted).map(|(_, mark)| mark)
}
