"""The benchmark's programs: building the jar that every tool gets, and observing what a jar does."""

import re
import shutil
import subprocess
import tempfile
import tomllib
import zipfile
from dataclasses import dataclass, field
from pathlib import Path

PROGRAMS = Path(__file__).resolve().parent / "programs"
# What describes one jar and not the merged one, and what the tools would treat differently.
NOT_MERGED = re.compile(
    r"META-INF/(MANIFEST\.MF|INDEX\.LIST|(maven|versions)/.*|[^/]*\.(SF|RSA|DSA|EC))|module-info\.class|.*/"
)


@dataclass(frozen=True)
class Behaviour:
    status: int
    stdout: bytes
    files: dict[Path, bytes]


@dataclass(frozen=True)
class Program:
    folder: Path
    about: str
    artifacts: list[str]
    main: str
    args: list[str]
    repeat_args: list[str] = field(default_factory=list)  # what lets `main` be called again

    @staticmethod
    def load(folder: Path) -> "Program":
        return Program(folder, **tomllib.loads((folder / "program.toml").read_text(encoding="utf-8")))

    def rules(self) -> str:
        own = self.folder / "rules.pro"
        entry_point = f"-keep class {self.main} {{ public static void main(java.lang.String[]); }}\n"
        return entry_point + (own.read_text(encoding="utf-8") if own.exists() else "")

    def merge(self, jars: list[Path], target: Path) -> None:
        entries = {"META-INF/MANIFEST.MF": f"Manifest-Version: 1.0\nMain-Class: {self.main}\n\n".encode()}
        for jar in jars:
            with zipfile.ZipFile(jar) as archive:
                for name in archive.namelist():
                    if not NOT_MERGED.fullmatch(name):
                        entries.setdefault(name, archive.read(name))
        with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, data in entries.items():
                archive.writestr(name, data)

    def copy_input(self, target: str) -> None:
        if (self.folder / "input").exists():
            shutil.copytree(self.folder / "input", target, dirs_exist_ok=True)

    def observe(self, java: Path, jar: Path) -> Behaviour:
        """Runs the workload in a fresh copy of input/."""
        with tempfile.TemporaryDirectory() as scratch:
            self.copy_input(scratch)
            command = [str(java), "-Dfile.encoding=UTF-8", "-jar", str(jar), *self.args]
            result = subprocess.run(command, cwd=scratch, capture_output=True, timeout=600)
            files = {
                path.relative_to(scratch): path.read_bytes() for path in Path(scratch).rglob("*") if path.is_file()
            }
        return Behaviour(result.returncode, result.stdout, files)
