//! `__builtin_has_attribute`, and the log of attributes' names that answers it.
//!
//! Few units ever ask. So writing the log is two pushes, and it is indexed only at a question.

use gimlet_base::{FxHashMap, IndexVec, define_id};

use super::{Attributes, gnu_attribute, plain};
use crate::prelude::*;

define_id! { pub(crate) struct WrittenId; }

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Holder {
    /// A function or a variable.
    Decl(DeclId),
    /// By the span of its name, as for the next.
    Member(Span),
    Typedef(Span),
    Record(RecordId),
}

#[derive(Clone, Default)]
pub(crate) struct Written {
    /// Each name, with the one before it in its declaration.
    names: IndexVec<WrittenId, (Name, Option<WrittenId>)>,
    unindexed: Vec<(Holder, WrittenId)>,
    by_holder: FxHashMap<Holder, SmallVec<[WrittenId; 1]>>,
}

impl Written {
    #[inline]
    pub fn add(&mut self, name: Name, into: &mut Attributes) {
        into.written = Some(self.names.push((name, into.written)));
    }

    #[inline]
    pub fn attach(&mut self, holder: Holder, attributes: &Attributes) {
        self.unindexed.extend(attributes.written.map(|last| (holder, last)));
    }

    fn on(&mut self, holder: Holder) -> Vec<Name> {
        for (holder, last) in self.unindexed.drain(..) {
            self.by_holder.entry(holder).or_default().push(last);
        }
        let lists = self.by_holder.get(&holder).into_iter().flatten();
        let all = lists.flat_map(|&last| std::iter::successors(Some(last), |&it| self.names[it].1));
        all.map(|it| self.names[it].0).collect()
    }
}

impl Parser<'_, '_> {
    /// `(type or expression, attribute)`
    pub fn has_attribute(&mut self, start: Span) -> Parsed<ExprId> {
        let (mut holders, mut align, mut section) = (Vec::new(), None, None);
        let ty = if self.at_type_name() {
            self.type_name()?
        } else {
            let operand = self.operand(true, Self::assignment_expression)?;
            let unit = &self.checker.unit;
            match unit[operand].kind {
                ExprKind::Member(_, field) => {
                    holders.push(Holder::Member(unit[field].span));
                    align = Some(unit[field].align.into());
                }
                ExprKind::Global(symbol, Some(decl)) => {
                    holders.push(Holder::Decl(decl));
                    let symbol = &self.checker.symbols[symbol];
                    (align, section) = (Some(symbol.align.into()), symbol.section.clone());
                }
                ExprKind::Local(decl) => {
                    holders.push(Holder::Decl(decl));
                    align = Some(unit.align(decl));
                }
                _ => {}
            }
            unit[operand].ty
        };
        let types = &self.checker.unit.types;
        let typedefs = std::iter::successors(types.typedef(ty), |it| types.typedef(it.target));
        holders.extend(typedefs.map(|it| Holder::Typedef(it.span)));
        if let TypeKind::Record(id) = types.kind(ty) {
            holders.push(Holder::Record(id));
        }
        let (align, size) = (align.unwrap_or(0).max(types.align(ty)), types.fixed_size(ty));

        self.expect(T::Comma)?;
        let (span, name) = (self.cursor.span(), self.word()?);
        let name = plain(self.checker.name(name)).to_owned();
        if gnu_attribute(&name).is_none() {
            error!(self.checker, span, "unknown attribute '{name}'");
        }
        let written: Vec<Name> =
            holders.into_iter().flat_map(|it| self.checker.written.on(it)).collect();
        let mut has = written.iter().any(|&it| plain(self.checker.name(it)) == name);
        if self.eat(T::LeftParen) {
            has &= match &*name {
                "aligned" => u64::from(self.alignment()?) == align,
                "vector_size" => Some(self.alignment()?.into()) == size,
                "section" => Some(self.string_text()?) == section,
                _ => {
                    error!(
                        self.checker,
                        span, "asking about the arguments of '{name}' is not supported"
                    );
                    return Err(Reported);
                }
            };
            self.expect(T::RightParen)?;
        }
        Ok(self.checker.int(has.into(), Type::BOOL, self.since(start)))
    }
}
