//! The homes of parameters and automatic variables.
//!
//! When optimising, a scalar whose address is never taken lives in a name. All else has a slot,
//! and at `-O0` so has every named variable, where a debugger finds it.

use gimlet_base::DeclId;
use gimlet_base::options::Sanitizers;
use gimlet_gimple::{Intrinsic, Op, Ty, Value, ValueId, Variable, VariableId};
use gimlet_tree::{DeclKind, Init, Size, Type};

use crate::gimplifier::{Gimplifier, Rvalue, Shape};
use crate::lvalue::{Address, Lvalue};

#[derive(Clone, Copy)]
pub struct Home {
    pub lvalue: Lvalue,
    pub variable: Option<VariableId>,
}

impl Gimplifier<'_> {
    pub fn local(&mut self, decl: DeclId) -> Lvalue {
        let ty = self.unit[decl].ty;
        let mut address = match self.home(decl).lvalue {
            home if self.has_variable_size(ty) => {
                Address::of(self.read(home, Type::VOID_POINTER).scalar())
            }
            Lvalue::Memory(address) => address,
            other => return other,
        };
        address.volatile = ty.is_volatile();
        Lvalue::Memory(address)
    }

    /// The value of a `size_t` that the parser made up.
    pub fn read_hidden(&mut self, decl: DeclId) -> ValueId {
        let lvalue = self.local(decl);
        self.read(lvalue, Type::SIZE).scalar()
    }

    pub fn has_variable_size(&self, ty: Type) -> bool {
        matches!(self.types.size(ty), Some(Size::Variable(_)))
    }

    /// The size and alignment of a local's home. One of variable size keeps a pointer there.
    pub fn home_layout(&self, decl: DeclId) -> (u64, u64) {
        let ty = self.unit[decl].ty;
        match self.types.size(ty) {
            Some(Size::Variable(_)) => (8, 8),
            size => {
                let size = if let Some(Size::Fixed(size)) = size { size } else { 0 };
                // The ABI aligns arrays of 16 bytes or more for SSE.
                let is_long_array = size >= 16 && self.types.element(ty).is_some();
                let boundary = self.options.machine.stack_boundary.into();
                (size, self.unit.align(decl).max(if is_long_array { boundary } else { 1 }))
            }
        }
    }

    /// Where a local lives. The home is made at first sight.
    pub fn home(&mut self, decl: DeclId) -> Home {
        if self.unit.local(decl).is_some_and(|local| local.is_captured) {
            return Home { lvalue: Lvalue::Memory(self.captured(decl)), variable: None };
        }
        if let Some(&home) = self.homes.get(&decl) {
            return home;
        }
        let variable = self.new_variable(decl);
        let lvalue = match self.name_type(decl) {
            Some(ty) => {
                let name = self.function.new_name(ty, variable);
                self.home_names.insert(name);
                Lvalue::Name(name)
            }
            None => {
                let (size, align) = self.home_layout(decl);
                let address = self.slot_for(variable, size, align);
                self.note_contents(address, self.unit[decl].ty);
                Lvalue::Memory(address)
            }
        };
        if self.sanitizes(Sanitizers::ADDRESS) {
            self.watch(decl, lvalue);
        }
        self.homes.insert(decl, Home { lvalue, variable });
        Home { lvalue, variable }
    }

    fn new_variable(&mut self, decl: DeclId) -> Option<VariableId> {
        let name = self.is_described(decl).then_some(self.unit[decl].name)?;
        let indirect = self.has_variable_size(self.unit[decl].ty);
        Some(self.function.variables.push(Variable {
            name,
            decl,
            scope: self.location.scope,
            indirect,
            is_inherited: false,
        }))
    }

    /// Tells the debugger where in a frame record a variable is.
    pub fn describe_if_captured(&mut self, decl: DeclId, is_inherited: bool) {
        let is_captured = self.unit.local(decl).is_some_and(|local| local.is_captured);
        if !is_captured || self.has_variable_size(self.unit[decl].ty) {
            return;
        }
        let Some(variable) = self.new_variable(decl) else { return };
        let described = &mut self.function.variables[variable];
        (described.indirect, described.is_inherited) = (true, is_inherited);
        let address = self.captured(decl);
        let pointer = Rvalue::Scalar(self.pointer(address));
        let home = match self.is_optimizing() {
            true => Lvalue::Name(self.function.new_name(Ty::POINTER, Some(variable))),
            false => Lvalue::Memory(self.slot_for(Some(variable), 8, 8)),
        };
        self.write(home, Type::VOID_POINTER, pointer);
    }

    fn slot_for(&mut self, variable: Option<VariableId>, size: u64, align: u64) -> Address {
        let address = self.new_slot(size, align);
        if let Value::Slot(slot, _) = *self.function.value(address.base) {
            self.function.slots[slot].variable = variable;
        }
        address
    }

    /// Whether a debugger needs it.
    fn is_described(&self, decl: DeclId) -> bool {
        self.unit[decl].name.is_some() || self.unit.local(decl).is_some_and(|it| it.is_length)
    }

    /// The type of the name that a local can live in, if it can.
    fn name_type(&self, decl: DeclId) -> Option<Ty> {
        let ty = self.unit[decl].ty;
        if self.is_described(decl) && !self.is_optimizing() {
            return None;
        }
        let escapes = self.unit.local(decl).is_some_and(|it| it.address_taken) || ty.is_volatile();
        match self.shape(ty) {
            // A vector's lanes are reached through memory; scalar replacement undoes that.
            Shape::Scalar(scalar)
                if !escapes && !scalar.is_vector() && !self.travels_in_pieces(ty) =>
            {
                Some(scalar)
            }
            _ => self.has_variable_size(ty).then_some(Ty::POINTER),
        }
    }

    pub fn declare(&mut self, decl: DeclId, init: Init) {
        let ty = self.unit[decl].ty;
        let local = match self.unit[decl].kind {
            DeclKind::Local(local) => local,
            DeclKind::Static(_) => {
                self.new_variable(decl);
                return;
            }
            _ => return,
        };
        let home = self.home(decl).lvalue;
        self.describe_if_captured(decl, false);
        if !local.is_captured {
            self.note_declared(home);
        }
        let is_dynamic = self.has_variable_size(ty);
        if is_dynamic {
            self.save_stack(decl);
            let size = self.size_of(ty);
            let address = self.allocate(size, self.unit.align(decl));
            self.write(home, Type::VOID_POINTER, Rvalue::Scalar(address));
        }
        match init {
            Init::None => {
                let register = local.register.map(|it| self.names[it].trim_start_matches('%'));
                if matches!(register, Some("sp" | "esp" | "rsp")) {
                    let now =
                        self.emit().value(Op::Intrinsic(Intrinsic::StackSave), &[], Ty::POINTER);
                    let value = self.convert(Rvalue::Scalar(now), Type::SIZE, ty);
                    self.write(home, ty, value);
                } else if register.is_none() && self.is_filled(decl) {
                    self.fill(decl);
                }
            }
            Init::Value(value) => {
                let lvalue = self.local(decl);
                self.initialize(lvalue, value);
            }
            Init::Parts(parts) => {
                let lvalue = self.local(decl);
                self.initialize_parts(lvalue, ty, parts);
            }
        }
        if is_dynamic || local.cleanup.is_some() {
            self.jumps.guard = Some(decl);
            if self.options.exceptions {
                self.link_cleanup(decl);
            }
        }
    }
}
