import csv
import io
import json
import pickle
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kvindex import Document, InputError, Model, Rules, Subject, Vocabulary
from kvindex.batch.resuming import _FileOutput
from kvindex.documents.writers import FORMATS
from kvindex.model.proposing import propose_rules

TEXT = (
    "Floods and rice in Vietnam\n\nFloods destroyed the rice harvest of Vietnam, in Asia. Farmers lost cereals and "
    "cattle. There was no cholera.\n\nThe river burst. Possible malaria followed."
)
DOCUMENT = Document(TEXT, "x17", metadata={"Year": "12 March 1998", "journal": "J. Trop. Agr.", "date": "1998-03-12"})


@pytest.fixture(scope="module")
def model(demo):
    return Model.untrained(demo)


@pytest.fixture(scope="module")
def suggest(model):
    return lambda rules, document=DOCUMENT, **options: model.suggest(
        document, rules=Rules.parse(rules, model), **options
    )


@pytest.fixture(scope="module")
def labels(suggest):
    return lambda *arguments, **options: [each.label for each in suggest(*arguments, **options)]


@pytest.mark.parametrize(("limit", "threshold"), [(None, None), (3, None), (500, None), (None, 0.1), (2, 0)])
def test_rules_that_do_not_hold_change_nothing(model, suggest, limit, threshold):
    rules = "force <tea> if teapot\nforbid <rice> if year > 2000\nput <rice> last if teapot"
    assert suggest(rules, limit=limit, threshold=threshold) == model.suggest(DOCUMENT, limit, threshold)


@pytest.mark.parametrize(
    ("condition", "holds"),
    [
        ("[river burst]", True), ("[burst river]", False), ("(burst river)", True), ("<livestock>", True),
        ("=<livestock>", False), ("cholera", False), ("negated cholera", True), ("mentioned cholera", True),
        ("[no cholera]", True), ("negated rice", False), ("malaria", True), ("certain malaria", False),
        ("hedged malaria", True), ("hedged rice", False), ("rice and not tea", True), ("tea or cattle", True),
        ("tea and coffee or rice", True), ("tea and (coffee or rice)", False), ("NOT (rice OR tea)", False),
        ("(rice and cattle) in sentence", False), ("(rice and cattle) in paragraph", True),
        ("(rice cattle) in sentence", False), ("(rice and river) in paragraph", False),
        ("(rice and not harvest) in sentence", True), ("vietnam in title", True), ("cattle in title", False),
        ("(river and rice in document) in sentence", True), ("year = 1998", False), ("year contains 1998", True),
        ("year > 1990 and year<=1998", True), ("year < 1998", False), ("date >= 1998-03-12", True),
        ("date < 1998-03", False), ('journal = "j trop agr"', True), ('journal != "j trop agr"', False),
        ("journal matches /^j\\. t/", True), ("id = X17", True), ("title contains floods", True),
        ("has journal", True), ("has volume", False), ("volume < 5", False), ("rice\n  and cattle", True),
        ("suggested <crops>", True), ("suggested =<crops>", False), ("suggested others", True),
    ],
)  # fmt: skip
def test_conditions(labels, condition, holds):
    assert ("tea" in labels(f"force <tea> if {condition}")) == holds
    assert ("tea" in labels(f"force <tea> unless {condition}")) != holds


def test_a_forced_term_stays_and_names_its_rule(suggest, labels):
    first, *others = suggest("wet season: force <monsoons> if [river burst]", limit=3)
    assert (first.label, first.score, first.rules) == ("monsoons", 1, ("wet season",))
    assert [(each.text, each.kind) for each in first.evidence.passages][-1] == ("river burst", "rule")
    assert [(each.label, each.rules) for each in others] == [(label, ()) for label in labels("", limit=2)]
    assert labels("force <tea>, <coffee>", limit=1) == labels("force <tea>, <coffee>", threshold=1) == ["tea", "coffee"]
    assert suggest("force  <tea>", "")[0].rules == ("force <tea>",)


def test_force_under_adds_what_the_text_affirms(labels):
    rule = "force under <regions and countries>"
    assert sorted(labels(rule, "Kenya and South Africa. No India.", threshold=1)) == ["Kenya", "South Africa"]
    assert labels(rule + "\nkeep most specific", threshold=1) == ["Vietnam"]


def test_a_forbidden_term_frees_its_place(labels):
    ranking = labels("", limit=500)
    assert labels(f"forbid <{ranking[0]}>", limit=3) == ranking[1:4]
    assert labels("forbid " + ", ".join(f"<{each}>" for each in ranking[:-2]), limit=3) == ranking[-2:]
    assert "rice" not in labels("force <rice>\nforbid under <crops>\nreplace <rice> with <rice>")


def test_a_replacement_takes_the_place_and_score(suggest, labels):
    before = suggest("", limit=4)
    after = suggest("a: replace <rice> with <tea>\nb: replace <tea> with <coffee>", limit=4)
    assert [(each.label, each.score, each.rules) for each in after] == [
        ("coffee", each.score, ("a", "b")) if each.label == "rice" else (each.label, each.score, ()) for each in before
    ]
    rolled_up = labels("replace under <crops> with <crops>", limit=500)
    assert rolled_up.count("crops") == 1
    assert not {"rice", "cereals"} & set(rolled_up)
    assert "tea" in labels("replace <rice> with <tea>\nreplace <tea> with <rice>")
    assert not {"rice", "tea"} & set(labels("replace <rice> with <tea>\nforbid <tea>"))


def test_reordering(suggest, labels):
    a, b, c, d = labels("", limit=4)
    assert labels(f"put <{d}>, <{c}> first", limit=4) == [d, c, a, b]
    assert labels(f"put <{a}> last", limit=3) == [b, c, d]
    assert labels(f"put <{d}> before <{b}>", limit=4) == [a, d, b, c]
    assert [each.rules for each in suggest(f"up: put <{c}> before <{a}>", limit=2)] == [("up",), ()]
    assert [each.rules for each in suggest(f"put <{a}> before <{c}>", limit=2)] == [(), ()]


def test_ordered_matches_come_first(labels):
    assert labels("force <rice> if (burst river)\nforce <tea> if [river burst]")[:2] == ["tea", "rice"]
    text = "Erosion of soil\n\nErosion of soil is bad for cattle."
    assert labels("", text)[0] == "soil erosion"
    ordered = labels("put ordered first", text, limit=5)
    assert ordered.index("cattle") < ordered.index("soil erosion")


def test_most_specific(suggest, labels):
    assert {"cereals", "Asia"} <= set(labels("", limit=12))
    specific = suggest("narrow: keep most specific", limit=12)
    assert len(specific) == 12
    assert not {"cereals", "Asia"} & {each.label for each in specific}
    assert next(each.rules for each in specific if each.label == "rice") == ("narrow",)
    assert {"cereals", "Asia"} & set(labels("keep most specific under <crops>", limit=12)) == {"Asia"}
    assert {"cereals", "rice"} <= set(labels("keep most specific\nforce <cereals>"))


def test_a_cycle_of_broader_links_loses_no_term(turtle):
    path = turtle(
        ':a a skos:Concept; skos:prefLabel "hens"@en; skos:broader :b . '
        ':b a skos:Concept; skos:prefLabel "eggs"@en; skos:broader :a .'
    )
    model = Model.untrained(Vocabulary.load(path))
    assert len(model.suggest("Hens and eggs", 5, rules=Rules.parse("keep most specific"))) == 2


def test_rules_on_suggestions_see_the_rules_before_them(labels):
    rules = "force <tea> if suggested <rice>\nforce <coffee> if suggested <tea>\nforbid <rice> if suggested <coffee>"
    assert {"tea", "coffee", "rice"} & set(labels(rules)) == {"tea", "coffee"}
    assert labels("force <health> unless suggested others", "Nothing here.") == ["health"]


NAMES = st.sampled_from(["<rice>", "<floods>", "<cereals>", "<Asia>", "<Vietnam>", "<tea>", "<cattle>"])
OTHER_RULES = st.one_of(
    st.builds("replace {} with {}".format, NAMES, NAMES),
    st.builds("put {} before {}".format, NAMES, NAMES),
    st.builds("put {} last".format, NAMES),
    st.builds("force {} if suggested {}".format, NAMES, NAMES),
    st.sampled_from(["keep most specific", "put ordered first", "force under <Asia>"]),
)


@given(st.lists(OTHER_RULES, max_size=5), NAMES, st.none() | st.integers(1, 20), st.none() | st.floats(0, 1))
def test_nothing_overrules_force_and_forbid(suggest, rules, forbidden, limit, threshold):
    found = suggest("\n".join([*rules, f"forbid {forbidden}", "force <wine>"]), limit=limit, threshold=threshold)
    names = [f"<{each.label}>" for each in found]
    assert "<wine>" in names
    assert forbidden not in names
    assert len(set(names)) == len(names)
    assert not limit or len(found) <= max(limit, sum(each.score == 1 for each in found))
    assert all(each.score >= (threshold or 0) for each in found)


def test_rules_can_be_sent_to_a_cluster(model):
    rules = Rules.parse("keep most specific\nforce <tea> if [/riv.*/ burst] and <cereals>", model)
    expected = model.suggest(DOCUMENT, rules=rules)
    assert model.suggest(DOCUMENT, rules=pickle.loads(pickle.dumps(rules))) == expected


def test_each_rule_goes_to_the_models_that_have_its_concepts(model, turtle):
    path = turtle(':r a skos:Concept; skos:prefLabel "riz"@fr, "riceplant"@en .')
    french = Model.untrained(Vocabulary.load(path), "fr")
    rules = Rules.parse("force <tea>\nforce <riceplant>", model, french)
    assert [[each.label for each in own.suggest("", rules=rules)] for own in (model, french)] == [["tea"], ["riz"]]
    with pytest.raises(InputError, match="line 1, column 7"):
        french.suggest("", rules=Rules.parse("force <tea>"))


@pytest.mark.parametrize("format_name", ["table", *(each for each in FORMATS if each != "xlsx")])
def test_every_format_keeps_the_rules_order(run, write, tmp_path, format_name):
    rules, output = write("house.rules", "force <tea>\nput <tea> last\nforbid <rice>"), tmp_path / "out"
    run("index", write("a.txt", TEXT), "--rules", rules, "--format", format_name, "--output", output)
    written = (next(output.iterdir()) if output.is_dir() else output).read_text(encoding="utf-8")
    assert written.rindex("floods") < written.rindex("tea")
    assert "demo:rice" not in written


def test_results_name_their_rules_with_any_number_of_jobs(run, write):
    corpus = write("c.jsonl", "".join(json.dumps({"text": f"{n} rivers burst"}) + "\n" for n in range(600)))
    arguments = ["index", corpus, "--rules", write("r", r"odd: force <tea> if /\d*[13579]/")]
    lines = run(*arguments, "--format", "jsonl", "--jobs", 2).stdout
    assert lines == run(*arguments, "--format", "jsonl", "--jobs", 1).stdout
    assert [json.loads(line)["results"][0].get("rules") for line in lines.splitlines()] == [None, ["odd"]] * 300
    rows = csv.DictReader(io.StringIO(run(*arguments, "--format", "csv").stdout))
    assert {row["label"] for row in rows if row["rules"] == "odd"} == {"tea"}
    assert "rule: odd" in run("index", write("a.txt", "1"), *arguments[2:]).stdout


def test_changed_rules_do_not_resume(run, write, tmp_path, monkeypatch):
    corpus, rules = write("c.jsonl", '{"text": "rice"}\n' * 600), write("r", "force <tea>")
    arguments = ["index", corpus, "--rules", rules, "--output", tmp_path / "out.jsonl", "--jobs", 1, "--resume"]

    def interrupted(self, position, reached=_FileOutput.reached):
        reached(self, position)
        raise InputError("the disk", "it is full", "Make room.")

    with monkeypatch.context() as patch:
        patch.setattr("kvindex.batch.resuming.CHECKPOINT_SECONDS", 0)
        patch.setattr(_FileOutput, "reached", interrupted)
        run(*arguments, status=1)
    rules.write_text("force <coffee>")
    assert "other models, rules or options" in run(*arguments, status=1).output
    rules.write_text("force <tea>")
    run(*arguments)
    assert (tmp_path / "out.jsonl").read_text().count("demo:tea") == 600


def test_proposed_rules_run_and_do_what_they_say(model, demo, run, write):
    texts = {
        "floods": ["The river has burst again in {}.", "An inundation struck {}."],
        "droughts": ["The river is dry in {}. No inundation came.", "A pipe burst in {}, but it is dry."],
    }
    documents = [
        Document(text.format(f"field{n}") + " Rice.", "", [Subject(label=label)])
        for label, own in texts.items()
        for text in own
        for n in range(6)
    ]
    proposed = propose_rules(documents, demo)
    assert "# right in 12 of 12 records; 12 have the term\nforce <floods> if {" in proposed
    assert "\nforbid <rice>" in proposed
    for document, found in model.suggest_many(documents, threshold=1, rules=Rules.parse(proposed, model)):
        assert [each.label for each in found] == [document.subjects[0].label]
    lines = (json.dumps({"text": each.text, "subjects": [each.subjects[0].label]}) + "\n" for each in documents)
    assert run("rules", "propose", write("c.jsonl", "".join(lines)), "--vocab", "demo").stdout == proposed
    assert "is in order" in run("rules", "check", write("r", proposed)).stdout


def test_a_field_that_no_document_has_is_named(run, write):
    records = write("a.jsonl", '{"text": "Rice"}\n{"text": "Rice", "metadata": {"Year": "1985"}}\n')
    condition = "if yeer < 1990 or year > 2000 or title contains rice or has issn"
    for arguments in (
        ["index", records, "--rules", write("r", f"forbid <rice> {condition}")],
        ["extract", records, "--pattern", f"rice {condition}"],
    ):
        assert re.findall("the field “(.+)”, which no document has", run(*arguments).stderr) == ["yeer"]
