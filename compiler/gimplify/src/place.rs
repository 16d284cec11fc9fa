//! Where in the source a statement is said to be, when a sanitizer or gcov will tell.
//!
//! Their reports should be the same as with gcc, which puts an operation at its operator, and has
//! statements for labels and jumps but none for reading a plain local.

use gimlet_base::{DeclId, Span};
use gimlet_gimple::{BlockId, Intrinsic, Op, Position};
use gimlet_tree::{ExprId, ExprKind, LabelId};

use crate::gimplifier::{Gimplifier, Shape};

impl Gimplifier<'_> {
    /// The span for an expression's own statements. If it is none, they go with those around them.
    #[inline]
    pub fn place(&self, expr: ExprId) -> Span {
        if self.places_as_gcc { self.operator_of(expr) } else { self.unit[expr].span }
    }

    fn operator_of(&self, expr: ExprId) -> Span {
        use ExprKind::*;
        let span = self.unit[expr].span;
        let before = match self.unit[expr].kind {
            Local(_) if self.is_register(expr) => return Span::NONE,
            Convert(operand) | Decay(operand) if self.unit[operand].span == span => {
                return self.operator_of(operand);
            }
            Binary(_, left, _)
            | Compare(_, left, _)
            | PointerOffset(_, left, _)
            | PointerDifference(left, _)
            | And(left, _)
            | Or(left, _)
            | Assign(left, _)
            | Modify { target: left, .. }
            | Index(left, _)
            | Lane(left, _)
            | Member(left, _)
            | Conditional(_, left, _) => self.unit[left].span,
            _ => return span,
        };
        // An operator that comes from a macro is where the macro is used.
        let rest = Span { start: before.end, end: span.end };
        let start = rest.start + blank_length(self.sources.text(rest)) as u32;
        if (span.start..span.end).contains(&start) { Span { start, end: start + 1 } } else { span }
    }

    /// A `return` is where its value is. The one that `main` gets at its closing brace is nowhere.
    #[inline]
    pub fn place_of_return(&self, value: Option<ExprId>) -> Span {
        match value.filter(|_| self.options.coverage.is_on()) {
            Some(value) if self.unit[value].span == self.function.end => Span::NONE,
            Some(value) if self.unit.int_value(value).is_none() && !self.place(value).is_none() => {
                self.place(value)
            }
            _ => self.location.span,
        }
    }

    /// `x = f ()` is one statement, at the call.
    pub fn move_to_call(&mut self, value: ExprId) {
        match self.unit[value].kind {
            ExprKind::Call(..) => self.location.span = self.unit[value].span,
            ExprKind::Convert(operand) if self.types.pointee(self.unit[operand].ty).is_some() => {
                self.move_to_call(operand)
            }
            _ => {}
        }
    }

    /// Whether an expression names a local that gcc keeps in no memory.
    pub fn is_register(&self, expr: ExprId) -> bool {
        matches!(self.unit[expr].kind, ExprKind::Local(decl) if self.is_register_local(decl))
    }

    pub fn is_register_local(&self, decl: DeclId) -> bool {
        let ty = self.unit[decl].ty;
        matches!(self.shape(ty), Shape::Scalar(_))
            && !ty.is_volatile()
            && self.unit.local(decl).is_some_and(|it| !it.address_taken)
    }

    /// Has gcov count the present line, though it may have no code.
    #[inline]
    pub fn count_line(&mut self) {
        if self.options.coverage.is_on() {
            self.emit().effect(Op::Intrinsic(Intrinsic::Line), &[]);
        }
    }

    /// Just after a label. A case does not count if it follows another, or the end of an `if`.
    pub fn count_label(&mut self, label: LabelId) {
        if !self.options.coverage.is_on() {
            return;
        }
        let is_case = self.unit[label].name.is_none();
        let previous = self.function.last(BlockId::ENTRY).and_then(|it| self.function.previous(it));
        match self.jumps.case_line.filter(|&it| is_case && Some(it) == previous) {
            Some(line) => self.function.move_to(line, Position::Last(BlockId::ENTRY)),
            None if is_case
                && previous.is_some_and(|it| matches!(self.function[it].op, Op::Label(_))) =>
            {
                return;
            }
            None => self.count_line(),
        }
        self.jumps.case_line = self.function.last(BlockId::ENTRY).filter(|_| is_case);
    }
}

/// How many bytes of white space, closing parentheses and comments a text begins with.
fn blank_length(text: &[u8]) -> usize {
    let mut length = 0;
    loop {
        let until = |end: &[u8]| {
            text[length + 2..]
                .windows(end.len())
                .position(|it| it == end)
                .map(|at| at + 2 + end.len())
        };
        length += match text[length..] {
            [b')' | b'\\' | b' ' | b'\t'..=b'\r', ..] => 1,
            [b'/', b'*', ..] if let Some(comment) = until(b"*/") => comment,
            [b'/', b'/', ..] if let Some(comment) = until(b"\n") => comment,
            _ => return length,
        };
    }
}
