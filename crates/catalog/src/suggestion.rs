//! The names that a mistyped one may have meant.

/// The clause that offers `nearest`, or nothing.
pub fn did_you_mean(nearest: &[String]) -> String {
    if nearest.is_empty() { String::new() } else { format!(" (did you mean {}?)", nearest.join(", ")) }
}

/// Up to five of `candidates` that resemble `name`, best first.
pub fn nearest(name: &str, candidates: impl IntoIterator<Item = String>) -> Vec<String> {
    let wanted = squeezed(name);
    let mut scored: Vec<(f64, String)> = candidates
        .into_iter()
        .map(|candidate| {
            let plain = squeezed(&candidate);
            let contains = if wanted.len() > 1 && plain.contains(&wanted) { 0.5 } else { 0.0 };
            // One slip counts for less in a longer name, which must not put that name first.
            let same_length = if plain.len() == wanted.len() { 0.02 } else { 0.0 };
            (strsim::normalized_damerau_levenshtein(&wanted, &plain) + contains + same_length, candidate)
        })
        .filter(|(score, _)| *score >= 0.5)
        .collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    let best = scored.first().map_or(0.0, |(score, _)| *score);
    scored.into_iter().take_while(|(score, _)| *score >= best - 0.15).take(5).map(|(_, name)| name).collect()
}

/// Lower-case letters and digits only, so that `SHA-256`, `sha_256` and `sha256` are one spelling.
pub(crate) fn squeezed(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).take(64).collect()
}
