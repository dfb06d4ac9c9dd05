//! Who is wrong, when implementations disagree.

use std::collections::HashSet;

use crate::panel::Entrant;

#[derive(Debug, PartialEq, Eq)]
pub struct Ruling<'a, Answer> {
    /// The right answer, if that can be told.
    pub right: Option<&'a Answer>,
    /// Those who gave it.
    pub upheld: Vec<&'a Entrant>,
    /// The others, who are everyone if it cannot be told.
    pub barred: Vec<(&'a Entrant, &'a Answer)>,
}

/// The right answer is the one that more independent implementations give than any other.
///
/// The user's own may be builds of one source, so against a library they count as one.
pub fn arbitrate<Answer: PartialEq>(votes: &[(Entrant, Answer)]) -> Ruling<'_, Answer> {
    let has_library = votes.iter().any(|(voter, _)| !voter.is_users);
    let support = |answer: &Answer| {
        let voters = votes.iter().filter(|(_, given)| given == answer).map(|(voter, _)| voter);
        HashSet::<_>::from_iter(voters.map(|voter| (!(has_library && voter.is_users)).then_some(&voter.lineage))).len()
    };
    let answers = || votes.iter().map(|(_, answer)| answer);
    let right = answers().find(|answer| answers().all(|other| other == *answer || support(other) < support(answer)));
    let votes = || votes.iter().map(|(voter, answer)| (voter, answer));
    Ruling {
        right,
        upheld: votes().filter(|(_, answer)| Some(*answer) == right).map(|(voter, _)| voter).collect(),
        barred: votes().filter(|(_, answer)| Some(*answer) != right).collect(),
    }
}

/// The first two, as in "openssl and ring".
pub fn names<'a>(entrants: impl IntoIterator<Item = &'a Entrant>) -> String {
    Vec::from_iter(entrants.into_iter().take(2).map(|entrant| entrant.name.as_str())).join(" and ")
}

/// Why `one` and `other` get no figure, though one of them may be right.
pub fn undecided(one: &Entrant, other: &Entrant, what: &str) -> String {
    format!(
        "cannot tell which is wrong: {} and {} disagree on {what}, and no known answer or third implementation here decides",
        one.name, other.name
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A vote is a lineage and an answer. The user's lineages begin with `my`.
    fn right(votes: &[(&str, u8)]) -> Option<u8> {
        let entrant = |id, lineage: &str| Entrant {
            id,
            name: lineage.into(),
            lineage: lineage.into(),
            is_users: lineage.starts_with("my"),
        };
        let votes = Vec::from_iter(votes.iter().enumerate().map(|(id, (name, answer))| (entrant(id, name), *answer)));
        let ruling = arbitrate(&votes);
        assert_eq!(ruling.upheld.len() + ruling.barred.len(), votes.len());
        ruling.right.copied()
    }

    #[test]
    fn a_third_decides_for_either_side() {
        assert_eq!(right(&[("mine", 1), ("ring", 2), ("nettle", 2)]), Some(2));
        assert_eq!(right(&[("mine", 1), ("ring", 2), ("nettle", 1)]), Some(1));
        assert_eq!(right(&[("my-old", 1), ("my-new", 2), ("my-third", 2)]), Some(2));
    }

    #[test]
    fn a_tie_decides_nothing() {
        assert_eq!(right(&[("mine", 1), ("ring", 2)]), None);
        assert_eq!(right(&[("mine", 1), ("ring", 2), ("nettle", 3)]), None);
        assert_eq!(right(&[("mine", 1), ("botan", 1), ("ring", 2), ("nettle", 2)]), None);
    }

    #[test]
    fn the_same_code_has_one_vote() {
        assert_eq!(right(&[("openssl", 1), ("openssl", 1), ("ring", 2)]), None);
        assert_eq!(right(&[("my-old", 1), ("my-new", 1), ("ring", 2)]), None);
    }
}
