"""A model as the server offers it. The API and the workbench both get their suggestions here."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from kvindex.documents.document import Document
from kvindex.documents.suggestion import Suggestion
from kvindex.model.model import Model
from kvindex.patterns.rules import Rules
from kvindex.text.languages import primary_code
from kvindex.vocabulary.vocabulary import Vocabulary


@dataclass(frozen=True, eq=False)
class Project:
    id: str
    model: Model
    vocabulary_id: str
    version: int | None  # the ModelVersion in use, or none for the model that the server was started with
    modified: datetime | None
    rules: Rules | None = None

    @property
    def vocabulary(self) -> Vocabulary:
        return self.model.vocabulary

    @property
    def lang(self) -> str:
        return self.model.lang

    @cached_property
    def languages(self) -> list[str]:
        """Those that the vocabulary has labels in. Labels with no tag count as the model's."""
        return sorted({primary_code(self.lang), *filter(None, self.vocabulary.languages())})

    def suggest(
        self,
        document: Document,
        limit: int | None = None,
        threshold: float | None = None,
        *,
        explain: bool = True,
        qualifiers: bool = False,
    ) -> list[Suggestion]:
        return next(self.suggest_many([document], limit, threshold, explain=explain, qualifiers=qualifiers))[1]

    def suggest_many(
        self,
        documents: Iterable[Document],
        limit: int | None = None,
        threshold: float | None = None,
        *,
        explain: bool = False,
        qualifiers: bool = False,
    ) -> Iterator[tuple[Document, list[Suggestion]]]:
        return self.model.suggest_many(
            documents, limit, threshold, explain=explain, rules=self.rules, qualifiers=qualifiers
        )
