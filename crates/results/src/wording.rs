//! Lists and quotations that keep a message short, however long the input is.

const MOST_LISTED: usize = 12;
const MOST_QUOTED: usize = 60;

/// The first few of `count` items.
pub fn list(items: impl IntoIterator<Item = impl ToString>, count: usize) -> String {
    let listed: Vec<String> = items.into_iter().take(MOST_LISTED).map(|item| item.to_string()).collect();
    let more = if count > listed.len() { format!(" and {} more", count - listed.len()) } else { String::new() };
    listed.join(", ") + &more
}

pub fn lines(numbers: &[usize]) -> String {
    format!("line{} {}", if numbers.len() == 1 { "" } else { "s" }, list(numbers, numbers.len()))
}

/// A user's text in quotes, without characters that a terminal would act on.
pub fn quoted(text: &str) -> String {
    let shown: String = text.chars().take(MOST_QUOTED).map(|c| if c.is_control() { ' ' } else { c }).collect();
    format!("'{shown}{}'", if text.chars().nth(MOST_QUOTED).is_some() { "..." } else { "" })
}
