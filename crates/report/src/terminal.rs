//! Documents on a terminal. The colours are ANSI codes, which the output stream drops where they are not wanted.

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use crate::{Align, Block, Cell, Document, Table, Tone, printable, text::wrapped};

impl Document {
    /// Prose is wrapped to `width` columns; tables are as wide as they need to be, and close up if that makes them fit.
    pub fn to_terminal(&self, width: usize) -> String {
        self.laid_out(width, styled)
    }

    /// As for a terminal of any width, without colours.
    pub fn to_plain_text(&self) -> String {
        self.laid_out(usize::MAX, |text, _| text.into())
    }

    fn laid_out(&self, width: usize, styled: Styler) -> String {
        let mut text = String::new();
        for (index, block) in self.blocks.iter().enumerate() {
            let before = index.checked_sub(1).map(|index| &self.blocks[index]);
            if !matches!(
                (before, block),
                (None | Some(Block::Heading(_)), _) | (Some(Block::Command(_)), Block::Command(_))
            ) {
                text.push('\n');
            }
            text += &match block {
                Block::Title(title) | Block::Section(title) => {
                    format!("{}\n", styled(&printable(title), Style::new().bold().underline()))
                }
                Block::Heading(heading) => format!("{}\n", styled(&printable(heading), Style::new().bold())),
                Block::Lead(paragraph) | Block::Paragraph(paragraph) => wrapped(paragraph, "", width),
                Block::List(items) | Block::Cautions(items) => {
                    items.iter().map(|item| wrapped(item, "- ", width)).collect()
                }
                Block::Command(line) => format!("  {}\n", printable(line)),
                Block::Table(table) => aligned(table, width, styled),
                Block::Chart(chart) => chart.to_text(width),
            };
        }
        text
    }
}

type Styler = fn(&str, Style) -> String;

fn styled(text: &str, style: Style) -> String {
    format!("{style}{text}{style:#}")
}

fn aligned(table: &Table, room: usize, styled: Styler) -> String {
    let toned = |cell: &Cell| {
        let style = match cell.tone {
            Tone::Plain => Style::new(),
            Tone::Good => AnsiColor::Green.on_default(),
            Tone::Doubtful => AnsiColor::Yellow.on_default(),
            Tone::Bad => AnsiColor::Red.on_default(),
        };
        (printable(&cell.text), style)
    };
    let headings = table.columns.iter().map(|(heading, _)| (printable(heading), Style::new().dimmed())).collect();
    let rows: Vec<Vec<(String, Style)>> =
        [headings].into_iter().chain(table.rows.iter().map(|row| row.iter().map(toned).collect())).collect();
    let widths: Vec<usize> = (0..table.columns.len())
        .map(|column| rows.iter().map(|row| row[column].0.width()).max().unwrap_or(0))
        .collect();
    let width_with = |gap: usize| widths.iter().map(|width| gap + width).sum::<usize>();
    let gap = if width_with(2) > room && width_with(1) <= room { " " } else { "  " };
    let line = |row: &Vec<(String, Style)>| {
        let cells = row.iter().zip(&widths).zip(&table.columns).map(|(((text, style), width), (_, align))| {
            let (padding, text) =
                (" ".repeat(width - text.width()), if text.is_empty() { String::new() } else { styled(text, *style) });
            if *align == Align::Left { format!("{gap}{text}{padding}") } else { format!("{gap}{padding}{text}") }
        });
        format!("{}\n", cells.collect::<String>().trim_end())
    };
    rows.iter().map(line).collect()
}
