//! Bytes that change from call to call.

/// Call `i` sees them with `i` XORed into the last four, big-endian.
pub(crate) struct Varying {
    pub bytes: Vec<u8>,
    applied: u32,
}

impl Varying {
    pub fn new(mut bytes: Vec<u8>) -> Self {
        // Keeps the next thread's bytes off these cache lines.
        bytes.reserve(128);
        Self { bytes, applied: 0 }
    }

    #[inline(always)]
    pub fn for_call(&mut self, call: u64) -> &[u8] {
        let change = std::mem::replace(&mut self.applied, call as u32) ^ call as u32;
        match self.bytes.last_chunk_mut::<4>() {
            Some(last) => *last = (u32::from_be_bytes(*last) ^ change).to_be_bytes(),
            None => ciphergauge_protocol::vary(&mut self.bytes, change.into()),
        }
        &self.bytes
    }
}
