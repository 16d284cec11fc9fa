//! Reads specs files: `*name:` and its text up to an empty line, `%rename` and `%include`.

use std::collections::HashMap;
use std::fs;

use gimlet_link::Toolchain;

use crate::failure::{Failure, Result};

/// Stands for what Gimlet does by itself.
pub const USUAL: char = '\0';
const INCLUSION_LIMIT: usize = 100;

/// The parts that a file may change.
const OPEN: &str = "asm cc1 cc1_options cpp cpp_options cpp_unique_options endfile lib libgcc link \
    link_libgcc self_spec startfile";
/// gcc's other parts that take a hand in building C.
const CLOSED: &str = "asm_debug asm_final asm_options invoke_as link_command link_gcc_c_sequence \
    link_ssp linker md_exec_prefix md_startfile_prefix multilib post_link startfile_prefix_spec \
    sysroot_spec trad_capable_cpp";

pub struct Specs {
    texts: HashMap<String, String>,
    files_read: usize,
}

impl Default for Specs {
    fn default() -> Self {
        Self {
            texts: OPEN.split(' ').map(|name| (name.into(), USUAL.into())).collect(),
            files_read: 0,
        }
    }
}

impl Specs {
    /// As in gcc, a name that nothing defines is empty.
    pub fn text(&self, name: &str) -> &str {
        self.texts.get(name).map_or("", String::as_str)
    }

    pub fn read(&mut self, name: &str, toolchain: &Toolchain) -> Result<()> {
        let path = &locate(name, toolchain);
        let fault = |cause: String| Failure::new(format_args!("{path}: {cause}"));
        self.files_read += 1;
        if self.files_read > INCLUSION_LIMIT {
            return Err(fault("too many specs files".into()));
        }
        let text = fs::read_to_string(path).map_err(Failure::about(path))?;
        let text = text.trim_start_matches('\u{FEFF}').replace("\r\n", "\n").replace("\\\n", "");
        let mut lines = text.lines().filter(|line| !line.starts_with('#'));
        while let Some(line) = lines.next() {
            match line.split_whitespace().collect::<Vec<_>>()[..] {
                [] => {}
                ["%rename", old, new] => {
                    let text = self.texts.insert(old.into(), String::new());
                    let missing = || fault(format!("there is no spec '{old}' to rename"));
                    self.texts.insert(new.into(), text.ok_or_else(missing)?);
                }
                [command @ ("%include" | "%include_noerr"), file] => {
                    let file = file.trim_start_matches('<').trim_end_matches('>');
                    if command == "%include" || fs::exists(locate(file, toolchain)).unwrap_or(true)
                    {
                        self.read(file, toolchain)?;
                    }
                }
                _ => {
                    let Some((name, first)) =
                        line.strip_prefix('*').and_then(|it| it.split_once(':'))
                    else {
                        return Err(fault(format!("'{line}' is not supported in a specs file")));
                    };
                    if CLOSED.split(' ').any(|it| it == name) {
                        return Err(fault(format!("the spec '{name}' cannot be changed")));
                    }
                    let rest = lines.by_ref().take_while(|line| !line.is_empty());
                    self.define(
                        name,
                        [first].into_iter().chain(rest).collect::<Vec<_>>().join(" ").trim(),
                    );
                }
            }
        }
        Ok(())
    }

    fn define(&mut self, name: &str, text: &str) {
        let known = self.texts.entry(name.into()).or_default();
        match text.strip_prefix('+').filter(|rest| rest.starts_with([' ', '\t'])) {
            Some(rest) => known.push_str(rest),
            None => *known = text.into(),
        }
    }
}

/// Such a file may lie among the start-up files.
fn locate(name: &str, toolchain: &Toolchain) -> String {
    toolchain.file(name).filter(|_| !name.starts_with('/')).unwrap_or_else(|| name.into())
}
