import io
import json

import pytest

from kvindex.server import jobs
from kvindex.server.store.database import db
from kvindex.server.workbench import adding


def corpus(count, text="Floods destroyed the rice in village {}."):
    return "".join(json.dumps({"document_id": f"d{each}", "text": text.format(each)}) + "\n" for each in range(count))


def test_bad_files_and_records_are_reported_by_name_and_the_rest_are_added(ada, rice, app):
    collection = ada.create()
    files = [
        ("rice.txt", rice),
        ("empty.txt", ""),
        ("broken.pdf", b"%PDF-1.4 nothing"),
        ("old.doc", b"\xd0\xcf"),
        ("lines.jsonl", '{"id": "one", "text": "Wheat"}\n{"text": \n{"id": "three", "text": "Maize"}\n'),
        ("odd.csv", "a,b\n1,2\n"),
        ("alone.key", "rice\n"),
    ]
    assert len(ada.upload(collection, files)) == 3
    page = ada.get(collection).text
    assert "3 documents added from 7 files, with 6 problems" in page
    for problem in ("empty.txt: it is empty", "broken.pdf: it is not a PDF", "old.doc: ", "lines.jsonl, line 2: "):
        assert f"<li>{problem}" in page
    assert "--text-column" not in page
    settings = app.config["SETTINGS"]
    assert str(settings.folder) not in page
    assert not list(settings.files.glob("uploads/*"))
    ada.post("/uploads/1/dismiss")
    assert "empty.txt" not in ada.get(collection).text


def test_a_file_of_subjects_goes_with_its_text(ada, rice):
    [document] = ada.upload(ada.create(), [("a.key", "Oryza sativa\nunheard of\n"), ("a.txt", rice)])
    assert ada.verdicts(document) == {"rice": "accepted"}
    assert "1 subject" in ada.get("/collections/1").text


def test_subjects_stay_in_their_own_folder(ada):
    files = [("x/a.txt", "Wheat"), ("y/a.key", "rice"), ("y/a.txt", "Paddy")]
    assert [ada.verdicts(each) for each in ada.upload(ada.create(), files)] == [{}, {"rice": "accepted"}]
    assert "no documents" in ada.post("/documents", 400, files=(io.BytesIO(b"p {}"), "x/style.css")).text


def test_a_document_is_not_added_twice_and_no_other_is_lost_to_its_id(ada):
    collection = ada.create()
    files = [("x/a.txt", "Rice"), ("y/a.txt", "Wheat"), ("../../a.txt", "Rice")]
    assert ada.upload(collection, files) == ada.upload(collection, files)
    assert ada.exported(collection, scope="all") == {"a": ["rice"], "a (2)": ["wheat"]}


def test_reading_options_are_used_and_checked(ada):
    collection = ada.create()
    table = "code;words\nr1;Рис and rice\n".encode("cp1251")
    [document] = ada.upload(collection, [("t.csv", table)], text_columns="words", id_column="code", encoding="cp1251")
    assert ada.work(document)["text"] == "Рис and rice"
    for wrong in ({"ocr": "../eng"}, {"encoding": "zip"}, {"encoding": "nonsense"}, {"text": " "}):
        ada.post(f"{collection}/documents", 400, **{"text": "Rice"} | wrong)


def test_an_interrupted_upload_goes_on_where_it_was(ada, app):
    collection = ada.create()
    ada.upload(collection, [("many.jsonl", corpus(300))], wait=False)
    assert ada.get("/work/collections/1/progress").json["running"]

    def stop(stage, done, total):
        assert (done, total) == (250, 300)
        db().commit()
        raise SystemExit

    with app.app_context(), pytest.raises(SystemExit):
        adding.read_upload(stop, **jobs.unfinished()[0].arguments)
    ada.run_jobs(app)
    assert list(ada.exported(collection, scope="all")) == [f"d{each}" for each in range(300)]
    assert "problem</b>" not in ada.get(collection).text.replace("problems", "problem")
    assert ada.get("/work/collections/1/progress").json == {"running": False}
    assert [len(ada.listed(collection, page=page)) for page in (1, 6, 99)] == [50, 50, 50]
    assert len(ada.listed(collection, q="VILLAGE 29")) == 13
    assert ada.listed(collection, q="%") == []


def test_pasted_text_goes_to_the_desk_once_and_keeps_its_offsets(ada, bo):
    text = "🌾 <script>x</script>\r\nnull \0 and rice"
    document = ada.paste("", text)
    assert ada.paste("", text) == document
    work = ada.work(document)
    [passage] = next(each for each in work["suggestions"] if each["label"] == "rice")["evidence"]["passages"]
    assert work["text"][passage["start"] : passage["end"]] == "rice"
    for path in ("/collections/1", f"/documents/{document}"):
        assert "&lt;script&gt;x" in ada.get(path).text
        assert "<script>x" not in ada.get(path).text
    assert "Ada’s desk" in ada.get("/").text
    assert "Ada’s desk" not in bo.get("/").text


def test_a_text_past_the_limit_is_refused(ada, monkeypatch):
    monkeypatch.setattr(adding, "MAX_CHARACTERS", 10)
    assert "more than 10 characters" in ada.post("/documents", 400, text="Rice " * 3).text
    assert len(ada.upload(ada.create(), [("a.txt", "Rice " * 3), ("b.txt", "Rice")])) == 1


def test_deleting_takes_the_work_along_and_never_hands_its_numbers_on(ada, texts):
    collection = ada.create()
    first, *rest = ada.upload(collection, texts)
    ada.index(first, "rice")
    ada.post(f"{collection}/remove", document=[first, rest[-1]])
    assert ada.listed(collection, order="added") == rest[:-1]
    ada.upload(collection, texts, wait=False)
    ada.post(f"{collection}/delete")
    assert ada.upload(ada.create(), texts[:1])[0] > rest[-1]
    ada.change(rest[0], "finish", version=0, status=404)
    ada.get(f"/documents/{10**30}", 404)


def test_odd_values_in_any_request_get_an_answer_and_no_server_error(app, ada, rice):
    ada.index(ada.upload(ada.create(), [("a.txt", rice)])[0], "rice")
    fields = "q uri page show order opening project format scope name reviser reviews_wanted version document person "
    fields += "after precision sample text query others patterns merge"
    usual = {"name": "New", "reviews_wanted": 1, "version": 1, "precision": 50, "sample": 5}
    rules = [each for each in app.url_map.iter_rules() if each.endpoint.startswith("workbench.")]
    for rule in sorted(rules, key=lambda each: each.rule.endswith("delete")):
        path, method = rule.rule.replace("<int:number>", "1"), "POST" if "POST" in rule.methods else "GET"
        for odd in ("\0%_", "9" * 30):
            for values in (
                dict.fromkeys(fields.split(), odd),
                dict.fromkeys(fields.split(), odd) | usual | {"project": "demo", "reviser": 1},
            ):
                given = {"data" if method == "POST" else "query_string": values}
                assert ada.client.open(path, method=method, buffered=True, **given).status_code < 500, path
