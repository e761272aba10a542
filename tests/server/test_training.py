import gzip
import io
import json
import re
import threading
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from kvindex import Document, InputError, Model, read_documents
from kvindex.server.training import held_out_texts

PAGE = "/admin/models"
TABLE = "<http://example.org/a>\tZebras\n<http://example.org/b>\tLions\n"


def labels(app, project, text):
    answer = app.test_client().post(f"/v1/projects/{project}/suggest", data={"text": text, "threshold": 0.2})
    return [each["label"] for each in answer.json["results"]]


def press(client, button):
    form = re.search(rf'action="([^"]+)"[^>]*>\s*<input[^>]+>\s*<button[^>]*>{button}<', client.get(PAGE).text)
    return client.post(form[1], follow_redirects=True).text


def test_learn_train_compare_switch_and_switch_back(make_app, database, sign_in, run_jobs, lessons, tmp_path):
    app, other_process = make_app(database=database), make_app(database=database)
    client, text = sign_in(app), lessons[0]["text"].replace("0", "700")
    client.post("/v1/projects/demo/learn", json=[*lessons, {"text": "Other", "subjects": [{"uri": "urn:unknown"}]}])
    assert "data-job" in press(client, "Train a new model")
    run_jobs(app)
    page = client.get(PAGE).text
    for part in (">Better<", "on 20 held-out documents", "100 records", "Left out: 1 subject "):
        assert part in page
    assert "floods" not in labels(other_process, "demo", text)
    press(client, "Use this model")
    assert "floods" in labels(other_process, "demo", text)
    assert "floods" in labels(make_app(database=database), "demo", text)
    assert "is in use" in client.post(f"{PAGE}/demo/delete/1", follow_redirects=True).text
    (tmp_path / "demo.kvx").write_bytes(client.get(f"{PAGE}/demo/download/1").data)
    assert Model.load(tmp_path / "demo.kvx").records == 100
    stored = next((tmp_path / "server/files").glob("*.kvx"))
    stored.unlink()
    assert "floods" not in labels(make_app(database=database), "demo", text)
    press(client, "Switch back")
    assert "floods" not in labels(other_process, "demo", text)
    client.post(f"{PAGE}/demo/delete/1")
    assert list((tmp_path / "server/files").rglob("*.*")) == []


def test_a_model_from_fewer_records_comes_with_a_warning(make_app, farming, sign_in, run_jobs, lessons):
    client = sign_in(app := make_app(models=(farming,)))

    def page_after_training(count):
        client.post("/v1/projects/farming/learn", json=lessons[:count])
        press(client, "Train a new model")
        run_jobs(app)
        return client.get(PAGE).text

    risk = "It learned from 2 records, and the {} from 6, so it may well be worse."
    assert f'data-question="{risk.format("model in use")} Use it all the same?"' in page_after_training(2)
    assert risk.format("starting model") in press(client, "Use this model")
    assert "Use it all the same?" not in page_after_training(7)


def test_no_model_is_tested_on_its_own_records(trained, samples):
    seen, new = list(read_documents(samples)), [Document(f"A new text, number {number}") for number in range(5)]
    assert held_out_texts(seen + new, trained) == {each.text for each in new}
    assert held_out_texts(seen + new[:4], trained) == set()


def test_a_vocabulary_is_added_and_removed_with_no_restart(app, client, run_jobs, tmp_path):
    client.post(PAGE, data={"file": (io.BytesIO(gzip.compress(TABLE.encode())), "../../Big game.tsv.gz")})
    run_jobs(app)
    assert labels(app, "Big-game", "Zebras graze.") == ["Zebras"]
    assert [each["vocab_id"] for each in client.get("/v1/vocabs").json["vocabs"]] == ["demo", "Big-game"]
    press(client, "Remove")
    assert client.get("/v1/projects/Big-game").status_code == 404
    assert list((tmp_path / "server/files").rglob("*.*")) == []


def test_rules_apply_to_every_call_and_to_a_vocabulary_added_later(make_app, sign_in, run_jobs, write):
    app = make_app(rules=write("rules.txt", "force <floods> if {inundation deluge}\nforbid <rice> if year < 1990\n"))
    client, text = sign_in(app), {"text": "A deluge hit the rice.", "metadata": {"year": "1980"}}
    for answer in (
        client.post("/v1/projects/demo/suggest", data={"text": text["text"], "metadata_year": "1980"}).json,
        client.post("/v1/projects/demo/suggest-batch", json={"documents": [text]}).json[0],
        client.post("/v1/projects/demo/explain", json=text).json,
    ):
        assert answer["results"][0]["rules"] == ["force <floods> if {inundation deluge}"]
        assert "rice" not in [each["label"] for each in answer["results"]]
    for name, table in (("game", TABLE), ("weather", "<urn:f>\tFloods\n")):
        client.post(PAGE, data={"file": (io.BytesIO(table.encode()), f"{name}.tsv")})
    run_jobs(app)
    assert [labels(app, name, "Zebras in a deluge") for name in ("game", "weather")] == [["Zebras"], ["Floods"]]
    with pytest.raises(InputError, match="line 1"):
        make_app(rules=write("wrong.txt", "force <flods> if deluge"))


@pytest.mark.parametrize(
    ("content", "fields", "message"),
    [
        ("", {}, "terms.ttl: the file is empty"),
        ("<urn:a> <urn:b> ", {}, "terms.ttl: it is not valid Turtle"),
        ('<urn:a> <http://www.w3.org/2004/02/skos/core#prefLabel> "riz"@fr .', {}, "Choose from: fr"),
        (TABLE, {"name": "demo"}, "this name is taken"),
        (TABLE, {"name": "a/b"}, "letters, digits and hyphens"),
    ],
)
def test_a_wrong_vocabulary_is_explained(app, client, run_jobs, tmp_path, content, fields, message):
    client.post(PAGE, data={"file": (io.BytesIO(content.encode()), "terms.ttl")} | fields)
    run_jobs(app)
    page = client.get(PAGE).text
    assert message in page
    assert str(tmp_path) not in page


def test_an_upload_cannot_make_the_server_open_a_file_or_address(app, client, run_jobs, write):
    asked, secret = [], write("secret.txt", "swordfish")
    handler = type("Handler", (SimpleHTTPRequestHandler,), {"do_GET": lambda self: asked.append(self.path)})
    rdf, skos = "http://www.w3.org/1999/02/22-rdf-syntax-ns#", "http://www.w3.org/2004/02/skos/core#"
    with HTTPServer(("127.0.0.1", 0), handler) as mock:
        threading.Thread(target=mock.serve_forever, args=(0.01,), daemon=True).start()
        address = f"http://127.0.0.1:{mock.server_port}/"
        uploads = {
            "a.jsonld": json.dumps({"@context": address, "@id": "urn:a"}),
            "b.rdf": f'<!DOCTYPE x SYSTEM "{address}" [<!ENTITY e SYSTEM "{secret.as_uri()}">]>'
            f'<r:RDF xmlns:r="{rdf}" xmlns="{skos}"><Concept r:about="urn:a"><prefLabel>x &e;</prefLabel></Concept>'
            "</r:RDF>",
        }
        for name, content in uploads.items():
            client.post(PAGE, data={"file": (io.BytesIO(content.encode()), name)})
            run_jobs(app)
            assert "swordfish" not in client.get(PAGE).text + client.get("/v1/vocabs/b/search?query=x").text
        mock.shutdown()
    assert asked == []


def test_indexed_records_can_be_uploaded(app, client, run_jobs, samples):
    files = [(io.BytesIO(path.read_bytes()), path.name) for path in samples.iterdir()]
    client.post(f"{PAGE}/demo/records", data={"files": [*files, (io.BytesIO(b"Rice"), "<b>bare.txt")]})
    run_jobs(app)
    page = client.get(PAGE).text
    assert "6 added records" in page
    assert "Kept 6, and left out 1. The first was &lt;b&gt;bare: it has no subjects" in page
