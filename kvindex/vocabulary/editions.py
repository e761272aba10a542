"""Which concepts of a new edition carry on those of an old one."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from kvindex.base.arrays import Sparse, row_of, sparse
from kvindex.base.errors import InputError
from kvindex.text.languages import fold
from kvindex.vocabulary.uris import code_of
from kvindex.vocabulary.vocabulary import Kind, Vocabulary

# Unrelated vocabularies both number their concepts, so numbers count only if this share of them agree in a label.
_MIN_AGREEMENT = 0.5


class Succession(NamedTuple):
    same: dict[int, int]  # old concept -> itself in the new edition
    replaced: dict[int, list[int]]  # old concept -> the others that take its place
    shape: tuple[int, int]

    def of(self, concept: int) -> list[int]:
        return [self.same[concept]] if concept in self.same else self.replaced.get(concept, [])

    def matrix(self) -> Sparse:
        """Old concepts × new concepts, of ones."""
        pairs = np.array([(old, new) for old in range(self.shape[0]) for new in self.of(old)], np.int64)
        return sparse(pairs[:, 0], pairs[:, 1], 1, self.shape)


def follow(old: Vocabulary, new: Vocabulary, lang: str) -> Succession:
    """Match by URI, else by the URI's last part, else by an old descriptor that is now one concept's label."""
    names = _names_in(new, old, lang)
    succession = Succession({}, {}, (len(old), len(new)))
    for concept, uri in enumerate(old.uris):
        label = old.label(concept, lang)
        if (name := names.get(uri)) is None:
            heirs = new.lookup.resolve(None, label, lang)
        else:
            heirs = new.lookup.resolve(name, None, lang)
        if len(heirs) == 1 and new.uris[heirs[0]] == name:
            succession.same[concept] = heirs[0]
        elif heirs:
            succession.replaced[concept] = heirs
    if not succession.same and 2 * len(succession.replaced) < len(old):
        cause = f"it has no identifiers and few labels in common with {old.name}"
        raise InputError(new.name, cause, "Give another edition of the same vocabulary.")
    return succession


def _names_in(new: Vocabulary, old: Vocabulary, lang: str) -> dict[str, str]:
    """The URI that each old one has in the new edition, where it may be deprecated."""
    uris = {*new.uris, *new.deprecated_uris}
    counts = Counter(map(code_of, uris))
    by_number = {code_of(uri): uri for uri in uris if counts[code_of(uri)] == 1}
    kept = {uri: uri for uri in old.uris if uri in uris}
    by_number = {number: uri for number, uri in by_number.items() if uri not in kept}
    moved = {
        concept: by_number[code_of(uri)]
        for concept, uri in enumerate(old.uris)
        if uri not in kept and code_of(uri) in by_number
    }
    agreeing = sum(
        any(_labels(old, concept) & _labels(new, heir) for heir in new.lookup.resolve(uri, None, lang))
        for concept, uri in moved.items()
    )
    return kept | {old.uris[concept]: uri for concept, uri in moved.items() if agreeing >= _MIN_AGREEMENT * len(moved)}


def _labels(vocabulary: Vocabulary, concept: int) -> set[str]:
    return {fold(text) for kind, _, text in vocabulary.literals(concept) if kind <= Kind.HIDDEN}


class Change(NamedTuple):
    uri: str
    label: str
    before: list[str]
    after: list[str]


@dataclass
class Differences:
    added: list[Change] = field(default_factory=list)
    dropped: list[Change] = field(default_factory=list)
    replaced: list[Change] = field(default_factory=list)  # after: the replacements' labels
    renamed: list[Change] = field(default_factory=list)  # before: the old label
    moved: list[Change] = field(default_factory=list)  # the labels of the broader concepts lost and gained
    synonyms: list[Change] = field(default_factory=list)  # those lost and gained
    new_uri: list[Change] = field(default_factory=list)  # before: the old URI


def compare(old: Vocabulary, new: Vocabulary, lang: str) -> Differences:
    succession, found = follow(old, new, lang), Differences()
    for concept in sorted(set(range(len(new))) - set(succession.same.values())):
        found.added.append(Change(new.uris[concept], new.label(concept, lang), [], []))
    for concept in sorted(set(range(len(old))) - succession.same.keys()):
        heirs = [new.label(heir, lang) for heir in succession.of(concept)]
        (found.replaced if heirs else found.dropped).append(
            Change(old.uris[concept], old.label(concept, lang), [], heirs)
        )
    for concept, heir in succession.same.items():
        (old_uri, old_label, _), (uri, label, _) = old.heading(concept, lang), new.heading(heir, lang)
        old_parents, parents = row_of(old.broader, concept)[0].tolist(), set(row_of(new.broader, heir)[0].tolist())
        lost = [old.label(each, lang) for each in old_parents if not parents.intersection(succession.of(each))]
        gained = [new.label(each, lang) for each in sorted(parents.difference(*map(succession.of, old_parents)))]
        old_names, names = old.names(concept, lang), new.names(heir, lang)
        for changes, before, after in (
            (found.renamed, [old_label] if old_label != label else [], []),
            (found.moved, lost, gained),
            (found.synonyms, sorted(old_names - names - {old_label}), sorted(names - old_names - {label})),
            (found.new_uri, [old_uri] if old_uri != uri else [], []),
        ):
            if before or after:
                changes.append(Change(uri, label, before, after))
    return found
