//! `switch` and its labels.

use crate::check::jump::{OpenSwitch, order};
use crate::prelude::*;

impl Parser<'_, '_> {
    #[inline(never)]
    pub fn switch_statement(&mut self) -> Parsed<()> {
        let start = self.advance();
        self.expect(T::LeftParen)?;
        let value = self.expression()?;
        self.expect(T::RightParen)?;
        let (span, written, value) = (self.since(start), value, self.checker.promoted(value));
        let value = match self.checker.unit.types.bit_int(self.checker.ty(value)) {
            Some(BitInt { width: ..32, .. }) => self.checker.convert(value, Type::INT),
            _ => value,
        };
        let kind = self.checker.unit.types.int_kind(self.checker.ty(value));
        if kind.is_none() && self.checker.class(value) == Class::Integer {
            error!(self.checker, span, "a switch on a '_BitInt' of over 128 bits is not supported");
        } else if kind.is_none() && !self.checker.is_error(value) {
            error!(self.checker, self.checker.span(value), "switch quantity not an integer");
        }
        let open = OpenSwitch {
            kind,
            barrier: self.checker.body.jumps.barrier,
            cases: Vec::new(),
            default: None,
        };
        let outer = (
            self.checker.body.switch.replace(open),
            std::mem::replace(&mut self.checker.body.can_break, true),
        );
        let body = self.guarded("switch", start);
        let open = self.checker.body.switch.take();
        (self.checker.body.switch, self.checker.body.can_break) = outer;
        let (body, _) = body?;
        if let Some(OpenSwitch { kind: Some(kind), mut cases, default, .. }) = open {
            cases.sort_unstable_by_key(|case| (order(kind, case.low), case.label));
            self.checker.check_overlaps(&cases, kind);
            let id = self.checker.unit.switches.push(Switch { value, body, cases, default });
            self.checker.lint_always(|lints| lints.warn_of_switch(&lints.unit[id], written, span));
            self.checker.emit(StmtKind::Switch(id), span);
        }
        Ok(())
    }

    /// Parses `case ...:` or `default:`.
    pub fn case_label(&mut self) -> Parsed<()> {
        let is_default = self.cursor.keyword() == Keyword::Default;
        let span = self.advance();
        let range = if is_default { None } else { self.case_range(span)? };
        self.expect(T::Colon)?;
        let label = self.checker.new_label(None, span);
        self.checker.define_label(label, self.since(span));
        let Some(switch) = &mut self.checker.body.switch else {
            error!(
                self.checker,
                span,
                "{} label not within a switch statement",
                if is_default { "'default'" } else { "case" }
            );
            return Ok(());
        };
        let barrier = switch.barrier;
        switch.cases.extend(range.map(|(low, high)| Case { low, high, label }));
        if is_default && let Some(earlier) = switch.default.replace(label) {
            error!(self.checker, span, "multiple default labels in one switch");
            self.checker.note(self.checker.unit[earlier].span, "this is the first default label");
        }
        self.checker.check_jump("switch jumps", barrier, self.checker.body.jumps.barrier, span);
        Ok(())
    }

    fn case_range(&mut self, span: Span) -> Parsed<Option<(i128, i128)>> {
        let low = self.case_value(span)?;
        let mut high = low;
        if self.eat(T::Ellipsis) {
            self.checker.pedantic(span, "range expressions in switch statements are non-standard");
            high = self.case_value(span)?;
        }
        let kind = self.checker.body.switch.as_ref().and_then(|switch| switch.kind);
        let (Some(low), Some(high), Some(kind)) = (low, high, kind) else { return Ok(None) };
        let (low, high) = (kind.wrap(low), kind.wrap(high));
        if order(kind, low) > order(kind, high) {
            warning!(self.checker, Always, span, "empty range specified");
            return Ok(None);
        }
        Ok(Some((low, high)))
    }

    fn case_value(&mut self, span: Span) -> Parsed<Option<i128>> {
        let expr = self.conditional_expression()?;
        let expr = self.checker.value(expr);
        let value = self.checker.fold_integer(expr);
        if value.is_none() && !self.checker.is_error(expr) {
            error!(self.checker, span, "case label does not reduce to an integer constant");
        }
        Ok(value)
    }
}
