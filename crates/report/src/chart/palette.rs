//! Which colour and marker each series gets.

use std::collections::{HashMap, HashSet};

use super::Chart;
use crate::Tone;

/// Okabe and Ito's colours, which stay apart under the common kinds of colour blindness. Their yellow, too faint on
/// white, is darkened, and their black is lightened. `page.css` brightens some for dark mode.
pub const COLOURS: [&str; 8] = ["0072B2", "E69F00", "009E73", "CC79A7", "56B4E9", "D55E00", "555555", "A89B00"];

/// How a series is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Pen {
    /// A colour and a marker that mean nothing. Pens that share a colour differ in their markers.
    Numbered(usize),
    /// The colour of a verdict.
    Toned(Tone),
}

impl Pen {
    pub(super) fn marker(self) -> usize {
        match self {
            Self::Numbered(number) => number + number / COLOURS.len(),
            Self::Toned(_) => 0,
        }
    }
}

/// Keeps a series' pen the same throughout a document, except where two in one chart would be alike.
#[derive(Default)]
pub struct Palette(HashMap<String, Pen>);

impl Palette {
    /// One for each series.
    pub fn pens(&mut self, chart: &Chart) -> Vec<Pen> {
        match chart {
            Chart::Bars(bars) if bars.has_verdicts() => bars.tones.iter().copied().map(Pen::Toned).collect(),
            _ => self.numbered(chart.series()),
        }
    }

    fn numbered(&mut self, series: &[String]) -> Vec<Pen> {
        let mut taken = HashSet::new();
        let pens = Vec::from_iter(series.iter().map(|name| self.0.get(name).copied().filter(|pen| taken.insert(*pen))));
        let mut free = (0..series.len()).map(Pen::Numbered).filter(|pen| !taken.contains(pen));
        let chosen = series.iter().zip(&pens).map(|(name, kept)| {
            let pen = kept.or_else(|| free.next()).expect("there are as many pens as series");
            self.0.entry(name.clone()).or_insert(pen);
            pen
        });
        chosen.collect()
    }
}
