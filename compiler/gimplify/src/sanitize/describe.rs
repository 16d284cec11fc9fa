//! The records from which libubsan makes its messages, with types named as gcc names them there.

use gimlet_base::{FloatFormat, Name, Span};
use gimlet_tree::{Length, Type, TypeKind};

use super::Detail;
use crate::gimplifier::Gimplifier;

/// A file's name, a line and a column.
pub const PLACE_BYTES: i64 = 16;

/// The kinds of a type's descriptor.
const INTEGER: u16 = 0;
const FLOAT: u16 = 1;
const OTHER: u16 = u16::MAX;

impl Gimplifier<'_> {
    /// Gives its offset.
    pub(super) fn write_record(&mut self, details: &[Detail]) -> i64 {
        let start = self.write_place(self.location.span);
        for &detail in details {
            match detail {
                Detail::Type(_) | Detail::Pointee(_) => {
                    let descriptor = self.descriptor(detail);
                    self.checks.records.push_address(self.function.symbol, descriptor)
                }
                Detail::Place(span) => self.write_place(span),
                Detail::Byte(byte) => self.checks.records.push(&[byte], 1),
                Detail::Number(number) => self.checks.records.push_u32(number),
            };
        }
        start
    }

    fn write_place(&mut self, span: Span) -> i64 {
        let checks = &mut self.checks;
        let Some(position) = self.sources.reported_position(span.start) else {
            return checks.records.push(&[0; PLACE_BYTES as usize], 8);
        };
        let file = checks.files.get(position.file).copied().unwrap_or_else(|| {
            let name = self.options.preprocessor.prefix_map.apply(position.file);
            *checks
                .files
                .entry(position.file.into())
                .or_insert(checks.descriptions.push_text(&name))
        });
        let start = checks.records.push_address(self.function.symbol, file);
        checks.records.push_u32(position.line);
        checks.records.push_u32(position.column);
        start
    }

    /// A kind, a word that says how to print a value, and a name in quotes.
    fn descriptor(&mut self, detail: Detail) -> i64 {
        if let Some(&known) = self.checks.types.get(&detail) {
            return known;
        }
        let (name, ty) = match detail {
            Detail::Pointee(ty) => (self.pointee_name(ty), Type::VOID),
            Detail::Type(ty) => (self.value_name(ty), ty),
            _ => unreachable!("only types have descriptors"),
        };
        let words = match (self.types.int_kind(ty), self.types.float_kind(ty).map(|it| it.format()))
        {
            (Some(int), _) => {
                [INTEGER, ((int.size() * 8).ilog2() as u16) << 1 | u16::from(int.is_signed())]
            }
            // The library would take 128 bits for a `long double`.
            (_, Some(format)) if format != FloatFormat::Quad => [FLOAT, format.bits() as u16],
            _ => [OTHER, 0],
        };
        let start = self.checks.descriptions.push(words.map(u16::to_le_bytes).as_flattened(), 2);
        self.checks.descriptions.push_text(&format!("'{name}'"));
        *self.checks.types.entry(detail).or_insert(start)
    }

    /// `long int`, or for an array `uint8_t *[4][*]`.
    fn value_name(&self, mut ty: Type) -> String {
        let mut lengths = String::new();
        loop {
            let (element, length) = match self.types.kind(ty) {
                TypeKind::Array { element, length: Length::Fixed(length) } => {
                    (element, length.to_string())
                }
                TypeKind::Array { element, .. } => (element, "*".into()),
                TypeKind::Vector { element, lanes } if lengths.is_empty() => {
                    (element, lanes.to_string())
                }
                _ if lengths.is_empty() => return self.bare_name(ty).into(),
                _ => {
                    let (base, stars) = self.without_pointers(ty);
                    return format!("{} {stars}{lengths}", self.written_name(base));
                }
            };
            (ty, lengths) = (element, format!("{lengths}[{length}]"));
        }
    }

    /// `const struct node *`
    fn pointee_name(&self, ty: Type) -> String {
        let (base, stars) = self.without_pointers(ty);
        let keyword =
            self.types.record(base).map(|it| if it.is_union { "union" } else { "struct" });
        let words: String =
            base.qualifiers().words().chain(keyword).flat_map(|it| [it, " "]).collect();
        format!("{words}{} {stars}", self.written_name(base)).trim_end().into()
    }

    /// What is left of a type, and a star for each pointer that was taken off.
    fn without_pointers(&self, mut ty: Type) -> (Type, String) {
        let mut stars = String::new();
        while let Some(pointee) = self.types.pointee(ty) {
            (ty, stars) = (pointee, stars + "*");
        }
        (ty, stars)
    }

    fn written_name(&self, ty: Type) -> &str {
        self.types.typedef(ty).map_or_else(|| self.bare_name(ty), |it| &self.names[it.name])
    }

    fn bare_name(&self, ty: Type) -> &str {
        let tag = |tag: Option<Name>| tag.map(|it| &self.names[it]);
        let name = match self.types.kind(ty) {
            TypeKind::Void => Some("void"),
            TypeKind::Int(kind) => Some(kind.name()),
            TypeKind::Float(kind) => Some(kind.name()),
            TypeKind::Complex(Type::FLOAT) => Some("complex float"),
            TypeKind::Complex(Type::DOUBLE) => Some("complex double"),
            TypeKind::Complex(Type::LONG_DOUBLE) => Some("complex long double"),
            TypeKind::Complex(Type::INT) => Some("complex int"),
            TypeKind::Enum(id) => tag(self.types[id].tag),
            TypeKind::Record(id) => tag(self.types[id].tag),
            _ => None,
        };
        name.unwrap_or("<unknown>")
    }
}
