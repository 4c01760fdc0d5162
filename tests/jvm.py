"""Compiling and running Java in tests."""

import os
import re
import shutil
import subprocess
import tempfile
import zipfile
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

import pytest

from jarpress.jdk.locate import find_jdk, java_home_at

# These make a JVM announce them on standard error, which tests compare.
_NOISY_VARIABLES = ("JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS", "JDK_JAVA_OPTIONS")


@cache
def installed_jdks() -> dict[int, Path]:
    """Homes by feature release: the JDK on PATH, in JAVA_HOME, in JARPRESS_TEST_JDKS and in Debian's JVM folder."""
    javac = shutil.which("javac")
    homes = [Path(javac).resolve().parent.parent] if javac else []
    for variable in ("JAVA_HOME", "JARPRESS_TEST_JDKS"):
        homes += [Path(home) for home in os.environ.get(variable, "").split(os.pathsep) if home]
    homes += sorted(Path("/usr/lib/jvm").glob("*"))
    if javac and not (homes[0] / "release").is_file():  # a shim, as on macOS
        settings = subprocess.run([javac, "-J-XshowSettings:properties", "-version"], capture_output=True, text=True)
        homes += [Path(home) for home in re.findall(r"java\.home = (.+)", settings.stderr)]
    found: dict[int, Path] = {}
    for home in homes:
        if shutil.which("javac", path=home / "bin") and java_home_at(home) == home:
            found.setdefault(find_jdk(home).version, home)
    return found


def find_test_jdk(release: int = 17, exact: bool = False) -> Path:
    """The home of the oldest JDK that runs `release`. Skips the test if there is none."""
    versions = [each for each in installed_jdks() if each == release or (each > release and not exact)]
    if not versions:
        pytest.skip(f"needs JDK {release}{'' if exact else ' or newer'}: name one in JARPRESS_TEST_JDKS")
    return installed_jdks()[min(versions)]


def compile_classes(
    sources: Mapping[str, str], release: int = 17, class_path: Sequence[Path] = (), flags: Sequence[str] = ("-g",)
) -> dict[str, bytes]:
    """Class files by entry name. Sources are named `Main`, `a/B` or `a/B.java`."""
    with tempfile.TemporaryDirectory() as scratch:
        classes = Path(scratch, "classes")
        classes.mkdir()
        files = []
        for name, text in sources.items():
            file = Path(scratch, "sources", name.removesuffix(".java") + ".java")
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(text, encoding="utf-8")
            files.append(file)
        # JDK 8's javac has no --release.
        javac = find_test_jdk(max(release, 9)) / "bin/javac"
        options = ["-J-XX:TieredStopAtLevel=1", "--release", str(release), "-encoding", "UTF-8", "-proc:none", *flags]
        paths = ["-cp", os.pathsep.join(map(str, [classes, *class_path])), "-d", classes]
        result = subprocess.run([javac, *options, *paths, *files], capture_output=True, text=True, timeout=300)
        assert result.returncode == 0, result.stderr
        return {path.relative_to(classes).as_posix(): path.read_bytes() for path in sorted(classes.rglob("*.class"))}


def compile_java(
    sources: Mapping[str, str],
    folder: Path,
    release: int = 17,
    resources: Mapping[str, bytes | str] | None = None,
    *,
    main: str | None = "Main",
    name: str = "app.jar",
    class_path: Sequence[Path] = (),
) -> Path:
    """Builds the jar `folder/name`. A manifest among the resources replaces the one that names `main`."""
    manifest = "Manifest-Version: 1.0\r\n" + (f"Main-Class: {main}\r\n" if main else "") + "\r\n"
    classes = compile_classes(sources, release, class_path)
    return write_jar(folder / name, {"META-INF/MANIFEST.MF": manifest, **classes, **(resources or {})})


def write_jar(path: Path, entries: Mapping[str, bytes | str]) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as jar:
        for name, data in entries.items():
            jar.writestr(name, data)
    return path


def read_jar(path: Path) -> dict[str, bytes]:
    with zipfile.ZipFile(path) as jar:
        return {name: jar.read(name) for name in jar.namelist()}


def run_java(
    *arguments: str | Path, release: int = 17, cwd: Path | None = None, check: bool = True
) -> subprocess.CompletedProcess[str]:
    """`run_java("-jar", jar)`, on the oldest JDK that runs `release`. With `check`, the exit status must be 0."""
    encodings = [f"-D{name}.encoding=UTF-8" for name in ("file", "stdout", "stderr")]
    command = [find_test_jdk(release) / "bin/java", "-XX:TieredStopAtLevel=1", *encodings, *arguments]
    environment = {name: value for name, value in os.environ.items() if name not in _NOISY_VARIABLES}
    environment["LC_ALL"] = "C.UTF-8"  # or the JVM cannot open paths with accents
    result = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, encoding="utf-8", timeout=300)
    assert not check or result.returncode == 0, result.stderr
    return result
