//! Real gdb on the programs in this folder, each of which ends with a session in comments:
//!
//! ```text
//! // (gdb) break @here      a command; `@here` is the line with the comment `/* here */`
//! // Breakpoint 1 at        text that its output must hold, after that of the lines before
//! ```
//!
//! A `;` in a command stands for a new line.

use std::fs;
use std::path::Path;
use std::process::Command;

const CC: &str = env!("CARGO_BIN_EXE_gimlet-cc");
const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/debugger");
const SEPARATOR: &str = "=== next command\n";

/// What a shell script prints. It must succeed.
fn shell(script: &str, folder: &Path) -> String {
    let mut shell = Command::new("sh");
    shell.args(["-ec", script]).current_dir(folder).env("CC", CC).env_remove("GIMLET_URL");
    let output = shell.output().unwrap();
    let printed = String::from_utf8_lossy(&output.stdout).into_owned();
    assert!(
        output.status.success(),
        "{script}\n{printed}{}",
        String::from_utf8_lossy(&output.stderr)
    );
    printed
}

/// Each command, with the texts that are expected of it.
fn session(source: &str) -> Vec<(String, Vec<&str>)> {
    let mut steps: Vec<(String, Vec<&str>)> = Vec::new();
    for line in source.lines().filter_map(|line| line.strip_prefix("// ")) {
        match (line.strip_prefix("(gdb) "), steps.last_mut()) {
            (Some(command), _) => steps.push((with_line_number(command, source), Vec::new())),
            (None, Some((_, expected))) => expected.push(line),
            (None, None) => {}
        }
    }
    steps
}

fn with_line_number(command: &str, source: &str) -> String {
    let Some((verb, mark)) = command.split_once(" @") else { return command.replace("; ", "\n") };
    let index = source.lines().position(|line| line.contains(&format!("/* {mark} */")));
    format!("{verb} {}", index.unwrap() + 1)
}

/// Runs a program's session at each level, on our object and on the one that `as` makes of our text.
fn debug(name: &str, levels: &[&str]) {
    let source = fs::read_to_string(format!("{FOLDER}/{name}.c")).unwrap();
    let steps = session(&source);
    assert!(steps.iter().any(|(_, expected)| !expected.is_empty()));
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.c"), &source).unwrap();
    let separator = format!("echo {}\\n\n", SEPARATOR.trim_end());
    let script: String =
        steps.iter().map(|(command, _)| format!("{separator}{command}\n")).collect();
    fs::write(folder.path().join("session"), script).unwrap();
    for level in levels {
        for build in ["-c a.c", "-S a.c; as a.s -o a.o"] {
            let build = format!("$CC -g -w -fchecking {level} {build}");
            shell(&format!("{build}; $CC a.o; llvm-dwarfdump --verify a.out"), folder.path());
            let printed = shell("timeout 60 gdb -nx -batch -x session a.out 2>&1", folder.path());
            assert_eq!(printed.matches(SEPARATOR).count(), steps.len(), "{build}\n{printed}");
            for ((command, expected), mut rest) in
                steps.iter().zip(printed.split(SEPARATOR).skip(1))
            {
                for text in expected {
                    let Some((_, after)) = rest.split_once(text) else {
                        panic!("{build}\n`{command}` did not print `{text}`:\n{printed}");
                    };
                    rest = after;
                }
            }
        }
    }
}

#[test]
fn breaks_steps_and_finishes() {
    debug("stepping", &["-O0", "-O2"]);
}

#[test]
fn prints_every_kind_of_type() {
    debug("types", &["-O0", "-O2"]);
}

#[test]
fn every_parameter_has_a_location() {
    debug("parameters", &["-O0", "-O2"]);
}

#[test]
fn backtraces_through_inlined_calls() {
    debug("inlining", &["-O0", "-O2"]);
}

#[test]
fn follows_variables_through_optimised_code() {
    debug("tracking", &["-O0", "-O2"]);
}

#[test]
fn recovers_parameters_from_their_callers() {
    debug("entry_values", &["-O2"]);
}

#[test]
fn unwinds_from_every_instruction() {
    debug("unwinding", &["-O0", "-O2", "-O2 -fno-omit-frame-pointer -fstack-clash-protection"]);
}

#[test]
fn maps_prefixes() {
    let folder = tempfile::tempdir().unwrap();
    let script = r#"mkdir sub; echo 'int f(void) { return 1; }' >sub/f.h; echo '#include "sub/f.h"' >a.c
        flags="-g -fdebug-prefix-map=$PWD=/mapped"
        $CC $flags -c $PWD/a.c; $CC $flags -S $PWD/a.c; as --debug-prefix-map $PWD=/mapped a.s -o b.o
        for object in a.o b.o; do ! grep -qF $PWD $object || exit 1; addr2line -e $object 0; done"#;
    assert_eq!(shell(script, folder.path()), "/mapped/sub/f.h:1\n".repeat(2));
}

#[test]
fn finds_the_lines_of_many_functions() {
    let folder = tempfile::tempdir().unwrap();
    let script = r#"for n in $(seq 100); do echo "int f$n(int x) { return x + $n; }"; done >a.c
        $CC -g -O2 -shared a.c; llvm-dwarfdump --verify a.out >/dev/null
        nm -n a.out | awk '/ T f/ { print $1 }' | addr2line -s"#;
    let expected: String = (1..=100).map(|line| format!("a.c:{line}\n")).collect();
    assert_eq!(shell(script, folder.path()), expected);
}

#[test]
fn elfutils_finds_the_lines_and_debugedit_moves_them() {
    let folder = tempfile::tempdir().unwrap();
    let script = r#"mkdir sub; echo '__attribute__((section(".text.own"))) int own(void) { return 0; }' >sub/f.h
        printf '#include "sub/f.h"\nint main(void) { return own(); }\n' >a.c
        for build in "-c a.c" "-O2 -c $PWD/a.c" "-O2 -S a.c; as a.s -o a.o"; do
            eval "$CC -g $build"; $CC a.o; debugedit -b $PWD -d /moved a.out; debugedit -b $PWD -d /moved a.o
            ! grep -qF $PWD a.o || exit 1
            eu-addr2line -A -e a.out own main | cut -d: -f1,2
        done"#;
    assert_eq!(shell(script, folder.path()), "/moved/sub/f.h:1\n/moved/a.c:2\n".repeat(3));
}

#[test]
fn follows_thousands_of_variables_through_as_many_blocks() {
    let folder = tempfile::tempdir().unwrap();
    let script = r#"{
            echo '__attribute__((noipa)) int g(int n) { return n; } void stop(void); int main(void) {'
            seq 3000 | sed 's/.*/int v& = g(&); if (v& < 0) g(0);/'
            echo 'stop();'; seq 3000 | sed 's/.*/g(v&);/'; echo '}'
        } >a.c
        echo 'void stop(void) {}' >b.c; $CC -g -O2 a.c b.c
        gdb -nx -batch -ex 'break stop' -ex run -ex up -ex 'info locals' a.out | grep -cE '^v([0-9]+) = \1$'"#;
    assert_eq!(shell(script, folder.path()), "3000\n");
}
