"""What the calls under /v1 take and give. Docstrings and descriptions here go into the OpenAPI description."""

from datetime import datetime
from typing import Annotated, Any, NotRequired

from pydantic import BaseModel, ConfigDict, Field
from typing_extensions import TypedDict

from kvindex.documents.document import Document
from kvindex.documents.suggestion import Evidence, Qualifier

MAX_BATCH_DOCUMENTS = 32
Language = Annotated[str, Field(description="The language of the labels. Default: the model's.")]
Probability = Annotated[float, Field(ge=0, le=1, allow_inf_nan=False)]
Count = Annotated[int, Field(ge=0, lt=2**31)]


class Choice(BaseModel):
    limit: Count = Field(10, description="The most terms to give.")
    threshold: Probability = Field(0, description="The lowest score to give.")
    language: Language = ""


class TextForm(Choice):
    """Fields such as `metadata_journal` and `metadata_year` give the text's metadata."""

    model_config = ConfigDict(extra="allow")
    text: str

    def document(self) -> Document:
        fields = {name: value for name, value in (self.model_extra or {}).items() if name.startswith("metadata_")}
        return Document(self.text, metadata={name.removeprefix("metadata_"): fields[name] for name in fields})


class Text(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)
    text: str
    document_id: str | None = None
    metadata: dict[str, Any] = Field({}, description="A model uses `journal`, `issn` and `year`.")

    def document(self) -> Document:
        return Document(self.text, self.document_id or "", metadata=self.metadata)


class Batch(BaseModel):
    documents: list[Text] = Field(max_length=MAX_BATCH_DOCUMENTS)


class TextToExplain(Text):
    """With neither a limit nor a threshold, the model chooses the number of terms."""

    limit: int | None = Field(None, ge=1, lt=2**31)
    threshold: Probability | None = None
    qualifiers: bool = Field(False, description="Also give the side, site, severity and certainty of each term.")
    language: Language = ""


class KnownSubject(BaseModel):
    uri: str
    label: str | None = None


class IndexedText(Text):
    text: str = ""
    subjects: list[KnownSubject] | None = None


class LanguageQuestion(BaseModel):
    text: str
    languages: list[Annotated[str, Field(min_length=2, max_length=3, examples=["en"])]] = Field(
        min_length=1, max_length=5
    )


class Info(TypedDict):
    title: str
    version: str


class VocabularyInfo(TypedDict):
    vocab_id: str
    languages: list[str]
    size: int
    loaded: bool


class Vocabularies(TypedDict):
    vocabs: list[VocabularyInfo]


class Backend(TypedDict):
    backend_id: str


class ProjectInfo(TypedDict):
    project_id: str
    name: str
    language: str
    backend: Backend
    vocab: VocabularyInfo
    vocab_language: str
    is_trained: bool
    modification_time: datetime | None
    metadata_fields: list[str]


class Projects(TypedDict):
    projects: list[ProjectInfo]


class Result(TypedDict):
    """A term. Its score is the probability that an indexer would assign it."""

    uri: str
    label: str
    notation: str | None
    score: float
    rules: NotRequired[list[str]]
    qualifiers: NotRequired[list[Qualifier]]
    evidence: NotRequired[Evidence]


class Results(TypedDict):
    results: list[Result]


class DocumentResults(Results):
    document_id: str | None


class LanguageScore(TypedDict):
    language: str | None
    score: float


class LanguageScores(TypedDict):
    results: list[LanguageScore]
