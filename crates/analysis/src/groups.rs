//! Gathers like items without sorting them.

use std::{collections::HashMap, hash::Hash};

/// Groups in the order in which each is first met.
pub fn grouped<T, K: Clone + Eq + Hash>(items: impl Iterator<Item = T>, key: impl Fn(&T) -> K) -> Vec<(K, Vec<T>)> {
    let (mut groups, mut places) = (Vec::<(K, Vec<T>)>::new(), HashMap::new());
    for item in items {
        let place = *places.entry(key(&item)).or_insert_with_key(|key| {
            groups.push((key.clone(), Vec::new()));
            groups.len() - 1
        });
        groups[place].1.push(item);
    }
    groups
}

/// Each item once, in the order first met.
pub fn distinct<T: Clone + Eq + Hash>(items: impl Iterator<Item = T>) -> Vec<T> {
    grouped(items, T::clone).into_iter().map(|(item, _)| item).collect()
}
