"""A spaCy pipeline component: `nlp.add_pipe("kvindex", config={"model": "own.model"})`. See docs/spacy.md."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from spacy.language import Language
from spacy.tokens import Doc

if TYPE_CHECKING:
    from kvindex.documents.suggestion import Suggestion
    from kvindex.model.model import Model
    from kvindex.patterns.rules import Rules

_MODEL_FILE, _RULES_FILE = "model.kvx", "house.rules"
_MENTIONS = ("label", "abbreviation", "rule")


@Language.factory(
    "kvindex",
    assigns=["doc.spans"],
    default_config={
        "model": None, "vocab": None, "rules": None, "limit": None, "threshold": None,
        "qualifiers": False, "spans_key": "kvindex",
    },
)  # fmt: skip
def make_component(
    nlp: Language,
    name: str,
    model: str | None,
    vocab: str | None,
    rules: str | None,
    limit: int | None,
    threshold: float | None,
    qualifiers: bool,
    spans_key: str,
) -> "Indexer":
    if model and vocab:
        raise ValueError("give model or vocab, not both: a model holds its own vocabulary")
    return Indexer(nlp.lang or "en", model, vocab, rules, limit, threshold, qualifiers, spans_key)


class Indexer:
    """Files are opened on first use, since a saved pipeline has its own copies and the originals may be gone.

    spaCy imports this module for every pipeline, so kvindex itself is imported late.
    """

    def __init__(
        self,
        lang: str,
        model_file: str | None,
        vocab: str | None,
        rules_file: str | None,
        limit: int | None,
        threshold: float | None,
        qualifiers: bool,
        spans_key: str,
    ) -> None:
        self._lang, self._model_file, self._vocab, self._rules_file = lang, model_file, vocab, rules_file
        self.limit, self.threshold, self.qualifiers, self.spans_key = limit, threshold, qualifiers, spans_key
        self._register()

    @cached_property
    def _model(self) -> "Model":
        """Private, because spaCy takes an attribute `model` for a neural network."""
        from kvindex import Model, Vocabulary

        if self._model_file:
            return Model.load(self._model_file)
        return Model.untrained(Vocabulary.load(self._vocab or "demo"), self._lang)

    @cached_property
    def rules_text(self) -> str:
        from kvindex.base.files import read_text

        return read_text(Path(self._rules_file)) if self._rules_file else ""

    @cached_property
    def rules(self) -> "Rules | None":
        from kvindex import Rules

        source = self._rules_file or _RULES_FILE
        return Rules.parse(self.rules_text, self._model, source=source, seconds=None) if self.rules_text else None

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 256) -> Iterator[Doc]:
        from kvindex import Document

        self._register()
        waiting = iter(docs)
        while group := list(islice(waiting, batch_size)):
            documents = [Document(doc.text, metadata=doc._.metadata or {}) for doc in group]
            results = self._model.suggest_many(
                documents, self.limit, self.threshold, explain=True, rules=self.rules, qualifiers=self.qualifiers
            )
            for doc, (_, suggestions) in zip(group, results, strict=True):
                yield self._annotated(doc, suggestions)

    def to_disk(self, path: str | Path, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(parents=True, exist_ok=True)
        self._model.save(Path(path, _MODEL_FILE))
        Path(path, _RULES_FILE).write_text(self.rules_text, encoding="utf-8")

    def from_disk(self, path: str | Path, exclude: Iterable[str] = ()) -> Self:
        self._model_file, self._rules_file = str(Path(path, _MODEL_FILE)), str(Path(path, _RULES_FILE))
        for name in ("_model", "rules_text", "rules"):
            vars(self).pop(name, None)
        # Read now, so that the folder may go.
        self._model, self.rules  # noqa: B018
        return self

    def _annotated(self, doc: Doc, suggestions: "list[Suggestion]") -> Doc:
        """Plain lists and dictionaries, so that a Doc can still be serialised."""
        results, spans = list[dict[str, Any]](), {}
        for each in suggestions:
            result = {"uri": each.uri, "label": each.label, "notation": each.notation, "score": each.score}
            results.append(result | {"rules": list(each.rules), "qualifiers": list(map(asdict, each.qualifiers))})
            for passage in each.evidence.passages if each.evidence else ():
                span = doc.char_span(passage.start, passage.end, each.label, each.uri, alignment_mode="expand")
                if span is not None and passage.kind in _MENTIONS:
                    spans[span.start, span.end, each.uri] = span
        doc._.suggestions, doc.spans[self.spans_key] = results, [spans[key] for key in sorted(spans)]
        return doc

    @staticmethod
    def _register() -> None:
        """Also on use, because a process that unpickles a pipeline never runs `__init__`."""
        for name in ("suggestions", "metadata"):
            if not Doc.has_extension(name):
                Doc.set_extension(name, default=None)
