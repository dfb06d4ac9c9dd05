//! `bssl speed` of BoringSSL and AWS-LC, as text or JSON.

use super::{
    Tool,
    entries::{Entry, read_entries},
    figure::{Draft, Figure, Speed},
    json::{Object, field, read_objects, size_field},
    lines::{Line, pattern},
    names,
};

pub(super) const TOOL: Tool = Tool { name: "bssl speed", marks: &["ops/sec)", "\"numCalls\""], read };

fn read(lines: &[Line]) -> Vec<Draft> {
    // Only AWS-LC puts the interface before a cipher's name.
    let is_aws =
        lines.iter().any(|line| ["AEAD-", "EVP-", "aws-lc", "AWS-LC"].iter().any(|mark| line.text.contains(mark)));
    let mut blank = Draft::of(if is_aws { "aws-lc" } else { "boringssl" });
    if !is_aws {
        blank.warnings.push("The output does not name its library; BoringSSL is assumed, not AWS-LC.".into());
    }
    let json = read_objects(lines, &blank, "numCalls", object);
    let mut drafts = read_entries(lines, &blank, |line| {
        if pattern!(r"\bbssl(?:\.exe)? speed\b").is_match(line) {
            return Some(Entry::Start(None));
        }
        if pattern!(r"^(?:[\d.,]+ )?MB/s$").is_match(line) {
            return Some(Entry::Other);
        }
        let row = pattern!(r"^Did -?\d+ (.+?) operations in -?\d+ ?us \(NUMBER ops/sec\)").captures(line)?;
        Some(Entry::Figures(vec![described(&row[1], None).printed(&row[2], "ops/s", Speed::Calls)]))
    });
    drafts.extend(json);
    drafts
}

fn object(object: &Object) -> Option<Entry> {
    let bytes = match size_field(object, "bytesPerCall") {
        Some(bytes) => Some(bytes?).filter(|bytes| *bytes > 0),
        None => None,
    };
    let (calls, us) = (field(object, "numCalls")?, field(object, "microseconds")?);
    let figure = described(object.get("description")?.as_str()?, bytes);
    let unit = format!("calls in {us} us");
    Some(Entry::Figures(vec![figure.printed(&calls.to_string(), &unit, |calls| Speed::Calls(calls * 1e6 / us))]))
}

fn described(description: &str, bytes: Option<u64>) -> Figure {
    let size = pattern!(r" \((\d+) bytes?\)");
    let bytes = bytes.or_else(|| size.captures(description)?[1].parse().ok());
    let without_size = size.replace(description.trim(), "");
    let (name, words) = names::before_operation(&without_size);
    let algorithm = names::algorithm(name.trim_start_matches("AEAD-").trim_start_matches("EVP-"));
    let figure = match (names::operation(words).as_str(), bytes) {
        (verb @ ("seal" | "open"), Some(_)) => Figure::message(algorithm, verb == "open")
            .noting("One whole message under a ready key, with the associated data of a TLS record."),
        (verb @ ("encrypt" | "decrypt"), Some(_)) => {
            Figure::message(algorithm, verb == "decrypt").noting("One whole message under a ready key.")
        }
        ("", Some(_)) if names::is_hash(&algorithm) => Figure::digest(algorithm),
        ("", _) if algorithm.starts_with("ecdh") => {
            Figure::new(algorithm, "keygen-and-agree").noting("One side's whole exchange: a new key, then the secret.")
        }
        ("", _) => Figure::new(algorithm, "call").noting("One call of the tool's loop, which it does not describe."),
        ("verify-fresh-key", _) => Figure { fresh_key: true, ..Figure::new(algorithm, "verify") },
        (operation, _) => Figure::new(algorithm, operation),
    };
    Figure { variant: name.starts_with("EVP-").then(|| "evp".into()), ..figure.sized(bytes) }
}
