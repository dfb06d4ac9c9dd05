//! Which implementation of the old side is compared with which of the new.

use std::collections::BTreeSet;

use ciphergauge_results::Results;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rivals {
    /// Old and new names.
    pub(super) pairs: Vec<(String, String)>,
    /// The old and the new implementations that the user named. `None` takes in all.
    named: Option<(Vec<String>, Vec<String>)>,
}

impl Rivals {
    /// Those of the same name. If one more is left on each side, they are rivals when the sides have nothing else, or
    /// when they are one library under two labels. Anything more would be a guess.
    pub fn found(old: &Results, new: &Results) -> Self {
        let (old_names, new_names) = (mentioned(old), mentioned(new));
        let mut pairs: Vec<(&str, &str)> = old_names.intersection(&new_names).map(|name| (*name, *name)).collect();
        if let ([old_name], [new_name]) = (&unshared(old, &new_names)[..], &unshared(new, &old_names)[..]) {
            let library = library_of(old, old_name);
            if pairs.is_empty() || (library.is_some() && library == library_of(new, new_name)) {
                pairs.push((old_name, new_name));
            }
        }
        Self { pairs: pairs.into_iter().map(|(old, new)| (old.into(), new.into())).collect(), named: None }
    }

    /// A family's name, such as `builtin`, stands for each of its variants.
    pub fn named(old: &Results, old_name: &str, new: &Results, new_name: &str) -> Self {
        let (old_names, new_names) = (meant_by(old, old_name), meant_by(new, new_name));
        let is_one_family = old_name.trim().eq_ignore_ascii_case(new_name.trim());
        let pairs = old_names.iter().flat_map(|old| new_names.iter().map(move |new| (old.clone(), new.clone())));
        // `builtin,builtin` keeps each variant to itself; `builtin/portable,builtin` compares one with the others.
        let is_wanted = |(old, new): &(String, String)| (old == new) == is_one_family;
        Self { pairs: pairs.filter(is_wanted).collect(), named: Some((old_names, new_names)) }
    }

    pub fn is_empty(&self) -> bool {
        self.pairs.is_empty()
    }

    pub(super) fn covers_old(&self, name: &str) -> bool {
        self.named.as_ref().is_none_or(|(names, _)| names.iter().any(|each| each == name))
    }

    pub(super) fn covers_new(&self, name: &str) -> bool {
        self.named.as_ref().is_none_or(|(_, names)| names.iter().any(|each| each == name))
    }
}

/// With or without a figure.
fn mentioned(results: &Results) -> BTreeSet<&str> {
    let unmeasured = results.failures.iter().chain(&results.skipped).map(|each| &each.case);
    results.measurements.iter().map(|each| &each.case).chain(unmeasured).map(|case| &*case.implementation).collect()
}

/// The measured implementations of which the other side knows nothing.
fn unshared<'a>(results: &'a Results, others: &BTreeSet<&str>) -> Vec<&'a str> {
    let measured: BTreeSet<&str> = results.measurements.iter().map(|each| &*each.case.implementation).collect();
    measured.into_iter().filter(|name| !others.contains(name)).collect()
}

/// `None` for a variant, which is a path through a library and not the library under another label.
fn library_of(results: &Results, implementation: &str) -> Option<String> {
    let library = results.runs.iter().flat_map(|run| &run.libraries).find(|each| each.implementation == implementation);
    library.filter(|_| !implementation.contains('/')).map(|library| library.name.to_lowercase())
}

fn meant_by(results: &Results, given: &str) -> Vec<String> {
    let matching = |part: fn(&str) -> &str| -> Vec<String> {
        let is_meant = |name: &&str| part(name).eq_ignore_ascii_case(given.trim());
        mentioned(results).into_iter().filter(is_meant).map(String::from).collect()
    };
    let exact = matching(|name| name);
    if exact.is_empty() { matching(|name| name.split_once('/').map_or(name, |(family, _)| family)) } else { exact }
}
