//! The functions and structures of libhogweed, which holds Nettle's public keys, and GMP's integers.

use std::{
    ffi::{c_int, c_uint, c_void},
    mem::zeroed,
};

use ciphergauge_catalog::{Fault, Outcome};

use super::{NATIVE, api::Nettle};
use crate::{
    common::fill_at_random,
    dynamic::{Handle, SharedLibrary, functions},
};

/// `mpz_t`.
#[repr(C)]
pub(crate) struct Integer {
    allocated: c_int,
    size: c_int,
    limbs: Handle,
}

/// `struct rsa_public_key` with its n and e, or `struct rsa_private_key` with its d, p, q, a, b and c.
#[repr(C)]
pub(super) struct RsaKey<const INTEGERS: usize> {
    pub size: usize,
    pub integers: [Integer; INTEGERS],
}

/// `struct ecc_point` or `struct ecc_scalar`.
#[repr(C)]
pub(super) struct OnCurve {
    curve: Handle,
    limbs: Handle,
}

/// The address of one of these structures.
pub(super) fn at<T>(structure: &mut T) -> Handle {
    Handle(std::ptr::from_mut(structure).cast())
}

functions! {
    Gmp {
        fn init(Handle);
        fn clear(Handle);
    }

    /// Two handles in a row are a context and a source of random bytes.
    Hogweed {
        fn mpz_set_str_256_u(Handle, usize, *const u8);
        fn mpz_get_str_256(usize, *mut u8, Handle);
        fn mpz_sizeinbase_256_u(Handle) -> usize;
        fn rsa_keypair_from_der(Handle, Handle, c_uint, usize, *const u8) -> c_int;
        fn rsa_generate_keypair(Handle, Handle, Handle, Handle, Handle, Handle, c_uint, c_uint) -> c_int;
        fn ecc_point_init(Handle, Handle);
        fn ecc_point_clear(Handle);
        fn ecc_point_set(Handle, Handle, Handle) -> c_int;
        fn ecc_point_get(Handle, Handle, Handle);
        fn ecc_point_mul(Handle, Handle, Handle);
        fn ecc_scalar_init(Handle, Handle);
        fn ecc_scalar_clear(Handle);
        fn ecc_scalar_set(Handle, Handle) -> c_int;
        fn ecc_scalar_get(Handle, Handle);
        fn ecdsa_generate_keypair(Handle, Handle, Handle, Handle);
        fn ecdsa_sign(Handle, Handle, Handle, usize, *const u8, Handle);
        fn ecdsa_verify(Handle, usize, *const u8, Handle) -> c_int;
    }

    /// For one hash.
    Pkcs1 {
        fn sign_digest_tr(Handle, Handle, Handle, Handle, *const u8, Handle) -> c_int;
        fn verify_digest(Handle, *const u8, Handle) -> c_int;
    }

    Pss {
        fn sign_digest_tr(Handle, Handle, Handle, Handle, usize, *const u8, *const u8, Handle) -> c_int;
        fn verify_digest(Handle, usize, *const u8, Handle) -> c_int;
    }

    /// From version 3.10.
    Oaep {
        fn encrypt(Handle, Handle, Handle, usize, *const u8, usize, *const u8, *mut u8) -> c_int;
        fn decrypt(Handle, Handle, Handle, Handle, usize, *const u8, &mut usize, *mut u8, *const u8) -> c_int;
    }

    Edwards {
        fn public_key(*mut u8, *const u8);
        fn sign(*const u8, *const u8, usize, *const u8, *mut u8);
        fn verify(*const u8, usize, *const u8, *const u8) -> c_int;
    }

    Montgomery {
        fn mul(*mut u8, *const u8, *const u8);
        fn mul_g(*mut u8, *const u8);
    }
}

/// The one beside this libnettle, since the loader might find that of another version.
pub(super) fn open(nettle: &Nettle) -> Outcome<SharedLibrary> {
    let names = if nettle.is_version_3 { [".so.6", ".6.dylib", "-6.dll"] } else { [".so.7", ".7.dylib", "-7.dll"] };
    let own = nettle.library.file_of(NATIVE.symbol).unwrap_or_default();
    let path = names.iter().map(|ending| own.with_file_name(format!("libhogweed{ending}"))).find(|path| path.is_file());
    let path =
        path.ok_or_else(|| Fault::unsupported("there is no libhogweed beside this libnettle; install it too"))?;
    SharedLibrary::open(&path).map_err(Fault::unsupported)
}

/// A `nettle_random_func`. Nettle leaves the source to its caller.
pub(super) const RANDOM: Handle = {
    unsafe extern "C" fn draw(_: *mut c_void, length: usize, bytes: *mut u8) {
        // SAFETY: Nettle gives a buffer of that length.
        fill_at_random(unsafe { std::slice::from_raw_parts_mut(bytes, length) })
            .expect("the system gives random bytes");
    }
    Handle(draw as *mut c_void)
};

/// All that an RSA or elliptic-curve operation works on.
pub(super) struct Structures {
    pub hogweed: Hogweed,
    gmp: Gmp,
    pub rsa_public: RsaKey<2>,
    pub rsa_private: RsaKey<6>,
    /// A signature, which makes it `struct dsa_signature`, or two coordinates.
    pub pair: [Integer; 2],
    /// These three are empty for RSA.
    pub point: OnCurve,
    pub product: OnCurve,
    pub scalar: OnCurve,
}

impl Structures {
    pub fn new(library: &SharedLibrary, curve: Option<Handle>) -> Outcome<Self> {
        let hogweed = Hogweed::load_family(library, "nettle_").map_err(Fault::unsupported)?;
        let gmp = Gmp::load_family(library, "__gmpz_")
            .map_err(|_| Fault::unsupported("this Nettle was built without GMP"))?;
        // SAFETY: all are integers and pointers, and each is then initialised as its library demands.
        unsafe {
            let (rsa_public, rsa_private, pair, point, product, scalar) = zeroed();
            let mut all = Self { hogweed, gmp, rsa_public, rsa_private, pair, point, product, scalar };
            all.for_each_integer(all.gmp.init);
            if let Some(curve) = curve {
                [&mut all.point, &mut all.product]
                    .into_iter()
                    .for_each(|point| (all.hogweed.ecc_point_init)(at(point), curve));
                (all.hogweed.ecc_scalar_init)(at(&mut all.scalar), curve);
            }
            Ok(all)
        }
    }

    /// # Safety
    /// `call` is right for the state that they are in.
    unsafe fn for_each_integer(&mut self, call: unsafe extern "C" fn(Handle)) {
        let all = self.rsa_public.integers.iter_mut().chain(&mut self.rsa_private.integers).chain(&mut self.pair);
        // SAFETY: the caller's promise.
        all.for_each(|integer| unsafe { call(at(integer)) });
    }
}

impl Hogweed {
    pub fn set(&self, integer: &mut Integer, digits: &[u8]) {
        // SAFETY: the integer is initialised, and the digits have the length that is passed.
        unsafe { (self.mpz_set_str_256_u)(at(integer), digits.len(), digits.as_ptr()) }
    }

    /// With leading zeros, if it is shorter than `least_bytes`.
    pub fn digits(&self, integer: &mut Integer, least_bytes: usize) -> Vec<u8> {
        // SAFETY: the integer is initialised, and the buffer is long enough for it.
        unsafe {
            let mut digits = vec![0; (self.mpz_sizeinbase_256_u)(at(integer)).max(least_bytes)];
            (self.mpz_get_str_256)(digits.len(), digits.as_mut_ptr(), at(integer));
            digits
        }
    }
}

impl Drop for Structures {
    fn drop(&mut self) {
        // SAFETY: each was initialised, and is not used again.
        unsafe {
            self.for_each_integer(self.gmp.clear);
            if self.scalar.curve.found().is_some() {
                [&mut self.point, &mut self.product]
                    .into_iter()
                    .for_each(|point| (self.hogweed.ecc_point_clear)(at(point)));
                (self.hogweed.ecc_scalar_clear)(at(&mut self.scalar));
            }
        }
    }
}

#[test]
fn the_bindings_match_the_headers() {
    use crate::headers::{Headers, prefix_of};
    let files =
        ["rsa", "ecdsa", "eddsa", "curve25519", "curve448", "bignum"].map(|name| &*format!("nettle/{name}.h").leak());
    let sizes = [
        ("rsa_public_key", size_of::<RsaKey<2>>()),
        ("rsa_private_key", size_of::<RsaKey<6>>()),
        ("dsa_signature", size_of::<[Integer; 2]>()),
        ("ecc_point", size_of::<OnCurve>()),
        ("ecc_scalar", size_of::<OnCurve>()),
    ];
    let of_every_version = |headers: Headers| {
        headers
            .declare(&["nettle_"], &[Hogweed::SIGNATURES])
            .declare(&["mpz_"], &[Gmp::SIGNATURES])
            .declare(&["rsa_sha1_", "rsa_sha256_", "rsa_sha512_"], &[Pkcs1::SIGNATURES])
            .declare(&["rsa_pss_sha256_", "rsa_pss_sha384_", "rsa_pss_sha512_"], &[Pss::SIGNATURES])
            .declare(&["ed25519_sha512_", "ed448_shake256_"], &[Edwards::SIGNATURES])
            .declare(&["curve25519_", "curve448_"], &[Montgomery::SIGNATURES])
            .hold(sizes.map(|(name, bytes)| format!("sizeof(struct {name}) == {bytes}")))
    };
    of_every_version(Headers::new(&files)).check();
    for prefix in ["NEWER", "NETTLE_4"].into_iter().filter_map(prefix_of) {
        of_every_version(Headers::new(&files).searching(prefix + "/include"))
            .declare(&["rsa_oaep_sha256_"], &[Oaep::SIGNATURES])
            .check();
    }
}
