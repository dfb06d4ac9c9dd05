//! Study files and their formulas: whatever is accepted can be judged and shown, with all of its results or some.

use std::path::Path;

use ciphergauge_report::Document;
use ciphergauge_results::{Case, Estimate, Grade, Level, Measurement, Percentile, Results, Run, Scaling, Trace};

use crate::{PAPERS, Study, assess, experiment::Scale};

/// The papers use every kind of claim and table, and this every part of a formula.
const FORMULAS: &str = "title = 'Formulas'
[[experiments]]
algorithms = ['md4', 'md5']
implementations = ['ring']
sizes = [0, 100, 400]
[[claims]]
claim = 'Sum'
value = '(time / bytes)[md4 100] * 2 - average(time[md5] - 3 * ns) / us + 1.5e3 * mhz[md5] / runs[md5]'
about = 7
[[claims]]
claim = 'Line'
value = '(intercept + slope * 10 + fitted / correlation - interpolated / r_squared)[md5 100] / (deviation / 2)[md4]'
about = 0.5
";

pub fn examples() -> Vec<&'static str> {
    PAPERS.iter().flat_map(|&(_, text)| [text, FORMULAS, FORMULAS]).collect()
}

/// Gives the documents that the study would make, to be looked over.
pub fn read(text: &str) -> Result<Vec<Document>, String> {
    let studies = [Study::parse("study", text, Path::new(""))?];
    let ns = |case: &Case| 50.0 + (case.algorithm.len() as u64 * case.bytes.unwrap_or(0)) as f64;
    let whole = invented(&studies[0], Scale::Full, 0.01, |case| Some(ns(case)));
    let partial = invented(&studies[0], Scale::Quick, 2.0, |case| Some(ns(case)).filter(|ns| ns % 3.0 > 0.0));
    let assessments = [Some(assess(&studies, &whole).unwrap()), assess(&studies, &partial)].into_iter().flatten();
    let assessments = assessments.inspect(|each| assert_eq!(each.claims.len(), studies[0].text.claims.len()));
    Ok(assessments.map(|each| each.document).collect())
}

/// Every case of the study in each implementation that it names, taking the nanoseconds that `ns` gives, to `width`.
pub(crate) fn invented(study: &Study, scale: Scale, width: f64, ns: impl Fn(&Case) -> Option<f64>) -> Results {
    let mut results = Results::default();
    for (experiment, planned) in study.experiments.iter().filter_map(|each| Some((each, each.at(scale)?))) {
        let id = experiment.run_prefix(&study.name, scale);
        let names = planned.plan.selections[0].implementations.iter().filter_map(|part| part.split('|').next());
        for (name, case) in names.flat_map(|name| planned.cases.iter().map(move |case| (name, case))) {
            let case = Case { implementation: name.into(), ..case.clone() };
            let Some(ns) = ns(&case) else { continue };
            if let Some(load) = &planned.load {
                results.levels.extend(load.levels(1).into_iter().map(|level| {
                    let [rate, latency] = [1e9 / ns, ns * f64::from(level.users)]
                        .map(|value| Estimate::with_relative_width(value, Some(width)));
                    Level {
                        case: case.clone(),
                        run: Some(id.clone()),
                        requests_per_second: rate.value,
                        requests_per_second_low: rate.low,
                        requests_per_second_high: rate.high,
                        mean_ns: latency.value,
                        mean_ns_low: latency.low,
                        mean_ns_high: latency.high,
                        p50_ns: latency.value,
                        too_few_for: vec![Percentile::P999],
                        ..level
                    }
                }));
                continue;
            }
            let speed_up = Estimate::with_relative_width(2.0, Some(width));
            results.measurements.push(Measurement {
                run: Some(id.clone()),
                coefficient: Some(1.0),
                samples: Some(2),
                scaling: Some(Scaling { speed_up, efficiency: 1.0, time_saved_percent: 50.0 }),
                trace: Some(Trace { ns: vec![0.9 * ns, 1.1 * ns], quiet: vec![true; 2], ..Trace::default() }),
                ..Measurement::new(case, Estimate::with_relative_width(ns, Some(width)), Grade::Quiet)
            });
        }
        results.runs.push(Run { id, mhz: Some(3000.0), ..Run::default() });
    }
    results
}
