//! libgcrypt's `bench-slope`, which fits a line over several sizes and prints only its slope.

use super::{
    Tool,
    entries::{Entry, read_entries},
    figure::{Draft, Figure, MIB, Speed},
    lines::{Line, pattern},
    names,
};

pub(super) const TOOL: Tool = Tool { name: "bench-slope", marks: &["ns/B", "nanosecs/"], read };

#[derive(Default)]
struct Heading {
    /// The cipher or curve of the rows below. Empty where each row names its own algorithm.
    subject: String,
    per_iteration: bool,
}

fn read(lines: &[Line]) -> Vec<Draft> {
    // Ports of the tool to other libraries begin with a banner.
    let banner = pattern!(r"^bench-slope-(\w+): \D*(\d[\w.]*)?");
    let starts_port = |_: &Line, next: &Line| !banner.is_match(&next.text);
    let read_port = |lines: &[Line]| {
        let port = banner.captures(&lines[0].text).filter(|found| &found[1] != "gcrypt");
        let blank = Draft::of(port.as_ref().map_or("libgcrypt", |found| &found[1]));
        let mut heading = Heading::default();
        read_entries(lines, &blank, |line| match banner.captures(line) {
            Some(found) => Some(Entry::Start(found.get(2).map(|version| version.as_str().into()))),
            None => entry(line, &mut heading),
        })
    };
    lines.chunk_by(starts_port).flat_map(read_port).collect()
}

fn entry(line: &str, heading: &mut Heading) -> Option<Entry> {
    if let Some(found) = pattern!(r"^(\S*) ?\| nanosecs/(byte|iter)").captures(line) {
        *heading = Heading { subject: found[1].into(), per_iteration: &found[2] == "iter" };
        return Some(Entry::Other);
    }
    if pattern!(r"^(?:Cipher|Hash|MAC|KDF|ECC|MPI):$").is_match(line) {
        return Some(Entry::Other);
    }
    let figure = if let Some(row) = pattern!(r"^([^|]+?) ?\| \S+ ns/B NUMBER MiB/s").captures(line) {
        slope(&heading.subject, &row[1], &row[2])
    } else {
        let row = pattern!(r"^([^|]+?) ?\| NUMBER(?: |$)").captures(line).filter(|_| heading.per_iteration)?;
        let figure = match heading.subject.as_str() {
            "" => Figure::new(row[1].to_lowercase().replace("-hmac", ""), "iterate"),
            curve => Figure::new(names::algorithm(curve), names::operation(&row[1])),
        };
        figure.printed(&row[2], "ns", |ns| Speed::Calls(1e9 / ns))
    };
    Some(Entry::Figures(vec![figure]))
}

fn slope(cipher: &str, row: &str, rate: &str) -> Figure {
    let (algorithm, verb) = match row.split_once(' ') {
        Some((mode, "enc")) => (in_mode(cipher, mode), "encrypt"),
        Some((mode, "dec")) => (in_mode(cipher, mode), "decrypt"),
        Some((mode, "auth")) => (in_mode(cipher, mode), "authenticate"),
        Some((mode, other)) => (in_mode(cipher, mode), other),
        None => (names::algorithm(row), "digest"),
    };
    let figure = Figure::new(algorithm, format!("{verb}-per-byte"))
        .noting("A slope: the time of one more byte, without the fixed cost of a message.")
        .printed(rate, "MiB/s", |rate| Speed::Slope(rate * MIB));
    if cipher.is_empty() && verb != "digest" {
        figure.absent("the heading that names its cipher is missing")
    } else {
        figure
    }
}

fn in_mode(cipher: &str, mode: &str) -> String {
    let keyed = match cipher {
        "AES" => "AES-128",
        "TWOFISH" => "TWOFISH-256",
        _ => cipher,
    };
    if mode == "STREAM" || cipher.is_empty() {
        names::algorithm(if cipher.is_empty() { mode } else { cipher })
    } else {
        names::algorithm(&format!("{keyed}-{mode}"))
    }
}
