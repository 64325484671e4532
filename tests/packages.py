"""Packages with a rulebook, laid out as an installer leaves them."""

import sys
from contextlib import contextmanager
from importlib import invalidate_caches
from pathlib import Path

from ratingbook.ledger.store import store_of
from ratingbook.rulebooks import packages, sources

EXAMPLE = Path(__file__).parents[1] / "examples/valley-league"


def lay_out(folder, package, entry, **modules):
    about = folder / f"{package}-1.0.dist-info"
    about.mkdir(parents=True)
    (about / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {package}\nVersion: 1.0\n", "utf-8")
    (about / "entry_points.txt").write_text(f"[ratingbook.rulebooks]\n{entry}\n", "utf-8")
    for name, source in modules.items():
        (folder / f"{name}.py").write_text(source, "utf-8")
    return folder


@contextmanager
def on_path(folder):
    """As a new process would find the folder's packages; afterwards, as one would that does not have them."""

    def forget():
        invalidate_caches()
        for cached in (packages.offered, packages._loaded, sources.source_digest, store_of):
            cached.cache_clear()

    sys.path.insert(0, str(folder))
    wrote, sys.dont_write_bytecode = sys.dont_write_bytecode, True  # it would miss an edit within the same second
    forget()
    try:
        yield
    finally:
        sys.path.remove(str(folder))
        sys.dont_write_bytecode = wrote
        for name, module in list(sys.modules.items()):
            if str(vars(module).get("__file__")).startswith(str(folder)):
                del sys.modules[name]
        forget()
