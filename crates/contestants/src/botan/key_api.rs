//! The functions of Botan's C interface for public keys.

use std::ffi::{c_char, c_int};

use crate::dynamic::{Handle, functions};

functions! {
    KeyFunctions {
        fn rng_init(&mut Handle, *const c_char) -> c_int;
        fn rng_get(Handle, *mut u8, usize) -> c_int;
        fn rng_destroy(Handle) -> c_int;
        fn mp_init(&mut Handle) -> c_int;
        fn mp_from_bin(Handle, *const u8, usize) -> c_int;
        fn mp_destroy(Handle) -> c_int;
        fn privkey_create(&mut Handle, *const c_char, *const c_char, Handle) -> c_int;
        fn privkey_load(&mut Handle, Handle, *const u8, usize, *const c_char) -> c_int;
        fn privkey_load_ecdh(&mut Handle, Handle, *const c_char) -> c_int;
        fn privkey_load_sm2(&mut Handle, Handle, *const c_char) -> c_int;
        fn privkey_export(Handle, *mut u8, &mut usize, u32) -> c_int;
        fn privkey_export_pubkey(&mut Handle, Handle) -> c_int;
        fn privkey_destroy(Handle) -> c_int;
        fn pubkey_load(&mut Handle, *const u8, usize) -> c_int;
        fn pubkey_load_sm2(&mut Handle, Handle, Handle, *const c_char) -> c_int;
        fn pubkey_export(Handle, *mut u8, &mut usize, u32) -> c_int;
        fn pubkey_destroy(Handle) -> c_int;
        fn pk_op_sign_create(&mut Handle, Handle, *const c_char, u32) -> c_int;
        fn pk_op_sign_update(Handle, *const u8, usize) -> c_int;
        fn pk_op_sign_finish(Handle, Handle, *mut u8, &mut usize) -> c_int;
        fn pk_op_sign_destroy(Handle) -> c_int;
        fn pk_op_verify_create(&mut Handle, Handle, *const c_char, u32) -> c_int;
        fn pk_op_verify_update(Handle, *const u8, usize) -> c_int;
        fn pk_op_verify_finish(Handle, *const u8, usize) -> c_int;
        fn pk_op_verify_destroy(Handle) -> c_int;
        fn pk_op_encrypt_create(&mut Handle, Handle, *const c_char, u32) -> c_int;
        fn pk_op_encrypt(Handle, Handle, *mut u8, &mut usize, *const u8, usize) -> c_int;
        fn pk_op_encrypt_destroy(Handle) -> c_int;
        fn pk_op_decrypt_create(&mut Handle, Handle, *const c_char, u32) -> c_int;
        fn pk_op_decrypt(Handle, *mut u8, &mut usize, *const u8, usize) -> c_int;
        fn pk_op_decrypt_destroy(Handle) -> c_int;
        fn pk_op_key_agreement_create(&mut Handle, Handle, *const c_char, u32) -> c_int;
        fn pk_op_key_agreement(Handle, *mut u8, &mut usize, *const u8, usize, *const u8, usize) -> c_int;
        fn pk_op_key_agreement_destroy(Handle) -> c_int;
    }

    /// This and the next two are complete from version 3.6.
    Encapsulation {
        fn pk_op_kem_encrypt_create(&mut Handle, Handle, *const c_char) -> c_int;
        fn pk_op_kem_encrypt_create_shared_key(
            Handle, Handle, *const u8, usize, usize, *mut u8, &mut usize, *mut u8, &mut usize,
        ) -> c_int;
        fn pk_op_kem_encrypt_destroy(Handle) -> c_int;
        fn pk_op_kem_decrypt_create(&mut Handle, Handle, *const c_char) -> c_int;
        fn pk_op_kem_decrypt_shared_key(Handle, *const u8, usize, *const u8, usize, usize, *mut u8, &mut usize) -> c_int;
        fn pk_op_kem_decrypt_destroy(Handle) -> c_int;
    }

    /// Of a private key, and of a public one.
    RawLoad {
        fn ml_kem(&mut Handle, *const u8, usize, *const c_char) -> c_int;
        fn ml_dsa(&mut Handle, *const u8, usize, *const c_char) -> c_int;
        fn slh_dsa(&mut Handle, *const u8, usize, *const c_char) -> c_int;
    }

    /// The last two arguments are a context and a callback.
    RawView {
        fn privkey_view_raw(Handle, Handle, Handle) -> c_int;
        fn pubkey_view_raw(Handle, Handle, Handle) -> c_int;
    }
}
