//! The names that assembly text defines and mentions.

use gimlet_base::symbol::{Linkage, Visibility};
use gimlet_base::{FxHashMap, IndexVec};

use super::expression::Value;
use super::{Result, Target};
use crate::encode::Mark;
use crate::{Anchor, AsmName, InlineAsm, Printer, Reloc};

/// What assembly text says of one name.
#[derive(Clone, Debug, Default)]
pub struct AsmSymbol {
    /// `None` for `.` and for numbered labels, which no other text can mention.
    pub name: Option<String>,
    pub definition: AsmDefinition,
    pub linkage: Option<Linkage>,
    pub visibility: Option<Visibility>,
    pub kind: Option<SymbolType>,
    pub size: Option<u64>,
}

#[derive(Clone, Copy, Debug, Default)]
pub enum AsmDefinition {
    #[default]
    Elsewhere,
    /// In one of the text's sections, or else in the function.
    At {
        section: Option<usize>,
        offset: u32,
    },
    Constant(i64),
    /// Another address, plus an offset.
    Alias(Anchor, i64),
    Common {
        alignment: u32,
    },
}

/// The argument of `.type`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SymbolType {
    None,
    Function,
    IndirectFunction,
    Object,
    ThreadLocal,
}

#[derive(Default)]
pub(super) struct Names {
    pub symbols: IndexVec<AsmName, AsmSymbol>,
    by_text: FxHashMap<String, AsmName>,
    positions: FxHashMap<AsmName, (Target, Mark)>,
    /// For each label number: its latest definition, and the next one if that was mentioned.
    numbered: FxHashMap<u64, (Option<AsmName>, Option<AsmName>)>,
    /// The function's labels and constants that operands have put in the text.
    operands: FxHashMap<String, Anchor>,
    /// The arguments of `.size`.
    pub sizes: Vec<(AsmName, Value)>,
}

impl Names {
    pub fn named(&mut self, text: &str) -> AsmName {
        let add =
            || self.symbols.push(AsmSymbol { name: Some(text.to_owned()), ..AsmSymbol::default() });
        *self.by_text.entry(text.to_owned()).or_insert_with(add)
    }

    pub fn anonymous(&mut self) -> AsmName {
        self.symbols.push(AsmSymbol::default())
    }

    /// The name that `text:` defines.
    pub fn label(&mut self, text: &str) -> AsmName {
        let Ok(number) = text.parse() else { return self.named(text) };
        let name = self.forward(number);
        self.numbered.insert(number, (Some(name), None));
        name
    }

    /// `1f`.
    pub fn forward(&mut self, number: u64) -> AsmName {
        let (_, next) = self.numbered.entry(number).or_default();
        *next.get_or_insert_with(|| self.symbols.push(AsmSymbol::default()))
    }

    /// `1b`.
    pub fn backward(&self, number: u64) -> Option<AsmName> {
        self.numbered.get(&number)?.0
    }

    /// What `text` stands for in an expression.
    pub fn value(&mut self, text: &str, reloc: Reloc) -> Value {
        if let Some(&anchor) = self.operands.get(text) {
            return Value::address(anchor);
        }
        let name = self.named(text);
        match self.symbols[name].definition {
            AsmDefinition::Constant(value) => Value::constant(value),
            _ => Value::address(Anchor::Named(name, reloc)),
        }
    }

    pub fn learn_operands(&mut self, asm: &InlineAsm, printer: &Printer) {
        for anchor in asm.operands.iter().map(|it| it.operand.anchor()) {
            if matches!(anchor, Anchor::Label(_) | Anchor::Constant(_)) {
                let mut text = String::new();
                printer.address(&mut text, anchor, 0);
                self.operands.extend(super::Scanner::new(&text).name().map(|name| (name, anchor)));
            }
        }
    }

    /// Notes the symbols among the operands, for a text that will not be read.
    pub fn mention_operands(&mut self, asm: &InlineAsm, printer: &Printer) {
        for symbol in asm.operands.iter().filter_map(|it| it.operand.anchor().symbol()) {
            self.named(&printer.symbols[symbol].name);
        }
    }

    pub fn place(&mut self, name: AsmName, target: Target, mark: Mark) -> Result<()> {
        self.define(name, AsmDefinition::At { section: None, offset: 0 })?;
        self.positions.insert(name, (target, mark));
        Ok(())
    }

    pub fn definition_of(&self, text: &str) -> AsmDefinition {
        self.by_text.get(text).map(|&name| self.symbols[name].definition).unwrap_or_default()
    }

    /// A constant may be set again.
    pub fn define(&mut self, name: AsmName, definition: AsmDefinition) -> Result<()> {
        let symbol = &mut self.symbols[name];
        match std::mem::replace(&mut symbol.definition, definition) {
            AsmDefinition::Elsewhere => Ok(()),
            AsmDefinition::Constant(_) if matches!(definition, AsmDefinition::Constant(_)) => {
                Ok(())
            }
            _ => {
                Err(format!("'{}' is already defined", symbol.name.as_deref().unwrap_or_default()))
            }
        }
    }

    pub fn position(&self, anchor: Anchor) -> Option<(Target, Mark)> {
        let Anchor::Named(name, _) = anchor else { return None };
        self.positions.get(&name).copied()
    }

    /// `value` as a number, if it is one or is the distance between two labels with no gap between them.
    pub fn distance(&self, value: Value) -> Option<i64> {
        value.as_constant().or_else(|| {
            let ((here, end), (there, start)) =
                (self.position(value.plus)?, self.position(value.minus)?);
            Some(end.since(start).filter(|_| here == there)?.wrapping_add(value.offset))
        })
    }

    /// Where a label is, unless the linker may put another in its place.
    pub fn local_position(&self, name: AsmName) -> Option<(Target, Mark)> {
        let is_local =
            self.symbols[name].linkage.is_none_or(|linkage| linkage == Linkage::Internal);
        self.positions.get(&name).copied().filter(|_| is_local)
    }

    /// `locate` gives the section and the offset of a position.
    pub fn finish(
        mut self,
        locate: impl Fn(Target, Mark) -> (Option<usize>, u32),
    ) -> IndexVec<AsmName, AsmSymbol> {
        for &(name, size) in &self.sizes {
            let offset = |anchor| {
                self.position(anchor).map_or(0, |(target, mark)| i64::from(locate(target, mark).1))
            };
            self.symbols[name].size =
                u64::try_from(size.offset.wrapping_add(offset(size.plus) - offset(size.minus)))
                    .ok();
        }
        for (&name, &(target, mark)) in &self.positions {
            let (section, offset) = locate(target, mark);
            self.symbols[name].definition = AsmDefinition::At { section, offset };
        }
        self.symbols
    }
}
