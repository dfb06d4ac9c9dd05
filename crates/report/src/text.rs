//! Plain text for any format.

use ciphergauge_results::wording::alters_display;
use unicode_width::UnicodeWidthStr;

/// Shows controls as escapes, so that a label cannot move the cursor, change a colour or reverse the figures after it.
pub fn printable(text: &str) -> String {
    text.chars().map(|c| if alters_display(c) { c.escape_default().to_string() } else { c.into() }).collect()
}

pub(crate) fn wrapped(text: &str, marker: &str, width: usize) -> String {
    let (mut lines, mut used) = (marker.to_owned(), 0);
    for word in printable(text).split(' ') {
        if used > 0 && marker.len() + used + 1 + word.width() > width {
            lines += &format!("\n{:1$}", "", marker.len());
            used = 0;
        } else if used > 0 {
            lines.push(' ');
            used += 1;
        }
        lines += word;
        used += word.width();
    }
    lines + "\n"
}
