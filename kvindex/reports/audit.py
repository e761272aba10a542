"""An audit of the terms that records already have: likely bloopers and likely omissions, with reasons."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np

from kvindex.base.arrays import Array, offsets_of, owners, sparse
from kvindex.base.progress import Progress, no_progress
from kvindex.documents.document import Document
from kvindex.documents.subjects import SubjectResolver
from kvindex.documents.suggestion import Evidence
from kvindex.evidence.source import Candidates
from kvindex.evidence.statistics import Statistics
from kvindex.matching.matcher import in_batches
from kvindex.matching.pairs import Pairs
from kvindex.model.explaining import Explainer
from kvindex.model.model import Model
from kvindex.model.training import Record, indexed_records
from kvindex.ranking.shortlist import log_odds_of, shortlist
from kvindex.reports.suspicion import Suspicion, omission_chances
from kvindex.reports.unbiased import unbiased_models

DEFAULT_THRESHOLD = 0.5
# An indexer who has the text in view can dismiss a doubt at a glance, so it pays to raise more.
DOUBT_THRESHOLD = 0.1


@dataclass(frozen=True)
class Finding:
    kind: str  # "blooper" or "omission"
    score: float  # how likely it is a mistake, from 0 to 1
    document_id: str
    title: str
    uri: str
    label: str
    probability: float  # that an indexer would assign the term
    reasons: list[str]


@dataclass(frozen=True)
class Audit:
    records: int
    terms: int
    refitted: int  # records that the model was trained on, and so were judged without it
    bloopers: list[Finding]  # worst first
    omissions: list[Finding]


def audit(
    model: Model,
    documents: Iterable[Document],
    catalogue: Iterable[Document] = (),
    threshold: float = DEFAULT_THRESHOLD,
    progress: Progress = no_progress,
) -> Audit:
    """Judge the documents' subjects. If they are part of the training records, give the rest as `catalogue`."""
    if not 0 <= threshold <= 1:
        raise ValueError(f"threshold must be from 0 to 1, not {threshold}")
    records, _ = indexed_records(documents, SubjectResolver(model.vocabulary, model.lang))
    rest = list(catalogue)
    others = indexed_records(rest, SubjectResolver(model.vocabulary, model.lang))[0] if rest else []
    findings: list[Finding] = []
    done = refitted = 0
    for unbiased, positions in unbiased_models(model, records, others, progress):
        for verdict in verdicts(unbiased, [records[each] for each in positions]):
            findings += _findings(unbiased, verdict, threshold)
            done += verdict.candidates.batch.shape[0]
            progress("Auditing", done, len(records))
        refitted += len(positions) * (unbiased is not model)
    findings.sort(key=lambda each: (-each.score, each.document_id, each.label))
    bloopers, omissions = ([each for each in findings if each.kind == kind] for kind in ("blooper", "omission"))
    return Audit(len(records), sum(len(concepts) for _, concepts in records), refitted, bloopers, omissions)


class Judgement(NamedTuple):
    uri: str
    score: float  # the probability that an indexer would assign the term
    evidence: Evidence
    doubts: list[str]  # the reasons against it, if it may be a blooper


def judge(model: Model, document: Document, concepts: list[int]) -> list[Judgement]:
    """One record's terms, while it is being indexed. If the model was trained on it, fewer are doubted."""
    if not concepts:
        return []
    verdict = next(verdicts(model, [(document, concepts)]))
    assigned = np.flatnonzero(verdict.assigned)
    explainer = Explainer(verdict.candidates, model.sources, model.ranker, model.lang, [assigned])
    judgements = []
    for pair in assigned.tolist():
        uri, evidence = model.vocabulary.uris[verdict.candidates.pairs.concept[pair]], explainer.evidence(pair)
        doubts = list(_against(evidence, verdict, pair)) if verdict.mistake[pair] >= DOUBT_THRESHOLD else []
        judgements.append(Judgement(uri, round(float(verdict.probability[pair]), 4), evidence, doubts))
    return judgements


class Verdict(NamedTuple):
    """For a batch of records. Arrays have an item for each candidate, and every assigned term is a candidate."""

    candidates: Candidates
    assigned: Array
    probability: Array
    mistake: Array  # the chance that the record is wrong to have it, or to lack it
    company: Array  # above 0 if it is often assigned together with the record's other terms
    uses: Array  # by concept


def verdicts(model: Model, records: Sequence[Record]) -> Iterator[Verdict]:
    """The model must not have been trained on the records."""
    none = Pairs(np.zeros(0, np.int64), (0, len(model.vocabulary))).matrix(np.zeros(0))
    suspicion = Suspicion(next((each.subjects for each in model.sources if isinstance(each, Statistics)), none))
    subjects = (concepts for _, concepts in records)
    for group in in_batches(document for document, _ in records):
        batch, own = model.matcher.analyze(group), list(islice(subjects, len(group)))
        terms = sparse(owners(offsets_of([len(each) for each in own])), np.concatenate(own), 1, batch.shape)
        candidates = shortlist(model.sources, model.screen, batch, Pairs.union([terms], batch.shape))
        pairs, log_odds = candidates.pairs, log_odds_of(model.ranker, candidates)
        assigned, named = pairs.values_in(terms) > 0, batch.lift(pairs)(batch.counts) > 0
        # Indexers choose the most specific term, and then rightly leave out the broader one.
        mistake = omission_chances(log_odds).astype(float) * (pairs.values_in(terms @ model.vocabulary.broader) == 0)
        company = np.zeros(len(pairs))
        mistake[assigned], company[assigned] = suspicion.of_assigned(terms, log_odds[assigned], named[assigned])
        scores = model.exhaustivity.calibrate(log_odds, pairs.document)
        yield Verdict(candidates, assigned, scores, mistake, company, suspicion.uses)


def _findings(model: Model, verdict: Verdict, threshold: float) -> Iterator[Finding]:
    pairs, documents = verdict.candidates.pairs, verdict.candidates.batch.documents
    flagged = np.flatnonzero((verdict.mistake >= threshold) & (verdict.mistake > 0))
    if not len(flagged):
        return
    chosen = np.split(flagged, np.searchsorted(flagged, pairs.offsets[1:-1]))
    explainer = Explainer(verdict.candidates, model.sources, model.ranker, model.lang, chosen)
    for pair in flagged.tolist():
        document, evidence = documents[pairs.document[pair]], explainer.evidence(pair)
        uri, label, _ = model.vocabulary.heading(int(pairs.concept[pair]), model.lang)
        kind = "blooper" if verdict.assigned[pair] else "omission"
        reasons = _against(evidence, verdict, pair) if verdict.assigned[pair] else _in_favour(evidence)
        score, probability = (round(float(each[pair]), 4) for each in (verdict.mistake, verdict.probability))
        yield Finding(kind, score, document.id, document.title, uri, label, probability, list(reasons))


def _against(evidence: Evidence, verdict: Verdict, pair: int) -> Iterator[str]:
    yield _mentions(evidence) if evidence.occurrences else "the text never names it"
    if not evidence.chain:
        yield "no linked term occurs"
    if verdict.uses.any() and not verdict.uses[verdict.candidates.pairs.concept[pair]]:
        yield "no other record has it"
    elif verdict.uses.any() and not evidence.similar_records:
        yield "no similar record has it"
    if (coherence := verdict.candidates.features.get("jd_coherence")) is not None and coherence[pair] < 0:
        yield "it is used in other disciplines"
    if verdict.company[pair] < 0:
        yield "it seldom goes with the record's other terms"


def _in_favour(evidence: Evidence) -> Iterator[str]:
    if evidence.occurrences:
        yield _mentions(evidence)
    if evidence.similar_records:
        yield "similar records have it: " + ", ".join(each.document_id for each in evidence.similar_records)
    if weighty := [each.description for each in evidence.features if each.weight > 0]:
        yield f"weighed most: {weighty[0]}"


def _mentions(evidence: Evidence) -> str:
    times = "once" if evidence.occurrences == 1 else f"{evidence.occurrences:,} times"
    return f"the text names it {times} (“{' '.join(evidence.passages[0].text.split())}”)"
