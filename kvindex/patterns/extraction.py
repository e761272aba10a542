"""Extraction: from patterns and documents to entities with properties."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from os import PathLike
from pathlib import Path
from typing import Literal, Self, get_args

from kvindex.base.cache import cached, fingerprint
from kvindex.base.files import place_of, read_text
from kvindex.documents.document import Document
from kvindex.matching.matcher import Matcher, in_batches
from kvindex.parallel import ordered_map
from kvindex.patterns.allowance import DEFAULT_SECONDS, Allowance
from kvindex.patterns.concepts import resolve, unknown_concept
from kvindex.patterns.conditions import Judge
from kvindex.patterns.dictionary import Dictionary
from kvindex.patterns.entities import Entity as Entity
from kvindex.patterns.entities import merged
from kvindex.patterns.scan import Scan
from kvindex.patterns.search import Match
from kvindex.patterns.statements import parse_extractions
from kvindex.patterns.syntax import AnyOf, ConceptName, Constant, Extraction, Node, terminals_of
from kvindex.text.languages import Language, primary_code, word_form_tools
from kvindex.text.tokens import tokenize
from kvindex.vocabulary.vocabulary import Vocabulary

Merge = Literal["paragraph", "sentence", "document", "none"]


@dataclass(frozen=True, eq=False, repr=False)
class Patterns:
    extractions: list[Extraction]
    language: Language
    matcher: Matcher | None  # if the patterns name concepts
    dictionary: Dictionary
    seconds: float | None

    @classmethod
    def parse(
        cls,
        text: str,
        vocabulary: Vocabulary | None = None,
        lang: str = "en",
        *,
        source: str = "the pattern",
        seconds: float | None = DEFAULT_SECONDS,
    ) -> Self:
        """One pattern to a line. Concepts are those of the vocabulary, or else of the demo thesaurus.

        The text may come from anyone: a batch that needs over `seconds` of processor time, or much memory, raises
        InputError. None lifts both limits.
        """
        extractions, allowance = parse_extractions(text, source, trusted=seconds is None), Allowance(seconds)
        roots = [node for each in extractions for node in (each.pattern, each.condition)]
        names = sorted(
            (each for each in terminals_of(roots) if isinstance(each, ConceptName)), key=lambda each: each.place
        )
        if not names:
            key = fingerprint(primary_code(lang), *word_form_tools(primary_code(lang)))
            language = cached(Language, key, partial(Language.named, lang))
            return cls(extractions, language, None, Dictionary.of(roots, language, {}, 0, allowance), seconds)
        matcher = Matcher.compile(vocabulary or Vocabulary.load("demo"), lang)
        concepts = resolve(names, matcher, allowance)
        if unknown := [name for name in names if name not in concepts]:
            raise unknown_concept(unknown[0], matcher)
        dictionary = Dictionary.of(roots, matcher.language, concepts, len(matcher.vocabulary), allowance)
        return cls(extractions, matcher.language, matcher, dictionary, seconds)

    @classmethod
    def read(cls, path: str | PathLike[str], vocabulary: Vocabulary | None = None, lang: str = "en") -> Self:
        """A file of one's own, which runs without limits."""
        return cls.parse(read_text(Path(path)), vocabulary, lang, source=place_of(Path(path)), seconds=None)

    def __repr__(self) -> str:
        return f"<Patterns: {len(self.extractions):,}>"

    @cached_property
    def properties(self) -> list[str]:
        return list(dict.fromkeys(name for each in self.extractions for name in each.pattern.properties))

    def extract(self, document: str | Document, merge: Merge = "paragraph") -> list[Entity]:
        """The entities in one text, in order. `merge` is the passage within which matches make one entity."""
        return next(self.extract_many([document], merge))[1]

    def extract_many(
        self, documents: Iterable[str | Document], merge: Merge = "paragraph", *, jobs: int | None = 1
    ) -> Iterator[tuple[Document, list[Entity]]]:
        """Each document with its entities, in order. Many times as fast as `extract` on each."""
        if isinstance(documents, str):
            raise TypeError("extract_many takes several documents; use extract for one")
        if merge not in get_args(Merge):
            raise ValueError(f"merge must be one of {', '.join(get_args(Merge))}, not {merge!r}")
        groups = in_batches(Document(each) if isinstance(each, str) else each for each in documents)
        results = ordered_map(partial(self._extract_batch, merge), groups, jobs)
        return (pair for group, entities in results for pair in zip(group, entities, strict=True))

    def _extract_batch(self, merge: Merge, documents: Sequence[Document]) -> list[list[Entity]]:
        batch = self.matcher.analyze(documents) if self.matcher else None
        texts = [each.text for each in documents]
        tokens = batch.tokens if batch else tokenize(texts, self.language, self.dictionary.stems)
        scan = Scan(self.dictionary, tokens, batch, Allowance(self.seconds))
        layout, origins = scan.layout, tokens.text_starts.tolist()
        passages = layout.units("sentence" if merge == "none" else merge).of_sentence
        found: list[list[tuple[int, Entity]]] = [[] for _ in documents]
        for match, name in sorted(self._matches(Judge(scan, documents)), key=lambda pair: pair[0].start):
            sentence = layout.sentence[match.start]
            document = layout.document[sentence]
            found[document].append((passages[sentence], _entity(match, name, scan, origins[document])))
        entities = [merged(own, 0 if merge == "none" else len(self.properties)) for own in found]
        for text, own in zip(texts, entities, strict=True):
            for entity in own:
                scan.allowance.hold((entity.end - entity.start) // 100)
                entity.text = text[entity.start : entity.end]
        return entities

    def _matches(self, judge: Judge) -> Iterator[tuple[Match, str]]:
        search, sentence = judge.search(0), judge.scan.layout.sentence
        for extraction, rivals in self._rivals:
            matches = [match for node in rivals for match in search.matches(node)]
            if matches and extraction.condition:
                holds = judge.holds(extraction.condition, "sentence")
                matches = [match for match in matches if holds[sentence[match.start]]]
            yield from ((match, extraction.name) for match in search.without_overlaps(matches))

    @cached_property
    def _rivals(self) -> list[tuple[Extraction, list[Node]]]:
        """Alternatives compete for the same words only if they set the same properties."""
        groups = defaultdict(list)
        for extraction in self.extractions:
            for option in _options(extraction.pattern):
                groups[extraction, frozenset(option.properties)].append(option)
        return [(extraction, options) for (extraction, _), options in groups.items()]


def _options(node: Node) -> list[Node]:
    return [each for part in node.parts for each in _options(part)] if isinstance(node, AnyOf) else [node]


def _entity(match: Match, name: str, scan: Scan, origin: int) -> Entity:
    first, last = scan.layout.characters(match.start, match.end)
    scan.allowance.hold(4 + len(match.bindings) + (last - first) // 100)
    entity = Entity(first - origin, last - origin, {}, {}, [name])
    for binding in match.bindings:
        if isinstance(binding, Constant):
            entity.values[binding.name], entity.spans[binding.name] = binding.value, (entity.start, entity.end)
        else:
            first, last = scan.layout.characters(*binding[1:])
            scan.allowance.hold((last - first) // 100)
            entity.values[binding[0]] = " ".join(scan.tokens.text[first:last].split())
            entity.spans[binding[0]] = first - origin, last - origin
    return entity
