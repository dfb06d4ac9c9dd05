//! The request `singles`, which times each call on its own and on an input of its own, and its reply.
//!
//! Nothing in it says to which class an input belongs, so a worker cannot treat two classes differently.

use crate::{
    frame::{BadField, Text},
    job::Job,
};

/// What the input of each call replaces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Varied {
    /// The payload of the case.
    Payload,
    /// The symmetric key, which the timed call sets.
    Key,
    /// The key pair, as `keygen` gives it. It is parsed and used once before the timed call.
    Pair,
}

impl Varied {
    const NAMES: [(Self, &str); 3] = [(Self::Payload, "payload"), (Self::Key, "key"), (Self::Pair, "pair")];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Single<'a> {
    /// To be spent inside the timed part: zero, or a power of two from four up.
    pub delay_cycles: u32,
    pub input: &'a [u8],
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Singles<'a> {
    pub varied: Varied,
    /// As `prepare` would have it.
    pub payload: &'a [u8],
    pub calls: Vec<Single<'a>>,
}

impl<'a> Singles<'a> {
    pub const VERB: &'static str = "singles";

    pub fn request(&self, job: &Job) -> (Text, Vec<u8>) {
        let name = Varied::NAMES.iter().find(|(varied, _)| *varied == self.varied).map(|(_, name)| name);
        let mut bytes = Vec::with_capacity((self.calls.len() + 1) * (8 + self.payload.len()));
        for Single { delay_cycles, input } in
            [Single { delay_cycles: 0, input: self.payload }].iter().chain(&self.calls)
        {
            bytes.extend(delay_cycles.to_be_bytes());
            bytes.extend((input.len() as u32).to_be_bytes());
            bytes.extend(*input);
        }
        (job.fields(Text::new(Self::VERB).with_optional("varied", name)), bytes)
    }

    pub fn from_request(text: &Text, mut bytes: &'a [u8]) -> Result<Self, BadField> {
        let varied = Varied::NAMES.iter().find(|(_, name)| text.get("varied") == Some(name));
        let (mut calls, varied) = (Vec::new(), varied.ok_or(BadField("varied"))?.0);
        let payload = take(&mut bytes).ok_or(BadField("payload"))?.input;
        while !bytes.is_empty() {
            calls.push(take(&mut bytes).ok_or(BadField("payload"))?);
        }
        Ok(Self { varied, payload, calls })
    }
}

fn take<'a>(bytes: &mut &'a [u8]) -> Option<Single<'a>> {
    let (delay_cycles, rest) = bytes.split_first_chunk()?;
    let (length, rest) = rest.split_first_chunk()?;
    let input;
    (input, *bytes) = rest.split_at_checked(u32::from_be_bytes(*length) as usize)?;
    Some(Single { delay_cycles: u32::from_be_bytes(*delay_cycles), input })
}

#[derive(Clone, Debug, PartialEq)]
pub struct SingleTimes {
    /// Of each call.
    pub ticks: Vec<u32>,
    pub tick_ns: f64,
    /// How many calls refused their input.
    pub refused: usize,
    /// Of the last call.
    pub output: Vec<u8>,
}

impl SingleTimes {
    pub fn reply(&self) -> (Text, Vec<u8>) {
        let mut bytes = Vec::with_capacity(4 * self.ticks.len() + self.output.len());
        self.ticks.iter().for_each(|ticks| bytes.extend(ticks.to_be_bytes()));
        bytes.extend(&self.output);
        (Text::new("ok").with("tick_ns", self.tick_ns).with("refused", self.refused), bytes)
    }

    pub fn from_reply(calls: usize, text: &Text, bytes: &[u8]) -> Result<Self, BadField> {
        let (ticks, output) = bytes.split_at_checked(4 * calls).ok_or(BadField("payload"))?;
        let tick_ns = text.optional("tick_ns")?.filter(|ns| (1e-3..1e6).contains(ns));
        Ok(Self {
            ticks: ticks.as_chunks().0.iter().map(|ticks| u32::from_be_bytes(*ticks)).collect(),
            tick_ns: tick_ns.ok_or(BadField("tick_ns"))?,
            refused: text.required("refused")?,
            output: output.into(),
        })
    }
}

#[cfg(test)]
mod tests {
    use ciphergauge_catalog::{Algorithm, Operation};

    use super::*;

    #[test]
    fn a_request_reads_back_whole_or_not_at_all() {
        let calls = vec![Single { delay_cycles: 8, input: b"" }, Single { delay_cycles: 0, input: b"key" }];
        let singles = Singles { varied: Varied::Key, payload: b"message", calls };
        let (text, bytes) = singles.request(&Job::new(&Algorithm::ChaCha20, Operation::Encrypt));
        assert_eq!(Singles::from_request(&text, &bytes).unwrap(), singles);
        assert!(Singles::from_request(&text, &bytes[..bytes.len() - 1]).is_err());
    }

    #[test]
    fn a_reply_needs_a_time_for_each_call_and_a_possible_tick() {
        let times = SingleTimes { ticks: vec![1, 70_000], tick_ns: 0.4, refused: 1, output: vec![9] };
        let (text, bytes) = times.reply();
        assert_eq!(SingleTimes::from_reply(2, &text, &bytes).unwrap(), times);
        assert!(SingleTimes::from_reply(3, &text, &bytes).is_err());
        assert!(SingleTimes::from_reply(2, &SingleTimes { tick_ns: f64::NAN, ..times }.reply().0, &bytes).is_err());
    }
}
