//! Lays out lines and points.

use super::{
    Plot, Style,
    axis::Scale,
    drawing::{Anchor, Drawing, Ink, Mark, Shape, WIDTH, shortened, text_width},
    palette::Pen,
};

const HEIGHT: f64 = 260.0;
const TOP: f64 = 28.0;
const BOTTOM: f64 = HEIGHT - 41.0;
const LABEL_MARGIN: f64 = 2.0;
const RIGHT: f64 = WIDTH - 26.0;

impl Plot {
    pub(super) fn scales(&self) -> (Scale, Scale) {
        (self.x.scale(self.points().map(|(x, _)| *x), 4), self.y.scale(self.points().flat_map(|(_, y)| y.extent()), 5))
    }

    pub(super) fn drawing(&self, pens: &[Pen]) -> Drawing {
        let (across, up) = self.scales();
        let left = up.ticks.iter().map(|(_, label)| text_width(label)).fold(38.0, f64::max) + 8.0;
        let x = |value: f64| left + (RIGHT - left) * across.share(value);
        let y = |value: f64| BOTTOM - (BOTTOM - TOP) * up.share(value);
        let mut drawing = Drawing { height: HEIGHT, ..Drawing::default() };
        let mut labelled_to = f64::MIN;
        for (tick, label) in &across.ticks {
            drawing.add(Ink::Grid, Shape::rule((x(*tick), TOP), (x(*tick), BOTTOM)));
            // A label that would run into the one before is left out.
            let half_width = text_width(label) / 2.0 + LABEL_MARGIN;
            if x(*tick) - half_width >= labelled_to {
                drawing.add(Ink::Muted, Shape::text((x(*tick), BOTTOM + 14.0), label, Anchor::Middle));
                labelled_to = x(*tick) + half_width;
            }
        }
        for (tick, label) in &up.ticks {
            let ink = if *tick == 0.0 { Ink::Muted } else { Ink::Grid };
            drawing.add(ink, Shape::rule((left, y(*tick)), (RIGHT, y(*tick))));
            drawing.add(Ink::Muted, Shape::text((left - 8.0, y(*tick)), label, Anchor::End));
        }
        drawing.add(Ink::Muted, Shape::text((0.0, 10.0), &shortened(&self.y.caption(), WIDTH), Anchor::Start));
        let caption = shortened(&self.x.caption(), RIGHT - left);
        drawing.add(Ink::Muted, Shape::text(((left + RIGHT) / 2.0, HEIGHT - 10.0), &caption, Anchor::Middle));
        for curve in &self.curves {
            let (series, name, pen) = (Some(curve.series), &self.series[curve.series], pens[curve.series]);
            if matches!(curve.style, Style::Line | Style::DashedLine | Style::LineAndPoints) {
                let points = curve.points.iter().map(|(at, datum)| (x(*at), y(datum.estimate.value))).collect();
                let line = Shape::Line { points, is_dashed: curve.style == Style::DashedLine, width: 1.5 };
                drawing.marks.push(Mark { series, tip: Some(name.clone()), shapes: vec![(Ink::Pen(pen), line)] });
            }
            for (at, datum) in curve.points.iter().filter(|_| curve.style.has_points()) {
                let radius = if curve.style == Style::Dots { 1.8 } else { 3.0 };
                let marker = Shape::marker(pen, (x(*at), y(datum.estimate.value)), radius, datum.doubt.is_some());
                // An interval that the marker covers would only blot it.
                let interval = datum.interval().filter(|(low, high)| y(*low) - y(*high) > 2.0 * radius);
                let error_bar = interval.map(|(low, high)| Shape::error_bar((x(*at), y(low)), (x(*at), y(high))));
                let shapes = error_bar.into_iter().chain([marker]).map(|shape| (Ink::Pen(pen), shape)).collect();
                let tip = format!("{name}\n{}\n{}", self.x.quantity(*at), datum.describe(&self.y));
                drawing.marks.push(Mark { series, tip: Some(tip), shapes });
            }
        }
        drawing
    }
}

impl Style {
    pub(super) fn has_points(self) -> bool {
        matches!(self, Self::Points | Self::Dots | Self::LineAndPoints)
    }
}
