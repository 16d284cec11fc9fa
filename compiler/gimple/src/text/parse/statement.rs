//! Reads one statement. Where it may jump to stays a number until all blocks are known.

use gimlet_base::Span;

use super::cursor::{Cursor, Parsed, error};
use super::flow::{Source, Target};
use super::function::{Body, bracketed, passing};
use super::operand::Operand;
use crate::text::Spelled;
use crate::text::spelling::{INTERNALS, parameter, volatility};
use crate::{
    Asm, AsmOperand, BinaryOp, Call, Case, Comparison, Op, Passing, Ty, UnaryOp, ValueId, Values,
};

pub struct Line {
    pub op: Op,
    pub operands: Vec<ValueId>,
    pub results: Values,
    pub no_signed_wrap: bool,
    pub targets: Vec<Target>,
    /// For a PHI, where each operand comes from.
    pub sources: Vec<Source>,
    pub span: Span,
}

impl Line {
    pub fn new(op: impl Into<Op>, operands: impl Into<Vec<ValueId>>) -> Line {
        Line {
            op: op.into(),
            operands: operands.into(),
            results: Values::NONE,
            no_signed_wrap: false,
            targets: Vec::new(),
            sources: Vec::new(),
            span: Span::NONE,
        }
    }

    fn to(self, targets: impl Into<Vec<Target>>) -> Line {
        Line { targets: targets.into(), ..self }
    }

    fn marked(mut self, marks: Marks) -> Parsed<Line> {
        if let Some(span) = marks.volatile {
            let fault = || error(span, "only an access to memory can be volatile");
            *volatility(&mut self.op).ok_or_else(fault)? = true;
        }
        self.no_signed_wrap |= marks.no_signed_wrap;
        Ok(self)
    }
}

/// `{v}` or `{nsw}`
struct Marks {
    volatile: Option<Span>,
    no_signed_wrap: bool,
}

impl Marks {
    fn read(cursor: &mut Cursor) -> Marks {
        let (span, is_attached) = (cursor.span(), cursor.is_adjacent());
        let volatile = (is_attached && cursor.eat("{v}")).then(|| cursor.since(span));
        Marks { volatile, no_signed_wrap: is_attached && cursor.eat("{nsw}") }
    }
}

impl<'a> Body<'a, '_> {
    pub fn statement(&mut self, cursor: &mut Cursor<'a>) -> Parsed<Line> {
        let span = cursor.span();
        let line = if cursor.eat("#") {
            self.phi(cursor)?
        } else if cursor.eat("switch") {
            self.switch(cursor)?
        } else {
            let line = self.terminated(cursor)?;
            cursor.expect(";")?;
            line
        };
        Ok(Line { span: cursor.since(span), ..line })
    }

    /// A statement that ends in a semicolon.
    fn terminated(&mut self, cursor: &mut Cursor<'a>) -> Parsed<Line> {
        let mut ahead = *cursor;
        let first = ahead.word("").ok();
        if cursor.eat("if") {
            self.cond(cursor)
        } else if cursor.eat("goto") {
            self.goto(cursor)
        } else if cursor.eat("return") {
            let mut types = self.function.returns.clone().into_iter();
            Ok(Line::new(Op::Return, cursor.list(&[";"], |it| self.value(it, types.next()))?))
        } else if cursor.eat("__builtin_unreachable") {
            cursor.expect("(")?;
            cursor.expect(")").map(|()| Line::new(Op::Unreachable, []))
        } else if first == Some("MEM") && ahead.is_at("<") {
            *cursor = ahead;
            let (ty, base, access) = self.memory(cursor)?;
            cursor.expect("=")?;
            let (marks, span) = (Marks::read(cursor), cursor.span());
            let value = self.value(cursor, Some(ty))?;
            self.require_type(value, ty, cursor.since(span))?;
            Line::new(Op::Store(access), [base, value]).marked(marks)
        } else if first.is_some() && (ahead.is_at("=") || ahead.is_at(",")) {
            let results = self.results(cursor)?;
            let marks = Marks::read(cursor);
            let line = self.computation(cursor, { results }.next().expect("there is one"))?;
            Line { results, ..line }.marked(marks)
        } else {
            self.effect(cursor)?.ok_or_else(|| cursor.expected("a statement"))
        }
    }

    fn require_type(&self, value: ValueId, ty: Ty, span: Span) -> Parsed<()> {
        let (found, wanted) = (self.function.ty(value).spelling(), ty.spelling());
        let fault = || error(span, format!("'{found}' and '{wanted}' are different types"));
        (found == wanted).then_some(()).ok_or_else(fault)
    }

    /// `a, b =`
    fn results(&mut self, cursor: &mut Cursor<'a>) -> Parsed<Values> {
        let span = cursor.span();
        let names = cursor.list(&[], |cursor| self.name(cursor))?;
        let message =
            "the results of one statement must be numbered in a row, or declared in a row";
        let results = Values::of(&names).ok_or_else(|| error(cursor.since(span), message))?;
        cursor.expect("=").map(|()| results)
    }

    /// What may stand both alone and after `=`.
    fn effect(&mut self, cursor: &mut Cursor<'a>) -> Parsed<Option<Line>> {
        let mut ahead = *cursor;
        let is_callee = ahead.word("").is_ok() && ahead.is_at("(") && !ahead.is_at("(D)");
        Ok(Some(if cursor.eat("__asm__") {
            self.asm(cursor)?
        } else if cursor.peek_word().is_some_and(|word| word.starts_with('.')) {
            self.internal(cursor)?
        } else if cursor.eat("*") {
            let callee = self.value(cursor, Some(Ty::POINTER))?;
            self.call(cursor, callee)?
        } else if is_callee || cursor.is_at("\"") {
            let callee = self.symbol_address(cursor, |_| Ok(0))?;
            self.call(cursor, callee)?
        } else {
            return Ok(None);
        }))
    }

    fn computation(&mut self, cursor: &mut Cursor<'a>, result: ValueId) -> Parsed<Line> {
        let (ty, span) = (self.function.ty(result), cursor.span());
        if let Some(line) = self.effect(cursor)? {
            return Ok(line);
        }
        if !self.is_at_name(cursor) {
            if cursor.eat("MEM") {
                let (loaded, base, access) = self.memory(cursor)?;
                self.require_type(result, loaded, cursor.since(span))?;
                return Ok(Line::new(Op::Load(access), [base]));
            }
            if cursor.is_at("{") {
                let lanes = cursor.enclosed(["{", "}"], |it| self.value(it, Some(ty.lane())))?;
                return Ok(Line::new(Op::BuildVector, lanes));
            }
            if let Some(line) = self.unary(cursor, result)? {
                return Ok(line);
            }
        }
        let first = self.operand(cursor)?;
        self.infix(cursor, first, ty)
    }

    fn unary(&mut self, cursor: &mut Cursor<'a>, result: ValueId) -> Parsed<Option<Line>> {
        let (span, ty, mut ahead) = (cursor.span(), self.function.ty(result), *cursor);
        if ahead.eat("(")
            && let Ok(to) = ahead.spelled()
            && ahead.eat(",")
        {
            *cursor = ahead;
            let op = cursor.peek_spelled().filter(|op: &UnaryOp| op.is_conversion());
            let op = op.ok_or_else(|| cursor.expected("a conversion, such as 'sext'"))?;
            cursor.expect(op.spelling())?;
            cursor.expect(")")?;
            self.require_type(result, to, cursor.since(span))?;
            return Ok(Some(Line::new(op, [self.value(cursor, None)?])));
        }
        let is_constant = { *cursor }.literal("").is_ok();
        let op = cursor.peek_spelled().filter(|op: &UnaryOp| !op.is_conversion() && !is_constant);
        let Some(op) = op else { return Ok(None) };
        cursor.expect(op.spelling())?;
        let operands = match op {
            UnaryOp::Neg | UnaryOp::Not => vec![self.value(cursor, Some(ty))?],
            _ => cursor.enclosed(["<", ">"], |it| self.value(it, Some(ty)))?,
        };
        Ok(Some(Line::new(op, operands)))
    }

    /// What follows the first operand of a computation whose result is a `ty`.
    fn infix(&mut self, cursor: &mut Cursor<'a>, first: Operand, ty: Ty) -> Parsed<Line> {
        if cursor.eat("[") {
            let (vector, lane) = (self.resolve(first, None)?, cursor.number()?);
            return cursor.expect("]").map(|()| Line::new(Op::ExtractLane(lane), [vector]));
        }
        let comparison = cursor.peek_spelled::<Comparison>().map_or(0, |it| it.spelling().len());
        match cursor.peek_spelled::<BinaryOp>().filter(|op| op.spelling().len() > comparison) {
            Some(op) => {
                cursor.expect(op.spelling())?;
                let first = self.resolve(first, Some(ty))?;
                let second = self.value(cursor, Some(if op.is_shift() { Ty::I32 } else { ty }))?;
                Ok(Line::new(op, [first, second]))
            }
            None if comparison == 0 => Ok(Line::new(Op::Copy, [self.resolve(first, Some(ty))?])),
            None => {
                let (comparison, [a, b]) = self.comparison(cursor, first)?;
                if !cursor.eat("?") {
                    return Ok(Line::new(comparison, [a, b]));
                }
                let if_true = self.value(cursor, Some(ty))?;
                cursor.expect(":")?;
                Ok(Line::new(
                    Op::Select(comparison),
                    [a, b, if_true, self.value(cursor, Some(ty))?],
                ))
            }
        }
    }

    fn comparison(
        &mut self,
        cursor: &mut Cursor<'a>,
        first: Operand,
    ) -> Parsed<(Comparison, [ValueId; 2])> {
        let (comparison, second) = (cursor.spelled()?, self.operand(cursor)?);
        Ok((comparison, self.alike(first, second)?))
    }

    fn call(&mut self, cursor: &mut Cursor<'a>, callee: ValueId) -> Parsed<Line> {
        let arguments = cursor.enclosed(["(", ")"], |cursor| {
            let (argument, passing) = (self.operand(cursor)?, passing(cursor)?);
            let is_address = matches!(passing, Passing::Memory { .. } | Passing::Chain);
            Ok((self.resolve(argument, is_address.then_some(Ty::POINTER))?, passing))
        })?;
        let mut call =
            Call { passing: arguments.iter().map(|it| it.1).collect(), ..Call::default() };
        bracketed(cursor, &mut call)?;
        let operands: Vec<_> =
            [callee].into_iter().chain(arguments.iter().map(|it| it.0)).collect();
        Ok(Line::new(Op::Call(self.function.calls.push(call)), operands))
    }

    /// `.ALLOCA <16> (bytes)`
    fn internal(&mut self, cursor: &mut Cursor<'a>) -> Parsed<Line> {
        let (span, name) = (cursor.span(), cursor.word("")?);
        if name == ".THREAD_ADDRESS" {
            cursor.expect("(")?;
            cursor.expect("&")?;
            let (span, symbol) = (cursor.span(), self.table.reference(cursor)?);
            if !self.table.symbols[symbol].thread_local {
                return Err(error(span, "this is not thread-local"));
            }
            return cursor.expect(")").map(|()| Line::new(Op::ThreadAddress(symbol), []));
        }
        let row = INTERNALS.iter().find(|row| row.name == &name[1..]);
        let mut op =
            row.ok_or_else(|| error(span, format!("'{name}' is no internal function")))?.op;
        let marks = Marks::read(cursor);
        if let Some(parameter) = parameter(&mut op) {
            cursor.expect("<")?;
            parameter.read(cursor)?;
            cursor.expect(">")?;
        }
        Line::new(op, cursor.enclosed(["(", ")"], |it| self.value(it, None))?).marked(marks)
    }

    fn asm(&mut self, cursor: &mut Cursor<'a>) -> Parsed<Line> {
        let volatile = cursor.eat("__volatile__");
        cursor.expect("(")?;
        let (template, is_basic) = (cursor.text()?, !cursor.is_at(":"));
        let mut operands = Vec::new();
        let outputs = section(cursor, |it| self.asm_operand(it, false, &mut operands))?;
        let inputs = section(cursor, |it| self.asm_operand(it, true, &mut operands))?;
        let clobbers = section(cursor, Cursor::text)?;
        let span = cursor.span();
        let targets = section(cursor, |it| self.target(it))?;
        if targets.len() == 1 {
            let message = "an 'asm goto' lists where it falls through to, and then its labels";
            return Err(error(cursor.since(span), message));
        }
        cursor.expect(")")?;
        let labels = targets.len().saturating_sub(1);
        let asm = Asm { template, is_basic, volatile, outputs, inputs, clobbers, labels };
        Ok(Line::new(Op::Asm(self.function.asms.push(asm)), operands).to(targets))
    }

    fn asm_operand(
        &mut self,
        cursor: &mut Cursor<'a>,
        is_input: bool,
        operands: &mut Vec<ValueId>,
    ) -> Parsed<AsmOperand> {
        let constraint = cursor.text()?;
        let register = cursor.eat("register").then(|| cursor.text()).transpose()?;
        let pointee = cursor.eat("<").then(|| cursor.spelled()).transpose()?;
        pointee.map(|_| cursor.expect(">")).transpose()?;
        let in_memory = cursor.eat("[");
        if in_memory {
            operands.push(self.value(cursor, Some(Ty::POINTER))?);
            cursor.expect("]")?;
        } else if is_input {
            cursor.expect("(")?;
            operands.push(self.value(cursor, None)?);
            cursor.expect(")")?;
        }
        Ok(AsmOperand { constraint, in_memory, pointee, register })
    }

    /// `x_3 = PHI <x_1(2), 0(4)>`
    fn phi(&mut self, cursor: &mut Cursor<'a>) -> Parsed<Line> {
        let result = self.name(cursor)?;
        cursor.expect("=")?;
        cursor.expect("PHI")?;
        let arguments = cursor.enclosed(["<", ">"], |cursor| {
            let value = self.value(cursor, Some(self.function.ty(result)))?;
            cursor.expect("(")?;
            let source = Source::read(cursor)?;
            cursor.expect(")").map(|()| (value, source))
        })?;
        let (operands, sources): (Vec<_>, _) = arguments.into_iter().unzip();
        Ok(Line { results: result.into(), sources, ..Line::new(Op::Phi, operands) })
    }

    fn cond(&mut self, cursor: &mut Cursor<'a>) -> Parsed<Line> {
        cursor.expect("(")?;
        let first = self.operand(cursor)?;
        let (comparison, operands) = self.comparison(cursor, first)?;
        cursor.expect(")")?;
        let hints = [("[likely]", true), ("[unlikely]", false)];
        let expect = hints.into_iter().find(|hint| cursor.eat(hint.0)).map(|hint| hint.1);
        cursor.expect("goto")?;
        let then = self.target(cursor)?;
        [";", "else", "goto"].into_iter().try_for_each(|token| cursor.expect(token))?;
        Ok(Line::new(Op::Cond { comparison, expect }, operands).to([then, self.target(cursor)?]))
    }

    fn goto(&mut self, cursor: &mut Cursor<'a>) -> Parsed<Line> {
        if !cursor.eat("*") {
            return Ok(Line::new(Op::Goto, []).to([self.target(cursor)?]));
        }
        let address = self.value(cursor, Some(Ty::POINTER))?;
        let targets = cursor.enclosed(["[", "]"], |it| self.target(it))?;
        Ok(Line::new(Op::ComputedGoto, [address]).to(targets))
    }

    /// `(x) <default: <bb 3>, case 1, case 4 ... 6: <bb 4>>`
    fn switch(&mut self, cursor: &mut Cursor<'a>) -> Parsed<Line> {
        cursor.expect("(")?;
        let index = self.value(cursor, None)?;
        cursor.expect(")")?;
        let (mut cases, mut targets) = (Vec::new(), Vec::new());
        let mut is_first = true;
        cursor.enclosed(["<", ">"], |cursor| {
            if std::mem::take(&mut is_first) {
                cursor.expect("default")?;
            } else if !cursor.eat("never") {
                cursor.expect("case")?;
                let low = cursor.number()?;
                let high = if cursor.eat_prefix("...") { cursor.number()? } else { low };
                cases.push(Case { low, high, successor: targets.len() as u32 });
            }
            if !cursor.is_at(",") {
                cursor.expect(":")?;
                targets.push(self.target(cursor)?);
            }
            Ok(())
        })?;
        cases.sort_by_key(|case| case.low);
        Ok(Line::new(Op::Switch(self.function.switches.push(cases)), [index]).to(targets))
    }
}

/// One of the lists that follow the template of an `asm`, if it is there.
fn section<'a, T>(
    cursor: &mut Cursor<'a>,
    item: impl FnMut(&mut Cursor<'a>) -> Parsed<T>,
) -> Parsed<Vec<T>> {
    if cursor.eat(":") { cursor.list(&[":", ")"], item) } else { Ok(Vec::new()) }
}
