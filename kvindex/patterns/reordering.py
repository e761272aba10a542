"""What the `put` rules do to a document's list of terms."""

import numpy as np

from kvindex.matching.batch import Batch
from kvindex.patterns.policy import Directive


def reordered(rule: Directive, order: list[int], batch: Batch, document: int) -> tuple[list[int], list[int]]:
    """The concepts that the rule moves, and the new order."""
    if rule.action == "ordered":
        in_order, scrambled = _word_order(batch, document)
        end = max((place + 1 for place, concept in enumerate(order) if concept in in_order), default=0)
        moved = [concept for concept in order[:end] if concept in scrambled]
        return moved, [concept for concept in order[:end] if concept not in scrambled] + moved + order[end:]
    start = 0
    if rule.action == "before":
        if not (rivals := set(order).intersection(rule.others) - rule.targets):
            return [], order
        start = min(map(order.index, rivals))
    moved = [concept for concept in order[start:] if concept in rule.targets]
    moved.sort(key=lambda concept: rule.named.index(concept) if concept in rule.named else len(rule.named))
    rest = [concept for concept in order[start:] if concept not in rule.targets]
    return moved, rest + moved if rule.action == "last" else order[:start] + moved + rest


def _word_order(batch: Batch, document: int) -> tuple[set[int], set[int]]:
    """The concepts that the text names in a label's order, and those that it names only in another."""
    first, last = batch.found.offsets[document : document + 2]
    offsets, concepts = batch.mention_offsets[first : last + 1], batch.found.concept[first:last]
    in_order = np.logical_or.reduceat(batch.mentions.in_order[offsets[0] : offsets[-1]], offsets[:-1] - offsets[0])
    return set(concepts[in_order].tolist()), set(concepts[~in_order].tolist())
