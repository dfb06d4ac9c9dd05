//! Turns a mismatch into findings against those who are wrong.

use ciphergauge_catalog::Class;

use crate::{
    arbitration::{arbitrate, names, undecided},
    case::{Case, Law, Layout},
    comparison::{Comparer, Ground, Mismatch},
    finding::{Finding, breach, call, difference, expected_and_got, input},
    panel::{Entrant, Interrupted, Reply},
    shrinking::Shrunk,
};

/// The judge of one that contradicts itself.
const ITSELF: &str = "it itself";

impl Comparer<'_> {
    /// Never empty. It need not include the subject.
    pub fn settle(&mut self, mut mismatch: Mismatch) -> Result<Vec<Finding>, Interrupted> {
        let heading = match self.shrink(&mut mismatch)? {
            Shrunk::Smallest => "Smallest failing input",
            Shrunk::Intermittent => "It fails only on some calls. Input",
            Shrunk::NotTried => "Input",
        };
        let Mismatch { case, probe, reply, ground } = &mismatch;
        let (subject, operation) = (self.field.subject.clone(), probe.job.operation);
        let finding = |id, is_certain, what: String, difference: String| Finding {
            id,
            is_certain,
            what,
            detail: format!("{heading}: {}; {difference}", input(probe)),
        };
        let (reference, theirs) = match ground {
            Ground::Law(law, expected) => {
                let difference = expected_and_got(operation, expected.as_ref(), reply);
                return Ok(vec![finding(subject.id, true, breach(case, *law, probe, reply), difference)]);
            }
            Ground::Differs(reference, theirs) | Ground::Rejects(reference, theirs) => (reference, theirs),
        };

        let mut votes = vec![(subject.clone(), reply.clone()), (reference.clone(), theirs.clone())];
        for other in self.field.others.clone().into_iter().filter(|other| other != reference) {
            let reply = self.ask_one(other.id, probe)?;
            votes.extend(reply.is_opinion().then_some((other, reply)));
        }
        let wrong = |who: &Entrant, got: &Reply, right: &Reply, judges: &str| {
            let is_maker = matches!(ground, Ground::Rejects(..)) && who.id == subject.id;
            let what = match judges {
                _ if is_maker && case.class() == Class::Kem => {
                    format!("encapsulate makes a ciphertext that {judges} rejects")
                }
                _ if is_maker => format!("sign makes a signature that {judges} rejects"),
                ITSELF => format!("{} differs from one call to the next", call(probe)),
                _ => format!("{} differs from what {judges} gives", call(probe)),
            };
            let replies = if is_maker { [got, right] } else { [right, got] };
            finding(who.id, true, format!("wrong answer: {what}"), difference(operation, ["expected", "got"], replies))
        };
        let ruling = arbitrate(&votes);
        if let Some(right) = ruling.right {
            let judges = names(ruling.upheld.iter().copied());
            return Ok(Vec::from_iter(ruling.barred.iter().map(|(who, got)| wrong(who, got, right, &judges))));
        }
        for (who, first) in &votes[..2] {
            let second = self.ask_one(who.id, probe)?;
            if second.is_opinion() && second != *first {
                return Ok(vec![wrong(who, first, &second, ITSELF)]);
            }
        }
        if let Some(own_breach) = self.breach_of_round_trip(case)? {
            return self.settle(own_breach);
        }
        let difference = difference(
            operation,
            [&subject.name, &reference.name].map(|name| format!("{name} gave")).each_ref().map(String::as_str),
            [reply, theirs],
        );
        let what = undecided(&subject, reference, &call(probe));
        Ok(Vec::from_iter(
            ruling.barred.iter().map(|(who, _)| finding(who.id, false, what.clone(), difference.clone())),
        ))
    }

    /// One that cannot undo its own output is wrong, whoever else is. The references are then dismissed.
    fn breach_of_round_trip(&mut self, case: &Case) -> Result<Option<Mismatch>, Interrupted> {
        let others = std::mem::take(&mut self.field.others);
        let breach = self.compare(&[case.clone().with([Law::Inverse(Layout::Plain)])])?.err();
        if breach.is_none() {
            self.field.others = others;
        }
        Ok(breach.map(|breach| *breach))
    }
}
