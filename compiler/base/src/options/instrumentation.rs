//! The checks and counters that can be built into a program: sanitizers, and coverage.

use std::ops::{BitAnd, BitOr};

use super::PrefixMap;

/// A set of the names that `-fsanitize=` takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Sanitizers(u32);

macro_rules! sanitizers {
    ($($bit:literal $constant:ident $name:literal,)*) => {
        impl Sanitizers {
            $(pub const $constant: Self = Self(1 << $bit);)*
            pub const ALL: Self = Self(0 $(| 1 << $bit)*);
            const SINGLE: &[(Self, &str)] = &[$((Self::$constant, $name)),*];
        }
    };
}

sanitizers! {
    0 ADDRESS "address",
    1 POINTER_COMPARE "pointer-compare",
    2 POINTER_SUBTRACT "pointer-subtract",
    3 THREAD "thread",
    4 LEAK "leak",
    // Checks for undefined behaviour that `undefined` leaves out.
    5 FLOAT_DIVIDE "float-divide-by-zero",
    6 FLOAT_CAST "float-cast-overflow",
    7 TRAILING_BOUNDS "bounds-strict",
    // The parts of `undefined`.
    8 SHIFT_BASE "shift-base",
    9 SHIFT_EXPONENT "shift-exponent",
    10 DIVIDE "integer-divide-by-zero",
    11 SIGNED_OVERFLOW "signed-integer-overflow",
    12 UNREACHABLE "unreachable",
    13 VLA_BOUND "vla-bound",
    14 NULL "null",
    15 ALIGNMENT "alignment",
    16 BOUNDS "bounds",
    17 OBJECT_SIZE "object-size",
    18 POINTER_OVERFLOW "pointer-overflow",
    19 NONNULL_ATTRIBUTE "nonnull-attribute",
    20 RETURNS_NONNULL "returns-nonnull-attribute",
    21 BOOL "bool",
    22 BUILTIN "builtin",
    // As in gcc, these three find nothing to check in C.
    23 ENUM "enum",
    24 RETURN "return",
    25 VPTR "vptr",
}

impl Sanitizers {
    pub const NONE: Self = Self(0);
    pub const SHIFT: Self = Self(Self::SHIFT_BASE.0 | Self::SHIFT_EXPONENT.0);
    /// What the name `undefined` stands for.
    pub const UNDEFINED: Self = Self(Self::ALL.0 & !(Self::SHIFT_BASE.0 - 1));
    /// All that libubsan reports.
    pub const ANY_UNDEFINED: Self = Self(Self::ALL.0 & !(Self::FLOAT_DIVIDE.0 - 1));
    /// Those that watch every access to memory.
    pub const MEMORY: Self = Self(Self::ADDRESS.0 | Self::THREAD.0);
    /// After these the program cannot go on.
    pub const ALWAYS_FATAL: Self =
        Self(Self::THREAD.0 | Self::LEAK.0 | Self::UNREACHABLE.0 | Self::RETURN.0);

    pub fn named(name: &str) -> Option<Self> {
        match name {
            "all" => Some(Self::ALL),
            "undefined" => Some(Self::UNDEFINED),
            "shift" => Some(Self::SHIFT),
            "bounds-strict" => Some(Self::BOUNDS | Self::TRAILING_BOUNDS),
            _ => Self::single(name),
        }
    }

    /// The one member that [`Sanitizers::names`] calls so.
    pub fn single(name: &str) -> Option<Self> {
        Self::SINGLE.iter().find(|it| it.1 == name).map(|it| it.0)
    }

    pub fn names(self) -> impl Iterator<Item = &'static str> {
        Self::SINGLE.iter().filter(move |it| self.has(it.0)).map(|it| it.1)
    }

    /// Whether any of `these` is in the set.
    #[inline]
    pub fn has(self, these: Self) -> bool {
        self.0 & these.0 != 0
    }

    pub fn without(self, these: Self) -> Self {
        Self(self.0 & !these.0)
    }

    pub fn set(&mut self, these: Self, is_on: bool) {
        *self = if is_on { *self | these } else { self.without(these) };
    }
}

impl BitOr for Sanitizers {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for Sanitizers {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SanitizerOptions {
    pub enabled: Sanitizers,
    /// The program goes on after a report of these.
    pub recovering: Sanitizers,
    /// These stop the program with no report, and so need no library.
    pub trapping: Sanitizers,
    /// `-fsanitize-address-use-after-scope`. The rest are what `--param asan-...=0` turns off.
    pub scopes: bool,
    pub stack: bool,
    pub globals: bool,
    pub allocas: bool,
    pub reads: bool,
    pub writes: bool,
    pub use_after_return: bool,
    /// `--param tsan-instrument-func-entry-exit`
    pub call_stacks: bool,
}

impl Default for SanitizerOptions {
    fn default() -> Self {
        Self {
            enabled: Sanitizers::NONE,
            recovering: Sanitizers::ANY_UNDEFINED.without(Sanitizers::ALWAYS_FATAL),
            trapping: Sanitizers::NONE,
            scopes: true,
            stack: true,
            globals: true,
            allocas: true,
            reads: true,
            writes: true,
            use_after_return: true,
            call_stacks: true,
        }
    }
}

impl SanitizerOptions {
    /// Whether any of `these` is on.
    #[inline]
    pub fn has(&self, these: Sanitizers) -> bool {
        self.enabled.has(these)
    }

    /// Those that call their run-time library.
    pub fn reporting(&self) -> Sanitizers {
        self.enabled.without(self.trapping)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CoverageOptions {
    /// `-fprofile-arcs`
    pub counts: bool,
    /// `-ftest-coverage`
    pub notes: bool,
    /// `-fprofile-update=`, or else whether `-pthread` is given.
    pub is_atomic: Option<bool>,
    /// `-fprofile-abs-path`
    pub absolute_paths: bool,
    /// `-fprofile-prefix-map`, `-ffile-prefix-map`
    pub prefix_map: PrefixMap,
    /// Where the program writes its counts, if not beside where the source's object would be.
    pub data_file: Option<String>,
    /// `-fprofile-dir=`
    pub data_folder: Option<String>,
}

impl CoverageOptions {
    #[inline]
    pub fn is_on(&self) -> bool {
        self.counts || self.notes
    }
}

impl super::Options {
    /// Whether the program will tell of places in its source, through a sanitizer or gcov.
    #[inline]
    pub fn reports_places(&self) -> bool {
        self.coverage.is_on() || self.sanitize.has(Sanitizers::ANY_UNDEFINED)
    }
}
