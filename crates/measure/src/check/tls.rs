//! Checks of TLS: what is negotiated, that a resumption resumes, that data arrives whole, and that a forgery is refused.

use std::collections::HashMap;

use ciphergauge_catalog::{Algorithm, Certified, Operation, Side, Tls, TlsKey, TlsVersion};
use ciphergauge_protocol::{Text, TlsInput, TlsOutput, decode_certified};
use ciphergauge_results::Connection;

use super::{Checked, Checker, transcript::Negotiated};
use crate::{
    client::{Calls, Trouble, Worker, slowest_ns_of},
    roster::Member,
    trial::Trial,
};

/// The implementation that makes every stack's certificates.
const AUTHORITY: &str = "rustls";
/// Two RSA keys with bad luck in the search for primes, or some dozens of handshakes in an interpreter.
const SLOWEST_NS: f64 = 120e9;
/// What most stacks issue after a full handshake of TLS 1.3.
const USUAL_TICKETS: u32 = 2;

/// The certificates of a run, and the payloads that hold them.
#[derive(Default)]
pub(super) struct Credentials {
    certified: HashMap<TlsKey, Certified>,
    payloads: HashMap<(Tls, usize), Vec<u8>>,
}

impl Credentials {
    fn input(&self, tls: Tls, message: &[u8]) -> TlsInput {
        let of = |key: Option<TlsKey>| key.and_then(|key| self.certified.get(&key)).cloned().unwrap_or_default();
        TlsInput { server: of(Some(tls.certificate)), client: of(tls.client), message: message.into() }
    }

    pub fn payload(&mut self, tls: Tls, message: &[u8]) -> &[u8] {
        let key = (tls, message.len());
        if !self.payloads.contains_key(&key) {
            self.payloads.insert(key, self.input(tls, message).encode());
        }
        &self.payloads[&key]
    }

    pub fn forget_payloads(&mut self) {
        self.payloads.clear();
    }
}

/// Handshakes that must fail, since a certificate in each has a wrong signature.
pub(crate) struct Forgeries(Vec<(Trial, Vec<u8>)>);

impl Forgeries {
    /// They take the place of `case`.
    pub fn put_to(&self, worker: &mut Worker, case: usize) -> Result<(), Trouble> {
        for (trial, payload) in &self.0 {
            let calls = Calls { timed: 1, longest_ns: slowest_ns_of(&trial.job(), 0, 1), ..Calls::default() };
            match worker.prepare(case, &trial.job(), payload).and_then(|()| worker.run(case, calls)) {
                Ok(_) => {
                    let role = if trial.operation == Operation::Connect { "client" } else { "server" };
                    return Err(Trouble::Wrong(format!("wrong answer: its {role} accepted a forged certificate")));
                }
                Err(trouble) if trouble.ends_the_process() => return Err(trouble),
                Err(_) => {}
            }
        }
        Ok(())
    }
}

impl Checker {
    /// A stack that cannot be brought to negotiate something lacks it. One that fails the plainest handshake is broken.
    pub(super) fn offers_tls(&mut self, member: Member, tls: Tls) -> Result<(), Trouble> {
        if !self.roster.attendance(member)?.list("capabilities").any(|capability| capability == "tls") {
            return Err(Trouble::Absent("ciphergauge calls no TLS stack there".into()));
        }
        tls.impossibility().map_or(Ok(()), |reason| Err(Trouble::Absent(reason.into())))?;
        [tls.certificate].into_iter().chain(tls.client).try_for_each(|key| self.certify(key))?;
        let trial = Trial::new(&Algorithm::Tls(tls), member, Operation::Accept, 0);
        match self.evaluate(&trial, member, &trial.job(), 1) {
            Ok(output) => read(&output.bytes)?.1.difference_from(tls).map_or(Ok(()), |how| Err(Trouble::Absent(how))),
            Err(Trouble::Wrong(reason)) if tls != tls.usual() && self.offers_tls(member, tls.usual()).is_ok() => {
                Err(Trouble::Absent(format!("it finds no way to make this handshake ({reason})")))
            }
            Err(trouble) => Err(trouble),
        }
    }

    fn certify(&mut self, key: TlsKey) -> Result<(), Trouble> {
        if !self.credentials.certified.contains_key(&key) {
            let authority = self.roster.named(&[AUTHORITY.into()]).expect("it is always known")[0];
            let request = Text::new("certify").with("algorithm", key.authority());
            let made = self.roster.with_worker(authority, |worker| worker.ask(&request, &[], SLOWEST_NS));
            let (_, payload) = made.map_err(|trouble| match trouble {
                Trouble::Cancelled => trouble,
                _ => Trouble::Absent(format!("TLS takes its certificates from {AUTHORITY}: {trouble}")),
            })?;
            self.credentials.certified.extend(decode_certified(&payload).map(|certified| (key, certified)));
        }
        Ok(())
    }

    /// None for a trial of anything else.
    pub fn forgeries(&self, trial: &Trial) -> Forgeries {
        let forged = |tls: Tls, operation| {
            let mut input = self.credentials.input(tls, &[]);
            let certified = if operation == Operation::Connect { &mut input.server } else { &mut input.client };
            *certified.certificate.last_mut()? ^= 1;
            Some((Trial::new(&trial.algorithm, trial.implementation, operation, 0), input.encode()))
        };
        let of_tls = |tls| [Operation::Connect, Operation::Accept].map(|operation| forged(tls, operation));
        Forgeries(trial.algorithm.tls().into_iter().flat_map(of_tls).flatten().collect())
    }

    pub(super) fn check_tls(&mut self, trial: &Trial, tls: Tls) -> Result<Checked, Trouble> {
        let (member, forgeries, handshake) = (trial.implementation, self.forgeries(trial), trial.operation.handshake());
        self.roster.with_worker(member, |worker| forgeries.put_to(worker, 0))?;
        let output = self.evaluate(trial, member, &trial.job(), 3)?;
        let (TlsOutput { from_client, from_server, tickets, record_bytes, .. }, negotiated) = read(&output.bytes)?;
        if handshake.is_some_and(|(_, resumes)| resumes) && !negotiated.is_resumed {
            return Err(Trouble::Absent("it does not resume from a ticket".into()));
        }
        self.confirm_tls(trial, tls, &output.bytes)?;
        let sent = |side| match (handshake, trial.operation == Operation::Encrypt) {
            (Some(_), _) => if side == Side::Client { &from_client } else { &from_server }.len() as u64,
            (None, is_servers) => u64::from(record_bytes) * u64::from(is_servers == (side == Side::Server)),
        };
        let connection = Connection {
            client_bytes: sent(Side::Client),
            server_bytes: sent(Side::Server),
            tickets: handshake.map(|_| tickets),
            memory_bytes: if handshake.is_some() && trial.threads == 1 { self.weigh(member)? } else { None },
            crypto: None,
        };
        let is_full_tls13 = tls.version == TlsVersion::Tls13 && handshake.is_some() && !negotiated.is_resumed;
        let unusual = (is_full_tls13 && tickets != USUAL_TICKETS).then(|| {
            format!("The tickets of a full handshake number {tickets} here, and {USUAL_TICKETS} in most stacks.")
        });
        let notes = output.notes.into_iter().chain(unusual).collect();
        Ok(Checked { has_second_opinion: true, notes, connection: Some(connection) })
    }

    /// Of the case that was evaluated last.
    fn weigh(&mut self, member: Member) -> Result<Option<u64>, Trouble> {
        match self.roster.with_worker(member, |worker| worker.ask(&Text::new("weigh").with("case", 0), &[], SLOWEST_NS))
        {
            Ok((reply, _)) => Ok(reply.optional("bytes")?),
            Err(Trouble::Absent(_)) => Ok(None),
            Err(trouble) => Err(trouble),
        }
    }

    pub(super) fn confirm_tls(&mut self, trial: &Trial, tls: Tls, output: &[u8]) -> Result<(), Trouble> {
        let (output, negotiated) = read(output)?;
        let resumes = trial.operation.handshake().is_some_and(|(_, resumes)| resumes);
        let fault = match negotiated.difference_from(tls) {
            Some(how) => how,
            None if negotiated.is_resumed != resumes => {
                if resumes { "it did not resume" } else { "it resumed unasked" }.into()
            }
            None if output.received != self.data.message(trial.message_bytes()) => "a message arrived changed".into(),
            None => return Ok(()),
        };
        Err(Trouble::Wrong(format!("wrong answer: {fault}")))
    }
}

fn read(output: &[u8]) -> Result<(TlsOutput, Negotiated), Trouble> {
    let read = TlsOutput::decode(output)
        .and_then(|it| Negotiated::of(&it.from_client, &it.from_server).map(|found| (it, found)));
    read.ok_or_else(|| Trouble::Wrong("wrong answer: its output is not that of a handshake".into()))
}
