import pkgutil
import re
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from importlib.util import find_spec

import pytest
import spacy.lang
from hypothesis import given
from hypothesis import strategies as st

from kvindex import InputError
from kvindex.text import languages, word_memory
from kvindex.text.languages import Language
from kvindex.text.tokens import tokenize
from kvindex.text.words import Words

ENGLISH = Language.named("en")


def words_of(tokens):
    return [tokens.text[start:end] for start, end in zip(tokens.start, tokens.end, strict=True)]


@given(st.lists(st.text("abä9 .,-\n'"), max_size=4))
def test_tokens_are_the_runs_of_letters_and_digits(texts):
    tokens = tokenize(texts, ENGLISH)
    assert words_of(tokens) == [word for text in texts for word in re.findall(r"\w+", text)]
    assert tokens.owner.tolist() == [row for row, text in enumerate(texts) for _ in re.findall(r"\w+", text)]


@given(st.lists(st.text("aAbé水ж𐐀", min_size=1, max_size=20), max_size=30))
def test_words_are_the_same_whether_new_or_remembered(words):
    for _ in range(2):
        tokens = tokenize(words, ENGLISH)
        expected = Words.analyze(words_of(tokens), ENGLISH)
        assert len(tokens.words.stem) == len(set(words_of(tokens)))
        assert [tokens.words.stem_texts[word] for word in tokens.word] == expected.stem_texts
        for name in ("form", "spelling", "stem", "length", "stop", "capitalised", "acronym", "unspaced"):
            assert getattr(tokens.words, name)[tokens.word].tolist() == getattr(expected, name).tolist()


def test_threads_that_displace_each_others_words_get_the_right_ones(monkeypatch):
    monkeypatch.setattr(word_memory, "_SLOT_BITS", 3)
    language = Language.named("en")
    texts = [" ".join(f"w{number * step % 50}s" for number in range(40)) for step in range(1, 200)]

    def stems(text):
        tokens = tokenize([text], language)
        return [tokens.words.stem_texts[word] for word in tokens.word], tokens.stem.tolist()

    expected = [Words.analyze(text.split(), language) for text in texts]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(stems, texts)) == [(words.stem_texts, words.stem.tolist()) for words in expected]


def test_a_dotted_abbreviation_is_one_word_and_can_end_a_sentence():
    tokens = tokenize(["The U.S.A. sells to the U.K. Prices, e.g. of A.Bc, fell"], ENGLISH)
    assert words_of(tokens)[:9] == ["The", "U.S.A", "sells", "to", "the", "U.K", "Prices", "e", "g"]
    assert tokens.sentence[:7].tolist() == [0, 0, 0, 0, 0, 0, 1]


def test_sentences():
    tokens = tokenize(["A title\nE. coli grew 3.5 times\nas fast. Why? No idea"], ENGLISH)
    assert tokens.sentence.tolist() == [0, 0, 1, 1, 1, 1, 1, 1, 1, 1, 2, 3, 3]


def test_unspaced_scripts_split_into_characters():
    assert words_of(tokenize(["水稻DNA病2例"], ENGLISH)) == ["水", "稻", "DNA", "病", "2", "例"]


@pytest.mark.parametrize(
    "code", [each.name for each in pkgutil.iter_modules(spacy.lang.__path__) if each.ispkg and each.name != "xx"]
)
def test_every_spacy_language_works(code):
    tokens = tokenize(["Alpha beta, ALPHA"], Language.named(code))
    assert tokens.stem[0] == tokens.stem[2] != tokens.stem[1]
    if find_spec(module := f"spacy.lang.{code}.stop_words"):
        assert languages._spacy_stop_words(code) == set(import_module(module).STOP_WORDS)


@pytest.mark.parametrize("tag", ["klingon", "../en", ""])
def test_an_unknown_language_is_refused(tag):
    with pytest.raises(InputError, match="does not know it"):
        Language.named(tag)


def test_a_model_never_drops_its_lemmatiser_in_silence(monkeypatch):
    pytest.importorskip("simplemma")
    finnish = Language.named("fi")
    monkeypatch.setattr(languages, "find_spec", lambda name: None)
    with pytest.raises(InputError, match=r"model\.kvx: .*simplemma.*lemmas"):
        finnish.check_tools("model.kvx")


def test_another_stemmer_version_is_reported(caplog):
    Language("en", [], ["snowball 1.0"]).check_tools("model.kvx")
    assert "model.kvx was made with snowball 1.0" in caplog.text
