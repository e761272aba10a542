"""Learning a scheme from records that have their categories in metadata fields."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from kvindex.base.errors import InputError
from kvindex.base.progress import Progress, no_progress
from kvindex.categories.attribute import Attribute, true_categories
from kvindex.categories.fields import plain, values_of
from kvindex.categories.journal_keys import DESCRIPTORS_FIELD
from kvindex.categories.lexicon import Lexicon
from kvindex.categories.scheme import Scheme
from kvindex.categories.semantic_types import TYPES_ATTRIBUTE, SemanticTypes
from kvindex.categories.terms import TermRules
from kvindex.documents.document import Document
from kvindex.text.languages import Language
from kvindex.vocabulary.vocabulary import Vocabulary

logger = logging.getLogger(__name__)

MAX_CATEGORIES = 2000


@dataclass(frozen=True)
class Recipe:
    """What to learn, and from what."""

    fields: Sequence[str]  # the metadata fields to learn, each of which becomes an attribute
    lang: str = "en"
    variants: bool = True  # count the forms of a word as one
    phrases: bool = True  # count two-word phrases too
    by_occurrence: bool = False  # count a word's occurrences, not its records
    features: Sequence[str] = ()  # other fields, or "subjects", to learn from besides the text
    withheld: Sequence[str] = ()  # subjects that must not be features
    keywords: Mapping[str, Sequence[str]] = field(default_factory=dict)  # by category
    gap: int = 0  # if not 0, count sparse pairs too: two words with up to so many between them
    synsets: Sequence[Sequence[str]] = ()  # words and phrases that count as one

    def labelled(self, documents: Iterable[Document]) -> list[Document]:
        """The documents that can teach something. Checks that they can, and reports the others."""
        if isinstance(self.fields, str) or not self.fields:
            raise ValueError("fields must be a list of one or more names")
        if both := set(map(plain, self.fields)) & set(map(plain, self.features)):
            raise InputError(f"field {min(both)!r}", "it is both the answer and a feature", "Make it only one of them.")
        documents, names = list(documents), set[str]()
        for name in self.fields:
            labels, categories = true_categories(documents, name)
            if not 2 <= len(labels) <= MAX_CATEGORIES:
                cause = f"it has {len(labels):,} distinct value{'s' * (len(labels) > 1)}"
                raise InputError(f"field {name!r}", cause, f"Choose a field with 2 to {MAX_CATEGORIES:,} categories.")
            names.update(map(plain, labels))
            # The table of journals has already reported its gaps, by journal.
            if (missing := int((categories.sum(axis=1) == 0).sum())) and name != DESCRIPTORS_FIELD:
                logger.warning(f"{missing:,} of {len(documents):,} records have no {name} and were left out of it.")
        for name in self.features:
            true_categories(documents, name)
        if unused := [name for name in self.keywords if plain(name) not in names]:
            logger.warning(
                f"No record is in these categories, so their keywords are not used: {', '.join(unused[:10])}"
            )
        return [each for each in documents if values_of(each, *self.fields)]

    def fit(self, labelled: Sequence[Document], progress: Progress = no_progress) -> Scheme:
        rules = TermRules(Language.named(self.lang), self.variants, self.phrases, [*self.features], [*self.withheld])
        rules = replace(rules, gap=self.gap, synsets=[list(members) for members in self.synsets])
        fields = list({plain(name): name for name in self.fields}.values())
        labels = [label for name in fields for label in true_categories(labelled, name)[0]]
        keywords = [word for words in self.keywords.values() for word in words]
        lexicon, counts = Lexicon.fit(labelled, rules, labels + keywords, progress)
        attributes = [
            Attribute.fit(name, labelled, lexicon, counts, self.keywords, self.by_occurrence, progress)
            for name in fields
        ]
        return Scheme(lexicon, attributes, None, fields)

    def train(self, documents: Iterable[Document], progress: Progress = no_progress) -> Scheme:
        return self.fit(self.labelled(documents), progress)


def with_semantic_types(scheme: Scheme, vocabulary: Vocabulary, types: Mapping[int, Sequence[str]]) -> Scheme:
    """The scheme with the further attribute `st`. `types` gives the type codes of the vocabulary's concepts."""
    learned = SemanticTypes.fit(scheme.lexicon, scheme.attributes[0], vocabulary, types)
    return replace(scheme, types=learned, names=[*scheme.names, TYPES_ATTRIBUTE])
