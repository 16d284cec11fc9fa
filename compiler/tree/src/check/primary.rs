//! What a name stands for in an expression, and the associations of `_Generic`.

use super::hints::Origin;
use crate::prelude::*;

impl Checker<'_, '_> {
    /// The expression that names a declaration.
    #[inline]
    pub fn use_of(&mut self, decl: DeclId, span: Span) -> ExprId {
        let Decl { kind, ty, flags, .. } = self.unit[decl];
        self.note_use(decl, span);
        match kind {
            DeclKind::Local(_) => self.node(ExprKind::Local(decl), ty, span),
            DeclKind::Static(symbol) | DeclKind::Function(symbol) => {
                if !flags.has(DeclFlags::USED) && matches!(kind, DeclKind::Function(_)) {
                    self.recognize_library_function(decl, symbol);
                }
                self.references.push(Reference { symbol, span, is_call: false });
                self.node(ExprKind::Global(symbol, Some(decl)), ty, span)
            }
            DeclKind::Enumerator(value) => {
                let constant = self.int(self.unit[value], ty, span);
                match self.hints.enums.get(&decl) {
                    Some(&ty) => self.with_origin(constant, Origin::Enumerator(ty)),
                    None => constant,
                }
            }
            DeclKind::Typedef => self.error_expr(span),
        }
    }

    pub fn enclosing_function_name(&self) -> &str {
        self.body.function.map_or("", |id| self.decl_name(self.unit[id].decl))
    }

    pub fn check_association(&mut self, ty: Option<Type>, earlier: &[Option<Type>], span: Span) {
        let types = &self.unit.types;
        let problem = match ty {
            None if earlier.contains(&None) => "duplicate 'default' case in '_Generic'",
            None | Some(Type::ERROR) => return,
            Some(ty) if types.class(ty) == Class::Function => {
                "'_Generic' association has function type"
            }
            Some(ty) if !types.is_complete(ty) => "'_Generic' association has incomplete type",
            Some(ty) if types.is_variably_modified(ty) => {
                "'_Generic' association has variable length type"
            }
            Some(ty) if earlier.iter().flatten().any(|&other| types.compatible(ty, other)) => {
                "'_Generic' specifies two compatible types"
            }
            Some(_) => return,
        };
        error!(self, span, "{problem}");
    }
}
