"""The projects on offer. Each process has its own shelf, and notices when another has changed what is on it."""

import logging
import os
import threading
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from flask import abort, current_app
from sqlalchemy import Engine, select
from sqlalchemy.orm import Session

from kvindex.base.errors import InputError
from kvindex.base.files import read_text, write_atomically
from kvindex.model.model import Model
from kvindex.patterns.rules import Rules
from kvindex.server.project import Project
from kvindex.server.settings import Settings
from kvindex.server.store.models import ModelVersion
from kvindex.vocabulary.vocabulary import Vocabulary

logger = logging.getLogger(__name__)


class Shelf:
    def __init__(self, settings: Settings, engine: Engine) -> None:
        self._settings, self._engine = settings, engine
        self._stamp = settings.folder / "shelf.stamp"
        self._lock = threading.Lock()
        self._stored: dict[str, Model] = {}
        self.given = _given_projects(settings.models)
        self._rules = read_text(settings.rules) if settings.rules else ""
        self._first_models: list[Model] = []
        self._seen, self._projects = self._stamp_state(), self._load()

    @property
    def projects(self) -> dict[str, Project]:
        if self._stamp_state() != self._seen:
            with self._lock:
                if (state := self._stamp_state()) != self._seen:
                    self._projects, self._seen = self._load(), state
        return self._projects

    @property
    def vocabularies(self) -> dict[str, Project]:
        """For each vocabulary's id, the first project that has it."""
        found: dict[str, Project] = {}
        for project in self.projects.values():
            found.setdefault(project.vocabulary_id, project)
        return found

    def project(self, project_id: str) -> Project:
        return self.projects.get(project_id) or abort(404, f"Project '{project_id}' not found")

    def announce_change(self) -> None:
        """Call this after committing a change to the model versions."""
        with write_atomically(self._stamp) as stream:
            stream.write(os.urandom(8))

    def _stamp_state(self) -> tuple[int, int] | None:
        try:
            status = self._stamp.stat()
        except FileNotFoundError:
            return None
        return status.st_ino, status.st_mtime_ns

    def _load(self) -> dict[str, Project]:
        with Session(self._engine) as db:
            versions = list(db.scalars(select(ModelVersion).order_by(ModelVersion.id)))
        founding = {each.project_id: each for each in versions if each.founding and each.project_id not in self.given}
        vocabularies = {name: project.vocabulary.fingerprint for name, project in self.given.items()}
        vocabularies |= {name: each.vocabulary for name, each in founding.items()}
        # What was trained for another vocabulary under the same project id must not stand in for this one.
        usable = [each for each in versions if each.chosen and each.vocabulary == vocabularies.get(each.project_id)]
        wanted = [*founding.values(), *sorted(usable, key=lambda each: each.chosen or 0)]
        loaded = {each.file: self._stored.get(each.file) or self._open(each) for each in wanted}
        self._stored = {file: model for file, model in loaded.items() if model}
        projects = dict(self.given)
        for version in wanted:
            if model := self._stored.get(version.file):
                name, created = version.project_id, version.created.replace(tzinfo=UTC)
                vocabulary_id = projects[name].vocabulary_id if name in projects else _vocabulary_id(model, projects)
                projects[name] = Project(name, model, vocabulary_id, version.id, created)
        for project in projects.values():
            project.vocabulary.lookup.index(project.lang)  # Nobody's first keystroke should wait for it.
        return self._with_rules(projects)

    def _open(self, version: ModelVersion) -> Model | None:
        """One damaged file must not stop the server, where an administrator can choose or train another model."""
        try:
            return Model.load(self._settings.files / version.file)
        except InputError as error:
            logger.error(
                "Model %d of %s is not used: %s: %s.", version.id, version.project_id, error.place, error.cause
            )
            return None

    def _with_rules(self, projects: dict[str, Project]) -> dict[str, Project]:
        if not self._rules:
            return projects
        # Each rule must fit some model. Those at the start still count, so removing one cannot break the rules.
        models = [project.model for project in projects.values()]
        self._first_models = self._first_models or models
        everything = dict.fromkeys([*self._first_models, *models])
        rules = Rules.parse(self._rules, *everything, source=str(self._settings.rules), seconds=None)
        return {name: replace(project, rules=rules) for name, project in projects.items()}


def _given_projects(files: tuple[Path, ...]) -> dict[str, Project]:
    if not files:
        return {"demo": Project("demo", Model.untrained(Vocabulary.load("demo")), "demo", None, None)}
    projects: dict[str, Project] = {}
    for file in dict.fromkeys(files):
        if file.stem in projects:
            raise InputError(file, f"another model has the project id {file.stem!r}", "Rename one of the files.")
        model = Model.load(file)
        modified = datetime.fromtimestamp(file.stat().st_mtime, UTC)
        projects[file.stem] = Project(file.stem, model, _vocabulary_id(model, projects), None, modified)
    return projects


def _vocabulary_id(model: Model, others: dict[str, Project]) -> str:
    """The vocabulary's file name without its extension, unless a different vocabulary has taken that."""
    name, fingerprint = model.vocabulary.name.partition(".")[0] or "vocabulary", model.vocabulary.fingerprint
    taken = any(each.vocabulary_id == name and each.vocabulary.fingerprint != fingerprint for each in others.values())
    return f"{name}-{fingerprint[:6]}" if taken else name


def shelf() -> Shelf:
    current: Shelf = current_app.extensions["shelf"]
    return current
