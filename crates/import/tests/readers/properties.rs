//! Seeded, so that a failure can be repeated.

use ciphergauge_import::{Point, Source, TableOptions};
use ciphergauge_results::{Results, decode_text};
use fastrand::Rng;

use crate::{imported, read, samples, table};

/// The bytes of `text` as one system or another saves it.
fn saved(rng: &mut Rng, text: &str) -> Vec<u8> {
    let text = text.replace('\n', ["\n", "\r\n", "\r", "\n\n"][rng.usize(..4)]);
    match rng.u8(..4) {
        0 => format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        1 => encoding_rs::WINDOWS_1252.encode(&text).0.into(),
        2 => format!("\u{feff}{text}").into(),
        _ => text.into(),
    }
}

fn grouped(number: u64, separator: &str) -> String {
    if number < 1000 {
        number.to_string()
    } else {
        format!("{}{separator}{:03}", grouped(number / 1000, separator), number % 1000)
    }
}

#[test]
fn a_table_in_any_dress_gives_its_points() {
    for seed in 0..400 {
        let rng = &mut Rng::with_seed(seed);
        let rows: Vec<(u64, u64)> =
            (0..rng.u64(2..8)).map(|row| (row * 700 + rng.u64(1..700), rng.u64(..300_000))).collect();
        let delimiter = [",", ";", "\t", "   "][rng.usize(..4)];
        let (decimal, thousands) =
            [(".", ""), (",", ""), (".", ","), (",", "."), (",", "\u{a0}"), (".", "'")][rng.usize(..6)];
        let is_long = rng.bool();
        let line = |cells: [&str; 3]| {
            let cell = |cell: &&str| if cell.contains(delimiter) { format!("\"{cell}\"") } else { cell.to_string() };
            cells[usize::from(!is_long)..].iter().map(cell).collect::<Vec<_>>().join(delimiter) + "\n"
        };
        let mut text = String::from(["", "Results of 3 runs, 2024\n"][rng.usize(..2)]);
        text += &line(["Algorithm", "Size", "Time (µs)"]);
        for (bytes, hundredths) in &rows {
            let time = format!("{}{decimal}{:02}", grouped(hundredths / 100, thousands), hundredths % 100);
            text += &line(["AES 128", &grouped(*bytes, thousands), &time]);
        }
        if rng.bool() {
            text += &line(["AES 128", "Average", "7"]);
        }
        let found = table(&decode_text(&saved(rng, &text)).unwrap(), &TableOptions::default());
        assert_eq!(found.series.len(), 1, "{text}");
        assert_eq!(found.series[0].name, if is_long { "AES 128" } else { "Time (µs)" }, "{text}");
        let in_hundredths = |point: &Point| (point.bytes, (point.ns / 10.0).round() as u64);
        assert_eq!(found.series[0].points.iter().map(in_hundredths).collect::<Vec<_>>(), rows, "{text}");
    }
}

#[test]
fn pasted_output_in_any_dress_gives_the_same_measurements() {
    for (sample, seed) in samples::ALL.into_iter().zip(0..) {
        let (clean, rng) = (imported(sample), &mut Rng::with_seed(seed));
        for _ in 0..6 {
            let margin = ["", "> ", "\t", "\x1b[0m"][rng.usize(..4)];
            let body: String = sample.lines().flat_map(|line| [margin, line, "\n"]).collect();
            let text = format!("Here it is:\n```\n{}```\n", body.replace("  ", [" ", "\u{a0} ", "\t"][rng.usize(..3)]));
            assert_eq!(imported(&decode_text(&saved(rng, &text)).unwrap()).measurements, clean.measurements, "{text}");
        }
    }
}

#[test]
fn damaged_input_gives_a_message_or_sound_figures() {
    const TABLES: [&str; 4] = [
        "Size (KB),DES (ms),AES (ms)\n1,0.5,\"1,250.5\"\n2,1.5,3\nAverage,1,2\n",
        "algorithm;threads;size;time\nA;1;1.024;1,5 ms\nA;1;2 KiB;3 s\n",
        "Size\tIn seconds\t\n\tA\tB\n1\t2\t3\n4\t5\t6\n",
        "16 1.5us 2us\n32 3us 4us\n",
    ];
    const SPLINTERS: [&str; 22] = [
        "-",
        "0",
        "inf",
        "nan",
        "1e999",
        "99999999999999999999999",
        ",",
        ".",
        ";",
        ":",
        "\t",
        " ",
        "\n",
        "\"",
        "µ",
        "İ",
        "(",
        "{",
        "}",
        "#",
        "±",
        "",
    ];
    let samples: Vec<&str> = samples::ALL.into_iter().chain(TABLES).chain(TABLES).collect();
    for seed in 0..std::env::var("READER_CASES").map_or(360, |cases| cases.parse().unwrap()) {
        let rng = &mut Rng::with_seed(seed);
        let mut chars: Vec<char> = samples[seed as usize % samples.len()].chars().collect();
        for _ in 0..rng.u8(1..6) {
            let start = rng.usize(..=chars.len());
            let end = chars.len().min(start + [0, 1, 4, 40][rng.usize(..4)]);
            chars.splice(start..end, SPLINTERS[rng.usize(..SPLINTERS.len())].chars());
        }
        let text = String::from_iter(chars);
        match read(&text, &TableOptions::default()) {
            Ok(Source::Results(results)) => assert_eq!(Results::from_json(&results.to_json()), Ok(results), "{text}"),
            Ok(Source::Table(table)) => {
                assert!(
                    table
                        .series
                        .iter()
                        .flat_map(|series| &series.points)
                        .all(|point| point.ns.is_finite() && point.ns >= 0.0),
                    "{text}"
                );
            }
            Err(message) => assert!(message.contains("; ") && !message.contains("NaN"), "{message}"),
        }
    }
}
