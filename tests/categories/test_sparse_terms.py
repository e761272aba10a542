import json

import pytest

from kvindex import Document, InputError, Patterns, Recipe, Scheme
from kvindex.patterns.synsets import read_synsets

ORDERS = [
    Document(text.format(word), metadata={"biter": biter})
    for biter, text in (("dog", "dog {} man"), ("man", "man {} dog"))
    for word in ("bites", "nips", "chews", "gnaws", "snaps", "licks")
]


def test_sparse_pairs_see_word_order_across_a_gap():
    scheme = Recipe(["biter"], gap=2).train(ORDERS)
    for text, biter in (("dog quickly mauls man", "dog"), ("man quickly mauls dog", "man")):
        best = scheme.assign(text, method="svm", explain=True)[0]
        assert best.label == biter
        assert [each.text for each in Patterns.parse(best.evidence.features[0].name).extract(text)] == [text]
    assert "[dog ~2 man]" not in scheme_features(scheme, "dog very quickly mauls man. Dog. Man.")


def scheme_features(scheme, text):
    return [scheme.lexicon.spellings[term] for term in scheme.lexicon.count_texts([text]).indices]


def test_synonyms_are_one_feature(run, write, tmp_path):
    records = [("disease spreads", "health"), ("a disease", "health"), ("prices rise", "trade"), ("prices", "trade")]
    corpus = write("c.jsonl", "".join(json.dumps({"text": t, "metadata": {"desk": d}}) + "\n" for t, d in records))
    synsets = write("sets", '{disease illness "ill health"}\n')
    run(
        "categories",
        "train",
        corpus,
        "--field",
        "desk",
        "--synsets",
        synsets,
        "--sparse",
        2,
        "--output",
        tmp_path / "s",
    )
    scheme = Scheme.load(tmp_path / "s")
    for text in ("Illnesses", "ill health"):
        assert scheme.assign(text)[0].label == "health"
        assert scheme_features(scheme, text) == ['{disease illness "ill health"}']


@pytest.mark.parametrize(("text", "cause"), [("disease illness", "not a set"), ("{a b}\n{B c}", "in two sets")])
def test_wrong_synonym_sets(write, text, cause):
    with pytest.raises(InputError, match=cause):
        read_synsets(write("sets", text))
