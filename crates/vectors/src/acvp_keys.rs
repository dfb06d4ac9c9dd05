//! The ML-KEM, ML-DSA and EdDSA tests of ACVP files.

use ciphergauge_catalog::{Keys, KnownAnswer};

use crate::{
    acvp_scope::Scope,
    case::{Attempt, Case, Test, from_the_file, named, skip},
};

/// `None` if the test is of another kind.
pub(crate) fn read(scope: &Scope<'_>) -> Option<Attempt<Case>> {
    let (name, test) = match scope.text("algorithm") {
        "ML-KEM" => (scope.text("parameterSet"), ml_kem(scope)),
        "ML-DSA" => (scope.text("parameterSet"), ml_dsa(scope)),
        "EDDSA" => (scope.text("curve"), eddsa(scope)),
        _ => return None,
    };
    Some(named(name).and_then(|algorithm| Ok((algorithm.into(), test?))))
}

fn ml_kem(scope: &Scope<'_>) -> Attempt<Test> {
    let exchange =
        |pair| Ok(KnownAnswer { pair, input: scope.required("c")?, output: scope.required("k")?, ..from_the_file() });
    let seed = || match scope.has("seed") {
        true => scope.required("seed"),
        false => Ok([scope.required("d")?, scope.required("z")?].concat()),
    };
    Ok(Test::Answer(match (scope.text("mode"), scope.text("function")) {
        ("keyGen", _) => generation(scope, seed()?, "dk", "ek")?,
        (_, "encapsulation") => KnownAnswer {
            iv: scope.required("m")?,
            ..exchange(Keys { public: scope.required("ek")?, ..Keys::default() })?
        },
        (_, "decapsulation") if scope.text("keyFormat") == "seed" => {
            let private = scope.optional("dk")?;
            let seed = seed().or_else(|obstacle| if private.is_empty() { Err(obstacle) } else { Ok(Vec::new()) })?;
            return exchange(Keys { private, seed, ..Keys::default() }).map(Test::Decapsulation);
        }
        (_, "decapsulation") => exchange(Keys { private: scope.required("dk")?, ..Keys::default() })?,
        (_, other) => return not_read(other),
    }))
}

fn ml_dsa(scope: &Scope<'_>) -> Attempt<Test> {
    if scope.text("mode") == "keyGen" {
        return generation(scope, scope.required("seed")?, "sk", "pk").map(Test::Answer);
    }
    if scope.text("preHash") == "preHash" || scope.get("externalMu") == true || !scope.text("context").is_empty() {
        return skip("the catalog's ML-DSA is the pure form, with no context");
    }
    if scope.text("mode") == "sigGen" && !scope.has("pk") && !scope.has("seed") {
        return skip("its signature cannot be verified without the public key, which internalProjection.json has");
    }
    // Files from before ACVP had two interfaces use the internal one.
    verification(scope, "pk", scope.text("signatureInterface") != "external")
}

fn eddsa(scope: &Scope<'_>) -> Attempt<Test> {
    match scope.text("mode") {
        _ if scope.get("preHash") == true || !scope.text("context").is_empty() => {
            skip("the catalog's EdDSA has no prehash and no context")
        }
        "sigGen" if scope.has("d") => {
            let pair = Keys { private: scope.required("d")?, public: scope.required("q")?, seed: Vec::new() };
            signed(scope, pair).map(Test::Answer)
        }
        "sigGen" | "sigVer" => verification(scope, "q", false),
        other => not_read(other),
    }
}

fn generation(scope: &Scope<'_>, seed: Vec<u8>, private: &str, public: &str) -> Attempt<KnownAnswer> {
    Ok(KnownAnswer {
        pair: Keys { private: scope.required(private)?, public: scope.required(public)?, seed },
        ..from_the_file()
    })
}

fn signed(scope: &Scope<'_>, pair: Keys) -> Attempt<KnownAnswer> {
    Ok(KnownAnswer { pair, input: scope.required("message")?, output: scope.required("signature")?, ..from_the_file() })
}

fn verification(scope: &Scope<'_>, public: &str, internal: bool) -> Attempt<Test> {
    let Some(is_valid) = scope.get("testPassed").as_bool().or((scope.text("mode") == "sigGen").then_some(true)) else {
        return scope.lacks("testPassed");
    };
    let pair = match !scope.has(public) && scope.has("seed") {
        true => Keys { seed: scope.required("seed")?, ..Keys::default() },
        false => Keys { public: scope.required(public)?, ..Keys::default() },
    };
    Ok(Test::Verification { answer: signed(scope, pair)?, is_valid, internal, salt_bytes: None })
}

fn not_read(kind: &str) -> Attempt<Test> {
    skip(format!("ACVP's '{kind}' tests of this algorithm are not read"))
}
