//! Charts in characters, for terminals and Markdown.

use unicode_width::UnicodeWidthStr;

use super::{Bars, Chart, Plot, Style};
use crate::{printable, text::wrapped};

const WIDEST: usize = 88;
const PLOT_ROWS: usize = 13;
const SYMBOLS: &[u8] = b"o+x*#@%&ABCDEFGHJKLMNPQRSTUVWYZ";
const DOUBTED: char = '?';

impl Chart {
    pub(crate) fn to_text(&self, width: usize) -> String {
        let width = width.min(WIDEST);
        match self {
            Self::Bars(bars) => wrapped(&format!("{}; {}", bars.title, bars.caption()), "", width) + &bars.text(width),
            Self::Plot(plot) => {
                let key = self.doubts().map(|doubts| format!("{DOUBTED} {doubts}"));
                wrapped(&plot.title, "", width) + &plot.text(width) + &plot.legend(key, width)
            }
        }
    }
}

fn symbol(series: usize) -> char {
    SYMBOLS[series % SYMBOLS.len()].into()
}

fn right_aligned(text: &str, width: usize) -> String {
    " ".repeat(width.saturating_sub(text.width())) + text
}

impl Bars {
    fn text(&self, width: usize) -> String {
        let (rows, scale) = (self.rows(), self.scale());
        let names = rows.iter().map(|row| printable(row.name).width()).max().unwrap_or(0);
        let length = width.saturating_sub(names + 26).max(10) as f64;
        let mut text = String::new();
        for row in rows {
            text.extend(row.heading.map(|heading| format!("  {}\n", printable(heading))));
            let (mut bar, mut width) = (String::new(), String::new());
            if let Ok(datum) = &row.bar.datum {
                let [base, end] =
                    [0.0, datum.estimate.value].map(|value| (length * scale.share(value)).round() as usize);
                let block = if datum.doubt.is_some() { "░" } else { "█" };
                bar = " ".repeat(base.min(end))
                    + &if base == end { "▏".into() } else { block.repeat(base.abs_diff(end)) };
                width.extend(crate::figures::width(datum.estimate).map(|width| format!(" {width}")));
            }
            let (name, value) = (printable(row.name), printable(&self.value_label(row.bar)));
            text += &format!("    {} {bar} {value}{width}\n", right_aligned(&name, names));
        }
        text
    }
}

impl Plot {
    fn text(&self, width: usize) -> String {
        let (across, up) = self.scales();
        let margin = up.ticks.iter().map(|(_, label)| label.width()).max().unwrap_or(0) + 2;
        let columns = width.saturating_sub(margin + 8).clamp(20, 64);
        let nearest = |share: f64, places: usize| (share * (places - 1) as f64).round() as usize;
        let mut grid = vec![vec![' '; columns]; PLOT_ROWS];
        let shares = |(x, y): &(f64, super::Datum)| (across.share(*x), up.share(y.estimate.value));
        for curve in self.curves.iter().filter(|curve| !matches!(curve.style, Style::Points | Style::Dots)) {
            for (from, to) in curve.points.iter().map(shares).zip(curve.points.iter().skip(1).map(shares)) {
                for step in (0..=columns).map(|step| step as f64 / columns as f64) {
                    let (x, y) = (from.0 + step * (to.0 - from.0), from.1 + step * (to.1 - from.1));
                    grid[nearest(y, PLOT_ROWS)][nearest(x, columns)] = '·';
                }
            }
        }
        for curve in &self.curves {
            // A bare line is named at its end, unless its series has points as well.
            let is_named = self.curves.iter().any(|each| each.series == curve.series && each.style.has_points());
            let marked = if curve.style.has_points() { curve.points.len() } else { usize::from(!is_named) };
            for point in curve.points.iter().rev().take(marked) {
                let cell = &mut grid[nearest(shares(point).1, PLOT_ROWS)][nearest(shares(point).0, columns)];
                *cell = if point.1.doubt.is_some() || *cell == DOUBTED { DOUBTED } else { symbol(curve.series) };
            }
        }
        let mut text = format!("  {}\n", printable(&self.y.caption()));
        for (row, cells) in grid.iter().enumerate().rev() {
            let tick = up.ticks.iter().find(|(tick, _)| nearest(up.share(*tick), PLOT_ROWS) == row);
            let (label, edge) = tick.map_or(("", '│'), |(_, label)| (label, '┤'));
            text += &format!("{} {edge}{}\n", right_aligned(label, margin), String::from_iter(cells).trim_end());
        }
        let mut labels = String::new();
        for (tick, label) in &across.ticks {
            let start = (margin + 2 + nearest(across.share(*tick), columns)).saturating_sub(label.width() / 2);
            if start > labels.width() {
                labels += &right_aligned(label, start + label.width() - labels.width());
            }
        }
        let indent = " ".repeat(margin + 1);
        text + &format!("{indent}└{}\n{labels}\n{indent} {}\n", "─".repeat(columns), printable(&self.x.caption()))
    }

    fn legend(&self, key: Option<String>, width: usize) -> String {
        let entries =
            self.series.iter().enumerate().map(|(series, name)| format!("{} {}", symbol(series), printable(name)));
        let mut lines: Vec<String> = Vec::new();
        for entry in entries.chain(key) {
            match lines.last_mut() {
                Some(line) if line.width() + 3 + entry.width() <= width => *line += &format!("   {entry}"),
                _ => lines.push(format!("  {entry}")),
            }
        }
        lines.join("\n") + "\n"
    }
}
