//! `asm` statements and definitions.

use crate::check::asm::{MAX_OPERANDS, allows_value, is_register_name};
use crate::prelude::*;

impl Parser<'_, '_> {
    pub fn top_level_asm(&mut self) -> Parsed<()> {
        let start = self.advance();
        self.expect(T::LeftParen)?;
        let text = self.string_text()?;
        self.expect(T::RightParen)?;
        self.checker.unit.top_level_asm.push((text, self.since(start)));
        self.expect(T::Semicolon).map(drop)
    }

    pub fn asm_statement(&mut self) -> Parsed<StmtKind> {
        let start = self.advance();
        let mut qualifiers = Vec::new();
        while matches!(self.cursor.keyword(), Keyword::Volatile | Keyword::Inline | Keyword::Goto) {
            if qualifiers.contains(&self.cursor.keyword()) {
                error!(
                    self.checker,
                    self.cursor.span(),
                    "duplicate 'asm' qualifier '{}'",
                    self.token_text()
                );
            }
            qualifiers.push(self.cursor.keyword());
            self.advance();
        }
        let is_goto = qualifiers.contains(&Keyword::Goto);
        self.expect(T::LeftParen)?;
        let template = self.string_text()?;
        let is_basic = !self.at(T::Colon);
        let mut names = Vec::new();
        let outputs = self.asm_section(|parser| parser.asm_operand(true, &mut names))?;
        let mut inputs = self.asm_section(|parser| parser.asm_operand(false, &mut names))?;
        let clobbers = self.asm_section(Self::clobber)?;
        let labels = if is_goto { self.asm_section(Self::jump_target)? } else { Vec::new() };
        self.expect(T::RightParen)?;
        names.extend(outputs.iter().filter(|it| it.constraint.contains('+')).map(|_| None));
        names.extend(labels.iter().map(|&label| self.checker.unit[label].name));
        if names.len() > MAX_OPERANDS {
            error!(self.checker, start, "more than {MAX_OPERANDS} operands in 'asm'");
        }
        for input in &mut inputs {
            input.constraint =
                self.checker.number_operands(&input.constraint, false, &names, start);
            if input.constraint.parse().is_ok_and(|number: usize| number >= outputs.len()) {
                error!(
                    self.checker,
                    start, "matching constraint references invalid operand number"
                );
            }
        }
        let template = if is_basic {
            template
        } else {
            self.checker.number_operands(&template, true, &names, start)
        };
        let is_volatile = qualifiers.contains(&Keyword::Volatile) || is_goto || outputs.is_empty();
        Ok(StmtKind::Asm(self.checker.unit.asms.push(Asm {
            template,
            is_basic,
            is_volatile,
            outputs,
            inputs,
            clobbers,
            labels,
        })))
    }

    /// A colon and a list, if there is a colon.
    fn asm_section<Item>(
        &mut self,
        mut item: impl FnMut(&mut Self) -> Parsed<Item>,
    ) -> Parsed<Vec<Item>> {
        let mut items = Vec::new();
        if self.eat(T::Colon) && !self.at(T::Colon) && !self.at(T::RightParen) {
            items.push(item(self)?);
            while self.eat(T::Comma) {
                items.push(item(self)?);
            }
        }
        Ok(items)
    }

    fn clobber(&mut self) -> Parsed<String> {
        let (span, name) = (self.cursor.span(), self.string_text()?);
        if !matches!(name.as_str(), "memory" | "cc" | "flags" | "fpsr" | "dirflag")
            && !is_register_name(&name)
        {
            error!(self.checker, span, "unknown register name '{name}' in 'asm'");
        }
        Ok(name)
    }

    fn asm_operand(
        &mut self,
        is_output: bool,
        names: &mut Vec<Option<Name>>,
    ) -> Parsed<AsmOperand> {
        let mut name = None;
        if self.eat(T::LeftBracket) {
            name = Some(self.word()?);
            if names.contains(&name) {
                error!(
                    self.checker,
                    self.cursor.previous(),
                    "duplicate 'asm' operand name '{}'",
                    self.checker.name_or_anonymous(name)
                );
            }
            self.expect(T::RightBracket)?;
        }
        names.push(name);
        let (span, constraint) = (self.cursor.span(), self.string_text()?);
        match (is_output, constraint.chars().find(|letter| "=+".contains(*letter))) {
            (true, None) => error!(self.checker, span, "output operand constraint lacks '='"),
            (false, Some(mark)) => {
                error!(self.checker, span, "input operand constraint contains '{mark}'")
            }
            _ => {}
        }
        self.expect(T::LeftParen)?;
        let mut value = self.expression()?;
        self.expect(T::RightParen)?;
        let in_memory = !allows_value(&constraint);
        if is_output || in_memory {
            value = self.checker.object_under_casts(value).unwrap_or(value);
        }
        if is_output && !self.checker.is_error(value) {
            self.checker.check_asm_output(value);
        } else if !in_memory {
            value = self.checker.value(value);
        } else if !self.checker.is_lvalue(value) && !self.checker.is_error(value) {
            error!(
                self.checker,
                self.checker.span(value),
                "memory input {} is not directly addressable",
                names.len() - 1
            );
        }
        if in_memory {
            self.checker.mark_address_taken(value, span);
        } else if self.checker.class(value) == Class::Void {
            error!(self.checker, self.checker.span(value), "invalid use of void expression");
        }
        Ok(AsmOperand { constraint, value })
    }
}
