//! `cryptsetup benchmark`. Its headings are translated, so only the rows are relied on.

use super::{
    Tool,
    figure::{Draft, Figure, MIB, Speed},
    lines::{Entry, Line, pattern, read_entries},
    names,
};

pub(super) const TOOL: Tool = Tool { marks: &[" MiB/s", " N/A", "PBKDF2-", "argon2"], read };

/// Fixed in cryptsetup's source, and never printed.
const BUFFER_BYTES: u64 = 65536;

fn read(lines: &[Line]) -> Vec<Draft> {
    read_entries(lines, &Draft::new("cryptsetup benchmark", "cryptsetup"), |line| {
        if line.contains("cryptsetup benchmark") {
            Some(Entry::Start(None))
        } else if line.starts_with("# ") {
            Some(Entry::Other)
        } else if !line.contains(' ') {
            None
        } else {
            cipher(line).or_else(|| key_derivation(line).map(|figure| vec![figure])).map(Entry::Figures)
        }
    })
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
    let row = pattern!(r"^(PBKDF2-[\w-]+) (?:NUMBER [^\d\s].*|N/A)$").captures(line)?;
    let figure = Figure::new(row[1].to_lowercase(), "iterate").noting("One iteration of a key derivation.");
    Some(match row.get(2) {
        Some(rate) => figure.printed(rate.as_str(), "iterations/s", Speed::Calls),
        None => figure.absent("cryptsetup printed N/A"),
    })
}
