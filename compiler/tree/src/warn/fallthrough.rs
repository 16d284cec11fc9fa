//! A `case` that runs on into the next, with no attribute and no comment to say that it should.

use gimlet_base::Fix;

use crate::check::hints::Promise;
use crate::prelude::*;

/// How deep in a statement its ways out are looked for.
const DEPTH: u32 = 64;

/// What happens at the end of some code.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Ending {
    /// There is no code.
    Empty,
    /// Control goes on from the statement with this span.
    Falls(Span),
    /// It does not go on, or is meant to.
    Stops,
    /// It may go on, but gcc does not see that: it does not follow `break`.
    Unclear,
}

impl Ending {
    fn then(self, next: Ending) -> Ending {
        if self == Ending::Stops || next == Ending::Empty { self } else { next }
    }
}

/// A step in the body of a `switch`, read as one sequence.
#[derive(Clone, Copy)]
enum Step {
    Label(LabelId),
    Code(StmtId),
    /// The edge of a branch or a loop, or the start of a block with variables, that has a case in it.
    Edge(Ending),
}

impl Lints<'_, '_, '_> {
    pub(super) fn warn_of_fallthrough(&self, switch: &Switch) {
        let mut steps = Vec::new();
        self.outline(switch.body, DEPTH, &mut steps);
        let label_of =
            |step: &Step| if let Step::Label(id) = *step { Some(self.unit[id]) } else { None };
        let (mut ending, mut rest) = (Ending::Stops, &steps[..]);
        while let [first, after @ ..] = rest {
            (ending, rest) = match *first {
                Step::Edge(ending) => (ending, after),
                Step::Code(stmt) => (ending.then(self.ending(stmt, DEPTH)), after),
                Step::Label(label) => {
                    let (labels, after) = rest.split_at(rest.iter().map_while(label_of).count());
                    if let Ending::Falls(span) = ending
                        && let Some(case) =
                            labels.iter().filter_map(label_of).find(|it| it.name.is_none())
                        && self.does_something(after)
                    {
                        self.report_fallthrough(span, self.unit[label].span, case.span);
                    }
                    (Ending::Empty, after)
                }
            };
        }
    }

    /// Appends the steps of a statement. Gives whether it has a case of the enclosing `switch`.
    fn outline(&self, stmt: StmtId, depth: u32, steps: &mut Vec<Step>) -> bool {
        let (unit, start) = (&self.unit, steps.len());
        let is_declaration = |&it: &StmtId| matches!(unit[it].kind, StmtKind::Declare(..));
        let entry = match unit[stmt].kind {
            StmtKind::Label(label) => {
                steps.push(Step::Label(label));
                return unit[label].name.is_none();
            }
            StmtKind::Block(list) => unit[list].iter().any(is_declaration).then_some(Ending::Stops),
            StmtKind::While { condition: Some(it), .. } if self.known_integer(it).is_none() => {
                Some(Ending::Unclear)
            }
            StmtKind::If { .. } => Some(Ending::Unclear),
            _ => None,
        };
        let (is_block, mut has_case) = (matches!(unit[stmt].kind, StmtKind::Block(_)), false);
        let is_closed = depth == 0 || matches!(unit[stmt].kind, StmtKind::Switch(_));
        // gcc passes over the first branch of an `if`, and any cases in it.
        let unseen = match unit[stmt].kind {
            StmtKind::If { condition, then, .. } if self.known_integer(condition).is_none() => {
                Some(then)
            }
            _ => None,
        };
        for (index, child) in unit.children(stmt).into_iter().enumerate().filter(|_| !is_closed) {
            steps.extend(entry.filter(|_| index == 0 || !is_block).map(Step::Edge));
            let first = steps.len();
            has_case |= self.outline(child, depth - 1, steps);
            if unseen == Some(child) {
                steps.truncate(first);
            }
        }
        if !has_case {
            steps.truncate(start);
            steps.extend(unit.flattened(stmt).map(|it| match unit[it].kind {
                StmtKind::Label(label) => Step::Label(label),
                _ => Step::Code(it),
            }));
        } else if !is_block {
            steps.push(Step::Edge(self.ending(stmt, DEPTH)));
        }
        has_case
    }

    /// The statement at `span` runs on into a run of labels, of which `case` is the first that is a case.
    fn report_fallthrough(&self, span: Span, first: Span, case: Span) {
        if self.is_excused_by_comment(first) || self.is_excused_by_comment(case) {
            return;
        }
        lint!(self, ImplicitFallthrough, span, "this statement may fall through");
        self.annotate(case, "here");
        for (title, text) in
            [("add 'break'", "break;"), ("say that it is meant", "__attribute__((fallthrough));")]
        {
            self.line_before(first, span, title, text).into_iter().for_each(|fix| self.offer(fix));
        }
    }

    /// Inserts a statement before a label, on a line of its own if the label is. It is indented as
    /// the line of `model` is.
    fn line_before(&self, label: Span, model: Span, title: &str, text: &str) -> Option<Fix> {
        let fix = Fix::new(title);
        Some(match self.indentation(label).filter(|it| it.1) {
            _ if self.is_from_macro(label) => return None,
            Some((own, _)) => {
                let indentation =
                    String::from_utf8_lossy(self.indentation(model).map_or(own, |it| it.0));
                fix.insert(label.start - own.len() as u32, format!("{indentation}{text}\n"))
            }
            None => fix.insert(label.start, format!("{text} ")),
        })
    }

    /// Whether the steps do more than leave.
    fn does_something(&self, steps: &[Step]) -> bool {
        let mut code = steps
            .iter()
            .filter_map(|&it| if let Step::Code(stmt) = it { Some(stmt) } else { None });
        code.find_map(|stmt| self.starts_with_work(stmt, DEPTH)).unwrap_or(false)
    }

    /// Whether its first instruction is no jump, if it has any.
    fn starts_with_work(&self, stmt: StmtId, depth: u32) -> Option<bool> {
        use StmtKind::*;
        let has_code = || (self.ending(stmt, DEPTH) != Ending::Empty).then_some(true);
        match self.unit[stmt].kind {
            _ if depth == 0 => Some(false),
            Break | Continue | Goto(_) | Return(None) => Some(false),
            // In gcc a loop starts with a jump to its test, which passes for a way out.
            While { condition: Some(test), .. } if !self.is_literal(test) => Some(false),
            DoWhile { body, .. } | While { body, .. } => {
                self.starts_with_work(body, depth - 1).or_else(has_code)
            }
            Block(_) => {
                self.unit.flattened(stmt).find_map(|it| self.starts_with_work(it, depth - 1))
            }
            _ => has_code(),
        }
    }

    fn ending(&self, stmt: StmtId, depth: u32) -> Ending {
        use StmtKind::*;
        let (Stmt { kind, span }, Some(depth)) = (self.unit[stmt], depth.checked_sub(1)) else {
            return Ending::Stops;
        };
        let or_here = |ending| if ending == Ending::Empty { Ending::Falls(span) } else { ending };
        match kind {
            Empty if self.hints.fallthroughs.contains(&stmt) => Ending::Stops,
            Empty | Label(_) | Declare(_, Init::None) => Ending::Empty,
            Expr(expr) => self.ending_of_expression(expr, span, depth),
            Declare(..) | Asm(_) => Ending::Falls(span),
            Block(_) => self.unit.flattened(stmt).fold(Ending::Empty, |ending, stmt| {
                match self.unit[stmt].kind {
                    Label(_) => Ending::Empty,
                    _ => ending.then(self.ending(stmt, depth)),
                }
            }),
            If { condition, then, otherwise } => {
                let [then, otherwise] = [Some(then), otherwise]
                    .map(|arm| arm.map_or(Ending::Empty, |arm| self.ending(arm, depth)));
                match (self.known_integer(condition), then, otherwise) {
                    (Some(0), ..) => otherwise,
                    (Some(_), ..) => then,
                    (None, Ending::Empty, Ending::Empty) if !self.has_side_effects(condition) => {
                        Ending::Empty
                    }
                    // gcc loses sight of the first branch among the jumps of `&&` and `||`.
                    (None, Ending::Empty | Ending::Falls(_), Ending::Stops | Ending::Unclear)
                        if self.short_circuits(condition) =>
                    {
                        Ending::Unclear
                    }
                    (None, Ending::Stops | Ending::Unclear, _)
                    | (None, _, Ending::Empty | Ending::Falls(_)) => or_here(otherwise),
                    (None, ..) => or_here(then),
                }
            }
            DoWhile { body, condition } => {
                match (self.known_integer(condition), self.ending(body, depth)) {
                    (Some(0), Ending::Stops) if self.breaks(body) => Ending::Unclear,
                    (Some(0), ending) => ending,
                    (None, Ending::Empty | Ending::Falls(_)) => Ending::Falls(self.span(condition)),
                    _ => Ending::Unclear,
                }
            }
            While { condition: Some(condition), .. }
                if let known @ (None | Some(0)) = self.known_integer(condition) =>
            {
                known.map_or(Ending::Falls(span), |_| Ending::Empty)
            }
            Switch(id) => {
                let switch = &self.unit[id];
                let may_miss =
                    switch.default.is_none() && switch.cases.iter().all(|it| it.low == it.high);
                match may_miss && !self.is_literal(switch.value) && !self.breaks(switch.body) {
                    true => Ending::Falls(span),
                    false => Ending::Unclear,
                }
            }
            While { .. } => Ending::Unclear,
            Goto(_) | ComputedGoto(_) | Break | Continue | Return(_) => Ending::Stops,
        }
    }

    fn short_circuits(&self, mut condition: ExprId) -> bool {
        use ExprKind::*;
        while let Convert(inner) | Unary(_, inner) | Compare(_, inner, _) =
            self.unit[condition].kind
        {
            condition = inner;
        }
        matches!(self.unit[condition].kind, And(..) | Or(..))
    }

    /// Whether the body of a loop or a `switch` has a `break` of its own.
    fn breaks(&self, body: StmtId) -> bool {
        let mut pending = vec![body];
        while let Some(stmt) = pending.pop() {
            match self.unit[stmt].kind {
                StmtKind::Break => return true,
                StmtKind::Block(_) | StmtKind::If { .. } => {
                    pending.extend(self.unit.children(stmt))
                }
                _ => {}
            }
        }
        false
    }

    /// `span` is that of the statement.
    fn ending_of_expression(&self, expr: ExprId, span: Span, depth: u32) -> Ending {
        use ExprKind::*;
        let Some(depth) = depth.checked_sub(1) else { return Ending::Stops };
        let of = |operand| self.ending_of_expression(operand, span, depth);
        let operands =
            || self.operands_of(expr).into_iter().map(of).fold(Ending::Empty, Ending::then);
        match self.unit[expr].kind {
            _ if self.never_returns(expr) => Ending::Stops,
            Statements(block, _) => self.ending(block, depth).then(operands()),
            Conditional(test, a, b) => match [a, b].map(of) {
                [Ending::Stops, Ending::Stops] => Ending::Stops,
                [Ending::Empty, Ending::Empty] => of(test),
                _ => Ending::Falls(span),
            },
            And(test, other) | Or(test, other)
                if self.unit.int_value(test).is_none() && of(other) != Ending::Empty =>
            {
                Ending::Falls(span)
            }
            Assign(..) | Modify { .. } | Call(..) => operands().then(Ending::Falls(span)),
            Builtin(builtin, _) if builtin.has_side_effects() => Ending::Falls(span),
            _ => operands(),
        }
    }

    /// Whether it is a call that does not come back.
    pub(super) fn never_returns(&self, expr: ExprId) -> bool {
        match self.unit[expr].kind {
            ExprKind::Builtin(builtin, _) => {
                matches!(builtin, Builtin::Trap | Builtin::Unreachable | Builtin::LongJump)
            }
            ExprKind::Call(callee, _) => match self.unit[callee].kind {
                ExprKind::Global(symbol, _) if self.class(callee) == Class::Function => {
                    self.symbols[symbol].attributes.no_return
                }
                _ => self.is_promised(callee, Promise::NoReturn),
            },
            _ => false,
        }
    }

    /// Whether a comment that the warning's level accepts stands just before a label.
    fn is_excused_by_comment(&self, label: Span) -> bool {
        let level = self.level(Warning::ImplicitFallthrough, label);
        if level < 5 && self.pp.has_fallthrough_comment(label) {
            return true;
        }
        let mut before = self.pp.sources.around(label.start).0;
        while let Some((earlier, comment)) = last_comment(before) {
            if says_fallthrough(&String::from_utf8_lossy(comment), level) {
                return true;
            }
            before = earlier;
        }
        false
    }
}

/// If the text ends with a comment: what precedes that, and what it says.
fn last_comment(text: &[u8]) -> Option<(&[u8], &[u8])> {
    let trimmed = text.trim_ascii_end();
    let find = |text: &[u8], mark: &[u8]| text.windows(2).position(|it| it == mark);
    if let Some(open) = trimmed.strip_suffix(b"*/") {
        let start = open.windows(2).rposition(|it| it == b"/*")?;
        return Some((&open[..start], &open[start + 2..]));
    }
    text[trimmed.len()..].iter().find(|&&byte| byte == b'\n')?;
    let line = trimmed.rsplit(|&byte| byte == b'\n').next()?;
    let start = trimmed.len() - line.len() + find(line, b"//")?;
    Some((&trimmed[..start], &trimmed[start + 2..]))
}

/// The levels are gcc's: each accepts less than the one before.
fn says_fallthrough(comment: &str, level: u8) -> bool {
    let is_for_lint = matches!(comment, "-fallthrough" | "@fallthrough@")
        || comment.trim_end() == "lint -fallthrough";
    let lower = comment.to_ascii_lowercase();
    /// What follows "fall through", in any of its spellings, at the start of the text.
    fn after_phrase(text: &str) -> Option<&str> {
        let rest = text.strip_prefix("fall")?;
        let rest = rest.strip_prefix('s').unwrap_or(rest).trim_start_matches([' ', '\t', '-']);
        rest.strip_prefix("through").or(rest.strip_prefix("thru"))
    }
    match level {
        0 | 1 => true,
        2 => lower.match_indices("fall").any(|(at, _)| after_phrase(&lower[at..]).is_some()),
        3 => {
            const PADDING: [char; 4] = [' ', '\t', '.', '!'];
            let text = lower.trim_start_matches(PADDING);
            let mut openings =
                ["else, ", "else ", "intentionally ", "intentional ", ""].into_iter();
            let rest = openings
                .find_map(|it| after_phrase(text.strip_prefix(it)?))
                .map(|it| it.trim_start_matches(PADDING));
            is_for_lint
                || rest.is_some_and(|it| it.is_empty() || it.starts_with('-') && !it.contains('\n'))
        }
        4 => is_for_lint || matches!(comment.trim(), "FALLTHROUGH" | "FALLTHRU"),
        _ => false,
    }
}
