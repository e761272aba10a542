"""What a worker does with a batch of documents."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeVar

from kvindex.base.errors import InputError
from kvindex.batch.routing import language_of
from kvindex.documents.document import Document
from kvindex.documents.writers import Terms
from kvindex.model.model import Model
from kvindex.text.languages import primary_code

if TYPE_CHECKING:
    from kvindex.patterns.rules import Rules

Result = TypeVar("Result")


@dataclass(frozen=True)
class Job:
    """Each document goes to all the models, or if they differ in language, to all those of its language."""

    models: Sequence[Model]
    limit: int | None
    threshold: float | None
    explain: bool
    render: Callable[[Document, Sequence[Terms]], bytes]
    rules: "Rules | None" = None
    qualifiers: bool = False

    def __call__(self, documents: Sequence[Document]) -> list[bytes | InputError]:
        try:
            return self._rendered(documents)
        except Exception as error:
            if len(documents) > 1:
                # Whatever one document sets off, the others in its batch are not to blame.
                return [result for document in documents for result in self([document])]
            cause = f"indexing it failed ({type(error).__name__}: {error})"
            return [InputError(f"document {documents[0].id}", cause, "Please report this, with the document.")]

    def _rendered(self, documents: Sequence[Document]) -> list[bytes | InputError]:
        routes = self._routes(documents)
        terms: list[list[Terms]] = [[] for _ in documents]
        for model in self.models:
            code = primary_code(model.lang)
            chosen = [number for number, route in enumerate(routes) if route == code]
            results = model.suggest_many(
                [documents[at] for at in chosen],
                self.limit,
                self.threshold,
                explain=self.explain,
                rules=self.rules,
                qualifiers=self.qualifiers,
            )
            for number, (_, suggestions) in zip(chosen, results, strict=True):
                terms[number].append(Terms(model.vocabulary, model.lang, suggestions))
        return [
            route if isinstance(route, InputError) else _or_problem(self.render, document, own)
            for route, document, own in zip(routes, documents, terms, strict=True)
        ]

    def _routes(self, documents: Sequence[Document]) -> list[str | InputError]:
        matchers = {primary_code(model.lang): model.matcher for model in self.models}
        if len(matchers) == 1:
            return [next(iter(matchers)) for _ in documents]
        return [_or_problem(language_of, document, matchers) for document in documents]


def _or_problem(step: Callable[..., Result], *arguments: object) -> Result | InputError:
    try:
        return step(*arguments)
    except InputError as problem:
        return problem
