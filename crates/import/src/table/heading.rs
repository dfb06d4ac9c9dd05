//! What a column's heading says about it.

use super::{SizeUnit, TimeUnit, numeral::is_number};

const SIZE: [&str; 14] = [
    "size",
    "sizes",
    "length",
    "len",
    "payload",
    "filesize",
    "blocksize",
    "datasize",
    "größe",
    "groesse",
    "dateigröße",
    "länge",
    "taille",
    "tamaño",
];
const TIME: [&str; 13] = [
    "time", "times", "duration", "elapsed", "latency", "runtime", "walltime", "zeit", "dauer", "laufzeit", "temps",
    "durée", "tiempo",
];
const NAME: [&str; 11] = [
    "algorithm",
    "algorithms",
    "algo",
    "alg",
    "cipher",
    "algorithmus",
    "algorithme",
    "algoritmo",
    "name",
    "series",
    "hash",
];
/// Words of columns that say how a time was taken, so that rows which differ in them are never pooled.
const SETTING: [&str; 27] = [
    "machine",
    "host",
    "platform",
    "implementation",
    "impl",
    "library",
    "provider",
    "backend",
    "version",
    "operation",
    "op",
    "direction",
    "mode",
    "threads",
    "thread",
    "cores",
    "workers",
    "processes",
    "users",
    "split",
    "place",
    "key",
    "keysize",
    "keylen",
    "rounds",
    "compiler",
    "language",
];
/// Words of columns that follow from the time, or from its samples.
const OUTCOME: [&str; 27] = [
    "low",
    "high",
    "lower",
    "upper",
    "min",
    "max",
    "std",
    "stddev",
    "stdev",
    "sd",
    "deviation",
    "variance",
    "error",
    "err",
    "stderr",
    "ci",
    "cycles",
    "cpb",
    "coefficient",
    "samples",
    "speedup",
    "efficiency",
    "ratio",
    "percent",
    "throughput",
    "rate",
    "bandwidth",
];
/// Whole headings of columns that only count or describe the rows.
const REMARK: [&str; 25] = [
    "note",
    "notes",
    "comment",
    "comments",
    "remark",
    "remarks",
    "grade",
    "standing",
    "date",
    "timestamp",
    "run",
    "runs",
    "trial",
    "repeat",
    "repetition",
    "rep",
    "sample",
    "iteration",
    "id",
    "index",
    "no",
    "nr",
    "row",
    "unnamed 0",
    "as run ns",
];
/// Words of columns that sum up several samples, besides `min`.
const STATISTIC: [&str; 8] = ["max", "maximum", "mean", "avg", "average", "median", "best", "worst"];
/// Words of columns that count calls.
const CALLS: [&str; 12] = [
    "iterations",
    "iters",
    "ops",
    "operations",
    "calls",
    "loops",
    "messages",
    "repetitions",
    "reps",
    "runs",
    "count",
    "n",
];

#[derive(Clone, Debug, Default)]
pub(super) struct Heading {
    /// As written.
    pub text: String,
    /// The heading that spans this one and its neighbours.
    pub group: Option<String>,
    words: Vec<String>,
    /// The words that stand where a unit would: in brackets, after `in`, before `per`, or last.
    unit_words: Vec<String>,
    /// What stands in each pair of brackets.
    brackets: Vec<String>,
}

impl Heading {
    pub fn new(text: &str) -> Self {
        let spaced = text.to_lowercase().replace('/', " per ").replace('%', " percent ").replace(['(', '['], " ( ");
        let mut tokens: Vec<&str> = Vec::new();
        for word in spaced.split(|c: char| !c.is_alphanumeric() && !"('".contains(c)).filter(|word| !word.is_empty()) {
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
        let brackets = brackets.map(Into::into).collect();
        let words = tokens.into_iter().filter(|word| *word != "(").map(Into::into).collect();
        Self { text: text.into(), group: None, words, unit_words, brackets }
    }

    /// One heading from two rows. The lower names the column, unless it is only a unit.
    pub fn stacked(upper: &str, lower: &str) -> Self {
        let below = Self::new(lower);
        if lower.is_empty() || upper.is_empty() {
            Self::new(if lower.is_empty() { upper } else { lower })
        } else if below.is_only_a_unit() && (!below.has(&["go"]) || Self::new(upper).size_rank().is_some()) {
            Self { text: upper.into(), ..Self::new(&format!("{upper} ({lower})")) }
        } else {
            let above = Self::new(upper);
            let (words, unit_words) =
                ([below.words, above.words].concat(), [below.unit_words, above.unit_words].concat());
            Self {
                text: lower.into(),
                group: Some(upper.into()),
                words,
                unit_words,
                brackets: [below.brackets, above.brackets].concat(),
            }
        }
    }

    /// Takes `(min)` for the least of several times, and not for minutes, where it stands beside a `max` or a `mean`.
    pub fn settle_minutes(headings: &mut [Self]) {
        for index in 0..headings.len() {
            let own = &headings[index];
            let is_counterpart = |other: &Self| {
                other.has(&STATISTIC)
                    && !other.has(&["min"])
                    && (other.is_time() || other.words.len() == 1 || other.words.first() == own.words.first())
            };
            if own.unit_words.iter().any(|word| word == "min")
                && !own.has(&STATISTIC)
                && headings.iter().any(is_counterpart)
            {
                headings[index].unit_words.retain(|word| word != "min");
            }
        }
    }

    pub fn has(&self, words: &[&str]) -> bool {
        self.words.iter().any(|word| words.contains(&word.as_str()))
    }

    pub fn time_unit(&self) -> Option<TimeUnit> {
        self.unit_words.iter().find_map(|word| TimeUnit::named(word)).filter(|_| !self.is_rate())
    }

    pub fn size_unit(&self) -> Option<SizeUnit> {
        // As in `(1000 bytes)` and `(10^6 B)`.
        if self.brackets.iter().any(|inside| inside.contains("00") || inside.contains('^')) {
            return None;
        }
        let spelled_out = || self.words.iter().filter(|word| word.len() > 1).find_map(|word| SizeUnit::in_prose(word));
        self.unit_words.iter().find_map(|word| SizeUnit::named(word)).or_else(spelled_out)
    }

    /// What looks like a unit, for a heading of sizes that has no known one.
    pub fn unknown_unit(&self) -> Option<&str> {
        self.brackets.first().map(String::as_str)
    }

    pub fn names_bytes(&self) -> bool {
        self.words.iter().any(|word| word.len() > 1 && !word.starts_with("bit") && SizeUnit::in_prose(word).is_some())
    }

    pub fn counts_calls(&self) -> bool {
        let is_filler =
            |word: &str| ["number", "num", "no", "of", "total", "iteration", "call", "op", "loop"].contains(&word);
        self.has(&CALLS) && self.words.iter().all(|word| CALLS.contains(&word.as_str()) || is_filler(word))
    }

    pub fn is_per_call(&self) -> bool {
        let one = ["call", "op", "operation", "iteration", "iter", "loop", "message", "msg", "run"];
        self.has(&["latency", "each"])
            || self.words.windows(2).any(|pair| pair[0] == "per" && one.contains(&pair[1].as_str()))
    }

    pub fn is_statistic(&self) -> bool {
        self.has(&STATISTIC) || (self.has(&["min"]) && !self.is_in_minutes())
    }

    fn is_in_minutes(&self) -> bool {
        self.unit_words.iter().any(|word| word == "min")
    }

    pub fn is_only_a_unit(&self) -> bool {
        self.words.len() == 1 && (self.time_unit().is_some() || self.size_unit().is_some())
    }

    /// Work over time or time over size, as in `MB/s` and `ns per byte`. `ms/op` is a time.
    fn is_rate(&self) -> bool {
        let is_work = |word: &str| {
            SizeUnit::named(word).is_some()
                || word.ends_with("bit")
                || word.ends_with("bits")
                || ["ops", "op", "operations", "calls", "chars"].contains(&word)
        };
        let divides = |words: &[String]| {
            let (over, under) = (words[0].as_str(), words[2].as_str());
            let per_size =
                (TIME.contains(&over) || TimeUnit::named(over).is_some()) && SizeUnit::named(under).is_some();
            words[1] == "per" && (per_size || (is_work(over) && TimeUnit::named(under).is_some()))
        };
        self.words.windows(3).any(divides) || self.words.iter().any(|word| word.ends_with("bps"))
    }

    /// How surely this heads the message sizes. The highest in a header wins.
    pub fn size_rank(&self) -> Option<u8> {
        if is_number(&self.text)
            || self.is_time()
            || self.is_rate()
            || self.has(&["key", "tag", "iv", "digest", "percent", "percentage", "share", "fraction"])
        {
            return None;
        }
        (self.names_bytes() || self.has(&SIZE)).then_some(if self.has(&["block", "blocksize", "buffer", "total"]) {
            0
        } else {
            1
        })
    }

    pub fn is_time(&self) -> bool {
        !self.is_rate() && (self.has(&TIME) || self.time_unit().is_some())
    }

    /// Whether this heads the time as such, and not one series among others that has a unit.
    pub fn is_the_time(&self) -> bool {
        self.is_time() && (self.has(&TIME) || self.is_only_a_unit())
    }

    /// How surely this heads the algorithms. The lowest in a header wins.
    pub fn name_rank(&self) -> Option<usize> {
        NAME.iter().position(|word| self.has(&[word]))
    }

    pub fn is_setting(&self) -> bool {
        // `2 threads` and `One Word Key` name series, and `key_bits` does not.
        let is_generic = |word: &String| {
            let others =
                ["fresh", "in", "bits", "bit", "bytes", "size", "length", "count", "n", "num", "number", "of", "name"];
            SETTING.contains(&word.as_str()) || others.contains(&word.as_str())
        };
        self.has(&SETTING) && self.words.iter().all(is_generic)
    }

    pub fn is_outcome(&self) -> bool {
        (self.has(&OUTCOME) && !self.is_in_minutes())
            || self.is_rate()
            || self.has(&["speed"]) && self.time_unit().is_none()
    }

    pub fn is_remark(&self) -> bool {
        self.text == "#" || REMARK.contains(&self.words.join(" ").as_str())
    }

    pub fn is_unit_column(&self) -> bool {
        self.words.last().is_some_and(|word| word == "unit" || word == "units")
    }
}

/// The unit in a title or caption such as `Times (ms)` or `execution times in seconds`.
pub(super) fn unit_in_caption<T>(caption: &str, named: fn(&str) -> Option<T>) -> Option<T> {
    let lower = caption.to_lowercase();
    let starts =
        ["(", "[", " in ", "(in ", "[in ", "unit: ", "units: "].into_iter().flat_map(|lead| lower.split(lead).skip(1));
    starts
        .filter_map(|rest| rest.split([' ', ')', ']', ',', '.', ';', ':']).next())
        .filter(|word| *word != "min" || !Heading::new(caption).has(&STATISTIC))
        .find_map(named)
}
