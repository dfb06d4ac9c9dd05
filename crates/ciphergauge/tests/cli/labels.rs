//! Control and direction characters in a label reach no terminal and no document.

use serde_json::{Value, json};

use crate::support::Scratch;

/// ESC, BEL, BS, CR, DEL, NEL and CSI; a mark, an override and an isolate of direction; and a line separator.
const CONTROLS: &str = "\x1b\x07\x08\r\x7f\u{85}\u{9b}\u{61c}\u{200f}\u{202e}\u{2067}\u{2028}";

fn label(name: &str) -> String {
    format!("{name}{CONTROLS}[31m")
}

fn with_labels() -> Scratch {
    let case = |algorithm: &str, bytes: u32| {
        json!({
            "machine": label("m"), "algorithm": algorithm, "implementation": label("library"), "operation": "digest",
            "fresh_key": false, "in_place": false, "bytes": bytes, "threads": 1, "split": false, "grade": "quiet",
            "ns": {"value": bytes, "low": bytes - 1, "high": bytes + 1}, "notes": [label("note")], "reason": label("reason"),
        })
    };
    let cases = ["sha256", &label("hash")].map(|algorithm| [64, 4096, 262_144].map(|bytes| case(algorithm, bytes)));
    let results = json!({
        "format": 1, "machines": [{"id": label("m"), "cpu": label("cpu")}], "measurements": cases.concat(),
        "runs": [{"id": "r", "machine": label("m"), "tool": label("tool"), "command": label("line"), "warnings": [label("warning")]}],
        "failures": [case("sha512", 64)], "skipped": [case("blake3", 64)],
    });
    let scratch = Scratch::new();
    scratch.write("r.json", results.to_string());
    scratch.write("t.csv", "size,a\u{202e}b\u{9b}c\x07 (ns)\n16,1\n64,2\n256,6\n");
    scratch
}

#[track_caller]
fn assert_inert(text: &str, what: &str) {
    assert_eq!(text.chars().find(|character| CONTROLS.contains(*character)), None, "{what}: {text}");
}

#[test]
fn no_format_passes_them_to_the_terminal() {
    let scratch = with_labels();
    let commands = ["import r.json", "advise hash r.json --price 1", "fit r.json", "predict r.json --size 100"];
    for command in commands.into_iter().chain(["compare r.json r.json", "fit t.csv"]) {
        for format in ["table", "markdown", "csv", "json"] {
            let ran = scratch.run(&format!("{command} --format {format}"));
            assert!(ran.stdout.contains("31m") || ran.stdout.contains("202e"), "{command} {format}: {}", ran.stderr);
            assert_inert(&(ran.stdout + &ran.stderr), command);
        }
    }
    assert_eq!(scratch.json("advise hash r.json")["choices"][0]["implementation"], label("library"));
}

#[test]
fn no_refusal_passes_them() {
    let scratch = with_labels();
    for line in ["advise vpn r.json", "advise hash r.json --machine x", "advise hash r.json --price x=1"] {
        assert_inert(&scratch.run(line).expect_status(2).stderr, line);
    }
    for line in ["advise hash", "advise hash r.json --price", "advise", "run"] {
        let output = scratch.command(line).arg(label("x")).env("CLICOLOR_FORCE", "1").output().unwrap();
        assert_eq!(output.status.code(), Some(2), "{line}");
        assert_inert(&String::from_utf8(output.stderr).unwrap(), line);
    }
}

#[test]
fn no_file_holds_them() {
    let scratch = with_labels();
    for line in ["report r.json", "import r.json"] {
        let endings: &[&str] =
            if line.starts_with("report") { &["html", "svg", "tex", "md", "csv"] } else { &["json"] };
        for ending in endings {
            scratch.run(&format!("{line} -o out.{ending}")).expect_status(0);
            let text = String::from_utf8(scratch.read(&format!("out.{ending}"))).unwrap();
            assert!(text.contains("31m"), "{ending}");
            assert_inert(&text, ending);
        }
    }
    let copy: Value = serde_json::from_slice(&scratch.read("out.json")).unwrap();
    assert_eq!(copy["machines"][0]["cpu"], label("cpu"));
}
