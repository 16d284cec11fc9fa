//! The run-time libraries of the sanitizers and of coverage, which come with libgcc.

use gimlet_base::options::Sanitizers;
use gimlet_compiler::options::LinkFlags;

use crate::Toolchain;

/// What the archives of the sanitizers need in turn.
const SYSTEM_LIBRARIES: [&str; 4] = ["-lrt", "-ldl", "-lpthread", "-lm"];

/// Words for the linker, on either side of the inputs.
#[derive(Default)]
pub struct Libraries {
    pub before: Vec<String>,
    pub after: Vec<String>,
}

impl Toolchain {
    pub(crate) fn instrumentation(&self, flags: &LinkFlags) -> Result<Libraries, String> {
        let mut libraries = Libraries::default();
        if flags.no_default_libraries {
            return Ok(libraries);
        }
        libraries.after.extend(flags.coverage.then(|| "-lgcov".into()));
        if flags.relocatable {
            return Ok(libraries);
        }
        let is_all_static = flags.is_static || flags.static_pie;
        let mut needs_system = false;
        // These replace `malloc`, so there is one at most, and it comes first. libasan finds leaks too.
        let allocators = [
            (Sanitizers::ADDRESS, "asan"),
            (Sanitizers::THREAD, "tsan"),
            (Sanitizers::LEAK, "lsan"),
        ];
        if let Some(&(sanitizer, name)) = allocators.iter().find(|it| flags.sanitizers.has(it.0)) {
            if is_all_static && sanitizer != Sanitizers::LEAK {
                let name = sanitizer.names().collect::<String>();
                return Err(format!("cannot specify '-static' with '-fsanitize={name}'"));
            }
            if !flags.shared {
                libraries.before.push(self.start_file(&format!("lib{name}_preinit.o"))?);
            }
            needs_system = is_all_static || flags.static_sanitizers.has(sanitizer);
            let words = match needs_system {
                false => vec![format!("-l{name}")],
                // The program that loads this library has the one copy.
                true if flags.shared => Vec::new(),
                true => {
                    let archive = format!("-l:lib{name}.a");
                    vec!["--whole-archive".into(), archive, "--no-whole-archive".into()]
                }
            };
            libraries.before.extend(always_needed(words));
        }
        if flags.sanitizers.has(Sanitizers::ANY_UNDEFINED) {
            let is_static = is_all_static || flags.static_sanitizers.has(Sanitizers::ANY_UNDEFINED);
            let library = if is_static { "-l:libubsan.a" } else { "-lubsan" };
            libraries.after.extend(always_needed(vec![library.into()]));
            needs_system |= is_static;
        }
        libraries
            .after
            .extend(SYSTEM_LIBRARIES.iter().filter(|_| needs_system).map(|&it| it.into()));
        Ok(libraries)
    }
}

/// Even if the user's own words have `--as-needed`.
fn always_needed(words: Vec<String>) -> Vec<String> {
    [vec!["--push-state".into(), "--no-as-needed".into()], words, vec!["--pop-state".into()]]
        .concat()
}
