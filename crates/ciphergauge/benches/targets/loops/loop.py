"""Plain loops over 64-byte messages. ../runtime_loops.rs says what they do and print."""

import hashlib
import sys
from time import perf_counter_ns
from typing import Callable

WARMING_NS = 200_000_000
TIMING_NS = 1_000_000_000
CALLS = 2000

# It makes a call for each number, which is an AEAD's nonce. Python drops no call, so results need not be kept.
Loop = Callable[[range], None]


def aeads() -> dict[str, Loop]:
    from cryptography.hazmat.primitives.ciphers.aead import AESGCM

    gcm, message, associated = AESGCM(bytes(range(16))), bytes(64), bytes(13)

    def to_new_bytes(numbers: range) -> None:
        encrypt = gcm.encrypt
        for number in numbers:
            encrypt(number.to_bytes(12, "little"), message, associated)

    def with_one_nonce_buffer(numbers: range) -> None:
        encrypt, nonce = gcm.encrypt, bytearray(12)
        words = memoryview(nonce).cast("I")
        for words[0] in numbers:
            encrypt(nonce, message, associated)

    def into_a_buffer(numbers: range) -> None:
        encrypt_into, output = gcm.encrypt_into, bytearray(80)
        for number in numbers:
            encrypt_into(number.to_bytes(12, "little"), message, associated, output)

    def into_a_buffer_with_one_nonce_buffer(numbers: range) -> None:
        encrypt_into, nonce, output = gcm.encrypt_into, bytearray(12), bytearray(80)
        words = memoryview(nonce).cast("I")
        for words[0] in numbers:
            encrypt_into(nonce, message, associated, output)

    loops: dict[str, Loop] = {"encrypt": to_new_bytes, "encrypt, one nonce buffer": with_one_nonce_buffer}
    if hasattr(gcm, "encrypt_into"):
        loops["encrypt_into"] = into_a_buffer
        loops["encrypt_into, one nonce buffer"] = into_a_buffer_with_one_nonce_buffer
    return loops


def hashes() -> dict[str, Loop]:
    message = bytes(64)

    def with_new_objects(numbers: range) -> None:
        sha256 = hashlib.sha256
        for _ in numbers:
            sha256(message).digest()

    def with_copies(numbers: range) -> None:
        copy = hashlib.sha256().copy
        for _ in numbers:
            state = copy()
            state.update(message)
            state.digest()

    return {"sha256, digest": with_new_objects, "copy, update, digest": with_copies}


def main() -> None:
    loops = {"aes-128-gcm": aeads, "sha256": hashes}[sys.argv[1]]()
    first, began = 0, perf_counter_ns()
    while (age := perf_counter_ns() - began) < WARMING_NS + TIMING_NS:
        for name, loop in loops.items():
            start = perf_counter_ns()
            loop(range(first, first + CALLS))
            spent = perf_counter_ns() - start
            first += CALLS
            if age > WARMING_NS:
                print(f"{spent / CALLS:.2f} {name}")


if __name__ == "__main__":
    main()
