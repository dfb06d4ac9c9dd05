//! Cuts a stream into batches of whole blocks, and looks after PKCS#7 padding at its end.

use std::io::Read;

use ciphergauge_catalog::{Algorithm, Operation, setting::NO_PAD};
use ciphergauge_protocol::{Entry, Job};

use super::error::ApplyError;

pub(super) struct Batch {
    pub bytes: Vec<u8>,
    /// Where it enters the message; `None` if it continues from the batch before, in the same worker.
    pub start: Option<Entry>,
    pub is_last: bool,
}

pub(super) struct Batches<'a> {
    input: &'a mut dyn Read,
    job: &'a Job,
    batch_bytes: usize,
    pads: bool,
    /// Read, but not yet in a batch.
    ahead: Vec<u8>,
    previous_block: Vec<u8>,
    offset: u64,
    bytes_read: u64,
    has_ended: bool,
}

impl<'a> Batches<'a> {
    pub fn new(input: &'a mut dyn Read, job: &'a Job, batch_bytes: usize, pad: bool) -> Self {
        let pads = pad && job.algorithm.needs_whole_blocks();
        Self {
            input,
            job,
            batch_bytes,
            pads,
            ahead: Vec::new(),
            previous_block: Vec::new(),
            offset: 0,
            bytes_read: 0,
            has_ended: false,
        }
    }

    pub fn bytes_read(&self) -> u64 {
        self.bytes_read
    }

    /// There is always a last batch, even of an empty stream.
    pub fn next_batch(&mut self) -> Result<Option<Batch>, ApplyError> {
        if self.has_ended {
            return Ok(None);
        }
        // Reading a block ahead shows which batch is the last, and keeps XTS's partial block with the one it steals from.
        let (algorithm, block) = (&self.job.algorithm, self.job.algorithm.block_bytes());
        let wanted = self.batch_bytes + block;
        let mut bytes = Vec::with_capacity(wanted + block);
        bytes.append(&mut self.ahead);
        let read = self.input.take((wanted - bytes.len()) as u64).read_to_end(&mut bytes);
        self.bytes_read += read.map_err(|error| match error.kind() {
            std::io::ErrorKind::ConnectionAborted => ApplyError::Cancelled,
            _ => ApplyError::Input(format!("cannot read the input: {error}; name a readable file")),
        })? as u64;
        self.has_ended = bytes.len() < wanted;
        if self.has_ended {
            self.finish(&mut bytes)?;
        } else {
            self.ahead = bytes.split_off(self.batch_bytes);
        }
        let is_joinable = self.offset == 0 || algorithm.serial_reason(self.job.operation).is_none();
        let start =
            is_joinable.then(|| Entry::at(algorithm, &self.job.key, &self.job.iv, self.offset, &self.previous_block));
        let start = start.transpose().map_err(|fault| ApplyError::Input(fault.to_string()))?;
        self.offset += bytes.len() as u64;
        self.previous_block = bytes[bytes.len().saturating_sub(block)..].to_vec();
        Ok(Some(Batch { bytes, start, is_last: self.has_ended }))
    }

    fn finish(&self, last: &mut Vec<u8>) -> Result<(), ApplyError> {
        let (algorithm, block, length) = (&self.job.algorithm, self.job.algorithm.block_bytes(), self.bytes_read);
        let decrypts = self.job.operation == Operation::Decrypt;
        let is_ragged = algorithm.needs_whole_blocks() && !last.len().is_multiple_of(block);
        let problem = if self.pads && !decrypts {
            let padding = block - last.len() % block;
            last.resize(last.len() + padding, padding as u8);
            return Ok(());
        } else if decrypts && (is_ragged || (self.pads && length == 0)) {
            format!(
                "the ciphertext is truncated or is not {algorithm}: its {length} bytes are not one or more whole {block}-byte blocks"
            )
        } else if is_ragged {
            format!("the input's {length} bytes are not whole {block}-byte blocks; leave out {NO_PAD}")
        } else if matches!(algorithm, Algorithm::AesXts { .. }) && (1..16).contains(&length) {
            format!("XTS needs at least 16 bytes, and the input has {length}; use another mode")
        } else {
            return Ok(());
        };
        Err(ApplyError::Input(problem))
    }

    /// Takes the padding off the last batch's plaintext.
    pub fn strip_padding(&self, batch: &Batch, output: &mut Vec<u8>) -> Result<(), ApplyError> {
        if !(self.pads && batch.is_last && self.job.operation == Operation::Decrypt) {
            return Ok(());
        }
        let padding = output.last().copied().unwrap_or(0);
        let kept = output.len().saturating_sub(padding.into());
        if !(1..=self.job.algorithm.block_bytes()).contains(&padding.into())
            || output[kept..].iter().any(|byte| *byte != padding)
        {
            let causes = "the key or IV is wrong, the ciphertext is truncated or damaged, or it was made with";
            return Err(ApplyError::Input(format!("bad padding at the end of the plaintext: {causes} {NO_PAD}")));
        }
        output.truncate(kept);
        Ok(())
    }
}
