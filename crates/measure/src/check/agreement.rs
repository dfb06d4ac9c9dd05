//! Holds an output against that of another implementation.

use ciphergauge_catalog::{Algorithm, Class, Operation};
use ciphergauge_protocol::Job;
use sha2::{Digest, Sha256};

use super::Checker;
use crate::{
    client::{Joins, Trouble},
    roster::Member,
    trial::Trial,
};

pub(super) type Fingerprint = [u8; 32];

pub(super) fn fingerprint(output: &[u8]) -> Fingerprint {
    Sha256::digest(output).into()
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Question {
    member: Member,
    job: Job,
    bytes: usize,
    calls: u64,
}

impl Checker {
    /// Confirms `output` as the last of `calls` calls of `trial`, and says whether a second implementation did so.
    ///
    /// One agreeing reference is enough, so that a faulty reference cannot fail a sound implementation. With no
    /// reference, the output must at least be what a fresh, plain call of the same implementation gives.
    pub fn confirm(&mut self, trial: &Trial, calls: u64, output: &[u8]) -> Result<bool, Trouble> {
        if trial.algorithm.public_key().is_some() {
            return self.confirm_keys(trial, calls, output);
        }
        let (own, (job, calls)) = (trial.implementation, trial.job().plainest(calls));
        let wrong = |how: String| {
            Trouble::Wrong(format!("wrong answer: {} of {} bytes {how}", trial.operation, trial.message_bytes()))
        };
        let decrypts_once =
            trial.operation == Operation::Decrypt && (calls == 1 || trial.algorithm.class() == Class::Aead);
        if decrypts_once || trial.algorithm == Algorithm::NULL {
            let is_right = output == self.data.message(trial.message_bytes());
            return if is_right { Ok(true) } else { Err(wrong("does not give back the plaintext".into())) };
        }
        let own_answer = fingerprint(output);
        let question = |member| Question { member, job: job.clone(), bytes: trial.message_bytes(), calls };
        let agrees = |checker: &mut Self, member| Ok(checker.answer(trial, question(member))? == own_answer);
        if self.ask_references(trial, agrees, |who| wrong(format!("differs from what {who} gives")))? {
            self.outputs.entry(question(own)).or_insert(Ok(own_answer));
            Ok(true)
        } else if agrees(self, own)? {
            Ok(false)
        } else {
            Err(wrong("differs from one call to the next".into()))
        }
    }

    /// Says whether a reference `agrees`. If some can tell and none does, `wrong` is given their names.
    pub(super) fn ask_references(
        &mut self,
        trial: &Trial,
        mut agrees: impl FnMut(&mut Self, Member) -> Result<bool, Trouble>,
        wrong: impl Fn(&str) -> Trouble,
    ) -> Result<bool, Trouble> {
        let mut dissenters = Vec::new();
        for reference in self.references(trial.implementation) {
            match self.admit(reference, &trial.algorithm).and_then(|()| agrees(self, reference)) {
                Ok(true) => return Ok(true),
                Ok(false) => dissenters.push(self.roster.name(reference).to_owned()),
                Err(stopped @ (Trouble::Cancelled | Trouble::CutOff)) => return Err(stopped),
                Err(_) => {}
            }
        }
        if dissenters.is_empty() { Ok(false) } else { Err(wrong(&dissenters.join(" and "))) }
    }

    /// Another library before another variant of the same one, and a contestant before one that must be started.
    pub(super) fn references(&self, own: Member) -> Vec<Member> {
        let family = |member| self.roster.name(member).split('/').next();
        let is_trusted = |member: &Member| {
            let implementation = self.roster.implementation(*member);
            !implementation.is_users()
                && (implementation.joins == Joins::ByDefault || self.contestants.contains(member))
        };
        let mut references: Vec<Member> =
            self.roster.members().filter(|member| *member != own).filter(is_trusted).collect();
        references.sort_by_key(|member| (family(*member) == family(own), !self.contestants.contains(member)));
        references
    }

    fn answer(&mut self, trial: &Trial, question: Question) -> Result<Fingerprint, Trouble> {
        if let Some(known) = self.outputs.get(&question) {
            return known.clone();
        }
        let output = self.evaluate(trial, question.member, &question.job, question.calls);
        let answer = output.map(|output| fingerprint(&output.bytes));
        self.outputs.insert(question, answer.clone());
        answer
    }
}
