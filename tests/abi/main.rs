//! Gimlet's objects and gcc's agree on the System V ABI, whichever calls the other.

mod program;
mod types;

use std::path::Path;
use std::process::Command;

const GIMLET: &str = env!("CARGO_BIN_EXE_gimlet-cc");
const GCC: &str = "gcc";
/// `GIMLET_ABI_SEEDS` asks for a longer search.
const SEEDS: u64 = 4;

/// Runs a command in `folder`, and fails the test with what it said unless it succeeds.
fn run(folder: &Path, program: &str, arguments: &str) {
    let mut command = Command::new(program);
    let output = command.args(arguments.split_whitespace()).current_dir(folder).output().unwrap();
    let said = String::from_utf8_lossy(&output.stdout) + String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{program} {arguments}: {}\n{said}", output.status);
}

#[test]
fn generated_signatures_are_called_both_ways() {
    let seeds = std::env::var("GIMLET_ABI_SEEDS").map_or(SEEDS, |it| it.parse().unwrap());
    for seed in 0..seeds {
        // It stays if the test fails.
        let mut kept =
            tempfile::Builder::new().prefix("abi").disable_cleanup(true).tempdir().unwrap();
        let folder = kept.path();
        std::fs::write(folder.join("both.c"), program::generate(seed)).unwrap();
        println!("seed {seed} is in {}", folder.display());
        run(folder, GCC, "-w -Wno-psabi -DHERE=gcc -DTHERE=gimlet -DMAIN -c both.c -o gcc.o");
        for level in ["-O0", "-O2"] {
            let flags = "-w -fchecking -DHERE=gimlet -DTHERE=gcc both.c gcc.o -o both";
            run(folder, GIMLET, &format!("{level} {flags}"));
            run(folder, folder.join("both").to_str().unwrap(), "");
        }
        kept.disable_cleanup(false);
    }
}

#[test]
fn a_shared_library_shares_its_data_and_thread_locals_both_ways() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    std::fs::write(folder.join("library.c"), include_str!("library.c")).unwrap();
    std::fs::write(folder.join("user.c"), include_str!("user.c")).unwrap();
    for (library, user) in [(GIMLET, GCC), (GCC, GIMLET)] {
        for library_flags in ["-O0", "-O2", "-O2 -ftls-model=initial-exec"] {
            run(
                folder,
                library,
                &format!("{library_flags} -fPIC -shared library.c -o libshared.so"),
            );
            for flags in ["-O0", "-O2", "-O2 -fPIC", "-O2 -fno-pie -no-pie"] {
                let link = "user.c -L. -lshared -Wl,-rpath,$ORIGIN -pthread -o user";
                run(folder, user, &format!("{flags} {link}"));
                run(folder, folder.join("user").to_str().unwrap(), "");
            }
        }
    }
}
