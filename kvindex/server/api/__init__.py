"""The public API. Importing a module adds its operations to the blueprint."""

from kvindex.server.api import annif, description, extras, reconciliation
from kvindex.server.api.operations import blueprint

__all__ = ["annif", "blueprint", "description", "extras", "reconciliation"]
