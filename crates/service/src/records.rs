//! An answer as records, which give both its JSON and its CSV.

use ciphergauge_report::csv;
use serde_json::{Value, json};

pub struct Records {
    /// The first is the array that the CSV holds.
    pub fields: Vec<(&'static str, Value)>,
    /// Paths in its records, parted by spaces. `ns/low` is headed `ns_low`, and `ns/value` is headed `ns`.
    pub columns: String,
    /// The document holds them; beside JSON and CSV, they go to standard error.
    pub cautions: Vec<String>,
}

impl Records {
    /// With one element of an array to a line.
    pub fn json(&self) -> String {
        let cautions = ("cautions", json!(self.cautions));
        let field = |(name, value): &(&str, Value)| match value.as_array().filter(|elements| !elements.is_empty()) {
            Some(elements) => {
                format!(
                    "\"{name}\": [\n  {}\n]",
                    elements.iter().map(Value::to_string).collect::<Vec<_>>().join(",\n  ")
                )
            }
            None => format!("\"{name}\": {value}"),
        };
        format!("{{{}}}\n", self.fields.iter().chain([&cautions]).map(field).collect::<Vec<_>>().join(",\n"))
    }

    pub fn csv(&self) -> String {
        fn text(value: &Value) -> String {
            match value {
                Value::Null => String::new(),
                Value::String(text) => text.clone(),
                Value::Object(pairs) => {
                    pairs.iter().map(|(key, value)| format!("{key} {}", text(value))).collect::<Vec<_>>().join(", ")
                }
                other => other.to_string(),
            }
        }
        let paths = || self.columns.split_whitespace();
        let header = paths().map(|path| path.trim_end_matches("/value").replace('/', "_")).collect();
        let row = |record: &Value| {
            paths().map(|path| record.pointer(&format!("/{path}")).map(text).unwrap_or_default()).collect()
        };
        csv([header].into_iter().chain(self.fields[0].1.as_array().into_iter().flatten().map(row)))
    }
}
