//! The options that `optimize`, as an attribute or a pragma, can set for one function.

use super::{AutoInit, FloatEnvironment, Level, Options, PassSwitches, StackProtector};

/// Applies one flag that the source gives, as the command line would.
pub type FlagReader = fn(&mut Options, &str) -> FlagVerdict;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FlagVerdict {
    Accepted,
    /// gcc has it, and ignoring it would change what the program does.
    Unsupported,
    Unknown,
}

macro_rules! function_options {
    ($($field:ident: $ty:ty,)*) => {
        /// Each field stands in for the field of [`Options`] that has its name.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        pub struct FunctionOptions {
            $(pub $field: $ty,)*
        }

        impl FunctionOptions {
            pub fn of(options: &Options) -> Self {
                Self { $($field: options.$field,)* }
            }

            /// The unit's options, with these in place of its own.
            pub fn over(self, unit: &Options) -> Options {
                Options { $($field: self.$field,)* ..unit.clone() }
            }
        }
    };
}

function_options! {
    level: Level,
    optimize_size: bool,
    no_inline: bool,
    no_sibling_calls: bool,
    keep_frame_pointer: Option<bool>,
    no_jump_tables: bool,
    no_plt: bool,
    switches: PassSwitches,
    vectorizes_eagerly: Option<bool>,
    function_alignment: u32,
    wrapv: bool,
    wrapv_pointer: bool,
    trapv: bool,
    no_strict_aliasing: bool,
    keep_null_checks: bool,
    no_math_errno: bool,
    float_environment: FloatEnvironment,
    stack_protector: StackProtector,
    stack_clash_protection: bool,
    auto_init: AutoInit,
}
