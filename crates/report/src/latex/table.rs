//! Tables that fit the page and run over as many pages as they need.
//!
//! Every column is given its width, since `longtable` would otherwise need several passes to line them up.

use unicode_width::UnicodeWidthChar;

use super::escaped;
use crate::{Align, Cell, Table, Tone};

/// In points, as the preamble sets them.
const PORTRAIT: f64 = 510.0;
const LANDSCAPE: f64 = 738.0;
const COLUMN_GAP: f64 = 6.0;
/// A column that must wrap gets this many digits' width before the font shrinks.
const NARROWEST_PROSE: f64 = 24.0;

#[derive(Clone, Copy)]
struct Layout {
    font: &'static str,
    /// In points.
    digit: f64,
    line: f64,
}

/// The most legible first.
const LAYOUTS: [Layout; 6] = [
    Layout { font: "small", digit: 4.65, line: PORTRAIT },
    Layout { font: "footnotesize", digit: 4.25, line: PORTRAIT },
    Layout { font: "scriptsize", digit: 4.0, line: PORTRAIT },
    Layout { font: "footnotesize", digit: 4.25, line: LANDSCAPE },
    Layout { font: "scriptsize", digit: 4.0, line: LANDSCAPE },
    Layout { font: "tiny", digit: 3.4, line: LANDSCAPE },
];

impl Layout {
    fn of(widths: &[f64]) -> Self {
        LAYOUTS.into_iter().find(|layout| layout.fits(widths, NARROWEST_PROSE)).unwrap_or(LAYOUTS[5])
    }

    /// When no column is wider than `cap`.
    fn fits(self, widths: &[f64], cap: f64) -> bool {
        widths.iter().map(|width| width.min(cap) * self.digit + COLUMN_GAP).sum::<f64>() <= self.line
    }
}

/// In widths of a digit.
fn width_of(text: &str) -> f64 {
    let width = |character: char| match character {
        ' ' | '.' | ',' | ':' | 'i' | 'l' | 'j' | 'f' => 0.65,
        't' | 'r' | 's' | '-' | '(' | ')' => 0.8,
        '0'..='9' | 'a' | 'c' | 'e' | 'g' | 'o' | '/' => 1.0,
        'M' | 'W' => 2.0,
        'm' | 'w' => 1.7,
        'a'..='z' | 'µ' => 1.12,
        // These will be printed as code points.
        _ if character.width() != Some(1) => 9.0,
        _ => 1.6,
    };
    text.chars().map(width).sum()
}

/// A heading may wrap, so only its longest word counts.
fn natural_widths(table: &Table) -> Vec<f64> {
    let cell = |cell: &Cell| width_of(&cell.text) * if cell.tone == Tone::Bad { 1.17 } else { 1.0 };
    let width = |(column, (heading, _)): (usize, &(String, Align))| {
        table.rows.iter().map(|row| cell(&row[column])).chain(heading.split(' ').map(width_of)).fold(0.0, f64::max)
            + 0.5
    };
    table.columns.iter().enumerate().map(width).collect()
}

pub fn needs_landscape(table: &Table) -> bool {
    Layout::of(&natural_widths(table)).line > PORTRAIT
}

pub fn long_table(table: &Table) -> String {
    if table.columns.is_empty() {
        return String::new();
    }
    let widths = natural_widths(table);
    let layout = Layout::of(&widths);
    let cap = (4..150).rev().map(f64::from).find(|cap| layout.fits(&widths, *cap)).unwrap_or(4.0);
    let columns = table.columns.iter().zip(&widths).map(|((_, align), width)| {
        format!("{}{{{:.1}pt}}", if *align == Align::Left { 'L' } else { 'R' }, width.min(cap) * layout.digit)
    });
    // A word that is wider than its column may break anywhere.
    let breakable = |text: &str| {
        let word = |word: &str| match width_of(word) > cap {
            true => Vec::from_iter(word.chars().map(|each| escaped(&each.to_string()))).join("\\allowbreak{}"),
            false => escaped(word),
        };
        Vec::from_iter(text.split(' ').map(word)).join(" ")
    };
    let cell = |cell: &Cell| match cell.tone {
        Tone::Bad => format!("\\textbf{{{}}}", breakable(&cell.text)),
        _ => breakable(&cell.text),
    };
    let line = |cells: Vec<String>| format!("{} \\\\\n", cells.join(" & "));
    format!(
        "{{\\{}\n\\begin{{longtable}}{{@{{}}{}@{{}}}}\n\\toprule\n{}\\midrule\n\\endhead\n\\bottomrule\n\\endfoot\n{}\
         \\end{{longtable}}}}\n",
        layout.font,
        String::from_iter(columns),
        line(table.columns.iter().map(|(heading, _)| breakable(heading)).collect()),
        String::from_iter(table.rows.iter().map(|row| line(row.iter().map(cell).collect())))
    )
}
