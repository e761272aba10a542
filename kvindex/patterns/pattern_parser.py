"""Reads patterns. docs/patterns.md has the grammar."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from difflib import get_close_matches

from kvindex.patterns.lexer import Cursor, Lexeme, PatternError, Place, shortened
from kvindex.patterns.regexps import check_regexp
from kvindex.patterns.syntax import (
    UNLIMITED,
    AllOf,
    AnyOf,
    Capture,
    ConceptName,
    Constant,
    InOrder,
    Node,
    Number,
    Regexp,
    Slot,
    Terms,
    Words,
)

MAX_DEPTH = 40
MAX_ELEMENTS = 500_000  # in one text, with each use of a named pattern written out
MAX_PHRASE_CHARACTERS = 500
MAX_REGEXPS, MAX_UNTRUSTED_REGEXPS = 2000, 100

ELEMENT = 'a word, "phrase", /regexp/, <concept>, $variable, @name or an opening bracket'
OPENERS = ("word", "quoted", "regexp", "concept", "variable", "reference", "gap", "exactly", "[", "{", "(")
_CLOSERS = {"[": "]", "{": "}", "(": ")"}
_LENGTH = re.compile(r"(?:(\d{1,9})(?:\.\.|-))?(\d{1,9})")
_ALPHANUMERIC = re.compile(r"[^\W_]")
_TRUNCATED = re.compile(r"\w[\w-]*\*")
# Operators of other query languages, which the tokeniser would take for punctuation and drop.
_FOREIGN = {
    r"^[!-][^\W\d]": "To exclude a word, write a condition: unless word, or if not word.",
    r"^\w.*\|": "Write alternatives as {a b}.",
    r"^\*|\w\*(?!\d)|\w\?\w": "A * can only end a single word, as in flood*. Or use a regular expression: /wom.n/.",
}
_EXAMPLE = "A pattern looks like [$dose:number {mg ml}]."


class PatternParser:
    def __init__(self, text: str, source: str, trusted: bool) -> None:
        self.cursor = Cursor(text, source, trusted)
        self._named: dict[str, Node] = {}
        self._regexps, self._max_regexps = set[str](), MAX_REGEXPS if trusted else MAX_UNTRUSTED_REGEXPS
        self._depth = self._elements = 0

    def definition(self) -> bool:
        """Read `@name = pattern`, if that comes next."""
        name = self.cursor.peek()
        if name.kind != "reference" or self.cursor.peek(1).text != "=":
            return False
        if name.text.lower() in self._named:
            raise PatternError(name.place, f"expected a new name, but {name} is already defined", "Rename one.")
        self.cursor.next(), self.cursor.next()
        self.cursor.skip_lines()
        self._named[name.text.lower()] = self.line_of_elements()
        return True

    def line_of_elements(self) -> Node:
        """Outside brackets, OR and AND in capitals make alternatives and conjunctions."""
        options = self._joined_by("OR", self._conjunction)
        return options[0] if len(options) == 1 else _alternatives(options)

    def _conjunction(self) -> Node:
        place, parts = self.cursor.peek().place, self._joined_by("AND", self._side_by_side)
        _check_set_once(parts, place)
        return parts[0] if len(parts) == 1 else AllOf(tuple(parts))

    def _joined_by(self, operator: str, operand: Callable[[], Node]) -> list[Node]:
        place, parts = self.cursor.peek().place, [operand()]
        while self.cursor.peek().text == operator:
            self.cursor.next()
            parts.append(operand())
        for part in parts if len(parts) > 1 else ():
            _check_stands_alone(part, place)
        return parts

    def _side_by_side(self) -> Node:
        """Several elements are a sequence."""
        place, parts = self.cursor.peek().place, [self._element()]
        while (ahead := self.cursor.peek()).kind in OPENERS:
            if ahead.keyword in ("if", "unless") or ahead.text in ("AND", "OR"):
                break
            parts.append(self._element())
        alone = len(parts) == 1 and not isinstance(parts[0], Slot | Constant)
        return parts[0] if alone else self._sequence(parts, place)

    def pattern(self) -> Node:
        """One element that can be looked for by itself."""
        place, node = self.cursor.peek().place, self._element()
        _check_stands_alone(node, place)
        return node

    def concept(self, descendants: bool) -> ConceptName:
        if not (lexeme := self.cursor.take("concept")):
            raise self.cursor.expected("a concept in angle brackets", "Write its label or URI, as in <Rice>.")
        return ConceptName(" ".join(lexeme.content.split()), descendants, lexeme.place)

    def regexp(self, lexeme: Lexeme, for_words: bool) -> str:
        source = lexeme.text[1 : lexeme.text.rindex("/")]
        self._regexps.add(source)
        if len(self._regexps) > self._max_regexps:
            cause = f"expected at most {self._max_regexps:,} regular expressions"
            raise PatternError(lexeme.place, cause, "Use plain words where they will do.")
        check_regexp(source, lexeme.place, for_words)
        return source

    def count(self, elements: int, place: Place) -> None:
        self._elements += elements
        if self._elements > MAX_ELEMENTS:
            cause = f"expected at most {MAX_ELEMENTS:,} elements, with each use of a named pattern written out"
            raise PatternError(place, cause, "Use fewer or smaller patterns.")

    @contextmanager
    def nested(self) -> Iterator[None]:
        self._depth += 1
        self._check_depth(0)
        yield
        self._depth -= 1

    def _check_depth(self, below: int) -> None:
        if self._depth + below > MAX_DEPTH:
            raise PatternError(self.cursor.peek().place, f"expected at most {MAX_DEPTH} levels", "Nest less deeply.")

    def _element(self) -> Node:
        cursor = self.cursor
        if cursor.peek().kind not in OPENERS:
            raise cursor.expected(ELEMENT, _EXAMPLE)
        exact = bool(cursor.take("exactly"))
        self.count(1, cursor.peek().place)
        if cursor.peek().kind == "concept":
            return Terms((self.concept(descendants=not exact),))
        if exact and cursor.peek().kind not in ("word", "quoted"):
            raise cursor.expected("a word, phrase or concept after =", "Write =may for that form alone.")
        lexeme = cursor.next()
        with self.nested():
            match lexeme.kind:
                case "word" if lexeme.text in ("...", "…"):
                    return Slot(None, 0, UNLIMITED)
                case "word" | "quoted" if _TRUNCATED.fullmatch(lexeme.content):
                    regexp = lexeme._replace(text=rf"/{lexeme.content[:-1]}\w*/")
                    return Terms((Regexp(self.regexp(regexp, for_words=True)),))
                case "word" | "quoted":
                    return Terms((_words(lexeme, exact),))
                case "regexp":
                    return Terms((Regexp(self.regexp(lexeme, for_words=True)),))
                case "gap":
                    return Slot(None, 0, int(lexeme.text[1:]))
                case "variable":
                    return self._variable(lexeme)
                case "reference":
                    return self._reference(lexeme)
            return self._group(lexeme)

    def _reference(self, lexeme: Lexeme) -> Node:
        if not (node := self._named.get(lexeme.text.lower())):
            near = get_close_matches(lexeme.text.lower()[:60], [name for name in self._named if len(name) < 60], 1)
            remedy = f"Did you mean {near[0]}?" if near else "Define it on an earlier line: @name = {a b}."
            raise PatternError(lexeme.place, f"expected the name of a pattern, but {lexeme} is not defined", remedy)
        self._check_depth(node.depth)
        self.count(node.size, lexeme.place)
        _check_stands_alone(node, lexeme.place)
        return node

    def _variable(self, lexeme: Lexeme) -> Node:
        cursor, name = self.cursor, lexeme.text[1:]
        if cursor.peek().text == "=" and cursor.peek().kind == "comparison":
            cursor.next()
            if not (value := cursor.take("word", "quoted")):
                raise cursor.expected("a value after =", 'Write $effect=positive, or $effect="two words".')
            return Constant(name, value.content)
        if not (cursor.touches_last and cursor.take(":")):
            return Slot(name, 1, UNLIMITED)
        if cursor.take_keyword("word"):
            return Slot(name, 1, 1)
        if cursor.take_keyword("number"):
            return Capture(name, Terms((Number(),)))
        if length := _LENGTH.fullmatch(cursor.peek().keyword):
            least, most = int(length[1] or 1), int(length[2])
            if not 1 <= least <= most:
                raise cursor.expected("a length of one word or more", "Write $x:3 for up to three, or $x:2..3.")
            cursor.next()
            return Slot(name, least, most)
        if cursor.peek().kind == "word" or cursor.peek().kind not in OPENERS:
            remedy = "Write $x:word, $x:number, $x:3, $x:<Concept> or $x:{a b}."
            raise cursor.expected("a type: word, number, a length or a pattern", remedy)
        pattern = self.pattern()
        _check_set_once([Constant(name, ""), pattern], lexeme.place)
        return Capture(name, pattern)

    def _group(self, opener: Lexeme) -> Node:
        cursor, closer, parts = self.cursor, _CLOSERS[opener.kind], list[Node]()
        while not (parts and cursor.take(closer)):
            if parts and cursor.take(","):
                continue
            if parts and cursor.peek().kind not in OPENERS:
                where = f"line {opener.place.line}, column {opener.place.column}"
                raise cursor.expected(f"“{closer}” or another element", f"The {opener} at {where} is still open.")
            place, part = cursor.peek().place, self._element()
            is_setting = isinstance(part, Constant) and opener.kind == "("
            if not (is_setting or (opener.kind == "[" and not isinstance(part, InOrder))):
                _check_stands_alone(part, place)
            parts.append(part)
        if opener.kind == "[":
            return self._sequence(parts, opener.place)
        if opener.kind == "{":
            return _alternatives(parts)
        _check_set_once(parts, opener.place)
        if not (node := AllOf(tuple(parts))).elements:
            raise PatternError(opener.place, "expected something to look for, besides constants", _EXAMPLE)
        return node

    def _sequence(self, parts: list[Node], place: Place) -> InOrder:
        _check_set_once(parts, place)
        worded = [part for part in parts if not isinstance(part, Constant)]
        if not worded:
            raise PatternError(place, "expected something to look for, besides constants", _EXAMPLE)
        if any(isinstance(edge, Slot) and not edge.name for edge in (worded[0], worded[-1])):
            raise PatternError(place, "expected an element on each side of a gap", "Write it as [a ~2 b].")
        return InOrder(tuple(parts))


def _words(lexeme: Lexeme, exact: bool) -> Words:
    if len(lexeme.content) > MAX_PHRASE_CHARACTERS:
        raise PatternError(lexeme.place, f"expected at most {MAX_PHRASE_CHARACTERS} characters", "Shorten it.")
    if not _ALPHANUMERIC.search(lexeme.content):
        remedy = r"A sequence allows gaps by itself, and a sign can be part of a regular expression, as in /\d+%/."
        raise PatternError(lexeme.place, f"expected a word, but {lexeme} has no letter or digit", remedy)
    for operator, remedy in _FOREIGN.items():
        if re.search(operator, lexeme.text):
            raise PatternError(lexeme.place, f"expected a word, but {lexeme} has an operator", remedy)
    return Words(lexeme.content, exact)


def _alternatives(parts: Sequence[Node]) -> Node:
    """Those that are terminals become one node, which is looked up as quickly as one word."""
    terminals = tuple(dict.fromkeys(each for part in parts if isinstance(part, Terms) for each in part.terminals))
    options = [*([Terms(terminals)] if terminals else []), *(part for part in parts if not isinstance(part, Terms))]
    return options[0] if len(options) == 1 else AnyOf(tuple(options))


def _check_stands_alone(node: Node, place: Place) -> None:
    if isinstance(node, Slot | Constant) or (isinstance(node, InOrder) and not node.elements):
        cause = "expected something to look for, but this has a meaning only beside a word in a sequence"
        raise PatternError(place, cause, "Write it as [$tip tip] or [reduce $effect=positive].")


def _check_set_once(parts: Sequence[Node], place: Place) -> None:
    for name, count in Counter(name for part in parts for name in part.properties).items():
        if count > 1:
            raise PatternError(
                place, f"expected each variable once, but ${shortened(name)} is set twice", "Rename one."
            )
