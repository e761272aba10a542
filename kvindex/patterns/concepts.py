"""From the names in angle brackets to a vocabulary's concepts."""

from difflib import get_close_matches

from kvindex.base.arrays import Sparse
from kvindex.matching.matcher import Matcher
from kvindex.matching.phrases import find_mentions
from kvindex.patterns.allowance import Allowance
from kvindex.patterns.lexer import PatternError, shortened
from kvindex.patterns.syntax import ConceptName
from kvindex.text.languages import fold
from kvindex.text.tokens import tokenize
from kvindex.vocabulary.vocabulary import Vocabulary

_NEAREST = 3
_FRAGMENT = 4


def reachable(links: Sparse, concepts: list[int]) -> frozenset[int]:
    """The concepts themselves, and all that a path of links leads to."""
    offsets, ends = links.indptr, links.indices
    reached, waiting = set(concepts), list(concepts)
    while waiting:
        concept = waiting.pop()
        for other in ends[offsets[concept] : offsets[concept + 1]].tolist():
            if other not in reached:
                reached.add(other)
                waiting.append(other)
    return frozenset(reached)


class Ancestors(dict[int, frozenset[int]]):
    """Each concept's, worked out when first asked for."""

    def __init__(self, broader: Sparse) -> None:
        self._broader = broader

    def __missing__(self, concept: int) -> frozenset[int]:
        return self.setdefault(concept, reachable(self._broader, [concept]) - {concept})


def resolve(names: list[ConceptName], matcher: Matcher, allowance: Allowance) -> dict[ConceptName, frozenset[int]]:
    """The concepts that each name stands for. Unknown and ambiguous names are left out."""
    vocabulary, resolved = matcher.vocabulary, {}
    texts = list(dict.fromkeys(each.name for each in names))
    known = _preferred_labels(texts, matcher)
    for text in texts:
        allowance.spend(100)
        known[text] = known.get(text) or _look_up(text, vocabulary, matcher.language.code)
    for name in dict.fromkeys(names):
        if concepts := known[name.name]:
            resolved[name] = reachable(vocabulary.narrower, concepts) if name.descendants else frozenset(concepts)
            allowance.hold(len(resolved[name]))
    return resolved


def unknown_concept(name: ConceptName, matcher: Matcher) -> PatternError:
    vocabulary, lang, wanted = matcher.vocabulary, matcher.language.code, fold(name.name)[:100]
    fragments = dict.fromkeys([wanted, wanted[:_FRAGMENT], wanted[-_FRAGMENT:], wanted[:2]])
    hits = [vocabulary.lookup.search(each, lang) for each in fragments if each.strip()] or [[]]
    if len(same := [concept for concept, label in hits[0] if fold(label) == wanted]) > 1:
        choices = ", ".join(f"<{vocabulary.uris[each]}> for {vocabulary.label(each, lang)}" for each in same[:5])
        return PatternError(
            name.place, f"expected one concept, but several have the label {name.name!r}", f"Write {choices}."
        )
    labels = {fold(label): concept for found in hits for concept, label in found[:3000]}
    nearest = [labels[each] for each in get_close_matches(wanted, labels, 2 * _NEAREST, 0.6)]
    nearest = list(dict.fromkeys([*nearest, *(concept for concept, _ in hits[0])]))[:_NEAREST]
    listed = ", ".join(f"<{vocabulary.label(concept, lang)}>" for concept in nearest)
    cause = f"expected a concept of {vocabulary.name}, but it has none called {shortened(name.name)!r}"
    return PatternError(name.place, cause, f"The nearest are {listed}." if listed else "Try `kvindex vocab search`.")


def _preferred_labels(texts: list[str], matcher: Matcher) -> dict[str, list[int]]:
    """Most names are descriptors as spelled. The matcher finds those without a table of all labels being built."""
    tokens, found = tokenize(texts, matcher.language), dict[str, list[int]]()
    mentions = find_mentions(tokens, matcher.labels)
    whole = mentions[mentions.preferred & ~mentions.covered]
    for owner, concept in zip(tokens.owner[whole.start].tolist(), whole.concept.tolist(), strict=True):
        if matcher.vocabulary.label(concept, matcher.language.code) == texts[owner]:
            found.setdefault(texts[owner], []).append(concept)
    return {text: concepts for text, concepts in found.items() if len(concepts) == 1}


def _look_up(text: str, vocabulary: Vocabulary, lang: str) -> list[int]:
    """A label in another of the vocabulary's languages will do, so that one file serves models in several."""
    if concepts := vocabulary.lookup.resolve(text, text, lang):
        return concepts
    others = (code for code in {tag.partition("-")[0] for tag in vocabulary.tags} - {"", lang})
    languages = vocabulary.languages() if (codes := sorted(others)) else {}
    found = (vocabulary.lookup.resolve(None, text, code) for code in codes if code in languages)
    return next(filter(None, found), [])
