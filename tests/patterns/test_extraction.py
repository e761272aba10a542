import csv
import gzip
import io
import json
import pickle

import pytest

from kvindex import Document, InputError, Patterns

ADVERT = (
    "Convey Guiding Catheter. Our own hydrophilic coating. A rounded, soft tip. "
    "Ultra-thin 1 × 2 flat wire braid pattern"
)
PAPERS_PATTERN = (
    "{[$description catheter] [$coating coating] [$inner-diameter {diameter inner-diameter}] [$tip tip] "
    "[$pattern pattern]}"
)
NEWS = (
    "The trial began in May.\n\nVolunteers were given Tylenol or a dummy pill. The results suggest that "
    "acetaminophen may markedly reduce anxiety about death, said the paper's author Daniel Randles, of Vancouver."
)
NEWS_PATTERNS = """
@drug = {tylenol acetaminophen}
$brand:{tylenol}
$substance:{acetaminophen paracetamol}
hedge: [{=may =might} $reliability=medium] if @drug   # and not the month
[@drug {reduce relieve} $effect=positive $diagnosis:{anxiety depression}]
[=author $reporter:2]
"""


def texts(pattern, text, **options):
    return [each.text for each in Patterns.parse(pattern, **options).extract(text)]


def values(pattern, text, merge="paragraph"):
    return [each.values for each in Patterns.parse(pattern).extract(text, merge)]


def test_the_catheter_example():
    common = {"description": "Convey Guiding", "pattern": "Ultra-thin 1 × 2 flat wire braid"}
    short = PAPERS_PATTERN.replace("$coating", "$coating:word").replace("$tip", "$tip:word")
    assert values(short, ADVERT) == [common | {"coating": "hydrophilic", "tip": "soft"}]
    assert values(PAPERS_PATTERN, ADVERT) == [common | {"coating": "Our own hydrophilic", "tip": "A rounded, soft"}]


def test_the_tylenol_example():
    [entity] = Patterns.parse(NEWS_PATTERNS).extract(NEWS)
    assert entity.values == {
        "brand": "Tylenol", "substance": "acetaminophen", "reliability": "medium", "effect": "positive",
        "diagnosis": "anxiety", "reporter": "Daniel Randles",
    }  # fmt: skip
    assert NEWS[slice(*entity.spans["reporter"])] == "Daniel Randles"
    assert NEWS[slice(*entity.spans["reliability"])] == "may"
    assert "hedge" in entity.patterns


@pytest.mark.parametrize(
    ("pattern", "text", "expected"),
    [
        ("reduce", "It REDUCES and reduced", ["REDUCES", "reduced"]),
        ("agri*", "Agriculture, agri and Niagri", ["Agriculture", "agri"]),
        ("[micro-org* soil]", "Micro-organisms in soil", ["Micro-organisms in soil"]),
        ("=reduce", "It reduces. Reduce it", ["Reduce"]),
        ('"flat wire"', "flat-wire, flat\nwires, flat, wire", ["flat-wire", "flat\nwires"]),
        ("“flat wire”", "a flat wire", ["flat wire"]),
        ("[drug anxiety]", "Drugs cut anxiety. Anxiety and drugs. A drug. Anxiety.", ["Drugs cut anxiety"]),
        ("drug anxiety", "Drugs cut anxiety", ["Drugs cut anxiety"]),
        ("drug ... anxiety", "Drugs do cut anxiety", ["Drugs do cut anxiety"]),
        ("pain OR drug AND anxiety", "Anxiety and drugs. Pain.", ["Anxiety and drugs", "Pain"]),
        ("[drug ~1 anxiety]", "drugs cut anxiety; drugs do cut anxiety", ["drugs cut anxiety"]),
        ("(drug anxiety)", "Anxiety rose. Drugs fell.\n\nDrugs.", ["Anxiety rose. Drugs"]),
        ("[(drug anxiety)]", "Anxiety rose. Drugs fell.", []),
        ('{heart, "heart failure"}', "heart failure", ["heart failure"]),
        ("{(cut pain) [cut pain]}", "pain cut the pain", ["cut the pain"]),
        (r"/\d+mg/", "5MG, 5mgs, x5mg", ["5MG"]),
        (r"/(?-i)IL-\d/", "IL-6 and il-2", ["IL-6"]),
        (r"/\d+\.\d+%/", "from 2.5% to 3.5", ["2.5%"]),
        (r"/\$\d+/", "$300 or 20", ["$300"]),
        (r"/caf\w/", "café", ["café"]),
        (r"/[^x]+/", "one two", ["one", "two"]),
        ("$n:number", "1,200.5 and -0.5 (.25) in 3-4 at $9", ["1,200.5", "-0.5", ".25", "3", "4", "$9"]),
        ("$n:number", "12 000 in 1998 250", ["12 000", "1998", "250"]),
        ("[$x]", "One two. Three", ["One two", "Three"]),
        ("[水稻 病害]", "水稻的病害2例", ["水稻的病害"]),
        ("<cereals>", "Corn, Oryza sativa and cereals; beans", ["Corn", "Oryza sativa", "cereals"]),
        ("=<urn:kvindex:demo:cereals>", "Corn and cereals", ["cereals"]),
        ("fever if fever", "No fever. Fever came.", ["Fever"]),
        ("rice unless paper", "Rice paper. Brown rice.", ["rice"]),
        ("cat", "", []),
        (r"/\w+/", "a\0b \ud800 c\ud800d", ["a", "b", "c", "d"]),
    ],
    ids=ascii,
)
def test_elements(pattern, text, expected):
    assert texts(pattern, text) == expected


@pytest.mark.parametrize(
    ("pattern", "text", "expected"),
    [
        ("[$dose:number mg]", "3 patients had 50 mg. Two had 50 mg.", [{"dose": "50"}] * 2),
        ("[from $a to $b]", "from Oslo to New York", [{"a": "Oslo", "b": "New York"}]),
        ("[take $x:word daily]", "take two pills daily", []),
        ("[$x tip]", "Tip. A red tip and a blue tip", [{"x": "A red"}, {"x": "and a blue"}]),
        ("[$a x $b]", "x x x x", [{"a": "x", "b": "x x"}]),
        ("[$a x $b]", "p x q x r", [{"a": "p", "b": "q"}, {"a": "q", "b": "r"}]),
        ("[by $first:word $last:word]", "by Ann Lee of Oslo", [{"first": "Ann", "last": "Lee"}]),
        ("[gave $x]", "We gave aspirin\n(ASA).", [{"x": "aspirin (ASA)"}]),
        ("[$crop:<cereals> yield]", "Yields of corn and maize yields", [{"crop": "maize"}]),
        ('(pain cut $effect="very good")', "Pain was cut", [{"effect": "very good"}]),
    ],
)
def test_variables(pattern, text, expected):
    assert values(pattern, text) == expected


def test_matches_merge_until_a_value_differs():
    pattern, text = "{[$size:word tip] [$colour:word hub]}", "Big tip. Red hub. Small tip.\n\nBlue hub."
    big, red, small, blue = {"size": "Big"}, {"colour": "Red"}, {"size": "Small"}, {"colour": "Blue"}
    assert values(pattern, text) == [big | red, small, blue]
    assert values(pattern, text, "document") == [big | red, small | blue]
    assert values(pattern, text, "sentence") == values(pattern, text, "none") == [big, red, small, blue]


def test_a_batch_gives_what_each_text_gives_alone():
    patterns = pickle.loads(pickle.dumps(Patterns.parse(NEWS_PATTERNS + PAPERS_PATTERN + '\n"pattern the"\n/\\d/')))
    documents = [ADVERT, "", NEWS, "😀 soft tip", "..."]
    alone = [patterns.extract(each) for each in documents]
    assert [found for _, found in patterns.extract_many(documents * 60, jobs=2)] == alone * 60


def test_patterns_that_would_backtrack_finish():
    text = "a " * 3000 + "a" * 150
    assert texts("[" + "{a [a a]} " * 30 + "b a]", "b " + text) == []
    assert texts("/(a+)+b/", text) == []
    assert len(texts("[(" + "a " * 30 + ")]", text)) == 3000


def test_a_strangers_patterns_are_stopped():
    with pytest.raises(InputError, match="took over 0 seconds"):
        Patterns.parse("[a a a]", seconds=0).extract("a " * 20_000)
    with pytest.raises(InputError, match="over 100,000 characters"):
        Patterns.parse("a " * 60_000)
    with pytest.raises(InputError, match="memory"):
        Patterns.parse("a\n" * 2000).extract(Document("a " * 20_000))


def test_the_command_writes_each_format(run, write, tmp_path):
    inputs = write("a.txt", "Give -2.5 ml of =SUM(1)."), write("b.txt", "Nothing.")
    arguments = ["extract", *inputs, "--pattern", "[$dose:number ml $text]"]
    first, second = map(json.loads, run(*arguments, "--format", "jsonl").stdout.splitlines())
    assert second == {"document_id": "b", "matches": []}
    assert [(each["start"], each["end"], each["values"]) for each in first["matches"]] == [
        (5, 23, {"dose": "-2.5", "text": "of =SUM(1)"})
    ]
    assert "dose: -2.5" in run(*arguments).stdout
    run(*arguments, "--output", tmp_path / "out.csv.gz")
    assert list(csv.reader(io.StringIO(gzip.decompress((tmp_path / "out.csv.gz").read_bytes()).decode()))) == [
        ["document_id", "start", "end", "text", "dose", "$text"],
        ["a", "5", "23", "'-2.5 ml of =SUM(1)", "-2.5", "of =SUM(1)"],
    ]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_of_patterns_as_people_save_it(run, write, encoding):
    file = write("own.patterns", "\r\n  # Drinks\r\n[$size:word\r\n  “café crème”]  \r\n".encode(encoding))
    assert "size: large" in run("extract", write("a.txt", "One large café crème"), "--patterns", file).stdout


def test_the_command_refuses_in_one_line(kvindex, write):
    result = kvindex("extract", write("a.txt", "x"), "--patterns", write("p", "a\n[b {c]"), status=1)
    assert "line 2, column 6: expected “}” or another element" in result.stderr
    assert result.stderr.count("\n") == 1
    assert "--pattern" in kvindex("extract", "-", status=2).stderr
