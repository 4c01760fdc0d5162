"""Builds, traces, presses and runs each sample program, and compares the two runs. Other flags go to `optimize`."""

import argparse
import difflib
import shlex
import subprocess
import sys
from pathlib import Path

from toolchains import JAVA, SAMPLES, build, joined

_PIPES = {"capture_output": True, "encoding": "utf-8", "errors": "replace"}


def observe(*program: str | Path) -> list[str]:
    """With an argument, a sample may go where the traced run did not."""
    result = subprocess.run([*JAVA, *program, "further"], **_PIPES)
    return [*result.stdout.splitlines(), *result.stderr.splitlines(), f"exit status {result.returncode}"]


def check(name: str, cache: Path, jarpress: list[str], flags: list[str]) -> tuple[str, list[str]]:
    """The row of the table, and what went wrong."""
    folder = cache / "runs" / name
    folder.mkdir(parents=True, exist_ok=True)
    jar, trace, pressed = folder / "app.jar", folder / "app.trace", folder / "pressed.jar"
    inputs = build(SAMPLES[name], jar, cache)
    original = ["-cp", joined(inputs), SAMPLES[name].main]
    expected = observe(*original)
    if expected[-1] != "exit status 0":
        return f"| {name} | | | the original fails |", expected
    trace.unlink(missing_ok=True)
    tracing = ["trace", "-o", trace, "--", *JAVA, *original]
    for arguments in (tracing, ["optimize", *inputs, "--trace", trace, "-o", pressed, *flags]):
        result = subprocess.run([*jarpress, *arguments], **_PIPES)
        if result.returncode != 0:
            return f"| {name} | | | `{arguments[0]}` fails |", result.stderr.splitlines()
    observed, size = observe("-jar", pressed), sum(each.stat().st_size for each in inputs)
    difference = list(difflib.unified_diff(expected, observed, "original", "pressed", n=0, lineterm=""))
    verdict = "differs" if difference else f"the same {len(expected) - 1} lines"
    return f"| {name} | {size:,} | {pressed.stat().st_size:,} | {verdict} |", difference


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--only", action="append", choices=list(SAMPLES), help="a program to check (default: all)")
    parser.add_argument("--cache", type=Path, default=Path("build/languages"), help="for downloads, classes and jars")
    parser.add_argument("--jarpress", type=shlex.split, default=["jarpress"], help="the command to run")
    options, flags = parser.parse_known_args()
    print("| Program | Bytes | Pressed | Output |\n| --- | ---: | ---: | --- |")
    has_failed = False
    for name in options.only or SAMPLES:
        row, problem = check(name, options.cache.resolve(), options.jarpress, flags)
        print(row, flush=True)
        if problem:
            print(*problem, sep="\n", file=sys.stderr)
            has_failed = True
    return int(has_failed)


if __name__ == "__main__":
    sys.exit(main())
