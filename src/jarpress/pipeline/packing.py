"""Puts class files and resources into the output jars."""

import os
import re
from pathlib import Path
from typing import Final

from jarpress.archive.inputs import Inputs
from jarpress.archive.manifest import MANIFEST_NAME, Manifest
from jarpress.archive.writer import jar_bytes
from jarpress.classfile.writer import write_class
from jarpress.facts.counts import Counts
from jarpress.model.definitions import ClassDef
from jarpress.model.descriptors import package_of
from jarpress.pipeline.first_shake import CLASS_NAME_IN_TEXT
from jarpress.pipeline.job import Job
from jarpress.pipeline.loading import Loaded
from jarpress.support.errors import JarpressError
from jarpress.support.text import from_java, to_java

_ARCHIVE_SUFFIXES: Final = (".jar", ".zip", ".war", ".ear")
_LARGEST_STORED: Final = 32 << 10  # storing mostly saves a fixed cost for each class


def check_destinations(job: Job) -> None:
    """Before any work: no file is written twice, and no input is overwritten."""
    config = job.config
    reports = (config.print_mapping, config.print_seeds, config.print_usage, config.print_configuration)
    written = [entry.path for entry in config.outputs] + [each.path for each in reports if each and each.path]
    written += [path for path in (job.log, job.reporter and job.reporter.path) if path]
    read = [entry.path for entry in config.inputs + config.libraries] + job.other_inputs
    seen = {os.path.realpath(path): "an input" for path in read}
    for path in written:
        real = os.path.realpath(path)
        if real in seen and not path.is_char_device():
            raise JarpressError(f"{path} is already {seen[real]} of this run. Write to another file.")
        seen[real] = "an output"


def pack(job: Job, loaded: Loaded, classes: dict[ClassDef, bytes], counts: Counts | None) -> dict[Path, bytes]:
    config = job.config
    startup = [] if counts is None else [cls for cls in classes if counts.is_in_startup(cls)]
    early = {_entry_name(cls) for cls in startup}
    stored = {_entry_name(cls) for cls in startup if len(classes[cls]) <= _LARGEST_STORED}

    def is_stored(name: str) -> bool:
        return name in stored or config.dont_compress.accepts(name)

    files: dict[Path, bytes] = {}
    for group, inputs in loaded.groups.items():
        own = {cls: data for cls, data in classes.items() if cls.group == group}
        entries = _entries(job, inputs, own)
        if group in loaded.modules:
            _list_packages(loaded.modules[group], entries)
        for output in [each for each in config.outputs if each.group == group]:
            taken = [(name, entries.pop(name)) for name in list(entries) if output.accepts(name)]
            if job.proguard_style and output.path.suffix.lower() not in _ARCHIVE_SUFFIXES:
                files |= {output.path / name: data for name, data in taken if not name.endswith("/")}
            else:
                taken.sort(key=lambda entry: entry[0] != MANIFEST_NAME and entry[0] not in early)
                files[output.path] = jar_bytes(taken, is_stored, inputs.launcher)
    return files


def _entry_name(cls: ClassDef) -> str:
    return f"{from_java(cls.name)}.class"


def _entries(job: Job, inputs: Inputs, classes: dict[ClassDef, bytes]) -> dict[str, bytes]:
    config = job.config
    entries = {name: entry.data for name, entry in inputs.entries.items()}
    renamed = {_dotted(cls.original_name): _dotted(cls.name) for cls in classes}

    def adapted(word: re.Match[bytes]) -> bytes:
        return renamed.get(word[0], word[0])

    for name in filter(config.adapt_resource_file_contents.accepts, entries):
        entries[name] = CLASS_NAME_IN_TEXT.sub(adapted, entries[name])
    # A program can ask for a folder of resources, as it does to list them.
    folders = {name[: end + 1] for name in entries for end, char in enumerate(name) if char == "/"}
    for name in inputs.directories:
        is_visible = not job.proguard_style and name in folders and not name.startswith("META-INF/")
        if is_visible or config.keep_directories.accepts(name.removesuffix("/")):
            entries[name] = b""
    entries |= {_entry_name(cls): data for cls, data in classes.items()}
    manifest = inputs.manifest
    if job.main is not None:
        manifest = manifest or Manifest()
        manifest.set("Main-Class", job.main.replace("/", "."))
    # Streaming readers look for the manifest only at the start.
    return ({} if manifest is None else {MANIFEST_NAME: manifest.to_bytes()}) | dict(sorted(entries.items()))


def _dotted(name: str) -> bytes:
    return from_java(name).replace("/", ".").encode("utf-8", "surrogatepass")


def _list_packages(descriptor: ClassDef, entries: dict[str, bytes]) -> None:
    """ModulePackages must not list a package that has gone."""
    module = descriptor.module
    if module is not None and module.packages is not None and "module-info.class" in entries:
        present = {package_of(to_java(name)) for name in entries}
        module.packages = [package for package in module.packages if package in present]
        entries["module-info.class"] = write_class(descriptor)
