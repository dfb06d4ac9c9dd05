"""What a library gives the worker for one job."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import NamedTuple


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

    def start(self, iv: bytes) -> None:
        raise UnsupportedError("this call of Python's takes only whole messages")

    def piece(self, data: bytes) -> bytes | bytearray:
        return self.message(b"", data)

    def finish(self) -> bytes:
        return b""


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
