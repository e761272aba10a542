"""Reads whole files: of patterns to extract, or of rules."""

from collections.abc import Callable, Iterator
from typing import Literal, TypeVar

from kvindex.patterns.condition_parser import ConditionParser
from kvindex.patterns.lexer import PatternError, shortened
from kvindex.patterns.syntax import ConceptName, Extraction, QualifierRule, Rule

_Statement = TypeVar("_Statement")
_MAX_NAME = 120
_RULE_EXAMPLE = "A rule looks like: force <Rice> if {paddy basmati}."


def parse_extractions(text: str, source: str, trusted: bool) -> list[Extraction]:
    parser = _StatementParser(text, source, trusted)
    parser.has_suggestions = False
    if not (extractions := list(parser.statements(parser.extraction))):
        raise parser.cursor.expected("a pattern", "Write one on each line, such as [$dose:number mg].")
    return extractions


def parse_rules(text: str, source: str, trusted: bool) -> list[Rule | QualifierRule]:
    parser = _StatementParser(text, source, trusted)
    return list(parser.statements(parser.rule))


class _StatementParser(ConditionParser):
    def statements(self, statement: Callable[[Callable[[], str]], _Statement]) -> Iterator[_Statement]:
        cursor = self.cursor
        cursor.skip_lines()
        while cursor.peek().kind != "end":
            if not self.definition():
                yield statement(self._naming())
            if cursor.peek().kind not in ("newline", "end"):
                remedy = 'Check the brackets. Join conditions with and or or, and quote a phrase: "two words".'
                raise cursor.expected("the end of the line", remedy)
            cursor.skip_lines()

    def _naming(self) -> Callable[[], str]:
        """Reads `name:`. A statement without one is named by its own text, which is known once it has been read."""
        cursor, start, words = self.cursor, self.cursor.peek().offset, 0
        while cursor.peek(words).kind in ("word", "quoted"):
            words += 1
        if not (words and cursor.peek(words).kind == ":"):
            return lambda: shortened(" ".join(cursor.text[start : cursor.end_of_last].split()), _MAX_NAME)
        name = shortened(" ".join(cursor.next().content for _ in range(words)), _MAX_NAME)
        cursor.next()
        cursor.skip_lines()
        return lambda: name

    def extraction(self, name: Callable[[], str]) -> Extraction:
        pattern, condition = self.line_of_elements(), self.optional_condition()
        return Extraction(name(), pattern, condition)

    def rule(self, name: Callable[[], str]) -> Rule | QualifierRule:
        cursor, others = self.cursor, tuple[ConceptName, ...]()
        action: Literal["force", "forbid", "replace", "first", "last", "before", "ordered", "specific"]
        match cursor.take_keyword("force", "forbid", "replace", "put", "keep", "qualifier"):
            case "force":
                action, targets = "force", self._targets()
            case "forbid":
                action, targets = "forbid", self._targets()
            case "replace":
                action, targets = "replace", self._targets()
                self._require("with", "Write: replace <A> with <B>.")
                others = self._targets(may_have_under=False)
            case "put" if cursor.take_keyword("ordered"):
                self._require("first", "Write: put ordered first.")
                action, targets = "ordered", ()
            case "put":
                targets = self._targets()
                if cursor.take_keyword("before"):
                    action, others = "before", self._targets()
                elif where := cursor.take_keyword("first", "last"):
                    action = "first" if where == "first" else "last"
                else:
                    raise cursor.expected("first, last or before", "Write: put <A> before <B>.")
            case "keep":
                for word in ("most", "specific"):
                    self._require(word, "Write: keep most specific.")
                action, targets = "specific", self._targets() if cursor.peek().keyword == "under" else ()
            case "qualifier":
                return self._qualifier()
            case _:
                raise cursor.expected("force, forbid, replace, put, keep, qualifier or @name =", _RULE_EXAMPLE)
        condition = self.optional_condition()
        return Rule(name(), action, targets, others, condition)

    def _require(self, keyword: str, remedy: str) -> None:
        if not self.cursor.take_keyword(keyword):
            raise self.cursor.expected(f"“{keyword}”", remedy)

    def _targets(self, may_have_under: bool = True) -> tuple[ConceptName, ...]:
        targets = list[ConceptName]()
        while not targets or self.cursor.take(",") or self.cursor.take_keyword("and"):
            if targets:
                self.cursor.take("newline")
            self.count(1, self.cursor.peek().place)
            targets.append(self.concept(may_have_under and bool(self.cursor.take_keyword("under"))))
        return tuple(targets)

    def _qualifier(self) -> QualifierRule:
        cursor, remedy = self.cursor, "Write: qualifier side left = {left sinistral}."
        kind = cursor.take("word", "quoted")
        value = None if cursor.peek().keyword == "for" else cursor.take("word", "quoted")
        if not kind:
            raise cursor.expected("a kind of qualifier, such as side", remedy)
        targets = self._targets() if cursor.take_keyword("for") else ()
        if cursor.peek().text != "=":
            raise cursor.expected("“=”", remedy)
        cursor.next()
        cursor.skip_lines()
        place, pattern = cursor.peek().place, self.line_of_elements()
        if pattern.properties:
            raise PatternError(place, "expected a pattern without variables", remedy)
        return QualifierRule(kind.content, value.content if value else None, pattern, targets)
