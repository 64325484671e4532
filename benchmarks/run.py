"""Run the benchmarks named on the command line, or all of them, and print a Markdown table.

`many_files=400` gives that topic a size.
"""

import os
import subprocess
import sys
from pathlib import Path

TOPICS = (
    "rating",
    "calls",
    "rulebooks",
    "crosstables",
    "many_files",
    "book",
    "standings",
    "schools",
    "analysis",
    "site_pages",
    "shapes",
)

if __name__ == "__main__":
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the command does; idle threads would count as CPU time
    for argument in sys.argv[1:] or TOPICS:
        topic, _, size = argument.partition("=")
        print(
            f"\n### {topic}\n\n| Job | Ours | Memory | Peer | Peer's time | Peer ÷ ours |\n|---|---|---|---|---|---|",
            flush=True,
        )
        # A process for each topic, because a child's peak memory starts from its parent's.
        code = f"import {topic}; {topic}.main({size})"
        subprocess.run([sys.executable, "-c", code], cwd=Path(__file__).parent, check=True)
