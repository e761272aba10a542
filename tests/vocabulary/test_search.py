import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kvindex import Vocabulary
from kvindex.vocabulary.label_index import LabelIndex, search_key

LABELS = """
:mi skos:prefLabel "Myocardial Infarction" ; skos:altLabel "Heart Attack" .
:heart skos:prefLabel "Heart" . :failure skos:prefLabel "Heart Failure" . :fetal skos:prefLabel "Fetal Heart" .
:sweet skos:prefLabel "Sweetheart" . :sjogren skos:prefLabel "Sjögren's Syndrome" . :rice skos:prefLabel "水稻病害" .
:pate skos:prefLabel "pate" . :pate2 skos:prefLabel "pâté" . :c skos:prefLabel "C" . :cpp skos:prefLabel "C++" .
"""


@pytest.mark.parametrize(
    ("query", "labels"),
    [
        ("HEART", ["Heart", "Heart Failure", "Heart Attack", "Fetal Heart", "Sweetheart"]),
        ("att hea", ["Heart Attack"]),
        ("sjogren", ["Sjögren's Syndrome"]),
        ("Sjo\u0308gren’s", ["Sjögren's Syndrome"]),
        ("病害", ["水稻病害"]),
        ("pâté", ["pâté", "pate"]),
        ("c++", ["C++", "C"]),
        ("heart liver", []),
        (" ", []),
    ],
)
def test_search_finds_and_orders(turtle, query, labels):
    lookup = Vocabulary.load(turtle(LABELS)).lookup
    assert [label for _, label in lookup.search(query, "en")] == labels
    assert [label for _, label in lookup.search(query, "en", 1)] == labels[:1]


_texts = st.text("abÉé -水", max_size=9)


@given(st.lists(_texts, min_size=1, max_size=15), _texts)
def test_the_index_finds_what_a_scan_finds(labels, query):
    def fits(part, word):
        return word.startswith(part) or (len(part.encode()) >= 3 and part in word)

    parts = search_key(query).split()
    scanned = {
        number
        for number, label in enumerate(labels)
        if parts and all(any(fits(part, word) for word in search_key(label).split()) for part in parts)
    }
    groups = LabelIndex.of(np.arange(len(labels)), labels, np.zeros(len(labels))).find(query)
    assert {int(each) for group in groups for each in group} == scanned
