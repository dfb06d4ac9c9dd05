//! Numbers as people read them.

use crate::Estimate;

/// An interval that reaches this many times its value, or as far below, says too little to be given as a number.
pub const VERY_ROUGH: f64 = 2.0;

/// At least three significant digits, with thousands set apart: `0.573`, `12.3`, `5,412`.
pub fn number(value: f64) -> String {
    // Judged after rounding, so that 9.999 becomes 10.0 and not 10.00.
    let magnitude =
        format!("{:.2e}", value.abs()).split_once('e').and_then(|(_, power)| power.parse::<i32>().ok()).unwrap_or(0);
    match 2 - magnitude {
        decimals @ 1.. if value != 0.0 => format!("{value:.*}", decimals as usize),
        _ => format!("{}{}", if value < 0.0 { "-" } else { "" }, count(value.abs().round() as u64)),
    }
}

pub fn count(value: u64) -> String {
    let digits = value.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

/// Such as `1 case` or `1,200 cases`.
pub fn counted(value: u64, noun: &str) -> String {
    format!("{} {noun}{}", count(value), if value == 1 { "" } else { "s" })
}

pub fn time(ns: f64) -> String {
    let (scale, unit) = time_unit(ns);
    format!("{} {unit}", number(ns / scale))
}

/// With two decimals at least, for a figure that is checked against a printed one: `100.33 ms`.
pub fn fine_time(ns: f64) -> String {
    let (scale, unit) = time_unit(ns);
    if (10.0..1000.0).contains(&(ns / scale).abs()) { format!("{:.2} {unit}", ns / scale) } else { time(ns) }
}

fn time_unit(ns: f64) -> (f64, &'static str) {
    [(1e9, "s"), (1e6, "ms"), (1e3, "µs")]
        .into_iter()
        .find(|(scale, _)| ns.abs() >= scale * 0.9995)
        .unwrap_or((1.0, "ns"))
}

/// Stands for an interval that is too wide for its ends to mean anything.
pub const IN_WORDS: &str = "very rough";

/// How far an estimate's interval reaches, such as `±1.2%`. A time and its rate get the same text.
pub fn width(estimate: Estimate) -> Option<String> {
    let share = estimate.factor().map(|factor| factor - 1.0).or(estimate.relative_width().map(f64::abs))?;
    Some(if share < VERY_ROUGH - 1.0 { plus_or_minus(share) } else { IN_WORDS.into() })
}

/// A ratio as a change, such as `+2.1%`.
pub fn change(ratio: f64) -> String {
    format!("{:+.1}%", 100.0 * (ratio - 1.0))
}

/// The interval of a ratio as changes, rounded outwards.
pub fn changes_between(ratio: Estimate) -> Option<String> {
    let (low, high) = ((ratio.low? * 1e3).floor() / 1e3, (ratio.high? * 1e3).ceil() / 1e3);
    Some(if ratio.factor() < Some(VERY_ROUGH) {
        format!("{} to {}", change(low), change(high))
    } else {
        IN_WORDS.into()
    })
}

/// Half an interval, rounded up so that it never looks narrower than it is.
pub fn plus_or_minus(share: f64) -> String {
    let percent = 100.0 * share - 1e-9;
    if percent <= 9.9 {
        format!("±{:.1}%", (percent * 10.0).ceil().abs() / 10.0)
    } else {
        format!("±{:.0}%", percent.ceil())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_and_its_rate_show_the_same_width() {
        for (low, high, shown) in [(0.8, 1.01, "±25%"), (0.005, 1.1, "very rough")] {
            let time = Estimate { value: 1.0, low: Some(low), high: Some(high) };
            let rate = Estimate { value: 1.0, low: Some(1.0 / high), high: Some(1.0 / low) };
            assert_eq!([time, rate].map(|each| width(each).unwrap()), [shown; 2]);
        }
    }

    #[test]
    fn figures_keep_three_digits() {
        assert_eq!(
            [0.0, 0.57349, 9.999, 12.34, 999.7, -5412.4, 1234567.0].map(number),
            ["0", "0.573", "10.0", "12.3", "1,000", "-5,412", "1,234,567"]
        );
        assert_eq!([3.456, 999.9, 3011.0, 2.5e9].map(time), ["3.46 ns", "1.00 µs", "3.01 µs", "2.50 s"]);
        assert_eq!([0.0, 0.0041, 0.005, 0.1001].map(plus_or_minus), ["±0.0%", "±0.5%", "±0.5%", "±11%"]);
    }
}
