"""Each source must teach something that the others cannot."""

import random

import numpy as np
import pytest

from kvindex import Document, Model, Subject, Vocabulary, read_documents
from kvindex.evidence import periods
from kvindex.evidence.cohorts import cohort_standings
from kvindex.evidence.terms import count_terms
from kvindex.matching.pairs import Pairs
from kvindex.ranking import shortlist


def features(model, document, label):
    candidates, _ = model.score([document])
    labels = [model.vocabulary.label(concept) for concept in candidates.pairs.concept]
    return {name: values[labels.index(label)] for name, values in candidates.features.items()}


@pytest.fixture(scope="module")
def changing(demo):
    """Until 1999, texts on rice were given "cereals". Since then they get "rice", and always "irrigation" with it."""
    chance, records = random.Random(0), []
    for number in range(160):
        year, labels = (1990, ["cereals"]) if number % 2 else (2010, ["rice", "irrigation"])
        text = f"Rice. {' '.join(f'w{chance.randrange(300)}' for _ in range(9))}"
        records.append(Document(text, str(number), [Subject(label=each) for each in labels], {"year": year}))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(periods, "_MIN_RECORDS", 40)
        return Model.train(records, demo)


@pytest.mark.parametrize(("year", "sign"), [("1950", -1), ("1990", -1), ("2010-03-01", 1), (2031, 1), ("n.d.", 0)])
def test_a_record_gets_the_usage_of_the_nearest_period(changing, year, sign):
    document = Document("Rice.", metadata={"year": year})
    assert np.sign(features(changing, document, "rice")["period_ratio"]) == sign


def test_the_year_decides_between_terms(changing):
    old, new = (changing.suggest(Document("Rice.", metadata={"year": year})) for year in (1990, 2010))
    assert [{each.label for each in terms} for terms in (old, new)] == [{"cereals"}, {"rice", "irrigation"}]


def test_terms_that_are_assigned_together_support_each_other(changing):
    document = Document("Rice.", metadata={"year": 2010})
    assert features(changing, document, "irrigation")["company_lift"] > 0
    assert features(changing, document, "cereals")["company_lift"] < 0


def test_a_label_inside_a_likely_one_is_known_as_such(trained):
    text = Document("Vitamin A deficiency. Vitamin A deficiency and malaria.")
    assert features(trained, text, "vitamin A")["inside_likely"] > 0.5
    assert features(trained, text, "malaria")["inside_likely"] < 0.01


def test_a_cohort_that_nobody_uses_counts_against_its_members():
    code_order = np.random.default_rng(0).permutation(2000)
    assigned = np.zeros(2000)
    assigned[code_order[:1000:4]] = 3
    for standing in cohort_standings(code_order, assigned, np.full(2000, 5.0), assigned):
        assert standing[code_order[:800]].min() > 0.5
        assert standing[code_order[1200:]].max() < -1.5


def test_ages_of_one_decade_share_their_terms(trained):
    batch = trained.matcher.analyze([Document(f"Patients aged {age} years.") for age in (72, 78, 35)])
    seventy_two, seventy_eight, thirty_five = (set(row.indices) for row in count_terms(batch))
    assert len(seventy_two & seventy_eight) == len(seventy_two & thirty_five) + 2


def test_mentions_far_into_a_book_count_for_little(trained):
    filler = "word " * 50_000
    early, late = (features(trained, Document(text), "rice") for text in ("rice " * 9 + filler, filler + "rice " * 9))
    assert np.expm1([early["count"], late["count"]]) == pytest.approx([9, 0.9], abs=0.01)


def test_the_shortlist_keeps_the_best_and_whatever_is_asked_for(trained, samples, monkeypatch):
    document = next(iter(read_documents(samples)))
    best = trained.suggest(document, 1)[0].uri
    monkeypatch.setattr(shortlist, "SHORTLIST", 5)
    wanted = list(trained.vocabulary.uris).index("urn:kvindex:demo:measles")
    pairs = trained.score([document], Pairs(np.array([wanted]), (1, len(trained.vocabulary))))[0].pairs
    assert len(pairs) == 6
    assert {best, "urn:kvindex:demo:measles"} < {trained.vocabulary.uris[each] for each in pairs.concept}


def test_a_batch_leaves_every_score_as_it_is_alone(changing, samples):
    documents = [*read_documents(samples), Document(""), Document("Rice 42", metadata={"year": 1990})] * 3
    assert changing.score(documents)[1].tolist() == [x for each in documents for x in changing.score([each])[1]]


def test_a_vocabulary_of_one_concept_trains(turtle):
    vocabulary = Vocabulary.load(turtle(':a a skos:Concept ; skos:prefLabel "rice"@en .'))
    model = Model.train([Document(f"Rice {n}", str(n), [Subject(label="rice")]) for n in range(120)], vocabulary)
    assert model.suggest("Rice")[0].score > 0.9
