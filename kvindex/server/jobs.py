"""Starting and doing background jobs.

A job that a stop or crash interrupts is run again from its start, so a task must skip or redo what it had done.
"""

import logging
from collections.abc import Callable
from typing import Any, TypeVar

from sqlalchemy import select

from kvindex.base.errors import InputError
from kvindex.server.store.database import db
from kvindex.server.store.jobs import DONE, FAILED, QUEUED, RUNNING, Job

logger = logging.getLogger(__name__)

_Task = TypeVar("_Task", bound=Callable[..., None])
_TASKS: dict[str, Callable[..., None]] = {}


def task(function: _Task) -> _Task:
    """Let `function(progress, **arguments)` be a job. Each call of `progress` commits the session."""
    _TASKS[function.__name__] = function
    return function


def start(function: Callable[..., None], **arguments: Any) -> Job:
    """Queue a job, with arguments that JSON can hold. It starts once the caller commits."""
    db().add(job := Job(task=function.__name__, arguments=arguments))
    db().flush()
    return job


def unfinished() -> list[Job]:
    return list(db().scalars(select(Job).where(Job.state.in_((QUEUED, RUNNING))).order_by(Job.id)))


def run(job: Job) -> None:
    def progress(stage: str, done: int, total: int | None) -> None:
        job.state, job.stage, job.done, job.total = RUNNING, stage, done, total
        db().commit()

    try:
        progress("Starting", 0, None)
        _TASKS[job.task](progress, **job.arguments)
        job.state = DONE
        db().commit()
    except InputError as error:
        fail(job, str(error))
    except Exception:
        logger.exception("Job %s failed", job.id)
        fail(job, "The work failed unexpectedly. The server's log has the details.")


def fail(job: Job, message: str) -> None:
    db().rollback()
    job.state, job.error = FAILED, message
    db().commit()
