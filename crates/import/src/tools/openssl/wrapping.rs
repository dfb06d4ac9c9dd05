//! Rejoins the lines that a terminal or a mailer wrapped, between words or inside one.

use crate::tools::lines::{Line, pattern};

/// Each line as it was printed, with the pieces that it came in.
pub(super) fn unwrapped(lines: &[Line]) -> Vec<(String, &[Line])> {
    let mut whole: Vec<(String, &[Line])> = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        if let Some((text, pieces)) = whole.last_mut()
            && let Some(seam) = seam(text, &line.text)
        {
            text.extend([seam, &line.text]);
            *pieces = &lines[index - pieces.len()..=index];
        } else {
            whole.push((line.text.clone(), &lines[index..=index]));
        }
    }
    whole
}

/// What stood between `text` and `next`, if they were one line.
fn seam(text: &str, next: &str) -> Option<&'static str> {
    let (end, start) = (text.rsplit(' ').next()?, next.split(' ').next()?);
    let is_number = |word: &str| word.bytes().all(|byte| byte.is_ascii_digit());
    let word = [end, start].concat();
    if text.starts_with("type ") || text == "type" {
        let continues = next.split(' ').all(|word| is_number(word) || "bytes".contains(word));
        continues.then_some(if is_number(&word) || word == "bytes" { "" } else { " " })
    } else if end.starts_with('+') && start.chars().all(|c| c.is_ascii_digit() || ".,:-".contains(c)) {
        // A record of `-mr` has no spaces.
        Some("")
    } else if !start.contains(|c: char| c.is_uppercase() || c == '+') && is_whole_cell(&word) {
        Some("")
    } else {
        next.split(' ').all(is_cell).then_some(" ")
    }
}

/// A rate, a time or a rate's heading. Two whole cells never make one when they are run together.
fn is_whole_cell(word: &str) -> bool {
    pattern!(r"^-?(?:\d+[.,](?:\d\d?|\d\dk|\d{3,}s)|infk?|nank?)$").is_match(word)
        || pattern!(r"^(?:sign|verify|op|keygen|encaps|decaps|encr\.|decr\.)s?/s$").is_match(word)
}

/// A cell, or the start of one.
fn is_cell(word: &str) -> bool {
    let digits = word.trim_end_matches(['k', 's']).trim_start_matches('-');
    matches!(word, "infk" | "nank" | "-nank")
        || word.ends_with("/s")
        || (!digits.is_empty() && digits.chars().all(|c| c.is_ascii_digit() || c == '.' || c == ','))
}
