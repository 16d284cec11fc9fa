//! Every step of the pipeline by name, in order.

use gimlet_base::{Level, Options, Pass};

/// A pass, or a translation from one IR into the next.
#[derive(Clone, Copy)]
pub struct Step {
    pub name: &'static str,
    pub ir: &'static str,
    pub summary: &'static str,
}

const fn step(name: &'static str, ir: &'static str, summary: &'static str) -> Step {
    Step { name, ir, summary }
}

pub const TREE: Step =
    step("tree", "tree", "Parses the source and gives each expression its type.");
pub const CALL_GRAPH: Step = step(
    "callgraph",
    "callgraph",
    "Finds the functions and variables that the entry points reach.",
);
pub const GIMPLE: Step =
    step("gimple", "gimple", "Flattens the tree into three-address statements, labels and gotos.");
pub const CFG: Step =
    step("cfg", "gimple", "Cuts the statements into basic blocks, joined by edges.");
pub const EXPAND: Step = step(
    "expand",
    "rtl",
    "Chooses machine instructions for each statement, over pseudo registers.",
);
pub const DEBUG: Step = step(
    "debug",
    "debug",
    "Describes types, scopes and where each variable lives, for a debugger.",
);

/// The steps that run under these options.
pub fn steps(options: &Options) -> Vec<Step> {
    fn rows<Run>(
        table: &[Pass<Run>],
        ir: &'static str,
        options: &Options,
    ) -> impl Iterator<Item = Step> {
        let enabled = table.iter().filter(|pass| is_enabled(pass, options));
        enabled.map(move |pass| step(pass.name, ir, pass.summary))
    }
    let mut steps = vec![TREE, CALL_GRAPH, GIMPLE, CFG];
    steps.extend(rows(gimlet_opt::EARLY, "gimple", options));
    steps.extend(rows(gimlet_opt::LATE, "gimple", options));
    steps.push(EXPAND);
    steps.extend(rows(gimlet_rtl::PASSES, "rtl", options));
    steps.extend(options.debug_info.then_some(DEBUG));
    steps
}

pub fn is_enabled<Run>(pass: &Pass<Run>, options: &Options) -> bool {
    let family = pass.name.trim_end_matches(|it: char| it.is_ascii_digit());
    let is_disabled = options.disabled_passes.iter().any(|it| it == pass.name || it == family);
    pass.level == Level::O0 || (pass.level <= options.level && !is_disabled)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_unique_and_the_promised_ones_exist_at_every_level() {
        let promised = "tree callgraph gimple cfg ssa optimized expand vregs ira reload final";
        for level in [Level::O0, Level::O1, Level::O2] {
            let mut names: Vec<_> =
                steps(&Options { level, ..Options::default() }).iter().map(|it| it.name).collect();
            let kept = names.iter().filter(|name| promised.split(' ').any(|it| it == **name));
            assert!(kept.copied().eq(promised.split(' ')), "{names:?}");
            names.sort_unstable();
            assert!(names.is_sorted_by(|a, b| a < b), "{names:?}");
        }
    }
}
