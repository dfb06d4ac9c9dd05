"""The frames of the worker protocol."""

from __future__ import annotations

import struct
from typing import BinaryIO, NamedTuple

HEADER = struct.Struct(">II")


class Frame(NamedTuple):
    verb: str
    fields: dict[str, str]
    payload: bytes = b""

    def number(self, name: str) -> int:
        return int(self.fields.get(name, "0"))

    def hex(self, name: str) -> bytes:
        return bytes.fromhex(self.fields.get(name, ""))


def reply(verb: str = "ok", payload: bytes = b"", **fields: object) -> Frame:
    return Frame(verb, {name: str(value).replace("\n", " ") for name, value in fields.items()}, payload)


def read_frame(channel: BinaryIO) -> Frame | None:
    """Gives None once the input has ended."""
    header = channel.read(HEADER.size)
    if len(header) < HEADER.size:
        return None
    text_bytes, payload_bytes = HEADER.unpack(header)
    verb, *lines = channel.read(text_bytes).decode().splitlines()
    return Frame(verb, dict(line.split("=", 1) for line in lines), channel.read(payload_bytes))


def write_frame(channel: BinaryIO, frame: Frame) -> None:
    text = (frame.verb + "\n" + "".join(f"{name}={value}\n" for name, value in frame.fields.items())).encode()
    channel.write(HEADER.pack(len(text), len(frame.payload)) + text)
    channel.write(frame.payload)
    channel.flush()
