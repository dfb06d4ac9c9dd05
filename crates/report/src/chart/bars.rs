//! Lays out bars. Each has its name and its value beside it, so that colour is never needed to read one.

use super::{
    Bar, Bars,
    axis::Scale,
    drawing::{Anchor, Drawing, Ink, LINE_HEIGHT, Mark, Shape, WIDTH, lines, text_width},
    palette::Pen,
};

/// As many as fit a printed page.
const ROWS_IN_A_PANEL: f64 = 44.0;
/// Between the lines of a long name, which lie closer than two rows do.
const NAME_LEADING: f64 = 13.0;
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

impl Row<'_> {
    fn name_lines(&self) -> Vec<String> {
        lines(self.name, WIDEST_NAME)
    }

    /// The value beyond which its label is clear of its bar and its error bar.
    fn reach(&self) -> f64 {
        let ends = self.bar.datum.iter().flat_map(|datum| [Some(datum.estimate.value), datum.estimate.high]);
        ends.flatten().fold(0.0, f64::max)
    }

    fn height(&self) -> f64 {
        match self.name_lines().len() {
            0 | 1 => LINE_HEIGHT,
            count => count as f64 * NAME_LEADING + GAP,
        }
    }
}

impl Bars {
    /// If not, there is one series, and a group's name is its bar's name.
    fn has_headings(&self) -> bool {
        self.series.len() > 1 || self.has_verdicts()
    }

    pub(super) fn rows(&self) -> Vec<Row<'_>> {
        let has_headings = self.has_headings();
        let rows = self.groups.iter().flat_map(|(group, bars)| {
            bars.iter().enumerate().map(move |(index, bar)| Row {
                heading: (has_headings && index == 0 && !group.is_empty()).then_some(group),
                name: match &bar.name {
                    Some(name) => name,
                    None if has_headings || group.is_empty() => &self.series[bar.series],
                    None => group,
                },
                bar,
                group,
            })
        });
        rows.collect()
    }

    /// Names the series too, where the rows do not.
    pub(super) fn caption(&self) -> String {
        match &self.series[..] {
            [only] if !only.is_empty() && !self.has_verdicts() => format!("{only}: {}", self.axis.caption()),
            _ => self.axis.caption(),
        }
    }

    pub(super) fn scale(&self) -> Scale {
        self.axis.scale(self.data().flat_map(|datum| datum.extent()), 3)
    }

    pub(super) fn value_label(&self, bar: &Bar) -> String {
        bar.datum.as_ref().map_or_else(Clone::clone, |datum| {
            let verdict = bar.name.as_ref().map(|_| self.series[bar.series].as_str());
            let word = verdict.or(datum.doubt).map_or_else(String::new, |word| format!(" {word}"));
            self.axis.format(datum.estimate.value) + &word
        })
    }

    pub(super) fn panels(&self, pens: &[Pen]) -> Vec<Drawing> {
        let (rows, scale) = (self.rows(), self.scale());
        let left = rows.iter().flat_map(Row::name_lines).map(|line| text_width(&line)).fold(0.0, f64::max) + 2.0 * GAP;
        // The axis is as long as it can be with every label still inside the drawing.
        let room = |row: &Row| {
            (WIDTH - left - GAP - text_width(&self.value_label(row.bar))) / scale.share(row.reach()).max(0.01)
        };
        let length = rows.iter().map(room).fold(WIDTH - left - 26.0, f64::min).max(WIDTH / 4.0);
        let layout = Layout { bars: self, pens, scale, left, length };
        let mut panels: Vec<Vec<&Row>> = Vec::new();
        let mut used = 0.0;
        let tallest = rows.iter().map(Row::height).fold(LINE_HEIGHT, f64::max) / LINE_HEIGHT;
        let most = ((ROWS_IN_A_PANEL - 1.0) / tallest).max(1.0) as usize;
        for part in rows.chunk_by(|a, b| a.group == b.group).flat_map(|group| group.chunks(most)) {
            let needed = part.iter().map(Row::height).sum::<f64>() / LINE_HEIGHT + f64::from(self.has_headings());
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
            if self.bars.has_headings() && !group[0].group.is_empty() {
                drawing.height += 3.0;
                drawing.write(group[0].group, Ink::Text, true, 0.9 * WIDTH);
            }
            let mut top = drawing.height;
            drawing.height += group.iter().map(|row| row.height()).sum::<f64>();
            for (tick, _) in &self.scale.ticks {
                drawing.add(Ink::Grid, Shape::rule((self.x(*tick), top), (self.x(*tick), drawing.height)));
            }
            for row in group {
                drawing.marks.push(self.mark(row, top + row.height() / 2.0));
                top += row.height();
            }
        }
        let mut free_from = 0.0;
        for (tick, label) in &self.scale.ticks {
            let (x, half) = (self.x(*tick), text_width(label) / 2.0);
            if x - half >= free_from {
                drawing.add(Ink::Muted, Shape::text((x, drawing.height + 10.0), label, Anchor::Middle));
                free_from = x + half + 2.0;
            }
        }
        drawing.height += 10.0;
        for line in lines(&self.bars.caption(), WIDTH) {
            let half = text_width(&line) / 2.0;
            let centre = (self.left + self.length / 2.0).min(WIDTH - half).max(half);
            drawing.height += LINE_HEIGHT;
            drawing.add(Ink::Muted, Shape::text((centre, drawing.height), &line, Anchor::Middle));
        }
        drawing.height += 10.0;
        drawing
    }

    fn mark(&self, row: &Row, middle: f64) -> Mark {
        let (bars, bar) = (self.bars, row.bar);
        let names = row.name_lines();
        let mut shapes = Vec::from_iter(names.iter().enumerate().map(|(index, line)| {
            let offset = (index as f64 - (names.len() - 1) as f64 / 2.0) * NAME_LEADING;
            (Ink::Text, Shape::text((self.left - GAP, middle + offset), line, Anchor::End))
        }));
        let base = self.x(0.0);
        if let Ok(datum) = &bar.datum {
            let (end, top, bottom) = (self.x(datum.estimate.value), middle - HALF_BAR, middle + HALF_BAR);
            let corners = vec![(base, top), (end, top), (end, bottom), (base, bottom)];
            shapes
                .push((Ink::Pen(self.pens[bar.series]), Shape::Polygon { corners, is_hollow: datum.doubt.is_some() }));
            let error_bar = |(low, high)| Shape::error_bar((self.x(low), middle), (self.x(high) + 1e-6, middle));
            shapes.extend(datum.interval().map(|interval| (Ink::Text, error_bar(interval))));
        }
        let ink = match (&bar.datum, self.pens[bar.series]) {
            (_, pen @ Pen::Toned(_)) => Ink::Pen(pen),
            (Err(_), _) => Ink::Alarm,
            (Ok(datum), _) if datum.doubt.is_some() => Ink::Doubtful,
            (Ok(_), _) => Ink::Text,
        };
        let label = Shape::text((self.x(row.reach()) + GAP, middle), &bars.value_label(bar), Anchor::Start);
        shapes.push((ink, label));
        let value = bar.datum.as_ref().map_or_else(Clone::clone, |datum| datum.describe(&bars.axis));
        let lines = [row.group, bar.name.as_ref().unwrap_or(&bars.series[bar.series]), &value];
        let tip = Vec::from_iter(lines.into_iter().filter(|line| !line.is_empty())).join("\n");
        Mark { series: Some(bar.series), tip: Some(tip), shapes }
    }
}
