import io
import json
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace
from urllib.parse import quote

import pytest

from kvindex import Document, Model, Vocabulary
from kvindex.server.gathering import Gatherer
from kvindex.server.store.database import db
from kvindex.server.store.models import lessons
from kvindex.text import detection

TEXT = "Floods destroyed the rice harvest."
CROPS = """
:rice skos:prefLabel "rice"@en, "riz"@fr ; skos:altLabel "paddy"@en ; skos:broader :cereals ;
    skos:scopeNote "<script>alert(1)</script>"@en .
:cereals skos:prefLabel "cereals"@en, "céréales"@fr . :straw skos:prefLabel "rice straw"@en .
:bank1 skos:prefLabel "river banks"@en ; skos:altLabel "banks"@en .
:bank2 skos:prefLabel "lenders"@en ; skos:altLabel "banks"@en .
"""
RICE = "http://example.org/rice"


@pytest.fixture
def crops(make_app, turtle, tmp_path):
    Model.untrained(Vocabulary.load(turtle(CROPS, "crops.ttl"))).save(tmp_path / "crops.v2.kvx")
    return make_app(models=(tmp_path / "crops.v2.kvx",)).test_client()


def test_labels_come_in_the_language_asked_for(crops):
    def suggest(**fields):
        return crops.post("/v1/projects/crops.v2/suggest", data={"text": "Paddy", "limit": 1} | fields)

    assert crops.get("/v1/vocabs").json["vocabs"][0] == {
        "vocab_id": "crops",
        "languages": ["en", "fr"],
        "size": 5,
        "loaded": True,
    }
    assert [suggest(language=each).json["results"][0]["label"] for each in ("", "fr", "FR-ca")] == [
        "rice",
        "riz",
        "riz",
    ]
    assert "Choose from: en, fr" in suggest(language="fi").json["detail"]
    assert suggest(limit=0).json == {"results": []}
    assert [suggest(threshold=each).status_code for each in ("nan", "2", "much")] == [400] * 3


def test_explain_gives_the_passages(app):
    text = "🌾 " + TEXT
    results = app.test_client().post("/v1/projects/demo/explain", json={"text": text}).json["results"]
    passage = next(each for each in results if each["label"] == "floods")["evidence"]["passages"][0]
    assert text[passage["start"] : passage["end"]] == "Floods"


def test_search_and_concept(crops):
    hit = crops.get("/v1/vocabs/crops/search?query=PAD").json["results"]
    assert hit == [{"uri": RICE, "label": "rice", "notation": None, "matched": "paddy"}]
    assert crops.get("/v1/vocabs/crops/search?query=cere&language=fr").json["results"][0]["label"] == "céréales"
    assert crops.get(f"/v1/vocabs/crops/concept?uri={RICE}").json["broader"] == ["http://example.org/cereals"]


def test_learn_keeps_the_last_subjects_of_each_text(make_app, database):
    app = make_app(database=database)
    for uri in ("urn:first", "urn:second"):
        body = [{"text": "A \0 text", "metadata": {"year": "\0", "issn": float("nan")}, "subjects": [{"uri": uri}]}] * 2
        assert app.test_client().post("/v1/projects/demo/learn", json=body).status_code == 204
    with make_app(database=database).app_context():
        assert [[subject.uri for subject in each.subjects] for each in lessons(db(), "demo")] == [["urn:second"]]


@pytest.mark.parametrize("with_dictionaries", [True, False])
@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("The harvest of this year was lost to the floods.", "en"),
        ("La récolte de cette année a été perdue dans les inondations.", "fr"),
        ("今年的水稻在洪水中被毁了", "zh"),
        ("Урожай этого года погиб.", None),
        ("", None),
    ],
)
def test_languages_are_told_apart(text, language, with_dictionaries, monkeypatch):
    if not with_dictionaries:
        monkeypatch.setattr(detection, "find_spec", lambda name: None)
    assert next(iter(detection.language_scores(text, ["fr", "en", "zh"]))) == language


def test_reconciliation(crops):
    manifest = crops.get("/reconcile/crops").json
    assert (manifest["versions"], manifest["identifierSpace"]) == (["0.2"], "http://example.org/")
    names = ["PADDY", RICE, "banks", "cereal", "straws of rice", "granite"]
    queries = json.dumps({name: {"query": name, "type": "any", "limit": 2} for name in names})
    answer = crops.post("/reconcile/crops", data={"queries": queries}).json
    assert answer == crops.get(f"/reconcile/crops/en?queries={quote(queries)}").json
    assert [[(each["name"], each["match"]) for each in answer[name]["result"]] for name in names] == [
        [("rice", True)],
        [("rice", True)],
        [("river banks", False), ("lenders", False)],
        [("cereals", False)],
        [("rice straw", False), ("rice", False)],
        [],
    ]
    assert crops.post("/reconcile/crops", data={"queries": "{"}).status_code == 400


def test_the_manifest_leads_to_suggestions_and_previews(crops):
    manifest = crops.get("/reconcile/crops").json
    suggest = "".join(manifest["suggest"]["entity"].values())
    assert [each["name"] for each in crops.get(f"{suggest}?prefix=ric").json["result"]] == ["rice", "rice straw"]
    assert [each["name"] for each in crops.get(f"{suggest}?prefix=ric&cursor=1").json["result"]] == ["rice straw"]
    page = crops.get(manifest["preview"]["url"].replace("{{id}}", quote(RICE, safe="")))
    assert "cereals" in page.text
    assert "&lt;script&gt;" in page.text
    assert "frame-ancestors" not in page.headers["Content-Security-Policy"]
    assert "Set-Cookie" not in page.headers


def test_one_failing_text_does_not_fail_its_batch():
    class Project(SimpleNamespace):
        __hash__ = object.__hash__

    project = Project(suggest_many=lambda documents, *_: [(each, [int(each.text)]) for each in documents])
    gatherer, texts = Gatherer(), ["1", "2", "fault", "4"] * 8
    with ThreadPoolExecutor(32) as pool:
        answers = [pool.submit(gatherer.suggest, project, Document(text), 1, 0) for text in texts]
    assert [type(each.exception()) if each.exception() else each.result() for each in answers] == [
        [1],
        [2],
        ValueError,
        [4],
    ] * 8


def test_a_text_that_is_a_file_or_not_utf_8_is_told_so(app):
    for options in (
        {"data": b"text=caf\xe9", "content_type": "application/x-www-form-urlencoded"},
        {"data": {"text": (io.BytesIO(b"rice"), "a.txt")}},
    ):
        answer = app.test_client().post("/v1/projects/demo/suggest", **options)
        assert answer.status_code == 400
        assert "as a field in UTF-8" in answer.json["detail"]
