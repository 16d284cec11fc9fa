use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use crate::harness::{FOO, JSON, Server, cc, folder_with, gzip, wait_until};

#[test]
fn a_posted_source_becomes_an_object_that_runs() {
    let server = Server::start(&[]);
    let source = "#include <stdio.h>\nint main(void) { printf(\"%d\\n\", N); }";
    let object = server.post("/v1/compile/object?options=-O2+-DN=42+-c+-o+x.o", source).expect(200);
    let folder = folder_with(&[]);
    fs::write(folder.path().join("a.o"), &object.body).unwrap();
    assert!(cc(folder.path(), None).args(["a.o", "-o", "a"]).status().unwrap().success());
    assert_eq!(Command::new(folder.path().join("a")).output().unwrap().stdout, b"42\n");

    let again = server.post("/v1/compile/object?options=-O2+-DN=42", source);
    assert_eq!((again.header("gimlet-cached"), &again.body), ("true", &object.body));
    let id = object.header("gimlet-id");
    assert_eq!(server.get(&format!("/v1/compilations/{id}/object")).body, object.body);
    assert!(server.get(&format!("/v1/compilations/{id}/asm")).text().contains("main:"));
}

#[test]
fn instrumentation_has_its_dumps_and_its_notes() {
    let server = Server::start(&[]);
    let request = json!({
        "source": "int f(int *p) { return *p + 1; }", "folder": "/top",
        "options": "--coverage -fsanitize=address,undefined", "dumps": ["profile", "asan", "ubsan"],
    });
    for is_cached in [false, true] {
        let answer = server.post_json("/v1/compile", &request).expect(200).json();
        assert_eq!(answer["cached"], is_cached);
        // The file begins with "gcno", backwards.
        assert!(answer["coverage_notes"]["base64"].as_str().unwrap().starts_with("b25jZ"));
        for (pass, mark) in
            [("profile", "__gcov0.f"), ("asan", "__asan_report_load4"), ("ubsan", "[unlikely]")]
        {
            assert!(answer["dumps"][pass]["text"].as_str().unwrap().contains(mark), "{answer}");
        }
    }
    let refused =
        server.post("/v1/run?options=-fsanitize=address", "int main(void) {}").expect(400);
    assert!(refused.text().contains("-fsanitize=address"), "{}", refused.text());
}

#[test]
fn gimple_comes_out_after_any_pass_and_goes_in_again() {
    let server = Server::start(&[]);
    let source = "int f(int x) { return x * 3 + x; }";
    let written =
        server.post("/v1/compile?outputs=gimple&options=-O2+-emit-gimple=ssa", source).json();
    let text = written["gimple"].as_str().unwrap();
    assert!(text.starts_with("after ssa;") && text.contains("x_0(D) * 3;"), "{text}");

    let compile = |text: String, status| {
        let request = json!({
            "name": "f.gimple", "source": text, "options": ["-fpasses=sra,fre,dce"],
            "outputs": ["asm", "passes"], "dumps": ["dce"],
        });
        server.post_json("/v1/compile", &request).expect(status).json()
    };
    let edited = compile(text.replace("* 3", "* 1000"), 200);
    assert!(edited["asm"]["text"].as_str().unwrap().contains("$100"), "{edited}");
    let passes = edited["passes"].as_array().unwrap().iter().map(|it| &it["name"]).take(5);
    assert!(passes.eq(&["callgraph", "gimple", "inline", "sra", "fre"]), "{edited}");
    let broken = compile(text.replace("* 3", "* y"), 422);
    assert_eq!(broken["diagnostics"][0]["message"], "'y' is not declared");
    assert_eq!(broken["diagnostics"][0]["span"]["file"], "f.gimple");

    let refused = server.post("/v1/compile?options=-fpasses=tailc,dce", source).expect(400);
    assert!(refused.text().contains("'dce', number 2"), "{}", refused.text());
}

#[test]
fn the_three_forms_of_request_are_one_compilation() {
    let server = Server::start(&[]);
    let (source, header) = ("#include \"sub/n.h\"\nint f(void) { return N; }", "#define N 7");
    let request =
        json!({ "source": source, "files": { "sub/n.h": header }, "options": "-O2 '-DX=a b'" });
    let as_json = server.post_json("/v1/compile", &request).expect(200).json();
    assert!(as_json["asm"]["text"].as_str().unwrap().contains("$7"));

    let folder = folder_with(&[("main.c", source), ("n.h", header)]);
    let root = folder.path().display();
    let parts = [
        format!("source=@{root}/main.c"),
        format!("h=@{root}/n.h;filename=sub/n.h"),
        "options=-O2 '-DX=a b'".into(),
    ];
    let form: Vec<_> = parts.iter().flat_map(|part| ["-F", part]).collect();
    assert_eq!(server.curl("/v1/compile", &form, None).expect(200).json()["id"], as_json["id"]);

    let bare = server.post("/v1/compile?options=-O2&name=x.c", FOO).json();
    let other_outputs =
        json!({ "source": FOO, "name": "x.c", "options": ["-O2"], "outputs": ["object"] });
    assert_eq!(server.post_json("/v1/compile", &other_outputs).json()["id"], bare["id"]);
}

#[test]
fn every_promised_dump_and_output_exists_at_each_level() {
    let server = Server::start(&[]);
    let dumps = [
        "tree",
        "callgraph",
        "gimple",
        "cfg",
        "ssa",
        "optimized",
        "expand",
        "vregs",
        "ira",
        "reload",
        "final",
    ];
    let outputs =
        ["asm", "object", "preprocessed", "passes", "remarks", "stack_usage", "timings", "sarif"];
    for level in ["-O0", "-O2"] {
        let request =
            json!({ "source": FOO, "options": [level], "dumps": dumps, "outputs": outputs });
        let answer = server.post_json("/v1/compile", &request).expect(200).json();
        for dump in dumps {
            assert!(
                answer["dumps"][dump]["text"].as_str().unwrap().contains("foo"),
                "{level} {dump}"
            );
        }
        for output in outputs {
            assert!(!answer[output].is_null(), "{level} {output}");
        }
        assert_eq!(answer["stack_usage"][0]["function"], "foo");
    }
}

#[test]
fn any_pass_can_be_fetched_for_one_function_in_each_format() {
    let server = Server::start(&[]);
    let answer = server
        .post("/v1/compile?options=-O2", format!("{FOO}int bar(void) {{ return 2; }}"))
        .json();
    let route = format!("/v1/compilations/{}/passes", answer["id"].as_str().unwrap());
    for pass in server.get(&route).expect(200).json()["passes"].as_array().unwrap() {
        let dump = server
            .get(&format!("{route}/{}?function=foo", pass["name"].as_str().unwrap()))
            .expect(200)
            .json();
        assert_eq!(dump["ir"], pass["ir"]);
        assert!(
            dump["functions"].as_array().is_none_or(|functions| functions.len() == 1),
            "{pass}"
        );
    }
    assert!(server.get(&format!("{route}/cfg?format=dot")).text().starts_with("digraph"));
    assert_eq!(server.get(&format!("{route}/ssa?function=absent")).json()["functions"], json!([]));
    assert!(server.get(&format!("{route}/absent")).problem(404, "not-found").contains("absent"));
    server.get(&format!("/v1/compilations/{}/asm", "0".repeat(64))).problem(404, "not-found");

    let route = format!("{route}/ssa?format=text");
    let text = server.get(&route);
    assert!(text.text().contains("PHI"));
    server
        .curl(&route, &["-H", &format!("If-None-Match: {}", text.header("etag"))], None)
        .expect(304);
}

#[test]
fn errors_in_the_program_are_422_with_diagnostics() {
    let server = Server::start(&[]);
    let source = "int f(void) { /* é */ return absent; }";
    let answer = server.post("/v1/compile?outputs=asm,sarif", source).expect(422).json();
    assert_eq!((&answer["ok"], &answer["asm"]), (&json!(false), &Value::Null));
    assert_eq!(answer["diagnostics"][0]["span"]["column"], 31);
    let result = &answer["sarif"]["runs"][0]["results"][0];
    assert_eq!(result["level"], "error");
    assert_eq!(result["locations"][0]["physicalLocation"]["region"]["startColumn"], 30);
    assert!(
        server
            .post("/v1/compile/object", source)
            .expect(422)
            .text()
            .contains("main.c:1:31: error:")
    );
}

#[test]
fn a_fix_comes_in_the_json_and_in_sarif() {
    let server = Server::start(&[]);
    let source = "int f(int a) { /* é */ return a & 4 == 0; }";
    let answer = server.post("/v1/compile?options=-Wall&outputs=sarif", source).expect(200).json();
    let fix = &answer["diagnostics"][0]["fixes"][0];
    assert_eq!(fix["title"], "add parentheses");
    assert_eq!(
        (&fix["edits"][0]["text"], &fix["edits"][0]["span"]["column"]),
        (&json!("("), &json!(36))
    );
    let change = &answer["sarif"]["runs"][0]["results"][0]["fixes"][0]["artifactChanges"][0];
    let region = json!({ "startLine": 1, "startColumn": 41, "endLine": 1, "endColumn": 41 });
    assert_eq!(change["artifactLocation"]["uri"], "main.c");
    assert_eq!(
        change["replacements"][1],
        json!({ "deletedRegion": region, "insertedContent": { "text": ")" } })
    );
}

#[test]
fn a_malformed_request_is_told_the_cause() {
    let server = Server::start(&[]);
    for (body, cause) in [
        (&b"{}"[..], "source"),
        (br#"{"source": "", "option": []}"#, "option"),
        (br#"{"source": {"base64": "?"}}"#, "base64"),
        (br#"{"source": "", "outputs": ["exe"]}"#, "exe"),
        (br#"{"source": "", "dumps": ["absent"]}"#, "absent"),
        (b"{\"source\": \"// \xe9\"}", "UTF-8"),
    ] {
        assert!(
            server
                .curl("/v1/compile", JSON, Some(body))
                .problem(400, "bad-request")
                .contains(cause)
        );
    }
    assert!(
        server
            .post("/v1/compile", r#"{"source": ""}"#)
            .problem(400, "bad-request")
            .contains("Content-Type")
    );
    for flag in ["-fplugin=x.so", "-E", "-fdump-tree-ssa", "other.c", "@flags", "-m32"] {
        assert!(
            server
                .post(&format!("/v1/compile?options={flag}"), FOO)
                .problem(400, "bad-option")
                .contains(flag)
        );
    }
    server.get("/v1/compile").problem(405, "method-not-allowed");
    server.get("/v2").problem(404, "not-found");
}

#[test]
fn the_answer_names_the_flags_that_had_no_effect() {
    let server = Server::start(&[]);
    for (options, without_effect) in [
        ("-O2", json!([])),
        ("-c -O2 -o a.o", json!(["-c", "-o a.o"])),
        (
            "-lm -O2 -Wl,-z,now -static -MD -MF a.d",
            json!(["-lm", "-Wl,-z,now", "-static", "-MD", "-MF a.d"]),
        ),
        ("-pipe -S -Xlinker -omagic", json!(["-S", "-pipe", "-Xlinker -omagic"])),
    ] {
        let answer = server.post_json("/v1/compile", &json!({ "source": FOO, "options": options }));
        assert_eq!(answer.expect(200).json()["options_without_effect"], without_effect);
    }
    let list = server.get("/v1/options").expect(200).json();
    for (name, effect) in [("-std=", "effective"), ("-l", "no-effect"), ("-E", "refused")] {
        let entry =
            list["options"].as_array().unwrap().iter().find(|it| it["name"] == name).unwrap();
        assert_eq!(entry["effect"], effect);
        assert!(entry["meaning"].as_str().unwrap().ends_with('.'));
    }
}

#[test]
fn flags_for_reports_add_their_outputs() {
    let server = Server::start(&[]);
    let source = "static int sq(int x) { return x * x; }\nint f(int x) { return sq(x); }";
    let options = "-O2 -fopt-info -fstack-usage -ftime-report";
    let answer = server.post_json("/v1/compile", &json!({ "source": source, "options": options }));
    let answer = answer.expect(200).json();
    assert_eq!(answer["remarks"][0]["span"]["line"], 2);
    assert_eq!(answer["stack_usage"][0]["span"]["line"], 2);
    assert_eq!(answer["timings"][0]["stage"], "parse");
    let missed = server.post("/v1/compile?options=-O2+-fopt-info-missed", source).json();
    assert!(missed["remarks"].as_array().unwrap().iter().all(|it| it["kind"] == "missed"));

    let route = format!("/api/compiler/gimlet/compile?options={}", options.replace(' ', "+"));
    let text = server.post(&route, source).text();
    assert!(text.contains("<source>:2:") && text.contains("Stages, in wall time"), "{text}");
}

#[test]
fn files_as_editors_save_them_give_the_same_code() {
    let server = Server::start(&[]);
    let clean = server.post("/v1/compile/asm", FOO).expect(200).text();
    let saved = format!("\u{feff}// café\r\n{}", FOO.trim_end());
    assert_eq!(server.post("/v1/compile/asm", &saved).text(), clean);
    assert_eq!(
        server.post("/v1/compile/asm", [b"// caf\xe9\n", FOO.as_bytes()].concat()).text(),
        clean
    );
    let request = format!("\u{feff}{{\r\n\"source\": {}\r\n}}", json!(saved));
    assert_eq!(server.curl("/v1/compile/asm", JSON, Some(request.as_bytes())).text(), clean);
}

#[test]
fn bodies_are_compressed_both_ways() {
    let server = Server::start(&[]);
    let flags = ["--compressed", "-H", "Content-Encoding: gzip"];
    let reply =
        server.curl("/v1/compile?dumps=expand", &flags, Some(&gzip(FOO.as_bytes()))).expect(200);
    assert_eq!((reply.header("content-encoding"), &reply.json()["ok"]), ("gzip", &json!(true)));
}

#[test]
fn a_batch_streams_a_line_for_each_unit() {
    let server = Server::start(&[]);
    let batch = json!({
        "files": { "n.h": "#define N M" },
        "options": "-DM=5",
        "units": [
            { "source": "#include \"n.h\"\nint n = N;" },
            { "source": "int n = ;" },
            { "source": "", "options": "-fabsent" },
        ],
    });
    let text = server.post_json("/v1/batch", &batch).expect(200).text();
    let mut lines: Vec<Value> =
        text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    lines.sort_by_key(|line| line["index"].as_u64());
    let [good, wrong, refused] = &lines[..] else { panic!("{text}") };
    assert_eq!(
        (&good["ok"], &wrong["ok"], &refused["status"]),
        (&json!(true), &json!(false), &json!(400))
    );
}

#[test]
fn the_clock_is_never_stale_and_is_pinned_by_the_id() {
    let server = Server::start(&[]);
    let (route, source) = ("/v1/compile?outputs=preprocessed", "char now[] = __TIME__;");
    let first = server.post(route, source).expect(200).json();
    wait_until(|| server.post(route, source).json()["preprocessed"] != first["preprocessed"]);
    let time = first["preprocessed"].as_str().unwrap().rsplit('"').nth(1).unwrap();
    let dump = format!("/v1/compilations/{}/asm", first["id"].as_str().unwrap());
    assert!(server.get(&dump).text().contains(time));

    assert!(server.post("/v1/compile/asm?clock=3661", source).text().contains("01:01:01"));
    server.post("/v1/compile?clock=1", FOO);
    assert_eq!(server.post("/v1/compile?clock=2", FOO).json()["cached"], true);
}

#[test]
fn tokens_and_cors_are_as_configured() {
    let server = Server::start(&["--token", "one,two", "--cors-origin", "https://a.example"]);
    server.post("/v1/compile", FOO).problem(401, "unauthorized");
    server
        .curl("/api/languages", &["-H", "Authorization: Bearer three"], None)
        .problem(401, "unauthorized");
    server.curl("/v1/info", &["-H", "Authorization: Bearer two"], None).expect(200);
    server.get("/healthz").expect(200);
    for (origin, allowed) in [("https://a.example", "https://a.example"), ("https://b.example", "")]
    {
        let flags = [
            "-X",
            "OPTIONS",
            "-H",
            &format!("Origin: {origin}"),
            "-H",
            "Access-Control-Request-Method: POST",
        ];
        assert_eq!(
            server
                .curl("/v1/compile", &flags, None)
                .expect(200)
                .header("access-control-allow-origin"),
            allowed
        );
    }
}

#[test]
fn the_log_has_request_ids_and_no_source() {
    let server = Server::start(&["--log-format", "json"]);
    let reply = server.curl(
        "/v1/compile?options=-Dsecret",
        &["-H", "X-Request-Id: job-7"],
        Some(b"secret x"),
    );
    assert_eq!(reply.header("x-request-id"), "job-7");
    let line: Value = serde_json::from_str(server.log().lines().last().unwrap()).unwrap();
    assert_eq!((&line["span"]["id"], &line["status"]), (&json!("job-7"), &json!(422)));
    assert!(!server.log().contains("secret"));
    assert_eq!(server.metric(r#"requests_total{route="/v1/compile",status="422"}"#), 1);
}

#[test]
fn the_spec_in_the_repository_is_the_one_served() {
    let server = Server::start(&[]);
    let is_current = server.get("/openapi.yaml").text() == include_str!("../../openapi.yaml");
    assert!(is_current, "refresh it: cargo run -- openapi > openapi.yaml");
    let docs = server.get("/docs").expect(200).text();
    assert!(docs.contains("POST /v1/compile"));
    assert!(docs.split("<script").skip(1).all(|it| it.starts_with(" src=\"/assets/")));
    for link in docs.split("href=\"#").skip(1) {
        let anchor = link.split('"').next().unwrap();
        assert!(docs.contains(&format!("id=\"{anchor}\"")), "nothing describes {anchor}");
    }
}

#[test]
fn every_sarif_result_has_a_place() {
    let server = Server::start(&[]);
    for (source, options) in [
        ("#line 0\nint x = y;", ""),
        ("int x;", "-D1"),
        ("int x;", "-include absent.h"),
        ("int x = N;", "-DN=1 -DN=y"),
        ("int f(void) {", ""),
    ] {
        let request = json!({ "source": source, "options": options, "outputs": ["sarif"] });
        let answer = server.post_json("/v1/compile", &request).expect(422).json();
        let results = answer["sarif"]["runs"][0]["results"].as_array().unwrap();
        assert!(!results.is_empty());
        for result in results {
            let related = result["relatedLocations"].as_array().unwrap();
            for place in related.iter().chain([&result["locations"][0]]) {
                let place = &place["physicalLocation"];
                assert_eq!(place["artifactLocation"]["uri"], "main.c", "{result}");
                assert!(place["region"]["startLine"].as_u64() >= Some(1), "{result}");
            }
        }
    }
}

#[test]
fn a_request_with_absent_paths_must_be_whole_and_enters_the_manifest() {
    let server = Server::start(&[]);
    let mut request = json!({
        "source": "#include \"a.h\"", "options": "-nostdinc -Iinc", "files": { "inc/a.h": "int a;" },
        "identities": { "inc": 0 }, "absent": [], "outputs": ["dependencies"],
    });
    assert!(server.post_json("/v1/compile", &request).problem(409, "incomplete").contains("`a.h`"));
    assert_eq!(server.post_json("/v1/manifest", &request).json(), json!({ "inputs": [] }));
    request["absent"] = json!(["a.h"]);
    let answer = server.post_json("/v1/compile", &request).expect(200).json();
    assert_eq!(answer["dependencies"], json!([{ "path": "inc/a.h", "system": false }]));
    let inputs = server.post_json("/v1/manifest", &request).json()["inputs"][0].take();
    assert_eq!(
        (&inputs["absent"], &inputs["identities"]),
        (&request["absent"], &request["identities"])
    );
    request["files"] = inputs["files"].clone();
    assert_eq!(server.post_json("/v1/compile", &request).json()["cached"], true);
}
