//! The modes in which each block waits for the last, so that latency alone sets the pace.

use ciphergauge_catalog::{Buffers, Mode};

use crate::bytes::map_chunks;

/// The form in which a cipher holds a block between its rounds. `enter` and `leave` must commute with XOR.
pub(super) struct Form<Enter, Leave, Xor> {
    pub(super) enter: Enter,
    pub(super) leave: Leave,
    pub(super) xor: Xor,
}

impl<Enter, Leave, Xor> Form<Enter, Leave, Xor> {
    /// Keeps the register in this form, so that the next block does not wait for the conversions.
    #[inline(always)]
    pub(super) fn chain<State: Copy, const N: usize>(
        self,
        mode: Mode,
        register: &mut [u8; N],
        blocks: Buffers<'_>,
        encrypt: impl Fn(State) -> State,
    ) where
        Enter: Fn([u8; N]) -> State,
        Leave: Fn(State) -> [u8; N],
        Xor: Fn(State, State) -> State,
    {
        let (mut state, mut last) = ((self.enter)(*register), *register);
        map_chunks(
            blocks,
            #[inline(always)]
            |block| {
                if mode == Mode::Cbc {
                    state = (self.xor)(state, (self.enter)(block));
                }
                state = encrypt(state);
                if mode == Mode::Cfb {
                    state = (self.xor)(state, (self.enter)(block));
                }
                last = (self.leave)(state);
                if mode == Mode::Ofb { crate::bytes::xor(block, last) } else { last }
            },
        );
        *register = last;
    }
}
