"""Grows a real log to a given size, and prints the time and peak memory of profdiff on it.

python benchmarks/profdiff_memory.py LOG WORD [--megabytes 500]

LOG is a recording, a decision log or a folder with Graal's log. Each copy of it has compilations of its own, and a
number after WORD, so that the methods whose names contain WORD are new ones too.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def grow(log: Path, word: bytes, size: int, folder: Path) -> Path:
    if (log / "recording.json").exists():
        shutil.copytree(log, folder / "big")
        parts, target = [log / "compilation.xml"], folder / "big" / "compilation.xml"
    else:
        parts, target = sorted(log.iterdir()) if log.is_dir() else [log], folder / "big"
    with target.open("wb") as file:
        copy = 0
        while file.tell() < size:
            mark = b"%d000" % copy if copy else b""
            for part in parts:
                # By line, since a child's peak counts what this process holds when it starts one.
                with part.open("rb") as lines:
                    for line in lines:
                        file.write(line.replace(word, word + mark).replace(b"compile_id='", b"compile_id='" + mark))
            copy += 1
    return folder / "big"


def measure(*arguments: str | Path) -> str:
    start = time.monotonic()
    process = subprocess.Popen([sys.executable, "-m", "jarpress", "profdiff", *arguments], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"profdiff {arguments[0]} failed")
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return f"{arguments[0]}: {time.monotonic() - start:.0f} s, {peak / 1e6:.0f} MB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("log", type=Path)
    parser.add_argument("word")
    parser.add_argument("--megabytes", type=int, default=500)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        big = grow(options.log, options.word.encode(), options.megabytes * 10**6, Path(scratch))
        print(measure("report", big), flush=True)
        print(measure("compare", big, big))


if __name__ == "__main__":
    main()
