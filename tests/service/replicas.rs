//! The layout of docker/compose.yaml, with its nginx.conf, on loopback.

use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{fs, thread};

use serde_json::json;

use crate::harness::{
    FOO, Process, Server, cc, curl, daemon, folder_with, redis, signal, wait_until,
};

fn nginx(folder: &std::path::Path, replicas: [&Server; 2]) -> (Process, String) {
    let (process, port) = daemon(|port| {
        let site = include_str!("../../docker/nginx.conf")
            .replace("listen 8080", &format!("listen 127.0.0.1:{port}"))
            .replace("replica-1:8080", &replicas[0].url["http://".len()..])
            .replace("replica-2:8080", &replicas[1].url["http://".len()..]);
        let scratch = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
            .map(|kind| format!("{kind}_temp_path {kind};"));
        let main = "daemon off; master_process off; pid pid; events {}";
        fs::write(
            folder.join("nginx.conf"),
            format!("{main} http {{ access_log off; {} {site} }}", scratch.concat()),
        )
        .unwrap();
        let mut command = Command::new("nginx");
        command.env("PATH", format!("{}:/usr/sbin", std::env::var("PATH").unwrap()));
        command.arg("-p").arg(folder).args(["-c", "nginx.conf", "-e", "error.log"]);
        command
    });
    (process, format!("http://127.0.0.1:{port}"))
}

#[test]
fn replicas_share_ids_and_links_and_either_may_die() {
    let (_redis, store) = redis();
    let [first, second] = [(); 2].map(|()| Server::start(&["--store", &store]));
    let folder =
        folder_with(&[("a.c", "#include <stdio.h>\nint f(void) { return printf(\"%d\", N); }")]);
    let (_nginx, url) = nginx(folder.path(), [&first, &second]);

    let id = first.post("/v1/compile", FOO).expect(200).json()["id"].take();
    let dump = format!("/v1/compilations/{}/passes/ssa?format=text", id.as_str().unwrap());
    assert!(second.get(&dump).expect(200).text().contains("foo"));
    let link =
        first.post_json("/v1/links", &json!({ "state": { "source": FOO } })).json()["id"].take();
    let link = format!("/v1/links/{}", link.as_str().unwrap());
    second.get(&link).expect(200);

    let built = AtomicUsize::new(0);
    let build = |n: usize| {
        let output = cc(folder.path(), Some(&url))
            .args(["-c", "a.c", &format!("-DN={n}"), "-o", &format!("{n}.o")])
            .output()
            .unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
        built.fetch_add(1, Ordering::Relaxed);
    };
    thread::scope(|scope| {
        for job in 0..4 {
            scope.spawn(move || (0..8).for_each(|n| build(job * 8 + n)));
        }
        wait_until(|| built.load(Ordering::Relaxed) >= 8);
        signal(first.process.0.id(), "KILL");
    });
    for path in [link, dump] {
        curl(&format!("{url}{path}"), &[], None).expect(200);
    }
}
