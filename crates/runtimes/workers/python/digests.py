"""Hashes and HMAC, from the standard library."""

from __future__ import annotations

import hashlib
import hmac
from typing import Callable, Protocol

from primitive import Function, Job, Primitive, UnsupportedError


class Running(Protocol):
    def update(self, data: bytes, /) -> object: ...

    def digest(self) -> bytes: ...


class Digest(Primitive):
    running: Running

    def piece(self, data: bytes) -> bytes:
        self.running.update(data)
        return b""

    def finish(self) -> bytes:
        return self.running.digest()


class Hash(Digest):
    def __init__(self, new: Callable[[bytes], Running]) -> None:
        self.new = new

    def start(self, iv: bytes) -> None:
        self.running = self.new(b"")

    def message(self, iv: bytes, data: bytes) -> bytes:
        return self.new(data).digest()

    def messages(self, ivs: list[bytes], data: bytes) -> bytes:
        new, latest = self.new, b""
        for _ in ivs:
            latest = new(data).digest()
        return latest


class CopiedHash(Hash):
    """For a hash from OpenSSL, a copy of an empty state costs less than a new one."""

    def __init__(self, name: str) -> None:
        super().__init__(lambda data: hashlib.new(name, data))
        self.copy = hashlib.new(name).copy

    def message(self, iv: bytes, data: bytes) -> bytes:
        return self.messages([iv], data)

    def messages(self, ivs: list[bytes], data: bytes) -> bytes:
        copy, latest = self.copy, b""
        for _ in ivs:
            running = copy()
            running.update(data)
            latest = running.digest()
        return latest


class Hmac(Digest):
    def __init__(self, name: str) -> None:
        self.name = name

    def set_key(self, key: bytes) -> None:
        self.keyed = hmac.new(key, digestmod=self.name)

    def start(self, iv: bytes) -> None:
        self.running = self.keyed.copy()

    def message(self, iv: bytes, data: bytes) -> bytes:
        running = self.keyed.copy()
        running.update(data)
        return running.digest()


def make_digest(job: Job) -> Primitive:
    if job.algorithm.startswith("shake"):
        shake, length = getattr(hashlib, job.algorithm.split(":")[0].replace("shake", "shake_")), job.tag_bytes
        return Function(lambda _key, _iv, data: shake(data).digest(length))
    name = job.algorithm.removeprefix("hmac-").replace("-", "_")
    try:
        digest_bytes = hashlib.new(name).digest_size
    except ValueError as absent:
        raise UnsupportedError("hashlib does not have this algorithm") from absent
    if job.tag_bytes > digest_bytes:
        raise UnsupportedError("the digest is not that long")
    if job.kind == "mac":
        return Hmac(name)
    return Hash(getattr(hashlib, name)) if name.startswith("blake2") else CopiedHash(name)
