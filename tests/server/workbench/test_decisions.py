from concurrent.futures import ThreadPoolExecutor

import pytest

from kvindex import Model, Vocabulary

MESH = "http://id.nlm.nih.gov/mesh/"


@pytest.fixture
def document(ada, rice):
    return ada.paste(ada.create(), rice)


def test_decisions_are_kept_apart_undone_in_turn_and_listed(ada, bo, document):
    ada.decide(document, "rice")
    ada.decide(document, "rice", major=True)
    ada.decide(document, "floods", "rejected")
    ada.change(document, terms=[{"uri": None, "label": " deepwater   rice ", "verdict": "proposed"}])
    bo.decide(document, "rice", "rejected")
    assert ada.verdicts(document) == {"rice": "accepted", "floods": "rejected", "deepwater rice": "proposed"}
    assert "deepwater rice" in bo.get("/collections/1/proposals").text
    for _ in range(3):
        state = ada.change(document, "undo")
    assert [(each["label"], each["major"]) for each in state["decisions"]] == [("rice", False)]
    assert [each["text"] for each in state["history"]][::3] == [
        "Undid: made “rice” major",
        "Proposed “deepwater rice”",
        "Accepted “rice”",
    ]
    assert not ada.change(document, "undo")["can_undo"]
    assert ada.change(document, "undo")["decisions"] == []
    assert bo.verdicts(document) == {"rice": "rejected"}
    assert "Rejected “rice”" in bo.get("/history").text
    assert "Rejected “rice”" not in ada.get("/history").text


def test_a_tab_that_is_behind_is_refused_and_given_what_is_stored(ada, document):
    seen = ada.work(document)["review"]["version"]
    ada.decide(document, "rice", version=seen)
    refusal = ada.decide(document, "rice", "rejected", version=seen, status=409)
    assert [each["verdict"] for each in refusal["review"]["decisions"]] == ["accepted"]


def test_of_simultaneous_changes_exactly_one_is_stored(app, person, ada, document):
    tabs, names = [person(app, "Ada") for _ in range(6)], ["rice", "wheat", "maize", "oats", "barley", "beer"]

    def send(tab, name, version):
        terms = [{"uri": f"urn:kvindex:demo:{name}", "label": name, "verdict": "accepted"}]
        body = {"action": "decide", "terms": terms, "token": f"{name}{version}", "version": version}
        return tab.client.post(f"/work/documents/{document}/changes", json=body).status_code

    # The first round also makes the review.
    for _ in range(2):
        before = ada.work(document)["review"]["version"]
        with ThreadPoolExecutor(6) as pool:
            statuses = list(pool.map(send, tabs, names, [before] * 6))
        assert sorted(statuses) == [200, *[409] * 5]
        assert names[statuses.index(200)] in ada.verdicts(document)


def test_a_change_that_is_sent_again_counts_once(ada, document):
    ada.decide(document, "rice")
    version = ada.decide(document, "floods")["version"]
    for _ in range(2):
        ada.change(document, "undo", version=version, token="the same")
    assert ada.verdicts(document) == {"rice": "accepted"}


def test_wrong_changes_are_refused_whole(ada, document):
    rice = {"uri": "urn:kvindex:demo:rice", "label": "rice", "verdict": "accepted"}
    wrong = [
        (rice | {"uri": "urn:other"}, 404),
        (rice | {"uri": None}, 400),
        (rice | {"verdict": "proposed"}, 400),
        (rice | {"verdict": "maybe"}, 400),
        (rice | {"subheadings": ["blood"]}, 400),
        ({"uri": None, "label": "x" * 201, "verdict": "proposed"}, 400),
    ]
    for term, status in wrong:
        ada.change(document, terms=[rice, term], status=status)
    assert ada.verdicts(document) == {}
    assert ada.listed("/collections/1", show="new") == [document]


def test_only_allowed_subheadings_can_be_attached(make_app, person, write, turtle, tmp_path):
    records = "*NEWRECORD\nRECTYPE = D\nMH = Asthma\nAQ = DT DI\nUI = D001249\n\n"
    records += "*NEWRECORD\nRECTYPE = D\nMH = Humans\nUI = D006801\n"
    without_pairs = turtle(f'<{MESH}D001249> a skos:Concept ; skos:prefLabel "Asthma"@en .')
    for name, file in (("pairs", write("d.bin", records)), ("plain", without_pairs)):
        Model.untrained(Vocabulary.load(file)).save(tmp_path / f"{name}.kvx")
    ada = person(make_app(models=(tmp_path / "pairs.kvx", tmp_path / "plain.kvx")), "Ada")
    offered = ada.get("/work/concept", project="pairs", uri=MESH + "D001249").json["subheadings"]
    assert offered == [{"name": "diagnosis", "code": "DI"}, {"name": "drug therapy", "code": "DT"}]
    document = ada.paste(ada.create(project="pairs"), "Asthma in humans")
    ada.decide(document, MESH + "D001249", subheadings=["drug therapy"])
    ada.decide(document, MESH + "D001249", subheadings=["surgery"], status=400)
    ada.decide(document, MESH + "D006801", subheadings=["diagnosis"], status=400)
    document = ada.paste(ada.create(project="plain"), "Asthma")
    ada.decide(document, MESH + "D001249", subheadings=["surgery"])
    ada.decide(document, MESH + "D001249", subheadings=["made up"], status=400)


def test_a_term_that_does_not_belong_is_an_outlier(ada, document):
    for name in ("rice", "floods", "beer"):
        ada.decide(document, name)
    judged = ada.get(f"/work/documents/{document}/judgements").json["judgements"]
    doubts = {each["uri"].rpartition(":")[2]: each["doubts"] for each in judged}
    assert doubts == {"rice": [], "floods": [], "beer": ["the text never names it", "no linked term occurs"]}


def test_the_expert_view_has_categories_and_nets(ada, document):
    schemes = ada.get(f"/work/documents/{document}/categories").json["schemes"]
    assert [len(each["categories"]) for each in schemes] == [5, 5]
    assert "paddy fields" in ada.get(f"/work/documents/{document}/nets.svg").text


def test_work_waits_for_a_model_that_is_not_loaded(make_app, database, person, ada, document, trained, tmp_path):
    ada.index(document, "rice")
    trained.save(tmp_path / "other.kvx")
    later = person(make_app(database=database, models=(tmp_path / "other.kvx",)), "Ada")
    assert "is not loaded" in later.get("/collections/1").text
    assert "--model" in later.get(f"/documents/{document}", 409).text
    assert person(make_app(database=database), "Ada").verdicts(document) == {"rice": "accepted"}
