"""The indexer's pages. Importing a module of pages adds its routes to the blueprint."""

from importlib import import_module
from pkgutil import iter_modules

from kvindex.server.workbench import pages
from kvindex.server.workbench.routing import blueprint

__all__ = ["blueprint"]

for _module in iter_modules(pages.__path__):
    import_module(f"{pages.__name__}.{_module.name}")
