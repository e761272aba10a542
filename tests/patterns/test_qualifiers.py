import json

import pytest

from kvindex import Model, Rules


@pytest.fixture(scope="module")
def qualified(demo):
    model = Model.untrained(demo)

    def suggest(text, rules=""):
        found = model.suggest(text, threshold=0.05, rules=Rules.parse(rules, model), qualifiers=True)
        return {each.label: [qualifier.value for qualifier in each.qualifiers] for each in found}

    return suggest


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Mild pneumonia in the left lower lobe.", ["mild", "left", "lower lobe"]),
        ("Severe asthma and mild pneumonia. Right side.", ["mild"]),
        ("Pneumonia with severe asthma.", []),
        ("Left and right pneumonia.", ["left", "right"]),
        ("Pneumonia, left.", ["left"]),
        ("Bibasilar pneumonia.", ["bilateral", "base"]),
        ("No left pneumonia. Right pneumonia.", ["right"]),
        ("Possible pneumonia.", ["hedged"]),
        ("Possible pneumonia. Pneumonia is confirmed.", []),
    ],
)
def test_a_qualifier_belongs_to_its_clause(qualified, text, expected):
    assert qualified(text)["pneumonia"] == expected


def test_qualifiers_of_ones_own(qualified):
    rules = """
    qualifier severity grave = severe
    qualifier country = <regions and countries>
    qualifier state ripe for under <fruits> = ripe
    force <floods> if mentioned inundation
    """
    found = qualified("Ripe bananas or rice in Kenya. A severe left inundation.", rules)
    assert [found[each] for each in ("bananas", "rice", "Kenya", "floods")] == [
        ["ripe", "kenya"], ["kenya"], [], ["grave", "left"],
    ]  # fmt: skip
    assert qualified("No inundation.", rules)["floods"] == ["negated"]


def test_the_command_gives_them_only_when_asked(run, write):
    arguments = ["index", write("a.txt", "😀 Mild pneumonia."), "--limit", 1]
    assert "qualifiers" not in run(*arguments, "--format", "jsonl").stdout
    [result] = json.loads(run(*arguments, "--qualifiers", "--format", "jsonl").stdout)["results"]
    assert result["qualifiers"] == [{"kind": "severity", "value": "mild", "start": 2, "end": 6}]
    assert "pneumonia / mild" in run(*arguments, "--qualifiers").stdout
    assert "no place" in run(*arguments, "--qualifiers", "--format", "ris", status=2).output
