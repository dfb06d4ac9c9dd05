//! What an axis measures, and where its values and ticks fall.

use ciphergauge_catalog::format_size;

use crate::figures::{number, time};

/// Linear and reaching to zero, unless it is told otherwise.
#[derive(Clone, Debug)]
pub struct Axis {
    label: String,
    unit: Unit,
    spacing: Spacing,
}

#[derive(Clone, Debug, PartialEq)]
enum Unit {
    Named(String),
    Percent { is_signed: bool },
    Count,
    Nanoseconds,
    Bytes,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Spacing {
    FromZero,
    Tight,
    Logarithmic,
}

impl Axis {
    /// `unit` is empty for a ratio.
    pub fn new(label: &str, unit: &str) -> Self {
        Self::of(label, if unit == "%" { Unit::Percent { is_signed: false } } else { Unit::Named(unit.into()) })
    }

    /// For per cent more or less, which are shown with their signs.
    pub fn change(label: &str) -> Self {
        Self::of(label, Unit::Percent { is_signed: true })
    }

    /// For whole numbers, such as threads.
    pub fn count(label: &str) -> Self {
        Self::of(label, Unit::Count)
    }

    /// For values in nanoseconds, which are shown in the unit that suits each.
    pub fn time(label: &str) -> Self {
        Self::of(label, Unit::Nanoseconds)
    }

    /// For values in bytes, which are shown in the unit that suits each.
    pub fn size(label: &str) -> Self {
        Self::of(label, Unit::Bytes)
    }

    pub fn logarithmic(self) -> Self {
        Self { spacing: Spacing::Logarithmic, ..self }
    }

    /// Spans only the values, and need not reach zero.
    pub fn tight(self) -> Self {
        Self { spacing: Spacing::Tight, ..self }
    }

    /// A bar's length means nothing on an axis that is tight.
    pub(super) fn for_bars(self) -> Self {
        if self.spacing == Spacing::Tight { Self { spacing: Spacing::FromZero, ..self } } else { self }
    }

    fn of(label: &str, unit: Unit) -> Self {
        Self { label: label.into(), unit, spacing: Spacing::FromZero }
    }

    pub(super) fn holds(&self, value: f64) -> bool {
        value.is_finite() && (self.spacing != Spacing::Logarithmic || value > 0.0)
    }

    pub(super) fn caption(&self) -> String {
        let unit = match &self.unit {
            Unit::Named(unit) if !unit.is_empty() => Some(unit.as_str()),
            _ => None,
        };
        let details =
            Vec::from_iter(unit.into_iter().chain((self.spacing == Spacing::Logarithmic).then_some("log scale")));
        if details.is_empty() { self.label.clone() } else { format!("{} ({})", self.label, details.join(", ")) }
    }

    /// A value without the unit that the caption gives.
    pub(super) fn format(&self, value: f64) -> String {
        match self.unit {
            Unit::Named(_) => number(value),
            Unit::Percent { is_signed: false } => format!("{}%", number(value)),
            Unit::Percent { is_signed: true } if value.abs() < 1.0 => format!("{value:+.2}%"),
            Unit::Percent { is_signed: true } => format!("{}{}%", self.sign(value), number(value)),
            Unit::Count => without_spare_zeros(&number(value)),
            Unit::Nanoseconds => time(value),
            Unit::Bytes => format_size(value.round() as u64),
        }
    }

    fn sign(&self, value: f64) -> &'static str {
        if value > 0.0 && self.unit == (Unit::Percent { is_signed: true }) { "+" } else { "" }
    }

    /// A value that can stand alone.
    pub(super) fn quantity(&self, value: f64) -> String {
        match &self.unit {
            Unit::Named(unit) if !unit.is_empty() => format!("{} {unit}", self.format(value)),
            Unit::Count => format!("{}: {}", self.label, self.format(value)),
            _ => self.format(value),
        }
    }

    /// Spans the values with about `intervals` steps between round ticks.
    pub(super) fn scale(&self, values: impl Iterator<Item = f64>, intervals: u8) -> Scale {
        let values = values.filter(|value| self.holds(*value));
        let span = values.map(|value| (value, value)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        let (low, high) = span.unwrap_or((1.0, 1.0));
        let (low, high, ticks) = match self.spacing {
            Spacing::Logarithmic => self.powers(low, high, intervals.into()),
            Spacing::FromZero => self.multiples(low.min(0.0), high.max(0.0), intervals.into()),
            Spacing::Tight => self.multiples(low, high, intervals.into()),
        };
        let ticks = ticks.into_iter().map(|tick| (tick, self.tick_label(tick))).collect();
        Scale { low, high, is_logarithmic: self.spacing == Spacing::Logarithmic, ticks }
    }

    fn multiples(&self, low: f64, high: f64, intervals: f64) -> (f64, f64, Vec<f64>) {
        // Ticks show few digits, so values that differ by less than this are drawn as equal.
        let least_span = if high == 0.0 && low == 0.0 { 1.0 } else { 1e-3 * high.abs().max(low.abs()) };
        let rough = (high - low).max(least_span) / intervals;
        let decade = 10_f64.powf(rough.log10().floor());
        let step = decade * [1.0, 2.0, 5.0].into_iter().find(|each| each * decade * 1.2 >= rough).unwrap_or(10.0);
        let step = if matches!(self.unit, Unit::Count | Unit::Bytes) { step.max(1.0) } else { step };
        let first = (low / step + 1e-9).floor();
        let steps = ((high / step - 1e-9).ceil() - first).clamp(1.0, 2.0 * intervals);
        let ticks = (0..=steps as u8).map(|index| (first + f64::from(index)) * step).collect();
        (first * step, (first + steps) * step, ticks)
    }

    fn powers(&self, low: f64, high: f64, intervals: f64) -> (f64, f64, Vec<f64>) {
        let base: f64 = if matches!(self.unit, Unit::Bytes | Unit::Count) { 2.0 } else { 10.0 };
        let first = (low.log(base) + 1e-9).floor();
        let last = (high.log(base) - 1e-9).ceil().max(first + 1.0);

        if base == 10.0 && last - first <= 2.0 {
            let powers = (first as i32..=last as i32).map(|power| base.powi(power));
            let mut ticks = Vec::from_iter(powers.flat_map(|power| [power, 2.0 * power, 5.0 * power]));
            ticks.drain(..ticks.iter().rposition(|tick| *tick <= low).unwrap_or(0));
            ticks.truncate(1 + ticks.iter().take_while(|tick| **tick < high).count().max(1));
            return (ticks[0], ticks[ticks.len() - 1], ticks);
        }
        let stride = ((last - first) / (intervals + 1.0)).ceil() as i32;
        let ticks = (first as i32..=last as i32).filter(|power| power % stride == 0).map(|power| base.powi(power));
        (base.powi(first as i32), base.powi(last as i32), ticks.collect())
    }

    fn tick_label(&self, value: f64) -> String {
        let units: &[(f64, &str)] = match self.unit {
            _ if value == 0.0 => return "0".into(),
            Unit::Bytes if self.spacing == Spacing::Logarithmic => return format_size(value as u64),
            Unit::Bytes => &[(1e9, " GB"), (1e6, " MB"), (1e3, " KB"), (0.0, " B")],
            Unit::Nanoseconds => &[(1e9, " s"), (1e6, " ms"), (1e3, " µs"), (0.0, " ns")],
            Unit::Percent { .. } => &[(0.0, "%")],
            Unit::Named(_) | Unit::Count => &[(1e9, "G"), (1e6, "M"), (0.0, "")],
        };
        let (size, unit) = units.iter().find(|(size, _)| value.abs() >= *size).unwrap_or(&(0.0, ""));
        let value = value / size.max(1.0);
        let digits = if value.abs() >= 1000.0 && value.fract() == 0.0 { number(value) } else { format!("{value:.7}") };
        format!("{}{}{unit}", self.sign(value), without_spare_zeros(&digits))
    }
}

fn without_spare_zeros(digits: &str) -> String {
    if digits.contains('.') { digits.trim_end_matches('0').trim_end_matches('.') } else { digits }.into()
}

pub(super) struct Scale {
    low: f64,
    high: f64,
    is_logarithmic: bool,
    pub ticks: Vec<(f64, String)>,
}

impl Scale {
    /// From 0 at the low end to 1 at the high end.
    pub fn share(&self, value: f64) -> f64 {
        let spaced = |value: f64| if self.is_logarithmic { value.ln() } else { value };
        let share = (spaced(value.max(self.low)) - spaced(self.low)) / (spaced(self.high) - spaced(self.low));
        if share.is_nan() { 0.0 } else { share.clamp(0.0, 1.0) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ticks(axis: Axis, values: &[f64]) -> Vec<String> {
        axis.scale(values.iter().copied(), 4).ticks.into_iter().map(|(_, label)| label).collect()
    }

    #[test]
    fn ticks_are_round_and_span_the_values() {
        assert_eq!(ticks(Axis::new("", "MB/s"), &[12.0, 5412.0]), ["0", "2,000", "4,000", "6,000"]);
        assert_eq!(ticks(Axis::change(""), &[-0.3, 0.1]), ["-0.3%", "-0.2%", "-0.1%", "0", "+0.1%"]);
        assert_eq!(ticks(Axis::time("").logarithmic(), &[30.0, 9e3]), ["10 ns", "100 ns", "1 µs", "10 µs"]);
        assert_eq!(
            ticks(Axis::size("").logarithmic(), &[64.0, 16384.0]),
            ["64 B", "256 B", "1 KiB", "4 KiB", "16 KiB"]
        );
        assert_eq!(ticks(Axis::size(""), &[20_527.0, 5e5]), ["0", "200 KB", "400 KB", "600 KB"]);
        assert_eq!(ticks(Axis::new("", "").logarithmic(), &[0.8, 4.0]), ["0.5", "1", "2", "5"]);
        assert_eq!(ticks(Axis::count("").tight(), &[1.0, 2.0]), ["1", "2"]);
    }

    #[test]
    fn any_values_get_a_place() {
        let cases: [&[f64]; 6] = [&[], &[0.0], &[7.0, 7.0], &[f64::NAN], &[1e-300, f64::MAX], &[-5.0, 1.0]];
        for values in cases {
            for axis in [Axis::time(""), Axis::time("").tight(), Axis::size("").logarithmic()] {
                let scale = axis.scale(values.iter().copied(), 4);
                assert!(scale.ticks.len() <= 9, "{values:?}");
                assert!(values.iter().all(|value| (0.0..=1.0).contains(&scale.share(*value))), "{values:?}");
            }
        }
    }
}
