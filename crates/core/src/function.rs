//! The user's closures, behind the catalog's interfaces.

use std::{fmt, sync::Arc};

use ciphergauge_catalog::{Aead, Algorithm, Buffers, Cipher, Class, Direction, Fault, Hash, Instance, Mac, Outcome};

/// Your implementation of one algorithm.
///
/// Its label is the algorithm's name, a slash and a name of your own, as in `sha256/mine`. It is checked against that
/// algorithm's known answers and the other implementations, and gets no figure if it fails or panics. An algorithm that
/// the catalog lacks is described in a plan file; see [`Plan::read`](crate::Plan::read).
///
/// Keys, nonces and tags have the algorithm's usual lengths. `set_key` is called before the timing, and its result is lent
/// to every call. Messages are whole and are transformed in place, so an encryption's time includes a copy, and says so.
pub struct Function {
    pub(crate) label: String,
    class: Class,
    make: Box<dyn Fn(Lengths, Direction) -> Instance>,
}

impl Function {
    /// `digest` is given a message, and a buffer of the digest's length to fill.
    pub fn hash(label: &str, digest: impl Fn(&[u8], &mut [u8]) + Send + Sync + 'static) -> Self {
        let keyless = move |(): &(), message: &[u8], output: &mut [u8]| digest(message, output);
        Self::new(
            label,
            Class::Hash,
            |_| (),
            keyless,
            |keyed| Instance::Hash(Box::new(Keyed { key: Some(()), ..keyed })),
        )
    }

    /// `tag` is given the key, a message, and a buffer of the tag's length to fill. An HMAC's key may have any length.
    pub fn mac<Key: Send + 'static>(
        label: &str,
        set_key: impl Fn(&[u8]) -> Key + Send + Sync + 'static,
        tag: impl Fn(&Key, &[u8], &mut [u8]) + Send + Sync + 'static,
    ) -> Self {
        Self::new(label, Class::Mac, set_key, tag, |keyed| Instance::Mac(Box::new(keyed)))
    }

    /// A cipher in its mode, without a tag. `encrypt` and `decrypt` are given the key, the IV and the text.
    ///
    /// Nothing is padded. ChaCha20's IV is a 32-bit little-endian block counter, then the nonce.
    pub fn cipher<Key: Send + 'static>(
        label: &str,
        set_key: impl Fn(&[u8]) -> Key + Send + Sync + 'static,
        encrypt: impl Fn(&Key, &[u8], &mut [u8]) + Send + Sync + 'static,
        decrypt: impl Fn(&Key, &[u8], &mut [u8]) + Send + Sync + 'static,
    ) -> Self {
        Self::new(label, Class::Cipher, set_key, (encrypt, decrypt), |keyed| Instance::Cipher(Box::new(keyed)))
    }

    /// An authenticated cipher. Both closures are given the key, the nonce, the associated data, the text and the tag:
    /// `seal` fills the tag, and `open` says whether it is right.
    pub fn aead<Key: Send + 'static>(
        label: &str,
        set_key: impl Fn(&[u8]) -> Key + Send + Sync + 'static,
        seal: impl Fn(&Key, &[u8], &[u8], &mut [u8], &mut [u8]) + Send + Sync + 'static,
        open: impl Fn(&Key, &[u8], &[u8], &mut [u8], &[u8]) -> bool + Send + Sync + 'static,
    ) -> Self {
        Self::new(label, Class::Aead, set_key, (seal, open), |keyed| Instance::Aead(Box::new(keyed)))
    }

    fn new<Key: 'static, Calls: 'static>(
        label: &str,
        class: Class,
        set_key: impl Fn(&[u8]) -> Key + Send + Sync + 'static,
        calls: Calls,
        behind_interface: fn(Keyed<Key, Calls>) -> Instance,
    ) -> Self {
        let (set_key, calls): (Arc<SetKey<Key>>, _) = (Arc::new(set_key), Arc::new(calls));
        let make = move |lengths, direction| {
            behind_interface(Keyed { set_key: set_key.clone(), calls: calls.clone(), key: None, lengths, direction })
        };
        Self { label: label.into(), class, make: Box::new(make) }
    }

    pub(crate) fn instance(&self, algorithm: &Algorithm, direction: Direction) -> Outcome<Instance> {
        if algorithm.class() != self.class {
            let (made, needed) = (self.class.name(), algorithm.class().name());
            return Err(Fault::failed(format!(
                "it was made by Function::{made}, but {algorithm} is of the class {needed}"
            )));
        }
        let key = (!matches!(algorithm, Algorithm::Hmac(_))).then(|| algorithm.key_bytes());
        Ok((self.make)(Lengths { key, iv: algorithm.iv_bytes(), tag: algorithm.tag_bytes() }, direction))
    }
}

impl fmt::Debug for Function {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Function").field("label", &self.label).finish_non_exhaustive()
    }
}

#[derive(Clone, Copy)]
struct Lengths {
    /// `None` if any will do.
    key: Option<usize>,
    iv: usize,
    tag: usize,
}

type SetKey<Key> = dyn Fn(&[u8]) -> Key + Send + Sync;

struct Keyed<Key, Calls> {
    set_key: Arc<SetKey<Key>>,
    calls: Arc<Calls>,
    key: Option<Key>,
    lengths: Lengths,
    direction: Direction,
}

impl<Key, Calls> Keyed<Key, Calls> {
    fn take_key(&mut self, key: &[u8]) -> Outcome {
        usual(self.lengths.key.is_none_or(|bytes| bytes == key.len()))?;
        self.key = Some((self.set_key)(key));
        Ok(())
    }

    #[inline]
    fn key_for(&self, iv: &[u8], tag: &[u8]) -> Outcome<&Key> {
        usual((iv.len(), tag.len()) == (self.lengths.iv, self.lengths.tag))?;
        self.key.as_ref().ok_or_else(|| Fault::failed("no key is set"))
    }
}

#[inline]
fn usual(has_usual_lengths: bool) -> Outcome {
    if has_usual_lengths { Ok(()) } else { Err(Fault::unsupported("a function is given only the usual lengths")) }
}

fn whole_messages_only() -> Outcome {
    Err(Fault::unsupported("a function is given only whole messages"))
}

impl<Key: Send, Digest: Fn(&Key, &[u8], &mut [u8]) + Send + Sync> Hash for Keyed<Key, Digest> {
    fn start(&mut self) -> Outcome {
        whole_messages_only()
    }

    fn absorb(&mut self, _piece: &[u8]) -> Outcome {
        whole_messages_only()
    }

    fn finish(&mut self, _digest: &mut [u8]) -> Outcome {
        whole_messages_only()
    }

    fn digest(&mut self, message: &[u8], digest: &mut [u8]) -> Outcome {
        (self.calls)(self.key_for(&[], digest)?, message, digest);
        Ok(())
    }
}

impl<Key: Send, Digest: Fn(&Key, &[u8], &mut [u8]) + Send + Sync> Mac for Keyed<Key, Digest> {
    fn set_key(&mut self, key: &[u8]) -> Outcome {
        self.take_key(key)
    }
}

impl<Key: Send, Encrypt, Decrypt> Cipher for Keyed<Key, (Encrypt, Decrypt)>
where
    Encrypt: Fn(&Key, &[u8], &mut [u8]) + Send + Sync,
    Decrypt: Fn(&Key, &[u8], &mut [u8]) + Send + Sync,
{
    fn set_key(&mut self, key: &[u8]) -> Outcome {
        self.take_key(key)
    }

    fn start(&mut self, _iv: &[u8]) -> Outcome {
        whole_messages_only()
    }

    fn process(&mut self, _piece: Buffers<'_>) -> Outcome {
        whole_messages_only()
    }

    fn message(&mut self, iv: &[u8], message: Buffers<'_>) -> Outcome {
        let (key, text) = (self.key_for(iv, &[])?, message.into_out_with_copied_in());
        match self.direction {
            Direction::Encrypt => (self.calls.0)(key, iv, text),
            Direction::Decrypt => (self.calls.1)(key, iv, text),
        }
        Ok(())
    }

    fn copies_input(&self) -> bool {
        true
    }
}

impl<Key: Send, Seal, Open> Aead for Keyed<Key, (Seal, Open)>
where
    Seal: Fn(&Key, &[u8], &[u8], &mut [u8], &mut [u8]) + Send + Sync,
    Open: Fn(&Key, &[u8], &[u8], &mut [u8], &[u8]) -> bool + Send + Sync,
{
    fn set_key(&mut self, key: &[u8]) -> Outcome {
        self.take_key(key)
    }

    fn seal(&mut self, nonce: &[u8], aad: &[u8], message: Buffers<'_>, tag: &mut [u8]) -> Outcome {
        (self.calls.0)(self.key_for(nonce, tag)?, nonce, aad, message.into_out_with_copied_in(), tag);
        Ok(())
    }

    fn open(&mut self, nonce: &[u8], aad: &[u8], message: Buffers<'_>, tag: &[u8]) -> Outcome {
        let is_authentic =
            (self.calls.1)(self.key_for(nonce, tag)?, nonce, aad, message.into_out_with_copied_in(), tag);
        if is_authentic { Ok(()) } else { Err(Fault::Refused) }
    }

    fn copies_input(&self) -> bool {
        true
    }
}
