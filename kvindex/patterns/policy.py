"""A rules file as it applies to one vocabulary in one language."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from kvindex.matching.matcher import Matcher
from kvindex.patterns.allowance import Allowance
from kvindex.patterns.concepts import Ancestors
from kvindex.patterns.dictionary import Dictionary
from kvindex.patterns.syntax import (
    AllOf,
    ConceptName,
    Node,
    Occurs,
    QualifierRule,
    Rule,
    Suggested,
    terminals_of,
    walk,
)

Statement = Rule | QualifierRule


@dataclass(frozen=True, eq=False)
class Directive:
    """A rule with its concepts looked up."""

    number: int
    name: str
    action: str
    condition: Node | None
    targets: frozenset[int]  # with their descendants, where the rule says `under`
    named: tuple[int, ...]  # the targets that are not `under`, in order
    others: tuple[int, ...]
    reads_suggestions: bool
    has_conjunction: bool


@dataclass(frozen=True, eq=False)
class Policy:
    directives: list[Directive]
    qualifiers: list[QualifierRule]
    concepts: Mapping[ConceptName, frozenset[int]]
    dictionary: Dictionary
    ancestors: Ancestors

    @classmethod
    def of(
        cls,
        statements: Sequence[Statement],
        concepts: Mapping[ConceptName, frozenset[int]],
        matcher: Matcher,
        allowance: Allowance,
    ) -> Self:
        rules = [each for each in statements if isinstance(each, Rule)]
        allowance.hold(sum(len(concepts[name]) for rule in rules for name in (*rule.targets, *rule.others)))
        return cls(
            [_directive(number, rule, concepts) for number, rule in enumerate(rules)],
            [each for each in statements if isinstance(each, QualifierRule)],
            concepts,
            Dictionary.of(map(_root, statements), matcher.language, concepts, len(matcher.vocabulary), allowance),
            Ancestors(matcher.vocabulary.broader),
        )

    @cached_property
    def removing(self) -> dict[int, list[Directive]]:
        """For each concept, the rules that may forbid it, and then those that may replace it."""
        return self._by_target("forbid", "replace")

    @cached_property
    def moving(self) -> dict[int, list[Directive]]:
        return self._by_target("first", "last", "before")

    @cached_property
    def ordering(self) -> list[Directive]:
        return self._with_action("ordered")

    @cached_property
    def specific(self) -> list[Directive]:
        return self._with_action("specific")

    def _with_action(self, action: str) -> list[Directive]:
        return [each for each in self.directives if each.action == action]

    def _by_target(self, *actions: str) -> dict[int, list[Directive]]:
        table = defaultdict(list)
        for directive in (each for action in actions for each in self._with_action(action)):
            for concept in directive.targets:
                table[concept].append(directive)
        return dict(table)


def concept_names(statement: Statement) -> list[ConceptName]:
    """In the order of the text."""

    def names() -> Iterator[ConceptName]:
        yield from statement.targets
        yield from statement.others if isinstance(statement, Rule) else ()
        yield from (each for each in terminals_of([_root(statement)]) if isinstance(each, ConceptName))
        yield from (each.concept for each in walk([_root(statement)]) if isinstance(each, Suggested) and each.concept)

    return sorted(names(), key=lambda name: name.place)


def _root(statement: Statement) -> Node | None:
    return statement.condition if isinstance(statement, Rule) else statement.pattern


def _directive(number: int, rule: Rule, concepts: Mapping[ConceptName, frozenset[int]]) -> Directive:
    nodes = list(walk([rule.condition]))
    return Directive(
        number,
        rule.name,
        rule.action,
        rule.condition,
        frozenset().union(*(concepts[name] for name in rule.targets)),
        tuple(each for name in rule.targets if not name.descendants for each in sorted(concepts[name])),
        tuple(each for name in rule.others for each in sorted(concepts[name])),
        any(isinstance(each, Suggested) for each in nodes),
        any(isinstance(each, AllOf) for each in walk(node for node in nodes if isinstance(node, Occurs))),
    )
