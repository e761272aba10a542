"""What `kvindex serve` was told."""

import ipaddress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from urllib.parse import urlsplit

from flask import current_app

DATABASE_FILE = "kvindex.sqlite"
MAX_UPLOAD_BYTES = 1024**3
MAX_UPLOAD_FILES = 20_000
MAX_BODY_BYTES = 64 * 1024**2  # of a page's JSON, or of a form's field
MAX_CALL_BYTES = 20 * 1024**2  # of a call of the API


@dataclass(frozen=True)
class Settings:
    folder: Path  # holds the models that the server makes, and the default database
    database: str | None = None
    models: tuple[Path, ...] = ()
    rules: Path | None = None
    host: str = "127.0.0.1"
    url: str | None = None  # where users reach the server, if that is not its own address
    public_api: bool = False

    @cached_property
    def is_local(self) -> bool:
        """Whether only this machine can reach the server."""
        return is_loopback(self.host) and not self.url

    @cached_property
    def uses_tls(self) -> bool:
        return urlsplit(self.url or "").scheme == "https"

    @property
    def files(self) -> Path:
        """Files that belong with the database. A backup holds them."""
        return self.folder / "files"


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def settings() -> Settings:
    current: Settings = current_app.config["SETTINGS"]
    return current
