//! Results in the formats of services that track benchmarks.

use ciphergauge_analysis::{comparison::one_for_each_case, distinct};
use ciphergauge_report::describe_case;
use ciphergauge_results::{
    Estimate, Measurement, Results,
    figures::{number, width},
    wording::with_json_escapes,
};
use serde_json::{Map, Value, json};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Export {
    /// The `customSmallerIsBetter` tool of github-action-benchmark.
    GithubBenchmark,
    /// Version 1 of the Bencher Metric Format.
    Bencher,
    /// Version 0. A Bencher project takes only the version that it is set to.
    BencherV0,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum ExportError {
    #[error("these results hold no time of a call; export those of `run`")]
    NoTimes,
    #[error("these results are of several revisions, and a service takes one at a time; export each alone")]
    SeveralRevisions,
    #[error("two cases would both be named '{0}'; export the file of each alone")]
    OneName(String),
}

impl Export {
    /// A service knows a benchmark by its name, so that says nothing of the machine unless there are several.
    pub fn of(self, results: &Results) -> Result<String, ExportError> {
        if distinct(results.runs.iter().filter_map(|run| run.revision.as_ref())).len() > 1 {
            return Err(ExportError::SeveralRevisions);
        }
        let mut figures = one_for_each_case(results);
        figures.retain(|each| each.in_flight.is_none());
        let has_machines = distinct(figures.iter().map(|each| &each.case.machine)).len() > 1;
        let mut entries = Map::new();
        for each in &figures {
            let machine = if has_machines { format!(", on {}", each.case.machine) } else { String::new() };
            let name = describe_case(&each.case) + &machine;
            if entries.insert(name.clone(), self.entry(&name, each)).is_some() {
                return Err(ExportError::OneName(name));
            }
        }
        let whole = match self {
            _ if entries.is_empty() => return Err(ExportError::NoTimes),
            Self::GithubBenchmark => entries.into_values().collect(),
            Self::Bencher | Self::BencherV0 => Value::Object(entries),
        };
        Ok(with_json_escapes(&format!("{whole:#}\n")))
    }

    fn entry(self, name: &str, each: &Measurement) -> Value {
        match self {
            Self::GithubBenchmark => {
                let cycles =
                    each.cycles.map(|it| format!("{} cycles {}, ", number(it.value), width(it).unwrap_or_default()));
                let extra = format!("{}{}", cycles.unwrap_or_default(), each.grade.name());
                let mut entry = json!({"name": name, "unit": "ns", "value": each.ns.value, "extra": extra});
                if let Some(share) = each.ns.relative_width() {
                    entry["range"] = format!("± {}", number(share * each.ns.value).replace(',', "")).into();
                }
                entry
            }
            Self::Bencher => json!([{"measures": measures(each)}]),
            Self::BencherV0 => measures(each),
        }
    }
}

/// Bencher's own `latency` is in nanoseconds.
fn measures(each: &Measurement) -> Value {
    let metrics = |Estimate { value, low, high }| {
        let all = [("value", Some(value)), ("lower_value", low), ("upper_value", high)];
        Value::from_iter(all.into_iter().filter_map(|(name, value)| Some((name, value?))))
    };
    let all = [("latency", Some(each.ns)), ("core-cycles", each.cycles)];
    all.into_iter().filter_map(|(name, cost)| Some((name, metrics(cost?)))).collect()
}
