//! Names for the things in a unit that stay the same when other things are edited.
//!
//! An anchor has a key, which is unique in the unit and comes from its content, and a number, which
//! is its id or offset in this compilation. Symbols, fields and names are anchors themselves. Spans
//! and declarations count from the start of the function or file that they are in.
//!
//! The key of a symbol covers all that a pass can learn of it but from a summary, so a symbol that
//! has changed is simply another one.

use std::hash::Hash;
use std::ops::Range;
use std::sync::{Mutex, MutexGuard};

use gimlet_base::symbol::{DataRelocation, Definition, Linkage, Symbol, SymbolKind};
use gimlet_base::{FxHashMap, IndexVec, Name, SourceMap, SymbolId, Symbols};
use gimlet_gimple::call_graph::{CallGraph, Usage};
use gimlet_gimple::{Link, Module};
use gimlet_tree::Unit;

use super::digest::{Digest, Digester};
use crate::schedule::components;

#[derive(Clone, Copy, Default)]
pub struct Anchor {
    pub key: Digest,
    pub number: u32,
}

/// What counts from no anchor counts from here.
const ORIGIN: Anchor = Anchor { key: 0, number: 0 };

#[derive(Default)]
pub struct Anchors {
    symbols: IndexVec<SymbolId, Anchor>,
    fields: Vec<Anchor>,
    names: FxHashMap<Name, Anchor>,
    /// Each is numbered by the offset before its text, so that no span becomes `Span::NONE`.
    texts: Vec<Anchor>,
    decls: Vec<Anchor>,
    numbers: FxHashMap<Digest, u32>,
    created: Mutex<Created>,
}

/// The symbols that passes have created so far.
#[derive(Default)]
struct Created {
    keys: FxHashMap<SymbolId, Digest>,
    numbers: FxHashMap<Digest, u32>,
}

/// Makes keys from contents. Equal contents are told apart by their order.
struct Namer<'a> {
    digester: &'a Digester,
    counts: FxHashMap<Digest, u32>,
}

impl Namer<'_> {
    fn key(&mut self, content: impl Hash) -> Digest {
        let content = self.digester.of(&content);
        let count = self.counts.entry(content).and_modify(|count| *count += 1).or_default();
        if *count == 0 { content } else { self.digester.of(&(content, count)) }
    }
}

impl Anchors {
    pub fn new(unit: &Unit, module: &Module, sources: &SourceMap, digester: &Digester) -> Self {
        let Module { symbols, names, graph, .. } = module;
        let room = 2 * symbols.count();
        let table = || FxHashMap::with_capacity_and_hasher(room, Default::default());
        let (mut namer, mut numbers) = (Namer { digester, counts: table() }, table());
        let mut anchors =
            Anchors { texts: vec![ORIGIN], decls: vec![ORIGIN], ..Anchors::default() };
        numbers.insert(ORIGIN.key, ORIGIN.number);
        let mut anchor = |key, number: usize| {
            numbers.insert(key, number as u32);
            Anchor { key, number: number as u32 }
        };
        let keys = symbol_keys(symbols, graph, &mut namer).into_iter().enumerate();
        anchors.symbols = keys.map(|(index, key)| anchor(key, index)).collect();
        let text = |name: Option<Name>| name.map(|name| &names[name]);
        for record in unit.types.records() {
            for id in record.fields() {
                let key = namer.key(("field", text(record.tag), text(unit[id].name)));
                anchors.fields.resize(anchors.fields.len().max(id.index() + 1), ORIGIN);
                anchors.fields[id.index()] = anchor(key, id.index());
            }
        }
        for file in &sources.files {
            anchors.texts.push(anchor(namer.key(("file", &file.name)), file.start as usize - 1));
        }
        for function in unit.functions.iter().filter(|it| it.parent.is_none() && !it.span.is_none())
        {
            let name = &symbols[function.symbol].name;
            anchors.texts.push(anchor(namer.key(("text", name)), function.span.start as usize - 1));
            anchors.decls.push(anchor(namer.key(("decls", name)), function.decls.start));
            for name in unit.decls.raw[function.decls.clone()].iter().filter_map(|decl| decl.name) {
                anchors
                    .names
                    .entry(name)
                    .or_insert_with(|| anchor(namer.key(("name", &names[name])), name.index()));
            }
        }
        anchors.texts.sort_by_key(|anchor| anchor.number);
        Anchors { numbers, ..anchors }
    }

    pub fn add_created(&self, symbol: SymbolId, key: Digest) {
        let mut created = self.created();
        created.keys.insert(symbol, key);
        created.numbers.insert(key, symbol.index() as u32);
    }

    fn created(&self) -> MutexGuard<'_, Created> {
        self.created.lock().expect("nothing panics under the lock")
    }

    #[inline]
    pub fn key(&self, symbol: SymbolId) -> Digest {
        self.symbols.get(symbol).map_or_else(|| self.created().keys[&symbol], |it| it.key)
    }

    pub fn number(&self, key: Digest) -> Option<u32> {
        self.numbers.get(&key).copied().or_else(|| self.created().numbers.get(&key).copied())
    }

    pub fn finder(&self) -> Finder<'_> {
        Finder { anchors: self, text: (0..0, ORIGIN) }
    }
}

/// Finds the anchors of links, quickly if one span after another is in the same function.
pub struct Finder<'a> {
    anchors: &'a Anchors,
    text: (Range<u32>, Anchor),
}

impl Finder<'_> {
    #[inline]
    pub fn anchor_of(&mut self, link: &Link) -> Anchor {
        let Anchors { fields, names, texts, decls, .. } = self.anchors;
        match link {
            Link::Symbol(id) => Anchor { key: self.anchors.key(**id), number: id.index() as u32 },
            Link::Field(id) => fields.get(id.index()).copied().unwrap_or(ORIGIN),
            Link::Name(name) => names.get(*name).copied().unwrap_or(ORIGIN),
            Link::Decl(id) => nearest(decls, id.index() as u32).1,
            Link::Span(span) => {
                if !self.text.0.contains(&(span.start - 1)) {
                    self.text = nearest(texts, span.start - 1);
                }
                self.text.1
            }
        }
    }
}

/// The last of the sorted anchors that is not after `number`, and for which numbers it is that.
fn nearest(anchors: &[Anchor], number: u32) -> (Range<u32>, Anchor) {
    let next = anchors.partition_point(|anchor| anchor.number <= number);
    let anchor = anchors[next - 1];
    (anchor.number..anchors.get(next).map_or(u32::MAX, |next| next.number), anchor)
}

/// For each symbol, a digest of it and of all that its initializer leads to, since a pass that
/// folds a load can follow a pointer in it.
fn symbol_keys(
    symbols: &Symbols,
    graph: &CallGraph,
    namer: &mut Namer,
) -> IndexVec<SymbolId, Digest> {
    let digester = namer.digester;
    let own: IndexVec<SymbolId, _> =
        symbols.iter().map(|(id, symbol)| namer.key(content(symbol, graph.usage[id]))).collect();
    let mut keys = own.clone();
    let named = |id| symbols.static_references(id);
    let roots = own.indices().filter(|&id| named(id).next().is_some());
    for mut cycle in components(symbols.count(), roots, named) {
        if named(cycle[0]).next().is_some() {
            cycle.sort();
            let describe =
                |&id: &SymbolId| (own[id], named(id).map(|to| keys[to]).collect::<Vec<_>>());
            let whole = digester.of(&cycle.iter().map(describe).collect::<Vec<_>>());
            cycle.iter().for_each(|&id| keys[id] = digester.of(&(own[id], whole)));
        }
    }
    keys
}

/// All of a symbol but its links.
fn content(symbol: &Symbol, usage: Usage) -> impl Hash {
    #[rustfmt::skip]
    let Symbol {
        name, kind, linkage, visibility, definition, size, align, section, thread_local, read_only,
        scalar, is_indirect, used, retained, tls_model, call_diagnostic, attributes, redzone, decl: _, span: _,
    } = symbol;
    // `.LC7` and `count.8` are numbered across the unit.
    let is_numbered = *linkage == Linkage::Internal && name.contains('.');
    let name = name.trim_end_matches(|it: char| is_numbered && it.is_ascii_digit());
    let data = symbol.data().map(|data| {
        let shape = |&DataRelocation { offset, size, addend, minus, symbol: _ }| {
            (offset, size, addend, minus.is_some())
        };
        (&data.bytes, data.relocations.iter().map(shape).collect::<Vec<_>>())
    });
    let has_body = *kind == SymbolKind::Function && !matches!(definition, Definition::Elsewhere);
    let usage = has_body.then_some(usage);
    let kinds = (is_indirect, std::mem::discriminant(kind), std::mem::discriminant(definition));
    let storage = (size, align, redzone, section, thread_local, tls_model, read_only, scalar, data);
    (name, kinds, linkage, visibility, storage, used, retained, call_diagnostic, attributes, usage)
}
