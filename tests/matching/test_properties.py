import pytest
from hypothesis import given
from hypothesis import strategies as st

from kvindex import Document
from kvindex.matching.matcher import Matcher

PARTS = [
    *["rice", "Floods", "vitamin", "A", "food security", "of", "body mass index", "(BMI)", "BMI", "fertili-", "zers"],
    *["(", ")", " ", " ", " ", "\n", "-\n", ". ", ",", "'s", "水", "\u0301", "\u00ad", "\0", "\ud800"],
    *["U.K.", "U.", "-", "𐐀"],
]
texts = st.one_of(st.lists(st.sampled_from(PARTS), max_size=30).map("".join), st.text(max_size=40))


@pytest.fixture(scope="module")
def matcher(demo):
    return Matcher.compile(demo, "en")


def spans(matcher, batch_texts):
    batch = matcher.analyze([Document(text) for text in batch_texts])
    tokens, found = batch.tokens, batch.mentions
    result = [[] for _ in batch_texts]
    for start, end, concept in zip(found.start, found.end, found.concept, strict=True):
        origin = tokens.text_starts[tokens.owner[start]]
        result[tokens.owner[start]].append((tokens.start[start] - origin, tokens.end[end - 1] - origin, concept))
    return result


@given(st.lists(texts, min_size=1, max_size=4))
def test_a_documents_mentions_do_not_depend_on_its_batch(matcher, batch_texts):
    assert spans(matcher, batch_texts) == [spans(matcher, [text])[0] for text in batch_texts]


def test_capitals_in_the_next_document_make_no_heading(matcher):
    assert spans(matcher, ["EGG", "FAO"]) == [[], []]
    assert spans(matcher, ["EGG FAO"]) != [[]]


@given(texts)
def test_any_text_gets_ordered_probabilities_and_true_offsets(trained, text):
    suggestions = trained.suggest(text, limit=20)
    scores = [each.score for each in suggestions]
    assert scores == sorted(scores, reverse=True)
    assert all(0 <= score <= 1 for score in scores)
    for passage in (passage for each in suggestions for passage in each.evidence.passages):
        assert text[passage.start : passage.end] == passage.text != ""


def test_every_label_finds_its_own_concept(matcher, demo):
    literals = demo.labels_in("en")
    found = spans(matcher, [f"Notes on {demo.literal_texts[literal]}, and more." for literal in literals])
    missed = [
        demo.literal_texts[literal]
        for literal, mentions in zip(literals, found, strict=True)
        if demo.literal_concepts[literal] not in [concept for *_, concept in mentions]
    ]
    assert missed == []
