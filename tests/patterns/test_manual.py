import re
from pathlib import Path

from benchmarks import openi
from kvindex import Model, Patterns, Rules

ROOT = Path(__file__).parents[2]


def blocks(page, language):
    found = re.findall(r"(?ms)^```(\w*)\n(.*?)^```", (ROOT / "docs" / page).read_text(encoding="utf-8"))
    return [text for own, text in found if own == language]


def test_the_example_files_are_sound(demo):
    model = Model.untrained(demo)
    assert blocks("rules.md", "")[0] == (ROOT / "examples/house.rules").read_text(encoding="utf-8")
    assert Rules.parse(blocks("rules.md", "")[0], model).statements
    assert Rules.parse(blocks("qualifiers.md", "")[0], model).statements
    assert "reporter" in Patterns.parse(blocks("patterns.md", "")[0]).properties


def test_the_radiology_rules_beat_label_matching_without_training(data, tmp_path):
    reports = openi.read_reports(data / "openi/reports.csv")
    model, some = Model.untrained(openi.write_files(reports, tmp_path)), [each for each in reports if each.fifth == 1]
    ruled, plain = openi.indexed(model, some, Rules.read(openi.RULES, model)), openi.label_matching(model, some)
    assert openi.micro_f1(ruled, some, False, False) > 1.5 * openi.micro_f1(plain, some, False, False)
