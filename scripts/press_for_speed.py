#!/usr/bin/env python3
"""Takes `@config.pro` as jarpress does, and presses with --goal speed, which ProGuard's language cannot ask for."""

import shlex
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from jarpress.cli.main import main

if __name__ == "__main__":
    lines = Path(sys.argv[1].removeprefix("@")).read_text(encoding="utf-8").splitlines(keepends=True)
    paths = [line for line in lines if line.startswith(("-injars ", "-outjars "))]
    (_, source), (_, output) = map(shlex.split, paths)
    with TemporaryDirectory() as scratch:
        rules = Path(scratch, "rules.pro")
        rules.write_text("".join(line for line in lines if line not in paths), encoding="utf-8")
        sys.argv[1:] = ["optimize", source, "-o", output, "--rules", str(rules), "--trust-rules", "--goal", "speed"]
        main()
