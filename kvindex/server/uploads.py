"""Uploaded files, kept on disk until a background job has read them.

Each file is in a numbered folder, which it shares only with its file of subjects.
"""

import re
import secrets
import shutil
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from werkzeug.datastructures import FileStorage

from kvindex.base.errors import InputError
from kvindex.base.files import plain_name, suffix_of, writing
from kvindex.documents.reading import SubjectFiles
from kvindex.server.settings import settings

_MAX_NAME_BYTES = 240


def save_uploads(files: Sequence[FileStorage]) -> str:
    """The upload's name. Files keep their own names, which become the documents' ids."""
    if not (files := [each for each in files if each.filename]):
        raise InputError("The upload", "it has no file", "Choose one.")
    upload = secrets.token_hex(8)
    home, folders = _folder_of(f".{upload}"), defaultdict[tuple[str, ...], list[Path]](list)
    for number, file in enumerate(files):
        *parents, name = re.split(r"[/\\]", str(file.filename))
        name = name.replace("\0", "").strip(". ") or "unnamed"
        name = name.encode(errors="replace")[-_MAX_NAME_BYTES:].decode(errors="ignore")
        own = folders[*parents, plain_name(Path(name)).stem]
        if not own or (own[-1] / name).exists():
            own.append(home / f"{number:05}")
        with writing(Path(name)):
            own[-1].mkdir(parents=True, exist_ok=True)
            file.save(own[-1] / name)
    home.rename(_folder_of(upload))  # A backup passes over the draft.
    return upload


@contextmanager
def uploaded(name: str) -> Iterator[Path]:
    """The upload's folder, which is removed at the end. A job that is stopped leaves it for its next run."""
    home = _folder_of(name)
    try:
        yield home
    except Exception as error:
        shutil.rmtree(home, ignore_errors=True)
        if isinstance(error, InputError):
            raise InputError(without_paths(error.place, home), without_paths(error.cause, home), error.remedy) from None
        raise
    shutil.rmtree(home, ignore_errors=True)


def files_in(home: Path) -> list[Path]:
    """Less the files of subjects, which are read with their documents."""
    files, subject_files = sorted(home.glob("*/*")), SubjectFiles()
    companions = {each for file in files for each in subject_files.beside(file) if suffix_of(each) != suffix_of(file)}
    return [each for each in files if each not in companions]


def without_paths(message: str, home: Path) -> str:
    """Users know a file by its name, not by where the server put it."""
    return re.sub(rf"{re.escape(str(home))}/\d+/", "", message)


def _folder_of(name: str) -> Path:
    return settings().files / "uploads" / name
