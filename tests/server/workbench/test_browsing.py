import re

import pytest

from kvindex import Model, Vocabulary


def test_autocomplete_and_the_browser_know_synonyms_and_links(client):
    [first, *_] = client.get("/work/concepts?q=oryza").json["results"]
    assert (first["label"], first["matched"]) == ("rice", "Oryza sativa")
    assert "for “Oryza sativa”" in client.get("/vocabulary?q=oryza").text
    assert ">crops</a>" in client.get("/vocabulary").text
    page = client.get("/vocabulary", query_string={"uri": first["uri"]}).text
    assert re.findall(r">([\w ]+)</a> /", page) == ["demo", "crops", "cereals"]
    assert "Both the plant and its grain." in page
    assert client.get("/vocabulary?uri=urn:none").status_code == 404


def test_a_cycle_of_broader_terms_can_be_browsed(make_app, sign_in, turtle, tmp_path):
    cycle = turtle(
        ':a a skos:Concept ; skos:prefLabel "ant" ; skos:broader :b . '
        ':b a skos:Concept ; skos:prefLabel "bee" ; skos:broader :a .'
    )
    Model.untrained(Vocabulary.load(cycle)).save(tmp_path / "cycle.kvx")
    client = sign_in(make_app(models=(tmp_path / "cycle.kvx",)))
    assert ">bee</a> /" in client.get("/vocabulary?uri=http://example.org/a").text


def test_the_tools_answer_and_say_what_they_do_not_know(client):
    def names(page):
        return re.findall(r'<th scope="row">([^<]+)', page.text)

    assert names(client.post("/tools/categories", data={"text": "myocardial infarction"}))[0] == "Cardiology"
    assert "no word that this scheme knows" in client.post("/tools/categories", data={"text": "qqqzzz"}).text
    compared = client.post("/tools/similarity", data={"query": "insulin", "others": "qqqzzz\r\nfemur\r\nglucose"})
    assert names(compared)[:3] == ["glucose", "femur", "qqqzzz"]
    assert "no word that the scheme knows" in client.post("/tools/similarity", data={"query": "qqqzzz"}).text


@pytest.fixture
def database():
    """These pages store nothing."""


def test_patterns_give_marked_properties_and_a_wrong_one_its_place(client):
    form = {"patterns": "[$crop:<cereals> $yield:number]", "text": "🌾 <b>Sorghum</b> gave 12 sacks."}
    page = client.post("/tools/patterns", data=form).text
    assert "<mark>Sorghum</mark>&lt;/b&gt; gave <mark>12</mark>" in page
    assert "5–24" in page
    page = client.post("/tools/patterns", data=form | {"patterns": "rice\r\n[a }"}).text
    assert "line 2, column 4" in page
    assert "[a <mark>}</mark>" in page


def test_browsers_keep_the_scripts_but_not_the_work(ada):
    script = re.search(r'src="([^"]+page.js)"', ada.get("/").text)[1]
    with ada.get(script) as response:
        assert response.cache_control.max_age > 0
    ada.paste(collection := ada.create(), "Rice")
    with ada.get(f"{collection}/export", format="csv", scope="all") as response:
        assert not response.cache_control.public
        assert not response.cache_control.max_age
