//! Calls of the C library whose result or effect is known: `strlen ("abc")` is 3, `strcpy` of a
//! literal is a copy of so many bytes, and `memcmp (a, b, 4) == 0` compares two integers.

use gimlet_base::options::Sanitizers;
use gimlet_gimple::{Access, BinaryOp, Builder, Comparison, Op, StatementId, Ty, ValueId, Values};
use smallvec::SmallVec;

use super::Walk;
use crate::analysis::facts::Test;

const COPY: Op = Op::MemCopy { may_overlap: false, volatile: false };

impl<'a> Walk<'_, 'a> {
    /// The function that a statement calls, if it is the library's.
    pub(super) fn library_name(&self, call: StatementId) -> Option<&'a str> {
        let symbol = &self.s.unit.symbols[self.s.function.callee(call)?];
        symbol.attributes.library.then_some(&symbol.name)
    }

    /// Whether the call has become something other than a call.
    pub(super) fn library_call(&mut self, call: StatementId) -> bool {
        let Some(name) = self.library_name(call) else { return false };
        if self.plain_print(call, name).is_some() {
            return self.s.function.is_removed(call);
        }
        let function = &*self.s.function;
        let arguments = SmallVec::<[_; 4]>::from_slice(&function.operands(call)[1..]);
        let types: SmallVec<[Ty; 4]> = arguments.iter().map(|&it| function.ty(it)).collect();
        let (bound, result) =
            (function.statement_bound(), function.result(call).map(|it| function.ty(it)));
        // A call without a prototype may pass and expect anything.
        let folded = match (&types[..], result) {
            _ if function.results(call).len() > 1 => None,
            ([Ty::I64, Ty::I64] | [Ty::I64, Ty::I64, Ty::I64], Some(Ty::I32)) => {
                self.comparison(call, name, &arguments)
            }
            ([Ty::I64] | [Ty::I64, Ty::I32] | [Ty::I64, Ty::I32, Ty::I64], Some(Ty::I64)) => {
                self.search(name, &arguments)
            }
            _ => None,
        };
        if let Some(value) = folded {
            self.s.rewrite(call, Op::Copy, &[value]);
        } else if !matches!(result, None | Some(Ty::I64))
            || self.block_operation(call, name, &arguments, &types).is_none()
        {
            return false;
        }
        self.revisit(bound, call);
        true
    }

    fn size(&self, value: ValueId) -> Option<usize> {
        self.s.function.as_int(value).map(|it| it as u64 as usize)
    }

    fn search(&mut self, name: &str, arguments: &[ValueId]) -> Option<ValueId> {
        let (function, unit, start) = (&*self.s.function, self.s.unit, arguments[0]);
        let byte = |value| function.as_int(value).map(|it| it as u8);
        let found = match (name, arguments) {
            ("strlen", [_]) => {
                let length = unit.constant_string(function, start)?.len() - 1;
                return Some(self.s.function.int(Ty::I64, length as i128));
            }
            ("strchr" | "index", &[_, wanted]) => {
                let wanted = byte(wanted)?;
                unit.constant_string(function, start)?.iter().position(|&it| it == wanted)
            }
            ("strrchr" | "rindex", &[_, wanted]) => {
                let wanted = byte(wanted)?;
                unit.constant_string(function, start)?.iter().rposition(|&it| it == wanted)
            }
            ("memchr", &[_, wanted, size]) => {
                let (wanted, size) = (byte(wanted)?, self.size(size)?);
                self.leading_bytes(start, size)?.iter().position(|&it| it == wanted)
            }
            _ => return None,
        };
        match found {
            Some(position) => self.s.function.offset_constant(start, position as i64),
            None => Some(self.s.function.zero(Ty::POINTER)),
        }
    }

    fn leading_bytes(&self, address: ValueId, size: usize) -> Option<Vec<u8>> {
        const LONGEST: usize = 4096;
        let bytes =
            self.s.unit.constant_bytes(self.s.function, address).filter(|_| size <= LONGEST)?;
        Some(bytes.take(size).collect::<Vec<_>>()).filter(|it| it.len() == size)
    }

    fn comparison(
        &mut self,
        call: StatementId,
        name: &str,
        arguments: &[ValueId],
    ) -> Option<ValueId> {
        let (is_string, size) = match (name, arguments) {
            ("strcmp", [_, _]) => (true, usize::MAX),
            ("strncmp", &[_, _, size]) => (true, self.size(size)?),
            ("memcmp" | "bcmp", &[_, _, size]) => (false, self.size(size)?),
            _ => return None,
        };
        let (a, b) = (arguments[0], arguments[1]);
        let known = [a, b].map(|address| match is_string {
            true => Some(
                self.s
                    .unit
                    .constant_string(self.s.function, address)?
                    .into_iter()
                    .take(size)
                    .collect(),
            ),
            false => self.leading_bytes(address, size),
        });
        let is_one_byte = size == 1 || known.iter().flatten().any(|it: &Vec<u8>| it.len() == 1);
        let wants_equality_only = !is_string && self.is_only_tested_for_zero(call);
        let mut builder = Builder::before(self.s.function, call);
        Some(match known {
            _ if size == 0 || a == b => builder.int(Ty::I32, 0),
            [Some(a), Some(b)] => builder.int(Ty::I32, a.cmp(&b) as i128),
            _ if is_one_byte => {
                let [a, b] = [a, b].map(|address| {
                    let byte = builder.load(Ty::I8, address, Access::default());
                    builder.resize(byte, Ty::I32, false)
                });
                builder.binary(BinaryOp::Sub, a, b)
            }
            _ if wants_equality_only && size <= 16 => differ(&mut builder, [a, b], size as u64),
            _ => return None,
        })
    }

    fn is_only_tested_for_zero(&self, call: StatementId) -> bool {
        let function = &*self.s.function;
        let is_zero_test = |it: Test| {
            matches!(it.comparison, Comparison::Eq | Comparison::Ne)
                && function.as_int(it.b) == Some(0)
        };
        let mut uses = function.results(call).flat_map(|it| function.uses(it));
        uses.all(|it| it.index == 0 && Test::of(function, it.statement).is_some_and(is_zero_test))
    }

    /// Turns a call into a `MemCopy` or a `MemSet`.
    fn block_operation(
        &mut self,
        call: StatementId,
        name: &str,
        arguments: &[ValueId],
        types: &[Ty],
    ) -> Option<()> {
        use Ty::{I8, I32, I64};
        self.memory.before(call).filter(|_| self.s.function.results(call).len() <= 1)?;
        // The sanitizer's versions also report blocks that overlap, and know where a string ends.
        if self.s.unit.options.sanitize.has(Sanitizers::ADDRESS) {
            return None;
        }
        // A fortified function takes the room at the destination last, or -1 if that is not known.
        let (name, arguments, room) =
            match (name.strip_prefix("__").and_then(|it| it.strip_suffix("_chk")), arguments) {
                (Some(name), [arguments @ .., room]) => (name, arguments, self.size(*room)?),
                _ => (name, arguments, usize::MAX),
            };
        let (op, to, source, size) = match (name, arguments, &types[..arguments.len()]) {
            ("memcpy" | "mempcpy", &[to, from, size], [I64, I64, I64]) => (COPY, to, from, size),
            ("memmove", &[to, from, size], [I64, I64, I64]) => {
                (Op::MemCopy { may_overlap: true, volatile: false }, to, from, size)
            }
            ("memset", &[to, byte, size], [I64, I32, I64]) => {
                (Op::MemSet { volatile: false }, to, byte, size)
            }
            ("strcpy" | "stpcpy", &[to, from], [I64, I64]) => {
                let size = self.s.unit.constant_string(self.s.function, from)?.len();
                (COPY, to, from, self.s.function.int(I64, size as i128))
            }
            _ => return None,
        };
        let largest = self.s.facts.range(self.s.function, size).high;
        if largest > room as u64 {
            return None;
        }
        let mut builder = Builder::before(self.s.function, call);
        let source = if name == "memset" { builder.resize(source, I8, false) } else { source };
        let returned = match name {
            "mempcpy" => builder.binary(BinaryOp::PointerPlus, to, size),
            "stpcpy" => builder.offset(to, largest as i64 - 1),
            _ => to,
        };
        let function = &mut *self.s.function;
        if let Some(result) = function.result(call) {
            function.replace_uses(result, returned);
        }
        function.set_results(call, Values::NONE);
        function.rewrite(call, op, &[to, source, size]);
        Some(())
    }
}

/// Whether two areas of 2 to 16 bytes differ: one pair of loads, or two that may overlap.
fn differ(builder: &mut Builder, areas: [ValueId; 2], size: u64) -> ValueId {
    let ty = Ty::int_of_size(1 << size.min(8).ilog2()).expect("a power of two up to eight");
    let difference = |builder: &mut Builder, offset: u64| {
        let [a, b] = areas.map(|area| builder.load(ty, area, Access::at(offset as i32)));
        builder.binary(BinaryOp::Xor, a, b)
    };
    let mut bits = difference(builder, 0);
    if size > ty.size() {
        let rest = difference(builder, size - ty.size());
        bits = builder.binary(BinaryOp::Or, bits, rest);
    }
    let zero = builder.int(ty, 0);
    builder.compare(Comparison::Ne, bits, zero, Ty::I32)
}
