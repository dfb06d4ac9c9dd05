//! Puts cases to the implementation under test and to its references, and finds the first reply that does not fit.

use std::collections::HashMap;

use crate::{
    case::{Case, Expected, Law},
    panel::{Answers, Entrant, Interrupted, Panel, Probe, Reply},
};

/// A longer input is rare, and not worth its memory.
const MOST_KEPT_BYTES: usize = 128 << 10;

/// What references have answered, kept for the next implementation of the same algorithm.
#[derive(Default)]
pub struct Opinions(HashMap<usize, HashMap<Probe, Reply>>);

/// The implementation under test, and the others, best reference first.
#[derive(Clone, Debug)]
pub struct Field {
    pub subject: Entrant,
    pub others: Vec<Entrant>,
}

pub(crate) struct Comparer<'a> {
    pub panel: &'a mut dyn Panel,
    pub field: Field,
    pub opinions: &'a mut Opinions,
    /// The subject's calls so far.
    pub calls: u64,
    /// The time inside everyone's calls so far.
    pub ns: f64,
}

#[derive(Clone, Debug)]
pub(crate) struct Mismatch {
    /// With no law but the one that was broken.
    pub case: Case,
    pub probe: Probe,
    /// What the subject answered, or what the answer must be if the subject's own output is sound.
    pub reply: Reply,
    pub ground: Ground,
}

#[derive(Clone, Debug)]
pub(crate) enum Ground {
    /// The subject is wrong whatever anyone else says.
    Law(Option<Law>, Option<Expected>),
    /// A reference answers otherwise.
    Differs(Entrant, Reply),
    /// A reference rejects the signature or ciphertext that the subject made.
    Rejects(Entrant, Reply),
}

type Opinion = Option<(Entrant, Reply)>;
/// A call, what it must give, and the case and law from which it comes.
struct Test<'a> {
    case: &'a Case,
    law: Option<Law>,
    probe: Probe,
    expected: Expected,
}

impl Comparer<'_> {
    pub fn ask(&mut self, id: usize, probes: &[&Probe]) -> Result<Vec<Reply>, Interrupted> {
        let Answers { replies, ns } = self.panel.ask(id, probes)?;
        if id == self.field.subject.id {
            let answered = replies.iter().zip(probes).filter(|(reply, _)| **reply != Reply::Declined);
            self.calls += answered.map(|(_, probe)| probe.calls).sum::<u64>();
        }
        self.ns += ns;
        Ok(replies)
    }

    pub fn ask_one(&mut self, id: usize, probe: &Probe) -> Result<Reply, Interrupted> {
        Ok(self.ask(id, &[probe])?.remove(0))
    }

    /// For each probe, the first reference that has an opinion. A library is never held to the user's code.
    pub fn consult(&mut self, probes: &[Option<&Probe>]) -> Result<Vec<Opinion>, Interrupted> {
        let mut opinions: Vec<Opinion> = vec![None; probes.len()];
        let references = self.field.others.iter().filter(|other| self.field.subject.is_users || !other.is_users);
        for reference in Vec::from_iter(references.cloned()) {
            let open = probes.iter().enumerate().filter(|(place, _)| opinions[*place].is_none());
            let known = self.opinions.0.entry(reference.id).or_default();
            let (mut replies, mut new) = (Vec::new(), Vec::new());
            for (place, probe) in open.filter_map(|(place, probe)| Some((place, (*probe)?))) {
                match known.get(probe) {
                    Some(reply) => replies.push((place, reply.clone())),
                    None => new.push((place, probe)),
                }
            }
            if !new.is_empty() {
                let asked = self.ask(reference.id, &Vec::from_iter(new.iter().map(|(_, probe)| *probe)))?;
                for ((place, probe), reply) in new.into_iter().zip(asked) {
                    if probe.payload.len() <= MOST_KEPT_BYTES && probe.job.algorithm.public_key().is_none() {
                        self.opinions.0.entry(reference.id).or_default().insert(probe.clone(), reply.clone());
                    }
                    replies.push((place, reply));
                }
            }
            for (place, reply) in replies.into_iter().filter(|(_, reply)| reply.is_opinion()) {
                opinions[place] = Some((reference.clone(), reply));
            }
        }
        Ok(opinions)
    }

    /// The subject's plain output for each case, if nothing is amiss.
    pub fn compare(&mut self, cases: &[Case]) -> Result<Result<Vec<Reply>, Box<Mismatch>>, Interrupted> {
        let plain = Vec::from_iter(cases.iter().map(Case::plain));
        let own = self.ask(self.field.subject.id, &Vec::from_iter(&plain))?;
        // A library may verify what it will not sign.
        let is_wanted =
            |probe: &Probe, own: &Reply| *own != Reply::Declined || probe.job.algorithm.public_key().is_some();
        let wanted = plain.iter().zip(&own).map(|(probe, own)| is_wanted(probe, own).then_some(probe));
        let theirs = self.consult(&Vec::from_iter(wanted))?;

        let (mut made, mut received, mut laws) = (Vec::new(), Vec::new(), Vec::new());
        for (((case, probe), own), theirs) in cases.iter().zip(plain).zip(&own).zip(theirs) {
            let their_output = theirs.as_ref().and_then(|(_, reply)| reply.output());
            let inverse = |output| {
                let (probe, expected) = case.inverse(output)?;
                Some(Test { case, law: None, probe, expected: Expected::Output(expected) })
            };
            let ground = match (own, &theirs) {
                (Reply::Output(output), _) if case.is_random() => {
                    made.extend(inverse(output));
                    None
                }
                (Reply::Refused, _) | (_, Some((_, Reply::Refused))) if case.is_unusual && own.is_opinion() => None,
                (Reply::Output(_) | Reply::Refused, Some((reference, reply))) => {
                    (reply != own).then(|| Ground::Differs(reference.clone(), reply.clone()))
                }
                (Reply::Output(_) | Reply::Declined, _) => None,
                _ => Some(Ground::Law(None, their_output.map(|output| Expected::Output(output.into())))),
            };
            if let Some(ground) = ground {
                return Ok(Err(mismatch(case, None, probe, own.clone(), ground)));
            }
            received.extend(their_output.filter(|output| own.output() != Some(output)).and_then(inverse));
            if let Some(output) = own.output().or(their_output) {
                laws.extend(case.laws.iter().filter_map(|law| {
                    case.test(*law, output).map(|(probe, expected)| Test { case, law: Some(*law), probe, expected })
                }));
            }
        }
        if let Some(mismatch) = self.first_rejected(made)? {
            return Ok(Err(mismatch));
        }
        for tests in [received, laws] {
            if let Some(mismatch) = self.first_failed(tests)? {
                return Ok(Err(mismatch));
            }
        }
        Ok(Ok(own))
    }

    /// Has references judge what the subject made.
    fn first_rejected(&mut self, tests: Vec<Test>) -> Result<Option<Box<Mismatch>>, Interrupted> {
        let opinions = self.consult(&Vec::from_iter(tests.iter().map(|test| Some(&test.probe))))?;
        Ok(tests.into_iter().zip(opinions).find_map(|(Test { case, probe, expected, .. }, opinion)| {
            let (reference, reply) = opinion.filter(|(_, reply)| !expected.allows(reply))?;
            let Expected::Output(claimed) = expected else { return None };
            Some(mismatch(case, None, probe, Reply::Output(claimed), Ground::Rejects(reference, reply)))
        }))
    }

    fn first_failed(&mut self, tests: Vec<Test>) -> Result<Option<Box<Mismatch>>, Interrupted> {
        let replies = self.ask(self.field.subject.id, &Vec::from_iter(tests.iter().map(|test| &test.probe)))?;
        // A test with no law holds the subject to another's output, which may be the wrong one. The secret that hides a
        // refusal follows from no law either.
        let needs_opinion = |test: &Test, reply: &Reply| match test.expected {
            Expected::OtherThan(_) => reply.output().is_some() && test.expected.allows(reply),
            _ => test.law.is_none() && reply.is_opinion() && !test.expected.allows(reply),
        };
        let open = tests.iter().zip(&replies).map(|(test, reply)| needs_opinion(test, reply).then_some(&test.probe));
        let opinions = self.consult(&Vec::from_iter(open))?;
        Ok(tests.into_iter().zip(replies).zip(opinions).find_map(|((test, reply), opinion)| {
            let ground = match opinion {
                Some((_, theirs)) if theirs == reply => return None,
                Some((reference, theirs)) => Ground::Differs(reference, theirs),
                None if test.expected.allows(&reply) || needs_opinion(&test, &reply) => return None,
                None => Ground::Law(test.law, Some(test.expected)),
            };
            Some(mismatch(test.case, test.law, test.probe, reply, ground))
        }))
    }
}

fn mismatch(case: &Case, law: Option<Law>, probe: Probe, reply: Reply, ground: Ground) -> Box<Mismatch> {
    Box::new(Mismatch { case: Case { laws: Vec::from_iter(law), ..case.clone() }, probe, reply, ground })
}
