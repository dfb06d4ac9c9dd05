//! Block ciphers in RustCrypto's own mode crates, and ChaCha20.

use cipher::{
    Block, BlockCipherDecrypt, BlockCipherEncrypt, BlockModeDecrypt, BlockModeEncrypt, InOutBuf, InnerIvInit,
    KeyIvInit, StreamCipher, StreamCipherSeek,
    array::{Array, ArraySize},
};
use ciphergauge_catalog::{Buffers, Cipher, Direction, Fault, Instance, Mode, Outcome};
use ctr::CtrFlavor;
use digest::block_buffer::BlockSizes;

use crate::faults::{ready, sized};

pub(crate) trait AnyBlockCipher:
    BlockCipherEncrypt<BlockSize: BlockSizes> + BlockCipherDecrypt + Clone + Send + 'static
{
}
impl<C: BlockCipherEncrypt<BlockSize: BlockSizes> + BlockCipherDecrypt + Clone + Send + 'static> AnyBlockCipher for C {}

type Schedule<C> = Box<dyn Fn(&[u8]) -> Outcome<C> + Send>;

pub(crate) fn instance<C, F>(mode: Mode, direction: Direction, schedule: Schedule<C>) -> Instance
where
    C: AnyBlockCipher,
    F: CtrFlavor<C::BlockSize, CtrNonce: Send> + 'static,
{
    fn boxed<C: AnyBlockCipher, M: Running<C>>(schedule: Schedule<C>) -> Instance {
        Instance::Cipher(Box::new(InMode::<C, M> { schedule, cipher: None, running: None, copied: false }))
    }
    match (mode, direction) {
        (Mode::Ecb, _) => Instance::Cipher(Box::new(Ecb { schedule, cipher: None, direction })),
        (Mode::Cbc, Direction::Encrypt) => boxed::<C, cbc::Encryptor<C>>(schedule),
        (Mode::Cbc, Direction::Decrypt) => boxed::<C, cbc::Decryptor<C>>(schedule),
        (Mode::Cfb, Direction::Encrypt) => boxed::<C, cfb_mode::BufEncryptor<C>>(schedule),
        (Mode::Cfb, Direction::Decrypt) => boxed::<C, cfb_mode::BufDecryptor<C>>(schedule),
        (Mode::Ofb, _) => boxed::<C, ofb::Ofb<C>>(schedule),
        (Mode::Ctr, _) => boxed::<C, Ctr<C, F>>(schedule),
    }
}

fn whole_blocks<N: ArraySize>(piece: Buffers<'_>) -> Outcome<InOutBuf<'_, '_, Array<u8, N>>> {
    let (blocks, rest) = piece.into_chunks();
    if rest.is_empty() { Ok(blocks) } else { Err(Fault::failed("this mode takes whole blocks")) }
}

fn exhausted<E>(_: E) -> Fault {
    Fault::failed("the key stream's counter ran out")
}

struct Ecb<C> {
    schedule: Schedule<C>,
    cipher: Option<C>,
    direction: Direction,
}

impl<C: AnyBlockCipher> Cipher for Ecb<C> {
    fn set_key(&mut self, key: &[u8]) -> Outcome {
        self.cipher = Some((self.schedule)(key)?);
        Ok(())
    }

    fn start(&mut self, _iv: &[u8]) -> Outcome {
        Ok(())
    }

    fn process(&mut self, piece: Buffers<'_>) -> Outcome {
        let (cipher, blocks) = (ready(self.cipher.as_ref())?, whole_blocks(piece)?);
        match self.direction {
            Direction::Encrypt => cipher.encrypt_blocks_inout(blocks),
            Direction::Decrypt => cipher.decrypt_blocks_inout(blocks),
        }
        Ok(())
    }
}

/// A mode in the middle of a message. It owns its cipher, as the mode crates require of one that outlives a call.
trait Running<C: AnyBlockCipher>: Send + Sized + 'static {
    const COPIES_PIECES: bool = false;

    /// Borrows the cipher, since a clone for each message would be timed as part of it (4 KiB for Blowfish).
    fn message(cipher: &C, iv: &Block<C>, message: Buffers<'_>) -> Outcome;

    fn start(cipher: C, iv: &Block<C>) -> Self;

    fn process(&mut self, piece: Buffers<'_>) -> Outcome;

    fn seek(&mut self, _offset: u64) -> Outcome {
        Err(Fault::unsupported("this mode cannot seek"))
    }
}

struct InMode<C: AnyBlockCipher, M> {
    schedule: Schedule<C>,
    cipher: Option<C>,
    /// With the IV that started it.
    running: Option<(M, Block<C>)>,
    copied: bool,
}

impl<C: AnyBlockCipher, M: Running<C>> Cipher for InMode<C, M> {
    fn set_key(&mut self, key: &[u8]) -> Outcome {
        self.cipher = Some((self.schedule)(key)?);
        self.running = None;
        Ok(())
    }

    fn start(&mut self, iv: &[u8]) -> Outcome {
        let iv: &Block<C> = sized(iv, "IV")?;
        self.running = Some((M::start(ready(self.cipher.clone())?, iv), iv.clone()));
        Ok(())
    }

    fn process(&mut self, piece: Buffers<'_>) -> Outcome {
        self.copied = M::COPIES_PIECES;
        ready(self.running.as_mut())?.0.process(piece)
    }

    /// This is timed, so it moves the running mode rather than clone the cipher for a new one.
    fn seek(&mut self, iv: &[u8], offset: u64) -> Outcome {
        let wanted: &Block<C> = sized(iv, "IV")?;
        if self.running.as_ref().is_none_or(|(_, started)| started != wanted) {
            self.start(iv)?;
        }
        ready(self.running.as_mut())?.0.seek(offset)
    }

    fn message(&mut self, iv: &[u8], message: Buffers<'_>) -> Outcome {
        M::message(ready(self.cipher.as_ref())?, sized(iv, "IV")?, message)
    }

    fn copies_input(&self) -> bool {
        self.copied
    }
}

macro_rules! cbc_and_cfb {
    ($one_shot:ident, $blocks:ident, $message:ident, $buffered:ident, $piece:ident) => {
        impl<C: AnyBlockCipher> Running<C> for cbc::$one_shot<C> {
            fn message(cipher: &C, iv: &Block<C>, message: Buffers<'_>) -> Outcome {
                whole_blocks(message).map(|blocks| cbc::$one_shot::inner_iv_init(cipher, iv).$blocks(blocks))
            }

            fn start(cipher: C, iv: &Block<C>) -> Self {
                Self::inner_iv_init(cipher, iv)
            }

            fn process(&mut self, piece: Buffers<'_>) -> Outcome {
                whole_blocks(piece).map(|blocks| self.$blocks(blocks))
            }
        }

        impl<C: AnyBlockCipher> Running<C> for cfb_mode::$buffered<C> {
            const COPIES_PIECES: bool = true;

            fn message(cipher: &C, iv: &Block<C>, message: Buffers<'_>) -> Outcome {
                cfb_mode::$one_shot::inner_iv_init(cipher, iv).$message(message);
                Ok(())
            }

            fn start(cipher: C, iv: &Block<C>) -> Self {
                Self::inner_iv_init(cipher, iv)
            }

            fn process(&mut self, piece: Buffers<'_>) -> Outcome {
                self.$piece(piece.into_out_with_copied_in());
                Ok(())
            }
        }
    };
}
cbc_and_cfb!(Encryptor, encrypt_blocks_inout, encrypt_inout, BufEncryptor, encrypt);
cbc_and_cfb!(Decryptor, decrypt_blocks_inout, decrypt_inout, BufDecryptor, decrypt);

impl<C: AnyBlockCipher> Running<C> for ofb::Ofb<C> {
    fn message(cipher: &C, iv: &Block<C>, message: Buffers<'_>) -> Outcome {
        let mut mode = ofb::Ofb::from_core(ofb::OfbCore::inner_iv_init(cipher, iv));
        mode.try_apply_keystream_inout(message).map_err(exhausted)
    }

    fn start(cipher: C, iv: &Block<C>) -> Self {
        Self::from_core(ofb::OfbCore::inner_iv_init(cipher, iv))
    }

    fn process(&mut self, piece: Buffers<'_>) -> Outcome {
        self.try_apply_keystream_inout(piece).map_err(exhausted)
    }
}

type Ctr<C, F> = cipher::StreamCipherCoreWrapper<ctr::CtrCore<C, F>>;

impl<C: AnyBlockCipher, F: CtrFlavor<C::BlockSize, CtrNonce: Send> + 'static> Running<C> for Ctr<C, F> {
    fn message(cipher: &C, iv: &Block<C>, message: Buffers<'_>) -> Outcome {
        let mut mode = Ctr::<&C, F>::from_core(ctr::CtrCore::inner_iv_init(cipher, iv));
        mode.try_apply_keystream_inout(message).map_err(exhausted)
    }

    fn start(cipher: C, iv: &Block<C>) -> Self {
        Self::from_core(ctr::CtrCore::inner_iv_init(cipher, iv))
    }

    fn process(&mut self, piece: Buffers<'_>) -> Outcome {
        self.try_apply_keystream_inout(piece).map_err(exhausted)
    }

    fn seek(&mut self, offset: u64) -> Outcome {
        self.try_seek(offset).map_err(exhausted)
    }
}

pub(crate) fn chacha20() -> Instance {
    Instance::Cipher(Box::new(ChaCha20 { key: None, stream: None }))
}

struct ChaCha20 {
    key: Option<chacha20::Key>,
    stream: Option<chacha20::ChaCha20>,
}

impl Cipher for ChaCha20 {
    fn set_key(&mut self, key: &[u8]) -> Outcome {
        self.key = Some(sized(key, "key")?);
        Ok(())
    }

    fn start(&mut self, iv: &[u8]) -> Outcome {
        self.seek(iv, 0)
    }

    fn process(&mut self, piece: Buffers<'_>) -> Outcome {
        ready(self.stream.as_mut())?.try_apply_keystream_inout(piece).map_err(exhausted)
    }

    fn seek(&mut self, iv: &[u8], offset: u64) -> Outcome {
        let [a, b, c, d, nonce @ ..]: [u8; 16] = sized(iv, "IV")?;
        let stream = self.stream.insert(chacha20::ChaCha20::new(ready(self.key.as_ref())?, &nonce.into()));
        match 64 * u64::from(u32::from_le_bytes([a, b, c, d])) + offset {
            0 => Ok(()),
            position => stream.try_seek(position).map_err(exhausted),
        }
    }
}

#[test]
fn a_seek_follows_the_latest_key_and_iv() {
    let ctr =
        instance::<aes::Aes128, ctr::flavors::Ctr128BE>(Mode::Ctr, Direction::Encrypt, Box::new(crate::faults::keyed));
    let Instance::Cipher(mut cipher) = ctr else { panic!("CTR is a cipher") };
    for key in [[1; 16], [2; 16]] {
        cipher.set_key(&key).unwrap();
        for (iv, offset) in [([3; 16], 40), ([3; 16], 5), ([4; 16], 21), ([3; 16], 0)] {
            let (mut whole, mut word) = ([0; 48], [0; 8]);
            cipher.message(&iv, (&mut whole[..]).into()).unwrap();
            cipher.seek(&iv, offset as u64).and_then(|()| cipher.process((&mut word[..]).into())).unwrap();
            assert_eq!(word, whole[offset..][..8]);
        }
    }
}
