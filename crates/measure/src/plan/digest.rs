//! The digest by which the shards of one plan know each other.

use std::collections::BTreeSet;

use sha2::{Digest, Sha256};

use super::{
    command_line::joined,
    options::{Plan, RunOption, Selection},
};

/// Stored shards depend on how these are spelt in the digest.
const RELEASED: [&str; 8] =
    ["algorithms", "implementations", "operations", "sizes", "threads", "split", "fresh_key", "in_place"];

impl Plan {
    /// It rests on the cases and on the order in which algorithms are dealt out, and not on spelling, budget or label.
    /// Globs count by what they match, so versions that would deal differently do not pass for one plan.
    /// `messages` are the bytes that take the place of random ones; their own digest follows a hyphen.
    pub(crate) fn digest(&self, messages: Option<&[u8]>) -> String {
        let line = |selection: &Selection| {
            let flags = [(selection.split, "split"), (selection.fresh_key, "fresh"), (selection.in_place, "in-place")];
            let fields = [
                joined(selection.chosen_algorithms(&self.sources.algorithms).unwrap_or_default()),
                in_any_order(selection.implementations.iter().map(|name| name.trim().to_lowercase())),
                in_any_order(&selection.operations),
                in_any_order(&selection.sizes),
                in_any_order(&selection.threads),
                joined(flags.into_iter().filter(|(is_set, _)| *is_set).map(|(_, flag)| flag)),
            ];
            let others = RunOption::all().iter().filter(|it| it.is_of_group() && !RELEASED.contains(&it.key));
            let others = others.map(|option| (option.key, option.words(&self.with_only(selection))));
            let others = others.filter(|(_, words)| !words.is_empty());
            others.fold(fields.join(";"), |line, (key, words)| format!("{line};{key}={}", in_any_order(words))) + "\n"
        };
        let cases = hex::encode(&Sha256::digest(self.selections.iter().map(line).collect::<String>())[..8]);
        messages.iter().fold(cases, |cases, bytes| format!("{cases}-{}", hex::encode(&Sha256::digest(bytes)[..4])))
    }
}

fn in_any_order(items: impl IntoIterator<Item = impl ToString>) -> String {
    joined(items.into_iter().map(|item| item.to_string()).collect::<BTreeSet<_>>())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn digest(text: &str) -> String {
        Plan::from_table(&text.parse().unwrap(), "".as_ref()).unwrap().digest(None)
    }

    #[test]
    fn only_the_cases_and_their_deal_change_the_digest() {
        let plain = digest("algorithms = ['sha256', 'md5']\nsizes = [16, 1024]");
        // `printf 'sha256,md5;;;1024,16;;\n' | sha256sum`. Stored shards depend on it.
        assert_eq!(plain, "3fd70ce4f2339a82");
        assert_eq!(plain, digest("algorithms = ['SHA-256', 'MD5']\nsizes = ['1K', 16]\nbudget = 9\nlabel = 'a'"));
        assert_ne!(plain, digest("algorithms = ['md5', 'sha256']\nsizes = [16, 1024]"));
        assert_ne!(plain, digest("algorithms = ['sha256', 'md5']\nsizes = [16]"));
    }

    #[test]
    fn other_messages_make_another_plan() {
        let digests = [None, Some(&[0][..]), Some(b"abc")].map(|messages| Plan::default().digest(messages));
        // SHA-256 of "abc" begins ba7816bf.
        assert_eq!(digests[2], format!("{}-ba7816bf", digests[0]));
        assert_eq!(BTreeSet::from(digests).len(), 3);
    }
}
