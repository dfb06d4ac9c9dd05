//! Formulas such as `time[des-ede-ecb] / time[des-ecb]`: arithmetic on what was measured.

use ciphergauge_catalog::{did_you_mean, nearest};
use ciphergauge_results::Percentile;
use serde::Deserialize;

/// Keeps the recursion of the parser and of its users shallow.
const MOST_CHARACTERS: usize = 500;
const UNITS: [(&str, f64); 4] = [("ns", 1e-9), ("us", 1e-6), ("ms", 1e-3), ("s", 1.0)];
const QUANTITIES: [(&str, Quantity); 21] = [
    ("time", Quantity::Time),
    ("bytes", Quantity::Bytes),
    ("coefficient", Quantity::Coefficient),
    ("speed_up", Quantity::SpeedUp),
    ("saved", Quantity::Saved),
    ("mhz", Quantity::Mhz),
    ("runs", Quantity::Runs),
    ("mean", Quantity::Mean),
    ("deviation", Quantity::Deviation),
    ("standard_error", Quantity::StandardError),
    ("interpolated", Quantity::Interpolated),
    ("fitted", Quantity::Line(LinePart::Fitted)),
    ("intercept", Quantity::Line(LinePart::Intercept)),
    ("slope", Quantity::Line(LinePart::Slope)),
    ("correlation", Quantity::Line(LinePart::Correlation)),
    ("r_squared", Quantity::Line(LinePart::RSquared)),
    ("requests_per_second", Quantity::Load(LevelPart::Throughput)),
    ("latency", Quantity::Load(LevelPart::MeanLatency)),
    ("p50", Quantity::Load(LevelPart::Percentile(Percentile::P50))),
    ("p99", Quantity::Load(LevelPart::Percentile(Percentile::P99))),
    ("p999", Quantity::Load(LevelPart::Percentile(Percentile::P999))),
];

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub(crate) enum Formula {
    Number(f64),
    Quantity(Quantity),
    /// With words that say more of the case, as in `time[md5]`.
    Within(String, Box<Formula>),
    /// Over all the sizes of the experiment.
    Average(Box<Formula>),
    Operation(Box<Formula>, Operator, Box<Formula>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operator {
    Plus,
    Minus,
    Times,
    Over,
}

/// Times are in seconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Quantity {
    Time,
    Bytes,
    Coefficient,
    SpeedUp,
    Saved,
    Mhz,
    Runs,
    Mean,
    Deviation,
    StandardError,
    Interpolated,
    Line(LinePart),
    Load(LevelPart),
}

/// Of a level of load.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LevelPart {
    Throughput,
    MeanLatency,
    Percentile(Percentile),
}

/// Of the line by least squares through all the sizes of the experiment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LinePart {
    Fitted,
    Intercept,
    Slope,
    Correlation,
    RSquared,
}

impl Formula {
    pub fn within(&self, words: &str) -> Self {
        Self::Within(words.into(), Box::new(self.clone()))
    }

    pub fn over(self, below: Self) -> Self {
        Self::Operation(Box::new(self), Operator::Over, Box::new(below))
    }

    /// Whether its value is the same in any unit of time, so that cycles can stand for seconds.
    pub fn is_ratio(&self) -> bool {
        self.power_of_time() == Some(0)
    }

    /// `None` where it holds a time that has no equal in cycles, or adds unlike things.
    fn power_of_time(&self) -> Option<i32> {
        use Quantity::{Bytes, Coefficient, Interpolated, Runs, Saved, SpeedUp, Time};
        match self {
            Self::Number(_) | Self::Quantity(Bytes | Coefficient | SpeedUp | Saved | Runs) => Some(0),
            Self::Quantity(Time | Interpolated) => Some(1),
            Self::Quantity(_) => None,
            Self::Within(_, inner) | Self::Average(inner) => inner.power_of_time(),
            Self::Operation(left, operator, right) => {
                let (left, right) = (left.power_of_time()?, right.power_of_time()?);
                match operator {
                    Operator::Plus | Operator::Minus => (left == right).then_some(left),
                    Operator::Times => Some(left + right),
                    Operator::Over => Some(left - right),
                }
            }
        }
    }

    /// The words in force at each quantity.
    pub fn cases(&self, words: &str) -> Vec<String> {
        self.quantities(words).into_iter().map(|(_, words)| words).collect()
    }

    pub fn quantities(&self, words: &str) -> Vec<(Quantity, String)> {
        match self {
            Self::Number(_) => Vec::new(),
            Self::Quantity(quantity) => vec![(*quantity, words.into())],
            Self::Within(more, inner) => inner.quantities(&format!("{words} {more}")),
            Self::Average(inner) => inner.quantities(words),
            Self::Operation(left, _, right) => [left.quantities(words), right.quantities(words)].concat(),
        }
    }
}

impl TryFrom<String> for Formula {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        if text.len() > MOST_CHARACTERS {
            return Err(format!("the formula is over the limit of {MOST_CHARACTERS} characters; shorten it"));
        }
        let mut parser = Parser { rest: &text };
        let formula = parser.sum()?;
        if parser.rest.trim().is_empty() { Ok(formula) } else { Err(parser.expected("+, -, * or /")) }
    }
}

struct Parser<'a> {
    rest: &'a str,
}

impl<'a> Parser<'a> {
    fn sum(&mut self) -> Result<Formula, String> {
        self.chain([('+', Operator::Plus), ('-', Operator::Minus)], Self::product)
    }

    fn product(&mut self) -> Result<Formula, String> {
        self.chain([('*', Operator::Times), ('/', Operator::Over)], Self::term)
    }

    fn chain(
        &mut self,
        operators: [(char, Operator); 2],
        operand: fn(&mut Self) -> Result<Formula, String>,
    ) -> Result<Formula, String> {
        let mut left = operand(self)?;
        while let Some((_, operator)) = operators.into_iter().find(|(sign, _)| self.takes(*sign)) {
            left = Formula::Operation(Box::new(left), operator, Box::new(operand(self)?));
        }
        Ok(left)
    }

    fn term(&mut self) -> Result<Formula, String> {
        let term = if self.takes('(') { self.bracketed()? } else { self.word()? };
        if !self.takes('[') {
            return Ok(term);
        }
        let (words, rest) = self.rest.split_once(']').ok_or("a [ in the formula is never closed; add ]")?;
        self.rest = rest;
        Ok(term.within(words))
    }

    fn bracketed(&mut self) -> Result<Formula, String> {
        let inner = self.sum()?;
        if self.takes(')') { Ok(inner) } else { Err(self.expected(")")) }
    }

    fn word(&mut self) -> Result<Formula, String> {
        self.rest = self.rest.trim_start();
        if self.rest.starts_with(|c: char| c.is_ascii_digit() || c == '.' || c == '-') {
            let digits = self.take(|before, c| {
                c.is_ascii_digit()
                    || "._eE".contains(c)
                    || ("+-".contains(c) && matches!(before, None | Some('e' | 'E')))
            });
            let number = digits.replace('_', "").parse().ok().filter(|number: &f64| number.is_finite());
            return number.map(Formula::Number).ok_or_else(|| format!("'{digits}' is not a number"));
        }
        let name = self.take(|_, c| c.is_alphanumeric() || c == '_');
        let unit = || UNITS.iter().find(|(unit, _)| *unit == name).map(|(_, seconds)| Formula::Number(*seconds));
        let quantity = QUANTITIES.iter().find(|(known, _)| *known == name).map(|(_, each)| Formula::Quantity(*each));
        match name {
            "" => Err(self.expected("a number or a quantity")),
            "average" if self.takes('(') => Ok(Formula::Average(Box::new(self.bracketed()?))),
            _ => quantity.or_else(unit).ok_or_else(|| {
                let known = QUANTITIES.map(|(known, _)| known.to_owned());
                let hint = did_you_mean(&nearest(name, known.clone()));
                format!(
                    "unknown quantity '{name}'{hint}; choose from {}, average(...), ns, us, ms, s",
                    known.join(", ")
                )
            }),
        }
    }

    fn takes(&mut self, sign: char) -> bool {
        self.rest.trim_start().strip_prefix(sign).map(|rest| self.rest = rest).is_some()
    }

    /// `belongs` sees each character, after the one before it.
    fn take(&mut self, belongs: impl Fn(Option<char>, char) -> bool) -> &'a str {
        let mut before = None;
        let end = self.rest.find(|c| !belongs(before.replace(c), c)).unwrap_or(self.rest.len());
        let taken;
        (taken, self.rest) = self.rest.split_at(end);
        taken
    }

    fn expected(&self, what: &str) -> String {
        match self.rest.trim() {
            "" => format!("the formula ends where {what} should follow"),
            rest => format!("the formula needs {what} before '{rest}'"),
        }
    }
}
