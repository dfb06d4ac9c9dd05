//! Message sizes as people write and read them.

/// The longest message that is timed.
pub const MAX_MESSAGE_BYTES: u64 = 1 << 30;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("'{0}' is not a size; write a whole number of bytes, such as 1420, 16K or 1.5MiB (binary), or 20MB (decimal)")]
pub struct SizeError(String);

/// Bytes in a unit: `K` and `KiB` are binary, `KB` is decimal, in any case.
pub fn size_unit(unit: &str) -> Option<u64> {
    let unit = unit.trim().to_lowercase();
    if ["", "b", "byte", "bytes"].contains(&unit.as_str()) {
        return Some(1);
    }
    let power = "kmgt".find(unit.chars().next()?)? as u32 + 1;
    match &unit[1..] {
        "" | "i" | "ib" => Some(1024_u64.pow(power)),
        "b" => Some(1000_u64.pow(power)),
        _ => None,
    }
}

pub fn parse_size(text: &str) -> Result<u64, SizeError> {
    let exact = || {
        let text = text.trim().replace('_', "");
        let (number, unit) = text.split_at(text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len()));
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        let scaled = format!("{whole}{fraction}").parse::<u128>().ok()?.checked_mul(size_unit(unit)?.into())?;
        let scale = 10_u128.checked_pow(fraction.len().try_into().ok()?)?;
        u64::try_from(scaled / scale).ok().filter(|_| scaled % scale == 0)
    };
    exact().ok_or_else(|| SizeError(text.to_owned()))
}

/// The shortest exact form, such as `16 KiB`, `20 MB` or `1420 B`.
pub fn format_size(bytes: u64) -> String {
    let units =
        [(1 << 30, "GiB"), (1_000_000_000, "GB"), (1 << 20, "MiB"), (1_000_000, "MB"), (1 << 10, "KiB"), (1000, "KB")];
    match units.into_iter().find(|(unit, _)| bytes > 0 && bytes.is_multiple_of(*unit)) {
        Some((unit, name)) => format!("{} {name}", bytes / unit),
        None => format!("{bytes} B"),
    }
}
