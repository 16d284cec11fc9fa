//! `switch` and its labels.

use crate::prelude::*;

/// A `switch` whose body is being parsed.
pub(crate) struct OpenSwitch {
    /// The promoted type; `None` after an error.
    kind: Option<IntKind>,
    barrier: usize,
    cases: Vec<Case>,
    default: Option<LabelId>,
}

/// A key that sorts values as their type compares them.
fn order(kind: IntKind, value: i128) -> i128 {
    if kind == IntKind::UnsignedInt128 { value ^ i128::MIN } else { value }
}

impl Parser<'_, '_> {
    #[inline(never)]
    pub fn switch_statement(&mut self) -> Parsed<()> {
        let start = self.advance();
        self.expect(T::LeftParen)?;
        let value = self.expression()?;
        self.expect(T::RightParen)?;
        let (span, written_type, value) = (self.since(start), self.ty(value), self.promoted(value));
        let kind = self.unit.types.int_kind(self.ty(value));
        if kind.is_none() && !self.is_error(value) {
            error!(self, self.span(value), "switch quantity not an integer");
        }
        let open =
            OpenSwitch { kind, barrier: self.body.jumps.barrier, cases: Vec::new(), default: None };
        let outer =
            (self.body.switch.replace(open), std::mem::replace(&mut self.body.can_break, true));
        let body = self.substatement();
        let open = self.body.switch.take();
        (self.body.switch, self.body.can_break) = outer;
        let body = body?;
        if let Some(OpenSwitch { kind: Some(kind), mut cases, default, .. }) = open {
            cases.sort_unstable_by_key(|case| (order(kind, case.low), case.label));
            self.check_overlaps(&cases, kind);
            if default.is_none() {
                self.warn_of_unhandled_enumerators(written_type, &cases, span);
            }
            let id = self.unit.switches.push(Switch { value, body, cases, default });
            self.emit(StmtKind::Switch(id), span);
        }
        Ok(())
    }

    fn check_overlaps(&mut self, cases: &[Case], kind: IntKind) {
        for pair in
            cases.windows(2).filter(|pair| order(kind, pair[0].high) >= order(kind, pair[1].low))
        {
            let (earlier, later) =
                (pair[0].label.min(pair[1].label), pair[0].label.max(pair[1].label));
            let overlapping = if pair.iter().all(|case| case.low == case.high) {
                ""
            } else {
                " (or overlapping)"
            };
            error!(self, self.unit[later].span, "duplicate{overlapping} case value");
            self.note(self.unit[earlier].span, "previously used here");
        }
    }

    /// Parses `case ...:` or `default:`.
    pub fn case_label(&mut self) -> Parsed<()> {
        let is_default = self.keyword == Keyword::Default;
        let span = self.advance();
        let range = if is_default { None } else { self.case_range(span)? };
        self.expect(T::Colon)?;
        let label = self.new_label(None, span);
        self.define_label(label, self.since(span));
        let Some(switch) = &mut self.body.switch else {
            error!(
                self,
                span,
                "{} label not within a switch statement",
                if is_default { "'default'" } else { "case" }
            );
            return Ok(());
        };
        let barrier = switch.barrier;
        switch.cases.extend(range.map(|(low, high)| Case { low, high, label }));
        if is_default && let Some(earlier) = switch.default.replace(label) {
            error!(self, span, "multiple default labels in one switch");
            self.note(self.unit[earlier].span, "this is the first default label");
        }
        self.check_jump("switch jumps", barrier, self.body.jumps.barrier, span);
        Ok(())
    }

    fn case_range(&mut self, span: Span) -> Parsed<Option<(i128, i128)>> {
        let low = self.case_value(span)?;
        let mut high = low;
        if self.eat(T::Ellipsis) {
            self.pedantic(span, "range expressions in switch statements are non-standard");
            high = self.case_value(span)?;
        }
        let kind = self.body.switch.as_ref().and_then(|switch| switch.kind);
        let (Some(low), Some(high), Some(kind)) = (low, high, kind) else { return Ok(None) };
        let (low, high) = (kind.wrap(low), kind.wrap(high));
        if order(kind, low) > order(kind, high) {
            warning!(self, Always, span, "empty range specified");
            return Ok(None);
        }
        Ok(Some((low, high)))
    }

    fn case_value(&mut self, span: Span) -> Parsed<Option<i128>> {
        let expr = self.conditional_expression()?;
        let expr = self.value(expr);
        let value = self.fold_integer(expr);
        if value.is_none() && !self.is_error(expr) {
            error!(self, span, "case label does not reduce to an integer constant");
        }
        Ok(value)
    }
}
