//! One cell's number, in any locale.

use super::{
    rate::Unit,
    units::{DecimalMark, SizeUnit},
};

const GROUP_SPACES: [char; 7] = [' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’', '_'];

/// What a numeral shows of the decimal mark.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shows {
    Nothing,
    Decimal(DecimalMark),
    /// One mark before three digits, as in `1,024`, which may be the decimal mark or part the thousands.
    Either(DecimalMark),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Numeral<'a> {
    negative: bool,
    mantissa: &'a str,
    exponent: &'a str,
    pub shows: Shows,
    /// Empty, `%`, or a unit of size, time or rate.
    pub unit: &'a str,
}

impl<'a> Numeral<'a> {
    pub fn parse(cell: &'a str) -> Option<Self> {
        // Spreadsheets put these before a number to keep it as text.
        let cell = cell.trim_start_matches(['\'', '=', '"']).trim_end_matches('"');
        let unsigned = cell.strip_prefix(['-', '−', '–']);
        let text = unsigned.unwrap_or(cell.strip_prefix('+').unwrap_or(cell));
        let in_mantissa = |c: char| c.is_ascii_digit() || c == '.' || c == ',' || GROUP_SPACES.contains(&c);
        let mantissa =
            text[..text.find(|c| !in_mantissa(c)).unwrap_or(text.len())].trim_end_matches(char::is_whitespace);
        let (exponent, rest) = split_exponent(&text[mantissa.len()..]);
        let unit = match rest.split_once('±') {
            Some((own, tolerance)) if own.trim().is_empty() => {
                tolerance.trim_start_matches(in_mantissa).trim_end_matches('%')
            }
            Some((own, _)) => own.trim(),
            None => rest.trim(),
        };
        let shows = match shows(mantissa)? {
            Shows::Either(mark) if !exponent.is_empty() => Shows::Decimal(mark),
            shows => shows,
        };
        (unit.is_empty() || is_unit(unit)).then_some(Self {
            negative: unsigned.is_some(),
            mantissa,
            exponent,
            shows,
            unit,
        })
    }

    pub fn proven_mark(&self) -> Option<DecimalMark> {
        if let Shows::Decimal(mark) = self.shows { Some(mark) } else { None }
    }

    /// The bytes in its unit, if that is one of size; else 1.
    pub fn size_factor(&self) -> f64 {
        SizeUnit::named(self.unit).map_or(1.0, |unit| unit.bytes)
    }

    pub fn is_round_thousand(&self) -> bool {
        self.mantissa.ends_with("000")
    }

    /// The value where `decimal` is the decimal mark. It may be infinite.
    pub fn value(&self, decimal: DecimalMark) -> f64 {
        let kept = |c: char| match c {
            '.' | ',' => (DecimalMark::of(c) == decimal).then_some('.'),
            _ => c.is_ascii_digit().then_some(c),
        };
        let plain: String = self.mantissa.chars().filter_map(kept).chain(self.exponent.chars()).collect();
        let magnitude: f64 = plain.parse().unwrap_or(f64::INFINITY);
        if self.negative && magnitude > 0.0 { -magnitude } else { magnitude }
    }
}

pub(super) fn is_unit(word: &str) -> bool {
    word == "%" || Unit::named(word).is_some() || SizeUnit::named(word).is_some()
}

pub(super) fn is_number(cell: &str) -> bool {
    Numeral::parse(cell).is_some()
}

/// Whether a cell says that there is no figure.
pub(super) fn is_missing(cell: &str) -> bool {
    let words = ["", "-", "--", "–", "—", "n/a", "na", "n.a.", "#n/a", "null", "none"];
    words.iter().any(|word| cell.eq_ignore_ascii_case(word))
}

fn split_exponent(text: &str) -> (&str, &str) {
    let Some(signed) = text.strip_prefix(['e', 'E']) else { return ("", text) };
    let digits = signed.strip_prefix(['+', '-']).unwrap_or(signed);
    let rest = digits.trim_start_matches(|c: char| c.is_ascii_digit());
    text.split_at(if rest.len() == digits.len() { 0 } else { text.len() - rest.len() })
}

/// `None` if the marks stand where no locale puts them.
fn shows(mantissa: &str) -> Option<Shows> {
    let all_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    let Some(at) = mantissa.rfind(['.', ',']) else {
        return (!mantissa.is_empty() && (all_digits(mantissa) || is_grouped(mantissa))).then_some(Shows::Nothing);
    };
    let (whole, fraction) = (&mantissa[..at], &mantissa[at + 1..]);
    let last = char::from(mantissa.as_bytes()[at]);
    let mark = DecimalMark::of(last);
    if !all_digits(fraction) || (fraction.is_empty() && (last == ',' || whole.is_empty())) {
        None
    } else if whole.contains(last) {
        is_grouped(mantissa).then_some(Shows::Decimal(mark.other()))
    } else if !all_digits(whole) {
        is_grouped(whole).then_some(Shows::Decimal(mark))
    } else {
        Some(if is_grouped(mantissa) { Shows::Either(mark) } else { Shows::Decimal(mark) })
    }
}

/// Whether one separator parts the digits in threes, or in twos and a last three as in India.
fn is_grouped(text: &str) -> bool {
    let Some(separator) = text.chars().find(|c| !c.is_ascii_digit()) else { return false };
    let last = text.matches(separator).count();
    let fits = |(index, group): (usize, &str)| {
        let lengths = match index {
            0 => 1..=3,
            _ if index < last && separator == ',' => 2..=3,
            _ => 3..=3,
        };
        lengths.contains(&group.len()) && group.bytes().all(|byte| byte.is_ascii_digit())
    };
    !text.starts_with('0') && text.split(separator).enumerate().all(fits)
}
