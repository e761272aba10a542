"""A suggested term, and the evidence for it."""

from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Passage:
    """`document.text[start:end]`, counted in code points."""

    start: int
    end: int
    text: str
    # "label", "abbreviation" or "rule"; for a concept that never occurs "label word", "linked concept", "telling word"
    kind: str


@dataclass(frozen=True, slots=True)
class ChainMember:
    uri: str
    label: str
    occurrences: int
    relation: str | None  # to the suggested term: "self", "broader", "narrower", "related", or None if further off


@dataclass(frozen=True, slots=True)
class Chain:
    """The lexical net that the term is in or, if it never occurs, is linked to."""

    score: int  # occurrences minus distinct members
    size: int
    members: list[ChainMember]  # the nearest and most frequent


@dataclass(frozen=True, slots=True)
class SimilarRecord:
    """A training record that resembles the document and has the term."""

    document_id: str
    title: str
    similarity: float


@dataclass(frozen=True, slots=True)
class FeatureWeight:
    name: str
    description: str
    weight: float  # how far it moved the log-odds, compared with the document's average candidate


@dataclass(frozen=True, slots=True)
class Evidence:
    occurrences: int
    passages: list[Passage]
    chain: Chain | None
    similar_records: list[SimilarRecord]
    features: list[FeatureWeight]


@dataclass(frozen=True, slots=True)
class Qualifier:
    """What the words at `document.text[start:end]` say of a term."""

    kind: str  # "side", "site", "severity", "certainty", or a kind of a rules file's own
    value: str
    start: int
    end: int

    def __str__(self) -> str:
        return f"{self.kind}: {self.value}"


@dataclass(frozen=True, slots=True)
class Suggestion:
    uri: str
    label: str
    notation: str | None
    score: float  # the probability that an indexer would assign the term
    evidence: Evidence | None = None
    rules: tuple[str, ...] = field(default=(), kw_only=True)  # the names of those that touched it
    qualifiers: tuple[Qualifier, ...] = field(default=(), kw_only=True)
