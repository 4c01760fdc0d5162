"""Merges the files that the JVMs of a run wrote. As a program, it does so for a jarpress that was killed."""

import shutil
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from jarpress.classfile.reader import read_class
from jarpress.facts.trace import Fact, merged, with_methods_renamed
from jarpress.mapping.lambda_sites import body_names, renamed, sites_of
from jarpress.support.atomic import write_atomically
from jarpress.support.errors import JarpressError
from jarpress.trace.trace_file import parse_facts, render_trace


def collect(run_folder: Path, output: Path, only: Sequence[Path] = (), jdk: Path | None = None) -> bool:
    """Returns whether any JVM took part. If none did, nothing is written."""
    files = [*run_folder.glob("*.facts"), *run_folder.glob("*.counts")]
    if files:
        # The last line is empty, or was cut short.
        traces = [parse_facts(str(path), path.read_text("ascii").split("\n")[:-1]) for path in files]
        facts = _with_stable_names(merged(traces), run_folder)
        left_out: set[str] = set()
        try:
            if only:
                from jarpress.trace.narrowing import narrowed

                facts, left_out = narrowed(facts, list(only), jdk)
        except JarpressError as error:
            raise JarpressError(f"{error} {output} holds the whole trace.") from None
        finally:  # the run may have been long
            write_atomically({output: render_trace(facts, left_out)})
    return bool(files)


def _with_stable_names(facts: dict[Fact, int], run_folder: Path) -> dict[Fact, int]:
    wanted = {fact.subject for fact in facts if "$" in fact.name}
    builds: dict[str, list[str]] = {}
    for fact in facts:
        if fact.verb == "loaded" and fact.subject in wanted:
            builds.setdefault(fact.subject, []).append(fact.checksum)
    names: dict[str, str] = {}
    for checksum, *others in builds.values():
        # The agent saves only classes with lambdas, and a kill may have cut one short.
        with suppress(OSError, JarpressError):
            if not others:
                names |= body_names(sites_of(read_class((run_folder / f"{checksum}.class").read_bytes(), checksum)))
    return with_methods_renamed(facts, lambda owner, name: renamed(names, owner, name))


if __name__ == "__main__":
    sys.stdin.read()  # it ends when jarpress does
    collect(Path(sys.argv[1]), Path(sys.argv[2]))
    shutil.rmtree(sys.argv[1])
