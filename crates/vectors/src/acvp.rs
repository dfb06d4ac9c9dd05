//! NIST's ACVP JSON: a prompt joined with its expected results, or one file that holds both.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

use ciphergauge_catalog::{Algorithm, BlockCipher, Direction, KnownAnswer};
use ciphergauge_results::{ReadError, TooDeep, read_text};
use serde_json::Value;

use crate::{
    acvp_keys,
    acvp_scope::Scope,
    case::{Attempt, Attempts, Case, Obstacle, Test, from_the_file, skip},
    chains::{CipherChain, HashChain, HashRule},
    clues::Clues,
    inference,
};

/// The names of a prompt and of its answers.
const PAIRS: [(&str, &str); 2] = [("prompt.json", "expectedResults.json"), ("vectors.json", "expected.json")];
/// The name of a file that holds both.
const PROJECTION: &str = "internalProjection.json";

/// The prompt beside `path`, if `path` holds the answers to one.
pub(crate) fn prompt_of(path: &Path) -> Option<PathBuf> {
    let (prompt, _) = PAIRS.into_iter().find(|(_, answers)| path.ends_with(answers))?;
    Some(path.with_file_name(prompt)).filter(|prompt| prompt.is_file())
}

fn parse(text: &str, path: &Path) -> Result<Value, ReadError> {
    serde_json::from_str(text).map_err(|error| {
        let what = if error.is_eof() { "is truncated" } else { "is not valid JSON" };
        let problem = format!("{what} ({error}); restore it from its source");
        ReadError::new(path, TooDeep::of(&error).map_or(problem, |deep| deep.to_string()))
    })
}

/// Each test of a document, with its group and its vector set.
fn tests(document: &Value) -> impl Iterator<Item = [&Value; 3]> {
    fn items(value: &Value) -> impl Iterator<Item = &Value> {
        value.as_array().into_iter().flatten()
    }
    let sets = items(document).chain([document]);
    sets.flat_map(|set| {
        items(&set["testGroups"]).flat_map(move |group| items(&group["tests"]).map(move |test| [test, group, set]))
    })
}

pub(crate) fn read(text: &str, path: &Path, given: Option<&Algorithm>) -> Result<Attempts, ReadError> {
    let has_its_name = PAIRS.iter().any(|(prompt, _)| path.ends_with(prompt)) || path.ends_with(PROJECTION);
    if !has_its_name && !["vsId", "testGroups"].iter().any(|field| text.contains(field)) {
        return Ok(Vec::new());
    }
    let prompt = parse(text, path)?;
    let answers_path =
        PAIRS.into_iter().find(|(prompt, _)| path.ends_with(prompt)).map(|(_, answers)| path.with_file_name(answers));
    let answers = answers_path
        .filter(|path| path.is_file())
        .map(|path| parse(&read_text(&path)?, &path))
        .transpose()?
        .unwrap_or_default();
    let identity = |[test, group, set]: [&Value; 3]| [&test["tcId"], &group["tgId"], &set["vsId"]].map(Value::as_u64);
    let answers: HashMap<_, _> = tests(&answers).map(|levels| (identity(levels), levels)).collect();
    let attempt = |levels @ [test, group, set]: [&Value; 3]| {
        let [answer, answered_group, _] = answers.get(&identity(levels)).copied().unwrap_or([&Value::Null; 3]);
        let is_answered = !answer.is_null() || path.ends_with(PROJECTION);
        let scope = Scope { levels: vec![test, answer, group, answered_group, set], is_answered };
        let case = match answers.is_empty() || is_answered {
            true => acvp_keys::read(&scope).unwrap_or_else(|| scope.case(given)),
            false => skip("the file of answers beside it has none for this test"),
        };
        (format!("tcId {}", test["tcId"]), case)
    };
    Ok(tests(&prompt).map(attempt).collect())
}

impl Scope<'_> {
    fn case(&self, given: Option<&Algorithm>) -> Attempt<Case> {
        let name = self.text("algorithm");
        let is_cipher = ["ECB", "CBC", "CFB128", "OFB", "CTR", "GCM", "GCM-SIV", "CCM"]
            .iter()
            .any(|mode| name.strip_prefix("ACVP-AES-") == Some(mode));
        let algorithm = match given {
            Some(given) => given.clone(),
            None if is_cipher => inference::cipher(&Clues::of_name(name), self.required("key")?.len())?.algorithm,
            None => match name.parse::<Algorithm>() {
                Ok(named) if named.class().digests() => named,
                _ if name.is_empty() => {
                    return skip("it names no algorithm; a file of answers is read with its prompt");
                }
                _ => return skip(format!("ACVP's {name} tests are not read")),
            },
        };
        if ["len", "msgLen", "payloadLen", "aadLen", "keyLen", "macLen", "ivLen"]
            .iter()
            .any(|name| self.get(name).as_u64().is_some_and(|bits| bits % 8 != 0))
        {
            return skip("its length is not a whole number of bytes");
        }
        let test = if algorithm.class().encrypts() { self.cipher(&algorithm) } else { self.digest(&algorithm) }?;
        Ok((algorithm.into(), test))
    }

    fn answer(&self) -> Attempt<KnownAnswer> {
        let output = [self.required("ct")?, self.optional("tag")?].concat();
        let (key, iv, aad) = (self.optional("key")?, self.optional("iv")?, self.optional("aad")?);
        Ok(KnownAnswer { key, iv, aad, input: self.optional("pt")?, output, ..from_the_file() })
    }

    fn cipher(&self, algorithm: &Algorithm) -> Attempt<Test> {
        match self.text("testType") {
            "MCT" if matches!(algorithm, Algorithm::Block(BlockCipher::Aes { .. }, _)) => {
                let direction =
                    if self.text("direction") == "decrypt" { Direction::Decrypt } else { Direction::Encrypt };
                let chains = self
                    .checkpoints()?
                    .map(|checkpoint| CipherChain::new(algorithm, checkpoint.answer()?, direction).or_else(skip));
                Ok(Test::CipherChains(chains.collect::<Attempt<_>>()?))
            }
            "AFT" if self.get("testPassed") == false => {
                let tag_bytes = self.get("tagLen").as_u64().map_or(algorithm.tag_bytes(), |bits| bits as usize / 8);
                Ok(Test::Forgery(self.answer()?, tag_bytes))
            }
            "AFT" => self.required("pt").and_then(|_| self.answer()).map(Test::Answer),
            other => skip(format!("ACVP's '{other}' tests of this algorithm are not read")),
        }
    }

    fn digest(&self, algorithm: &Algorithm) -> Attempt<Test> {
        let mut input = self.optional("msg")?;
        input.truncate(
            self.get("len").as_u64().or(self.get("msgLen").as_u64()).map_or(usize::MAX, |bits| bits as usize / 8),
        );
        let answer = |input| {
            let output = self.required(if self.has("mac") { "mac" } else { "md" })?;
            Ok(KnownAnswer { key: self.optional("key")?, input, output, ..from_the_file() })
        };
        match self.text("testType") {
            "AFT" => answer(input).map(Test::Answer),
            "MCT" => {
                let rule = HashRule::of(algorithm, (self.text("mctVersion") == "alternate").then_some(input.len()));
                let mut seed = input;
                let chains = self.checkpoints()?.map(|checkpoint| {
                    let digest = checkpoint.required("md")?;
                    Ok(HashChain { rule, seed: std::mem::replace(&mut seed, digest.clone()), digest })
                });
                Ok(Test::HashChains(chains.collect::<Attempt<_>>()?))
            }
            "LDT" => {
                let large = self.inner(self.get("largeMsg"));
                let (content, bits) = (large.optional("content")?, large.get("fullLength").as_u64());
                match bits.filter(|bits| !content.is_empty() && bits % (8 * content.len() as u64) == 0) {
                    Some(bits) => Ok(Test::Repeated(answer(content)?, bits / 8)),
                    None => Err(Obstacle::Damage("the large message is not a whole number of repeats".into())),
                }
            }
            other => skip(format!("ACVP's '{other}' tests of this algorithm are not read")),
        }
    }
}
