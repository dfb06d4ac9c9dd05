//! Documents as a LaTeX article, with booktabs tables and TikZ charts.

mod table;
mod text;
mod tikz;

use text::escaped;

use crate::{Block, Document, chart::palette::Palette};

const PREAMBLE: &str = include_str!("preamble.tex");

impl Document {
    pub(crate) fn to_latex(&self) -> String {
        let mut palette = Palette::default();
        let body = self.blocks.chunk_by(belong_together).map(|blocks| {
            let text = String::from_iter(blocks.iter().map(|each| block(each, &mut palette)));
            match blocks {
                [.., Block::Table(last)] if table::needs_landscape(last) => {
                    format!("\\begin{{landscape}}\n{text}\\end{{landscape}}\n\n")
                }
                [Block::Chart(_), ..] => format!("\\nopagebreak\n{text}\n"),
                _ => text + "\n",
            }
        });
        format!("{PREAMBLE}\n\\begin{{document}}\n\n{}\\end{{document}}\n", String::from_iter(body))
    }
}

/// Charts that follow one another share a paragraph, which sets them two abreast. A table takes its introduction with it.
fn belong_together(first: &Block, second: &Block) -> bool {
    use Block::{Chart, Heading, Paragraph, Section, Table};
    matches!(
        (first, second),
        (Chart(_), Chart(_))
            | (Section(_) | Heading(_), Heading(_) | Paragraph(_) | Table(_))
            | (Paragraph(_), Table(_))
    )
}

fn block(block: &Block, palette: &mut Palette) -> String {
    match block {
        Block::Title(title) => format!("{{\\LARGE\\bfseries {}\\par}}\n", escaped(title)),
        Block::Section(section) => format!("\\keeproom\\section*{{{}}}\n", escaped(section)),
        Block::Heading(heading) => format!("\\keeproom\\subsection*{{{}}}\n", escaped(heading)),
        Block::Lead(lead) => format!("{{\\large {}\\par}}\n", escaped(lead)),
        Block::Paragraph(paragraph) => format!("{}\\par\n", escaped(paragraph)),
        Block::List(items) | Block::Cautions(items) => {
            let items = String::from_iter(items.iter().map(|item| format!("\\item {}\n", escaped(item))));
            format!("\\begin{{itemize}}\n{items}\\end{{itemize}}\n")
        }
        Block::Command(line) => format!("{{\\ttfamily {}\\par}}\n", escaped(line)),
        Block::Table(each) => table::long_table(each),
        Block::Chart(chart) => chart.framed(palette).iter().map(|parts| tikz::picture(parts)).collect(),
    }
}
