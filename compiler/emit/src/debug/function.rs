//! The entries of a function: its scopes and inlined calls, its variables, and its call sites.

use gimlet_base::{DeclId, FxHashMap, IndexVec, ScopeId, SymbolId, index_vec};
use gimlet_tree::DeclKind;
use gimlet_x86::CallSite;
use gimli::write::{
    Address, AttributeValue as Value, Expression, Location, LocationList, UnitEntryId as EntryId,
};

use super::unit::{Addressing, Builder};
use super::{Description, LocatedVariable, Referent, Stretch};
use crate::dwarf_writer::register;
use crate::{EmittedFunction, Emitter};

/// A scope, as its variables see it.
#[derive(Clone, Copy)]
struct Enclosure {
    entry: EntryId,
    /// The outermost scope of the function or the inlined call that it is in.
    frame: ScopeId,
}

impl<'a> Builder<'a> {
    pub(super) fn functions(&mut self, functions: &'a [EmittedFunction]) {
        let with_code = || functions.iter().filter(|it| !it.code().is_empty());
        for function in with_code() {
            let entry = self.subprogram(function.symbol());
            self.subprograms.insert(function.symbol(), entry);
        }
        with_code().for_each(|function| self.function(function));
    }

    /// An entry that says what the source does of a function, but for its parameters.
    fn subprogram(&mut self, id: SymbolId) -> EntryId {
        let Emitter { symbols, tree, .. } = *self.emitter;
        let (entry, symbol) = (self.add(self.root, gimli::DW_TAG_subprogram), &symbols[id]);
        match symbol.decl.map(|decl| &tree[decl]) {
            Some(decl) => {
                self.declare(entry, decl.name, decl.span);
                if let Some(signature) = tree.types.signature(decl.ty) {
                    self.flag(entry, gimli::DW_AT_prototyped, signature.has_prototype);
                    self.set_type(entry, signature.result);
                }
            }
            None => self.set_text(entry, gimli::DW_AT_name, &symbol.name),
        }
        self.set_linkage(entry, id);
        self.flag(entry, gimli::DW_AT_noreturn, symbol.attributes.no_return);
        entry
    }

    fn function(&mut self, function: &'a EmittedFunction) {
        let (id, description) = (function.symbol(), &function.description);
        let entry = self.subprograms[&id];
        self.set_ranges(entry, id, &description.scopes[ScopeId::FUNCTION]);
        let mut frame_base = Expression::new();
        frame_base.op(gimli::DW_OP_call_frame_cfa);
        self.set(entry, gimli::DW_AT_frame_base, Value::Exprloc(frame_base));
        self.scopes(function, entry);
        let Emitter { symbols, tree, .. } = *self.emitter;
        let signature = symbols[id].decl.and_then(|decl| tree.types.signature(tree[decl].ty));
        if signature.is_some_and(|it| it.is_variadic) {
            self.add(entry, gimli::DW_TAG_unspecified_parameters);
        }
        self.flag(entry, gimli::DW_AT_call_all_calls, !description.calls.is_empty());
        for (returns_to, call) in &description.calls {
            self.call_site(entry, Referent::Code(id, *returns_to), call);
        }
        self.line_sequence(id, description, function.code().len());
    }

    fn scopes(&mut self, function: &EmittedFunction, subprogram: EntryId) {
        let (id, description, tree) = (function.symbol(), &function.description, self.emitter.tree);
        let mut variables: Vec<&LocatedVariable> = description.variables.iter().collect();
        variables.sort_by_key(|it| it.scope);
        let mut waiting = variables.iter().peekable();
        let outermost = Enclosure { entry: subprogram, frame: ScopeId::FUNCTION };
        let mut enclosures: IndexVec<ScopeId, _> = index_vec![outermost; description.scopes.len()];
        let mut entries = Vec::with_capacity(variables.len());
        for (scope, ranges) in
            description.scopes.iter_enumerated().filter(|(_, ranges)| !ranges.is_empty())
        {
            let gimlet_base::location::Scope { parent, inlined } = function.scopes()[scope];
            let mut enclosure = parent.map_or(outermost, |parent| enclosures[parent]);
            if let Some((callee, call)) = inlined {
                let origin = self.abstract_subprogram(callee);
                enclosure = Enclosure {
                    entry: self.add(enclosure.entry, gimli::DW_TAG_inlined_subroutine),
                    frame: scope,
                };
                self.set(enclosure.entry, gimli::DW_AT_abstract_origin, Value::UnitRef(origin));
                self.set_position(
                    enclosure.entry,
                    [gimli::DW_AT_call_file, gimli::DW_AT_call_line, gimli::DW_AT_call_column],
                    call,
                );
                self.set_ranges(enclosure.entry, id, ranges);
            } else if parent.is_some() && waiting.peek().is_some_and(|it| it.scope == scope) {
                enclosure.entry = self.add(enclosure.entry, gimli::DW_TAG_lexical_block);
                self.set_ranges(enclosure.entry, id, ranges);
            }
            enclosures[scope] = enclosure;
            while let Some(variable) = waiting.next_if(|it| it.scope == scope) {
                entries.push(self.add(enclosure.entry, self.variable_tag(variable)));
            }
        }
        let hidden = variables.iter().zip(&entries).filter(|(it, _)| tree[it.decl].name.is_none());
        let lengths: FxHashMap<_, _> =
            hidden.map(|(it, &entry)| ((enclosures[it.scope].frame, it.decl), entry)).collect();
        for (variable, &entry) in variables.iter().zip(&entries) {
            let (decl, frame) = (&tree[variable.decl], enclosures[variable.scope].frame);
            if frame != ScopeId::FUNCTION
                && self.variable_tag(variable) == gimli::DW_TAG_formal_parameter
            {
                let callee = function.scopes()[frame].inlined.map_or(id, |(callee, _)| callee);
                let origin = self.abstract_parameter(callee, variable.decl);
                self.set(entry, gimli::DW_AT_abstract_origin, Value::UnitRef(origin));
            } else {
                self.declare(entry, decl.name, decl.span);
                self.flag(entry, gimli::DW_AT_artificial, decl.name.is_none());
                self.set_type(entry, decl.ty);
            }
            if !lengths.is_empty() {
                self.set_variable_type(entry, decl.ty, &|length| {
                    lengths.get(&(frame, length)).copied()
                });
            }
            match decl.kind {
                DeclKind::Static(symbol) => {
                    self.set_linkage(entry, symbol);
                    self.set_address(entry, symbol);
                }
                _ => self.set_location(entry, function, variable),
            }
        }
    }

    fn variable_tag(&self, variable: &LocatedVariable) -> gimli::DwTag {
        match self.emitter.tree.local(variable.decl) {
            Some(local) if local.is_parameter && !variable.is_inherited => {
                gimli::DW_TAG_formal_parameter
            }
            _ => gimli::DW_TAG_variable,
        }
    }

    fn abstract_subprogram(&mut self, callee: SymbolId) -> EntryId {
        self.abstract_subprograms.get(&callee).copied().unwrap_or_else(|| {
            let entry = self.subprogram(callee);
            self.set(entry, gimli::DW_AT_inline, Value::Inline(gimli::DW_INL_inlined));
            self.abstract_subprograms.insert(callee, entry);
            entry
        })
    }

    fn abstract_parameter(&mut self, callee: SymbolId, id: DeclId) -> EntryId {
        self.abstract_parameters.get(&id).copied().unwrap_or_else(|| {
            let entry =
                self.add(self.abstract_subprograms[&callee], gimli::DW_TAG_formal_parameter);
            let decl = &self.emitter.tree[id];
            self.declare(entry, decl.name, decl.span);
            self.set_type(entry, decl.ty);
            self.abstract_parameters.insert(id, entry);
            entry
        })
    }

    fn set_location(
        &mut self,
        entry: EntryId,
        function: &EmittedFunction,
        variable: &LocatedVariable,
    ) {
        let tree = self.emitter.tree;
        let (decl, scope) = (&tree[variable.decl], &function.description.scopes[variable.scope]);
        let size = tree.types.fixed_size(decl.ty);
        // gdb takes any single location of an array's length for an address.
        if let [only] = &variable.stretches[..]
            && decl.name.is_some()
            && only.range == (scope[0].start..scope[scope.len() - 1].end)
        {
            if let Some(location) = self.location(only, size) {
                self.set(entry, gimli::DW_AT_location, Value::Exprloc(location));
            }
            return;
        }
        let address = |offset| Address::from(Referent::Code(function.symbol(), offset));
        let mut list = Vec::with_capacity(variable.stretches.len() + 1);
        for stretch @ Stretch { range, .. } in &variable.stretches {
            let Some(data) = self.location(stretch, size) else { continue };
            if self.addressing == Addressing::Labels {
                list.push(Location::StartEnd {
                    begin: address(range.start),
                    end: address(range.end),
                    data,
                });
                continue;
            }
            if list.is_empty() {
                list.push(Location::BaseAddress { address: address(0) });
            }
            list.push(Location::OffsetPair {
                begin: range.start.into(),
                end: range.end.into(),
                data,
            });
        }
        if !list.is_empty() {
            let list = self.dwarf.unit.locations.add(LocationList(list));
            self.set(entry, gimli::DW_AT_location, Value::LocationListRef(list));
        }
    }

    fn call_site(&mut self, subprogram: EntryId, returns_to: Referent, call: &CallSite) {
        let entry = self.dwarf.unit.add(subprogram, gimli::DW_TAG_call_site);
        self.set(entry, gimli::DW_AT_call_return_pc, Value::Address(returns_to.into()));
        self.flag(entry, gimli::DW_AT_call_tail_call, call.is_tail);
        let Some(callee) = call.callee else { return };
        let origin = self.subprograms.get(&callee).copied().unwrap_or_else(|| {
            let declaration = self.subprogram(callee);
            self.flag(declaration, gimli::DW_AT_declaration, true);
            self.subprograms.insert(callee, declaration);
            declaration
        });
        self.set(entry, gimli::DW_AT_call_origin, Value::UnitRef(origin));
        for (reg, steps) in &call.arguments {
            let (mut location, mut value) = (Expression::new(), Expression::new());
            location.op_reg(register(*reg));
            if self.computation(&mut value, steps).is_some() {
                let parameter = self.dwarf.unit.add(entry, gimli::DW_TAG_call_site_parameter);
                self.set(parameter, gimli::DW_AT_location, Value::Exprloc(location));
                self.set(parameter, gimli::DW_AT_call_value, Value::Exprloc(value));
            }
        }
    }

    fn line_sequence(&mut self, function: SymbolId, description: &'a Description, length: usize) {
        let files: Vec<_> = description.files.iter().map(|name| self.file(name)).collect();
        if self.addressing == Addressing::Labels {
            return;
        }
        let lines = &mut self.dwarf.unit.line_program;
        lines.begin_sequence(Some(Referent::Code(function, 0).into()));
        for it in &description.rows {
            let row = lines.row();
            (row.address_offset, row.file) = (it.offset.into(), files[it.file as usize]);
            (row.line, row.column) = (it.line.into(), it.column.into());
            (row.is_statement, row.prologue_end) = (it.is_statement, it.ends_prologue);
            lines.generate_row();
        }
        lines.end_sequence(length as u64);
    }
}
