"""Evidence from pseudo-phrases: how often, how early and how exactly a text names each concept."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from kvindex.base.arrays import Array, Sparse, changes, top_per_row
from kvindex.evidence.source import Features, Source
from kvindex.matching.batch import FULL_WEIGHT_TOKENS, Batch, fading
from kvindex.matching.negation import negated_and_hedged
from kvindex.matching.pairs import Pairs

CANDIDATES = 200
_PARTS = 16


@dataclass(frozen=True, eq=False)
class Phrases(Source[Batch]):
    descriptions: ClassVar = {
        "occurs": "whether the text names it",
        "count": "how often the text names it",
        "exact_count": "mentions in a label's own words",
        "verbatim_count": "mentions in a label's very spelling",
        "uncovered_count": "mentions outside longer terms",
        "trusted_count": "unambiguous mentions",
        "density": "mentions for the text's length",
        "salience": "frequent, early mentions",
        "salience_share": "mentions, against the most mentioned concept",
        "salience_rank": "rank by mentions",
        "first_position": "how early it first occurs",
        "first_share": "how far into the text it first occurs",
        "last_share": "how far into the text it last occurs",
        "spread": "how many parts of the text name it",
        "in_title": "mentions in the first sentence",
        "in_first_words": "mentions in the first words",
        "in_opening": "mentions in the opening",
        "in_first_pages": "mentions in the first pages",
        "in_headings": "mentions in short lines",
        "phrase_length": "words in the matched phrase",
        "phrase_characters": "letters in the matched phrase",
        "senses": "how many concepts share the phrase",
        "preferred": "mentions by the preferred label",
        "in_order": "mentions in the label's word order",
        "unqualified": "mentions without the label's qualifier",
        "outmatched": "mentions that fit another concept better",
        "abbreviated": "mentions by a defined abbreviation",
        "capitalised": "mentions with a capital, in mid-sentence",
        "acronym": "mentions in capitals",
        "negated": "mentions that are negated",
        "hedged": "mentions that are hedged",
        "stands_alone": "mentions that end a phrase",
        "opens_phrase": "mentions that begin a phrase",
        "text_length": "the text's length",
    }

    def survey(self, batch: Batch) -> Batch:
        return batch

    def propose(self, survey: Batch) -> Iterable[Sparse]:
        longest = np.maximum.reduceat(survey.mentions.length, survey.mention_offsets[:-1])
        yield top_per_row(survey.found.matrix(survey.salience * np.sqrt(longest)), CANDIDATES)

    def describe(self, survey: Batch, pairs: Pairs) -> Features:
        lift = survey.lift(pairs)
        features = {
            name: lift(values) for name, values in (_frequency(survey) | _place(survey) | _form(survey)).items()
        }
        return features | {"text_length": np.log1p(_lengths(survey))[pairs.document]}


def _lengths(batch: Batch) -> Array:
    """Each text's tokens, with the later ones fading as its mentions do."""
    lengths = np.diff(batch.tokens.offsets)
    return np.asarray(np.minimum(lengths, FULL_WEIGHT_TOKENS) * (1 - np.log(fading(lengths))))


def _frequency(batch: Batch) -> Features:
    mentions, found, weight = batch.mentions, batch.found, fading(batch.positions)
    trusted = batch.total(batch.trust * weight)
    return {
        "occurs": np.ones(len(found)),
        "count": np.log1p(batch.total(weight)),
        "exact_count": np.log1p(batch.total(weight * mentions.exact)),
        "verbatim_count": np.log1p(batch.total(weight * mentions.verbatim)),
        "uncovered_count": np.log1p(batch.total(weight * ~mentions.covered)),
        "trusted_count": np.log1p(trusted),
        "density": np.log1p(1000 * trusted / (_lengths(batch)[found.document] + 50)),
        "salience": batch.salience,
        "salience_share": found.share_of_best(batch.salience),
        "salience_rank": found.closeness_to_top(batch.salience),
    }


def _place(batch: Batch) -> Features:
    tokens, start, positions, trust = batch.tokens, batch.mentions.start, batch.positions, batch.trust
    first, last = batch.mention_offsets[:-1], batch.mention_offsets[1:] - 1
    shares = positions / np.diff(tokens.offsets)[tokens.owner[start]]
    new_part = changes((shares * _PARTS).astype(np.int8))
    new_part[first] = True
    sentence = tokens.sentence[start]
    sentences = np.cumsum(changes(tokens.sentence) | (tokens.position == 0))
    return {
        "first_position": 1 - np.log1p(np.minimum(positions[first], 20_000)) / 10,
        "first_share": 1 - shares[first],
        "last_share": shares[last],
        "spread": batch.total(new_part) / _PARTS,
        "in_title": np.minimum(batch.total(trust * ((sentence == 0) & (positions < 40))), 1),
        "in_first_words": batch.total(trust * np.exp(-positions / 12)),
        "in_opening": np.log1p(batch.total(trust * np.exp(-positions / 150))),
        "in_first_pages": np.log1p(batch.total(trust * np.exp(-positions / 1000))),
        "in_headings": np.log1p(
            batch.total(trust * fading(positions) * (np.bincount(sentences)[sentences[start]] <= 6))
        ),
    }


def _form(batch: Batch) -> Features:
    tokens, mentions = batch.tokens, batch.mentions
    start, word = mentions.start, tokens.word[mentions.start]
    boundary = np.append(tokens.stop | (tokens.gap != 0), True)
    negated, hedged = negated_and_hedged(batch)
    properties = {
        "phrase_length": np.minimum(mentions.length, 5),
        "phrase_characters": np.log(np.minimum(tokens.end[mentions.end - 1] - tokens.start[start], 40)),
        "senses": np.log(mentions.senses),
        "preferred": mentions.preferred,
        "in_order": mentions.in_order,
        "unqualified": mentions.unqualified,
        "outmatched": mentions.outmatched,
        "abbreviated": mentions.abbreviated,
        "capitalised": (tokens.words.capitalised & ~tokens.words.acronym)[word] & (tokens.gap[start] == 0),
        "acronym": tokens.words.acronym[word],
        "negated": negated,
        "hedged": hedged,
        "stands_alone": boundary[mentions.end],
        "opens_phrase": boundary[start] | tokens.stop[start - 1],
    }
    return {name: batch.total(values) / batch.counts for name, values in properties.items()}
