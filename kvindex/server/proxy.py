"""Running behind a proxy, at the public address that --url gives."""

from collections.abc import Iterable
from dataclasses import dataclass
from urllib.parse import unquote, urlsplit
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from kvindex.server.guards import is_our_host
from kvindex.server.settings import Settings, is_loopback


@dataclass(frozen=True)
class AtPublicAddress:
    """Links, cookies and the check of origins follow the address, whatever headers the proxy sends."""

    app: WSGIApplication
    settings: Settings

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        url = urlsplit(self.settings.url or "")
        environ["wsgi.url_scheme"] = url.scheme
        if is_our_host(environ.get("HTTP_HOST", ""), self.settings):
            environ["HTTP_HOST"] = url.netloc.lower()
        prefix = environ["SCRIPT_NAME"] = unquote(url.path, "latin-1").rstrip("/")
        if f"{environ['PATH_INFO']}/".startswith(f"{prefix}/"):
            environ["PATH_INFO"] = environ["PATH_INFO"].removeprefix(prefix)
        # Only the last address is the proxy's own word. We speak no TLS, so with https there must be a proxy.
        client = environ.get("HTTP_X_FORWARDED_FOR", "").rpartition(",")[2].strip()
        if client and (self.settings.uses_tls or is_loopback(environ.get("REMOTE_ADDR", ""))):
            environ["REMOTE_ADDR"] = client[:45]
        return self.app(environ, start_response)
