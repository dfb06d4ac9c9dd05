//! The cases of KDFs and X25519, in the layouts that pyca/cryptography gives them.

use ciphergauge_catalog::{Algorithm, Kdf, Keys, KnownAnswer};

use crate::{
    case::{Attempt, Case, Doubt, Obstacle, Reading, Test, from_the_file, named, skip},
    clues::Clues,
    fields::{Fields, from_hex},
    inference,
    records::Record,
};

/// `None` if the record is no such case.
pub(crate) fn read(record: &Record<'_>, clues: &Clues, given: Option<&Algorithm>) -> Option<Attempt<Case>> {
    let has_all = |names: &[&str]| names.iter().all(|name| record.fields.has(&[name]));
    let given = given.and_then(Algorithm::kdf);
    // Other layouts name their fields alike, but write the password in hex and call the answer something else.
    let has_text_password = has_all(&["password"]) && record.unread(&[PASSWORD_FIELDS]).is_none();
    if has_text_password || has_all(&["password", "derived_key"]) {
        Some(text_password(record, clues, given))
    } else if has_all(&["memcost"]) {
        Some(argon2(record, clues, given))
    } else {
        has_all(&["input_scalar"]).then(|| rfc_7748(&record.fields))
    }
}

const PASSWORD_FIELDS: &[&str] = &["password", "salt", "iterations", "n", "r", "p", "hash", "derived_key"];

fn text_password(record: &Record<'_>, clues: &Clues, given: Option<Kdf>) -> Attempt<Case> {
    let fields = &record.fields;
    let reading = if fields.has(&["iterations"]) {
        let own = Vec::from_iter(fields.text(&["hash"]).into_iter().chain(record.titles())).join(" ");
        let Reading { algorithm, doubt } = match given {
            Some(given) => Algorithm::Kdf(given.usual()).into(),
            None => inference::hash(&clues.under(&own), None, |hash| Algorithm::Kdf(Kdf::pbkdf2(hash)))?,
        };
        let is_unsaid = given.is_none() && !clues.under(&own).states("pbkdf2");
        Reading { algorithm: named(&format!("{algorithm}:iterations={}", number(fields, "iterations")?))?, doubt }
            .doubting(is_unsaid.then(|| Doubt::unsaid("its KDF")))
    } else {
        named(&format!("scrypt:n={}:r={}:p={}", number(fields, "n")?, number(fields, "r")?, number(fields, "p")?))?
            .into()
    };
    reading.doubting(record.unread(&[PASSWORD_FIELDS])).case(|_| {
        let text = |name| Ok(fields.required(name)?.replace("\\0", "\0").into_bytes());
        Ok(Test::Answer(KnownAnswer { input: text("password")?, iv: text("salt")?, ..derived(fields, "derived_key")? }))
    })
}

fn argon2(record: &Record<'_>, clues: &Clues, given: Option<Kdf>) -> Attempt<Case> {
    let fields = &record.fields;
    let variants = ["argon2id", "argon2i", "argon2d"];
    let clues = clues.under(&Vec::from_iter(record.titles()).join(" "));
    let stated = clues.stated(usize::MAX, |text| variants.into_iter().find(|variant| text.mentions(variant)));
    if given.is_none() && stated.is_some_and(|variant| variant != "argon2id") {
        return skip("only Argon2id is in the catalog");
    }
    let [memory, passes, lanes] = ["memcost", "iter", "lanes"].map(|name| number(fields, name));
    Reading::from(named(&format!("argon2id:m={}:t={}:p={}", memory?, passes?, lanes?))?)
        .doubting((given.is_none() && stated.is_none()).then(|| Doubt::unsaid("its variant of Argon2")))
        .doubting(record.unread(&[&["memcost", "iter", "lanes", "pass", "salt", "secret", "ad", "output"]]))
        .case(|_| {
            let [input, iv, key, aad] = ["pass", "salt", "secret", "ad"].map(|name| fields.bytes(&[name]));
            Ok(Test::Answer(KnownAnswer { input: input?, iv: iv?, key: key?, aad: aad?, ..derived(fields, "output")? }))
        })
}

fn derived(fields: &Fields<'_>, name: &'static str) -> Attempt<KnownAnswer> {
    let output = from_hex(name, fields.required(name)?)?;
    if output.is_empty() || fields.number::<usize>("length")?.is_some_and(|length| length != output.len()) {
        return Err(Obstacle::Damage(format!("the {name} does not have the stated length")));
    }
    Ok(KnownAnswer { output, ..from_the_file() })
}

/// RFC 7748 gives its two functions in one layout, and the length of the scalar tells them apart.
fn rfc_7748(fields: &Fields<'_>) -> Attempt<Case> {
    let [private, input, output] =
        ["input_scalar", "input_u", "output_u"].map(|name| from_hex(name, fields.required(name)?));
    let pair = Keys { private: private?, ..Keys::default() };
    let algorithm = named(if pair.private.len() == 56 { "x448" } else { "x25519" })?;
    Ok((algorithm.into(), Test::Answer(KnownAnswer { pair, input: input?, output: output?, ..from_the_file() })))
}

fn number(fields: &Fields<'_>, name: &'static str) -> Attempt<u64> {
    fields.number(name)?.ok_or(Obstacle::Lacks(name))
}
