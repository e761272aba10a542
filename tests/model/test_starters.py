import json
import random

import pytest

from benchmarks.starters import MAX_BYTES, learn
from kvindex import Document, Model, Subject, Vocabulary, evaluate, read_documents
from kvindex.base import storage
from kvindex.documents.subjects import SubjectResolver
from kvindex.matching.matcher import Matcher
from kvindex.model import starters
from kvindex.model.training import indexed_records
from kvindex.model.upgrade import upgrade

CUES = {"rice": "basmati sawah", "cattle": "heifer bullock", "obesity": "portly waistline", "floods": "levee spate"}


def records(count, seed, cues=CUES):
    chance = random.Random(seed)
    for number in range(count):
        topic, filler = chance.choice(list(cues)), " ".join(f"w{chance.randrange(300)}" for _ in range(25))
        yield Document(f"The {cues[topic]} {filler}.", f"r{number}", [Subject(label=topic)])


@pytest.fixture(scope="module")
def folder(demo, tmp_path_factory):
    folder = tmp_path_factory.mktemp("starters")
    known, _ = indexed_records(records(80, seed=0), SubjectResolver(demo, "en"))
    storage.save(learn("Demo", Matcher.compile(demo, "en"), known), folder / "demo.starter")
    return folder


@pytest.fixture
def started(folder, monkeypatch):
    monkeypatch.setattr(starters, "FOLDER", folder)
    starters._say.cache_clear()


def best(model, text="A levee gave way in the spate."):
    return [each.label for each in model.suggest(text, 1)]


def edition(demo, write, change):
    return Vocabulary.load(write("edition.nt", change(demo.to_rdflib().serialize(format="nt"))))


def test_the_shipped_starters_are_small_and_hold_no_records():
    paths = sorted(starters.FOLDER.glob("*.starter"))
    assert [path.stem for path in paths] == ["agrovoc", "mesh"]
    for path in paths:
        starter = starters._load(path)
        assert path.stat().st_size <= MAX_BYTES
        kinds = [type(each).__name__ for each in starter.evidence.sources]
        assert kinds == ["Usage", "WordModel", "CoAssignment", "Cohorts"]


def test_index_builds_on_the_starter_and_says_so(started, run, write):
    text = write("a.txt", "A levee gave way in the spate.")
    result = run("index", text, "--vocab", "demo", "--format", "jsonl", "--explain")
    first = json.loads(result.stdout)["results"][0]
    assert first["label"] == "floods"
    assert {(each["text"], each["kind"]) for each in first["evidence"]["passages"]} == {
        ("levee", "telling word"),
        ("spate", "telling word"),
    }
    assert "(starter)" in first["evidence"]["features"][0]["description"]
    assert "Building on the Demo starter (80 records)" in result.stderr
    result = run("index", text, "--vocab", "demo", "--no-starter")
    assert "floods" not in result.stdout
    assert "starter" not in result.stderr


def test_another_edition_is_recognised_by_its_codes(started, demo, write):
    moved = edition(demo, write, lambda text: text.replace("urn:kvindex:demo:", "https://example.org/2031#"))
    assert best(Model.untrained(moved)) == ["floods"]
    assert best(upgrade(Model.untrained(demo), moved)[0]) == ["floods"]


def test_the_same_codes_with_other_labels_are_another_vocabulary(started, demo, write):
    assert Model.untrained(edition(demo, write, lambda text: text.replace('"@en', 'ish"@en'))).starter is None


def test_a_starter_serves_only_its_language(started, demo, write):
    assert Model.untrained(edition(demo, write, lambda text: text.replace('"@en', '"@nl')), "nl").starter is None


def test_training_keeps_what_the_starter_knows_and_adds_to_it(started, demo, tmp_path):
    Model.train(records(60, seed=1, cues={"rice": CUES["rice"], "sheep": "ewe ram"}), demo).save(tmp_path / "m")
    model = Model.load(tmp_path / "m")
    assert (model.starter.name, best(model), best(model, "An ewe and a ram.")) == ("Demo", ["floods"], ["sheep"])
    assert best(Model.train(records(5, seed=1, cues={"sheep": "ewe ram"}), demo, starter=False)) != ["floods"]


def test_a_starter_is_left_out_for_its_own_records(started, demo):
    assert Model.train(records(20, seed=0), demo).starter is None
    assert Model.untrained(demo).was_trained_on(next(records(1, seed=0)))
    assert not Model.untrained(demo).was_trained_on(next(records(1, seed=5)))


def test_mesh_with_no_records_indexes_well_and_is_calibrated(data):
    for file, corpus in (("mesh2024.ttl.gz", "medline/nlm2007"), ("mesh2006.rdf.gz", "nlm500/train")):
        model = Model.untrained(Vocabulary.load(data / "vocabularies" / file))
        report = evaluate(model, read_documents(data / f"{corpus}.jsonl.gz"), ks=[10])
        assert report.at[10].f1 > 0.42
        assert report.calibration.error < 0.1
