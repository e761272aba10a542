import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kvindex.server.store import accounts
from kvindex.server.store.database import db
from kvindex.server.store.reviewed import reviewed_documents
from kvindex.server.workbench.automatic import threshold_for


def training(app):
    with app.app_context():
        return [(each.id, sorted(map(str, each.subjects))) for each in reviewed_documents(db(), "demo")]


def test_the_queue_gives_the_least_certain_first_and_no_document_to_two_people(ada, bo, texts):
    collection = ada.create()
    documents = ada.upload(collection, texts)
    scores = {each: [term["score"] for term in ada.work(each)["suggestions"] if term["likely"]] for each in documents}
    order = sorted(documents, key=lambda each: np.mean(scores[each]))
    assert ada.listed(collection) == order
    assert [ada.next(collection), bo.next(collection)] == order[:2]
    ada.index(order[0], "rice")
    bo.decide(order[1], "rice")
    assert ada.next(collection, after=order[0]) == order[2]
    assert ada.next(collection, after=order[-1]) == order[2]
    assert bo.next(collection) == order[1]
    for each in order[2:]:
        ada.index(each)
    assert ada.next(collection) is None


def test_assigned_work_comes_first_and_is_nobody_elses(app, person, ada, bo, texts):
    cy, collection = person(app, "Cy"), ada.create()
    ada.upload(collection, texts)
    order = ada.listed(collection)
    ada.post(f"{collection}/assign", person=[ada.number_of("Bo"), ada.number_of("Cy")], document=order[2:], share="on")
    assert [each.listed(collection, show="queue") for each in (ada, bo, cy)] == [order[:2], order[2::2], order[3::2]]
    assert "2 assigned to you" in bo.get("/").text
    for each in order[2::2]:
        bo.index(each, "rice")
    assert bo.listed(collection, show="queue") == order[:2]
    ada.post(f"{collection}/assign")
    assert ada.listed(collection, show="unassigned") == order


def test_a_sign_off_starts_from_agreement_and_outranks_and_locks_the_reviews(app, ada, bo, rice):
    collection = ada.create(reviews_wanted=2)
    [document] = ada.upload(collection, [("a.txt", rice)])
    ada.index(document, "rice", "floods")
    assert (ada.next(collection), bo.next(collection), ada.next(collection, sign_off="")) == (None, document, None)
    ada.get(f"{collection}/export", 303, format="csv")
    early = ada.work(document, sign_off=1)["review"]["version"]
    bo.index(document, "rice", "cereals")
    ada.change(document, "finish", sign_off=True, version=early, status=409)
    assert training(app) == [("1/a", ["floods", "rice"]), ("1/a", ["cereals", "rice"])]
    assert ada.exported(collection) == {"a": ["rice", "floods", "cereals"]}
    assert ada.next(collection, sign_off="") == document
    assert ada.verdicts(document, sign_off=1) == {"rice": "accepted"}
    bo.change(document, "finish", sign_off=True, version=0, status=403)

    ada.index(document, "paddy-fields", sign_off=True)
    assert training(app) == [("1/a", ["paddy fields", "rice"])]
    assert ada.exported(collection, scope="signed") == {"a": ["rice", "paddy fields"]}
    assert bo.exported(collection, scope="own") == {"a": ["rice", "cereals"]}
    bo.decide(document, "wheat", status=409)
    ada.decide(document, "wheat", sign_off=True, status=409)
    ada.change(document, "reopen", sign_off=True)
    bo.decide(document, "wheat")

    report = ada.get(f"{collection}/consistency", format="json").json
    assert report["people"]["rolling"] == pytest.approx(2 * 1 / (2 + 3))
    assert [each["name"] for each in report["indexers"]] == ["Ada", "Bo", "the model"]
    assert "It is not blind" in bo.get(f"{collection}/consistency").text


def test_nothing_that_the_server_sends_a_blind_indexer_names_a_term(app, person, ada, bo):
    collection = ada.create(reviews_wanted=2, blind="on")
    record = {"id": "a", "text": "Oryza sativa", "subjects": [{"label": "sorghum"}, {"label": "zebu"}]}
    [document] = ada.upload(collection, [("a.jsonl", json.dumps(record))])
    cy = person(app, "Cy")
    cy.change(document, terms=[{"uri": None, "label": "quinoa", "verdict": "proposed"}])
    cy.index(document, "barley")
    bo.index(document, "wheat")
    secrets = ("demo:rice", "sorghum", "zebu", "quinoa", "barley")
    paths = [
        rule.rule.replace("<int:number>", "1")
        for rule in app.url_map.iter_rules()
        if rule.endpoint.startswith("workbench.") and "GET" in rule.methods and rule.rule != "/vocabulary"
    ]
    addresses = [f"{path}?{query}" for path in paths for query in ("", "sign_off=1&format=json&precision=50&sample=5")]
    formats, scopes = ("jsonl", "ris", "marcxml"), ("own", "all")
    addresses += [f"{collection}/export?format={each}&scope={scope}" for each in formats for scope in scopes]

    def seen_by(who):
        sent = "".join(who.client.get(address, buffered=True).text for address in addresses)
        return [each for each in secrets if each in sent]

    assert seen_by(bo) == []
    assert seen_by(ada) == list(secrets)
    assert bo.exported(collection, scope="own") == {"a": ["wheat"]}
    own = ada.work(document)
    assert (own["suggestions"], own["others"], own["record"], own["review"]["history"]) == ([], [], [], [])
    for path in ("judgements", "categories", "nets.svg"):
        bo.get(f"/work/documents/{document}/{path}", 403)


def test_only_the_reviser_or_an_administrator_manages_a_collection(app, person):
    with app.app_context():
        for name, role in (("Root", "administrator"), ("Ada", "indexer"), ("Bo", "indexer")):
            accounts.add_account(db(), name, "a long password", role)
        db().commit()
    root, ada, bo = (person(app, name, "a long password") for name in ("Root", "Ada", "Bo"))
    collection = ada.create(blind="on")
    form = {"name": "Open", "reviews_wanted": 1, "version": 1, "reviser": ada.number_of("Ada")}
    for action in ("settings", "delete", "remove", "assign", "renew", "automatic"):
        bo.post(f"{collection}/{action}", 403, **form)
    root.get(f"{collection}/proposals", 403)
    root.post(f"{collection}/settings", **form)
    assert "Turned blind mode off" in bo.get(f"{collection}/history").text
    ada.post(f"{collection}/settings", 409, **form)


def test_automatic_terms_are_exported_sampled_checked_and_never_learned(app, ada, texts):
    collection = ada.create()
    begun, *rest = ada.upload(collection, texts)
    ada.decide(begun, "rice")
    assert "in 5 documents" in ada.get("/work/collections/1/automatic", precision=60, sample=30).json["message"]
    ada.post(f"{collection}/automatic", precision=60, sample=30)
    sample = ada.listed(collection, show="sample")
    assert len(sample) == 2
    assert sorted(ada.listed(collection, show="queue")) == sorted([begun, *sample])
    terms = [term for line in ada.export(collection).splitlines() for term in json.loads(line)["results"]]
    assert np.mean([each["score"] for each in terms]) >= 0.6
    assert not any(each["reviewed"] for each in terms)
    assert len(terms) == sum(len(ada.work(each)["automatic"]) for each in rest)
    assert training(app) == []

    automatic = ada.work(sample[0])["automatic"]
    ada.index(sample[0], automatic[0]["uri"])
    assert f"1 of {len(automatic)} term" in ada.get(collection).text
    assert [terms for _, terms in training(app)] == [[automatic[0]["label"]]]
    ada.post(f"{collection}/automatic", withdraw="")
    assert len(ada.exported(collection)) == 1


@given(st.lists(st.integers(0, 16), max_size=20), st.floats(0.5, 0.99))
def test_the_threshold_is_the_lowest_that_gives_the_precision(sixteenths, precision):
    scores = np.array(sixteenths) / 16
    good = [each for each in scores if scores[scores >= each].mean() >= precision]
    assert threshold_for(scores, precision) == min(good, default=None)


def test_renewing_orders_the_open_documents_by_the_model_in_use(make_app, database, person, texts, trained, tmp_path):
    ada = person(make_app(database=database), "Ada")
    collection = ada.create()
    ada.decide(ada.upload(collection, texts)[0], "rice")
    before = ada.export(collection, scope="all").splitlines()
    trained.save(tmp_path / "demo.kvx")
    ada = person(app := make_app(database=database, models=(tmp_path / "demo.kvx",)), "Ada")
    ada.post(f"{collection}/renew")
    ada.run_jobs(app)
    after = ada.export(collection, scope="all").splitlines()
    assert [old == new for old, new in zip(before, after, strict=True)] == [True, *[False] * 5]
