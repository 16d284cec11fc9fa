//! Formatted output that cannot fit its buffer, whatever the values that are not known.

use super::Walker;
use super::facts::Pointer;
use super::library::{Call, bytes};
use crate::prelude::*;
use crate::warn::format::directives::{Count, Directive, directives};

impl Walker<'_, '_, '_, '_> {
    /// Checks the least that a function like `sprintf` will write.
    pub(super) fn check_formatted(&self, call: &Call, is_used: bool) -> Option<()> {
        let (lints, name) = (self.lints, call.name);
        let place = match name {
            "printf" => 0,
            "sprintf" | "fprintf" => 1,
            "snprintf" => 2,
            _ => return None,
        };
        let format = self.text(call, place).filter(|_| {
            lints.wants(Warning::FormatOverflow) || lints.wants(Warning::FormatTruncation)
        })?;
        let (mut needed, mut next) = (format.len() as i128 + 1, place + 1);
        for directive in directives(format, false).ok()?? {
            next += directive.needs().count();
            if directive.position.is_some() {
                return None;
            } else if directive.conversion == b's'
                && call.pointer(next - 1).is_some_and(|it| it.is_null() && self.is_sure(it.basis))
            {
                lint!(lints, FormatOverflow, call.span, "'{directive}' directive argument is null");
            }
            needed += self.least_output(call, &directive, next - 1) - directive.text.len() as i128;
        }
        let room = call
            .pointer(0)
            .filter(|it| self.is_sure(it.basis))
            .and_then(Pointer::room_for_text)
            .map(i128::from);
        match name {
            "sprintf" if needed > room? => {
                lint!(
                    lints,
                    FormatOverflow,
                    call.span,
                    "'sprintf' writes at least {} into a region of size {}",
                    bytes(needed),
                    room?
                )
            }
            "snprintf" if !is_used || lints.level(Warning::FormatTruncation, call.span) > 1 => {
                let size = self.number(call, 1).filter(|size| (1..needed).contains(size))?;
                lint!(
                    lints,
                    FormatTruncation,
                    call.span,
                    "'snprintf' output truncated writing at least {} into a region of size {size}",
                    bytes(needed)
                );
            }
            _ => {}
        }
        None
    }

    /// The fewest characters that a directive writes, whose value is the argument at `index`.
    fn least_output(&self, call: &Call, directive: &Directive, index: usize) -> i128 {
        let (least, most) = match directive.precision {
            Count::None => (1, i128::MAX),
            Count::Fixed(precision) => (precision.into(), precision.into()),
            Count::Argument(_) => (0, 0),
        };
        let digits = |radix: u128| {
            let value = self
                .number(call, index)
                .filter(|&it| it != 0 && !directive.length.starts_with(b"h"));
            let has_sign = b"di".contains(&directive.conversion) && value.is_some_and(|it| it < 0);
            // A value of the other signedness prints otherwise, and with at least one digit.
            let magnitude = value.filter(|&it| {
                has_sign
                    || (0..=i32::MAX.into()).contains(&it)
                    || !directive.length.is_empty() && it > 0 && it <= i64::MAX.into()
            });
            magnitude.map_or(0, |it| i128::from(it.unsigned_abs().ilog(radix)) + 1).max(least)
                + i128::from(has_sign)
        };
        let own = match directive.conversion {
            b's' if directive.length.is_empty() => {
                self.text(call, index).map_or(0, |it| it.len() as i128).min(most)
            }
            b'd' | b'i' | b'u' => digits(10),
            b'x' | b'X' => digits(16),
            b'o' => digits(8),
            b'%' | b'c' if directive.length.is_empty() => 1,
            b'a' | b'e' | b'f' | b'g' | b'p' => 1,
            _ => 0,
        };
        if let Count::Fixed(width) = directive.width { own.max(width.into()) } else { own }
    }
}
