//! A benchmark's name as words, and the size of message that it gives.

use std::ops::Range;

use ciphergauge_catalog::size_unit;

use crate::tools::{figure::Work, lines::pattern};

/// The mean of some rates is not the rate of their mean time, so throughput and time may disagree by this share.
const SLACK: f64 = 0.04;
/// A longer name is kept as it is.
pub(super) const LONGEST_NAME: usize = 300;

#[derive(Clone)]
pub(super) struct Word {
    /// In lower case.
    pub text: String,
    pub span: Range<usize>,
    /// The span of the part of the name that holds it, between slashes, dots or `::`.
    pub segment: Range<usize>,
}

/// Parts `AESGCMSeal1K` into `aesgcm`, `seal`, `1` and `k`.
pub(super) fn words(name: &str) -> Vec<Word> {
    let mut words = Vec::new();
    for segment in pattern!(r"(?:\d\.\d|[^/.:]|\b:\b)+").find_iter(name) {
        let mut add = |span: Range<usize>| {
            let span = segment.start() + span.start..segment.start() + span.end;
            words.push(Word { text: name[span.clone()].to_lowercase(), span, segment: segment.range() });
        };
        for found in
            pattern!(r"([A-Z]+)([A-Z][a-z]+)|[A-Z]?[a-z]+|[A-Z]+|\d+|[^\x00-\x7f]+").captures_iter(segment.as_str())
        {
            let is_two = found.get(1).is_some();
            found.iter().skip(usize::from(is_two)).flatten().for_each(|word| add(word.range()));
        }
    }
    words
}

pub(super) struct Size {
    pub bytes: u64,
    /// With its unit, or its parameter's name.
    pub span: Range<usize>,
    /// Whether `KB` or `MB` was taken for a power of 1024, with no throughput to confirm it.
    pub is_guessed: bool,
}

/// The number in the name that agrees with the tool's throughput. Without one, the only number marked as a size.
pub(super) fn size(name: &str, work: Option<Work>) -> Option<Size> {
    let candidate = pattern!(
        r"((?i:(?:data|message|msg|input|buffer|buf|payload|plaintext|chunk)_?)?(?i:size|len|length|bytes)[=:_-]?)?(\d+)(?:[ _-]?((?i:bytes?|[kmg]i?b|b)|[KMG]i?|k))?"
    );
    let mut sizes: Vec<(Size, bool)> = Vec::new();
    (name.len() <= LONGEST_NAME).then_some(())?;
    for found in candidate.captures_iter(name) {
        let (whole, digits) = (found.get(0)?, found.get(2)?);
        let (before, after) = (&name[..whole.start()], &name[whole.end()..]);
        // As in `256Block` and `2048bits`, the letter may begin another word.
        let unit =
            found.get(3).map(|unit| unit.as_str()).filter(|_| !after.starts_with(|c: char| c.is_ascii_lowercase()));
        let is_of_something_else = pattern!(r"(?i)(?:key|tag|salt|iv|nonce|aad|ad|digest|output|out|batch|block)[_-]?$|[=:]$|\d\.$|(?:sha|md|blake|sm|aes|poly|chacha|rsa)$").is_match(before);
        let is_marked = unit.is_some() || found.get(1).is_some();
        let is_apart =
            !before.ends_with(|c: char| c.is_alphabetic()) && !after.starts_with(|c: char| c.is_alphanumeric());
        let is_fraction = pattern!(r"^\.\d").is_match(after);
        let Ok(count) = digits.as_str().parse::<u64>() else { continue };
        if is_of_something_else || is_fraction || !(is_marked || is_apart) {
            continue;
        }
        let span = whole.start()..if unit.is_some() { whole.end() } else { digits.end() };
        let unit = unit.unwrap_or_default().to_lowercase();
        let prefix = unit.get(..1).filter(|letter| "kmg".contains(letter));
        let factors = match prefix {
            Some(prefix) if !unit.contains('i') => vec![size_unit(prefix)?, size_unit(&format!("{prefix}b"))?],
            _ => vec![size_unit(prefix.unwrap_or_default())?],
        };
        for (place, factor) in factors.into_iter().enumerate() {
            let is_guessed = work.is_none() && unit.len() == 2 && !unit.contains('i');
            let size = count.checked_mul(factor).map(|bytes| Size { bytes, span: span.clone(), is_guessed });
            sizes.extend(size.map(|size| (size, is_marked && place == 0)));
        }
    }
    match work {
        Some(Work::Bytes([low, high])) => {
            let miss = |size: &Size| (low - size.bytes as f64).max(size.bytes as f64 - high).max(0.0) / high;
            // Of two that agree, the marked one wins, and then the later: `Seal-128-128` has its key first.
            let agreeing = sizes.into_iter().rev().filter(|(size, _)| miss(size) <= SLACK);
            agreeing.min_by(|a, b| miss(&a.0).total_cmp(&miss(&b.0)).then(b.1.cmp(&a.1))).map(|(size, _)| size)
        }
        Some(Work::Batch) => None,
        None => {
            sizes.retain(|(_, is_marked)| *is_marked);
            sizes.pop().filter(|_| sizes.is_empty()).map(|(size, _)| size)
        }
    }
}
