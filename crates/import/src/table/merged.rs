//! Cells that were merged down a column, which are saved in their first row only.

use std::collections::HashMap;

use super::{TableError, blocks::Block, file_name::SizeInName, grid::Row};

/// A column with more different cells than this is judged by the rows that have one of the first.
const MOST_GROUPS: usize = 10_000;

/// Whether a cell is empty or a ditto mark.
pub(super) fn continues(cell: &str) -> bool {
    ["", "\"", "''", "〃", "”", "^", "^^"].contains(&cell) || cell.eq_ignore_ascii_case("ditto")
}

/// Whether a column's empty cells stand for the cell above, rather than for nothing. A merged cell is never repeated.
pub(super) fn is_merged(block: &Block, column: usize) -> bool {
    let cells = || block.rows().map(|row| row.cell(column));
    cells().any(continues) && !cells().zip(cells().skip(1)).any(|(above, cell)| !continues(cell) && cell == above)
}

/// Follows the rows down, and gives the cells of some columns as they were before merging.
pub(super) struct Unmerged<'a> {
    /// From left to right, each with whether it is merged.
    columns: Vec<(usize, bool)>,
    pub cells: Vec<&'a str>,
}

impl<'a> Unmerged<'a> {
    pub fn new(block: &Block<'a>, columns: &[usize]) -> Result<Self, TableError> {
        let merged = |&column: &usize| {
            let is_merged = is_merged(block, column);
            let filled = || block.rows().filter(|row| !continues(row.cell(column))).count();
            match continues(block.first_row().cell(column)) {
                // A document shows a merged cell halfway down its rows, where nothing tells which are its own.
                true if is_merged
                    && column < block.size_column
                    && filled() > 1
                    && 2 * filled() < block.rows().count() =>
                {
                    Err(TableError::NoName(block.first_row().locate(column)))
                }
                is_empty => Ok((column, is_merged && !is_empty)),
            }
        };
        Ok(Self { columns: columns.iter().map(merged).collect::<Result<_, _>>()?, cells: vec![""; columns.len()] })
    }

    /// Returns whether any cell continues the one above. A new merged cell ends those to its right, from `new_from` on.
    pub fn advance(&mut self, row: Row<'a>, mut new_from: usize) -> bool {
        let mut has_continued = false;
        for (&(column, is_merged), cell) in self.columns.iter().zip(&mut self.cells) {
            let own = row.cell(column);
            if is_merged && continues(own) && (column < new_from || !own.is_empty()) {
                has_continued |= !cell.is_empty();
            } else {
                *cell = own;
                new_from = if is_merged { new_from.min(column) } else { new_from };
            }
        }
        has_continued
    }
}

/// Whether a column with an unknown heading holds a setting: most rows share their cell with a row of another size.
pub(super) fn parts_series(block: &Block, column: usize, may_be_merged: bool) -> bool {
    let is_merged = may_be_merged && is_merged(block, column);
    let mut above = "";
    let cells = block.rows().map(|row| {
        above = if is_merged && continues(row.cell(column)) { above } else { row.cell(column) };
        Some(above).filter(|cell| !cell.is_empty())
    });
    recurring(block, cells) > 0
}

/// Whether a column holds a setting, and tells apart some rows of one size.
pub(super) fn parts_repeated_sizes(block: &Block, column: usize) -> bool {
    let mut first = HashMap::new();
    let mut cells = block.sizes().zip(block.rows()).take(MOST_GROUPS).map(|(size, row)| (size, row.cell(column)));
    cells.any(|(size, cell)| *first.entry(size).or_insert(cell) != cell) && parts_series(block, column, false)
}

/// Whether the names that hold the sizes say more, as `aes_1MB` and `des_1MB` do.
pub(super) fn names_part_series(block: &Block) -> bool {
    block.has_sizes_in_names && recurring(block, block.sizes().map(|name| Some(SizeInName::find(name)?.pattern()))) > 1
}

/// How many different `keys` the rows have, if most share theirs with a row of another size; else zero.
fn recurring<K: std::hash::Hash + Eq>(block: &Block, keys: impl Iterator<Item = Option<K>>) -> usize {
    let mut groups: HashMap<K, (&str, bool, usize)> = HashMap::new();
    let mut judged = 0;
    for (key, size) in keys.zip(block.sizes()) {
        if groups.len() < MOST_GROUPS || key.as_ref().is_none_or(|key| groups.contains_key(key)) {
            judged += 1;
            let Some(key) = key else { continue };
            let (first_size, has_several_sizes, rows) = groups.entry(key).or_insert((size, false, 0));
            *has_several_sizes |= *first_size != size;
            *rows += 1;
        }
    }
    let shared: usize = groups.values().filter(|(_, has_several, _)| *has_several).map(|(.., rows)| rows).sum();
    if 2 * shared >= judged { groups.len() } else { 0 }
}

/// Whether a column's cells and the sizes go one to one, as the names of the files that were timed do.
pub(super) fn goes_with_the_size(block: &Block, column: usize) -> bool {
    let (mut sizes, mut cells) = (HashMap::new(), HashMap::new());
    let mut pairs = block.rows().zip(block.sizes()).take(MOST_GROUPS).map(|(row, size)| (row.cell(column), size));
    pairs.all(|(cell, size)| *sizes.entry(cell).or_insert(size) == size && *cells.entry(size).or_insert(cell) == cell)
}
