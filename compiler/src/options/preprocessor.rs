//! The preprocessor's flags.

use gimlet_base::options::MacroOption;

use super::Parser;

impl Parser {
    pub(super) fn preprocessor_value(&mut self, flag: &str, value: String) {
        let options = &mut self.options.preprocessor;
        match flag {
            "-D" => options.macros.push(MacroOption::Define(value)),
            "-U" => options.macros.push(MacroOption::Undefine(value)),
            "-I" => options.include_folders.push(value),
            "-iquote" => options.quote_folders.push(value),
            "-isystem" => options.system_folders.push(value),
            "-idirafter" => options.last_folders.push(value),
            "-include" => options.forced_includes.push(value),
            "-imacros" => options.macro_includes.push(value),
            _ => options.sysroot = value,
        }
    }

    /// Returns whether the flag is the preprocessor's.
    pub(super) fn preprocessor_flag(&mut self, word: &str) -> bool {
        let options = &mut self.options.preprocessor;
        match word {
            "-pthread" => options.macros.insert(0, MacroOption::Define("_REENTRANT".into())),
            "-nostdinc" => options.no_standard_folders = true,
            "-undef" => options.no_system_macros = true,
            "-trigraphs" => options.trigraphs = true,
            "-fpreprocessed" => options.preprocessed = true,
            "-P" => options.no_line_markers = true,
            "-dM" => options.print_macros_only = true,
            "-dD" => options.print_definitions = true,
            _ => return false,
        }
        true
    }
}
