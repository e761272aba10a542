"""New editions: what changed, and how models, synonyms and records follow."""

import json
import random
from dataclasses import replace

import pymarc
import pytest
from pymarc import Field, Indicators, Subfield

from kvindex import Document, InputError, Model, Subject, Vocabulary, read_documents
from kvindex.model.upgrade import upgrade
from kvindex.vocabulary.uris import code_of

OLD, NEW = "http://example.org/2006#", "http://example.org/"
EDITIONS = {
    "old": """@prefix o: <http://example.org/2006#> .
        o:D2 skos:prefLabel "rice" ; skos:broader o:D3 . o:D3 skos:prefLabel "cereals" .
        o:D4 skos:prefLabel "phthisis" . o:D5 skos:prefLabel "miasma" .
        o:D6 skos:prefLabel "paddy" . o:D7 skos:prefLabel "fevers" .""",
    "new": """:D1 skos:prefLabel "quinoa" . :D2 skos:prefLabel "rice" ; skos:altLabel "paddy" .
        :D3 skos:prefLabel "cereals" . :D4 skos:prefLabel "tuberculosis" ; skos:altLabel "phthisis" .
        :D7 skos:prefLabel "fevers" ; owl:deprecated true ; dct:isReplacedBy :D8, :D9 .
        :D8 skos:prefLabel "malaria" . :D9 skos:prefLabel "typhus" .""",
}


@pytest.fixture
def editions(turtle):
    return [turtle(text, f"{name}.ttl") for name, text in EDITIONS.items()]


def labels(model, text):
    return {each.label for each in model.suggest(text, 20)}


def test_diff(run, editions):
    found = json.loads(run("vocab", "diff", *editions, "--json").stdout)
    assert {
        kind: [(each["label"], *each["before"], *each["after"]) for each in changes] for kind, changes in found.items()
    } == {
        "added": [("quinoa",), ("malaria",), ("typhus",)],
        "dropped": [("miasma",)],
        "replaced": [("paddy", "rice"), ("fevers", "malaria", "typhus")],
        "renamed": [("tuberculosis", "phthisis")],
        "moved": [("rice", "cereals")],
        "synonyms": [("rice", "paddy")],
        "new_uri": [("rice", OLD + "D2"), ("cereals", OLD + "D3"), ("tuberculosis", OLD + "D4")],
    }
    assert "now malaria; typhus" in run("vocab", "diff", *editions).stdout


def test_an_unrelated_vocabulary_with_the_same_numbers_is_no_edition(run, editions, turtle):
    other = turtle(":D2 skos:prefLabel 'jazz' . :D3 skos:prefLabel 'opera' .")
    assert "another edition" in run("vocab", "diff", editions[0], other, status=1).stderr


@pytest.mark.parametrize("method", ["full", "kea", "chains"])
def test_an_upgraded_model_keeps_what_it_learned(editions, method):
    cues, chance = {"D2": "sushi", "D4": "sanatorium", "D5": "swamp", "D6": "terrace", "D7": "shiver"}, random.Random(0)
    filler = ["rice", "cereals", "phthisis", "miasma", "river", "village", "winter", "report", "market"]
    records = [
        Document(" ".join([cue, "and", ", ".join(chance.sample(filler, 4))]), f"{name}-{number}", [Subject(OLD + name)])
        for name, cue in cues.items()
        for number in range(12)
    ]
    old, new = map(Vocabulary.load, editions)
    model = upgrade(Model.train(records, old, method=method), new)[0]
    assert {"quinoa", "tuberculosis"} <= labels(model, "Quinoa and phthisis.")
    assert labels(model, "Miasma of the swamp, and paddy.") <= {new.label(each) for each in range(len(new))}
    if method == "full":
        best = {cue: model.suggest(f"A {cue}.", 1)[0].label for cue in ("sushi", "sanatorium", "terrace")}
        assert best == {"sushi": "rice", "sanatorium": "tuberculosis", "terrace": "rice"}
        assert {each.label for each in model.suggest("A shiver.", 2)} == {"malaria", "typhus"}


def test_an_upgrade_that_only_reorders_equals_training_again(trained, demo, samples, write):
    text = demo.to_rdflib().serialize(format="nt")
    for uri in demo.uris:
        text = text.replace(f"<{uri}>", f"<urn:{uri[::-1].replace(':', '')}:{code_of(uri)}>")
    edition, document = Vocabulary.load(write("new.nt", text)), (samples / "rice-floods.txt").read_text()[:400]
    again = replace(Model.train(read_documents(samples), edition), ranker=trained.ranker)
    expected, upgraded = (
        {each.uri: each.score for each in model.suggest(document, 8)} for model in (again, upgrade(trained, edition)[0])
    )
    assert upgraded == pytest.approx(expected, abs=0.002)


def test_local_synonyms_match_and_survive_an_upgrade(run, editions, write, tmp_path):
    synonyms = write("local.csv", f"Our terms\nConcept;Synonyms\n\nPhthisis;white plague;TB\n<{OLD}D5>;bad air\n")
    text = write("a.txt", "The white plague.")
    assert "phthisis" in run("index", text, "--vocab", editions[0], "--synonyms", synonyms, "--limit", 1).stdout
    plain, local, upgraded = (tmp_path / name for name in ("plain", "local", "upgraded"))
    Model.untrained(Vocabulary.load(editions[0])).save(plain)
    run("model", "upgrade", plain, "--synonyms", synonyms, "--output", local)
    messages = run("model", "upgrade", local, "--vocab", editions[1], "--output", upgraded).stderr
    assert "dropped with their concepts: bad air" in messages
    assert "3 concepts kept, 2 replaced, 1 dropped and 3 new" in messages
    assert labels(Model.load(upgraded), "The white plague.") == {"tuberculosis"}
    assert "white plague" in run("vocab", "show", upgraded, "TB").stdout
    assert "also an input" in run("model", "upgrade", local, "--vocab", editions[1], "--output", local, status=1).stderr


def test_a_header_says_which_columns_are_synonyms(editions, write):
    vocabulary = Vocabulary.load(editions[0]).with_synonyms(
        write("local.csv", "Synonym,Note,Concept\narroz,checked,rice\n")
    )
    assert vocabulary.names(0, "en") == {"rice", "arroz"}


def test_a_synonym_for_an_unknown_concept_is_an_error(editions, write):
    with pytest.raises(InputError, match="line 1: 'ryce' names no single concept"):
        Vocabulary.load(editions[0]).with_synonyms(write("local.tsv", "ryce\toryza\nrice\tarroz\n"))


@pytest.fixture
def migrate(run, editions):
    return lambda *arguments: run("vocab", "migrate", *arguments, "--from", editions[0], "--to", editions[1])


def test_json_lines_migrate(migrate, write):
    results = [{"uri": OLD + name, "label": "x", "score": 0.5} for name in ("D2", "D6", "D5", "D7")]
    lines = (
        json.dumps({"document_id": "1", "Extra": 1, "results": results}) + '\n{"text": "t", "subjects": ["Phthisis"]}\n'
    )
    result = migrate(write("in.jsonl", lines))
    first, second = map(json.loads, result.stdout.splitlines())
    assert [tuple(each.values()) for each in first.pop("results")] == [
        (NEW + "D2", "rice", 0.5),
        (OLD + "D5", "x", 0.5),
        (NEW + "D8", "malaria", 0.5),
        (NEW + "D9", "typhus", 0.5),
    ]
    assert (first, second) == ({"document_id": "1", "Extra": 1}, {"text": "t", "subjects": ["tuberculosis"]})
    assert "1 have no successor" in result.stderr


def test_ris_and_subject_files_migrate(migrate, write, tmp_path):
    ris = "TY  - JOUR\nTI  - Phthisis\nKW  - *phthisis\nKW  - rice\nKW  - paddy\nKW  - other\nER  - \n"
    assert (
        migrate(write("in.ris", ris)).stdout.split()
        == ris.replace("*phthisis", "*tuberculosis").replace("KW  - paddy", "").split()
    )
    write("old/a.key", "paddy\nrice\nmiasma\n")
    write("old/deeper/b.tsv", f"<{OLD}D4>\tphthisis\n")
    migrate(tmp_path / "old", "--output", tmp_path / "new")
    assert (tmp_path / "new/a.key").read_text() == "rice\nmiasma\n"
    assert (tmp_path / "new/deeper/b.tsv").read_text() == f"<{NEW}D4>\ttuberculosis\n"


def test_marc_migrates(migrate, write, tmp_path):
    def field(tag, indicators, *parts):
        return Field(tag, Indicators(*indicators), [Subfield(part[0], part[1:]) for part in parts])

    record = pymarc.Record()
    record.add_field(
        field("650", " 0", "aphthisis"),
        field("650", " 7", "aphthisis", "xtherapy", f"0{OLD}D4", "2local"),
        field("650", " 7", "81\\p", "arice", "2local"),
        field("650", " 7", "82\\p", "apaddy", "2local"),
        field("883", "0 ", "81\\p"),
        field("883", "0 ", "82\\p"),
    )
    migrate(write("in.mrc", record.as_marc()), "--output", tmp_path / "out.mrc")
    assert [str(each)[1:] for each in pymarc.Record((tmp_path / "out.mrc").read_bytes())] == [
        "650  \\0$aphthisis",
        f"650  \\7$atuberculosis$xtherapy$0{NEW}D4$2local",
        "650  \\7$81\\p$arice$2local",
        "883  0\\$81\\p",
    ]
