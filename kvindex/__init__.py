"""Assign terms from a controlled vocabulary to documents."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from kvindex.base.errors import InputError as InputError
    from kvindex.categories.scheme import Scheme as Scheme
    from kvindex.categories.training import Recipe as Recipe
    from kvindex.documents.document import Document as Document
    from kvindex.documents.document import Subject as Subject
    from kvindex.documents.reading import read_documents as read_documents
    from kvindex.documents.suggestion import Suggestion as Suggestion
    from kvindex.model.model import Model as Model
    from kvindex.patterns.extraction import Patterns as Patterns
    from kvindex.patterns.rules import Rules as Rules
    from kvindex.reports.audit import audit as audit
    from kvindex.reports.evaluation import evaluate as evaluate
    from kvindex.vocabulary.vocabulary import Vocabulary as Vocabulary

# Imported on first use, so that `kvindex --help` does not wait for NumPy.
_HOMES = {
    "Document": "documents.document",
    "InputError": "base.errors",
    "Model": "model.model",
    "Patterns": "patterns.extraction",
    "Recipe": "categories.training",
    "Rules": "patterns.rules",
    "Scheme": "categories.scheme",
    "Subject": "documents.document",
    "Suggestion": "documents.suggestion",
    "Vocabulary": "vocabulary.vocabulary",
    "audit": "reports.audit",
    "evaluate": "reports.evaluation",
    "read_documents": "documents.reading",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'kvindex' has no attribute {name!r}")
    return getattr(import_module(f"kvindex.{_HOMES[name]}"), name)
