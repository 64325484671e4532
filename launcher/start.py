"""Installs ratingbook from the folder above this one, and opens the desk. It needs only the standard library."""

import hashlib
import sqlite3
import subprocess
import sys
import webbrowser
from contextlib import closing, suppress
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[1]
# Not in Documents, which Windows and macOS often copy to the cloud. That can damage a book that is in use.
BOOK = Path.home() / "Chess ratings" / "club.ratingbook"
OWN_FOLDER = Path.home() / ".ratingbook"
ENVIRONMENT, ADDRESS = OWN_FOLDER / "program", OWN_FOLDER / "address"
INSTALLED = ENVIRONMENT / "installed"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")


def main() -> int:
    OWN_FOLDER.mkdir(0o700, exist_ok=True)
    # SQLite's lock works alike on every system, and ends with the process however that ends.
    with closing(sqlite3.connect(OWN_FOLDER / "lock", timeout=0)) as lock:
        try:
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError:
            return open_running_site()
        ADDRESS.unlink(missing_ok=True)
        install()
        BOOK.parent.mkdir(0o700, exist_ok=True)
        with suppress(KeyboardInterrupt):
            return subprocess.call([PYTHON, "-m", "ratingbook.cli.desktop", BOOK, ADDRESS], cwd=BOOK.parent)
    return 0


def open_running_site() -> int:
    if ADDRESS.exists():
        webbrowser.open(ADDRESS.read_text("utf-8"))
    else:
        print("ratingbook is starting in another window, and opens the browser when it is ready.")
    return 0


def install() -> None:
    """Install this folder's version, unless it is the one that is installed."""
    digest, works = source_digest(), succeeds(PYTHON, "-c", "import pip", quietly=True)
    if works and INSTALLED.exists() and INSTALLED.read_text("ascii") == digest:
        return
    print("Setting up ratingbook. This needs the internet, and takes a few minutes.", flush=True)
    INSTALLED.unlink(missing_ok=True)
    if not works and not succeeds(sys.executable, "-m", "venv", "--clear", ENVIRONMENT):
        advice = "Install the package python3-venv." if sys.platform == "linux" else "Install Python again."
        sys.exit(f"This Python cannot install programs. {advice}")
    if not succeeds(PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", SOURCE):
        sys.exit("ratingbook could not be set up. Check the internet connection and try again. Your book is untouched.")
    INSTALLED.write_text(digest, "ascii")


def source_digest() -> str:
    digest = hashlib.sha256()
    for path in [SOURCE / "pyproject.toml", *sorted((SOURCE / "src").rglob("*"))]:
        if path.is_file() and "__pycache__" not in path.parts:
            digest.update(path.read_bytes())
    return digest.hexdigest()


def succeeds(*command: str | Path, quietly: bool = False) -> bool:
    try:
        return subprocess.run(command, capture_output=quietly).returncode == 0
    except OSError:
        return False


if __name__ == "__main__":
    sys.exit(main())
