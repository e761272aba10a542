"""Indexing the texts of concurrent requests as one batch, which costs a fraction of doing each alone."""

import threading
from collections import defaultdict
from concurrent.futures import Future, ThreadPoolExecutor
from typing import NamedTuple

from kvindex.documents.document import Document
from kvindex.documents.suggestion import Suggestion
from kvindex.server.project import Project

# A longer text gains nothing from company, and would keep the short ones waiting.
_LONGEST_TEXT = 20_000
_PATIENCE_SECONDS = 0.02


class _Choice(NamedTuple):
    project: Project
    limit: int
    threshold: float


_Request = tuple[Document, Future[list[Suggestion]]]


class Gatherer:
    def __init__(self) -> None:
        self._indexer = ThreadPoolExecutor(1)  # Its thread starts on first use, and so after the fork.
        self._arrival = threading.Condition()
        self._waiting: list[tuple[_Choice, _Request]] = []
        self._expected = 1

    def suggest(self, project: Project, document: Document, limit: int, threshold: float) -> list[Suggestion]:
        if len(document.text) > _LONGEST_TEXT:
            return project.suggest(document, limit, threshold, explain=False)
        answer = Future[list[Suggestion]]()
        with self._arrival:
            self._waiting.append((_Choice(project, limit, threshold), (document, answer)))
            if len(self._waiting) == 1:
                self._indexer.submit(self._index_waiting)
            elif len(self._waiting) == self._expected:
                self._arrival.notify()
        return answer.result()

    def _index_waiting(self) -> None:
        with self._arrival:
            # Clients that have just been answered are about to ask again. A lone client never waits.
            self._arrival.wait_for(lambda: len(self._waiting) >= self._expected, _PATIENCE_SECONDS)
            taken, self._waiting = self._waiting, []
        batches = defaultdict[_Choice, list[_Request]](list)
        for choice, request in taken:
            batches[choice].append(request)
        answers = [_answers(choice, [document for document, _ in requests]) for choice, requests in batches.items()]
        self._expected = len(taken) + len(self._waiting)
        for requests, results in zip(batches.values(), answers, strict=True):
            for (_, answer), result in zip(requests, results, strict=True):
                answer.set_exception(result) if isinstance(result, Exception) else answer.set_result(result)


def _answers(choice: _Choice, documents: list[Document]) -> list[list[Suggestion] | Exception]:
    try:
        return [terms for _, terms in choice.project.suggest_many(documents, choice.limit, choice.threshold)]
    except Exception as error:
        # One text's fault must not fail the other requests.
        return [error] if len(documents) == 1 else [_answers(choice, [each])[0] for each in documents]
