//! What each step does to a small function, as its dump shows at `-O2`.
//!
//! A comment `// STEP adds: TEXT` says that the step's dump holds the text and that the dump before
//! it does not; `// STEP removes: TEXT` says the reverse. Each optional pass needs such a claim.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::Command;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/passes");

fn printed(source: &Path, flags: &[&str]) -> String {
    let mut compiler = Command::new(env!("CARGO_BIN_EXE_gimlet-cc"));
    compiler.env_remove("GIMLET_URL").args(["-S", "-o", "/dev/null", "-fchecking"]);
    let output = compiler.args(flags).arg(source).output().unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(output.status.success(), "{text}");
    text
}

fn steps(level: &str) -> Vec<String> {
    let listing = printed(&Path::new(FOLDER).join("stages.c"), &[level, "-fdump-passes"]);
    listing.lines().map(str::to_owned).collect()
}

/// The dump, with each run of white space as one blank.
fn dump(source: &Path, steps: &[String], position: usize) -> String {
    let is_rtl = steps[..=position].iter().any(|step| step == "expand");
    let flag = format!("-fdump-{}-{}=stdout", if is_rtl { "rtl" } else { "tree" }, steps[position]);
    printed(source, &["-O2", &flag]).split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn each_pass_does_what_it_claims() {
    let (steps, required) = (steps("-O2"), steps("-O0"));
    let mut unclaimed: BTreeSet<_> = steps.iter().filter(|it| !required.contains(it)).collect();
    let mut faults = Vec::new();
    let files = fs::read_dir(FOLDER).unwrap().map(|entry| entry.unwrap().path());
    for source in files.filter(|file| file.extension().is_some_and(|it| it == "c")) {
        for line in fs::read_to_string(&source).unwrap().lines() {
            let Some((claim, text)) = line.strip_prefix("// ").and_then(|it| it.split_once(": "))
            else {
                continue;
            };
            let Some((step, verb @ ("adds" | "removes"))) = claim.split_once(' ') else { continue };
            let position = steps.iter().position(|it| it == step).expect(line);
            let [before, after] = [position - 1, position].map(|it| dump(&source, &steps, it));
            if (before.contains(text), after.contains(text)) != (verb == "removes", verb == "adds")
            {
                faults.push(format!(
                    "{}: {line}\n  before: {before}\n  after: {after}",
                    source.display()
                ));
            }
            unclaimed.remove(&steps[position]);
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert!(unclaimed.is_empty(), "no test shows the work of {unclaimed:?}");
}

#[test]
fn any_optional_pass_can_be_left_out() {
    let (steps, required) = (steps("-O2"), steps("-O0"));
    let source = Path::new(FOLDER).join("../programs/optimizer/loops.c");
    for step in steps.iter().filter(|it| !required.contains(it)) {
        let listing = printed(&source, &["-O2", "-fdump-passes", &format!("-fdisable-{step}")]);
        assert!(listing.lines().all(|it| it != step), "{step}");
    }
}

#[test]
fn bisecting_names_the_pass_and_the_function_behind_a_change() {
    let source = Path::new(FOLDER).join("divide.c");
    let up_to = |limit: usize| {
        printed(
            &source,
            &["-O2", "-fdump-tree-optimized=stdout", &format!("-fopt-bisect-limit={limit}")],
        )
    };
    let first = (0..100).find(|&limit| !up_to(limit).contains("/u 10")).unwrap();
    assert!(up_to(first).contains(&format!("running ({first}) divide on tenth")));
}
