//! Uses of built-in functions. Some take types or member names, and so have a grammar of their own.

use gimlet_base::target::{CType, CpuTest, Prototype};

use crate::builtin::Builtin;
use crate::builtin::invocation::Handler;
use crate::builtin::table;
use crate::prelude::*;

impl Parser<'_, '_> {
    /// Parses the rest of an expression that began with an undeclared name, if that is a built-in
    /// function's.
    pub fn builtin_expression(&mut self, name: Name, span: Span) -> Parsed<Option<ExprId>> {
        let text = &self.checker.pp.names[name];
        let may_be_intrinsic = !text.starts_with("__") || text.starts_with("__builtin_ia32_");
        if let Some(prototype) = (may_be_intrinsic && self.at(T::LeftParen))
            .then(|| (self.checker.pp.features.find_intrinsic)(text))
            .flatten()
        {
            return self.intrinsic_call(name, prototype, span).map(Some);
        }
        if !["__builtin_", "__atomic_", "__sync_"].iter().any(|prefix| text.starts_with(prefix)) {
            return Ok(None);
        }
        let found = table::find(text);
        if (found.is_none() || !self.at(T::LeftParen))
            && let Some(short) = text.strip_prefix("__builtin_").map(str::to_owned)
            && let Some(function) = self.checker.library_function(&short, span)
        {
            return Ok(Some(function));
        }
        let Some((handler, float)) = found else {
            if !self.at(T::LeftParen) {
                return Ok(None);
            }
            error!(
                self.checker,
                span,
                "the built-in function '{}' is not supported",
                self.checker.name(name)
            );
            return Err(Reported);
        };
        self.expect(T::LeftParen)?;
        let expr = if let Handler::Syntax(parse) = handler {
            let expr = self.nested(|parser| parse(parser, span))?;
            self.expect(T::RightParen)?;
            expr
        } else {
            let mut arguments = self.arguments()?;
            self.checker.invoke(name, (handler, float), &mut arguments, self.since(span))
        };
        Ok(Some(expr))
    }

    /// From the opening parenthesis on.
    pub fn intrinsic_call(
        &mut self,
        name: Name,
        prototype: Prototype,
        start: Span,
    ) -> Parsed<ExprId> {
        self.expect(T::LeftParen)?;
        let (mut arguments, span) = (self.arguments()?, self.since(start));
        let parameters: Vec<_> =
            prototype.parameters.iter().map(|&it| self.checker.c_type(it)).collect();
        let result = self.checker.c_type(prototype.result);
        // gcc's own names take and give vectors of the very lanes, and pointers to those.
        let is_lax = self.checker.name(name).starts_with("__builtin_");
        for (argument, &ty) in arguments.iter_mut().zip(&parameters).filter(|_| is_lax) {
            *argument = self.checker.value(*argument);
            let (types, from) = (&self.checker.unit.types, self.checker.ty(*argument));
            match (types.class(from), types.class(ty)) {
                (Class::Vector, Class::Vector) if types.size(from) == types.size(ty) => {
                    *argument = self.checker.reinterpret(*argument, ty)
                }
                (Class::Pointer, Class::Pointer) => *argument = self.checker.convert(*argument, ty),
                _ => {}
            }
        }
        let function = self.checker.unit.types.function(result, &parameters, false, true);
        let signature = self.checker.unit.types.signature(function).expect("it is a function");
        if !self.checker.pass_arguments(signature, Some(name), &mut arguments, span)
            || arguments.iter().any(|&it| self.checker.lacks_value(it))
        {
            return Ok(self.checker.error_expr(span));
        }
        for (argument, _) in arguments
            .iter_mut()
            .zip(&prototype.parameters)
            .filter(|(_, it)| **it == CType::Immediate)
        {
            if let Some(value) = self.checker.fold_integer(*argument) {
                *argument = self.checker.int(value, Type::INT, self.checker.span(*argument));
            }
        }
        let call = self.checker.builtin(
            Builtin::Intrinsic { id: prototype.id, is_lax },
            &arguments,
            result,
            span,
        );
        Ok(self.checker.flagged(call, ExprFlags::DELIBERATE))
    }

    /// `__builtin_cpu_supports` and `__builtin_cpu_is`
    pub fn cpu_test(&mut self, start: Span, named: fn(&str) -> Option<CpuTest>) -> Parsed<ExprId> {
        let (span, name) = (self.cursor.span(), self.string_text()?);
        Ok(match named(&name) {
            Some(test) => {
                self.checker.builtin(Builtin::TestCpu(test), &[], Type::INT, self.since(start))
            }
            None => invalid!(self.checker, span, "parameter to builtin not valid: {name}"),
        })
    }

    /// `(size_t) &((type *) 0)->designator`
    pub fn offset_of(&mut self, start: Span) -> Parsed<ExprId> {
        let (sizes, ty) = (self.checker.pending_sizes.len(), self.type_name()?);
        let mut at = self.expect(T::Comma)?;
        let pointer = self.checker.unit.types.pointer_to(ty);
        let (mut object, mut is_arrow) = (self.checker.int(0, pointer, start), true);
        loop {
            let (name, end) = self.identifier()?;
            object = self.checker.member_access(object, name, is_arrow, [at, end]);
            while self.at(T::LeftBracket) {
                self.descend(1)?;
                let (bracket, index) = (self.advance(), self.expression()?);
                let end = self.expect(T::RightBracket)?;
                object = match self.checker.class(object) {
                    Class::Pointer => {
                        invalid!(
                            self.checker,
                            start,
                            "cannot apply 'offsetof' to a non constant address"
                        )
                    }
                    _ => self.checker.subscript(object, index, [bracket, end]),
                };
            }
            if !self.at(T::Dot) && !self.at(T::Arrow) {
                break;
            }
            self.descend(1)?;
            (is_arrow, at) = (self.at(T::Arrow), self.advance());
        }
        let address = self.checker.address_of(object, start);
        let offset = self.checker.convert(address, Type::SIZE);
        let offset = self
            .checker
            .fold_integer(offset)
            .map_or(offset, |it| self.checker.int(it, Type::SIZE, self.since(start)));
        Ok(self.checker.after_sizes(sizes, offset))
    }

    pub fn types_compatible(&mut self, start: Span) -> Parsed<ExprId> {
        let (sizes, first) = (self.checker.pending_sizes.len(), self.type_name()?);
        self.expect(T::Comma)?;
        let second = self.type_name()?;
        self.checker.pending_sizes.truncate(sizes);
        Ok(self.checker.int(
            self.checker.unit.types.compatible_unqualified(first, second).into(),
            Type::INT,
            start,
        ))
    }

    pub fn choose_expression(&mut self, _: Span) -> Parsed<ExprId> {
        let choice = self.integer_constant("first argument to '__builtin_choose_expr'")?;
        let takes_first = choice != Some(0);
        self.expect(T::Comma)?;
        let first = self.operand(!takes_first, Self::assignment_expression)?;
        self.expect(T::Comma)?;
        let second = self.operand(takes_first, Self::assignment_expression)?;
        Ok(if takes_first { first } else { second })
    }

    pub fn is_constant(&mut self, start: Span) -> Parsed<ExprId> {
        let references = self.checker.references.len();
        let operand = self.without_evaluating(Self::assignment_expression)?;
        let value = self.checker.value(operand);
        let is_number = self.checker.class(value).is_real();
        let is_constant =
            self.checker.is_literal(value) || self.checker.literal_text(value).is_some();
        if !is_constant && is_number && self.checker.may_learn_more(value) {
            return Ok(self.checker.builtin(
                Builtin::IsConstant,
                &[value],
                Type::INT,
                self.since(start),
            ));
        }
        self.checker.references.truncate(references);
        Ok(self.checker.int(is_constant.into(), Type::INT, self.since(start)))
    }

    /// gcc's number for the kind of type that an argument has once it is promoted.
    pub fn classify_type(&mut self, start: Span) -> Parsed<ExprId> {
        let operand = self.operand(true, Self::assignment_expression)?;
        let number = match self.checker.class(operand) {
            Class::Void | Class::Error => 0,
            Class::Integer => 1,
            Class::Pointer | Class::NullPointer | Class::Array | Class::Function => 5,
            Class::Float => 8,
            Class::Complex => 9,
            Class::Record if self.checker.tag_keyword(self.checker.ty(operand)) == "union" => 13,
            Class::Record => 12,
            Class::Vector => -1,
        };
        Ok(self.checker.int(number, Type::INT, start))
    }

    pub fn va_arg(&mut self, start: Span) -> Parsed<ExprId> {
        let list = self.assignment_expression()?;
        let list = self.checker.value(list);
        self.expect(T::Comma)?;
        let (sizes, at, ty) =
            (self.checker.pending_sizes.len(), self.cursor.span(), self.type_name()?);
        let (ty, span) = (self.checker.unit.types.unqualified(ty), self.since(start));
        let passed = self.checker.unit.types.promoted_argument(ty);
        let (builtin, list) = match self.checker.microsoft_list(list) {
            Some(address) => (Builtin::MicrosoftVaArg, address),
            None => (Builtin::VaArg, list),
        };
        if self.checker.is_error(list) || ty == Type::ERROR {
            return Ok(self.checker.error_expr(span));
        } else if builtin == Builtin::VaArg && !self.checker.is_va_list(list) {
            return Ok(invalid!(
                self.checker,
                start,
                "first argument to 'va_arg' not of type 'va_list'"
            ));
        } else if self.checker.class_of(ty) == Class::Function {
            return Ok(invalid!(
                self.checker,
                at,
                "second argument to 'va_arg' is a function type {}",
                self.checker.quote(ty)
            ));
        } else if !self.checker.unit.types.is_complete(ty) {
            return Ok(invalid!(
                self.checker,
                at,
                "second argument to 'va_arg' is of incomplete type {}",
                self.checker.quote(ty)
            ));
        } else if passed != ty {
            warning!(
                self.checker,
                Always,
                at,
                "{} is promoted to {} when passed through '...'",
                self.checker.quote(ty),
                self.checker.quote(passed)
            );
        }
        let argument = self.checker.builtin(builtin, &[list], passed, span);
        let argument = self.checker.convert(argument, ty);
        Ok(self.checker.after_sizes(sizes, argument))
    }

    pub fn convert_vector(&mut self, start: Span) -> Parsed<ExprId> {
        let operand = self.assignment_expression()?;
        let value = self.checker.value(operand);
        self.expect(T::Comma)?;
        let ty = self.type_name()?;
        let (ty, types) = (self.checker.unit.types.unqualified(ty), &self.checker.unit.types);
        Ok(match (types.lanes(self.checker.ty(value)), types.lanes(ty)) {
            _ if self.checker.is_error(value) || ty == Type::ERROR => {
                self.checker.error_expr(start)
            }
            (Some(from), Some(to)) if from == to => {
                self.checker.builtin(Builtin::ConvertVector, &[value], ty, self.since(start))
            }
            _ => invalid!(
                self.checker,
                start,
                "'__builtin_convertvector' needs two vector types with the same number of lanes"
            ),
        })
    }
}
