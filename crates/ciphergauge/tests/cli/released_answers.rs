//! What a script could rely on in the first release. That release wrote the files in `fixtures/released`; never edit them.

use serde_json::Value;

use crate::support::Scratch;

/// Sentences for people, which may be reworded or joined by others.
const PROSE: [&str; 5] = ["cautions", "caveats", "notes", "reason", "warnings"];

#[track_caller]
fn assert_kept(then: &Value, now: &Value, place: &str) {
    match (then, now) {
        (Value::Object(fields), Value::Object(present)) => {
            for (name, value) in fields {
                let now = present.get(name).unwrap_or_else(|| panic!("{place} lacks {name}"));
                if !PROSE.contains(&name.as_str()) {
                    assert_kept(value, now, &format!("{place}/{name}"));
                }
            }
        }
        (Value::Array(then), Value::Array(now)) => {
            assert!(now.len() == then.len() || (place.ends_with("left_out") && now.len() > then.len()), "{place}");
            then.iter().zip(now).for_each(|(then, now)| assert_kept(then, now, place));
        }
        (Value::Number(then), Value::Number(now)) => {
            let (then, now) = (then.as_f64().unwrap(), now.as_f64().unwrap());
            assert!((then - now).abs() <= 1e-9 * then.abs().max(1e-3), "{place}: {then} became {now}");
        }
        _ => assert_eq!(then, now, "{place}"),
    }
}

#[test]
fn stored_files_give_the_answers_that_they_gave() {
    let scratch = Scratch::new();
    scratch.write("format-1.json", include_str!("fixtures/format-1.json"));
    scratch.write("format-1-keys.json", include_str!("fixtures/format-1-keys.json"));
    scratch.write("format-1-merged.json", include_str!("fixtures/format-1-merged.json"));
    for line in include_str!("fixtures/released/answers.jsonl").lines() {
        let mut then: Value = serde_json::from_str(line).unwrap();
        // Imported choices are compared by their tool's margin. The release's wider interval left every stream undecided.
        if then["command"] == "advise hash format-1-merged.json" {
            then["answer"]["choices"][0]["ratio"].as_object_mut().unwrap().retain(|name, _| name == "value");
        }
        let command = then["command"].as_str().unwrap();
        assert_kept(&then["answer"], &scratch.json(command), command);
    }
}

#[test]
fn every_command_keeps_its_flags() {
    for line in include_str!("fixtures/released/flags.txt").lines() {
        let (command, flags) = line.split_once(' ').unwrap();
        let help = Scratch::new().run(&format!("{command} --help")).expect_status(0).stdout;
        let words = Vec::from_iter(help.split_whitespace());
        flags.split(' ').for_each(|flag| assert!(words.contains(&flag), "{command} lacks {flag}"));
    }
}
