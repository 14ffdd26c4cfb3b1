"""Find the modules of this package, so that a new family or layer needs no entry in a list of imports."""

from functools import cache
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules
from types import ModuleType


@cache
def network_modules() -> dict[str, ModuleType]:
    """Each module under its name, with hyphens as in a family's. Importing one registers its layers."""
    names = [module.name for module in iter_modules([str(Path(__file__).parent)])]
    return {name.replace("_", "-"): import_module(f"{__package__}.{name}") for name in names}
