//! Names, `_Generic`, and the other expressions that have no operator.

use gimlet_cpp::Encoding;

use crate::prelude::*;

impl Parser<'_, '_> {
    pub fn identifier_expression(&mut self) -> Parsed<ExprId> {
        let meanings = self.scopes.get(self.token.name());
        match meanings.ordinary {
            Some(_) if meanings.is_typedef => Err(self.expected("expression")),
            Some(decl) => {
                let span = self.advance();
                Ok(self.use_of(decl, span))
            }
            None => self.unbound_name(),
        }
    }

    /// A built-in function, a call that declares a function, or a mistake.
    #[inline(never)]
    fn unbound_name(&mut self) -> Parsed<ExprId> {
        let (name, span) = (self.token.name(), self.advance());
        if let Some(expr) = self.builtin_expression(name, span)? {
            return Ok(expr);
        }
        if self.at(T::LeftParen) {
            let decl = self.declare_implicitly(name, span);
            return Ok(self.use_of(decl, span));
        }
        let place = if self.body.function.is_some() {
            "(first use in this function)"
        } else {
            "here (not in a function)"
        };
        error!(self, span, "'{}' undeclared {place}", self.name(name));
        self.suggest_header(name, span);
        let decl = self.new_decl(Some(name), span, Type::ERROR, DeclKind::Local(Local::default()));
        self.unit.decls[decl].flags |= DeclFlags::USED;
        self.scopes.bind(name, decl, false);
        Ok(self.error_expr(span))
    }

    /// The expression that names a declaration.
    #[inline]
    pub fn use_of(&mut self, decl: DeclId, span: Span) -> ExprId {
        let Decl { kind, ty, flags, .. } = self.unit[decl];
        self.note_use(decl, span);
        match kind {
            DeclKind::Local(_) => self.node(ExprKind::Local(decl), ty, span),
            DeclKind::Static(symbol) | DeclKind::Function(symbol) => {
                if !flags.has(DeclFlags::USED) && matches!(kind, DeclKind::Function(_)) {
                    self.recognize_library_function(decl, symbol);
                }
                self.references.push(Reference { symbol, span, is_call: false });
                self.node(ExprKind::Global(symbol, Some(decl)), ty, span)
            }
            DeclKind::Enumerator(value) => self.int(self.unit[value], ty, span),
            DeclKind::Typedef => self.error_expr(span),
        }
    }

    pub fn keyword_expression(&mut self) -> Parsed<ExprId> {
        let (value, ty) = match self.keyword {
            Keyword::Generic => return self.generic_selection(),
            Keyword::FunctionName => return Ok(self.function_name()),
            Keyword::True => (1, Type::BOOL),
            Keyword::False => (0, Type::BOOL),
            Keyword::Nullptr => (0, Type::NULLPTR),
            _ => return Err(self.expected("expression")),
        };
        let span = self.advance();
        Ok(self.int(value, ty, span))
    }

    fn function_name(&mut self) -> ExprId {
        let span = self.advance();
        if self.body.function.is_none() {
            pedwarn!(self, Always, span, "'__func__' is not defined outside of function scope");
        }
        let element = self.unit.types.qualified(self.char_type, Qualifiers::CONST);
        self.string(self.enclosing_function_name().into(), element, span)
    }

    pub fn enclosing_function_name(&self) -> &str {
        self.body.function.map_or("", |id| self.decl_name(self.unit[id].decl))
    }

    pub fn character(&mut self) -> ExprId {
        let (value, encoding) = self.pp.character_value(self.token);
        let ty = match encoding {
            Encoding::Narrow => Type::INT,
            Encoding::Utf8 => Type::int(IntKind::UnsignedChar),
            _ => self.code_unit_type(encoding),
        };
        let span = self.advance();
        self.int(value.into(), ty, span)
    }

    fn generic_selection(&mut self) -> Parsed<ExprId> {
        self.advance();
        self.expect(T::LeftParen)?;
        let selector = self.operand(true, |parser| {
            parser.assignment_expression().map(|expr| parser.value(expr))
        })?;
        let selector_type = self.value_type(selector);
        let mut seen = Vec::new();
        let (mut chosen, mut default) = (None, None);
        while self.eat(T::Comma) {
            let (span, references) = (self.token.span, self.references.len());
            let ty =
                if self.eat_keyword(Keyword::Default) { None } else { Some(self.type_name()?) };
            self.check_association(ty, &seen, span);
            seen.push(ty);
            self.expect(T::Colon)?;
            let matches = ty.is_some_and(|ty| self.unit.types.compatible(ty, selector_type));
            if ty.is_none() && chosen.is_none() {
                let expr = self.without_evaluating(Self::assignment_expression)?;
                default = Some((expr, self.references.split_off(references)));
            } else {
                let expr = self.operand(!matches, Self::assignment_expression)?;
                chosen = chosen.or(matches.then_some(expr));
            }
        }
        if seen.is_empty() {
            return Err(self.expected("','"));
        }
        self.expect(T::RightParen)?;
        Ok(match (chosen, default) {
            _ if selector_type == Type::ERROR => selector,
            (Some(expr), _) => expr,
            (None, Some((expr, references))) => {
                self.references.extend(references);
                expr
            }
            (None, None) => {
                let ty = self.quote(selector_type);
                invalid!(
                    self,
                    self.span(selector),
                    "'_Generic' selector of type {ty} is not compatible with any association"
                )
            }
        })
    }

    fn check_association(&mut self, ty: Option<Type>, earlier: &[Option<Type>], span: Span) {
        let types = &self.unit.types;
        let problem = match ty {
            None if earlier.contains(&None) => "duplicate 'default' case in '_Generic'",
            None | Some(Type::ERROR) => return,
            Some(ty) if types.class(ty) == Class::Function => {
                "'_Generic' association has function type"
            }
            Some(ty) if !types.is_complete(ty) => "'_Generic' association has incomplete type",
            Some(ty) if types.is_variably_modified(ty) => {
                "'_Generic' association has variable length type"
            }
            Some(ty) if earlier.iter().flatten().any(|&other| types.compatible(ty, other)) => {
                "'_Generic' specifies two compatible types"
            }
            Some(_) => return,
        };
        error!(self, span, "{problem}");
    }
}
