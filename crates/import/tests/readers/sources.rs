use std::fs;

use ciphergauge_import::{Source, TableOptions, read_results, read_source};

use crate::{assert_refused, assert_says, imported, samples};

#[test]
fn a_results_file_keeps_its_own_messages() {
    let results = imported(samples::OPENSSL);
    let json = results.to_json();
    assert_eq!(imported(&json), results);
    assert_refused(&json[..json.len() / 2], &["truncated"]);
    assert_refused(&json[..3], &["truncated"]);
    assert_refused(&json.replace("\"format\": 1", "\"format\": 2"), &["upgrade"]);
}

#[test]
fn what_is_none_of_the_three_is_told_so() {
    assert_refused("Dear all,\nsee you at 10.\n", &["input.txt", "openssl speed", "table"]);
    assert_refused(" \n", &["empty"]);
    assert_refused(&"[".repeat(200), &["127 levels"]);
}

#[test]
fn one_output_counts_once_however_it_was_saved() {
    let folder = tempfile::tempdir().unwrap();
    let [first, copy, other, table] =
        ["router.txt", "copy.txt", "laptop.txt", "table.csv"].map(|name| folder.path().join(name));
    fs::write(&first, samples::CRYPTSETUP).unwrap();
    fs::write(&copy, samples::CRYPTSETUP.replace('\n', "\r\n")).unwrap();
    fs::write(&other, samples::CRYPTSETUP.replace("500.0", "600.0")).unwrap();
    assert_eq!(read_results(&[&first, &copy]).unwrap(), read_results(&[&first]).unwrap());
    let machines = read_results(&[&first, &other]).unwrap().machines;
    assert!(machines[0].id.starts_with("router-") && machines[1].id.starts_with("laptop-"));

    fs::write(&table, "size,ms\n1,2\n3,4\n").unwrap();
    assert_says(&read_results(&[&first, &table]).unwrap_err().to_string(), &["table.csv", "`fit`"]);
    assert!(matches!(read_source(&table, &TableOptions::default()), Ok(Source::Table(_))));
}

#[test]
fn a_long_file_is_told_by_its_content_too() {
    let rows: String = (1..3000).map(|size| format!("AES {size}k 0.5 N/A\n")).collect();
    let table = crate::table(&format!("type size ms/op MiB/s\n{rows}"), &TableOptions::default());
    assert_eq!(table.series[0].points.len(), 2999);
    let log = "CC crypto/aes.o\n".repeat(2500) + samples::BSSL;
    assert_eq!(imported(&log).measurements.len(), 4);
}

#[test]
fn a_refusal_points_to_fit_only_for_what_it_reads() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("input.txt");
    for text in ["size,time\n16,2\n32,3\n", "size,ms\n16,2\n", "built 3 of 12 targets\nbuilt 4 of 12 targets\n"] {
        fs::write(&path, text).unwrap();
        assert!(!read_results(&[&path]).unwrap_err().to_string().contains("`fit`"), "{text}");
    }
}
