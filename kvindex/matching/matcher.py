"""The matcher turns documents into a batch: their tokens and mentions, as arrays."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np

from kvindex.base.arrays import Sparse, changes, reuse_freed_memory, run_offsets, stable_order, with_values
from kvindex.base.cache import cached, fingerprint
from kvindex.base.storage import Stored
from kvindex.documents.document import Document
from kvindex.matching.abbreviations import expand_abbreviations
from kvindex.matching.batch import Batch
from kvindex.matching.label_words import LabelWords
from kvindex.matching.labels import Labels, LabelTokens, compile_labels
from kvindex.matching.pairs import Pairs
from kvindex.matching.phrases import find_mentions
from kvindex.text.languages import Language, primary_code, word_form_tools
from kvindex.text.tokens import tokenize
from kvindex.vocabulary.vocabulary import Vocabulary

BATCH_CHARACTERS = 1_000_000
BATCH_DOCUMENTS = 256
_TOKENS_TO_JUDGE, _MIN_STOP_SHARE = 60, 0.08


@dataclass(frozen=True, eq=False)
class Matcher(Stored):
    vocabulary: Vocabulary
    language: Language
    labels: Labels
    label_words: LabelWords

    @classmethod
    def compile(cls, vocabulary: Vocabulary, lang: str) -> "Matcher":
        code = primary_code(lang)

        def build() -> Matcher:
            vocabulary.labels_in(lang)
            language = Language.named(lang)
            labels = LabelTokens.of(vocabulary, language)
            return cls(vocabulary, language, compile_labels(labels), LabelWords.of(labels, len(vocabulary)))

        key = fingerprint(vocabulary.fingerprint, code, *word_form_tools(code))
        return replace(cached(cls, key, build), vocabulary=vocabulary)

    def analyze(self, documents: Sequence[Document]) -> Batch:
        reuse_freed_memory()
        tokens = tokenize([document.text for document in documents], self.language, self.labels.stems)
        if len(tokens) >= _TOKENS_TO_JUDGE and self.language.shows_stop_words and tokens.stop.mean() < _MIN_STOP_SHARE:
            _warn_of_language(self.language.code)
        mentions = expand_abbreviations(tokens, find_mentions(tokens, self.labels))
        keys = tokens.owner[mentions.start] * len(self.vocabulary) + mentions.concept
        order = stable_order(mentions.start * 64 + (63 - mentions.end + mentions.start))
        order = order[stable_order(keys[order])]
        # "Blood pressure" is one mention even if "pressure" alone is a label of the same concept.
        order = order.compress(changes(keys[order]) | (mentions.start[order] >= np.roll(mentions.end[order], 1)))
        offsets = run_offsets(keys[order])
        found = Pairs(keys[order[offsets[:-1]]], (len(documents), len(self.vocabulary)))
        return Batch(self, documents, tokens, mentions[order], found, offsets)

    @cached_property
    def one_way_links(self) -> Sparse:
        from scipy.sparse import tril

        return with_values(self.vocabulary.broader + tril(self.vocabulary.related, format="csr"), 1)


@cache
def _warn_of_language(code: str) -> None:
    """Cached, so that a long run says it once."""
    logging.getLogger(__name__).warning(
        "The text has few common words of %r. Is it in another language? See --lang.", code
    )


def in_batches(documents: Iterable[Document]) -> Iterator[list[Document]]:
    """Groups large enough for arrays to pay, and small enough to stay in the processor's cache."""
    group: list[Document] = []
    size = 0
    for document in documents:
        group.append(document)
        size += len(document.text)
        if size >= BATCH_CHARACTERS or len(group) == BATCH_DOCUMENTS:
            yield group
            group, size = [], 0
    if group:
        yield group
