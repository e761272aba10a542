"""The process that gives each background job a process of its own, so that pages stay quick."""

import fcntl
import logging
import multiprocessing
import os
import signal
import socket
import threading
import time
from collections import Counter
from multiprocessing.process import BaseProcess

from flask import Flask
from sqlalchemy.exc import SQLAlchemyError

from kvindex.server import jobs
from kvindex.server.settings import settings
from kvindex.server.store.database import db, engine
from kvindex.server.store.jobs import Job

logger = logging.getLogger(__name__)

_AT_ONCE = 2  # of each task, so that a long training never holds up an upload
_POLL_SECONDS = 0.2


def fork_runner(app: Flask, listener: socket.socket) -> None:
    """It ends with this process. Not `multiprocessing`, which would have every later fork wait for it on exit."""
    parent = os.getpid()
    if os.fork():
        return
    try:
        listener.close()
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        signal.signal(signal.SIGHUP, signal.SIG_IGN)
        _end_with(parent)
        running: dict[int, BaseProcess] = {}
        while True:
            try:
                with app.app_context():
                    _tend(app, running)
            except (SQLAlchemyError, OSError) as error:
                logger.error("Background jobs must wait: %s", error)
                time.sleep(10)
            time.sleep(_POLL_SECONDS)
    finally:
        os._exit(1)


def _end_with(parent: int) -> None:
    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(_POLL_SECONDS)
        os._exit(0)

    threading.Thread(target=watch, daemon=True).start()


def _tend(app: Flask, running: dict[int, BaseProcess]) -> None:
    for job_id, process in list(running.items()):
        if process.exitcode is not None:
            # A job that was stopped with the server goes on at the next start.
            if process.exitcode not in (0, -signal.SIGTERM) and not (job := db().get_one(Job, job_id)).finished:
                jobs.fail(job, "The work was cut off, perhaps for lack of memory.")
            del running[job_id]
    waiting = jobs.unfinished()
    db().close()
    busy = Counter(job.task for job in waiting if job.id in running)
    for job in waiting:
        if job.id not in running and busy[job.task] < _AT_ONCE:
            busy[job.task] += 1
            engine().dispose()  # A connection must not cross a fork.
            running[job.id] = multiprocessing.get_context("fork").Process(target=_work, args=(app, job.id, os.getpid()))
            running[job.id].start()


def _work(app: Flask, job_id: int, parent: int) -> None:
    _end_with(parent)
    os.nice(5)
    with app.app_context(), (settings().folder / "jobs.lock").open("w") as locks:
        # Each job locks one byte, so that a second server on the same folder does not do it too.
        fcntl.lockf(locks, fcntl.LOCK_EX, 1, job_id)
        if not (job := db().get_one(Job, job_id)).finished:
            jobs.run(job)
