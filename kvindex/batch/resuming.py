"""A results file that gets its name only when it is whole, and that a killed run can finish.

Results gather in `.NAME.part`. Beside it, `.NAME.resume` says how much of that is sound, and for which run.
"""

import gzip
import json
import logging
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from kvindex.base.errors import InputError
from kvindex.base.files import write_atomically, writing
from kvindex.batch.outputs import Output, Position, StreamOutput
from kvindex.documents.writers import Writer

logger = logging.getLogger(__name__)

CHECKPOINT_VERSION = 1
CHECKPOINT_SECONDS = 1.0


@contextmanager
def file_output(path: Path, writer: Writer, settings: str, resume: bool) -> Iterator[Output]:
    """`settings` stands for everything besides the documents that the results depend on."""
    target = path.resolve()
    part, checkpoint = (target.with_name(f".{target.name}.{ending}") for ending in ("part", "resume"))
    with writing(path), part.open("a+b") as stream:
        _lock(stream, path)
        try:
            if target.exists():
                part.chmod(target.stat().st_mode | 0o600)
            start, size = Position(), 0
            if resume and checkpoint.exists():
                start, size = _read_checkpoint(checkpoint, settings, part.stat().st_size)
            else:
                checkpoint.unlink(missing_ok=True)
            stream.truncate(size)
            stream.seek(size)
            packed = path.suffix.lower() == ".gz" and not writer.pack
            output = _FileOutput(stream, b"" if size else writer.header, packed, checkpoint, settings)
            output.start = start
            yield output
            output.put(writer.footer)
            if writer.pack:
                stream.seek(0)
                with write_atomically(target) as final:
                    writer.pack(stream, final)
            os.fsync(stream.fileno())
            stream.close()
            if not writer.pack:
                part.replace(target)
            checkpoint.unlink(missing_ok=True)
        finally:
            if checkpoint.exists():
                logger.warning("%s is not finished. Run the same command with --resume to go on.", path)
            else:
                stream.close()
                part.unlink(missing_ok=True)


class _FileOutput(StreamOutput):
    def __init__(self, stream: IO[bytes], header: bytes, packed: bool, checkpoint: Path, settings: str) -> None:
        super().__init__(stream, header)
        self._packed, self._checkpoint, self._settings = packed, checkpoint, settings
        self._saved_at = time.monotonic()

    def put(self, data: bytes) -> None:
        # Gzip files can be joined end to end.
        super().put(gzip.compress(data, 6, mtime=0) if self._packed else data)

    def reached(self, position: Position) -> None:
        if time.monotonic() - self._saved_at < CHECKPOINT_SECONDS:
            return
        os.fsync(self.stream.fileno())
        state = {"version": CHECKPOINT_VERSION, "settings": self._settings, "bytes": self.stream.tell()}
        with write_atomically(self._checkpoint) as stream:
            stream.write(json.dumps(state | {"position": position._asdict()}).encode())
        self._saved_at = time.monotonic()


def _read_checkpoint(path: Path, settings: str, available: int) -> tuple[Position, int]:
    remedy = "Leave --resume out to start again."
    try:
        state = json.loads(path.read_bytes())
        if state["version"] != CHECKPOINT_VERSION or state["settings"] != settings:
            raise InputError("--resume", "the interrupted run had other models, rules or options", remedy)
        if not 0 <= state["bytes"] <= available:
            raise ValueError
        return Position(**state["position"]), state["bytes"]
    except (ValueError, KeyError, TypeError):
        raise InputError(path, "what the interrupted run left is damaged", remedy) from None


def _lock(stream: IO[bytes], path: Path) -> None:
    if sys.platform != "win32":
        try:
            os.lockf(stream.fileno(), os.F_TLOCK, 0)
        except (BlockingIOError, PermissionError):
            raise InputError(path, "another run is writing it", "Wait for that one, or choose another name.") from None
