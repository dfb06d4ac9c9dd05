//! What OpenSSL says of the CPU features that it uses.

/// Whether a line such as `CPUINFO: OPENSSL_ia32cap=0x7ffa:0x4000 env:…` shows the AES and SHA instructions unused.
/// `None` if it is no such line, as before version 3 and in a build without assembly.
pub(super) fn show_the_mask(cpu_info: &str) -> Option<bool> {
    let (variable, words) = cpu_info.split_whitespace().find_map(|word| word.split_once('='))?;
    let mut words = words.split(':').map(|word| u64::from_str_radix(word.strip_prefix("0x")?, 16).ok());
    let mut is_clear = |bits: u64| Some(words.next()?? & bits == 0);
    match variable {
        "OPENSSL_ia32cap" => Some(is_clear(1 << 57 | 1 << 33)? & is_clear(1 << 29)?),
        // AES, SHA-1, SHA-256 and PMULL.
        "OPENSSL_armcap" => is_clear(0b11_1100),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::show_the_mask;

    #[test]
    fn only_cleared_bits_confirm_a_mask() {
        for (line, shown) in [
            ("CPUINFO: OPENSSL_ia32cap=0xfffa32035f8bffff:0x415f46f1bf2fbb", Some(false)),
            ("CPUINFO: OPENSSL_ia32cap=0xfdfa32015f8bffff:0x415f46f1bf2fbb env:~0x200000200000000:~0x0", Some(false)),
            ("CPUINFO: OPENSSL_ia32cap=0xfdfa32015f8bffff:0x415946d1bf2fbb env:~0x2:~0x6", Some(true)),
            ("CPUINFO: OPENSSL_armcap=0xbd", Some(false)),
            ("CPUINFO: OPENSSL_armcap=0x1 env:0x1", Some(true)),
            ("CPUINFO: N/A", None),
            ("not available", None),
        ] {
            assert_eq!(show_the_mask(line), shown, "{line}");
        }
    }
}
