//! The row that holds all that is true of an algorithm, and the terms of its columns.
//!
//! Each family's module has a table with one arm for each member, so a new algorithm does not compile until it has stated
//! every fact. Some facts are read inside timed calls. A row therefore allocates nothing and is always inlined, which
//! leaves only the column that is read.

use std::{fmt, ops::Range};

use crate::{Class, known_answers::Answers, standing::Verdict};

#[derive(Clone, Copy)]
pub(crate) struct Row {
    pub name: Name,
    /// Other spellings of the name up to its first `#`, in lower-case letters and digits.
    pub aliases: &'static [&'static str],
    pub class: Class,
    /// In bytes: the key, the IV, the tag or digest, and the block.
    pub lengths: [usize; 4],
    pub standing: Verdict,
    pub instructions: Instructions,
    pub flow: Flow,
    pub answers: &'static Answers,
}

/// A pattern, and the numbers that replace its `#`s. It lacks the mode, the `hmac-` and the parameters.
#[derive(Clone, Copy)]
pub(crate) struct Name(pub &'static str, pub [usize; 2]);

impl Name {
    pub const fn plain(name: &'static str) -> Self {
        Self(name, [0; 2])
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut parts = self.0.split('#');
        f.write_str(parts.next().unwrap_or_default())?;
        parts.zip(self.1).try_for_each(|(part, number)| write!(f, "{number}{part}"))
    }
}

/// Whether it can use a CPU's AES, carry-less multiplication, SHA-1 or SHA-256 instructions.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Instructions {
    Special,
    General,
}

/// How a message passes through it.
#[derive(Clone, Copy)]
pub(crate) struct Flow {
    pub pieces: Pieces,
    pub threads: Threads,
    /// The message lengths that its definition forbids, each with the rule.
    pub forbidden: &'static [(Range<usize>, &'static str)],
}

/// The pieces in which a message can be given.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Pieces {
    Any,
    /// Any, and from any place in the key stream.
    Seekable,
    WholeBlocks,
    WholeMessage,
}

/// Whether threads can share one message.
#[derive(Clone, Copy)]
pub(crate) enum Threads {
    /// In no operation, for this reason.
    Never(&'static str),
    /// When encrypting, and when decrypting, unless that has a reason to be serial.
    Unless([Option<&'static str>; 2]),
}

impl Flow {
    pub const DIGEST: Self = Self::serial(Pieces::Any, "a digest is serial: it absorbs its blocks in order");
    pub const NO_MESSAGE: Self =
        Self::serial(Pieces::WholeMessage, "it has no message to share: each thread makes calls of its own");
    pub const KEY_STREAM: Self = Self::cipher(Pieces::Seekable, [None; 2]);

    pub const fn serial(pieces: Pieces, reason: &'static str) -> Self {
        Self { pieces, threads: Threads::Never(reason), forbidden: &[] }
    }

    pub const fn cipher(pieces: Pieces, serial: [Option<&'static str>; 2]) -> Self {
        Self { pieces, threads: Threads::Unless(serial), forbidden: &[] }
    }
}
