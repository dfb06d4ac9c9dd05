//! Drawings as SVG, and a document's charts as one picture.

use ciphergauge_results::wording::alters_display;

use crate::{
    Block, Document,
    chart::{
        drawing::{Anchor, Drawing, FONT_SIZE, Ink, Point, Shape, WIDTH},
        palette::Palette,
    },
    printable,
};

const MARGIN: f64 = 16.0;

impl Document {
    /// The charts, two abreast, with the title, the answer, the cautions and the headings above those.
    pub(crate) fn to_svg(&self) -> String {
        let charts = self.blocks.iter().filter(|block| matches!(block, Block::Chart(_))).count();
        let mut sheet = Sheet { columns: if charts == 1 { 1 } else { 2 }, ..Sheet::default() };
        let (mut palette, mut section, mut heading) = (Palette::default(), None, None);
        for block in &self.blocks {
            if matches!(block, Block::Chart(_) | Block::Cautions(_) | Block::Lead(_)) {
                sheet.write([section.take(), heading.take()].into_iter().flatten(), Ink::Text, true);
            }
            match block {
                Block::Title(title) => sheet.write([title], Ink::Text, true),
                Block::Section(text) => (section, heading) = (Some(text), None),
                Block::Heading(text) => heading = Some(text),
                Block::Lead(lead) => sheet.write([lead], Ink::Text, false),
                Block::Cautions(items) => sheet.write(items, Ink::Doubtful, false),
                Block::Chart(chart) => chart.framed(&mut palette).iter().for_each(|parts| sheet.place(parts)),
                _ => {}
            }
        }
        if charts == 0 {
            sheet.write([&"There is nothing to chart.".into()], Ink::Muted, false);
        }
        let (width, height) = (sheet.width() + 2.0 * MARGIN, (sheet.bottom + MARGIN).ceil());
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" \
             font-family=\"Helvetica, Arial, sans-serif\">\n<rect width=\"{width}\" height=\"{height}\" fill=\"#fff\"/>\n{}</svg>\n",
            sheet.body
        )
    }
}

#[derive(Default)]
struct Sheet {
    columns: u8,
    body: String,
    /// The next free column of the current row; 0 begins a new row.
    column: u8,
    top: f64,
    bottom: f64,
}

impl Sheet {
    fn width(&self) -> f64 {
        f64::from(self.columns) * (WIDTH + MARGIN) - MARGIN
    }

    fn write<'a>(&mut self, paragraphs: impl IntoIterator<Item = &'a String>, ink: Ink, is_bold: bool) {
        let mut drawing = Drawing::default();
        paragraphs.into_iter().for_each(|text| drawing.write(text, ink, is_bold, self.width()));
        if !drawing.marks.is_empty() {
            self.column = 0;
            self.place(&[drawing]);
            self.column = 0;
        }
    }

    fn place(&mut self, parts: &[Drawing]) {
        if self.column == 0 {
            self.top = self.bottom + MARGIN;
        }
        let (left, mut top) = (MARGIN + f64::from(self.column) * (WIDTH + MARGIN), self.top);
        for part in parts {
            self.body += &format!("<g transform=\"translate({left} {top})\">{}</g>\n", elements(part));
            top += part.height;
        }
        self.bottom = self.bottom.max(top);
        self.column = (self.column + 1) % self.columns;
    }
}

/// Text for XML or HTML, within an element or an attribute's double quotes.
pub(crate) fn escaped(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            '&' => escaped += "&amp;",
            '"' => escaped += "&quot;",
            '\u{fffe}' | '\u{ffff}' => escaped.push(char::REPLACEMENT_CHARACTER),
            _ if alters_display(character) => escaped += &printable(&character.to_string()),
            _ => escaped.push(character),
        }
    }
    escaped
}

/// Colours are attributes, which every viewer knows; a page's style sheet overrides them by class.
pub(crate) fn elements(drawing: &Drawing) -> String {
    let mut text = format!("<g font-size=\"{FONT_SIZE}\" stroke-linejoin=\"round\">");
    for mark in &drawing.marks {
        let shapes: String = mark.shapes.iter().map(|(ink, shape)| element(*ink, shape)).collect();
        text += &match (mark.series, &mark.tip) {
            (Some(series), Some(tip)) => {
                let tip = Vec::from_iter(tip.lines().map(escaped)).join("\n");
                format!("<g data-series=\"{series}\"><title>{tip}</title>{shapes}</g>")
            }
            _ => shapes,
        };
    }
    text + "</g>"
}

pub(crate) fn element(ink: Ink, shape: &Shape) -> String {
    let (class, colour) = ink.name_and_colour();
    let listed = |points: &[Point]| Vec::from_iter(points.iter().map(|(x, y)| format!("{x:.1},{y:.1}"))).join(" ");
    let paint = |is_hollow: bool| match is_hollow {
        true => format!("class=\"{class} line\" fill=\"none\" stroke=\"#{colour}\""),
        false => format!("class=\"{class}\" fill=\"#{colour}\""),
    };
    match shape {
        Shape::Line { points, is_dashed, width } => {
            let dashes = if *is_dashed { " stroke-dasharray=\"5 4\"" } else { "" };
            format!("<polyline {} stroke-width=\"{width}\"{dashes} points=\"{}\"/>", paint(true), listed(points))
        }
        Shape::Polygon { corners, is_hollow } => {
            format!("<polygon {} points=\"{}\"/>", paint(*is_hollow), listed(corners))
        }
        Shape::Circle { centre: (x, y), radius, is_hollow } => {
            format!("<circle {} cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"{radius}\"/>", paint(*is_hollow))
        }
        Shape::Text { at: (x, y), text, anchor, is_bold } => {
            let anchor = match anchor {
                Anchor::Start => "",
                Anchor::Middle => " text-anchor=\"middle\"",
                Anchor::End => " text-anchor=\"end\"",
            };
            let (weight, baseline) = (if *is_bold { " font-weight=\"600\"" } else { "" }, y + FONT_SIZE / 3.0);
            format!("<text {} x=\"{x:.1}\" y=\"{baseline:.1}\"{anchor}{weight}>{}</text>", paint(false), escaped(text))
        }
    }
}
