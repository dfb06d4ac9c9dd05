//! Puts one case of a vector file to one implementation.

use ciphergauge_catalog::{Algorithm, Class, Fault, Keys, KnownAnswer, Operation, setting::SLOW};
use ciphergauge_protocol::{Job, VERIFIED};
use ciphergauge_vectors::{Link, Test, Unroller};

use super::policy::objection;
use crate::{
    check::{KeyUser, check_answer, job_for},
    client::Trouble,
    roster::{Member, Roster},
};

/// Implementations checked at once. Each mostly waits for its worker, so more than there are cores still helps.
pub(super) const MOST_AT_ONCE: usize = 6;
const REPEATED_PIECE_BYTES: usize = 1 << 20;
/// Beyond this a KDF takes seconds.
const QUICK_KDF_WORK: f64 = 2e6;

/// A refusal by policy is [`Trouble::Absent`].
pub(super) fn verdict(user: &mut KeyUser<'_>, test: &Test, slow: bool, unroller: Unroller) -> Result<(), Trouble> {
    let verdict = run(KeyUser { roster: user.roster, ..*user }, test, slow, unroller);
    match verdict {
        Err(Trouble::Wrong(_) | Trouble::Refused) => refusal_by_policy(user, test).map_or(verdict, Err),
        verdict => verdict,
    }
}

/// Asks again, to tell a library that gives no answer to an unusual input from one that gives a wrong answer.
fn refusal_by_policy(user: &mut KeyUser<'_>, test: &Test) -> Option<Trouble> {
    let KeyUser { member, algorithm, .. } = *user;
    let (answer, job, payload) = match test {
        Test::Verification { answer, internal, salt_bytes, .. } => {
            let (job, payload) = verification(algorithm, answer, &answer.pair.public, *internal, *salt_bytes);
            (answer, job, payload)
        }
        Test::Answer(answer) => {
            let job = job_for(algorithm, algorithm.default_operations()[0], answer);
            let tag_bytes = if algorithm.class() == Class::Mac { algorithm.tag_bytes() } else { job.tag_bytes };
            (answer, Job { pair: answer.pair.clone(), tag_bytes, ..job }, answer.input.clone())
        }
        Test::Forgery(answer, tag_bytes) => {
            let text = answer.output[..answer.output.len() - tag_bytes].to_vec();
            let sealing = KnownAnswer { input: text, ..answer.clone() };
            return refusal_by_policy(user, &Test::Answer(sealing));
        }
        _ => return None,
    };
    let what = objection(algorithm, answer)?;
    let error = match user.roster.evaluate(member, &job, &payload, 1).err()? {
        Trouble::Wrong(error) => format!(": {error}"),
        // To refuse the signature is an answer. To refuse the key is not.
        Trouble::Refused => {
            let prepared = user.roster.with_worker(member, |worker| worker.prepare(0, &job, &payload));
            (job.operation != Operation::Verify || prepared.is_err()).then(String::new)?
        }
        _ => return None,
    };
    Some(Trouble::Absent(format!("it refuses {what}, as a library may{error}")))
}

/// The job and its payload.
fn verification(
    algorithm: &Algorithm,
    answer: &KnownAnswer,
    public: &[u8],
    internal: bool,
    salt_bytes: Option<usize>,
) -> (Job, Vec<u8>) {
    let (pair, message_bytes) = (Keys { public: public.into(), ..Keys::default() }, answer.input.len());
    let job = Job { pair, message_bytes, internal, salt_bytes, ..Job::new(algorithm, Operation::Verify) };
    (job, [&answer.input[..], &answer.output].concat())
}

fn run(user: KeyUser<'_>, test: &Test, slow: bool, unroller: Unroller) -> Result<(), Trouble> {
    let KeyUser { roster, member, algorithm } = user;
    let expect = |is_right: bool| if is_right { Ok(()) } else { Err(Trouble::Wrong("wrong answer".into())) };
    if let Some(kdf) = algorithm.kdf() {
        if kdf.work() > QUICK_KDF_WORK && !slow {
            return Err(Trouble::Absent(format!("its parameters take seconds; {SLOW} runs it")));
        }
        if ciphergauge_platform::free_memory().is_some_and(|free| kdf.allocated_bytes() > free / MOST_AT_ONCE as u64) {
            return Err(Trouble::Absent("its parameters need more memory than is free here".into()));
        }
    }
    match test {
        Test::Verification { answer, is_valid, internal, salt_bytes } => {
            let public = match answer.pair.seed.is_empty() {
                true => answer.pair.public.clone(),
                false => KeyUser { roster, member, algorithm }.generate(&answer.pair.seed)?.public,
            };
            let (job, payload) = verification(algorithm, answer, &public, *internal, *salt_bytes);
            let wrong = |what: &str| Err(Trouble::Wrong(format!("wrong answer: {what}")));
            match roster.evaluate(member, &job, &payload, 1) {
                Ok(output) if output.bytes != VERIFIED => wrong("verify neither accepted nor refused"),
                Ok(_) if !is_valid => wrong("it accepted a forged signature"),
                Err(Trouble::Refused) if *is_valid => wrong("it refused a valid signature"),
                Ok(_) | Err(Trouble::Refused) => Ok(()),
                Err(trouble) => Err(trouble),
            }
        }
        Test::Decapsulation(answer) => {
            let mut user = KeyUser { roster, member, algorithm };
            let seed = Keys { seed: answer.pair.seed.clone(), ..Keys::default() };
            // Some libraries take only the expanded key, which the file or their own key generation may give.
            let secret = match user.decapsulate(if seed.seed.is_empty() { &answer.pair } else { &seed }, &answer.input)
            {
                Err(Trouble::Absent(_)) if !answer.pair.private.is_empty() => {
                    user.decapsulate(&answer.pair, &answer.input)
                }
                Err(Trouble::Absent(_)) => {
                    user.generate(&seed.seed).and_then(|pair| user.decapsulate(&pair, &answer.input))
                }
                secret => secret,
            };
            expect(secret? == answer.output)
        }
        Test::Answer(answer) if algorithm.class() == Class::Mac => {
            let job = Job { tag_bytes: algorithm.tag_bytes(), ..job_for(algorithm, Operation::Digest, answer) };
            expect(roster.evaluate(member, &job, &answer.input, 1)?.bytes.starts_with(&answer.output))
        }
        Test::Answer(answer) => check_answer(roster, member, algorithm, answer),
        Test::Forgery(answer, tag_bytes) => {
            let job = Job { tag_bytes: *tag_bytes, ..job_for(algorithm, Operation::Decrypt, answer) };
            match roster.evaluate(member, &job, &answer.output, 1) {
                Ok(_) => Err(Trouble::Wrong("wrong answer: it accepted a forged message".into())),
                Err(Trouble::Refused) => Ok(()),
                Err(trouble) => Err(trouble),
            }
        }
        Test::Seek(answer, offset) => {
            let job = Job { offset: *offset, ..job_for(algorithm, Operation::Seek, answer) };
            expect(roster.evaluate(member, &job, &answer.input, 1)?.bytes == answer.output)
        }
        Test::CipherChains(chains) => chains.iter().try_for_each(|chain| {
            check_answer(roster, member, algorithm, &chain.unrolled(algorithm, unroller).map_err(cannot_unroll)?)
        }),
        Test::HashChains(chains) => chains.iter().try_for_each(|chain| {
            expect(follows(roster, member, algorithm, chain.unrolled(algorithm, unroller).map_err(cannot_unroll)?)?)
        }),
        Test::Repeated(answer, bytes) if slow => {
            expect(digest_of_repeats(roster, member, algorithm, answer, *bytes)? == answer.output)
        }
        Test::Repeated(..) => Err(Trouble::Absent(format!("it hashes gigabytes; {SLOW} runs it"))),
    }
}

fn cannot_unroll(fault: Fault) -> Trouble {
    Trouble::Absent(format!("its Monte Carlo chain cannot be built here: {fault}"))
}

fn follows(roster: &mut Roster, member: Member, algorithm: &Algorithm, links: Vec<Link>) -> Result<bool, Trouble> {
    let (messages, digests): (Vec<_>, Vec<_>) = links.into_iter().unzip();
    let job = Job::new(algorithm, Operation::Digest);
    let at_once = roster.with_worker(member, |worker| {
        worker.require("feed")?;
        worker.prepare(0, &job, &[])?;
        worker.digest_each(0, &messages)
    });
    let found = match at_once {
        Err(Trouble::Absent(_)) => {
            messages.iter().map(|message| Ok(roster.evaluate(member, &job, message, 1)?.bytes)).collect()
        }
        found => found,
    };
    Ok(found? == digests)
}

fn digest_of_repeats(
    roster: &mut Roster,
    member: Member,
    algorithm: &Algorithm,
    answer: &KnownAnswer,
    bytes: u64,
) -> Result<Vec<u8>, Trouble> {
    let (mut piece, mut pieces) = (answer.input.clone(), bytes / answer.input.len() as u64);
    while piece.len() < REPEATED_PIECE_BYTES && pieces % 2 == 0 && pieces > 0 {
        (piece, pieces) = (piece.repeat(2), pieces / 2);
    }
    let job = Job { tag_bytes: algorithm.tag_bytes(), ..job_for(algorithm, Operation::Stream, answer) };
    Ok(roster.evaluate(member, &job, &piece, pieces)?.bytes)
}
