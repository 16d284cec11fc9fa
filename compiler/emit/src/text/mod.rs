//! Assembly text for GNU `as`, in which each line knows where it came from.

mod data;
mod debug;
mod function;

use std::fmt::{self, Write};
use std::ops::Range;

use gimlet_base::options::Syntax;
use gimlet_base::symbol::{Definition, Linkage, Visibility};
use gimlet_base::{Span, Symbol, SymbolId};
use gimlet_x86::Origin;
use gimlet_x86::print::{in_att_syntax, is_intel_keyword, write_name, write_string};

use crate::debug::Written;
use crate::image::Image;
use crate::sections::{self, Choice};
use crate::{Contents, Emitter};

#[derive(Clone, Debug, Default)]
pub struct Assembly {
    pub text: String,
    /// One for each line of the text.
    pub lines: Vec<Line>,
}

#[derive(Clone, Debug)]
pub struct Line {
    /// In [`Assembly::text`], without the newline.
    pub text: Range<usize>,
    /// The function or the variable that the line belongs to.
    pub symbol: Option<SymbolId>,
    pub origin: Option<Origin>,
    /// Its bytes in [`EmittedFunction::code`](crate::EmittedFunction::code). The first line of an `asm` has them all.
    pub code: Range<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineKind {
    Instruction,
    Label,
    Data,
    Directive,
    Comment,
}

impl LineKind {
    /// The kind of a line of assembly text, ours or the user's.
    pub fn of(line: &str) -> LineKind {
        let line = line.trim();
        let line = line.strip_prefix(".att_syntax; ").unwrap_or(line);
        let line = line.strip_suffix("; .intel_syntax noprefix").unwrap_or(line);
        match line.split_whitespace().next().unwrap_or("#") {
            word if word.starts_with('#') => LineKind::Comment,
            _ if line.ends_with(':') => LineKind::Label,
            ".byte" | ".value" | ".long" | ".quad" | ".zero" | ".ascii" | ".string" | ".comm" => {
                LineKind::Data
            }
            word if word.starts_with('.') => LineKind::Directive,
            _ => LineKind::Instruction,
        }
    }
}

pub fn write(
    emitter: &Emitter,
    contents: &Contents,
    image: &Image,
    dwarf: Option<&Written>,
) -> Assembly {
    let mut text = Text {
        emitter,
        image,
        assembly: Assembly::default(),
        section: None,
        syntax: Syntax::Att,
        symbol: None,
        is_opaque: contents.assembled.is_opaque,
        marks: dwarf
            .map(|it| debug::Marks::new(it, emitter.options.debug_format.version))
            .unwrap_or_default(),
    };
    text.line(|out| {
        out.push_str("\t.file\t");
        write_string(
            out,
            contents.file_name.rsplit('/').next().unwrap_or_default().as_bytes(),
            false,
        );
    });
    dwarf.into_iter().for_each(|dwarf| text.file_table(dwarf));
    if !emitter.options.wants_unwind_tables() {
        // With no section named, the rules go nowhere.
        text.directive(format_args!(".cfi_sections"));
    }
    for (asm, span) in contents.top_level_asm {
        text.enter_syntax(emitter.options.syntax);
        text.user_text((asm, *span), None, 0..0);
    }
    for function in contents.functions {
        text.symbol = Some(function.symbol());
        text.function(function);
    }
    // Directives read the same in both syntaxes, but in Intel's some names are keywords.
    text.symbol = None;
    text.enter_syntax(Syntax::Att);
    for &id in contents.live {
        text.symbol = Some(id);
        match &emitter.symbols[id].definition {
            Definition::Data(data) => text.variable(&emitter.symbols[id], data),
            &Definition::Alias(target) => {
                text.alias(&emitter.symbols[id], &emitter.symbols[target])
            }
            _ => {}
        }
    }
    text.symbol = None;
    image.mentioned_declarations().for_each(|id| text.binding(&emitter.symbols[id]));
    dwarf.into_iter().for_each(|dwarf| text.debug_sections(dwarf));
    for (section, words) in sections::notes(emitter.options, contents.executable_stack) {
        text.enter_section(section);
        text.align(if words.is_empty() { 1 } else { 8 });
        words.iter().for_each(|word| text.directive(format_args!(".long\t{word:#x}")));
    }
    text.assembly
}

struct Text<'a> {
    emitter: &'a Emitter<'a>,
    image: &'a Image<'a>,
    assembly: Assembly,
    section: Option<&'a str>,
    syntax: Syntax,
    symbol: Option<SymbolId>,
    /// Our assembler has not read the unit's `asm`, which may have faults.
    is_opaque: bool,
    marks: debug::Marks,
}

/// A symbol's name, quoted as needed.
struct Named<'a>(&'a str);

impl fmt::Display for Named<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut text = String::new();
        write_name(&mut text, self.0);
        f.write_str(&text)
    }
}

impl Text<'_> {
    fn line(&mut self, write: impl FnOnce(&mut String)) {
        self.code_line(None, 0..0, write);
    }

    fn code_line(
        &mut self,
        origin: Option<Origin>,
        code: Range<u32>,
        write: impl FnOnce(&mut String),
    ) {
        let start = self.assembly.text.len();
        write(&mut self.assembly.text);
        self.assembly.lines.push(Line {
            text: start..self.assembly.text.len(),
            symbol: self.symbol,
            origin,
            code,
        });
        self.assembly.text.push('\n');
    }

    fn directive(&mut self, text: fmt::Arguments) {
        self.line(|out| _ = write!(out, "\t{text}"));
    }

    /// A line that mentions `symbol`, whose name may be a keyword of Intel's syntax.
    fn about(&mut self, symbol: &Symbol, text: fmt::Arguments) {
        if self.syntax == Syntax::Intel && is_intel_keyword(&symbol.name) {
            self.line(|out| in_att_syntax(out, |out| _ = out.write_fmt(text)));
        } else {
            self.line(|out| _ = out.write_fmt(text));
        }
    }

    /// The text of an `asm`, as it was written.
    fn user_text(
        &mut self,
        (text, span): (&str, Span),
        origin: Option<Origin>,
        mut code: Range<u32>,
    ) {
        self.line(|out| out.push_str("#APP"));
        // With this, the other assembler's messages name the line of C.
        let source = self.is_opaque.then(|| self.emitter.sources.position(span.start)).flatten();
        if let Some(position) = &source {
            let file = self.emitter.options.preprocessor.prefix_map.apply(position.file);
            self.line(|out| {
                _ = write!(out, "# {} ", position.line);
                write_string(out, file.as_bytes(), false);
                out.push_str(" 1");
            });
        }
        for line in text.split('\n').map(str::trim).filter(|line| !line.is_empty()) {
            self.code_line(origin, code.clone(), |out| out.extend(["\t", line]));
            code.start = code.end;
        }
        if source.is_some() {
            self.line(|out| out.push_str("# 0 \"\" 2"));
        }
        self.line(|out| out.push_str("#NO_APP"));
        if text.contains("_syntax") {
            self.announce_syntax();
        }
    }

    fn enter_syntax(&mut self, syntax: Syntax) {
        if std::mem::replace(&mut self.syntax, syntax) != syntax {
            self.announce_syntax();
        }
    }

    fn announce_syntax(&mut self) {
        let name =
            if self.syntax == Syntax::Att { ".att_syntax" } else { ".intel_syntax noprefix" };
        self.directive(format_args!("{name}"));
    }

    fn enter_section(&mut self, (name, _): Choice) {
        let spec = self.image.spec(&name);
        if self.section.replace(&spec.name) == Some(&name) {
            return;
        }
        match &*name {
            ".text" | ".data" | ".bss" => self.directive(format_args!("{name}")),
            ".rodata" => self.directive(format_args!(".section\t{name}")),
            _ => {
                let (name, flags, kind) = (Named(&name), spec.flag_letters(), spec.kind.name());
                let entry_size = if spec.entry_size == 0 {
                    String::new()
                } else {
                    format!(",{}", spec.entry_size)
                };
                self.directive(format_args!(".section\t{name},\"{flags}\",@{kind}{entry_size}"));
            }
        }
    }

    fn align(&mut self, alignment: u32) {
        if alignment > 1 {
            self.directive(format_args!(".p2align {}", alignment.ilog2()));
        }
    }

    /// Who may see `symbol`.
    fn binding(&mut self, symbol: &Symbol) {
        let linkage = match symbol.linkage {
            Linkage::External if symbol.is_defined() => Some(".globl"),
            Linkage::Weak => Some(".weak"),
            _ => None,
        };
        let visibility = match symbol.visibility {
            Visibility::Default => None,
            Visibility::Protected => Some(".protected"),
            Visibility::Hidden => Some(".hidden"),
            Visibility::Internal => Some(".internal"),
        };
        for directive in linkage.into_iter().chain(visibility) {
            self.about(symbol, format_args!("\t{directive}\t{}", Named(&symbol.name)));
        }
    }

    fn alias(&mut self, alias: &Symbol, target: &Symbol) {
        self.binding(alias);
        if alias.is_indirect {
            self.directive(format_args!(".type\t{}, @gnu_indirect_function", Named(&alias.name)));
        }
        self.directive(format_args!(".set\t{}, {}", Named(&alias.name), Named(&target.name)));
    }
}
