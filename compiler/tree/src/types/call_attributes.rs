//! The attributes that belong to a function's type, so that a call through a pointer has them too.
//! Parameters are counted from 0.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CallAttributes {
    pub format: Option<Format>,
    /// `format_arg`: the result is a translation of this parameter, which is a format.
    pub format_argument: Option<u8>,
    /// `alloc_size`: the result points to as many bytes as the product of these parameters.
    pub allocated_size: Option<(u8, Option<u8>)>,
    /// `access`: for each of the first parameters, the one that counts the elements it points to.
    pub element_counts: [Option<u8>; 8],
    /// `nonnull`: a bit for each parameter, or all bits for every pointer.
    pub non_null: u64,
    pub returns_non_null: bool,
    /// `nocf_check`
    pub untracked: bool,
    /// `indirect_return`
    pub returns_indirectly: bool,
    /// `ms_abi`
    pub is_microsoft: bool,
}

/// What the `format` attribute says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format {
    pub style: FormatStyle,
    pub string: u8,
    /// The first argument that the format consumes, unless they come in a `va_list`.
    pub first: Option<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FormatStyle {
    Print,
    Scan,
    /// That of `strftime`, which consumes no arguments.
    Time,
    /// One whose directives are not checked.
    Other,
}

impl CallAttributes {
    pub fn is_non_null(self, parameter: usize) -> bool {
        self.non_null == u64::MAX || parameter < 64 && self.non_null >> parameter & 1 != 0
    }

    /// What two declarations say together.
    pub(crate) fn or(self, other: Self) -> Self {
        Self {
            format: self.format.or(other.format),
            format_argument: self.format_argument.or(other.format_argument),
            allocated_size: self.allocated_size.or(other.allocated_size),
            element_counts: std::array::from_fn(|index| {
                self.element_counts[index].or(other.element_counts[index])
            }),
            non_null: self.non_null | other.non_null,
            returns_non_null: self.returns_non_null || other.returns_non_null,
            untracked: self.untracked || other.untracked,
            returns_indirectly: self.returns_indirectly || other.returns_indirectly,
            is_microsoft: self.is_microsoft || other.is_microsoft,
        }
    }
}
