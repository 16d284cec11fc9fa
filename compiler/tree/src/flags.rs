//! Small sets of facts that the checker keeps on expressions and declarations.

/// Declares a set of named bits.
macro_rules! flag_set {
    ($(#[$doc:meta])* $name:ident($bits:ty) { $($(#[$flag_doc:meta])* $flag:ident = $bit:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        pub(crate) struct $name($bits);

        impl $name {
            pub(crate) const NONE: Self = Self(0);
            $($(#[$flag_doc])* pub(crate) const $flag: Self = Self(1 << $bit);)*

            /// Whether any of `flags` is in the set.
            pub(crate) fn has(self, flags: Self) -> bool {
                self.0 & flags.0 != 0
            }
        }

        impl std::ops::BitOr for $name {
            type Output = Self;

            fn bitor(self, other: Self) -> Self {
                Self(self.0 | other.0)
            }
        }

        impl std::ops::BitOrAssign for $name {
            fn bitor_assign(&mut self, other: Self) {
                self.0 |= other.0;
            }
        }
    };
}

pub(crate) use flag_set;

impl DeclFlags {
    pub(crate) fn set_if(&mut self, flags: Self, condition: bool) {
        self.0 |= if condition { flags.0 } else { 0 };
    }

    pub(crate) fn remove(&mut self, flags: Self) {
        self.0 &= !flags.0;
    }
}

flag_set! {
    /// How an expression was written.
    ExprFlags(u8) {
        PARENTHESIZED = 0,
        /// `(void *) 0`
        NULL_POINTER = 1,
        /// A constant that folding found, but that is no integer constant expression by C's rules.
        IMPURE_CONSTANT = 2,
        /// Something that the parser made: its value may be ignored without a warning.
        DELIBERATE = 3,
        CAST = 4,
        /// A character constant.
        CHARACTER = 5,
        /// `Checker::origin` knows what it was folded from.
        HAS_ORIGIN = 6,
        /// The rounding to `_Float16` of arithmetic done in `float`. As in gcc, only a store or a cast keeps it.
        EXCESS_PRECISION = 7,
    }
}

flag_set! {
    /// What has been seen of a declaration and its uses.
    DeclFlags(u32) {
        /// An expression names it.
        USED = 0,
        /// An expression names it where it will be evaluated.
        EVALUATED = 1,
        /// It has a body, an initializer or an alias.
        DEFINED = 2,
        TENTATIVE = 3,
        REGISTER = 4,
        CONSTEXPR = 5,
        /// So far it has only been declared by a call.
        IMPLICIT = 6,
        NESTED = 7,
        /// A parameter that was written as an array.
        ARRAY_PARAMETER = 8,
        /// Some declaration says `inline`.
        INLINE = 9,
        /// Under C99's rules, some declaration at file scope asks for an external definition.
        C99_EXTERNAL = 10,
        /// Under GNU's rules, some declaration does.
        GNU_EXTERNAL = 11,
        GNU_INLINE = 12,
        AT_FILE_SCOPE = 13,
        HAS_VISIBILITY = 14,
        MAYBE_UNUSED = 15,
        /// `Checker::remarks` has something to say about its uses.
        HAS_REMARKS = 16,
        /// It is a member of the library whose calls may have a lowering of their own.
        FOLDABLE = 17,
        WEAK = 18,
        COMMON = 19,
        NO_COMMON = 20,
        /// Some declaration before its definition is a prototype.
        PROTOTYPED = 21,
        /// A `const` local that holds, or points to, text that the source spells out.
        CONSTANT_TEXT = 22,
        /// Some declaration asks for an alignment.
        ALIGNED = 23,
        /// A typedef whose type was written with `signed`.
        SIGNED = 24,
        /// `-fwhole-program` leaves it public.
        EXTERNALLY_VISIBLE = 25,
    }
}
