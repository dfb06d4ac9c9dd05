use std::fs;

use ciphergauge_results::{Case, Estimate, Grade, Measurement, Results, WholeFile, decode_text, read_text};

fn results() -> Results {
    let case = Case { algorithm: "sha256".into(), bytes: Some(1000), threads: 2, ..Case::default() };
    let measurement = Measurement::new(case, Estimate::with_relative_width(0.1 + 0.2, Some(0.01)), Grade::Quiet);
    Results { measurements: vec![measurement], ..Results::default() }
}

#[test]
fn results_read_back_to_the_last_bit() {
    assert_eq!(Results::from_json(&results().to_json()), Ok(results()));
}

#[test]
fn throughput_counts_every_thread_unless_they_share_a_message() {
    let case = Case { bytes: Some(1000), threads: 2, ..Case::default() };
    let rate = |case| Measurement::new(case, Estimate::bare(500.0), Grade::Quiet).bytes_per_second;
    assert_eq!(rate(case.clone()), Some(4e9));
    assert_eq!(rate(Case { split: true, ..case }), Some(2e9));
}

#[test]
fn a_bad_results_file_is_told_apart() {
    let good = results().to_json();
    for (text, said) in [
        (good.replace("\"format\": 1", "\"format\": 2"), "upgrade"),
        (good.replace("\"value\":0.3", "\"value\":-0.3"), "not positive"),
        (good.replace("\"quiet\"", "7"), "damaged"),
        (good.replace("\"value\":0.30000000000000004", "\"value\":1e-300"), "impossible figure"),
        (good.replace("\"coefficient\":null", "\"coefficient\":1e300"), "impossible figure"),
        (good.replace("\"format\": 1", "\"format\": 1.0"), "not a whole number"),
        ("{\"format\": 1,}".into(), "trailing comma"),
        ("{}".into(), "no format number"),
        ("size,time".into(), "not a results file"),
        (String::new(), "empty"),
        ("[".repeat(128), "127 levels"),
        (good.replace("\"grade\"", &format!("\"x\":{}{},\"grade\"", "[".repeat(128), "]".repeat(128))), "127 levels"),
    ] {
        let message = Results::from_json(&text).unwrap_err().to_string();
        assert!(message.contains(said), "{message}");
    }
}

#[test]
fn a_file_cut_anywhere_is_called_truncated() {
    let good = results().to_json();
    for length in 1..good.trim_end().len() {
        let message = Results::from_json(&good[..length]).unwrap_err().to_string();
        assert!(message.contains("truncated"), "{length}: {message}");
    }
}

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

#[test]
fn every_usual_encoding_gives_the_same_text() {
    let headers =
        ["size,time", "size;µs", "size,AES (µs),DES (µs)", "Größe;Zeit", "Taille;Durée", "tamaño,tiempo", "é,“±” ×10³"];
    let rows = ["1,2", "16,4.5 ± 0.1", "16,4.5±0.1", "16,4µs", "16,4 µs", "1\u{a0}024;4,5", "16,–", "\x1b[1m16,4"];
    for (header, row) in headers.into_iter().flat_map(|header| rows.map(|row| (header, row))) {
        for text in [1, 2, 20].map(|count| format!("{header}\n{}", format!("{row}\n").repeat(count))) {
            let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
            for saved in [
                text.clone().into(),
                marked.clone().into(),
                encoding_rs::WINDOWS_1252.encode(&text.replace('\n', "\r")).0.into(),
                utf16(&marked, u16::to_le_bytes),
                utf16(&marked, u16::to_be_bytes),
            ] {
                assert_eq!(decode_text(&saved).as_ref().ok(), Some(&text), "{saved:x?}");
            }
        }
    }
}

#[test]
fn a_long_file_is_decoded_to_its_end() {
    for text in ["1,2\n".repeat(9000) + "3,4 µs\n", "1,2 µs ± 1\n".repeat(9000), "durée ".repeat(9000)] {
        assert!(decode_text(text.as_bytes()).unwrap() == text);
        assert!(decode_text(&encoding_rs::WINDOWS_1252.encode(&text).0).unwrap() == text);
    }
}

#[test]
fn an_encoding_that_cannot_be_told_is_refused_by_its_cause() {
    for (saved, said) in [
        (utf16("time (µs)\n1\n", u16::to_le_bytes), "UTF-16 without a byte-order mark"),
        (utf16("time (µs)\n1\n", u16::to_be_bytes), "UTF-16 without a byte-order mark"),
        (b"PK\x03\x04\x14\0".to_vec(), "a spreadsheet as CSV"),
        // A dash of Windows-1252 is a letter in a Cyrillic code page.
        (b"16,\x96\n".repeat(200), "save it as UTF-8"),
    ] {
        let message = decode_text(&saved).unwrap_err().to_string();
        assert!(message.contains(said), "{message}");
    }
}

#[test]
fn a_file_over_the_limit_is_refused_unread() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len((256 << 20) + 1).unwrap();
    assert!(read_text(file.path()).unwrap_err().to_string().contains("256 MiB"));
}

#[test]
fn an_abandoned_file_leaves_the_earlier_one_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out");
    WholeFile::write(&path, "old").unwrap();
    WholeFile::create(&path).unwrap().append(b"half").unwrap();
    assert_eq!(fs::read_to_string(&path).unwrap(), "old");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    assert!(WholeFile::probe(folder.path()).is_err());
    assert!(WholeFile::probe(&folder.path().join("missing/out")).unwrap_err().to_string().contains("folder"));
}

#[cfg(unix)]
#[test]
fn replacing_a_file_keeps_its_links_and_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = tempfile::tempdir().unwrap();
    let (target, link) = (folder.path().join("target"), folder.path().join("link"));
    fs::write(&target, "old").unwrap();
    fs::set_permissions(&target, fs::Permissions::from_mode(0o640)).unwrap();
    symlink(&target, &link).unwrap();
    WholeFile::write(&link, "new").unwrap();
    assert_eq!(fs::read_to_string(&target).unwrap(), "new");
    assert_eq!(fs::metadata(&target).unwrap().permissions().mode() & 0o777, 0o640);
}
