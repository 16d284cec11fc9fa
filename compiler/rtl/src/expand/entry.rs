//! The function's entry: parameters come from their incoming places to their homes, and a variadic
//! function saves the registers that `va_arg` may want.

use gimlet_base::target::Unit;
use gimlet_base::{Location, ScopeId};
use gimlet_gimple::{self as gimple, Op, Passing, SlotId, StatementId, Value, ValueId};
use gimlet_x86::{Mem, Mode, Operand, Reg};
use smallvec::{SmallVec, smallvec};

use super::Expander;
use super::abi::{ArgumentLocation, Arguments, GENERAL_ARGUMENTS, SSE_ARGUMENTS};
use crate::{Binding, Kind, Note, Param};

const GENERAL_SAVE_SIZE: usize = GENERAL_ARGUMENTS.len() * 8;

pub struct Incoming {
    layout: Arguments,
    /// Where the argument registers are saved, once a `va_start` has asked.
    save_area: Option<Mem>,
    /// The last of the leading statements that store a parameter in its slot.
    pub last_homing: Option<StatementId>,
    /// The stores that do so, by the parameter that each stores.
    homings: SmallVec<[(ValueId, StatementId); 6]>,
}

impl Incoming {
    pub fn new(function: &gimple::Function) -> Self {
        let parameters = function.parameters.iter();
        let layout = Arguments::assign(parameters.map(|it| (it.passing, function.ty(it.value))));
        let homings = homing_stores(function);
        Self { layout, save_area: None, last_homing: homings.last().map(|it| it.1), homings }
    }

    /// The slots that live among the incoming arguments.
    pub fn slot_homes(&self, function: &gimple::Function) -> SmallVec<[(SlotId, Mem); 2]> {
        let homes =
            function.parameters.iter().zip(&self.layout.places).filter_map(|(it, place)| {
                match (*function.value(it.value), *place) {
                    (Value::Slot(slot, _), ArgumentLocation::Stack(offset)) => {
                        Some((slot, incoming(offset)))
                    }
                    _ => None,
                }
            });
        homes.collect()
    }
}

fn homing_stores(function: &gimple::Function) -> SmallVec<[(ValueId, StatementId); 6]> {
    let first = function[function.outgoing(gimple::BlockId::ENTRY)[0]].to();
    let mut stores = SmallVec::new();
    for statement in function.code(first).take_while(|_| function.incoming(first).len() == 1) {
        match (function[statement].op, function.operands(statement)) {
            (Op::Store(_), &[base, mut value])
                if matches!(function.value(base), Value::Slot(..)) =>
            {
                while let Some((Op::Unary(_) | Op::Binary(_), inputs)) = function.computation(value)
                {
                    value = inputs[0];
                }
                if !function.is_name(value) || function.definition(value).is_some() {
                    break;
                }
                stores.push((value, statement));
            }
            (Op::Unary(_) | Op::Binary(_), _) => {}
            _ => break,
        }
    }
    stores
}

fn incoming(offset: u64) -> Mem {
    Mem::at(Reg::VIRTUAL_INCOMING_ARGS, offset as i32)
}

impl Expander<'_> {
    pub(super) fn expand_entry(&mut self) {
        self.start_run(None);
        self.location = Location { span: self.gimple.span, scope: ScopeId::FUNCTION };
        let places = self.incoming.layout.places.clone();
        let parameters = || self.gimple.parameters.iter().zip(&places);
        let (first_walk, second_walk) = (parameters(), parameters());

        let mut bindings = Vec::with_capacity(places.len());
        for (parameter, place) in first_walk.filter(|(_, place)| !place.registers().is_empty()) {
            self.bind_outputs(parameter.value, place, &mut bindings);
        }
        if !self.gimple.binds.is_empty() {
            self.rtl.arrivals = bindings.clone();
        }
        let saved = self.registers_to_save();
        bindings.extend(saved.iter().map(|&(binding, _)| binding));
        self.emit(Kind::Entry(bindings));
        self.find_offset_table();
        for (Binding { mode, value, .. }, memory) in saved {
            self.mov(mode, memory, value);
        }
        for (parameter, &place) in second_walk {
            self.receive(parameter, place);
        }
        self.set_canary();
        if self.incoming.last_homing.is_none() {
            self.emit(Kind::Note(Note::PrologueEnd));
        }
    }

    /// Loads a parameter that came on the stack, and records where any parameter is.
    fn receive(&mut self, parameter: &gimple::Parameter, place: ArgumentLocation) {
        let gimple::Parameter { value, passing, variable, .. } = *parameter;
        let mut param = Param { variable, incoming: smallvec![], home: smallvec![] };
        param.incoming.extend(place.registers().iter().map(|&reg| Operand::Reg(reg)));
        if let ArgumentLocation::Stack(offset) = place {
            param.incoming.push(incoming(offset).into());
            if matches!(passing, Passing::Memory { .. }) {
                param.home = param.incoming.clone();
            } else {
                // A debugger can find it there, whether or not the code reads it.
                if !self.is_wanted(value) || !self.gimple.binds.is_empty() {
                    for (pseudo, offset) in self.dests(value).zip([offset, offset + 8]) {
                        self.emit(Kind::Note(Note::Defined(pseudo, Some(incoming(offset).into()))));
                    }
                }
                match self.is_wanted(value) {
                    true => self.load(value, incoming(offset)),
                    false => param.home = param.incoming.clone(),
                }
            }
        }
        let homing = self.incoming.homings.iter().take(64).find(|it| it.0 == value);
        if let Some(slot) = homing.and_then(|&(_, store)| self.stored_slot(store)) {
            param.home = smallvec![slot.into()];
        } else if param.home.is_empty() {
            param.home.extend(self.dests(value).map(Operand::Reg));
        }
        match self.rtl.params.last_mut() {
            Some(first_half) if variable.is_some() && first_half.variable == variable => {
                first_half.incoming.extend(param.incoming);
                first_half.home.extend(param.home);
            }
            _ => self.rtl.params.push(param),
        }
    }

    fn stored_slot(&self, store: StatementId) -> Option<Mem> {
        let Op::Store(access) = self.gimple[store].op else { return None };
        self.constant_address(self.gimple.operand(store, 0))?.offset(access.offset.into())
    }

    /// The argument registers that the named parameters leave, each with its place in the save
    /// area. Storing all the SSE ones costs about as much as asking `al` whether to.
    fn registers_to_save(&mut self) -> Vec<(Binding, Mem)> {
        let Some(area) = self.incoming.save_area else { return Vec::new() };
        let Arguments { general_count, sse_count, .. } = self.incoming.layout;
        let general = (general_count..GENERAL_ARGUMENTS.len())
            .map(|index| (GENERAL_ARGUMENTS[index], Mode::DI, index * 8));
        let sse = (sse_count..self.saved_sse_registers())
            .map(|index| (Reg::xmm(index as u32), Mode::V4SF, GENERAL_SAVE_SIZE + index * 16));
        let save = |(reg, mode, offset): (Reg, Mode, usize)| {
            let binding = Binding { reg, mode, value: self.temporary(mode).into() };
            (binding, Mem { disp: area.disp + offset as i32, ..area })
        };
        general.chain(sse).map(save).collect()
    }

    fn saved_sse_registers(&self) -> usize {
        if self.features.lacks(Unit::Sse) { 0 } else { SSE_ARGUMENTS }
    }

    pub(super) fn expand_va_start(&mut self, list: ValueId) {
        let area = self.incoming.save_area;
        let size = GENERAL_SAVE_SIZE + self.saved_sse_registers() * 16;
        let area = area.unwrap_or_else(|| self.allocate(size as u64, self.rtl.frame.boundary()));
        self.incoming.save_area = Some(area);
        let Arguments { general_count, sse_count, stack_size, .. } = self.incoming.layout;
        let list = self.address(list);
        for (field, offset) in [(0, general_count * 8), (4, GENERAL_SAVE_SIZE + sse_count * 16)] {
            let field = self.displaced(list, field);
            self.mov(Mode::SI, field, offset as i64);
        }
        for (field, area) in [(8, incoming(stack_size)), (16, area)] {
            let pointer = compute!(self, gimlet_x86::pat::LEA, Mode::DI, area);
            let field = self.displaced(list, field);
            self.mov(Mode::DI, field, pointer);
        }
    }
}
