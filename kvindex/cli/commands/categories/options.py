"""Options that several of the `categories` commands share."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, fields
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from kvindex.cli.options import FILE

if TYPE_CHECKING:
    from kvindex.categories.scheme import Scheme
    from kvindex.categories.training import Recipe
    from kvindex.documents.document import Document

_Command = Callable[..., None]

METHODS = ["combined", "jdi", "keywords", "bayes", "list", "svm"]

scheme = click.option(
    "--scheme",
    metavar="jd|st|FILE",
    help="jd for disciplines (the default), st for semantic types, or a file written by `kvindex categories train`.",
)
attribute = click.option("--attribute", metavar="NAME", help="Use only this attribute of the scheme.")
method = click.option(
    "--method",
    type=click.Choice(METHODS, case_sensitive=False),
    default="combined",
    help="jdi is the paper's word vectors, list a decision list. Default: combined, which is svm with jdi.",
)


def limit(default: int, what: str) -> Callable[[_Command], _Command]:
    text = f"Give at most N {what}. Default: {default}."
    return click.option("--limit", type=click.IntRange(min=1), default=default, metavar="N", help=text)


def open_scheme(source: str | None, attribute: str | None) -> Scheme:
    from kvindex.categories.scheme import Scheme

    whole = Scheme.load(source or "jd")
    return whole.only(attribute) if attribute else whole


@dataclass(frozen=True)
class Learning:
    """Where records' true categories come from, and how to learn them."""

    journals: Path | None
    field: tuple[str, ...]
    headings: tuple[Path, ...]
    keywords: Path | None
    feature: tuple[str, ...]
    count: str | None
    no_variants: bool
    no_phrases: bool
    sparse: int | None
    synsets: Path | None
    lang: str | None

    @property
    def files(self) -> list[Path | None]:
        return [self.journals, self.keywords, self.synsets, *self.headings]

    @property
    def shapes_training(self) -> bool:
        terms = [self.no_variants, self.no_phrases, self.sparse, self.synsets]
        return any([self.keywords, self.feature, self.count, self.lang, *terms])

    def with_truth(self, documents: Iterable[Document]) -> list[Document]:
        from kvindex.categories.journals import Journals
        from kvindex.categories.lists import attach_by_heading, read_lists

        if self.journals:
            documents = Journals.read(self.journals).attach(documents)
        for path in self.headings:
            documents = attach_by_heading(documents, _attribute_of(path), read_lists(path))
        return list(documents)

    def attributes(self) -> list[str]:
        return [*(["jd"] if self.journals else []), *self.field, *map(_attribute_of, self.headings)]

    def recipe(self) -> Recipe:
        if not self.attributes():
            raise click.UsageError("Say where the categories come from: give --journals, --field or --headings.")
        from kvindex.categories.lists import read_lists
        from kvindex.categories.training import Recipe
        from kvindex.patterns.synsets import read_synsets

        return Recipe(
            self.attributes(),
            self.lang or "en",
            variants=not self.no_variants,
            phrases=not self.no_phrases,
            by_occurrence=self.count == "words",
            features=self.feature,
            withheld=[name for path in self.headings for names in read_lists(path).values() for name in names],
            keywords=read_lists(self.keywords) if self.keywords else {},
            gap=self.sparse or 0,
            synsets=read_synsets(self.synsets) if self.synsets else (),
        )


def _attribute_of(path: Path) -> str:
    return path.name.partition(".")[0] or path.name


def learning(command: _Command) -> _Command:
    """Give a command its `learning`."""

    def option(name: str, metavar: str, text: str, multiple: bool = False) -> Callable[[_Command], _Command]:
        kind = FILE if metavar == "FILE" else str
        return click.option(name, type=kind, multiple=multiple, metavar=metavar, help=text + " Repeatable." * multiple)

    @option("--journals", "FILE", "Records inherit their journals' descriptors from this serials XML or table.")
    @option("--field", "NAME", "Records have their categories in this metadata field, or in `subjects`.", multiple=True)
    @option("--headings", "FILE", "Lines of a category and the subjects that put a record in it.", multiple=True)
    @option("--keywords", "FILE", "Lines of a category and its keywords. Default: each category's name.")
    @option(
        "--feature", "NAME", "Learn from this metadata field, or from `subjects`, as well as the text.", multiple=True
    )
    @click.option(
        "--count",
        type=click.Choice(["records", "words"], case_sensitive=False),
        help="Count the records that have a word (the default), or its occurrences.",
    )
    @click.option("--no-variants", is_flag=True, help="Keep the forms of a word apart.")
    @click.option("--no-phrases", is_flag=True, help="Use single words only.")
    @click.option(
        "--sparse", type=click.IntRange(1, 10), metavar="N", help="Also use pairs of words with up to N between them."
    )
    @option("--synsets", "FILE", "Lines such as {disease illness}, whose words count as one.")
    @option("--lang", "L", "The language, as a code. Default: en.")
    @wraps(command)
    def run(**given: Any) -> None:
        command(learning=Learning(*(given.pop(each.name) for each in fields(Learning))), **given)

    return run
