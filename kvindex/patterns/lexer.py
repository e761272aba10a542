"""Splits the text of patterns and rules into lexemes, each of which knows its line and column."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from kvindex.base.errors import InputError

MAX_CHARACTERS, MAX_UNTRUSTED_CHARACTERS = 2_000_000, 100_000

_NAME = r"\w+(?:-\w+)*"
_KINDS = {
    "newline": r"\r\n?|\n",
    "space": r"[^\S\r\n]+|[\ufeff\u200b]|\#[^\r\n]*",
    "quoted": r""""(?:[^"\\\r\n]|\\.)*"|[“„][^“”„\r\n]*[”“]|'[^'\r\n]*'|‘[^‘’\r\n]*’""",
    "regexp": r"/(?:[^/\\\r\n]|\\.)+/(?:i\b)?",
    "concept": r"""<"(?:[^"\\\r\n]|\\.)++">|<(?![\s=]|-?[\d.]+\s+(?:and|or)\s)[^<>\r\n]+>""",
    "variable": rf"\${_NAME}",
    "reference": rf"@{_NAME}",
    "gap": r"~\d{1,9}",
    "exactly": r"(?<![^\s\[{(:,])=(?=[^\s=])",
    "comparison": r"[<>!=]=|[<>=]",
    "symbol": r"[\[\]{}(),:]",
    "word": r"""(?![/"“„$@~])(?:[^\s\[\]{}()<>="“”$,:!]|(?<=\d)[,:](?=\d)|!(?!=))+""",
    "stray": r".",
}
_LEXEME = re.compile("|".join(f"(?P<{kind}>{expression})" for kind, expression in _KINDS.items()))
_STRAYS = {
    "/": ("a regular expression and a closing /", r"Write it as /\d+/."),
    "$": ("a variable's name after $", "Write it as $dose."),
    "@": ("a pattern's name after @", "Write it as @drug."),
    "~": ("a number of words after ~", "Write ~2 for a gap of two words at most."),
}


class Place(NamedTuple):
    source: str
    line: int
    column: int


class PatternError(InputError):
    """A fault in the text of a pattern or rule. Lines and columns count from 1."""

    def __init__(self, place: Place, cause: str, remedy: str) -> None:
        super().__init__(f"{place.source}, line {place.line}, column {place.column}", cause, remedy)
        self.args, self.line, self.column = (place, cause, remedy), place.line, place.column


class Lexeme(NamedTuple):
    kind: str  # a key of _KINDS, the symbol itself, or "end"
    text: str
    place: Place
    offset: int

    @property
    def keyword(self) -> str:
        return self.text.lower() if self.kind == "word" else ""

    @property
    def content(self) -> str:
        """The text without its quotation marks or angle brackets."""
        text = self.text[1:-1] if self.kind == "concept" else self.text
        if self.kind == "quoted" or (self.kind == "concept" and len(text) > 1 and text[0] == text[-1] == '"'):
            return re.sub(r'\\(["\\])', r"\1", text[1:-1])
        return text

    def __str__(self) -> str:
        return {"newline": "the end of the line", "end": "the end"}.get(self.kind) or f"“{shortened(self.text)}”"


def shortened(text: str, length: int = 60) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


class Cursor:
    """The lexemes of a text, read one at a time. Inside brackets, line ends are left out."""

    def __init__(self, text: str, source: str, trusted: bool) -> None:
        if len(text) > (most := MAX_CHARACTERS if trusted else MAX_UNTRUSTED_CHARACTERS):
            raise InputError(
                source, f"it has over {most:,} characters", "Check that it is the right text, or shorten it."
            )
        self.text, self._lexemes, self._at = text, list(_lexemes(text, source)), 0

    def peek(self, ahead: int = 0) -> Lexeme:
        return self._lexemes[min(self._at + ahead, len(self._lexemes) - 1)]

    def next(self) -> Lexeme:
        lexeme = self.peek()
        self._at += 1
        return lexeme

    def take(self, *kinds: str) -> Lexeme | None:
        return self.next() if self.peek().kind in kinds else None

    def take_keyword(self, *words: str) -> str | None:
        return self.next().keyword if self.peek().keyword in words else None

    def skip_lines(self) -> None:
        while self.take("newline"):
            pass

    @property
    def end_of_last(self) -> int:
        last = self._lexemes[min(self._at, len(self._lexemes)) - 1]
        return last.offset + len(last.text)

    @property
    def touches_last(self) -> bool:
        return self.peek().offset == self.end_of_last

    def expected(self, what: str, remedy: str) -> PatternError:
        return PatternError(self.peek().place, f"expected {what}, but found {self.peek()}", remedy)


def _lexemes(text: str, source: str) -> Iterator[Lexeme]:
    line, line_start, depth = 1, 0, 0
    # A lone surrogate could not be printed or encoded later on.
    for match in _LEXEME.finditer(re.sub("[\ud800-\udfff\0]", "\ufffd", text)):
        kind, place = str(match.lastgroup), Place(source, line, match.start() - line_start + 1)
        if kind == "stray":
            what, remedy = _STRAYS.get(match[0], ("a pair of quotation marks on this line", 'Write "two words".'))
            raise PatternError(place, f"expected {what}", remedy)
        if kind == "newline":
            line, line_start = line + 1, match.end()
        if kind == "symbol":
            kind = match[0]
            depth += (kind in "[{(") - (kind in "]})")
        if kind != "space" and not (kind == "newline" and depth > 0):
            yield Lexeme(kind, match[0], place, match.start())
    yield Lexeme("end", "", Place(source, line, len(text) - line_start + 1), len(text))
