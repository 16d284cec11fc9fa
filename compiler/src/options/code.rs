//! The flags about a unit's language and code that take more than one line to carry out.

use gimlet_base::options::{FloatEnvironment, MacroOption, Pic, StackProtector};
use gimlet_base::target::{self, Feature};
use gimlet_base::{Level, Options, Standard};

use super::row::{NO_EFFECT, Outcome, TAKEN, is_listed};
use super::{Goal, Invocation, Problem, gcc};
use crate::plan::{self, family};

pub const EDITIONS: &str = "c89 c90 c99 c9x c11 c1x c17 c18 c23 c2x gnu89 gnu90 gnu99 gnu9x gnu11 \
    gnu1x gnu17 gnu18 gnu23 gnu2x iso9899:1990 iso9899:199409 iso9899:1999 iso9899:199x \
    iso9899:2011 iso9899:2017 iso9899:2018 iso9899:2024";

pub fn number(text: &str) -> Result<usize, Problem> {
    text.parse().map_err(|_| Problem::BadValue)
}

/// For a row whose value had to be checked.
pub fn set<T>(field: &mut T, value: T) -> Outcome {
    *field = value;
    TAKEN
}

/// Whether a character set is ISO-8859-1, rather than UTF-8 or a part of that.
pub fn is_latin1(charset: &str) -> Result<bool, Problem> {
    match &*charset.to_ascii_lowercase().replace(['-', '_'], "") {
        "utf8" | "ascii" | "usascii" => Ok(false),
        "iso88591" | "latin1" => Ok(true),
        _ => Err(Problem::Unsupported),
    }
}

impl Invocation {
    /// `name` is one of [`EDITIONS`].
    pub(super) fn edition(&mut self, name: String) {
        let year = ["gnu", "c", "iso9899:"].iter().find_map(|prefix| name.strip_prefix(prefix));
        self.options.strict = !name.starts_with("gnu");
        self.options.standard = match year.unwrap_or_default() {
            "89" | "90" | "1990" | "199409" => Standard::C89,
            "99" | "9x" | "1999" | "199x" => Standard::C99,
            "11" | "1x" | "2011" => Standard::C11,
            "17" | "18" | "2017" | "2018" => Standard::C17,
            _ => Standard::C23,
        };
    }

    pub(super) fn level(&mut self, level: Level, for_size: bool) {
        (self.options.level, self.options.optimize_size) = (level, for_size);
    }

    pub(super) fn numbered_level(&mut self, level: &str) -> Outcome {
        self.level([Level::O0, Level::O1, Level::O2, Level::O3][number(level)?.min(3)], false);
        TAKEN
    }

    pub(super) fn fast_math(&mut self, is_on: bool) {
        if is_on {
            self.options.float_environment = FloatEnvironment::UNOBSERVED;
        }
        self.unsafe_math(is_on);
        (self.options.float_environment.finite_math, self.options.no_math_errno) = (is_on, is_on);
    }

    pub(super) fn unsafe_math(&mut self, is_on: bool) {
        let it = &mut self.options.float_environment;
        (it.associative_math, it.reciprocal_math) = (is_on, is_on);
        (it.unsigned_zeros, it.trapping_math) = (is_on, !is_on);
        self.link.flushes_denormals = is_on;
    }

    pub(super) fn freestanding(&mut self, is_on: bool) {
        (self.options.freestanding, self.options.no_builtin) = (is_on, is_on);
    }

    pub(super) fn pic(&mut self, kind: Pic, is_on: bool) {
        self.options.pic = if is_on { kind } else { Pic::Off };
    }

    pub(super) fn protector(&mut self, kind: StackProtector, is_on: bool) {
        self.options.stack_protector = if is_on { kind } else { StackProtector::Off };
    }

    /// What may follow the alignment, after colons, only limits the padding.
    pub(super) fn align_functions(&mut self, values: &str) -> Outcome {
        let numbers = values.split(':').map(number).collect::<Result<Vec<_>, _>>()?;
        match numbers[0] {
            0 => set(&mut self.options.function_alignment, 0),
            bytes @ ..=65536 => {
                set(&mut self.options.function_alignment, bytes.next_power_of_two() as u32)
            }
            _ => Err(Problem::BadValue),
        }
    }

    pub(super) fn threads(&mut self) {
        self.options.preprocessor.macros.insert(0, MacroOption::Define("_REENTRANT".into()));
        self.link.threads = true;
    }

    /// `-I`. With `-`, the folders so far come to serve only `#include "..."`.
    pub(super) fn include_folder(&mut self, folder: String) {
        let it = &mut self.options.preprocessor;
        if folder == "-" {
            it.quote_folders.append(&mut it.include_folders);
            it.ignores_own_folder = true;
        } else {
            it.include_folders.push(folder);
        }
    }

    /// Without `-iprefix`, `include` is the folder of the built-in headers.
    pub(super) fn with_prefix(&self, folder: &str) -> String {
        let own = gimlet_cpp::BUILTIN_HEADER_FOLDER.trim_end_matches("include");
        format!("{}{folder}", self.include_prefix.as_deref().unwrap_or(own))
    }

    /// The letters of `-dM`, `-dD`, `-dN` and `-dI`, which may be joined.
    pub(super) fn print_directives(&mut self, letters: &str) {
        let it = &mut self.options.preprocessor;
        it.print_macros_only |= letters.contains('M');
        it.print_definitions |= letters.contains(['D', 'N']);
        it.print_names_only |= letters.contains('N');
        it.print_includes |= letters.contains('I');
    }

    pub(super) fn debug_level(&mut self, level: u8) {
        (self.options.debug_info, self.options.debug_format.has_macros) = (level > 0, level > 2);
    }

    pub(super) fn dwarf_version(&mut self, version: &str) -> Outcome {
        self.options.debug_info = true;
        set(&mut self.options.debug_format.version, number(version)? as u16)
    }

    pub(super) fn color(&mut self, is_on: Option<bool>) {
        (self.is_color_chosen, self.options.warnings.color) =
            (is_on.is_some(), is_on == Some(true));
    }

    pub(super) fn map_prefix(&mut self, pair: &str, in_macros: bool, in_debug: bool) -> Outcome {
        let (old, new) = pair.rsplit_once('=').ok_or(Problem::BadValue)?;
        let pair = || (old.into(), new.into());
        self.options.preprocessor.prefix_map.0.extend(in_macros.then(pair));
        self.options.debug_prefix_map.0.extend(in_debug.then(pair));
        // `-ffile-prefix-map` is all three maps, and `-fprofile-prefix-map` neither of the others.
        self.options.coverage.prefix_map.0.extend((in_macros == in_debug).then(pair));
        TAKEN
    }

    pub(super) fn architecture(&mut self, processor: &str) -> Outcome {
        match target::processor(processor) {
            Some(features) => set(&mut self.options.target.processor, features),
            None => self.narrow_processor(processor),
        }
    }

    pub(super) fn features(&mut self, features: &[Feature], is_on: bool) {
        features.iter().for_each(|&feature| self.options.target.set(feature, is_on));
    }

    pub(super) fn contraction(&mut self, style: String) {
        self.contracts = Some(style == "fast");
    }

    pub(super) fn tune(&mut self, processor: &str) -> Outcome {
        let is_known = target::processor(processor).is_some() && !processor.starts_with("x86-64-v")
            || matches!(processor, "generic" | "intel" | "native");
        if is_known { NO_EFFECT } else { Err(Problem::BadValue) }
    }

    pub(super) fn parameter(&mut self, setting: &str) -> Outcome {
        match setting.split_once('=') {
            Some(("ssp-buffer-size", bytes)) => {
                set(&mut self.options.ssp_buffer_size, Some(number(bytes)? as u64))
            }
            Some((name, value)) if let Some(part) = self.sanitizer_part(name) => {
                set(part, number(value)? != 0)
            }
            Some((name, _)) if is_listed(gcc::PARAMETERS, name) => NO_EFFECT,
            _ => Err(Problem::BadValue),
        }
    }

    /// `name` is like `dce`, `dce2` or `tree-dce2`. gcc's `=FUNCTIONS` may follow, but the pass is
    /// left out for all.
    pub(super) fn disable_pass(&mut self, name: &str) -> Outcome {
        let name = name.split('=').next().unwrap_or_default();
        let staged = ["tree-", "ipa-", "rtl-"].iter().find_map(|stage| name.strip_prefix(stage));
        let pass = staged.unwrap_or(name);
        let runs_at = |level| {
            let steps = crate::pass_names(&Options { level, ..Options::default() });
            steps.iter().any(|step| step == pass || family(step) == pass)
        };
        match pass {
            "inline" | "einline" => self.options.no_inline = true,
            _ if runs_at(Level::O0) => return Err(Problem::RequiredPass),
            _ if runs_at(Level::O3) => self.options.disabled_passes.push(pass.into()),
            _ if staged.is_some() && is_listed(gcc::PASSES, family(pass)) => return NO_EFFECT,
            _ => return Err(Problem::UnknownPass),
        }
        TAKEN
    }

    pub(super) fn list_passes(&mut self, list: &str) -> Outcome {
        let names: Vec<_> = list.split_terminator(',').map(|name| name.trim().into()).collect();
        plan::check_list(&names).map_err(Problem::PassList)?;
        set(&mut self.options.passes, Some(names))
    }

    pub(super) fn emit_gimple(&mut self, pass: &str) -> Outcome {
        plan::form_after(pass.split('.').next().unwrap_or(pass)).ok_or(Problem::NotOverGimple)?;
        self.stop_at(Goal::Gimple);
        set(&mut self.options.gimple_after, Some(pass.into()))
    }
}
