//! A document before it has a format. It holds plain text only; each format escapes it in its own way.

use crate::Chart;

#[derive(Clone, Debug, Default)]
pub struct Document {
    pub blocks: Vec<Block>,
}

#[derive(Clone, Debug)]
pub enum Block {
    /// Of the whole document.
    Title(String),
    /// The answer, in a sentence or two.
    Lead(String),
    /// Begins a part that a page lists in its contents.
    Section(String),
    /// Within a section.
    Heading(String),
    Paragraph(String),
    List(Vec<String>),
    /// What no reader may miss. Even the formats that hold only charts or only tables show these.
    Cautions(Vec<String>),
    /// A line to type.
    Command(String),
    Table(Table),
    Chart(Box<Chart>),
}

#[derive(Clone, Debug, Default)]
pub struct Table {
    pub columns: Vec<(String, Align)>,
    /// Each has a cell for every column.
    pub rows: Vec<Vec<Cell>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Align {
    Left,
    Right,
}

#[derive(Clone, Debug, Default)]
pub struct Cell {
    pub text: String,
    pub tone: Tone,
}

/// Colour only ever repeats what the text says.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Tone {
    #[default]
    Plain,
    Good,
    Doubtful,
    Bad,
}

impl Document {
    pub fn title(&mut self, text: impl Into<String>) {
        self.blocks.push(Block::Title(text.into()));
    }

    pub fn lead(&mut self, text: impl Into<String>) {
        self.blocks.push(Block::Lead(text.into()));
    }

    pub fn section(&mut self, text: impl Into<String>) {
        self.blocks.push(Block::Section(text.into()));
    }

    pub fn heading(&mut self, text: impl Into<String>) {
        self.blocks.push(Block::Heading(text.into()));
    }

    pub fn paragraph(&mut self, text: impl Into<String>) {
        self.blocks.push(Block::Paragraph(text.into()));
    }

    /// An empty list is left out.
    pub fn list(&mut self, items: impl IntoIterator<Item = String>) {
        self.unless_empty(Block::List, items);
    }

    /// An empty list is left out.
    pub fn cautions(&mut self, items: impl IntoIterator<Item = String>) {
        self.unless_empty(Block::Cautions, items);
    }

    pub fn command(&mut self, line: impl Into<String>) {
        self.blocks.push(Block::Command(line.into()));
    }

    /// A chart with nothing to draw is left out.
    pub fn chart(&mut self, chart: impl Into<Chart>) {
        self.blocks.extend(Some(chart.into()).filter(|chart| !chart.is_empty()).map(Box::new).map(Block::Chart));
    }

    pub fn table(&mut self, table: Table) {
        self.blocks.push(Block::Table(table));
    }

    /// With `blocks` put in after the answer, or first if there is none.
    pub fn after_the_lead(mut self, blocks: impl IntoIterator<Item = Block>) -> Self {
        let place = self.blocks.iter().rposition(|block| matches!(block, Block::Lead(_))).map_or(0, |lead| lead + 1);
        self.blocks.splice(place..place, blocks);
        self
    }

    fn unless_empty(&mut self, block: fn(Vec<String>) -> Block, items: impl IntoIterator<Item = String>) {
        self.blocks.extend(Some(Vec::from_iter(items)).filter(|items| !items.is_empty()).map(block));
    }
}

impl Table {
    pub fn new<'a>(columns: impl IntoIterator<Item = (&'a str, Align)>) -> Self {
        Self {
            columns: columns.into_iter().map(|(heading, align)| (heading.into(), align)).collect(),
            rows: Vec::new(),
        }
    }

    /// From rows that give each cell with its column. Columns that are empty throughout are left out.
    pub fn of<'a, R: IntoIterator<Item = (&'a str, Align, Cell)>>(rows: impl IntoIterator<Item = R>) -> Self {
        let mut table = Self::default();
        for row in rows {
            let cells: Vec<Cell>;
            (table.columns, cells) = row.into_iter().map(|(name, align, cell)| ((name.into(), align), cell)).unzip();
            table.rows.push(cells);
        }
        table.without_empty_columns()
    }

    pub fn row(&mut self, cells: impl IntoIterator<Item = impl Into<Cell>>) {
        self.rows.push(cells.into_iter().map(Into::into).collect());
    }

    pub fn without_empty_columns(mut self) -> Self {
        for column in (0..self.columns.len()).rev() {
            if self.rows.iter().all(|row| row[column].text.is_empty()) {
                self.columns.remove(column);
                self.rows.iter_mut().for_each(|row| drop(row.remove(column)));
            }
        }
        self
    }
}

impl Cell {
    pub fn toned(text: impl Into<String>, tone: Tone) -> Self {
        Self { text: text.into(), tone }
    }
}

impl From<String> for Cell {
    fn from(text: String) -> Self {
        Self::toned(text, Tone::Plain)
    }
}

impl<T: AsRef<str> + ?Sized> From<&T> for Cell {
    fn from(text: &T) -> Self {
        Self::toned(text.as_ref(), Tone::Plain)
    }
}

impl<T: Into<Self>> From<Option<T>> for Cell {
    fn from(text: Option<T>) -> Self {
        text.map(T::into).unwrap_or_default()
    }
}

/// A cell in a column of words, for [`Table::of`].
pub fn left(heading: &str, cell: impl Into<Cell>) -> (&str, Align, Cell) {
    (heading, Align::Left, cell.into())
}

/// A cell in a column of figures.
pub fn right(heading: &str, cell: impl Into<Cell>) -> (&str, Align, Cell) {
    (heading, Align::Right, cell.into())
}
