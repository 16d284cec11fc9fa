//! The function's entry: parameters come from their incoming places to their homes, and a variadic
//! function saves the registers that `va_arg` may want.

use gimlet_base::target::Unit;
use gimlet_base::{Location, Runtime, ScopeId};
use gimlet_gimple::{self as gimple, Op, Passing, SlotId, StatementId, Value, ValueId};
use gimlet_x86::{Mem, Mode, Operand, Reg, pat};
use smallvec::{SmallVec, smallvec};

use super::Expander;
use super::abi::{
    ArgumentLocation, Arguments, GENERAL_ARGUMENTS, MICROSOFT_ARGUMENTS, SSE_ARGUMENTS,
    kept_for_microsoft,
};
use crate::ir::Cleanups;
use crate::{Binding, Kind, Note, Param};

const GENERAL_SAVE_SIZE: usize = GENERAL_ARGUMENTS.len() * 8;
const SAVE_AREA_SIZE: usize = GENERAL_SAVE_SIZE + SSE_ARGUMENTS * 16;

pub struct Incoming {
    layout: Arguments,
    /// Where the argument registers are saved, once a `va_start` has asked.
    save_area: Option<Mem>,
    /// Those of the named parameters are saved too.
    saves_all: bool,
    /// Under `ms_abi`: the registers that the caller expects back, and the pseudos that hold them.
    kept: Vec<Binding>,
    /// The last of the leading statements that store a parameter in its slot.
    pub last_homing: Option<StatementId>,
    /// The stores that do so, by the parameter that each stores.
    homings: SmallVec<[(ValueId, StatementId); 6]>,
}

impl Incoming {
    pub fn new(function: &gimple::Function) -> Self {
        let parameters = function.parameters.iter();
        let parameters = parameters.map(|it| (it.passing, function.ty(it.value)));
        let layout = Arguments::of(function.traits.is_microsoft, parameters);
        let homings = homing_stores(function);
        let (save_area, saves_all, kept) = Default::default();
        Self {
            layout,
            save_area,
            saves_all,
            kept,
            last_homing: homings.last().map(|it| it.1),
            homings,
        }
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
        let saved = self.registers_to_save(&mut bindings);
        bindings.extend(self.kept_registers());
        self.emit(Kind::Entry(bindings));
        self.find_offset_table();
        for (Binding { mode, value, .. }, memory) in saved {
            self.mov(mode, memory, value);
        }
        for (parameter, &place) in second_walk {
            self.receive(parameter, place);
        }
        if let Some(cleanups) = &self.rtl.frame.cleanups {
            self.mov(Mode::DI, Mem::at(Reg::VIRTUAL_STACK_VARS, cleanups.chain), 0);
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
    fn registers_to_save(&mut self, bindings: &mut Vec<Binding>) -> Vec<(Binding, Mem)> {
        let Some(area) = self.incoming.save_area else { return Vec::new() };
        let Arguments { general_count, sse_count, .. } = match self.incoming.saves_all {
            true => Arguments::default(),
            false => Arguments { places: SmallVec::new(), ..self.incoming.layout },
        };
        let (registers, sse_end) = match self.gimple.traits.is_microsoft {
            true => (&MICROSOFT_ARGUMENTS[..], 0),
            false => (&GENERAL_ARGUMENTS[..], self.saved_sse_registers()),
        };
        let general =
            (general_count..registers.len()).map(|index| (registers[index], Mode::DI, index * 8));
        let sse = (sse_count..sse_end)
            .map(|index| (Reg::xmm(index as u32), Mode::V4SF, GENERAL_SAVE_SIZE + index * 16));
        let save = |(reg, mode, offset): (Reg, Mode, usize)| {
            let binding = bindings.iter().find(|it| it.reg == reg).copied().unwrap_or_else(|| {
                bindings.push(Binding { reg, mode, value: self.temporary(mode).into() });
                bindings[bindings.len() - 1]
            });
            (binding, Mem { disp: area.disp + offset as i32, ..area })
        };
        general.chain(sse).map(save).collect()
    }

    fn saved_sse_registers(&self) -> usize {
        if self.features.lacks(Unit::Sse) { 0 } else { SSE_ARGUMENTS }
    }

    /// What each return must give back as it came.
    pub(super) fn kept_registers(&mut self) -> Vec<Binding> {
        if self.gimple.traits.is_microsoft && self.incoming.kept.is_empty() {
            let has_sse = !self.features.lacks(Unit::Sse);
            let keep = |(reg, mode)| Binding { reg, mode, value: self.temporary(mode).into() };
            self.incoming.kept =
                kept_for_microsoft().filter(|it| has_sse || it.1 == Mode::DI).map(keep).collect();
        }
        self.incoming.kept.clone()
    }

    /// With room for an address after the registers.
    fn save_area(&mut self) -> Mem {
        let area = self.incoming.save_area;
        let size = if self.features.lacks(Unit::Sse) && !self.gimple.traits.pinned {
            GENERAL_SAVE_SIZE
        } else {
            SAVE_AREA_SIZE + 8
        };
        let area = area.unwrap_or_else(|| self.allocate(size as u64, self.rtl.frame.boundary()));
        *self.incoming.save_area.insert(area)
    }

    pub(super) fn expand_save_arguments(&mut self, result: ValueId) {
        let area = self.save_area();
        self.incoming.saves_all = true;
        let on_stack = compute!(self, pat::LEA, Mode::DI, incoming(0));
        self.mov(Mode::DI, Mem { disp: area.disp + SAVE_AREA_SIZE as i32, ..area }, on_stack);
        emit!(self, pat::LEA, Mode::DI, self.dest(result), area);
    }

    pub(super) fn expand_cleanup_chain(&mut self, result: ValueId) {
        let chain = match &self.rtl.frame.cleanups {
            Some(cleanups) => cleanups.chain,
            None => {
                let chain = self.allocate(16, 8).disp;
                let resume = self.call_target(self.symbols.runtime(Runtime::_Unwind_Resume));
                if matches!(resume, Operand::Reg(_)) || self.options.machine.branch_thunks {
                    self.error("'cleanup' under -fexceptions is not supported with -mcmodel=large or -mindirect-branch");
                }
                self.rtl.frame.cleanups = Some(Cleanups { chain, resume, rules: Vec::new() });
                chain
            }
        };
        emit!(self, pat::LEA, Mode::DI, self.dest(result), Mem::at(Reg::VIRTUAL_STACK_VARS, chain));
    }

    pub(super) fn expand_va_start(&mut self, list: ValueId) {
        if self.gimple.traits.is_microsoft {
            // The registers go to their words among the arguments, and the list is one pointer.
            self.incoming.save_area = Some(incoming(0));
            let next = incoming(8 * self.incoming.layout.general_count as u64);
            let (next, list) = (compute!(self, pat::LEA, Mode::DI, next), self.address(list));
            return self.mov(Mode::DI, list, next);
        }
        let area = self.save_area();
        let Arguments { general_count, sse_count, stack_size, .. } = self.incoming.layout;
        let list = self.address(list);
        for (field, offset) in [(0, general_count * 8), (4, GENERAL_SAVE_SIZE + sse_count * 16)] {
            let field = self.displaced(list, field);
            self.mov(Mode::SI, field, offset as i64);
        }
        for (field, area) in [(8, incoming(stack_size)), (16, area)] {
            let pointer = compute!(self, pat::LEA, Mode::DI, area);
            let field = self.displaced(list, field);
            self.mov(Mode::DI, field, pointer);
        }
    }
}
