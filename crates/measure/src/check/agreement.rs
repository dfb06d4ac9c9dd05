//! Holds the output of a case that is timed against those of other implementations.

use ciphergauge_battery::{Entrant, Interrupted, Reply, arbitrate, difference, names, undecided};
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
    /// Confirms `output` as the last of `calls` calls of `trial`, and says whether a library other than its own did so.
    /// With no reference, the output must at least be what a fresh, plain call of the same implementation gives.
    pub fn confirm(&mut self, trial: &Trial, calls: u64, output: &[u8]) -> Result<bool, Trouble> {
        if trial.algorithm.public_key().is_some() {
            return self.confirm_keys(trial, calls, output);
        }
        // It has no output, so there is nothing to be in doubt about.
        if trial.algorithm.is_closure() {
            return Ok(true);
        }
        if let Some(tls) = trial.algorithm.tls() {
            return self.confirm_tls(trial, tls, output).map(|()| true);
        }
        let (own, (job, calls)) = (trial.implementation, trial.job().plainest(calls));
        let what = format!("{} of {} bytes", trial.operation, trial.message_bytes());
        let beside = |expected: &[u8]| {
            let replies = [expected, output].map(|bytes| Reply::Output(bytes.into()));
            difference(trial.operation, ["expected", "got"], replies.each_ref())
        };
        let decrypts_once =
            trial.operation == Operation::Decrypt && (calls == 1 || trial.algorithm.class() == Class::Aead);
        if decrypts_once || trial.algorithm == Algorithm::NULL {
            let message = self.data.message(trial.message_bytes());
            let wrong = || format!("wrong answer: {what} does not give back the plaintext ({})", beside(message));
            return if output == message { Ok(true) } else { Err(Trouble::Wrong(wrong())) };
        }
        let own_answer = fingerprint(output);
        let question = |member| Question { member, job: job.clone(), bytes: trial.message_bytes(), calls };
        let answer = |checker: &mut Self, member| checker.answer(trial, question(member));
        let wrong = |checker: &mut Self, judge: Member, judges: &str| {
            let how = if judge == own { "one call to the next".into() } else { format!("what {judges} gives") };
            let expected =
                checker.evaluate(trial, judge, &job, calls).map(|right| format!(" ({})", beside(&right.bytes)));
            format!("wrong answer: {what} differs from {how}{}", expected.unwrap_or_default())
        };
        let Some(has_second_opinion) = self.poll(trial, &what, own_answer, answer, wrong)? else {
            // A function may keep a state, or draw random numbers.
            return if trial.algorithm.is_function() || answer(self, own)? == own_answer {
                Ok(false)
            } else {
                Err(Trouble::Wrong(wrong(self, own, "")))
            };
        };
        self.outputs.entry(question(own)).or_insert(Ok(own_answer));
        Ok(has_second_opinion || trial.algorithm.is_function())
    }

    /// Holds `own` against the first reference that has an `answer`, and says whether that was a library. `None` if none has.
    ///
    /// If they differ, everyone is asked. Others who are outvoted are barred here; the trial's own implementation gets
    /// the reason that `wrong` makes from one judge and the names of the judges.
    pub(super) fn poll<Answer: PartialEq>(
        &mut self,
        trial: &Trial,
        what: &str,
        own: Answer,
        mut answer: impl FnMut(&mut Self, Member) -> Result<Answer, Trouble>,
        wrong: impl Fn(&mut Self, Member, &str) -> String,
    ) -> Result<Option<bool>, Trouble> {
        let (subject, algorithm) = (trial.implementation, &trial.algorithm);
        let mut votes: Vec<(Entrant, Answer)> = vec![(self.entrant(subject), own)];
        for member in self.others_than(subject) {
            let entrant = self.entrant(member);
            let is_passed_over = votes.len() == 1 && entrant.is_users && !votes[0].0.is_users;
            if is_passed_over || !self.can_judge(member, algorithm).map_err(|Interrupted| Trouble::Cancelled)? {
                continue;
            }
            match answer(self, member) {
                Ok(theirs) if votes.len() == 1 && theirs == votes[0].1 => return Ok(Some(!entrant.is_users)),
                Ok(theirs) => votes.push((entrant, theirs)),
                Err(stopped @ (Trouble::Cancelled | Trouble::CutOff)) => return Err(stopped),
                Err(_) => {}
            }
        }
        let [(own_entrant, own), (dissenter, _), ..] = &votes[..] else { return Ok(None) };
        let ruling = arbitrate(&votes);
        if ruling.right.is_none() && answer(self, subject).is_ok_and(|again| again != *own) {
            return Err(Trouble::Wrong(wrong(self, subject, "it itself")));
        }
        let judges = names(ruling.upheld.iter().copied());
        let reason = match ruling.right {
            Some(_) => format!("wrong answer: it disagrees with {judges} on {what}"),
            None => undecided(own_entrant, dissenter, what),
        };
        for (entrant, _) in &ruling.barred {
            let member = self.member(entrant.id);
            self.undecided.extend(ruling.right.is_none().then(|| (member, algorithm.clone())));
            if member != subject {
                let command = self.command(Some(trial), algorithm, &[member, subject]);
                self.bar(member, algorithm, &Trouble::Wrong(format!("{reason}{command}")));
            }
        }
        match ruling.upheld.first() {
            _ if ruling.right == Some(own) => Ok(Some(ruling.upheld[1..].iter().any(|each| !each.is_users))),
            Some(judge) => Err(Trouble::Wrong(wrong(self, self.member(judge.id), &judges))),
            None => Err(Trouble::Wrong(reason)),
        }
    }

    /// Whether a member's answers count. One that lost its figures in an undecided dispute may yet be the right one.
    pub(super) fn can_judge(&mut self, member: Member, algorithm: &Algorithm) -> Result<bool, Interrupted> {
        match self.admit(member, algorithm) {
            Err(Trouble::Cancelled) => Err(Interrupted),
            verdict => Ok(verdict.is_ok() || self.undecided.contains(&(member, algorithm.clone()))),
        }
    }

    /// Libraries before the user's code, independent ones before kin, and a participant before one that must be started.
    pub(super) fn others_than(&self, own: Member) -> Vec<Member> {
        let implementation = |member| self.roster.implementation(member);
        let is_at_hand = |member: &Member| {
            let joins_unasked =
                implementation(*member).joins == Joins::ByDefault && !implementation(*member).is_users();
            *member != own && (joins_unasked || self.participants.contains(member))
        };
        let family = |member| self.roster.name(member).split('/').next();
        let lineage = self.entrant(own).lineage;
        let mut others = Vec::from_iter(self.roster.members().filter(is_at_hand));
        others.sort_by_cached_key(|member| {
            let is_kin = !implementation(own).is_users()
                && (family(*member) == family(own) || self.entrant(*member).lineage == lineage);
            (implementation(*member).is_users(), is_kin, !self.participants.contains(member))
        });
        others
    }

    /// The libraries among [`Checker::others_than`].
    pub(super) fn references(&self, own: Member) -> Vec<Member> {
        self.others_than(own).into_iter().filter(|member| !self.roster.implementation(*member).is_users()).collect()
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
