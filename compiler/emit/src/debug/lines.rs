//! The line and the scope of each instruction.
//!
//! In optimised code, breakpoints and steps go only to the rows that begin a statement. The other rows say where an
//! instruction came from, for backtraces and profiles.

use gimlet_base::{Location, ScopeId, Scopes, SourceMap, index_vec};
use gimlet_x86::{Function, Item, pat};

use super::description::{Description, Ranges};
use crate::Emitter;

/// A row of the line table. It holds up to the next.
#[derive(Clone, Copy)]
pub struct Row {
    /// The position of its instruction among the function's items.
    pub item: u32,
    pub offset: u32,
    /// In [`Description::files`].
    pub file: u32,
    pub line: u32,
    pub column: u32,
    pub is_statement: bool,
    pub ends_prologue: bool,
}

/// A description with only its rows and scopes.
pub fn describe(emitter: &Emitter, function: &Function, offsets: &[u32]) -> Description {
    let has_marks = function.items.iter().any(|item| matches!(item, Item::Statement(_)));
    let targets = if has_marks { function.mentioned_labels() } else { Default::default() };
    let mut writer = Writer {
        sources: emitter.sources,
        scopes: &function.scopes,
        out: Description {
            scopes: index_vec![Ranges::new(); function.scopes.len()],
            ..Description::default()
        },
        current: Location { span: emitter.symbols[function.symbol].span, scope: ScopeId::FUNCTION },
        ends_prologue: false,
    };
    let length = offsets[function.items.len()];
    writer.out.scopes[ScopeId::FUNCTION].push(0..length.max(1));
    let mut marks = vec![writer.current];
    for (position, item) in function.items.iter().enumerate() {
        let (at, is_empty) =
            ((position as u32, offsets[position]), offsets[position] == offsets[position + 1]);
        match item {
            Item::Insn(_, origin) | Item::Asm(_, origin) if !(is_empty && has_marks) => {
                let own = Some(origin.location).filter(|it| !it.span.is_none());
                let is_call = matches!(item, Item::Insn(insn, _) if insn.pattern == pat::CALL);
                if marks.is_empty() {
                    writer.instruction(at, own.unwrap_or(writer.current), !has_marks);
                } else {
                    writer.statements(at, &marks, own.filter(|_| is_call));
                    marks.clear();
                }
            }
            Item::Statement(location) if !location.span.is_none() => marks.push(*location),
            // A breakpoint here would also stop the paths that jump here.
            Item::Label(label) if targets.contains(*label) && at.1 > 0 => marks.clear(),
            Item::PrologueEnd => writer.ends_prologue = true,
            _ => {}
        }
    }
    writer.enter(ScopeId::FUNCTION, length);
    writer.out
}

/// An item's position, and its offset.
type At = (u32, u32);

struct Writer<'a> {
    sources: &'a SourceMap,
    scopes: &'a Scopes,
    out: Description,
    /// That of the last row.
    current: Location,
    /// The next row is the first after the prologue.
    ends_prologue: bool,
}

impl Writer<'_> {
    fn instruction(&mut self, at: At, location: Location, is_statement: bool) {
        self.enter(location.scope, at.1);
        if location.span.start != self.current.span.start || self.ends_prologue {
            self.row(at, location, is_statement);
        }
    }

    /// Statements that all begin at one instruction. It counts as the last one's, whatever moved it there, so that a
    /// debugger that stops for the statement sees the statement's variables. A call must keep its own scope.
    fn statements(&mut self, at: At, marks: &[Location], call: Option<Location>) {
        let scope = call.or(marks.last().copied()).map_or(self.current.scope, |it| it.scope);
        self.enter(scope, at.1);
        for &mark in marks {
            if encloses(self.scopes, mark.scope, scope) {
                self.row(at, mark, true);
            }
        }
        if let Some(call) = call {
            self.instruction(at, call, false);
        }
    }

    fn row(&mut self, (item, offset): At, location: Location, is_statement: bool) {
        let Some(position) = self.sources.position(location.span.start) else { return };
        self.current.span = location.span;
        let files = &mut self.out.files;
        let file = files.iter().rposition(|name| name == position.file).unwrap_or_else(|| {
            files.push(position.file.into());
            files.len() - 1
        });
        let ends_prologue = std::mem::take(&mut self.ends_prologue);
        self.out.rows.push(Row {
            item,
            offset,
            file: file as u32,
            line: position.line,
            column: position.column,
            is_statement: is_statement || ends_prologue,
            ends_prologue,
        });
    }

    /// Closes and opens ranges, from the current scope up to the one that holds both, and down to `scope`.
    fn enter(&mut self, scope: ScopeId, offset: u32) {
        let (mut left, mut entered) = (std::mem::replace(&mut self.current.scope, scope), scope);
        while left != entered {
            // A scope is numbered after those around it.
            let is_left = left > entered;
            let inner = if is_left { &mut left } else { &mut entered };
            let ranges = &mut self.out.scopes[*inner];
            *inner = self.scopes[*inner].parent.unwrap_or(ScopeId::FUNCTION);
            match ranges.last_mut() {
                Some(last) if is_left && last.start == offset => _ = ranges.pop(),
                Some(last) if is_left => last.end = offset,
                Some(last) if last.end == offset => {}
                _ => ranges.push(offset..offset),
            }
        }
    }
}

fn encloses(scopes: &Scopes, outer: ScopeId, inner: ScopeId) -> bool {
    std::iter::successors(Some(inner), |&it| scopes[it].parent).find(|&it| it <= outer)
        == Some(outer)
}
