//! Documents on a terminal. The colours are ANSI codes, which the output stream drops where they are not wanted.

mod table;

use anstyle::Style;

use crate::{Block, Document, printable, text::wrapped};

const WIDEST_PROSE: usize = 110;

impl Document {
    /// Nothing but a command or a very long word is wider than `width` columns.
    pub fn to_terminal(&self, width: usize) -> String {
        self.laid_out(width, styled)
    }

    /// As for a terminal of any width, without colours.
    pub fn to_plain_text(&self) -> String {
        self.laid_out(usize::MAX, |text, _| text.into())
    }

    fn laid_out(&self, width: usize, styled: Styler) -> String {
        let prose_width = if width == usize::MAX { width } else { width.min(WIDEST_PROSE) };
        let title = |text: &str, style: Style| {
            String::from_iter(wrapped(text, "", width).lines().map(|line| styled(line, style) + "\n"))
        };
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
                Block::Title(text) | Block::Section(text) => title(text, Style::new().bold().underline()),
                Block::Heading(text) => title(text, Style::new().bold()),
                Block::Lead(paragraph) | Block::Paragraph(paragraph) => wrapped(paragraph, "", prose_width),
                Block::List(items) | Block::Cautions(items) => {
                    items.iter().map(|item| wrapped(item, "- ", prose_width)).collect()
                }
                Block::Command(line) => format!("  {}\n", printable(line)),
                Block::Table(table) => table::laid_out(table, width, styled),
                Block::Chart(chart) => chart.to_text(prose_width),
            };
        }
        text
    }
}

type Styler = fn(&str, Style) -> String;

fn styled(text: &str, style: Style) -> String {
    format!("{style}{text}{style:#}")
}
