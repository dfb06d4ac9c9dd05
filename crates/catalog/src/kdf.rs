//! The functions that derive a key from a password or another secret, with their parameters and what those cost.

use std::{fmt, ops::RangeInclusive};

use crate::{
    Class, HashFunction,
    known_answers::answers,
    parse_size,
    row::{Flow, Instructions::General, Name, Row},
    standing::Standing::*,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kdf {
    /// With HMAC.
    Pbkdf2 { hash: HashFunction, iterations: u32 },
    /// `n` is a power of two.
    Scrypt { n: u64, r: u32, p: u32 },
    /// Version 1.3. One thread computes all the lanes.
    Argon2id { memory_kib: u32, passes: u32, lanes: u32 },
    /// Version 2b. The output is the 23 bytes that end its usual text.
    Bcrypt { cost: u32 },
    /// Extraction and then expansion. It is quick by design, and so not for passwords.
    Hkdf { hash: HashFunction },
}

/// The settings that OWASP's Password Storage Cheat Sheet calls equal: memory in KiB, and passes.
const LEAST_ARGON2ID: [(u32, u32); 5] = [(47_104, 1), (19_456, 2), (12_288, 3), (9216, 4), (7168, 5)];
/// The same for scrypt with r = 8: the logarithm of n, and p.
const LEAST_SCRYPT: [(u32, u32); 5] = [(17, 1), (16, 2), (15, 3), (14, 5), (13, 10)];

impl Kdf {
    // The bare names stand for OWASP's minimum. Results carry those names, so these stay even when it rises.
    pub const SCRYPT: Self = Self::Scrypt { n: 1 << 17, r: 8, p: 1 };
    pub const ARGON2ID: Self = Self::Argon2id { memory_kib: 19_456, passes: 2, lanes: 1 };
    pub const BCRYPT: Self = Self::Bcrypt { cost: 10 };
    pub const BCRYPT_COSTS: RangeInclusive<u32> = 4..=31;
    /// In the units of [`Kdf::work`], each of its 2^cost rounds.
    pub const BCRYPT_ROUND: f64 = 64.0;
    pub const SALT_BYTES: usize = 16;
    pub const PASSWORD_BYTES: usize = 16;

    #[inline(always)]
    pub(crate) fn row(self) -> Row {
        let row = |name, aliases, output_bytes, standing, answers| {
            let (name, lengths) = (Name::plain(name), [0, Self::SALT_BYTES, output_bytes, 1]);
            let (class, flow) = (Class::Kdf, Flow::NO_MESSAGE);
            Row { name, aliases, class, lengths, standing, instructions: General, flow, answers }
        };
        let below = (Legacy, "its parameters are below OWASP's minimum for passwords");
        let at_best = |reason| if self.meets_published_minimum() { (Recommended, reason) } else { below };
        let memory_hard = "every guess costs an attacker memory as well as time";
        match self {
            Self::Pbkdf2 { hash, .. } => {
                let standing = match hash.row().digest.standing.0 {
                    Recommended => at_best("approved by NIST, but it needs no memory, so GPUs guess cheaply"),
                    Legacy | Broken | Research => (Legacy, "its hash is retired"),
                };
                // It does all its work again for each further digest's length of output, which no attacker needs to.
                row("pbkdf2", &["pbkdf2hmac"], hash.digest_bytes().min(32), standing, answers!("pbkdf2"))
            }
            Self::Scrypt { .. } => row("scrypt", &[], 32, at_best(memory_hard), answers!("scrypt")),
            Self::Argon2id { .. } => row("argon2id", &[], 32, at_best(memory_hard), answers!("argon2")),
            Self::Bcrypt { .. } => {
                let standing = at_best("sound, but it needs little memory, and reads only 72 bytes of a password");
                row("bcrypt", &[], 23, standing, answers!("bcrypt"))
            }
            Self::Hkdf { hash } => {
                let standing = match hash.row().digest.standing.0 {
                    Recommended => (Recommended, "for secrets that are already strong, and never for passwords"),
                    Legacy | Broken | Research => (Legacy, "its hash is retired"),
                };
                row("hkdf", &[], hash.digest_bytes().min(32), standing, answers!("hkdf"))
            }
        }
    }

    pub fn pbkdf2(hash: HashFunction) -> Self {
        Self::Pbkdf2 { hash, iterations: hash.row().iterations.unwrap_or(1) }
    }

    pub fn listed() -> Vec<Self> {
        let pbkdf2 = [HashFunction::Sha1, HashFunction::Sha256, HashFunction::Sha512].map(Self::pbkdf2);
        let hkdf = [HashFunction::Sha256, HashFunction::Sha384, HashFunction::Sha512].map(|hash| Self::Hkdf { hash });
        [&pbkdf2[..], &[Self::SCRYPT, Self::ARGON2ID, Self::BCRYPT], &hkdf].concat()
    }

    /// The same function with the parameters that its bare name stands for.
    pub fn usual(self) -> Self {
        match self {
            Self::Pbkdf2 { hash, .. } => Self::pbkdf2(hash),
            Self::Scrypt { .. } => Self::SCRYPT,
            Self::Argon2id { .. } => Self::ARGON2ID,
            Self::Bcrypt { .. } => Self::BCRYPT,
            Self::Hkdf { .. } => self,
        }
    }

    pub fn is_for_passwords(self) -> bool {
        !self.parameters().is_empty()
    }

    /// Whether its definition allows these, and an output of this length.
    pub fn takes(self, password: &[u8], salt: &[u8], output_bytes: usize) -> bool {
        match self {
            Self::Pbkdf2 { .. } | Self::Scrypt { .. } | Self::Argon2id { .. } => true,
            Self::Bcrypt { .. } => {
                let is_text = password.len() <= 72 && !password.contains(&0);
                is_text && salt.len() == Self::SALT_BYTES && output_bytes == self.output_bytes()
            }
            Self::Hkdf { hash } => output_bytes <= 255 * hash.digest_bytes(),
        }
    }

    /// The costliest bcrypt that does no more than `work`, or else the cheapest.
    pub fn bcrypt_within(work: f64) -> Self {
        let cost = (work / Self::BCRYPT_ROUND).log2() as u32;
        Self::Bcrypt { cost: cost.clamp(*Self::BCRYPT_COSTS.start(), *Self::BCRYPT_COSTS.end()) }
    }

    /// The same function with no more than `work`, or as little as it can do.
    pub fn lightened(self, work: f64) -> Self {
        match self {
            light if light.work() <= work => light,
            Self::Pbkdf2 { hash, .. } => Self::Pbkdf2 { hash, iterations: (work as u32).max(1) },
            Self::Scrypt { n, r, p } => {
                let r = r.min(8);
                let n = n.min(1 << ((work / f64::from(r)) as u64).max(2).ilog2());
                Self::Scrypt { n, r, p: p.min((work / (n as f64 * f64::from(r))) as u32).max(1) }
            }
            Self::Argon2id { memory_kib, lanes, .. } => {
                let memory_kib = memory_kib.min(work as u32).max(8);
                Self::Argon2id {
                    memory_kib,
                    passes: (work as u32 / memory_kib).max(1),
                    lanes: lanes.min(memory_kib / 8),
                }
            }
            Self::Bcrypt { .. } => Self::bcrypt_within(work),
            Self::Hkdf { .. } => self,
        }
    }

    /// What the time is proportional to. A unit takes between a tenth of a microsecond and a few.
    pub fn work(self) -> f64 {
        match self {
            Self::Pbkdf2 { iterations, .. } => iterations.into(),
            Self::Scrypt { n, r, p } => n as f64 * f64::from(r) * f64::from(p),
            Self::Argon2id { memory_kib, passes, .. } => f64::from(memory_kib) * f64::from(passes),
            Self::Bcrypt { cost } => Self::BCRYPT_ROUND * f64::from(cost).exp2(),
            Self::Hkdf { .. } => 4.0,
        }
    }

    /// The memory that one call fills, and that an attacker must fill too.
    pub fn memory_bytes(self) -> u64 {
        match self {
            Self::Pbkdf2 { .. } | Self::Hkdf { .. } => 0,
            Self::Bcrypt { .. } => 4 << 10,
            Self::Scrypt { n, r, .. } => n.saturating_mul(128 * u64::from(r)),
            Self::Argon2id { memory_kib, .. } => u64::from(memory_kib) << 10,
        }
    }

    /// The memory that one call allocates: scrypt also keeps a block for each of its `p` parts.
    pub fn allocated_bytes(self) -> u64 {
        match self {
            Self::Scrypt { r, p, .. } => self.memory_bytes().saturating_add(128 * u64::from(r) * (u64::from(p) + 2)),
            Self::Pbkdf2 { .. } | Self::Argon2id { .. } | Self::Bcrypt { .. } | Self::Hkdf { .. } => {
                self.memory_bytes()
            }
        }
    }

    pub fn output_bytes(self) -> usize {
        self.row().lengths[2]
    }

    /// Whether it is at least as strong as one of the settings that OWASP gives as the minimum for storing passwords.
    pub fn meets_published_minimum(self) -> bool {
        match self {
            Self::Pbkdf2 { .. } | Self::Bcrypt { .. } => self.work() >= self.usual().work(),
            Self::Hkdf { .. } => false,
            Self::Scrypt { p, .. } => {
                LEAST_SCRYPT.iter().any(|(log_n, least_p)| self.memory_bytes() >= 1024 << log_n && p >= *least_p)
            }
            Self::Argon2id { memory_kib, passes, .. } => {
                LEAST_ARGON2ID.iter().any(|least| memory_kib >= least.0 && passes >= least.1)
            }
        }
    }

    pub fn family(self) -> String {
        match self {
            Self::Pbkdf2 { hash, .. } | Self::Hkdf { hash } => format!("{}-{}", self.row().name, hash.name()),
            Self::Scrypt { .. } | Self::Argon2id { .. } | Self::Bcrypt { .. } => self.row().name.to_string(),
        }
    }

    /// Under the names that they have in an algorithm's name and in the worker protocol.
    pub fn parameters(self) -> Vec<(&'static str, u64)> {
        match self {
            Self::Pbkdf2 { iterations, .. } => vec![("iterations", iterations.into())],
            Self::Scrypt { n, r, p } => vec![("n", n), ("r", r.into()), ("p", p.into())],
            Self::Argon2id { memory_kib, passes, lanes } => {
                vec![("m", memory_kib.into()), ("t", passes.into()), ("p", lanes.into())]
            }
            Self::Bcrypt { cost } => vec![("cost", cost.into())],
            Self::Hkdf { .. } => Vec::new(),
        }
    }

    /// Takes the names that the standards and the usual tools have. [`Kdf::valid`] comes after the last.
    pub(crate) fn with_parameter(mut self, key: &str, value: &str) -> Result<Self, String> {
        let within = |number: Option<u64>| {
            let number = number.and_then(|number| u32::try_from(number).ok()).filter(|number| *number > 0);
            number.ok_or_else(|| format!("{key} must be a whole number from 1 to {}", u32::MAX))
        };
        let plain = value.replace('_', "").parse::<u64>().ok();
        match (&mut self, key) {
            (Self::Pbkdf2 { iterations, .. }, "iterations" | "iter" | "rounds" | "i" | "c") => {
                *iterations = within(plain)?
            }
            (Self::Scrypt { n, .. }, "n") => {
                let power = || 1_u64.checked_shl(value.strip_prefix("2^")?.parse().ok()?);
                *n = plain.or_else(power).unwrap_or(0);
            }
            (Self::Scrypt { n, .. }, "ln" | "logn" | "log_n") => *n = 1_u64.checked_shl(within(plain)?).unwrap_or(0),
            (Self::Scrypt { r, .. }, "r") => *r = within(plain)?,
            (Self::Scrypt { p, .. }, "p") => *p = within(plain)?,
            (Self::Argon2id { memory_kib, .. }, "m" | "memory") => {
                *memory_kib = within(plain.or_else(|| parse_size(value).ok().map(|bytes| bytes >> 10)))
                    .map_err(|_| format!("{key} is the memory, under 4 TiB: KiB as in 65536, or a size as in 64M"))?
            }
            (Self::Argon2id { passes, .. }, "t" | "passes" | "iterations" | "time") => *passes = within(plain)?,
            (Self::Argon2id { lanes, .. }, "p" | "lanes" | "parallelism") => *lanes = within(plain)?,
            (Self::Bcrypt { cost }, "cost" | "rounds") => *cost = within(plain).unwrap_or(0),
            (Self::Bcrypt { .. }, _) => return Err("its only parameter is cost=N".into()),
            (Self::Hkdf { .. }, _) => return Err("it takes no parameters".into()),
            (Self::Pbkdf2 { .. }, _) => return Err("its only parameter is iterations=N".into()),
            (Self::Scrypt { .. }, _) => {
                return Err("its parameters are n, r and p, as in scrypt:n=16384:r=8:p=1".into());
            }
            (Self::Argon2id { .. }, _) => {
                return Err("its parameters are m (memory), t (passes) and p (lanes), as in argon2id:m=64M:t=3".into());
            }
        }
        Ok(self)
    }

    /// Holds the parameters to the rules of RFC 7914 and RFC 9106.
    pub(crate) fn valid(self) -> Result<Self, String> {
        Err(match self {
            Self::Scrypt { n, .. } if n < 2 || !n.is_power_of_two() => "n must be a power of two, as in n=16384",
            Self::Scrypt { n, r, .. } if u64::from(n.ilog2()) >= 16 * u64::from(r) => {
                "n must be below 2^(16 r); raise r"
            }
            Self::Scrypt { r, p, .. } if u64::from(r) * u64::from(p) >= 1 << 30 => "r times p must be below 2^30",
            Self::Argon2id { lanes: 0x100_0000.., .. } => "p must be below 2^24",
            Self::Argon2id { memory_kib, lanes, .. } if memory_kib < 8 * lanes => {
                "m must be at least 8 KiB for each lane; a bare number is KiB"
            }
            Self::Bcrypt { cost } if !Self::BCRYPT_COSTS.contains(&cost) => "cost must be a whole number from 4 to 31",
            Self::Pbkdf2 { .. } | Self::Scrypt { .. } | Self::Argon2id { .. } => return Ok(self),
            Self::Bcrypt { .. } | Self::Hkdf { .. } => return Ok(self),
        }
        .into())
    }
}

impl fmt::Display for Kdf {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.family())?;
        let parameters = if *self == self.usual() { Vec::new() } else { self.parameters() };
        parameters.into_iter().try_for_each(|(name, value)| write!(f, ":{name}={value}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lighter_parameters_are_valid_and_do_about_the_work_asked_for() {
        for kdf in [
            Kdf::Scrypt { n: 16, r: 1, p: 100_000 },
            Kdf::Scrypt { n: 1 << 40, r: 1000, p: 1 },
            Kdf::Argon2id { memory_kib: 4 << 20, passes: 1, lanes: 500_000 },
            Kdf::Argon2id { memory_kib: 8, passes: 1 << 30, lanes: 1 },
            Kdf::pbkdf2(HashFunction::Sha1),
            Kdf::Bcrypt { cost: 31 },
        ] {
            assert!((5000.0..=10_000.0).contains(&kdf.lightened(10_000.0).valid().unwrap().work()), "{kdf}");
        }
    }
}
