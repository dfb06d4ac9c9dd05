//! wolfCrypt's `benchmark`.

use super::{
    Tool,
    entries::{Entry, read_entries},
    figure::{Draft, Figure, Speed},
    lines::{Line, pattern},
    names,
};

pub(super) const TOOL: Tool = Tool { name: "wolfCrypt benchmark", marks: &[" took "], read };

const DEFAULT_BLOCK_BYTES: u64 = 1 << 20;

fn read(lines: &[Line]) -> Vec<Draft> {
    let base10 = lines.iter().any(|line| line.text.contains("-base10"));
    let mut block_bytes = None;
    read_entries(lines, &Draft::of("wolfcrypt"), |line| {
        if let Some(banner) = pattern!(r"^wolfSSL version (\S+)").captures(line) {
            return Some(Entry::Start(Some(banner[1].into())));
        }
        if let Some(banner) = pattern!(r"^wolfCrypt Benchmark \(block bytes (\d+)").captures(line) {
            block_bytes = banner[1].parse().ok();
            return Some(Entry::Start(None));
        }
        if line == "Benchmark complete" {
            return Some(Entry::Other);
        }
        bytes_row(line, block_bytes, base10).or_else(|| calls_row(line)).map(|figure| Entry::Figures(vec![figure]))
    })
}

fn bytes_row(line: &str, block_bytes: Option<u64>, base10: bool) -> Option<Figure> {
    let row =
        pattern!(r"^(.+?)(?: (SW|HW))? [\d.,]+ \w+ took \S+ seconds? ?, NUMBER (bytes|[kKmMG]i?B)/s").captures(line)?;
    let mut figure = symmetric(&row[1]).sized(block_bytes.or(Some(DEFAULT_BLOCK_BYTES)));
    figure.variant = row.get(2).map(|path| path.as_str().to_lowercase());
    if block_bytes.is_none() {
        figure = figure.assuming("wolfCrypt's line with the block size is missing; its default of 1 MiB is assumed.");
    }
    let unit = match &row[4] {
        "KB" | "MB" | "GB" if !base10 => {
            figure = figure.assuming("wolfCrypt's KB and MB are taken as powers of 1024, as they are without -base10.");
            row[4].replace('B', "iB")
        }
        unit => unit.to_owned(),
    };
    let factor = ciphergauge_catalog::size_unit(&unit)? as f64;
    Some(figure.printed(&row[3], &format!("{}/s", &row[4]), |rate| Speed::Bytes(rate * factor)))
}

fn symmetric(title: &str) -> Figure {
    let decrypts = title.contains("-dec");
    let name = pattern!(r"-(?:enc|dec)(?:-no_AAD)?$").replace(title, "");
    let algorithm = names::algorithm(match &*name {
        "SHA" => "sha1",
        "HMAC-SHA" => "hmac-sha1",
        "CHACHA" => "chacha20",
        "CHA-POLY" => "chacha20-poly1305",
        name => name,
    });
    let has = |parts: &[&str]| parts.iter().any(|part| algorithm.contains(part));
    if title.ends_with("-no_AAD") {
        Figure::new(algorithm, if decrypts { "decrypt-no-aad" } else { "encrypt-no-aad" })
            .noting("One whole message under a ready key, without associated data.")
    } else if has(&["gcm", "ccm", "xts", "-poly1305"]) {
        Figure::message(algorithm, decrypts).noting("One whole message.")
    } else if names::is_hash(&algorithm) || has(&["ecb", "cbc", "cfb", "ofb", "ctr", "chacha", "poly1305"]) {
        Figure::stream(algorithm, decrypts)
    } else {
        Figure::new(algorithm, if decrypts { "call-decrypt" } else { "call" })
            .noting("One call of the tool's loop, which it does not describe.")
    }
}

fn calls_row(line: &str) -> Option<Figure> {
    let row = pattern!(r"^(.+?)(?: (SW|HW))? \d+ ops took \S+ sec, avg \S+ ms, NUMBER ops/sec").captures(line)?;
    let (title, words) = names::before_operation(&row[1]);
    // A curve's size, or a security level, follows a name that is complete without it.
    let name = pattern!(r"^(.+\]|ML-\w+ \d+) \d+$").replace(title, "$1");
    let name = pattern!(r" \[ ?(\w+)\]").replace(&name, "-$1");
    let operation = if words.is_empty() { "call".into() } else { names::operation(words) };
    let algorithm = names::algorithm(&name);
    let figure = names::rsa_operation(&algorithm, &operation).unwrap_or_else(|| Figure::new(algorithm, operation));
    let figure = figure.printed(&row[3], "ops/s", Speed::Calls);
    Some(Figure { variant: row.get(2).map(|path| path.as_str().to_lowercase()), ..figure })
}
