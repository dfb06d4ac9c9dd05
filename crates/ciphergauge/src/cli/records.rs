//! The fields by which the records of `fit` and `predict` name a series.

use ciphergauge_analysis::model::Series;
use serde_json::{Map, Value, json};

/// The CSV columns of [`about`], besides `bytes`.
pub const SERIES_COLUMNS: &str =
    "name labels machine algorithm implementation operation operation_version fresh_key in_place threads split";

/// A record that names a series and its case, without `bytes`, and has `fields` too. A table's case is all null.
pub fn about(series: &Series, fields: Value) -> Value {
    let object = |value: Value| if let Value::Object(object) = value { object } else { Map::new() };
    let mut record = object(json!(series.case.clone().unwrap_or_default()));
    record.values_mut().filter(|_| series.case.is_none()).for_each(|value| *value = Value::Null);
    record.remove("bytes");
    let labels: Map<String, Value> =
        series.labels.iter().map(|(heading, cell)| (heading.clone(), json!(cell))).collect();
    record.extend(object(json!({"name": series.name, "labels": labels})));
    record.extend(object(fields));
    Value::Object(record)
}
