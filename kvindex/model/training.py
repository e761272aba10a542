"""Turning documents with subjects into a corpus that the sources can learn from."""

import logging
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import partial
from itertools import chain, islice

from kvindex.base.errors import InputError
from kvindex.base.progress import Progress, no_progress
from kvindex.documents.document import Document
from kvindex.documents.subjects import SubjectResolver
from kvindex.evidence.corpus import Corpus
from kvindex.matching.matcher import Matcher, in_batches
from kvindex.parallel import ordered_map

logger = logging.getLogger(__name__)

Record = tuple[Document, list[int]]


def indexed_records(documents: Iterable[Document], resolver: SubjectResolver) -> tuple[list[Record], int]:
    """The documents that have a known subject, with their concepts, and the number of the others."""
    resolved = [
        (document, resolver.resolve(each for each in document.subjects if not each.suggested)) for document in documents
    ]
    if suggested := sum(each.suggested for document, _ in resolved for each in document.subjects):
        logger.warning(f"{suggested:,} subjects are kvindex's own suggestions (MARC field 883), and were left out.")
    records = [record for record in resolved if record[1]]
    if not records and resolver.unknown:
        cause = f"it has none of the corpus's subjects, such as {next(iter(resolver.unknown))!r}"
        raise InputError(resolver.vocabulary.name, cause, "Check --vocab and --lang.")
    if not records:
        remedy = 'Put a .key or .tsv file beside each text, or give each JSON record "subjects".'
        raise InputError("the corpus", "no document has subjects", remedy)
    resolver.warn_of_unknown()
    if left_out := len(resolved) - len(records):
        examples = ", ".join(islice((document.id for document, concepts in resolved if not concepts), 5))
        logger.warning(
            f"{left_out:,} of {len(resolved):,} documents have no known subject and were left out: {examples}"
        )
    return records, left_out


def shuffled(records: Iterable[Record]) -> list[Record]:
    """An order that mixes the records, depends on nothing but their texts, and keeps copies together in a fold."""
    return sorted(
        records, key=lambda record: (zlib.crc32(record[0].text[:300].encode(errors="replace")), record[0].text)
    )


def merged(records: Iterable[Record]) -> list[tuple[Document, dict[int, float]]]:
    """One record for each id and text, in which a concept weighs by the share of its indexers that chose it."""
    copies = defaultdict[tuple[str, str], list[Record]](list)
    for record in records:
        copies[record[0].id, record[0].text].append(record)
    return [(group[0][0], _shares([concepts for _, concepts in group])) for group in copies.values()]


def build_corpus(records: list[Record], matcher: Matcher, jobs: int = 1, progress: Progress = no_progress) -> Corpus:
    weighted = merged(records)
    subjects = (weights for _, weights in weighted)
    groups = ((group, list(islice(subjects, len(group)))) for group in in_batches(each for each, _ in weighted))
    parts, done = [], 0
    for _, part in ordered_map(partial(_analyze, matcher), groups, jobs):
        parts.append(part)
        done += len(part)
        progress("Analysing the records", done, len(weighted))
    return Corpus.join(parts, matcher.vocabulary)


def _shares(choices: list[list[int]]) -> dict[int, float]:
    if len(choices) == 1:
        return dict.fromkeys(choices[0], 1)
    return {concept: votes / len(choices) for concept, votes in Counter(chain.from_iterable(choices)).items()}


def _analyze(matcher: Matcher, group: tuple[list[Document], list[dict[int, float]]]) -> Corpus:
    return Corpus.of(matcher.analyze(group[0]), group[1])
