//! Text that was copied from a terminal.

use std::{borrow::Cow, sync::LazyLock};

use regex_lite::Regex;

/// What was pasted or piped from a terminal can hold its codes for colours.
pub(crate) fn without_colours(text: &str) -> Cow<'_, str> {
    static CODE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\x1b\[[0-9;?]*[A-Za-z]").expect("the pattern is valid"));
    if text.contains('\x1b') { CODE.replace_all(text, "") } else { text.into() }
}
