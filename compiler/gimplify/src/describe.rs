//! Describes the tree's types and declarations for a debugger.
//!
//! Only what the code can reach is described, as most of a unit is headers that it does not use. A
//! type gets its id when first named and is filled in later, so chains of any length need no stack.

use gimlet_base::debug::{self, Declarations, Encoding, Global, MaybeVoid, Qualifier, TypeId};
use gimlet_base::{BitSet, DeclId, FxHashMap, SourceMap, SymbolId};
use gimlet_tree::{
    DeclKind, EnumId, Field, IntKind, Length, Qualifiers, RecordId, Size, Type, TypeKind,
};

use crate::Program;

/// From the innermost to the outermost.
const QUALIFIERS: [(Qualifiers, Qualifier); 4] = [
    (Qualifiers::ATOMIC, Qualifier::Atomic),
    (Qualifiers::CONST, Qualifier::Const),
    (Qualifiers::VOLATILE, Qualifier::Volatile),
    (Qualifiers::RESTRICT, Qualifier::Restrict),
];

pub fn describe(
    program: Program,
    sources: &SourceMap,
    reachable: &BitSet<SymbolId>,
) -> Declarations {
    let Program { unit, symbols, .. } = program;
    let (out, ids, unfilled) = Default::default();
    let mut describer = Describer { program, out, ids, unfilled };
    describer.out.index_type = describer.ty(Type::SIZE);
    describer.globals(sources);
    // A pass may call a run-time function that the source only declares.
    for symbol in reachable.iter().chain(symbols.runtime_functions()) {
        symbols[symbol].decl.into_iter().for_each(|decl| describer.decl(decl));
    }
    for function in unit.functions.iter().filter(|it| reachable.contains(it.symbol)) {
        function.decls.clone().for_each(|index| describer.decl(DeclId::new(index)));
    }
    while let Some((node, id)) = describer.unfilled.pop() {
        describer.out.types[id] = describer.fill(node);
    }
    describer.out
}

/// What makes two types one for a debugger.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Node {
    Kind(TypeKind),
    Typedef(Type),
    Qualified(Qualifier, MaybeVoid),
}

struct Describer<'a> {
    program: Program<'a>,
    out: Declarations,
    ids: FxHashMap<Node, TypeId>,
    unfilled: Vec<(Node, TypeId)>,
}

impl Describer<'_> {
    fn globals(&mut self, sources: &SourceMap) {
        let unit = self.program.unit;
        for &id in &unit.globals {
            let global = match unit[id].kind {
                DeclKind::Static(_) => {
                    self.decl(id);
                    Some(Global::Variable(id))
                }
                DeclKind::Typedef if !sources.is_system(unit[id].span) => {
                    self.ty(unit[id].ty).map(Global::Type)
                }
                _ => None,
            };
            self.out.globals.extend(global);
        }
        for id in unit.types.enum_ids().filter(|&id| !sources.is_system(unit.types[id].span)) {
            let enumeration = self.node(Node::Kind(TypeKind::Enum(id)));
            self.out.globals.push(Global::Type(enumeration));
        }
    }

    fn decl(&mut self, id: DeclId) {
        let unit = self.program.unit;
        let gimlet_tree::Decl { name, span, ty, kind, .. } = unit[id];
        let storage = match kind {
            DeclKind::Local(local) if local.is_parameter => debug::Storage::Parameter,
            DeclKind::Local(_) => debug::Storage::Local,
            DeclKind::Static(symbol) | DeclKind::Function(symbol) => debug::Storage::Static(symbol),
            DeclKind::Typedef | DeclKind::Enumerator(_) => return,
        };
        let (size, ty) = (unit.types.fixed_size(ty), self.ty(ty));
        self.out.decls.insert(id, debug::Decl { name, span, ty, size, storage });
    }

    fn ty(&mut self, ty: Type) -> MaybeVoid {
        let types = &self.program.unit.types;
        let (node, inherited) = match (types.typedef(ty), types.kind(ty)) {
            (Some(typedef), _) => (Some(Node::Typedef(ty.bare())), Some(typedef.target)),
            (None, TypeKind::Error | TypeKind::Void) => (None, None),
            (None, kind) => (Some(Node::Kind(kind)), types.element(ty)),
        };
        let mut id = node.map(|node| self.node(node));
        let own = ty.qualifiers().without(inherited.map_or(Qualifiers::NONE, Type::qualifiers));
        for (_, qualifier) in QUALIFIERS.into_iter().filter(|&(bit, _)| own.contains(bit)) {
            id = Some(self.node(Node::Qualified(qualifier, id)));
        }
        id
    }

    fn node(&mut self, node: Node) -> TypeId {
        *self.ids.entry(node).or_insert_with(|| {
            let id = self.out.types.push(debug::Type::Pointer(None));
            self.unfilled.push((node, id));
            id
        })
    }

    fn fill(&mut self, node: Node) -> debug::Type {
        match node {
            Node::Kind(kind) => self.kind(kind),
            Node::Qualified(qualifier, target) => debug::Type::Qualified(qualifier, target),
            Node::Typedef(ty) => {
                let it = self.program.unit.types.typedef(ty).expect("the node is a typedef's");
                debug::Type::Typedef { name: it.name, span: it.span, target: self.ty(it.target) }
            }
        }
    }

    fn kind(&mut self, kind: TypeKind) -> debug::Type {
        let types = &self.program.unit.types;
        let base =
            |name: &str, size, encoding| debug::Type::Base { name: name.into(), size, encoding };
        match kind {
            TypeKind::Error | TypeKind::Void => unreachable!("`void` has no node"),
            TypeKind::Int(kind) => base(kind.name(), kind.size(), int_encoding(kind)),
            TypeKind::BitInt(it) => base(
                &it.name(),
                it.size(),
                if it.is_signed { Encoding::Signed } else { Encoding::Unsigned },
            ),
            TypeKind::Decimal(kind) => base(kind.name(), kind.size(), Encoding::DecimalFloat),
            TypeKind::Float(kind) => base(kind.name(), kind.size(), Encoding::Float),
            TypeKind::Complex(part) => base(
                &format!("complex {}", types.display_resolved(part.bare(), self.program.names)),
                2 * types.fixed_size(part).unwrap_or(0),
                types.float_kind(part).map_or(Encoding::ComplexInteger, |_| Encoding::ComplexFloat),
            ),
            TypeKind::NullPointer => debug::Type::Pointer(None),
            TypeKind::Pointer(pointee) => debug::Type::Pointer(self.ty(pointee)),
            TypeKind::Array { element, length } => {
                let length = match length {
                    Length::Unknown => debug::Length::Unknown,
                    Length::Fixed(count) => debug::Length::Fixed(count),
                    Length::Variable(holder) => debug::Length::Variable(holder),
                };
                debug::Type::Array { element: self.ty(element), length, is_vector: false }
            }
            TypeKind::Vector { element, lanes } => {
                let length = debug::Length::Fixed(lanes.into());
                debug::Type::Array { element: self.ty(element), length, is_vector: true }
            }
            TypeKind::Enum(id) => debug::Type::Enum(self.enumeration(id)),
            TypeKind::Record(id) => debug::Type::Record(self.record(id)),
            TypeKind::Function(id) => debug::Type::Function(debug::Signature {
                result: self.ty(types[id].result),
                parameters: types[types[id].parameters].iter().map(|&it| self.ty(it)).collect(),
                is_variadic: types[id].is_variadic,
                has_prototype: types[id].has_prototype,
            }),
        }
    }

    fn enumeration(&mut self, id: EnumId) -> debug::Enum {
        let it = &self.program.unit.types[id];
        let underlying =
            (self.node(Node::Kind(TypeKind::Int(it.underlying))), it.underlying.size());
        debug::Enum {
            tag: it.tag,
            span: it.span,
            underlying: it.is_complete.then_some(underlying),
            enumerators: it.enumerators.clone(),
        }
    }

    fn record(&mut self, id: RecordId) -> debug::Record {
        let types = &self.program.unit.types;
        let record = &types[id];
        let is_shown =
            |it: &&Field| (it.name.is_some() || it.bits.is_none()) && it.variable_offset.is_none();
        let fields = record.fields().map(|id| &types[id]).filter(is_shown);
        debug::Record {
            tag: record.tag,
            span: record.span,
            is_union: record.is_union,
            is_complete: record.size.is_some(),
            size: if let Some(Size::Fixed(size)) = record.size { Some(size) } else { None },
            members: fields.map(|field| self.member(field)).collect(),
        }
    }

    fn member(&mut self, field: &Field) -> debug::Member {
        let position = match field.bits {
            Some(bits) => debug::MemberPosition::Bits {
                offset: field.offset.wrapping_mul(8).wrapping_add(bits.shift.into()),
                width: bits.width,
            },
            None => debug::MemberPosition::Bytes(field.offset),
        };
        debug::Member { name: field.name, span: field.span, ty: self.ty(field.ty), position }
    }
}

fn int_encoding(kind: IntKind) -> Encoding {
    match kind {
        IntKind::Bool => Encoding::Boolean,
        _ if kind.is_signed() => Encoding::Signed,
        _ => Encoding::Unsigned,
    }
}
