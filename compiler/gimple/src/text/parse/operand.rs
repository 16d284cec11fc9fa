//! Reads operands: names, addresses and constants.

use gimlet_base::Span;

use super::constant::Literal;
use super::cursor::{Cursor, Parsed, error};
use super::function::Body;
use super::symbols::offset;
use crate::{Access, FieldId, Ty, ValueId};

/// A constant may have to wait for the rest of its statement to learn its type.
pub enum Operand<'a> {
    Typed(ValueId),
    Literal(Literal<'a>),
    Undefined,
}

impl<'a> Body<'a, '_> {
    pub fn operand(&mut self, cursor: &mut Cursor<'a>) -> Parsed<Operand<'a>> {
        if cursor.eat("&") {
            return self.address(cursor).map(Operand::Typed);
        }
        if let Some(word) = cursor.peek_word()
            && (self.values.contains_key(word) || !["undef", "inf", "NaN", "bits"].contains(&word))
        {
            return self.name(cursor).map(Operand::Typed);
        }
        let ty = cursor.cast()?;
        let untyped = match cursor.eat("undef") {
            true => Operand::Undefined,
            false if ty.is_some() && (cursor.is_at("&") || self.is_at_name(cursor)) => {
                let message = "a conversion must say what it does, as in '(long, sext)'";
                return Err(error(cursor.span(), message));
            }
            false => Operand::Literal(cursor.literal("an operand")?),
        };
        if ty.is_some() { self.resolve(untyped, ty).map(Operand::Typed) } else { Ok(untyped) }
    }

    /// An operand, which if it is a constant with no type of its own gets `ty`.
    pub fn value(&mut self, cursor: &mut Cursor<'a>, ty: Option<Ty>) -> Parsed<ValueId> {
        let operand = self.operand(cursor)?;
        self.resolve(operand, ty)
    }

    pub fn resolve(&mut self, operand: Operand, ty: Option<Ty>) -> Parsed<ValueId> {
        Ok(match operand {
            Operand::Typed(value) => value,
            Operand::Literal(it) => self.function.intern(it.value(ty.unwrap_or(it.usual_ty()))?),
            Operand::Undefined => self.function.undefined(ty.unwrap_or(Ty::I32)),
        })
    }

    /// Two operands of one type.
    pub fn alike(&mut self, a: Operand, b: Operand) -> Parsed<[ValueId; 2]> {
        let known = if let Operand::Typed(b) = b { Some(self.function.ty(b)) } else { None };
        let a = self.resolve(a, known)?;
        Ok([a, self.resolve(b, Some(self.function.ty(a)))?])
    }

    pub fn is_at_name(&self, cursor: &Cursor) -> bool {
        cursor.peek_word().is_some_and(|word| self.values.contains_key(word))
    }

    pub fn name(&self, cursor: &mut Cursor) -> Parsed<ValueId> {
        let (span, word) = (cursor.span(), cursor.word("a name")?);
        if cursor.is_adjacent() {
            cursor.eat("(D)");
        }
        let undeclared = || error(span, format!("'{word}' is not declared"));
        self.values.get(word).copied().ok_or_else(undeclared)
    }

    /// What follows `&`. A slot hides a symbol of its name, unless that is in quotes.
    fn address(&mut self, cursor: &mut Cursor) -> Parsed<ValueId> {
        if let Some(&slot) = cursor.peek_word().and_then(|word| self.slots.get(word)) {
            cursor.word("a slot")?;
            return Ok(self.function.slot_address(slot, offset(cursor)?));
        }
        self.symbol_address(cursor, offset)
    }

    pub fn symbol_address(
        &mut self,
        cursor: &mut Cursor,
        offset: fn(&mut Cursor) -> Parsed<i64>,
    ) -> Parsed<ValueId> {
        let (span, symbol): (Span, _) = (cursor.span(), self.table.reference(cursor)?);
        if self.table.symbols[symbol].thread_local {
            return Err(error(span, "only '.THREAD_ADDRESS' gives the address of a thread-local"));
        }
        Ok(self.function.symbol_address(symbol, offset(cursor)?))
    }

    /// `MEM <int> [p + 8B] {int, field 3}`, from its `<` on.
    pub fn memory(&mut self, cursor: &mut Cursor<'a>) -> Parsed<(Ty, ValueId, Access)> {
        cursor.expect("<")?;
        let ty = cursor.spelled()?;
        cursor.expect(">")?;
        cursor.expect("[")?;
        let (base, mut access) = (self.value(cursor, Some(Ty::POINTER))?, Access::default());
        if cursor.eat("+") {
            access.offset = cursor.number()?;
            cursor.expect("B")?;
        }
        cursor.expect("]")?;
        if cursor.is_at("{") {
            cursor.enclosed(["{", "}"], |cursor| {
                match cursor.eat("field") {
                    true => access.field = Some(FieldId::new(cursor.number::<u32>()? as usize)),
                    false if cursor.eat("align") => access.align = cursor.number()?,
                    false => access.class = cursor.spelled()?,
                }
                Ok(())
            })?;
        }
        Ok((ty, base, access))
    }
}
