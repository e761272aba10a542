"""How MeSH names things: the URIs of its descriptors, and its qualifiers (subheadings)."""

import re
from functools import cache

from kvindex.base.resources import shipped

MESH = "http://id.nlm.nih.gov/mesh/"
_DESCRIPTOR_URI = re.compile(r"https?://[\w.]*nlm\.nih\.gov/mesh/(?:\d{4}[/#])?(D\d+)(?:Q\d+)?")


def descriptor_number(uri: str) -> str | None:
    """`D000001` for that descriptor's URI in any edition."""
    match = _DESCRIPTOR_URI.fullmatch(uri)
    return match[1] if match else None


@cache
def qualifier_names() -> dict[str, str]:
    """Each qualifier's name under its identifier, its abbreviation and that name, all in lower case."""
    return {key.lower(): row[-1] for row in _qualifiers() for key in row}


@cache
def qualifier_codes() -> dict[str, str]:
    """Each qualifier's two-letter abbreviation, under its name."""
    return {name: code for _, code, name in _qualifiers()}


def _qualifiers() -> list[list[str]]:
    return [line.split("\t") for line in shipped("vocabularies/mesh-qualifiers.tsv").read_text("utf-8").splitlines()]
