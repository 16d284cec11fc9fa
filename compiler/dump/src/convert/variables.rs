//! Where each variable lives along a function's code.

use std::collections::BTreeMap;

use gimlet_base::Location;
use gimlet_emit::EmittedFunction;
use gimlet_tree::Unit;
use gimlet_x86::{Code, DebugOp, Mode, Reg, Variable, VariableRange, Whereabouts};

use super::Context;
use crate::json;

impl Context<'_> {
    pub(super) fn variables(&self, tree: &Unit, function: &EmittedFunction) -> json::DebugFunction {
        let convert = |variable: &Variable| {
            let decl = &tree[variable.decl];
            let is_parameter = tree.local(variable.decl).is_some_and(|local| local.is_parameter);
            let location = Location { span: decl.span, scope: variable.scope };
            Some(json::DebugVariable {
                name: self.names[decl.name?].into(),
                kind: if is_parameter { "parameter" } else { "local" }.into(),
                span: self.location(location, function.scopes()),
                locations: self.locations(function, variable),
            })
        };
        json::DebugFunction {
            name: self.name(function.symbol()),
            variables: function.variables().iter().filter_map(convert).collect(),
        }
    }

    /// Sweeps the variable's ranges into stretches that do not overlap, its home filling the gaps.
    fn locations(
        &self,
        function: &EmittedFunction,
        variable: &Variable,
    ) -> Vec<json::VariableLocation> {
        let mut opening: BTreeMap<u32, Vec<&VariableRange>> =
            [0, function.code().len() as u32].map(|offset| (offset, Vec::new())).into();
        for range in &variable.ranges {
            opening.entry(function.label_offset(range.start)).or_default().push(range);
            opening.entry(function.label_offset(range.end)).or_default();
        }
        let mut open: Vec<&VariableRange> = Vec::new();
        let mut locations: Vec<json::VariableLocation> = Vec::new();
        for ((&start, opened), &end) in opening.iter().zip(opening.keys().skip(1)) {
            open.extend(opened);
            open.retain(|range| function.label_offset(range.end) > start);
            open.sort_by_key(|range| range.piece);
            let text = match (&open[..], &variable.home) {
                ([], None) => continue,
                ([], Some(home)) => self.whereabouts(home),
                _ => open.iter().map(|range| self.piece(range)).collect::<Vec<_>>().join(", "),
            };
            match locations.last_mut() {
                Some(last) if last.end == start && last.text == text => last.end = end,
                _ => locations.push(json::VariableLocation { start, end, text }),
            }
        }
        locations
    }

    fn piece(&self, range: &VariableRange) -> String {
        let place = self.whereabouts(&range.whereabouts);
        match range.piece {
            Some(piece) => format!("bytes {}..{} {place}", piece.offset, piece.offset + piece.size),
            None => place,
        }
    }

    fn whereabouts(&self, whereabouts: &Whereabouts) -> String {
        match whereabouts {
            Whereabouts::Register(register) => register.name(Mode::DI).into(),
            Whereabouts::Memory(address) => format!("[{}]", self.computation(address)),
            Whereabouts::Value(value) => format!("= {}", self.computation(value)),
            Whereabouts::Bytes(bytes) => format!("= bytes {}", super::hex(bytes)),
        }
    }

    /// A stack machine's steps as a formula: `plus(rdi+4, rsi)`.
    fn computation(&self, steps: &[DebugOp]) -> String {
        let offset_from = |base: &str, offset: i64| match offset {
            0 => base.into(),
            _ => format!("{base}{offset:+}"),
        };
        let name = |register: Reg| register.name(Mode::DI);
        let mut stack: Vec<String> = Vec::new();
        for &step in steps {
            let mut pop = || stack.pop().unwrap_or_default();
            let text = match step {
                DebugOp::Int(value) => value.to_string(),
                DebugOp::Reg(register, offset) => offset_from(name(register), offset),
                DebugOp::Frame(offset) => offset_from("CFA", offset),
                DebugOp::Address(symbol) => format!("&{}", self.name(symbol)),
                DebugOp::EntryValue(register) => format!("{}@entry", name(register)),
                DebugOp::Load(_) => format!("[{}]", pop()),
                DebugOp::Extend { bits, signed } => {
                    format!("({}{bits}) {}", if signed { 'i' } else { 'u' }, pop())
                }
                DebugOp::Apply(code @ (Code::Neg | Code::Abs | Code::Not)) => {
                    format!("{}({})", code.name(), pop())
                }
                DebugOp::Apply(code) => {
                    let (second, first) = (pop(), pop());
                    format!("{}({first}, {second})", code.name())
                }
            };
            stack.push(text);
        }
        stack.pop().unwrap_or_default()
    }
}
