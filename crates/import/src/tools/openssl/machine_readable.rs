//! The records of `-mr`. Their numbers changed between versions, so their shapes tell them apart.

use super::{
    run::{Records, Run},
    tables::public_key_figures,
};
use crate::tools::{
    figure::{Figure, Speed},
    lines::{number, pattern},
};

const KEM: [&str; 3] = ["keygen", "encapsulate", "decapsulate"];
const SIGNATURE: [&str; 3] = ["keygen", "sign", "verify"];
/// The last places of P-256 and P-384 in any build's list. Builds without the smaller or the binary curves move the
/// Brainpool curves of the same sizes forward, to just behind P-521.
const LAST_P256_INDEX: u32 = 3;
const LAST_P384_INDEX: u32 = 4;

impl Records {
    pub fn has_figures(&self) -> bool {
        !self.numbered.is_empty()
    }

    pub fn note_progress(&mut self, text: &str) {
        if let Some(found) = pattern!(r"^\+DTP:([^:]+):(encaps|signs):\d+$").captures(text) {
            let named = (found[1].to_owned(), if &found[2] == "encaps" { KEM } else { SIGNATURE });
            if !self.names.contains(&named) {
                self.names.push(named);
            }
        }
    }
}

impl Run {
    /// The parent prints the sum, which can hide one child's negative rate.
    pub(super) fn read_child_report(&mut self, line: usize, report: &str) {
        match report.split(':').collect::<Vec<_>>()[..] {
            ["+H", ..] => drop(self.read_record(line, report)),
            ["+F", _, name, ref rates @ ..] => {
                self.evp_name = Some(name.into());
                let negative = rates.iter().find(|rate| number(rate) < 0.0);
                self.draft.add(line, negative.map(|rate| Figure::new(name, "").printed(rate, "B/s", Speed::Bytes)));
            }
            _ => {}
        }
    }

    pub(super) fn read_record(&mut self, line: usize, text: &str) -> Option<()> {
        let fields: Vec<&str> = text.strip_prefix('+')?.split(':').map(str::trim).collect();
        let is_whole = |field: &&str| pattern!(r"^-?(?:\d+[.,](?:\d\d|\d{6})|inf|nan)$").is_match(field);
        match fields[..] {
            ["H", ref sizes @ ..] => self.sizes = sizes.iter().map(|size| size.parse().ok()).collect::<Option<_>>()?,
            ["F", _, name, ref rates @ ..] => {
                let rates: Vec<&str> = rates.iter().copied().take_while(is_whole).collect();
                let figures =
                    self.sized_figures(name, &rates, |figure, rate| figure.printed(rate, "B/s", Speed::Bytes));
                self.draft.add(line, figures);
            }
            [_, _, ref rates @ ..] if rates.len() == 3 && rates.iter().all(is_whole) => {
                self.records.numbered.push((line, rates.iter().map(|rate| rate.to_string()).collect()));
            }
            [tag, index, bits, ref rest @ ..] if rest.last().is_some_and(is_whole) => {
                self.draft.add(line, public_key(tag, index.parse().ok()?, bits.parse().ok()?, rest)?);
            }
            _ => return None,
        }
        Some(())
    }

    pub(super) fn name_numbered_records(&mut self) {
        let Records { names, numbered } = std::mem::take(&mut self.records);
        for (index, (line, rates)) in numbered.iter().enumerate() {
            if names.len() == numbered.len() {
                let blanks = public_key_figures(&names[index].0, &names[index].1).into_iter();
                self.draft
                    .add(*line, blanks.zip(rates).map(|(blank, rate)| blank.printed(rate, "ops/s", Speed::Calls)));
            } else {
                let reason = "-mr names KEMs and signatures only on standard error, so save it with 2>&1";
                self.draft.add(*line, [Figure::new("unnamed", "keygen").absent(reason)]);
            }
        }
    }
}

fn public_key(tag: &str, index: u32, bits: u32, fields: &[&str]) -> Option<Vec<Figure>> {
    let curve = |family: &str| match bits {
        253 => format!("{}25519", if family == "ecdh" { "x" } else { "ed" }),
        448 => "x448".into(),
        456 => "ed448".into(),
        192 | 224 | 521 => format!("{family}-p{bits}"),
        256 if index <= LAST_P256_INDEX => format!("{family}-p256"),
        384 if index <= LAST_P384_INDEX => format!("{family}-p384"),
        _ => format!("{family}-{bits}-curve-{index}"),
    };
    let (name, operations, values): (String, &[&str], &[&str]) = match (tag, fields) {
        ("F2", [_, _] | [_, _, _, _]) => (format!("rsa-{bits}"), &["sign", "verify", "encrypt", "decrypt"], fields),
        ("F3", [_, _]) => (format!("dsa-{bits}"), &["sign", "verify"], fields),
        ("F4", [_, _]) => (curve("ecdsa"), &["sign", "verify"], fields),
        ("F6" | "F7", [name, _, _]) => ((*name).into(), &["sign", "verify"], &fields[1..]),
        // A rate and its inverse, in either order.
        ("F5" | "F7" | "F8", [first, second]) => {
            let name = if tag == "F5" { curve("ecdh") } else { format!("ffdh-{bits}") };
            (name, &["agree"], if number(first).abs() < number(second).abs() { &fields[1..] } else { &fields[..1] })
        }
        _ => return None,
    };
    // Old versions give seconds where new ones give rates. RSA always verifies faster than it signs.
    let in_seconds = match values {
        [sign, verify] if tag == "F2" => number(sign) > number(verify),
        [sign, verify] => number(sign) < 1.0 && number(verify) < 1.0,
        _ => false,
    };
    let figure = |(blank, value): (Figure, &&str)| {
        if in_seconds {
            blank.printed(value, "s", |seconds| Speed::Calls(1.0 / seconds))
        } else {
            blank.printed(value, "ops/s", Speed::Calls)
        }
    };
    Some(public_key_figures(&name, operations).into_iter().zip(values).map(figure).collect())
}
