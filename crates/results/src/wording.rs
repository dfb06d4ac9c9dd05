//! Lists and quotations that keep a message short, however long the input is, and text that is safe to show.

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
    let shown: String = text.chars().take(MOST_QUOTED).map(|c| if alters_display(c) { ' ' } else { c }).collect();
    format!("'{shown}{}'", if text.chars().nth(MOST_QUOTED).is_some() { "..." } else { "" })
}

/// Whether a character acts on a terminal or on the text around it: the controls of C0 and C1, Unicode's controls of
/// direction and shaping, its line and paragraph separators, and its annotation marks. Joiners, which scripts need, do not.
pub fn alters_display(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{206f}' | '\u{fff9}'..='\u{fffb}')
}

/// Writes each such character, but for a line feed or a tab, as JSON would escape it. JSON keeps its value.
pub fn with_json_escapes(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        match alters_display(character) && !matches!(character, '\n' | '\t') {
            true => escaped += &format!("\\u{:04x}", u32::from(character)),
            false => escaped.push(character),
        }
    }
    escaped
}
