//! Rates as people write them.

use std::str::FromStr;

use crate::BadValue;

/// Per second.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rate {
    Bytes(f64),
    Messages(f64),
}

const MESSAGES: &str =
    "p op ops operations msg msgs messages packets req requests calls handshakes signatures verifications logins";

impl Rate {
    /// For calls that have no size.
    pub fn parse_calls(text: &str) -> Result<f64, BadValue> {
        match text.parse() {
            Ok(Self::Messages(rate)) => Ok(rate),
            _ => Err(BadValue::Calls(text.into())),
        }
    }
}

impl FromStr for Rate {
    type Err = BadValue;

    fn from_str(text: &str) -> Result<Self, BadValue> {
        let refusal = || BadValue::Rate(text.into());
        let compact = text.replace([' ', '_'], "");
        let suffix = |end: &str| {
            let (rest, found) = compact.split_at_checked(compact.len().checked_sub(end.len())?)?;
            found.eq_ignore_ascii_case(end).then_some(rest)
        };
        let amount = ["/s", "/sec", "/second"].into_iter().find_map(suffix);
        // In `50kops` the p belongs to both the unit and the ending.
        let amount =
            amount.or_else(|| suffix("ops").map(|_| compact.as_str())).or_else(|| suffix("ps")).ok_or_else(refusal)?;
        let (number, unit) = amount.split_at(amount.rfind(|c: char| c.is_ascii_digit()).ok_or_else(refusal)? + 1);
        let number: f64 = number.parse().ok().filter(|number| (1e-9..1e18).contains(number)).ok_or_else(refusal)?;
        let prefixes = [("", 1.0), ("k", 1e3), ("m", 1e6), ("g", 1e9), ("t", 1e12)];
        let binary = ["ki", "mi", "gi", "ti"].into_iter().zip((1..).map(|power| 1024_f64.powi(power)));
        let lower = unit.to_ascii_lowercase();
        for (prefix, factor) in prefixes.into_iter().chain(binary) {
            let amount = number * factor;
            match lower.strip_prefix(prefix) {
                Some("b") if unit.ends_with('B') => return Ok(Self::Bytes(amount)),
                Some("b") if unit == lower && suffix("bps").is_none() => {
                    return Err(BadValue::BitsOrBytes(text.into()));
                }
                Some("b" | "bit" | "bits") => return Ok(Self::Bytes(amount / 8.0)),
                Some("byte" | "bytes") => return Ok(Self::Bytes(amount)),
                Some(rest) if rest.is_empty() || MESSAGES.split(' ').any(|unit| unit == rest) => {
                    return Ok(Self::Messages(amount));
                }
                _ => {}
            }
        }
        Err(refusal())
    }
}

#[cfg(test)]
mod tests {
    use super::{Rate::*, *};

    #[test]
    fn bits_bytes_and_messages_are_told_apart() {
        for (text, rate) in [
            ("10Gbit/s", Bytes(1.25e9)),
            ("10 Gbps", Bytes(1.25e9)),
            ("10gbps", Bytes(1.25e9)),
            ("10Gb/s", Bytes(1.25e9)),
            ("10GB/s", Bytes(1e10)),
            ("1.5MiB/sec", Bytes(1_572_864.0)),
            ("2e3 bytes/s", Bytes(2000.0)),
            ("50_000/s", Messages(5e4)),
            ("50k ops/s", Messages(5e4)),
            ("50kops", Messages(5e4)),
            ("50 msg/s", Messages(50.0)),
            ("5k handshakes/s", Messages(5e3)),
            ("1.2Mpps", Messages(1.2e6)),
        ] {
            assert_eq!(text.parse(), Ok(rate), "{text}");
        }
        for text in ["", "10G", "10gb/s", "0/s", "-5/s", "fast/s", "1e999/s", "5 furlongs/s", "1é", "1,5GB/s"] {
            assert!(text.parse::<Rate>().unwrap_err().to_string().contains("10Gbit/s"), "{text}");
        }
    }
}
