//! `cryptsetup benchmark`. Its headings are translated, so only the rows are relied on.

use ciphergauge_catalog::Algorithm;

use super::{
    Tool,
    entries::{Entry, read_entries},
    figure::{Draft, Figure, MIB, Speed},
    lines::{Line, pattern},
    names,
};

pub(super) const TOOL: Tool =
    Tool { name: "cryptsetup benchmark", marks: &[" MiB/s", " N/A", "PBKDF2-", "argon2"], read };

/// Fixed in cryptsetup's source, and never printed.
const BUFFER_BYTES: u64 = 65536;

fn read(lines: &[Line]) -> Vec<Draft> {
    read_entries(lines, &Draft::of("cryptsetup"), |line| {
        if line.contains("cryptsetup benchmark") {
            Some(Entry::Start(None))
        } else if line.starts_with("# ") && !line.contains(|c: char| c.is_ascii_digit()) && is_heading(line) {
            Some(Entry::Other)
        } else if !line.contains(' ') {
            None
        } else {
            cipher(line).or_else(|| key_derivation(line).map(|figure| vec![figure])).map(Entry::Figures)
        }
    })
}

/// The sentence about memory has a bracket or ends in a full stop in every language, and the columns are parted by bars.
fn is_heading(line: &str) -> bool {
    line.contains(['|', '(', '（']) || line.ends_with(['.', '。'])
}

fn cipher(line: &str) -> Option<Vec<Figure>> {
    let row = pattern!(r"^([\w,]+)-([\w:-]+) (\d+)b (?:NUMBER MiB/s|N/A) (?:NUMBER MiB/s|N/A)$").captures(line)?;
    let mode = row[2].split('-').next()?;
    let algorithm = names::with_key_size(&row[1], row[3].parse().ok()?, mode);
    let direction = |(column, decrypts)| {
        let figure = Figure { variant: Some("kernel".into()), ..Figure::message(&algorithm, decrypts) }
            .sized(Some(BUFFER_BYTES))
            .in_place()
            .noting("One buffer through the kernel's cipher, with the system calls and without any disk.")
            .assuming("cryptsetup does not print its buffer size; its usual 64 KiB is assumed.");
        match row.get(column) {
            Some(rate) => figure.printed(rate.as_str(), "MiB/s", |rate| Speed::Bytes(rate * MIB)),
            None => figure.absent("cryptsetup printed N/A, as it does when the kernel lacks the cipher"),
        }
    };
    Some([(4, false), (5, true)].map(direction).into())
}

fn key_derivation(line: &str) -> Option<Figure> {
    if let Some(row) = pattern!(r"^(argon2id?) (?:\d+ .*\)|N/A)$").captures(line) {
        return Some(Figure::new(&row[1], "derive").absent("cryptsetup prints the cost that it chose, and no time"));
    }
    let row = pattern!(r"^(PBKDF2-[\w-]+) (?:NUMBER ([^\d\s].*)|N/A)$").captures(line)?;
    let figure = Figure::new(row[1].to_lowercase(), "iterate").noting("One iteration of a key derivation.");
    let Some((rate, words)) = row.get(2).zip(row.get(3)) else { return Some(figure.absent("cryptsetup printed N/A")) };
    let blocks = blocks(&figure.algorithm, words.as_str());
    let figure = figure.printed(rate.as_str(), "iterations/s", |rate| Speed::Calls(rate * blocks as f64));
    Some(if blocks > 1 {
        figure.noting(format!(
            "cryptsetup's key is {blocks} digests long, so each iteration that it counts is {blocks} of these."
        ))
    } else {
        figure
    })
}

/// PBKDF2 does every iteration again for each digest's length of key. Versions that name no key derive one block.
fn blocks(algorithm: &str, words: &str) -> usize {
    let key_bits = pattern!(r"\d{2,5}").find(words).and_then(|bits| bits.as_str().parse::<usize>().ok());
    match (algorithm.trim_start_matches("pbkdf2-").parse(), key_bits) {
        (Ok(Algorithm::Hash(hash)), Some(bits)) => bits.div_ceil(8 * hash.digest_bytes()).max(1),
        _ => 1,
    }
}
