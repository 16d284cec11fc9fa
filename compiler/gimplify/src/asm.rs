//! `asm` statements: each operand becomes a value or an address.

use gimlet_base::Name;
use gimlet_gimple::{Asm, AsmOperand, Op, Ty, ValueId, Values};
use gimlet_tree::{self as tree, ExprId, ExprKind, Type};

use crate::gimplifier::{Gimplifier, Rvalue, Shape};
use crate::jump::Target;
use crate::lvalue::Lvalue;
use crate::machine::segment_of;

/// An output that comes back as a value.
struct Output {
    lvalue: Lvalue,
    ty: Type,
}

impl Gimplifier<'_> {
    pub fn asm(&mut self, source: &tree::Asm) {
        let mut asm = Asm {
            template: source.template.clone(),
            is_basic: source.is_basic,
            volatile: source.is_volatile,
            outputs: Vec::new(),
            inputs: Vec::new(),
            clobbers: source.clobbers.clone(),
            labels: source.labels.len(),
        };
        let (mut operands, mut outputs, mut types) = (Vec::new(), Vec::new(), Vec::new());
        let mut read_outputs = Vec::new();
        for (index, output) in source.outputs.iter().enumerate() {
            let (ty, carrier) = (self.unit[output.value].ty, self.carrier(output));
            let is_read = output.constraint.contains('+');
            if let Some(carrier) = carrier {
                let lvalue = self.lvalue(output.value);
                let is_global_register = matches!(lvalue, Lvalue::Register(_));
                asm.volatile |= is_global_register;
                if is_read {
                    let value = match is_global_register {
                        true => Rvalue::Scalar(self.function.undefined(carrier)),
                        false => self.read(lvalue, ty),
                    };
                    let tie = AsmOperand {
                        constraint: index.to_string(),
                        in_memory: false,
                        pointee: None,
                        register: None,
                    };
                    read_outputs.push((tie, self.carried(value, ty, carrier)));
                }
                outputs.push(Output { lvalue, ty });
                types.push(carrier);
            } else {
                let address = self.address_operand(output.value);
                read_outputs.extend(is_read.then(|| (self.operand(output, "m".into()), address)));
                operands.push(address);
            }
            asm.outputs.push(self.operand(output, output.constraint.replace('+', "=")));
        }
        for input in &source.inputs {
            let carrier = self.carrier(input);
            let is_global = matches!(self.unit[input.value].kind, ExprKind::Global(..));
            let operand = self.operand(input, input.constraint.clone());
            operands.push(match carrier {
                // A global register variable is where it belongs already.
                Some(carrier) if is_global && operand.register.is_some() => {
                    self.function.undefined(carrier)
                }
                Some(carrier) => {
                    let value = self.value(input.value);
                    self.carried(value, self.unit[input.value].ty, carrier)
                }
                None => self.address_operand(input.value),
            });
            asm.inputs.push(operand);
        }
        for (operand, value) in read_outputs {
            asm.inputs.push(operand);
            operands.push(value);
        }

        if asm.labels > 0 {
            capture_flags(&mut asm);
        }
        let (op, results) =
            (Op::Asm(self.function.asms.push(asm)), self.function.new_names(&types));
        if source.labels.is_empty() {
            self.emit().statement(op, &operands, results);
            self.deliver(&outputs, results);
        } else {
            self.asm_goto(op, operands, &outputs, results, &source.labels);
        }
    }

    /// Each way out gets a block of its own, in which the outputs are stored.
    fn asm_goto(
        &mut self,
        op: Op,
        mut operands: Vec<ValueId>,
        outputs: &[Output],
        results: Values,
        labels: &[tree::LabelId],
    ) {
        let after = self.function.new_label();
        let mut targets = vec![Target { label: after, guard: self.jumps.guard }];
        targets.extend(
            labels.iter().map(|&it| Target { label: self.label(it), guard: self.unit[it].guard }),
        );
        let landings: Vec<ValueId> = targets.iter().map(|_| self.function.new_label()).collect();
        operands.extend(&landings);
        self.emit().statement(op, &operands, results);
        for (landing, target) in landings.into_iter().zip(targets) {
            self.define(landing);
            self.deliver(outputs, results);
            self.leave_for(target);
        }
        self.define(after);
    }

    fn deliver(&mut self, outputs: &[Output], results: Values) {
        for (output, result) in outputs.iter().zip(results) {
            match (output.lvalue, self.shape(output.ty)) {
                (Lvalue::Register(_), _) => {}
                (Lvalue::Memory(address), Shape::Memory | Shape::Complex(_)) => {
                    self.store(address, result)
                }
                _ => _ = self.write(output.lvalue, output.ty, Rvalue::Scalar(result)),
            }
        }
    }

    /// The type in which an operand travels as a value, or `None` if it stays in memory.
    fn carrier(&self, operand: &tree::AsmOperand) -> Option<Ty> {
        let is_memory_or_modifier = |letter| "moV<>=+&%,*?!# ".contains(letter);
        let ty = self.unit[operand.value].ty;
        match self.shape(ty) {
            _ if operand.constraint.chars().all(is_memory_or_modifier) => None,
            Shape::Scalar(scalar) => Some(scalar),
            _ => match self.types.fixed_size(ty)? {
                8 if operand.constraint.contains('x') => Some(Ty::F64),
                size => Ty::int_of_size(size),
            },
        }
    }

    fn carried(&mut self, value: Rvalue, ty: Type, carrier: Ty) -> ValueId {
        match value {
            Rvalue::Scalar(scalar) => scalar,
            _ => {
                let address = self.in_memory(value, ty);
                self.load(address, carrier)
            }
        }
    }

    fn address_operand(&mut self, value: ExprId) -> ValueId {
        let address = self.address(value);
        self.pointer(address)
    }

    fn operand(&self, source: &tree::AsmOperand, constraint: String) -> AsmOperand {
        let (ty, in_memory) = (self.unit[source.value].ty, self.carrier(source).is_none());
        let (pointee, register) = match self.shape(ty) {
            _ if !in_memory => (None, self.bound_register(source.value).map(|it| &self.names[it])),
            Shape::Scalar(scalar) => (Some(scalar), segment_of(ty)),
            _ => (None, segment_of(ty)),
        };
        AsmOperand { constraint, in_memory, pointee, register: register.map(Into::into) }
    }

    fn bound_register(&self, value: ExprId) -> Option<Name> {
        match self.unit[value].kind {
            ExprKind::Local(decl) => self.unit.local(decl)?.register,
            ExprKind::Global(symbol, _) => self.global_register(symbol),
            _ => None,
        }
    }
}

/// The flags do not outlive a block, so an `asm goto` puts its conditions in registers itself. As in
/// gcc 12, those hold only where it falls through.
fn capture_flags(asm: &mut Asm) {
    for (number, output) in asm.outputs.iter_mut().enumerate() {
        if let Some((_, condition)) = output.constraint.split_once("@cc") {
            asm.template += &format!(
                "\n\tset{condition} %b{number}\n\t{{movzbl %b{number}, %k{number}|movzx %k{number}, %b{number}}}"
            );
            output.constraint = "=r".into();
        }
    }
}
