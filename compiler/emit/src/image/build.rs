//! Places the unit's code and data in sections.

use gimlet_base::options::CodeModel;
use gimlet_base::symbol::{Data, Definition, Linkage};
use gimlet_base::{Diagnostic, FxHashMap, IndexVec, Options, Span, SymbolId};
use gimlet_x86::assembler::{AsmDefinition, Assembled};
use gimlet_x86::encode::{Chunk, FixupKind};
use gimlet_x86::{Anchor, AsmName, Constant, ConstantId, Label, TableId};

use super::{Entry, EntryId, Frame, Home, Image, Reference, SectionOffset, Target};
use crate::sections::{self, Choice};
use crate::{Contents, EmittedFunction, Emitter};

type Result<T = ()> = std::result::Result<T, Diagnostic>;

/// What the anchors of one function, or of the top-level `asm`, stand for.
#[derive(Default)]
struct Anchors<'a> {
    code: Option<(SectionOffset, &'a IndexVec<Label, u32>)>,
    constants: IndexVec<ConstantId, SectionOffset>,
    tables: IndexVec<TableId, SectionOffset>,
    names: IndexVec<AsmName, EntryId>,
    span: Span,
}

impl<'a> Image<'a> {
    pub fn new(emitter: &Emitter<'a>, contents: &Contents<'a>) -> Result<Image<'a>> {
        let mut image = Image::empty(emitter.symbols);
        image
            .references
            .reserve(contents.functions.iter().map(|it| it.encoded.code.fixups.len() + 1).sum());
        image.add_assembled(contents.assembled, &mut Anchors::default())?;
        let mut constants = FxHashMap::default();
        for function in contents.functions {
            image.add_function(function, &mut constants, emitter.options)?;
        }
        for &id in contents.live {
            match &emitter.symbols[id].definition {
                Definition::Data(data) => image.add_data(id, data, emitter.options)?,
                &Definition::Alias(target) => {
                    let (alias, target) = (image.entry(id), image.entry(target));
                    image.define(
                        alias,
                        Home::Alias(Target::Entry(target), 0),
                        emitter.symbols[id].span,
                    )?;
                }
                _ => {}
            }
        }
        for (section, words) in sections::notes(emitter.options, contents.executable_stack) {
            let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
            image.place(section, &bytes, if bytes.is_empty() { 1 } else { 8 }, Span::NONE)?;
        }
        Ok(image)
    }

    pub fn place(
        &mut self,
        section: Choice,
        bytes: &[u8],
        alignment: u32,
        span: Span,
    ) -> Result<SectionOffset> {
        let section = self.section(section);
        self.append(section, bytes, bytes.len() as u64, alignment)
            .map_err(|message| Diagnostic::error(span, message))
    }

    fn add_function(
        &mut self,
        EmittedFunction { function, encoded, .. }: &'a EmittedFunction,
        constants: &mut FxHashMap<Constant, SectionOffset>,
        options: &Options,
    ) -> Result {
        let (symbol, code) = (&self.symbols[function.symbol], &encoded.code);
        let (entry, span) = (self.entry(function.symbol), symbol.span);
        let start = self.place(
            sections::for_function(symbol, options),
            &code.bytes,
            code.alignment.max(symbol.align),
            span,
        )?;
        self.define(entry, Home::At(start), span)?;
        self.entries[entry].size = code.bytes.len() as u64;
        let at_label = |label: Label| start.plus(encoded.label_offsets[label]);
        for &(symbol, label) in &function.label_symbols {
            let entry = self.entry(symbol);
            self.define(entry, Home::At(at_label(label)), span)?;
        }

        let mut anchors =
            Anchors { code: Some((start, &encoded.label_offsets)), span, ..Anchors::default() };
        if options.machine.code_model == CodeModel::Large {
            constants.clear();
        }
        for constant in &function.constants {
            if !constants.contains_key(constant) {
                let bytes = &constant.bytes();
                constants.insert(
                    *constant,
                    self.place(
                        sections::for_constants(symbol, options),
                        bytes,
                        constant.size.into(),
                        span,
                    )?,
                );
            }
            anchors.constants.push(constants[constant]);
        }
        let is_absolute = options.machine.has_absolute_jump_tables();
        let kind = if is_absolute { FixupKind::Absolute(8) } else { FixupKind::Relative32 };
        for labels in &function.jump_tables {
            let table = self.place(
                sections::for_jump_tables(symbol, options),
                &vec![0; kind.size() * labels.len()],
                kind.size() as u32,
                span,
            )?;
            for (&label, offset) in labels.iter().zip((0u32..).step_by(kind.size())) {
                let target = Target::SectionOffset(at_label(label));
                let addend = if is_absolute { 0 } else { offset.into() };
                self.refer(Reference::new(table.plus(offset), kind, target, addend));
            }
            anchors.tables.push(table);
        }
        if let Some(assembled) = &encoded.assembled {
            self.add_assembled(assembled, &mut anchors)?;
        }
        self.add_fixups(start, code, &anchors);
        self.frames.push(Frame {
            start,
            len: code.bytes.len() as u32,
            rules: &encoded.frame_rules,
            landing_pad: function.landing_pad.map(|it| encoded.label_offsets[it]),
            span: anchors.span,
        });

        for array in sections::for_array_entries(symbol) {
            let slot = self.place(array, &[0; 8], 8, span)?;
            self.refer(Reference::new(slot, FixupKind::Absolute(8), Target::Entry(entry), 0));
        }
        Ok(())
    }

    fn add_data(&mut self, id: SymbolId, data: &Data, options: &Options) -> Result {
        let (symbol, entry) = (&self.symbols[id], self.entry(id));
        let span = symbol.span;
        self.entries[entry].size = symbol.size;
        if symbol.linkage == Linkage::Common {
            return self.define(entry, Home::Common { alignment: symbol.align }, span);
        }
        let section = self.section(sections::for_data(symbol, data, options));
        let start = self.append(section, &data.bytes, sections::room(symbol), symbol.align);
        let start = start.map_err(|message| Diagnostic::error(span, message))?;
        for it in &data.relocations {
            let target = Target::Entry(self.entry(it.symbol));
            let minus = it.minus.map(|minus| Target::Entry(self.entry(minus)));
            let reference = Reference::new(
                start.plus(it.offset),
                FixupKind::Absolute(it.size),
                target,
                it.addend,
            );
            self.refer(Reference { minus, span, ..reference });
        }
        self.define(entry, Home::At(start), span)
    }

    fn add_assembled(&mut self, assembled: &'a Assembled, anchors: &mut Anchors) -> Result {
        anchors.span = assembled.span;
        let mut starts = Vec::new();
        for (spec, chunk) in &assembled.sections {
            let section = self.section_like(spec);
            let start =
                self.append(section, &chunk.bytes, chunk.bytes.len() as u64, chunk.alignment);
            starts.push(start.map_err(|message| Diagnostic::error(assembled.span, message))?);
        }
        for symbol in &assembled.symbols {
            anchors.names.push(match &symbol.name {
                Some(name) => self.entry_named(name),
                None => self.entries.push(Entry::new("")),
            });
        }
        for (symbol, &id) in assembled.symbols.iter().zip(&anchors.names) {
            let entry = &mut self.entries[id];
            entry.linkage = symbol.linkage.or(entry.linkage);
            entry.visibility = symbol.visibility.unwrap_or(entry.visibility);
            entry.kind = symbol.kind.unwrap_or(entry.kind);
            entry.size = symbol.size.unwrap_or(entry.size);
            let home = match symbol.definition {
                AsmDefinition::Elsewhere => None,
                AsmDefinition::At { section, offset } => {
                    let start =
                        section.map(|index| starts[index]).or(anchors.code.map(|(start, _)| start));
                    start.map(|start| Home::At(start.plus(offset)))
                }
                AsmDefinition::Constant(value) => Some(Home::Constant(value)),
                AsmDefinition::Alias(anchor, offset) => {
                    self.target(anchor, anchors).map(|it| Home::Alias(it, offset))
                }
                AsmDefinition::Common { alignment } => Some(Home::Common { alignment }),
            };
            match home {
                // A macro that sets a constant may be used in many functions.
                Some(home @ Home::Constant(_))
                    if matches!(self.entries[id].home, Home::Constant(_)) =>
                {
                    self.entries[id].home = home;
                }
                Some(home) => self.define(id, home, assembled.span)?,
                None => {}
            }
        }
        for ((_, chunk), &start) in assembled.sections.iter().zip(&starts) {
            self.add_fixups(start, chunk, anchors);
        }
        for frame in &assembled.frames {
            let start = starts[frame.section].plus(frame.start);
            self.frames.push(Frame {
                start,
                len: frame.len,
                rules: &frame.rules,
                landing_pad: None,
                span: assembled.span,
            });
        }
        Ok(())
    }

    fn add_fixups(&mut self, start: SectionOffset, chunk: &Chunk, anchors: &Anchors) {
        for fixup in &chunk.fixups {
            let (target, minus) =
                (self.target(fixup.target, anchors), self.target(fixup.minus, anchors));
            let (at, reloc) = (start.plus(fixup.offset), fixup.target.reloc());
            self.refer(Reference {
                at,
                kind: fixup.kind,
                reloc,
                target,
                minus,
                addend: fixup.addend,
                span: anchors.span,
            });
        }
    }

    fn target(&mut self, anchor: Anchor, anchors: &Anchors) -> Option<Target> {
        Some(match anchor {
            Anchor::None => return None,
            Anchor::Symbol(symbol, _) => Target::Entry(self.entry(symbol)),
            Anchor::Named(name, _) => Target::Entry(anchors.names[name]),
            Anchor::Constant(constant) => Target::SectionOffset(anchors.constants[constant]),
            Anchor::Table(table) => Target::SectionOffset(anchors.tables[table]),
            Anchor::Label(label) => anchors
                .code
                .map(|(start, labels)| Target::SectionOffset(start.plus(labels[label])))?,
        })
    }
}
