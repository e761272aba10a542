"""The processor time of 1,000 patterns, and of indexing under 200 rules, on MEDLINE abstracts.

Patterns and rules are drawn at random from the abstracts' own sentences and subjects, so common words are common in
them, and all of them match somewhere.
"""

import os
import random
import re
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from benchmarks.datasets import DATASETS, data_option
from kvindex import Document, Model, read_documents
from kvindex.base.files import open_input

ABSTRACTS, PATTERNS, RULES, RUNS = 10_000, 1000, 200, 3
PATTERN_FORMS = [
    "[{a} {b}]", "[{a} ~3 {{{b} {c}}}]", "[{a} $x {b}]", "[$x:word {a} {b} {c}]", "({a} {b} {c})", '"{a} {b}"',
    "[$n:number {a} {b}]", r"[/{prefix}\w*/ {b}]", "[{concept} {a} $k=yes]", "[{a} {{[{b} {c}] {concept}}}]",
]  # fmt: skip
RULE_FORMS = [
    "force {concept} if [{a} {b} {c}]",
    "force {concept} if [{a} ~3 {b}] and year > 2000",
    'force {concept} if "{a} {b}" or {other} in title',
    "force {concept} if ({other} and {a} and not {b}) in sentence",
    "forbid {concept}",
    "forbid {concept} unless {{{a} {b} {c}}}",
    "forbid {concept} if suggested {other}",
    "replace {concept} with {other}",
    "replace {concept} with {other} if {a} and {b}",
    "put {concept} before {other}",
]
GENERAL_RULES = ["force under <Asia>", "keep most specific", r"force <Dose-Response Relationship, Drug> if /\d+mg/"]


def drawn(forms: list[str], count: int, documents: list[Document], model: Model) -> list[str]:
    generator, lines, vocabulary = random.Random(0), list[str](), model.vocabulary
    while len(lines) < count:
        document = generator.choice(documents)
        words = re.findall(r"\b[a-z]{4,}\b", generator.choice(document.text.split(". ")))
        words = [word for word in words if word not in model.matcher.language.stop_set | {"suggested", "negated"}]
        concepts = [
            each for subject in document.subjects for each in vocabulary.lookup.resolve(subject.uri, None, "en")
        ]
        if len(words) >= 3 and len(concepts) >= 2:
            start = generator.randrange(len(words) - 2)
            a, b, c = words[start : start + 3]
            concept, other = (f"<{vocabulary.label(each)}>" for each in generator.sample(concepts, 2))
            form = forms[len(lines) % len(forms)]
            lines.append(form.format(a=a, b=b, c=c, prefix=a[:5], concept=concept, other=other))
    return lines


def seconds(*arguments: object) -> float:
    """Of the whole command, on one core."""
    before = sum(os.times()[2:4])
    command = [sys.executable, "-m", "kvindex", *map(str, arguments), "--format", "jsonl", "--jobs", "1"]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL, env=os.environ | {"OPENBLAS_NUM_THREADS": "1"})
    return sum(os.times()[2:4]) - before


@click.command()
@data_option
@click.argument("model_file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def main(data: Path, model_file: Path) -> None:
    """MODEL_FILE is a model of the medline set."""
    with TemporaryDirectory() as folder, open_input(DATASETS["medline"].split(data, "train")) as source:
        corpus, patterns, rules = (Path(folder, name) for name in ("corpus.jsonl", "patterns", "rules"))
        corpus.write_text("".join(line.rstrip() + "\n" for line in list(source.lines())[::4][:ABSTRACTS]), "utf-8")
        documents, model = list(read_documents(corpus)), Model.load(model_file)
        patterns.write_text("\n".join(drawn(PATTERN_FORMS, PATTERNS, documents, model)), "utf-8")
        own = drawn(RULE_FORMS, RULES - len(GENERAL_RULES), documents, model)
        rules.write_text("\n".join([*GENERAL_RULES, *own]), "utf-8")
        taken = seconds("extract", corpus, "--patterns", patterns, "--model", model_file)
        print(f"{PATTERNS:,} patterns over {len(documents):,} abstracts: {taken:.1f} s", flush=True)
        choices = {"plain": [], f"{RULES} rules": ["--rules", str(rules)], "qualifiers": ["--qualifiers"]}
        runs = [
            [seconds("index", corpus, "--model", model_file, *each) for each in choices.values()] for _ in range(RUNS)
        ]
        best = [min(column) for column in zip(*runs, strict=True)]
        for name, taken in zip(choices, best, strict=True):
            print(f"index, {name}: {taken:.2f} s ({taken / best[0] - 1:+.0%})")


if __name__ == "__main__":
    main()
