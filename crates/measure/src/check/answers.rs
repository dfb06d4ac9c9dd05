//! Known answers, in both directions, and forgeries that must be refused.

use ciphergauge_catalog::{Algorithm, Class, KnownAnswer, Operation};
use ciphergauge_protocol::Job;

use super::KeyUser;
use crate::{
    client::Trouble,
    roster::{Member, Roster},
};

pub(crate) fn job_for(algorithm: &Algorithm, operation: Operation, answer: &KnownAnswer) -> Job {
    let text_bytes = if algorithm.class().encrypts() { answer.input.len() } else { 0 };
    Job {
        key: answer.key.clone(),
        iv: answer.iv.clone(),
        aad: answer.aad.clone(),
        tag_bytes: answer.output.len().saturating_sub(text_bytes),
        ..Job::new(algorithm, operation)
    }
}

/// [`Trouble::Absent`] if the member does not take the answer's lengths.
pub(crate) fn check_answer(
    roster: &mut Roster,
    member: Member,
    algorithm: &Algorithm,
    answer: &KnownAnswer,
) -> Result<(), Trouble> {
    if algorithm.public_key().is_some() {
        return KeyUser { roster, member, algorithm }.check_answer(answer);
    }
    let job = |operation| job_for(algorithm, operation, answer);
    let mut expect = |operation: Operation, input: &[u8], expected: &[u8]| {
        let output = roster.evaluate(member, &job(operation), input, 1)?.bytes;
        if output == expected {
            return Ok(());
        }
        let at = output.iter().zip(expected).take_while(|(a, b)| a == b).count();
        let excerpt = |bytes: &[u8]| {
            if at == bytes.len() { "nothing".into() } else { hex::encode(&bytes[at..bytes.len().min(at + 8)]) }
        };
        Err(Trouble::Wrong(format!(
            "wrong answer: {operation} fails a known answer ({}): from byte {at} it gave {}, not {}",
            answer.source,
            excerpt(&output),
            excerpt(expected)
        )))
    };
    expect(algorithm.default_operations()[0], &answer.input, &answer.output)?;
    if !algorithm.class().encrypts() {
        return Ok(());
    }
    match expect(Operation::Decrypt, &answer.output, &answer.input) {
        Ok(()) if algorithm.class() == Class::Aead => {
            check_forgeries(roster, member, &job(Operation::Decrypt), &answer.output)
        }
        Err(Trouble::Absent(_)) => Ok(()),
        verdict => verdict,
    }
}

/// Changes the first byte of a valid ciphertext, and each end of its tag.
pub(super) fn check_forgeries(roster: &mut Roster, member: Member, job: &Job, sealed: &[u8]) -> Result<(), Trouble> {
    let mut forged = sealed.to_vec();
    for place in [0, sealed.len().saturating_sub(job.tag_bytes), sealed.len().saturating_sub(1)] {
        let Some(byte) = sealed.get(place) else { continue };
        forged[place] = byte ^ 1;
        match roster.evaluate(member, job, &forged, 1) {
            Err(Trouble::Refused) => forged[place] = *byte,
            Err(trouble) => return Err(trouble),
            Ok(_) => return Err(Trouble::Wrong("wrong answer: it accepted a forged message".into())),
        }
    }
    Ok(())
}
