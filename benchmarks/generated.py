"""Large inputs, made from the public records. All are streamed: a child process inherits our peak memory."""

import gzip
import json
import random
import re
from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path
from typing import Any

from benchmarks.datasets import DATASETS


def records(data: Path, size: int, name: str = "medline", split: str = "train") -> Iterator[dict[str, Any]]:
    """A data set's records, over and over under new ids."""

    def endless() -> Iterator[dict[str, Any]]:
        for turn in count():
            with gzip.open(DATASETS[name].split(data, split), "rt") as lines:
                for record in map(json.loads, lines):
                    yield record | {"document_id": f"{turn}-{record['document_id']}"}

    return islice(endless(), size)


def corpus(path: Path, data: Path, size: int, name: str = "medline", split: str = "train") -> Path:
    with gzip.open(path, "wt", 1) if path.suffix == ".gz" else path.open("w") as stream:
        stream.writelines(json.dumps(record) + "\n" for record in records(data, size, name, split))
    return path


def long_text(path: Path, data: Path, megabytes: float, without: str = "") -> Path:
    """Abstracts end to end, less whatever the pattern `without` matches."""
    with path.open("wb") as stream:
        for record in records(data, 10**9):
            stream.write(re.sub(without, "", record["text"] + "\n\n").encode())
            if stream.tell() >= megabytes * 1e6:
                break
    return path


def tiny_files(folder: Path, data: Path, size: int) -> Path:
    folder.mkdir()
    for record in records(data, size):
        (folder / f"{record['document_id']}.txt").write_text(record["text"][:100], "utf-8")
    return folder


def thesaurus(path: Path, data: Path, size: int) -> Path:
    """SKOS in Turtle. Each concept has a parent, a related concept and two labels of two to four real words."""
    chance = random.Random(0)
    words = sorted({word for each in records(data, 5000) for word in re.findall("[a-z]{4,}", each["text"])})
    with path.open("w") as stream:
        stream.write("@prefix skos: <http://www.w3.org/2004/02/skos/core#> . @prefix : <http://example.org/> .\n")
        for number in range(size):
            label, synonym = (" ".join(chance.choices(words, k=chance.randint(2, 4))) for _ in range(2))
            # The first concepts are single words, so that any text names many.
            label = words[number] if number < min(len(words), size // 10) else label
            links = f"; skos:broader :c{number // 8}; skos:related :c{chance.randrange(number)}" if number else ""
            stream.write(f':c{number} a skos:Concept; skos:prefLabel "{label}"@en; skos:altLabel "{synonym}"@en')
            stream.write(f"{links} .\n")
    return path


def indexed_at_random(path: Path, data: Path, size: int, concepts: int) -> Path:
    """Records with ten subjects each from `thesaurus`."""
    chance = random.Random(0)
    with path.open("w") as stream:
        for record in records(data, size):
            subjects = [{"uri": f"http://example.org/c{number}"} for number in chance.sample(range(concepts), 10)]
            stream.write(json.dumps(record | {"subjects": subjects}) + "\n")
    return path
