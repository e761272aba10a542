"""JSON Lines. With several vocabularies, each result names its own."""

from collections.abc import Sequence

from kvindex.documents.document import Document
from kvindex.documents.jsonl import format_line, format_results, result_of
from kvindex.documents.reviewed import additions
from kvindex.documents.writers import Terms, Writer, best_first, encoded


def _render(document: Document, terms: Sequence[Terms]) -> bytes:
    if len(terms) == 1:
        return encoded(format_results(document, terms[0].suggestions))
    results = [result_of(each) | {"vocabulary": source.vocabulary.name} for each, source in best_first(terms)]
    return encoded(format_line(document, results))


def _render_reviewed(document: Document, terms: Sequence[Terms]) -> bytes:
    return encoded(
        format_line(document, [result_of(each) | additions(each)._asdict() for each, _ in best_first(terms)])
    )


JSONL = Writer(_render)
REVIEWED_JSONL = Writer(_render_reviewed)
