//! Calls that write or read more bytes than their objects have.

use gimlet_base::Level;
use gimlet_base::symbol::Linkage;

use super::allocation::LARGEST_OBJECT;
use super::facts::{Basis, Object, Pointer, Value};
use super::{Pending, Walker};
use crate::check::hints::Promise;
use crate::prelude::*;

/// A call whose arguments have been walked.
pub(super) struct Call<'a> {
    pub expr: ExprId,
    pub callee: ExprId,
    /// Empty unless the function may be the library's.
    pub name: &'a str,
    pub callee_name: Option<Name>,
    pub arguments: &'a [ExprId],
    pub values: SmallVec<[Value; 4]>,
    pub span: Span,
}

impl Call<'_> {
    pub fn pointer(&self, index: usize) -> Option<Pointer> {
        if let Value::Pointer(pointer) = self.values.get(index)? { Some(*pointer) } else { None }
    }
}

/// How a call uses the bytes behind a pointer.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Access {
    Read,
    Write,
    /// As a string, which may not leave the member that it starts in.
    WriteText,
}

pub(super) fn bytes(count: i128) -> String {
    format!("{count} byte{}", if count == 1 { "" } else { "s" })
}

impl Walker<'_, '_, '_, '_> {
    /// The call's result `is_used`, or is dropped.
    pub(super) fn call(
        &mut self,
        expr: ExprId,
        callee: ExprId,
        arguments: List<ExprId>,
        is_used: bool,
    ) -> Value {
        let (lints, unit) = (self.lints, self.unit);
        let (arguments, name) = (&unit[arguments], lints.library_name(callee).unwrap_or(""));
        let is_outside = match unit[callee].kind {
            ExprKind::Global(symbol, _) if lints.class(callee) == Class::Function => {
                let it = &lints.symbols[symbol];
                !it.is_defined() && it.linkage != Linkage::Internal && !it.attributes.library
            }
            _ => self.value(callee) == Value::Outside,
        };
        let values = arguments.iter().map(|&argument| self.value(argument)).collect();
        let callee_name = unit.named(callee).and_then(|it| unit[it].name);
        let call =
            Call { expr, callee, name, callee_name, arguments, values, span: unit[expr].span };
        for (index, &argument) in arguments.iter().enumerate() {
            let Some(pointer) = call.pointer(index) else { continue };
            self.check_alive(pointer, argument);
            // gcc drops a call that copies no bytes before it looks at the pointers.
            let may_vanish = name.starts_with("mem") || name.starts_with("strn");
            if pointer.is_null()
                && !lints.is_literal(argument)
                && !may_vanish
                && self.is_sure(pointer.basis)
                && lints.pp.options.level > Level::O0
            {
                lints.warn_of_null_argument(callee, index, call.span);
            }
        }
        if self.is_sure(Basis::PLAIN) {
            self.check_library_call(&call, is_used);
            self.check_declared_sizes(&call);
        }
        self.release(&call);
        self.escape = None;
        if lints.never_returns(expr) {
            self.jump();
        }
        self.allocation(&call).unwrap_or(if is_outside { Value::Outside } else { Value::Unknown })
    }

    /// The argument at `index`, if it is sure to be a certain number.
    pub(super) fn number(&self, call: &Call, index: usize) -> Option<i128> {
        match *call.values.get(index)? {
            Value::Number(value, basis) if self.is_sure(basis) => Some(value),
            _ => None,
        }
    }

    /// The constant bytes from a pointer on. The object may go on with zeros.
    fn contents(&self, pointer: Pointer) -> Option<&[u8]> {
        let symbol = match pointer.object {
            Object::Literal(symbol) => symbol,
            Object::Variable(decl) => {
                self.unit.symbol(decl).filter(|_| !self.lints.is_weak(decl))?
            }
            _ => return None,
        };
        let data = Some(&self.lints.symbols[symbol])
            .filter(|it| it.read_only && self.is_sure(pointer.basis))?
            .data()?;
        data.bytes
            .get(usize::try_from(pointer.offset?).ok()?..)
            .filter(|_| data.relocations.is_empty())
    }

    /// The string that the argument at `index` is sure to be.
    pub(super) fn text(&self, call: &Call, index: usize) -> Option<&[u8]> {
        self.contents(call.pointer(index)?)?.split(|&byte| byte == 0).next()
    }

    fn check_library_call(&mut self, call: &Call, is_used: bool) {
        let (count, length) = (self.number(call, 2), self.text(call, 1).map(|it| it.len() as i128));
        match call.name {
            "memcpy" | "mempcpy" | "memmove" => {
                self.check_room(call, 0, count, Access::Write)
                    .or_else(|| self.check_room(call, 1, count, Access::Read));
                if call.name != "memmove" {
                    self.check_overlap(call, count);
                }
            }
            "memset" => drop(self.check_room(call, 0, count, Access::Write)),
            "bzero" => drop(self.check_room(call, 0, self.number(call, 1), Access::Write)),
            "memcmp" => drop(
                self.check_room(call, 0, count, Access::Read)
                    .or_else(|| self.check_room(call, 1, count, Access::Read)),
            ),
            "strlen" | "strdup" | "puts" | "strchr" => self.check_terminated(call, 0),
            "strcpy" | "stpcpy" | "strcat" => {
                self.check_room(call, 0, length.map(|it| it + 1), Access::Write);
                self.check_terminated(call, 1);
            }
            "strncpy" | "stpncpy" => {
                if self.check_room(call, 0, count, Access::WriteText).is_none() {
                    self.check_truncation(call, count, length);
                }
            }
            "strncat" => {
                let room = call
                    .pointer(0)
                    .filter(|it| self.is_sure(it.basis))
                    .and_then(Pointer::room_for_text);
                match count.zip(length) {
                    Some((count, length)) if count < length => {
                        self.check_truncation(call, Some(count), Some(length))
                    }
                    None if let Some(room) = room.filter(|&it| count == Some(it.into())) => {
                        lint!(
                            self.lints,
                            StringopOverflow,
                            call.span,
                            "'strncat' specified bound {room} equals destination size"
                        )
                    }
                    _ => {}
                }
            }
            _ => drop(self.check_formatted(call, is_used)),
        }
    }

    /// Reports an access to `count` bytes that the argument at `index` has no room for. Gives whether it did.
    fn check_room(
        &self,
        call: &Call,
        index: usize,
        count: Option<i128>,
        access: Access,
    ) -> Option<()> {
        let (lints, count, name) = (self.lints, count?, self.callee_name(call));
        let (warning, verb, place) = match access {
            Access::Read => (Warning::StringopOverread, "reading", "from"),
            _ => (Warning::StringopOverflow, "writing", "into"),
        };
        if count > LARGEST_OBJECT.into() {
            lints.warn(
                warning,
                call.span,
                format!(
                    "'{name}' specified bound {count} exceeds maximum object size {LARGEST_OBJECT}"
                ),
            );
            return Some(());
        }
        let pointer = call.pointer(index).filter(|it| self.is_sure(it.basis))?;
        let is_strict = access == Access::WriteText && lints.level(warning, call.span) > 1;
        let room = if is_strict { pointer.room_for_text() } else { pointer.room() }
            .filter(|&it| count > it.into())?;
        let end = if access == Access::Read { "" } else { " overflows the destination" };
        lints.warn(
            warning,
            call.span,
            format!("'{name}' {verb} {} {place} a region of size {room}{end}", bytes(count)),
        );
        if let Object::Variable(decl) = pointer.object {
            lints.annotate(
                self.unit[decl].span,
                format!("'{}' declared here", lints.decl_name(decl)),
            );
        }
        Some(())
    }

    fn callee_name<'c>(&'c self, call: &'c Call) -> &'c str {
        call.callee_name.map_or(call.name, |name| self.lints.name(name))
    }

    /// What the attribute `access` and the brackets of parameters say of any function.
    fn check_declared_sizes(&self, call: &Call) {
        let (lints, types) = (self.lints, &self.unit.types);
        let Some(signature) = types.signature(self.unit[call.callee].ty) else { return };
        if call.name.starts_with("mem") || call.name.starts_with("st") && call.name != "strftime" {
            return;
        }
        for (index, &parameter) in types[signature.parameters].iter().enumerate() {
            let Some(element) = types
                .pointee(parameter)
                .filter(|_| call.pointer(index).is_some_and(|it| it.size.is_some()))
            else {
                continue;
            };
            let counted = signature.attributes.element_counts.get(index).copied().flatten();
            let count = match (
                counted,
                self.unit.named(call.callee).and_then(|it| lints.bound_of(it, index)),
            ) {
                (Some(counter), _) => self.number(call, counter.into()),
                (None, Some(bound)) if let Length::Fixed(length) = bound.length => {
                    Some(length.into())
                }
                _ => None,
            };
            let size =
                count.zip(types.fixed_size(element)).map(|it| it.0.saturating_mul(it.1.into()));
            self.check_room(
                call,
                index,
                size,
                if element.is_const() { Access::Read } else { Access::Write },
            );
        }
    }

    fn check_terminated(&self, call: &Call, index: usize) {
        let pointer = call.pointer(index);
        let (contents, room) =
            (pointer.and_then(|it| self.contents(it)), pointer.and_then(Pointer::room));
        if contents.is_some_and(|it| !it.contains(&0) && room == Some(it.len() as i64)) {
            lint!(
                self.lints,
                StringopOverread,
                call.span,
                "'{}' argument missing terminating nul",
                call.name
            );
        }
    }

    fn check_overlap(&self, call: &Call, count: Option<i128>) -> Option<()> {
        let (to, from) = (call.pointer(0)?, call.pointer(1)?);
        let (a, b, count) = (to.offset?, from.offset?, count?);
        let overlap = count - i128::from(a.abs_diff(b));
        // One pointer for both is reported for any function.
        if to.object == from.object
            && to.object != Object::Null
            && overlap > 0
            && a != b
            && self.is_sure(to.basis.and(from.basis))
        {
            lint!(
                self.lints,
                Restrict,
                call.span,
                "'{}' accessing {} at offsets {a} and {b} overlaps {}",
                call.name,
                bytes(count),
                bytes(overlap)
            );
        }
        None
    }

    /// `strncpy` or `strncat` copies at most `count` bytes of a string of this `length`.
    fn check_truncation(&mut self, call: &Call, count: Option<i128>, length: Option<i128>) {
        let (lints, unit, &[to, from, bound]) = (self.lints, self.unit, call.arguments) else {
            return;
        };
        let is_own_length = match unit[unit.without_conversions(bound)].kind {
            ExprKind::Call(callee, list) if let [string] = unit[list] => {
                lints.library_name(callee) == Some("strlen") && lints.is_same(string, from)
            }
            _ => false,
        };
        let is_public = lints
            .body
            .function
            .is_some_and(|id| lints.symbols[unit[id].symbol].linkage != Linkage::Internal);
        let array = match unit[unit.without_conversions(to)].kind {
            ExprKind::Decay(array) => array,
            _ => unit.without_conversions(to),
        };
        // gcc finds no bound of its own for a member of a union, and knows that of a source which is an array.
        let is_in_union = matches!(unit[array].kind, ExprKind::Member(whole, _) if unit.types.record(unit[whole].ty).is_some_and(|it| it.is_union));
        let may_be_long = is_public
            && !is_in_union
            && unit.named(unit.without_conversions(from)).is_some()
            && call
                .pointer(1)
                .is_some_and(|it| matches!(it.object, Object::Argument(_)) && it.offset == Some(0));
        let room =
            call.pointer(0).filter(|it| self.is_sure(it.basis)).and_then(Pointer::room_for_text);
        let fault = match (count, length) {
            _ if is_own_length => "output truncated before terminating nul copying as many bytes from a string as its length".into(),
            (Some(count @ 1..), Some(length)) if count <= length => format!("output truncated copying {} from a string of length {length}", bytes(count)),
            (Some(count), None) if may_be_long && room.map(i128::from) == Some(count) => format!("specified bound {count} equals destination size"),
            _ => return,
        };
        if lints.is_due(Warning::StringopTruncation, Level::O2)
            && !lints.is_promised(array, Promise::NonString)
        {
            let message = format!("'{}' {fault}", call.name);
            self.unterminated.push(Pending {
                warning: Warning::StringopTruncation,
                span: call.span,
                message,
            });
        }
    }

    /// `result` is compared with zero.
    pub(super) fn check_string_equality(&self, result: ExprId) -> Option<()> {
        let (lints, unit) = (self.lints, self.unit);
        let ExprKind::Call(callee, list) = unit[result].kind else { return None };
        let (Some("strcmp"), &[a, b]) = (lints.library_name(callee), &unit[list]) else {
            return None;
        };
        let (length, other) = [(a, b), (b, a)]
            .into_iter()
            .find_map(|it| Some((lints.literal_text(it.0)?.len(), it.1)))?;
        let ExprKind::Decay(array) = unit[unit.without_conversions(other)].kind else {
            return None;
        };
        let size = match unit[array].kind {
            ExprKind::Member(..) if !self.is_open_ended(array) => {
                unit.types.fixed_size(unit[array].ty)?
            }
            _ => self.size_of(unit.named(array).filter(|_| !unit[array].ty.is_const())?)?,
        };
        if (1..=length as u64).contains(&size)
            && self.is_sure(Basis::PLAIN)
            && lints.is_due(Warning::StringCompare, Level::O2)
        {
            lint!(
                lints,
                StringCompare,
                unit[result].span,
                "'strcmp' of a string of length {length} and an array of size {size} evaluates to nonzero"
            );
        }
        None
    }
}
