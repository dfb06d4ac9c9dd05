//! What the titles and captions around a table say of its figures.

use super::{
    calls::are_many_in, grid::Row, heading::Heading, rate::Unit, scale::Scale, units::TimeUnit, vocabulary::STATISTIC,
};

/// Each unit comes with the line that names it.
pub(super) struct Captions {
    pub time: Option<(TimeUnit, usize)>,
    pub rate: Option<(Unit, usize)>,
    pub speak_of_many_calls: bool,
}

impl Captions {
    pub fn read(rows: &[Row]) -> Self {
        let texts = || rows.iter().map(|row| (Heading::new(&row.text()), row.line()));
        let mut rates = texts().filter_map(|(text, line)| Some((Unit::Rate(text.rate_unit()?), line)));
        let rate = rates.next().filter(|(first, _)| rates.all(|(other, _)| other == *first));
        let has_factor = texts().any(|(text, _)| matches!(text.scale, Scale::Unclear(_)));
        let mut scaled = texts().filter(|(text, _)| matches!(text.scale, Scale::Of(..)));
        let scaled = scaled.find_map(|(text, line)| Some((text.time_unit()?, line)));
        let time = scaled.or_else(|| unit_in_captions(rows, TimeUnit::named));
        let speak_of_many_calls = rows.iter().any(|row| are_many_in(&row.text()));
        Self { time: time.filter(|_| !has_factor), rate: rate.filter(|_| !has_factor), speak_of_many_calls }
    }
}

/// The unit that titles and captions name, if they agree, and the line of the first.
pub(super) fn unit_in_captions<T: PartialEq>(captions: &[Row], named: fn(&str) -> Option<T>) -> Option<(T, usize)> {
    let mut units = captions.iter().flat_map(|row| {
        let in_cells = row.filled().filter_map(move |(_, cell)| unit_in_caption(cell, named));
        in_cells.chain(unit_in_caption(&row.text(), named)).map(|unit| (unit, row.line()))
    });
    units.next().filter(|(first, _)| units.all(|(other, _)| other == *first))
}

/// As in `Times (ms)` or `execution times in seconds`.
fn unit_in_caption<T>(caption: &str, named: fn(&str) -> Option<T>) -> Option<T> {
    let lower = caption.to_lowercase();
    let starts =
        ["(", "[", " in ", "(in ", "[in ", "unit: ", "units: "].into_iter().flat_map(|lead| lower.split(lead).skip(1));
    starts
        .filter_map(|rest| rest.split([' ', ')', ']', ',', '.', ';', ':']).next())
        .filter(|word| *word != "min" || !Heading::new(caption).has(STATISTIC))
        .find_map(named)
}
