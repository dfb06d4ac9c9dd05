//! The two sides of a diff, or of two outputs that were pasted side by side.

use std::collections::HashSet;

use super::{
    figure::Draft,
    lines::{Line, Piece, pattern},
};

/// The text of each side, with the lines that they share. Text that is no diff has one side.
pub(super) fn sides(text: &str) -> Vec<Vec<Piece<'_>>> {
    let lines: Vec<&str> = text.lines().collect();
    let both = |names: [&'static str; 2], split: fn(&str) -> Option<[&str; 2]>| {
        let side = |place: usize| {
            let pieces = lines.iter().map(|line| match split(line) {
                Some(halves) => Piece { text: halves[place], side: Some(names[place]) },
                None => Piece { text: line, side: None },
            });
            pieces.collect()
        };
        vec![side(0), side(1)]
    };
    if lines.iter().filter_map(|line| same_row_twice(line)).any(|halves| halves.into_iter().all(has_figure)) {
        both(["left", "right"], columns)
    } else if changes_a_row(&lines, unified) {
        both(["old", "new"], unified)
    } else if changes_a_row(&lines, normal) {
        both(["old", "new"], normal)
    } else {
        vec![lines.into_iter().map(|text| Piece { text, side: None }).collect()]
    }
}

/// Gives each figure its side's series. One on a line that the sides share counts once, with the first.
pub(super) fn by_side(mut drafts: Vec<Draft>, lines: &[Line], is_first: bool) -> Vec<Draft> {
    for draft in &mut drafts {
        draft.figures.retain_mut(|figure| {
            let side = lines[lines.partition_point(|line| line.number < figure.line)].side;
            figure.series.extend(side.map(String::from));
            is_first || side.is_some()
        });
    }
    drafts.retain(|draft| !draft.figures.is_empty());
    drafts
}

fn unquoted(line: &str) -> &str {
    line.trim_start_matches(['>', ' ', '\t', '\u{feff}'])
}

/// A number after the first word.
fn has_figure(text: &str) -> bool {
    text.split_whitespace().skip(1).any(|word| word.trim_start_matches('[').starts_with(|c: char| c.is_ascii_digit()))
}

/// A line that begins again in its middle, after a `|` or with words of the same kinds.
fn same_row_twice(line: &str) -> Option<[&str; 2]> {
    let line = unquoted(line);
    let first = line
        .split_whitespace()
        .next()
        .filter(|word| word.starts_with(|c: char| c.is_alphanumeric() || "#$".contains(c)))?;
    let kinds =
        |text| str::split_whitespace(text).take(4).map(|word| (!word.starts_with(char::is_numeric)).then_some(word));
    line.match_indices(first).skip(1).take(4).find_map(|(start, _)| {
        let (left, right) = line.split_at(start);
        let is_word = left.ends_with(char::is_whitespace) && right.split_whitespace().next() == Some(first);
        let before_bar = left.trim_end().strip_suffix('|');
        let is_alike = kinds(left).eq(kinds(right)) && (kinds(left).count() > 2 || left.trim() == right.trim());
        (is_word && (before_bar.is_some() || is_alike)).then_some([before_bar.unwrap_or(left), right])
    })
}

/// As `diff -y` prints them.
fn columns(line: &str) -> Option<[&str; 2]> {
    let only_right = || pattern!(r"^\s{7,}>\s").find(line).map(|gutter| ["", &line[gutter.end()..]]);
    let only_left = || line.trim_end().strip_suffix('<').map(|left| [left, ""]);
    only_right().or_else(|| same_row_twice(line)).or_else(only_left).or_else(|| line.split_once("|\t").map(Into::into))
}

fn unified(line: &str) -> Option<[&str; 2]> {
    // The records of `openssl speed -mr` begin with a plus of their own.
    let line = Some(unquoted(line)).filter(|line| !pattern!(r"^\+(?:[FHR]\d*|DTP?):").is_match(line))?;
    line.strip_prefix('-').map(|old| [old, ""]).or_else(|| line.strip_prefix('+').map(|new| ["", new]))
}

fn normal(line: &str) -> Option<[&str; 2]> {
    line.strip_prefix("< ").map(|old| [old, ""]).or_else(|| line.strip_prefix("> ").map(|new| ["", new]))
}

/// Whether a row of figures with one name is on both sides.
fn changes_a_row(lines: &[&str], split: fn(&str) -> Option<[&str; 2]>) -> bool {
    let names = |place: usize| {
        let rows = lines.iter().filter_map(move |line| Some(split(line)?[place]));
        rows.filter(|row| has_figure(row) || row.starts_with("+F"))
            .filter_map(|row| row.split([' ', '\t', ':']).find(|word| !word.is_empty()))
    };
    let old: HashSet<&str> = names(0).collect();
    names(1).any(|name| old.contains(name))
}
