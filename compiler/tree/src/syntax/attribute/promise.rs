//! The attributes that change no code, and only ask for a warning.

use super::Attributes;
use crate::check::hints::Promise;
use crate::prelude::*;

#[derive(Clone, Copy)]
pub(super) enum Check {
    NonNull,
    Sentinel,
    /// `malloc` with arguments.
    Deallocator,
    NonString,
    DesignatedInit,
    ExpectedAlignment,
}

impl Parser<'_, '_> {
    /// Parses as much of the attribute's arguments as it needs.
    pub(super) fn promise(
        &mut self,
        check: Check,
        has_arguments: bool,
        into: &mut Attributes,
    ) -> Parsed<()> {
        let promise = match (check, has_arguments) {
            // The C library's headers are full of these two.
            (Check::NonNull | Check::Deallocator, _) if !self.checker.is_thorough() => None,
            (Check::NonNull, true) => loop {
                if let Some(index) = self.position("nonnull")? {
                    self.checker.hints.attach(Promise::NonNull(Some(index)), into);
                }
                if !self.eat(T::Comma) {
                    break None;
                }
            },
            (Check::NonNull, false) => Some(Promise::NonNull(None)),
            (Check::Sentinel, true) => {
                let place = self.integer_constant("requested position")?;
                place.and_then(|it| u8::try_from(it).ok()).map(Promise::Sentinel)
            }
            (Check::Sentinel, false) => Some(Promise::Sentinel(0)),
            (Check::Deallocator, _) => {
                let name = self.word()?;
                let place = if self.eat(T::Comma) { self.position("malloc")? } else { Some(0) };
                (place == Some(0)).then_some(Promise::Deallocator(name))
            }
            (Check::NonString, _) => Some(Promise::NonString),
            (Check::DesignatedInit, _) => Some(Promise::DesignatedInit),
            (Check::ExpectedAlignment, true) => Some(Promise::ExpectedAlignment(self.alignment()?)),
            (Check::ExpectedAlignment, false) => None,
        };
        promise.into_iter().for_each(|it| self.checker.hints.attach(it, into));
        Ok(())
    }
}
