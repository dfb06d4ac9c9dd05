"""The worker for Python: it answers requests until its input ends."""

from __future__ import annotations

import functools
import importlib
import os
import sys
import warnings
from typing import Callable

from case import Case, make_primitive
from derivations import LEAST_PARAMETERS
from frames import Frame, read_frame, reply, write_frame
from primitive import Job, Primitive, RefusedError, UnsupportedError


@functools.cache
def library() -> tuple[str, str, Callable[[Job], Primitive]]:
    """Its name, version and primitives. The arguments may name a package, and say what to do if that is absent."""
    python = sys.version.split()[0]
    if sys.argv[1:]:
        name, absence = sys.argv[1:]
        try:
            package = importlib.import_module(f"with_{name}")
        except ModuleNotFoundError as absent:
            raise UnsupportedError(absence) from absent
        return package.NAME, f"{package.VERSION} in Python {python}", package.make_primitive
    try:
        import cryptography
    except ImportError:
        return "Python", python, make_primitive
    return "Python", f"{python}, cryptography {cryptography.__version__}", make_primitive


def job_of(request: Frame) -> Job:
    return Job(
        algorithm=request.fields["algorithm"],
        kind=request.fields["class"],
        key=request.hex("key"),
        iv=request.hex("iv"),
        aad=request.hex("aad"),
        tag_bytes=request.number("tag_bytes"),
        decrypts=request.fields["operation"] == "decrypt",
        streams=request.fields["operation"] == "stream",
        fresh_key=bool(request.number("fresh_key")),
        parameters={name: request.number(name) for name in LEAST_PARAMETERS},
    )


def answer(cases: dict[int, Case], request: Frame) -> Frame:
    number = request.number("case")
    if request.verb == "hello":
        name, version, _ = library()
        return reply(protocol=1, library=name, version=version, capabilities="fresh_key,stream,feed,derive")
    if request.verb in {"prepare", "release"}:
        cases.pop(number, None)
        if request.verb == "prepare":
            cases[number] = Case(job_of(request), request.payload, library()[2])
        return reply()
    if request.verb == "run":
        return cases[number].run(request.number("warm"), request.number("calls"))
    if request.verb == "output":
        return cases[number].take_output()
    if request.verb == "feed":
        return cases[number].feed(request)
    raise UnsupportedError(f"the worker does not know '{request.verb}'")


def answer_or_fault(cases: dict[int, Case], request: Frame) -> Frame:
    try:
        return answer(cases, request)
    except RefusedError:
        return reply("refused")
    except MemoryError:
        return reply("unsupported", reason="there is not enough memory for its buffers")
    # The libraries decline a length with one of these.
    except (UnsupportedError, ValueError, OverflowError) as declined:
        return reply("unsupported", reason=declined)
    except Exception as fault:  # noqa: BLE001 - the parent is told of every failure
        return reply("error", reason=repr(fault))


def main() -> None:
    # Old ciphers warn at every use.
    warnings.simplefilter("ignore")
    cases: dict[int, Case] = {}
    with open(os.environ["CIPHERGAUGE_REPLIES"], "wb") as replies:
        while request := read_frame(sys.stdin.buffer):
            write_frame(replies, answer_or_fault(cases, request))


if __name__ == "__main__":
    main()
