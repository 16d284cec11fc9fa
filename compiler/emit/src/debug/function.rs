//! The entries of a function: its scopes and inlined calls, its variables, and its call sites.

use gimlet_base::debug::Storage;
use gimlet_base::{DeclId, FxHashMap, IndexVec, ScopeId, SymbolId, index_vec};

use super::Referent;
use super::description::{Call, Local};
use super::entries::{Entries, EntryId, Value};
use super::lists::Base;
use super::unit::Builder;
use crate::{EmittedFunction, Emitter};

/// A scope, as its variables see it.
#[derive(Clone, Copy)]
struct Enclosure {
    entry: EntryId,
    /// The outermost scope of the function or the inlined call that it is in.
    frame: ScopeId,
}

impl<'a> Builder<'a> {
    pub(super) fn functions(&mut self, functions: &[&'a EmittedFunction]) {
        for function in functions {
            let entry = self.subprogram(function.symbol());
            self.subprograms.insert(function.symbol(), entry);
        }
        functions.iter().for_each(|function| self.function(function));
    }

    /// An entry that says what the source does of a function, but for its parameters.
    fn subprogram(&mut self, id: SymbolId) -> EntryId {
        let Emitter { symbols, declarations, .. } = *self.emitter;
        let (entry, symbol) = (self.add(Entries::ROOT, gimli::DW_TAG_subprogram), &symbols[id]);
        match self.decl_of(id) {
            Some(decl) => {
                self.declare(entry, decl.name, decl.span);
                if let Some(signature) = declarations.signature(decl) {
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
        self.set_expression(entry, gimli::DW_AT_frame_base, |out| out.frame_base());
        self.scopes(function, entry);
        let signature = self.decl_of(id).and_then(|it| self.emitter.declarations.signature(it));
        if signature.is_some_and(|it| it.is_variadic) {
            self.add(entry, gimli::DW_TAG_unspecified_parameters);
        }
        self.flag(entry, gimli::DW_AT_call_all_calls, !description.calls.is_empty());
        description.calls.iter().for_each(|call| self.call_site(entry, function, call));
    }

    fn scopes(&mut self, function: &EmittedFunction, subprogram: EntryId) {
        let (id, description) = (function.symbol(), &function.description);
        let variables = &description.locals;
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
                self.set(enclosure.entry, gimli::DW_AT_abstract_origin, Value::Entry(origin));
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
        let hidden =
            variables.iter().zip(&entries).filter(|(it, _)| self.decl(it.decl).name.is_none());
        let lengths: FxHashMap<_, _> =
            hidden.map(|(it, &entry)| ((enclosures[it.scope].frame, it.decl), entry)).collect();
        for (variable, &entry) in variables.iter().zip(&entries) {
            let (decl, frame) = (self.decl(variable.decl), enclosures[variable.scope].frame);
            let chain = if lengths.is_empty() { Vec::new() } else { self.variable_chain(decl.ty) };
            if frame != ScopeId::FUNCTION
                && self.variable_tag(variable) == gimli::DW_TAG_formal_parameter
            {
                let callee = function.scopes()[frame].inlined.map_or(id, |(callee, _)| callee);
                let origin = self.abstract_parameter(callee, variable.decl);
                self.set(entry, gimli::DW_AT_abstract_origin, Value::Entry(origin));
            } else {
                self.declare(entry, decl.name, decl.span);
                self.flag(entry, gimli::DW_AT_artificial, decl.name.is_none());
                if chain.is_empty() {
                    self.set_type(entry, decl.ty);
                }
            }
            self.set_variable_type(entry, &chain, &|length| lengths.get(&(frame, length)).copied());
            match decl.storage {
                Storage::Static(symbol) => {
                    self.set_linkage(entry, symbol);
                    self.set_address(entry, symbol);
                }
                _ => self.set_location(entry, function, variable),
            }
        }
    }

    fn variable_tag(&self, variable: &Local) -> gimli::DwTag {
        match self.decl(variable.decl).storage {
            Storage::Parameter if !variable.is_inherited => gimli::DW_TAG_formal_parameter,
            _ => gimli::DW_TAG_variable,
        }
    }

    fn abstract_subprogram(&mut self, callee: SymbolId) -> EntryId {
        self.abstract_subprograms.get(&callee).copied().unwrap_or_else(|| {
            let entry = self.subprogram(callee);
            self.set(entry, gimli::DW_AT_inline, Value::Unsigned(gimli::DW_INL_inlined.0.into()));
            self.abstract_subprograms.insert(callee, entry);
            entry
        })
    }

    fn abstract_parameter(&mut self, callee: SymbolId, id: DeclId) -> EntryId {
        self.abstract_parameters.get(&id).copied().unwrap_or_else(|| {
            let entry =
                self.add(self.abstract_subprograms[&callee], gimli::DW_TAG_formal_parameter);
            let decl = self.decl(id);
            self.declare(entry, decl.name, decl.span);
            self.set_type(entry, decl.ty);
            self.abstract_parameters.insert(id, entry);
            entry
        })
    }

    fn set_location(&mut self, entry: EntryId, function: &EmittedFunction, variable: &Local) {
        let (description, image) = (&function.description, self.image);
        let (scope, expressions) = (&description.scopes[variable.scope], &description.expressions);
        let all = &description.locations[variable.locations.clone()];
        let locations = all.iter().filter(|(_, it)| expressions.is_resolvable(it, image));
        // gdb takes any single location of an array's length for an address.
        if let [(code, _)] = all
            && self.decl(variable.decl).name.is_some()
            && *code == (scope[0].start..scope[scope.len() - 1].end)
        {
            for (_, only) in locations {
                self.set_expression(entry, gimli::DW_AT_location, |out| {
                    out.copy(expressions, only)
                });
            }
            return;
        }
        let base = self.split_file.map_or(self.base_of(function.symbol()), |_| Base::EachStart);
        for (code, expression) in locations {
            self.locations.location((function.symbol(), base), code, expressions, expression);
        }
        if let Some(list) = self.locations.end_list() {
            self.set(entry, gimli::DW_AT_location, Value::Field(list));
        }
    }

    fn call_site(&mut self, subprogram: EntryId, function: &EmittedFunction, call: &Call) {
        let returns_to = Referent::Code(function.symbol(), call.returns_to);
        let entry = self.add(subprogram, gimli::DW_TAG_call_site);
        self.set(entry, gimli::DW_AT_call_return_pc, Value::Field(returns_to));
        self.flag(entry, gimli::DW_AT_call_tail_call, call.is_tail);
        let Some(callee) = call.callee else { return };
        let origin = self.subprograms.get(&callee).copied().unwrap_or_else(|| {
            let declaration = self.subprogram(callee);
            self.flag(declaration, gimli::DW_AT_declaration, true);
            self.subprograms.insert(callee, declaration);
            declaration
        });
        self.set(entry, gimli::DW_AT_call_origin, Value::Entry(origin));
        let expressions = &function.description.expressions;
        for (reg, value) in &function.description.arguments[call.arguments.clone()] {
            if expressions.is_resolvable(value, self.image) {
                let parameter = self.add(entry, gimli::DW_TAG_call_site_parameter);
                self.set_expression(parameter, gimli::DW_AT_location, |out| out.register(*reg));
                self.set_expression(parameter, gimli::DW_AT_call_value, |out| {
                    out.copy(expressions, value)
                });
            }
        }
    }
}
