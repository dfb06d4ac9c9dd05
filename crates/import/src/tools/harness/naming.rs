//! The algorithm, operation and size in a benchmark's name. A name that is not plain in every word is kept.

use std::collections::{HashMap, HashSet};

use ciphergauge_catalog::{Algorithm, Operation};

use super::words::{LONGEST_NAME, Size, Word, size, words};
use crate::tools::{
    figure::{Figure, Work},
    lines::pattern,
    names,
};

/// After an algorithm's name, these may be the bits of its key or its digest.
const BITS: [u64; 7] = [128, 160, 192, 224, 256, 384, 512];
/// The words of the longest algorithm, `XChaCha20Poly1305`.
const MOST_ALGORITHM_WORDS: usize = 6;

pub(super) fn name_all(figures: &mut [Figure]) {
    let swept: HashSet<String> = (figures.iter().filter_map(|figure| last_number(&figure.algorithm)))
        .filter(|(_, size)| !BITS.contains(&size.bytes))
        .map(|(stem, _)| stem.into())
        .collect();
    let named: Vec<Figure> = figures.iter().map(|figure| named(figure.clone(), &swept)).collect();
    // Two names that come to one case differ in something that was not understood.
    let mut sources: HashMap<_, HashSet<&Option<String>>> = HashMap::new();
    for figure in &named {
        sources.entry(figure.case("", "")).or_default().insert(&figure.printed.benchmark);
    }
    for (figure, named) in figures.iter_mut().zip(&named) {
        if sources[&named.case("", "")].len() == 1 {
            *figure = named.clone();
        }
    }
}

/// A last segment that is a bare number, as Google Benchmark and criterion write an argument.
fn last_number(name: &str) -> Option<(&str, Size)> {
    let found = pattern!(r"^(.*)/(\d+)(?:/(?:real_time|\w+:[\d.]+))*$").captures(name)?;
    let digits = found.get(2)?;
    Some((
        found.get(1)?.as_str(),
        Size { bytes: digits.as_str().parse().ok()?, span: digits.range(), is_guessed: false },
    ))
}

fn named(mut figure: Figure, swept: &HashSet<String>) -> Figure {
    let name = figure.algorithm.clone();
    // A size in the name of a password hash is its memory.
    if pattern!(r"(?i:argon2|pbkdf)|(?:\b|_)[sb]crypt|(?:\b|[_a-z])[SB][Cc]rypt").is_match(&name) {
        return figure;
    }
    let marked = size(&name, figure.work);
    let bare = last_number(&name).filter(|(stem, _)| figure.work.is_none() && swept.contains(*stem));
    let bare = bare.map(|(_, size)| size);
    let understand = |size: Option<&Size>| {
        let mut words = words(&name);
        words.retain(|word| {
            size.is_none_or(|size| word.span.end <= size.span.start || size.span.end <= word.span.start)
        });
        // A Go package such as crypto/sha256 names what its benchmarks do not.
        let in_package = || plain(&name, words.clone(), size.is_some(), figure.series.first()?);
        plain(&name, words.clone(), size.is_some(), "").or_else(in_package)
    };
    let (size, meaning) = match (marked, bare) {
        _ if matches!(figure.work, Some(Work::Batch)) => (None, None),
        (None, Some(bare)) if understand(Some(&bare)).is_some() => {
            let meaning = understand(Some(&bare));
            (Some(bare), meaning)
        }
        (marked, _) => {
            let meaning = understand(marked.as_ref());
            (marked, meaning)
        }
    };
    if let Some(Meaning { algorithm, operation, variant }) = meaning {
        (figure.algorithm, figure.operation, figure.variant) = (algorithm, operation.into(), variant);
        figure.notes.push("Named after its benchmark, whose author chose what one call includes.".into());
    } else if let Some(size) = &size {
        let is_joint = |c: char| "/_-.:, ".contains(c);
        let rest = [name[..size.span.start].trim_end_matches(is_joint), &name[size.span.end..]].concat();
        figure.algorithm = Some(rest.trim_matches(is_joint)).filter(|rest| !rest.is_empty()).unwrap_or(&name).into();
    }
    if size.as_ref().is_some_and(|size| size.is_guessed) {
        figure = figure.assuming("KB and MB in a benchmark's name are taken as powers of 1024.");
    }
    figure.sized(size.map(|size| size.bytes))
}

struct Meaning {
    algorithm: String,
    operation: &'static str,
    /// The segments that are left, such as a library's name.
    variant: Option<String>,
}

/// `words` are those of `name` without its size. `package` is taken for the first word of the algorithm.
fn plain(name: &str, mut words: Vec<Word>, is_sized: bool, package: &str) -> Option<Meaning> {
    let all = super::words::words(name);
    let segment = |word: &Word| &name[word.segment.clone()];
    let is_harness_option = |word: &Word| {
        pattern!(r"^(?:real_time|NoPadding|(?:iterations|repeats|threads|min_\w*time):[\d.]+)$").is_match(segment(word))
    };
    let is_filler = |word: &Word| {
        ["bm", "bench", "benches", "benchmark", "benchmarks", "test", "tests"].contains(&word.text.as_str())
            || (name[word.span.end..].starts_with('=')
                && ["algorithm", "algo", "alg", "cipher"].contains(&word.text.as_str()))
    };
    words.retain(|word| !is_harness_option(word) && !is_filler(word));
    if name.len() > LONGEST_NAME {
        return None;
    }
    let verb = take_verb(&mut words)?;
    let algorithm = take_algorithm(name, &mut words, package)?;
    // JMH names a class after its algorithm, which a parameter then gives in full, and shortens packages to a letter.
    let is_initial = |word: &Word| word.segment.len() == 1 && name[word.span.end..].starts_with('.');
    let is_echo =
        |word: &Word| word.text.starts_with(char::is_alphabetic) && algorithm.split('-').any(|part| part == word.text);
    words.retain(|word| !is_initial(word) && !is_echo(word));
    let is_public_key = algorithm.parse::<Algorithm>().is_ok_and(|known| known.public_key().is_some());
    let is_hash = names::is_hash(&algorithm) || algorithm == "poly1305";
    let operation = match verb {
        _ if is_public_key && is_sized => return None,
        None if is_hash && is_sized => Operation::Digest.name(),
        None => "call",
        Some(Operation::Digest) if is_hash => Operation::Digest.name(),
        Some(verb @ (Operation::Encrypt | Operation::Decrypt)) if !is_hash => verb.name(),
        Some(verb) if is_public_key && verb != Operation::Digest => verb.name(),
        Some(_) => return None,
    };
    // Without a word for the operation, another segment may be that word.
    let is_first_left = words.first().zip(all.first()).is_some_and(|(left, first)| left.span == first.span);
    if verb.is_none() && (!package.is_empty() || is_first_left || (!is_sized && !words.is_empty())) {
        return None;
    }
    let mut left: Vec<&str> = Vec::new();
    for group in words.chunk_by(|a, b| a.segment == b.segment) {
        let text = segment(&group[0]);
        let is_whole = all.iter().filter(|word| word.segment == group[0].segment).count() == group.len();
        let is_parameter = text.contains(['=', ':']);
        if !is_whole
            || (!is_parameter && pattern!(r"(?i)^\d+$|\d{3}|init|setup|update|final|batch|schedule").is_match(text))
        {
            return None;
        }
        left.push(text.strip_prefix("provider=").unwrap_or(text));
    }
    let variant = (!left.is_empty()).then(|| left.join("/").replace([',', ' '], "-"));
    Some(Meaning { algorithm, operation, variant })
}

/// The outer `None` stands for two different operations, as in `seal_open`.
fn take_verb(words: &mut Vec<Word>) -> Option<Option<Operation>> {
    let verb = |text: &str| match text {
        "seal" | "encrypt" | "encryption" | "enc" => Some(Operation::Encrypt),
        "open" | "decrypt" | "decryption" | "dec" => Some(Operation::Decrypt),
        "digest" | "hash" | "sum" | "mac" | "messagedigest" => Some(Operation::Digest),
        "sign" | "signing" => Some(Operation::Sign),
        "verify" | "verification" => Some(Operation::Verify),
        "keygen" | "keypair" | "generatekey" | "keygeneration" => Some(Operation::Keygen),
        "encap" | "encaps" | "encapsulate" | "encapsulation" => Some(Operation::Encapsulate),
        "decap" | "decaps" | "decapsulate" | "decapsulation" => Some(Operation::Decapsulate),
        "agree" | "agreement" | "keyagreement" => Some(Operation::Agree),
        _ => None,
    };
    let mut found = None;
    for length in [2, 1] {
        let spelled = |run: &[Word]| verb(&String::from_iter(run.iter().map(|word| word.text.as_str())));
        while let Some((start, operation)) =
            words.windows(length).enumerate().find_map(|(at, run)| Some((at, spelled(run)?)))
        {
            if found.replace(operation).is_some_and(|other| other != operation) {
                return None;
            }
            words.drain(start..start + length);
        }
    }
    Some(found)
}

/// The longest run of words that is an algorithm's whole name.
fn take_algorithm(name: &str, words: &mut Vec<Word>, package: &str) -> Option<String> {
    let spelled =
        |run: &[Word]| String::from_iter([package].into_iter().chain(run.iter().map(|word| word.text.as_str())));
    let shortest = usize::from(package.is_empty());
    let runs = (shortest..=MOST_ALGORITHM_WORDS.min(words.len()))
        .rev()
        .flat_map(|length| (0..=words.len() - length).map(move |start| start..start + length));
    let (run, algorithm) = runs.into_iter().find_map(|run| {
        let text = spelled(&words[run.clone()]);
        // In `Sha512/256` the number may be a size.
        let is_argument = |(last, rest): (&Word, &[Word])| {
            last.span == last.segment && last.text.parse::<u64>().is_ok() && whole_name(&spelled(rest)).is_some()
        };
        let is_whole = text != "gcm" || run.len() == words.len();
        let algorithm =
            whole_name(&text).filter(|_| is_whole && !words[run.clone()].split_last().is_some_and(is_argument))?;
        Some((run, algorithm))
    })?;
    words.drain(run);
    let Some(mode) = algorithm.strip_prefix("aes-").filter(|mode| mode.starts_with(char::is_alphabetic)) else {
        return Some(algorithm);
    };
    // XTS's key is counted with or without its second half.
    let is_key = |word: &&Word| {
        let parameter = name[word.segment.start..word.span.start].to_lowercase();
        ["128", "192", "256"].contains(&word.text.as_str())
            && mode != "xts"
            && (!parameter.contains(['=', ':']) || parameter.starts_with("key"))
    };
    let [key] = &Vec::from_iter(words.iter().filter(is_key).cloned())[..] else { return Some(algorithm) };
    let is_parameter = name[key.segment.clone()].contains(['=', ':']);
    words.retain(|word| if is_parameter { word.segment != key.segment } else { word.span != key.span });
    Some(format!("aes-{}-{mode}", key.text))
}

/// The catalog's name, unless it would add a mode, a key size or parameters. AES may lack its key size: `aes-gcm`.
fn whole_name(text: &str) -> Option<String> {
    if let Some(found) = pattern!(r"^(?:aes(gcm|gcmsiv|ccm|ocb|xts|ctr|cbc|ecb)|gcm)$").captures(text) {
        return Some(format!("aes-{}", found.get(1).map_or("gcm", |mode| mode.as_str()).replace("siv", "-siv")));
    }
    let algorithm: Algorithm = text.parse().ok()?;
    let ours = algorithm.to_string();
    let adds_something = match algorithm {
        Algorithm::Block(_, mode) => !text.ends_with(mode.name()) || !text.contains(|c: char| c.is_ascii_digit()),
        Algorithm::Kdf(_) | Algorithm::Additive(_) => true,
        _ => false,
    };
    (!adds_something).then_some(ours)
}
