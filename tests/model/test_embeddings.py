import json
import os

import pytest

from kvindex import InputError, Model, Vocabulary, read_documents
from kvindex.cli.commands.train import DEFAULT_EMBEDDINGS
from kvindex.model.upgrade import upgrade
from kvindex.text.encoder import Encoder


@pytest.fixture(scope="module")
def encoder():
    try:
        return Encoder.load(DEFAULT_EMBEDDINGS)
    except InputError as error:
        if os.environ.get("KVINDEX_TEST_ALL"):
            raise
        pytest.skip(str(error))


@pytest.fixture(scope="module")
def folder(encoder, tmp_path_factory):
    folder = tmp_path_factory.mktemp("encoder")
    encoder.network.tofile(folder / "model.onnx")
    encoder.tokenizer.tofile(folder / "tokenizer.json")
    return folder


def test_texts_keep_their_order_and_their_meaning(encoder):
    texts = ["a cow and her calf", "inundation", "cattle", "floods along the river", ""]
    vectors = encoder.encode(texts, together=64)
    closeness = vectors @ vectors.T
    assert closeness.diagonal() == pytest.approx(1, abs=1e-5)
    assert (closeness[0, 2] > closeness[0, 1], closeness[1, 3] > closeness[1, 2]) == (True, True)
    assert encoder.encode(texts[3:4])[0] == pytest.approx(vectors[3], abs=1e-5)


def test_a_model_with_embeddings_stands_alone(run, folder, samples, tmp_path, write, turtle):
    path = tmp_path / "model.kvx"
    run("train", samples, "--vocab", "demo", "--embeddings", folder, "--output", path)
    (folder / "model.onnx").rename(folder / "gone")
    text = write("a.txt", "Overweight and corpulent adults.")
    results = json.loads(run("index", text, "--model", path, "--format", "jsonl", "--limit", 50).stdout)["results"]
    assert "obesity" in [each["label"] for each in results]
    model, documents = Model.load(path), [*read_documents(samples), ""]
    assert list(model.suggest_many(documents, jobs=2)) == list(model.suggest_many(documents))
    assert model.suggest("", 5) == []
    smaller = Vocabulary.load(turtle('<urn:kvindex:demo:obesity> a skos:Concept ; skos:prefLabel "obesity"@en .'))
    assert upgrade(model, smaller)[0].suggest("Corpulent adults.", 1)[0].label == "obesity"


@pytest.mark.parametrize(
    ("files", "cause"), [({}, "needs tokenizer.json"), ({"model.onnx", "tokenizer.json"}, "cannot embed")]
)
def test_a_wrong_folder_gets_one_line(run, samples, write, tmp_path, files, cause):
    for name in [*files, "notes.txt"]:
        write(f"encoder/{name}", "nonsense")
    options = ["--embeddings", tmp_path / "encoder", "--output", tmp_path / "m.kvx"]
    assert cause in run("train", samples, "--vocab", "demo", *options, status=1).stderr
