"""Finds every label in a batch's tokens. All windows of one length are looked up at once."""

from collections.abc import Iterator

import numpy as np

from kvindex.base.arrays import Array, changes, expand, find, offsets_of, stable_order
from kvindex.matching.labels import (
    MAX_ACRONYM_LENGTH,
    MAX_LABEL_WORDS,
    MAX_PSEUDO_PHRASE_WORDS,
    Labels,
    extend_literal,
    running_total,
    symbol_after,
)
from kvindex.matching.mentions import Mentions
from kvindex.text.characters import as_runs, hash_runs
from kvindex.text.tokens import JOINED, LINE, Tokens

# First token, end token, label, and the number of words matched.
_Hits = tuple[Array, Array, Array, Array]
_NON = hash_runs(*as_runs(["non"]))[0]


def find_mentions(tokens: Tokens, labels: Labels) -> Mentions:
    """One mention for each span and concept, by its best label, in the order of the text."""
    start, end, label, length = _hits(tokens, labels)
    words, inside, offsets = tokens.words, expand(start, end)[1], offsets_of(end - start)
    word = tokens.word.take(inside)

    def total(values: Array) -> Array:
        return np.diff(running_total(values).take(offsets))

    same_symbol = symbol_after(tokens, end - 1) == labels.symbol[label]
    exact = total(words.spelling.take(word)) == labels.spellings[label]
    verbatim = total(words.form.take(word)) == labels.forms[label]
    in_order = tokens.stem[start] == labels.first_stem[label]
    one_line = total(tokens.gap.take(inside) == LINE) == (tokens.gap[start] == LINE)
    # A capital on a new line opens a new sentence, unless the label explains it.
    wraps_well = one_line | (in_order & labels.inner_capital[label])
    allowed = wraps_well & (same_symbol | (labels.symbol[label] == 0)) & ~_after_non(tokens, start)
    allowed &= _case_agrees(tokens, labels, start, end, label, verbatim, total(words.acronym.take(word)) > 0)
    allowed &= (end - start > 1) | _can_stand_alone(tokens, labels, start, label, exact)

    concept, preferred, unqualified = labels.concept[label], labels.preferred[label], labels.unqualified[label]
    span = start * 64 + (end - start)
    identity = span * (int(labels.concept.max()) + 1) + concept
    looseness = 4 * ~exact + 2 * ~in_order + ~same_symbol
    order = np.flatnonzero(allowed)
    order = order[stable_order((identity * 64 + 8 * looseness + 4 * unqualified + 2 * ~verbatim + ~preferred)[order])]
    best = order.compress(changes(identity[order]))
    # "Developing countries" names that concept, and not also Developed Countries, whose stems it shares.
    same_span = np.cumsum(changes(span[best]))
    closest = np.full(len(best) + 1, looseness.max(initial=0))
    np.minimum.at(closest, same_span, looseness[best])
    kept = np.flatnonzero(looseness[best] == closest[same_span])
    best, same_span = best[kept], same_span[kept]

    start, end, unqualified = start[best], end[best], unqualified[best]
    senses = np.bincount(same_span)[same_span]
    return Mentions(
        start=start,
        end=end,
        concept=concept[best],
        length=length[best],
        exact=exact[best],
        verbatim=verbatim[best],
        in_order=in_order[best],
        preferred=preferred[best],
        unqualified=unqualified,
        covered=_covered(start, end),
        senses=senses,
        outmatched=unqualified & (np.bincount(same_span, unqualified)[same_span] < senses),
        abbreviated=np.zeros(len(best), bool),
    )


def _hits(tokens: Tokens, labels: Labels) -> Iterator[Array]:
    hits = [*_pseudo_phrases(tokens, labels), *_literal_phrases(tokens, labels)]
    return map(np.concatenate, zip(*hits, strict=True))


def _pseudo_phrases(tokens: Tokens, labels: Labels) -> Iterator[_Hits]:
    content = tokens.content
    stems, in_a_label = tokens.stem[content], _among(tokens, labels.stems)[content]
    extends = np.append(in_a_label & tokens.continues, False)
    first = np.flatnonzero(in_a_label)
    keys = stems[first]
    for length in range(1, MAX_PSEUDO_PHRASE_WORDS + 1):
        found, label = labels.pseudo_phrases.get(keys)
        yield content[first[found]], content[first[found] + length - 1] + 1, label, np.full(len(found), length)
        longer = np.flatnonzero(extends[first + length])
        if not len(longer):
            return
        first = first[longer]
        keys = keys[longer] + stems[first + length]


def _literal_phrases(tokens: Tokens, labels: Labels) -> Iterator[_Hits]:
    stems = tokens.words.stem
    opens_label = (labels.literal_prefixes.positions(stems) >= 0) | (labels.literals.keys.positions(stems) >= 0)
    first = np.flatnonzero(opens_label[tokens.word])
    keys = tokens.stem[first]
    text_ends = tokens.offsets[1:][tokens.owner[first]]
    for length in range(1, MAX_LABEL_WORDS + 1):
        found, label = labels.literals.get(keys)
        yield first[found], first[found] + length, label, np.full(len(found), length)
        longer = labels.literal_prefixes.find(keys)[0]
        longer = longer[first[longer] + length < text_ends[longer]]
        if not len(longer):
            return
        first, text_ends = first[longer], text_ends[longer]
        keys = extend_literal(keys[longer], tokens, first + length)


def _among(tokens: Tokens, stems: Array) -> Array:
    known = np.zeros(len(tokens.words.stem), bool)
    known[find(stems, tokens.words.stem)[0]] = True
    return np.asarray(known[tokens.word])


def _case_agrees(
    tokens: Tokens, labels: Labels, start: Array, end: Array, label: Array, verbatim: Array, in_capitals: Array
) -> Array:
    """Keeps AIDS and "hearing aids" apart, both ways."""
    words = tokens.words
    agrees = np.where(
        labels.acronym[label], in_capitals & verbatim, in_capitals | verbatim | ~labels.has_acronym[label]
    )
    doubtful = np.flatnonzero(in_capitals & ~verbatim & (end - start == 1))
    token = start[doubtful]
    beside = (token + np.array([[-1], [1]])).clip(0, len(tokens) - 1)
    is_neighbour = (beside != token) & (tokens.owner[beside] == tokens.owner[token])
    in_heading = (is_neighbour & words.acronym[tokens.word[beside]]).any(axis=0)
    agrees[doubtful] &= in_heading | (words.length[tokens.word[token]] > MAX_ACRONYM_LENGTH)
    return agrees


def _can_stand_alone(tokens: Tokens, labels: Labels, token: Array, label: Array, exact: Array) -> Array:
    """One word is thin evidence: the French "été" is rarely summer, and "diabetes" is not the drug Diabetal."""
    words, word = tokens.words, tokens.word[token]
    is_name = words.acronym[word] | (words.capitalised[word] & (tokens.gap[token] == JOINED))
    # Only in English does an exact match allow for inflection.
    is_close = exact | labels.preferred[label] | (words.language.code != "en")
    return np.asarray(is_close & (~tokens.stop[token] | is_name) & ~_are_initials(tokens)[token])


def _are_initials(tokens: Tokens) -> Array:
    """Two dotted letters before a name, as in "Dr M.S. Rao" but not in "the U.K. Government"."""
    pair = np.flatnonzero((tokens.words.acronym & (tokens.words.length == 2))[tokens.word[:-1]])
    pair = pair[(tokens.codes[tokens.start[pair] + 1] == ord(".")) & (tokens.gap[pair + 1] == LINE)]
    initials = np.zeros(len(tokens), bool)
    initials[pair] = ~tokens.stop[pair + 1] & ~(tokens.stop[pair - 1] & (tokens.gap[pair] == JOINED))
    return initials


def _after_non(tokens: Tokens, start: Array) -> Array:
    """Non-Hodgkin lymphoma is no Hodgkin lymphoma."""
    prefixes = tokens.words.stem == _NON
    return np.asarray(prefixes[tokens.word[start - 1]] & (tokens.gap[start] == JOINED))


def _covered(start: Array, end: Array) -> Array:
    """Whether each span lies inside a longer one. The spans are sorted."""
    opens = changes(start)
    same_start, reach = np.cumsum(opens) - 1, end.compress(np.roll(opens, -1))
    earlier_reach = np.append(0, np.maximum.accumulate(reach))
    return np.asarray((end < reach[same_start]) | (end <= earlier_reach[same_start]))
