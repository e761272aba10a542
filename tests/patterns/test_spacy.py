import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import spacy
from spacy.tokens import DocBin

import kvindex.spacy_component  # noqa: F401

TEXT = "Floods destroyed the rice harvest. The river burst."


def test_suggestions_and_spans(trained, tmp_path):
    trained.save(tmp_path / "own.model")
    nlp = spacy.blank("en")
    nlp.add_pipe("kvindex", config={"model": str(tmp_path / "own.model"), "limit": 3})
    doc, empty = nlp.pipe([TEXT, ""])
    assert [(each["uri"], each["score"]) for each in doc._.suggestions] == [
        (each.uri, each.score) for each in trained.suggest(TEXT, 3)
    ]
    span = doc.spans["kvindex"][0]
    assert (span.text, span.label_, span.kb_id_) == ("Floods", "floods", "urn:kvindex:demo:floods")
    assert list(empty.spans["kvindex"]) == []
    [copy] = DocBin().from_bytes(DocBin(store_user_data=True, docs=[doc]).to_bytes()).get_docs(nlp.vocab)
    assert [each["uri"] for each in copy._.suggestions] == [each["uri"] for each in doc._.suggestions]


def test_a_saved_pipeline_loads_by_the_entry_point_without_its_files(trained, write, tmp_path):
    rules = write("files/house.rules", "wet: force <monsoons> if [river burst]")
    trained.save(rules.with_name("own.model"))
    nlp = spacy.blank("en")
    nlp.add_pipe("kvindex", config={"model": str(rules.with_name("own.model")), "rules": str(rules)})
    expected = nlp(TEXT)._.suggestions
    assert expected[0]["rules"] == ["wet"]
    nlp.to_disk(tmp_path / "pipeline")
    shutil.rmtree(rules.parent)

    # The installed metadata may be older than the checkout, so the entry point is declared as pyproject.toml has it.
    root = Path(__file__).parents[2]
    entry = tomllib.loads((root / "pyproject.toml").read_text())["project"]["entry-points"]["spacy_factories"]
    write("site/declared-1.dist-info/METADATA", "Name: declared\nVersion: 1\n")
    write("site/declared-1.dist-info/entry_points.txt", f"[spacy_factories]\nkvindex = {entry['kvindex']}\n")
    script = f"import spacy; print(spacy.load({str(tmp_path / 'pipeline')!r})({TEXT!r})._.suggestions)"
    paths = {"PYTHONPATH": os.pathsep.join([str(tmp_path / "site"), str(root)])}
    result = subprocess.run([sys.executable, "-c", script], env=os.environ | paths, capture_output=True, check=False)
    assert result.stdout.decode().strip() == str(expected), result.stderr
