//! What the command line asked for.

mod function;
mod instrumentation;
mod machine;
mod protection;
mod switches;

pub use function::{FlagReader, FlagVerdict, FunctionOptions};
pub use instrumentation::{CoverageOptions, SanitizerOptions, Sanitizers};
pub use machine::{CodeModel, MachineOptions};
pub use protection::{AutoInit, CfProtection, StackProtector, ZeroedRegisters};
pub use switches::PassSwitches;

use crate::diagnostic::WarningFlag;
use crate::symbol::{TlsModel, Visibility};
use crate::target::Selection;

/// The `-O` level.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Level {
    #[default]
    O0,
    /// `-O1` and `-Og`.
    O1,
    /// `-O2` and `-Os`.
    O2,
    /// `-O3` and above.
    O3,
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

/// The edition of C that `-std=` selects.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Standard {
    C89,
    C99,
    C11,
    #[default]
    C17,
    C23,
}

/// What code may observe of the floating-point unit. The default is gcc's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FloatEnvironment {
    /// `-ftrapping-math`: it may test the exception flags, or unmask the traps.
    pub trapping_math: bool,
    /// `-frounding-math`: it may run in any rounding mode.
    pub rounding_math: bool,
    /// `-fsignaling-nans`: any operand may be a signalling NaN.
    pub signaling_nans: bool,
    /// `-ffp-contract=off`: a product is rounded before it is added to anything.
    pub rounds_products: bool,
    /// `-fassociative-math`. See [`FloatEnvironment::reassociates`].
    pub associative_math: bool,
    /// `-freciprocal-math`: `x / y` may be `x * (1 / y)`.
    pub reciprocal_math: bool,
    /// `-ffinite-math-only`: no operand or result is a NaN or an infinity.
    pub finite_math: bool,
    /// `-fno-signed-zeros`: the sign of a zero does not matter.
    pub unsigned_zeros: bool,
}

impl Default for FloatEnvironment {
    fn default() -> Self {
        Self { trapping_math: true, ..Self::UNOBSERVED }
    }
}

impl FloatEnvironment {
    /// That of static initializers: nothing is observed but the results.
    pub const UNOBSERVED: Self = Self {
        trapping_math: false,
        rounding_math: false,
        signaling_nans: false,
        rounds_products: false,
        associative_math: false,
        reciprocal_math: false,
        finite_math: false,
        unsigned_zeros: false,
    };

    /// Whether sums and products may be done in another order. As in gcc, that takes three flags.
    pub fn reassociates(self) -> bool {
        self.associative_math && self.unsigned_zeros && !self.trapping_math
    }
}

/// `-D`, `-U` or `-A`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum MacroOption {
    /// `NAME` or `NAME=BODY`
    Define(String),
    Undefine(String),
    /// `PREDICATE=ANSWER`, or with a leading `-` its cancellation.
    Assert(String),
}

/// Which comments `-E` keeps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum KeptComments {
    #[default]
    None,
    /// `-C`
    OutsideDirectives,
    /// `-CC`
    InMacrosToo,
}

/// How the debug information is written, if there is any.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DebugFormat {
    /// Of DWARF, from 2 to 5.
    pub version: u16,
    /// `-g3`
    pub has_macros: bool,
    /// `-gsplit-dwarf`: the name of the file that takes all that the linker has no need of.
    pub split_file: Option<String>,
}

impl Default for DebugFormat {
    fn default() -> Self {
        Self { version: 5, has_macros: false, split_file: None }
    }
}

/// The time that `__DATE__` and `__TIME__` tell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Clock {
    /// Since 1970, in UTC.
    pub seconds: i64,
    /// Seconds east of UTC.
    pub utc_offset: i32,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PreprocessorOptions {
    pub macros: Vec<MacroOption>,
    /// `-iquote`
    pub quote_folders: Vec<String>,
    /// `-I`
    pub include_folders: Vec<String>,
    /// `-isystem`
    pub system_folders: Vec<String>,
    /// `-idirafter`
    pub last_folders: Vec<String>,
    /// `-nostdinc`
    pub no_standard_folders: bool,
    /// `--sysroot`: the prefix of the standard folders.
    pub sysroot: String,
    /// `-isysroot`, which takes its place for headers.
    pub header_sysroot: Option<String>,
    /// `-I-`: `#include "..."` does not look beside the file that has it.
    pub ignores_own_folder: bool,
    /// `-fmax-include-depth=`
    pub include_depth: Option<usize>,
    /// `-finput-charset=ISO-8859-1`
    pub is_latin1: bool,
    /// `-fexec-charset=ISO-8859-1`
    pub has_latin1_literals: bool,
    /// `-fopenmp-simd`: the pragmas of OpenMP are known, as advice.
    pub knows_simd_pragmas: bool,
    /// `-include`
    pub forced_includes: Vec<String>,
    /// `-imacros`
    pub macro_includes: Vec<String>,
    /// `-undef`: no macros that name the compiler or the system.
    pub no_system_macros: bool,
    pub trigraphs: bool,
    /// The source is the output of `-E`.
    pub preprocessed: bool,
    /// The source is assembly language.
    pub assembly: bool,
    /// `-P`
    pub no_line_markers: bool,
    /// `-dM`
    pub print_macros_only: bool,
    /// `-dD`
    pub print_definitions: bool,
    /// `-dN`: those definitions have only their names.
    pub print_names_only: bool,
    /// `-dI`
    pub print_includes: bool,
    pub kept_comments: KeptComments,
    /// `-fworking-directory`, if `-g` is not to decide.
    pub names_working_folder: Option<bool>,
    /// `-fno-ident`
    pub ignores_ident: bool,
    /// `-MG`: a missing header is a dependency, not an error.
    pub allow_missing_headers: bool,
    /// `-fmacro-prefix-map`, `-ffile-prefix-map`
    pub prefix_map: PrefixMap,
    pub clock: Clock,
}

/// Pairs of old and new prefixes for file names.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PrefixMap(pub Vec<(String, String)>);

impl PrefixMap {
    /// The last pair that matches decides.
    pub fn apply(&self, path: &str) -> String {
        let replace =
            |(old, new): &(String, String)| Some(format!("{new}{}", path.strip_prefix(old)?));
        self.0.iter().rev().find_map(replace).unwrap_or_else(|| path.into())
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct WarningOptions {
    pub flags: Vec<WarningFlag>,
    /// The warnings that `-Werror=` names, but that are never given.
    pub lacking: Vec<String>,
    /// `-w`
    pub silent: bool,
    /// `-Werror`
    pub as_errors: bool,
    /// `-pedantic-errors`
    pub pedantic_errors: bool,
    /// `-Wsystem-headers`
    pub in_system_headers: bool,
    /// `-fmax-errors=`
    pub max_errors: Option<usize>,
    /// `-fdiagnostics-color`
    pub color: bool,
    /// The flags that gcc has only for another language, each with that language.
    pub foreign_flags: Vec<(String, &'static str)>,
    /// `-fdiagnostics-parseable-fixits`
    pub parseable_fixes: bool,
}

/// The limits that a service may set. They are far above what real code needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// How deep expressions, statements, declarators and macro calls may nest.
    pub nesting: usize,
    /// How many tokens, and bytes of new spellings, one use of a macro in a file may handle.
    pub macro_tokens: usize,
    /// How many warnings are shown, and at most how many errors.
    pub diagnostics: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self { nesting: 10_000, macro_tokens: 1 << 25, diagnostics: 1000 }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options {
    pub limits: Limits,
    pub preprocessor: PreprocessorOptions,
    pub warnings: WarningOptions,
    pub standard: Standard,
    /// `-std=c17` and the like rather than `-std=gnu17`: `asm`, `typeof` and `linux` are free names.
    pub strict: bool,
    /// `-fgnu89-inline`, or C89.
    pub gnu89_inline: bool,
    /// `-ffreestanding`
    pub freestanding: bool,
    /// `-funsigned-char`
    pub unsigned_char: bool,
    /// `-funsigned-bitfields`
    pub unsigned_bit_fields: bool,
    /// `-fshort-enums`
    pub short_enums: bool,
    /// `-fshort-wchar`
    pub short_wchar: bool,
    /// `-fms-extensions`
    pub ms_extensions: bool,
    /// `-mms-bitfields`
    pub ms_bit_fields: bool,
    /// `-fpack-struct`
    pub packs_records: bool,
    /// `-fpack-struct=`: the largest alignment of a member, where no pragma gives one.
    pub member_alignment: Option<u64>,
    /// `-fsingle-precision-constant`
    pub single_precision_constants: bool,
    /// `-flax-vector-conversions`
    pub lax_vectors: bool,
    /// `-fno-asm`: `asm` and `typeof` are free names.
    pub no_gnu_keywords: bool,
    /// `-ftrapv`
    pub trapv: bool,
    /// `-mstackrealign`
    pub realigns_stack: bool,
    /// `-fkeep-static-functions`
    pub keeps_static_functions: bool,
    /// `-fkeep-inline-functions`
    pub keeps_inline_functions: bool,
    /// `-fwhole-program`: no other unit refers to this one's definitions.
    pub is_whole_program: bool,
    /// `-fno-zero-initialized-in-bss`
    pub keeps_zeros_in_data: bool,
    /// `-fvisibility=`: that of definitions which name none.
    pub visibility: Visibility,
    /// `-ftls-model=`: the most general model that a variable gets if it names none.
    pub tls_model: TlsModel,
    pub stack_protector: StackProtector,
    /// `--param ssp-buffer-size=`: from how many bytes on an array of characters is large, if not 8.
    pub ssp_buffer_size: Option<u64>,
    /// `-fstack-clash-protection`
    pub stack_clash_protection: bool,
    pub cf_protection: CfProtection,
    pub auto_init: AutoInit,
    pub zeroed_registers: ZeroedRegisters,
    pub sanitize: SanitizerOptions,
    pub coverage: CoverageOptions,
    /// `-pg`: each function tells `mcount` who called it.
    pub counts_calls: bool,
    /// `-march=`, and the flags like `-mavx2`.
    pub target: Selection,
    pub machine: MachineOptions,
    /// `-mno-vzeroupper`
    pub no_vzeroupper: bool,
    /// `-mno-red-zone`
    pub no_red_zone: bool,
    /// `-fno-optimize-sibling-calls`
    pub no_sibling_calls: bool,
    /// `-fstack-reuse=none`
    pub no_stack_reuse: bool,
    /// `-fno-delete-null-pointer-checks`: using a pointer does not show that it is not null.
    pub keep_null_checks: bool,
    /// `-fexceptions`: unwinding runs `cleanup` functions.
    pub exceptions: bool,
    pub float_environment: FloatEnvironment,
    /// `-fno-math-errno`
    pub no_math_errno: bool,
    /// `-fno-builtin-NAME`
    pub disabled_builtins: Vec<String>,
    /// `-fdebug-prefix-map`, `-ffile-prefix-map`
    pub debug_prefix_map: PrefixMap,
    pub level: Level,
    /// `-Os`
    pub optimize_size: bool,
    /// `-g`
    pub debug_info: bool,
    pub debug_format: DebugFormat,
    pub pic: Pic,
    /// `-masm=`
    pub syntax: Syntax,
    /// `-fwrapv`
    pub wrapv: bool,
    /// `-fwrapv-pointer`
    pub wrapv_pointer: bool,
    /// `-fno-strict-aliasing`
    pub no_strict_aliasing: bool,
    /// `-fno-builtin`, `-ffreestanding`
    pub no_builtin: bool,
    /// `-fno-inline`
    pub no_inline: bool,
    /// `-f[no-]omit-frame-pointer`, if the level is not to decide.
    pub keep_frame_pointer: Option<bool>,
    /// `-fno-plt`
    pub no_plt: bool,
    /// `-fno-jump-tables`
    pub no_jump_tables: bool,
    /// `-falign-functions=`: in bytes, or 0 to leave it to the level.
    pub function_alignment: u32,
    /// `-mno-direct-extern-access`: even an executable reaches a library's variables through the GOT.
    pub no_direct_extern_access: bool,
    /// `-fno-asynchronous-unwind-tables`
    pub no_asynchronous_unwind_tables: bool,
    /// `-funwind-tables`
    pub unwind_tables: bool,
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
    pub switches: PassSwitches,
    /// `-fvect-cost-model=`: whether a vectorised loop may have checks and a remainder, if the level
    /// is not to decide.
    pub vectorizes_eagerly: Option<bool>,
    /// `-fpasses=`: the optional passes over GIMPLE, in place of the level's.
    pub passes: Option<Vec<String>>,
    /// `-emit-gimple=`: the pass after which the unit is written, if not the last.
    pub gimple_after: Option<String>,
    /// The source is GIMPLE, not C.
    pub is_gimple: bool,
    /// `-fopt-bisect-limit=N`: only the first N optional runs of a pass on a function happen.
    pub bisect_limit: Option<usize>,
}

impl Options {
    /// Whether locals that are never alive together may share their place in the frame.
    /// Instrumented code keeps the frame and the blocks that the source has.
    pub fn reuses_stack(&self) -> bool {
        !(self.no_stack_reuse || self.sanitize.has(Sanitizers::MEMORY) || self.coverage.is_on())
    }

    /// Whether the object gets `.eh_frame`. A debugger needs it too.
    pub fn wants_unwind_tables(&self) -> bool {
        !self.no_asynchronous_unwind_tables
            || self.unwind_tables
            || self.exceptions
            || self.debug_info
    }
}
