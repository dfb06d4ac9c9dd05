//! The roster's workers, as the battery questions them.

use std::collections::HashMap;

use ciphergauge_battery::{Answers, Entrant, Field, Interrupted, Panel, Probe, Reply};
use ciphergauge_catalog::Algorithm;

use super::Checker;
use crate::{
    client::{Burst, Launch, Step, Trouble, Worker},
    roster::Member,
};

/// The cases that a worker is sent at once.
const BURST_CASES: usize = 48;
/// A longer request goes alone, so that few large buffers are held at once.
const MOST_BYTES_IN_A_BURST: usize = 32 << 10;
/// A worker that cannot even prepare a request this long has met the end of a buffer, not a fault of its cryptography.
const LONG_REQUEST_BYTES: usize = 1024;
/// The runtimes that hand their work to a library which is in the roster, or may be.
const WRAPPERS: [(&str, &str); 8] = [
    ("aws-lc/shared", "aws-lc"),
    ("botan-cpp", "botan"),
    ("dotnet", "openssl"),
    ("java/conscrypt", "boringssl"),
    ("node", "openssl"),
    ("python", "openssl"),
    ("python/blake3", "blake3"),
    ("python/pynacl", "sodium"),
];

pub(super) struct Workers<'a> {
    checker: &'a mut Checker,
    algorithm: &'a Algorithm,
    subject: Member,
    /// The shortest request that the subject's worker could not prepare.
    pub too_long_bytes: Option<usize>,
    /// Whether each of the user's programs can be sent bursts. The protocol demands it, but timing one case never did.
    takes_bursts: HashMap<Member, bool>,
}

impl Checker {
    pub(super) fn panel<'a>(&'a mut self, subject: Member, algorithm: &'a Algorithm) -> (Workers<'a>, Field) {
        let others = self.others_than(subject).into_iter().map(|member| self.entrant(member)).collect();
        let field = Field { subject: self.entrant(subject), others };
        (Workers { checker: self, algorithm, subject, too_long_bytes: None, takes_bursts: HashMap::new() }, field)
    }

    pub(super) fn entrant(&self, member: Member) -> Entrant {
        let (name, is_users) = (self.roster.name(member), self.roster.implementation(member).is_users());
        // A masked variant is its library's code. Any other name with a slash is separate code.
        let family = name.strip_suffix("/noaccel").filter(|_| !is_users).unwrap_or(name);
        let lineage = WRAPPERS.iter().find(|(wrapper, _)| *wrapper == family).map_or(family, |(_, library)| library);
        let id = self.roster.members().position(|each| each == member).expect("a member is in its roster");
        Entrant { id, name: name.into(), lineage: lineage.into(), is_users }
    }

    pub(super) fn member(&self, id: usize) -> Member {
        self.roster.members().nth(id).expect("an entrant is in its roster")
    }
}

impl Workers<'_> {
    fn is_users_program(&self, member: Member) -> bool {
        matches!(self.checker.roster.implementation(member).launch, Launch::Command(_))
    }

    /// Adds a reply for each case of the burst that `talk` makes, of which `probe_of` gives the probe. Says whether
    /// the process has ended.
    fn converse<'p>(
        &mut self,
        member: Member,
        answers: &mut Answers,
        probe_of: impl Fn(usize) -> &'p Probe,
        talk: impl FnOnce(&mut Worker, &mut Burst) -> Result<(), Trouble>,
    ) -> Result<bool, Interrupted> {
        let (mut burst, mut has_exited) = (Burst::default(), false);
        let talk = |worker: &mut Worker| {
            talk(worker, &mut burst)
                .inspect_err(|trouble| has_exited = matches!(trouble, Trouble::Died(_)) && worker.has_exited())
        };
        let ending = self.checker.roster.with_worker(member, talk);
        match &ending {
            Err(Trouble::Cancelled | Trouble::CutOff) => return Err(Interrupted),
            Err(trouble) if burst.outcomes.is_empty() => answers.replies.push(Reply::Failed(trouble.to_string())),
            _ => {}
        }
        answers.ns += burst.ns;
        let is_program = self.is_users_program(member);
        for (case, outcome) in burst.outcomes.into_iter().enumerate() {
            let probe = probe_of(case);
            answers.replies.push(match outcome {
                Some(Ok(output)) => Reply::Output(output),
                None | Some(Err((_, Trouble::Absent(_)))) => Reply::Declined,
                Some(Err((_, Trouble::Refused))) => Reply::Refused,
                Some(Err((_, Trouble::Hung(reason)))) => Reply::Hung(reason),
                Some(Err((Step::Prepare | Step::Run, Trouble::Wrong(_)))) if probe.is_unusual => Reply::Declined,
                Some(Err((_, Trouble::Died(_)))) if probe.is_unusual && is_program && has_exited => Reply::Declined,
                Some(Err((Step::Prepare, _))) if is_program && request_bytes(probe) > LONG_REQUEST_BYTES => {
                    self.too_long_bytes =
                        (member == self.subject).then(|| request_bytes(probe)).or(self.too_long_bytes);
                    Reply::Declined
                }
                Some(Err((_, trouble))) => Reply::Failed(trouble.to_string()),
            });
        }
        Ok(ending.is_err())
    }

    fn ask_in_bursts(
        &mut self,
        member: Member,
        probes: &[&Probe],
        mut most_cases: usize,
    ) -> Result<Answers, Interrupted> {
        let (mut answers, is_program) = (Answers::default(), self.is_users_program(member));
        while let Some(first) = probes.get(answers.replies.len()) {
            let (done, limit) = (answers.replies.len(), self.too_long_bytes.filter(|_| member == self.subject));
            if limit.is_some_and(|limit| request_bytes(first) >= limit) {
                answers.replies.push(Reply::Declined);
                continue;
            }
            let can_share = |probe: &&&Probe| request_bytes(probe) <= MOST_BYTES_IN_A_BURST;
            let burst = &probes[done..][..probes[done..].iter().take(most_cases).take_while(can_share).count().max(1)];
            let has_ended = self.converse(
                member,
                &mut answers,
                |case| burst[case],
                |worker, made| match !is_program && worker.require("evaluate").is_ok() {
                    true => worker.evaluate_whole(burst, 1, made),
                    false => worker.evaluate_each(burst, made),
                },
            )?;
            // The first failure is all that is wanted, and each further one may cost a new process.
            let new = &answers.replies[done..];
            if new.is_empty() || new.iter().any(|reply| matches!(reply, Reply::Failed(_) | Reply::Hung(_))) {
                break;
            }
            // It declined one request by ending, and took the answers to the others with it.
            if has_ended && burst.len() > 1 {
                answers.replies.truncate(done);
                most_cases = 1;
            }
        }
        answers.replies.resize(probes.len(), Reply::Declined);
        Ok(answers)
    }

    fn most_cases(&self, member: Member) -> usize {
        if !self.is_users_program(member) || self.takes_bursts.get(&member) == Some(&true) { BURST_CASES } else { 1 }
    }
}

impl Panel for Workers<'_> {
    fn ask(&mut self, id: usize, probes: &[&Probe]) -> Result<Answers, Interrupted> {
        let member = self.checker.member(id);
        if probes.is_empty() || (member != self.subject && !self.checker.can_judge(member, self.algorithm)?) {
            return Ok(Answers { replies: vec![Reply::Declined; probes.len()], ns: 0.0 });
        }
        let answers = self.ask_in_bursts(member, probes, self.most_cases(member))?;
        let is_first_chance = self.most_cases(member) == 1 && !self.takes_bursts.contains_key(&member);
        if let (true, [Reply::Output(one), Reply::Output(other), ..]) = (is_first_chance, &answers.replies[..])
            && one != other
            && probes[..2].iter().all(|probe| request_bytes(probe) <= LONG_REQUEST_BYTES)
        {
            let again = self.ask_in_bursts(member, &probes[..2], BURST_CASES)?;
            self.takes_bursts.insert(member, again.replies == answers.replies[..2]);
        }
        Ok(answers)
    }

    fn repeat(&mut self, id: usize, probe: &Probe, times: usize) -> Result<Answers, Interrupted> {
        let (member, mut answers) = (self.checker.member(id), Answers::default());
        let (is_program, at_once) = (self.is_users_program(member), self.most_cases(member));
        self.converse(
            member,
            &mut answers,
            |_| probe,
            |worker, burst| {
                if !is_program && worker.require("evaluate").is_ok() {
                    return worker.evaluate_whole(&[probe], times, burst);
                }
                worker.evaluate_each(&[probe], burst)?;
                let is_ready = matches!(burst.outcomes[..], [Some(Ok(_))]);
                worker.evaluate_again(probe, if is_ready { times.saturating_sub(1) } else { 0 }, at_once, burst)
            },
        )?;
        Ok(answers)
    }
}

fn request_bytes(Probe { job, payload, .. }: &Probe) -> usize {
    payload.len() + job.aad.len()
}
