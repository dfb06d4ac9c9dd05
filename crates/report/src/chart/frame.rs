//! The title and legend, for the formats that must draw them.

use super::{
    Chart,
    drawing::{Anchor, Drawing, Ink, LINE_HEIGHT, Mark, Shape, WIDTH, lines, text_width},
    palette::{Palette, Pen},
};

const SWATCH_WIDTH: f64 = 14.0;

impl Chart {
    /// Each panel, with the drawing that goes above it.
    pub(crate) fn framed(&self, palette: &mut Palette) -> Vec<[Drawing; 2]> {
        let pens = palette.pens(self);
        let head = self.head(&pens);
        self.panels(&pens).into_iter().map(|panel| [head.clone(), panel]).collect()
    }

    pub(crate) fn head(&self, pens: &[Pen]) -> Drawing {
        let mut head = Drawing::default();
        head.write(self.title(), Ink::Text, true, 0.9 * WIDTH);
        // Bars carry their series' names.
        let named = if matches!(self, Self::Plot(_)) { self.series() } else { &[] };
        let mut left = WIDTH;
        for (series, (name, pen)) in named.iter().zip(pens).enumerate() {
            if left + SWATCH_WIDTH + text_width(name) > WIDTH {
                (left, head.height) = (0.0, head.height + LINE_HEIGHT);
            }
            let swatch = Shape::marker(*pen, (left + 5.0, head.height - LINE_HEIGHT / 2.0), 3.5, false);
            let mut shapes = vec![(Ink::Pen(*pen), swatch)];
            for (index, line) in lines(name, WIDTH - SWATCH_WIDTH).iter().enumerate() {
                head.height += if index == 0 { 0.0 } else { LINE_HEIGHT };
                let at = (left + SWATCH_WIDTH, head.height - LINE_HEIGHT / 2.0);
                shapes.push((Ink::Text, Shape::text(at, line, Anchor::Start)));
            }
            head.marks.push(Mark { series: Some(series), tip: Some(name.clone()), shapes });
            left += SWATCH_WIDTH + text_width(name) + 10.0;
        }
        if let Some(key) = self.key() {
            head.write(&key, Ink::Muted, false, WIDTH);
        }
        head
    }
}
