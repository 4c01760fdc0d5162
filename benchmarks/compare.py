#!/usr/bin/env python3
"""Measures size, time and memory of jarpress beside ProGuard, on real programs with the same jar and rules."""

import argparse
import json
import os
import platform
import re
import shlex
import shutil
import subprocess
import sys
import time
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from results_table import SCHEMA_VERSION, markdown
from workloads import PROGRAMS, Program

from jarpress.bench.maven import fetch

WORK = Path(__file__).resolve().parent.parent / "build/benchmarks"
PROGUARD_VERSION = "7.9.1"
COMMON_RULES = "-allowaccessmodification\n-repackageclasses\n-optimizationpasses 1\n-dontwarn\n-dontnote\n"


@dataclass(frozen=True)
class Tool:
    name: str
    version: str
    command: list[str]
    extra_rules: str = ""


def find_tools(jarpress: list[str], jdk: Path) -> list[Tool]:
    version = subprocess.run([*jarpress, "--version"], stdout=subprocess.PIPE, text=True, check=True).stdout
    jars = fetch([f"com.guardsquare:proguard-base:{PROGUARD_VERSION}"], WORK / "downloads", with_dependencies=True)
    proguard = [str(jdk / "bin/java"), "-cp", os.pathsep.join(map(str, jars)), "proguard.ProGuard"]
    return [
        Tool("jarpress", version.removeprefix("jarpress").strip(), jarpress),
        Tool("proguard", PROGUARD_VERSION, proguard),
        Tool("proguard-dontoptimize", PROGUARD_VERSION, proguard, "-dontoptimize\n"),
    ]


def measure(command: list[str], log: Path) -> tuple[int, float, float]:
    """Exit status, wall seconds and peak resident megabytes."""
    with log.open("wb") as output:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=output, stderr=subprocess.STDOUT)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
    process.returncode = os.waitstatus_to_exitcode(status)
    peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return process.returncode, round(seconds, 2), round(peak_bytes / 1e6, 1)


def sizes(jar: Path) -> dict[str, int]:
    with zipfile.ZipFile(jar) as archive:
        classes = [entry.file_size for entry in archive.infolist() if entry.filename.endswith(".class")]
    return {"classes": len(classes), "class_bytes": sum(classes), "jar_bytes": jar.stat().st_size}


def press(tool: Tool, program: Program, source: Path, jdk: Path, run: dict[str, Any]) -> None:
    """Adds one round to `run`, and leaves the configuration, the log and the output beside `source`."""
    output, config, log = (source.with_name(tool.name + suffix) for suffix in (".jar", ".pro", ".log"))
    output.unlink(missing_ok=True)
    paths = f'-injars "{source}"\n-outjars "{output}"\n-libraryjars "{jdk / "jmods"}"(!**.jar;!module-info.class)\n'
    config.write_text(paths + COMMON_RULES + tool.extra_rules + program.rules(), encoding="utf-8")
    status, seconds, megabytes = measure([*tool.command, f"@{config}"], log)
    if status != 0:
        run["error"] = f"exit status {status}"
        print(f"{tool.name} failed: see {log}", file=sys.stderr)
    run["seconds"].append(seconds)
    run["peak_mb"].append(megabytes)


def compare(program: Program, tools: list[Tool], jdk: Path, rounds: int) -> dict[str, Any]:
    source = WORK / program.folder.name / "input.jar"
    source.parent.mkdir(parents=True, exist_ok=True)
    program.merge(fetch(program.artifacts, WORK / "downloads", with_dependencies=False), source)
    java = jdk / "bin/java"
    expected = program.observe(java, source)
    if expected.status != 0:
        sys.exit(f"The workload of {program.folder.name} fails even with the original jar, {source}.")
    runs: dict[str, dict[str, Any]] = {tool.name: {"works": False, "seconds": [], "peak_mb": []} for tool in tools}
    # Interleaved, so that a busy moment does not fall on one tool alone.
    for number in range(1, rounds + 1):
        for tool in tools:
            print(f"{program.folder.name}: {tool.name}, round {number}", file=sys.stderr)
            press(tool, program, source, jdk, runs[tool.name])
    for name, run in runs.items():
        if "error" not in run:
            output = source.with_name(f"{name}.jar")
            run |= sizes(output) | {"works": program.observe(java, output) == expected}
    return {"artifacts": program.artifacts, "input": sizes(source), "runs": runs}


def describe_machine(jdk: Path) -> dict[str, Any]:
    cpuinfo = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.+)", cpuinfo.read_text()) if cpuinfo.exists() else None
    return {
        "cpu": model[1] if model else platform.machine(),
        "cores": len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count(),
        "system": f"{platform.system()} {platform.machine()}",
        "java": re.findall(r'JAVA_VERSION="(.+)"', (jdk / "release").read_text())[0],
    }


def parse_arguments() -> argparse.Namespace:
    known = sorted(folder.name for folder in PROGRAMS.iterdir() if folder.is_dir())
    java = shutil.which("java")
    home = os.environ.get("JAVA_HOME") or (Path(java).resolve().parent.parent if java else None)
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", nargs="*", default=known, help=f"default: {' '.join(known)}")
    parser.add_argument("--rounds", type=int, default=1, help="runs of each tool on each program")
    parser.add_argument("--json", type=Path, default=WORK / "results.json", help="where to write the results")
    parser.add_argument("--jarpress", type=shlex.split, default="jarpress", help="the command to measure")
    parser.add_argument("--jdk", type=Path, default=home, help="default: JAVA_HOME, then PATH")
    options = parser.parse_args()
    if unknown := [name for name in options.programs if name not in known]:
        parser.error(f"unknown program {unknown[0]}: choose from {', '.join(known)}")
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")
    if options.jdk is None or not (options.jdk / "jmods").is_dir():
        parser.error("ProGuard needs a JDK with a jmods folder: name one with --jdk")
    if not shutil.which(options.jarpress[0]):
        parser.error(f"{options.jarpress[0]} was not found: put it on PATH, or name it with --jarpress")
    return options


def main() -> int:
    options = parse_arguments()
    jdk = options.jdk.resolve()
    tools = find_tools(options.jarpress, jdk)
    programs = {name: compare(Program.load(PROGRAMS / name), tools, jdk, options.rounds) for name in options.programs}
    results = {
        "schema_version": SCHEMA_VERSION,
        "machine": describe_machine(jdk),
        "rounds": options.rounds,
        "tools": {tool.name: tool.version for tool in tools},
        "programs": programs,
    }
    print(markdown(results), end="")
    options.json.write_text(json.dumps(results, indent=2) + "\n", encoding="utf-8")
    return 0 if all(program["runs"]["jarpress"]["works"] for program in programs.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
