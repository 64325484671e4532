"""Digests of source files, by which the caches notice that a rulebook has changed."""

import ast
import hashlib
import sys
from functools import cache
from pathlib import Path

_LIBRARIES = {*sys.stdlib_module_names, "ratingbook", "numpy", "polars", "numba", "scipy"}


@cache
def source_digest(name: str) -> str | None:
    """Return a digest of an imported package or module, or None if it has no files.

    For somebody else's, it also covers the data files, and the modules and packages that it imports.
    """
    files = _files(name)
    if name.partition(".")[0] != "ratingbook":
        followed, names = list(files), {name}
        for file in followed:
            for imported in sorted(_imports(file) - _LIBRARIES - names):
                names.add(imported)
                files += (found := _files(imported))
                # A package may be a large library, so only a lone module's imports are followed further.
                followed += found if len(found) == 1 else []
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest() if files else None


def _files(name: str) -> list[Path]:
    module = sys.modules.get(name)
    paths = [path for folder in getattr(module, "__path__", ()) for path in sorted(Path(folder).rglob("*"))]
    paths = paths or [Path(getattr(module, "__file__", None) or "")]
    return [path for path in paths if path.parent.name != "__pycache__" and path.is_file()]


def _imports(file: Path) -> set[str]:
    """Return the top-level names that a file imports."""
    try:
        nodes = list(ast.walk(ast.parse(file.read_bytes()))) if file.suffix == ".py" else []
    except SyntaxError:  # a file that Python cannot read is not among those that the rulebook uses
        return set()
    names = [each.name for node in nodes if isinstance(node, ast.Import) for each in node.names]
    names += [node.module or "" for node in nodes if isinstance(node, ast.ImportFrom) and not node.level]
    return {name.partition(".")[0] for name in names}
