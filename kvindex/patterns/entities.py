"""What extraction gives, and how matches merge into entities."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from kvindex.text.languages import fold


@dataclass(slots=True)
class Entity:
    """Offsets count code points in the document's text."""

    start: int
    end: int
    values: dict[str, str]
    spans: dict[str, tuple[int, int]]  # where each value stands or, for a constant, the match that set it
    patterns: list[str]  # the names of those that matched
    text: str = ""

    def as_json(self) -> dict[str, Any]:
        return {
            "start": self.start,
            "end": self.end,
            "values": self.values,
            "text": self.text,
            "spans": {name: list(span) for name, span in self.spans.items()},
            "patterns": self.patterns,
        }

    def agrees_with(self, other: "Entity") -> bool:
        return all(fold(self.values.get(name, value)) == fold(value) for name, value in other.values.items())

    def absorb(self, other: "Entity") -> None:
        self.end = max(self.end, other.end)
        for name, value in other.values.items():
            self.values.setdefault(name, value)
            self.spans.setdefault(name, other.spans[name])
        self.patterns += [name for name in other.patterns if name not in self.patterns]


def merged(matches: Iterable[tuple[int, Entity]], property_count: int) -> list[Entity]:
    """Each match, given in order and with its passage, joins the entity before it unless a value differs.

    A match with no values, or with all that there are, has nothing to gain and stays apart.
    """
    entities, open_entity, open_passage = [], None, -1
    for passage, match in matches:
        if not 0 < len(match.values) < property_count:
            entities.append(match)
        elif open_entity and passage == open_passage and open_entity.agrees_with(match):
            open_entity.absorb(match)
        else:
            entities.append(match)
            open_entity, open_passage = match, passage
    return entities
