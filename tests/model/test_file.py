import pickle
from pathlib import Path

import pytest

from kvindex import InputError, Model, read_documents
from kvindex.base import storage

STORED = Path(__file__).with_name("stored")


@pytest.fixture(scope="module")
def saved(trained, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "demo.kvx"
    trained.save(path)
    return path


def test_saved_equals_loaded(trained, saved, samples):
    documents = list(read_documents(samples))
    expected = list(trained.suggest_many(documents, explain=True))
    assert list(Model.load(saved).suggest_many(documents, explain=True)) == expected


@pytest.mark.parametrize("name", ["full", "large", "chains"])
def test_format_1_keeps_opening(name):
    """These files are never written again: see stored/README.md."""
    model = Model.load(STORED / f"format-1-{name}.kvx")
    best = model.suggest("Floods came again, and the floods stayed.")[0]
    assert (model.records, len(model.vocabulary), best.label, best.evidence.occurrences) == (120, 6, "floods", 2)
    if name != "chains":
        assert model.suggest("The levee broke in the spate.")[0].label == "floods"


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda data: b"", "empty"),
        (lambda data: data[:100], "cut short"),
        (lambda data: data[: len(data) // 2], "cut short"),
        (lambda data: data[:-1], "cut short"),
        (lambda data: b"uri,label\n", "not a kvindex model"),
        (lambda data: pickle.dumps({"a": 1}), "not a kvindex model"),
        (lambda data: data.replace(b'version\\": 1', b'version\\": 9', 1), "newer format version 9"),
    ],
)
def test_a_bad_model_file_gets_one_line(kvindex, saved, write, damage, cause):
    path = write("bad.kvx", damage(saved.read_bytes()))
    (line,) = kvindex("index", "-", "--model", path, stdin="rice", status=1).stderr.splitlines()
    assert str(path) in line
    assert cause in line


def test_another_kind_of_stored_file_is_no_model(demo, tmp_path):
    storage.save(demo, tmp_path / "vocabulary")
    with pytest.raises(InputError, match="not a kvindex model"):
        Model.load(tmp_path / "vocabulary")


def test_a_failed_save_leaves_the_old_file(trained, write, monkeypatch):
    def disk_full(descriptor):
        raise OSError(28, "No space left on device")

    path = write("models/model.kvx", "the old model")
    monkeypatch.setattr("os.fsync", disk_full)
    with pytest.raises(InputError, match="No space left"):
        trained.save(path)
    assert [(each.name, each.read_text()) for each in path.parent.iterdir()] == [("model.kvx", "the old model")]


def test_a_model_in_use_survives_being_replaced(trained, demo, tmp_path):
    trained.save(tmp_path / "model.kvx")
    in_use = Model.load(tmp_path / "model.kvx")
    Model.untrained(demo).save(tmp_path / "model.kvx")
    assert in_use.suggest("Rice and floods") == trained.suggest("Rice and floods")
    assert Model.load(tmp_path / "model.kvx").records == 0
