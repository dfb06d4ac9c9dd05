//! Mbed TLS's `benchmark`.

use super::{
    Tool,
    entries::{Entry, read_entries},
    figure::{Draft, Figure, Speed},
    lines::{Line, pattern},
    names,
};

pub(super) const TOOL: Tool = Tool {
    name: "Mbed TLS benchmark",
    marks: &["KiB/s", "Kb/s", "KB/s", "public/s", "private/s", "handshake/s", " sign/s", " verify/s"],
    read,
};

/// Fixed in the program's source, and never printed.
const BUFFER_BYTES: u64 = 1024;

fn read(lines: &[Line]) -> Vec<Draft> {
    // A name, a colon and a rate are too little to know the tool by, so one row must be as no other tool's.
    let own = pattern!(
        r" : [\d.]+ (?:K(?:iB|b|B)/s, [\d.]+ cycles/byte|(?:\w+ )?(?:public|private|handshake|sign|verify)/s)|^(?:AES-[A-Z]{3}-\d{3}|SHA-\d+) : [\d.]+ K"
    );
    if !lines.iter().any(|line| own.is_match(&line.text)) {
        return Vec::new();
    }
    read_entries(lines, &Draft::of("mbedtls"), |line| {
        let (title, result) = line.split_once(" : ").filter(|(title, _)| title.len() <= 32)?;
        let figure = if let Some(row) = pattern!(r"^NUMBER (K(?:iB|b|B)/s)(?:,|$)").captures(result) {
            // Old versions write Kb for the same unit.
            symmetric(title)
                .sized(Some(BUFFER_BYTES))
                .assuming("Mbed TLS does not print its buffer size; its usual 1 KiB is assumed.")
                .printed(&row[1], &row[2], |rate| Speed::Bytes(rate * 1024.0))
        } else if let Some(row) = pattern!(r"^NUMBER ([a-z ]+)/s(?: \d+ heap bytes)?$").captures(result) {
            public_key(title, &row[2]).printed(&row[1], "ops/s", Speed::Calls)
        } else if result.starts_with("FAILED") || result.starts_with("Feature") {
            Figure::new(algorithm(title), "call").absent("Mbed TLS could not run it")
        } else {
            return None;
        };
        Some(Entry::Figures(vec![figure]))
    })
}

/// The tool puts the key's size last, and counts one of XTS's two keys.
fn algorithm(title: &str) -> String {
    names::algorithm(&pattern!(r"^([A-Z]+)-([A-Z]+\d*)-(128|192|256)$").replace(title, "$1-$3-$2"))
}

fn symmetric(title: &str) -> Figure {
    let algorithm = algorithm(title);
    let has = |parts: &[&str]| parts.iter().any(|part| algorithm.contains(part));
    if has(&["gcm", "ccm", "xts", "-poly1305"]) {
        Figure::message(algorithm, false)
            .in_place()
            .noting("One whole message under a ready key, without associated data.")
    } else if algorithm == "chacha20" {
        Figure { fresh_key: true, ..Figure::message(algorithm, false) }
            .in_place()
            .noting("One whole message after setting the key.")
    } else if has(&["cmac", "poly1305"]) {
        Figure { fresh_key: true, ..Figure::digest(algorithm) }
    } else if has(&["drbg", "havege"]) {
        Figure::new(algorithm, "generate")
    } else if names::is_hash(&algorithm) {
        Figure::digest(algorithm)
    } else if has(&["cbc", "cfb", "ctr", "rc4"]) {
        Figure::stream(algorithm, false).in_place()
    } else {
        Figure::new(algorithm, "call").noting("One call of the tool's loop, which it does not describe.")
    }
}

fn public_key(title: &str, words: &str) -> Figure {
    let is_ephemeral = title.contains("DHE-");
    let algorithm = names::algorithm(&title.replace("DHE-", "DH-"));
    match words {
        "full handshake" => {
            Figure::new(algorithm, "full-handshake").noting("Both sides of an exchange, with their new keys.")
        }
        _ if is_ephemeral => {
            Figure::new(algorithm, "keygen-and-agree").noting("One side's whole exchange: a new key, then the secret.")
        }
        "handshake" | "static handshake" => Figure::new(algorithm, "agree"),
        _ => names::rsa_operation(&algorithm, words).unwrap_or_else(|| Figure::new(algorithm, names::operation(words))),
    }
}
