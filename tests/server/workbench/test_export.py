import csv
import io
from zipfile import ZipFile

import pytest
from openpyxl import load_workbook
from pymarc import Field, Indicators, MARCReader, Record, Subfield

from kvindex import Model, Vocabulary, read_documents
from kvindex.documents.writers import FORMATS
from kvindex.server.workbench import exporting

MESH = "http://id.nlm.nih.gov/mesh/"


def field(tag, indicators, *subfields):
    return Field(tag, Indicators(*indicators), [Subfield(each[0], each[1:]) for each in subfields])


def fields_of(data):
    return [str(each) for each in next(MARCReader(data)).fields]


def test_every_format_that_kvindex_writes_is_offered_and_has_the_terms(ada):
    assert set(exporting.FORMATS) == set(FORMATS)
    collection = ada.create("Révisions / 2")
    [document] = ada.upload(collection, [("a.jsonl", '{"id": "../a", "text": "=1+1 rice and floods"}')])
    ada.get(f"{collection}/export", 303, format="csv")
    ada.decide(document, "floods", "rejected")
    ada.change(document, terms=[{"uri": None, "label": "quinoa", "verdict": "proposed"}])
    ada.decide(document, "sorghum", major=True)
    ada.change(document, "finish")
    files = {name: ada.export(collection, name) for name in FORMATS}
    table = list(csv.reader(io.StringIO(files["csv"].decode())))
    assert table[1][1:4] == ["'=1+1 rice and floods", "urn:kvindex:demo:sorghum", "sorghum"]
    assert [row[-3:] for row in table] == [["subheadings", "major", "reviewed"], ["", "yes", "yes"]]
    sheet = load_workbook(io.BytesIO(files.pop("xlsx"))).active
    assert (sheet["B2"].data_type, sheet["D2"].value, sheet["I2"].value) == ("s", "sorghum", "yes")
    for name in ("key", "tsv"):
        files[name] = ZipFile(io.BytesIO(files[name])).read(f"%2E.%2Fa.{name}")
    for name, data in files.items():
        assert (b"sorghum" in data, b"demo:floods" in data, b"quinoa" in data) == (True, False, False), name


def test_a_marc_record_keeps_all_but_the_subjects_that_were_rejected(ada):
    record = Record(force_utf8=True)
    record.fields = [
        Field("001", data="b1"),
        field("100", "1 ", "aÅberg, Eva"),
        field("245", "10", "aRice and floods"),
        field("650", " 0", "aWheat"),
        field("650", " 7", "awheat", "2local"),
        field("650", " 7", "amaize", "zAsia", "2local"),
        field("650", " 7", "81\\p", "arice", "2local"),
        field("883", "0 ", "81\\p", "akvindex"),
        field("999", "  ", "ashelf 4"),
    ]
    collection = ada.create()
    [document] = ada.upload(collection, [("in.mrc", record.as_marc())])
    assert ada.verdicts(document) == {"wheat": "accepted", "maize": "accepted"}
    ada.decide(document, "wheat", "rejected")
    ada.index(document, "rice")
    old = fields_of(record.as_marc())
    chosen = r"=650  \7$arice$0urn:kvindex:demo:rice$2local"
    assert fields_of(ada.export(collection, "marc")) == [*old[:4], old[5], chosen, old[8]]


def test_a_local_control_field_survives_the_store(ada):
    xml = """<record xmlns="http://www.loc.gov/MARC21/slim"><leader>00000nam a2200000 a 4500</leader>
    <controlfield tag="FMT">BK</controlfield><datafield tag="245" ind1="0" ind2="0"><subfield code="a">Rice</subfield>
    </datafield></record>"""
    ada.upload(collection := ada.create(), [("in.xml", xml)])
    exported = ada.export(collection, "marcxml", scope="all")
    assert b'<controlfield tag="FMT">BK</controlfield>' in exported
    assert b'tag="883"' in exported


@pytest.fixture
def medic(make_app, person, turtle, tmp_path):
    labels = {"D001249": "Asthma", "D006801": "Humans", "D051379": "Mice"}
    mesh = turtle(
        "".join(f'<{MESH}{key}> a skos:Concept ; skos:prefLabel "{name}"@en .' for key, name in labels.items())
    )
    Model.untrained(Vocabulary.load(mesh)).save(tmp_path / "mesh.kvx")
    return person(make_app(models=(tmp_path / "mesh.kvx",)), "Ada")


def test_a_changed_marc_heading_keeps_its_place_and_form(medic):
    record = Record(force_utf8=True)
    record.fields = [
        field("245", "10", "aAsthma"),
        field("650", "22", "aAsthma", "xsurgery", "zKenya", "vAtlases."),
        field("650", "22", "aAsthma", "xDiagnosis."),
        field("650", "22", "aAsthma", "xgenetics"),
        field("700", "1 ", "aÅberg, Eva"),
    ]
    [document] = medic.upload(collection := medic.create(), [("in.mrc", record.as_marc())])
    medic.decide(document, MESH + "D001249", major=True, subheadings=["diagnosis", "drug therapy"])
    medic.change(document, "finish")
    assert fields_of(medic.export(collection, "marc"))[1:-1] == [
        "=650  12$aAsthma$zKenya$vAtlases.",
        "=650  12$aAsthma$xDiagnosis.",
        "=650  12$aAsthma$xdrug therapy",
    ]


@pytest.mark.parametrize("suffix", ["ris", "mrc"])
def test_subheadings_and_stars_are_read_back(medic, write, suffix):
    ada = medic
    ris = "TY  - JOUR\nTI  - Asthma\nKW  - Asthma/surgery\nMice\nHumans\nN1  - A note\nER  - \n"
    [document] = ada.upload(collection := ada.create(), [("in.ris", ris)])
    ada.decide(document, MESH + "D051379", "rejected")
    ada.decide(document, MESH + "D001249", major=True, subheadings=["diagnosis", "drug therapy"])
    ada.change(document, "finish")
    data = ada.export(collection, "ris" if suffix == "ris" else "marc")
    [back] = read_documents(write(f"out.{suffix}", data))
    found = {
        (each.label, name, each.major, each.suggested) for each in back.subjects for name in each.subheadings or [""]
    }
    assert found == {
        ("Asthma", "diagnosis", True, False),
        ("Asthma", "drug therapy", True, False),
        ("Humans", "", False, False),
    }
    assert (b"N1  - A note" in data) == (suffix == "ris")


@pytest.mark.parametrize(
    ("name", "format"),
    [("marc21.mrc", "marc"), ("marcxml_batch.xml", "marcxml"), ("ovid.ris", "ris"), ("pubmed_citations.nbib", "ris")],
)
def test_real_records_come_out_as_from_the_command_line(data, make_app, person, run, tmp_path, name, format):
    ada, file = person(make_app(), "Ada"), data / "formats/records" / name
    ada.upload(collection := ada.create(), [(name, file.read_bytes())])
    run("index", file, "--format", format, "--output", tmp_path / "out")
    assert ada.export(collection, format, scope="all") == (tmp_path / "out").read_bytes()


def test_an_id_in_angle_brackets_is_not_taken_for_an_address(ada):
    ada.upload(collection := ada.create(), [("<script>.txt", "Rice")])
    assert b"<urn:kvindex:document:%3Cscript%3E>" in ada.export(collection, "ttl", scope="all")
