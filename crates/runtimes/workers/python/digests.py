"""Hashes and HMAC, from the standard library."""

from __future__ import annotations

import hashlib
import hmac
from typing import Callable, Protocol

from primitive import Job, Primitive, UnsupportedError


class Running(Protocol):
    def update(self, data: bytes, /) -> None: ...

    def digest(self) -> bytes: ...


class Digest(Primitive):
    running: Running

    def piece(self, data: bytes) -> bytes:
        self.running.update(data)
        return b""

    def finish(self) -> bytes:
        return self.running.digest()


class Hash(Digest):
    def __init__(self, name: str) -> None:
        self.new: Callable[[bytes], Running] = getattr(hashlib, name, lambda data: hashlib.new(name, data))

    def start(self, iv: bytes) -> None:
        self.running = self.new(b"")

    def message(self, iv: bytes, data: bytes) -> bytes:
        return self.new(data).digest()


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
    name = job.algorithm.removeprefix("hmac-").replace("-", "_")
    try:
        digest_bytes = hashlib.new(name).digest_size
    except ValueError as absent:
        raise UnsupportedError("hashlib does not have this algorithm") from absent
    if job.tag_bytes > digest_bytes:
        raise UnsupportedError("the digest is not that long")
    return Hmac(name) if job.kind == "mac" else Hash(name)
