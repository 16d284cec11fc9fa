//! `gimlet-cc` with `GIMLET_URL`.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::json;
use tempfile::TempDir;

use crate::harness::{JSON, Server, cc, curl, folder_with, mock, signal, stats, wait_until};

fn project() -> TempDir {
    let main = "#include <stdio.h>\n#include \"../include/util.h\"\n#include <util.h>\n\
        #if __has_include(\"probed.h\")\n#warning probed\n#endif\n\
        int main(void) { return puts(__FILE__) < 0 || twice(0); }\n";
    folder_with(&[
        ("src/main.c", main),
        ("src/probed.h", ""),
        ("src/wrong.c", "#include <util.h>\nint f(void) { return twice(1, 2); }\n"),
        ("src/lost.c", "#include \"absent.h\"\n"),
        ("src/dated.c", "char date[] = __DATE__ \" \" __TIME__;\n"),
        ("include/util.h", "#pragma once\nstatic int twice(int x) { return 2 * x; }\n"),
    ])
}

/// All that a run leaves: its status, its messages and its files.
fn traces(mut command: Command, folder: &Path) -> (Option<i32>, String, [Option<Vec<u8>>; 3]) {
    let output = command.output().unwrap();
    let take = |name| {
        fs::read(folder.join(name)).ok().inspect(|_| fs::remove_file(folder.join(name)).unwrap())
    };
    (
        output.status.code(),
        String::from_utf8(output.stderr).unwrap(),
        ["out", "out.d", "out.gcno"].map(take),
    )
}

#[test]
fn a_remote_run_leaves_what_a_local_one_does() {
    // With no headers of its own, the service can only be using the client's.
    let empty = folder_with(&[]);
    let server = Server::start(&["--header-root", empty.path().to_str().unwrap()]);
    let folder = project();
    let cases = [
        ("-c src/main.c -O2 -g -Wall -MD", 0),
        ("-S src/main.c -MMD -MP -fdiagnostics-color", 0),
        (
            "-c src/main.c -Wmissing-include-dirs -Iabsent -Werror=inline -fdiagnostics-format=json",
            0,
        ),
        ("src/main.c -lm", 0),
        ("-c src/main.c -Werror", 1),
        ("-c src/wrong.c -MD", 1),
        ("-c src/lost.c", 1),
        ("-c src/dated.c", 0),
        ("-c src/main.c -O1 -fsanitize=address,undefined -fno-sanitize-recover=all", 0),
        ("-c src/main.c --coverage", 0),
    ];
    for (flags, status) in cases {
        let [local, remote] = [None, Some(&*server.url)].map(|url| {
            let mut command = cc(folder.path(), url);
            command
                .args(flags.split(' '))
                .args(["-Iinclude", "-o", "out"])
                .env("SOURCE_DATE_EPOCH", "86400");
            traces(command, folder.path())
        });
        assert_eq!((local.0, &local.1), (Some(status), &remote.1), "{flags}");
        assert!(local == remote, "{flags}");
    }
    assert_eq!(server.metric("compilations_total"), cases.len() as u64);
    // Only the first run had headers to send.
    assert_eq!(server.metric(r#"requests_total{route="/v1/compile",status="409"}"#), 1);
}

#[test]
fn asm_that_the_service_cannot_assemble_still_builds() {
    let server = Server::start(&[]);
    let source = "\n__asm__(\".data; .globl wide; wide: .octa 7\");";
    let included = "__asm__(\".data; .globl text; text: .incbin \\\"text\\\"\");";
    let main = "extern char wide, text; int main(void) { return wide + text - '0'; }";
    let folder = folder_with(&[("a.c", source), ("b.c", included), ("main.c", main)]);
    assert!(server.post("/v1/compile/asm", source).expect(200).text().contains(".octa 7"));
    let refusal = server.post("/v1/compile/object", source).expect(422).text();
    assert!(refusal.contains(":2:1: error: unsupported directive '.octa'"), "{refusal}");
    for digit in [1, 2] {
        fs::write(folder.path().join("text"), digit.to_string()).unwrap();
        let mut command = cc(folder.path(), Some(&server.url));
        let built = command.args(["a.c", "b.c", "main.c"]).output().unwrap();
        assert!(built.status.success() && built.stderr.is_empty(), "{built:?}");
        let status = Command::new(folder.path().join("a.out")).status().unwrap();
        assert_eq!(status.code(), Some(7 + digit));
    }
}

#[test]
fn two_checkouts_share_results() {
    let server = Server::start(&[]);
    for folder in [project(), project()] {
        let root = folder.path().canonicalize().unwrap().display().to_string();
        let [local, remote] = [None, Some(&*server.url)].map(|url| {
            let mut command = cc(folder.path(), url);
            command.args(["-c", "-g", "-o", "out", &format!("-ffile-prefix-map={root}=.")]);
            command.args([format!("{root}/src/main.c"), format!("-I{root}/include")]);
            traces(command, folder.path())
        });
        assert_eq!((local.0, &local.1), (Some(0), &remote.1));
        assert!(local == remote);
    }
    assert_eq!(server.metric("compilations_total"), 1);
}

/// Runs a command line of the shell's here and on the service, where it must be compiled.
#[track_caller]
fn check_same(server: &Server, folder: &Path, line: &str) {
    let [local, remote] = [None, Some(&*server.url)].map(|url| {
        let cc = cc(folder, url);
        let mut shell = Command::new("sh");
        shell.env_clear().envs(cc.get_envs().filter_map(|(name, value)| Some((name, value?))));
        shell.current_dir(folder).env("CC", cc.get_program()).env("TOP", folder);
        shell.args(["-ec", &format!("{line} -o $TOP/out -MD -MT out")]);
        traces(shell, folder)
    });
    assert_eq!((local.0, &local.1), (Some(0), &remote.1), "{line}");
    assert!(local == remote, "{line}");
    assert_eq!(stats(folder)["Not sent"], 0, "{line}");
}

#[test]
fn every_prefix_map_gives_the_bytes_of_a_local_run() {
    let server = Server::start(&[]);
    let source = "#include \"config.h\"\n#include \"sub/own.h\"\n#warning here\n\
        const char *all[] = { __FILE__, __BASE_FILE__, &built[0], &own[0] };";
    let folder = folder_with(&[
        ("p/a.c", source),
        ("p/sub/own.h", "const char own[] = __FILE__;"),
        ("p-build/config.h", "const char built[] = __FILE__;"),
    ]);
    std::os::unix::fs::symlink("p", folder.path().join("link")).unwrap();
    for maps in [
        "-ffile-prefix-map=$PWD=.",
        "-ffile-prefix-map=$PWD/=",
        "-ffile-prefix-map=$PWD//=x",
        "-ffile-prefix-map=$PWD/s=S",
        "-ffile-prefix-map=$(pwd -P)=/src",
        "-ffile-prefix-map=$PWD=$PWD/again",
        "-ffile-prefix-map=/=root/ -ffile-prefix-map=sub=below",
        "-ffile-prefix-map=$TOP=top -ffile-prefix-map=$PWD=inner",
        "-ffile-prefix-map=$PWD=inner -ffile-prefix-map=$TOP=top",
        "-fdebug-prefix-map=$PWD=.",
        "-fmacro-prefix-map=$PWD=.",
        "-fdebug-prefix-map=$PWD=a -fmacro-prefix-map=$TOP/=b",
    ] {
        for (place, rest) in [("p", "-c $PWD/a.c"), ("p", "-c -g a.c"), ("link", "-S -g $PWD/a.c")]
        {
            let line = format!("cd {place}; export PWD; $CC {maps} -I$TOP/p-build {rest}");
            check_same(&server, folder.path(), &line);
        }
    }
}

#[test]
fn a_file_or_folder_is_itself_under_any_name() {
    let server = Server::start(&[]);
    let api = "#pragma once\n#include \"own.h\"\n";
    let folder = folder_with(&[
        ("once.h", "#pragma once\nint once = 1;\n"),
        ("a/api.h", api),
        ("a/own.h", "int a;"),
        ("b/api.h", api),
        ("b/own.h", "int b;"),
        ("one/x.h", "int one = 1;\n#include_next <x.h>\n"),
        ("two/x.h", "int two;"),
        ("deep/down/other", ""),
        ("deep/two/x.h", "int deep;"),
        ("empty.c", ""),
    ]);
    let links = "ln -s once.h soft.h; ln once.h hard.h; ln -s . here; cp -p once.h installed.h; \
        touch -d 2001-01-01 a/api.h; ln -s one link; ln -s deep/down down";
    assert!(
        Command::new("sh").args(["-ec", links]).current_dir(&folder).status().unwrap().success()
    );
    let names = [
        "./once.h",
        "a/../once.h",
        "$PWD/once.h",
        "soft.h",
        "hard.h",
        "here/once.h",
        "installed.h",
    ];
    let twice = names.map(|name| format!("-include once.h -include {name}"));
    let searches = [
        "-include a/api.h -include b/api.h -include a/api.h",
        "-include x.h -Ione -Ilink -I./one -I$PWD/one -Itwo",
        "-include x.h -iquote link -Ione -Iabsent -Itwo",
        "-include x.h -Ilink -Itwo -isystem one",
        "-include x.h -Idown/../two -isystem two",
    ];
    for flags in twice.iter().map(String::as_str).chain(searches) {
        for map in ["", "-ffile-prefix-map=$PWD=."] {
            check_same(&server, folder.path(), &format!("$CC -c empty.c {flags} {map}"));
        }
    }
}

#[test]
fn a_frozen_service_is_given_up_and_then_left_alone() {
    let (server, folder) = (Server::start(&[]), project());
    signal(server.process.0.id(), "STOP");
    for _ in 0..3 {
        let mut command = cc(folder.path(), Some(&server.url));
        let output =
            command.env_remove("GIMLET_FALLBACK").args(["-c", "src/dated.c"]).output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.success() && said.contains("does not answer; compiling here"),
            "{said}"
        );
    }
    let figures = stats(folder.path());
    assert_eq!(
        (figures["the service did not answer"], figures["the service had just failed"]),
        (1, 2)
    );

    // Once the rest is over, it is asked again.
    signal(server.process.0.id(), "CONT");
    for entry in fs::read_dir(folder.path().join(".cache")).unwrap() {
        fs::File::open(entry.unwrap().path()).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    }
    for _ in 0..2 {
        let mut command = cc(folder.path(), Some(&server.url));
        let output =
            command.env_remove("GIMLET_FALLBACK").args(["-c", "src/dated.c"]).output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    }
}

#[test]
fn a_long_compilation_on_a_live_service_is_waited_for() {
    let (server, folder) = (Server::start(&[]), project());
    let pulses = || server.metric(r#"requests_total{route="/healthz""#);
    // The second request is of hashes alone, and so is expected to be quick.
    for goal in ["-c", "-S"] {
        let (worker, before) = (server.freeze_worker(), pulses());
        std::thread::scope(|scope| {
            scope.spawn(|| {
                wait_until(|| pulses() >= before + 2);
                signal(worker, "CONT");
            });
            let mut command = cc(folder.path(), Some(&server.url));
            let output = command.args([goal, "src/main.c", "-Iinclude"]).output().unwrap();
            assert!(output.status.success(), "{output:?}");
        });
    }
    assert_eq!(stats(folder.path())["evicted, or another output or folder"], 1);
}

#[test]
fn a_busy_service_is_asked_again() {
    let server = Server::start(&[]);
    let (target, mut refusals) = (server.url.clone(), vec![429, 503]);
    let proxy = mock(move |line, body| match refusals.pop() {
        Some(status) => (
            status,
            json!({ "type": "", "title": "", "status": status, "detail": "" }).to_string().into(),
        ),
        None => {
            let target = format!("{target}{}", line.split(' ').nth(1).unwrap());
            let encoding = if body.starts_with(b"{") { "identity" } else { "gzip" };
            let encoding = format!("Content-Encoding: {encoding}");
            let reply = curl(&target, &[JSON, &["-H", &encoding]].concat(), Some(&body));
            (reply.status, reply.body)
        }
    });
    let folder = project();
    let output = cc(folder.path(), Some(&proxy)).args(["-c", "src/dated.c"]).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    assert_eq!(server.metric("compilations_total"), 1);
}

#[test]
fn without_the_service_it_says_so_and_compiles_here_unless_told_not_to() {
    let (folder, url) = (project(), mock(|_, _| (502, Vec::new())));
    for (fallback, succeeds) in [("0", false), ("1", true)] {
        let mut command = cc(folder.path(), Some(&url));
        let output =
            command.env("GIMLET_FALLBACK", fallback).args(["-c", "src/dated.c"]).output().unwrap();
        assert!(String::from_utf8_lossy(&output.stderr).contains("502"), "{output:?}");
        assert_eq!(
            (output.status.success(), folder.path().join("dated.o").exists()),
            (succeeds, succeeds)
        );
    }
}

#[test]
fn the_token_comes_from_the_environment() {
    let (server, folder) = (Server::start(&["--token", "sesame"]), project());
    for (token, succeeds) in [("wrong", false), ("sesame", true)] {
        let output = cc(folder.path(), Some(&server.url))
            .env("GIMLET_TOKEN", token)
            .args(["-c", "src/dated.c"])
            .output()
            .unwrap();
        assert_eq!(output.status.success(), succeeds, "{output:?}");
    }
}
