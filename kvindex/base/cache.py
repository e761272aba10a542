"""Compile once: results kept on disk under a hash of everything that they were made from."""

import hashlib
import os
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path

from kvindex.base import storage
from kvindex.base.errors import InputError


def fingerprint(*parts: bytes | str) -> str:
    digests = (hashlib.sha256(part.encode() if isinstance(part, str) else part).digest() for part in parts)
    return hashlib.sha256(b"".join(digests)).hexdigest()[:32]


def cache_folder() -> Path:
    from platformdirs import user_cache_path

    return Path(os.environ.get("KVINDEX_CACHE") or user_cache_path("kvindex"))


def cached(kind: type[storage.S], key: str, build: Callable[[], storage.S]) -> storage.S:
    """What `build` returns, from the cache if it is there. A damaged or unwritable cache only costs time."""
    path = cache_folder() / f"{fingerprint(key, _code_fingerprint())}.{kind.__name__.lower()}"
    with suppress(InputError):
        return storage.load(kind, path, "")
    result = build()
    with suppress(InputError, OSError):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        storage.save(result, path)
    return result


@cache
def _code_fingerprint() -> str:
    """An entry compiled by other code may be wrong for this code, whatever the version number says."""
    package = Path(__file__).parents[1]
    compilers = ("base", "text", "vocabulary", "matching", "evidence")
    return fingerprint(*(path.read_bytes() for name in compilers for path in sorted((package / name).glob("*.py"))))
