"""The background jobs that make models: from an uploaded vocabulary, and from reviewed documents."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any

from kvindex.base.cache import fingerprint
from kvindex.base.errors import InputError
from kvindex.base.progress import Progress
from kvindex.documents.document import Document
from kvindex.documents.reading import read_documents
from kvindex.documents.subjects import SubjectResolver
from kvindex.matching.matcher import in_batches
from kvindex.metrics.uncertainty import MIN_DOCUMENTS
from kvindex.model.model import Model
from kvindex.reports.evaluation import measure
from kvindex.reports.runs import Gold, Run
from kvindex.server import jobs
from kvindex.server.settings import settings
from kvindex.server.shelf import shelf
from kvindex.server.store.database import db
from kvindex.server.store.models import ModelVersion, keep_lessons, lessons
from kvindex.server.store.reviewed import reviewed_documents
from kvindex.server.uploads import files_in, uploaded
from kvindex.vocabulary.loading import compile_file

_HELD_OUT_SHARE, _MAX_HELD_OUT = 0.2, 1000
_DEPTH = 5


@jobs.task
def add_vocabulary(progress: Progress, project_id: str, lang: str, upload: str, file: str) -> None:
    if _is_kept(file):
        shelf().announce_change()
        return
    with uploaded(upload) as folder:
        progress("Reading the vocabulary", 0, None)
        source = files_in(folder)[0]
        vocabulary = compile_file(source)
        progress("Compiling its labels", 0, None)
        try:
            model = Model.untrained(replace(vocabulary, name=project_id), lang)
        except InputError as error:
            raise InputError(error.place, error.cause, error.remedy.replace(" with --lang", "")) from None
        model.vocabulary.lookup.index(lang)
        if project_id in shelf().projects:
            raise InputError(project_id, "this name is taken", "Choose another.")
        _keep(model, project_id, file, founding=True)
        shelf().announce_change()


@jobs.task
def add_records(progress: Progress, project_id: str, upload: str) -> None:
    """Keep records that were indexed elsewhere, as `learn` does."""
    problems: list[InputError] = []
    kept = 0
    with uploaded(upload) as folder:
        for group in in_batches(read_documents(files_in(folder), on_problem=problems.append)):
            indexed = [each for each in group if each.subjects]
            remedy = "Put a .key or .tsv file beside it, or give the record its subjects."
            problems += [InputError(each.id, "it has no subjects", remedy) for each in group if not each.subjects]
            keep_lessons(db(), project_id, indexed)
            progress("Reading the records", kept := kept + len(indexed), None)
        if problems:
            place = f"Kept {kept:,}, and left out {len(problems):,}. The first was {problems[0].place}"
            raise InputError(place, problems[0].cause, problems[0].remedy)


@jobs.task
def train_model(progress: Progress, project_id: str, file: str) -> None:
    """The new model learns from every document. Its figures come from a trial run without the held-out ones."""
    if _is_kept(file):
        return
    progress("Gathering the reviewed documents", 0, None)
    if not (project := shelf().projects.get(project_id)):
        raise InputError(project_id, "this project is no longer served", "Start the server with its model.")
    old, resolver = project.model, SubjectResolver(project.vocabulary, project.lang)
    given = [*reviewed_documents(db(), project_id), *lessons(db(), project_id)]
    documents = [each for each in given if resolver.resolve(each.subjects)]
    if not documents:
        cause = "there is no reviewed document with a term of this vocabulary"
        raise InputError(project_id, cause, "Finish the review of some, or add indexed records.")

    def train(records: Sequence[Document], name: str) -> Model:
        def report(stage: str, done: int, total: int | None) -> None:
            progress(f"{name}: {stage.lower()}", done, total)

        return Model.train(
            records,
            old.vocabulary,
            old.lang,
            method=old.method,
            # The old model may have left the starter out for having its records, which are not here to train on.
            starter=bool(old.starter) or len(documents) < old.records,
            embeddings=old.encoder,
            progress=report,
        )

    comparison: dict[str, Any] = {"unknown_subjects": resolver.unknown.total()}
    if texts := held_out_texts(documents, old):
        trial = train([each for each in documents if each.text not in texts], "Trial run")
        progress("Comparing with the model in use", 0, None)
        # A copy of a held-out text in another layout may have been among the trial's records.
        if tested := [each for each in documents if each.text in texts and not trial.was_trained_on(each)]:
            comparison |= _compare(trial, old, tested) | {"against": project.version}
    _keep(train(documents, "Final run"), project_id, file, comparison=comparison)


def held_out_texts(documents: Sequence[Document], old: Model) -> set[str]:
    """A fifth of the texts, all new to the old model, which would otherwise be tested on its own answers."""
    texts = {each.text for each in documents}
    wanted = min(max(round(_HELD_OUT_SHARE * len(texts)), MIN_DOCUMENTS), _MAX_HELD_OUT, len(texts) // 2)
    unseen = [text for text in texts if not old.was_trained_on(text)]
    held = sorted(unseen, key=lambda text: fingerprint(text.encode(errors="replace")))[:wanted]
    return set(held) if len(held) >= MIN_DOCUMENTS else set()


def _compare(new: Model, old: Model, documents: Sequence[Document]) -> dict[str, Any]:
    # One copy of each text: several indexers' copies are not independent, and would narrow the interval.
    gold = Gold.of({each.text: each for each in documents}.values(), old.matcher, old.lang)
    ours, theirs = (Run.of_model(model, gold, _DEPTH) for model in (new, old))
    result = measure(gold, ours, [_DEPTH], against=theirs)
    chosen = next(each for each in result.comparison if each.k is None)
    return {
        "documents": result.documents,
        "new": asdict(result.chosen),
        "old": asdict(measure(gold, theirs, [_DEPTH]).chosen),
        "gain": asdict(chosen.difference),
        "sign": chosen.difference.sign,
        "better": chosen.better,
        "worse": chosen.worse,
    }


def _is_kept(file: str) -> bool:
    """Whether an earlier run of this job came as far as its result."""
    return db().query(ModelVersion).filter_by(file=file).count() > 0


def _keep(model: Model, project_id: str, file: str, **details: Any) -> None:
    model.save(settings().files / file)
    vocabulary = model.vocabulary.fingerprint
    db().add(ModelVersion(project_id=project_id, file=file, vocabulary=vocabulary, records=model.records, **details))
    db().commit()
