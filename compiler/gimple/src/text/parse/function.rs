//! Reads a function's signature and declarations, and checks the function once it is whole.

use gimlet_base::location::Scope;
use gimlet_base::{DeclId, FxHashMap, Interner, ScopeId, Span};
use smallvec::SmallVec;

use super::cursor::{Cursor, Parsed, error};
use super::symbols::{Table, alignment, size};
use crate::text::attributes::Attributed;
use crate::text::spelling::KEYWORDS;
use crate::{
    Form, Function, Intrinsic, Op, Parameter, Passing, Slot, SlotId, Ty, ValueId, Variable,
    VariableId, build_cfg, verify,
};

/// A function while it is read.
pub struct Body<'a, 'u> {
    pub function: Function,
    pub table: &'u Table,
    pub values: FxHashMap<&'a str, ValueId>,
    pub slots: FxHashMap<&'a str, SlotId>,
    names: &'u mut Interner,
    variables: FxHashMap<&'a str, VariableId>,
}

/// A name or a slot. `x_4` belongs to the variable `x`, and would like to have the id 4.
struct Declared<'a, T> {
    name: &'a str,
    span: Span,
    variable: &'a str,
    number: Option<usize>,
    what: T,
}

impl<'a> Declared<'a, ()> {
    fn read(cursor: &mut Cursor<'a>, separator: char) -> Parsed<Self> {
        let (span, name) = (cursor.span(), cursor.word("a name")?);
        if ["undef", "inf", "NaN"].contains(&name) {
            return Err(error(span, format!("'{name}' is a constant, and cannot be a name")));
        }
        let numbered = name.rsplit_once(separator);
        let numbered = numbered.and_then(|(stem, number)| Some((stem, Some(number.parse().ok()?))));
        let (variable, number) = numbered.unwrap_or((name, None));
        Ok(Declared { name, span, variable, number, what: () })
    }

    fn is<T>(self, what: T) -> Declared<'a, T> {
        let Declared { name, span, variable, number, what: () } = self;
        Declared { name, span, variable, number, what }
    }
}

/// How many ids to leave unused before the one that would like to be `number`.
///
/// Only the order of ids decides the code. Keeping the ids themselves keeps the names in dumps,
/// which is worth a table that is at most some times larger.
pub fn gap(number: Option<usize>, next_id: usize, count: usize) -> usize {
    number.filter(|&it| it <= 1024 + count * 64).map_or(0, |it| it.saturating_sub(next_id))
}

pub fn returns(cursor: &mut Cursor) -> Parsed<SmallVec<[Ty; 2]>> {
    let span = cursor.span();
    let types = match cursor.peek_spelled::<Ty>() {
        Some(_) => vec![cursor.spelled()?],
        None if cursor.eat("void") => Vec::new(),
        None if cursor.is_at("(") => cursor.enclosed(["(", ")"], Cursor::spelled)?,
        None => return Err(cursor.expected("a declaration or a function")),
    };
    match types.len() {
        0..=2 => Ok(types.into()),
        _ => Err(error(cursor.since(span), "a function returns at most two values")),
    }
}

/// `[pair 8]`, `[memory 24 8]` or `[chain]`.
pub fn passing(cursor: &mut Cursor) -> Parsed<Passing> {
    let mut ahead = *cursor;
    let passing = match ahead.eat("[") {
        true if ahead.eat("pair") => Passing::Pair { align: alignment(&mut ahead)? },
        true if ahead.eat("memory") => {
            Passing::Memory { size: size(&mut ahead)?, align: alignment(&mut ahead)? }
        }
        true if ahead.eat("chain") => Passing::Chain,
        _ => return Ok(Passing::Scalar),
    };
    *cursor = ahead;
    cursor.expect("]").map(|()| passing)
}

/// Attributes that each stand in brackets.
pub fn bracketed(cursor: &mut Cursor, owner: &mut impl Attributed) -> Parsed<()> {
    while cursor.eat("[") {
        owner.read_attribute(cursor)?;
        cursor.expect("]")?;
    }
    Ok(())
}

pub fn read(
    cursor: &mut Cursor,
    table: &Table,
    names: &mut Interner,
    form: Form,
) -> Parsed<Function> {
    let returns = returns(cursor)?;
    let (span, symbol) = (cursor.span(), table.reference(cursor)?);
    let mut function = Function::new(symbol, cursor.since(span));
    (function.returns, function.form) = (returns, form);
    let (values, slots, variables) = Default::default();
    let mut body = Body { function, table, values, slots, names, variables };

    let mut declared = Vec::new();
    let parameters = cursor.enclosed(["(", ")"], |cursor| body.parameter(cursor, &mut declared))?;
    cursor.expect("{")?;
    body.declarations(cursor, declared)?;
    for (mut cursor, parameter) in parameters.into_iter().flatten() {
        let value = body.value(&mut cursor, None)?;
        let variable = body.function.name(value).and_then(|name| name.variable);
        body.function.parameters.push(Parameter { value, variable, ..parameter });
    }
    let places = body.code(cursor)?;
    body.function.end = cursor.span();
    cursor.expect("}")?;

    let mut function = body.function;
    infer_traits(&mut function);
    let check = |function: &Function| {
        verify(function).map_err(|fault| {
            let statement = fault.statement.map(|it| function[it].location.span);
            let block = || places.get(&fault.block?).copied();
            error(statement.or_else(block).unwrap_or(function.span), fault.message)
        })
    };
    check(&function)?;
    if form == Form::Sequence {
        let mut cut = function.clone();
        build_cfg(&mut cut);
        check(&cut)?;
    } else if function.remove_unreachable_blocks() {
        check(&function)?;
    }
    Ok(function)
}

/// Sets the traits that the statements make plain, so that whoever edits one need not.
fn infer_traits(function: &mut Function) {
    let mut traits = function.traits;
    for statement in function.blocks().flat_map(|block| function.code(block)) {
        match function[statement].op {
            Op::Intrinsic(Intrinsic::SetJump) => traits.reentered = true,
            Op::Intrinsic(Intrinsic::Requires(_)) => traits.lacks_features = true,
            Op::Intrinsic(Intrinsic::Check(_) | Intrinsic::Poison | Intrinsic::Unpoison) => {
                traits.has_checks = true;
            }
            Op::ComputedGoto => traits.pinned = true,
            Op::Intrinsic(Intrinsic::ObjectSize { .. } | Intrinsic::Subobject) => {
                traits.measures_objects = true;
            }
            _ => {}
        }
    }
    function.traits = traits;
}

impl<'a> Body<'a, '_> {
    /// Gives where its value stands, which can be read only once all is declared. `None` for `...`.
    fn parameter(
        &mut self,
        cursor: &mut Cursor<'a>,
        declared: &mut Vec<Declared<'a, Ty>>,
    ) -> Parsed<Option<(Cursor<'a>, Parameter)>> {
        if cursor.eat("...") {
            self.function.traits.variadic = true;
            return if cursor.is_at(")") { Ok(None) } else { Err(cursor.expected("')'")) };
        }
        let ty = cursor.spelled()?;
        let at_value = *cursor;
        match cursor.eat("&") {
            true => _ = cursor.word("a slot")?,
            false => declared.push(Declared::read(cursor, '_')?.is(ty)),
        }
        let (value, passing) = (ValueId::new(0), passing(cursor)?);
        let mut parameter =
            Parameter { value, passing, variable: None, restrict: false, extent: None };
        bracketed(cursor, &mut parameter)?;
        Ok(Some((at_value, parameter)))
    }

    fn declarations(
        &mut self,
        cursor: &mut Cursor<'a>,
        mut names: Vec<Declared<'a, Ty>>,
    ) -> Parsed<()> {
        let mut slots = Vec::new();
        // No statement begins with two words in a row, but for those that begin with a keyword.
        while let mut ahead = *cursor
            && let Ok(first) = ahead.word("")
            && (ahead.peek_word().is_some() || first == "inlined" && ahead.is_at("\""))
            && !KEYWORDS.contains(&first)
        {
            if cursor.eat("traits") {
                self.function.traits.read_attributes(cursor)?;
            } else if cursor.eat("inlined") {
                let inlined = Some((self.table.reference(cursor)?, Span::NONE));
                self.function.scopes.push(Scope { parent: Some(ScopeId::FUNCTION), inlined });
                self.function.traits.has_inlined_labels = true;
            } else if cursor.eat("slot") {
                slots.push(Declared::read(cursor, '.')?.is(slot(cursor)?));
            } else {
                let ty = cursor.spelled()?;
                names.extend(cursor.list(&[], |it| Ok(Declared::read(it, '_')?.is(ty)))?);
            }
            cursor.expect(";")?;
        }
        self.add_names(names)?;
        self.add_slots(slots)
    }

    fn add_names(&mut self, mut names: Vec<Declared<'a, Ty>>) -> Parsed<()> {
        names.sort_by_key(|it| it.number.unwrap_or(usize::MAX));
        for name in &names {
            for _ in 0..gap(name.number, self.function.value_bound(), names.len()) {
                self.function.new_name(Ty::I8, None);
            }
            let variable = (!name.variable.is_empty()).then(|| self.variable(name.variable));
            let value = self.function.new_name(name.what, variable);
            self.values.insert(name.name, value).map_or(Ok(()), |_| Err(twice(name)))?;
        }
        Ok(())
    }

    fn add_slots(&mut self, mut slots: Vec<Declared<'a, Slot>>) -> Parsed<()> {
        slots.sort_by_key(|it| it.number.unwrap_or(usize::MAX));
        for slot in &slots {
            for _ in 0..gap(slot.number, self.function.slots.len(), slots.len()) {
                self.function.slots.push(Slot { size: 0, ..slot.what });
            }
            let variable = (slot.variable != "D").then(|| self.variable(slot.variable));
            let id = self.function.slots.push(Slot { variable, ..slot.what });
            self.slots.insert(slot.name, id).map_or(Ok(()), |_| Err(twice(slot)))?;
        }
        Ok(())
    }

    /// Nothing describes its declaration, so no debugger learns of it.
    fn variable(&mut self, name: &'a str) -> VariableId {
        *self.variables.entry(name).or_insert_with(|| {
            self.function.variables.push(Variable {
                name: Some(self.names.intern(name)),
                decl: DeclId::new(self.function.variables.len()),
                scope: ScopeId::FUNCTION,
                indirect: false,
                is_inherited: false,
            })
        })
    }
}

fn twice<T>(declared: &Declared<T>) -> Box<gimlet_base::Diagnostic> {
    error(declared.span, format!("'{}' is declared twice", declared.name))
}

/// `[16] align 8`
fn slot(cursor: &mut Cursor) -> Parsed<Slot> {
    cursor.expect("[")?;
    let size = size(cursor)?;
    cursor.expect("]")?;
    cursor.expect("align")?;
    let align = alignment(cursor)?;
    let mut slot = Slot::new(size, align);
    bracketed(cursor, &mut slot).map(|()| slot)
}
