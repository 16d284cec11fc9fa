//! Arguments that do not suit the function that is called.

use gimlet_base::Fix;

use crate::check::hints::{Promise, Subject};
use crate::prelude::*;

/// The parameters of the library's functions that may not be null, whatever their declarations say.
fn library_non_null(name: &str) -> &'static [usize] {
    match name {
        "strlen" | "strchr" | "strrchr" | "strdup" | "strndup" | "memset" | "memchr" | "puts"
        | "printf" | "scanf" => &[0],
        "memcpy" | "memmove" | "memcmp" | "strcpy" | "strncpy" | "strcat" | "strncat"
        | "strcmp" | "strncmp" | "strstr" | "fputs" | "fprintf" | "sprintf" | "sscanf" => &[0, 1],
        _ => &[],
    }
}

/// For a function that takes a length: the place of that, and those of the pointers that it is for.
fn measured_pointers(name: &str) -> Option<(usize, &'static [(usize, &'static str)])> {
    Some(match name {
        "memcpy" | "memmove" | "mempcpy" | "strncpy" | "stpncpy" | "strncat" => {
            (2, &[(0, "destination"), (1, "source")])
        }
        "memcmp" | "strncmp" | "strncasecmp" | "bcmp" => {
            (2, &[(0, "first source"), (1, "second source")])
        }
        "memset" => (2, &[(0, "destination")]),
        "memchr" => (2, &[(0, "source")]),
        "snprintf" | "vsnprintf" | "bzero" => (1, &[(0, "destination")]),
        "strndup" => (1, &[(0, "source")]),
        _ => return None,
    })
}

impl Lints<'_, '_, '_> {
    /// The arguments have been converted.
    pub fn warn_of_call(
        &self,
        callee: ExprId,
        signature: Signature,
        arguments: &[ExprId],
        span: Span,
    ) {
        if self.wants(Warning::Format) {
            self.warn_of_format(callee, arguments, span);
            self.warn_of_missing_sentinel(callee, signature, arguments, span);
        }
        if self.wants(Warning::Nonnull) && self.unevaluated == 0 {
            let is_null = |&it: &ExprId| {
                self.class(it) == Class::Pointer && self.unit.int_value(it) == Some(0)
            };
            for index in (0..arguments.len()).filter(|&index| is_null(&arguments[index])) {
                self.warn_of_null_argument(callee, index, span);
            }
        }
        if self.wants(Warning::Restrict) {
            self.warn_of_aliased_arguments(callee, arguments);
        }
        if self.class_of(signature.result) == Class::Record {
            lint!(self, AggregateReturn, span, "function call has aggregate value");
        }
        for &argument in arguments
            .iter()
            .skip(signature.parameters.len())
            .filter(|_| self.wants(Warning::DoublePromotion))
        {
            if self.is_promoted_float(self.as_written(argument), self.ty(argument)) {
                let message = "when passing argument to function";
                lint!(
                    self,
                    DoublePromotion,
                    self.span(argument),
                    "implicit conversion from 'float' to 'double' {message}"
                );
            }
        }
        if let Some(name) = self.library_name(callee) {
            self.warn_of_pointer_size(name, arguments);
            if let ("memset", &[destination, value, size]) = (name, arguments) {
                self.warn_of_memset(destination, value, size, span);
            }
        }
    }

    /// Whether a function forbids a null pointer for its parameter at `index`.
    pub(super) fn forbids_null(&self, function: DeclId, index: usize) -> bool {
        let Some(signature) = self.unit.types.signature(self.unit[function].ty) else {
            return false;
        };
        let count = signature.parameters.len();
        index < count && signature.attributes.is_non_null(index)
            || self.hints.promises(Subject::Decl(function)).any(|promise| match promise {
                Promise::NonNull(only) => {
                    only.map_or(index < count, |only| usize::from(only) == index)
                }
                _ => false,
            })
    }

    /// The argument at `index` is null.
    pub(super) fn warn_of_null_argument(&self, callee: ExprId, index: usize, span: Span) {
        let function = self.unit.named(callee);
        if function.is_some_and(|it| {
            self.forbids_null(it, index) || self.bound_of(it, index).is_some_and(|it| it.is_static)
        }) || self
            .library_name(callee)
            .is_some_and(|name| library_non_null(name).contains(&index))
        {
            lint!(self, Nonnull, span, "argument {} null where non-null expected", index + 1);
        }
    }

    fn warn_of_missing_sentinel(
        &self,
        callee: ExprId,
        signature: Signature,
        arguments: &[ExprId],
        span: Span,
    ) {
        if !signature.is_variadic {
            return;
        }
        let mut promises = self
            .unit
            .named(callee)
            .into_iter()
            .flat_map(|it| self.hints.promises(Subject::Decl(it)));
        let following = match self.library_name(callee) {
            Some("execl" | "execlp") => Some(0),
            Some("execle") => Some(1),
            _ => promises
                .find_map(|it| if let Promise::Sentinel(place) = it { Some(place) } else { None }),
        };
        let Some(following) = following.map(usize::from) else { return };
        match arguments[signature.parameters.len()..]
            .iter()
            .nth_back(following)
            .map(|&it| (it, self.unit[it].kind))
        {
            None => lint!(self, Format, span, "not enough variable arguments to fit a sentinel"),
            Some((last, ExprKind::Int(0))) if self.class(last) != Class::Integer => {}
            Some((_, ExprKind::Builtin(Builtin::VaArgPack, _))) => {}
            Some((last, kind)) => {
                lint!(self, Format, span, "missing sentinel in function call");
                let (Span { start, end }, fix) =
                    (self.span(last), Fix::new("end with a null pointer"));
                self.offer(match kind {
                    ExprKind::Int(0) => fix.insert(start, "(char *) "),
                    _ => fix.insert(end, ", (char *) 0"),
                });
            }
        }
    }

    fn warn_of_aliased_arguments(&self, callee: ExprId, arguments: &[ExprId]) {
        let Some(parameters) =
            self.unit.named(callee).and_then(|it| self.hints.prototypes.get(&it))
        else {
            return;
        };
        let is_written_alone = |ty: Type| {
            ty.qualifiers().contains(Qualifiers::RESTRICT)
                && self.unit.types.pointee(ty).is_some_and(|it| !it.is_const())
        };
        for (index, (&parameter, &argument)) in parameters.iter().zip(arguments).enumerate() {
            let pointer = self.unit.without_conversions(argument);
            if !is_written_alone(self.unit[parameter].ty) || self.is_literal(pointer) {
                continue;
            }
            let is_alias = |&other: &usize| {
                other != index
                    && self.is_same(pointer, self.unit.without_conversions(arguments[other]))
            };
            if let Some(other) = (0..arguments.len()).find(is_alias)
                && !self.prints_address(callee, arguments)
            {
                let (index, other) = (index + 1, other + 1);
                return lint!(
                    self,
                    Restrict,
                    self.span(argument),
                    "passing argument {index} to 'restrict'-qualified parameter aliases with argument {other}"
                );
            }
        }
    }

    /// Whether a call has a format with `%p`, which reads nothing through its pointer.
    fn prints_address(&self, callee: ExprId, arguments: &[ExprId]) -> bool {
        let format = self.format_of(callee).and_then(|it| arguments.get(usize::from(it.string)));
        format.is_some_and(|&it| {
            self.literal_text(it).is_none_or(|text| text.windows(2).any(|it| it == b"%p"))
        })
    }

    /// `memset (p, 0, sizeof p)`
    fn warn_of_pointer_size(&self, name: &str, arguments: &[ExprId]) -> Option<()> {
        let (place, pointers) = measured_pointers(name)?;
        let (types, size) = (&self.unit.types, *arguments.get(place)?);
        let (measured, operand) = self.measured(size)?;
        let (pointee, is_text) = (types.pointee(measured)?, !name.starts_with(['m', 'b']));
        let start = format!("argument to 'sizeof' in '{name}' call is the same");
        for &(index, role) in pointers {
            let pointer = self.unit.without_conversions(*arguments.get(index)?);
            if let Some(operand) = operand.filter(|&it| self.is_same(it, pointer)) {
                let has_size = !is_text && types.fixed_size(pointee) > Some(1);
                let advice = if has_size { "dereference it" } else { "provide an explicit length" };
                lint!(
                    self,
                    SizeofPointerMemaccess,
                    self.span(size),
                    "{start} expression as the {role}; did you mean to {advice}?"
                );
                let Span { start, .. } = self.span(operand);
                let start = start + u32::from(self.has_flag(operand, ExprFlags::PARENTHESIZED));
                return has_size.then(|| self.offer(Fix::new("dereference it").insert(start, "*")));
            } else if !is_text
                && !types.is_void(pointee)
                && types.compatible_unqualified(measured, self.ty(pointer))
            {
                let (ty, expected) = (self.quote(measured), self.quote(pointee));
                lint!(
                    self,
                    SizeofPointerMemaccess,
                    self.span(size),
                    "{start} pointer type {ty} as the {role}; expected {expected} or an explicit length"
                );
                return None;
            }
        }
        None
    }

    fn warn_of_memset(&self, destination: ExprId, value: ExprId, size: ExprId, span: Span) {
        let is_zero =
            |expr| self.text(self.span(expr)).trim_end_matches(['u', 'U', 'l', 'L']) == "0";
        if is_zero(size) && !is_zero(value) {
            let message = "'memset' used with constant zero length parameter; this could be due to transposed parameters";
            lint!(self, MemsetTransposedArgs, span, "{message}");
            let fix = Fix::new("exchange the arguments").replace(self.span(value), "0");
            self.offer(fix.replace(self.span(size), self.text(self.span(value))));
        }
        if let ExprKind::Decay(array) | ExprKind::AddressOf(array) =
            self.unit[self.unit.without_conversions(destination)].kind
            && let TypeKind::Array { element, length: Length::Fixed(length @ 2..) } =
                self.unit.types.kind(self.ty(array))
            && self.unit.types.fixed_size(element) > Some(1)
            && self.unit.int_value(size) == Some(length.into())
            && self.measured(size).is_none()
        {
            let message = "'memset' used with length equal to number of elements without multiplication by element size";
            lint!(self, MemsetEltSize, span, "{message}");
        }
    }

    /// `callee` is about to be called with one argument, which is as written.
    pub fn warn_of_absolute_value(&self, callee: ExprId, argument: ExprId) {
        use TypeKind::{Float, Int};
        const INTEGER: [(&str, u64); 3] = [("abs", 4), ("labs", 8), ("llabs", 8)];
        const FLOATING: [(&str, u64); 3] = [("fabsf", 4), ("fabs", 8), ("fabsl", 16)];
        let Some(name) = self.library_name(callee).filter(|_| self.wants(Warning::AbsoluteValue))
        else {
            return;
        };
        let Some(&(_, room)) = INTEGER.iter().chain(&FLOATING).find(|it| it.0 == name) else {
            return;
        };
        let (types, ty, span) = (&self.unit.types, self.ty(argument).bare(), self.span(callee));
        let (size, is_floating, quoted) =
            (types.fixed_size(ty).unwrap_or(0), name.starts_with('f'), self.quote(ty));
        match (types.kind(ty), is_floating) {
            _ if self.unevaluated > 0 || self.bit_width(argument).is_some() => return,
            (Int(kind), false) if !kind.is_signed() => {
                return lint!(
                    self,
                    AbsoluteValue,
                    span,
                    "taking the absolute value of unsigned type {quoted} has no effect"
                );
            }
            (Float(_), false) => lint!(
                self,
                AbsoluteValue,
                span,
                "using integer absolute value function '{name}' when argument is of floating-point type {quoted}"
            ),
            (Int(_), true) => lint!(
                self,
                AbsoluteValue,
                span,
                "using floating-point absolute value function '{name}' when argument is of integer type {quoted}"
            ),
            (Int(_) | Float(_), _) if size > room => lint!(
                self,
                AbsoluteValue,
                span,
                "absolute value function '{name}' given an argument of type {quoted} which may cause truncation of value"
            ),
            _ => return,
        }
        let family = if self.class_of(ty) == Class::Float { FLOATING } else { INTEGER };
        if let Some((right, _)) = family.into_iter().find(|it| it.1 >= size) {
            self.offer(Fix::new(format!("use '{right}'")).replace(span, right));
        }
    }
}
