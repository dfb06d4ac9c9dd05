"""PyCryptodome. It takes a new object, and the key, for every message."""

from __future__ import annotations

import importlib
import importlib.util
import re
from typing import Any

from digests import Hash
from primitive import Function, Job, Primitive, RefusedError, UnsupportedError

ROOT = "Cryptodome" if importlib.util.find_spec("Cryptodome") else "Crypto"
NAME, VERSION = "PyCryptodome", importlib.import_module(ROOT).__version__
ABSENT = "PyCryptodome does not have this algorithm, or it is not called"
HASHES = {"md2", "md4", "md5", "ripemd160", "sha1", "sha224", "sha256", "sha384", "sha512"}
HASHES |= {f"sha3-{bits}" for bits in (224, 256, 384, 512)}
FAMILIES = {"aes": "AES", "blowfish": "Blowfish", "des": "DES", "des-ede": "DES3", "des-ede3": "DES3"}


def part(name: str) -> Any:
    return importlib.import_module(f"{ROOT}.{name}")


def hash_named(name: str) -> Any:
    if name not in HASHES:
        raise UnsupportedError(ABSENT)
    return part("Hash." + name.upper().replace("-", "_"))


def digest(job: Job, name: str) -> Primitive:
    length = job.tag_bytes
    if name.startswith("shake"):
        shake = part(f"Hash.{name.upper()}").new
        return Function(lambda _key, _iv, data: shake(data).read(length))
    if name.startswith("kmac"):
        kmac = part(f"Hash.{name.upper()}").new
        return Function(lambda key, _iv, data: kmac(key=key, data=data, mac_len=length).digest())
    if name == "aes-cmac":
        cmac, aes = part("Hash.CMAC").new, part("Cipher.AES")
        return Function(lambda key, _iv, data: cmac(key, data, aes).digest())
    module = hash_named(name.removeprefix("hmac-"))
    if length > module.digest_size:
        raise UnsupportedError("the digest is not that long")
    if job.kind == "hash":
        return Hash(module.new)
    hmac = part("Hash.HMAC").new
    return Function(lambda key, _iv, data: hmac(key, data, module).digest())


def aead(job: Job, name: str) -> Primitive:
    aad, tag_bytes = job.aad, job.tag_bytes
    if name in {"aes-gcm", "aes-ccm", "aes-ocb"}:
        module = part("Cipher.AES")
        options = {"mode": getattr(module, f"MODE_{name[4:].upper()}"), "mac_len": tag_bytes}
    elif name.endswith("chacha20-poly1305") and tag_bytes == 16:
        module, options = part("Cipher.ChaCha20_Poly1305"), {}
    else:
        raise UnsupportedError(ABSENT)

    def call(key: bytes, iv: bytes, data: bytes) -> bytes:
        cipher = module.new(key=key, nonce=iv, **options)
        cipher.update(aad)
        if not job.decrypts:
            return b"".join(cipher.encrypt_and_digest(data))
        try:
            text: bytes = cipher.decrypt_and_verify(data[:-tag_bytes], data[-tag_bytes:])
        except ValueError as forged:
            raise RefusedError from forged
        return text

    return Function(call)


def cipher(job: Job, name: str) -> Primitive:
    family, _, mode = name.rpartition("-")
    if family not in FAMILIES or mode not in {"ecb", "cbc", "cfb", "ofb", "ctr"}:
        raise UnsupportedError(ABSENT)
    module = part(f"Cipher.{FAMILIES[family]}")
    number, direction = getattr(module, f"MODE_{mode.upper()}"), "decrypt" if job.decrypts else "encrypt"
    options: dict[str, Any] = {
        "ecb": {},
        "cfb": {"iv": job.iv, "segment_size": 8 * module.block_size},
        "ctr": {"nonce": b"", "initial_value": job.iv},
    }
    chosen = options.get(mode, {"iv": job.iv})
    return Function(lambda key, _iv, data: getattr(module.new(key, number, **chosen), direction)(data))


def make_primitive(job: Job) -> Primitive:
    name = re.sub(r"^(aes|blowfish)-\d+-", r"\1-", job.algorithm.split(":")[0])
    if job.kind == "kdf":
        raise UnsupportedError(ABSENT)
    return {"aead": aead, "cipher": cipher}.get(job.kind, digest)(job, name)
