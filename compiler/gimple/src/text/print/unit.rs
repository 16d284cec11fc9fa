//! Writes a whole unit: the pass that it follows, its symbols and data, and its functions.

use gimlet_base::symbol::{Data, DataRelocation, Definition, SymbolKind};
use gimlet_base::{BitSet, FxHashMap, FxHashSet, Symbol, SymbolId, Symbols};

use super::operand::address;
use super::{Printer, Purpose, joined};
use crate::text::Spelled;
use crate::text::attributes::Attributed;
use crate::text::spelling::{quoted, symbol_name};
use crate::{Function, Module, Op, call_graph};

/// Bytes of data on one line.
const ROW: usize = 32;

pub struct Writer<'a> {
    pub module: &'a Module<'a>,
    /// The pass that the functions have been through last.
    pub after: &'a str,
    /// In the order of their code. Those that the entry points do not reach are left out.
    pub functions: &'a [&'a Function],
    /// The order in which they are to be optimised, while that matters.
    pub schedule: &'a [SymbolId],
}

impl Writer<'_> {
    pub fn write(&self) -> String {
        let Module { names, graph, top_level_asm, .. } = self.module;
        let bodies: FxHashMap<_, _> = self.functions.iter().map(|&it| (it.symbol, it)).collect();
        let needed = self.needed(&bodies);
        let symbols = &with_unique_names(&self.module.symbols, &needed);
        let declarer = Declarer { symbols, linked: &self.module.symbols };

        let mut head = format!("after {};\n", self.after);
        let scheduled = self.schedule.iter().filter(|&it| bodies.contains_key(it));
        let scheduled = joined(scheduled.filter(|&&it| needed.contains(it)).map(|&it| {
            declarer.name(it) + if graph.usage[it].is_called_once { " once" } else { "" }
        }));
        if scheduled.contains(' ') {
            head += &format!("schedule {scheduled};\n");
        }
        let declarations = symbols
            .in_source_order(&needed)
            .into_iter()
            .map(|it| declarer.declaration(it, bodies.contains_key(&it)));
        let asms = top_level_asm.iter().map(|(text, _)| format!("__asm__ ({});\n", quoted(text)));
        let functions = self.functions.iter().filter(|it| needed.contains(it.symbol));
        let functions = functions
            .map(|&function| Printer { function, symbols, names }.definition(Purpose::File));
        let parts = [head, declarations.collect(), asms.collect()].into_iter().chain(functions);
        parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n")
    }

    /// What the entry points reach, and what the source says of functions that a pass may call.
    fn needed(&self, bodies: &FxHashMap<SymbolId, &Function>) -> BitSet<SymbolId> {
        let (symbols, usual) = (&self.module.symbols, Symbols::default());
        let is_unusual = |&id: &SymbolId| {
            let (own, usual) = (&symbols[id], &usual[id]);
            !matches!(own.definition, Definition::Elsewhere)
                || own.linkage != usual.linkage
                || !own.clone().unusual(usual.clone()).is_empty()
        };
        let entry_points = symbols.iter().filter(|it| it.1.is_entry_point()).map(|it| it.0);
        let roots = entry_points.chain(symbols.runtime_functions().filter(is_unusual));
        call_graph::reachable_from(roots, symbols, |from| {
            bodies
                .get(&from)
                .into_iter()
                .flat_map(|body| body.references().into_iter().chain(labels(body)))
        })
    }
}

/// The symbols that a function defines within itself.
fn labels(function: &Function) -> impl Iterator<Item = SymbolId> {
    function.blocks().flat_map(|block| {
        let in_sequence = function.statements(block).filter_map(|it| match function[it].op {
            Op::Label(symbol) => symbol,
            _ => None,
        });
        in_sequence.chain(function[block].label)
    })
}

/// Run-time functions go by their usual names. `asm` labels can give two symbols one name.
fn with_unique_names(symbols: &Symbols, needed: &BitSet<SymbolId>) -> Symbols {
    let (mut unique, usual) = (symbols.clone(), Symbols::default());
    let mut taken: FxHashSet<String> = usual.iter().map(|it| it.1.name.clone()).collect();
    for id in needed.iter().take_while(|id| id.index() < symbols.count()) {
        let name = &mut unique[id].name;
        if id.index() < usual.count() {
            name.clone_from(&usual[id].name);
            continue;
        }
        while !taken.insert(name.clone()) {
            *name += &format!(".{id}");
        }
    }
    unique
}

struct Declarer<'a> {
    /// By their names in the text.
    symbols: &'a Symbols,
    /// By their names in the object.
    linked: &'a Symbols,
}

impl Declarer<'_> {
    fn name(&self, id: SymbolId) -> String {
        symbol_name(&self.symbols[id].name)
    }

    fn declaration(&self, id: SymbolId, has_body: bool) -> String {
        let symbol = &self.linked[id];
        let (name, size) = (self.name(id), symbol.size);
        let size = if size == 0 { String::new() } else { format!("[{size}]") };
        let mut words = vec![symbol.linkage.spelling().into()];
        words.push(match symbol.kind {
            SymbolKind::Function => format!("function {name}{size}"),
            SymbolKind::Variable => format!("variable {name}{size}"),
            SymbolKind::Literal => format!("literal {name}{size}"),
            SymbolKind::Label { function } => format!("label {name} in {}", self.name(function)),
        });
        let usual = Symbol::new(self.symbols[id].name.clone(), symbol.kind, symbol.linkage);
        words.extend(symbol.clone().unusual(usual));
        words.extend(match &symbol.definition {
            Definition::InlineOnly if has_body => Some("= inline_only".into()),
            Definition::Elsewhere | Definition::Code | Definition::InlineOnly => None,
            Definition::Alias(target) => Some(format!("= alias {}", self.name(*target))),
            Definition::Data(data) => Some(format!("= {}", self.data(data, symbol.align))),
        });
        words.join(" ") + ";\n"
    }

    fn data(&self, data: &Data, align: u32) -> String {
        let (mut rows, mut offset) = (Vec::new(), 0);
        let part = |from: usize, to: usize| data.bytes.get(from..to).unwrap_or_default();
        for relocation in &data.relocations {
            let start = relocation.offset as usize;
            rows.extend(plain_rows(part(offset, start), align));
            rows.push(self.relocation(relocation));
            offset = start + usize::from(relocation.size);
        }
        rows.extend(plain_rows(part(offset, data.bytes.len()), align));
        match &rows[..] {
            [] => "{}".into(),
            [only] => format!("{{ {only} }}"),
            _ => format!("{{\n  {}\n}}", rows.join(",\n  ")),
        }
    }

    fn relocation(&self, relocation: &DataRelocation) -> String {
        let &DataRelocation { size, symbol, addend, minus, offset: _ } = relocation;
        let ty = crate::Ty::int_of_size(size.into()).expect("an address is an integer");
        let cast = if size == 8 { String::new() } else { format!("({}) ", ty.spelling()) };
        let minus = minus.map(|it| format!(" - &{}", self.name(it))).unwrap_or_default();
        format!("{cast}{}{minus}", address(&self.name(symbol), addend))
    }
}

/// Text as strings, aligned words as `int`s, and long runs of zeros by their count.
fn plain_rows(mut bytes: &[u8], align: u32) -> Vec<String> {
    let is_text = |bytes: &[u8]| {
        let end = bytes.iter().rposition(|&it| it != 0).map_or(0, |last| last + 1);
        end > 2 && bytes[..end].iter().all(|&it| it.is_ascii_graphic() || it.is_ascii_whitespace())
    };
    let is_words = align >= 4 && bytes.len().is_multiple_of(4) && !is_text(bytes);
    let mut rows = Vec::new();
    while !bytes.is_empty() {
        let zeros = bytes.iter().take_while(|&&it| it == 0).count() / ROW * ROW;
        let (row, rest) = bytes.split_at(if zeros > 0 { zeros } else { ROW.min(bytes.len()) });
        rows.push(match row.as_chunks() {
            _ if zeros > 0 => format!("zero {zeros}"),
            (words, _) if is_words => {
                joined(words.iter().map(|&it| i32::from_le_bytes(it).to_string()))
            }
            _ => quoted(row),
        });
        bytes = rest;
    }
    rows
}
