"""What a Unix shell does to a command's arguments, and the shells of Windows leave to the program."""

import glob
import re
import sys

IS_WINDOWS = sys.platform == "win32"


def expanded(file: str) -> list[str]:
    """Return the files that a name with * or ? stands for. Only files are expanded, as * is also a result."""
    if not IS_WINDOWS or not re.search(r"[*?]", file):
        return [file]
    return sorted(glob.glob(file.replace("[", "[[]"))) or [file]  # noqa: PTH207 (Path.glob takes no full path)


def unquoted(word: str) -> str:
    """Take the single quotes off a number such as '#12', as cmd.exe passes them on."""
    return re.sub(r"^(--[a-z-]+=)?'(#[0-9]+)'$", r"\1\2", word) if IS_WINDOWS else word
