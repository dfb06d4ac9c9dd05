//! Jobs that outlive their request.

use serde_json::{Value, json};

use super::{HANGING_WORKER, Server, endless_run, serve};
use crate::{
    faults::{eventually, hung_processes, is_running, with_worker},
    support::column,
};

fn detach(server: &Server, value: &str, request: &Value) -> (u16, String) {
    let (target, host) =
        (format!("/jobs?detach={value}&token={}", server.token), format!("Host: 127.0.0.1:{}\r\n", server.port));
    let mut reply = server.send("POST", &target, &host, &request.to_string());
    (reply.status, reply.text())
}

#[test]
fn a_detached_job_goes_on_without_a_listener_and_tells_a_late_one_how_it_ended() {
    let scratch = with_worker();
    let server = serve(&scratch, HANGING_WORKER);
    assert_eq!(detach(&server, "yes", &endless_run()), (400, "write detach=true or detach=false".into()));
    assert_eq!(detach(&server, "true", &endless_run()), (202, r#"{"id":1}"#.into()));
    eventually("the worker hangs", || hung_processes(&scratch).len() == 2);
    assert_eq!(server.ask("GET", "/jobs/1", "").event().unwrap()["event"], "queued");

    assert_eq!(detach(&server, "true", &json!({"kind": "report", "files": [super::jobs::upload("a.txt", "")]})).0, 202);
    let list = || serde_json::from_str::<Value>(&server.ask("GET", "/jobs", "").text()).unwrap()["jobs"].take();
    assert_eq!(column(&list(), "title"), ["Measure: additive-word", "Report: a.txt"]);
    assert_eq!(column(&list()[0]["events"], "event"), ["queued", "started", "progress"]);
    assert!(is_running(&hung_processes(&scratch)[0]));

    assert_eq!(server.ask("DELETE", "/jobs/1", "").status, 204);
    let last_event = |id: u64| {
        let mut reply = server.ask("GET", &format!("/jobs/{id}"), "");
        std::iter::from_fn(|| reply.event()).last().unwrap()
    };
    assert!(last_event(2)["message"].as_str().unwrap().contains("is empty"));
    assert_eq!(last_event(1)["stopped"], true);
    assert_eq!(column(&list(), "id"), ["1", "2"]);
}
