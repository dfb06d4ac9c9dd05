//! Lists of sizes, in which a comma may have been meant as part of a number.

use std::str::FromStr;

use crate::{SizeError, format_size, parse_size};

/// Sizes parted by commas or spaces, as in `64,1420,16K` or `64 16 KiB`. Give it the text as it was typed, not split.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SizeList {
    pub bytes: Vec<u64>,
    /// Where several sizes could be one number: how they were read, and how to write either meaning.
    pub warning: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SizeListError {
    #[error(transparent)]
    Size(#[from] SizeError),
    #[error(
        "'{item}' is not a size: commas and spaces part one size from the next, so a number cannot hold them; write {number}"
    )]
    GroupedDigits { item: String, number: String },
    #[error("no size was given; write one or more, such as 1420 or 64,16K,20MB")]
    Empty,
}

struct Item {
    text: String,
    /// Whether a lone comma or space comes before it, as before a group of digits. A comma and a space never do.
    is_close: bool,
}

impl Item {
    fn digits(&self) -> usize {
        self.text.bytes().take_while(u8::is_ascii_digit).count()
    }

    fn is_bare(&self) -> bool {
        self.digits() == self.text.len()
    }

    fn has_leading_zero(&self) -> bool {
        self.text.starts_with('0') && self.digits() > 1
    }

    fn could_begin_a_number(&self) -> bool {
        self.is_bare() && self.digits() <= 3 && !self.text.starts_with('0')
    }

    fn could_continue(&self, before: &Self) -> bool {
        self.is_close && self.digits() == 3 && before.is_bare() && before.digits() <= 3
    }
}

impl FromStr for SizeList {
    type Err = SizeListError;

    fn from_str(text: &str) -> Result<Self, SizeListError> {
        let items = items(text);
        if items.is_empty() {
            return Err(SizeListError::Empty);
        }
        if let Some(place) = (1..items.len()).find(|place| items[*place].has_leading_zero()) {
            let (item, number) = (items[place].text.clone(), number_around(&items, place));
            return Err(SizeListError::GroupedDigits { item, number });
        }
        let bytes = items.iter().map(|item| parse_size(&item.text)).collect::<Result<Vec<_>, _>>()?;
        let warning = other_meaning(&items, &bytes).map(|other| {
            let read = Vec::from_iter(bytes.iter().copied().map(format_size));
            format!(
                "'{}' was read as {} sizes: {}. If you meant {other}, write that. For these sizes, write {}.",
                text.trim(),
                read.len(),
                read.join(", "),
                read.join(",").replace(' ', "")
            )
        });
        Ok(Self { bytes, warning })
    }
}

impl SizeList {
    /// Each size as a word. Joined by commas, they read back without a warning.
    pub fn words(bytes: &[u64]) -> Vec<String> {
        let plain = Vec::from_iter(bytes.iter().map(u64::to_string));
        let is_doubtful = other_meaning(&items(&plain.join(",")), bytes).is_some();
        if is_doubtful { plain.into_iter().map(|number| number + "B").collect() } else { plain }
    }
}

/// The lists of a flag that was given several times, as one.
impl FromIterator<Self> for SizeList {
    fn from_iter<I: IntoIterator<Item = Self>>(lists: I) -> Self {
        let (bytes, warnings): (Vec<_>, Vec<_>) = lists.into_iter().map(|list| (list.bytes, list.warning)).unzip();
        Self { bytes: bytes.concat(), warning: warnings.into_iter().flatten().reduce(|all, next| all + " " + &next) }
    }
}

fn items(text: &str) -> Vec<Item> {
    let mut items: Vec<Item> = Vec::new();
    for piece in text.split(',') {
        for (place, word) in piece.split_whitespace().enumerate() {
            match items.last_mut().filter(|_| place > 0 && word.starts_with(char::is_alphabetic)) {
                Some(number) => number.text += &format!(" {word}"),
                None => items.push(Item { text: word.into(), is_close: place > 0 || piece.starts_with(word) }),
            }
        }
    }
    items
}

fn joined(items: &[Item], separator: &str) -> String {
    Vec::from_iter(items.iter().map(|item| item.text.as_str())).join(separator)
}

/// The end of the groups of three digits that follow the item at `start`.
fn end_of_number(items: &[Item], start: usize) -> usize {
    (start + 1..items.len()).find(|place| !items[*place].could_continue(&items[place - 1])).unwrap_or(items.len())
}

/// What to write for the number of which the item at `place` seems to be a part.
fn number_around(items: &[Item], place: usize) -> String {
    let start = (1..=place).rfind(|place| !items[*place].could_continue(&items[place - 1])).unwrap_or(0);
    let number = joined(&items[start..end_of_number(items, start)], "");
    if start < place && items[start].could_begin_a_number() && parse_size(&number).is_ok() {
        format!("it as {number}")
    } else {
        "each as in 1000000 or 1.05MB".into()
    }
}

/// The list as it would be written if some of its commas were inside numbers, where that is likely.
fn other_meaning(items: &[Item], bytes: &[u64]) -> Option<String> {
    let is_one_number = items.len() > 1 && items[0].could_begin_a_number() && end_of_number(items, 0) == items.len();
    if is_one_number {
        return Some(joined(items, ""));
    }
    if let [whole, fraction] = items
        && whole.text.len() == 1
        && fraction.is_close
        && !fraction.is_bare()
    {
        // A decimal comma, as in `1,5MB`.
        let number = joined(items, ".");
        return parse_size(&number).is_ok_and(|bytes| bytes >= 500).then_some(number);
    }
    // `16,64,256,1024` is surely a list. `1420,16,384` is not, since it falls only to rise again.
    let dips = |place: usize| bytes[place] < bytes[place - 1] && bytes[place] < bytes[place + 1];
    let begins_number = |place: usize| items[place].could_begin_a_number() && end_of_number(items, place) > place + 1;
    if !(1..items.len()).any(|place| begins_number(place) && dips(place)) {
        return None;
    }
    let (mut numbers, mut start) = (Vec::new(), 0);
    while start < items.len() {
        let end = if begins_number(start) { end_of_number(items, start) } else { start + 1 };
        numbers.push(joined(&items[start..end], ""));
        start = end;
    }
    Some(numbers.join(","))
}
