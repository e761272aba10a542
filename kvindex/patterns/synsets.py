"""Files of synonym sets, for the category classifiers."""

from os import PathLike
from pathlib import Path

from kvindex.base.errors import InputError
from kvindex.base.files import place_of, read_text
from kvindex.patterns.statements import parse_extractions
from kvindex.patterns.syntax import Terms, Words
from kvindex.text.languages import fold


def read_synsets(source: str | PathLike[str]) -> list[list[str]]:
    """Each line is a pattern of alternatives, such as {disease illness "ill health"}."""
    place, synsets, seen = place_of(Path(source)), list[list[str]](), set[str]()
    for line in parse_extractions(read_text(Path(source)), place, trusted=True):
        terminals = line.pattern.terminals if isinstance(line.pattern, Terms) and not line.condition else ()
        members = [each.text for each in terminals if isinstance(each, Words) and not each.exact]
        if len(members) < max(len(terminals), 2):
            cause = f"“{line.name}” is not a set of two or more words or phrases"
            raise InputError(place, cause, 'Write each as {disease illness "ill health"}.')
        if repeated := seen.intersection(map(fold, members)):
            raise InputError(place, f"“{min(repeated)}” is in two sets", "Join them, or take it out of one.")
        seen.update(map(fold, members))
        synsets.append(members)
    return synsets
