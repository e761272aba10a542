"""Models that have not seen the records which they are to judge.

A model holds its training records in its index of similar records, its word statistics and its counts of usage, so a
wrong term in one of them would find support in all three. Only fitting those again without the record removes it.
"""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from kvindex.base.arrays import Array
from kvindex.base.progress import Progress
from kvindex.evidence.borrowed import Borrowed
from kvindex.evidence.embeddings import Embeddings
from kvindex.model.fingerprints import Fingerprints
from kvindex.model.methods import METHODS
from kvindex.model.model import Model
from kvindex.model.training import Record, build_corpus, shuffled
from kvindex.ranking.learning import defaults

logger = logging.getLogger(__name__)

FOLDS = 5
# With less of its catalogue than this at hand, the evidence is unlike what the model's own ranker learned from.
_ENOUGH = 0.5


def unbiased_models(
    model: Model, records: Sequence[Record], catalogue: Sequence[Record], progress: Progress
) -> Iterator[tuple[Model, list[int]]]:
    """Models, each with the positions of the records that it may judge. `catalogue` is more to learn from."""
    trained_on = np.array([document.text in model.fingerprints for document, _ in records], bool)
    if not trained_on.all():
        yield model, np.flatnonzero(~trained_on).tolist()
    if not trained_on.any():
        return
    audited = {document.text for document, _ in records}
    others = [record for record in catalogue if record[0].text not in audited]
    corpus = build_corpus(shuffled([*records, *others]), model.matcher, progress=progress)
    if len(corpus) < _ENOUGH * model.records:
        logger.warning(
            f"The model was trained on {trained_on.sum():,} of these records, so they were judged by evidence "
            f"from the {len(corpus):,} records at hand, not its {model.records:,}. Name the rest with --catalogue."
        )
        model = replace(model, method="full", ranker=defaults().start, screen=defaults().screen)
    positions = np.flatnonzero(trained_on)
    # A few records in a large catalogue can all be left out at once.
    folds = np.array_split(_copies_together(records, positions), min(-(-FOLDS * len(positions) // len(corpus)), FOLDS))
    for done, fold in enumerate(filter(len, folds)):
        progress("Learning without the audited records", done, len(folds))
        hidden = Fingerprints.of(records[position][0].text for position in fold)
        rest = corpus[np.flatnonzero([each.text not in hidden for each in corpus.documents])]
        sources = [kind.fit(rest) for kind in METHODS[model.method].sources]
        sources += [each for each in model.sources if isinstance(each, Borrowed | Embeddings)]
        yield replace(model, sources=sources, records=len(rest)), fold.tolist()


def _copies_together(records: Sequence[Record], positions: Array) -> Array:
    return np.array([own[0] for _, own in shuffled((records[each][0], [each]) for each in positions.tolist())])
