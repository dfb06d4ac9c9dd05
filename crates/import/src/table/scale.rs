//! Powers of ten in a heading, as in `Time (10^-3 s)`.

use std::sync::LazyLock;

use regex_lite::{Captures, Regex};

use super::{rate::Unit, units::SizeUnit};

/// A power whose exponent is written out.
const POWER: &str =
    r"10 ?(?:\^|\*\*) ?[({]?(?<caret>[-+]?\d{1,2})[)}]?|(?:1(?:\.0)?|\b)e(?<e>[-+]\d{1,2})|1e(?<unsigned>\d{1,2})";
const WORDS: &str = "hundred|thousand|million|billion";

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) enum Scale {
    #[default]
    None,
    /// A factor, and the unit that it stands before.
    Of(f64, String),
    /// A factor apart from any unit, as in `Time ×10³`. Authors differ on whether to multiply or to divide by it.
    Unclear(f64),
}

pub(super) fn find(heading: &str) -> Scale {
    static BEFORE_A_UNIT: LazyLock<Regex> = LazyLock::new(|| {
        let factor = format!(
            r"{POWER}|10(?<flat>-\d)|(?<plain>1(?:[,' ]?0)+|1,?024|0[.,]0*1)s?|1/(?<part>10+)|(?<nth>ten|{WORDS})ths?|(?<word>{WORDS})s?"
        );
        let pattern = format!(
            r"(?i)(?:[(\[/]|\bin )\s*[x*]?\s*(?:{factor})(?: of(?: an?)?)?[ x*]*(?<unit>[^\d()\[\],]+)(?:[)\],]|$)"
        );
        Regex::new(&pattern).expect("the pattern is valid")
    });
    static ANYWHERE: LazyLock<Regex> = LazyLock::new(|| {
        let plain = r"(?:\bx|[*/(\[]|\bin) ?(?:x ?)?(?<plain>1(?:,?0){2,}|0[.,]0*1)s?|(?:\bx|[*(\[]) ?10e?(?<flat>-\d)";
        let pattern = format!(
            r"(?i)(?:(?:\b|x)(?:{POWER})|{plain}|\b(?<nth>ten|{WORDS})ths?|\b(?<word>{WORDS})s?)(?:\b| |$) ?(?<after>[a-z]*)"
        );
        Regex::new(&pattern).expect("the pattern is valid")
    });
    if !heading.contains(|c: char| c.is_ascii_digit()) && !has_number_word(heading) {
        return Scale::None;
    }
    let text = plain(heading);
    let is_unit = |unit: &str| Unit::named(unit).is_some() || SizeUnit::named(unit).is_some();
    // A number of calls, as in `Time for 10^6 calls`, is no factor.
    let counts = |after: &str| after.len() > 2 && after.ends_with('s') && !is_unit(after);
    // `1000s` and `thousands` are no numbers of seconds.
    let is_plural = |found: &Captures| {
        let factor = found.name("word").or(found.name("plain").filter(|plain| plain.as_str().starts_with('1')));
        factor.is_some_and(|factor| text[factor.end()..].starts_with('s')) && found["unit"].trim() == "s"
    };
    if let Some(found) = BEFORE_A_UNIT.captures_iter(&text).find(|it| is_unit(it["unit"].trim()) && !is_plural(it)) {
        Scale::Of(factor(&found), found["unit"].trim().into())
    } else {
        let apart = ANYWHERE.captures_iter(&text).find(|found| !counts(&found["after"]));
        apart.map_or(Scale::None, |found| Scale::Unclear(factor(&found)))
    }
}

fn has_number_word(heading: &str) -> bool {
    let lower = heading.to_lowercase();
    WORDS.split('|').chain(["tenth"]).any(|word| lower.contains(word))
}

/// With superscripts after a caret, and one sign each for minus and times.
fn plain(heading: &str) -> String {
    let (mut text, mut is_raised) = (String::new(), false);
    for c in heading.replace("\\times", "x").replace("<sup>", "^").replace("</sup>", "").chars() {
        let lowered = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻".chars().zip("0123456789-".chars()).find(|(raised, _)| *raised == c);
        text.extend((lowered.is_some() && !is_raised).then_some('^'));
        is_raised = lowered.is_some();
        text.extend(match c {
            '−' | '–' => Some('-'),
            '×' | '·' => Some('*'),
            '_' | '\u{a0}' => Some(' '),
            '$' => None,
            _ => Some(lowered.map_or(c, |(_, digit)| digit)),
        });
    }
    text
}

fn factor(found: &Captures) -> f64 {
    let part = |name: &str| found.name(name).map(|part| part.as_str());
    let number = match (
        part("caret").or(part("e")).or(part("unsigned")).or(part("flat")),
        part("plain"),
        part("part"),
        part("word"),
    ) {
        (Some(exponent), ..) => format!("1e{exponent}"),
        (_, Some(plain), ..) if plain.starts_with('0') => plain.replace(',', "."),
        (_, Some(plain), ..) => plain.replace([',', '\'', ' '], ""),
        (_, _, Some(part), _) => format!("1e-{}", part.len() - 1),
        (.., word) => {
            let named = word.or(part("nth")).unwrap_or_default();
            let place = WORDS.split('|').position(|known| named.eq_ignore_ascii_case(known));
            format!("1e{}{}", if word.is_some() { "" } else { "-" }, place.map_or(1, |place| [2, 3, 6, 9][place]))
        }
    };
    number.parse().expect("the patterns admit only numbers")
}
