"""A batch of analysed documents, with the summaries that several sources of evidence share."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from kvindex.base.arrays import Array, changes, find, run_offsets, stable_order
from kvindex.documents.document import Document
from kvindex.matching.chains import Nets
from kvindex.matching.mentions import Mentions
from kvindex.matching.negation import word_stances
from kvindex.matching.pairs import Pairs
from kvindex.text.tokens import Tokens
from kvindex.vocabulary.vocabulary import Vocabulary

if TYPE_CHECKING:
    from kvindex.matching.matcher import Matcher

_SENTENCES_IN_A_CHAIN = 4
FULL_WEIGHT_TOKENS = 5000


@dataclass(frozen=True, eq=False)
class Batch:
    matcher: Matcher
    documents: Sequence[Document]
    tokens: Tokens
    mentions: Mentions  # by document, then concept, then position
    found: Pairs  # the concepts that each document mentions
    mention_offsets: Array  # found pair -> its mentions

    @property
    def vocabulary(self) -> Vocabulary:
        return self.matcher.vocabulary

    @property
    def shape(self) -> tuple[int, int]:
        return self.found.shape

    def total(self, values: Array) -> Array:
        """For each found pair, the sum over its mentions."""
        return np.add.reduceat(values, self.mention_offsets[:-1], dtype=np.float32)

    def lift(self, pairs: Pairs) -> Callable[[Array], Array]:
        """A function that takes values for the found pairs to values for `pairs`, with 0 for those not found."""
        present, places = find(self.found.keys, pairs.keys)
        source = np.full(len(pairs), len(self.found))
        source[present] = places
        return lambda values: np.append(np.asarray(values, np.float32), np.float32(0))[source]

    @cached_property
    def counts(self) -> Array:
        return np.diff(self.mention_offsets).astype(np.float32)

    @cached_property
    def positions(self) -> Array:
        """How many tokens of its document come before each mention."""
        return np.asarray(self.tokens.position[self.mentions.start], np.float32)

    @cached_property
    def label_pieces(self) -> tuple[Array, Array]:
        """(token, column of `LabelWords.shares`) for each piece of a word that some label has too."""
        hashes = self.tokens.words.pieces[1]
        known, places = find(self.matcher.label_words.pieces, hashes)
        columns = np.full(len(hashes), -1)
        columns[known] = places
        token, piece = self.tokens.pieces
        kept = columns[piece] >= 0
        return token[kept], columns[piece[kept]]

    @cached_property
    def word_stances(self) -> Array:
        """For each token, whether it is negated or hedged; see `negation.py`."""
        return word_stances(self.tokens)

    @cached_property
    def trust(self) -> Array:
        """A rough chance that each mention means its concept."""
        mentions = self.mentions
        trust = (1 - 0.7 * mentions.covered) * (0.6 + 0.4 * mentions.exact) * (1 - 0.7 * mentions.outmatched)
        return np.asarray(trust / np.sqrt(mentions.senses), np.float32)

    @cached_property
    def salience(self) -> Array:
        """A rough weight for each found pair: trusted mentions count, and early ones most."""
        return np.log1p(self.total(self.trust * opening_weight(self.positions)))

    @cached_property
    def nets(self) -> Nets:
        """The lexical net of each found pair."""
        return Nets.among(self.found.matrix(self.counts), self.matcher.one_way_links)

    @cached_property
    def chain_scores(self) -> Array:
        """For each found pair, the best score among the chains of two or more concepts that it is in."""
        mentions, tokens = self.mentions, self.tokens
        passage = np.cumsum(changes(tokens.sentence // _SENTENCES_IN_A_CHAIN) | (tokens.position == 0))
        passage = passage[mentions.start]
        keys = passage * self.shape[1] + mentions.concept
        order = stable_order(keys)
        offsets, node = run_offsets(keys[order]), np.empty(len(keys), np.intp)
        node[order] = np.cumsum(changes(keys[order])) - 1
        occurrences = Pairs(keys[order[offsets[:-1]]], (int(passage.max(initial=0)) + 1, self.shape[1]))
        chains = Nets.among(occurrences.matrix(np.diff(offsets)), self.matcher.one_way_links)
        return np.maximum.reduceat(((chains.score + 1) * (chains.size > 1))[node], self.mention_offsets[:-1])


def opening_weight(positions: Array) -> Array:
    """Words count for more in the title and the first paragraphs."""
    return np.asarray(fading(positions) + 3 * np.exp(-positions / 15) + np.exp(-positions / 300), np.float32)


def fading(positions: Array) -> Array:
    """1 for the first dozen pages, and then ever less, so that a book is not unlike the articles seen in training."""
    return np.asarray(FULL_WEIGHT_TOKENS / np.maximum(positions, FULL_WEIGHT_TOKENS), np.float32)
