//! Real output as people posted it. It is not ours to ship, so it is looked for beside the workspace.

use std::{collections::HashMap, io::Write, path::Path};

use ciphergauge_catalog::Algorithm;
use ciphergauge_import::read_results;
use ciphergauge_results::Measurement;

#[test]
fn every_posted_file_gives_its_indexed_value_or_refusal() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/peer-output");
    let Ok(mut index) = csv::ReaderBuilder::new().delimiter(b'\t').from_path(folder.join("INDEX.tsv")) else {
        // Unlike `eprintln!`, this is shown although the test passes.
        writeln!(std::io::stderr(), "SKIPPED: no corpus of posted output at ../shared/peer-output").unwrap();
        return;
    };
    let rows: Vec<HashMap<String, String>> = index.deserialize().collect::<Result<_, _>>().unwrap();
    assert_eq!(rows.len() + 1, folder.read_dir().unwrap().count(), "every file is in the index");
    for row in rows {
        let (file, results) = (&row["file"], read_results(&[folder.join(&row["file"])]));
        if row["notes"].contains("should be refused") {
            crate::assert_says(&results.expect_err(file).to_string(), &["negative", "line"]);
            continue;
        }
        let results = results.unwrap();
        let is_indexed = |measurement: &&Measurement| {
            let (found, wanted) = match row["bytes_per_second"].parse::<f64>() {
                Ok(wanted) => (measurement.bytes_per_second.unwrap_or(0.0), wanted),
                Err(_) => (1e9 / measurement.ns.value, row["ops_per_second"].parse().unwrap()),
            };
            (found / wanted - 1.0).abs() < 2e-5 && measurement.case.bytes == row["size_bytes"].parse().ok()
        };
        let case = &results.measurements.iter().find(is_indexed).unwrap_or_else(|| panic!("{file}")).case;
        if let Ok(algorithm) = row["algorithm"].parse::<Algorithm>() {
            assert_eq!(case.algorithm, algorithm.to_string(), "{file}");
        }
    }
}
