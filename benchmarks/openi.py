"""The worked example of docs/radiology.md: Open-i's chest X-ray reports, with a vocabulary made from their tags."""

import csv
import json
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

import click
import numpy as np

from kvindex import Document, Model, Rules, Subject, Suggestion, Vocabulary
from kvindex.model.proposing import propose_rules

RULES = Path(__file__).parent / "radiology" / "house.rules"
FIFTHS = 5

Tag = tuple[str, frozenset[str]]  # a root and its qualifiers, in lower case
Answers = list[set[Tag]]


class Report(NamedTuple):
    document: Document
    tags: set[Tag]
    fifth: int  # copies of a text are in the same one, and 0 is for testing


def read_reports(path: Path) -> list[Report]:
    reports = []
    with path.open(encoding="utf-8", newline="") as stream:
        for row in csv.DictReader(stream):
            if text := "\n\n".join(filter(None, [row["findings"].strip(), row["impression"].strip()])):
                parts = [[" ".join(part.split()) for part in tag.split("/")] for tag in row["MeSH"].split(";")]
                roots = dict.fromkeys(root for root, *_ in parts)
                subjects = [Subject(f"urn:openi:{quote(root.lower())}", root) for root in roots]
                tags = {(root.lower(), frozenset(map(str.lower, rest))) for root, *rest in parts}
                fifth = zlib.crc32(" ".join(text.lower().split()).encode()) % FIFTHS
                reports.append(Report(Document(text, row["uid"], subjects), tags, fifth))
    return reports


def write_files(reports: list[Report], folder: Path) -> Vocabulary:
    """Write tags.tsv, train.jsonl and test.jsonl."""
    folder.mkdir(parents=True, exist_ok=True)
    labels: dict[str | None, str | None] = {}
    for subject, _ in Counter(each for report in reports for each in report.document.subjects).most_common():
        labels.setdefault(subject.uri, subject.label)
    (folder / "tags.tsv").write_text("".join(f"<{uri}>\t{label}\n" for uri, label in labels.items()), "utf-8")
    for name, is_test in (("train", False), ("test", True)):
        documents = [each.document for each in reports if (each.fifth == 0) == is_test]
        records = (
            {"document_id": each.id, "text": each.text, "subjects": [{"uri": subject.uri} for subject in each.subjects]}
            for each in documents
        )
        (folder / f"{name}.jsonl").write_text("".join(json.dumps(each) + "\n" for each in records), "utf-8")
    return Vocabulary.load(folder / "tags.tsv")


def label_matching(model: Model, test: list[Report]) -> Answers:
    batch, answers = model.matcher.analyze([each.document for each in test]), [set[Tag]() for _ in test]
    for document, concept in zip(batch.found.document.tolist(), batch.found.concept.tolist(), strict=True):
        answers[document].add((model.vocabulary.label(concept).lower(), frozenset()))
    return answers


def svm(train: list[Report], test: list[Report], whole: bool) -> Answers:
    """One linear SVM for each root, or each whole tag, on words and word pairs. Its settings did best in --folds."""
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.svm import LinearSVC

    vectorizer = CountVectorizer(ngram_range=(1, 2), min_df=2, binary=True)
    known = vectorizer.fit_transform([each.document.text for each in train])
    unknown = vectorizer.transform([each.document.text for each in test])
    truths = [each.tags if whole else roots_of(each.tags) for each in train]
    answers = [set[Tag]() for _ in test]
    for tag in set().union(*truths):
        classifier = LinearSVC(C=0.1, class_weight="balanced", dual=True, random_state=0, max_iter=5000)
        for row in np.flatnonzero(classifier.fit(known, [tag in each for each in truths]).predict(unknown)):
            answers[row].add(tag)
    return answers


def indexed(model: Model, test: list[Report], rules: Rules | None = None) -> Answers:
    results = model.suggest_many([each.document for each in test], rules=rules, qualifiers=True)
    return [{tag_of(each) for each in suggestions} for _, suggestions in results]


def tag_of(suggestion: Suggestion) -> Tag:
    qualifiers = [each.value for each in suggestion.qualifiers if each.kind != "certainty"]
    return suggestion.label.lower(), frozenset(qualifiers if suggestion.label != "normal" else ())


def roots_of(tags: set[Tag]) -> set[Tag]:
    return {(root, frozenset()) for root, _ in tags}


def micro_f1(answers: Answers, reports: Sequence[Report], whole: bool, normal: bool) -> float:
    hits = total = 0
    for answer, report in zip(answers, reports, strict=True):
        sides = (tags if whole else roots_of(tags) for tags in (answer, report.tags))
        given, true = ({tag for tag in side if normal or tag[0] != "normal"} for side in sides)
        hits, total = hits + len(given & true), total + len(given) + len(true)
    return 2 * hits / total


def systems(train: list[Report], test: list[Report], vocabulary: Vocabulary) -> Iterator[tuple[str, Answers, Answers]]:
    """Each system's name, its answers for roots, and those for whole tags."""
    documents, untrained = [each.document for each in train], Model.untrained(vocabulary)
    model, rules = Model.train(documents, vocabulary), Rules.read(RULES)
    yield "plain label matching", (answers := label_matching(untrained, test)), answers
    yield "linear SVM on words and word pairs", svm(train, test, whole=False), svm(train, test, whole=True)
    for name, own_model, own_rules in (
        ("kvindex, trained", model, None),
        (
            "kvindex, trained, with proposed rules",
            model,
            Rules.parse(propose_rules(documents, vocabulary), seconds=None),
        ),
        ("kvindex, trained, with `house.rules`", model, rules),
    ):
        yield name, (answers := indexed(own_model, test, own_rules)), answers


@click.command()
@click.argument("reports_csv", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option("--prepare-only", is_flag=True, help="Write the vocabulary and the two corpora, and stop.")
@click.option("--folds", is_flag=True, help="Cross-validate on the four training fifths, and leave the test alone.")
def main(reports_csv: Path, folder: Path, prepare_only: bool, folds: bool) -> None:
    reports = read_reports(reports_csv)
    vocabulary = write_files(reports, folder)
    if prepare_only:
        return
    tested, results = list[Report](), dict[str, tuple[Answers, Answers]]()
    for fifth in range(1, FIFTHS) if folds else [0]:
        test = [each for each in reports if each.fifth == fifth]
        tested += test
        for name, *answers in systems([each for each in reports if each.fifth not in (0, fifth)], test, vocabulary):
            for gathered, own in zip(results.setdefault(name, ([], [])), answers, strict=True):
                gathered += own
    print(f"{len(tested):,} of {len(reports):,} reports, {len(vocabulary)} roots\n")
    print("| micro-F1 | roots | without “normal” | whole tags | without “normal” |\n|---|---|---|---|---|")
    for name, both in results.items():
        scores = [micro_f1(both[whole], tested, whole, normal) for whole in (False, True) for normal in (True, False)]
        print(f"| {name} | {' | '.join(f'{score:.3f}' for score in scores)} |")


if __name__ == "__main__":
    main()
