//! Variable tracking: where each variable is at each instruction of the finished code.
//!
//! A bind says which *value* a variable has, in terms of pseudos, and `reload` has noted where each
//! such pseudo is defined. From there, values are followed through moves, spills and clobbers.
//!
//! ```text
//! (defined r70 edi)
//! (var_location n r70)      n is in edi
//! movl %edi, %ebx           n is in ebx
//! call f
//! movl %eax, %ebx           n is what edi held on entry
//! ```
//!
//! What is known on entry to a block is what is known on every edge into it, so a value may be
//! lost but is never wrong.

mod arguments;
mod effects;
mod expression;
mod facts;
mod flow;
mod ranges;
mod state;
mod subjects;

use gimlet_base::Level;
use gimlet_x86::{self as x86, DebugOp, Part, Piece, Whereabouts};

use crate::Function;
use subjects::Subjects;

/// Fills in the variables and the call sites of `out`, which `final` made from `function`.
pub fn describe(function: &Function, out: &mut x86::Function, level: Level) {
    let variable = |it: &gimlet_gimple::Variable| x86::Variable {
        decl: it.decl,
        scope: it.scope,
        is_inherited: it.is_inherited,
        home: None,
        parts: Vec::new(),
    };
    out.variables = function.variables.iter().map(variable).collect();
    for &(id, slot) in &function.variable_slots {
        let home = expression::address(&function.frame, &slot).map(Whereabouts::Memory);
        out.variables[id.index()].home =
            home.map(|home| if function.variables[id].indirect { pointee(home) } else { home });
    }
    if level == Level::O0 {
        return;
    }

    let subjects = Subjects::of(function);
    let effects = effects::Effects::of(function, &subjects);
    let entries = flow::solve(function, &subjects, &effects);
    let (ranges, call_sites) = ranges::trace(function, &subjects, &effects, &entries, &out.items);
    out.call_sites = call_sites;
    for (track, mut ranges) in subjects.tracks.iter().zip(ranges) {
        if function.variables[track.variable].indirect {
            ranges.iter_mut().for_each(|it| it.whereabouts = pointee(it.whereabouts.clone()));
        }
        let piece = track.piece.map(|it| Piece { offset: it.offset, size: it.size });
        out.variables[track.variable.index()].parts.push(Part { piece, ranges });
    }
}

/// Where an object is, given where its address is.
fn pointee(pointer: Whereabouts) -> Whereabouts {
    Whereabouts::Memory(expression::contents(pointer, 8))
}

/// A computation of one step.
fn just(step: DebugOp) -> x86::DebugExpr {
    smallvec::smallvec![step]
}
