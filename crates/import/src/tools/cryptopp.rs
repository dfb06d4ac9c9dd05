//! The page that Crypto++'s `cryptest b` writes. It closes few of its tags.

use super::{
    Tool,
    figure::{Draft, Figure, MIB, Speed},
    lines::{Line, pattern},
    names,
};

pub(super) const TOOL: Tool = Tool { name: "cryptest b", marks: &["MiB/Second", "Milliseconds/Operation"], read };

/// Fixed in Crypto++'s source, and never printed.
const BUFFER_BYTES: u64 = 2048;

fn read(lines: &[Line]) -> Vec<Draft> {
    let page: String = lines.iter().flat_map(|line| [line.text.as_str(), "\n"]).collect();
    let version = pattern!(r"Crypto\+\+(?:</\w+>)?\s+(\d[\d.]*)").captures(&page).map(|found| found[1].to_owned());
    let mut draft = Draft { version, ..Draft::of("cryptopp") };
    // A cell that no tag follows may have lost digits.
    let (page, last) = page.split_at(page.rfind('<').unwrap_or(0));
    if pattern!(r"(?i)^<td").is_match(last) {
        lines[page.matches('\n').count()].skip("the page is cut short, so its last cell is left out");
    }
    let (mut headings, mut index) = (Vec::new(), 0);
    for piece in pattern!(r"(?i)<tr\b").split(page) {
        let cells = cells(piece);
        match cells.first().map(String::as_str) {
            Some("Algorithm" | "Operation") => headings = cells,
            Some(name) => {
                let figures = headings.iter().zip(&cells).filter_map(|(heading, cell)| figure(name, heading, cell));
                let figures: Vec<Figure> = figures.collect();
                if figures.is_empty() && cells.len() > 1 && lines[index].is_unread() {
                    lines[index].skip("the row has no figure under a heading that is known");
                }
                draft.add(lines[index].number, figures);
            }
            None => {}
        }
        index += piece.matches('\n').count();
    }
    if !draft.figures.is_empty() {
        let is_of_page = |line: &&Line| line.text.contains('<') || line.text.starts_with("CPU frequency");
        lines.iter().filter(is_of_page).for_each(Line::mark_understood);
    }
    vec![draft]
}

fn cells(row: &str) -> Vec<String> {
    let row = pattern!(r"(?i)</table").find(row).map_or(row, |end| &row[..end.start()]);
    let text = |cell: &str| {
        let cell = pattern!(r"(?i)</t[hd]>").find(cell).map_or(cell, |end| &cell[..end.start()]);
        let plain = pattern!(r"<[^>]*>?|&nbsp;").replace_all(cell, " ").replace("&#43;", "+").replace("&amp;", "&");
        plain.split_whitespace().collect::<Vec<_>>().join(" ")
    };
    pattern!(r"(?i)<t[hd]\b[^>]*>").split(row).skip(1).map(text).collect()
}

fn figure(name: &str, heading: &str, cell: &str) -> Option<Figure> {
    match heading {
        _ if cell.is_empty() => None,
        "MiB/Second" => Some(
            Figure::stream(algorithm(name), false)
                .sized(Some(BUFFER_BYTES))
                .assuming("Crypto++ does not print its buffer size; its usual 2 KiB is assumed.")
                .printed(cell, "MiB/s", |rate| Speed::Bytes(rate * MIB)),
        ),
        "Microseconds to Setup Key and IV" => {
            Some(Figure::new(algorithm(name), "key-setup").noting("Setting the key and the IV, with no data.").printed(
                cell,
                "us",
                |us| Speed::Calls(1e6 / us),
            ))
        }
        "Milliseconds/Operation" => Some(public_key(name).printed(cell, "ms", |ms| Speed::Calls(1e3 / ms))),
        _ => None,
    }
}

fn algorithm(name: &str) -> String {
    let keyed = pattern!(r"^(.+) \((\d+)-bit key\)$").captures(name);
    let (base, key_bits) =
        keyed.as_ref().map_or((name, None), |found| (&name[..found[1].len()], found[2].parse().ok()));
    let ours = match (base.split_once('/'), key_bits) {
        (Some((cipher, mode)), Some(bits)) => names::in_catalog(&names::with_key_size(cipher, bits, mode)),
        // Crypto++'s default key.
        (Some(("AES", mode)), None) => names::in_catalog(&format!("aes-128-{mode}")),
        // With a key it is a MAC, not the hash.
        (None, Some(_)) if base.starts_with("BLAKE2") => None,
        _ => names::in_catalog(base),
    };
    ours.unwrap_or_else(|| name.to_lowercase())
}

fn public_key(description: &str) -> Figure {
    let (name, words) = names::before_operation(description);
    let (words, precomputed) = words.strip_suffix(" with precomputation").map_or((words, false), |words| (words, true));
    let operation = if words.is_empty() { "call".into() } else { names::operation(words) };
    let scheme = match operation.as_str() {
        "encrypt" | "decrypt" if name.starts_with("RSA") => "-oaep",
        "sign" | "verify" if name.starts_with("RSA") => "-pssr",
        _ => "",
    };
    let figure = Figure::new(names::algorithm(name) + scheme, operation);
    Figure { variant: precomputed.then(|| "precomputed".into()), ..figure }
}
