"""House rules: an indexing policy that outranks the model. `Model.suggest(..., rules=)` applies them."""

from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Protocol, Self

from kvindex.base.cache import fingerprint
from kvindex.base.files import place_of, read_text
from kvindex.matching.matcher import Matcher
from kvindex.patterns.allowance import DEFAULT_SECONDS, Allowance
from kvindex.patterns.concepts import resolve, unknown_concept
from kvindex.patterns.policy import Policy, Statement, concept_names
from kvindex.patterns.statements import parse_rules
from kvindex.patterns.syntax import Node, Rule


class _Model(Protocol):
    @property
    def matcher(self) -> Matcher: ...


@dataclass(frozen=True, eq=False, repr=False)
class Rules:
    statements: list[Statement]
    fingerprint: str
    seconds: float | None
    _policies: dict[tuple[str, str], Policy] = field(default_factory=dict)

    @classmethod
    def parse(
        cls, text: str, *models: _Model, source: str = "the rules", seconds: float | None = DEFAULT_SECONDS
    ) -> Self:
        """Each rule applies to those of the models that have all its concepts, and there must be one.

        With a model that is not given here, all the concepts must be known. The text may come from anyone: a batch
        that needs over `seconds` of processor time, or much memory, raises InputError. None lifts both limits.
        """
        statements = parse_rules(text, source, trusted=seconds is None)
        rules = cls(statements, fingerprint(text.encode(errors="replace")), seconds)
        if models:
            rules._bind([model.matcher for model in models])
        return rules

    @classmethod
    def read(cls, path: str | PathLike[str], *models: _Model) -> Self:
        """A file of one's own, which runs without limits."""
        return cls.parse(read_text(Path(path)), *models, source=place_of(Path(path)), seconds=None)

    def __repr__(self) -> str:
        return f"<Rules: {len(self.statements):,}>"

    @property
    def conditions(self) -> list[Node | None]:
        return [each.condition for each in self.statements if isinstance(each, Rule)]

    def policy(self, matcher: Matcher) -> Policy:
        if _key(matcher) not in self._policies:
            self._bind([matcher])
        return self._policies[_key(matcher)]

    def _bind(self, matchers: list[Matcher]) -> None:
        names = {statement: concept_names(statement) for statement in self.statements}
        allowances = [Allowance(self.seconds) for _ in matchers]
        wanted = [name for own in names.values() for name in own]
        tables = [resolve(wanted, *each) for each in zip(matchers, allowances, strict=True)]
        for own in names.values():
            unknown = [[name for name in own if name not in table] for table in tables]
            if all(unknown):
                nearest = min(range(len(matchers)), key=lambda number: len(unknown[number]))
                raise unknown_concept(unknown[nearest][0], matchers[nearest])
        for matcher, table, allowance in zip(matchers, tables, allowances, strict=True):
            usable = [statement for statement, own in names.items() if all(name in table for name in own)]
            self._policies[_key(matcher)] = Policy.of(usable, table, matcher, allowance)


def _key(matcher: Matcher) -> tuple[str, str]:
    return matcher.vocabulary.fingerprint, matcher.language.code
