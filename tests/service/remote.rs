//! `gimlet-cc` with `GIMLET_URL`.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::json;
use tempfile::TempDir;

use crate::harness::{JSON, Server, cc, curl, folder_with, mock};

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
fn traces(mut command: Command, folder: &Path) -> (Option<i32>, String, [Option<Vec<u8>>; 2]) {
    let output = command.output().unwrap();
    let take = |name| {
        fs::read(folder.join(name)).ok().inspect(|_| fs::remove_file(folder.join(name)).unwrap())
    };
    (output.status.code(), String::from_utf8(output.stderr).unwrap(), ["out", "out.d"].map(take))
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
        ("src/main.c -lm", 0),
        ("-c src/main.c -Werror", 1),
        ("-c src/wrong.c -MD", 1),
        ("-c src/lost.c", 1),
        ("-c src/dated.c", 0),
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

#[test]
fn a_busy_service_is_asked_again() {
    let server = Server::start(&[]);
    let (target, mut refusals) = (format!("{}/v1/compile", server.url), vec![429, 503]);
    let proxy = mock(move |_, body| match refusals.pop() {
        Some(status) => (
            status,
            json!({ "type": "", "title": "", "status": status, "detail": "" }).to_string().into(),
        ),
        None => {
            let reply =
                curl(&target, &[JSON, &["-H", "Content-Encoding: gzip"]].concat(), Some(&body));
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
