//! Attributes that change only what is said about a declaration's uses.

use super::hints::Subject;
use crate::prelude::*;
use crate::syntax::attribute::{Attributes, Marks};

#[derive(Clone, Copy, Default)]
pub(crate) struct Remarks {
    pub marks: Marks,
    /// Why it is deprecated or unavailable.
    message: Option<Name>,
}

impl Checker<'_, '_> {
    pub fn record_remarks(&mut self, decl: DeclId, attributes: &Attributes) {
        let Attributes { marks, message, .. } = *attributes;
        match self.unit[decl] {
            Decl { kind: DeclKind::Typedef, span, .. } => {
                self.hints.keep_promises(Subject::Place(span), attributes)
            }
            _ => self.hints.keep_promises(Subject::Decl(decl), attributes),
        }
        let flags = &mut self.unit.decls[decl].flags;
        flags.set_if(DeclFlags::MAYBE_UNUSED, marks.has(Marks::UNUSED | Marks::USED));
        if marks.has(Marks::DEPRECATED | Marks::UNAVAILABLE | Marks::MUST_USE) {
            *flags |= DeclFlags::HAS_REMARKS;
            let remarks = self.remarks.entry(decl).or_default();
            remarks.marks |= marks;
            remarks.message = message.or(remarks.message);
        }
    }

    pub fn remarks_on(&self, decl: DeclId) -> Remarks {
        match self.unit[decl].flags.has(DeclFlags::HAS_REMARKS) {
            true => self.remarks.get(&decl).copied().unwrap_or_default(),
            false => Remarks::default(),
        }
    }

    #[inline]
    pub fn note_use(&mut self, decl: DeclId, span: Span) {
        let flags = &mut self.unit.decls[decl].flags;
        *flags |= DeclFlags::USED;
        flags.set_if(DeclFlags::EVALUATED, self.unevaluated == 0);
        if flags.has(DeclFlags::HAS_REMARKS) {
            self.warn_of_deprecation(decl, span);
        }
    }

    #[cold]
    fn warn_of_deprecation(&mut self, decl: DeclId, span: Span) {
        let is_deprecated = |decl| self.remarks_on(decl).marks.has(Marks::DEPRECATED);
        let is_excused = self.body.function.is_some_and(|id| is_deprecated(self.unit[id].decl));
        let Remarks { marks, message, .. } = self.remarks_on(decl);
        let reason = || message.map_or(String::new(), |it| format!(": {}", self.name(it)));
        if marks.has(Marks::UNAVAILABLE) {
            error!(self, span, "'{}' is unavailable{}", self.decl_name(decl), reason());
        } else if is_deprecated(decl) && !is_excused {
            let message = format!("'{}' is deprecated{}", self.decl_name(decl), reason());
            self.pp.diagnostics.warning(Warning::DeprecatedDeclarations, span, message);
        } else {
            return;
        }
        self.note(self.unit[decl].span, "declared here");
    }
}
