//! The flags of the sanitizers and of coverage.

use gimlet_base::Options;
use gimlet_base::options::Sanitizers;

use super::row::{Outcome, Row, TAKEN, alias, checked, flag, switch, text, words};
use super::{Invocation, OptionError, Problem};

#[rustfmt::skip]
pub const FLAGS: &[Row] = &[
    checked("-fsanitize=<list>", "Builds in the checks that are named: `address`, `thread`, `leak`, `undefined` or any of its parts.", |it, list| it.sanitize(list, true)),
    checked("-fno-sanitize=<list>", "Leaves out these checks, or `all`.", |it, list| it.sanitize(list, false)),
    checked("-fsanitize-recover=<list>", "Lets the program go on after a report of these (default for undefined behaviour).", |it, list| it.recover(list, true)),
    checked("-fno-sanitize-recover=<list>", "Ends the program at the first report of these.", |it, list| it.recover(list, false)),
    switch("-fsanitize-recover", "Lets the program go on after any report of undefined behaviour (default).", |it, on| it.options.sanitize.recovering.set(Sanitizers::ANY_UNDEFINED.without(Sanitizers::ALWAYS_FATAL), on)),
    checked("-fsanitize-trap=<list>", "Stops at these kinds of undefined behaviour with a trap, which needs no library.", |it, list| it.trap(list, true)),
    checked("-fno-sanitize-trap=<list>", "Reports these kinds (default).", |it, list| it.trap(list, false)),
    switch("-fsanitize-trap", "Is `-fsanitize-trap=all`.", |it, on| it.options.sanitize.trapping.set(Sanitizers::ANY_UNDEFINED, on)),
    switch("-fsanitize-undefined-trap-on-error", "Is `-fsanitize-trap`.", |it, on| it.options.sanitize.trapping.set(Sanitizers::ANY_UNDEFINED, on)),
    switch("-fsanitize-address-use-after-scope", "Has `address` report the use of a local after the end of its block (default).", |it, on| it.options.sanitize.scopes = on),
    flag("--coverage", "Is `-fprofile-arcs -ftest-coverage`.", |it| (it.options.coverage.counts, it.options.coverage.notes) = (true, true)),
    alias("-coverage", "--coverage"),
    switch("-fprofile-arcs", "Has the program count its branches, and write the counts to a file like `a.gcda`.", |it, on| it.options.coverage.counts = on),
    switch("-ftest-coverage", "Writes a file like `a.gcno`, from which gcov learns which lines the counts belong to.", |it, on| it.options.coverage.notes = on),
    text("-fprofile-update=<method>", "Counts atomically, unless the method is `single`. That is the default only under `-pthread`.", |it, method| it.options.coverage.is_atomic = Some(method != "single")).among("single atomic prefer-atomic"),
    switch("-fprofile-abs-path", "Names the sources in the `.gcno` file by absolute paths.", |it, on| it.options.coverage.absolute_paths = on),
    checked("-fprofile-prefix-map=<old>=<new>", "Replaces the start of paths in the `.gcno` file, as `-ffile-prefix-map` does too.", |it, pair| it.map_prefix(pair, false, false)),
    text("-fprofile-dir=<dir>", "Has the program write its counts in this folder.", |it, folder| it.options.coverage.data_folder = Some(folder)),
    text("-fprofile-data=<file>", "Names the `.gcda` file. The default is that of the object, and in a request that of the source.", |it, file| it.options.coverage.data_file = Some(file)),
    alias("-fprofile-generate", "-fprofile-arcs"),
    words("-fprofile-generate=<dir>", "Is `-fprofile-arcs` and `-fprofile-dir=`.", |folder| vec!["-fprofile-arcs".into(), format!("-fprofile-dir={folder}")]),
    flag("-pg", "Has the program count its calls and sample its time, and write both to `gmon.out` for `gprof`.", |it| it.options.counts_calls = true),
    alias("-p", "-pg"),
];

/// gcc has these, for kernels and for other processors.
const FOREIGN: [&str; 4] = ["kernel-address", "hwaddress", "kernel-hwaddress", "shadow-call-stack"];

/// What a list names. A name that stands for nothing that is `allowed` is an error.
fn listed(list: &str, allowed: Sanitizers, is_on: bool) -> Result<Sanitizers, Problem> {
    list.split(',').filter(|name| !name.is_empty()).try_fold(Sanitizers::NONE, |all, name| {
        match Sanitizers::named(name) {
            Some(named) if named.has(allowed) || !is_on => Ok(all | named & allowed),
            None if FOREIGN.contains(&name) && !is_on => Ok(all),
            None if FOREIGN.contains(&name) => Err(Problem::Unsupported),
            _ => Err(Problem::BadValue),
        }
    })
}

/// A flag by which the code is instrumented, if there is one.
pub fn instrumenting_flag(options: &Options) -> Option<String> {
    let sanitizer = match options.sanitize.enabled {
        all if all & Sanitizers::UNDEFINED == Sanitizers::UNDEFINED => Some("undefined"),
        some => some.names().next(),
    };
    let coverage = || options.coverage.counts.then(|| "-fprofile-arcs".into());
    sanitizer.map(|name| format!("-fsanitize={name}")).or_else(coverage)
}

impl Invocation {
    fn sanitize(&mut self, list: &str, is_on: bool) -> Outcome {
        if is_on && list.split(',').any(|name| name == "all") {
            return Err(Problem::BadValue);
        }
        self.options.sanitize.enabled.set(listed(list, Sanitizers::ALL, is_on)?, is_on);
        TAKEN
    }

    fn recover(&mut self, list: &str, is_on: bool) -> Outcome {
        let allowed = Sanitizers::ALL.without(Sanitizers::ALWAYS_FATAL);
        self.options.sanitize.recovering.set(listed(list, allowed, is_on)?, is_on);
        TAKEN
    }

    fn trap(&mut self, list: &str, is_on: bool) -> Outcome {
        self.options.sanitize.trapping.set(listed(list, Sanitizers::ANY_UNDEFINED, is_on)?, is_on);
        TAKEN
    }

    /// The switch that a `--param` sets.
    pub(super) fn sanitizer_part(&mut self, parameter: &str) -> Option<&mut bool> {
        let it = &mut self.options.sanitize;
        Some(match parameter {
            "asan-stack" => &mut it.stack,
            "asan-globals" => &mut it.globals,
            "asan-instrument-allocas" => &mut it.allocas,
            "asan-instrument-reads" => &mut it.reads,
            "asan-instrument-writes" => &mut it.writes,
            "asan-use-after-return" => &mut it.use_after_return,
            "tsan-instrument-func-entry-exit" => &mut it.call_stacks,
            _ => return None,
        })
    }

    /// Tells the link what it needs, and refuses the sanitizers that cannot work together.
    pub(super) fn settle_instrumentation(&mut self) -> Result<(), OptionError> {
        self.link.profiles = self.options.counts_calls;
        let Options { sanitize, coverage, .. } = &mut self.options;
        (self.link.sanitizers, self.link.coverage) = (sanitize.reporting(), coverage.counts);
        coverage.is_atomic = coverage.is_atomic.or(self.link.threads.then_some(true));
        let conflict = |those: Sanitizers, reason| match (sanitize.enabled & those).names().next() {
            Some(name) => Err(OptionError {
                flag: format!("-fsanitize={name}"),
                problem: Problem::Conflict(reason),
            }),
            None => Ok(()),
        };
        if sanitize.has(Sanitizers::THREAD) {
            let reason = "is incompatible with '-fsanitize=thread'";
            conflict(Sanitizers::ADDRESS | Sanitizers::LEAK, reason)?;
        }
        if !sanitize.has(Sanitizers::ADDRESS) {
            let reason = "must be combined with '-fsanitize=address'";
            conflict(Sanitizers::POINTER_COMPARE | Sanitizers::POINTER_SUBTRACT, reason)?;
        }
        Ok(())
    }
}
