//! Lays out bars. Each has its name and its value beside it, so that colour is never needed to read one.

use super::{
    Bar, Bars,
    axis::Scale,
    drawing::{Anchor, Drawing, Ink, LINE_HEIGHT, Mark, Shape, WIDTH, shortened, text_width},
    palette::Pen,
};

/// As many as fit a printed page.
const ROWS_IN_A_PANEL: usize = 44;
const WIDEST_NAME: f64 = 0.42 * WIDTH;
const GAP: f64 = 6.0;
const HALF_BAR: f64 = 5.5;

pub(super) struct Row<'a> {
    /// Set on the first row of a group, if groups have headings.
    pub heading: Option<&'a str>,
    pub name: &'a str,
    pub bar: &'a Bar,
    group: &'a str,
}

impl Bars {
    /// With one series, a group's name is its bar's name.
    pub(super) fn rows(&self) -> Vec<Row<'_>> {
        let has_headings = self.series.len() > 1;
        let rows = self.groups.iter().flat_map(|(group, bars)| {
            bars.iter().enumerate().map(move |(index, bar)| Row {
                heading: (has_headings && index == 0 && !group.is_empty()).then_some(group),
                name: if has_headings || group.is_empty() { &self.series[bar.series] } else { group },
                bar,
                group,
            })
        });
        rows.collect()
    }

    /// Names the series too, where the rows do not.
    pub(super) fn caption(&self) -> String {
        match &self.series[..] {
            [only] if !only.is_empty() => format!("{only}: {}", self.axis.caption()),
            _ => self.axis.caption(),
        }
    }

    pub(super) fn scale(&self) -> Scale {
        self.axis.scale(self.data().flat_map(|datum| datum.extent()), 3)
    }

    pub(super) fn value_label(&self, bar: &Bar) -> String {
        bar.datum.as_ref().map_or_else(Clone::clone, |datum| {
            let doubt = datum.doubt.map_or_else(String::new, |doubt| format!(" {doubt}"));
            self.axis.format(datum.estimate.value) + &doubt
        })
    }

    pub(super) fn panels(&self, pens: &[Pen]) -> Vec<Drawing> {
        let (rows, scale) = (self.rows(), self.scale());
        let left = rows.iter().map(|row| text_width(row.name)).fold(0.0, f64::max).min(WIDEST_NAME) + 2.0 * GAP;
        // The axis is as long as it can be with every label still inside the drawing.
        let room = |row: &Row| {
            let reach = row.bar.datum.iter().flat_map(|datum| datum.extent()).fold(0.0, f64::max);
            (WIDTH - left - GAP - text_width(&self.value_label(row.bar))) / scale.share(reach).max(0.01)
        };
        let length = rows.iter().map(room).fold(WIDTH - left - 26.0, f64::min).max(WIDTH / 4.0);
        let layout = Layout { bars: self, pens, scale, left, length };
        let mut panels: Vec<Vec<&Row>> = Vec::new();
        let mut used = usize::MAX;
        for part in rows.chunk_by(|a, b| a.group == b.group).flat_map(|group| group.chunks(ROWS_IN_A_PANEL - 1)) {
            let needed = part.len() + usize::from(self.series.len() > 1);
            match panels.last_mut() {
                Some(panel) if used + needed <= ROWS_IN_A_PANEL => {
                    panel.extend(part);
                    used += needed;
                }
                _ => {
                    panels.push(part.iter().collect());
                    used = needed;
                }
            }
        }
        panels.iter().map(|rows| layout.panel(rows)).collect()
    }
}

struct Layout<'a> {
    bars: &'a Bars,
    pens: &'a [Pen],
    scale: Scale,
    left: f64,
    length: f64,
}

impl Layout<'_> {
    fn x(&self, value: f64) -> f64 {
        self.left + self.length * self.scale.share(value)
    }

    fn panel(&self, rows: &[&Row]) -> Drawing {
        let mut drawing = Drawing { height: 2.0, ..Drawing::default() };
        for group in rows.chunk_by(|_, next| next.heading.is_none()) {
            if self.bars.series.len() > 1 && !group[0].group.is_empty() {
                drawing.height += 3.0;
                drawing.write(group[0].group, Ink::Text, true, 0.9 * WIDTH);
            }
            let top = drawing.height;
            drawing.height += group.len() as f64 * LINE_HEIGHT;
            for (tick, _) in &self.scale.ticks {
                drawing.add(Ink::Grid, Shape::rule((self.x(*tick), top), (self.x(*tick), drawing.height)));
            }
            let middles = (0..group.len()).map(|index| top + (index as f64 + 0.5) * LINE_HEIGHT);
            drawing.marks.extend(group.iter().zip(middles).map(|(row, middle)| self.mark(row, middle)));
        }
        let mut free_from = 0.0;
        for (tick, label) in &self.scale.ticks {
            let (x, half) = (self.x(*tick), text_width(label) / 2.0);
            if x - half >= free_from {
                drawing.add(Ink::Muted, Shape::text((x, drawing.height + 10.0), label, Anchor::Middle));
                free_from = x + half + 2.0;
            }
        }
        let caption = shortened(&self.bars.caption(), WIDTH);
        let centre =
            (self.left + self.length / 2.0).min(WIDTH - text_width(&caption) / 2.0).max(text_width(&caption) / 2.0);
        drawing.add(Ink::Muted, Shape::text((centre, drawing.height + 27.0), &caption, Anchor::Middle));
        drawing.height += 37.0;
        drawing
    }

    fn mark(&self, row: &Row, middle: f64) -> Mark {
        let (bars, bar) = (self.bars, row.bar);
        let name = Shape::text((self.left - GAP, middle), &shortened(row.name, WIDEST_NAME), Anchor::End);
        let mut shapes = vec![(Ink::Text, name)];
        let (base, mut reach) = (self.x(0.0), self.x(0.0));
        if let Ok(datum) = &bar.datum {
            let (end, top, bottom) = (self.x(datum.estimate.value), middle - HALF_BAR, middle + HALF_BAR);
            let corners = vec![(base, top), (end, top), (end, bottom), (base, bottom)];
            shapes
                .push((Ink::Pen(self.pens[bar.series]), Shape::Polygon { corners, is_hollow: datum.doubt.is_some() }));
            let error_bar = |(low, high)| Shape::error_bar((self.x(low), middle), (self.x(high) + 1e-6, middle));
            shapes.extend(datum.interval().map(|interval| (Ink::Text, error_bar(interval))));
            reach = datum.extent().map(|value| self.x(value)).fold(base, f64::max);
        }
        let is_sound = bar.datum.as_ref().is_ok_and(|datum| datum.doubt.is_none());
        let label = Shape::text((reach + GAP, middle), &bars.value_label(bar), Anchor::Start);
        shapes.push((if is_sound { Ink::Text } else { Ink::Alarm }, label));
        let value = bar.datum.as_ref().map_or_else(Clone::clone, |datum| datum.describe(&bars.axis));
        let lines = [row.group, &bars.series[bar.series], &value];
        let tip = Vec::from_iter(lines.into_iter().filter(|line| !line.is_empty())).join("\n");
        Mark { series: Some(bar.series), tip: Some(tip), shapes }
    }
}
