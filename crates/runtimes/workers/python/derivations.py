"""Key derivation: PBKDF2 and scrypt from the standard library, Argon2id and HKDF from `cryptography`."""

from __future__ import annotations

import hashlib
from typing import Callable

from primitive import Job, Primitive, UnsupportedError

LEAST_PARAMETERS = {"iterations": 1, "n": 2, "r": 1, "p": 1, "m": 8, "t": 1, "cost": 4}
MOST_SCRYPT_BYTES = 2**31 - 1

Derive = Callable[[bytes, dict[str, int]], bytes]


def argon2id(job: Job) -> Derive:
    try:
        from cryptography.exceptions import UnsupportedAlgorithm
        from cryptography.hazmat.primitives.kdf.argon2 import Argon2id
    except ImportError as absent:
        raise UnsupportedError("Argon2id needs release 44 or later of the `cryptography` package") from absent
    if job.parameters["p"] > 1:
        raise UnsupportedError("`cryptography` spreads the lanes over several threads")

    def derive(password: bytes, of: dict[str, int]) -> bytes:
        try:
            function = Argon2id(
                salt=job.iv,
                length=job.tag_bytes,
                iterations=of["t"],
                lanes=1,
                memory_cost=of["m"],
                ad=job.aad or None,
                secret=job.key or None,
            )
        except UnsupportedAlgorithm as absent:
            raise UnsupportedError("`cryptography` has Argon2id only with OpenSSL 3.2 or later") from absent
        return function.derive(password)

    return derive


def hkdf(job: Job) -> Derive:
    try:
        from cryptography.hazmat.primitives import hashes
        from cryptography.hazmat.primitives.kdf.hkdf import HKDF

        digest = getattr(hashes, job.algorithm.removeprefix("hkdf-").replace("-", "_").upper())()
    except (ImportError, AttributeError) as absent:
        raise UnsupportedError("HKDF needs the `cryptography` package, and one of its hashes") from absent
    return lambda secret, _: HKDF(digest, job.tag_bytes, job.iv, job.aad).derive(secret)


def choose(job: Job) -> Derive:
    family = job.algorithm.split(":")[0]
    if family == "argon2id":
        return argon2id(job)
    if family.startswith("hkdf-"):
        return hkdf(job)
    if family == "bcrypt":
        raise UnsupportedError("the standard library does not have it; python/bcrypt does")
    if family != "scrypt":
        name = family.removeprefix("pbkdf2-").replace("-", "_")
        return lambda password, of: hashlib.pbkdf2_hmac(name, password, job.iv, of["iterations"], job.tag_bytes)
    if not hasattr(hashlib, "scrypt"):
        raise UnsupportedError("this Python's hashlib was built without scrypt")
    if 128 * job.parameters["r"] * (job.parameters["n"] + job.parameters["p"] + 2) > MOST_SCRYPT_BYTES:
        raise UnsupportedError("hashlib gives scrypt less than 2 GiB")
    return lambda password, of: hashlib.scrypt(
        password, salt=job.iv, n=of["n"], r=of["r"], p=of["p"], maxmem=MOST_SCRYPT_BYTES, dklen=job.tag_bytes
    )


class Derivation(Primitive):
    def __init__(self, job: Job) -> None:
        self.derive, self.parameters = choose(job), job.parameters
        # The least possible call loads the code, so that the first real one can be timed.
        self.derive(b"", LEAST_PARAMETERS)

    def message(self, iv: bytes, data: bytes) -> bytes:
        return self.derive(data, self.parameters)
