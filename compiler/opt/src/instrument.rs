//! The passes of the crate `instrument`, in the form of the others.

use gimlet_gimple::Function;
use gimlet_instrument as instrument;

use crate::Context;

pub fn profile(function: &mut Function, context: &mut Context) {
    let outcome = instrument::coverage::run(function, context.unit.symbols, context.unit.options);
    context.report.errors.extend(outcome.err().map(|error| *error));
}

pub fn lifetimes(function: &mut Function, _: &mut Context) {
    instrument::address::lifetimes::run(function);
}

pub fn address(function: &mut Function, context: &mut Context) {
    instrument::address::run(
        function,
        context.unit.symbols,
        context.unit.names,
        context.unit.options,
    );
}

pub fn thread(function: &mut Function, context: &mut Context) {
    instrument::thread::run(function, context.unit.symbols, context.unit.options);
}

pub fn undefined(function: &mut Function, context: &mut Context) {
    instrument::undefined::run(function, context.unit.symbols);
}
