//! What a worker reports of timed calls: of one batch, or of each piece of a soak.

use crate::frame::{BadField, Text};

/// A reply to `run`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Timed {
    pub ns: f64,
    /// The part of `ns` that did not go to other work.
    pub cpu_ns: Option<f64>,
    /// The part of `cpu_ns` in which the calls slept or waited.
    pub asleep_ns: f64,
    /// What the other side of a connection took meanwhile, which is not in `ns`.
    pub peer_ns: f64,
    /// The involuntary ones.
    pub switches: u64,
    /// Whether the calls had inputs other than the prepared one.
    pub is_varied: bool,
}

impl Timed {
    /// Without the time that other work took from the core.
    pub fn running_ns(&self) -> f64 {
        self.cpu_ns.filter(|cpu_ns| *cpu_ns > 0.0).map_or(self.ns, |cpu_ns| cpu_ns.min(self.ns))
    }

    /// With the other side's part.
    pub fn whole_ns(&self) -> f64 {
        self.ns + self.peer_ns
    }

    pub fn reply(&self) -> Text {
        let text = Text::new("ok").with("ns", self.ns).with_optional("cpu_ns", self.cpu_ns);
        let text = text.with_optional("peer_ns", Some(self.peer_ns).filter(|ns| *ns > 0.0));
        text.with("asleep_ns", self.asleep_ns).with("switches", self.switches).with("varied", u8::from(self.is_varied))
    }

    /// `ns` is left for the caller to judge.
    pub fn from_reply(reply: &Text) -> Result<Self, BadField> {
        let time = |name| Ok(reply.optional::<f64>(name)?.filter(|ns| ns.is_finite()));
        let ns: f64 = reply.required("ns")?;
        Ok(Self {
            ns,
            cpu_ns: time("cpu_ns")?,
            asleep_ns: time("asleep_ns")?.unwrap_or(0.0).min(ns).max(0.0),
            peer_ns: time("peer_ns")?.unwrap_or(0.0).max(0.0),
            switches: reply.optional("switches")?.unwrap_or(0),
            is_varied: reply.flag("varied"),
        })
    }
}

/// A batch within a soak, and what the witnesses read after it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Piece {
    pub timed: Timed,
    pub reading: Option<[f64; 3]>,
}

const FIELDS: usize = 8;

impl Piece {
    /// Each number is a big-endian `f64`, and NaN where there is none.
    pub fn encode(pieces: &[Self]) -> Vec<u8> {
        let numbers = |&Self { timed, reading }: &Self| -> [f64; FIELDS] {
            let [cycle_ns, contention, window] = reading.unwrap_or([f64::NAN; 3]);
            let cpu_ns = timed.cpu_ns.unwrap_or(f64::NAN);
            [timed.ns, cpu_ns, timed.asleep_ns, timed.peer_ns, timed.switches as f64, cycle_ns, contention, window]
        };
        pieces.iter().flat_map(numbers).flat_map(f64::to_be_bytes).collect()
    }

    pub fn decode(payload: &[u8]) -> Vec<Self> {
        let numbers = Vec::from_iter(payload.as_chunks().0.iter().map(|bytes| f64::from_be_bytes(*bytes)));
        let piece = |&[ns, cpu_ns, asleep_ns, peer_ns, switches, cycle_ns, contention, window]: &[f64; FIELDS]| Self {
            timed: Timed {
                ns,
                cpu_ns: Some(cpu_ns).filter(|ns| ns.is_finite()),
                asleep_ns,
                peer_ns,
                switches: switches as u64,
                is_varied: false,
            },
            reading: cycle_ns.is_finite().then_some([cycle_ns, contention, window]),
        };
        numbers.as_chunks().0.iter().map(piece).collect()
    }
}

#[test]
fn pieces_read_back_with_and_without_readings() {
    let timed = Timed { ns: 9.0, cpu_ns: Some(8.0), asleep_ns: 2.0, peer_ns: 3.0, switches: 1, is_varied: false };
    let pieces = [
        Piece { timed, reading: Some([0.3, f64::INFINITY, 0.25]) },
        Piece { timed: Timed { cpu_ns: None, ..timed }, reading: None },
    ];
    assert_eq!(Piece::decode(&Piece::encode(&pieces)), pieces);
    assert_eq!(Timed::from_reply(&timed.reply()).unwrap(), timed);
}
