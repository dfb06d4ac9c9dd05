//! What a column's heading says about it.

use super::{
    numeral::is_number,
    rate::{self, Found, RateUnit},
    scale::{self, Scale},
    units::{SizeUnit, TimeUnit, with_prefixes_joined},
    vocabulary::{
        CALLS, CALLS_FILLER, CALLS_OR_PARTS, COUNT, DERIVED, EXTREME, LESSER_SIZE, MOMENT, NAME, OTHER_QUANTITY,
        OTHER_SIZE, RATE, REMARK, SETTING, SETTING_FILLER, SIZE, STATISTIC, TIME, is_in, names_a_series,
    },
};

#[derive(Clone, Debug, Default)]
pub(super) struct Heading {
    /// As written.
    pub text: String,
    /// The heading that spans this one and its neighbours.
    pub group: Option<String>,
    pub scale: Scale,
    words: Vec<String>,
    /// The words that stand where a unit would: in brackets, after `in`, before `per`, or last.
    unit_words: Vec<String>,
    /// What stands in each pair of brackets.
    brackets: Vec<String>,
    rate: Option<Found>,
}

impl Heading {
    pub fn new(written: &str) -> Self {
        let text = &*with_prefixes_joined(written);
        let spaced = text.to_lowercase().replace('/', " per ").replace('%', " percent ").replace(['(', '['], " ( ");
        let spaced = spaced.replace("c.v", "cv").replace('σ', " sigma ");
        // A `µ` that was lost in saving must not leave seconds behind.
        let is_apart = |c: char| !c.is_alphanumeric() && !"('?\u{fffd}".contains(c);
        let mut tokens: Vec<&str> = Vec::new();
        for word in spaced.split(is_apart).filter(|word| !word.is_empty()) {
            // As in `timeMs` and `sizeKB`.
            let glued = word.split_at_checked(4).filter(|(stem, unit)| match *stem {
                "time" => *unit != "s" && TimeUnit::named(unit).is_some(),
                _ => *stem == "size" && SizeUnit::named(unit).is_some(),
            });
            tokens.extend(glued.map_or(vec![word], |(stem, unit)| vec![stem, unit]));
        }
        let is_placed = |index: &usize| {
            let before = index.checked_sub(1).map(|before| tokens[before]);
            let after = tokens.get(index + 1).copied();
            let is_extreme = tokens[*index] == "min" && before != Some("(");
            !is_extreme && (matches!(before, Some("(" | "in" | "en")) || matches!(after, None | Some("per" | "(")))
        };
        let mut unit_words: Vec<String> =
            (0..tokens.len()).filter(is_placed).map(|index| tokens[index].into()).collect();
        if unit_words.iter().any(|word| word != "min" && TimeUnit::named(word).is_some()) {
            unit_words.retain(|word| word != "min");
        }
        let brackets = text.split(['(', '[']).skip(1).filter_map(|rest| rest.split([')', ']']).next());
        let has_span = tokens.windows(3).any(|three| {
            is_in("( in per for over", three[0]) && is_number(three[1]) && TimeUnit::named(three[2]).is_some()
        });
        let mut words: Vec<String> = tokens.into_iter().filter(|word| *word != "(").map(Into::into).collect();
        words.extend(camel_case_words(text).filter(|word| is_in(DERIVED, word) || is_in(COUNT, word)));
        let mut heading = Self {
            text: written.into(),
            group: None,
            scale: scale::find(text),
            words,
            unit_words,
            brackets: brackets.map(Into::into).collect(),
            rate: rate::find(text),
        };
        if has_span
            && !heading.has(TIME)
            && (heading.has(COUNT) || heading.has(RATE) || heading.has("blocks speed") || heading.names_bytes())
        {
            // As in `Operations in 10 s`, where the time is how long they were counted.
            heading.rate = heading.rate.or(Some(Found::Unknown));
            heading.scale = Scale::None;
        } else if has_span && heading.scale == Scale::None && heading.brackets.iter().any(|inside| is_number(inside)) {
            heading.scale = Scale::Unclear(1.0);
        }
        heading
    }

    /// One heading from two rows. The lower names the column, unless it is only a unit.
    pub fn stacked(upper: &str, lower: &str) -> Self {
        let below = Self::new(lower);
        if lower.is_empty() || upper.is_empty() {
            Self::new(if lower.is_empty() { upper } else { lower })
        } else if below.is_count() || below.is_derived() || below.has(OTHER_QUANTITY) {
            Self { group: Some(upper.into()), ..below }
        } else if below.is_only_a_unit() && (!below.has("go") || Self::new(upper).size_rank().is_some()) {
            Self { text: upper.into(), ..Self::new(&format!("{upper} ({lower})")) }
        } else {
            let above = Self::new(upper);
            Self {
                text: lower.into(),
                group: Some(upper.into()),
                scale: if below.scale == Scale::None && !below.has_unit() { above.scale } else { below.scale.clone() },
                rate: below.rate.or(above.rate.filter(|_| !below.has_unit())),
                words: [below.words, above.words].concat(),
                unit_words: [below.unit_words, above.unit_words].concat(),
                brackets: [below.brackets, above.brackets].concat(),
            }
        }
    }

    /// Takes `(min)` for the least of several times, and not for minutes, where it stands beside a `max` or a `mean`.
    pub fn settle_minutes(headings: &mut [Self]) {
        for index in 0..headings.len() {
            let own = &headings[index];
            let is_counterpart = |other: &Self| {
                other.has(STATISTIC)
                    && !other.has("min")
                    && (other.is_time() || other.words.len() == 1 || other.words.first() == own.words.first())
            };
            if own.is_in_minutes() && !own.has(STATISTIC) && headings.iter().any(is_counterpart) {
                headings[index].unit_words.retain(|word| word != "min");
            }
        }
    }

    /// Whether it has any word of a list.
    pub fn has(&self, list: &str) -> bool {
        self.words.iter().any(|word| is_in(list, word))
    }

    fn has_only(&self, lists: &[&str]) -> bool {
        self.words.iter().all(|word| lists.iter().any(|list| is_in(list, word)))
    }

    fn has_unit(&self) -> bool {
        self.rate.is_some() || self.time_unit().is_some()
    }

    /// The unit that stands after a power of ten, and that power.
    fn scaled<T>(&self, named: fn(&str) -> Option<T>) -> Option<(T, f64)> {
        if let Scale::Of(factor, unit) = &self.scale { Some((named(unit)?, *factor)) } else { None }
    }

    pub fn time_unit(&self) -> Option<TimeUnit> {
        let scaled = self.scaled(TimeUnit::named).map(|(unit, factor)| TimeUnit { ns: unit.ns * factor });
        scaled.or_else(|| self.unit_words.iter().find_map(|word| TimeUnit::named(word)).filter(|_| self.rate.is_none()))
    }

    pub fn rate_unit(&self) -> Option<RateUnit> {
        let Some(Found::Known(unit)) = self.rate else { return None };
        Some(self.scaled(RateUnit::named).map_or(unit, |(unit, factor)| unit.times(factor)))
    }

    pub fn size_unit(&self) -> Option<SizeUnit> {
        if let Some((unit, factor)) = self.scaled(SizeUnit::named) {
            return Some(SizeUnit { bytes: unit.bytes * factor });
        }
        // As in `(16-byte blocks)`.
        if self.brackets.iter().any(|inside| inside.starts_with(|c: char| c.is_ascii_digit()) || inside.contains('^')) {
            return None;
        }
        let spelled_out = || self.words.iter().filter(|word| word.len() > 1).find_map(|word| SizeUnit::in_prose(word));
        self.unit_words.iter().find_map(|word| SizeUnit::named(word)).or_else(spelled_out)
    }

    /// Whether a caption puts a power of ten on the sizes, or may do so.
    pub fn has_factor_of_sizes(&self) -> bool {
        self.scaled(SizeUnit::named).is_some() || matches!(self.scale, Scale::Unclear(_))
    }

    /// What looks like a unit, for a heading of sizes that has no known one.
    pub fn unknown_unit(&self) -> Option<&str> {
        self.brackets.first().map(String::as_str)
    }

    pub fn names_bytes(&self) -> bool {
        self.words.iter().any(|word| word.len() > 1 && !word.starts_with("bit") && SizeUnit::in_prose(word).is_some())
    }

    pub fn counts_calls(&self) -> bool {
        (self.has(CALLS) && self.has_only(&[CALLS, CALLS_FILLER])) || self.counts_times()
    }

    pub fn counts_calls_or_parts(&self) -> bool {
        self.has(CALLS_OR_PARTS) && self.has_only(&[CALLS_OR_PARTS, CALLS_FILLER])
    }

    /// As `Number of times` does.
    fn counts_times(&self) -> bool {
        self.has("times") && self.has("number num no run repeated executed called") && self.time_unit().is_none()
    }

    /// Whether it counts anything. `Mean of 10 runs` does not.
    pub fn is_count(&self) -> bool {
        let states_a_number = self.words.windows(2).any(|pair| is_number(&pair[0]) && is_in(COUNT, &pair[1]));
        self.counts_calls()
            || self.is_size_of_a_sample()
            || (self.has(COUNT) && !self.is_time() && !self.is_rate() && !states_a_number)
    }

    pub fn is_per_call(&self) -> bool {
        let one = "call op operation iteration iter loop message msg run";
        self.has("latency each") || self.words.windows(2).any(|pair| pair[0] == "per" && is_in(one, &pair[1]))
    }

    pub fn is_statistic(&self) -> bool {
        self.has(STATISTIC) || (self.has("min") && !self.is_in_minutes())
    }

    fn is_in_minutes(&self) -> bool {
        self.unit_words.iter().any(|word| word == "min")
    }

    pub fn is_only_a_unit(&self) -> bool {
        let inside = self.text.trim_matches(['(', ')', '[', ']']);
        (self.words.len() == 1 && (self.time_unit().is_some() || self.size_unit().is_some()))
            || RateUnit::named(inside).is_some()
            || (inside.starts_with(['1', '×', 'x']) && matches!(scale::find(&format!("({inside})")), Scale::Of(..)))
    }

    /// Work over time or time over size, as in `MB/s` and `ns per byte`. `ms/op` is a time.
    pub fn is_rate(&self) -> bool {
        self.rate.is_some() || (self.has(RATE) || self.has("speed")) && self.time_unit().is_none()
    }

    fn is_size_of_a_sample(&self) -> bool {
        self.has(SIZE) && self.has("sample batch") && !self.names_bytes()
    }

    pub fn is_logarithm(&self) -> bool {
        self.has("log2 log10 ln lg")
            || ["log(", "2^n", "2^k", "2^x"].iter().any(|mark| self.text.to_lowercase().contains(mark))
    }

    /// How surely this heads the message sizes. The highest in a header wins.
    pub fn size_rank(&self) -> Option<u8> {
        let is_count = (self.has("count counts cnt") && !self.has("byte")) || self.is_size_of_a_sample();
        let is_other = self.is_time() || self.is_rate() || self.is_derived() || self.has(OTHER_SIZE) || is_count;
        (!is_other && (self.names_bytes() || self.has(SIZE)) && !is_number(&self.text))
            .then(|| u8::from(!self.has(LESSER_SIZE)))
    }

    pub fn is_time(&self) -> bool {
        let is_moment = self.has(MOMENT) && self.time_unit().is_none() && !self.has("to");
        self.rate.is_none() && !self.counts_times() && ((self.has(TIME) && !is_moment) || self.time_unit().is_some())
    }

    /// Whether this heads the time as such, and not one series among others that has a unit.
    pub fn is_the_time(&self) -> bool {
        self.is_time() && (self.has(TIME) || self.is_only_a_unit())
    }

    /// Whether it has only words such as those of `AES-128 encrypt (mean)`.
    pub fn names_a_series(&self) -> bool {
        !self.words.is_empty() && self.words.iter().all(|word| names_a_series(word) || is_in(STATISTIC, word))
    }

    /// How surely this heads the algorithms. The lowest in a header wins.
    pub fn name_rank(&self) -> Option<usize> {
        NAME.split(' ').position(|word| self.has(word))
    }

    /// `2 threads` and `One Word Key` name series, and `key_bits` does not.
    pub fn is_setting(&self) -> bool {
        self.has(SETTING) && self.has_only(&[SETTING, SETTING_FILLER])
    }

    /// Such as a deviation or a ratio.
    pub fn is_derived(&self) -> bool {
        self.has(DERIVED) || self.text.starts_with('±') || self.text.starts_with("+/-")
    }

    pub fn is_extreme(&self) -> bool {
        self.has(EXTREME) && !self.is_in_minutes()
    }

    /// Whether it follows from the time or from its samples.
    pub fn is_outcome(&self) -> bool {
        self.is_derived() || self.is_extreme() || self.is_rate()
    }

    /// Whether it holds something that is known to be no time, such as a count or a size.
    pub fn is_other_quantity(&self) -> bool {
        let is_moment = self.has(TIME) && self.has(MOMENT);
        !self.is_time() && (self.is_count() || self.has(OTHER_QUANTITY) || self.size_rank().is_some() || is_moment)
    }

    pub fn is_remark(&self) -> bool {
        self.text == "#" || is_in(REMARK, &self.words.join("_"))
    }

    pub fn is_unit_column(&self) -> bool {
        self.words.last().is_some_and(|word| word == "unit" || word == "units")
    }
}

/// The later words of each such as `sealCV` and `AesStdDev`.
fn camel_case_words(text: &str) -> impl Iterator<Item = String> {
    let starts = text.char_indices().zip(text.chars().skip(1));
    starts.filter(|((_, this), next)| this.is_ascii_lowercase() && next.is_ascii_uppercase()).map(|((at, _), _)| {
        let word = &text.as_bytes()[at + 1..];
        let capitals = word.iter().take_while(|byte| byte.is_ascii_uppercase()).count();
        let length = capitals + word[capitals..].iter().take_while(|byte| byte.is_ascii_lowercase()).count();
        text[at + 1..][..length].to_lowercase()
    })
}
