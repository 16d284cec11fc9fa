//! Types as gcc writes them: `const char *`, `int (*)[3]`, `struct point`.

use gimlet_base::{Interner, Name};

use super::{Length, Qualifiers, Type, TypeKind, Types};

impl Qualifiers {
    /// The keywords, in gcc's order.
    pub fn words(self) -> impl Iterator<Item = &'static str> {
        let all = [
            (Self::ATOMIC, "_Atomic"),
            (Self::CONST, "const"),
            (Self::VOLATILE, "volatile"),
            (Self::RESTRICT, "restrict"),
            (Self::SEG_FS, "__seg_fs"),
            (Self::SEG_GS, "__seg_gs"),
        ];
        all.into_iter()
            .filter(move |&(qualifier, _)| self.contains(qualifier))
            .map(|(_, word)| word)
    }
}

impl Types {
    /// The type as a cast would name it, with its typedef names.
    pub fn display(&self, ty: Type, names: &Interner) -> String {
        self.declaration(ty, "", names)
    }

    /// A declaration of `name` with this type.
    pub fn declaration(&self, ty: Type, name: &str, names: &Interner) -> String {
        Printer { types: self, names, keep_typedefs: true }.declaration(ty, name.to_owned())
    }

    /// The type with every typedef name replaced by what it stands for.
    pub fn display_resolved(&self, ty: Type, names: &Interner) -> String {
        Printer { types: self, names, keep_typedefs: false }.declaration(ty, String::new())
    }
}

struct Printer<'a> {
    types: &'a Types,
    names: &'a Interner,
    keep_typedefs: bool,
}

/// A chain of typedefs can stand for a type whose full text is exponentially long.
const LONGEST_RESOLVED: usize = 400;

impl Printer<'_> {
    /// Wraps `inner` in the type's declarators from the inside out, then puts the specifiers in front.
    fn declaration(&self, mut ty: Type, mut inner: String) -> String {
        while !self.shows_typedef(ty) {
            ty = match self.types.kind(ty) {
                TypeKind::Pointer(pointee) => {
                    inner = self.pointer(ty, pointee, &inner);
                    pointee
                }
                TypeKind::Array { element, length } => {
                    inner += &match length {
                        Length::Unknown => "[]".to_owned(),
                        Length::Fixed(length) => format!("[{length}]"),
                        Length::Variable(_) => "[*]".to_owned(),
                    };
                    element
                }
                TypeKind::Function(id) => {
                    inner += &self.parameters(id);
                    self.types[id].result
                }
                _ => break,
            };
        }
        let gap = if inner.is_empty() || inner.starts_with('[') || is_parameter_list(&inner) {
            ""
        } else {
            " "
        };
        format!("{}{gap}{inner}", self.specifiers(ty))
    }

    fn shows_typedef(&self, ty: Type) -> bool {
        self.keep_typedefs && self.types.typedef(ty).is_some()
    }

    fn pointer(&self, pointer: Type, pointee: Type, inner: &str) -> String {
        let words: String = pointer.qualifiers().words().flat_map(|word| [" ", word]).collect();
        let gap = if words.is_empty() || inner.is_empty() { "" } else { " " };
        let binds_tighter =
            matches!(self.types.kind(pointee), TypeKind::Array { .. } | TypeKind::Function(_));
        if binds_tighter && !self.shows_typedef(pointee) {
            format!("(*{words}{gap}{inner})")
        } else {
            format!("*{words}{gap}{inner}")
        }
    }

    fn parameters(&self, id: super::SignatureId) -> String {
        let signature = self.types[id];
        let mut shown: Vec<String> = Vec::new();
        let mut printer = Printer { ..*self };
        for &parameter in &self.types[signature.parameters] {
            printer.keep_typedefs |= shown.last().is_some_and(|text| text.len() > LONGEST_RESOLVED);
            shown.push(printer.declaration(parameter, String::new()));
        }
        if signature.is_variadic {
            shown.push("...".to_owned());
        } else if shown.is_empty() && signature.has_prototype {
            shown.push("void".to_owned());
        }
        format!("({})", shown.join(", "))
    }

    fn specifiers(&self, ty: Type) -> String {
        let typedef = self.types.typedef(ty).filter(|_| self.keep_typedefs);
        let implied = typedef.map_or(Qualifiers::NONE, |typedef| typedef.target.qualifiers());
        let words: String =
            ty.qualifiers().without(implied).words().flat_map(|word| [word, " "]).collect();
        words
            + &typedef
                .map_or_else(|| self.base_name(ty), |typedef| self.names[typedef.name].to_string())
    }

    fn base_name(&self, ty: Type) -> String {
        let tagged = |keyword: &str, tag: Option<Name>| match tag {
            Some(tag) => format!("{keyword} {}", &self.names[tag]),
            None => format!("{keyword} <anonymous>"),
        };
        match self.types.kind(ty) {
            TypeKind::Void => "void".to_owned(),
            TypeKind::NullPointer => "typeof (nullptr)".to_owned(),
            TypeKind::Int(kind) => kind.name().to_owned(),
            TypeKind::Decimal(kind) => kind.name().to_owned(),
            TypeKind::BitInt(it) => it.name(),
            TypeKind::Float(kind) => kind.name().to_owned(),
            TypeKind::Enum(id) => tagged("enum", self.types[id].tag),
            TypeKind::Record(id) => {
                tagged(if self.types[id].is_union { "union" } else { "struct" }, self.types[id].tag)
            }
            TypeKind::Complex(part) => format!("complex {}", self.base_name(part)),
            TypeKind::Vector { element, lanes } => {
                format!("__vector({lanes}) {}", self.base_name(element))
            }
            _ => "<type-error>".to_owned(),
        }
    }
}

fn is_parameter_list(declarator: &str) -> bool {
    declarator.starts_with('(') && !declarator.starts_with("(*")
}
