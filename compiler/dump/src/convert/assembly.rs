//! The assembly, line by line.

use gimlet_base::FxHashMap;
use gimlet_emit::{Assembly, EmittedFunction, Line, LineKind};

use super::Context;
use crate::json;

impl Context<'_> {
    pub fn assembly(&self, assembly: Assembly, functions: &[EmittedFunction]) -> json::Assembly {
        let functions: FxHashMap<_, _> = functions.iter().map(|it| (it.symbol(), it)).collect();
        let convert = |line: &Line| {
            let function = line.symbol.and_then(|symbol| functions.get(&symbol).copied());
            self.line(&assembly.text[line.text.clone()], line, function)
        };
        let lines = assembly.lines.iter().map(convert).collect();
        json::Assembly { text: assembly.text, lines }
    }

    fn line(
        &self,
        text: &str,
        line: &Line,
        function: Option<&EmittedFunction>,
    ) -> json::AssemblyLine {
        let kind = match LineKind::of(text) {
            LineKind::Instruction => "instruction",
            LineKind::Label => "label",
            LineKind::Data => "data",
            LineKind::Directive => "directive",
            LineKind::Comment => "comment",
        };
        let span = match (function, line.origin) {
            (Some(function), Some(origin)) => self.location(origin.location, function.scopes()),
            (None, _) if kind != "directive" => {
                line.symbol.and_then(|variable| self.span(self.symbols[variable].span))
            }
            _ => None,
        };
        let code = function
            .filter(|_| line.origin.is_some() && !line.code.is_empty())
            .map(|function| &function.code()[line.code.start as usize..line.code.end as usize]);
        json::AssemblyLine {
            text: text.into(),
            kind: kind.into(),
            span,
            function: function.map(|function| self.name(function.symbol())),
            insn: line.origin.map(|origin| origin.insn),
            statement: line.origin.and_then(|origin| origin.statement),
            offset: code.map(|_| line.code.start),
            bytes: code.map(super::hex),
        }
    }
}
