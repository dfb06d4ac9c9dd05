//! Documents as GitHub-flavoured Markdown.

use crate::{Align, Block, Document, Table, printable};

impl Document {
    pub fn to_markdown(&self) -> String {
        let block = |block: &Block| match block {
            Block::Title(title) => format!("# {}\n", escaped(title)),
            Block::Section(section) => format!("## {}\n", escaped(section)),
            Block::Heading(heading) => format!("### {}\n", escaped(heading)),
            Block::Lead(paragraph) | Block::Paragraph(paragraph) => format!("{}\n", at_line_start(paragraph)),
            Block::List(items) | Block::Cautions(items) => {
                items.iter().map(|item| format!("- {}\n", at_line_start(item))).collect()
            }
            Block::Command(line) => fenced("sh", &format!("{}\n", printable(line))),
            Block::Table(table) => piped(table),
            Block::Chart(chart) => fenced("text", &chart.to_text(usize::MAX)),
        };
        self.blocks.iter().map(block).collect::<Vec<_>>().join("\n")
    }
}

/// The fence is longer than any run of backticks within it.
fn fenced(language: &str, lines: &str) -> String {
    let fence = "`".repeat(lines.split(|c| c != '`').map(str::len).fold(2, usize::max) + 1);
    format!("{fence}{language}\n{lines}{fence}\n")
}

fn escaped(text: &str) -> String {
    let character = |c: char| match c {
        '<' => "&lt;".into(),
        '>' => "&gt;".into(),
        '&' => "&amp;".into(),
        '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '#' | '$' => format!("\\{c}"),
        _ => String::from(c),
    };
    printable(text).chars().map(character).collect()
}

/// There, a dash or a number and a dot would begin a list.
fn at_line_start(text: &str) -> String {
    let text = escaped(text.trim_start());
    let (digits, rest) = text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
    let is_marker = if digits.is_empty() {
        rest.starts_with(['-', '+', '='])
    } else {
        rest.starts_with(". ") || rest.starts_with(") ")
    };
    if is_marker { format!("{digits}\\{rest}") } else { text }
}

fn piped(table: &Table) -> String {
    let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
    let rules = table.columns.iter().map(|(_, align)| if *align == Align::Left { "---" } else { "---:" }.to_owned());
    let head = line(table.columns.iter().map(|(heading, _)| escaped(heading)).collect()) + &line(rules.collect());
    table.rows.iter().fold(head, |text, row| text + &line(row.iter().map(|cell| escaped(&cell.text)).collect()))
}
