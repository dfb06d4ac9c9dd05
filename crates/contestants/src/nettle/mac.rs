//! The MACs that have a descriptor: CMAC, and the HMAC of version 4. Taking a tag also begins the next message.

use ciphergauge_catalog::{Hash, HashFunction, Instance, Mac, Outcome};

use super::api::*;
use crate::common::{Memory, lacks, require_length};

struct Described {
    mac: &'static MacDescriptor,
    /// A descriptor's own function takes keys of one length only.
    any_key: Option<HmacKey>,
    finish: Finish,
    context: Memory,
    is_unfinished: bool,
}

pub(super) fn hmac(nettle: &Nettle, hash: HashFunction) -> Outcome<Instance> {
    let name = format!("hmac_{}", hash.name());
    let any_key = HmacKey::load_family(&nettle.library, &format!("nettle_{name}_")).map_err(|_| lacks(NAME))?;
    described(nettle, &name, Some(any_key))
}

pub(super) fn cmac(nettle: &Nettle, key_bits: usize) -> Outcome<Instance> {
    described(nettle, &format!("cmac_aes{key_bits}"), None)
}

fn described(nettle: &Nettle, name: &str, any_key: Option<HmacKey>) -> Outcome<Instance> {
    // SAFETY: what Nettle calls by the name of a MAC is that MAC's descriptor.
    let mac = unsafe { descriptor::<MacDescriptor>(&nettle.library, name) }?;
    let (finish, context) =
        (Finish::new(nettle, mac.digest, mac.digest_size as usize), Memory::new(mac.context_size as usize));
    Ok(Instance::Mac(Box::new(Described { mac, any_key, finish, context, is_unfinished: false })))
}

impl Mac for Described {
    fn set_key(&mut self, key: &[u8]) -> Outcome {
        require_length(self.any_key.is_some() || key.len() == self.mac.key_size as usize, "key")?;
        self.is_unfinished = false;
        // SAFETY: the context is this MAC's, and the key has the length that is passed or that is read.
        unsafe {
            match &self.any_key {
                Some(functions) => (functions.set_key)(self.context.handle(), key.len(), key.as_ptr()),
                None => (self.mac.set_key)(self.context.handle(), key.as_ptr()),
            }
        }
        Ok(())
    }
}

impl Hash for Described {
    fn start(&mut self) -> Outcome {
        if self.is_unfinished { self.finish(&mut vec![0; self.mac.digest_size as usize]) } else { Ok(()) }
    }

    fn absorb(&mut self, piece: &[u8]) -> Outcome {
        self.is_unfinished = true;
        // SAFETY: the piece has the length that is passed.
        unsafe { (self.mac.update)(self.context.handle(), piece.len(), piece.as_ptr()) };
        Ok(())
    }

    fn finish(&mut self, tag: &mut [u8]) -> Outcome {
        require_length(tag.len() <= self.mac.digest_size as usize, "tag")?;
        self.is_unfinished = false;
        // SAFETY: the context is this MAC's, and the tag is not too long.
        unsafe { self.finish.call(self.context.handle(), tag) };
        Ok(())
    }
}
