//! Lists that stay short enough to be read.

use crate::figures::count;

/// Keeps a list of sentences short enough to be read. `rest` says where the others are.
pub(crate) fn at_most(most: usize, mut lines: Vec<String>, rest: &str) -> Vec<String> {
    if lines.len() > most + 1 {
        let more = lines.split_off(most).len();
        lines.push(format!("{} more {rest}.", count(more as u64)));
    }
    lines
}

/// Such as `a, b and c`, or `a, b, c, d, e, f and 9 more`.
pub(crate) fn in_words(names: impl IntoIterator<Item = impl Into<String>>) -> String {
    first_few(6, names)
}

/// As [`in_words`], with at most `most` names and a count. One more name is no longer than its count, so it is kept.
pub(crate) fn first_few(most: usize, names: impl IntoIterator<Item = impl Into<String>>) -> String {
    let mut names: Vec<String> = names.into_iter().map(Into::into).collect();
    if names.len() > most + 1 {
        let more = names.split_off(most).len();
        names.push(format!("{} more", count(more as u64)));
    }
    match names.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => names.concat(),
    }
}

/// As [`first_few`], for names that have commas of their own.
pub(crate) fn some_of<T: AsRef<str>>(names: &[T]) -> String {
    const MOST_NAMED: usize = 4;
    let named = names.iter().take(MOST_NAMED).map(AsRef::as_ref).collect::<Vec<_>>().join("; ");
    if names.len() > MOST_NAMED { format!("{named}; and {} more", names.len() - MOST_NAMED) } else { named }
}

/// The lines whose condition holds.
pub(crate) fn applicable<T: Into<String>>(lines: impl IntoIterator<Item = (bool, T)>) -> Vec<String> {
    lines.into_iter().filter(|(applies, _)| *applies).map(|(_, line)| line.into()).collect()
}
