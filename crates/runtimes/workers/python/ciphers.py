"""Ciphers, AEADs, CMAC and Poly1305, from the `cryptography` package."""

from __future__ import annotations

import importlib
import re
from typing import Any

from cryptography.exceptions import InvalidTag, UnsupportedAlgorithm
from cryptography.hazmat.primitives.ciphers import Cipher, CipherContext
from cryptography.hazmat.primitives.cmac import CMAC
from cryptography.hazmat.primitives.poly1305 import Poly1305

from primitive import Job, Primitive, RefusedError, UnsupportedError

ABSENT = "`cryptography` does not have this algorithm"
REKEYS = "`cryptography` takes a new object and the key for every message."
# Each release moves more of the old algorithms into `decrepit`.
HOMES = (
    "decrepit.ciphers.algorithms",
    "decrepit.ciphers.modes",
    "primitives.ciphers.algorithms",
    "primitives.ciphers.modes",
    "primitives.ciphers.aead",
)
FAMILIES = {
    "aes": "AES",
    "blowfish": "Blowfish",
    "camellia": "Camellia",
    "des-ede": "TripleDES",
    "des-ede3": "TripleDES",
    "rc2": "RC2",
    "sm4": "SM4",
}
AEADS = {
    "aes-ccm": "AESCCM",
    "aes-gcm": "AESGCM",
    "aes-gcm-siv": "AESGCMSIV",
    "aes-ocb": "AESOCB3",
    "chacha20-poly1305": "ChaCha20Poly1305",
}


def find_class(name: str | None) -> Any:
    for home in HOMES:
        try:
            return getattr(importlib.import_module(f"cryptography.hazmat.{home}"), name or "")
        except (ImportError, AttributeError):
            continue
    raise UnsupportedError(ABSENT)


class Plain(Primitive):
    """A block cipher in a mode, or ChaCha20."""

    running: CipherContext

    def __init__(self, family: str | None, mode: str | None, job: Job) -> None:
        self.family, self.mode = find_class(family), mode and find_class(mode)
        self.decrypts = job.decrypts
        # From release 43, a key stream can take a new nonce and keep its key.
        self.keeps_key = mode in {None, "CTR"} and hasattr(CipherContext, "reset_nonce")
        self.note = "" if self.keeps_key else REKEYS

    def set_key(self, key: bytes) -> None:
        self.key, self.has_new_key = key, True

    def start(self, iv: bytes) -> None:
        if self.keeps_key and not self.has_new_key:
            self.running.reset_nonce(iv)
            return
        self.has_new_key = False
        cipher: Cipher[Any]
        if self.mode:
            cipher = Cipher(self.family(self.key), self.mode(iv) if iv else self.mode())
        else:
            cipher = Cipher(self.family(self.key, iv), None)
        self.running = cipher.decryptor() if self.decrypts else cipher.encryptor()

    def piece(self, data: bytes) -> bytes:
        return self.running.update(data)

    def message(self, iv: bytes, data: bytes) -> bytes:
        self.start(iv)
        return self.running.update(data) if self.keeps_key else self.running.update(data) + self.running.finalize()


class Aead(Primitive):
    def __init__(self, name: str, job: Job) -> None:
        self.new, self.job = find_class(AEADS.get(name)), job
        self.options = (job.tag_bytes,) if name == "aes-ccm" else ()
        if not self.options and job.tag_bytes != 16:
            raise UnsupportedError("`cryptography` does not take a tag of this length")

    def set_key(self, key: bytes) -> None:
        keyed = self.new(key, *self.options)
        self.transform = keyed.decrypt if self.job.decrypts else keyed.encrypt

    def message(self, iv: bytes, data: bytes) -> bytes:
        return self.messages([iv], data)

    def messages(self, ivs: list[bytes], data: bytes) -> bytes:
        transform, aad, latest = self.transform, self.job.aad, b""
        try:
            for iv in ivs:
                latest = transform(iv, data, aad)
        except InvalidTag as forged:
            raise RefusedError from forged
        return latest


class OneTimeMac(Primitive):
    note = REKEYS

    def start(self, iv: bytes) -> None:
        self.running = Poly1305(self.key)

    def piece(self, data: bytes) -> bytes:
        self.running.update(data)
        return b""

    def finish(self) -> bytes:
        return self.running.finalize()

    def message(self, iv: bytes, data: bytes) -> bytes:
        return Poly1305.generate_tag(self.key, data)


class Cmac(Primitive):
    def set_key(self, key: bytes) -> None:
        self.keyed = CMAC(find_class("AES")(key))

    def message(self, iv: bytes, data: bytes) -> bytes:
        running = self.keyed.copy()
        running.update(data)
        return running.finalize()


def make_cipher(job: Job) -> Primitive:
    name = re.sub(r"-\d+-", "-", job.algorithm)
    family, _, mode = name.rpartition("-")
    made: Primitive
    if job.kind == "aead":
        made = Aead(name, job)
    elif name == "poly1305":
        made = OneTimeMac()
    elif name == "aes-cmac":
        made = Cmac()
    elif job.kind == "mac":
        raise UnsupportedError(ABSENT)
    elif name == "chacha20":
        made = Plain("ChaCha20", None, job)
    else:
        made = Plain(FAMILIES.get(family), mode.upper(), job)
    try:
        made.set_key(job.key)
        if job.kind == "cipher" or name == "poly1305":
            made.start(job.iv)
    except UnsupportedAlgorithm as absent:
        raise UnsupportedError(ABSENT) from absent
    return made
