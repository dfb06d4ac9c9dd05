//! Documents as one web page that needs nothing else. All of it is readable without its scripts.

use crate::{
    Align, Block, Cell, Chart, Document, Table, Tone,
    chart::{
        drawing::{Ink, Shape, WIDTH},
        palette::Palette,
    },
    svg::{element, elements, escaped},
};

const STYLE: &str = include_str!("page.css");
const SCRIPTS: [&str; 2] = [include_str!("charts.js"), include_str!("tables.js")];
/// The page fetches nothing, and the browser holds it to that.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:";

impl Document {
    pub(crate) fn to_html(&self) -> String {
        let title = match self.blocks.first() {
            Some(Block::Title(title)) => escaped(title),
            _ => "ciphergauge".into(),
        };
        let is_chart = |block: &Block| matches!(block, Block::Chart(_));
        let (mut body, mut palette, mut contents) = (String::new(), Palette::default(), Vec::new());
        for blocks in self.blocks.chunk_by(|a, b| is_chart(a) && is_chart(b)) {
            let html: String = blocks.iter().map(|each| block(each, &mut palette, &mut contents)).collect();
            body += &if is_chart(&blocks[0]) { format!("<div class=\"charts\">\n{html}</div>\n") } else { html };
        }
        let contents = match contents.len() {
            0 | 1 => String::new(),
            _ => format!("<nav aria-label=\"Contents\">{}</nav>\n", contents.concat()),
        };
        let scripts = SCRIPTS.map(|script| format!("<script type=\"module\">\n{script}</script>\n")).concat();
        format!(
            "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
             <meta http-equiv=\"Content-Security-Policy\" content=\"{POLICY}\">\n\
             <link rel=\"icon\" href=\"data:,\">\n<title>{title}</title>\n<style>\n{STYLE}</style>\n</head>\n\
             <body>\n{contents}<main>\n{body}</main>\n{scripts}</body>\n</html>\n"
        )
    }
}

/// A section adds its link to `contents`.
fn block(block: &Block, palette: &mut Palette, contents: &mut Vec<String>) -> String {
    let listed = |items: &[String]| String::from_iter(items.iter().map(|item| format!("<li>{}</li>\n", escaped(item))));
    match block {
        Block::Title(title) => format!("<h1>{}</h1>\n", escaped(title)),
        Block::Lead(lead) => format!("<p class=\"lead\">{}</p>\n", escaped(lead)),
        Block::Section(name) => {
            let (id, name) = (format!("section-{}", contents.len() + 1), escaped(name));
            contents.push(format!("<a href=\"#{id}\">{name}</a>"));
            format!("<h2 id=\"{id}\">{name}</h2>\n")
        }
        Block::Heading(heading) => format!("<h3>{}</h3>\n", escaped(heading)),
        Block::Paragraph(paragraph) => format!("<p>{}</p>\n", escaped(paragraph)),
        Block::List(items) => format!("<ul>\n{}</ul>\n", listed(items)),
        Block::Cautions(items) => format!("<ul class=\"cautions\">\n{}</ul>\n", listed(items)),
        Block::Command(line) => format!("<pre><code>{}</code></pre>\n", escaped(line)),
        Block::Table(each) => table(each),
        Block::Chart(chart) => chart_panels(chart, palette),
    }
}

fn table(table: &Table) -> String {
    let classes = |align: Align, tone: Tone| {
        let tone = match tone {
            Tone::Plain => None,
            Tone::Good => Some("good"),
            Tone::Doubtful => Some("doubtful"),
            Tone::Bad => Some("bad"),
        };
        let names = Vec::from_iter((align == Align::Right).then_some("right").into_iter().chain(tone));
        if names.is_empty() { String::new() } else { format!(" class=\"{}\"", names.join(" ")) }
    };
    let heading = |(name, align): &(String, Align)| {
        format!("<th scope=\"col\"{}>{}</th>", classes(*align, Tone::Plain), escaped(name))
    };
    let row = |row: &Vec<Cell>| {
        let cells = row.iter().zip(&table.columns).map(|(cell, (_, align))| {
            // Names and figures stay on one line; sentences wrap.
            let text = escaped(&cell.text);
            let text = if cell.text.chars().count() > 32 { format!("<div>{text}</div>") } else { text };
            format!("<td{}>{text}</td>", classes(*align, cell.tone))
        });
        format!("<tr>{}</tr>\n", String::from_iter(cells))
    };
    format!(
        "<div class=\"table\"><table>\n<thead><tr>{}</tr></thead>\n<tbody>\n{}</tbody>\n</table></div>\n",
        String::from_iter(table.columns.iter().map(heading)),
        String::from_iter(table.rows.iter().map(row))
    )
}

/// One for each panel, with a legend of the series that it shows. Its template holds what a saved picture has above it.
fn chart_panels(chart: &Chart, palette: &mut Palette) -> String {
    let pens = palette.pens(chart);
    let title = escaped(chart.title());
    let key = chart.key().map(|key| format!("<span>{}</span>", escaped(&key))).unwrap_or_default();
    let (head, panels) = (chart.head(&pens), chart.panels(&pens));
    let figures = panels.iter().zip(1..).map(|(panel, number)| {
        let shown: std::collections::BTreeSet<usize> = panel.marks.iter().filter_map(|mark| mark.series).collect();
        let buttons = shown.into_iter().filter(|series| !chart.series()[*series].is_empty()).map(|series| {
            let swatch = element(Ink::Pen(pens[series]), &Shape::marker(pens[series], (6.0, 6.0), 4.5, false));
            format!(
                "<button type=\"button\" aria-pressed=\"true\" value=\"{series}\">\
                 <svg viewBox=\"0 0 12 12\" aria-hidden=\"true\">{swatch}</svg>{}</button>",
                escaped(&chart.series()[series])
            )
        });
        format!(
            "<figure><figcaption>{title}{}</figcaption><div class=\"legend\">{}{key}</div>\
             <svg viewBox=\"0 0 {WIDTH} {}\" role=\"img\" aria-label=\"{title}\">{}</svg>\
             <template><svg viewBox=\"0 0 {WIDTH} {}\">{}</svg></template></figure>\n",
            if panels.len() == 1 { String::new() } else { format!(" ({number} of {})", panels.len()) },
            String::from_iter(buttons),
            panel.height,
            elements(panel),
            head.height,
            elements(&head)
        )
    });
    figures.collect()
}
