"""Reads the conditions that follow `if` and `unless`. docs/rules.md has the grammar."""

import re
from collections.abc import Callable
from typing import cast, get_args

from kvindex.patterns.pattern_parser import OPENERS, PatternParser
from kvindex.patterns.syntax import AllOf, AnyOf, Comparison, Node, Not, Occurs, Scope, Stance, Suggested, Within

_STANCES = get_args(Stance)
_JOINING = ("and", "or", "in", "if", "unless")
_KEYWORDS = {*_JOINING, *_STANCES, "not", "suggested", "has", "contains", "matches"}
_ORDERED_VALUE = re.compile(r"-?\d+(\.\d+)?|\d{4}-\d\d(-\d\d)?")
_EXAMPLE = 'A condition looks like: <Rice> and not "rice paper" and year > 1990.'


class ConditionParser(PatternParser):
    has_suggestions = True

    def optional_condition(self) -> Node | None:
        if not (keyword := self._joining("if", "unless")):
            return None
        condition = self._any()
        return condition if keyword == "if" else Not(condition)

    def _joining(self, *words: str) -> str | None:
        """A long condition may be broken before or after one of these words."""
        ahead = int(self.cursor.peek().kind == "newline")
        if self.cursor.peek(ahead).keyword not in words:
            return None
        self.cursor.skip_lines()
        keyword = self.cursor.next().keyword
        self.cursor.take("newline")
        return keyword

    def _any(self) -> Node:
        return self._joined("or", AnyOf, lambda: self._joined("and", AllOf, self._factor))

    def _joined(self, keyword: str, kind: type[AnyOf | AllOf], operand: Callable[[], Node]) -> Node:
        parts = [operand()]
        while self._joining(keyword):
            parts.append(operand())
        return parts[0] if len(parts) == 1 else kind(tuple(parts))

    def _factor(self) -> Node:
        self.count(1, self.cursor.peek().place)
        with self.nested():
            if self.cursor.take_keyword("not"):
                return Not(self._factor())
            condition = self._primary()
        if not self.cursor.take_keyword("in"):
            return condition
        if not (scope := self.cursor.take_keyword(*get_args(Scope))):
            raise self.cursor.expected("sentence, paragraph, title or document", "Write (a and b) in sentence.")
        return Within(condition, cast(Scope, scope))

    def _primary(self) -> Node:
        cursor = self.cursor
        first, second = cursor.peek(), cursor.peek(1)
        if first.kind in ("word", "quoted") and (
            second.kind == "comparison" or second.keyword in ("contains", "matches")
        ):
            return self._comparison()
        if cursor.take_keyword("has"):
            if not (field := cursor.take("word", "quoted")):
                raise cursor.expected("a field's name", "Write: has abstract.")
            return Comparison(field.content, "has", "")
        if first.keyword == "suggested":
            if not self.has_suggestions:
                raise cursor.expected("a condition on the text or its fields", "Extraction suggests no terms.")
            cursor.next()
            return Suggested(None if cursor.take_keyword("others") else self.concept(not cursor.take("exactly")))
        if first.kind == "(" and self._opens_condition():
            cursor.next()
            condition = self._any()
            if not cursor.take(")"):
                raise cursor.expected("and, or, or “)”", _EXAMPLE)
            return condition
        stance = cursor.take_keyword(*_STANCES) or "affirmed"
        if cursor.peek().kind not in OPENERS or cursor.peek().keyword in _JOINING:
            raise cursor.expected("a pattern or a comparison", _EXAMPLE)
        return Occurs(self.pattern(), cast(Stance, stance))

    def _opens_condition(self) -> bool:
        """Round brackets hold a condition if a keyword stands in them, and else the pattern (all of these)."""
        brackets, ahead = list[str](), 0
        while (lexeme := self.cursor.peek(ahead)).kind != "end":
            if lexeme.kind in ("(", "[", "{"):
                brackets.append(lexeme.kind if not brackets or brackets[-1] == "(" else "[")
            elif lexeme.kind in (")", "]", "}"):
                brackets.pop()
            if not brackets:
                break
            before = self.cursor.peek(ahead - 1).kind
            is_keyword = lexeme.keyword in _KEYWORDS and before != "exactly"
            if brackets[-1] == "(" and (is_keyword or (lexeme.kind == "comparison" and before != "variable")):
                return True
            ahead += 1
        return False

    def _comparison(self) -> Node:
        cursor = self.cursor
        field, operator = cursor.next().content, cursor.next().text.lower()
        if operator == "matches":
            if not (regexp := cursor.take("regexp")):
                raise cursor.expected("a regular expression", "Write: journal matches /^J /.")
            return Comparison(field, operator, self.regexp(regexp, for_words=False))
        if cursor.peek().kind not in ("word", "quoted"):
            raise cursor.expected("a value", 'Write: journal = "The Lancet".')
        if operator[0] in "<>" and not _ORDERED_VALUE.fullmatch(cursor.peek().content):
            raise cursor.expected("a number or a date", "Write year > 1990, or date < 2020-06-30.")
        comparison = Comparison(field, "=" if operator in ("!=", "==") else operator, cursor.next().content)
        return Not(comparison) if operator == "!=" else comparison
