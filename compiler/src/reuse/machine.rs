//! The links in a function's machine code.
//!
//! The patterns here name every field and variant, so that a new one cannot be forgotten.

use gimlet_gimple::{Link, Linked};
use gimlet_x86::{
    Anchor, CallSite, DebugOp, Function, InlineAsm, Item, Mem, Operand, Part, Variable,
    VariableRange, Whereabouts,
};

use crate::rounds::Machine;

impl Linked for Machine {
    fn each_link(&mut self, visit: &mut impl FnMut(Link)) {
        #[rustfmt::skip]
        let Function {
            symbol, items, label_symbols, scopes, variables, call_sites,
            alignment: _, label_count: _, constants: _, jump_tables: _, landing_pad: _,
        } = &mut self.function;
        visit(Link::Symbol(symbol));
        items.iter_mut().for_each(|item| in_item(item, visit));
        label_symbols.iter_mut().for_each(|(symbol, _)| visit(Link::Symbol(symbol)));
        scopes.raw.each_link(visit);
        for Variable { decl, home, parts, scope: _, is_inherited: _ } in variables {
            visit(Link::Decl(decl));
            home.iter_mut().for_each(|home| in_whereabouts(home, visit));
            for Part { ranges, piece: _ } in parts {
                for VariableRange { whereabouts, start: _, end: _ } in ranges {
                    in_whereabouts(whereabouts, visit);
                }
            }
        }
        for CallSite { callee, arguments, item: _, is_tail: _ } in call_sites {
            callee.each_link(visit);
            arguments.iter_mut().for_each(|(_, value)| in_expression(value, visit));
        }
        self.references.each_link(visit);
    }
}

fn in_item(item: &mut Item, visit: &mut impl FnMut(Link)) {
    match item {
        Item::Insn(insn, origin) => {
            insn.operands_mut().iter_mut().for_each(|operand| in_operand(operand, visit));
            visit(Link::Span(&mut origin.location.span));
        }
        Item::Asm(asm, origin) => {
            let InlineAsm { operands, template: _, is_basic: _, has_avx: _ } = &mut **asm;
            operands.iter_mut().for_each(|it| in_operand(&mut it.operand, visit));
            visit(Link::Span(&mut origin.location.span));
        }
        Item::Statement(location) => visit(Link::Span(&mut location.span)),
        Item::Label(_) | Item::Align { .. } | Item::Cfi(_) | Item::PrologueEnd => {}
    }
}

fn in_operand(operand: &mut Operand, visit: &mut impl FnMut(Link)) {
    match operand {
        Operand::Mem(Mem { anchor, .. }) | Operand::Address(anchor, _) => {
            if let Anchor::Symbol(symbol, _) = anchor {
                visit(Link::Symbol(symbol));
            }
        }
        Operand::Reg(_) | Operand::Imm(_) | Operand::Label(_) | Operand::Cond(_) => {}
    }
}

fn in_whereabouts(whereabouts: &mut Whereabouts, visit: &mut impl FnMut(Link)) {
    match whereabouts {
        Whereabouts::Memory(it) | Whereabouts::Value(it) => in_expression(it, visit),
        Whereabouts::Register(_) => {}
    }
}

fn in_expression(expression: &mut [DebugOp], visit: &mut impl FnMut(Link)) {
    for op in expression {
        if let DebugOp::Address(symbol) = op {
            visit(Link::Symbol(symbol));
        }
    }
}
