"""Options and steps that several commands share."""

from __future__ import annotations

import math
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from kvindex.base.errors import InputError

if TYPE_CHECKING:
    from kvindex.model.model import Model


# The library reports a missing file, in one line and with a remedy.
FILE = click.Path(path_type=Path, readable=False)


class _Probability(click.FloatRange):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        # Click lets "nan" through any range.
        if math.isnan(number := super().convert(value, param, ctx)):
            self.fail(f"{value} is not a number from 0 to 1.", param, ctx)
        return number


PROBABILITY = _Probability(0, 1)

model_file = click.option(
    "--model", "model_file", type=FILE, metavar="FILE", help="A model written by `kvindex train`."
)
vocab = click.option("--vocab", metavar="V", help="A vocabulary file, or the name of an installed one.")
lang = click.option("--lang", metavar="L", help="The language, as a code. Default: the model's, else en.")
jobs = click.option("--jobs", type=click.IntRange(1, 256), default=1, metavar="N", help="Processes to use. Default: 1.")
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
output = click.option(
    "--output",
    type=FILE,
    metavar="FILE",
    # If standard output is redirected, /dev/stdout leads to a file that must not be replaced.
    callback=lambda context, parameter, path: None if str(path) in ("-", "/dev/stdout") else path,
    help="Write to this file, not to standard output.",
)
synonyms = click.option(
    "--synonyms", type=FILE, metavar="FILE", help="Local synonyms: rows of a concept's URI or label, then its synonyms."
)
method = click.option(
    "--method",
    type=click.Choice(["full", "kea", "chains"], case_sensitive=False),
    default="full",
    help="full (the default) uses all evidence; kea is the KEA system; chains adds lexical chains to kea.",
)
starter = click.option(
    "--no-starter",
    "starter",
    flag_value=False,
    default=True,
    help="Do not build on the starter model that ships for MeSH or AGROVOC.",
)


def open_model(
    model_file: Path | None, vocab: str | None, lang: str | None, synonyms: Path | None = None, *, starter: bool = True
) -> Model:
    """The saved model, or else an untrained one for the vocabulary."""
    if model_file and vocab:
        raise click.UsageError("Give --model or --vocab, not both: a model holds its own vocabulary.")
    if model_file and synonyms:
        raise click.UsageError("Put synonyms into a model with `kvindex model upgrade FILE --synonyms FILE`.")
    from kvindex.model.model import Model
    from kvindex.text.languages import primary_code
    from kvindex.vocabulary.vocabulary import Vocabulary

    if not model_file:
        vocabulary = Vocabulary.load(vocab or "demo").with_synonyms(synonyms, lang or "en")
        return Model.untrained(vocabulary, lang or "en", starter=starter)
    model = Model.load(model_file)
    if model.starter and not starter:
        raise InputError(model_file, "it was trained on top of a starter", "Give --no-starter to `kvindex train`.")
    if lang and primary_code(lang) != primary_code(model.lang):
        cause = f"it was trained for {model.lang!r}, not {lang!r}"
        raise InputError(model_file, cause, "Leave --lang out, or train a model in that language.")
    return model
