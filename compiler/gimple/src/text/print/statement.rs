//! Prints one statement.

use super::{Printer, bracketed, joined, passed};
use crate::text::Spelled;
use crate::text::attributes::Attributed;
use crate::text::spelling::{KEYWORDS, internal_name, parameter, quoted, volatility};
use crate::{
    Access, AliasClass, AsmId, AsmOperand, BindId, Call, CallId, Comparison, DebugOp, Form, Op,
    StatementId, SwitchId, Ty, UnaryOp, Value, ValueId,
};

impl Printer<'_> {
    /// A condition takes several lines.
    pub fn statement(&self, id: StatementId) -> String {
        let function = self.function;
        let (mut op, operands) = (function[id].op, function.operands(id));
        let value = |index: usize| self.value(operands[index]);
        let values = || joined((0..operands.len()).map(value));
        let mark = match volatility(&mut op) {
            Some(true) => "{v}",
            _ if function[id].no_signed_wrap => "{nsw}",
            _ => "",
        };
        let ty = function.result(id).map_or(Ty::I32, |result| function.ty(result));
        let text = match op {
            Op::Copy => value(0),
            // Without its type, `-5` would be a constant.
            Op::Unary(UnaryOp::Neg) => unary(UnaryOp::Neg, ty, self.always_typed(operands[0])),
            Op::Unary(op) => unary(op, ty, self.typed(operands[0])),
            Op::Binary(op) if op.is_shift() => {
                format!("{} {} {}", value(0), op.spelling(), self.typed(operands[1]))
            }
            Op::Binary(op) => format!("{} {} {}", value(0), op.spelling(), value(1)),
            Op::Compare(comparison) => self.comparison(comparison, operands),
            Op::Select(comparison) => {
                format!("{} ? {} : {}", self.comparison(comparison, operands), value(2), value(3))
            }
            Op::ExtractLane(lane) => format!("{}[{lane}]", self.typed(operands[0])),
            Op::BuildVector => format!("{{{}}}", values()),
            Op::ThreadAddress(symbol) => format!(".THREAD_ADDRESS (&{})", self.symbol(symbol)),
            Op::Phi => return self.phi(id),
            Op::Load(access) => self.memory(ty, operands[0], access),
            Op::Store(access) => {
                let place = self.memory(function.ty(operands[1]), operands[0], access);
                format!("{place} ={mark} {}", value(1))
            }
            Op::InsertLane(_)
            | Op::Shuffle
            | Op::Machine(_)
            | Op::Overflow { .. }
            | Op::MemCopy { .. }
            | Op::MemSet { .. }
            | Op::Intrinsic(_) => {
                let name = internal_name(op);
                let parameter = parameter(&mut op).map(|it| format!(" <{}>", it.text()));
                let arguments = joined(operands.iter().map(|&it| self.typed(it)));
                format!(".{name}{mark}{} ({arguments})", parameter.unwrap_or_default())
            }
            Op::Call(call) => self.call(id, call),
            Op::Asm(asm) => self.asm(id, asm),
            Op::Cond { comparison, expect } => return self.cond(id, comparison, expect),
            Op::Switch(switch) => return self.switch(id, switch),
            Op::ComputedGoto => format!("goto *{} [{}]", value(0), joined(self.targets(id))),
            Op::Return if operands.is_empty() => "return".into(),
            Op::Return => format!("return {}", values()),
            Op::Unreachable => "__builtin_unreachable ()".into(),
            Op::Goto => format!("goto {}", value(0)),
            Op::Label(None) => return format!("{}:", value(0)),
            Op::Label(Some(symbol)) => {
                return format!("{}: [label {}]", value(0), self.symbol(symbol));
            }
            Op::DebugBind(bind) => return self.bind(id, bind),
            Op::DebugMarker => return "# DEBUG BEGIN_STMT".into(),
        };
        match joined(function.results(id).map(|it| self.value(it))) {
            results if results.is_empty() => format!("{text};"),
            results => format!("{results} ={mark} {text};"),
        }
    }

    fn comparison(&self, comparison: Comparison, operands: &[ValueId]) -> String {
        let (a, b) = (operands[0], operands[1]);
        let first = if self.function.is_name(b) { self.value(a) } else { self.typed(a) };
        format!("{first} {} {}", comparison.spelling(), self.value(b))
    }

    fn memory(&self, ty: Ty, base: ValueId, access: Access) -> String {
        let offset =
            if access.offset == 0 { String::new() } else { format!(" + {}B", access.offset) };
        let class = (access.class != AliasClass::Any).then(|| access.class.spelling().into());
        let field = access.field.map(|it| format!("field {it}"));
        let align = (access.align != 0).then(|| format!("align {}", access.align));
        let alias = joined([class, field, align].into_iter().flatten());
        let alias = if alias.is_empty() { alias } else { format!(" {{{alias}}}") };
        format!("MEM <{}> [{}{offset}]{alias}", ty.spelling(), self.value(base))
    }

    fn phi(&self, phi: StatementId) -> String {
        let function = self.function;
        let arguments = function.incoming(function.block_of(phi)).iter().map(|&edge| {
            format!("{}({})", self.value(function.phi_argument(phi, edge)), self.source(edge))
        });
        let result = joined(function.results(phi).map(|it| self.value(it)));
        format!("# {result} = PHI <{}>", joined(arguments))
    }

    fn call(&self, statement: StatementId, call: CallId) -> String {
        let (call, operands) = (&self.function.calls[call], self.function.operands(statement));
        let callee = match self.function.callee(statement).map(|it| (it, &self.symbols[it].name)) {
            Some((_, name)) if name.starts_with('.') || KEYWORDS.contains(&&**name) => quoted(name),
            Some((symbol, _)) => self.symbol(symbol),
            None => format!("*{}", self.value(operands[0])),
        };
        let arguments = operands[1..].iter().zip(&call.passing);
        let arguments = joined(arguments.map(|(&it, &passing)| passed(self.typed(it), passing)));
        format!("{callee} ({arguments}){}", bracketed(call.clone().unusual(Call::default())))
    }

    fn asm(&self, statement: StatementId, asm: AsmId) -> String {
        let asm = &self.function.asms[asm];
        let mut values = self.function.operands(statement).iter();
        let mut operand = |operand: &AsmOperand, is_input: bool| {
            let mut text = quoted(&operand.constraint);
            if let Some(register) = &operand.register {
                text += &format!(" register {}", quoted(register));
            }
            if let Some(pointee) = operand.pointee {
                text += &format!(" <{}>", pointee.spelling());
            }
            match (is_input || operand.in_memory).then(|| values.next()).flatten() {
                Some(&address) if operand.in_memory => format!("{text} [{}]", self.value(address)),
                Some(&value) => format!("{text} ({})", self.typed(value)),
                None => text,
            }
        };
        let mut parts = vec![quoted(&asm.template)];
        if !asm.is_basic {
            parts.push(joined(asm.outputs.iter().map(|it| operand(it, false))));
            parts.push(joined(asm.inputs.iter().map(|it| operand(it, true))));
            parts.push(joined(asm.clobbers.iter().map(quoted)));
            parts.extend((asm.labels > 0).then(|| joined(self.targets(statement))));
        }
        let volatile = if asm.volatile { " __volatile__" } else { "" };
        format!("__asm__{volatile} ({})", parts.join(" : "))
    }

    /// Where a jump may lead: labels in the sequence, blocks in a CFG.
    fn targets(&self, jump: StatementId) -> Vec<String> {
        let function = self.function;
        let edges = function.outgoing(function.block_of(jump)).iter();
        let operands = function.operands(jump).iter();
        let labels = operands.filter(|&&it| matches!(function.value(it), Value::Label(_)));
        let blocks = edges.map(|&edge| format!("<bb {}>", function[edge].to()));
        labels.map(|&label| self.value(label)).chain(blocks).collect()
    }

    fn cond(&self, id: StatementId, comparison: Comparison, expect: Option<bool>) -> String {
        let condition = self.comparison(comparison, self.function.operands(id));
        let hint = expect.map_or("", |likely| if likely { " [likely]" } else { " [unlikely]" });
        let mut targets = self.targets(id).into_iter();
        let (then, otherwise) =
            (targets.next().unwrap_or_default(), targets.next().unwrap_or_default());
        match self.function.form {
            Form::Sequence => format!("if ({condition}){hint} goto {then}; else goto {otherwise};"),
            _ => format!("if ({condition}){hint}\n  goto {then};\nelse\n  goto {otherwise};"),
        }
    }

    /// One entry for each successor, with all the cases that lead to it.
    fn switch(&self, statement: StatementId, switch: SwitchId) -> String {
        let targets = self.targets(statement);
        let mut cases = vec![Vec::new(); targets.len()];
        cases[0].push("default".into());
        for case in &self.function.switches[switch] {
            cases[case.successor as usize].push(match case.low == case.high {
                true => format!("case {}", case.low),
                false => format!("case {} ... {}", case.low, case.high),
            });
        }
        let entries =
            cases.into_iter().zip(targets).map(|(cases, target)| match cases.is_empty() {
                true => format!("never: {target}"),
                false => format!("{}: {target}", joined(cases)),
            });
        let index = self.typed(self.function.operand(statement, 0));
        format!("switch ({index}) <{}>", joined(entries))
    }

    fn bind(&self, statement: StatementId, bind: BindId) -> String {
        let bind = &self.function.binds[bind];
        let mut stack: Vec<String> = Vec::new();
        for &step in &bind.expression {
            let mut pop = || stack.pop().unwrap_or_default();
            let mut infix = |operator: &str| {
                let (b, a) = (pop(), pop());
                format!("({a} {operator} {b})")
            };
            let text = match step {
                DebugOp::Operand(index) => {
                    self.value(self.function.operand(statement, index.into()))
                }
                DebugOp::Binary(op, _) => infix(op.spelling()),
                DebugOp::Compare(comparison, _) => infix(comparison.spelling()),
                DebugOp::Unary { op, to, .. } => unary(op, to, pop()),
            };
            stack.push(text);
        }
        let piece = bind.piece.map(|it| format!("${}_{}", it.offset, it.size)).unwrap_or_default();
        let value = stack.pop().unwrap_or_else(|| "NULL".into());
        format!("# DEBUG {}{piece} => {value}", self.variable(bind.variable))
    }
}

fn unary(op: UnaryOp, to: Ty, operand: String) -> String {
    match op {
        UnaryOp::Neg | UnaryOp::Not => format!("{}{operand}", op.spelling()),
        _ if op.is_conversion() => format!("({}, {}) {operand}", to.spelling(), op.spelling()),
        _ => format!("{} <{operand}>", op.spelling()),
    }
}
