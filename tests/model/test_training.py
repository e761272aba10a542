import random
from dataclasses import replace

import numpy as np
import pytest

from kvindex import Document, InputError, Model, Subject, evaluate, read_documents
from kvindex.evidence import statistics
from kvindex.evidence.svm import LinearSvm

# Words that are in no label, so that only training can tie them to their subjects.
TOPICS = {"rice": "basmati sawah", "cattle": "heifer bullock", "obesity": "portly waistline", "floods": "levee spate"}
NAMED = ["wheat", "maize", "sheep", "goats", "malaria", "measles", "poverty", "irrigation"]


def records(count, seed):
    """Each text hints at one subject, opens with another, and names two concepts that are not its subjects."""
    chance = random.Random(seed)
    for number in range(count):
        topic, (main, *passing) = chance.choice(list(TOPICS)), chance.sample(NAMED, 3)
        filler = " ".join(f"w{chance.randrange(300)}" for _ in range(15))
        text = f"On {main}. The {TOPICS[topic]} {filler}. Also {' and '.join(passing)}."
        yield Document(text, f"r{number}", [Subject(label=topic), Subject(label=main)])


@pytest.fixture(scope="module")
def model(demo):
    return Model.train(records(150, seed=0), demo)


def test_training_finds_subjects_that_the_text_never_names(model, demo):
    assert evaluate(Model.untrained(demo), records(50, seed=1), ks=[2]).at[2].f1 <= 0.5
    report = evaluate(model, records(50, seed=1), ks=[2])
    assert report.at[2].f1 > 0.95
    assert report.chosen.terms == pytest.approx(2, abs=0.1)


def test_a_large_corpus_gets_svms_that_do_as_well(demo, monkeypatch, tmp_path):
    monkeypatch.setattr(statistics, "MAX_RIDGE_RECORDS", 100)
    stages = []
    Model.train(records(150, seed=0), demo, progress=lambda stage, *_: stages.append(stage)).save(
        tmp_path / "large.kvx"
    )
    assert "Learning each subject's words from 150 records" in stages
    large = Model.load(tmp_path / "large.kvx")
    assert any(isinstance(getattr(source, "learner", None), LinearSvm) for source in large.sources)
    assert evaluate(large, records(50, seed=1), ks=[2]).at[2].f1 > 0.95


def test_the_similar_records_have_the_term(model):
    subjects = {each.id: each.subjects for each in records(150, seed=0)}
    best = model.suggest("A levee gave way in the spate.")[0]
    assert (best.label, best.evidence.occurrences, len(best.evidence.similar_records)) == ("floods", 0, 3)
    assert all(Subject(label="floods") in subjects[each.document_id] for each in best.evidence.similar_records)
    assert best.evidence.features[0].weight > 0


def test_random_subjects_teach_nothing(demo):
    """If a record's own subjects leaked into its features, the ranker would trust the statistics of noise."""
    chance = random.Random(0)
    noise = [replace(each, subjects=[Subject(chance.choice(list(demo.uris)[:40]))]) for each in records(150, seed=0)]
    model = Model.train(noise, demo)
    assert np.mean([model.suggest(each.text, 1, explain=False)[0].score for each in noise[:30]]) < 0.3


@pytest.mark.parametrize("method", ["kea", "chains"])
def test_the_papers_methods_find_the_named_subject(demo, method):
    model = Model.train(records(100, seed=0), demo, method=method)
    assert evaluate(model, records(50, seed=1), ks=[1]).at[1].precision > 0.95
    assert ("net_score" in model.ranker.features) == (method == "chains")


@pytest.mark.parametrize("count", [1, 2, 5])
def test_a_handful_of_records_keeps_the_defaults_best_term(demo, samples, count):
    *documents, unseen = read_documents(samples)
    model = Model.train(documents[:count], demo)
    assert model.suggest(unseen)[0].label == Model.untrained(demo).suggest(unseen)[0].label == "vitamin A deficiency"


def test_neither_record_order_nor_jobs_change_the_model(model, demo):
    other = Model.train(reversed(list(records(150, seed=0))), demo, jobs=2)
    texts = [each.text for each in records(300, seed=1)]
    assert list(other.suggest_many(texts, 3, jobs=2)) == list(model.suggest_many(texts, 3))


def test_limit_and_threshold(model):
    text = next(records(1, seed=1)).text
    ten = model.suggest(text, limit=10, explain=False)
    assert len(ten) == 10
    assert model.suggest(text, threshold=ten[1].score, explain=False) == ten[:2]
    assert model.suggest(text, limit=1, threshold=0, explain=False) == ten[:1]


@pytest.mark.parametrize("text", ["", " \n", "?!", "zzyzx qwfp"])
def test_a_text_with_no_known_word_gets_no_terms(model, text):
    assert model.suggest(text) == []


def test_unknown_subjects_and_bare_records_are_reported(demo, caplog):
    extra = [Document("Rice.", "bare"), Document("Rice!", "odd", [Subject(label="RICE"), Subject(label="unicorns")])]
    assert Model.train([*records(3, seed=0), *extra], demo).records == 4
    assert "1 of 8 subjects" in caplog.text
    assert "unicorns" in caplog.text
    assert "bare" in caplog.text


def test_a_corpus_for_another_vocabulary_is_refused(demo):
    with pytest.raises(InputError, match="unicorns"):
        Model.train([Document("Rice.", "a", [Subject(label="unicorns")])], demo)
