//! How ciphergauge reads what is being typed, before any job is sent.

use ciphergauge_catalog::{Algorithm, SizeList, format_size, search, select};
use serde_json::{Value, json};

pub fn describe(algorithm: &Algorithm) -> Value {
    let (standing, reason) = algorithm.standing_and_reason();
    let (name, class) = (algorithm.to_string(), algorithm.class());
    json!({"name": name, "class": class.name(), "encrypts": class.encrypts(), "standing": standing, "reason": reason})
}

/// Those that `text` may mean, best first; or why there is none.
pub fn algorithms(text: &str) -> Value {
    let found = search(text, &[]);
    let problem = found.is_empty().then(|| select(&[text.trim()]).err()).flatten();
    json!({"algorithms": Value::from_iter(found.iter().map(describe)), "problem": problem.map(|it| it.to_string())})
}

pub fn sizes(text: &str) -> Value {
    let (SizeList { bytes, warning }, problem) = match text.parse::<SizeList>() {
        Ok(list) => (list, None),
        Err(error) => (SizeList::default(), Some(error.to_string())),
    };
    let size = |bytes: u64| json!({"bytes": bytes, "name": format_size(bytes)});
    json!({"sizes": Value::from_iter(bytes.into_iter().map(size)), "warning": warning, "problem": problem})
}
