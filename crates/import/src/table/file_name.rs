//! A size within the name of a file or a case, as in `sample_10MB.txt`.

use std::ops::Range;

use super::units::SizeUnit;

/// In the names of these, `4k` is a resolution.
const PICTURES: [&str; 7] = [".mp4", ".mkv", ".mov", ".avi", ".jpg", ".jpeg", ".png"];

pub(super) struct SizeInName<'a> {
    name: &'a str,
    place: Range<usize>,
    value: f64,
    unit: SizeUnit,
}

impl<'a> SizeInName<'a> {
    /// `None` unless the name holds exactly one size, with its unit.
    pub fn find(name: &'a str) -> Option<Self> {
        let bytes = name.as_bytes();
        let continues = |at: usize| match bytes[..at] {
            [.., last] if last.is_ascii_digit() => true,
            [.., digit, b'.'] => digit.is_ascii_digit(),
            _ => false,
        };
        let starts = (0..bytes.len()).filter(|at| bytes[*at].is_ascii_digit() && !continues(*at));
        let mut sizes = starts.filter_map(|start| Self::at(name, start));
        sizes.next().filter(|_| sizes.next().is_none())
    }

    fn at(name: &'a str, start: usize) -> Option<Self> {
        let (before, rest) = name.split_at(start);
        let (number, rest) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit() && c != '.')?);
        let spaced = rest.strip_prefix([' ', '_', '-']).unwrap_or(rest);
        let word = &spaced[..spaced.find(|c: char| !c.is_alphanumeric()).unwrap_or(spaced.len())];
        let lower = word.to_lowercase();
        // `blake2b`, `aes_128_b` and a key of `128bit` are no sizes.
        let is_apart = !before.ends_with(char::is_alphabetic) && (spaced.len() == rest.len() || rest.starts_with(' '));
        let is_picture = || PICTURES.iter().any(|extension| name.to_lowercase().ends_with(extension));
        let is_unit = !lower.contains("bit") && lower != "go" && (word.len() > 1 || (is_apart && !is_picture()));
        // `1_5mb` may be one and a half, and `1,024 KB` is not 24.
        let joined =
            before.strip_suffix(['_', ',', ' ']).map(|it| (it, it.trim_end_matches(|c: char| c.is_ascii_digit())));
        let follows_a_number = joined.is_some_and(|(with, without)| {
            (1..=2).contains(&(with.len() - without.len())) && !without.ends_with(char::is_alphabetic)
        });
        let may_be_its_end = ["5", "25", "75"].contains(&number) || number.starts_with('0') || before.ends_with(',');
        let unit = SizeUnit::named(word).filter(|_| is_unit && !(follows_a_number && may_be_its_end))?;
        let place = start..name.len() - spaced.len() + word.len();
        Some(Self { name, place, value: number.parse().ok().filter(|_| !number.ends_with('.'))?, unit })
    }

    /// With `is_binary`, `MB` stands for `MiB`.
    pub fn bytes(&self, is_binary: bool) -> f64 {
        self.value * if is_binary { 1024_f64.powf(self.unit.bytes.log(1024.0).round()) } else { self.unit.bytes }
    }

    /// The name with `*` in the place of its size.
    pub fn pattern(&self) -> String {
        format!("{}*{}", &self.name[..self.place.start], &self.name[self.place.end..])
    }
}
