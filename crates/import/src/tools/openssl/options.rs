//! The options of a run, from its command or from what they make the tool print.

use ciphergauge_results::InFlight;

use super::run::{Engine, Run};
use crate::tools::{lines::pattern, names};

pub(super) fn engine(text: &str) -> Option<Engine> {
    let found = pattern!(r#"^(?i:(invalid )?engine) ["“](?:.*[/\\])?(.+)["”](?: set\.)?$"#).captures(text)?;
    Some(if found.get(1).is_some() { Engine::Invalid } else { Engine::Set(names::slug(&found[2])) })
}

/// What follows `openssl speed`.
pub(super) fn command(text: &str) -> Option<&str> {
    let (program, options) = text.split_once(" speed")?;
    let is_openssl = pattern!(r"(?i)(?:openssl|libressl)[\w.-]*.?$").is_match(program);
    (is_openssl && (options.is_empty() || options.starts_with(' '))).then_some(options)
}

/// The words of a command, with `--name=value` spelled `-name value`, and paths cut to their file names.
pub(super) fn option_words(options: &str) -> Vec<String> {
    let plain = |word: &str| {
        let word = word.trim_matches(['"', '\'']);
        match word.trim_start_matches(['-', '–', '—']) {
            name if name.len() < word.len() => format!("-{name}"),
            _ => word.rsplit(['/', '\\']).next().unwrap_or(word).to_owned(),
        }
    };
    let words = options.split(['|', ';', '&']).next().unwrap_or_default().split_whitespace();
    words.take_while(|word| !word.contains('>')).flat_map(|word| word.splitn(2, '=')).map(plain).collect()
}

impl Run {
    pub(super) fn has_option(&self, name: &str) -> bool {
        self.options.iter().any(|word| word == name)
    }

    pub(super) fn option(&self, name: &str) -> Option<&str> {
        self.options.iter().skip_while(|word| *word != name).nth(1).map(String::as_str)
    }

    /// `None` without `-multi`.
    pub(super) fn processes(&self) -> Option<u32> {
        let asked = self.option("-multi").and_then(|count| count.parse().ok());
        asked.max(Some(self.children)).filter(|count| *count > 0)
    }

    /// With `-async_jobs`, or where several processes ran and nothing says how many.
    pub(super) fn in_flight(&self) -> Option<InFlight> {
        let is_multi = self.has_option("-multi") || (self.shows_multi && self.options.is_empty());
        let processes = self.processes().or((!is_multi).then_some(1));
        let jobs = self.option("-async_jobs").map_or(Some(1), |jobs| jobs.parse::<u32>().ok());
        let calls = jobs.zip(processes).and_then(|(jobs, processes)| jobs.checked_mul(processes));
        (processes.is_none() || jobs.is_none_or(|jobs| jobs > 1)).then_some(InFlight { calls })
    }

    /// The options that put other code to work, or the same code in another way.
    pub(super) fn series(&self) -> Vec<String> {
        let engine = match &self.engine {
            Engine::Set(name) => Some(name.clone()),
            Engine::Unmentioned => self.option("-engine").map(names::slug),
            Engine::Invalid => None,
        };
        let others = self.options.windows(2).filter_map(|pair| match (pair[0].as_str(), pair[1].as_str()) {
            ("-provider", "default" | "legacy" | "base") | ("-misalign", "0") | ("-primes", "2") => None,
            ("-provider", name) => Some(name.into()),
            ("-async_jobs", jobs) => Some(format!("async-{jobs}")),
            (name @ ("-misalign" | "-primes" | "-propquery"), value) => Some(format!("{name}-{value}")),
            _ => None,
        });
        let multi_block = self.has_option("-mb").then(|| "multi-block".into());
        let multi =
            (self.processes().is_none() && (self.shows_multi || self.has_option("-multi"))).then(|| "multi".into());
        engine.into_iter().chain(others.map(|part| names::slug(&part))).chain(multi_block).chain(multi).collect()
    }
}
