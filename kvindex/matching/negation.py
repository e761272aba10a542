"""Which words a text negates ("no pleural effusion") or hedges ("possible pneumonia").

A cue reaches over a noun phrase or a list of them, and stops at any other function word. So in "no effect of aspirin
on stroke" only the effect is negated.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from kvindex.base.arrays import Array, distinct, expand, find, members
from kvindex.matching.cues import Role, cues_of
from kvindex.text.characters import code_points
from kvindex.text.tokens import JOINED, PAUSE, Tokens

if TYPE_CHECKING:
    from kvindex.matching.batch import Batch

# A word's stance is a set of these bits. LACKED goes with NEGATED, where the cue is a mere "without".
NEGATED, HEDGED, LACKED = 1, 2, 4

_REACH = 20
_FOLLOWING = {Role.NEGATES_FOLLOWING: NEGATED, Role.LACKS_FOLLOWING: NEGATED | LACKED, Role.HEDGES_FOLLOWING: HEDGED}
_PRECEDING = {Role.NEGATES_PRECEDING: NEGATED, Role.NEGATES_FIELD: NEGATED, Role.HEDGES_PRECEDING: HEDGED}
_BINDING = code_points("-.\u2010\u2011")


def word_stances(tokens: Tokens) -> Array:
    """For each token, its bits."""
    stances = np.zeros(len(tokens), np.uint8)
    if not (cues := cues_of(tokens.words.language)):
        return stances
    start, end, role = cues.find(tokens)
    roles = np.zeros(len(tokens), np.uint8)
    roles[start], longer = role, np.flatnonzero(end - start > 1)
    phrase, token = expand(start[longer], end[longer])
    roles[token] = role[longer[phrase]]
    governing = np.flatnonzero(role <= Role.HEDGES_PRECEDING)
    start, end, role = start[governing], end[governing], role[governing]
    after = np.minimum(end, len(tokens) - 1)
    # "No-till", "No. 5" and the gas in "NO synthase" negate nothing.
    in_capitals = tokens.words.acronym[tokens.word[start]] & ~tokens.words.acronym[tokens.word[after]]
    leads = ~np.isin(tokens.codes[tokens.end[end - 1]], _BINDING) & ~in_capitals & (end < len(tokens))
    is_answer = (tokens.codes[tokens.end[start - 1]] == ord(":")) & ((tokens.gap[after] != JOINED) | (after < end))
    follows = (role != Role.NEGATES_FIELD) | is_answer
    for kinds, valid, edge, step in ((_FOLLOWING, leads, end, 1), (_PRECEDING, follows, start - 1, -1)):
        bits = np.array([kinds.get(each, 0) for each in Role], np.uint8)[role]
        chosen = np.flatnonzero((bits > 0) & valid)
        cue, token = _reach(tokens, roles, edge[chosen], step)
        np.bitwise_or.at(stances, token, bits[chosen[cue]])
    stances[end[leads & (role == Role.NEGATES_NEXT_WORD) & (tokens.gap[after] == JOINED)]] |= NEGATED
    return stances


def mention_stances(batch: Batch) -> Array:
    """For each mention, its bits. A label that holds a cue, as "fever without rash" does, is not negated by it."""
    return np.asarray(batch.word_stances[batch.mentions.start])


def negated_and_hedged(batch: Batch) -> tuple[Array, Array]:
    """For each mention, whether it is negated, and whether it is hedged but not negated."""
    stances = mention_stances(batch)
    return (stances & NEGATED) > 0, (stances & (NEGATED | HEDGED)) == HEDGED


def ruled_out(batch: Batch) -> Array:
    """The sorted keys of (document, concept) pairs that the text denies.

    These are the concepts whose every mention is negated, and those that never occur and either are linked only to
    such or have only negated words of their label in the text.
    """
    stances, found = mention_stances(batch), batch.found
    negated = (stances & NEGATED) > 0
    # "Farming without pesticides" is about pesticides.
    lacked = np.flatnonzero(stances & LACKED)
    for mention in lacked[batch.tokens.sentence[batch.mentions.start[lacked]] == 0].tolist():
        negated[mention] = not _in_title(batch, int(batch.mentions.start[mention]))
    denied = batch.total(~negated) == 0
    links, width = batch.vocabulary.links, found.shape[1]

    def linked(keys: Array) -> tuple[Array, Array]:
        which, link = members(links.indptr, keys % width)
        return which, (keys - keys % width)[which] + links.indices[link]

    echoes = distinct(linked(found.keys[denied])[1])
    which, neighbours = linked(echoes)
    supported = np.append(which[find(found.keys[~denied], neighbours)[0]], find(found.keys, echoes)[0])
    return distinct(np.concatenate([found.keys[denied], np.delete(echoes, supported), _worded_only_in_denials(batch)]))


def _worded_only_in_denials(batch: Batch) -> Array:
    """Keys of concepts that never occur, as Pleura in "no pleural effusion"."""
    labels, (token, piece), concepts = batch.matcher.label_words, batch.label_pieces, batch.shape[1]
    stances, pieces = batch.word_stances[token], len(labels.pieces)
    negated = (stances & NEGATED) > 0
    negated[negated] = ((stances[negated] & LACKED) == 0) | (batch.tokens.sentence[token[negated]] > 0)
    words = batch.tokens.owner[token] * pieces + piece
    denied, affirmed = distinct(words[negated]), distinct(words[~negated])
    document, piece = np.divmod(np.delete(denied, find(affirmed, denied)[0]), pieces)
    which, entry = members(labels.concepts.indptr, piece)
    document, concept = document[which], labels.concepts.indices[entry]
    which, entry = members(labels.shares.indptr, concept)
    supported = which[find(affirmed, document[which] * pieces + labels.shares.indices[entry])[0]]
    keys = np.delete(document * concepts + concept, supported)
    return np.delete(keys, find(batch.found.keys, keys)[0])


def _in_title(batch: Batch, token: int) -> bool:
    document = batch.documents[batch.tokens.owner[token]]
    line = document.text[:1000].lstrip().partition("\n")[0].rstrip()
    return bool(document.metadata.get("title")) or "." not in line


def _reach(tokens: Tokens, roles: Array, edges: Array, step: int) -> tuple[Array, Array]:
    """(cue, token) for the words that cues govern. `edges` are the tokens next to them, and `step` the direction."""
    window = edges[:, None] + step * np.arange(_REACH)
    outside = (window < 0) | (window >= len(tokens))
    window, crossed = (each.clip(0, len(tokens) - 1) for each in (window, window + (step < 0)))
    role = roles[window]
    gap, mark = tokens.gap[crossed], tokens.codes[tokens.end[crossed - 1]]
    comma = (gap == PAUSE) & (mark == ord(","))
    inside_word = (gap == PAUSE) & (tokens.start[crossed] == tokens.end[crossed - 1] + 1) & (mark != ord(";"))
    # A list may follow a colon, and no other mark may stand between a cue and its first word.
    inside_word[:, 0] |= (mark[:, 0] == ord(":")) & (gap[:, 0] == PAUSE)
    comma[:, 0] = False
    passes = (role >= Role.PASSES) | ((role == Role.HEDGES_FOLLOWING) & (step > 0))
    clause_ends = outside | ((gap != JOINED) & ~comma & ~inside_word) | (role >= Role.ENDS)
    other_word = ~passes & (tokens.stop[window] | (role != Role.NONE))
    reached = ~np.logical_or.accumulate(clause_ends | other_word, axis=1)
    stopper = np.arange(len(edges)), reached.sum(axis=1) % _REACH
    ran_to_end = clause_ends[stopper]
    # A comma or an "and" may open a new clause, unless the shape of a list shows.
    is_list = (reached & (role == Role.OR)).any(axis=1) | ((reached & comma).sum(axis=1) > 1)
    joins = is_list | (ran_to_end & (step > 0))
    cut = (comma & ~is_list[:, None]) | ((role == Role.AND) & ~joins[:, None])
    if step < 0:
        # In "an effect on stroke was not seen", the cue is not about the stroke.
        reached &= (ran_to_end | (reached & cut).any(axis=1))[:, None]
    else:
        # Nor is it about the aspirin in "no aspirin effect".
        reached &= (is_list | outside[stopper] | (gap[stopper] != JOINED) | (role[stopper] != Role.TAKES_THE_CUE))[
            :, None
        ]
    cue, place = np.nonzero(reached & ~np.logical_or.accumulate(cut, axis=1))
    return cue, window[cue, place]
