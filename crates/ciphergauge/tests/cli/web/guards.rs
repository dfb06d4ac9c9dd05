//! Who may ask, for what, and how much.

use std::process::Command;

use serde_json::{Value, json};

use super::{HANGING_WORKER, Server, endless_run, serve};
use crate::{
    faults::{eventually, hung_processes, is_running, with_worker},
    support::Scratch,
};

const ONE_LIBRARY: &str = "--impl builtin/portable";

#[track_caller]
fn refuses(server: &Server, request: &Value, said: &str) {
    let mut reply = server.ask("POST", "/jobs", &request.to_string());
    assert_eq!(reply.status, 400, "{request}");
    let text = reply.text();
    assert!(text.contains(said), "{request}: {text}");
}

fn run_with(field: &str, value: Value) -> Value {
    json!({"kind": "run", "algorithms": ["sha1"], field: value})
}

#[test]
fn every_route_checks_host_origin_and_token() {
    let server = serve(&Scratch::new(), ONE_LIBRARY);
    let (port, token) = (server.port, &server.token);
    let (own, good) = (format!("Host: 127.0.0.1:{port}\r\n"), format!("?token={token}"));
    let strangers = [
        (own.clone(), String::new(), "token"),
        (own.clone(), "?token=".into(), "token"),
        (own.clone(), format!("?token={}", "0".repeat(token.len())), "token"),
        (own.clone(), format!("?token={}", &token[..token.len() - 1]), "token"),
        (own.clone(), format!("{good}0"), "token"),
        (String::new(), good.clone(), "Host"),
        (format!("Host: other.invalid:{port}\r\n"), good.clone(), "Host"),
        (format!("Host: localhost.other.invalid:{port}\r\n"), good.clone(), "Host"),
        ("Host: 127.0.0.1\r\n".into(), good.clone(), "Host"),
        (format!("{own}Origin: http://other.invalid\r\n"), good.clone(), "Origin"),
        (format!("{own}Origin: http://127.0.0.1:{}\r\n", port ^ 1), good.clone(), "Origin"),
        (format!("{own}Origin: null\r\n"), good.clone(), "Origin"),
    ];
    for (method, path, admitted) in [
        ("GET", "/", 200),
        ("GET", "/assets/main.js", 200),
        ("GET", "/catalog", 200),
        ("POST", "/search", 200),
        ("POST", "/sizes", 200),
        ("GET", "/frames/1", 404),
        ("GET", "/jobs", 200),
        ("GET", "/jobs/1", 404),
        ("POST", "/jobs", 400),
        ("OPTIONS", "/jobs", 405),
        ("DELETE", "/jobs/1", 404),
        ("GET", "/jobs/1/report.html", 404),
        ("GET", "/elsewhere", 404),
    ] {
        for (headers, query, said) in &strangers {
            let mut reply = server.send(method, &format!("{path}{query}"), headers, "");
            assert_eq!(reply.status, 403, "{method} {path}{query} {headers}");
            assert!(reply.text().contains(said), "{method} {path}{query} {headers}");
        }
        let headers = format!("Host: localhost:{port}\r\nOrigin: http://localhost:{port}\r\n");
        assert_eq!(server.send(method, &format!("{path}{good}"), &headers, "").status, admitted, "{method} {path}");
    }
}

#[test]
fn each_start_has_its_own_token_and_a_busy_port_is_explained() {
    let scratch = Scratch::new();
    let (first, second) = (serve(&scratch, ONE_LIBRARY), serve(&scratch, ONE_LIBRARY));
    assert!(first.token != second.token && first.token.len() == 32);
    scratch.refuses(&format!("serve --port {} {ONE_LIBRARY}", first.port), "--port 0");
    scratch.refuses("serve --impl opensll", "unknown implementation");
}

#[cfg(all(target_os = "linux", target_endian = "little"))]
#[test]
fn it_listens_on_loopback_alone() {
    let server = serve(&Scratch::new(), ONE_LIBRARY);
    let (sockets, port) = (std::fs::read_to_string("/proc/net/tcp").unwrap(), format!(":{:04X}", server.port));
    let rows = sockets.lines().map(|line| Vec::from_iter(line.split_whitespace()));
    let listening = rows.filter(|row| row[3] == "0A").filter_map(|row| row[1].strip_suffix(&port));
    assert_eq!(Vec::from_iter(listening), ["0100007F"]);
}

#[test]
fn a_request_can_name_no_path_library_or_command() {
    let scratch = Scratch::new();
    scratch.write("mine.toml", scratch.run("study sea --print").expect_status(0).stdout);
    let server = serve(&scratch, ONE_LIBRARY);
    for field in ["input", "plan", "output", "library", "libraries", "worker", "workers", "sources"] {
        refuses(&server, &run_with(field, json!("mine.toml")), "unknown field");
    }
    for name in ["./mine.toml", "mine=./worker", "libcrypto.so.3"] {
        refuses(&server, &run_with("implementations", json!([name])), "unknown implementation");
        let trip = json!({"kind": "round_trip", "algorithm": "des-cbc", "text": "a", "implementation": name});
        refuses(&server, &trip, "unknown implementation");
    }
    refuses(&server, &json!({"kind": "study", "study": "mine.toml"}), "unknown study");
    refuses(&server, &json!({"kind": "report", "files": [{"name": "mine.toml"}]}), "missing field");
    let events = server.finish(&json!({"kind": "report", "files": [{"name": "mine.toml", "base64": ""}]}));
    assert!(events.last().unwrap()["message"].as_str().unwrap().contains("is empty"), "{events:?}");
    for path in ["/mine.toml", "/assets/mine.toml", "/jobs/1/mine.toml"] {
        assert_eq!(server.ask("GET", path, "").status, 404, "{path}");
    }
}

#[test]
fn bad_requests_and_those_over_a_limit_are_refused_with_the_reason() {
    let server = serve(&Scratch::new(), ONE_LIBRARY);
    let sizes = |count: u32| json!(Vec::from_iter((1..=count).map(|size| size.to_string())));
    for (request, said) in [
        (run_with("sizes", json!(["65M"])), "limit of 64 MiB"),
        (run_with("algorithms", json!(["argon2id:m=2G"])), "limit of 256 MiB"),
        (json!({"kind": "run", "algorithms": ["argon2id:m=200000"], "threads": [2]}), "limit of 256 MiB"),
        (json!({"kind": "run", "algorithms": ["md5"], "sizes": ["40M"], "threads": [2]}), "limit of 64 MiB"),
        (run_with("sizes", json!(["sweep"])), "list them"),
        (run_with("sizes", sizes(33)), "limit of 32"),
        (run_with("sizes", json!(["many"])), "not a size"),
        (run_with("budget", json!("11m")), "limit of 10 minutes"),
        (run_with("budget", json!("0s")), "above zero"),
        (run_with("algorithms", json!([])), "at least one"),
        (run_with("algorithms", json!(["sha265"])), "did you mean"),
        (run_with("algorithms", json!(["a".repeat(201)])), "limit of 200 bytes"),
        (run_with("algorithms", json!(vec!["sha1"; 201])), "limit of 200"),
        (json!({"kind": "run", "algorithms": ["*"], "sizes": sizes(32)}), "limit of 2000"),
        (run_with("direction", json!("up")), "choose encrypt, decrypt or both"),
        (json!({"kind": "load", "algorithms": ["md5"], "duration": "1h"}), "limit of 10 minutes"),
        (json!({"kind": "load", "algorithms": ["md5"], "users": sizes(33)}), "limit of 32"),
        (json!({"kind": "load", "algorithms": ["md5"], "users": ["many"]}), "(in “Users”)"),
        (json!({"kind": "load", "algorithms": ["md5"], "threads": [2]}), "unknown field `threads`"),
        (json!({"kind": "advise", "use": "tls", "rate": ["5/s", "6/s"]}), "“Rate” is given twice"),
        (json!({"kind": "advise", "use": "vpn", "headroom": "20"}), "(in “CPU to keep idle”)"),
        (json!({"kind": "advise", "use": "vpn", "mix": "mine.csv"}), "unknown field"),
        (json!({"kind": "advise", "use": "vpn", "implementations": ["./mine"]}), "unknown implementation"),
        (json!({"kind": "study", "study": "sea", "budget": "1h"}), "limit of 10 minutes"),
        (json!({"kind": "advise", "use": "tls", "budget": "1h"}), "limit of 10 minutes"),
        (json!({"kind": "advise", "use": "password", "memory": "1G"}), "limit of 2 s and 256 MiB"),
        (json!({"kind": "advise", "use": "password", "target": "3s"}), "limit of 2 s and 256 MiB"),
        (json!({"kind": "advise", "use": "hash", "target": "1s"}), "“Time for one hash” is for password"),
        (json!({"kind": "round_trip", "algorithm": "des-cbc", "size": "1G"}), "limit of 64 MiB"),
        (json!({"kind": "round_trip", "algorithm": "des-cbc", "text": ""}), "empty"),
        (json!({"kind": "report", "files": vec![json!({"name": "a", "base64": ""}); 17]}), "limit of 16"),
        (run_with("sizes", (0..200).fold(json!(0), |inner, _| json!([inner]))), "recursion limit"),
    ] {
        refuses(&server, &request, said);
    }
    let mut reply = server.ask("POST", "/jobs", &" ".repeat((24 << 20) + 1));
    assert_eq!((reply.status, reply.text().contains("limit of 24 MiB")), (413, true));
}

#[test]
fn jobs_wait_their_turn_in_a_bounded_queue() {
    let scratch = with_worker();
    let server = serve(&scratch, HANGING_WORKER);
    let (running, mut running_reply) = server.submit(&endless_run());
    eventually("the first job runs", || hung_processes(&scratch).len() == 2);
    let picture = json!({"kind": "picture", "algorithm": "des-ecb"});
    let mut waiting = Vec::from_iter((0..4).map(|_| server.submit(&picture)));
    assert_eq!(Vec::from_iter(waiting.iter().map(|(first, _)| &first["ahead"])), [1, 2, 3, 4]);
    let mut refused = server.ask("POST", "/jobs", &picture.to_string());
    assert_eq!((refused.status, refused.text().contains("limit of 4 waiting")), (429, true));

    let (_, mut last) = waiting.pop().unwrap();
    for (ahead, job) in [3, 2, 1].into_iter().zip(waiting) {
        drop(job);
        assert_eq!(last.event().unwrap()["ahead"], ahead);
    }
    assert_eq!(server.ask("DELETE", &format!("/jobs/{}", running["id"]), "").status, 204);
    assert_eq!(std::iter::from_fn(|| running_reply.event()).last().unwrap()["stopped"], true);
    assert_eq!(last.event().unwrap()["event"], "started");
    assert!(!is_running(&hung_processes(&scratch)[0]));
}

#[test]
fn neither_a_closed_connection_nor_ctrl_c_leaves_a_worker() {
    let scratch = with_worker();
    let mut server = serve(&scratch, HANGING_WORKER);
    let all_have_ended = || !hung_processes(&scratch).iter().any(|id| is_running(id));
    let job = server.submit(&endless_run());
    eventually("the worker hangs", || hung_processes(&scratch).len() == 2);
    drop(job);
    eventually("the worker and its child end", all_have_ended);

    let _job = server.submit(&endless_run());
    eventually("the next worker hangs", || hung_processes(&scratch).len() == 4);
    assert!(Command::new("sh").args(["-c", &format!("kill -INT {}", server.process.id())]).status().unwrap().success());
    assert_eq!(server.process.wait().unwrap().code(), Some(0));
    eventually("the next worker and its child end", all_have_ended);
}

#[cfg(target_os = "linux")]
#[test]
fn the_server_outlives_a_file_that_would_outgrow_memory() {
    use crate::limits::{SMALL_CAP, long_tool_output};
    let scratch = Scratch::new();
    let server = Server::start(scratch.command_under(&SMALL_CAP, &format!("serve --port 0 {ONE_LIBRARY}")));
    let report = |text: &str| {
        server.finish(&json!({"kind": "report", "files": [super::jobs::upload("a.txt", text.as_bytes())]}))
    };
    let events = report(&long_tool_output());
    assert!(events.last().unwrap()["message"].as_str().unwrap().contains("limit of free memory"), "{events:?}");
    let events = report("type 16 bytes 64 bytes\nmd5 1.00k 2.00k\n");
    assert!(server.file(&events, "results.json").contains("md5"));
}
