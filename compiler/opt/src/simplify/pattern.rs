//! The notation of the rule tables, and the macros that compile it into plain `if`s and loops.
//!
//! A table has a group for each kind of operator, and a rule is `[operands] if guard => result;`.
//!
//! | | In the operands, matches | In the result, is |
//! |---|---|---|
//! | `x` | any value, and names it | that value |
//! | `0`, `{c - 1}` | that integer | that integer, in the type that fits |
//! | `[c]` | any integer, and names it | (any Rust expression; at the top, an `Option`) |
//! | `(= x)` | the value that is already called `x` | |
//! | `(Add x y)` | a name so computed; both ways round, if that is the same | a new computation |
//! | `({Compare(c)} x y)` | likewise, with a Rust pattern for the operator | likewise, with an expression |
//! | `(v @ Add x y)` | likewise, and names the result | |
//! | `(once Add x y)` | likewise, if nothing else uses it | |
//! | `(nsw Add x y)` | likewise, if it cannot overflow | `(nsw {when} Add x y)` keeps that promise |

use gimlet_gimple::Op;

/// `op == wanted`, in a form that becomes two comparisons of bytes where `wanted` is a constant.
#[inline(always)]
pub fn is(op: Op, wanted: Op) -> bool {
    match wanted {
        Op::Unary(wanted) => matches!(op, Op::Unary(it) if it == wanted),
        Op::Binary(wanted) => matches!(op, Op::Binary(it) if it == wanted),
        _ => op == wanted,
    }
}

/// Declares a function that tries each rule in turn on the expression `$e`. The tests get each rule
/// by itself, from a module of the function's name, and check it against the operators' meaning.
macro_rules! rules {
    ($(#[$doc:meta])* fn $name:ident($s:ident, $e:ident) {$(
        $root:pat => {$( [$($operand:tt)+] $(if $guard:expr)? => $result:tt; )+}
    )+}) => {
        $(#[$doc])*
        pub(super) fn $name($s: &mut Simplifier, $e: &Expr) -> Option<Rewrite> {
            $(if let $root = $e.op {$(
                each_order!($s, $s.orders($e.op, $e.operands()), [$($operand)+] [] {
                    if true $(&& $guard)? {
                        conclude!($s, $e.ty, $result);
                    }
                });
            )+})+
            None
        }

        #[cfg(test)]
        #[allow(unused_variables)]
        pub(super) mod $name {
            use super::*;
            use crate::simplify::tests::{Rule, Shape};

            pub(in crate::simplify) fn each() -> Vec<Rule> {
                vec![$($(Rule {
                    text: stringify!($root: [$($operand)+] => $result),
                    root: |op| matches!(op, $root),
                    operands: vec![$(shape!($operand)),+],
                    apply: |$s, $e| {
                        let $root = $e.op else { return None };
                        each_order!($s, $s.orders($e.op, $e.operands()), [$($operand)+] [] {
                            if true $(&& $guard)? {
                                conclude!($s, $e.ty, $result);
                            }
                        });
                        None
                    },
                },)+)+]
            }
        }
    };
}

/// A pattern as data, from which the tests make expressions that may match it.
#[cfg(test)]
macro_rules! shape {
    (_) => { Shape::Any("_") };
    ($name:ident) => { Shape::Any(stringify!($name)) };
    ([$name:ident]) => { Shape::Int(stringify!($name)) };
    ((= $name:ident)) => { Shape::Any(stringify!($name)) };
    (($name:ident @ $($inner:tt)+)) => { shape!(($($inner)+)) };
    ((once $($inner:tt)+)) => { shape!(($($inner)+)) };
    ((nsw $($inner:tt)+)) => { shape!(($($inner)+)) };
    (({$op:pat} $($operand:tt)+)) => { Shape::Like(|op| matches!(op, $op), vec![$(shape!($operand)),+]) };
    (($op:ident $($operand:tt)+)) => { Shape::Named(stringify!($op), vec![$(shape!($operand)),+]) };
    ({$constant:expr}) => { Shape::Int(stringify!($constant)) };
    ($constant:literal) => { Shape::Int(stringify!($constant)) };
}

/// Matches operands in each of their orders, and then the pairs of value and pattern in `$rest`.
macro_rules! each_order {
    ($s:ident, $orders:expr, [$a:tt] [$($rest:tt)*] $body:block) => {
        for [a] in $orders { matching!($s, [(a, $a) $($rest)*] $body) }
    };
    ($s:ident, $orders:expr, [$a:tt $b:tt] [$($rest:tt)*] $body:block) => {
        for [a, b] in $orders { matching!($s, [(a, $a) (b, $b) $($rest)*] $body) }
    };
    ($s:ident, $orders:expr, [$a:tt $b:tt $c:tt $d:tt] [$($rest:tt)*] $body:block) => {
        for [a, b, c, d] in $orders { matching!($s, [(a, $a) (b, $b) (c, $c) (d, $d) $($rest)*] $body) }
    };
}

/// Runs `$body` for each way in which all the values match their patterns.
macro_rules! matching {
    ($s:ident, [] $body:block) => { $body };
    ($s:ident, [($v:ident, _) $($rest:tt)*] $body:block) => {{
        let _ = $v;
        matching!($s, [$($rest)*] $body)
    }};
    ($s:ident, [($v:ident, $name:ident) $($rest:tt)*] $body:block) => {{
        let $name = $v;
        matching!($s, [$($rest)*] $body)
    }};
    ($s:ident, [($v:ident, [$name:ident]) $($rest:tt)*] $body:block) => {
        if let Some($name) = $s.function.as_int($v) { matching!($s, [$($rest)*] $body) }
    };
    ($s:ident, [($v:ident, (= $other:ident)) $($rest:tt)*] $body:block) => {
        if $v == $other { matching!($s, [$($rest)*] $body) }
    };
    ($s:ident, [($v:ident, ($name:ident @ $($inner:tt)+)) $($rest:tt)*] $body:block) => {{
        let $name = $v;
        matching!($s, [($v, ($($inner)+)) $($rest)*] $body)
    }};
    ($s:ident, [($v:ident, (once $($inner:tt)+)) $($rest:tt)*] $body:block) => {
        if $s.is_used_once($v) { matching!($s, [($v, ($($inner)+)) $($rest)*] $body) }
    };
    ($s:ident, [($v:ident, (nsw $($inner:tt)+)) $($rest:tt)*] $body:block) => {
        if $s.cannot_wrap($v) { matching!($s, [($v, ($($inner)+)) $($rest)*] $body) }
    };
    ($s:ident, [($v:ident, ({$op:pat} $($operand:tt)+)) $($rest:tt)*] $body:block) => {
        if let Some((op, operands)) = $s.function.computation($v) && let $op = op {
            each_order!($s, $s.orders(op, operands), [$($operand)+] [$($rest)*] $body)
        }
    };
    ($s:ident, [($v:ident, ($op:ident $($operand:tt)+)) $($rest:tt)*] $body:block) => {
        if let Some((op, operands)) = $s.function.computation($v) && crate::simplify::pattern::is(op, Op::from($op)) {
            each_order!($s, $s.orders(op, operands), [$($operand)+] [$($rest)*] $body)
        }
    };
    ($s:ident, [($v:ident, $constant:tt) $($rest:tt)*] $body:block) => {
        if $s.function.as_int($v).is_some_and(|it| it == $s.ty($v).signed(unbraced!($constant))) {
            matching!($s, [$($rest)*] $body)
        }
    };
}

macro_rules! unbraced {
    ({$inner:expr}) => {
        $inner
    };
    ($inner:expr) => {
        $inner
    };
}

/// Returns a rule's result. Its outermost operator takes the place of the present statement's.
macro_rules! conclude {
    ($s:ident, $ty:expr, [$attempt:expr]) => {
        if let Some(rewrite) = $attempt { return Some(rewrite.into()) }
    };
    ($s:ident, $ty:expr, ($($computation:tt)+)) => { return Some(expression!($s, $ty, $($computation)+).into()) };
    ($s:ident, $ty:expr, $value:tt) => { return Some(build!($s, $ty, $value).into()) };
}

/// The value of a result. `$ty` is for what does not imply its own type: constants and conversions.
macro_rules! build {
    ($s:ident, $ty:expr, $value:ident) => { $value };
    ($s:ident, $ty:expr, [$value:expr]) => { $value };
    ($s:ident, $ty:expr, ($($computation:tt)+)) => {{
        let expression = expression!($s, $ty, $($computation)+);
        $s.make(expression)
    }};
    ($s:ident, $ty:expr, $constant:tt) => {{
        let (ty, constant) = ($ty, unbraced!($constant));
        $s.function.int(ty, constant)
    }};
}

macro_rules! expression {
    ($s:ident, $ty:expr, nsw {$when:expr} $($inner:tt)+) => {
        Expr { no_signed_wrap: $when, ..expression!($s, $ty, $($inner)+) }
    };
    ($s:ident, $ty:expr, $op:tt $a:tt) => {{
        let a = build!($s, $ty, $a);
        $s.unary(unbraced!($op), a, $ty)
    }};
    ($s:ident, $ty:expr, $op:tt $a:tt $b:tt) => {{
        let (op, a) = (Op::from(unbraced!($op)), build!($s, $ty, $a));
        let b = build!($s, $s.second_type(op, a), $b);
        Expr::new(op, &[a, b], if let Op::Compare(_) = op { $ty } else { $s.ty(a) })
    }};
}
