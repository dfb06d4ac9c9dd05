"""What a library gives the worker for one job."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import Callable, NamedTuple


class UnsupportedError(Exception):
    pass


class RefusedError(Exception):
    pass


class Job(NamedTuple):
    algorithm: str
    kind: str
    key: bytes
    iv: bytes
    aad: bytes
    tag_bytes: int
    decrypts: bool
    streams: bool
    fresh_key: bool
    parameters: dict[str, int]


class Primitive(ABC):
    note = ""

    def set_key(self, key: bytes) -> None:
        self.key = key

    @abstractmethod
    def message(self, iv: bytes, data: bytes) -> bytes | bytearray:
        """Gives the digest, or the text and then any tag."""

    def messages(self, ivs: list[bytes], data: bytes) -> bytes | bytearray:
        """Gives the last output. A short call has a loop of its own, since a call in Python costs a fifth as much."""
        message = self.message
        latest: bytes | bytearray = b""
        for iv in ivs:
            latest = message(iv, data)
        return latest

    def start(self, iv: bytes) -> None:
        raise UnsupportedError("this call of Python's takes only whole messages")

    def piece(self, data: bytes) -> bytes | bytearray:
        return self.message(b"", data)

    def finish(self) -> bytes:
        return b""


class Function(Primitive):
    """A package's one call for a whole message. It is given the key, the IV and the data."""

    def __init__(self, call: Callable[[bytes, bytes, bytes], bytes]) -> None:
        self.call = call

    def message(self, iv: bytes, data: bytes) -> bytes:
        return self.call(self.key, iv, data)

    def messages(self, ivs: list[bytes], data: bytes) -> bytes:
        call, key, latest = self.call, self.key, b""
        for iv in ivs:
            latest = call(key, iv, data)
        return latest


class Copy(Primitive):
    def __init__(self) -> None:
        self.output = bytearray()
        self.view = memoryview(self.output)

    def start(self, iv: bytes) -> None:
        pass

    def message(self, iv: bytes, data: bytes) -> bytearray:
        if len(self.output) != len(data):
            self.output = bytearray(len(data))
            self.view = memoryview(self.output)
        # Assigning to a slice of the bytearray itself would copy twice.
        self.view[:] = data
        return self.output
