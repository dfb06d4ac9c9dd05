"""The bcrypt package. It takes the salt and gives the hash as text, in a base 64 of its own."""

from __future__ import annotations

import base64
import string
from importlib.metadata import version

import bcrypt

from primitive import Function, Job, Primitive, UnsupportedError

NAME, VERSION = "bcrypt", version("bcrypt")
LETTERS = (string.ascii_uppercase + string.ascii_lowercase + string.digits).encode()
USUAL, OWN = LETTERS + b"+/", b"./" + LETTERS
SALT_BYTES, HASH_DIGITS = 16, 31


def make_primitive(job: Job) -> Primitive:
    if not job.algorithm.startswith("bcrypt") or len(job.iv) != SALT_BYTES:
        raise UnsupportedError("the bcrypt package has only bcrypt")
    salt = base64.b64encode(job.iv).rstrip(b"=").translate(bytes.maketrans(USUAL, OWN))
    setting, to_usual = b"$2b$%02d$%s" % (job.parameters["cost"], salt), bytes.maketrans(OWN, USUAL)
    return Function(
        lambda _key, _iv, password: base64.b64decode(
            bcrypt.hashpw(password, setting)[-HASH_DIGITS:].translate(to_usual) + b"="
        )
    )
