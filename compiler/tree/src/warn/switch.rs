//! A `switch` whose cases do not match the values that it can be given.

use super::range::Range;
use crate::prelude::*;

impl Lints<'_, '_, '_> {
    /// `value` is as written, and `span` is the head of the statement.
    pub fn warn_of_switch(&self, switch: &Switch, value: ExprId, span: Span) {
        self.warn_of_code_before_cases(switch);
        self.warn_of_impossible_cases(switch, value, span);
        if !self.is_thorough() {
            return;
        }
        if switch.default.is_none() {
            lint!(self, SwitchDefault, span, "switch missing default case");
        }
        if let TypeKind::Enum(id) = self.unit.types.kind(self.ty(value))
            && (self.wants(Warning::Switch) || self.wants(Warning::SwitchEnum))
        {
            self.warn_of_unhandled_enumerators(switch, id, span);
            self.warn_of_foreign_cases(switch, id, self.ty(value));
        }
        if self.wants(Warning::ImplicitFallthrough) && !self.may_lack_code() {
            self.warn_of_fallthrough(switch);
        }
    }

    fn warn_of_code_before_cases(&self, switch: &Switch) {
        let has_code = |&stmt: &StmtId| {
            !matches!(self.unit[stmt].kind, StmtKind::Empty | StmtKind::Declare(_, Init::None))
        };
        let Some(Stmt { kind, span }) =
            self.unit.flattened(switch.body).find(has_code).map(|it| self.unit[it])
        else {
            return;
        };
        let is_lost = match kind {
            StmtKind::Expr(expr) | StmtKind::If { condition: expr, .. } => {
                self.has_side_effects(expr)
            }
            StmtKind::Declare(..) | StmtKind::Return(_) | StmtKind::Asm(_) => true,
            _ => false,
        };
        if is_lost {
            lint!(self, SwitchUnreachable, span, "statement will never be executed");
        }
    }

    fn warn_of_impossible_cases(&self, switch: &Switch, value: ExprId, span: Span) {
        let range_of = |case: &Case| Range { low: case.low, high: case.high };
        if self.is_boolean(value) && !self.has_flag(value, ExprFlags::CAST) {
            let covered =
                switch.cases.iter().map(|it| it.high.saturating_sub(it.low).saturating_add(1));
            if switch.cases.iter().any(|it| !Range::TRUTH.holds(range_of(it)))
                || switch.default.is_some() && covered.sum::<i128>() == 2
            {
                lint!(self, SwitchBool, span, "switch condition has boolean value");
            }
        } else if self.ty(value).bare() != self.ty(switch.value).bare()
            && self.unit.types.fixed_size(self.ty(value)) <= Some(4)
            && let Some(range) = self.range_of_type(self.ty(value), self.bit_width(value))
        {
            for case in switch.cases.iter().filter(|it| it.high < range.low || it.low > range.high)
            {
                let fault =
                    if case.high < range.low { "is less than minimum" } else { "exceeds maximum" };
                lint!(
                    self,
                    SwitchOutsideRange,
                    self.unit[case.label].span,
                    "case label value {fault} value for type"
                );
            }
        }
    }

    fn warn_of_unhandled_enumerators(&self, switch: &Switch, id: EnumId, span: Span) {
        let is_plain = switch.default.is_none() && self.wants(Warning::Switch);
        let warning = if is_plain { Warning::Switch } else { Warning::SwitchEnum };
        let (cases, only) = (&switch.cases, self.unit.int_value(switch.value));
        for &(name, value) in self.unit.types[id].enumerators.iter().filter(|_| self.wants(warning))
        {
            let case = cases.get(cases.partition_point(|case| case.high < value));
            let decl = self.scopes.get(name).ordinary.map(|decl| self.unit[decl]);
            let is_excused = |it: Decl| {
                it.flags.has(DeclFlags::MAYBE_UNUSED)
                    || self.name(name).starts_with('_') && self.pp.sources.is_system(it.span)
            };
            if case.is_none_or(|case| case.low > value)
                && only.is_none_or(|it| it == value)
                && !decl.is_some_and(is_excused)
            {
                self.warn(
                    warning,
                    span,
                    format!("enumeration value '{}' not handled in switch", self.name(name)),
                );
            }
        }
    }

    fn warn_of_foreign_cases(&self, switch: &Switch, id: EnumId, ty: Type) {
        let mut values: Vec<i128> = self.unit.types[id].enumerators.iter().map(|it| it.1).collect();
        values.sort_unstable();
        let warning =
            if self.wants(Warning::Switch) { Warning::Switch } else { Warning::SwitchEnum };
        for case in &switch.cases {
            if let Some(value) =
                [case.low, case.high].iter().find(|it| values.binary_search(it).is_err())
            {
                let message = format!(
                    "case value '{value}' not in enumerated type {}",
                    self.quote(ty.bare())
                );
                self.warn(warning, self.unit[case.label].span, message);
            }
        }
    }
}
