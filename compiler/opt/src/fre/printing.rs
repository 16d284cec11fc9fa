//! Calls of `printf` and its kin that need no formatting: `printf ("hi\n")` is `puts ("hi")`, and
//! `fprintf (f, "%c", c)` is `fputc (c, f)`.

use gimlet_base::Runtime;
use gimlet_base::symbol::NewData;
use gimlet_gimple::{Call, Op, Passing, StatementId, Ty, ValueId, Values};
use smallvec::SmallVec;

use super::Walk;
use crate::simplify::Stage;

/// What a call prints.
#[derive(Clone, Copy)]
enum Printed {
    String(ValueId),
    /// A string, and then a newline.
    Line(ValueId),
    Character(ValueId),
}

impl Walk<'_, '_> {
    /// Only if nothing reads the count that the call returns.
    pub(super) fn plain_print(&mut self, call: StatementId, name: &str) -> Option<()> {
        let (stream, printed) = self.printed_by(call, name)?;
        let (function, unit) = (&mut *self.s.function, self.s.unit);
        let text = match printed {
            Printed::String(string) => unit.constant_string(function, string),
            _ => None,
        };
        let printed = match (text.as_deref(), stream) {
            (Some([0]), _) => {
                function.results(call).for_each(|it| function.salvage_binds(it));
                function.remove(call);
                return Some(());
            }
            (Some(&[byte, 0]), _) => Printed::Character(function.int(Ty::I32, byte.into())),
            (Some([line @ .., b'\n', 0]), None) => {
                let bytes = [line, &[0]].concat();
                let data = NewData { purpose: "line", bytes, align: 1, read_only: true };
                Printed::Line(
                    function.symbol_address(unit.symbols.create(function.symbol, data), 0),
                )
            }
            _ => printed,
        };
        let (callee, argument) = match (printed, stream) {
            (Printed::Line(it), None) => (Runtime::puts, it),
            (Printed::Character(it), None) => (Runtime::putchar, it),
            (Printed::String(it), Some(_)) => (Runtime::fputs, it),
            (Printed::Character(it), Some(_)) => (Runtime::fputc, it),
            _ => return None,
        };
        let callee =
            Some(unit.symbols.runtime(callee)).filter(|&it| !unit.symbols[it].is_defined())?;
        let operands: SmallVec<[_; 3]> =
            [function.symbol_address(callee, 0), argument].into_iter().chain(stream).collect();
        let passing = operands[1..].iter().map(|_| Passing::Scalar).collect();
        function.results(call).for_each(|it| function.salvage_binds(it));
        function.set_results(call, Values::NONE);
        let op = Op::Call(function.calls.push(Call { passing, ..Call::default() }));
        function.rewrite(call, op, &operands);
        Some(())
    }

    /// The stream, unless it is the standard output, and what goes to it.
    fn printed_by(&self, call: StatementId, name: &str) -> Option<(Option<ValueId>, Printed)> {
        let (function, unit) = (&*self.s.function, self.s.unit);
        let (stream, format, arguments) = match (name, &function.operands(call)[1..]) {
            ("printf" | "vprintf", &[format, ref rest @ ..])
            | ("__printf_chk" | "__vprintf_chk", &[_, format, ref rest @ ..]) => {
                (None, format, rest)
            }
            ("fprintf" | "vfprintf", &[stream, format, ref rest @ ..])
            | ("__fprintf_chk" | "__vfprintf_chk", &[stream, _, format, ref rest @ ..]) => {
                (Some(stream), format, rest)
            }
            _ => return None,
        };
        let Op::Call(id) = function[call].op else { return None };
        let is_plain = function.calls[id].passing.iter().all(|&it| it == Passing::Scalar)
            && !function.calls[id].forwards_varargs;
        let is_ignored = function.results(call).all(|it| function.use_count(it) == 0);
        // A new string belongs to this function, so that must be past being inlined.
        (is_plain && is_ignored && self.s.stage > Stage::Early).then_some(())?;
        let takes_list = name.trim_start_matches('_').starts_with('v');
        let types: Vec<_> = arguments.iter().map(|&it| function.ty(it)).collect();
        let printed = match (&unit.constant_string(function, format)?[..], &types[..]) {
            (text, _) if !text.contains(&b'%') => Printed::String(format),
            _ if takes_list => return None,
            (b"%s\0", [Ty::POINTER]) => Printed::String(arguments[0]),
            (b"%s\n\0", [Ty::POINTER]) => Printed::Line(arguments[0]),
            (b"%c\0", [Ty::I32]) => Printed::Character(arguments[0]),
            _ => return None,
        };
        Some((stream, printed))
    }
}
