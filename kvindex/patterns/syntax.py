"""What the parsers make: patterns, conditions and statements. They belong to no language or vocabulary yet."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from kvindex.patterns.lexer import Place

UNLIMITED = 1 << 40


@dataclass(frozen=True)
class Words:
    text: str
    exact: bool  # in these very forms


@dataclass(frozen=True)
class Regexp:
    source: str


@dataclass(frozen=True)
class Number:
    pass


@dataclass(frozen=True)
class ConceptName:
    name: str  # a label or a URI
    descendants: bool
    place: Place = field(compare=False)


Terminal = Words | Regexp | Number | ConceptName


@dataclass(frozen=True, eq=False)
class Node:
    """A named pattern is one node, however often it is used."""

    @property
    def children(self) -> tuple[Node, ...]:
        return ()

    @cached_property
    def size(self) -> int:
        return 1 + sum(child.size for child in self.children)

    @cached_property
    def depth(self) -> int:
        return 1 + max((child.depth for child in self.children), default=0)

    @cached_property
    def properties(self) -> tuple[str, ...]:
        own = [self.name] if isinstance(self, Slot | Constant | Capture) and self.name else []
        return tuple(dict.fromkeys([*own, *(name for child in self.children for name in child.properties)]))


@dataclass(frozen=True, eq=False)
class Terms(Node):
    """Any one of the terminals."""

    terminals: tuple[Terminal, ...]

    @cached_property
    def size(self) -> int:
        return len(self.terminals)

    @cached_property
    def shapes(self) -> list[Number | Regexp]:
        return [each for each in self.terminals if isinstance(each, Number | Regexp)]


@dataclass(frozen=True, eq=False)
class Slot(Node):
    """The words between two neighbours: a variable or, with no name, a limited gap."""

    name: str | None
    least: int
    most: int


@dataclass(frozen=True, eq=False)
class Constant(Node):
    name: str
    value: str


@dataclass(frozen=True, eq=False)
class Capture(Node):
    """A variable whose type is a pattern."""

    name: str
    pattern: Node

    @property
    def children(self) -> tuple[Node, ...]:
        return (self.pattern,)


@dataclass(frozen=True, eq=False)
class Group(Node):
    parts: tuple[Node, ...]

    @property
    def children(self) -> tuple[Node, ...]:
        return self.parts

    @cached_property
    def elements(self) -> tuple[Node, ...]:
        """The parts that must be found in the text, those that are quickest to look for first."""
        parts = (part for part in self.parts if not isinstance(part, Slot | Constant))
        return tuple(sorted(parts, key=lambda part: bool(part.shapes) if isinstance(part, Terms) else 2))


class InOrder(Group):
    """A sequence."""


class AnyOf(Group):
    """Alternatives or, in a condition, `or`."""


class AllOf(Group):
    """A conjunction or, in a condition, `and`."""


Scope = Literal["sentence", "paragraph", "title", "document"]
Stance = Literal["affirmed", "negated", "hedged", "certain", "mentioned"]


@dataclass(frozen=True, eq=False)
class Occurs(Node):
    pattern: Node
    stance: Stance

    @property
    def children(self) -> tuple[Node, ...]:
        return (self.pattern,)


@dataclass(frozen=True, eq=False)
class Not(Node):
    condition: Node

    @property
    def children(self) -> tuple[Node, ...]:
        return (self.condition,)


@dataclass(frozen=True, eq=False)
class Within(Node):
    condition: Node
    scope: Scope

    @property
    def children(self) -> tuple[Node, ...]:
        return (self.condition,)


@dataclass(frozen=True, eq=False)
class Comparison(Node):
    field: str
    operator: str  # "has", "contains", "matches", "=", "<", "<=", ">" or ">="
    value: str


@dataclass(frozen=True, eq=False)
class Suggested(Node):
    concept: ConceptName | None  # None for any term but the rule's own


@dataclass(frozen=True, eq=False)
class Extraction:
    name: str
    pattern: Node
    condition: Node | None


@dataclass(frozen=True, eq=False)
class Rule:
    name: str
    action: Literal["force", "forbid", "replace", "first", "last", "before", "ordered", "specific"]
    targets: tuple[ConceptName, ...]
    others: tuple[ConceptName, ...]  # what the targets are replaced with, or put before
    condition: Node | None


@dataclass(frozen=True, eq=False)
class QualifierRule:
    kind: str
    value: str | None  # None for the matched words
    pattern: Node
    targets: tuple[ConceptName, ...]  # the terms that may have it; none for all


def walk(roots: Iterable[Node | None]) -> Iterator[Node]:
    """Every node under the roots, once."""
    seen, waiting = set[Node](), [root for root in roots if root]
    while waiting:
        if (node := waiting.pop()) not in seen:
            seen.add(node)
            waiting += node.children
            yield node


def terminals_of(roots: Iterable[Node | None]) -> Iterator[Terminal]:
    return (terminal for node in walk(roots) if isinstance(node, Terms) for terminal in node.terminals)
