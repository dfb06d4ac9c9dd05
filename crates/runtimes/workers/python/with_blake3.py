"""The blake3 package, on one thread."""

from __future__ import annotations

import blake3

from digests import Hash
from primitive import Job, Primitive, UnsupportedError

NAME, VERSION = "blake3", blake3.__version__


def make_primitive(job: Job) -> Primitive:
    if job.algorithm != "blake3" or job.tag_bytes > blake3.blake3.digest_size:
        raise UnsupportedError("the blake3 package has only BLAKE3")
    return Hash(blake3.blake3)
