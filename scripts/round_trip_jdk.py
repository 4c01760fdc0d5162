#!/usr/bin/env python3
"""Reads the classes of JDK modules, recomputes their frames, writes them, and has that JDK's JVM verify the result."""

import argparse
import random
import subprocess
import sys
import tempfile
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from jarpress.archive.deflating import quickest
from jarpress.archive.writer import jar_bytes
from jarpress.classfile.pool_builder import TooLargeError
from jarpress.classfile.reader import read_class
from jarpress.classfile.writer import write_class
from jarpress.jdk.classes import open_library
from jarpress.jdk.locate import Jdk, find_jdk
from jarpress.model.definitions import ClassDef
from jarpress.program.hierarchy import Program
from jarpress.support.errors import JarpressError
from jarpress.verify.bodies import lay_out, load_body
from jarpress.verify.checker import check_code
from jarpress.verify.frames import UndecidableError
from jarpress.verify.machine import VerifyError

MODULES = ["java.base", "jdk.compiler"]
LINKER = Path(__file__).with_name("LinkPatchedModule.java")


@dataclass
class Outcome:
    classes: int = 0
    bodies: int = 0
    bytes_read: int = 0
    bytes_written: int = 0
    failures: list[str] = field(default_factory=list)


def round_trip(jdk: Jdk, module: str, sample: int | None = None, seed: int = 0) -> Outcome:
    with closing(open_library(jdk.home)) as library:

        def load_library_class(name: str) -> ClassDef | None:
            data = library.read(name)
            return None if data is None else read_class(data, name)

        originals = {path: data for path, data in library.module_entries(module).items() if path.endswith(".class")}
        if not originals:
            raise JarpressError(f"{jdk.home} has no classes in a module {module}.")
        if sample is not None and sample < len(originals):
            originals = dict(random.Random(seed).sample(list(originals.items()), sample))
        classes = [read_class(data, path) for path, data in originals.items()]
        program = Program({cls.name: cls for cls in classes}, load_library_class)
        outcome = Outcome(classes=len(classes), bytes_read=sum(map(len, originals.values())))
        written = {}
        for cls in classes:
            outcome.bodies += sum(method.encoded is not None for method in cls.methods)
            try:
                written[cls.source] = rewrite(program, cls)
            except (JarpressError, TooLargeError, UndecidableError, VerifyError) as error:
                outcome.failures.append(f"{cls.source}: {error!r}")
    outcome.bytes_written = sum(map(len, written.values()))
    outcome.failures += rejected_by_jvm(jdk, module, written)
    return outcome


def rewrite(program: Program, cls: ClassDef) -> bytes:
    for method in cls.methods:
        if method.encoded is not None:
            problem = load_body(program, method, with_debug_tables=True)
            if method.code.layout is not None:
                raise VerifyError(f"{method.key} kept its old frames, because {problem}")
            lay_out(program, method)
            check_code(program, method, method.code, method.code.layout)
    data = write_class(cls)
    for method in cls.methods:
        method.code = None  # a whole module's bodies would take a gigabyte
    return data


def rejected_by_jvm(jdk: Jdk, module: str, classes: dict[str, bytes]) -> list[str]:
    # A patch may not hold a module-info.class.
    entries = [(path.replace("module-info.class", "module-info"), data) for path, data in classes.items()]
    with tempfile.TemporaryDirectory() as scratch:
        patch = Path(scratch, "patch.jar")
        patch.write_bytes(jar_bytes(entries, compress=quickest))
        subprocess.run([jdk.tool("javac"), "-d", scratch, LINKER], check=True)
        options = ["-Xverify:all", "-Xshare:off", "--add-modules", module, "--patch-module", f"{module}={patch}"]
        command = [jdk.tool("java"), *options, "-cp", scratch, LINKER.stem, module, patch]
        result = subprocess.run(command, capture_output=True, text=True)
    verdicts = result.stdout.splitlines()
    if result.returncode != 0 or len(verdicts) != len(entries):
        return [f"The JVM stopped early:\n{result.stdout[-2000:]}{result.stderr[-2000:]}"]
    return [verdict for verdict in verdicts if verdict != "ok"]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("homes", metavar="JDK", nargs="*", type=Path, help="default: JAVA_HOME, then PATH")
    parser.add_argument("--module", action="append", help=f"repeatable; default: {' and '.join(MODULES)}")
    parser.add_argument("--sample", type=int, metavar="N", help="only N classes of each module")
    parser.add_argument("--seed", type=int, default=0, help="chooses the sample")
    options = parser.parse_args()
    failed = False
    for jdk in map(find_jdk, options.homes or [None]):
        for module in options.module or MODULES:
            outcome = round_trip(jdk, module, options.sample, options.seed)
            summary = (
                f"JDK {jdk.version} {module}: {outcome.classes:,} classes, {outcome.bodies:,} bodies, "
                f"{outcome.bytes_read:,} bytes read, {outcome.bytes_written:,} written, "
                f"{len(outcome.failures)} failures"
            )
            print(*outcome.failures, summary, sep="\n", flush=True)
            failed = failed or bool(outcome.failures)
    return 1 if failed else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except JarpressError as error:
        sys.exit(str(error))
