"""Proposes house rules from indexed records, in the rules' own language."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from kvindex.base.arrays import Array, Sparse, row_of, sparse, with_values
from kvindex.base.progress import Progress, no_progress
from kvindex.categories.lexicon import Lexicon
from kvindex.categories.terms import TermKind, TermRules
from kvindex.documents.document import Document
from kvindex.documents.subjects import SubjectResolver
from kvindex.matching.matcher import Matcher, in_batches
from kvindex.model.training import indexed_records
from kvindex.vocabulary.vocabulary import Vocabulary

_GAP = 3
_MAX_ALTERNATIVES = 8
_RIVALS = 300  # the patterns that are weighed for each concept
_NEVER = 4  # times `min_records`: how often a concept must be named in vain before it is worth forbidding


class _Proposal(NamedTuple):
    records: int  # that it would get right
    text: str


def propose_rules(
    documents: Iterable[Document],
    vocabulary: Vocabulary,
    lang: str = "en",
    precision: float = 0.8,
    min_records: int = 5,
    limit: int = 200,
    progress: Progress = no_progress,
) -> str:
    """The text of a rules file. Each rule has a comment with its counts on these records."""
    matcher = Matcher.compile(vocabulary, lang)
    records, _ = indexed_records(documents, SubjectResolver(vocabulary, lang))
    # Copies of a text are no further evidence.
    records = list({document.text: (document, concepts) for document, concepts in records}.values())
    texts = [document for document, _ in records]
    rows = np.repeat(np.arange(len(records)), [len(concepts) for _, concepts in records])
    columns = np.array([concept for _, concepts in records for concept in concepts])
    holders = sparse(columns, rows, 1, (len(vocabulary), len(records)))
    rules = TermRules(matcher.language, phrases=False, gap=_GAP, affirmed=True)
    lexicon, counts = Lexicon.fit(texts, rules, progress=progress)
    coverer = _Coverer(lexicon, with_values(counts, 1), precision, min_records)

    proposals, assigned = [], np.diff(holders.indptr)
    common = np.flatnonzero(assigned >= min_records).tolist()
    for done, concept in enumerate(common):
        progress("Looking for rules", done, len(common))
        members = row_of(holders, concept)[0]
        terms, covered = coverer.cover(members)
        if terms:
            right, patterns = int(covered[members].sum()), " ".join(lexicon.spellings[term] for term in terms)
            note = f"# right in {right:,} of {covered.sum():,} records; {len(members):,} have the term"
            proposals.append(_Proposal(right, f"{note}\nforce {_name(vocabulary, concept, lang)} if {{{patterns}}}"))
    named = sum(_named(matcher, texts), np.zeros(len(vocabulary), np.int64))
    for concept in np.flatnonzero((named >= _NEVER * min_records) & (assigned == 0)).tolist():
        note = f"# named in {named[concept]:,} records, and assigned to none"
        # A trained model seldom suggests such a term anyway, so these come after the rest.
        proposals.append(
            _Proposal(-len(records) + named[concept], f"{note}\nforbid {_name(vocabulary, concept, lang)}")
        )
    best = sorted(proposals, key=lambda each: -each.records)[:limit]
    heading = f"# {len(best):,} rules proposed from {len(records):,} records. Expect less of them on other records."
    return "\n\n".join([heading, *(each.text for each in best)]) + "\n"


class _Coverer:
    def __init__(self, lexicon: Lexicon, present: Sparse, precision: float, min_records: int) -> None:
        self._lexicon, self._present, self._holders = lexicon, present, present.T.tocsr()
        self._precision, self._min_records = precision, min_records

    def cover(self, members: Array) -> tuple[list[int], Array]:
        """Greedy set cover: terms that point to these records, and the records that have any of them."""
        lexicon, covered = self._lexicon, np.zeros(self._present.shape[0], bool)
        terms, right = np.unique(self._present[members].indices, return_counts=True)
        usable = self._is_sound(right, lexicon.records[terms]) & (lexicon.kinds[terms] != TermKind.FUNCTION_WORD)
        # Of equals, a word is easier to read than a pair.
        terms = terms[usable][np.lexsort((lexicon.kinds[terms[usable]], -right[usable]))][:_RIVALS]
        is_member, chosen = np.zeros(len(covered), bool), list[int]()
        is_member[members] = True
        holders = self._holders[terms]
        while len(terms) and len(chosen) < _MAX_ALTERNATIVES:
            right, fresh = holders @ (is_member & ~covered), holders @ ~covered
            gain = np.where(self._is_sound(right, fresh), right - 2 * (fresh - right), -np.inf)
            if gain[best := int(gain.argmax())] == -np.inf:
                break
            chosen.append(int(terms[best]))
            covered[row_of(holders, best)[0]] = True
        return chosen, covered

    def _is_sound(self, right: Array, total: Array) -> Array:
        """Among so many patterns some are right by luck, so each is charged one error more than it made."""
        return np.asarray((right >= self._min_records) & (right >= self._precision * (total + (self._precision < 1))))


def _named(matcher: Matcher, documents: list[Document]) -> Iterator[Array]:
    for group in in_batches(documents):
        batch = matcher.analyze(group)
        whole = batch.total(batch.mentions.exact & ~batch.mentions.covered) > 0
        yield np.bincount(batch.found.concept[whole], minlength=batch.shape[1])


def _name(vocabulary: Vocabulary, concept: int, lang: str) -> str:
    """Its label, if that can be written and means nothing else, or else its URI."""
    label, uri = vocabulary.label(concept, lang), vocabulary.uris[concept]
    is_plain = label[0].isalpha() and label == " ".join(label.split()) and not {"<", ">"} & set(label)
    if is_plain and vocabulary.lookup.resolve(label, label, lang) == [concept]:
        return f"<{label}>"
    return '<"' + uri.replace("\\", "\\\\").replace('"', '\\"') + '">' if {"<", ">"} & set(uri) else f"<{uri}>"
