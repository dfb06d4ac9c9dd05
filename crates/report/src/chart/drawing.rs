//! A chart once it is laid out: shapes in CSS pixels, from the top left.

use unicode_width::UnicodeWidthStr;

use super::palette::{COLOURS, Pen};
use crate::{Tone, printable};

/// Narrow enough to stay legible on a phone. Wider pages set charts side by side.
pub const WIDTH: f64 = 420.0;
pub const FONT_SIZE: f64 = 12.0;
pub const LINE_HEIGHT: f64 = 17.0;
/// A generous mean, since the reader's font is not known.
const CHARACTER_WIDTH: f64 = 6.7;

pub type Point = (f64, f64);

#[derive(Clone, Default)]
pub struct Drawing {
    pub height: f64,
    pub marks: Vec<Mark>,
}

/// Shapes that are pointed at, and switched off, together.
#[derive(Clone)]
pub struct Mark {
    pub series: Option<usize>,
    pub tip: Option<String>,
    pub shapes: Vec<(Ink, Shape)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ink {
    Text,
    Muted,
    Grid,
    Doubtful,
    Alarm,
    Pen(Pen),
}

#[derive(Clone)]
pub enum Shape {
    Line {
        points: Vec<Point>,
        is_dashed: bool,
        width: f64,
    },
    Polygon {
        corners: Vec<Point>,
        is_hollow: bool,
    },
    Circle {
        centre: Point,
        radius: f64,
        is_hollow: bool,
    },
    /// `at` is on the middle of the line of text.
    Text {
        at: Point,
        text: String,
        anchor: Anchor,
        is_bold: bool,
    },
}

#[derive(Clone, Copy)]
pub enum Anchor {
    Start,
    Middle,
    End,
}

impl Drawing {
    /// Adds a shape that belongs to no series.
    pub fn add(&mut self, ink: Ink, shape: Shape) {
        self.marks.push(Mark { series: None, tip: None, shapes: vec![(ink, shape)] });
    }

    /// Adds lines of text at the bottom.
    pub fn write(&mut self, text: &str, ink: Ink, is_bold: bool, width: f64) {
        for line in lines(text, width) {
            let at = (0.0, self.height + LINE_HEIGHT / 2.0);
            self.add(ink, Shape::Text { at, text: line, anchor: Anchor::Start, is_bold });
            self.height += LINE_HEIGHT;
        }
    }
}

impl Ink {
    /// Its name in style sheets and in LaTeX, and its colour on white.
    pub fn name_and_colour(self) -> (String, &'static str) {
        match self {
            Self::Text => ("ink".into(), "1C2128"),
            Self::Muted | Self::Pen(Pen::Toned(Tone::Plain)) => ("muted".into(), "59636E"),
            Self::Grid => ("grid".into(), "DDE1E6"),
            Self::Pen(Pen::Toned(Tone::Good)) => ("sound".into(), "00704F"),
            Self::Doubtful | Self::Pen(Pen::Toned(Tone::Doubtful)) => ("doubt".into(), "8A6A00"),
            Self::Alarm | Self::Pen(Pen::Toned(Tone::Bad)) => ("alarm".into(), "B42318"),
            Self::Pen(Pen::Numbered(number)) => {
                let colour = number % COLOURS.len();
                (format!("pen{colour}"), COLOURS[colour])
            }
        }
    }
}

impl Shape {
    pub fn rule(from: Point, to: Point) -> Self {
        Self::Line { points: vec![from, to], is_dashed: false, width: 1.0 }
    }

    pub fn text(at: Point, text: &str, anchor: Anchor) -> Self {
        Self::Text { at, text: text.into(), anchor, is_bold: false }
    }

    /// A line with a cap at each end.
    pub fn error_bar(from: Point, to: Point) -> Self {
        let (across, down) = if from.1 == to.1 && from.0 != to.0 { (0.0, 3.0) } else { (3.0, 0.0) };
        let cap = |(x, y): Point| [(x - across, y - down), (x + across, y + down)];
        Self::Line { points: [&cap(from)[..], &[from, to], &cap(to)].concat(), is_dashed: false, width: 1.0 }
    }

    pub fn marker(pen: Pen, centre: Point, radius: f64, is_hollow: bool) -> Self {
        let outline: &[Point] = match pen.marker() % 4 {
            0 => return Self::Circle { centre, radius, is_hollow },
            1 => &[(-0.9, -0.9), (0.9, -0.9), (0.9, 0.9), (-0.9, 0.9)],
            2 => &[(0.0, -1.2), (1.1, 0.8), (-1.1, 0.8)],
            _ => &[(0.0, -1.2), (1.2, 0.0), (0.0, 1.2), (-1.2, 0.0)],
        };
        let corners = outline.iter().map(|(x, y)| (centre.0 + x * radius, centre.1 + y * radius)).collect();
        Self::Polygon { corners, is_hollow }
    }
}

pub fn text_width(text: &str) -> f64 {
    printable(text).width() as f64 * CHARACTER_WIDTH
}

/// All of a text, in lines that fit. A word that is too long breaks after a hyphen or the like, or else anywhere.
pub fn lines(text: &str, width: f64) -> Vec<String> {
    let (text, fits) = (printable(text), |text: &str| text_width(text.trim_end()) <= width);
    let split = |piece, at: fn(char) -> bool| {
        let is_too_long = !fits(piece);
        str::split_inclusive(piece, move |each| is_too_long && at(each))
    };
    let words = text.split_inclusive(' ');
    let pieces =
        words.flat_map(|word| split(word, |each| "-/:_".contains(each))).flat_map(|part| split(part, |_| true));
    let mut lines: Vec<String> = Vec::new();
    for piece in pieces {
        match lines.last_mut() {
            Some(line) if fits(&format!("{line}{piece}")) => *line += piece,
            _ => lines.push(piece.into()),
        }
    }
    lines.iter().map(|line| line.trim_end().into()).collect()
}

/// For an axis's caption, which has one line. A name must keep what tells it from others, so it gets [`lines`].
pub fn shortened(text: &str, width: f64) -> String {
    if text_width(text) <= width {
        return text.into();
    }
    let characters: Vec<char> = text.chars().collect();
    let cut = |kept: usize| {
        String::from_iter(
            [&characters[..kept / 2], &['…'], &characters[characters.len() - kept.div_ceil(2)..]].concat(),
        )
    };
    let most = characters.len().min((width / CHARACTER_WIDTH) as usize);
    (0..most).rev().map(cut).find(|text| text_width(text) <= width).unwrap_or_default()
}
