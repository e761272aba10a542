"""Moving a model to another edition of its vocabulary, without the corpus that it was trained on."""

import logging
from dataclasses import replace
from pathlib import Path

from kvindex.base.progress import no_progress
from kvindex.evidence.embeddings import Embeddings
from kvindex.matching.matcher import Matcher
from kvindex.model.model import Model
from kvindex.vocabulary.editions import Succession, follow
from kvindex.vocabulary.synonyms import local_synonyms, with_synonyms
from kvindex.vocabulary.vocabulary import Vocabulary

logger = logging.getLogger(__name__)


def upgrade(model: Model, edition: Vocabulary, synonyms: Path | None = None) -> tuple[Model, Succession]:
    """What was learned about a concept goes to its successors, and so do its local synonyms."""
    succession = follow(model.vocabulary, edition, model.lang)
    own = local_synonyms(model.vocabulary)
    if lost := [text for concept, text in own if not succession.of(concept)]:
        logger.warning("These local synonyms were dropped with their concepts: %s", "; ".join(lost))
    carried = [(heir, text) for concept, text in own for heir in succession.of(concept)]
    edition = with_synonyms(edition, carried, model.lang).with_synonyms(synonyms, model.lang)
    successors = succession.matrix()
    # Labels change between editions, so their vectors are made again.
    sources = [
        Embeddings.of(source.encoder, edition, model.lang, no_progress)
        if isinstance(source, Embeddings)
        else source.renumbered(successors)
        for source in model.sources
    ]
    matcher = Matcher.compile(edition, model.lang)
    if matcher.language.tools != model.matcher.language.tools:
        logger.warning("Words are now reduced by other tools than in training, so training again would do better.")
    return replace(model, matcher=matcher, sources=sources), succession
