//! Tables, histograms, other tools' output and results: what is read goes through every command that takes it.

use std::{collections::BTreeSet, fs, path::Path};

use ciphergauge_analysis::{
    advice::{Demand, Origin, Subject},
    comparison::{Rivals, Verdict, compare},
    model::{Fit, Model, Series},
    prediction::{Mix, Question, Rate, crossings},
};
use ciphergauge_import::{Source, TableOptions, read_histogram, source_from_bytes};
use ciphergauge_report::{
    ComparisonView, Section, advice_document, comparison_document, fit_document, prediction_document, run_document,
    survey_document,
};
use ciphergauge_results::{Estimate, Results, merge};

use crate::{Reader, assert_presentable, examples, in_file};

const MERGED: &str = include_str!("../../ciphergauge/tests/cli/fixtures/format-1-merged.json");
const KEYS: &str = include_str!("../../ciphergauge/tests/cli/fixtures/format-1-keys.json");
const LOAD: &str = include_str!("../../ciphergauge/tests/cli/fixtures/format-1-load.json");
const LEAKS: &str = include_str!("../../ciphergauge/tests/cli/fixtures/format-1-leaks.json");
const TABLE_EXAMPLES: [&str; 5] = [
    "Size (KB),DES (ms),AES (ms)\n1,0.5,\"1,250.5\"\n2,1.5,3\n4,2.5,7\n8,4.5,13\nAverage,1,2\n",
    "algorithm;threads;size;time\nA;1;1024;1,5 ms\nA;1;2 KiB;3 s\nA;2;16;2 ms\nA;2;32;3 ms\nA;2;64;5 ms\n",
    "Size\tIn seconds\t\n\tA\tB\n1\t2\t3\n4\t5\t6\n",
    "16 1.5us 2us\n32 3us 4us\n48 4us 4us\n64 6us 5us\n128 11us 7us\n",
    "| bytes | time (ns) |\n|---|---|\n| 0 | 0 |\n| 100 | 40 |\n| 200 | 90 |\n",
];
const HISTOGRAM_EXAMPLES: [&str; 3] =
    ["size,count\n64,7000\n576,4000\n1500,1000\n", "40 7\n1K 4\n", "Size (KiB);Share\n1;12,5%\n16;87,5%\n"];

pub const TABLES: Reader = Reader { name: "tables", examples: || examples(&TABLE_EXAMPLES), read };
pub const TOOLS: Reader = Reader { name: "tools", examples: tool_samples, read };
pub const RESULTS: Reader = Reader { name: "results", examples: || examples(&[MERGED, KEYS, LOAD, LEAKS]), read };
pub const HISTOGRAMS: Reader =
    Reader { name: "histograms", examples: || examples(&HISTOGRAM_EXAMPLES), read: read_mix };

fn tool_samples() -> Vec<Vec<u8>> {
    let folder = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../import/tests/samples")).unwrap();
    let paths = BTreeSet::from_iter(folder.map(|entry| entry.unwrap().path()));
    paths.iter().map(|path| fs::read(path).unwrap()).collect()
}

fn source(input: &[u8]) -> Result<Source, String> {
    source_from_bytes(Path::new("input"), input, &TableOptions::default()).map_err(|error| error.to_string())
}

fn read(input: &[u8]) -> Result<(), String> {
    let source = source(input)?;
    assert_predicts(&source, &[Mix::single(0), Mix::single(1 << 30), Mix::imix()], input);
    let Source::Results(results) = source else { return Ok(()) };
    assert_eq!(Results::from_json(&results.to_json()).as_ref(), Ok(&results));
    let results = merge([results]);
    assert_eq!(Results::from_json(&results.to_json()).as_ref(), Ok(&results));
    assert_presentable(&run_document(&results), input);
    assert_presentable(&survey_document(&results, &Section::ALL), input);
    for advice in Subject::all().iter().flat_map(|subject| {
        let demand = Demand { calls_per_second: Some(5e3), resumed: 0.3, headroom: 0.2 };
        subject.advise(&results, Origin::File, &["0.04".parse().unwrap()]).map(|it| it.sized(subject, &results, demand))
    }) {
        assert_presentable(&advice_document(&advice, Some(1e3)), input);
    }
    for (old, is_itself) in [(&results, true), (&Results::from_json(MERGED).unwrap(), false)] {
        let findings = compare(old, &results, &Rivals::found(old, &results), None);
        for comparison in &findings.comparisons {
            assert_sound(comparison.ratio);
            assert!(!is_itself || matches!(comparison.verdict, Verdict::Same | Verdict::Unsure), "{comparison:?}");
        }
        assert_presentable(&comparison_document(&findings, ["old", "new"], None, ComparisonView::Page), input);
    }
    Ok(())
}

fn read_mix(input: &[u8]) -> Result<(), String> {
    let read = in_file("mix.csv", input, |path| read_histogram(path, &TableOptions::default()));
    let (sizes, _warnings) = read.map_err(|error| error.to_string())?;
    assert!(sizes.is_sorted_by(|a, b| a.bytes < b.bytes) && sizes.iter().all(|size| size.share > 0.0), "{sizes:?}");
    assert!((sizes.iter().map(|size| size.share).sum::<f64>() - 1.0).abs() < 1e-9, "{sizes:?}");
    let mix = Mix::counted("mix", &Vec::from_iter(sizes.iter().map(|size| (size.bytes, size.share))));
    assert_predicts(&source(TABLE_EXAMPLES[2].as_bytes())?, &[mix], input);
    Ok(())
}

fn assert_predicts(source: &Source, mixes: &[Mix], input: &[u8]) {
    let question = Question { rate: Some(Rate::Messages(1e5)), ..Question::default() };
    for model in [Model::fit, Model::fit_line] {
        let fits: Vec<Fit> =
            Series::from_source(source.clone()).iter().flat_map(|series| Fit::new(series, model)).collect();
        let forecasts =
            Vec::from_iter(mixes.iter().flat_map(|mix| fits.iter().flat_map(|fit| question.answer(fit, mix))));
        for forecast in &forecasts {
            let estimates = [Some(forecast.call.ns), forecast.call.cycles, forecast.call.as_run_ns, forecast.cores];
            estimates.into_iter().flatten().for_each(assert_sound);
        }
        if !fits.is_empty() {
            assert_presentable(&fit_document(&fits), input);
            assert_presentable(
                &prediction_document(&fits, &question, &forecasts, Some(&crossings(&fits, true))),
                input,
            );
        }
    }
}

#[track_caller]
fn assert_sound(estimate @ Estimate { value, low, high }: Estimate) {
    let (low, high, rounding) = (low.unwrap_or(value), high.unwrap_or(value), 1.0 + 1e-9);
    assert!(0.0 <= low && low <= value * rounding && value <= high * rounding && high.is_finite(), "{estimate:?}");
}
