//! What only warnings need to know, and the tree therefore does not hold. Most of it is kept only
//! if a flag has asked for a warning.

use gimlet_base::{FxHashMap, FxHashSet, IndexVec, define_id};

use super::declarator::Parameters;
use super::tag::Member;
use crate::prelude::*;
use crate::syntax::attribute::{Attributes, Marks};

define_id! { pub(crate) struct PromiseId; }

#[derive(Clone, Default)]
pub(crate) struct Hints {
    /// For the constants with the flag `HAS_ORIGIN`.
    origins: FxHashMap<ExprId, Origin>,
    /// The enum of each enumerator.
    pub enums: FxHashMap<DeclId, Type>,
    /// For the parameters that were written with brackets.
    pub bounds: FxHashMap<DeclId, Bound>,
    /// The parameters of each function's first prototype.
    pub prototypes: FxHashMap<DeclId, SmallVec<[DeclId; 4]>>,
    /// Each promise that was read, with the one before it in the same [`Attributes`].
    chains: IndexVec<PromiseId, (Promise, Option<PromiseId>)>,
    promises: FxHashMap<Subject, SmallVec<[Promise; 2]>>,
    deallocators: FxHashSet<Name>,
    /// The empty statements with the attribute `fallthrough`.
    pub fallthroughs: FxHashSet<StmtId>,
    /// Some record has a packed member.
    pub has_packed_members: bool,
    /// Some record has the attribute `designated_init`, or some type `warn_if_not_aligned`.
    pub has_record_checks: bool,
}

/// What a constant was before it was folded.
#[derive(Clone, Copy)]
pub(crate) enum Origin {
    /// `sizeof` of a type, or of an expression of that type.
    Size(Type, Option<ExprId>),
    Enumerator(Type),
}

/// What stands in the brackets of a parameter.
#[derive(Clone, Copy)]
pub(crate) struct Bound {
    pub ty: Type,
    pub length: Length,
    pub is_static: bool,
}

/// An attribute that asks for a check.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Promise {
    /// Of this parameter, or else of every pointer.
    NonNull(Option<u8>),
    /// A null pointer stands this many places before the last argument.
    Sentinel(u8),
    /// The function that releases the result.
    Deallocator(Name),
    /// An array of characters that need not end with a null.
    NonString,
    DesignatedInit,
    /// Of a pointer to a function.
    NoReturn,
    /// `warn_if_not_aligned`
    ExpectedAlignment(u32),
    /// A record has the attribute `aligned`.
    Aligned,
}

/// What a promise is about.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Subject {
    Decl(DeclId),
    Record(RecordId),
    /// The member or the typedef that is declared there.
    Place(Span),
}

impl Hints {
    pub fn promises(&self, subject: Subject) -> impl Iterator<Item = Promise> + Clone {
        self.promises.get(&subject).into_iter().flatten().copied()
    }

    pub fn has(&self, subject: Subject, promise: Promise) -> bool {
        self.promises(subject).any(|it| it == promise)
    }

    /// Whether some allocator names this function to release its result.
    pub fn is_deallocator(&self, name: Option<Name>) -> bool {
        name.is_some_and(|name| self.deallocators.contains(&name))
    }

    pub fn promise(&mut self, subject: Subject, promise: Promise) {
        if !self.has(subject, promise) {
            self.promises.entry(subject).or_default().push(promise);
        }
    }

    /// Adds a promise to attributes whose subject is still to come.
    pub fn attach(&mut self, promise: Promise, into: &mut Attributes) {
        into.last_promise = Some(self.chains.push((promise, into.last_promise)));
        into.marks |= Marks::HAS_ARGUMENTS;
        if let Promise::Deallocator(name) = promise {
            self.deallocators.insert(name);
        }
        self.has_record_checks |=
            matches!(promise, Promise::DesignatedInit | Promise::ExpectedAlignment(_));
    }

    #[inline]
    pub fn keep_promises(&mut self, subject: Subject, attributes: &Attributes) {
        if attributes.marks.has(Marks::NO_RETURN) {
            self.promise(subject, Promise::NoReturn);
        }
        let mut link = attributes.last_promise;
        while let Some((promise, earlier)) = link.map(|index| self.chains[index]) {
            self.promise(subject, promise);
            link = earlier;
        }
    }
}

impl Checker<'_, '_> {
    #[inline]
    pub fn is_thorough(&self) -> bool {
        self.pp.diagnostics.is_thorough()
    }

    pub fn with_origin(&mut self, constant: ExprId, origin: Origin) -> ExprId {
        self.hints.origins.insert(constant, origin);
        self.flagged(constant, ExprFlags::HAS_ORIGIN)
    }

    pub fn origin(&self, expr: ExprId) -> Option<Origin> {
        let has_origin = self.unit[expr].flags.has(ExprFlags::HAS_ORIGIN);
        has_origin.then(|| self.hints.origins.get(&expr).copied())?
    }

    /// Compares a function's parameters with those of its first prototype, or keeps them as those.
    #[inline]
    pub fn review_parameters(&mut self, function: DeclId, parameters: &Parameters) {
        if self.is_thorough() && parameters.has_prototype {
            let decls =
                SmallVec::from_slice(&self.declarators.parameters[parameters.decls.clone()]);
            self.lint(|lints| lints.warn_of_changed_bounds(function, &decls));
            self.hints.prototypes.entry(function).or_insert(decls);
        }
    }

    /// Keeps what the attributes of a record that has just been defined promise, and checks its layout.
    pub fn review_record(&mut self, id: RecordId, members: &[Member], attributes: &Attributes) {
        self.hints.keep_promises(Subject::Record(id), attributes);
        if attributes.aligned != 0 {
            self.hints.promise(Subject::Record(id), Promise::Aligned);
        }
        self.hints.has_packed_members |= members.iter().any(|it| it.is_packed);
        if self.is_thorough() || self.hints.has_record_checks {
            self.lint_always(|lints| lints.warn_of_layout(id, attributes.marks.has(Marks::PACKED)));
        }
    }

    /// Keeps the place of an attribute `fallthrough` among the statements.
    pub fn mark_fallthrough(&mut self, attributes: &Attributes, span: Span) {
        if attributes.marks.has(Marks::FALLTHROUGH) {
            self.emit(StmtKind::Empty, span);
            self.hints.fallthroughs.extend(self.statements.last());
        }
    }
}
