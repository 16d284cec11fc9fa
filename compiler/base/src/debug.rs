//! The source's types and declarations, as far as a debugger needs them.
//!
//! `gimplify` describes them under `-g`, and `emit` writes them as DWARF. No stage between the two
//! reads them: a variable only carries its [`DeclId`].

use crate::{DeclId, FxHashMap, IndexVec, Name, Span, SymbolId, define_id};

define_id! { pub struct TypeId; }

/// `None` is `void`.
pub type MaybeVoid = Option<TypeId>;

/// Empty without `-g`, and for a unit that was not written in C.
#[derive(Default)]
pub struct Declarations {
    pub types: IndexVec<TypeId, Type>,
    /// Those that the unit's code can reach.
    pub decls: FxHashMap<DeclId, Decl>,
    /// What is declared at file scope, in order.
    pub globals: Vec<Global>,
    /// `size_t`, in which arrays are indexed.
    pub index_type: MaybeVoid,
    /// Under `-g3`.
    pub macros: Vec<MacroEvent>,
}

/// A step in the history of a unit's macros. What comes before the main file is on line 0.
#[derive(Clone)]
pub enum MacroEvent {
    /// The text is what follows `#define`.
    Define {
        line: u32,
        text: String,
    },
    Undefine {
        line: u32,
        name: String,
    },
    EnterFile {
        line: u32,
        name: String,
    },
    LeaveFile,
}

#[derive(Clone, Copy)]
pub enum Global {
    Variable(DeclId),
    /// A type that the program itself names, so that a debugger should know it even if unused.
    Type(TypeId),
}

#[derive(Clone, Copy)]
pub struct Decl {
    /// `None` for an unnamed parameter, and for the length of an array.
    pub name: Option<Name>,
    pub span: Span,
    pub ty: MaybeVoid,
    /// In bytes, if that is a constant.
    pub size: Option<u64>,
    pub storage: Storage,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Storage {
    Local,
    Parameter,
    /// A function, or a variable of static or thread storage.
    Static(SymbolId),
}

pub enum Type {
    Base { name: String, size: u64, encoding: Encoding },
    Qualified(Qualifier, MaybeVoid),
    Typedef { name: Name, span: Span, target: MaybeVoid },
    Pointer(MaybeVoid),
    Array { element: MaybeVoid, length: Length, is_vector: bool },
    Enum(Enum),
    Record(Record),
    Function(Signature),
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Encoding {
    Boolean,
    Signed,
    Unsigned,
    Float,
    ComplexFloat,
    ComplexInteger,
    DecimalFloat,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Qualifier {
    Atomic,
    Const,
    Volatile,
    Restrict,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Length {
    Unknown,
    Fixed(u64),
    /// This unnamed local holds it.
    Variable(DeclId),
}

pub struct Enum {
    pub tag: Option<Name>,
    pub span: Span,
    /// The integer type that represents it, and its size. `None` while it is incomplete.
    pub underlying: Option<(TypeId, u64)>,
    pub enumerators: Vec<(Name, i128)>,
}

/// A struct or a union.
pub struct Record {
    pub tag: Option<Name>,
    pub span: Span,
    pub is_union: bool,
    pub is_complete: bool,
    /// In bytes, if that is a constant.
    pub size: Option<u64>,
    pub members: Vec<Member>,
}

pub struct Member {
    pub name: Option<Name>,
    pub span: Span,
    pub ty: MaybeVoid,
    pub position: MemberPosition,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum MemberPosition {
    Bytes(u64),
    Bits { offset: u64, width: u8 },
}

pub struct Signature {
    pub result: MaybeVoid,
    pub parameters: Vec<MaybeVoid>,
    pub is_variadic: bool,
    pub has_prototype: bool,
}

impl Declarations {
    /// What a type is beneath its qualifiers and typedef names.
    pub fn resolve(&self, mut ty: MaybeVoid) -> Option<&Type> {
        loop {
            match &self.types[ty?] {
                &Type::Qualified(_, target) | &Type::Typedef { target, .. } => ty = target,
                resolved => return Some(resolved),
            }
        }
    }

    pub fn signature(&self, function: &Decl) -> Option<&Signature> {
        match self.resolve(function.ty)? {
            Type::Function(signature) => Some(signature),
            _ => None,
        }
    }
}
