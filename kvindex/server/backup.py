"""A backup is a zip file of the server's files and its tables, which are in SQLite whatever the database was."""

import fcntl
import json
import os
import shutil
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import JSON, Connection, Table, Text, cast, column, func, select, table

from kvindex.base.errors import InputError
from kvindex.base.files import reading, write_atomically
from kvindex.base.progress import Progress, no_progress
from kvindex.server.settings import DATABASE_FILE, Settings
from kvindex.server.store.database import all_tables, open_database

FORMAT_VERSION = 1
_MANIFEST = "kvindex-backup.json"
_ROWS_AT_ONCE = 200


def back_up(settings: Settings, output: Path, progress: Progress = no_progress) -> None:
    """The server may be running: the tables are copied as they were at one moment."""
    if not settings.files.is_dir():
        raise InputError(settings.folder, "no server has kept its work here", "Give the server's --folder.")
    with TemporaryDirectory(dir=settings.folder) as scratch, write_atomically(output) as stream:
        if output.is_file() or not output.exists():
            os.fchmod(stream.fileno(), 0o600)  # It holds documents, and the hashes of passwords.
        with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.writestr(_MANIFEST, json.dumps({"version": FORMAT_VERSION}))
            # A file comes before its row and goes after it, so the tables' files are there before or after the copy.
            _pack_new_files(settings, archive, progress)
            with _transaction(settings, snapshot=True) as source, _transaction(Settings(Path(scratch))) as target:
                _copy_tables(source, target, progress)
            _pack_new_files(settings, archive, progress)
            archive.write(Path(scratch, DATABASE_FILE), DATABASE_FILE)


def restore(settings: Settings, backup: Path, replace: bool = False, progress: Progress = no_progress) -> None:
    """The tables change wholly or not at all. An older backup is migrated on the way."""
    with _transaction(settings) as target, in_use(settings, alone=True):
        tables = all_tables().sorted_tables
        if not replace and any(target.execute(select(1).select_from(each).limit(1)).first() for each in tables):
            cause = "the database already holds work"
            raise InputError(settings.folder, cause, "Restore to another --folder or --database, or add --replace.")
        with TemporaryDirectory(dir=settings.folder) as scratch:
            unpacked = Settings(Path(scratch))
            _unpack(backup, unpacked.folder)
            for each in reversed(tables):
                target.execute(each.delete())
            with _transaction(unpacked) as source:
                _copy_tables(source, target, progress)
            shutil.copytree(unpacked.files, settings.files, copy_function=os.replace, dirs_exist_ok=True)


@contextmanager
def in_use(settings: Settings, alone: bool = False) -> Iterator[None]:
    """Servers share a folder, but a restore needs it alone."""
    with (settings.folder / "server.lock").open("w") as lock:
        try:
            fcntl.flock(lock, (fcntl.LOCK_EX if alone else fcntl.LOCK_SH) | fcntl.LOCK_NB)
        except BlockingIOError:
            cause, remedy = ("a server", "Stop it first.") if alone else ("a restore", "Wait for it to end.")
            raise InputError(settings.folder, f"{cause} is using this folder", remedy) from None
        yield


def _pack_new_files(settings: Settings, archive: zipfile.ZipFile, progress: Progress) -> None:
    """Not drafts, whose names begin with a dot."""
    found = {file.relative_to(settings.folder).as_posix() for file in settings.files.rglob("*") if file.is_file()}
    names = sorted(name for name in found - set(archive.namelist()) if "/." not in name)
    for done, name in enumerate(names):
        progress("Packing the files", done, len(names))
        with suppress(FileNotFoundError):
            archive.write(settings.folder / name, name)


def _unpack(backup: Path, folder: Path) -> None:
    try:
        with reading(backup), zipfile.ZipFile(backup) as archive:
            if (version := json.loads(archive.read(_MANIFEST))["version"]) > FORMAT_VERSION:
                raise InputError(backup, f"it has the newer format version {version}", "Upgrade kvindex.")
            archive.getinfo(DATABASE_FILE)
            archive.extractall(folder)
    except (zipfile.BadZipFile, zlib.error, KeyError, ValueError):
        raise InputError(backup, "this is not a whole backup", "Give a file written by `kvindex backup`.") from None


@contextmanager
def _transaction(settings: Settings, snapshot: bool = False) -> Iterator[Connection]:
    engine = open_database(settings)
    try:
        with engine.begin() as connection:
            if snapshot:
                is_sqlite = engine.name == "sqlite"
                connection.exec_driver_sql("BEGIN" if is_sqlite else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
            yield connection
    finally:
        engine.dispose()


def _copy_tables(source: Connection, target: Connection, progress: Progress) -> None:
    for each in all_tables().sorted_tables:
        # JSON goes as its text, so that it is not parsed, and no value stays apart from JSON's null.
        is_json = {name: isinstance(field.type, JSON) for name, field in each.c.items()}
        query = select(*(cast(field, Text).label(field.name) if is_json[field.name] else field for field in each.c))
        plain = table(each.name, *(column(field.name, None if is_json[field.name] else field.type) for field in each.c))
        done, total = 0, source.scalar(select(func.count()).select_from(each))
        rows = source.execute(query.order_by(*each.primary_key).execution_options(yield_per=_ROWS_AT_ONCE))
        for part in rows.mappings().partitions():
            target.execute(plain.insert(), list(map(dict, part)))
            progress(f"Copying {each.name}", done := done + len(part), total)
        _continue_numbering(target, each)


def _continue_numbering(target: Connection, each: Table) -> None:
    if target.dialect.name == "postgresql" and (number := each.autoincrement_column) is not None:
        target.execute(select(func.setval(func.pg_get_serial_sequence(each.name, number.name), func.max(number))))
