//! The timed calls of TLS, as one thread makes them. It plays both sides, and sets aside the time of the other.

use std::ops::Range;

use ciphergauge_catalog::{
    Certified, Endpoint, Fault, Operation, Outcome, Pipe,
    Side::{self, Client, Server},
    Tls, TlsSetup, Wire,
};
use ciphergauge_platform::heap_bytes;
use ciphergauge_protocol::{TlsInput, TlsOutput};

use crate::{adapter::Adapter, aside::aside};

/// A handshake takes five, or seven after a HelloRetryRequest.
const MOST_TURNS: usize = 12;
/// The other side reads or writes this much at once, so that its turns seldom interrupt the timed calls.
const BACKLOG_BYTES: usize = 256 << 10;
/// Stacks end or rekey a connection from 2^24 records on, for the sake of AES-GCM.
const MOST_MESSAGES: u64 = 1 << 22;
/// The allocator keeps some freed memory at hand, which so many connections outweigh.
const WEIGHED_CONNECTIONS: u64 = 48;

pub(crate) struct TlsLane {
    /// These two are by side.
    endpoints: [Box<dyn Endpoint>; 2],
    sent: [Pipe; 2],
    operation: Operation,
    message: Vec<u8>,
    /// On the open connection, and those of them that are still to be read.
    messages: u64,
    unread_messages: usize,
    output: TlsOutput,
}

impl TlsLane {
    pub fn new(adapter: &dyn Adapter, tls: Tls, operation: Operation, payload: &[u8]) -> Outcome<Self> {
        let stack = adapter.tls().ok_or_else(|| Fault::unsupported("it has no TLS stack"))?;
        let TlsInput { server, client, message } =
            TlsInput::decode(payload).ok_or_else(|| Fault::failed("the payload is not that of a TLS case"))?;
        let (server, client) = (Some(&server), tls.client.map(|_| &client));
        let resumes = operation.handshake().is_some_and(|(_, resumes)| resumes);
        let endpoint = |side, own, other: Option<&Certified>| {
            let trusted = other.map(|other| &other.authority[..]);
            stack.endpoint(TlsSetup { tls, side, own, trusted, resumes })
        };
        let mut lane = Self {
            endpoints: [endpoint(Client, client, server)?, endpoint(Server, server, client)?],
            sent: Default::default(),
            operation,
            messages: 0,
            unread_messages: 0,
            output: TlsOutput { received: vec![0; message.len()], ..TlsOutput::default() },
            message,
        };
        match operation.handshake() {
            Some((_, false)) => {}
            Some((_, true)) => lane.call(0..1).map(|()| lane.sent.iter_mut().for_each(Pipe::clear))?,
            None if lane.message.is_empty() => return Err(Fault::unsupported("TLS sends no empty message")),
            None => lane.reconnect()?,
        }
        Ok(lane)
    }

    pub fn call(&mut self, mut calls: Range<u64>) -> Outcome {
        match self.operation.handshake() {
            Some((side, _)) => calls.try_for_each(|_| {
                let shaken = self.handshake(side);
                self.endpoints[side as usize].close();
                aside(|| self.endpoints[1 - side as usize].close());
                shaken
            }),
            None if self.operation == Operation::Encrypt => calls.try_for_each(|_| {
                if self.sent[Server as usize].bytes.len() >= BACKLOG_BYTES {
                    aside(|| self.drain().and_then(|()| self.renew()))?;
                }
                self.write(Server)
            }),
            None => calls.try_for_each(|_| {
                if self.unread_messages == 0 {
                    aside(|| self.renew().and_then(|()| self.fill()))?;
                }
                self.read(Server)
            }),
        }
    }

    /// The pipes are left holding all that was sent.
    fn handshake(&mut self, timed: Side) -> Outcome {
        self.sent.iter_mut().for_each(Pipe::clear);
        let mut is_done = [false; 2];
        for (turn, side) in [Client, Server].into_iter().cycle().take(MOST_TURNS).enumerate() {
            if is_done == [true; 2] && self.sent.iter().all(|pipe| pipe.unread().is_empty()) {
                let mut keep = || self.endpoints[Client as usize].keep_ticket();
                self.output.tickets = if timed == Client { keep() } else { aside(keep) }?;
                return Ok(());
            }
            let ((endpoint, mut wire), is_done) =
                (party(&mut self.endpoints, &mut self.sent, side), &mut is_done[side as usize]);
            let mut step = || -> Outcome {
                if turn < 2 {
                    endpoint.open()?;
                }
                *is_done = *is_done || endpoint.shake(&mut wire)?;
                if *is_done && !wire.incoming.unread().is_empty() {
                    // Tickets arrive after the handshake.
                    endpoint.read(&mut [0], &mut wire)?;
                }
                Ok(())
            };
            if side == timed { step() } else { aside(step) }?;
        }
        Err(Fault::failed("the handshake does not end"))
    }

    fn reconnect(&mut self) -> Outcome {
        self.endpoints.iter_mut().for_each(|endpoint| endpoint.close());
        self.handshake(Server)?;
        [self.output.from_client, self.output.from_server] = std::mem::take(&mut self.sent).map(|pipe| pipe.bytes);
        self.messages = 0;
        Ok(())
    }

    /// For when nothing is left to read.
    fn renew(&mut self) -> Outcome {
        self.sent.iter_mut().filter(|pipe| pipe.unread().is_empty()).for_each(Pipe::clear);
        if self.messages >= MOST_MESSAGES { self.reconnect() } else { Ok(()) }
    }

    #[inline]
    fn write(&mut self, side: Side) -> Outcome {
        let (endpoint, mut wire) = party(&mut self.endpoints, &mut self.sent, side);
        let (before, mut rest) = (wire.outgoing.len(), &self.message[..]);
        while !rest.is_empty() {
            rest = &rest[endpoint.write(rest, &mut wire)?..];
        }
        self.output.record_bytes = (wire.outgoing.len() - before) as u32;
        (self.messages, self.unread_messages) = (self.messages + 1, self.unread_messages + 1);
        Ok(())
    }

    #[inline]
    fn read(&mut self, side: Side) -> Outcome {
        let (endpoint, mut wire) = party(&mut self.endpoints, &mut self.sent, side);
        let mut rest = &mut self.output.received[..];
        while !rest.is_empty() {
            match endpoint.read(rest, &mut wire)? {
                0 => return Err(Fault::failed("wrong answer: part of a message never arrived")),
                length => rest = &mut rest[length..],
            }
        }
        self.unread_messages -= 1;
        Ok(())
    }

    fn fill(&mut self) -> Outcome {
        while self.unread_messages == 0 || self.sent[Client as usize].bytes.len() < BACKLOG_BYTES {
            self.write(Client)?;
        }
        Ok(())
    }

    fn drain(&mut self) -> Outcome {
        while self.unread_messages > 0 {
            self.read(Client)?;
            if self.output.received != self.message {
                return Err(Fault::failed("wrong answer: a message arrived changed"));
            }
        }
        Ok(())
    }

    /// What the latest calls left. That is then cleared, so that calls which do nothing cannot pass for right.
    pub fn take_output(&mut self) -> Outcome<Vec<u8>> {
        match self.operation {
            Operation::Encrypt => self.drain()?,
            Operation::Decrypt => {}
            _ => {
                [self.output.from_client, self.output.from_server] =
                    self.sent.each_ref().map(|pipe| pipe.bytes.clone());
                self.sent.iter_mut().for_each(Pipe::clear);
            }
        }
        let output = self.output.encode();
        self.output.received.fill(0);
        Ok(output)
    }

    /// The heap that the timed side keeps for a connection that is open and idle.
    pub fn weigh(&mut self) -> Outcome<u64> {
        let unknown = || Fault::unsupported("this system's allocator does not tell what it has handed out");
        let (side, _) = self.operation.handshake().ok_or_else(crate::work::inapplicable)?;
        (0..WEIGHED_CONNECTIONS).try_for_each(|_| self.handshake(side))?;
        self.endpoints[1 - side as usize].close();
        let with_them = heap_bytes();
        self.endpoints[side as usize].close();
        let (with_them, without) = with_them.zip(heap_bytes()).ok_or_else(unknown)?;
        Ok(with_them.saturating_sub(without) / WEIGHED_CONNECTIONS)
    }
}

fn party<'a>(
    endpoints: &'a mut [Box<dyn Endpoint>; 2],
    [from_client, from_server]: &'a mut [Pipe; 2],
    side: Side,
) -> (&'a mut dyn Endpoint, Wire<'a>) {
    let (incoming, outgoing) = if side == Client { (from_server, from_client) } else { (from_client, from_server) };
    (endpoints[side as usize].as_mut(), Wire { incoming, outgoing: &mut outgoing.bytes })
}
