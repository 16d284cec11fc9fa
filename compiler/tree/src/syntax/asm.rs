//! `asm` statements and definitions.

use crate::prelude::*;

/// gcc's limit.
const MAX_OPERANDS: usize = 30;

/// Whether the constraint lets the operand be in a register or be a constant.
fn allows_value(constraint: &str) -> bool {
    constraint.chars().any(|letter| !"=+&%,?!*#<> moV".contains(letter))
}

fn is_register_name(name: &str) -> bool {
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
        || [("r", 16), ("xmm", 16), ("ymm", 16), ("mm", 8), ("", 53)]
            .iter()
            .any(|&(prefix, limit)| numbered(prefix, limit))
}

impl Parser<'_, '_> {
    pub fn top_level_asm(&mut self) -> Parsed<()> {
        let start = self.advance();
        self.expect(T::LeftParen)?;
        let text = self.string_text()?;
        self.expect(T::RightParen)?;
        self.unit.top_level_asm.push((text, self.since(start)));
        self.expect(T::Semicolon).map(drop)
    }

    pub fn check_register_variable(&mut self, register: Name, it: &super::declaration::Declared) {
        if !is_register_name(self.name(register)) {
            error!(self, it.span, "invalid register name for '{}'", self.name(it.name));
        }
    }

    pub fn asm_statement(&mut self) -> Parsed<StmtKind> {
        let start = self.advance();
        let mut qualifiers = Vec::new();
        while matches!(self.keyword, Keyword::Volatile | Keyword::Inline | Keyword::Goto) {
            if qualifiers.contains(&self.keyword) {
                error!(self, self.token.span, "duplicate 'asm' qualifier '{}'", self.token_text());
            }
            qualifiers.push(self.keyword);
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
        names.extend(labels.iter().map(|&label| self.unit[label].name));
        if names.len() > MAX_OPERANDS {
            error!(self, start, "more than {MAX_OPERANDS} operands in 'asm'");
        }
        for input in &mut inputs {
            input.constraint = self.number_operands(&input.constraint, false, &names, start);
            if input.constraint.parse().is_ok_and(|number: usize| number >= outputs.len()) {
                error!(self, start, "matching constraint references invalid operand number");
            }
        }
        let template =
            if is_basic { template } else { self.number_operands(&template, true, &names, start) };
        let is_volatile = qualifiers.contains(&Keyword::Volatile) || is_goto || outputs.is_empty();
        Ok(StmtKind::Asm(self.unit.asms.push(Asm {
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
        let (span, name) = (self.token.span, self.string_text()?);
        if !matches!(name.as_str(), "memory" | "cc" | "flags" | "fpsr" | "dirflag")
            && !is_register_name(&name)
        {
            error!(self, span, "unknown register name '{name}' in 'asm'");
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
                    self,
                    self.previous,
                    "duplicate 'asm' operand name '{}'",
                    self.name_or_anonymous(name)
                );
            }
            self.expect(T::RightBracket)?;
        }
        names.push(name);
        let (span, constraint) = (self.token.span, self.string_text()?);
        match (is_output, constraint.chars().find(|letter| "=+".contains(*letter))) {
            (true, None) => error!(self, span, "output operand constraint lacks '='"),
            (false, Some(mark)) => error!(self, span, "input operand constraint contains '{mark}'"),
            _ => {}
        }
        self.expect(T::LeftParen)?;
        let mut value = self.expression()?;
        self.expect(T::RightParen)?;
        let in_memory = !allows_value(&constraint);
        if is_output && !self.is_error(value) {
            self.check_asm_output(value);
        } else if !in_memory {
            value = self.value(value);
        } else if !self.is_lvalue(value) && !self.is_error(value) {
            error!(
                self,
                self.span(value),
                "memory input {} is not directly addressable",
                names.len() - 1
            );
        }
        if in_memory {
            self.mark_address_taken(value, span);
        } else if self.class(value) == Class::Void {
            error!(self, self.span(value), "invalid use of void expression");
        }
        Ok(AsmOperand { constraint, value })
    }

    fn check_asm_output(&mut self, value: ExprId) {
        if !self.is_lvalue(value) || self.class(value) == Class::Function {
            error!(self, self.span(value), "lvalue required in 'asm' statement");
        } else if self.ty(value).is_const() {
            error!(self, self.span(value), "{} used as 'asm' output", self.read_only_thing(value));
        }
    }

    /// Replaces each `[name]` by its operand's number. In a template, only after `%` and an optional letter.
    fn number_operands(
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
