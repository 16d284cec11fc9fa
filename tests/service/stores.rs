use std::fs::{self, File};
use std::net::TcpListener;
use std::path::Path;
use std::thread;
use std::time::{Duration, SystemTime};

use serde_json::json;

use crate::harness::{FOO, Server, folder_with, redis, redis_with, signal, wait_until};

fn make_link(server: &Server) -> String {
    let made =
        server.post_json("/v1/links", &json!({ "state": { "source": "é" } })).expect(201).json();
    format!("/v1/links/{}", made["id"].as_str().unwrap())
}

pub fn stop(mut server: Server) {
    signal(server.process.0.id(), "TERM");
    assert!(server.process.0.wait().unwrap().success());
}

/// A second run finds what the first left.
pub fn check_store(url: &str) {
    let first = Server::start(&["--store", url]);
    let link = make_link(&first);
    let id = first.post("/v1/compile/asm", FOO).expect(200).header("gimlet-id").to_owned();
    assert_eq!(first.metric("store_errors"), 0, "{}", first.log());
    stop(first);

    let second = Server::start(&["--store", url]);
    assert_eq!(second.get(&link).json()["state"]["source"], "é");
    assert_eq!(second.post("/v1/compile/asm", FOO).header("gimlet-cached"), "true");
    second.get(&format!("/v1/compilations/{id}/passes/ssa")).expect(200);
    second.get("/v1/links/0123456789abcdef0123").problem(404, "not-found");
}

#[test]
fn an_empty_file_is_stored_like_any_other() {
    const EMPTY: &str = "af1349b9f5f9a1a6a0404dea36dcc9499bcb25c9adc112b7cc9a93cae41f3262";
    let folder = folder_with(&[]);
    for (n, file) in [json!(""), json!({ "blake3": EMPTY })].iter().enumerate() {
        let server = Server::start(&["--store", folder.path().to_str().unwrap()]);
        let source = format!("#include \"empty.h\"\nint x{n};");
        let request = json!({ "source": source, "files": { "empty.h": file } });
        server.post_json("/v1/compile", &request).expect(200);
        stop(server);
    }
}

#[test]
fn a_folder_outlives_the_service() {
    check_store(folder_with(&[]).path().to_str().unwrap());
}

#[test]
fn another_replica_on_a_folder_knows_an_id_at_once() {
    let folder = folder_with(&[]);
    let [first, second] =
        [(); 2].map(|()| Server::start(&["--store", folder.path().to_str().unwrap()]));
    let id = first.post("/v1/compile/asm", FOO).expect(200).header("gimlet-id").to_owned();
    second.get(&format!("/v1/compilations/{id}/passes/ssa")).expect(200);
}

#[test]
fn redis_outlives_the_service() {
    let (_redis, url) = redis();
    check_store(&url);
}

#[test]
fn redis_is_reached_over_ipv6() {
    if TcpListener::bind("[::1]:0").is_err() {
        return eprintln!("skipped: this machine has no IPv6");
    }
    let (_redis, url) = redis();
    check_store(&url.replace("127.0.0.1", "[::1]"));
}

#[test]
fn redis_may_take_a_second_to_answer() {
    let (redis, url) = redis();
    let server = Server::start(&["--store", &url]);
    let link = make_link(&server);
    signal(redis.0.id(), "STOP");
    thread::scope(|scope| {
        scope.spawn(|| server.get(&link).expect(200));
        thread::sleep(Duration::from_secs(1));
        signal(redis.0.id(), "CONT");
    });
    assert_eq!(server.metric("store_errors"), 0);
}

/// Text that hardly compresses.
fn noise(seed: u64, length: usize) -> String {
    let next = |n: &u64| Some(n.wrapping_mul(6364136223846793005).wrapping_add(1));
    std::iter::successors(Some(seed), next).take(length / 16).map(|n| format!("{n:016x}")).collect()
}

#[test]
fn in_a_full_store_the_cache_makes_way_for_links() {
    let (_redis, url) = redis_with(&["--maxmemory", "3mb", "--maxmemory-policy", "noeviction"]);
    let server = Server::start(&["--store", &url]);
    let first = make_link(&server);
    for n in 0..30 {
        server.post("/v1/compile", format!("/* {} */", noise(n, 200_000))).expect(200);
    }
    for n in 0..4 {
        server.post_json("/v1/links", &json!({ "state": { "a": noise(n, 200_000) } })).expect(201);
    }
    server.get(&first).expect(200);
}

#[test]
fn what_a_killed_service_left_unfinished_is_swept() {
    let store = folder_with(&[("unfinished/old", ""), ("unfinished/being-written", "")]);
    let path = |name| store.path().join("unfinished").join(name);
    let set_time = |name, time| File::open(path(name)).unwrap().set_modified(time).unwrap();
    set_time("old", SystemTime::UNIX_EPOCH);
    set_time("being-written", SystemTime::now() + Duration::from_secs(600));
    let server = Server::start(&["--store", store.path().to_str().unwrap()]);
    wait_until(|| !path("old").exists());
    stop(server);
    assert!(path("being-written").exists());
}

#[test]
fn a_header_is_stored_once_and_compressed() {
    let store = folder_with(&[]);
    let server = Server::start(&["--store", store.path().to_str().unwrap()]);
    let header = format!("/* {} */", noise(1, 400_000));
    let unit = |n| json!({ "source": format!("#include \"a.h\"\nint x{n};") });
    let batch =
        json!({ "files": { "a.h": header }, "units": (0..10).map(unit).collect::<Vec<_>>() });
    assert_eq!(server.post_json("/v1/batch", &batch).text().matches(r#""ok":true"#).count(), 10);
    let alone = json!({ "source": "#include \"b.h\"", "files": { "b.h": header } });
    server.post_json("/v1/compile", &alone).expect(200);
    stop(server);
    let size: u64 = cache_files(store.path()).iter().map(|it| it.metadata().unwrap().len()).sum();
    assert!((200_000..300_000).contains(&size), "{size}");
}

fn cache_files(store: &Path) -> Vec<std::path::PathBuf> {
    fs::read_dir(store.join("cache")).unwrap().map(|entry| entry.unwrap().path()).collect()
}

#[test]
fn corrupt_entries_are_misses() {
    let store = folder_with(&[]);
    let flags = ["--store", store.path().to_str().unwrap()];
    let first = Server::start(&flags);
    let clean = first.post("/v1/compile/asm", FOO).body;
    stop(first);
    for path in cache_files(store.path()) {
        let mut bytes = fs::read(&path).unwrap();
        bytes[5] ^= 1;
        fs::write(path, bytes).unwrap();
    }
    let reply = Server::start(&flags).post("/v1/compile/asm", FOO);
    assert_eq!((reply.header("gimlet-cached"), &reply.body), ("false", &clean));
}

#[test]
fn the_cache_is_bounded_and_links_are_not_evicted() {
    let store = folder_with(&[]);
    let start = |size| {
        Server::start(&[
            "--store",
            store.path().to_str().unwrap(),
            "--cache-size=4K",
            "--store-size",
            size,
        ])
    };
    let server = start("32K");
    let link = make_link(&server);
    for n in 0..20 {
        server.post("/v1/compile", format!("int x = {n};")).expect(200);
    }
    assert!(server.metric("cache_bytes") <= 4096);
    stop(server);
    assert_eq!(cache_files(store.path()).len(), 8);

    let smaller = start("8K");
    wait_until(|| cache_files(store.path()).len() == 2);
    smaller.get(&link).expect(200);
}

#[test]
fn compilations_go_on_when_the_store_is_down() {
    let (redis, url) = redis();
    let server = Server::start(&["--store", &url]);
    let link = make_link(&server);
    signal(redis.0.id(), "STOP");
    server.post("/v1/compile", FOO).expect(200);
    assert_eq!(server.post("/v1/compile", FOO).json()["cached"], true);
    server.get(&link).problem(503, "store-unavailable");
    signal(redis.0.id(), "CONT");
    server.get(&link).expect(200);
    assert!(!server.log().contains("p%40ss") && !server.log().contains("p@ss"));
}
