use std::os::unix::fs::symlink;

use serde_json::json;

use crate::harness::{FOO, Server, folder_with, gzip};

#[test]
fn each_limit_on_a_request_is_named() {
    let limits =
        ["--max-body=100K", "--max-files=1", "--max-units=1", "--max-link=1K", "--max-output=2K"];
    let server = Server::start(&limits);
    assert_eq!(server.get("/v1/info").json()["limits"]["max-body"], 102_400);
    let large = vec![b' '; 200_000];
    for (reply, limit) in [
        (server.post("/v1/compile", &large), "max-body"),
        (
            server.curl("/v1/compile", &["-H", "Transfer-Encoding: chunked"], Some(&large)),
            "max-body",
        ),
        (
            server.curl("/v1/compile", &["-H", "Content-Encoding: gzip"], Some(&gzip(&large))),
            "max-body",
        ),
        (
            server
                .post_json("/v1/compile", &json!({ "source": "", "files": { "a": "", "b": "" } })),
            "max-files",
        ),
        (
            server
                .post_json("/v1/batch", &json!({ "units": [{ "source": "" }, { "source": "" }] })),
            "max-units",
        ),
        (
            server.post_json("/v1/links", &json!({ "state": { "source": " ".repeat(2000) } })),
            "max-link",
        ),
    ] {
        assert_eq!(reply.json()["limit"]["name"], limit);
        reply.problem(413, "too-large");
    }
    assert!(
        server
            .post("/v1/compile?dumps=tree,expand", FOO)
            .problem(422, "compile-limit")
            .contains("max-output")
    );
}

#[test]
fn requests_cannot_fill_the_memory_of_the_service() {
    let server = Server::start(&["--max-held=10K", "--max-values=20"]);
    assert!(
        server.post("/v1/compile", " ".repeat(20_000)).problem(503, "busy").contains("max-held")
    );
    for options in [json!(vec!["-g"; 30]), json!("-g ".repeat(30))] {
        let reply = server.post_json("/v1/compile", &json!({ "source": "", "options": options }));
        assert!(reply.problem(413, "too-large").contains("max-values"));
    }
    let source = format!("char *s = \"{}\";", ",".repeat(6000));
    for _ in 0..2 {
        server.post_json("/v1/compile", &json!({ "source": source })).expect(200);
    }
}

#[test]
fn a_client_past_its_rate_is_told_to_wait() {
    let server = Server::start(&["--max-rate=2", "--client-header=X-Real-IP"]);
    let ask =
        |client: &str| server.curl("/v1/info", &["-H", &format!("X-Real-IP: {client}")], None);
    let refused = (0..100).map(|_| ask("a")).find(|reply| reply.status != 200).unwrap();
    assert_eq!(refused.header("retry-after"), "1");
    assert!(refused.problem(429, "rate-limit").contains("max-rate"));
    ask("b").expect(200);
}

#[test]
fn large_but_real_programs_compile() {
    let server = Server::start(&[]);
    let branches: String =
        (0..5000).map(|n| format!("if (x == {n}) return g({n}); else ")).collect();
    for (source, query) in [
        (format!("int g(int); int f(int x) {{ {branches} return 0; }}"), "outputs=object"),
        (format!("int f(int x) {{ return x{}; }}", " + x".repeat(5000)), "dumps=tree"),
        (format!("char a[] = {{ {} }};", "1,".repeat(1_000_000)), "outputs=object"),
    ] {
        server.post(&format!("/v1/compile?{query}"), source).expect(200);
    }
}

#[test]
fn runaway_programs_are_stopped_by_a_limit_that_is_named() {
    let server =
        Server::start(&["--max-nesting=100", "--max-macro-tokens=10000", "--max-diagnostics=5"]);
    let doubling: String = (0..40).map(|n| format!("#define M{} M{n} M{n}\n", n + 1)).collect();
    for (source, words) in [
        (format!("int x = {}1{};", "(".repeat(200), ")".repeat(200)), "100"),
        (format!("#define M0 ;\n{doubling}M40"), "10000"),
        ("#include __FILE__\n".to_owned(), "#include"),
    ] {
        assert!(
            server.post("/v1/compile/asm", source).expect(422).text().contains(words),
            "{words}"
        );
    }
    for line in ["#error wrong\n", "#warning odd\n"] {
        let answer = server.post("/v1/compile", line.repeat(50)).json();
        let diagnostics = answer["diagnostics"].as_array().unwrap();
        assert_eq!(diagnostics.len(), 6);
        assert!(diagnostics[5]["message"].as_str().unwrap().contains("limit of 5"));
    }
}

#[test]
fn a_compilation_sees_no_host_file_outside_the_header_root() {
    let host =
        folder_with(&[("root/open.h", "int open_sesame;"), ("private.h", "int hidden_word;")]);
    let (root, private) = (host.path().join("root"), host.path().join("private.h"));
    symlink(&private, root.join("link.h")).unwrap();
    let server = Server::start(&["--header-root", root.to_str().unwrap()]);
    assert!(
        server
            .post("/v1/compile/asm", "#include <open.h>")
            .expect(200)
            .text()
            .contains("open_sesame")
    );
    server.post("/v1/compile/asm?header_root=false", "#include <open.h>").expect(422);

    let (host, private) = (host.path().display(), private.display());
    for request in [
        json!({ "source": format!("#include \"{private}\"") }),
        json!({ "source": "#include <../private.h>" }),
        json!({ "source": format!("#include </usr/include/{private}>") }),
        json!({ "source": "#include <link.h>" }),
        json!({ "source": format!("char a[] = {{\n#embed \"{private}\"\n}};") }),
        json!({ "source": format!("asm(\".incbin \\\"{private}\\\"\");") }),
        json!({ "source": format!("#line 1 \"{private}\"\n#error") }),
        json!({ "source": "#include \"private.h\"", "name": format!("{host}/main.c") }),
        json!({ "source": "#include <private.h>", "options": format!("-I {host}") }),
        json!({ "source": "", "options": format!("-include {private}") }),
        json!({ "source": "", "options": format!("@{private}") }),
    ] {
        let reply = server.post_json("/v1/compile?outputs=object,preprocessed,sarif", &request);
        assert!(
            matches!(reply.status, 400 | 422) && !reply.text().contains("hidden_word"),
            "{request}"
        );
    }
}
