//! `botan speed`, as text or JSON.

use super::{
    Tool,
    entries::{Entry, read_entries},
    figure::{Draft, Figure, MIB, Speed},
    json::{Object, field, read_objects, size_field},
    lines::{Line, number, pattern},
    names,
};

pub(super) const TOOL: Tool = Tool { name: "botan speed", marks: &["MiB/sec", "/sec; ", "\"algo\""], read };

/// The first release that times a MAC on whole messages, and not on pieces of one.
const FIRST_TO_FINISH_MACS: [u32; 3] = [3, 6, 0];

/// Providers that are other libraries. Any other tag names a code path of Botan's own.
const FOREIGN_PROVIDERS: [&str; 5] = ["openssl", "commoncrypto", "bearssl", "pkcs11", "tpm"];

fn read(lines: &[Line]) -> Vec<Draft> {
    let blank = Draft::of("botan");
    let json = read_objects(lines, &blank, "algo", object);
    let mut drafts = read_entries(lines, &blank, |line| {
        if let Some(banner) = pattern!(r"^Botan (\d[\w.-]*)|\bbotan(?:-cli)?(?:\.exe)? speed\b").captures(line) {
            return Some(Entry::Start(banner.get(1).map(|version| version.as_str().into())));
        }
        if pattern!(r"^CPUID:|^(?:\S+ ){0,5}in [\d.,]+ ms\)$").is_match(line) && !line.contains("/sec") {
            return Some(Entry::Other);
        }
        bytes_row(line).or_else(|| calls_row(line)).map(|figure| Entry::Figures(vec![figure]))
    });
    drafts.extend(json);
    drafts.iter_mut().for_each(settle_macs);
    drafts
}

fn settle_macs(draft: &mut Draft) {
    // ML-KEM and ML-DSA came with that release.
    let is_new = draft.figures.iter().any(|figure| figure.algorithm.starts_with("ml-")).then_some(true);
    let finishes = draft.release().map(|release| release >= FIRST_TO_FINISH_MACS).or(is_new);
    for figure in draft.figures.iter_mut().filter(|figure| figure.operation == "mac") {
        let meant = match finishes {
            Some(true) => Figure::digest(""),
            Some(false) => Figure::stream("", false),
            None => Figure::stream("", false).assuming(
                "Botan's version is not in the file, so a MAC is taken as timed on pieces of one message, as before \
                 3.6. If it is later, add a line such as 'Botan 3.6.1' at the top.",
            ),
        };
        figure.notes.splice(..0, meant.notes);
        (figure.operation, figure.assumed) = (meant.operation, meant.assumed);
    }
}

fn bytes_row(line: &str) -> Option<Figure> {
    let row = pattern!(r"^(\S+(?: \[\S+\])?) (\w+)(?: buffer size (\d+) bytes:)? NUMBER MiB/sec\b").captures(line)?;
    let bytes = row.get(3).and_then(|bytes| bytes.as_str().parse().ok());
    Some(described(&row[1], &row[2], true).sized(bytes).printed(&row[4], "MiB/s", |rate| Speed::Bytes(rate * MIB)))
}

fn calls_row(line: &str) -> Option<Figure> {
    // Early versions print the padding after the rate.
    let row =
        pattern!(r"^(.+?) NUMBER ((?:\S*[(_-]\S* |Raw |Pure )?)([A-Za-z ]*)/sec; NUMBER ([mun]s)/op").captures(line)?;
    // A number before a word is the rate of another row, which was cut short.
    (!pattern!(r" \d+ [a-z]").is_match(&row[1])).then_some(())?;
    let figure = described(format!("{} {}", &row[1], &row[3]).trim(), &row[4], false);
    // The rate is cut to a whole number, which spoils a slow operation's.
    let is_slow = (0.0..if row[4].is_empty() { 1000.0 } else { 10.0 }).contains(&number(&row[2]));
    Some(if is_slow { figure.timed(&row[5], &row[6]) } else { figure.printed(&row[2], "ops/s", Speed::Calls) })
}

fn object(object: &Object) -> Option<Entry> {
    if object.contains_key("compiler") {
        return Some(Entry::Start(Some(object.get("version")?.as_str()?.into())));
    }
    let bytes = size_field(object, "buf_size");
    let figure = described(object.get("algo")?.as_str()?, object.get("op")?.as_str()?, bytes.is_some());
    let figure = match bytes {
        // Despite its name, `bps` counts bytes.
        Some(bytes) => figure.sized(bytes).printed(&field(object, "bps")?.to_string(), "B/s", Speed::Bytes),
        None => {
            let (events, ns) = (field(object, "events")?, field(object, "nanos")?);
            figure.printed(&ns.to_string(), &format!("ns for {events} calls"), |ns| Speed::Calls(events * 1e9 / ns))
        }
    };
    Some(Entry::Figures(vec![figure]))
}

/// `title` is the algorithm, then perhaps a provider in brackets and a padding.
fn described(title: &str, operation: &str, moves_bytes: bool) -> Figure {
    if let Some(figure) = password_hash(title) {
        return figure;
    }
    let mut words = title.split(' ');
    let name = words.next().unwrap_or_default();
    let (tags, padding): (Vec<&str>, Vec<&str>) = words.partition(|word| word.starts_with('['));
    let mut figure =
        if moves_bytes { symmetric(name, operation) } else { single_call(name, &padding.join(" "), operation) };
    for provider in tags.iter().map(|tag| tag.trim_matches(['[', ']'])) {
        if FOREIGN_PROVIDERS.contains(&provider) {
            figure.variant = Some(provider.into());
        } else {
            figure.notes.push(format!("Botan's provider was {provider}."));
        }
    }
    figure
}

fn password_hash(title: &str) -> Option<Figure> {
    let spellings = [
        (pattern!(r"^scrypt-(\d+)-(\d+)-(\d+)(?: \(.*\))?$"), "scrypt:n=$1:r=$2:p=$3"),
        (pattern!(r"^(Argon2\w+)(?:\(| M=)(\d+)(?:,| t=)(\d+)(?:,| p=)(\d+)\)?$"), "$1:m=$2:t=$3:p=$4"),
        (pattern!(r"^PBKDF2\(([\w-]+),(\d+)\)$"), "pbkdf2-$1:iterations=$2"),
        (pattern!(r"^bcrypt wf=(\d+)$"), "bcrypt:cost=$1"),
    ];
    let (spelling, ours) = spellings.iter().find(|(spelling, _)| spelling.is_match(title))?;
    let name = spelling.replace(title, *ours);
    Some(if name.starts_with("Argon2") && !name.ends_with(":p=1") {
        Figure::new(names::algorithm(&name), "derive-on-threads")
            .noting("Botan 3 shares the lanes among threads, so this may be less than one core's time.")
    } else {
        Figure::new(names::algorithm(&name), "derive")
    })
}

fn symmetric(name: &str, operation: &str) -> Figure {
    let decrypts = operation == "decrypt";
    match operation {
        "hash" => Figure::digest(algorithm(name)),
        "encrypt" | "decrypt" if name.contains('/') || name.ends_with("Poly1305") => {
            Figure::message(algorithm(name), decrypts)
                .in_place()
                .noting("One whole message under a ready key, without associated data.")
        }
        "encrypt" if pattern!(r"^(?:CTR|OFB|X?ChaCha|Salsa|RC4|MARK|SHAKE)").is_match(name) => {
            Figure::stream(algorithm(name), false).in_place()
        }
        "encrypt" | "decrypt" => Figure::message(algorithm(name), decrypts).in_place().noting("The bare block cipher."),
        _ => Figure::new(algorithm(name), names::operation(operation)),
    }
}

fn single_call(name: &str, padding: &str, operation: &str) -> Figure {
    let scheme = match padding {
        _ if !name.starts_with("RSA") => "",
        _ if padding.contains("OAEP") || padding.contains("EME1") => "-oaep",
        _ if padding.contains("PSS") || padding.contains("EMSA4") => "-pss",
        _ => "",
    };
    if operation.is_empty() {
        // Such a row has its parameters where others have their padding.
        return Figure::new(format!("{name} {padding}").trim().to_lowercase(), "call");
    }
    let figure = Figure::new(algorithm(name) + scheme, names::operation(operation));
    if padding.is_empty() { figure } else { figure.noting(format!("With {padding}.")) }
}

fn algorithm(name: &str) -> String {
    // Botan times a cipher with its longest key.
    let keyed =
        name.replace("Blowfish", "Blowfish-448").replace("Serpent", "Serpent-256").replace("Twofish", "Twofish-256");
    let mode_last = pattern!(r"^(CTR|OFB)(?:-BE)?\((.+)\)$").replace(&keyed, "$2/$1");
    let plain = pattern!(r"(/(?:GCM|OCB|CCM))\(16(?:,3)?\)$|/NoPadding$|/PKCS7$").replace(&mode_last, "$1");
    names::in_catalog(&format!("{plain}-ecb"))
        .or_else(|| names::in_catalog(&plain))
        .unwrap_or_else(|| names::algorithm(name))
}
