//! Symbols and instructions in; sections, relocations and text out.

use gimlet_base::location::Scope;
use gimlet_base::symbol::{Data, DataRelocation, Definition, Linkage, SymbolKind};
use gimlet_base::{Location, ScopeId, Symbol, index_vec};
use gimlet_x86::{Insn, Item, Mode, Origin, pat};

use super::*;
use crate::image::{Section, Target};

#[derive(Default)]
struct Unit {
    symbols: Symbols,
    options: Options,
    live: Vec<SymbolId>,
    functions: Vec<Function>,
}

/// What a unit comes to.
struct Emitted<'a> {
    /// With its references resolved, and its debug sections.
    image: Image<'a>,
    text: String,
}

impl Unit {
    fn variable(&mut self, name: &str, bytes: &[u8], adjust: impl FnOnce(&mut Symbol)) -> SymbolId {
        let mut symbol = Symbol::new(name.into(), SymbolKind::Variable, Linkage::External);
        symbol.definition = Definition::Data(Data { bytes: bytes.into(), relocations: Vec::new() });
        symbol.size = bytes.len() as u64;
        adjust(&mut symbol);
        self.live.push(self.symbols.add(symbol));
        self.live[self.live.len() - 1]
    }

    fn pointer(&mut self, name: &str, symbol: SymbolId, addend: i64) {
        let relocations = vec![DataRelocation { offset: 0, size: 8, symbol, addend, minus: None }];
        self.variable(name, &[0; 8], |it| {
            (it.definition, it.read_only) =
                (Definition::Data(Data { bytes: vec![0; 8], relocations }), true);
        });
    }

    /// A function of one byte.
    fn function(&mut self, name: &str, section: Option<&str>) {
        let mut symbol = Symbol::new(name.into(), SymbolKind::Function, Linkage::External);
        (symbol.definition, symbol.section) = (Definition::Code, section.map(Into::into));
        let location = Location { span: Span::NONE, scope: ScopeId::FUNCTION };
        let scopes = index_vec![Scope { parent: None, inlined: None }];
        let insn = Insn::new(pat::RET, Mode::VOID, &[]);
        let items = vec![Item::Insn(insn, Origin { location, statement: None, insn: 0 })];
        self.functions.push(Function {
            items,
            scopes,
            alignment: 16,
            ..Function::new(self.symbols.add(symbol))
        });
    }

    fn emit<T>(&self, look: impl FnOnce(Emitted) -> T) -> Result<T, Diagnostic> {
        let emitter = Emitter {
            symbols: &self.symbols,
            declarations: &Declarations::default(),
            names: &Interner::default(),
            sources: &SourceMap::default(),
            options: &self.options,
            text: true,
            object: true,
            keeps_variables: false,
            crew: &gimlet_base::crew::Crew::new(Some(1)),
        };
        let functions: Vec<_> =
            self.functions.iter().map(|it| emitter.function(it.clone())).collect();
        let contents = Contents {
            file_name: "a.c",
            working_folder: "/folder",
            live: &self.live,
            functions: &functions,
            top_level_asm: &[],
            assembled: &Assembled::default(),
            executable_stack: false,
        };
        let Output { object, assembly, .. } = emitter.unit(&contents)?;
        assert!(object.unwrap().starts_with(b"\x7fELF"));
        let mut image = Image::new(&emitter, &contents)?;
        image.resolve()?;
        if self.options.debug_info {
            debug::write(&emitter, &contents, &image, Addressing::Offsets)?
                .add_to(&mut image, &self.symbols)?;
        }
        Ok(look(Emitted { image, text: assembly.unwrap().text }))
    }
}

impl Emitted<'_> {
    fn section(&self, name: &str) -> &Section {
        self.image.sections.iter().find(|it| it.spec.name == name).expect(name)
    }

    /// The section of a symbol, with that section's flags and kind.
    fn home(&self, symbol: SymbolId) -> String {
        let spec = &self.image.sections[self.image.place_of_symbol(symbol).unwrap().section].spec;
        format!("{} {} {}", spec.name, spec.flag_letters(), spec.kind.name())
    }
}

fn home(bytes: &[u8], adjust: impl FnOnce(&mut Symbol)) -> Result<String, Diagnostic> {
    let mut unit = Unit::default();
    let symbol = unit.variable("v", bytes, adjust);
    unit.emit(|it| it.home(symbol))
}

#[test]
fn data_goes_where_its_use_allows() {
    assert_eq!(home(&[1], |_| {}).unwrap(), ".data aw progbits");
    assert_eq!(home(&[0], |_| {}).unwrap(), ".bss aw nobits");
    assert_eq!(home(&[0], |it| it.read_only = true).unwrap(), ".rodata a progbits");
    assert_eq!(home(&[1], |it| it.thread_local = true).unwrap(), ".tdata awT progbits");
    assert_eq!(home(&[0], |it| it.thread_local = true).unwrap(), ".tbss awT nobits");
}

#[test]
fn a_named_section_gets_the_flags_that_gcc_and_as_give_it() {
    let named = |name: &str, bytes: &[u8], read_only| {
        home(bytes, |it| (it.section, it.read_only) = (Some(name.into()), read_only))
    };
    for (expected, read_only) in [
        (".init.rodata a progbits", true),
        (".init.data aw progbits", false),
        (".text.table ax progbits", true),
        (".text.patched aw progbits", false),
        (".data.constant aw progbits", true),
        (".ctors a progbits", true),
        (".noinit aw nobits", false),
        (".notes a note", true),
        (".init_array.5 aw init_array", true),
    ] {
        assert_eq!(named(expected.split(' ').next().unwrap(), &[0], read_only).unwrap(), expected);
    }
    let error = named(".bss.early", &[1], false).unwrap_err();
    assert_eq!(error.message, "only zeros are allowed in section '.bss.early'");
}

#[test]
fn each_object_is_aligned_within_its_section() {
    let mut unit = Unit::default();
    unit.variable("a", &[1], |_| {});
    unit.variable("b", &[2, 3], |it| it.align = 4);
    unit.emit(|it| {
        assert_eq!(
            (&it.section(".data").bytes[..], it.section(".data").alignment),
            (&[1, 0, 0, 0, 2, 3][..], 4)
        );
        assert!(it.text.contains("\t.p2align 2\n\t.globl\tb\n"), "{}", it.text);
    })
    .unwrap();
}

#[test]
fn a_constant_address_is_left_for_the_dynamic_linker() {
    let mut unit = Unit::default();
    let outside =
        unit.symbols.add(Symbol::new("outside".into(), SymbolKind::Variable, Linkage::External));
    unit.pointer("p", outside, 12);
    unit.emit(|it| {
        let [relocation] = &it.section(".data.rel.ro").relocations[..] else { panic!() };
        assert!(matches!(relocation.target, Target::Entry(entry) if it.image.entries[entry].name == "outside"));
        assert_eq!((relocation.kind, relocation.addend), (object::elf::R_X86_64_64, 12));
        assert!(it.text.contains(".quad\toutside+12"), "{}", it.text);
    })
    .unwrap();
}

#[test]
fn the_address_ranges_cover_the_code_of_each_section() {
    let mut unit = Unit::default();
    unit.options.debug_info = true;
    for (name, section) in [("f", None), ("g", None), ("h", Some(".text.cold"))] {
        unit.function(name, section);
    }
    unit.emit(|it| {
        let table = it.section(".debug_aranges");
        let words: Vec<_> =
            table.bytes[16..].as_chunks().0.iter().map(|&it| u64::from_le_bytes(it)).collect();
        // The addresses are relocations.
        assert_eq!(words, [0, 17, 0, 1, 0, 0]);
        assert_eq!(table.relocations.iter().map(|it| it.offset).collect::<Vec<_>>(), [6, 16, 32]);
    })
    .unwrap();
}

#[test]
fn the_paths_of_the_line_table_lie_in_a_string_section() {
    let mut unit = Unit::default();
    unit.options.debug_info = true;
    unit.function("f", None);
    unit.emit(|it| {
        assert!(it.section(".debug_line_str").bytes.starts_with(b"/folder\0a.c\0"));
        assert!(!it.section(".debug_line").bytes.windows(3).any(|it| it == b"a.c"));
    })
    .unwrap();
}
