"""A prepared case, and the timed calls of each operation."""

from __future__ import annotations

import resource
import time
from typing import Callable

from derivations import Derivation
from digests import make_digest
from frames import Frame, reply
from primitive import Copy, Job, Primitive, UnsupportedError


def make_primitive(job: Job) -> Primitive:
    if job.kind == "kdf":
        return Derivation(job)
    if job.kind == "hash" or job.algorithm.startswith("hmac-"):
        return make_digest(job)
    try:
        from ciphers import make_cipher
    except ImportError as absent:
        raise UnsupportedError("ciphers need the `cryptography` package; install python3-cryptography") from absent
    return make_cipher(job)


def involuntary_switches() -> int:
    return resource.getrusage(getattr(resource, "RUSAGE_THREAD", resource.RUSAGE_SELF)).ru_nivcsw


def varied(original: bytes, calls: range, *, varies: bool) -> list[bytes]:
    """The bytes for each call. They are made before the clock starts, since in Python that costs as much as a call."""
    if not varies:
        return [original] * len(calls)
    number, mask = int.from_bytes(original, "big"), (1 << 8 * min(len(original), 4)) - 1
    return [(number ^ (call & mask)).to_bytes(len(original), "big") for call in calls]


class Case:
    def __init__(self, job: Job, data: bytes, make: Callable[[Job], Primitive]) -> None:
        self.job, self.data = job, data
        self.primitive = Copy() if job.algorithm == "null" else make(job)
        self.primitive.set_key(job.key)
        self.latest: bytes | bytearray = b""

    def run(self, warm: int, calls: int) -> Frame:
        if self.job.streams:
            self.primitive.start(self.job.iv)
        self.time(range(warm))
        timing = self.time(range(warm, warm + calls))
        if self.job.streams:
            self.latest = self.primitive.finish() or self.latest
        return timing

    def time(self, calls: range) -> Frame:
        job, data, latest = self.job, self.data, self.latest
        set_key, message, piece = self.primitive.set_key, self.primitive.message, self.primitive.piece
        keys = varied(job.key, calls, varies=job.fresh_key and not job.decrypts)
        ivs = varied(job.iv, calls, varies=job.kind == "aead" and not job.decrypts)
        switches, cpu_ns, began = involuntary_switches(), time.thread_time_ns(), time.perf_counter_ns()
        if job.streams:
            for _ in ivs:
                latest = piece(data)
        elif job.fresh_key:
            for key, iv in zip(keys, ivs):
                set_key(key)
                latest = message(iv, data)
        else:
            latest = self.primitive.messages(ivs, data) if ivs else latest
        ns, cpu_ns = time.perf_counter_ns() - began, time.thread_time_ns() - cpu_ns
        self.latest = latest
        return reply(ns=ns, cpu_ns=cpu_ns, switches=involuntary_switches() - switches)

    def take_output(self) -> Frame:
        output = bytes(self.latest[: self.job.tag_bytes] if self.job.kind in {"hash", "mac"} else self.latest)
        if isinstance(self.latest, bytearray):
            self.latest[:] = bytes(len(output))
        self.latest = b""
        return reply(payload=output, note="" if self.job.streams or self.job.fresh_key else self.primitive.note)

    def feed(self, request: Frame) -> Frame:
        began = time.perf_counter_ns()
        if request.number("start"):
            self.primitive.start(request.hex("iv"))
        output = self.primitive.piece(request.payload)
        if request.number("finish"):
            output = self.primitive.finish() or output
        return reply(ns=time.perf_counter_ns() - began, payload=bytes(output))
