//! What each kind of job gives.

use std::collections::HashSet;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use super::serve;
use crate::{
    faults::with_worker,
    import::openssl_speed,
    support::{Scratch, column},
};

#[track_caller]
fn event<'a>(events: &'a [Value], name: &str) -> &'a Value {
    events.iter().find(|event| event["event"] == name).unwrap_or_else(|| panic!("no {name} in {events:?}"))
}

pub fn upload(name: &str, bytes: impl AsRef<[u8]>) -> Value {
    json!({"name": name, "base64": BASE64_STANDARD.encode(bytes)})
}

#[test]
fn a_failure_is_counted_and_reported_beside_the_sound_figures() {
    let scratch = with_worker();
    let server = serve(&scratch, "--worker 'mine=./worker wrong' --impl mine,builtin/portable");
    let events =
        server.finish(&json!({"kind": "run", "algorithms": ["additive-word"], "sizes": ["64"], "budget": "3s"}));
    assert_eq!(event(&events, "progress")["case"]["algorithm"], "additive-word");
    assert_eq!(event(&events, "done")["failures"], 1);
    let results: Value = serde_json::from_str(&server.file(&events, "results.json")).unwrap();
    assert_eq!(column(&results["measurements"], "implementation"), ["builtin/portable"]);
    assert!(server.file(&events, "report.html").contains("fails a known answer"));

    scratch.write("results.json", server.file(&events, "results.json"));
    for name in ["report.html", "report.md", "report.tex", "report.csv"] {
        scratch.run(&format!("report results.json -o {name}")).expect_status(0);
        // On a busy machine each has a caution about the budget, in its own words.
        let lines = |text: &str| Vec::from_iter(text.lines().filter(|line| !line.contains("budget")).map(String::from));
        assert_eq!(lines(&server.file(&events, name)), lines(str::from_utf8(&scratch.read(name)).unwrap()), "{name}");
    }
    let trip = json!({"kind": "round_trip", "algorithm": "additive-word", "implementation": "mine", "text": "a"});
    assert!(event(&server.finish(&trip), "error")["message"].as_str().unwrap().contains("fails a known answer"));
}

#[test]
fn a_run_takes_the_options_of_the_command_and_its_remedies_name_the_pages_fields() {
    let server = serve(&Scratch::new(), "--impl rustcrypto");
    let options = json!({"kind": "run", "algorithms": ["aes-128-ctr"], "sizes": ["64"], "threads": ["2"], "split": true, "runs": "2", "budget": null});
    let results: Value = serde_json::from_str(&server.file(&server.finish(&options), "results.json")).unwrap();
    let figure = &results["measurements"][0];
    assert_eq!(json!([figure["threads"], figure["split"], figure["samples"]]), json!([2, true, 2]));
    let unsplit = json!({"kind": "run", "algorithms": ["aes-128-ctr"], "split": true});
    let refusal = server.ask("POST", "/jobs", &unsplit.to_string()).text();
    assert_eq!(refusal, "“Split” shares a message between threads; say how many, as in “Threads” 1,2");
}

#[test]
fn a_round_trip_shows_the_real_ciphertext() {
    const TEXT: &str = "Grüße, <b>all</b>";
    let scratch = Scratch::new();
    let server = serve(&scratch, "--impl builtin/portable,rustcrypto");
    let trip = |algorithm: &str| {
        let (_, mut reply) = server.submit(&json!({"kind": "round_trip", "algorithm": algorithm, "text": TEXT}));
        std::iter::from_fn(|| reply.event()).nth(1).unwrap()
    };
    for (algorithm, encrypted_bytes) in [("des-ecb", 24), ("aes-128-ctr", 19), ("aes-128-xts", 19), ("aes-256-gcm", 35)]
    {
        let [trip, next] = [trip(algorithm), trip(algorithm)];
        assert_eq!(trip["iv"] == next["iv"], algorithm == "des-ecb", "{algorithm}");
        assert_eq!((&trip["matches"], &trip["encrypted"]["bytes"]), (&json!(true), &json!(encrypted_bytes)), "{trip}");
        assert_eq!(trip["decrypted"]["start"], hex::encode(TEXT));
    }
    let cbc = trip("aes-128-cbc");
    let [key, iv, encrypted] = [&cbc["key"], &cbc["iv"], &cbc["encrypted"]["start"]].map(|each| each.as_str().unwrap());
    scratch.write("in", hex::decode(encrypted).unwrap());
    scratch
        .run(&format!("apply aes-128-cbc in out --decrypt --key {key} --iv {iv} --impl rustcrypto"))
        .expect_status(0);
    assert_eq!(scratch.read("out"), TEXT.as_bytes());
    assert!(trip("sha256")["message"].as_str().unwrap().contains("no cipher"));
}

#[test]
fn the_picture_shows_through_ecb_and_not_through_cbc() {
    let server = serve(&Scratch::new(), "--impl builtin/portable");
    let events = server.finish(&json!({"kind": "picture", "algorithm": "des-ctr"}));
    let pictures = &event(&events, "pictures")["pictures"];
    assert_eq!(column(pictures, "name"), ["original", "des-ecb", "des-cbc"]);
    let pixels = Vec::from_iter(column(pictures, "rgb").iter().map(|rgb| BASE64_STANDARD.decode(rgb).unwrap()));
    let distinct = Vec::from_iter(pixels.iter().map(|bytes| HashSet::<&[u8]>::from_iter(bytes.chunks(8)).len()));
    assert_eq!(distinct[1..], [distinct[0], pixels[0].len() / 8]);
    assert!((4..100).contains(&distinct[0]) && pixels[0] != pixels[1]);
}

#[test]
pub fn uploads_are_compared_however_they_were_saved_and_stay_text() {
    let server = serve(&Scratch::new(), "--impl builtin/portable");
    let old = upload("/home/somebody/<img src=x>.txt", openssl_speed("16000.00k", "90000.00k"));
    let marked = format!("\u{feff}{}", openssl_speed("8000.00k", "90000.00k"));
    let in_utf16 = Vec::from_iter(marked.encode_utf16().flat_map(u16::to_le_bytes));
    let new = upload("new.txt", in_utf16);
    for request in [json!({"kind": "compare", "old": old, "new": new}), json!({"kind": "report", "files": [old, new]})]
    {
        let page = server.file(&server.finish(&request), "report.html");
        assert!(page.contains("&lt;img src=x&gt;") && page.contains("2.00 µs"), "{page}");
        assert!(!page.contains("<img") && !page.contains("somebody"));
    }
    for (file, said) in [
        ("hello".into(), "is not a results file"),
        ("h\0i\0".into(), "without a byte-order mark"),
        (" ".repeat((8 << 20) + 1), "limit of 8 MiB"),
    ] {
        let events = server.finish(&json!({"kind": "compare", "old": old, "new": upload("a.txt", file)}));
        assert!(event(&events, "error")["message"].as_str().unwrap().contains(said), "{events:?}");
    }
}

#[test]
fn advice_and_studies_give_their_own_reports() {
    let scratch = with_worker();
    let server = serve(&scratch, "--worker 'mine=./worker exit' --impl rustcrypto,mine");
    let advice = server.finish(&json!({"kind": "advise", "use": "hash", "budget": "3s"}));
    let advice = server.file(&advice, "report.md");
    assert!(advice.contains("Advice for hash") && advice.contains("cannot find my library"), "{advice}");

    let server = serve(&scratch, "--impl rustcrypto");
    let tuned = server.finish(&json!({"kind": "advise", "use": "password", "target": "2ms", "memory": "64K"}));
    assert!(server.file(&tuned, "report.md").contains("2.00 ms and 64 KiB"));
    let study = server.finish(&json!({"kind": "study", "study": "c3p", "quick": true, "budget": "100ms"}));
    assert!(server.file(&study, "report.md").contains("C3P"));
}
