//! A failure in words: what was called, on what, what was expected and what came.

use ciphergauge_catalog::{Class, Operation, PublicKeyScheme};
use ciphergauge_protocol::MISALIGNMENT;

use crate::{
    case::{Case, Expected, Law, Part},
    panel::{Probe, Reply},
};

/// Longer byte strings are cut.
const MOST_SHOWN_BYTES: usize = 72;
const EXCERPT_BYTES: usize = 16;

/// Why an implementation gets no figure.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    pub id: usize,
    /// False if it may as well be the other implementation that is wrong.
    pub is_certain: bool,
    pub what: String,
    /// The input, what was expected and what came.
    pub detail: String,
}

/// As in "decrypt of 17 bytes in place".
pub(crate) fn call(Probe { job, payload, calls, .. }: &Probe) -> String {
    let class = job.algorithm.class();
    let bytes = match job.operation {
        Operation::Verify => job.message_bytes,
        Operation::Decrypt => payload.len().saturating_sub(job.tag_bytes),
        _ => payload.len(),
    };
    let mut words = job.operation.to_string();
    if class.has_messages() || class == Class::Signature {
        words += &format!(" of {bytes} byte{}", if bytes == 1 { "" } else { "s" });
    }
    let manners = [
        (job.in_place, " in place".into()),
        (
            !job.options.is_empty(),
            format!(" misaligned by {}", job.options.get(MISALIGNMENT).map_or("", String::as_str)),
        ),
        (job.operation == Operation::Seek, format!(" at byte {}", job.offset)),
        (*calls > 1, format!(" in call {calls}")),
        (job.fresh_key, " with a new key".into()),
        (class == Class::Kdf, format!(" as {}", job.algorithm)),
    ];
    words.extend(manners.into_iter().filter(|(applies, _)| *applies).map(|(_, manner)| manner));
    words
}

/// The call and every part of its input, in hex.
pub(crate) fn input(probe @ Probe { job, payload, .. }: &Probe) -> String {
    let class = job.algorithm.class();
    let (head, tail) = payload.split_at(match job.operation {
        Operation::Decrypt => payload.len().saturating_sub(job.tag_bytes),
        Operation::Verify => job.message_bytes.min(payload.len()),
        _ => payload.len(),
    });
    let head_name = match job.operation {
        Operation::Decrypt | Operation::Decapsulate => "ciphertext",
        Operation::Derive => "password",
        Operation::Agree => "peer's key",
        _ => "message",
    };
    let iv_name = match class {
        Class::Aead => "nonce",
        Class::Kdf => "salt",
        Class::Kem => "randomness",
        _ => "IV",
    };
    let secret = if job.pair.seed.is_empty() { ("private key", &job.pair.private) } else { ("seed", &job.pair.seed) };
    let parts: [(&str, &[u8], bool); 7] = [
        ("key", &job.key, class == Class::Mac),
        (secret.0, secret.1, false),
        ("public key", if secret.1.is_empty() { &job.pair.public } else { &[] }, false),
        (iv_name, &job.iv, class == Class::Kdf),
        ("associated data", &job.aad, class == Class::Aead),
        (head_name, head, !matches!(job.operation, Operation::Encapsulate | Operation::Keygen)),
        (if class == Class::Aead { "tag" } else { "signature" }, tail, job.operation == Operation::Verify),
    ];
    let shown = parts.into_iter().filter(|(_, bytes, is_always_shown)| *is_always_shown || !bytes.is_empty());
    let output = (class == Class::Kdf).then(|| format!("output of {} bytes", job.tag_bytes));
    let parts = shown.map(|(name, bytes, _)| format!("{name} {}", shown_bytes(bytes))).chain(output);
    format!("{}, with {}", call(probe), Vec::from_iter(parts).join(", "))
}

fn shown_bytes(bytes: &[u8]) -> String {
    match bytes {
        [] => "empty".into(),
        [first, rest @ ..] if rest.len() >= 4 && rest.iter().all(|byte| byte == first) => {
            format!("{first:02x} x {}", bytes.len())
        }
        _ if bytes.len() <= MOST_SHOWN_BYTES => hex::encode(bytes),
        _ => format!("{}... ({} bytes)", hex::encode(&bytes[..EXCERPT_BYTES]), bytes.len()),
    }
}

/// Both replies to `operation`; of long outputs, the part from where they first differ.
pub fn difference(operation: Operation, labels: [&str; 2], replies: [&Reply; 2]) -> String {
    let at = match replies.map(Reply::output) {
        [Some(one), Some(other)] if one.len().max(other.len()) > MOST_SHOWN_BYTES => {
            one.iter().zip(other).take_while(|(one, other)| one == other).count()
        }
        _ => 0,
    };
    let [one, other] = replies.map(|reply| match reply {
        Reply::Output(_) if operation == Operation::Verify => "acceptance".into(),
        Reply::Output(_) if operation == Operation::Decrypt && *replies[0] == Reply::Refused => "acceptance".into(),
        Reply::Output(bytes) if bytes.len() == at => "nothing".into(),
        Reply::Output(bytes) if at > 0 => hex::encode(&bytes[at..bytes.len().min(at + EXCERPT_BYTES)]),
        Reply::Output(bytes) => shown_bytes(bytes),
        Reply::Refused | Reply::Declined => "a refusal".into(),
        Reply::Failed(_) | Reply::Hung(_) => "no answer".into(),
    });
    let from = if at > 0 { format!(" from byte {at}") } else { String::new() };
    format!("{} {one}{from}, {} {other}", labels[0], labels[1])
}

pub(crate) fn expected_and_got(operation: Operation, expected: Option<&Expected>, got: &Reply) -> String {
    let expected = match (expected, got) {
        (Some(Expected::Output(output)), _) => Reply::Output(output.clone()),
        (Some(Expected::Refusal), _) => Reply::Refused,
        (Some(Expected::OtherThan(secret)), Reply::Output(_)) => {
            return format!("expected an unrelated secret, got the sender's, {}", shown_bytes(secret));
        }
        (_, Reply::Refused) => return "expected an output, got a refusal".into(),
        _ => return "expected an output, got no answer".into(),
    };
    difference(operation, ["expected", "got"], [&expected, got])
}

/// What it means that `probe`, which tests `law` for `case`, got `reply`.
pub(crate) fn breach(case: &Case, law: Option<Law>, probe: &Probe, reply: &Reply) -> String {
    let call = call(probe);
    let forged = match case.class() {
        Class::Aead => "message",
        Class::Kem => "ciphertext",
        Class::Agreement => "key",
        _ => "signature",
    };
    let what = match (law, reply) {
        (_, Reply::Failed(reason) | Reply::Hung(reason)) => return reason.clone(),
        (_, Reply::Refused) => format!("{call} refused a valid input"),
        (Some(Law::Forgery(part, change)), _) => {
            format!("it accepted a forged {forged}, with {}", change.of(part.name(), length_of(part, probe)))
        }
        (Some(Law::Unreduced), _) => format!("it accepted a forged {forged}, with the modulus added to it"),
        (Some(Law::Inverse(_)), _) if case.class().encrypts() => format!("{call} does not give back the plaintext"),
        (Some(Law::Inverse(_)), _) => format!("{call} does not give the other side's secret"),
        (Some(Law::Pieces), _) => format!("{} pieces differ from the whole message", case.pieces),
        (Some(Law::Seek), _) => format!("{call} differs from reading on"),
        _ => format!("{call} differs from the plain call"),
    };
    format!("wrong answer: {what}")
}

fn length_of(part: Part, Probe { job, payload, .. }: &Probe) -> usize {
    match (part, job.algorithm.public_key()) {
        (Part::Tag, _) => job.tag_bytes,
        (Part::Nonce, _) => job.iv.len(),
        (Part::AssociatedData, _) => job.aad.len(),
        (Part::Message, _) => job.message_bytes,
        (Part::PublicKey, _) => job.pair.public.len(),
        (Part::Signature, Some(PublicKeyScheme::Ecdsa { curve, .. })) => 2 * curve.scalar_bytes(),
        _ => payload.len().saturating_sub(job.message_bytes + job.tag_bytes),
    }
}
