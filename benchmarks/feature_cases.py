"""What `benchmarks.features` times. In a command or a Python statement, X stands for the small or the large input."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Sizes:
    unit: str
    counts: dict[str, int]  # what X stands for -> its number of units; the small input comes first


def _counted(unit: str, *counts: int) -> Sizes:
    return Sizes(unit, {str(count): count for count in counts})


@dataclass(frozen=True)
class Case:
    feature: str
    sizes: Sizes
    command: str = ""
    python: str = ""


ABSTRACTS, CORPUS, UNSEEN = _counted("abstract", 1, 2000), _counted("record", 50, 2000), _counted("record", 10, 993)
ARTICLES, QUESTIONS = _counted("article", 1, 70), _counted("question", 1, 1000)
EXPLAINED, CONCEPTS = _counted("abstract", 1, 500), _counted("concept", 500, 30_000)
MEGABYTES, FILES, MANY_CONCEPTS = (
    _counted("MB", 5, 50),
    _counted("file", 2000, 20_000),
    _counted("concept", 50_000, 500_000),
)

PATTERN = "[$dose:number {mg ml} <Pharmaceutical Preparations>]"
RULES = """force under <Geographic Locations>
force <Child> if {child children} and not negated child
forbid <Humans> if {rat mouse} in title
replace <Aged, 80 and over> with <Aged>
keep most specific
"""
PRELUDE = """
import kvindex as k
def model(): return k.Model.load("mesh.kvx")
read = k.read_documents
"""
_INDEX, _TERMS = "index --model mesh.kvx --jobs 1", "--vocab X.ttl"
_READ_FORMATS = "jsonl csv xlsx nbib pubmed.xml ris bib mrc xml nxml html md docx pdf"

# Later cases read what earlier ones wrote, or find it in the cache.
FEATURES = [
    Case("index", ABSTRACTS, f"{_INDEX} X.jsonl --output X.out.jsonl", "list(model().suggest_many(read('X.jsonl')))"),
    Case(
        "index, one call each", EXPLAINED, python="m = model(); [m.suggest(d, explain=False) for d in read('X.jsonl')]"
    ),
    Case("index, untrained", ABSTRACTS, "index X.jsonl --vocab mesh2024.ttl.gz --jobs 1 --format jsonl"),
    Case("index full texts", ARTICLES, f"{_INDEX} X.nlm500.jsonl --format jsonl"),
    Case("index Finnish, untrained", QUESTIONS, "index X.ask.jsonl --vocab yso.tsv --lang fi --jobs 1 --format jsonl"),
    Case("index, as a table", EXPLAINED, f"{_INDEX} X.jsonl"),
    Case(
        "index with evidence",
        EXPLAINED,
        f"{_INDEX} X.jsonl --format jsonl --explain",
        "list(model().suggest_many(read('X.jsonl'), explain=True))",
    ),
    Case(
        "index with rules",
        ABSTRACTS,
        f"{_INDEX} X.jsonl --format jsonl --rules house.rules",
        "m = model(); list(m.suggest_many(read('X.jsonl'), rules=k.Rules.read('house.rules', m)))",
    ),
    Case("index with qualifiers", ABSTRACTS, f"{_INDEX} X.jsonl --format jsonl --qualifiers"),
    *(
        Case(f"index to `.{suffix}`", ABSTRACTS, f"{_INDEX} X.csv --output X.out.{suffix}")
        for suffix in ("csv", "xlsx", "ttl", "rdf", "ris")
    ),
    *(Case(f"index to `.{each}`", ABSTRACTS, f"{_INDEX} X.csv --output X.{each}") for each in ("mrc", "xml")),
    *(Case(f"read `.{each}`", ABSTRACTS, python=f"list(read('X.{each}'))") for each in _READ_FORMATS.split()),
    Case(
        "extract",
        ABSTRACTS,
        f"extract X.jsonl --model mesh.kvx --format jsonl --pattern '{PATTERN}'",
        f"list(k.Patterns.parse('{PATTERN}', model().vocabulary).extract_many(read('X.jsonl')))",
    ),
    Case(
        "train",
        CORPUS,
        "train X.jsonl --vocab mesh2024.ttl.gz --output X.kvx",
        "k.Model.train(read('X.jsonl'), model().vocabulary)",
    ),
    Case("rules propose", CORPUS, "rules propose X.jsonl --vocab mesh2024.ttl.gz"),
    Case("model upgrade", CORPUS, "model upgrade X.kvx --vocab old-mesh.rdf.gz --output upgraded.kvx"),
    Case("eval", UNSEEN, "eval X.medline.jsonl --model mesh.kvx", "k.evaluate(model(), read('X.medline.jsonl'))"),
    Case("eval, with the page", UNSEEN, "eval X.medline.jsonl --model mesh.kvx --html page.html"),
    Case("audit", UNSEEN, "audit X.medline.jsonl --model mesh.kvx", "k.audit(model(), read('X.medline.jsonl'))"),
    Case(
        "consistency, with the page",
        ABSTRACTS,
        "consistency X.jsonl X.out.jsonl --vocab mesh2024.ttl.gz --html page.html",
    ),
    Case(
        "categories assign",
        ABSTRACTS,
        "categories assign X.jsonl --format jsonl",
        "list(k.Scheme.load('jd').assign_many(read('X.jsonl')))",
    ),
    Case("categories assign, types", ABSTRACTS, "categories assign X.jsonl --scheme st --format jsonl"),
    Case("categories split", ABSTRACTS, "categories split X.jsonl --output X.subsets"),
    Case("categories similar", ABSTRACTS, "categories similar kidney --documents X.jsonl"),
    Case("categories senses", CORPUS, "categories senses X.jsonl --word cell --vocab mesh2024.ttl.gz"),
    Case("categories train", CORPUS, "categories train X.jsonl --journals journals.tsv --output X.scheme"),
    Case("categories eval", CORPUS, "categories eval X.jsonl --journals journals.tsv"),
    Case("categories embed", CORPUS, "categories embed X.jsonl"),
    Case("vocab, first use", CONCEPTS, "vocab show X.ttl http://example.org/c1"),
    Case("vocab, first indexing", CONCEPTS, f"index 1.jsonl {_TERMS}"),
    Case("vocab, first search", CONCEPTS, "vocab search X.ttl ab"),
    Case("vocab search", CONCEPTS, "vocab search X.ttl ab", "k.Vocabulary.load('X.ttl').search('ab')"),
    Case("vocab info", CONCEPTS, "vocab info X.ttl"),
    Case("vocab export", CONCEPTS, "vocab export X.ttl --format ttl"),
    Case("vocab diff", CONCEPTS, "vocab diff X.ttl X.ttl"),
    Case("vocab migrate", ABSTRACTS, "vocab migrate X.jsonl --from mesh2024.ttl.gz --to old-mesh.rdf.gz"),
    Case("vocab missing", CORPUS, "vocab missing X.jsonl --vocab mesh2024.ttl.gz"),
]
SCALE = [
    Case("one document", MEGABYTES, f"{_INDEX} X.txt"),
    Case("one without full stops", MEGABYTES, f"{_INDEX} X.unstopped.txt"),
    Case("one without spaces either", MEGABYTES, f"{_INDEX} X.unspaced.txt"),
    Case("extract from one document", MEGABYTES, f"extract X.txt --model mesh.kvx --pattern '{PATTERN}'"),
    Case("categories of one document", MEGABYTES, "categories assign X.txt"),
    Case("files of 100 characters", FILES, f"{_INDEX} X.files --format jsonl"),
    Case("vocab, first use", MANY_CONCEPTS, "vocab show X.ttl http://example.org/c1"),
    Case("vocab, first indexing", MANY_CONCEPTS, f"index 1.jsonl {_TERMS}"),
    Case("index one abstract", MANY_CONCEPTS, f"index 1.jsonl {_TERMS}"),
    Case("index 2,000 abstracts", MANY_CONCEPTS, f"index 2000.jsonl {_TERMS} --jobs 1 --format jsonl"),
    Case("train on 100 records", MANY_CONCEPTS, f"train X.random.jsonl {_TERMS} --output X.kvx"),
    Case("vocab, first search", MANY_CONCEPTS, "vocab search X.ttl ab"),
    Case("vocab search", MANY_CONCEPTS, "vocab search X.ttl ab"),
    Case("vocab info", MANY_CONCEPTS, "vocab info X.ttl"),
]
