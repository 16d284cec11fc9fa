//! `copy (other)`: the attributes of another function, variable or type, but for those that decide
//! linkage, visibility and inlining.

use gimlet_base::symbol::Purity;

use super::{Attributes, Marks};
use crate::prelude::*;

impl Parser<'_, '_> {
    pub(super) fn copy_attribute(&mut self, into: &mut Attributes) -> Parsed<()> {
        let mut operand = self.operand(true, Self::assignment_expression)?;
        let (unit, span) = (&self.checker.unit, self.checker.span(operand));
        if let ExprKind::AddressOf(object) = unit[operand].kind {
            operand = object;
        }
        let ty = unit[operand].ty;
        if let Some(signature) = unit.types.signature(ty) {
            into.call = into.call.or(signature.attributes);
        }
        match (unit[operand].kind, unit.types.record(unit.types.pointee(ty).unwrap_or(ty))) {
            (ExprKind::Global(symbol, Some(decl)), _) => {
                self.checker.copy_from_symbol(decl, symbol, into)
            }
            (ExprKind::Local(decl), _) => {
                into.aligned = into.aligned.max(unit.local(decl).map_or(0, |it| it.align))
            }
            (_, Some(record)) => {
                let is_packed = record.fields().all(|it| unit[it].is_packed);
                into.aligned = into.aligned.max(record.align as u32);
                into.marks |=
                    marks([(is_packed, Marks::PACKED), (record.may_alias, Marks::MAY_ALIAS)]);
            }
            (ExprKind::Int(_) | ExprKind::Float(_) | ExprKind::String(_), _)
                if unit.types.pointee(ty).is_none() =>
            {
                error!(self.checker, span, "'copy' attribute argument cannot be a constant")
            }
            _ => {}
        }
        Ok(())
    }
}

impl Checker<'_, '_> {
    fn copy_from_symbol(&mut self, decl: DeclId, id: SymbolId, into: &mut Attributes) {
        if let Some(section) = self.symbols[id].section.clone() {
            into.section = Some(self.intern(&section));
        }
        let (symbol, it) = (&self.symbols[id], self.symbols[id].attributes);
        if self.unit[decl].flags.has(DeclFlags::ALIGNED) {
            into.aligned = into.aligned.max(symbol.align);
        }
        into.marks |= marks([
            (it.no_return, Marks::NO_RETURN),
            (it.returns_twice, Marks::RETURNS_TWICE),
            (it.malloc, Marks::MALLOC),
            (it.cold, Marks::COLD),
            (it.no_plt, Marks::NO_PLT),
            (it.purity == Purity::Const, Marks::CONST),
            (it.purity == Purity::Pure, Marks::PURE),
            (symbol.used, Marks::USED),
            (symbol.retained, Marks::RETAIN),
            (self.unit[decl].flags.has(DeclFlags::MAYBE_UNUSED), Marks::UNUSED),
            (self.remarks_on(decl).marks.has(Marks::MUST_USE), Marks::MUST_USE),
        ]);
        into.tls_model = into.tls_model.or(symbol.tls_model);
        into.optimize = into.optimize.or(it.options);
        into.realigns_stack |= it.realigns_stack;
    }
}

fn marks<const COUNT: usize>(choices: [(bool, Marks); COUNT]) -> Marks {
    choices.into_iter().filter(|it| it.0).fold(Marks::NONE, |all, it| all | it.1)
}
