//! The tables that `openssl speed` prints for people.

use super::run::Run;
use crate::tools::{
    figure::{Figure, Speed},
    lines::{Line, number, pattern},
    names,
    skipped::SECOND_ROW,
};

const DEFAULT_SIZES: [u64; 6] = [16, 64, 256, 1024, 8192, 16384];
const AEAD_SIZES: [u64; 6] = [2, 31, 136, 1024, 8192, 16384];
const MULTI_BLOCK_SIZES: [u64; 5] = [8192, 16384, 32768, 65536, 131072];
/// Above this many bytes a second, a rate is printed in thousands, with a `k`.
const MOST_WITHOUT_K: f64 = 10000.0;

impl Run {
    pub(super) fn read_table_line(&mut self, line: &Line, text: &str) -> Option<()> {
        let words: Vec<&str> = text.split(' ').collect();
        if words[0] == "type" && words.get(2) == Some(&"bytes") {
            self.sizes = heading_sizes(&words[1..]);
            return Some(());
        }
        if text.ends_with("/s") && matches!(words[0], "sign" | "op" | "keygen") {
            let verbs = words.iter().filter_map(|word| word.strip_suffix("/s"));
            self.operations =
                verbs.map(|verb| if verb == "op" { "agree".into() } else { names::operation(verb) }).collect();
            return Some(());
        }
        self.shows_multi |= self.follows_build
            && self.sizes.is_empty()
            && self.partial.is_empty()
            && self.options.is_empty()
            && self.bytes_row(&words).is_some();
        let figures = self.bytes_row(&words).or_else(|| self.calls_row(&words))?;
        if pattern!(r"\d[ks] .*[a-jl-rt-zA-Z|].* \d+[.,](?:\d\dk|\d{3,}s)\b")
            .is_match(&text.replace("N/A", "").replace("infk", "").replace("nank", ""))
        {
            line.skip(SECOND_ROW);
        }
        self.draft.add(line.number, figures);
        Some(())
    }

    fn bytes_row(&self, words: &[&str]) -> Option<Vec<Figure>> {
        let is_rate = |word: &str| {
            word.ends_with(|c: char| c.is_ascii_digit() || "kfnA".contains(c))
                && pattern!(r"^-?(?:\d+[.,]\d\d|inf|nan)k?$|^N/A$").is_match(word)
        };
        let is_sure = words.iter().any(|word| word.ends_with('k'));
        if !is_sure && self.sizes.is_empty() {
            return None;
        }
        let (name, cells) =
            words.split_at(words.iter().position(|word| is_rate(word)).filter(|at| (1..=3).contains(at))?);
        // What follows the rates is a cell that was cut short, or an error message.
        let rates: Vec<&str> = cells.iter().copied().take_while(|word| is_rate(word)).collect();
        let from_openssl = !self.sizes.is_empty() || !self.options.is_empty() || self.draft.version.is_some();
        if !(from_openssl || rates.len() >= 5) || !(is_sure || rates.len() == self.sizes.len()) {
            return None;
        }
        // No rate falls to a hundredth from one size to the next, so such a last cell was cut before its k.
        let is_last_cut = match rates[..] {
            [.., before, last] => {
                before.strip_suffix('k').is_some_and(|before| (0.0..number(before) * 10.0).contains(&number(last)))
            }
            _ => false,
        };
        let figure = |figure: Figure, rate: &str| match rate.strip_suffix('k') {
            Some(thousands) => figure.printed(thousands, "kB/s", |rate| Speed::Bytes(rate * 1e3)),
            None if number(rate) > MOST_WITHOUT_K || (is_last_cut && rates.last() == Some(&rate)) => {
                figure.absent("the figure has lost its k")
            }
            None => figure.printed(rate, "B/s", Speed::Bytes),
        };
        Some(self.sized_figures(&name.join(" "), &rates, figure))
    }

    /// A figure for each size, whose value `with_rate` fills in.
    pub(super) fn sized_figures(
        &self,
        name: &str,
        rates: &[&str],
        with_rate: impl Fn(Figure, &str) -> Figure,
    ) -> Vec<Figure> {
        let mut blank = self.meaning(name);
        let timed = rates.iter().rposition(|rate| number(rate) != 0.0).map_or(0, |last| last + 1);
        let asked = self.option("-bytes").and_then(|bytes| bytes.parse().ok());
        let sizes = match (&self.sizes[..], asked) {
            ([_, ..], _) => self.sizes.clone(),
            (_, Some(bytes)) => vec![bytes],
            _ if self.has_option("-mb") => MULTI_BLOCK_SIZES.to_vec(),
            _ if self.sizes_in_progress.len() == rates.len()
                || (timed > 0 && self.sizes_in_progress.len() == timed) =>
            {
                self.sizes_in_progress.clone()
            }
            _ if matches!(rates.len(), 5 | 6) => {
                let sizes = &if self.has_option("-aead") { AEAD_SIZES } else { DEFAULT_SIZES }[..rates.len()];
                blank =
                    blank.assuming(format!("The sizes are not in the file; the default {sizes:?} bytes are assumed."));
                if self.processes().is_none() && self.in_flight().is_none() {
                    blank =
                        blank.assuming("-multi prints no sizes, but nothing else shows it; one process is assumed.");
                }
                sizes.to_vec()
            }
            _ => Vec::new(),
        };
        // Under -multi the table has six columns, however few sizes were timed.
        if rates.iter().skip(sizes.len()).any(|rate| sizes.is_empty() || number(rate) != 0.0) {
            return vec![blank.absent("its sizes are not in the file")];
        }
        let figure = |(index, bytes): (usize, &u64)| {
            let figure = blank.clone().sized(Some(*bytes));
            match rates.get(index) {
                None => figure.absent("the row is cut short"),
                Some(rate) if *rate == "N/A" || number(rate) == 0.0 => figure.absent("the tool did not measure it"),
                Some(rate) => with_rate(figure, rate),
            }
        };
        sizes.iter().enumerate().map(figure).collect()
    }

    /// A name, the seconds that each operation takes, then their rates, which have more digits.
    fn calls_row(&self, words: &[&str]) -> Option<Vec<Figure>> {
        if self.operations.is_empty() && !words.contains(&"bits") {
            return None;
        }
        let is_time = |word: &&str| word.ends_with('s') && pattern!(r"^NUMBERs$").is_match(word);
        let (name, cells) = words.split_at(words.iter().position(is_time).filter(|at| *at > 0)?);
        let (times, rates) = cells.split_at(cells.iter().take_while(|word| is_time(word)).count());
        let name = name.join(" ");
        let operations: Vec<&str> = match times.len() {
            1 if name.contains("dh") => vec!["agree"],
            2 if name.contains("bits") => vec!["sign", "verify"],
            4 if name.starts_with("rsa") => vec!["sign", "verify", "encrypt", "decrypt"],
            count if count == self.operations.len() => self.operations.iter().map(String::as_str).collect(),
            _ => return None,
        };
        let is_whole = |rate: &&&str| pattern!(r"^-?(?:\d+[.,]\d|inf|nan)$").is_match(rate);
        let figure = |(index, blank): (usize, Figure)| match rates.get(index).filter(is_whole) {
            None => blank.absent("the row is cut short"),
            Some(rate) if (0.0..100.0).contains(&number(rate)) && number(times[index].trim_end_matches('s')) > 0.0 => {
                blank.printed(times[index].trim_end_matches('s'), "s", |seconds| Speed::Calls(1.0 / seconds))
            }
            Some(rate) => blank.printed(rate, "ops/s", Speed::Calls),
        };
        Some(public_key_figures(&name, &operations).into_iter().enumerate().map(figure).collect())
    }
}

/// The sizes up to the first that lacks its `bytes` or is out of order, as one that was cut would be.
fn heading_sizes(words: &[&str]) -> Vec<u64> {
    let mut last = 0;
    let size = |pair: &[&str]| {
        last = pair[0].parse().ok().filter(|size| *size > last && pair.get(1) == Some(&"bytes"))?;
        Some(last)
    };
    words.chunks(2).map_while(size).collect()
}

/// A figure without a value for each of a row's operations.
pub(super) fn public_key_figures(name: &str, operations: &[&str]) -> Vec<Figure> {
    let algorithm = match pattern!(r"^(\d+) bits? (\w+)(?: \((.+)\))?$").captures(name) {
        Some(found) => {
            let family = if &found[2] == "EC" { "ecdsa" } else { &found[2] };
            names::algorithm(&format!("{family}-{}", found.get(3).map_or(&found[1], |curve| curve.as_str())))
        }
        None => names::algorithm(name),
    };
    // RSA and the curves also appear in the tables of any KEM and any signature, which time other calls.
    let is_generic = operations.len() == 3 && pattern!(r"^(?:rsa|dsa|x\d|ed\d)").is_match(&algorithm);
    let variant = is_generic.then_some(if operations.contains(&"sign") { "signature" } else { "kem" });
    let blank = |operation: &&str| Figure { variant: variant.map(Into::into), ..Figure::new(&algorithm, *operation) };
    operations.iter().map(blank).collect()
}
