"""PyNaCl, through `nacl.bindings`, which is its thinnest layer over libsodium."""

from __future__ import annotations

import nacl
from nacl import bindings
from nacl.exceptions import CryptoError

from primitive import Function, Job, Primitive, RefusedError, UnsupportedError

NAME, VERSION = "PyNaCl", nacl.__version__
ABSENT = "this release of PyNaCl does not have this algorithm, or these lengths"
# Each has its stem in the names of the calls, and the length of its tag.
AEADS = {
    "aegis-128l": ("aegis128l", 32),
    "aegis-256": ("aegis256", 32),
    "aes-256-gcm": ("aes256gcm", 16),
    "chacha20-poly1305": ("chacha20poly1305_ietf", 16),
    "xchacha20-poly1305": ("xchacha20poly1305_ietf", 16),
}
HASHES = {"sha256": 32, "sha512": 64, "blake2b": 64}


def aead(job: Job) -> Primitive:
    (stem, tag_bytes), aad = AEADS[job.algorithm], job.aad
    transform = getattr(bindings, f"crypto_aead_{stem}_{'decrypt' if job.decrypts else 'encrypt'}", None)
    if transform is None or job.tag_bytes != tag_bytes:
        raise UnsupportedError(ABSENT)

    def call(key: bytes, iv: bytes, data: bytes) -> bytes:
        try:
            output: bytes = transform(data, aad, iv, key)
        except TypeError as wrong_length:
            raise UnsupportedError(ABSENT) from wrong_length
        except CryptoError as forged:
            raise RefusedError from forged
        return output

    return Function(call)


def argon2id(job: Job) -> Primitive:
    of = job.parameters
    if of["p"] > 1 or job.key or job.aad or len(job.iv) != bindings.crypto_pwhash_SALTBYTES:
        raise UnsupportedError("libsodium's Argon2id has one lane, a salt of 16 bytes, and no secret")
    kind = bindings.crypto_pwhash_ALG_ARGON2ID13
    return Function(
        lambda _key, salt, password: bindings.crypto_pwhash_alg(
            job.tag_bytes, password, salt, of["t"], 1024 * of["m"], kind
        )
    )


def make_primitive(job: Job) -> Primitive:
    if job.algorithm in AEADS:
        return aead(job)
    if job.algorithm.startswith("argon2id"):
        return argon2id(job)
    if job.tag_bytes > HASHES.get(job.algorithm, -1):
        raise UnsupportedError(ABSENT)
    if job.algorithm == "blake2b":
        return Function(lambda _key, _iv, data: bindings.crypto_generichash_blake2b_salt_personal(data, 64))
    digest = getattr(bindings, f"crypto_hash_{job.algorithm}")
    return Function(lambda _key, _iv, data: digest(data))
