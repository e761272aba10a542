"""What kvindex knows of each language: its stop words, and how to reduce its words to stems."""

import logging
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property
from importlib import import_module
from importlib.util import find_spec, module_from_spec, spec_from_file_location
from pathlib import Path
from typing import Self

import Stemmer

from kvindex.base.errors import InputError
from kvindex.base.storage import Stored
from kvindex.text import english

logger = logging.getLogger(__name__)

_STEMMERS = {
    "ar": "arabic", "ca": "catalan", "cs": "czech", "da": "danish", "de": "german", "el": "greek", "en": "english",
    "eo": "esperanto", "es": "spanish", "et": "estonian", "eu": "basque", "fa": "persian", "fi": "finnish",
    "fr": "french", "ga": "irish", "hi": "hindi", "hr": "serbian", "hu": "hungarian", "hy": "armenian",
    "id": "indonesian", "it": "italian", "lt": "lithuanian", "nb": "norwegian", "ne": "nepali", "nl": "dutch",
    "nn": "norwegian", "pl": "polish", "pt": "portuguese", "ro": "romanian", "ru": "russian", "sr": "serbian",
    "st": "sesotho", "sv": "swedish", "ta": "tamil", "tr": "turkish", "yi": "yiddish",
}  # fmt: skip
# The lemmatiser serves where there is no stemmer, and in Finnish, whose stems change as words inflect.
_LEMMATISED = {"ast", "bg", "cy", "fi", "gd", "gl", "grc", "gv", "he", "is", "ka", "la", "lb", "lv", "mk", "ml", "ms",
               "se", "sk", "sl", "sq", "sw", "tl", "uk"}  # fmt: skip
_UNINFLECTED = {"ja", "ko", "th", "vi", "zh"}
_COMPOUNDING = {"af", "da", "de", "et", "fi", "fo", "hu", "is", "lb", "nb", "nl", "nn", "se", "sv"}
# Writers of these leave accents out, above all on capitals. Elsewhere an accent makes another letter.
_OPTIONAL_ACCENTS = {"ca", "el", "en", "es", "fr", "it", "nl", "pt"}
_MORE_STOP_WORDS = {"fr": ["été"]}  # "been", and seldom "summer"
_NOT_OF_WORDS = re.compile(r"[. \t\r\-\u00ad\u2010\u2011\u200c\u200d\u2060]")
_ACCENTS = re.compile(r"[\u0300-\u036f]")


def primary_code(tag: str) -> str:
    """The language of a tag: `en` for `en-GB` or `EN_us`."""
    code = re.split("[-_]", tag.strip().lower())[0]
    return "nb" if code == "no" else code


def fold(text: str) -> str:
    """Text without differences of case, ligatures or Unicode composition."""
    # Case folding gives the Turkish İ a second dot.
    return unicodedata.normalize("NFKC", text).casefold().replace("i\u0307", "i")


def word_form_tools(code: str) -> list[str]:
    """The installed tools that a new model in this language would use, in order, as "name version"."""
    lemmatiser = ["simplemma"] if code in _LEMMATISED and find_spec("simplemma") else []
    stemmer = ["snowball"] if _STEMMERS.get(code) in Stemmer.algorithms() else []
    return [_installed_version(tool) for tool in lemmatiser + stemmer]


@dataclass(frozen=True, eq=False)
class Language(Stored):
    """A model stores this whole, so that indexing needs no spaCy and never changes its idea of a word."""

    code: str
    stop_words: list[str]
    tools: list[str]

    @classmethod
    def named(cls, tag: str) -> Self:
        code = primary_code(tag)
        stop_words = _spacy_stop_words(code)
        if stop_words is None and code not in _STEMMERS.keys() | _LEMMATISED:
            raise InputError(f"language {tag!r}", "kvindex does not know it", "Give a code such as en, fi, fr or zh.")
        tools = word_form_tools(code)
        if not tools and code not in _UNINFLECTED:
            remedy = ' Install the "lemmas" extra to match inflected forms.' if code in _LEMMATISED else ""
            logger.warning("There is no stemmer for %r, so words match only as labels spell them.%s", code, remedy)
        content_words = english.CONTENT_WORDS if code == "en" else set()
        return cls(
            code,
            sorted({fold(word) for word in [*(stop_words or ()), *_MORE_STOP_WORDS.get(code, ())]} - content_words),
            tools,
        )

    @property
    def forms_compounds(self) -> bool:
        return self.code in _COMPOUNDING

    @property
    def shows_stop_words(self) -> bool:
        """Whether stop words make up a good part of any text in the language."""
        return len(self.stop_words) >= 200 and self.code not in _UNINFLECTED

    @cached_property
    def stop_set(self) -> frozenset[str]:
        return frozenset(self.stop_words)

    def check_tools(self, place: object) -> None:
        """Refuse or warn if words would not be reduced as they were when this was stored."""
        for tool in self.tools:
            name = tool.split()[0]
            if name == "simplemma" and not find_spec(name):
                cause = "it was trained with the lemmatiser simplemma, which is not installed"
                raise InputError(place, cause, 'Install kvindex with the "lemmas" extra.')
            if (installed := _installed_version(name)) != tool:
                logger.warning("%s was made with %s, not %s: a few words may no longer match.", place, tool, installed)

    def forms(self, words: list[str]) -> list[str]:
        """Each word as written, but folded. Works on one long string, which is far quicker than word by word."""
        return _NOT_OF_WORDS.sub("", fold("\0".join(words))).replace("\n", "").split("\0") if words else []

    def spellings(self, forms: list[str]) -> list[str]:
        """Forms without differences that leave the meaning alone. In English: number, and British spelling."""
        if self.code != "en":
            return forms
        return _on_lines([*forms, ""], lambda lines: english.singular(english.respell(lines)))[:-1]

    def stems(self, forms: list[str]) -> list[str]:
        stems = forms
        if self.code == "en":
            stems = _on_lines(stems, lambda lines: english.respell(_strip_accents(lines)))
        if self.code == "es":
            # Snowball gives "enfermedad" and "enfermedades" different stems.
            stems = _on_lines(stems, lambda lines: re.sub(r"(?m)dades$", "dad", lines))
        for tool in self.tools:
            if tool.startswith("simplemma"):
                stems = list(map(_lemmatiser(self.code), stems))
            else:
                # A stemmer cannot be shared between threads, and making one is cheap.
                stems = Stemmer.Stemmer(_STEMMERS[self.code], 0).stemWords(stems)
        if self.code == "en":
            return _on_lines(stems, english.shorten_stems)
        return _on_lines(stems, _strip_accents) if self.code in _OPTIONAL_ACCENTS else stems


def _on_lines(words: list[str], change: Callable[[str], str]) -> list[str]:
    return change("\n".join(words)).split("\n") if words else []


def _strip_accents(text: str) -> str:
    return text if text.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFD", text))


def _installed_version(tool: str) -> str:
    version = Stemmer.version() if tool == "snowball" else import_module(tool).__version__
    return f"{tool} {'.'.join(version.split('.')[:2])}"


def _spacy_stop_words(code: str) -> set[str] | None:
    """Only the list's own file is run. Importing spaCy would take half of the first run's time."""
    spacy = find_spec("spacy")
    if not (code.isascii() and code.isalpha() and spacy and spacy.origin):
        return None
    folder = Path(spacy.origin).parent / "lang" / code
    file = folder / "stop_words.py"
    if not (file.exists() and (spec := spec_from_file_location("stop_words", file)) and spec.loader):
        return set() if folder.is_dir() else None
    spec.loader.exec_module(module := module_from_spec(spec))
    return set(module.STOP_WORDS)


@cache
def _lemmatiser(code: str) -> Callable[[str], str]:
    from simplemma import lemmatize

    return lambda form: fold(lemmatize(form, code, low_memory=True)) if form else form
