//! Where code came from: its span, its lexical scope and its chain of inlined calls.

use crate::{IndexVec, Span, SymbolId, define_id};

define_id! {
    /// A declaration in the unit's tree. Later stages carry it for the debug information.
    pub struct DeclId;
}

define_id! {
    /// A scope of one function.
    pub struct ScopeId;
}

impl ScopeId {
    /// The scope of the parameters and the outermost block.
    pub const FUNCTION: ScopeId = ScopeId::new(0);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Location {
    pub span: Span,
    pub scope: ScopeId,
}

impl Location {
    pub const NONE: Location = Location { span: Span::NONE, scope: ScopeId::FUNCTION };
}

#[derive(Clone, Copy, Debug, Hash)]
pub struct Scope {
    /// Always an earlier scope, and `None` only for [`ScopeId::FUNCTION`].
    pub parent: Option<ScopeId>,
    /// For the outermost scope of an inlined body: the callee, and the span of the call.
    pub inlined: Option<(SymbolId, Span)>,
}

/// The tree of a function's scopes.
pub type Scopes = IndexVec<ScopeId, Scope>;

/// The inlined calls that enclose `scope`, innermost first.
pub fn inline_chain(scopes: &Scopes, scope: ScopeId) -> impl Iterator<Item = (SymbolId, Span)> {
    std::iter::successors(Some(scope), |&scope| scopes[scope].parent)
        .filter_map(|scope| scopes[scope].inlined)
}
