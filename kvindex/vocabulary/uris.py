"""URIs as they appear in tables and subject files."""

import re

_URI = re.compile(r"<([^<>\s]+)>|((?:[a-z][\w+.-]*://|urn:|info:|tag:)\S+)", re.IGNORECASE)
_NOT_IN_URIS = {code: f"%{code:02X}" for code in (*range(33), *b'<>"{}|\\^`')}


def escaped(uri: str) -> str:
    """Without the characters that RDF does not allow in a URI."""
    return uri.translate(_NOT_IN_URIS)


def uri_in(cell: str) -> str | None:
    """The URI that the cell holds, with or without angle brackets, or None if it holds something else."""
    match = _URI.fullmatch(cell)
    return (match[1] or match[2]) if match else None


def code_of(uri: str) -> str:
    """The last part, which a concept keeps when its vocabulary moves to another address."""
    return uri.rstrip("/").rpartition("/")[2].rpartition("#")[2].rpartition(":")[2]
