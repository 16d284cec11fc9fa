//! Makes an `int` counter that indexes an array as wide as a pointer, so that the loop need not
//! sign-extend it. That is sound because a signed counter may not overflow.
//!
//! ```text
//!   # i = PHI <0, next>                     # w = PHI <0, w_next>
//!   x = (long) i;                  =>       i = (int) w;
//!   ... a[x] ...                            ... a[w] ...
//!   next ={nsw} i + 1;                      w_next ={nsw} w + 1;
//! ```

use gimlet_base::Span;
use gimlet_gimple::{BinaryOp, Builder, Function, Op, Position, StatementId, Ty, UnaryOp, ValueId};

use super::counter::Counter;
use super::shape::{Shape, add_preheaders, shapes};
use crate::Context;

/// How many operations may lie between the counter and an extension, as in `a[4 * i + k]`.
const DEEPEST: usize = 3;

pub fn run(function: &mut Function, context: &mut Context) {
    add_preheaders(function, context);
    let loops = context.loops(function);
    for shape in shapes(&loops) {
        for counter in shape.counters(function) {
            if function.ty(counter.current) == Ty::I32
                && function[counter.increment].no_signed_wrap
                && is_extended(function, shape, counter.current, DEEPEST)
            {
                let location = function[counter.increment].location;
                context.report.remark(true, location, || "loop counter widened to 64 bits".into());
                widen(function, shape, counter);
            }
        }
    }
}

/// The statements of the loop that use `value`, as far as they can be done on a wide value too.
fn users(function: &Function, shape: Shape, value: ValueId) -> Vec<StatementId> {
    let commutes = |&user: &StatementId| match (function[user].op, function.operands(user)) {
        (Op::Unary(UnaryOp::SignExtend), _) => {
            function.results(user).all(|it| function.ty(it) == Ty::I64)
        }
        (Op::Binary(BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul), &[a, b]) => {
            function[user].no_signed_wrap
                && shape.is_invariant(function, if a == value { b } else { a })
        }
        _ => false,
    };
    let inside = function
        .uses(value)
        .map(|it| it.statement)
        .filter(|&it| shape.contains(function.block_of(it)));
    let mut users: Vec<_> = inside.filter(commutes).collect();
    users.sort_unstable();
    users
}

fn is_extended(function: &Function, shape: Shape, value: ValueId, depth: usize) -> bool {
    users(function, shape, value).into_iter().any(|user| {
        match (function[user].op, function.result(user)) {
            (Op::Binary(_), Some(result)) => {
                depth > 0 && is_extended(function, shape, result, depth - 1)
            }
            _ => true,
        }
    })
}

fn widen(function: &mut Function, shape: Shape, counter: Counter) {
    let entry = shape.entry(function);
    let (phi, wide) = function.add_phi(shape.header, Ty::I64);
    let mut widener =
        Widener { shape, before_loop: Position::Last(function[entry].from()), counter, next: None };
    widener.widen_users(function, counter.current, wide, DEEPEST);
    let start = widener.extend(function, counter.start);
    let next = widener.next.expect("the increment is among the counter's users");
    for edge in function.incoming(shape.header).to_vec() {
        function.set_phi_argument(phi, edge, if edge == entry { start } else { next }, Span::NONE);
    }
    function.set_variable(wide, function.name(counter.current).and_then(|name| name.variable));
    function.move_to(counter.phi, Position::AfterPhis(shape.header));
    function.rewrite(counter.phi, Op::Unary(UnaryOp::Truncate), &[wide]);
}

struct Widener<'a> {
    shape: Shape<'a>,
    before_loop: Position,
    counter: Counter,
    next: Option<ValueId>,
}

impl Widener<'_> {
    fn extend(&self, function: &mut Function, invariant: ValueId) -> ValueId {
        let location = function[self.counter.increment].location;
        Builder::new(function, self.before_loop, location).resize(invariant, Ty::I64, true)
    }

    /// Given that `wide` is the extension of `narrow`, computes what leads to extensions from it.
    fn widen_users(
        &mut self,
        function: &mut Function,
        narrow: ValueId,
        wide: ValueId,
        depth: usize,
    ) {
        for user in users(function, self.shape, narrow) {
            let result = function.result(user).expect("an operation has a result");
            let Op::Binary(op) = function[user].op else {
                function.replace_statement(user, wide);
                continue;
            };
            if result != self.counter.next
                && !(depth > 0 && is_extended(function, self.shape, result, depth - 1))
            {
                continue;
            }
            let operands = [0, 1].map(|index| match function.operand(user, index) {
                operand if operand == narrow => wide,
                operand => self.extend(function, operand),
            });
            let widened = function.new_name(Ty::I64, None);
            let statement = Builder::before(function, user).statement(
                Op::Binary(op),
                &operands,
                widened.into(),
            );
            function[statement].no_signed_wrap = true;
            function.rewrite(user, Op::Unary(UnaryOp::Truncate), &[widened]);
            if result == self.counter.next {
                self.next = Some(widened);
            }
            self.widen_users(function, result, widened, depth.saturating_sub(1));
        }
    }
}
