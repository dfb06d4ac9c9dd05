//! A job: how it travels, what each of its calls does, and the form of its output.

use std::collections::BTreeMap;

use ciphergauge_catalog::{Algorithm, CLOSURE_PREFIX, Class, Keys, Operation, OwnAlgorithm};

use crate::frame::{BadField, Text};

/// The output of `verify`.
pub const VERIFIED: &[u8] = &[1];

/// The option that starts every buffer this many bytes past its usual, aligned place.
pub const MISALIGNMENT: &str = "misalignment";

/// 64 GiB of key stream, which every counter in the catalog reaches.
const SEEK_RANGE_BYTES: u64 = 1 << 36;
/// The golden section of the range, made an odd number of words, so that successive calls scatter and never repeat.
const SEEK_STEP_BYTES: u64 = 8 * 5_308_871_523;

/// What a `prepare` request asks for, besides its payload.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Job {
    pub algorithm: Algorithm,
    /// Never `rekey`, which travels as `encrypt` with a fresh key.
    pub operation: Operation,
    pub key: Vec<u8>,
    pub iv: Vec<u8>,
    pub aad: Vec<u8>,
    pub pair: Keys,
    /// For `verify`: the payload is a message of this length, and then its signature.
    pub message_bytes: usize,
    /// For `verify`: whether to use ML-DSA's internal interface.
    pub internal: bool,
    /// For `verify`: the length of PSS's salt, unless it is the digest's.
    pub salt_bytes: Option<usize>,
    pub tag_bytes: usize,
    pub fresh_key: bool,
    pub in_place: bool,
    /// Where the first `seek` lands, in bytes.
    pub offset: u64,
    pub threads: usize,
    pub split: bool,
    /// The core for each thread, when there are several.
    pub cores: Vec<usize>,
    /// Any other options, each named as its field and its capability. They change how calls are made, never their output.
    pub options: BTreeMap<String, String>,
}

impl Job {
    /// One thread, no options, and as yet no key, IV or associated data.
    pub fn new(algorithm: &Algorithm, operation: Operation) -> Self {
        Self {
            algorithm: algorithm.clone(),
            operation: if operation == Operation::Rekey { Operation::Encrypt } else { operation },
            key: Vec::new(),
            iv: Vec::new(),
            aad: Vec::new(),
            pair: Keys::default(),
            message_bytes: 0,
            internal: false,
            salt_bytes: None,
            tag_bytes: algorithm.tag_bytes(),
            fresh_key: operation == Operation::Rekey,
            in_place: false,
            offset: 0,
            threads: 1,
            split: false,
            cores: Vec::new(),
            options: BTreeMap::new(),
        }
    }

    /// What a worker must have declared before it is sent this job, since it ignores the fields that it does not know.
    pub fn capabilities(&self) -> impl Iterator<Item = &str> {
        let needs = [
            ("fresh_key", self.fresh_key),
            ("in_place", self.in_place),
            ("stream", self.operation == Operation::Stream),
            ("seek", self.operation == Operation::Seek),
            ("threads", self.threads > 1),
            ("split", self.split),
            ("public_key", self.algorithm.public_key().is_some()),
            ("salt_bytes", self.salt_bytes.is_some()),
            ("derive", self.algorithm.kdf().is_some()),
            ("parse", self.operation.parses()),
            ("tls", self.algorithm.tls().is_some()),
        ];
        let needed = needs.into_iter().filter_map(|(capability, is_needed)| is_needed.then_some(capability));
        needed.chain(self.options.keys().map(String::as_str))
    }

    /// The plainest job, and its number of calls, that must end with the same output as `calls` calls of this one.
    pub fn plainest(&self, calls: u64) -> (Self, u64) {
        let mut plain = Self { threads: 1, split: false, cores: Vec::new(), options: BTreeMap::new(), ..self.clone() };
        let (is_aead, decrypts) = (self.algorithm.class() == Class::Aead, self.operation == Operation::Decrypt);
        let feeds_on_its_output = self.in_place && !(is_aead && decrypts);
        if calls > 1 && (feeds_on_its_output || self.operation == Operation::Stream) {
            return (plain, calls);
        }
        let last_call = calls - 1;

        if self.fresh_key && !decrypts {
            vary(&mut plain.key, last_call);
        }
        if is_aead && !decrypts {
            vary(&mut plain.iv, last_call);
        }
        if self.operation == Operation::Seek {
            plain.offset = self.seek_offset(last_call);
        }
        (Self { fresh_key: false, in_place: false, ..plain }, 1)
    }

    /// Where a call of `seek` lands, in bytes.
    #[inline]
    pub fn seek_offset(&self, call: u64) -> u64 {
        self.offset.wrapping_add(call.wrapping_mul(SEEK_STEP_BYTES)) % SEEK_RANGE_BYTES
    }

    pub fn request(&self, case: usize) -> Text {
        self.fields(Text::new("prepare").with("case", case))
    }

    /// Adds the fields that describe it to the start of a request.
    pub fn fields(&self, start: Text) -> Text {
        let text = start
            .with("algorithm", &self.algorithm)
            .with("class", self.algorithm.class().name())
            .with("operation", self.operation)
            .with_hex("key", &self.key)
            .with_hex("iv", &self.iv)
            .with_hex("aad", &self.aad)
            .with("tag_bytes", self.tag_bytes)
            .with("fresh_key", u8::from(self.fresh_key))
            .with("in_place", u8::from(self.in_place))
            .with("offset", self.offset)
            .with("threads", self.threads)
            .with("split", u8::from(self.split))
            .with_list("cores", &self.cores)
            .with_list("options", self.options.keys());
        let text = self.options.iter().fold(text, |text, (name, value)| text.with(name, value));
        match self.algorithm {
            Algorithm::Kdf(kdf) => {
                kdf.parameters().into_iter().fold(text, |text, (name, value)| text.with(name, value))
            }
            Algorithm::PublicKey(scheme) => text
                .with("hash", scheme.hash().map_or("", |hash| hash.name()))
                .with_hex("private", &self.pair.private)
                .with_hex("public", &self.pair.public)
                .with_hex("seed", &self.pair.seed)
                .with("message_bytes", self.message_bytes)
                .with_optional("salt_bytes", self.salt_bytes)
                .with("internal", u8::from(self.internal)),
            Algorithm::Tls(tls) => {
                let codes = [("version_code", tls.version.code()), ("group_code", tls.group.code())];
                let text = codes.into_iter().fold(text, |text, (name, code)| text.with(name, code));
                let text = text.with("suite_code", tls.suite());
                tls.parameters().into_iter().fold(text, |text, (name, value)| text.with_optional(name, value))
            }
            // Its name may be one that the catalog has too.
            Algorithm::Own(_) => text.with("defined", 1),
            _ => text,
        }
    }

    pub fn from_request(text: &Text) -> Result<Self, BadField> {
        let own = || {
            if let Some(name) = text.get("algorithm").and_then(|name| name.strip_prefix(CLOSURE_PREFIX)) {
                return Ok(Algorithm::Own(OwnAlgorithm::closure(name).into()));
            }
            let (key_bytes, iv_bytes, tag_bytes) =
                (text.hex("key")?.len(), text.hex("iv")?.len(), text.required("tag_bytes")?);
            let (name, class) = (text.required("algorithm")?, text.required("class")?);
            Ok(Algorithm::Own(OwnAlgorithm { name, class, key_bytes, iv_bytes, tag_bytes, answers: Vec::new() }.into()))
        };
        let algorithm: Algorithm =
            if text.flag("defined") { own()? } else { text.required("algorithm").or_else(|_| own())? };
        let option = |name: &str| Some((name.to_owned(), text.get(name)?.to_owned()));
        let no_fields = Text::new("");
        let keys = if algorithm.public_key().is_some() { text } else { &no_fields };
        Ok(Self {
            algorithm,
            operation: text.required("operation")?,
            key: text.hex("key")?,
            iv: text.hex("iv")?,
            aad: text.hex("aad")?,
            pair: Keys { private: keys.hex("private")?, public: keys.hex("public")?, seed: keys.hex("seed")? },
            message_bytes: keys.optional("message_bytes")?.unwrap_or(0),
            internal: keys.flag("internal"),
            salt_bytes: keys.optional("salt_bytes")?,
            tag_bytes: text.required("tag_bytes")?,
            fresh_key: text.flag("fresh_key"),
            in_place: text.flag("in_place"),
            offset: text.optional("offset")?.unwrap_or(0),
            threads: text.optional("threads")?.unwrap_or(1).max(1),
            split: text.flag("split"),
            cores: text.numbers("cores")?,
            options: text.list("options").map(option).collect::<Option<_>>().ok_or(BadField("options"))?,
        })
    }
}

/// Changes bytes as they are changed for the call of this number.
pub fn vary(bytes: &mut [u8], call: u64) {
    bytes.iter_mut().rev().zip((call as u32).to_le_bytes()).for_each(|(byte, change)| *byte ^= change);
}

/// The output of `keygen`.
pub fn encode_keys(pair: &Keys) -> Vec<u8> {
    [&pair.private, &pair.public, &pair.seed].map(hex::encode).join(",").into()
}

pub fn decode_keys(output: &[u8]) -> Option<Keys> {
    let parts: Result<Vec<_>, _> = output.split(|byte| *byte == b',').map(hex::decode).collect();
    let [private, public, seed] = parts.ok()?.try_into().ok()?;
    Some(Keys { private, public, seed })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cipher_ignores_the_fields_of_public_keys() {
        let job = Job::new(&"aes-128-ctr".parse().unwrap(), Operation::Seek);
        assert_eq!(Job::from_request(&job.request(0).with("private", "4294967295").with("internal", 1)).unwrap(), job);
    }

    #[test]
    fn an_option_is_a_field_and_a_capability_but_no_part_of_the_answer() {
        let plain = Job::new(&"sha256".parse().unwrap(), Operation::Digest);
        let job = Job { options: [("misalign".into(), "3".into())].into(), ..plain.clone() };
        assert_eq!(job.request(0).get("misalign"), Some("3"));
        assert_eq!(Vec::from_iter(job.capabilities()), ["misalign"]);
        assert_eq!(plain.capabilities().count(), 0);
        assert_eq!(job.plainest(1), (plain, 1));
    }

    #[test]
    fn a_job_reads_back_from_its_request() {
        let job = Job::new(&"aes-128-gcm".parse().unwrap(), Operation::Rekey);
        let job = Job { key: vec![1, 2], aad: vec![3], threads: 2, cores: vec![5, 0], offset: 8, ..job };
        let job = Job { options: [("cold".into(), "1".into()), ("gaps".into(), "2,3".into())].into(), ..job };
        let (signing, pair) = ("ecdsa-p256:hash=sha1".parse().unwrap(), decode_keys(b"01,0203,").unwrap());
        let signing = Job {
            pair,
            message_bytes: 5,
            internal: true,
            salt_bytes: Some(0),
            ..Job::new(&signing, Operation::Verify)
        };
        for job in [job, signing, Job::new(&"scrypt:n=4".parse().unwrap(), Operation::Derive)] {
            assert_eq!(Job::from_request(&job.request(7)).unwrap(), job);
        }
    }
}
