"""Telling which of a few languages a text is in."""

import re
from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec
from threading import Lock

from kvindex.base.language_names import language_code
from kvindex.text.languages import Language, fold

_OPENING_CHARACTERS = 4000
_WORD = re.compile(r"[\u3040-\u30ff\u4e00-\u9fff]|[^\W\d_]{2,}")
# Running text has about this share of stop words, or more. Another language shares a few of them by chance.
_USUAL_STOP_SHARE = 0.25
_loading = Lock()


def language_scores(text: str, languages: Sequence[str]) -> dict[str | None, float]:
    """From 0 to 1 for each language, and for `None`, which is none of them. Best first."""
    words = _WORD.findall(fold(text[:_OPENING_CHARACTERS]))
    with _loading:
        known = {name: _language(language_code(name) or name) for name in languages}
    fits = {name: max(_by_stop_words(words, each), _by_dictionary(words, each)) for name, each in known.items()}
    # Related languages can both have enough stop words, and the one with more must still lead.
    best = max(1, *fits.values())
    scores: dict[str | None, float] = {name: fit / best for name, fit in fits.items()}
    scores[None] = 1 - max(scores.values())
    return {name: round(scores[name], 4) for name in sorted(scores, key=lambda name: -scores[name])}


_language = cache(Language.named)


def _by_stop_words(words: list[str], language: Language) -> float:
    return sum(word in language.stop_set for word in words) / max(len(words), 1) / _USUAL_STOP_SHARE


def _by_dictionary(words: list[str], language: Language) -> float:
    """A title may have no stop words. The "lemmas" extra knows the other words too."""
    if not (words and find_spec("simplemma")):
        return 0
    from simplemma import is_known

    try:
        return sum(is_known(word, language.code, low_memory=True) for word in words) / len(words)
    except ValueError:
        return 0  # It has no dictionary of this language.
