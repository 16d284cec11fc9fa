//! The operands of `asm` statements, and variables in named registers.

use gimlet_base::target::{FIRST_SSE_REGISTER, STACK_POINTER, register_number};

use super::declaration::Declared;
use super::specifiers::{Specifiers, Storage};
use crate::prelude::*;

/// gcc's limit.
pub(crate) const MAX_OPERANDS: usize = 30;

/// Whether the constraint lets the operand be in a register or be a constant.
pub(crate) fn allows_value(constraint: &str) -> bool {
    constraint.chars().any(|letter| !"=+&%,?!*#<> moV".contains(letter))
}

pub(crate) fn is_register_name(name: &str) -> bool {
    let name = name.trim_start_matches(['%', '#']);
    let numbered = |prefix: &str, limit: u8| {
        let digits = name.strip_prefix(prefix).map(|rest| rest.trim_end_matches(['d', 'w', 'b']));
        digits.and_then(|digits| digits.parse::<u8>().ok()).is_some_and(|number| number < limit)
    };
    let classic = name.strip_prefix(['r', 'e']).unwrap_or(name);
    matches!(classic, "ax" | "bx" | "cx" | "dx" | "si" | "di" | "bp" | "sp")
        || matches!(
            name,
            "al" | "bl" | "cl" | "dl" | "ah" | "bh" | "ch" | "dh" | "sil" | "dil" | "bpl" | "st"
        )
        || matches!(name.as_bytes(), [b's', b't', b'(', b'0'..=b'7', b')'])
        || [("r", 16), ("xmm", 32), ("ymm", 32), ("zmm", 32), ("mm", 8), ("k", 8), ("", 53)]
            .iter()
            .any(|&(prefix, limit)| numbered(prefix, limit))
}

impl Checker<'_, '_> {
    pub fn check_register_variable(&mut self, register: Name, it: &Declared) {
        if !is_register_name(self.name(register)) {
            error!(self, it.span, "invalid register name for '{}'", self.name(it.name));
        }
    }

    /// `register long x asm ("r15");` at file scope. It is declared as an external variable that nothing defines.
    pub fn declare_global_register(&mut self, it: Declared, register: Name) -> Parsed<()> {
        let (class, size) = (self.class_of(it.ty), self.unit.types.fixed_size(it.ty).unwrap_or(0));
        let fits = |number| match class {
            Class::Error => true,
            Class::Integer | Class::Pointer => (1..=8).contains(&size),
            _ if number == STACK_POINTER => false,
            _ if class == Class::Vector => size == 16 && number >= FIRST_SSE_REGISTER,
            _ => self.unit.types.float_kind(it.ty).is_some() && matches!(size, 4 | 8),
        };
        let problem = match register_number(self.name(register)) {
            _ if it.is_definition => "global register variable '%' has an initial value",
            None => "invalid register name for '%'",
            Some(number) if !fits(number) || it.ty.is_atomic() || it.specifiers.is_thread_local => {
                "data type of '%' isn't suitable for a register"
            }
            Some(_) => "",
        };
        if !problem.is_empty() {
            error!(self, it.span, "{}", problem.replace('%', self.name(it.name)));
            return Err(Reported);
        }
        let specifiers = &Specifiers { storage: Storage::Extern, ..*it.specifiers };
        let decl = self.declare_linked(&Declared { specifiers, asm_name: None, ..it });
        self.unit.decls[decl].flags |= DeclFlags::REGISTER;
        match self.unit[decl].kind {
            DeclKind::Static(symbol)
                if !self.unit[decl].flags.has(DeclFlags::DEFINED | DeclFlags::TENTATIVE) =>
            {
                self.unit.global_registers.push((symbol, register))
            }
            _ => error!(
                self,
                it.span,
                "redeclaration of '{}' as a register variable",
                self.name(it.name)
            ),
        }
        Ok(())
    }

    /// As in gcc, casts that change no bit may stand around an operand that must be an object.
    /// GMP's `longlong.h` and its many copies have `"=r" ((UDItype) (high))`.
    pub fn object_under_casts(&self, mut operand: ExprId) -> Option<ExprId> {
        let types = &self.unit.types;
        let is_word = |ty| matches!(types.class(ty), Class::Integer | Class::Pointer);
        while let ExprKind::Convert(inner) = self.unit[operand].kind {
            let (from, to) = (self.ty(inner), self.ty(operand));
            let is_same_size = types.fixed_size(from) == types.fixed_size(to);
            let keeps_bits = is_word(from) && is_word(to) && is_same_size && !types.is_bool(to);
            if !keeps_bits && !types.compatible_unqualified(from, to) {
                return None;
            }
            operand = inner;
        }
        self.is_lvalue(operand).then_some(operand)
    }

    pub fn check_asm_output(&mut self, value: ExprId) {
        if !self.is_lvalue(value) || self.class(value) == Class::Function {
            error!(self, self.span(value), "lvalue required in 'asm' statement");
        } else if self.ty(value).is_const() {
            error!(self, self.span(value), "{} used as 'asm' output", self.read_only_thing(value));
        }
    }

    /// Replaces each `[name]` by its operand's number. In a template, only after `%` and an optional letter.
    pub fn number_operands(
        &mut self,
        text: &str,
        is_template: bool,
        names: &[Option<Name>],
        span: Span,
    ) -> String {
        let (mut numbered, mut rest) = (String::new(), text);
        while let Some(at) = rest.find(if is_template { '%' } else { '[' }) {
            let lead = match rest.as_bytes().get(at + 1) {
                _ if !is_template => 0,
                Some(next) if next.is_ascii_alphabetic() || *next == b'%' => 2,
                _ => 1,
            };
            numbered += &rest[..at + lead];
            let is_escape = rest[at..].starts_with("%%");
            rest = &rest[at + lead..];
            if is_escape {
                continue;
            } else if let Some(named) = rest.strip_prefix('[') {
                let (name, after) = named.split_once(']').unwrap_or((named, ""));
                match names.iter().position(|it| it.is_some_and(|it| self.name(it) == name)) {
                    Some(number) => numbered += &number.to_string(),
                    None => error!(self, span, "undefined named operand '{name}'"),
                }
                rest = after;
            } else if rest
                .split(|c: char| !c.is_ascii_digit())
                .next()
                .is_some_and(|it| it.parse().is_ok_and(|n: usize| n >= names.len()))
            {
                error!(self, span, "invalid 'asm': operand number out of range");
            }
        }
        numbered + rest
    }
}
