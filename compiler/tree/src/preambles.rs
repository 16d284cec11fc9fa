//! Keeps what the `#include` lines at the top of a file declared.
//!
//! Those lines are most of the work on a small unit, and seldom change between two compilations.
//! What is kept is used only while the lines, the options and every header are the same.

use gimlet_base::{DeclId, FxHashMap, Name, SymbolId, Symbols};
use gimlet_cpp::{Finished, Opening, Preprocessor, Snapshot};

use crate::check::hints::Hints;
use crate::check::linkage::Linker;
use crate::check::remarks::Remarks;
use crate::checker::Checker;
use crate::parser::Parser;
use crate::scope::Scopes;
use crate::syntax::attribute::Written;
use crate::syntax::pragma::Pragmas;
use crate::{ExprId, FieldId, RecordId, Type, Unit};

const MOST_KEPT: usize = 8;
/// More declarations than a small unit has of its own.
const ROOM: usize = 256;
/// Headers with more text than this are not kept.
const MOST_TEXT: usize = 8 << 20;

/// The front end's state after each of a few openings.
#[derive(Default)]
pub struct Preambles {
    /// The most recently used is last.
    kept: Vec<(Snapshot, Declared)>,
    /// A copy of that one, for the next unit to use up.
    spare: Option<(Snapshot, Declared)>,
}

impl Preambles {
    /// As [`parse`](crate::parse), unless the opening is not good C on its own.
    pub fn parse(&mut self, opening: Opening) -> Option<(Option<(Unit, Symbols)>, Finished)> {
        let found = self.kept.iter().rposition(|it| opening.matches(&it.0));
        let spare = self.spare.take().filter(|_| found.is_some_and(|it| it + 1 == self.kept.len()));
        let preamble = match found {
            Some(index) => self.kept.remove(index),
            None => opening.snapshot(Declared::read)?,
        };
        let (snapshot, declared) = spare.unwrap_or_else(|| preamble.clone());
        let mut preprocessor = opening.resume(snapshot);
        let text: usize = preprocessor.sources.files.iter().skip(1).map(|it| it.text.len()).sum();
        let mut parser = Parser::new(&mut preprocessor);
        declared.restore(&mut parser);
        parser.external_declarations();
        let parsed = parser.checker.finish();
        self.kept.extend((text <= MOST_TEXT).then_some(preamble));
        self.kept.drain(..self.kept.len().saturating_sub(MOST_KEPT));
        Some((parsed, preprocessor.finish()))
    }

    /// Makes the copy that the next unit is likely to need, with room for a small one.
    pub fn prepare(&mut self) {
        if self.spare.is_some() {
            return;
        }
        self.spare = self.kept.last().cloned();
        if let Some((snapshot, Declared { unit, symbols, .. })) = &mut self.spare {
            snapshot.make_room();
            unit.decls.reserve(ROOM);
            unit.exprs.reserve(4 * ROOM);
            symbols.reserve(ROOM);
        }
    }
}

/// What the checker carries from one external declaration to the next.
#[derive(Clone)]
struct Declared {
    unit: Unit,
    symbols: Symbols,
    scopes: Scopes,
    linker: Linker,
    pragmas: Pragmas,
    members: FxHashMap<(RecordId, Name), FieldId>,
    strings: FxHashMap<u64, SymbolId>,
    const_locals: FxHashMap<DeclId, ExprId>,
    remarks: FxHashMap<DeclId, Remarks>,
    written: Written,
    hints: Hints,
    has_constexpr: bool,
    va_list_tag: Type,
}

impl Declared {
    fn read(preprocessor: &mut Preprocessor) -> Declared {
        let mut parser = Parser::new(preprocessor);
        parser.checker.predeclare();
        parser.external_declarations();
        // Every field is named, so that a new one cannot be forgotten.
        #[rustfmt::skip]
        let Checker {
            unit, symbols, scopes, linker, pragmas, members, strings, const_locals, remarks,
            written, hints, has_constexpr, va_list_tag,
            pp: _, adjacent_tokens: _,
            declarators: _, body: _, statements: _, references: _, pending_sizes: _,
            size_locals: _, unevaluated: _, extensions: _, char_type: _,
        } = parser.checker;
        Declared {
            unit,
            symbols,
            scopes,
            linker,
            pragmas,
            members,
            strings,
            const_locals,
            remarks,
            written,
            hints,
            has_constexpr,
            va_list_tag,
        }
    }

    fn restore(self, Parser { checker, cursor, .. }: &mut Parser) {
        #[rustfmt::skip]
        let Declared {
            unit, symbols, scopes, linker, pragmas, members, strings, const_locals, remarks,
            written, hints, has_constexpr, va_list_tag,
        } = self;
        (checker.unit, checker.symbols, checker.scopes) = (unit, symbols, scopes);
        (checker.linker, checker.pragmas, checker.members) = (linker, pragmas, members);
        (checker.strings, checker.const_locals, checker.remarks) = (strings, const_locals, remarks);
        (checker.written, checker.hints) = (written, hints);
        (checker.has_constexpr, checker.va_list_tag) = (has_constexpr, va_list_tag);
        if let Some(name) = cursor.token().identifier() {
            checker.scopes.meet(name);
        }
    }
}
