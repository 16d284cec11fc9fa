//! What the command line asked for.

/// The `-O` level.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Level {
    #[default]
    O0,
    /// `-O1` and `-Og`.
    O1,
    /// `-O2` and above, and `-Os`.
    O2,
}

/// What the code may assume about where it and other symbols are loaded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Pic {
    /// `-fno-pie`
    Off,
    /// `-fPIE`
    #[default]
    Executable,
    /// `-fPIC`
    Library,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Syntax {
    #[default]
    Att,
    Intel,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options {
    pub level: Level,
    /// `-Os`
    pub optimize_size: bool,
    /// `-g`
    pub debug_info: bool,
    pub pic: Pic,
    /// `-masm=`
    pub syntax: Syntax,
    /// `-fwrapv`
    pub wrapv: bool,
    /// `-fno-strict-aliasing`
    pub no_strict_aliasing: bool,
    /// `-fno-builtin`, `-ffreestanding`
    pub no_builtin: bool,
    /// `-fno-inline`
    pub no_inline: bool,
    /// `-fno-omit-frame-pointer`
    pub keep_frame_pointer: bool,
    /// `-fcommon`
    pub common: bool,
    /// `-ffunction-sections`
    pub function_sections: bool,
    /// `-fdata-sections`
    pub data_sections: bool,
    /// `-fchecking`: run the verifiers after every pass.
    pub checking: bool,
    /// `-fdisable-PASS`: a name such as `dce` covers `dce1` and `dce2`.
    pub disabled_passes: Vec<String>,
    /// `-fopt-bisect-limit=N`: only the first N optional runs of a pass on a function happen.
    pub bisect_limit: Option<usize>,
}
